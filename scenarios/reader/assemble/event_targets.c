/* Whom an event happens to. */
#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>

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

void place_brokers(struct assembly *assembly)
{
    int32_t place = 0;
    for (int32_t i = 0; i < assembly->spec->broker_entry_count; i++) {
        const struct broker_spec *brokers = &assembly->spec->broker_entries[i];
        for (int64_t j = 0; brokers->ids && j < brokers->count; j++)
            g_hash_table_insert(assembly->broker_ids, GINT_TO_POINTER(brokers->ids[j]),
                                GINT_TO_POINTER(place++));
    }
}

int32_t find_broker(const struct assembly *assembly, int64_t id)
{
    void *place = NULL;
    return g_hash_table_lookup_extended(assembly->broker_ids, GINT_TO_POINTER(id), NULL, &place)
               ? GPOINTER_TO_INT(place)
               : NO_ENTRY;
}

bool names_every_broker(const struct draft *draft, const char *name)
{
    return !name ||
           (g_ascii_strcasecmp(name, "all") == 0 && !draft_find(draft, SECTION_BROKERS, name));
}

static void aim_at_entries(const struct spec *spec, int32_t from, int32_t to,
                           struct event_spec *event)
{
    event->entry = event->entry_count = 0;
    for (int32_t i = 0; i < to; i++)
        *(i < from ? &event->entry : &event->entry_count) += (int32_t)spec->broker_entries[i].count;
}

static void aim_at_brokers(struct assembly *assembly, const struct entry *entry,
                           struct event_fields *fields)
{
    const struct spec *spec = assembly->spec;
    struct event_spec *event = &fields->spec;
    event->target = TARGET_BROKER;
    if (names_every_broker(assembly->draft, fields->broker)) {
        aim_at_entries(spec, 0, spec->broker_entry_count, event);
        return;
    }
    int64_t id = whole_number(fields->broker, NO_ENTRY);
    int32_t named = find_entry(assembly->draft, SECTION_BROKERS, fields->broker);
    if (id != NO_ENTRY)
        event->entry = find_broker(assembly, id);
    else if (named != NO_ENTRY)
        aim_at_entries(spec, named, named + 1, event);
    if (event->entry == NO_ENTRY)
        note_mistake(assembly->reading, entry_source(entry, "broker"),
                     "there is no broker \"%s\"; give an id (they run from 1, unless brokers lists "
                     "ids), an entry's name or \"all\"",
                     fields->broker);
}

static void aim_at_zone(struct assembly *assembly, const struct entry *entry,
                        struct event_fields *fields)
{
    fields->spec.target = TARGET_ZONE;
    int32_t zone = find_zone(&assembly->spec->network, fields->zone);
    if (zone != NO_ZONE)
        fields->spec.entry = zone;
    else
        note_mistake(assembly->reading, entry_source(entry, "zone"),
                     "nothing is in the zone \"%s\"; add it to an entry's zones", fields->zone);
}

static void aim_at_controller(struct event_spec *event)
{
    event->target = TARGET_CONTROLLER;
    event->entry = 0;
}

static void aim_at_topic(struct assembly *assembly, const struct entry *entry,
                         struct event_fields *fields)
{
    const struct topic_range *range = find_topics(assembly, &entry_given(entry, "topic")->value);
    fields->spec.target = TARGET_TOPIC;
    if (!range)
        return;
    fields->spec.entry = range->first;
    fields->spec.entry_count = range->count;
}

void aim_event(struct assembly *assembly, const struct entry *entry, struct event_fields *fields)
{
    enum event_action action = fields->spec.action;
    int targets = !!fields->consumer + !!fields->group + !!fields->producer + !!fields->topic +
                  !!fields->broker + !!fields->zone + fields->is_for_controller;
    bool means_brokers =
        action == ACTION_REASSIGN || action == ACTION_ROLLING_RESTART || action == ACTION_SCALE;
    fields->spec.entry = NO_ENTRY;
    fields->spec.entry_count = 1;
    fields->spec.instance = EVERY_INSTANCE;
    if (fields->broker ? targets == 1 : targets == 0 && means_brokers)
        aim_at_brokers(assembly, entry, fields);
    else if (targets != 1)
        note_mistake(assembly->reading, entry->source,
                     "an event needs one target; give consumer, group, producer, topic, broker "
                     "(\"all\" for every one), zone or controller");
    else if (fields->is_for_controller)
        aim_at_controller(&fields->spec);
    else if (fields->zone)
        aim_at_zone(assembly, entry, fields);
    else if (fields->topic)
        aim_at_topic(assembly, entry, fields);
    else if (fields->producer)
        aim_at_producer(assembly, entry, fields);
    else if (fields->group)
        aim_at_group(assembly, entry, fields);
    else
        aim_at_member(assembly, entry, fields);
}
