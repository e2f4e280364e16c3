/* What `kafka-log-dirs --describe` prints: the size of each replica. */
#include "scenarios/reader/import/formats/formats.h"

#include <jansson.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"

struct listing {
    struct survey *survey;
    const char *source;
    GHashTable *counts; /* of each topic's partitions, by its name */
};

#define FEWER "; describe fewer, with --topic-list or --broker-list"

/* Cuts "TOPIC-PARTITION" down to its topic. NO_ID for what is no such name, or is Kafka's own. */
static int64_t cut_partition(char *name)
{
    char *dash = name && !is_internal_topic(name) ? strrchr(name, '-') : NULL;
    if (!dash)
        return NO_ID;
    *dash = '\0';
    return whole_number(dash + 1, NO_ID);
}

/* Parsing the longest lists takes seconds, so their text is searched for what is too many first. */
static void check_counts(const struct listing *listing, const char *list)
{
    static const char broker_key[] = "\"logDirs\"", replica_key[] = "\"partition\"";
    struct survey *survey = listing->survey;
    const char *source = listing->source;
    GHashTable *counts = listing->counts;
    size_t brokers = 0, partitions = 0;
    within_limit(survey, source, count_letters(list, ","), MAX_JSON_VALUES, "values" FEWER);
    for (const char *quote = strchr(list, '"'); quote && !survey->is_over_limit;
         quote = strchr(quote + 1, '"')) {
        if (strncmp(quote, broker_key, strlen(broker_key)) == 0)
            within_limit(survey, source, ++brokers, MAX_BROKERS, "brokers" FEWER);
        if (strncmp(quote, replica_key, strlen(replica_key)) != 0)
            continue;
        const char *next = quote + strlen(replica_key);
        next += strspn(next, " \t\n:\"");
        g_autofree char *name = g_strndup(next, strcspn(next, "\""));
        size_t count = (size_t)(cut_partition(name) + 1);
        size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, name));
        if (count <= earlier)
            continue;
        g_hash_table_insert(counts, g_steal_pointer(&name), GSIZE_TO_POINTER(count));
        partitions += count - earlier;
        within_limit(survey, source, g_hash_table_size(counts), MAX_TOPICS, "topics" FEWER);
        within_limit(survey, source, partitions, MAX_PARTITIONS, "partitions" FEWER);
    }
}

/* The largest replica stands for its partition, as a follower may be behind. */
static void read_replica(const struct listing *listing, const struct part *broker,
                         const json_t *replica)
{
    struct survey *survey = listing->survey;
    g_autofree char *name = g_strdup(json_string_value(json_object_get(replica, "partition")));
    int64_t partition = cut_partition(name);
    if (partition == NO_ID || json_is_true(json_object_get(replica, "isFuture")))
        return;
    struct part *topic = topic_named(survey, name, listing->source);
    if ((size_t)partition >= GPOINTER_TO_SIZE(g_hash_table_lookup(listing->counts, name))) {
        note_mistake(survey->reading, listing->source,
                     "a partition's name has escapes; give what kafka-log-dirs printed");
        return;
    }
    if (!topic->sizes) {
        topic->sizes = arena_array(survey->arena, sizeof(double));
        topic->sizes_source = listing->source;
        topic->holders = arena_table(survey->arena);
    }
    bool is_news = partition == 0 || partition >= topic->sizes->len;
    while (topic->sizes->len <= partition)
        g_array_append_vals(topic->sizes, &(double){0}, 1);
    double *bytes = &g_array_index(topic->sizes, double, partition);
    *bytes = MAX(*bytes, json_number_value(json_object_get(replica, "size")));
    if (!is_news)
        return;
    if (partition == 0)
        g_hash_table_add(topic->holders, (char *)broker->name);
    hint_at_shape(survey, topic, partition + 1, g_hash_table_size(topic->holders), listing->source);
}

static void read_broker(const struct listing *listing, const json_t *described)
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
            read_replica(listing, broker, json_array_get(replicas, j));
    }
}

/* One at a time, as a tree takes ten times the memory of its text. Returns what follows the list,
 * or NULL if it is broken. */
static const char *read_brokers(const struct listing *listing, const char *list)
{
    for (const char *next = list;;) {
        json_error_t end;
        json_auto_t *broker = json_loads(next, JSON_DISABLE_EOF_CHECK, &end);
        if (!broker)
            return NULL;
        read_broker(listing, broker);
        next += end.position;
        next += strspn(next, " \t\n");
        if (*next++ != ',')
            return next[-1] == ']' ? next : NULL;
    }
}

/* NULL if no further list of brokers begins. */
static const char *next_list(const char *text)
{
    const char *key = strstr(text, "\"brokers\"");
    return key ? strchr(key, '[') : NULL;
}

const char *read_log_dirs(struct survey *survey, const struct input *input)
{
    const char *list = next_list(input->text);
    if (!list)
        return NULL;
    size_t line = input->first_line;
    for (const char *letter = input->text; letter < list; letter++)
        line += *letter == '\n';
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct listing listing = {survey, source_of_line(survey->arena, input->file, line), counts};
    check_counts(&listing, list);
    /* There are several if the tool was run for each broker. */
    while (list && !survey->is_over_limit) {
        const char *rest = read_brokers(&listing, list + 1);
        if (!rest)
            note_mistake(survey->reading, listing.source,
                         "this is not whole JSON; give all that kafka-log-dirs printed");
        list = rest && strstr(rest, "\"logDirs\"") ? next_list(rest) : NULL;
    }
    return "kafka-log-dirs";
}
