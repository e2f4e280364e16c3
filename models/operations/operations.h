/* Whoever runs the brokers and controllers, and whatever befalls those. */
#pragma once

#include "models/broker/broker.h"
#include "models/operations/rollout.h"

struct reassignment {
    GArray *partitions;       /* that the latest has moved */
    int64_t start_ns, end_ns; /* the second is SIM_NEVER while it is under way */
    GArray *left_bytes;       /* second by second */
    struct timer look;
};

struct operations {
    struct sim *sim;
    struct observer *observer;
    struct broker_context context;
    int32_t broker_count;
    struct broker **brokers;
    bool *is_wanted, *is_draining; /* by broker. One that is neither stays down. */
    struct rollout rollout;
    int64_t rollout_start_ns, rollout_end_ns;
    struct reassignment reassignment;
    int64_t audits; /* of one partition each */
};

/* Builds the controller and the brokers. */
struct operations *operations_new(struct transport *transport, struct ledger *ledger);
/* For an event on brokers or a zone. */
bool operations_covers(const struct operations *operations, const struct event_spec *event,
                       int32_t broker);
void operations_act_on_broker(struct operations *operations, const struct event_spec *event,
                              int32_t broker);
/* All the rest of it: to a zone's network and controllers, or to the controller `event->entry`. */
void operations_act_beside_brokers(struct operations *operations, const struct event_spec *event);
/* Rolling restarts, scaling, reassignments and new partitions. `event` must last. */
void operations_undertake(struct operations *operations, const struct event_spec *event);

/* reassignment.c */
void reassignment_init(struct operations *operations);
/* It needs an active controller. */
void reassignment_start(struct operations *operations, const struct event_spec *event);

/* balance.c */
typedef void move_fn(void *owner, int32_t partition, const int32_t *replicas, int32_t count);
/* Empties the brokers that are not wanted, and evens out some topics over the others. */
void plan_balance(struct sim *sim, const struct metadata *metadata, const bool *is_wanted,
                  int32_t first_topic, int32_t topic_count, move_fn *move, void *owner);

/* audit.c */
void audit_start(struct operations *operations);
