add_library(made_up_run STATIC made_up_run.c)
target_link_libraries(made_up_run PUBLIC analysis)

add_cmocka_tests(made_up_run)
