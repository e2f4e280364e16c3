add_library(made_up_run STATIC made_up_run.c)
target_link_libraries(made_up_run PUBLIC analysis)

add_cmocka_test(test_comparison made_up_run)
add_cmocka_test(test_findings made_up_run)
add_cmocka_test(test_format analysis)
add_cmocka_test(test_reference analysis)
add_cmocka_test(test_requirements made_up_run)
