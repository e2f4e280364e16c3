file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(sim STATIC ${sources})
target_include_directories(sim PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(sim PUBLIC PkgConfig::GLIB PkgConfig::GSL m)
