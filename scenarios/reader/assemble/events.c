#include "scenarios/reader/assemble/assembly.h"

#define AUTOSCALE_EVERY_NS (15 * NS_PER_S)

static bool can_target(enum event_action action, enum event_target target)
{
    return action_kinds[action].targets >> target & 1;
}

static void refuse_action(struct assembly *assembly, const struct given *action,
                          enum event_target target)
{
    static const char *const nouns[] = {
        [TARGET_GROUP] = "consumers", [TARGET_PRODUCER] = "producers",
        [TARGET_BROKER] = "brokers",  [TARGET_TOPIC] = "topics",
        [TARGET_ZONE] = "zones",      [TARGET_CONTROLLER] = "the controller"};
    g_autoptr(GString) others = g_string_new(NULL);
    const char *last = NULL;
    for (enum event_action each = 0; each < ACTION_COUNT; each++) {
        if (!can_target(each, target))
            continue;
        if (last)
            g_string_append_printf(others, "%s%s", others->len ? ", " : "", last);
        last = action_kinds[each].word;
    }
    note_mistake(assembly->reading, action->value.source,
                 "%s is not an action for %s; use %s or %s", action->value.text, nouns[target],
                 others->str, last);
}

/* The settings that one action takes, and no other. Each has a default, or else a request for it.
 */
static const struct {
    const char *name;
    enum event_action action;
    const char *fallback, *request;
} parameters[] = {
    {"count", ACTION_SCALE, NULL, "the new size; add it, as in count = 6;"},
    {"resource", ACTION_SLOW, NULL, "a resource; add one, as in resource = \"disk\";"},
    {"factor", ACTION_SLOW, NULL, "a factor; add one, as in factor = 10;"},
    {"batch", ACTION_ROLLING_RESTART, "1", NULL},
    {"down", ACTION_ROLLING_RESTART, "10s", NULL},
    {"gap", ACTION_ROLLING_RESTART, "10s", NULL},
    {"kill", ACTION_ROLLING_RESTART, "false", NULL},
    {"disk", ACTION_FAIL_DISK, "1", NULL},
    {"lag", ACTION_AUTOSCALE, NULL, "the lag that is worth a member; add one, as in lag = 1000;"},
    {"min", ACTION_AUTOSCALE, "1", NULL},
    {"max", ACTION_AUTOSCALE, NULL, "the most members; add that, as in max = 12;"},
    {"cooldown", ACTION_AUTOSCALE, "5m", NULL},
    {"by", ACTION_REWIND, NULL, "a time; add one, as in by = \"10m\";"},
    {"partitions", ACTION_ADD_PARTITIONS, NULL, "the new total; add it, as in partitions = 24;"},
    {"values", ACTION_SET, NULL, "values; add them, as in values = { rate = 5000; };"},
};

static void settle_parameters(struct assembly *assembly, const struct entry *entry,
                              struct event_fields *fields)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++) {
        const struct setting *row = section_find(entry->section, parameters[i].name, ANY_ROW);
        const char *word = action_kinds[parameters[i].action].word;
        bool is_taken = fields->spec.action == parameters[i].action;
        if (is_taken == entry_has(entry, row->name))
            continue;
        if (!is_taken)
            note_mistake(assembly->reading, entry_source(entry, row->name),
                         "only %s takes \"%s\"; remove it", word, row->name);
        else if (parameters[i].fallback)
            row->type->parse(assembly->reading, row,
                             &(struct value){.text = parameters[i].fallback},
                             (char *)fields + row->offset);
        else
            note_mistake(assembly->reading, entry->source, "%s needs %s", word,
                         parameters[i].request);
    }
}

static void allow_only_if(struct assembly *assembly, const struct entry *entry, const char *name,
                          bool is_taken, const char *takers)
{
    if (!is_taken && entry_has(entry, name))
        note_mistake(assembly->reading, entry_source(entry, name),
                     "only %s takes \"%s\"; remove it", takers, name);
}

static void settle_broker_parameters(struct assembly *assembly, const struct entry *entry,
                                     struct event_spec *event)
{
    bool rolls = event->action == ACTION_ROLLING_RESTART && event_is_for_cluster(event);
    bool reassigns = event->action == ACTION_REASSIGN;
    bool scales = event->action == ACTION_SCALE && event_is_for_cluster(event);
    allow_only_if(assembly, entry, "wait_for_isr", rolls, "rolling_restart of brokers");
    allow_only_if(assembly, entry, "throttle", reassigns || scales,
                  "reassign, or scale of brokers,");
    allow_only_if(assembly, entry, "plan", reassigns && !entry_has(entry, "topic"),
                  "reassign without a topic");
    if (!entry_has(entry, "wait_for_isr"))
        event->waits_for_isr = rolls;
}

