#include "models/preload.h"

#include <glib.h>

#include "models/producer/workload.h"
#include "models/protocol/compression.h"
#include "models/protocol/keys.h"

/* One producer entry's traffic to one topic. */
struct flow {
    const struct producer_spec *producer;
    const struct compression_spec *stored_as;
    double records_per_s;
    double *partition_shares;
};

static struct flow flow_of(struct sim *sim, const struct producer_spec *producer, int32_t slot,
                           int32_t partition_count)
{
    struct flow flow = {
        .producer = producer,
        .stored_as = stored_compression(producer, slot),
        .records_per_s = producer->records_per_s * producer->topic_shares[slot],
        .partition_shares = SIM_NEW(sim, double, partition_count),
    };
    bool is_skewed = producer->keys.kind > KEYS_UNIFORM && !producer->partitioner_ignore_keys;
    key_partition_shares(is_skewed ? &producer->keys : &(struct keys_spec){0}, partition_count,
                         flow.partition_shares);
    return flow;
}

/* Batches are as the producer's linger and batch.size would make them with no back-pressure. */
static void add_records(struct log_contents *contents, const struct flow *flow, int32_t partition,
                        double records)
{
    const struct producer_spec *producer = flow->producer;
    int64_t value_bytes = (int64_t)mean_value_bytes(producer);
    double each_bytes =
        (double)record_bytes(record_body_bytes(producer->key_bytes, value_bytes), 0, 0);
    double ratio =
        (double)compressed_batch_bytes(&producer->compression, producer->batch_size_bytes + KIB) /
        (double)(producer->batch_size_bytes + KIB);
    double fitting =
        floor((double)(producer->batch_size_bytes - BATCH_HEADER_BYTES) / (each_bytes * ratio));
    bool is_keyed = producer->keys.kind != KEYS_NONE && !producer->partitioner_ignore_keys;
    double arriving = flow->records_per_s / (double)producer->count * ns_to_s(producer->linger_ns) *
                      (is_keyed ? flow->partition_shares[partition] : 1);
    double per_batch = fmax(isinf(flow->records_per_s) ? fitting : fmin(fitting, 1 + arriving), 1);

    int64_t count = llround(records);
    int64_t plain_bytes = BATCH_HEADER_BYTES + (int64_t)(per_batch * each_bytes);
    double batches = (double)count / per_batch;
    contents->records += count;
    contents->batches += (int64_t)ceil(batches);
    contents->bytes +=
        (int64_t)(batches * (double)compressed_batch_bytes(flow->stored_as, plain_bytes));
    contents->plain_bytes += (int64_t)(batches * (double)plain_bytes);
    contents->payload_bytes += count * (producer->key_bytes + value_bytes);
    contents->decompress_ns += batches * decompress_ns(flow->stored_as, plain_bytes);
}

/* Rounds so that the partitions' backlogs add up to the topic's. */
static double backlog_share(int64_t backlog_records, double *share_so_far, double share)
{
    double before = round((double)backlog_records * *share_so_far);
    *share_so_far += share;
    return round((double)backlog_records * *share_so_far) - before;
}

static void preload_topic(const struct topic_spec *topic, const GArray *flows,
                          const int32_t *partitions, struct record_log *logs)
{
    const struct flow *first = &g_array_index(flows, struct flow, 0);
    double backlog_s = (double)topic->backlog_records / first->records_per_s;
    int64_t backlog_ns = least(ns_from_double(backlog_s * (double)NS_PER_S), SIM_NEVER / 4) + 1;
    double share_so_far = 0;
    for (int32_t number = 0; number < topic->partitions; number++) {
        struct log_contents history = {.written = {-backlog_ns - topic->history_ns, -backlog_ns}};
        struct log_contents backlog = {.written = {-backlog_ns, 0}};
        for (guint i = 0; topic->history_ns && i < flows->len; i++) {
            const struct flow *flow = &g_array_index(flows, struct flow, i);
            add_records(&history, flow, number,
                        flow->records_per_s * flow->partition_shares[number] *
                            ns_to_s(topic->history_ns));
        }
        add_records(
            &backlog, first, number,
            backlog_share(topic->backlog_records, &share_so_far, first->partition_shares[number]));
        record_log_preload(&logs[partitions[number]], &history, &backlog);
    }
}

struct record_log *preload_logs(struct sim *sim, const struct spec *spec,
                                const struct metadata *metadata)
{
    GArray **flows = SIM_NEW(sim, GArray *, spec->topic_count);
    for (int32_t i = 0; i < spec->producer_count; i++) {
        for (int32_t slot = 0; slot < spec->producers[i].topic_count; slot++) {
            int32_t index = spec->producers[i].topics[slot];
            const struct topic_spec *topic = &spec->topics[index];
            if (!topic->history_ns && !topic->backlog_records)
                continue;
            if (!flows[index])
                flows[index] = arena_array(&sim->arena, sizeof(struct flow));
            struct flow flow = flow_of(sim, &spec->producers[i], slot, (int32_t)topic->partitions);
            g_array_append_val(flows[index], flow);
        }
    }
    struct record_log *logs = SIM_NEW(sim, struct record_log, metadata->partition_count);
    for (int32_t i = 0; i < metadata->partition_count; i++)
        record_log_init(&logs[i], sim);
    for (int32_t i = 0; i < spec->topic_count; i++)
        if (flows[i])
            preload_topic(&spec->topics[i], flows[i], metadata->topics[i].partitions, logs);
    return logs;
}
