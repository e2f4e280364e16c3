/* Whether a producer's records and batches fit its own limits, its topics' and the brokers'. */
#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

#include "models/protocol/compression.h"
#include "scenarios/reader/offered.h"

enum {
    /* What Kafka's producer allows for a batch's header and a record's, when it checks a size. */
    RECORD_ALLOWANCE_BYTES = 61 + 21,
};

void check_own_sizes(struct assembly *assembly, const struct entry *entry,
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
    int64_t limit_bytes = assembly->spec->least_request_max_bytes;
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

void warn_of_sizes(struct assembly *assembly, const struct entry *entry,
                   const struct producer_spec *producer)
{
    check_request_limit(assembly, entry, producer);
    for (int32_t i = 0; i < producer->topic_count; i++)
        check_topic_limit(assembly, entry, producer, &assembly->spec->topics[producer->topics[i]]);
}
