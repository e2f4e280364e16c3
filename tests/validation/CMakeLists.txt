find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(lab ${PROJECT_SOURCE_DIR}/tests/lab)
set(score ${Python3_EXECUTABLE} ${lab}/score.py ${PROJECT_BINARY_DIR}/brokersim)

foreach(subject steady holdout compression quotas transactions)
  add_test(NAME lab_${subject} COMMAND ${score} ${lab}/${subject}.jsonl)
  list(APPEND lab_tests lab_${subject})
endforeach()
add_test(NAME lab_groups_range
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/range_cases.py ${lab}/groups.jsonl
          ${score} -)
set_tests_properties(${lab_tests} lab_groups_range
  PROPERTIES LABELS validation PROCESSORS 2)
