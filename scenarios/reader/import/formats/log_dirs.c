/* What `kafka-log-dirs --describe` prints: the size of each replica. */
#include "scenarios/reader/import/formats/formats.h"

#include <jansson.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"

struct listing {
    struct survey *survey;
    const char *source;
    GHashTable *copies; /* how many replicas each topic's partition 0 has */
    size_t partitions;
};

static void check_count(const struct listing *listing, size_t count, int most, const char *what)
{
    if (count <= (size_t)most || listing->survey->is_over_limit)
        return;
    listing->survey->is_over_limit = true;
    note_mistake(listing->survey->reading, listing->source,
                 "over the limit of %d %s; describe fewer, with --topic-list or --broker-list",
                 most, what);
}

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
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t brokers = 0, partitions = 0;
    check_count(listing, count_letters(list, ","), MAX_JSON_VALUES, "values");
    for (const char *quote = strchr(list, '"'); quote && !listing->survey->is_over_limit;
         quote = strchr(quote + 1, '"')) {
        if (strncmp(quote, broker_key, strlen(broker_key)) == 0)
            check_count(listing, ++brokers, MAX_BROKERS, "brokers");
        if (strncmp(quote, replica_key, strlen(replica_key)) != 0)
            continue;
        const char *next = quote + strlen(replica_key);
        next += strspn(next, " :\"");
        g_autofree char *name = g_strndup(next, strcspn(next, "\""));
        size_t count = (size_t)(cut_partition(name) + 1);
        size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, name));
        if (count <= earlier)
            continue;
        g_hash_table_insert(counts, g_steal_pointer(&name), GSIZE_TO_POINTER(count));
        partitions += count - earlier;
        check_count(listing, g_hash_table_size(counts), MAX_TOPICS, "topics");
        check_count(listing, partitions, MAX_PARTITIONS, "partitions");
    }
}

/* The largest replica stands for its partition, as a follower may be behind. */
static void read_replica(struct listing *listing, const json_t *replica)
{
    struct survey *survey = listing->survey;
    g_autofree char *name = g_strdup(json_string_value(json_object_get(replica, "partition")));
    int64_t partition = cut_partition(name);
    if (partition == NO_ID || json_is_true(json_object_get(replica, "isFuture")))
        return;
    struct part *topic = topic_named(survey, name, listing->source);
    if (!topic->sizes) {
        topic->sizes = arena_array(survey->arena, sizeof(double));
        topic->sizes_source = listing->source;
    }
    listing->partitions += (size_t)MAX(partition + 1 - topic->sizes->len, 0);
    check_count(listing, listing->partitions, MAX_PARTITIONS, "partitions");
    if (survey->is_over_limit)
        return;
    bool is_news = partition == 0 || partition >= topic->sizes->len;
    while (topic->sizes->len <= partition)
        g_array_append_vals(topic->sizes, &(double){0}, 1);
    double *bytes = &g_array_index(topic->sizes, double, partition);
    *bytes = MAX(*bytes, json_number_value(json_object_get(replica, "size")));
    if (!is_news)
        return;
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

/* One at a time, as a tree takes ten times the memory of its text. False if the list is broken. */
static bool read_brokers(struct listing *listing, const char *list)
{
    for (const char *next = list;;) {
        json_error_t end;
        json_auto_t *broker = json_loads(next, JSON_DISABLE_EOF_CHECK, &end);
        if (!broker)
            return false;
        read_broker(listing, broker);
        next += end.position;
        next += strspn(next, " \t\n");
        if (*next++ != ',')
            return next[-1] == ']';
    }
}

const char *read_log_dirs(struct survey *survey, const struct input *input)
{
    const char *key = strstr(input->text, "\"brokers\"");
    const char *list = key ? strchr(key, '[') : NULL;
    if (!list)
        return NULL;
    size_t line = input->first_line;
    for (const char *letter = input->text; letter < list; letter++)
        line += *letter == '\n';
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    struct listing listing = {survey, source_of_line(survey->arena, input->file, line), copies, 0};
    check_counts(&listing, list);
    if (!survey->is_over_limit && !read_brokers(&listing, list + 1))
        note_mistake(survey->reading, listing.source,
                     "this is not whole JSON; give all that kafka-log-dirs printed");
    return "kafka-log-dirs";
}
