#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

#include "scenarios/reader/offered.h"

/* Ahead of the rest, since topics decide the order in which that is done. */
static void find_own_topics(struct assembly *assembly, struct entry *entry)
{
    struct producer_spec *producer = &((struct producer_fields *)bind_entry(assembly, entry))->spec;
    producer->source_group = relayed_group(assembly, entry);
    producer->is_relay = producer->source_group != NO_ENTRY;
    struct subscription subscription =
        producer->is_relay
            ? subscribe(assembly,
                        draft_entry(assembly->draft, SECTION_CONSUMERS, producer->source_group),
                        "forward_to")
            : subscribe(assembly, entry, "topics");
    producer->topic_count = subscription.topic_count;
    producer->topics = subscription.topics;
    producer->topic_shares = subscription.shares;
}

static void settle_as_client(struct assembly *assembly, struct entry *entry,
                             struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    settle_client(assembly, entry, &fields->client, &producer->host);
    producer->name = entry->name;
    producer->kafka_version = entry->kafka_version;
    producer->start_ns = fields->client.start_ns;
    producer->stop_ns = fields->client.stop_ns;
    producer->quota.bytes_per_s = fields->client.quota.producer_bytes_per_s;
    producer->quota.thread_share = fields->client.quota.request_percentage / 100;
    producer->sync_send = fields->send == SEND_SYNC;
    producer->batch_size_bytes = MAX(producer->batch_size_bytes, 1);
}

static struct producer_spec assemble_producer(struct assembly *assembly, struct entry *entry)
{
    struct producer_fields *fields = entry->fields;
    struct producer_spec *producer = &fields->spec;
    settle_as_client(assembly, entry, fields);
    if (producer->is_relay)
        prepare_relay(assembly, entry, fields);
    add_to_total(assembly, &assembly->clients, entry_source(entry, "count"), producer->count);
    if (fields->client.library == CLIENT_LIBRDKAFKA)
        prepare_librdkafka(assembly, entry, fields);
    settle_keys(assembly, entry, fields);
    settle_failure_policy(assembly, entry, fields);
    open_sample(assembly, entry, fields);
    if (producer->is_relay)
        settle_relay(assembly, entry, fields);
    else
        settle_rate(assembly, entry, fields);
    settle_perf_test(entry, fields);
    /* One that sends flat out must wait and try again when librdkafka's queue is full. */
    if (producer->is_librdkafka && (producer->is_relay || isinf(producer->records_per_s)))
        producer->max_block_ns = SIM_NEVER;
    settle_delivery(assembly, entry, fields);
    check_own_sizes(assembly, entry, producer);
    struct producer_spec spec = *producer;
    follow_librdkafka_partitioner(fields, &spec);
    return spec;
}

static void add_inflows(struct assembly *assembly, const struct producer_spec *producer)
{
    double peak_per_s = peak_records_per_s(producer);
    double peak_bytes_per_s = peak_per_s * mean_payload_bytes(producer);
    for (int32_t i = 0; i < producer->topic_count; i++) {
        struct inflow *inflow = &assembly->inflows[producer->topics[i]];
        double share = producer->topic_shares[i];
        if (!inflow->first || producer < inflow->first) {
            inflow->first = producer;
            inflow->first_records_per_s = producer->records_per_s * share;
        }
        inflow->records_per_s += producer->records_per_s * share;
        inflow->peak_per_s.records += peak_per_s * share;
        inflow->peak_per_s.bytes += peak_bytes_per_s * share;
    }
}

void assemble_producers(struct assembly *assembly)
{
    struct draft *draft = assembly->draft;
    struct spec *spec = assembly->spec;
    spec->producer_count = draft_count(draft, SECTION_PRODUCERS);
    spec->producers = ARENA_NEW(assembly->arena, struct producer_spec, spec->producer_count);
    assembly->inflows = ARENA_NEW(assembly->arena, struct inflow, spec->topic_count);
    for (int32_t i = 0; i < spec->producer_count; i++)
        find_own_topics(assembly, draft_entry(draft, SECTION_PRODUCERS, i));
    spec->producers_upstream_first = order_producers(assembly);
    for (int32_t i = 0; i < spec->producer_count && !reading_is_over(assembly->reading); i++) {
        struct entry *entry =
            draft_entry(draft, SECTION_PRODUCERS, spec->producers_upstream_first[i]);
        spec->producers[entry->index] = assemble_producer(assembly, entry);
        add_inflows(assembly, &spec->producers[entry->index]);
    }
    if (spec->producer_count == 0)
        note_mistake(assembly->reading, draft_entry(draft, SECTION_SCENARIO, 0)->source,
                     "there is no producer; add producers = { rate = 1000; };");
}
