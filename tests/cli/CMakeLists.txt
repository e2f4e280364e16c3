find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "\\1" part ${module})
  add_test(NAME cli_${part}
    COMMAND ${Python3_EXECUTABLE} -B -m unittest test_${part}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli_${part} PROPERTIES
    ENVIRONMENT BROKERSIM=${PROJECT_BINARY_DIR}/brokersim)
endforeach()
# The longest start first, so that no core waits at the end.
set_tests_properties(cli_explain cli_capacity cli_calibrate cli_docs cli_safety PROPERTIES COST 20)
set_tests_properties(cli_promtool PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped")
# A browser shows the same whichever build made the page.
set_tests_properties(cli_report_browser PROPERTIES DISABLED ${BROKERSIM_SANITIZE})
# These check pages and installed files, and other tests take the program down the same paths.
set_tests_properties(cli_docs cli_install PROPERTIES DISABLED ${BROKERSIM_SANITIZE})
# ASan cannot start under a cap on memory.
set_tests_properties(cli_limits PROPERTIES DISABLED ${BROKERSIM_SANITIZE})
