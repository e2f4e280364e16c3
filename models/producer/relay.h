/* A producer inside a consumer's process, which sends what that application gives it. */
#pragma once

#include "models/producer/producer.h"

/* `on_change` is called whenever one of the answers below may have changed. */
struct producer *relay_of(struct producer_fleet *fleet, int32_t instance, event_fn *on_change,
                          void *owner);
/* Crash, start or pause. */
void producer_act(struct producer *producer, enum event_action action);

/* Calls send for records that become ready over `ready`, and that a first producer wanted over
 * `origin`. */
void relay_offer(struct producer *producer, int64_t records, struct time_span ready,
                 struct time_span origin);
int64_t relay_count_unsent(const struct producer *producer);
/* Stops the lingering. Returns whether every record is settled. */
bool relay_flush(struct producer *producer);
/* From the loss of a batch or transaction until that is cleared, it drops what it is offered. */
bool relay_has_failed(const struct producer *producer);
void relay_clear_failure(struct producer *producer);

/* A transaction's offsets are added, sent to their group's coordinator, and then it is ended. */
struct transaction_identity {
    int32_t producer_id, epoch;
};

/* Whether a transaction is open to records and offsets, and its coordinator knows all that was
 * added. */
bool relay_transaction_is_ready(const struct producer *producer);
struct transaction_identity relay_transaction(const struct producer *producer);
void relay_add_offsets(struct producer *producer, int32_t offsets_partition);
void relay_end_transaction(struct producer *producer, bool commits);
