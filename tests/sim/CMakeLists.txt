add_library(statistical_checks STATIC checks.c)
target_link_libraries(statistical_checks PUBLIC sim PkgConfig::CMOCKA)

add_cmocka_tests(statistical_checks)
target_sources(test_kernel PRIVATE heap.c)
