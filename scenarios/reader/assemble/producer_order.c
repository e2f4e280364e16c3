/* A relay's rate and records follow from those of the producers upstream, so these come first. */
#include "scenarios/reader/assemble/assembly.h"

/* A topic, while relays that write to it are not listed yet. */
struct upstream {
    int32_t writers;
    GSList *readers; /* the entries of the relays that wait for it */
};

struct ordering {
    struct assembly *assembly;
    GPtrArray *listed;
    struct upstream *topics;
    int32_t *awaited_topics; /* by producer */
};

static const struct producer_spec *producer_of(const struct entry *entry)
{
    return &((const struct producer_fields *)entry->fields)->spec;
}

static void await_topics(struct ordering *ordering, struct entry *relay)
{
    const struct group_spec *group =
        &ordering->assembly->spec->groups[producer_of(relay)->source_group];
    for (int32_t i = 0; i < group->topic_count; i++) {
        struct upstream *topic = &ordering->topics[group->topics[i]];
        if (topic->writers == 0)
            continue;
        topic->readers = g_slist_prepend(topic->readers, relay);
        ordering->awaited_topics[relay->index]++;
    }
    if (ordering->awaited_topics[relay->index] == 0)
        g_ptr_array_add(ordering->listed, relay);
}

static void list_downstream(struct ordering *ordering, const struct producer_spec *relay)
{
    for (int32_t i = 0; i < relay->topic_count; i++) {
        struct upstream *topic = &ordering->topics[relay->topics[i]];
        if (--topic->writers > 0)
            continue;
        topic->readers = g_slist_reverse(topic->readers);
        for (const GSList *reader = topic->readers; reader; reader = reader->next)
            if (--ordering->awaited_topics[((struct entry *)reader->data)->index] == 0)
                g_ptr_array_add(ordering->listed, reader->data);
    }
}

static void refuse_circle(struct ordering *ordering, struct entry *relay)
{
    struct assembly *assembly = ordering->assembly;
    const struct entry *group =
        draft_entry(assembly->draft, SECTION_CONSUMERS, producer_of(relay)->source_group);
    note_mistake(assembly->reading, entry_source(group, "forward_to"),
                 "what %s reads is forwarded in a circle; forward to another topic", relay->name);
    g_ptr_array_add(ordering->listed, relay);
}

GPtrArray *list_producers_in_order(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    g_autofree struct upstream *topics = g_new0(struct upstream, (size_t)spec->topic_count);
    g_autofree int32_t *awaited_topics = g_new0(int32_t, (size_t)spec->producer_count);
    struct ordering ordering = {assembly, g_ptr_array_new(), topics, awaited_topics};
    g_autoptr(GPtrArray) relays = g_ptr_array_new();
    for (int32_t i = 0; i < spec->producer_count; i++) {
        struct entry *entry = draft_entry(assembly->draft, SECTION_PRODUCERS, i);
        const struct producer_spec *producer = producer_of(entry);
        g_ptr_array_add(producer->is_relay ? relays : ordering.listed, entry);
        for (int32_t j = 0; producer->is_relay && j < producer->topic_count; j++)
            topics[producer->topics[j]].writers++;
    }
    guint first_relay = ordering.listed->len;
    for (guint i = 0; i < relays->len; i++)
        await_topics(&ordering, relays->pdata[i]);
    for (guint i = first_relay; i < ordering.listed->len; i++)
        list_downstream(&ordering, producer_of(ordering.listed->pdata[i]));
    for (guint i = 0; i < relays->len; i++)
        if (awaited_topics[((struct entry *)relays->pdata[i])->index] > 0)
            refuse_circle(&ordering, relays->pdata[i]);
    for (int32_t i = 0; i < spec->topic_count; i++)
        g_slist_free(topics[i].readers);
    return ordering.listed;
}
