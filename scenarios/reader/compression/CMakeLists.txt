pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET zlib snappy liblz4 libzstd)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(compression STATIC ${sources})
target_link_libraries(compression PUBLIC models PRIVATE PkgConfig::CODECS)
