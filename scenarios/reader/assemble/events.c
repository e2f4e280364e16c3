#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>

enum { NO_ENTRY = -1 };

#define ACTION_BIT(action) (1U << (action))
#define PROCESS_ACTIONS                                                              \
    (ACTION_BIT(ACTION_CRASH) | ACTION_BIT(ACTION_STOP) | ACTION_BIT(ACTION_START) | \
     ACTION_BIT(ACTION_PAUSE))

static const struct {
    unsigned actions;
    const char *otherwise;
} targets[] = {
    [TARGET_GROUP] = {PROCESS_ACTIONS | ACTION_BIT(ACTION_SCALE),
                      "for consumers; use crash, stop, start, pause or scale"},
    [TARGET_PRODUCER] = {PROCESS_ACTIONS, "for producers; use crash, stop, start or pause"},
    [TARGET_BROKER] = {ACTION_BIT(ACTION_SLOW) | ACTION_BIT(ACTION_PAUSE),
                       "for brokers, whose leaders never move; use slow, or a short pause"},
};

/* The settings that one action needs, and no other takes. */
static const struct {
    const char *name;
    enum event_action action;
    const char *action_name, *request;
} parameters[] = {
    {"count", ACTION_SCALE, "scale", "a group and its new size; give group and count"},
    {"resource", ACTION_SLOW, "slow", "a resource; add one, as in resource = \"disk\";"},
    {"factor", ACTION_SLOW, "slow", "a factor; add one, as in factor = 10;"},
};

static int32_t find_entry(const struct draft *draft, enum section_id id, const char *name)
{
    for (int32_t i = 0; i < draft_count(draft, id); i++)
        if (g_str_equal(draft_entry(draft, id, i)->name, name))
            return i;
    return NO_ENTRY;
}

/* For a name such as "billing-2". */
static void find_instance(const struct draft *draft, enum section_id id, const char *name,
                          struct event_spec *event)
{
    const char *dash = strrchr(name, '-');
    gint64 number = 0;
    if (!dash || !g_ascii_string_to_signed(dash + 1, 10, 1, MAX_CLIENTS, &number, NULL))
        return;
    g_autofree char *entry_name = g_strndup(name, (size_t)(dash - name));
    event->entry = find_entry(draft, id, entry_name);
    event->instance = (int32_t)number - 1;
}

static void aim_at_group(struct assembly *assembly, const struct entry *entry,
                         struct event_fields *fields)
{
    fields->spec.entry = find_entry(assembly->draft, SECTION_CONSUMERS, fields->group);
    if (fields->spec.entry == NO_ENTRY)
        note_mistake(assembly->reading, entry_source(entry, "group"),
                     "there is no group \"%s\"; %s", fields->group,
                     draft_suggest(assembly->draft, SECTION_CONSUMERS, fields->group));
}

static void aim_at_member(struct assembly *assembly, const struct entry *entry,
                          struct event_fields *fields)
{
    find_instance(assembly->draft, SECTION_CONSUMERS, fields->consumer, &fields->spec);
    if (fields->spec.entry == NO_ENTRY)
        note_mistake(assembly->reading, entry_source(entry, "consumer"),
                     "there is no consumer \"%s\"; members are GROUP-1, GROUP-2 and so on, and "
                     "group = \"GROUP\"; means them all",
                     fields->consumer);
}

static void aim_at_producer(struct assembly *assembly, const struct entry *entry,
                            struct event_fields *fields)
{
    struct event_spec *event = &fields->spec;
    event->target = TARGET_PRODUCER;
    event->entry = find_entry(assembly->draft, SECTION_PRODUCERS, fields->producer);
    if (event->entry == NO_ENTRY)
        find_instance(assembly->draft, SECTION_PRODUCERS, fields->producer, event);
    if (event->entry == NO_ENTRY) {
        note_mistake(assembly->reading, entry_source(entry, "producer"),
                     "there is no producer \"%s\"; %s", fields->producer,
                     draft_suggest(assembly->draft, SECTION_PRODUCERS, fields->producer));
        return;
    }
    const struct producer_spec *producer = &assembly->spec->producers[event->entry];
    if (event->instance >= producer->count)
        note_mistake(assembly->reading, entry_source(entry, "producer"),
                     "%s has no instance %d, as its count is %" PRId64
                     "; name another, or raise the count",
                     producer->name, event->instance + 1, producer->count);
}

