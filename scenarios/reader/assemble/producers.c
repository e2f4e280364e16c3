#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

enum {
    DEFAULT_KEY_BYTES = 16,
    MAX_IDEMPOTENT_IN_FLIGHT = 5,
    /* What Kafka's producer allows for a batch's header and a record's, when it checks a size. */
    RECORD_ALLOWANCE_BYTES = 61 + 21,
};

#define LOWEST_RECORDS_PER_S 1e-6

static void settle_keys(struct assembly *assembly, struct entry *entry,
                        struct producer_spec *producer)
{
    if (producer->keys.kind != KEYS_NONE) {
        if (!entry_has(entry, "key_size"))
            producer->key_bytes = DEFAULT_KEY_BYTES;
    } else if (producer->key_bytes > 0) {
        note_warning(assembly->reading, entry_source(entry, "key_size"),
                     "key_size does nothing, as %s has no keys; add keys = \"uniform\";",
                     entry->name);
        entry_overrule(entry, "key_size", "the records have no keys");
        producer->key_bytes = 0;
    }
}

static double mean_payload_bytes(const struct producer_spec *producer)
{
    return distribution_mean(&producer->record_bytes) + (double)producer->key_bytes;
}

static void settle_rate(struct assembly *assembly, const struct entry *entry,
                        struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    double payload_bytes = mean_payload_bytes(producer);
    const char *source = entry_source(entry, "rate");
    if (fields->rate.in_bytes && payload_bytes == 0) {
        note_mistake(assembly->reading, source,
                     "empty records cannot make up a byte rate; give records per second");
        return;
    }
    producer->records_per_s = fields->rate.per_s / (fields->rate.in_bytes ? payload_bytes : 1);
    if (isinf(fields->rate.per_s))
        return;
    assembly->records_per_s += producer->records_per_s;
    assembly->bytes_per_s += producer->records_per_s * payload_bytes;
    if (producer->records_per_s < LOWEST_RECORDS_PER_S)
        note_mistake(assembly->reading, source,
                     "the rate is too low; use at least %f records per second",
                     LOWEST_RECORDS_PER_S);
    if (assembly->records_per_s > (double)MAX_RECORDS_PER_S ||
        assembly->bytes_per_s > (double)MAX_GIGABYTES_PER_S * 1e9)
        note_mistake(assembly->reading, source,
                     "over the limit of %d records or %d GB per second in all; lower the rate",
                     MAX_RECORDS_PER_S, MAX_GIGABYTES_PER_S);
}

/* Idempotence that was asked for must be possible. That which is only the default gives way,
 * except that from 4.0 on it does not give way to too many requests in flight. */
static void check_idempotence(struct assembly *assembly, const struct entry *entry,
                              struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    bool is_explicit = entry_has(entry, "enable.idempotence");
    if (fields->transactional_id && is_explicit && !fields->idempotence)
        note_mistake(assembly->reading, entry_source(entry, "transactional.id"),
                     "Kafka refuses a transactional.id without idempotence; set "
                     "enable.idempotence to true");
    bool is_asked_for = is_explicit ? fields->idempotence : fields->transactional_id != NULL;
    if (is_asked_for && !entry_has(entry, "acks"))
        producer->acks = ACKS_ALL;
    if (is_asked_for && producer->acks != ACKS_ALL)
        note_mistake(assembly->reading, entry_source(entry, "acks"),
                     "Kafka refuses idempotence without acks=all; set acks to all, or "
                     "enable.idempotence to false");
    if (is_asked_for && fields->retries == 0)
        note_mistake(assembly->reading, entry_source(entry, "retries"),
                     "Kafka refuses idempotence without retries; allow some, or set "
                     "enable.idempotence to false");
    bool limits_in_flight =
        is_asked_for || (fields->idempotence && entry->kafka_version >= KAFKA_VERSION(4, 0));
    if (limits_in_flight && producer->max_in_flight_requests > MAX_IDEMPOTENT_IN_FLIGHT)
        note_mistake(assembly->reading,
                     entry_source(entry, "max.in.flight.requests.per.connection"),
                     "Kafka refuses idempotence with more than %d requests in flight; lower "
                     "max.in.flight.requests.per.connection, or set enable.idempotence to false",
                     MAX_IDEMPOTENT_IN_FLIGHT);
}

