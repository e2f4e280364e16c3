file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(analysis STATIC ${sources})
target_compile_definitions(analysis PUBLIC BROKERSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(analysis PUBLIC reader PRIVATE PkgConfig::JANSSON PkgConfig::SQLITE)

# Each file that reports are made of becomes a string, as report/assets.h declares them.
foreach(asset parts.html report.css report.js)
  string(MAKE_C_IDENTIFIER ${asset} name)
  embed_file(analysis ${name} ${CMAKE_CURRENT_SOURCE_DIR}/report/web/${asset})
endforeach()
