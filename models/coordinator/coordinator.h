/* One broker's coordinators: of groups, and of transactions. */
#pragma once

#include "models/observer/ledger.h"
#include "models/protocol/request.h"

/* All that a coordinator needs of its broker. */
struct coordinator_host {
    void *broker;
    void (*respond)(struct request *response);
    /* Appends as acks=all would, and calls `replicated` with `owner`. */
    void (*append)(void *broker, struct record_batch batch, event_fn *replicated, void *owner);
    /* Has a marker replicated in each partition. Returns how many leaders it asked, and calls
     * `replicated` for each. */
    int32_t (*send_markers)(void *broker, struct record_batch marker, const GArray *partitions,
                            event_fn *replicated, void *owner);
    const struct spec *scenario;
    const struct broker_spec *spec;
    const struct metadata *const *metadata; /* the broker's latest */
    const struct record_log *logs; /* by partition; they say where groups have read to at time 0 */
    struct meter *meter;
    struct pool *requests;
};

struct coordinator *coordinator_new(struct coordinator_host host, struct ledger *ledger);
/* Any request about a group's members or offsets. */
void coordinator_handle(struct coordinator *coordinator, struct request *request);
/* Its broker appends a transaction's marker to some partition. */
void coordinator_note_marker(struct coordinator *coordinator, const struct record_batch *marker);

/* The partition whose leader coordinates the group (G1). */
int32_t coordinator_partition(const struct metadata *metadata, const char *group_id);

struct transaction_coordinator *transaction_coordinator_new(struct coordinator_host host,
                                                            struct sim *sim);
/* InitProducerId, AddPartitionsToTxn or EndTxn. */
void transaction_coordinator_handle(struct transaction_coordinator *coordinator,
                                    struct request *request);
int32_t transaction_log_partition(const struct metadata *metadata, const char *transactional_id);
