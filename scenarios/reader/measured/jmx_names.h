/* Finds the metric that a dashboard's column holds, by Kafka's name for it. */
#pragma once

#include "models/observer/metrics.h"

/* The heading may have the MBean's name, a Prometheus exporter's spelling of it, or only its last
 * part. NULL unless it is a metric of the cluster that says something of traffic or hardware, or
 * with `takes_gauges` a count of ailing partitions or a consumer's lag. */
const struct metric *metric_of_heading(const char *heading, bool takes_gauges);