static void aim_at_broker(struct assembly *assembly, const struct entry *entry,
                          struct event_fields *fields)
{
    fields->spec.target = TARGET_BROKER;
    int32_t place = 0;
    for (int32_t i = 0; i < assembly->spec->broker_entry_count; i++) {
        const struct broker_spec *brokers = &assembly->spec->broker_entries[i];
        for (int64_t j = 0; brokers->ids && j < brokers->count; j++, place++) {
            if (brokers->ids[j] != fields->broker_id)
                continue;
            fields->spec.entry = place;
            return;
        }
    }
    note_mistake(assembly->reading, entry_source(entry, "broker"),
                 "no broker has the id %" PRId64 "; ids run from 1, unless brokers lists ids",
                 fields->broker_id);
}

static void aim(struct assembly *assembly, const struct entry *entry, struct event_fields *fields)
{
    bool has_broker = entry_has(entry, "broker");
    fields->spec.entry = NO_ENTRY;
    fields->spec.instance = EVERY_INSTANCE;
    if (!!fields->consumer + !!fields->group + !!fields->producer + has_broker != 1)
        note_mistake(assembly->reading, entry->source,
                     "an event needs one target; give consumer, group, producer or broker");
    else if (has_broker)
        aim_at_broker(assembly, entry, fields);
    else if (fields->producer)
        aim_at_producer(assembly, entry, fields);
    else if (fields->group)
        aim_at_group(assembly, entry, fields);
    else
        aim_at_member(assembly, entry, fields);
}

static void check_parameters(struct assembly *assembly, const struct entry *entry,
                             const struct event_fields *fields)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++) {
        const char *name = parameters[i].name;
        bool is_needed = fields->spec.action == parameters[i].action;
        if (is_needed && (!entry_has(entry, name) || fields->consumer))
            note_mistake(assembly->reading, entry->source, "%s needs %s", parameters[i].action_name,
                         parameters[i].request);
        else if (!is_needed && entry_has(entry, name))
            note_mistake(assembly->reading, entry_source(entry, name),
                         "only %s takes a %s; remove it", parameters[i].action_name, name);
    }
}

static void check_action(struct assembly *assembly, const struct entry *entry,
                         const struct event_fields *fields)
{
    const struct given *action = entry_given(entry, "action");
    const struct event_spec *event = &fields->spec;
    if (!action)
        note_mistake(assembly->reading, entry->source,
                     "the event has no action; add one, as in action = \"crash\";");
    else if (targets[event->target].actions & ACTION_BIT(event->action))
        check_parameters(assembly, entry, fields);
    else if (event->entry != NO_ENTRY)
        note_mistake(assembly->reading, action->value.source, "%s is not modelled yet %s",
                     action->value.text, targets[event->target].otherwise);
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
        return (struct event_spec){.entry = NO_ENTRY};
    aim(assembly, entry, fields);
    check_action(assembly, entry, fields);
    check_times(assembly, entry, &fields->spec);
    return fields->spec;
}

static bool is_for_group(const struct event_spec *event)
{
    return event->target == TARGET_GROUP && event->entry != NO_ENTRY;
}

/* For each group, the most members that it is ever given. */
static const int64_t *count_members(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    int64_t *largest = ARENA_NEW(assembly->arena, int64_t, spec->group_count);
    for (int32_t i = 0; i < spec->group_count; i++)
        largest[i] = spec->groups[i].count;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (!is_for_group(event) || event->count <= largest[event->entry])
            continue;
        count_clients(assembly, draft_entry(assembly->draft, SECTION_EVENTS, i)->source,
                      event->count - largest[event->entry]);
        largest[event->entry] = event->count;
    }
    return largest;
}

/* An event may name a member that only a `scale` brings in. */
static void check_members(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    const int64_t *largest = count_members(assembly);
    for (int32_t i = 0; i < spec->group_count; i++)
        if (largest[i] == 0)
            note_warning(assembly->reading,
                         entry_source(draft_entry(assembly->draft, SECTION_CONSUMERS, i), "count"),
                         "%s never has a member, so it reads nothing; raise its count, or add a "
                         "scale event",
                         spec->groups[i].name);
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (is_for_group(event) && event->instance >= largest[event->entry])
            note_mistake(assembly->reading,
                         entry_source(draft_entry(assembly->draft, SECTION_EVENTS, i), "consumer"),
                         "%s has no member %d, as its count is at most %" PRId64
                         "; name another, or raise the count",
                         spec->groups[event->entry].name, event->instance + 1,
                         largest[event->entry]);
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
    check_broker_pauses(assembly);
}
