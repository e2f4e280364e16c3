#include "models/producer/workload.h"

#include "models/protocol/keys.h"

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
    if (workload->spec->tombstone_share > 0 &&
        stream_uniform(&stream) < workload->spec->tombstone_share)
        record.value_bytes = 0;
    if (workload->partition_shares)
        record.partition_number =
            (int32_t)gsl_ran_discrete(&generator, workload->partition_shares[record.topic_slot]);
    else if (workload->keyed)
        record.partition_number = stream_below(&stream, partitions_of(workload, record.topic_slot));
    return record;
}
