/* The records and bytes that fixed-rate producers offer, by arithmetic alone. Bytes are lower
 * bounds: keys and values, compressed in full batches and spread evenly over partitions. Records
 * that are too large count only as far as they get. */
#pragma once

#include "analysis/arithmetic/placement.h"
#include "analysis/arithmetic/schedule.h"
#include "scenarios/reader/offered.h"

struct topic_traffic {
    double records_per_s;
    double sent_bytes_per_s, stored_bytes_per_s; /* they differ if leaders re-encode or refuse */
    int64_t reading_groups;
};

struct traffic {
    const struct spec *spec;
    struct span span;
    struct topic_traffic *topics;
    double *sent_bytes_per_s;   /* by each producer entry */
    struct placement placement; /* in the middle of the span */
};

/* By producer entry, and 0 for one at "max". A group forwards no more than its members can process.
 * The caller frees it. */
double *offered_records_per_s(const struct spec *spec, struct span span);
struct traffic traffic_over(const struct spec *spec, struct span span);
void traffic_clear(struct traffic *traffic);
/* Summed over a group's topics. */
struct topic_traffic traffic_to_group(const struct traffic *traffic,
                                      const struct group_spec *group);

/* At best: with full polls, and all its workers busy. */
double member_s_per_record(const struct group_spec *group);

/* Of one replica of a whole topic: what retention must keep, or INFINITY; and a full segment for
 * each partition. */
double bytes_within_retention(const struct topic_spec *topic, double bytes_per_s);
double active_segment_bytes(const struct topic_spec *topic, double bytes_per_s);
/* The size that one replica of a whole topic reaches under retention, just before a deletion.
 * INFINITY if nothing limits it. */
double retained_bytes(const struct topic_spec *topic, const struct broker_spec *broker,
                      double bytes_per_s);

/* The stated link of two zones, or else the round trip and window that the network gives them. */
struct link_spec link_between(const struct network_spec *network, int32_t from, int32_t to);
