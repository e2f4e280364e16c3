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
    bool has_broker = entry_has(entry, "broker");
    fields->spec.entry = NO_ENTRY;
    fields->spec.entry_count = 1;
    fields->spec.instance = EVERY_INSTANCE;
    if (!!fields->consumer + !!fields->group + !!fields->producer + !!fields->topic + has_broker !=
        1)
        note_mistake(assembly->reading, entry->source,
                     "an event needs one target; give consumer, group, producer, broker or topic");
    else if (has_broker)
        aim_at_broker(assembly, entry, fields);
    else if (fields->topic)
        aim_at_topic(assembly, entry, fields);
    else if (fields->producer)
        aim_at_producer(assembly, entry, fields);
    else if (fields->group)
        aim_at_group(assembly, entry, fields);
    else
        aim_at_member(assembly, entry, fields);
}
