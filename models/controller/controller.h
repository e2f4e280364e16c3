/* Decides where partitions live. Brokers are indexed in the order of the scenario's entries. */
#pragma once

#include "models/protocol/metadata.h"
#include "models/spec.h"
#include "sim/kernel.h"

const struct metadata *controller_create_topics(struct sim *sim, const struct spec *spec);
