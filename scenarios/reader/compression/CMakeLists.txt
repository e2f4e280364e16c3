pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET zlib snappy liblz4 libzstd)

add_library(compression STATIC compression.c compressor.c sample.c trial.c typical.c)
target_link_libraries(compression PUBLIC models PRIVATE PkgConfig::CODECS)
