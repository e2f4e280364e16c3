#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

static void settle_as_client(struct assembly *assembly, struct entry *entry,
                             struct producer_fields *fields)
{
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
}

static struct producer_spec assemble_producer(struct assembly *assembly, struct entry *entry)
{
    struct producer_fields *fields = bind_entry(assembly, entry);
    struct producer_spec *producer = &fields->spec;
    settle_as_client(assembly, entry, fields);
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
    /* One that sends flat out must wait and try again when librdkafka's queue is full. */
    if (producer->is_librdkafka && (producer->is_relay || isinf(producer->records_per_s)))
        producer->max_block_ns = SIM_NEVER;
    settle_delivery(assembly, entry, fields);
    check_sizes(assembly, entry, producer);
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
