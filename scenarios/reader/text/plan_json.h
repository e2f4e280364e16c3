/* The JSON that kafka-reassign-partitions takes and prints. */
#pragma once

#include "scenarios/reader/text/value.h"

/* Gives its partitions as a list of groups, each with topic, partition and replicas. On a mistake,
 * notes it and returns false. */
bool read_plan_json(struct reading *reading, const struct value *file, struct value *moves);
