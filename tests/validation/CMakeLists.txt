find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(lab ${PROJECT_SOURCE_DIR}/tests/lab)

function(add_lab_test subject script)
  add_test(NAME lab_${subject} COMMAND ${Python3_EXECUTABLE} ${lab}/${script}
           ${PROJECT_BINARY_DIR}/brokersim ${lab}/${subject}.jsonl ${ARGN})
  set_tests_properties(lab_${subject} PROPERTIES LABELS validation)
endfunction()

foreach(subject steady holdout compaction compression quotas transactions groups faults operations
    kafka-4-far librdkafka)
  add_lab_test(${subject} score.py)
endforeach()
add_lab_test(cleaner score.py --seeds 1)
add_lab_test(consumer-protocol overlap.py)

add_test(NAME calibration COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/calibration.py
         ${PROJECT_BINARY_DIR}/brokersim)
set_tests_properties(calibration PROPERTIES LABELS validation)

add_test(NAME published_quick COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/score_cases.py
         ${PROJECT_BINARY_DIR}/brokersim --quick)
set_tests_properties(calibration published_quick lab_consumer-protocol PROPERTIES COST 20)

add_executable(fit fit.c)
target_link_libraries(fit PRIVATE reader PkgConfig::GSL PkgConfig::JANSSON)
