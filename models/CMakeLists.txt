add_library(models STATIC observer/metrics.c observer/results.c)
target_link_libraries(models PUBLIC sim)
