cmake_minimum_required(VERSION 3.22)
project(brokersim VERSION 0.10.0 LANGUAGES C)

option(BROKERSIM_WERROR "Treat warnings as errors" OFF)
option(BROKERSIM_SANITIZE "Build with ASan and UBSan" OFF)
option(BROKERSIM_FUZZ "Build only the fuzzer; needs Clang and BROKERSIM_SANITIZE" OFF)
option(BROKERSIM_TESTS "Build the tests and benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fused multiply-adds would make one seed give different results on different processors.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -ffp-contract=off -fno-math-errno)
if(BROKERSIM_WERROR)
  add_compile_options(-Werror)
endif()
if(BROKERSIM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=address,undefined)
endif()
if(BROKERSIM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
# Optimising each test program whole would take longer than all the tests do.
if(BROKERSIM_BENCH OR NOT BROKERSIM_TESTS)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
# So that a newer GLib neither deprecates what that one needs, nor allows what it lacks.
target_compile_definitions(PkgConfig::GLIB INTERFACE
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74)
pkg_check_modules(GSL REQUIRED IMPORTED_TARGET gsl)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBCONFIG REQUIRED IMPORTED_TARGET libconfig)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)

include(cmake/embed.cmake)

# One target for each floor, lowest first. Each links only those before it.
add_subdirectory(sim)
add_subdirectory(models)
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # An event passes through many small functions, and GCC's own limits leave most as calls.
  foreach(floor sim models)
    target_compile_options(${floor} PRIVATE
      "$<$<CONFIG:Release>:--param=max-inline-insns-auto=90;--param=inline-unit-growth=100>")
  endforeach()
endif()
if(BROKERSIM_SANITIZE)
  add_compile_options(-O1) # twice as quick to build, and little time is spent above the models
endif()
add_subdirectory(scenarios/reader/compression)
add_subdirectory(scenarios/reader)
add_subdirectory(analysis)
if(BROKERSIM_FUZZ)
  add_subdirectory(tests/fuzz)
  return()
endif()
add_subdirectory(cli)
add_subdirectory(packaging)

if(BROKERSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
