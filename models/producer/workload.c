#include "models/producer/workload.h"

#include <glib.h>
#include <string.h>

#include "models/protocol/hashes.h"

/* Rarer keys than these are so light that they spread evenly. */
#define HASHED_KEYS 200000

static int32_t place_key(const struct keys_spec *keys, const char *key, int32_t partition_count)
{
    static int32_t (*const places[])(const void *, size_t,
                                     int32_t) = {[KEY_HASH_MURMUR2] = partition_for_key,
                                                 [KEY_HASH_CRC32] = partition_for_key_by_crc32,
                                                 [KEY_HASH_FNV1A] = partition_for_key_by_fnv1a};
    return places[keys->hash](key, strlen(key), partition_count);
}

double moved_key_share(const struct keys_spec *keys, int32_t from_count, int32_t to_count)
{
    double moved = 0;
    if (keys->kind == KEYS_LISTED || (keys->kind == KEYS_ZIPF && keys->count <= HASHED_KEYS)) {
        for (int i = 0; i < keys->count; i++) {
            char rank[16];
            g_snprintf(rank, sizeof rank, "%d", i + 1);
            const char *key = keys->kind == KEYS_LISTED ? keys->names[i] : rank;
            moved += place_key(keys, key, from_count) != place_key(keys, key, to_count);
        }
        return moved / (double)keys->count;
    }
    /* Hashes repeat their two remainders every lowest common multiple, and the first few agree. */
    int64_t multiple = to_count;
    while (multiple % from_count)
        multiple += to_count;
    return 1 - (double)from_count / (double)multiple;
}

static void zipf_partition_shares(const struct keys_spec *keys, int32_t partition_count,
                                  double *shares)
{
    int64_t hashed = MIN(keys->count, HASHED_KEYS);
    double from = (double)hashed + 0.5;
    double to = (double)keys->count + 0.5;
    double power = 1 - keys->skew;
    double total = power == 0 ? log(to / from) : (pow(to, power) - pow(from, power)) / power;
    for (int32_t i = 0; i < partition_count; i++)
        shares[i] = total / partition_count;
    for (int rank = 1; rank <= hashed; rank++) {
        char key[16];
        g_snprintf(key, sizeof key, "%d", rank);
        double weight = pow(rank, -keys->skew);
        shares[place_key(keys, key, partition_count)] += weight;
        total += weight;
    }
    for (int32_t i = 0; i < partition_count; i++)
        shares[i] /= total;
}

void key_partition_shares(const struct keys_spec *keys, int32_t partition_count, double *shares)
{
    if (keys->kind == KEYS_ZIPF) {
        zipf_partition_shares(keys, partition_count, shares);
        return;
    }
    double rest = 1;
    for (int64_t i = 0; i < keys->count; i++)
        rest -= keys->shares[i];
    for (int32_t i = 0; i < partition_count; i++)
        shares[i] = fmax(rest, 0) / partition_count;
    for (int32_t i = 0; i < keys->count; i++) {
        const char *name = keys->kind == KEYS_LISTED ? keys->names[i] : NULL;
        shares[name ? place_key(keys, name, partition_count) : i] += keys->shares[i];
    }
}

static void release_table(void *table)
{
    gsl_ran_discrete_free(table);
}

static gsl_ran_discrete_t *new_table(struct sim *sim, const double *shares, int32_t count)
{
    return arena_host(&sim->arena, gsl_ran_discrete_preproc((size_t)count, shares), release_table);
}

static int32_t partitions_of(const struct workload *workload, int32_t topic_slot)
{
    return workload->metadata->topics[workload->spec->topics[topic_slot]].partition_count;
}

static void tabulate_keys(struct workload *workload, struct sim *sim)
{
    const struct producer_spec *spec = workload->spec;
    workload->partition_shares = SIM_NEW(sim, gsl_ran_discrete_t *, spec->topic_count);
    for (int32_t slot = 0; slot < spec->topic_count; slot++) {
        int32_t count = partitions_of(workload, slot);
        if (slot > 0 && count == partitions_of(workload, slot - 1)) {
            workload->partition_shares[slot] = workload->partition_shares[slot - 1];
            continue;
        }
        double *shares = SIM_NEW(sim, double, count);
        key_partition_shares(&spec->keys, count, shares);
        workload->partition_shares[slot] = new_table(sim, shares, count);
        arena_free(shares);
    }
}

struct workload *workload_new(struct sim *sim, const struct producer_spec *producer,
                              const struct metadata *metadata)
{
    struct workload *workload = SIM_NEW(sim, struct workload, 1);
    *workload = (struct workload){
        .spec = producer,
        .metadata = metadata,
        .keyed = producer->keys.kind != KEYS_NONE && !producer->partitioner_ignore_keys,
    };
    if (producer->topic_count > 1)
        workload->topic_shares = new_table(sim, producer->topic_shares, producer->topic_count);
    if (workload->keyed && producer->keys.kind != KEYS_UNIFORM)
        tabulate_keys(workload, sim);
    return workload;
}

/* The key is drawn last, so that changing keys or partitions leaves topics and sizes alone. */
struct record workload_record(const struct workload *workload, uint64_t key, int64_t number)
{
    const struct distribution *sizes = &workload->spec->record_bytes;
    struct record record = {0, UNKEYED, (int64_t)(sizes->centre + 0.5)};
    if (!workload->keyed && workload_has_one_shape(workload))
        return record;
    struct stream stream = stream_at(key, (uint64_t)number);
    gsl_rng generator = stream_as_gsl(&stream);
    if (workload->topic_shares)
        record.topic_slot = (int32_t)gsl_ran_discrete(&generator, workload->topic_shares);
    if (sizes->kind != DISTRIBUTION_CONSTANT)
        record.value_bytes = (int64_t)fmin(distribution_draw(sizes, &stream) + 0.5, INT32_MAX);
    if (workload->partition_shares)
        record.partition_number =
            (int32_t)gsl_ran_discrete(&generator, workload->partition_shares[record.topic_slot]);
    else if (workload->keyed)
        record.partition_number = stream_below(&stream, partitions_of(workload, record.topic_slot));
    return record;
}

static double chance_of_appearing(double share, double records)
{
    return share > 0 ? -expm1(records * log1p(-fmin(share, 1))) : 0;
}

/* Ranks within a fiftieth of each other are taken together. Without `records`, adds up weights. */
static double sum_over_ranks(const struct keys_spec *keys, double total_weight, double records)
{
    double sum = 0;
    for (int64_t rank = 1, count = 1; rank <= keys->count; rank += count) {
        count = least(rank / 50 + 1, keys->count + 1 - rank);
        double weight = pow((double)rank + (double)(count - 1) / 2, -keys->skew);
        sum += (double)count *
               (records > 0 ? chance_of_appearing(weight / total_weight, records) : weight);
    }
    return sum;
}

double distinct_keys_in(const struct keys_spec *keys, double records, int32_t number,
                        int32_t partition_count)
{
    if (keys->kind == KEYS_ZIPF)
        return sum_over_ranks(keys, sum_over_ranks(keys, 1, 0), records) / partition_count;
    double distinct = 0, rest = 1;
    for (int64_t i = 0; keys->kind == KEYS_LISTED && i < keys->count; i++) {
        if (partition_count == 1 || place_key(keys, keys->names[i], partition_count) == number)
            distinct += chance_of_appearing(keys->shares[i], records);
        rest -= keys->shares[i];
    }
    return rest > 1e-9 ? distinct + rest * records / partition_count : distinct;
}

double distinct_keys(const struct keys_spec *keys, double records)
{
    return distinct_keys_in(keys, records, 0, 1);
}
