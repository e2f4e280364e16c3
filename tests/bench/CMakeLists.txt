option(BROKERSIM_BENCH "Build the benchmark, which needs a C++ compiler and ns-3" OFF)
if(NOT BROKERSIM_BENCH)
  return()
endif()

enable_language(CXX)
# Debian 12's ns3-core.pc has malformed Cflags, so only the libraries are taken from it.
pkg_check_modules(NS3 REQUIRED ns3-core)

add_executable(hold hold.c hold_ns3.cc hold_wheel.c)
target_compile_features(hold PRIVATE cxx_std_20)
target_link_libraries(hold PRIVATE sim ${NS3_LINK_LIBRARIES})

add_custom_target(bench)
add_dependencies(bench hold brokersim)
