
add_executable(brokersim
  check.c compare.c run.c runs.c
  machines.c main.c options.c steps.c
  output/comparison_screen.c output/json.c output/notes.c output/precision.c output/progress_bar.c
  output/run_screen.c output/sections.c output/story.c output/table.c output/terminal.c)
target_link_libraries(brokersim PRIVATE analysis PkgConfig::JANSSON)
set_target_properties(brokersim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
