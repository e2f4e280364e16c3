/* The top level of a scenario: its name and its times. */
#include "scenarios/reader/assemble/assembly.h"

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
    struct value listed = entry_list(assembly->reading, entry, "require");
    if (listed.count > MAX_REQUIREMENTS)
        note_mistake(assembly->reading, listed.source,
                     "over the limit of %d requirements; give fewer", MAX_REQUIREMENTS);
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
    run->unit_costs = &fitted_unit_costs;
    *assembly->spec = *run;
    assembly->spec->network.zone_names = ARENA_NEW(assembly->arena, const char *, MAX_ZONES);
}