static void settle_delivery_timeout(struct assembly *assembly, const struct entry *entry,
                                    struct producer_spec *producer)
{
    int64_t least_ns = producer->linger_ns + producer->request_timeout_ns;
    if (producer->delivery_timeout_ns >= least_ns)
        return;
    if (entry_has(entry, "delivery.timeout.ms"))
        note_mistake(assembly->reading, entry_source(entry, "delivery.timeout.ms"),
                     "Kafka refuses a delivery.timeout.ms below linger.ms + request.timeout.ms; "
                     "raise it to %s, or lower those",
                     show_time(assembly, least_ns));
    producer->delivery_timeout_ns = least_ns;
}

static void check_sizes(struct assembly *assembly, const struct entry *entry,
                        const struct producer_spec *producer, int64_t max_message_bytes)
{
    if (producer->batch_size_bytes > producer->buffer_memory_bytes)
        note_mistake(assembly->reading, entry_blame(entry, "batch.size", "buffer.memory"),
                     "batch.size is above buffer.memory, so every send would throw in Kafka; "
                     "lower the first or raise the second");
    int64_t record_bytes = llround(mean_payload_bytes(producer)) + RECORD_ALLOWANCE_BYTES;
    const char *too_small = NULL;
    if (record_bytes > producer->max_request_size_bytes)
        too_small = "max.request.size";
    else if (record_bytes > producer->buffer_memory_bytes)
        too_small = "buffer.memory";
    if (too_small)
        note_warning(assembly->reading, entry_blame(entry, "record_size", too_small),
                     "the records of %s are larger than %s allows, so they fail; raise it",
                     entry->name, too_small);
    if (MAX(record_bytes, producer->batch_size_bytes) > max_message_bytes)
        note_warning(
            assembly->reading,
            entry_source(entry, record_bytes > max_message_bytes ? "record_size" : "batch.size"),
            "the batches of %s can outgrow a topic's max.message.bytes, and Kafka would "
            "reject what is accepted here; raise it, or the brokers' message.max.bytes",
            entry->name);
}

static struct producer_spec assemble_producer(struct assembly *assembly, struct entry *entry)
{
    struct producer_fields *fields = bind_entry(assembly, entry);
    struct producer_spec *producer = &fields->spec;
    struct subscription subscription = subscribe(assembly, entry);
    settle_client(assembly, entry, &fields->client, &producer->host);
    producer->name = entry->name;
    producer->kafka_version = entry->kafka_version;
    producer->start_ns = fields->client.start_ns;
    producer->stop_ns = fields->client.stop_ns;
    producer->topic_count = subscription.topic_count;
    producer->topics = subscription.topics;
    producer->topic_shares = subscription.shares;
    producer->sync_send = fields->send == SEND_SYNC;
    producer->batch_size_bytes = MAX(producer->batch_size_bytes, 1);

    count_clients(assembly, entry_source(entry, "count"), producer->count);
    settle_keys(assembly, entry, producer);
    settle_rate(assembly, entry, fields);
    check_idempotence(assembly, entry, fields);
    settle_delivery_timeout(assembly, entry, producer);
    check_sizes(assembly, entry, producer, subscription.max_message_bytes);
    return *producer;
}

void assemble_producers(struct assembly *assembly)
{
    struct draft *draft = assembly->draft;
    struct spec *spec = assembly->spec;
    spec->producer_count = draft_count(draft, SECTION_PRODUCERS);
    spec->producers = ARENA_NEW(assembly->arena, struct producer_spec, spec->producer_count);
    for (int32_t i = 0; i < spec->producer_count; i++)
        spec->producers[i] = assemble_producer(assembly, draft_entry(draft, SECTION_PRODUCERS, i));
    if (spec->producer_count == 0)
        note_mistake(assembly->reading, draft_entry(draft, SECTION_SCENARIO, 0)->source,
                     "there is no producer; add producers = { rate = 1000; };");
}
