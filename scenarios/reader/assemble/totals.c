/* Counts that are each within their limits may still multiply to more than a machine can hold. */
#include "scenarios/reader/assemble/assembly.h"

#include "scenarios/reader/offered.h"

void add_to_total(struct assembly *assembly, struct total *total, const char *source, int64_t count)
{
    if (total->so_far <= total->most && total->so_far + count > total->most)
        note_mistake(assembly->reading, source,
                     "over the limit of %" G_GINT64_FORMAT " %s in all; %s", total->most,
                     total->what, total->fix);
    total->so_far += count;
}

static const char *source_of(const struct assembly *assembly, enum section_id id, int32_t index)
{
    return draft_entry(assembly->draft, id, index)->source;
}

static void count_all_replicas(struct assembly *assembly)
{
    struct total replicas = {MAX_REPLICAS, "replicas", .fix = "use fewer partitions"};
    for (int32_t i = 0; i < draft_count(assembly->draft, SECTION_TOPICS); i++) {
        const struct entry *entry = draft_entry(assembly->draft, SECTION_TOPICS, i);
        const struct topic_range *range = g_hash_table_lookup(assembly->topic_ranges, entry->name);
        const struct topic_spec *topics = &assembly->spec->topics[range->first];
        for (const struct topic_spec *topic = topics; topic < topics + range->count; topic++)
            add_to_total(assembly, &replicas, entry->source,
                         topic->most_partitions * topic->replication_factor);
    }
}

static void count_client_pairs(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    struct total read = {MAX_GROUP_PARTITIONS, "pairs of a group and a partition that it reads",
                         .fix = "use fewer of either"};
    for (int32_t i = 0; i < spec->group_count; i++)
        add_to_total(assembly, &read, source_of(assembly, SECTION_CONSUMERS, i),
                     group_partition_count(spec, &spec->groups[i]));
    struct total written = {MAX_PRODUCER_TOPICS, "pairs of a producer and a topic that it writes",
                            .fix = "use fewer of either"};
    for (int32_t i = 0; i < spec->producer_count; i++)
        add_to_total(assembly, &written, source_of(assembly, SECTION_PRODUCERS, i),
                     spec->producers[i].count * spec->producers[i].topic_count);
}

/* The other tables of ticks are thinned instead. */
static void count_stored_rows(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    int64_t entities = 1 + spec->producer_count + spec->group_count;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        entities += spec->broker_entries[i].count * (1 + spec->broker_entries[i].disks.count);
    int64_t most_ticks = MAX_TICK_ROWS / entities;
    int64_t shortest_tick_ms = (spec->duration_ns / most_ticks + NS_PER_MS - 1) / NS_PER_MS;
    if (spec->duration_ns / spec->tick_ns > most_ticks)
        note_mistake(assembly->reading,
                     entry_source(draft_entry(assembly->draft, SECTION_SCENARIO, 0), "tick"),
                     "over the limit of %d stored rows, at one a tick for each broker, disk and "
                     "client entry; use a tick of at least %s",
                     MAX_TICK_ROWS, show_time(assembly, shortest_tick_ms * NS_PER_MS));
}

void check_totals(struct assembly *assembly)
{
    if (assembly->reading->mistakes->len > 0)
        return;
    count_all_replicas(assembly);
    count_client_pairs(assembly);
    count_stored_rows(assembly);
}
