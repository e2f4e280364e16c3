/* A relay's rate and records follow from those of the producers upstream, so these come first. */
#include "scenarios/reader/assemble/assembly.h"

/* A topic, while relays that write to it are not listed yet. */
struct upstream {
    int32_t writers;
    GSList *readers; /* the indexes of the relays that wait for it */
};

struct ordering {
    struct assembly *assembly;
    struct upstream *topics;
    int32_t *awaited_topics; /* by producer */
    int32_t *listed, count;
};

static const struct producer_spec *producer_at(const struct assembly *assembly, int32_t index)
{
    const struct entry *entry = draft_entry(assembly->draft, SECTION_PRODUCERS, index);
    return &((const struct producer_fields *)entry->fields)->spec;
}

static void await_topics(struct ordering *ordering, int32_t relay)
{
    const struct assembly *assembly = ordering->assembly;
    const struct group_spec *group =
        &assembly->spec->groups[producer_at(assembly, relay)->source_group];
    for (int32_t i = 0; i < group->topic_count; i++) {
        struct upstream *topic = &ordering->topics[group->topics[i]];
        if (topic->writers == 0)
            continue;
        topic->readers = g_slist_prepend(topic->readers, GINT_TO_POINTER(relay));
        ordering->awaited_topics[relay]++;
    }
    if (ordering->awaited_topics[relay] == 0)
        ordering->listed[ordering->count++] = relay;
}

static void list_downstream(struct ordering *ordering, const struct producer_spec *relay)
{
    for (int32_t i = 0; i < relay->topic_count; i++) {
        struct upstream *topic = &ordering->topics[relay->topics[i]];
        if (--topic->writers > 0)
            continue;
        topic->readers = g_slist_reverse(topic->readers);
        for (const GSList *reader = topic->readers; reader; reader = reader->next)
            if (--ordering->awaited_topics[GPOINTER_TO_INT(reader->data)] == 0)
                ordering->listed[ordering->count++] = GPOINTER_TO_INT(reader->data);
    }
}

static void refuse_circle(struct ordering *ordering, int32_t relay)
{
    struct assembly *assembly = ordering->assembly;
    const struct entry *group =
        draft_entry(assembly->draft, SECTION_CONSUMERS, producer_at(assembly, relay)->source_group);
    note_mistake(assembly->reading, entry_source(group, "forward_to"),
                 "what %s reads is forwarded in a circle; forward to another topic", group->name);
    ordering->listed[ordering->count++] = relay;
}

const int32_t *order_producers(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    struct upstream *topics = g_new0(struct upstream, (size_t)spec->topic_count);
    int32_t *awaited_topics = g_new0(int32_t, (size_t)spec->producer_count);
    struct ordering ordering = {assembly, topics, awaited_topics,
                                .listed =
                                    ARENA_NEW(assembly->arena, int32_t, spec->producer_count)};
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = producer_at(assembly, i);
        if (!producer->is_relay)
            ordering.listed[ordering.count++] = i;
        for (int32_t j = 0; producer->is_relay && j < producer->topic_count; j++)
            topics[producer->topics[j]].writers++;
    }
    int32_t first_relay = ordering.count;
    for (int32_t i = 0; i < spec->producer_count; i++)
        if (producer_at(assembly, i)->is_relay)
            await_topics(&ordering, i);
    for (int32_t i = first_relay; i < ordering.count; i++)
        list_downstream(&ordering, producer_at(assembly, ordering.listed[i]));
    for (int32_t i = 0; i < spec->producer_count; i++)
        if (awaited_topics[i] > 0)
            refuse_circle(&ordering, i);
    for (int32_t i = 0; i < spec->topic_count; i++)
        g_slist_free(topics[i].readers);
    g_free(topics);
    g_free(awaited_topics);
    return ordering.listed;
}
