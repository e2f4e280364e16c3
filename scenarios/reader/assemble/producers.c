#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

#include "models/protocol/compression.h"
#include "scenarios/reader/offered.h"

enum {
    /* What Kafka's producer allows for a batch's header and a record's, when it checks a size. */
    RECORD_ALLOWANCE_BYTES = 61 + 21,
};

static void check_own_limits(struct assembly *assembly, const struct entry *entry,
                             const struct producer_spec *producer)
{
    if (producer->batch_size_bytes > producer->buffer_memory_bytes && !producer->is_librdkafka)
        note_mistake(assembly->reading, entry_blame(entry, "batch.size", "buffer.memory"),
                     "batch.size is above buffer.memory, so every send would throw in Kafka; "
                     "lower the first or raise the second");
    int64_t record_bytes = llround(mean_payload_bytes(producer)) + RECORD_ALLOWANCE_BYTES;
    const char *too_small = NULL;
    if (record_bytes > producer->max_request_size_bytes)
        too_small = producer->is_librdkafka ? "message.max.bytes" : "max.request.size";
    else if (record_bytes > producer->buffer_memory_bytes)
        too_small = producer->is_librdkafka ? "queue.buffering.max.kbytes" : "buffer.memory";
    if (too_small)
        note_warning(assembly->reading, entry_blame(entry, "record_size", too_small),
                     "the records of %s are larger than %s allows, so they fail; raise it",
                     entry->name, too_small);
}

static int64_t lone_record_batch_bytes(const struct producer_spec *producer)
{
    int64_t plain_bytes = llround(mean_payload_bytes(producer)) + RECORD_ALLOWANCE_BYTES;
    return compressed_batch_bytes(&producer->compression, plain_bytes);
}

static void check_request_limit(struct assembly *assembly, const struct entry *entry,
                                const struct producer_spec *producer)
{
    int64_t limit_bytes = INT64_MAX;
    for (int32_t i = 0; i < assembly->spec->broker_entry_count; i++)
        limit_bytes = MIN(limit_bytes, assembly->spec->broker_entries[i].socket_request_max_bytes);
    if (lone_record_batch_bytes(producer) > limit_bytes)
        note_warning(assembly->reading, entry_source(entry, "record_size"),
                     "the records of %s are larger than the brokers' socket.request.max.bytes "
                     "allows, so each request closes its connection; raise it",
                     entry->name);
    else if (producer->batch_size_bytes > limit_bytes)
        note_warning(assembly->reading, entry_source(entry, "batch.size"),
                     "the batches of %s can outgrow the brokers' socket.request.max.bytes, and "
                     "each that does closes its connection; lower batch.size, or raise the limit",
                     entry->name);
}

static const char *fate_of_large_batches(const struct producer_spec *producer)
{
    if (producer->is_librdkafka)
        return "given up";
    return producer->kafka_version < KAFKA_VERSION(4, 2)
               ? "split to the same size until they expire"
               : "split and sent again";
}

static void check_topic_limit(struct assembly *assembly, const struct entry *entry,
                              const struct producer_spec *producer, const struct topic_spec *topic)
{
    bool is_segment = topic->max_message_bytes == topic->log.segment_bytes;
    const char *limit = is_segment ? "segment.bytes" : "max.message.bytes";
    if (lone_record_batch_bytes(producer) > topic->max_message_bytes)
        note_warning(assembly->reading, entry_source(entry, "record_size"),
                     "the records of %s are larger than a topic's %s allows, so they fail; raise "
                     "it, or the brokers' %s",
                     entry->name, limit, is_segment ? "log.segment.bytes" : "message.max.bytes");
    else if (producer->batch_size_bytes > topic->max_message_bytes)
        note_warning(assembly->reading, entry_source(entry, "batch.size"),
                     "the batches of %s can outgrow a topic's %s, and are then %s; lower "
                     "batch.size, or raise the limit",
                     entry->name, limit, fate_of_large_batches(producer));
}

