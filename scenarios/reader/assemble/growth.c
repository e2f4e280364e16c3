/* The members and partitions that events add, for which the models make room at the start. */
#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>

#include "scenarios/reader/offered.h"

static bool is_for_group(const struct event_spec *event)
{
    return event->target == TARGET_GROUP && event->entry != NO_ENTRY;
}

static void count_members(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (!is_for_group(event) || event->count <= spec->groups[event->entry].most_members)
            continue;
        struct group_spec *group = &spec->groups[event->entry];
        add_to_total(assembly, &assembly->clients,
                     draft_entry(assembly->draft, SECTION_EVENTS, i)->source,
                     event->count - group->most_members);
        group->most_members = event->count;
        if (group->application.forwards)
            spec->producers[group->application.relay].count = event->count;
    }
}

static void check_size(struct assembly *assembly, int32_t index)
{
    const struct group_spec *group = &assembly->spec->groups[index];
    const char *source =
        entry_source(draft_entry(assembly->draft, SECTION_CONSUMERS, index), "count");
    int64_t partitions = group_partition_count(assembly->spec, group);
    if (group->most_members == 0)
        note_warning(assembly->reading, source,
                     "%s never has a member, so it reads nothing; raise its count, or add a "
                     "scale event",
                     group->name);
    if (group->count > partitions)
        note_warning(assembly->reading, source,
                     "%s has %" PRId64 " members for %" PRId64 " partitions, so some sit idle; "
                     "use fewer members, or more partitions",
                     group->name, group->count, partitions);
}

/* An event may name a member that only a `scale` brings in. */
static void check_members(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (is_for_group(event) && event->instance >= spec->groups[event->entry].most_members)
            note_mistake(assembly->reading,
                         entry_source(draft_entry(assembly->draft, SECTION_EVENTS, i), "consumer"),
                         "%s has no member %d, as its count is at most %" PRId64
                         "; name another, or raise the count",
                         spec->groups[event->entry].name, event->instance + 1,
                         spec->groups[event->entry].most_members);
    }
}

static int earlier_first(const void *left, const void *right)
{
    int64_t a_ns = (*(const struct event_spec *const *)left)->at_ns,
            b_ns = (*(const struct event_spec *const *)right)->at_ns;
    return (a_ns > b_ns) - (a_ns < b_ns);
}

GPtrArray *list_events_by_time(const struct spec *spec, enum event_target target,
                               enum event_action action)
{
    GPtrArray *events = g_ptr_array_new();
    for (struct event_spec *event = spec->events; event < spec->events + spec->event_count; event++)
        if (event->action == action && event->target == target && event->entry != NO_ENTRY &&
            event->at_ns < spec->duration_ns)
            g_ptr_array_add(events, event);
    g_ptr_array_sort(events, earlier_first);
    return events;
}

const struct entry *entry_of_event(const struct assembly *assembly, const struct event_spec *event)
{
    return draft_entry(assembly->draft, SECTION_EVENTS, (int32_t)(event - assembly->spec->events));
}

/* Returns how many it adds. */
static int64_t add_partitions(struct assembly *assembly, const struct event_spec *event)
{
    const char *source = entry_source(entry_of_event(assembly, event), "partitions");
    int64_t added = 0;
    for (int32_t i = event->entry; event->partitions && i < event->entry + event->entry_count;
         i++) {
        struct topic_spec *topic = &assembly->spec->topics[i];
        if (event->partitions <= topic->most_partitions) {
            note_mistake(assembly->reading, source,
                         "%s already has %" PRId64
                         " partitions by then, and Kafka can only add more; give the new total",
                         topic->name, topic->most_partitions);
            break;
        }
        added += event->partitions - topic->most_partitions;
        topic->most_partitions = event->partitions;
    }
    return added;
}

static void count_added_partitions(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    g_autoptr(GPtrArray) events = list_events_by_time(spec, TARGET_TOPIC, ACTION_ADD_PARTITIONS);
    int64_t partitions = 0;
    for (int32_t i = 0; i < spec->topic_count; i++)
        partitions += spec->topics[i].partitions;
    for (guint i = 0; i < events->len && partitions <= MAX_PARTITIONS; i++)
        partitions += add_partitions(assembly, events->pdata[i]);
    if (events->len && partitions > MAX_PARTITIONS)
        note_mistake(assembly->reading, draft_entry(assembly->draft, SECTION_EVENTS, 0)->source,
                     "events take the topics over the limit of %d partitions in all; add fewer",
                     MAX_PARTITIONS);
}

void settle_growth(struct assembly *assembly)
{
    count_members(assembly);
    check_members(assembly);
    count_added_partitions(assembly);
    check_broker_scaling(assembly);
    for (int32_t i = 0; i < assembly->spec->group_count; i++)
        check_size(assembly, i);
}
