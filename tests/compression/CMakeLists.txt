add_library(compression_test_support STATIC samples.c)
target_link_libraries(compression_test_support PUBLIC compression statistical_checks)

foreach(subject sample ratios)
  add_cmocka_test(test_compression_${subject} compression_test_support)
endforeach()
