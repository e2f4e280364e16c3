/* A group's processes, as whoever deploys them sees them. */
#pragma once

#include "models/consumer/consumer.h"
#include "models/operations/rollout.h"

/* A member's name and machine, which outlast its processes. */
struct seat {
    struct consumer_fleet *fleet;
    const char *name;
    int32_t number; /* from 1 */
    struct meter *meter;
    struct host host;
    struct stream stream, processing;
    struct usage poll_loop_usage, workers_usage;
    struct producer *relay;   /* NULL unless it forwards */
    struct consumer *process; /* NULL while none is alive */
    bool restart_on_exit;
    struct timer restart;
};

struct consumer_fleet {
    struct transport *transport;
    struct ledger *ledger;
    const struct group_spec *spec;
    int32_t group;
    struct meter *meter;
    struct seat *seats;
    int64_t size; /* the members that are meant to run */
    struct rollout rollout;
    struct autoscaler *autoscaler; /* NULL until it first looks */
    bool *must_rewind;             /* by partition; NULL until the first rewind */
    int64_t rewind_to_ns;
    uint64_t slow_record_key;
    struct pool cursors, chunks, tasks;
};

/* fleet.c */
void seat_act(struct seat *seat, enum event_action action);
void seat_note_exit(struct seat *seat);
void fleet_scale(struct consumer_fleet *fleet, int64_t size);

/* autoscaler.c */
void autoscaler_look(struct consumer_fleet *fleet, const struct event_spec *event);
