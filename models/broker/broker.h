/* A broker: network threads, I/O threads, replicas and the fetchers that keep them up to date. */
#pragma once

#include "models/controller/controller.h"
#include "models/observer/ledger.h"

/* What all brokers share. */
struct broker_context {
    struct transport *transport;
    struct ledger *ledger;
    struct controller *controller;
    struct coordination *coordination;
    struct record_log *logs;                      /* the first branch of each partition */
    void (*on_exit)(void *owner, int32_t broker); /* when its process has ended */
    void *owner;
};

/* `index` is its place in the metadata, and `instance` its place in its entry. */
struct broker *broker_new(const struct broker_context *context, int32_t index,
                          const struct broker_spec *spec, int64_t instance);
/* One that the scenario starts with is running at time 0. Call when all brokers have been made. */
void broker_begin(struct broker *broker);
void broker_act(struct broker *broker, const struct event_spec *event);
bool broker_has_process(const struct broker *broker);
bool broker_is_serving(const struct broker *broker);

/* For the observer: how far a replica has got. `log` is NULL if there is none. */
struct replica_view {
    const struct record_log *log;
    struct log_point start, end;
    bool has_lost_records; /* with its power or its disk, and has not yet caught up again */
};

struct replica_view broker_view_replica(const struct broker *broker, int32_t partition);
