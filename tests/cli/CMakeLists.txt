find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(part calibrate check compare database explain failure_incidents failure_scenarios failure_verdicts
        group_incidents group_verdicts incidents presets run usage
        capacity merge requirements sweep tune tuning_guide verdicts)
  add_test(NAME cli_${part}
    COMMAND ${Python3_EXECUTABLE} -B -m unittest test_${part}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli_${part} PROPERTIES
    ENVIRONMENT BROKERSIM=${PROJECT_BINARY_DIR}/brokersim)
endforeach()