static struct producer_spec assemble_producer(struct assembly *assembly, struct entry *entry)
{
    struct producer_fields *fields = bind_entry(assembly, entry);
    struct producer_spec *producer = &fields->spec;
    producer->source_group = relayed_group(assembly, entry);
    producer->is_relay = producer->source_group != NO_ENTRY;
    struct subscription subscription =
        producer->is_relay
            ? subscribe(assembly,
                        draft_entry(assembly->draft, SECTION_CONSUMERS, producer->source_group),
                        "forward_to")
            : subscribe(assembly, entry, "topics");
    settle_client(assembly, entry, &fields->client, &producer->host);
    producer->name = entry->name;
    producer->kafka_version = entry->kafka_version;
    producer->start_ns = fields->client.start_ns;
    producer->stop_ns = fields->client.stop_ns;
    producer->topic_count = subscription.topic_count;
    producer->topics = subscription.topics;
    producer->topic_shares = subscription.shares;
    producer->quota.bytes_per_s = fields->client.quota.producer_bytes_per_s;
    producer->quota.thread_share = fields->client.quota.request_percentage / 100;
    producer->sync_send = fields->send == SEND_SYNC;
    producer->batch_size_bytes = MAX(producer->batch_size_bytes, 1);

    if (producer->is_relay)
        prepare_relay(assembly, entry, fields);
    count_clients(assembly, entry_source(entry, "count"), producer->count);
    if (fields->client.library == CLIENT_LIBRDKAFKA)
        prepare_librdkafka(assembly, entry, fields);
    settle_keys(assembly, entry, fields);
    settle_failure_policy(assembly, entry, fields);
    settle_compression(assembly, entry, fields);
    if (producer->is_relay)
        settle_relay(assembly, entry, fields);
    else
        settle_rate(assembly, entry, fields);
    settle_perf_test(entry, fields);
    /* An application that sends flat out must wait and try again when librdkafka's queue is full.
     */
    if (producer->is_librdkafka && (producer->is_relay || isinf(producer->records_per_s)))
        producer->max_block_ns = SIM_NEVER;
    settle_delivery(assembly, entry, fields);
    check_own_limits(assembly, entry, producer);
    check_request_limit(assembly, entry, producer);
    for (int32_t i = 0; i < producer->topic_count; i++)
        check_topic_limit(assembly, entry, producer, &assembly->spec->topics[producer->topics[i]]);
    struct producer_spec spec = *producer;
    follow_librdkafka_partitioner(fields, &spec);
    return spec;
}

/* Returns whether any is left. With `forces`, none is. */
static bool assemble_those_ready(struct assembly *assembly, bool forces, bool *has_progressed)
{
    bool any_waits = false;
    for (int32_t i = 0; i < assembly->spec->producer_count; i++) {
        struct entry *entry = draft_entry(assembly->draft, SECTION_PRODUCERS, i);
        int32_t group = relayed_group(assembly, entry);
        if (assembly->spec->producers[i].name)
            continue;
        if (group != NO_ENTRY && relay_must_wait(assembly, group)) {
            any_waits |= !forces;
            if (!forces)
                continue;
            note_mistake(
                assembly->reading,
                entry_source(draft_entry(assembly->draft, SECTION_CONSUMERS, group), "forward_to"),
                "what %s reads is forwarded in a circle; forward to another topic", entry->name);
        }
        assembly->spec->producers[i] = assemble_producer(assembly, entry);
        *has_progressed = true;
    }
    return any_waits;
}

void assemble_producers(struct assembly *assembly)
{
    struct draft *draft = assembly->draft;
    struct spec *spec = assembly->spec;
    spec->producer_count = draft_count(draft, SECTION_PRODUCERS);
    spec->producers = ARENA_NEW(assembly->arena, struct producer_spec, spec->producer_count);
    for (bool any_waits = true, has_progressed = true; any_waits;) {
        bool is_stuck = !has_progressed;
        has_progressed = false;
        any_waits = assemble_those_ready(assembly, is_stuck, &has_progressed);
    }
    if (spec->producer_count == 0)
        note_mistake(assembly->reading, draft_entry(draft, SECTION_SCENARIO, 0)->source,
                     "there is no producer; add producers = { rate = 1000; };");
}
