/* A broker: network threads, I/O threads, replicas and the fetchers that keep them up to date. */
#pragma once

#include "models/observer/ledger.h"
#include "models/protocol/connection.h"

/* `index` is its place in the metadata, and `instance` its place in its entry. It listens at once.
 */
struct broker *broker_new(struct transport *transport, struct ledger *ledger, int32_t index,
                          const struct broker_spec *spec, int64_t instance);
/* Takes up its replicas of `logs`, which has one for each partition. Call when all brokers listen.
 */
void broker_start(struct broker *broker, const struct metadata *metadata, struct record_log *logs);
/* Takes up those of new partitions. */
void broker_update(struct broker *broker, const struct metadata *metadata);
/* Slow, pause, or start after a pause. */
void broker_act(struct broker *broker, const struct event_spec *event);
