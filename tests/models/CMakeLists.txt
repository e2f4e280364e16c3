add_library(model_runs STATIC random_text.c runs.c)
target_link_libraries(model_runs PUBLIC reader statistical_checks)

foreach(name applications assignors broker churn compaction compression consumer elections events groups
        hardware librdkafka librdkafka_consumer logs machine maintenance
        observer operations perf_test pipelines
        placement producer protocol quotas random_faults random_scenarios rebalances recovery retries traffic
        stages transactions zones bill bursts scans)
  add_cmocka_test(test_${name} model_runs)
endforeach()
