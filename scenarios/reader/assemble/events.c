#include "scenarios/reader/assemble/assembly.h"

#define ACTION_BIT(action) (1U << (action))
#define PROCESS_ACTIONS                                                              \
    (ACTION_BIT(ACTION_CRASH) | ACTION_BIT(ACTION_STOP) | ACTION_BIT(ACTION_START) | \
     ACTION_BIT(ACTION_PAUSE))
/* They happen to an entry as a whole. */
#define WHOLE_ACTIONS                                                \
    (ACTION_BIT(ACTION_SCALE) | ACTION_BIT(ACTION_ROLLING_RESTART) | \
     ACTION_BIT(ACTION_AUTOSCALE) | ACTION_BIT(ACTION_REWIND) | ACTION_BIT(ACTION_SET))
#define LASTING_ACTIONS                                                  \
    (ACTION_BIT(ACTION_ROLLING_RESTART) | ACTION_BIT(ACTION_AUTOSCALE) | \
     ACTION_BIT(ACTION_REWIND) | ACTION_BIT(ACTION_ADD_PARTITIONS) | ACTION_BIT(ACTION_REASSIGN))
#define MACHINE_ACTIONS \
    (PROCESS_ACTIONS | ACTION_BIT(ACTION_POWER_LOSS) | ACTION_BIT(ACTION_ISOLATE))
#define BROKER_ACTIONS                                                          \
    (MACHINE_ACTIONS | ACTION_BIT(ACTION_SLOW) | ACTION_BIT(ACTION_FAIL_DISK) | \
     ACTION_BIT(ACTION_ROLLING_RESTART))
#define AUTOSCALE_EVERY_NS (15 * NS_PER_S)

static const struct {
    unsigned actions;
    const char *otherwise;
} targets[] = {
    [TARGET_GROUP] = {PROCESS_ACTIONS | WHOLE_ACTIONS,
                      "for consumers; use crash, stop, start, pause, scale, autoscale, "
                      "rolling_restart, rewind or set"},
    [TARGET_PRODUCER] = {PROCESS_ACTIONS | ACTION_BIT(ACTION_SET),
                         "for producers; use crash, stop, start, pause or set"},
    [TARGET_BROKER] = {BROKER_ACTIONS | ACTION_BIT(ACTION_SCALE) | ACTION_BIT(ACTION_REASSIGN),
                       "for brokers; use crash, stop, start, pause, power_loss, isolate, slow, "
                       "fail_disk, rolling_restart, scale or reassign"},
    [TARGET_TOPIC] = {ACTION_BIT(ACTION_ADD_PARTITIONS) | ACTION_BIT(ACTION_REASSIGN) |
                          ACTION_BIT(ACTION_SET),
                      "for topics; use add_partitions, reassign or set"},
    [TARGET_ZONE] = {BROKER_ACTIONS, "for zones; use crash, stop, start, pause, power_loss, "
                                     "isolate, slow, fail_disk or rolling_restart"},
    [TARGET_CONTROLLER] =
        {MACHINE_ACTIONS,
         "for the controller; use crash, stop, start, pause, power_loss or isolate"},
};

/* The settings that one action takes, and no other. Each has a default, or else a request for it.
 */
static const struct {
    const char *name;
    enum event_action action;
    const char *action_name, *fallback, *request;
} parameters[] = {
    {"count", ACTION_SCALE, "scale", NULL, "the new size; add it, as in count = 6;"},
    {"resource", ACTION_SLOW, "slow", NULL, "a resource; add one, as in resource = \"disk\";"},
    {"factor", ACTION_SLOW, "slow", NULL, "a factor; add one, as in factor = 10;"},
    {"batch", ACTION_ROLLING_RESTART, "rolling_restart", "1", NULL},
    {"down", ACTION_ROLLING_RESTART, "rolling_restart", "10s", NULL},
    {"gap", ACTION_ROLLING_RESTART, "rolling_restart", "10s", NULL},
    {"kill", ACTION_ROLLING_RESTART, "rolling_restart", "false", NULL},
    {"disk", ACTION_FAIL_DISK, "fail_disk", "1", NULL},
    {"lag", ACTION_AUTOSCALE, "autoscale", NULL,
     "the lag that is worth a member; add one, as in lag = 1000;"},
    {"min", ACTION_AUTOSCALE, "autoscale", "1", NULL},
    {"max", ACTION_AUTOSCALE, "autoscale", NULL, "the most members; add that, as in max = 12;"},
    {"cooldown", ACTION_AUTOSCALE, "autoscale", "5m", NULL},
    {"by", ACTION_REWIND, "rewind", NULL, "a time; add one, as in by = \"10m\";"},
    {"partitions", ACTION_ADD_PARTITIONS, "add_partitions", NULL,
     "the new total; add it, as in partitions = 24;"},
    {"values", ACTION_SET, "set", NULL, "values; add them, as in values = { rate = 5000; };"},
};

static void settle_parameters(struct assembly *assembly, const struct entry *entry,
                              struct event_fields *fields)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++) {
        const struct setting *row = section_find(entry->section, parameters[i].name, ANY_ROW);
        bool is_taken = fields->spec.action == parameters[i].action;
        if (is_taken == entry_has(entry, row->name))
            continue;
        if (!is_taken)
            note_mistake(assembly->reading, entry_source(entry, row->name),
                         "only %s takes \"%s\"; remove it", parameters[i].action_name, row->name);
        else if (parameters[i].fallback)
            row->type->parse(assembly->reading, row,
                             &(struct value){.text = parameters[i].fallback},
                             (char *)fields + row->offset);
        else
            note_mistake(assembly->reading, entry->source, "%s needs %s", parameters[i].action_name,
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
    if (ACTION_BIT(event->action) & WHOLE_ACTIONS && event->instance != EVERY_INSTANCE)
        return event->target == TARGET_GROUP
                   ? "needs a group, not one member; give group in place of consumer"
                   : "needs a whole entry; name it without a number";
    if (event->target == TARGET_PRODUCER && event->action != ACTION_SET &&
        assembly->spec->producers[event->entry].is_relay)
        return "cannot happen to a producer apart from the group that it forwards for; give group "
               "or consumer";
    if (ACTION_BIT(event->action) & LASTING_ACTIONS && event->for_ns < SIM_NEVER)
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
    if (!(targets[event->target].actions & ACTION_BIT(event->action))) {
        if (event->entry != NO_ENTRY)
            note_mistake(assembly->reading, action->value.source, "%s is not an action %s",
                         action->value.text, targets[event->target].otherwise);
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
    if (!(ACTION_BIT(event->action) & LASTING_ACTIONS) && event->for_ns != SIM_NEVER &&
        event->for_ns >= event->every_ns)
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
    for (int32_t i = 0; i < spec->event_count; i++)
        spec->events[i] = assemble_event(assembly, draft_entry(assembly->draft, SECTION_EVENTS, i));
    settle_growth(assembly);
    fold_rates_into_shapes(assembly);
    for (struct event_spec *event = spec->events; event < spec->events + spec->event_count; event++)
        if (event->action == ACTION_REASSIGN && entry_has(entry_of_event(assembly, event), "plan"))
            settle_plan(assembly, entry_of_event(assembly, event), &event->plan);
    note_failure_assumptions(assembly);
}
