/* One broker's coordinator of groups and transactions: those whose internal partitions it leads. */
#pragma once

#include "models/observer/ledger.h"
#include "models/protocol/request.h"

typedef void written_fn(void *owner, enum kafka_error error);

/* All that a coordinator needs of its broker. */
struct coordinator_host {
    void *broker;
    void (*respond)(struct request *response);
    /* Appends as acks=all would, and calls `written` with `owner`, unless its process ends first.
     */
    void (*append)(void *broker, struct record_batch batch, written_fn *written, void *owner);
    /* Likewise has a marker replicated in each partition, for as long as that takes. */
    void (*send_markers)(void *broker, struct record_batch marker, const GArray *partitions,
                         event_fn *replicated, void *owner);
    /* Whether it runs and is in touch, so that what its timers decide could be written. */
    bool (*is_working)(void *broker);
    const struct spec *scenario;
    const struct broker_spec *spec;
    const struct metadata *const *metadata; /* the broker's latest */
    const struct record_log *logs; /* by partition; they say where groups have read to at time 0 */
    struct meter *meter;
    struct pool *requests;
};

/* Groups and transactions as the internal topics hold them, for whichever broker loads them. */
struct coordination *coordination_new(struct ledger *ledger, const struct metadata *metadata);
struct coordinator *coordinator_new(struct coordinator_host host,
                                    struct coordination *coordination);
/* Its broker has become the leader of an internal partition, or ceased to be (G14). */
void coordinator_load(struct coordinator *coordinator, const struct partition_state *state,
                      const struct record_log *log);
void coordinator_unload(struct coordinator *coordinator, int32_t partition);

/* Any request about a group's members or offsets. */
void coordinator_handle(struct coordinator *coordinator, struct request *request);
/* InitProducerId, AddPartitionsToTxn or EndTxn. */
void coordinator_handle_transaction(struct coordinator *coordinator, struct request *request);
/* Its broker appends a transaction's marker to some partition. */
void coordinator_note_marker(struct coordinator *coordinator, const struct record_batch *marker);
