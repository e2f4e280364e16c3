#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>

enum { NO_GROUP = -1 };

static int32_t find_group(const struct spec *spec, const char *name)
{
    for (int32_t i = 0; i < spec->group_count; i++)
        if (g_str_equal(spec->groups[i].name, name))
            return i;
    return NO_GROUP;
}

static void aim_at_group(struct assembly *assembly, const struct entry *entry,
                         struct event_fields *fields)
{
    fields->spec.group = find_group(assembly->spec, fields->group);
    if (fields->spec.group == NO_GROUP)
        note_mistake(assembly->reading, entry_source(entry, "group"),
                     "there is no group \"%s\"; %s", fields->group,
                     draft_suggest(assembly->draft, SECTION_CONSUMERS, fields->group));
}

static void aim_at_member(struct assembly *assembly, const struct entry *entry,
                          struct event_fields *fields)
{
    g_autofree char *group = g_strdup(fields->consumer);
    char *dash = strrchr(group, '-');
    gint64 number = 0;
    if (dash && g_ascii_string_to_signed(dash + 1, 10, 1, MAX_CLIENTS, &number, NULL)) {
        *dash = '\0';
        fields->spec.group = find_group(assembly->spec, group);
        fields->spec.member = (int32_t)number - 1;
    }
    if (fields->spec.group == NO_GROUP)
        note_mistake(assembly->reading, entry_source(entry, "consumer"),
                     "there is no consumer \"%s\"; members are GROUP-1, GROUP-2 and so on, and "
                     "group = \"GROUP\"; means them all",
                     fields->consumer);
}

static void aim(struct assembly *assembly, const struct entry *entry, struct event_fields *fields)
{
    fields->spec.group = NO_GROUP;
    fields->spec.member = EVERY_MEMBER;
    if (!fields->consumer == !fields->group)
        note_mistake(assembly->reading, entry->source,
                     "an event needs one target; give either consumer or group");
    else if (fields->group)
        aim_at_group(assembly, entry, fields);
    else
        aim_at_member(assembly, entry, fields);
}

static void check_action(struct assembly *assembly, const struct entry *entry,
                         const struct event_fields *fields)
{
    bool has_count = entry_given(entry, "count") != NULL;
    if (!entry_given(entry, "action"))
        note_mistake(assembly->reading, entry->source,
                     "the event has no action; add one, as in action = \"crash\";");
    else if (fields->spec.action == ACTION_SCALE && (!has_count || fields->consumer))
        note_mistake(assembly->reading, entry->source,
                     "scale needs a group and its new size; give group and count");
    else if (fields->spec.action != ACTION_SCALE && has_count)
        note_mistake(assembly->reading, entry_source(entry, "count"),
                     "only scale takes a count; remove it");
}

static void check_times(struct assembly *assembly, const struct entry *entry,
                        const struct event_spec *event)
{
    int64_t left_ns = assembly->spec->duration_ns - event->at_ns;
    if (!entry_given(entry, "at"))
        note_mistake(assembly->reading, entry->source,
                     "the event has no time; add one, as in at = \"30s\";");
    if (left_ns <= 0)
        note_warning(assembly->reading, entry_source(entry, "at"),
                     "the event at %s comes after the run has ended; move it, or run longer",
                     show_time(assembly, event->at_ns));
    if (event->for_ns != SIM_NEVER && event->for_ns >= event->every_ns)
        note_mistake(assembly->reading, entry_source(entry, "every"),
                     "the event repeats before it is undone; make every longer than for");
    if (left_ns / event->every_ns > MAX_EVENT_REPEATS)
        note_mistake(assembly->reading, entry_source(entry, "every"),
                     "the event is over the limit of %d repeats; make every longer",
                     MAX_EVENT_REPEATS);
}

/* Then what else it lacks is beside the point. */
static bool has_refused_setting(const struct entry *entry)
{
    for (guint i = 0; i < entry->givens->len; i++)
        if (!((const struct given *)entry->givens->pdata[i])->is_read)
            return true;
    return false;
}

static struct event_spec assemble_event(struct assembly *assembly, struct entry *entry)
{
    struct event_fields *fields = bind_entry(assembly, entry);
    if (has_refused_setting(entry))
        return (struct event_spec){.group = NO_GROUP};
    aim(assembly, entry, fields);
    check_action(assembly, entry, fields);
    check_times(assembly, entry, &fields->spec);
    return fields->spec;
}

/* An event may name a member that only a `scale` brings in. */
static void check_members(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    int64_t *largest = ARENA_NEW(assembly->arena, int64_t, spec->group_count);
    for (int32_t i = 0; i < spec->group_count; i++)
        largest[i] = spec->groups[i].count;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (event->group == NO_GROUP || event->count <= largest[event->group])
            continue;
        count_clients(assembly, draft_entry(assembly->draft, SECTION_EVENTS, i)->source,
                      event->count - largest[event->group]);
        largest[event->group] = event->count;
    }
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (event->group != NO_GROUP && event->member >= largest[event->group])
            note_mistake(assembly->reading,
                         entry_source(draft_entry(assembly->draft, SECTION_EVENTS, i), "consumer"),
                         "%s has no member %d, as its count is at most %" PRId64
                         "; name another, or raise the count",
                         spec->groups[event->group].name, event->member + 1, largest[event->group]);
    }
}

void assemble_events(struct assembly *assembly)
{
    struct spec *spec = assembly->spec;
    spec->event_count = draft_count(assembly->draft, SECTION_EVENTS);
    spec->events = ARENA_NEW(assembly->arena, struct event_spec, spec->event_count);
    for (int32_t i = 0; i < spec->event_count; i++)
        spec->events[i] = assemble_event(assembly, draft_entry(assembly->draft, SECTION_EVENTS, i));
    check_members(assembly);
}
