/* What happens in the course of a run. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum event_action {
#define ACTION(constant, ...) constant,
#define UNDOING ACTION
#include "models/spec/actions.inc"
    ACTION_COUNT
};

enum action_trait {
    TAKES_WHOLE_ENTRY = 1, /* and not one instance */
    LASTS = 2,             /* it cannot be undone */
};

struct action_kind {
    const char *word;
    unsigned targets; /* a bit for each enum event_target */
    unsigned traits;
    const char *phrase;
};

extern const struct action_kind action_kinds[ACTION_COUNT];

enum event_target {
    TARGET_GROUP,
    TARGET_PRODUCER,
    TARGET_BROKER,
    TARGET_TOPIC,
    TARGET_ZONE,
    TARGET_CONTROLLER
};
enum slow_resource { SLOW_DISK, SLOW_NETWORK, SLOW_CPU };

#define EVERY_INSTANCE (-1)

/* A new value for one field of a group's, producer's or topic's spec. */
struct amendment {
    size_t offset, bytes;
    const void *value;
};

/* Where one partition is to live. */
struct move {
    int32_t topic, number; /* the first is an index into spec.topics */
    int32_t replica_count;
    int32_t *replicas; /* places among all brokers, the preferred leader first */
};

struct plan {
    int32_t move_count; /* 0 to have the brokers balanced */
    struct move *moves;
};

struct event_spec {
    int64_t at_ns;
    int64_t for_ns, every_ns; /* above 0; SIM_NEVER if not given */
    enum event_action action;
    enum event_target target;
    int32_t
        entry; /* index into spec.groups, producers, topics or zones; a broker's place among all */
    int32_t entry_count; /* above 1 for a range of topics or brokers */
    int32_t
        instance;  /* from 0, below the largest count that the entry is given; or EVERY_INSTANCE */
    int64_t count; /* ACTION_SCALE; the most for ACTION_AUTOSCALE */
    enum slow_resource resource; /* ACTION_SLOW */
    double factor;               /* ACTION_SLOW: how many times as long its work takes, 1 to 1e6 */
    int64_t batch, down_ns, gap_ns; /* ACTION_ROLLING_RESTART */
    bool kills, waits_for_isr;
    int64_t disk;                /* ACTION_FAIL_DISK, from 1 */
    struct plan plan;            /* ACTION_REASSIGN */
    double throttle_bytes_per_s; /* for that, and for draining brokers; 0 for none */
    int64_t least_count, lag_records, cooldown_ns; /* ACTION_AUTOSCALE */
    int64_t by_ns;                                 /* ACTION_REWIND */
    int64_t partitions; /* ACTION_ADD_PARTITIONS: that each topic then has */
    const char *values; /* ACTION_SET, in words. Rates are not amended, but are in their shapes. */
    int32_t amendment_count;
    struct amendment *amendments;
};
