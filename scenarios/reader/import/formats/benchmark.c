/* The workload and the driver of the OpenMessaging Benchmark. */
#include "scenarios/reader/import/formats/formats.h"

#include <math.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/syntax.h"
#include "sim/units.h"

#define TOPIC_NAME "test-topic"

static void add_block(struct survey *survey, enum section_id section, struct value block)
{
    const struct input input = input_within(&block);
    const struct value *properties =
        parse_properties_within(survey->reading, input.text, input.file, input.first_line);
    for (size_t i = 0; properties && i < properties->count; i++)
        part_add(survey, survey->common[section],
                 filled(survey, configured(RANK_FILE, properties->items[i]), NULL));
}

static const char *read_driver(struct survey *survey, const struct value *driver)
{
    struct value class = value_at(driver, "driverClass"),
                 replicas = value_at(driver, "replicationFactor");
    if (!matches("kafka|redpanda", class.text)) {
        note_mistake(survey->reading, class.source,
                     "this driver is not Kafka's; give one from driver-kafka");
        return NULL;
    }
    if (*replicas.text)
        part_add(survey, survey->common[SECTION_TOPICS],
                 stated(RANK_FILE, replicas.source, "replication_factor", replicas.text));
    add_block(survey, SECTION_TOPICS, value_at(driver, "topicConfig"));
    add_block(survey, SECTION_PRODUCERS, value_at(driver, "commonConfig"));
    add_block(survey, SECTION_CONSUMERS, value_at(driver, "commonConfig"));
    add_block(survey, SECTION_PRODUCERS, value_at(driver, "producerConfig"));
    add_block(survey, SECTION_CONSUMERS, value_at(driver, "consumerConfig"));
    struct part *groups = survey->common[SECTION_CONSUMERS];
    const struct fact *commits = part_fact(groups, "enable.auto.commit");
    if (commits && matches("^false$", commits->value.text)) {
        struct fact commit = stated(RANK_HINTED, commits->value.source, "commit", "async");
        commit.note = "as the benchmark's consumers do";
        part_add(survey, groups, commit);
    }
    return "OpenMessaging driver";
}

struct workload {
    struct survey *survey;
    const struct value *document;
};

static double number_of(struct workload workload, const char *key, double otherwise)
{
    struct value value = value_at(workload.document, key);
    double number = otherwise;
    if (*value.text && (quantity_parse(value.text, DIMENSION_NONE, &number) || number < 0)) {
        note_mistake(workload.survey->reading, value.source,
                     "%s is not a number from 0 up; write digits alone", key);
        return otherwise;
    }
    return number;
}

/* Cites the line of `key`. */
static void add(struct workload workload, struct part *part, const char *name, const char *key,
                const char *text)
{
    part_add(workload.survey, part,
             stated(RANK_FILE, value_at(workload.document, key).source, name, text));
}

static void add_number(struct workload workload, struct part *part, const char *name,
                       const char *key, double number)
{
    add(workload, part, name, key, quantity_show(workload.survey->arena, number, DIMENSION_NONE));
}

static void add_producers(struct workload workload, double topics)
{
    struct survey *survey = workload.survey;
    const char *source = value_at(workload.document, "producersPerTopic").source;
    struct part *producer = part_for(survey, SECTION_PRODUCERS, "benchmark", source);
    double rate = number_of(workload, "producerRate", 0);
    part_subscribe(survey, producer, TOPIC_NAME, RANK_FILE,
                   value_at(workload.document, "topics").source);
    add_number(workload, producer, "count", "producersPerTopic",
               topics * number_of(workload, "producersPerTopic", 1));
    if (rate > 0)
        add_number(workload, producer, "rate", "producerRate", rate);
    else
        add(workload, producer, "rate", "producerRate", "max");
    add(workload, producer, "arrivals", "producerRate", "even");
    if (value_member(workload.document, "messageSize"))
        add_number(workload, producer, "record_size", "messageSize",
                   number_of(workload, "messageSize", 0));
    if (matches("ROUND_ROBIN|RANDOM", value_at(workload.document, "keyDistributor").text))
        add(workload, producer, "keys", "keyDistributor", "uniform");
    /* The rest of each payload is zeros. */
    double random_share = number_of(workload, "randomBytesRatio", 0);
    if (matches("^true$", value_at(workload.document, "useRandomizedPayloads").text) &&
        random_share > 0)
        add_number(workload, producer, "compression_ratio", "randomBytesRatio", random_share);
    if (topics > 1)
        note_assumption(survey->reading, source,
                        "each producer and group is simulated on all the topics, and not on one, "
                        "so batches are smaller than the benchmark's");
}

static void add_groups(struct workload workload, int count, double topics)
{
    struct survey *survey = workload.survey;
    const char *source = value_at(workload.document, "subscriptionsPerTopic").source;
    struct part *model = part_new(survey, SECTION_CONSUMERS, NULL, source);
    part_subscribe(survey, model, TOPIC_NAME, RANK_FILE, source);
    add_number(workload, model, "count", "consumerPerSubscription",
               topics * number_of(workload, "consumerPerSubscription", 1));
    for (int i = 0; i < count && !survey_is_over(survey); i++) {
        g_autofree char *name = g_strdup_printf("sub-%03d", i);
        part_share(survey, part_for(survey, SECTION_CONSUMERS, name, source), model, true);
    }
}

static void add_times(struct workload workload)
{
    struct survey *survey = workload.survey;
    double warmup_minutes = number_of(workload, "warmupDurationMinutes", 1);
    add(workload, scenario_part(survey), "duration", "testDurationMinutes",
        arena_printf(survey->arena, "%gm",
                     warmup_minutes + number_of(workload, "testDurationMinutes", 5)));
    add(workload, scenario_part(survey), "warmup",
        value_member(workload.document, "warmupDurationMinutes") ? "warmupDurationMinutes"
                                                                 : "testDurationMinutes",
        arena_printf(survey->arena, "%gm", warmup_minutes));
}

static const char *read_workload(struct workload workload)
{
    struct survey *survey = workload.survey;
    struct arena *arena = survey->arena;
    double topics = number_of(workload, "topics", 1);
    double groups = fmin(number_of(workload, "subscriptionsPerTopic", 0), MAX_ENTRIES + 1);
    double backlog_bytes = number_of(workload, "consumerBacklogSizeGB", 0) * GIB;
    struct part *topic =
        topic_named(survey, TOPIC_NAME, value_at(workload.document, "topics").source);
    if (topics != 1)
        add_number(workload, topic, "count", "topics", topics);
    add_number(workload, topic, "partitions", "partitionsPerTopic",
               number_of(workload, "partitionsPerTopic", 1));
    /* The benchmark counts what each subscription has yet to read. */
    if (backlog_bytes > 0 && topics > 0 && groups > 0) {
        add(workload, topic, "backlog", "consumerBacklogSizeGB",
            quantity_show(arena, floor(backlog_bytes / topics / groups), DIMENSION_SIZE));
        note_assumption(
            survey->reading, value_at(workload.document, "consumerBacklogSizeGB").source,
            "the run starts where the benchmark has built its backlog, and begins to drain it");
    }
    add_times(workload);
    add_producers(workload, topics);
    add_groups(workload, (int)groups, topics);
    return "OpenMessaging workload";
}

const char *read_benchmark(struct survey *survey, const struct value *document)
{
    return value_member(document, "driverClass")
               ? read_driver(survey, document)
               : read_workload((struct workload){survey, document});
}