static bool lacks_disk(const struct spec *spec, const struct event_spec *event)
{
    int32_t place = 0;
    for (const struct broker_spec *brokers = spec->broker_entries;
         brokers < spec->broker_entries + spec->broker_entry_count; brokers++)
        for (int64_t i = 0; i < brokers->count; i++, place++)
            if (event->disk > brokers->disks.count &&
                event_covers_broker(event, place,
                                    brokers->host.zones[i % brokers->host.zone_count]))
                return true;
    return false;
}

/* Returns NULL, or what is wrong: "cause; fix", after the action's name. */
static const char *find_misfit(const struct assembly *assembly, const struct entry *entry,
                               const struct event_spec *event)
{
    if (action_kinds[event->action].traits & TAKES_WHOLE_ENTRY && event->instance != EVERY_INSTANCE)
        return event->target == TARGET_GROUP
                   ? "needs a group, not one member; give group in place of consumer"
                   : "needs a whole entry; name it without a number";
    if (event->target == TARGET_PRODUCER && event->action != ACTION_SET &&
        assembly->spec->producers[event->entry].is_relay)
        return "cannot happen to a producer apart from the group that it forwards for; give group "
               "or consumer";
    if (action_kinds[event->action].traits & LASTS && event->for_ns < SIM_NEVER)
        return "cannot be undone; remove for";
    if (event->action == ACTION_SCALE && event->target == TARGET_BROKER &&
        (event->for_ns < SIM_NEVER || event->every_ns < SIM_NEVER))
        return "of brokers cannot be undone or repeated; give a second event";
    if (event->action == ACTION_REASSIGN &&
        !names_every_broker(assembly->draft, ((const struct event_fields *)entry->fields)->broker))
        return "works on the whole cluster, or on a topic; remove broker, or use scale to drain "
               "some";
    if (event->action == ACTION_FAIL_DISK && lacks_disk(assembly->spec, event))
        return "names a disk that the broker lacks; lower disk, or raise disks.count";
    if (event->action == ACTION_ADD_PARTITIONS && event->every_ns < SIM_NEVER)
        return "gives a total, so it cannot repeat; remove every";
    if (entry_has(entry, "max") && event->least_count > event->count)
        return "has a min above its max; swap them";
    return NULL;
}

static void settle_action(struct assembly *assembly, const struct entry *entry,
                          struct event_fields *fields)
{
    const struct given *action = entry_given(entry, "action");
    struct event_spec *event = &fields->spec;
    if (!action) {
        note_mistake(assembly->reading, entry->source,
                     "the event has no action; add one, as in action = \"crash\";");
        return;
    }
    if (!can_target(event->action, event->target)) {
        if (event->entry != NO_ENTRY)
            refuse_action(assembly, action, event->target);
        return;
    }
    settle_parameters(assembly, entry, fields);
    settle_broker_parameters(assembly, entry, event);
    if (event->entry == NO_ENTRY)
        return;
    const char *misfit = find_misfit(assembly, entry, event);
    if (misfit)
        note_mistake(assembly->reading, entry->source, "%s %s", action->value.text, misfit);
    else if (event->action == ACTION_SET && entry_has(entry, "values"))
        settle_values(assembly, entry, fields);
    if (event->action == ACTION_AUTOSCALE && !entry_has(entry, "every"))
        event->every_ns = AUTOSCALE_EVERY_NS;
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
    if (!(action_kinds[event->action].traits & LASTS) && event->for_ns != SIM_NEVER &&
        event->for_ns >= event->every_ns)
        note_mistake(assembly->reading, entry_source(entry, "every"),
                     "the event repeats before it is undone; make every longer than for");
    int64_t repeats = MAX(left_ns, 0) / event->every_ns;
    if (repeats <= MAX_EVENT_REPEATS) {
        add_to_total(assembly, &assembly->event_repeats, entry->source, repeats);
        return;
    }
    note_mistake(assembly->reading, entry_source(entry, "every"),
                 "the event is over the limit of %d repeats; make every longer", MAX_EVENT_REPEATS);
    assembly->event_repeats.so_far += MIN(repeats, MAX_ALL_EVENT_REPEATS + 1);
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
    struct event_fields *fields = entry->fields;
    if (has_refused_setting(entry))
        return (struct event_spec){.entry = NO_ENTRY};
    aim_event(assembly, entry, fields);
    settle_action(assembly, entry, fields);
    check_times(assembly, entry, &fields->spec);
    return fields->spec;
}

void assemble_events(struct assembly *assembly)
{
    struct spec *spec = assembly->spec;
    spec->event_count = draft_count(assembly->draft, SECTION_EVENTS);
    spec->events = ARENA_NEW(assembly->arena, struct event_spec, spec->event_count);
    for (int32_t i = 0; i < spec->event_count; i++) {
        bind_entry(assembly, draft_entry(assembly->draft, SECTION_EVENTS, i));
        make_room_for_brokers(assembly, draft_entry(assembly->draft, SECTION_EVENTS, i));
    }
    place_brokers(assembly);
    for (int32_t i = 0; i < spec->event_count; i++)
        spec->events[i] = assemble_event(assembly, draft_entry(assembly->draft, SECTION_EVENTS, i));
    settle_growth(assembly);
}
