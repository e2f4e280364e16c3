file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(brokersim ${sources})
target_link_libraries(brokersim PRIVATE analysis PkgConfig::JANSSON)
set_target_properties(brokersim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The shipped scenarios, as examples.h declares them.
set(folder ${PROJECT_SOURCE_DIR}/scenarios)
file(GLOB_RECURSE examples CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cfg)
foreach(example ${examples})
  string(MAKE_C_IDENTIFIER example_${example} name)
  embed_file(brokersim ${name} ${folder}/${example})
  string(APPEND declarations "extern const char ${name}[];\n")
  string(APPEND rows "{\"${example}\", ${name}},\n")
endforeach()
file(CONFIGURE OUTPUT examples.c CONTENT
  "#include \"cli/examples.h\"\n${declarations}const struct example examples[] = {\n${rows}{0}};\n")
target_sources(brokersim PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/examples.c)

add_custom_command(TARGET brokersim POST_BUILD
  COMMAND brokersim --man-page > ${PROJECT_BINARY_DIR}/brokersim.1
  BYPRODUCTS ${PROJECT_BINARY_DIR}/brokersim.1 VERBATIM)
