find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(lab ${PROJECT_SOURCE_DIR}/tests/lab)
set(score ${Python3_EXECUTABLE} ${lab}/score.py ${PROJECT_BINARY_DIR}/brokersim)

add_test(NAME lab_steady COMMAND ${score} ${lab}/steady.jsonl)
add_test(NAME lab_compression COMMAND ${score} ${lab}/compression.jsonl)
add_test(NAME lab_groups_range
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/range_cases.py ${lab}/groups.jsonl
          ${score} -)
set_tests_properties(lab_steady lab_compression lab_groups_range
  PROPERTIES LABELS validation PROCESSORS 2)
