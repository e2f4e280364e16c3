add_executable(fuzz fuzz.c)
target_link_libraries(fuzz PRIVATE analysis)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)

# Input may name any path, so the readers are given no way to the real files.
target_compile_definitions(reader PRIVATE fopen=fuzz_open g_file_test=fuzz_file_test)
# Each name is compared with a thousand others, and tracing that would take most of the time.
set(reader ${PROJECT_SOURCE_DIR}/scenarios/reader)
set_source_files_properties(${reader}/text/names.c ${reader}/settings/sections.c
  TARGET_DIRECTORY reader PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
