#include "scenarios/reader/measured/perf_test_options.h"

#include <math.h>

#include "scenarios/reader/settings/tables.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/syntax.h"

#define LEAST_SHARE_IF_THROTTLED 0.5
#define TRANSACTION_MS "3000"
#define CONSUMER_SOCKET_BUFFER_BYTES "2097152"
#define CONSUMER_FETCH_BYTES "1048576"

static const char *option_or(const struct command_line *command, const char *name,
                             const char *fallback)
{
    const char *text = command_option(command, name);
    return text ? text : fallback;
}

static void follow_creation(struct intake *intake, const struct command_line *creation,
                            struct replay *replay)
{
    struct arena *arena = intake->reading.arena;
    g_autoptr(GArray) settings = g_array_new(FALSE, FALSE, sizeof(struct value));
    command_add_properties(arena, creation, "config", settings);
    static const char *const options[][2] = {{"partitions", "partitions"},
                                             {"replication-factor", "replication_factor"}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        struct value setting = {.name = options[i][1],
                                .source = creation->source,
                                .text = command_option(creation, options[i][0])};
        if (setting.text)
            g_array_append_val(settings, setting);
    }
    for (guint i = 0; i < settings->len; i++) {
        struct value setting = g_array_index(settings, struct value, i);
        setting.name = arena_printf(arena, "topics.%s.%s", replay->topic, setting.name);
        g_array_append_val(replay->settings, setting);
    }
}

static void choose_topic(struct intake *intake, const struct session *session,
                         const struct command_line *command, struct replay *replay)
{
    const char *name = command_option(command, "topic");
    const struct command_line *creation = name ? g_hash_table_lookup(session->created, name) : NULL;
    if (creation) {
        replay->topic = "created-for-perf-test";
        follow_creation(intake, creation, replay);
        return;
    }
    replay->topic = name ? topic_entry_of(intake->cluster, name) : NULL;
    if (replay->topic)
        return;
    replay->topic = usual_topic(intake->cluster);
    if (name)
        note_assumption(&intake->reading, "--topic",
                        "a topic that the scenario lacks is assumed to be like its %s; add it, or "
                        "paste the kafka-topics --create that made it",
                        replay->topic);
}

/* Many runs may name one file. NULL after a mistake. */
static const struct value *properties_at(struct reading *reading, const char *path,
                                         const char *source)
{
    struct {
        bool was_opened;
        const struct value *group;
    } *known = reading_memo(reading, sizeof *known, "properties %s", path);
    g_autofree char *text = known->was_opened ? NULL : read_plain_text(reading, path, source);
    known->was_opened = true;
    if (text)
        known->group = parse_properties_syntax(reading, text, path);
    return known->group;
}

/* The options were renamed in Kafka 4.2. Later properties win. */
static void gather_properties(struct reading *reading, const struct command_line *command,
                              GArray *properties)
{
    static const char *const files[] = {"producer.config", "consumer.config", "command-config"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const char *path = command_file(reading, command, files[i], "Kafka's defaults are assumed");
        const struct value *group = path ? properties_at(reading, path, command->source) : NULL;
        if (group)
            g_array_append_vals(properties, group->items, (guint)group->count);
    }
    command_add_properties(reading->arena, command, "producer-props", properties);
    command_add_properties(reading->arena, command, "command-property", properties);
}

static struct replay begin_replay(struct intake *intake, const struct session *session,
                                  const struct command_line *command, const struct printed *printed)
{
    struct arena *arena = intake->reading.arena;
    struct replay replay = command->source
                               ? replay_new(arena, command->source, INHERIT_MACHINE)
                               : replay_new(arena, printed->source, INHERIT_KAFKA_SETTINGS);
    choose_topic(intake, session, command, &replay);
    replay_set(arena, &replay, "duration", "%.0fms", ceil(printed->duration_s * 1000));
    replay_set(arena, &replay, "warmup", "0");
    replay_set(arena, &replay, "producers.application", "perf-test");
    replay_set(arena, &replay, "producers.record_size", "%.0f", printed->record_bytes);
    return replay;
}

static void follow_payload(struct intake *intake, const struct command_line *command,
                           struct replay *replay)
{
    struct arena *arena = intake->reading.arena;
    if (!command_option(command, "payload-file") && !command_option(command, "payload-monotonic"))
        return;
    replay_set(arena, replay, "producers.record_time", "0");
    const char *path = command_file(&intake->reading, command, "payload-file",
                                    "its records are assumed to compress as random letters do");
    if (path)
        replay_set(arena, replay, "producers.sample", "%s", path);
}

static void follow_transactions(struct arena *arena, const struct command_line *command,
                                struct replay *replay)
{
    if (command_option(command, "transactional-id") ||
        command_option(command, "transaction-duration-ms"))
        replay_set(arena, replay, "producers.transactional.id", "perf-test");
    replay_set(arena, replay, "producers.commit_every", "%sms",
               option_or(command, "transaction-duration-ms", TRANSACTION_MS));
}

struct replay replay_producer_test(struct intake *intake, const struct session *session,
                                   const struct printed *printed)
{
    struct arena *arena = intake->reading.arena;
    const struct command_line *command = &session->producer;
    struct replay replay = begin_replay(intake, session, command, printed);
    gather_properties(&intake->reading, command, replay.producer_properties);
    follow_payload(intake, command, &replay);
    follow_transactions(arena, command, &replay);
    if (g_ascii_strcasecmp(option_or(command, "key-distribution", "none"), "none") != 0)
        replay_set(arena, &replay, "producers.keys", "uniform");

    double rate = command_number(&intake->reading, command, "throughput");
    if (isnan(rate))
        rate = guess_throttle(printed->records / printed->duration_s, printed->record_bytes,
                              printed->median_latency_ms);
    /* People also lift the limit with a rate that cannot be reached. */
    if (rate > 0 && printed->records / printed->duration_s > rate * LEAST_SHARE_IF_THROTTLED)
        replay_set(arena, &replay, "producers.rate", "%.15g", rate);
    else
        replay_set(arena, &replay, "producers.rate", "max");
    return replay;
}

/* It reads what is in the log, in the batches that the latest producer of its topic made. */
struct replay replay_consumer_test(struct intake *intake, const struct session *session,
                                   const struct printed *printed)
{
    struct arena *arena = intake->reading.arena;
    const struct command_line *command = &session->consumer;
    struct replay replay = begin_replay(intake, session, command, printed);
    replay.group_count = 1;
    gather_properties(&intake->reading, command, replay.consumer_properties);
    if (g_strcmp0(command_option(command, "topic"), command_option(&session->producer, "topic")) ==
        0)
        gather_properties(&intake->reading, &session->producer, replay.producer_properties);
    replay_set(arena, &replay, "producers.rate", "max");
    replay_set(arena, &replay, "producers.start", "365d");
    replay_set(arena, &replay, arena_printf(arena, "topics.%s.backlog", replay.topic), "%.0f",
               printed->records);
    replay_set(arena, &replay, "consumers.cold_start", "%gs", ns_to_s(PERF_TEST_COLD_START_NS));
    replay_set(arena, &replay, "consumers.receive.buffer.bytes", "%s",
               option_or(command, "socket-buffer-size", CONSUMER_SOCKET_BUFFER_BYTES));
    replay_set(arena, &replay, "consumers.max.partition.fetch.bytes", "%s",
               option_or(command, "fetch-size", CONSUMER_FETCH_BYTES));
    return replay;
}
