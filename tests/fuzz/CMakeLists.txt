add_executable(fuzz fuzz.c)
target_link_libraries(fuzz PRIVATE analysis)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)

# Input may name any path, so the readers are given no way to the real files.
target_compile_definitions(reader PRIVATE fopen=fuzz_open)
target_compile_definitions(compression PRIVATE fopen=fuzz_open)
