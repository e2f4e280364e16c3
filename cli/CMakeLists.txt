
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(brokersim ${sources})
target_link_libraries(brokersim PRIVATE analysis PkgConfig::JANSSON)
set_target_properties(brokersim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
