add_cmocka_test(test_sensitivity reader)
target_sources(test_sensitivity PRIVATE cases.c)
