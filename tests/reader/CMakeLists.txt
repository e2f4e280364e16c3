add_library(reader_test_support STATIC support.c)
target_link_libraries(reader_test_support PUBLIC reader PkgConfig::CMOCKA)

foreach(subject syntax values defaults definitions files overrides conflicts reports rates keys delivery
    codecs events logs brokers librdkafka applications groups operations pipelines failures
    presets)
  add_cmocka_test(test_reader_${subject} reader_test_support)
endforeach()

add_library(results_test_support STATIC results_support.c)
target_link_libraries(results_test_support PUBLIC reader_test_support)
add_cmocka_test(test_results_exports results_test_support)
add_cmocka_test(test_results_perf_test results_test_support)

# To bring the page up to date: DIR/tests/reader/settings_page > docs/settings.md
add_executable(settings_page settings_page.c)
target_link_libraries(settings_page PRIVATE reader)
add_test(NAME settings_page_is_current
  COMMAND sh -c "\"$0\" | diff docs/settings.md -" $<TARGET_FILE:settings_page>
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
