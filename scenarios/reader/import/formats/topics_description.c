/* What `kafka-topics --describe` prints: a line for each topic, and one for each partition. There
 * may be a million, so no line is matched against a regular expression. */
#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/names.h"

struct description {
    struct survey *survey;
    const struct lines *lines;
    struct part *topic;                         /* of the line before */
    int64_t next_partition, replication_factor; /* of that topic */
    GHashTable *broker_ids;                     /* that have been seen */
};

enum label {
    TOPIC,
    PARTITION_COUNT,
    REPLICATION_FACTOR,
    CONFIGS,
    PARTITION,
    REPLICAS,
    LABEL_COUNT
};

/* Of the word that ends at `colon`; LABEL_COUNT if it is none. */
static enum label label_before(const char *line, const char *colon)
{
    static const char *const labels[] = {"Topic",   "PartitionCount", "ReplicationFactor",
                                         "Configs", "Partition",      "Replicas"};
    const char *word = colon;
    while (word > line && g_ascii_isalnum(word[-1]))
        word--;
    size_t length = (size_t)(colon - word);
    enum label label = 0;
    while (label < LABEL_COUNT && !is_word(word, length, labels[label]))
        label++;
    return label;
}

/* It spares the lines of other kinds in the file a look at each colon. */
static bool has_topic_label(const char *line)
{
    return strstr(line, "c:") || strstr(line, "C:");
}

/* Cuts out what follows each "LABEL:", up to a space. One that the line lacks is empty.
 * Returns how many colons it looked at. */
static size_t split_fields(const GString *line, char **fields)
{
    char *end = line->str + line->len;
    size_t colons = 0;
    for (enum label label = 0; label < LABEL_COUNT; label++)
        fields[label] = end;
    for (char *colon = strchr(line->str, ':'); colon; colon = strchr(colon + 1, ':')) {
        enum label label = label_before(line->str, colon);
        colons++;
        if (label == LABEL_COUNT || fields[label] != end)
            continue;
        for (fields[label] = colon + 1; *fields[label] == ' ';)
            fields[label]++;
        if (label == REPLICAS)
            break;
    }
    for (enum label label = 0; label < LABEL_COUNT; label++)
        *end_of_word(fields[label]) = '\0';
    return colons;
}

/* Cuts the text at the last comma before `equals`, if there is one. Returns what follows that. */
static char *cut_before_name(const char *text, char *equals)
{
    while (equals > text && equals[-1] != ',')
        equals--;
    if (equals > text)
        equals[-1] = '\0';
    return equals;
}

/* A value may have commas too, as in "cleanup.policy=compact,delete". */
static void add_configs(struct survey *survey, struct part *topic, char *configs,
                        struct value place)
{
    char *equals = strchr(configs, '=');
    char *name = equals ? cut_before_name(configs, equals) : NULL;
    while (equals && tally(survey->reading, TALLY_ROWS, place.source, 1)) {
        *equals = '\0';
        char *text = equals + 1;
        place.name = name;
        place.text = text;
        equals = strchr(text + strcspn(text, ","), '=');
        name = equals ? cut_before_name(text, equals) : NULL;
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

static void read_topic_line(struct description *description, char *const *fields)
{
    struct survey *survey = description->survey;
    const char *source = line_source(description->lines);
    const char *partitions = fields[PARTITION_COUNT], *replicas = fields[REPLICATION_FACTOR];
    tally(survey->reading, TALLY_HEADINGS, source, 1);
    description->topic = NULL;
    description->next_partition = 0;
    description->replication_factor = whole_number(replicas, 0);
    if (whole_number(partitions, 0) == 0 || description->replication_factor == 0) {
        note_mistake(survey->reading, source,
                     "the line lacks a count of partitions or replicas; paste it whole");
    } else if (is_internal_topic(fields[TOPIC])) {
        describe_internal(survey, fields[TOPIC], partitions, replicas, source);
    } else {
        struct part *topic = description->topic = topic_named(survey, fields[TOPIC], source);
        survey->described_partitions +=
            whole_number(partitions, 0) - part_number(topic, "partitions", 0);
        within_limit(survey->reading, source, (size_t)MAX(survey->described_partitions, 0),
                     MAX_PARTITIONS, "partitions in all; describe fewer, with --topic");
        part_add(survey, topic, stated(RANK_DESCRIBED, source, "partitions", partitions));
        part_add(survey, topic, stated(RANK_DESCRIBED, source, "replication_factor", replicas));
        add_configs(survey, topic, fields[CONFIGS],
                    (struct value){.file = description->lines->input->file, .source = source});
        topic->replicas = arena_array(survey->arena, sizeof(int32_t));
    }
}

/* Returns how many there are. `topic` may be NULL. */
static int64_t read_replicas(struct description *description, struct part *topic, char *list)
{
    struct survey *survey = description->survey;
    int64_t count = 0;
    for (char *rest = *list ? list : NULL; rest; count++) {
        int32_t id = (int32_t)whole_number(strsep(&rest, ","), NO_ID);
        if (id == NO_ID || count == MAX_BROKERS) {
            note_mistake(survey->reading, line_source(description->lines),
                         "the replicas are not a list of broker ids; paste the line whole");
            break;
        }
        if (g_hash_table_add(description->broker_ids, GINT_TO_POINTER(id)))
            broker_with_id(survey, id, line_source(description->lines))->is_seen = true;
        if (topic && topic->replicas)
            g_array_append_val(topic->replicas, id);
    }
    tally(survey->reading, TALLY_LISTED_REPLICAS, description->lines->input->file, (size_t)count);
    return count;
}

static void read_partition_line(struct description *description, char *const *fields)
{
    struct survey *survey = description->survey;
    const char *name = fields[TOPIC];
    struct part *topic = description->topic && g_str_equal(description->topic->name, name)
                             ? description->topic
                             : NULL;
    int64_t partition = whole_number(fields[PARTITION], NO_ID);
    int64_t replicas = read_replicas(description, topic, fields[REPLICAS]);
    if (topic &&
        (partition != description->next_partition++ || replicas != description->replication_factor))
        topic->replicas = NULL;
    /* --under-replicated-partitions prints no topic's line. */
    if (!topic && !is_internal_topic(name)) {
        const char *source = line_source(description->lines);
        tally(survey->reading, TALLY_ROWS, source, 1);
        hint_at_shape(survey, topic_named(survey, name, source), partition + 1, replicas, source);
    }
}

const char *read_topics_description(struct survey *survey, const struct input *input)
{
    g_autoptr(GHashTable) broker_ids = g_hash_table_new(NULL, NULL);
    struct lines lines = {survey, .input = input};
    struct description description = {survey, &lines, .broker_ids = broker_ids};
    bool is_found = false;
    while (next_line(&lines)) {
        char *fields[LABEL_COUNT];
        if (*lines.line->str == '#' || !has_topic_label(lines.line->str)) {
            tally(survey->reading, TALLY_OTHER_LINES, NULL, 1);
            continue;
        }
        size_t labels = split_fields(lines.line, fields);
        tally(survey->reading, TALLY_SPLIT_LINES, NULL, 1);
        tally(survey->reading, TALLY_EXTRA_COLONS, input->file, labels - MIN(labels, LABEL_COUNT));
        if (!*fields[TOPIC])
            continue;
        if (*fields[PARTITION])
            read_partition_line(&description, fields);
        else if (*fields[PARTITION_COUNT])
            read_topic_line(&description, fields);
        is_found |= *fields[PARTITION] || *fields[PARTITION_COUNT];
    }
    return is_found ? "kafka-topics --describe" : NULL;
}
