
add_executable(brokersim
  calibrate.c check.c compare.c run.c runs.c
  machines.c capacity.c merge.c sweep.c tune.c search_steps.c output_file.c
  output/point_report.c output/capacity_report.c output/sweep_report.c output/tune_report.c output/tuned_files.c
  explain.c sides.c output/explanation_json.c output/explanation_screen.c output/stage_table.c
  main.c options.c steps.c
  output/calibrated_file.c output/calibration_json.c output/calibration_screen.c
  output/comparison_screen.c output/json.c output/notes.c output/precision.c output/progress_bar.c
  output/run_screen.c output/sections.c output/story.c output/table.c output/terminal.c)
target_link_libraries(brokersim PRIVATE analysis PkgConfig::JANSSON)
set_target_properties(brokersim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
