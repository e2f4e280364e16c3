/* Where a producer's keys go. They are hashed as Kafka does (P8), and Zipf keys are their ranks in
 * decimal. */
#pragma once

#include "models/spec.h"
#include "sim/arena.h"

/* Keys that are about equally common. */
struct key_class {
    double count;
    double chance; /* that a record of their partition has a given one of them */
};

/* The keys of one partition. */
struct key_population {
    struct key_class *classes;
    int32_t class_count;
    double unique_share; /* of its records, whose keys never come again */
};

/* The share of skewed traffic that each partition gets. */
void key_partition_shares(const struct keys_spec *keys, int32_t partition_count, double *shares);
/* One for each partition. */
struct key_population *key_populations_new(struct arena *arena, const struct keys_spec *keys,
                                           int32_t partition_count);
/* About how many records it takes to meet that many of its keys. It hashes none, so it is quick. */
double zipf_records_for_keys(const struct keys_spec *keys, double wanted_keys);
/* INFINITY if new ones keep coming. */
double count_keys(const struct keys_spec *keys);
/* The share of the keys that belong to another partition once their number has changed. */
double moved_key_share(const struct keys_spec *keys, int32_t from_count, int32_t to_count);
