file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(analysis STATIC ${sources})
target_compile_definitions(analysis PUBLIC BROKERSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(analysis PUBLIC reader PRIVATE PkgConfig::SQLITE)
