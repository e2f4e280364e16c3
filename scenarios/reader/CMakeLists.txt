file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX /reader/compression/)
add_library(reader STATIC ${sources})
target_link_libraries(reader PUBLIC models
  PRIVATE compression PkgConfig::JANSSON PkgConfig::LIBCONFIG PkgConfig::YAML)
