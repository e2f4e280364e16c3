/* What follows from a producer's being librdkafka's (L1-L4). */
#include "scenarios/reader/assemble/assembly.h"

#define LONGEST_STICKING_NS (900 * NS_PER_S)
#define SOCKET_MARGIN_NS (100 * NS_PER_MS)
#define LEAST_SOCKET_TIMEOUT_NS (900 * NS_PER_MS)

/* In the numbers of the Java client, for which lz4's 9 is the fast compressor. */
static void settle_level(struct entry *entry, struct producer_fields *fields)
{
    int64_t level = fields->librdkafka.compression_level;
    struct codec_fields *codec = &fields->compression;
    codec->gzip_level = level < 0 ? -1 : MIN(level, 9);
    codec->zstd_level = level <= 0 ? 3 : level;
    codec->lz4_level = level < 3 ? 9 : level + (level == 9);
    if (codec->codec == CODEC_NONE || codec->codec == CODEC_SNAPPY)
        entry_overrule(entry, "compression.level", "compression.type has no levels");
}

/* Neither a record nor a request may outlive its transaction. */
static void fit_into_transaction(struct assembly *assembly, struct entry *entry,
                                 struct producer_spec *producer)
{
    int64_t timeout_ns = producer->transaction_timeout_ns;
    if (!entry_has(entry, "message.timeout.ms"))
        producer->delivery_timeout_ns = timeout_ns;
    else if (producer->delivery_timeout_ns > timeout_ns &&
             producer->delivery_timeout_ns != SIM_NEVER)
        note_mistake(
            assembly->reading, entry_source(entry, "message.timeout.ms"),
            "librdkafka refuses a message.timeout.ms above transaction.timeout.ms; lower it to %s",
            show_time(assembly, timeout_ns));
    if (!entry_has(entry, "socket.timeout.ms"))
        producer->request_timeout_ns = MAX(timeout_ns - SOCKET_MARGIN_NS, LEAST_SOCKET_TIMEOUT_NS);
    else if (producer->request_timeout_ns > timeout_ns + SOCKET_MARGIN_NS)
        note_mistake(assembly->reading, entry_source(entry, "socket.timeout.ms"),
                     "librdkafka refuses a socket.timeout.ms far above transaction.timeout.ms; "
                     "lower it to %s",
                     show_time(assembly, timeout_ns));
}

static void settle_limits(struct assembly *assembly, struct entry *entry,
                          struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    producer->buffer_memory_bytes = fields->librdkafka.queue_kib * KIB;
    producer->batch_size_bytes = MIN(producer->batch_size_bytes, producer->max_request_size_bytes);
    if (producer->transactional_id)
        fit_into_transaction(assembly, entry, producer);
    bool is_idempotent = producer->idempotent || producer->transactional_id;
    if (is_idempotent && !entry_has(entry, "max.in.flight.requests.per.connection"))
        producer->max_in_flight_requests = MAX_IDEMPOTENT_IN_FLIGHT;
    if (producer->delivery_timeout_ns <= producer->linger_ns)
        note_mistake(
            assembly->reading, entry_blame(entry, "message.timeout.ms", "linger.ms"),
            "librdkafka refuses a message.timeout.ms that is not above linger.ms; raise it");
}

void prepare_librdkafka(struct assembly *assembly, struct entry *entry,
                        struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    producer->is_librdkafka = true;
    producer->keys.hash =
        (enum key_hash)(fields->librdkafka.partitioner % PARTITIONER_WITHOUT_RANDOM);
    producer->partitioner = PARTITIONER_STICKY_BY_TIME;
    if (!entry_has(entry, "sticky.partitioning.linger.ms"))
        producer->sticky_ns = MIN(2 * producer->linger_ns, LONGEST_STICKING_NS);
    producer->host.cores =
        MAX(producer->host.cores, (int64_t)g_hash_table_size(assembly->broker_ids));
    entry_overrule(entry, "kafka_version",
                   "it is the Java client's, and the newest librdkafka is simulated");
    settle_level(entry, fields);
    settle_limits(assembly, entry, fields);
    note_assumption(assembly->reading, entry_source(entry, "client"),
                    "the threads of %s are assumed to cost what the Java client's do", entry->name);
}

/* No key hashes as an empty one does. */
void follow_librdkafka_partitioner(const struct producer_fields *fields,
                                   struct producer_spec *producer)
{
    static const char *empty_key[] = {""};
    static double all[] = {1};
    bool has_keys = producer->keys.kind != KEYS_NONE;
    if (fields->librdkafka.partitioner & PARTITIONER_WITHOUT_RANDOM && !has_keys) {
        producer->keys = (struct keys_spec){.kind = KEYS_LISTED,
                                            .hash = producer->keys.hash,
                                            .count = 1,
                                            .names = empty_key,
                                            .shares = all};
    } else if (fields->librdkafka.partitioner & PARTITIONER_ONLY_RANDOM && has_keys &&
               producer->keys.kind != KEYS_PARTITION_SHARES) {
        producer->partitioner_ignore_keys = true;
        producer->sticky_ns = 0;
    }
}
