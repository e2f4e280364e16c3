/* What `kafka-topics --describe` prints: a line for each topic, and one for each partition. There
 * may be a million, so no line is matched against a regular expression. */
#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/input_limits.h"

struct description {
    struct survey *survey;
    const struct lines *lines;
    struct part *topic; /* of the line before */
    int64_t next_partition;
    GHashTable *broker_ids; /* that have been seen */
};

/* What follows "LABEL:", up to a space; empty if the line has no such label. */
static char *field(const char *line, const char *label)
{
    size_t length = strlen(label);
    for (const char *at = line; *at; at++) {
        if ((at == line || !g_ascii_isalnum(at[-1])) &&
            g_ascii_tolower(*at) == g_ascii_tolower(*label) &&
            g_ascii_strncasecmp(at, label, length) == 0) {
            at += length + strspn(at + length, " ");
            return g_strndup(at, strcspn(at, " \t"));
        }
    }
    return g_strdup("");
}

/* A value may have commas too, as in "cleanup.policy=compact,delete". */
static void add_configs(struct survey *survey, struct part *topic, const char *configs,
                        struct value place)
{
    g_auto(GStrv) pieces = g_strsplit(configs, ",", -1);
    for (char **piece = pieces; *piece;) {
        g_autoptr(GString) setting = g_string_new(*piece);
        for (piece++; *piece && !strchr(*piece, '='); piece++)
            g_string_append_printf(setting, ",%s", *piece);
        char *equals = strchr(setting->str, '=');
        if (!equals)
            continue;
        *equals = '\0';
        place.name = setting->str;
        place.text = equals + 1;
        part_add(survey, topic, configured(RANK_DESCRIBED, place));
    }
}

/* The brokers' settings say how their own topics are made. */
static void describe_internal(struct survey *survey, const char *name, const char *partitions,
                              const char *replicas, const char *source)
{
    const char *prefix = g_str_equal(name, "__consumer_offsets") ? "offsets.topic" : NULL;
    prefix = g_str_equal(name, "__transaction_state") ? "transaction.state.log" : prefix;
    const char *const settings[][2] = {{"num.partitions", partitions},
                                       {"replication.factor", replicas}};
    for (size_t i = 0; prefix && i < G_N_ELEMENTS(settings); i++) {
        struct fact fact =
            stated(RANK_DESCRIBED, source,
                   arena_printf(survey->arena, "%s.%s", prefix, settings[i][0]), settings[i][1]);
        fact.is_kafkas = fact.is_from_dump = true;
        part_add(survey, survey->common[SECTION_BROKERS], fact);
    }
}

static void read_topic_line(struct description *description, const char *name,
                            const char *partitions)
{
    struct survey *survey = description->survey;
    const char *line = description->lines->line->str;
    const char *source = line_source(description->lines);
    g_autofree char *replicas = field(line, "ReplicationFactor:");
    g_autofree char *configs = field(line, "Configs:");
    description->topic = NULL;
    if (whole_number(partitions, 0) == 0 || whole_number(replicas, 0) == 0) {
        note_mistake(survey->reading, source,
                     "the line lacks a count of partitions or replicas; paste it whole");
    } else if (is_internal_topic(name)) {
        describe_internal(survey, name, partitions, replicas, source);
    } else {
        struct part *topic = description->topic = topic_named(survey, name, source);
        part_add(survey, topic, stated(RANK_DESCRIBED, source, "partitions", partitions));
        part_add(survey, topic, stated(RANK_DESCRIBED, source, "replication_factor", replicas));
        add_configs(survey, topic, configs,
                    (struct value){.file = description->lines->input->file, .source = source});
        topic->replicas = arena_array(survey->arena, sizeof(int32_t));
        description->next_partition = 0;
    }
}

static void read_partition_line(struct description *description, const char *name,
                                const char *partition)
{
    struct survey *survey = description->survey;
    g_autofree char *list = field(description->lines->line->str, "Replicas:");
    g_auto(GStrv) replicas = g_strsplit(list, ",", MAX_BROKERS);
    struct part *topic = description->topic && g_str_equal(description->topic->name, name)
                             ? description->topic
                             : NULL;
    if (!topic &&
        !is_internal_topic(name)) { /* --under-replicated-partitions prints no topic's line */
        const char *source = line_source(description->lines);
        hint_at_shape(survey, topic_named(survey, name, source), whole_number(partition, 0) + 1,
                      g_strv_length(replicas), source);
    }
    if (topic && (whole_number(partition, NO_ID) != description->next_partition++ ||
                  g_strv_length(replicas) != part_number(topic, "replication_factor", 0)))
        topic->replicas = NULL;
    for (char **replica = replicas; *replica; replica++) {
        int32_t id = (int32_t)whole_number(*replica, NO_ID);
        if (id == NO_ID) {
            note_mistake(survey->reading, line_source(description->lines),
                         "the replicas are not a list of broker ids; paste the line whole");
            return;
        }
        if (g_hash_table_add(description->broker_ids, GINT_TO_POINTER(id)))
            broker_with_id(survey, id, line_source(description->lines))->is_seen = true;
        if (topic && topic->replicas)
            g_array_append_val(topic->replicas, id);
    }
}

const char *read_topics_description(struct survey *survey, const struct input *input)
{
    g_autoptr(GHashTable) broker_ids = g_hash_table_new(NULL, NULL);
    struct lines lines = {survey, .input = input};
    struct description description = {survey, &lines, .broker_ids = broker_ids};
    bool is_found = false;
    while (next_line(&lines)) {
        const char *line = lines.line->str;
        g_autofree char *name = field(line, "Topic:");
        g_autofree char *partition = field(line, "Partition:");
        g_autofree char *partitions = *partition ? NULL : field(line, "PartitionCount:");
        if (!*name || *line == '#' || (partitions && !*partitions))
            continue;
        if (partitions)
            read_topic_line(&description, name, partitions);
        else
            read_partition_line(&description, name, partition);
        is_found = true;
    }
    return is_found ? "kafka-topics --describe" : NULL;
}
