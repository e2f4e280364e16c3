add_library(statistical_checks STATIC checks.c)
target_link_libraries(statistical_checks PUBLIC sim PkgConfig::CMOCKA)

foreach(part arena distribution fifo histogram kernel metric_table random server timer usage)
  add_cmocka_test(test_${part} statistical_checks)
endforeach()
target_sources(test_kernel PRIVATE heap.c)
