file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(models STATIC ${sources})
target_link_libraries(models PUBLIC sim PRIVATE PkgConfig::ZLIB)
