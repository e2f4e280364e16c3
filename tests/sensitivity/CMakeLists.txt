add_cmocka_tests(reader)
target_sources(test_sensitivity PRIVATE cases.c)
