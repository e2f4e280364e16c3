/* What a producer entry's records are: their topics, sizes and keys. Each follows from the
 * record's number alone. */
#pragma once

#include <gsl/gsl_randist.h>

#include "models/protocol/metadata.h"
#include "models/spec.h"
#include "sim/kernel.h"

#define UNKEYED (-1)

struct record {
    int32_t topic_slot;       /* in the entry's list of topics */
    int32_t partition_number; /* that its key hashes to, or UNKEYED */
    int64_t value_bytes;
};

struct workload {
    const struct producer_spec *spec;
    const struct metadata *metadata; /* which says how many partitions keys are placed on */
    bool keyed;
    gsl_ran_discrete_t *topic_shares;      /* NULL for a single topic */
    gsl_ran_discrete_t **partition_shares; /* by topic slot; NULL unless the keys are skewed */
};

struct workload *workload_new(struct sim *sim, const struct producer_spec *producer,
                              const struct metadata *metadata);
struct record workload_record(const struct workload *workload, uint64_t key, int64_t number);

/* Whether all records have one size and one topic. */
static inline bool workload_has_one_shape(const struct workload *workload)
{
    return !workload->topic_shares && workload->spec->record_bytes.kind == DISTRIBUTION_CONSTANT &&
           workload->spec->tombstone_share == 0;
}

static inline double mean_value_bytes(const struct producer_spec *producer)
{
    return distribution_mean(&producer->record_bytes) * (1 - producer->tombstone_share);
}
