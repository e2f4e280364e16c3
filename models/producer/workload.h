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
    return !workload->topic_shares && workload->spec->record_bytes.kind == DISTRIBUTION_CONSTANT;
}

/* The share of skewed traffic that each partition gets. Keys are hashed as Kafka does (P8), and
 * Zipf keys are their ranks in decimal. */
void key_partition_shares(const struct keys_spec *keys, int32_t partition_count, double *shares);
/* The share of the keys that belong to another partition once their number has changed. */
double moved_key_share(const struct keys_spec *keys, int32_t from_count, int32_t to_count);
/* How many different keys to expect among that many records, which may be INFINITY. */
double distinct_keys(const struct keys_spec *keys, double records);
/* Those of them that one partition gets. */
double distinct_keys_in(const struct keys_spec *keys, double records, int32_t number,
                        int32_t partition_count);
