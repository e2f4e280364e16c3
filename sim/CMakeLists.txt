add_library(sim STATIC
  arena.c distribution.c histogram.c kernel.c metric_table.c random.c server.c sparse_map.c
  timer.c)
target_include_directories(sim PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(sim PUBLIC PkgConfig::GLIB PkgConfig::GSL m)
