/* What `kafka-log-dirs --describe` prints: the size of each replica. */
#include "scenarios/reader/import/formats/formats.h"

#include <jansson.h>

#include "scenarios/reader/input_limits.h"

struct listing {
    struct survey *survey;
    const char *source;
    GHashTable *copies; /* how many replicas each topic's partition 0 has */
    size_t partitions;
};

/* The largest replica stands for its partition, as a follower may be behind. */
static void read_replica(struct listing *listing, const json_t *replica)
{
    struct survey *survey = listing->survey;
    g_autofree char *name = g_strdup(json_string_value(json_object_get(replica, "partition")));
    char *dash = name ? strrchr(name, '-') : NULL;
    int64_t partition = dash ? whole_number(dash + 1, NO_ID) : NO_ID;
    if (partition == NO_ID || is_internal_topic(name) ||
        json_is_true(json_object_get(replica, "isFuture")))
        return;
    *dash = '\0';
    struct part *topic = topic_named(survey, name, listing->source);
    if (!topic->sizes) {
        topic->sizes = arena_array(survey->arena, sizeof(double));
        topic->sizes_source = listing->source;
    }
    listing->partitions += (size_t)MAX(partition + 1 - topic->sizes->len, 0);
    if (listing->partitions > MAX_PARTITIONS)
        return;
    while (topic->sizes->len <= partition)
        g_array_append_vals(topic->sizes, &(double){0}, 1);
    double *bytes = &g_array_index(topic->sizes, double, partition);
    *bytes = MAX(*bytes, json_number_value(json_object_get(replica, "size")));
    int copies = GPOINTER_TO_INT(g_hash_table_lookup(listing->copies, topic)) + (partition == 0);
    g_hash_table_insert(listing->copies, topic, GINT_TO_POINTER(copies));
    hint_at_shape(survey, topic, partition + 1, copies, listing->source);
}

static void read_broker(struct listing *listing, const json_t *described)
{
    struct survey *survey = listing->survey;
    const json_t *directories = json_object_get(described, "logDirs");
    const json_t *id = json_object_get(described, "broker");
    if (!json_is_integer(id) || json_integer_value(id) < 0 || json_integer_value(id) > INT32_MAX)
        return;
    struct part *broker = broker_with_id(survey, json_integer_value(id), listing->source);
    broker->is_seen = true;
    if (json_array_size(directories) > 0)
        part_add(survey, broker,
                 stated(RANK_DESCRIBED, listing->source, "disks.count",
                        whole_text(survey->arena, (int64_t)json_array_size(directories))));
    for (size_t i = 0; i < json_array_size(directories); i++) {
        const json_t *replicas = json_object_get(json_array_get(directories, i), "partitions");
        for (size_t j = 0; j < json_array_size(replicas); j++)
            read_replica(listing, json_array_get(replicas, j));
    }
}

const char *read_log_dirs(struct survey *survey, const struct input *input)
{
    const char *start = *input->text == '{' ? input->text : strstr(input->text, "\n{");
    start = start ? start + (*start == '\n') : strchr(input->text, '{');
    if (!start)
        return NULL;
    size_t line = input->first_line, values = 0;
    for (const char *letter = input->text; letter < start; letter++)
        line += *letter == '\n';
    for (const char *letter = start; *letter; letter++)
        values += *letter == ',';
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    struct listing listing = {survey, arena_printf(survey->arena, "%s:%zu", input->file, line),
                              copies, 0};
    json_auto_t *root =
        values > MAX_JSON_VALUES ? NULL : json_loads(start, JSON_DISABLE_EOF_CHECK, NULL);
    const json_t *brokers = json_object_get(root, "brokers");
    for (size_t i = 0; i < json_array_size(brokers); i++)
        read_broker(&listing, json_array_get(brokers, i));
    if (values > MAX_JSON_VALUES || listing.partitions > MAX_PARTITIONS)
        note_mistake(
            survey->reading, listing.source,
            "over the limit of %d values or %d partitions; describe fewer, with --topic-list",
            MAX_JSON_VALUES, MAX_PARTITIONS);
    else if (!json_is_array(brokers))
        note_mistake(survey->reading, listing.source,
                     "this is not whole JSON; give all that kafka-log-dirs printed");
    return "kafka-log-dirs";
}
