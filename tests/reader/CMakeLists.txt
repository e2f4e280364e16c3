add_library(reader_test_support STATIC results_support.c support.c)
target_link_libraries(reader_test_support PUBLIC reader PkgConfig::CMOCKA)

add_cmocka_tests(reader_test_support)

# To bring the page up to date: DIR/tests/reader/settings_page > docs/settings.md
add_executable(settings_page settings_page.c)
target_link_libraries(settings_page PRIVATE reader)
add_test(NAME settings_page_is_current
  COMMAND sh -c "\"$0\" | diff docs/settings.md -" $<TARGET_FILE:settings_page>
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
