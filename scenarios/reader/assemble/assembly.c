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
    guint index = 0;
    return g_ptr_array_find(draft->entries[id], draft_find(draft, id, name), &index)
               ? (int32_t)index
               : NO_ENTRY;
}

static const char *name_from_path(struct arena *arena, const char *path)
{
    char *name = g_filename_display_basename(path);
    char *extension = strrchr(name, '.');
    if (extension && extension > name)
        *extension = '\0';
    return keep_text(arena, name);
}

static void check_run(struct assembly *assembly, const struct entry *entry, const struct spec *run)
{
    if (run->warmup_ns >= run->duration_ns)
        note_mistake(assembly->reading, entry_source(entry, "warmup"),
                     "a warmup of %s leaves nothing of a duration of %s; shorten it, or run longer",
                     show_time(assembly, run->warmup_ns), show_time(assembly, run->duration_ns));
    int64_t shortest_tick_ns = (run->duration_ns + MAX_TICKS - 1) / MAX_TICKS;
    if (run->tick_ns < shortest_tick_ns)
        note_mistake(assembly->reading, entry_source(entry, "tick"),
                     "the run is over the limit of %d ticks; use a tick of at least %s", MAX_TICKS,
                     show_time(assembly, shortest_tick_ns));
}

void assemble_run(struct assembly *assembly)
{
    struct entry *entry = draft_entry(assembly->draft, SECTION_SCENARIO, 0);
    entry_bind(assembly->reading, entry, NEWEST_KAFKA);
    struct spec *run = entry->fields;
    run->kafka_version = entry->kafka_version;
    if (!run->name)
        run->name = name_from_path(assembly->arena, entry->source);
    if (!run->description)
        run->description = "";
    if (!entry_has(entry, "warmup"))
        run->warmup_ns = MIN(10 * NS_PER_S, run->duration_ns / 2);
    if (!entry_has(entry, "tick"))
        run->tick_ns = MAX(NS_PER_S, (run->duration_ns + 999) / 1000);
    check_run(assembly, entry, run);
    *assembly->spec = *run;
    assembly->spec->network.zone_names = ARENA_NEW(assembly->arena, const char *, MAX_ZONES);
}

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
    };
    assemble_run(&assembly);
    spec->unit_costs = &fitted_unit_costs;
    assemble_brokers(&assembly);
    assemble_topics(&assembly);
    assemble_groups(&assembly);
    assemble_producers(&assembly);
    assemble_compaction(&assembly);
    settle_brokers_tls_throughput(&assembly);
    settle_burst_credit(&assembly);
    assemble_past_records(&assembly);
    assemble_controllers(&assembly);
    assemble_network(&assembly);
    assemble_events(&assembly);
    check_totals(&assembly);
    g_hash_table_unref(assembly.broker_ids);
    g_hash_table_unref(assembly.topic_ranges);
    g_hash_table_unref(assembly.assumed);
}
