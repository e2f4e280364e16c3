add_library(model_runs STATIC runs.c)
target_link_libraries(model_runs PUBLIC reader statistical_checks)

foreach(name broker compaction compression consumer events groups hardware librdkafka logs
        machine observer placement producer protocol quotas random_scenarios
        retries traffic transactions)
  add_cmocka_test(test_${name} model_runs)
endforeach()
