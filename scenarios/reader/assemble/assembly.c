#include "scenarios/reader/assemble/assembly.h"

void *bind_entry(struct assembly *assembly, struct entry *entry)
{
    entry_bind(assembly->reading, entry, assembly->spec->kafka_version);
    return entry->fields;
}

const char *show_time(struct assembly *assembly, int64_t ns)
{
    return quantity_show(assembly->arena, (double)ns, DIMENSION_TIME);
}

void depend_on(struct assembly *assembly, struct entry *entry, const char *name, bool is_on,
               const char *why_off)
{
    const struct setting *row = section_find(entry->section, name, ANY_ROW);
    if (!is_on)
        entry_overrule(entry, name, why_off);
    else if (row->is_assumed && !entry_given(entry, name) &&
             g_hash_table_add(assembly->assumed, (char *)row->name)) {
        g_ptr_array_add(assembly->reading->assumed_names, (char *)row->name);
        note_assumption(assembly->reading, entry->source,
                        "%s is assumed to be %s, which no measurement backs; give your own", name,
                        row->fallback);
    }
}

int32_t find_entry(const struct draft *draft, enum section_id id, const char *name)
{
    const struct entry *entry = draft_find(draft, id, name);
    return entry ? entry->index : NO_ENTRY;
}

static void release_sample(void *sample)
{
    sample_free(sample);
}

/* Totals come before what takes time in proportion to them, and all limits before
 * samples are measured. */
static void (*const steps[])(struct assembly *) = {
    assemble_run,
    assemble_brokers,
    assemble_cluster_settings,
    assemble_topics,
    assemble_groups,
    assemble_producers,
    settle_brokers_tls_throughput,
    settle_burst_credit,
    assemble_past_records,
    assemble_controllers,
    assemble_network,
    assemble_events,
    check_totals,
    count_plans,
    fold_rates_into_shapes,
    assemble_compression,
    assemble_compaction,
    make_rounds_due,
    assemble_plans,
    note_failure_assumptions,
};

void assemble_spec(struct draft *draft, struct spec *spec)
{
    struct assembly assembly = {
        .reading = draft->reading,
        .arena = draft->reading->arena,
        .draft = draft,
        .spec = spec,
        .broker_ids = g_hash_table_new(NULL, NULL),
        .topic_ranges = g_hash_table_new(g_str_hash, g_str_equal),
        .assumed = g_hash_table_new(g_str_hash, g_str_equal),
        .samples.by_path = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, release_sample),
        .clients = {MAX_CLIENTS, "clients", .fix = "use fewer"},
        .event_repeats = {MAX_ALL_EVENT_REPEATS, "repeats of events", .fix = "make every longer"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps) && !reading_is_over(draft->reading); i++)
        steps[i](&assembly);
    g_hash_table_unref(assembly.broker_ids);
    g_hash_table_unref(assembly.topic_ranges);
    g_hash_table_unref(assembly.assumed);
    g_hash_table_unref(assembly.samples.by_path);
}
