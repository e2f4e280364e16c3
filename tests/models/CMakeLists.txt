add_library(model_runs STATIC random_text.c runs.c)
target_link_libraries(model_runs PUBLIC reader statistical_checks)

add_cmocka_tests(model_runs)
