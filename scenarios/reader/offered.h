/* Arithmetic on what a producer is offered. */
#pragma once

#include "models/spec.h"

/* A record's key and value. */
double mean_payload_bytes(const struct producer_spec *producer);
/* Over a span of the run, with its bursts spread evenly. */
double mean_records_per_s(const struct producer_spec *producer, int64_t from_ns, int64_t to_ns);
/* At the top of its shape, and within a burst. */
double peak_records_per_s(const struct producer_spec *producer);

/* Of a producer's records. */
double share_read_by(const struct group_spec *group, const struct producer_spec *producer);
/* The partitions that a group's topics come to have. No more members than that can work. */
int64_t group_partition_count(const struct spec *spec, const struct group_spec *group);
/* Until a segment is rolled, with the whole topic's bytes spread evenly. */
double segment_fill_s(const struct topic_spec *topic, double bytes_per_s);
