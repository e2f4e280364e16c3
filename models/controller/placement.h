/* Replica placement as KRaft's controller does it for a new topic: leaders rotate over racks
 * and, within a rack, over its brokers, from random starts; followers take the next racks. */
#pragma once

#include "sim/random.h"

/* Fills `replicas` with `replication_factor` brokers for each partition, its leader first. */
void place_replicas(struct stream *stream, int32_t broker_count, const int32_t *broker_racks,
                    int32_t partition_count, int32_t replication_factor, int32_t *replicas);
