#include "scenarios/reader/import/formats/replica_sizes.h"

#include "scenarios/reader/import/formats/formats.h"
#include "sim/units.h"

struct listed_topic {
    struct part *part;
    guint partitions;
};

struct replica_sizes replica_sizes_begin(struct survey *survey, const char *source)
{
    return (struct replica_sizes){survey,
                                  source,
                                  g_array_new(FALSE, FALSE, sizeof(struct replica_size)),
                                  g_array_new(FALSE, FALSE, sizeof(struct listed_topic)),
                                  g_hash_table_new(g_str_hash, g_str_equal),
                                  g_string_chunk_new(4 * KIB)};
}

void replica_sizes_add(struct replica_sizes *sizes, const char *topic, struct replica_size replica)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(sizes->places, topic));
    if (place == 0) {
        const struct listed_topic first = {.part =
                                               topic_named(sizes->survey, topic, sizes->source)};
        place = g_array_append_val(sizes->topics, first)->len;
        g_hash_table_insert(sizes->places, g_string_chunk_insert(sizes->names, topic),
                            GUINT_TO_POINTER(place));
    }
    replica.topic = place - 1;
    struct listed_topic *listed = &g_array_index(sizes->topics, struct listed_topic, replica.topic);
    listed->partitions = MAX(listed->partitions, (guint)replica.partition + 1);
    g_array_append_val(sizes->replicas, replica);
}

/* False past a limit. */
static bool make_room(const struct replica_sizes *sizes, const struct listed_topic *listed)
{
    struct survey *survey = sizes->survey;
    struct part *topic = listed->part;
    if (!topic->sizes) {
        topic->sizes = arena_array(survey->arena, sizeof(double));
        topic->sizes_source = sizes->source;
        topic->holders = arena_table(survey->arena);
    }
    if (!tally(survey->reading, TALLY_SIZED_PARTITIONS, sizes->source,
               listed->partitions - MIN(listed->partitions, topic->sizes->len)))
        return false;
    while (topic->sizes->len < listed->partitions)
        g_array_append_vals(topic->sizes, &(double){0}, 1);
    return true;
}

/* The largest replica stands for its partition, as a follower may be behind. */
static void give_to_topics(const struct replica_sizes *sizes)
{
    const struct listed_topic *topics = (struct listed_topic *)sizes->topics->data;
    for (guint i = 0; i < sizes->topics->len; i++)
        if (!make_room(sizes, &topics[i]))
            return;
    for (guint i = 0; i < sizes->replicas->len; i++) {
        const struct replica_size *replica =
            &g_array_index(sizes->replicas, struct replica_size, i);
        const struct part *topic = topics[replica->topic].part;
        double *bytes = &g_array_index(topic->sizes, double, replica->partition);
        *bytes = MAX(*bytes, replica->bytes);
        if (replica->partition == 0)
            g_hash_table_add(topic->holders, (char *)replica->broker->name);
    }
    for (guint i = 0; i < sizes->topics->len; i++)
        hint_at_shape(sizes->survey, topics[i].part, topics[i].partitions,
                      g_hash_table_size(topics[i].part->holders), sizes->source);
}

void replica_sizes_end(struct replica_sizes *sizes)
{
    give_to_topics(sizes);
    g_array_unref(sizes->replicas);
    g_array_unref(sizes->topics);
    g_hash_table_unref(sizes->places);
    g_string_chunk_free(sizes->names);
}
