/* Groups that forward records, and the producer entries that send them. */
#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

static bool forwards(const struct entry *group)
{
    const struct given *topic = entry_given(group, "forward_to");
    return topic && !value_is_unset(&topic->value);
}

static void complete_relay(struct reading *reading, const struct entry *group, struct entry *relay)
{
    static const char *const shared[] = {"machine", "client", "kafka_version", "tls",
                                         "security.protocol"};
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        if (entry_given(group, shared[i]))
            entry_imply(reading, relay, shared[i], &entry_given(group, shared[i])->value);
    const struct given *commit = entry_given(group, "commit");
    if (commit && g_ascii_strcasecmp(commit->value.text, "transaction") == 0)
        entry_imply(reading, relay, "transactional.id",
                    &(struct value){.source = commit->value.source, .text = group->name});
}

void draft_relays(struct draft *draft, bool completes)
{
    if (!tally(draft->reading, TALLY_PAIRS, NULL, (size_t)draft_count(draft, SECTION_CONSUMERS)))
        return;
    for (int32_t i = 0; i < draft_count(draft, SECTION_CONSUMERS); i++) {
        const struct entry *group = draft_entry(draft, SECTION_CONSUMERS, i);
        struct entry *relay = draft_find(draft, SECTION_PRODUCERS, group->name);
        if (!forwards(group)) {
            if (relay && !relay->last_file)
                draft_remove(draft, SECTION_PRODUCERS, relay);
            continue;
        }
        if (!relay)
            relay =
                draft_add(draft, SECTION_PRODUCERS, group->name, entry_source(group, "forward_to"));
        if (completes)
            complete_relay(draft->reading, group, relay);
    }
}

int32_t relayed_group(const struct assembly *assembly, const struct entry *entry)
{
    const struct entry *group = draft_find(assembly->draft, SECTION_CONSUMERS, entry->name);
    return group && forwards(group) ? group->index : NO_ENTRY;
}

static void copy_records(const struct entry *entry, const struct producer_spec *from,
                         struct producer_fields *to)
{
    if (!entry_has(entry, "record_size"))
        to->spec.record_bytes = from->record_bytes;
    if (!entry_has(entry, "tombstone_share"))
        to->spec.tombstone_share = from->tombstone_share;
    if (entry_has(entry, "keys") || from->keys.kind == KEYS_PARTITION_SHARES)
        return;
    to->spec.keys = from->keys;
    to->spec.keys.hash = KEY_HASH_MURMUR2;
    if (!entry_has(entry, "key_size"))
        to->spec.key_bytes = from->key_bytes;
}

/* NO_ENTRY if nothing writes what the group reads. */
static int32_t first_writer_for(const struct assembly *assembly, const struct group_spec *group)
{
    const struct producer_spec *first = NULL;
    for (int32_t i = 0; i < group->topic_count; i++) {
        const struct producer_spec *writer = assembly->inflows[group->topics[i]].first;
        if (writer && (!first || writer < first))
            first = writer;
    }
    return first ? (int32_t)(first - assembly->spec->producers) : NO_ENTRY;
}

/* Unless it says otherwise, its records are like the first that its group reads. */
void prepare_relay(struct assembly *assembly, struct entry *entry, struct producer_fields *fields)
{
    static const char *const of_group[] = {"count",    "topics", "shares", "rate",
                                           "arrivals", "start",  "stop"};
    struct producer_spec *relay = &fields->spec;
    const struct group_spec *group = &assembly->spec->groups[relay->source_group];
    for (size_t i = 0; i < G_N_ELEMENTS(of_group); i++)
        entry_overrule(entry, of_group[i], "it sends what its group forwards");
    relay->count = MAX(group->count, 1);
    relay->start_ns = group->start_ns;
    relay->stop_ns = group->stop_ns;
    if (!entry_has(entry, "zones")) {
        relay->host.zones = group->host.zones;
        relay->host.zone_count = group->host.zone_count;
    }
    if (!entry_has(entry, "cpu_speed"))
        relay->host.cpu_speed = group->host.cpu_speed;
    int32_t first = first_writer_for(assembly, group);
    if (first == NO_ENTRY)
        return;
    /* Its fields, as its spec may have a key that only stands for none. */
    const struct producer_fields *from =
        draft_entry(assembly->draft, SECTION_PRODUCERS, first)->fields;
    copy_records(entry, &from->spec, fields);
}

void settle_relay(struct assembly *assembly, struct entry *entry, struct producer_fields *fields)
{
    struct producer_spec *relay = &fields->spec;
    struct group_spec *group = &assembly->spec->groups[relay->source_group];
    group->application.relay = entry->index;
    if (group->commit == COMMIT_TRANSACTION)
        group->auto_commit_interval_ns = relay->commit_every_ns;
    relay->records_per_s = LOWEST_RECORDS_PER_S;
    double ratio = group->application.forward_ratio;
    for (int32_t i = 0; ratio > 0 && i < group->topic_count; i++)
        relay->records_per_s += ratio * assembly->inflows[group->topics[i]].records_per_s;
    fields->rate.steady = (struct rate_level){
        .records_per_s = isinf(relay->records_per_s) ? INFINITY : round(relay->records_per_s)};
}
