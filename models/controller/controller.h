/* Decides where partitions live. Brokers are indexed in the order of the scenario's entries. */
#pragma once

#include "models/protocol/metadata.h"
#include "models/spec.h"
#include "sim/kernel.h"

const struct metadata *controller_create_topics(struct sim *sim, const struct spec *spec);
/* Returns a new snapshot. */
const struct metadata *controller_add_partitions(struct sim *sim, const struct metadata *before,
                                                 const struct event_spec *event);
