/* A scenario as plain data: checked, with every default filled in. The models only read it.
 * Times are at most SIM_NEVER. A field named after a Kafka setting means what that setting does. */
#pragma once

#include "models/spec/events.h"
#include "models/spec/groups.h"
#include "models/spec/producers.h"
#include "models/spec/topics.h"
#include "sim/units.h"

#define KAFKA_VERSION(major, minor) ((major) * 100 + (minor))

#define AS_SUMMARY (-1)

/* One entity's metrics, to be measured apart. */
struct excerpt_spec {
    int32_t scope; /* enum scope */
    const char *entity;
    int64_t from_ns, to_ns; /* within the run; both AS_SUMMARY for the summary's window */
};

struct spec {
    const char *name, *description;
    uint64_t seed;
    int64_t kafka_version;
    int64_t duration_ns, warmup_ns, tick_ns; /* the warm-up is shorter than the duration */
    double credit_share;                     /* as in each host */
    struct network_spec network;
    const struct unit_costs *unit_costs; /* on the reference core */

    int32_t broker_entry_count;
    struct broker_spec *broker_entries;
    int64_t least_request_max_bytes; /* of their socket.request.max.bytes */
    struct controller_spec controller;
    bool followers_serve_consumers;
    bool internal_topics_elect_uncleanly;
    bool compaction_starts_due; /* when the warm-up ends */
    int64_t offsets_topic_min_isr, transactions_topic_min_isr;
    int64_t offsets_topic_partitions;
    int64_t offsets_topic_replication_factor; /* at most the number of brokers */
    int64_t transactions_topic_partitions, transactions_topic_replication_factor; /* likewise */

    int32_t topic_count;
    struct topic_spec *topics;
    int32_t producer_count;
    struct producer_spec *producers;
    const int32_t *producers_upstream_first; /* each relay after those whose records it forwards */
    int32_t group_count;
    struct group_spec *groups;
    int32_t event_count;
    struct event_spec *events;
    int32_t excerpt_count;
    struct excerpt_spec *excerpts;
};

static inline bool spec_compacts(const struct spec *spec)
{
    for (int32_t i = 0; i < spec->topic_count; i++)
        if (spec->topics[i].compaction.is_on)
            return true;
    return false;
}
