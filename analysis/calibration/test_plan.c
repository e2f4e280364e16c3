#include "analysis/calibration/test_plan.h"

#include <math.h>

#include "analysis/calibration/predictor.h"
#include "analysis/format.h"
#include "scenarios/reader/measured/replay.h"

#define TOPIC "brokersim-test"
#define RUN_S 30
#define LONGEST_RUN_S 600
/* Times the dirty data that Linux allows, so that the disks set the pace for most of a run. */
#define DIRTY_LIMITS_WRITTEN 3

struct test {
    const char *purpose;
    double record_bytes, records_per_s; /* INFINITY for no throttle */
    const char *properties;
    bool fills_disks, is_consumed;
};

enum { MOST_TESTS = 8, MOST_PARTITIONS = 120 };

static double two_digits(double number)
{
    return fmax(round(to_digits(number, 2)), 1);
}

static struct test own_traffic(struct arena *arena, const struct producer_spec *producer)
{
    const char *acks = (const char *[]){"all", "0", "1"}[producer->acks - ACKS_ALL];
    double rate = producer->records_per_s / (double)producer->count;
    return (struct test){
        "Records and batches like the scenario's own",
        fmax(round(distribution_mean(&producer->record_bytes)), 1),
        isinf(rate) ? rate : two_digits(fmax(rate, 100)),
        .properties = arena_printf(
            arena, "acks=%s linger.ms=%" G_GINT64_FORMAT " batch.size=%" G_GINT64_FORMAT, acks,
            producer->linger_ns / NS_PER_MS, producer->batch_size_bytes),
    };
}

/* Like the first producer's. More partitions than this show nothing more of the hardware. */
static struct topic_spec test_topic(const struct spec *spec)
{
    struct topic_spec topic = spec->topics[spec->producers->topics[0]];
    topic.partitions = MIN(topic.partitions, MOST_PARTITIONS);
    return topic;
}

static size_t choose_tests(struct arena *arena, const struct spec *spec, struct test *tests)
{
    size_t count = 0;
    tests[count++] = (struct test){"Lone small requests: the round trip", 100, 200,
                                   .properties = "acks=1 linger.ms=0"};
    tests[count++] = own_traffic(arena, spec->producers);
    tests[count++] =
        (struct test){"Tiny batches: the brokers' CPU", 100, INFINITY,
                      .properties = "acks=1 linger.ms=0 batch.size=1024 buffer.memory=1048576"};
    tests[count++] =
        (struct test){"Small records in large batches: the clients' CPU", 100, INFINITY,
                      "acks=1 linger.ms=10 batch.size=262144", .is_consumed = true};
    tests[count++] = (struct test){"Large records: network and disks", 10000, INFINITY,
                                   "acks=all linger.ms=10 batch.size=524288", .fills_disks = true};
    if (test_topic(spec).replication_factor > 1)
        tests[count++] = (struct test){"Lone small requests, replicated: the way between brokers",
                                       100, 200, .properties = "acks=all linger.ms=0"};
    return count;
}

/* NULL if the scenario's limits do not allow the test. */
static struct scenario *scenario_of(struct arena *arena, const struct scenario *cluster,
                                    const struct test *test)
{
    struct replay replay = replay_new(arena, "", INHERIT_MACHINE);
    struct topic_spec topic = test_topic(&cluster->spec);
    replay.topic = TOPIC;
    replay_set(arena, &replay, "topics.partitions", "%" G_GINT64_FORMAT, topic.partitions);
    replay_set(arena, &replay, "topics.replication_factor", "%" G_GINT64_FORMAT,
               topic.replication_factor);
    if (topic.log.flush_messages < SIM_NEVER)
        replay_set(arena, &replay, "topics.flush.messages", "%" G_GINT64_FORMAT,
                   topic.log.flush_messages);
    replay_set(arena, &replay, "duration", "%ds", RUN_S);
    replay_set(arena, &replay, "warmup", "0");
    replay_set(arena, &replay, "producers.application", "perf-test");
    replay_set(arena, &replay, "producers.record_size", "%.0f", test->record_bytes);
    replay_set(arena, &replay, "producers.rate", isinf(test->records_per_s) ? "max" : "%.0f",
               test->records_per_s);
    g_auto(GStrv) sets = g_strsplit(test->properties, " ", -1);
    return scenario_read_text(cluster->resolved_text, "",
                              &(struct scenario_overrides){.sets = sets, .replay = &replay}, NULL);
}

static double bytes_to_fill_disks(const struct spec *spec, const struct topic_spec *topic)
{
    double bytes = 0;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        bytes += (double)spec->broker_entries[i].initial_count *
                 (double)spec->broker_entries[i].virtual_memory.dirty_limit_bytes;
    return DIRTY_LIMITS_WRITTEN * bytes / (double)topic->replication_factor;
}

/* Kafka 4.2 gave its tools the same names for the same options. */
struct spelling {
    const char *producer_servers, *consumer_records;
    const char *producer_config, *consumer_config, *topics_config;
};

#define SERVERS "--bootstrap-server \"$BOOTSTRAP\""
#define CONFIG(option) (is_secured ? " --" option " client.properties" : "")

static struct spelling spelling_for(const struct spec *spec)
{
    bool is_secured = spec->producers->host.tls || spec->broker_entries->host.tls;
    if (spec->producers->kafka_version >= KAFKA_VERSION(4, 2))
        return (struct spelling){SERVERS " --command-property", "num-records",
                                 CONFIG("command-config"), CONFIG("command-config"),
                                 CONFIG("command-config")};
    return (struct spelling){"--producer-props \"bootstrap.servers=$BOOTSTRAP\"", "messages",
                             CONFIG("producer.config"), CONFIG("consumer.config"),
                             CONFIG("command-config")};
}

static void append_test(GString *script, const struct spelling *spelling, const struct test *test,
                        double records, double seconds)
{
    g_string_append_printf(script,
                           "\n# %s (%s, %s)\n"
                           "kafka-producer-perf-test.sh --topic " TOPIC " --num-records %.0f \\\n"
                           "  --record-size %.0f --throughput %.0f%s \\\n  %s \\\n  %s\n",
                           test->purpose, format_rough_duration(seconds).text,
                           format_bytes(two_digits(records * test->record_bytes)).text, records,
                           test->record_bytes,
                           isinf(test->records_per_s) ? -1 : test->records_per_s,
                           spelling->producer_config, spelling->producer_servers, test->properties);
    if (test->is_consumed)
        g_string_append_printf(script,
                               "kafka-consumer-perf-test.sh --topic " TOPIC " --%s %.0f \\\n"
                               "  " SERVERS "%s\n",
                               spelling->consumer_records, records, spelling->consumer_config);
}

static GString *begin_script(const struct spelling *spelling, const struct topic_spec *topic)
{
    GString *script = g_string_new(NULL);
    g_string_printf(
        script,
        "#!/bin/sh\n"
        "# These load a cluster to its limit, so pick one that serves nobody. Run them\n"
        "# where your clients run, with Kafka's bin folder in PATH:\n"
        "#   BOOTSTRAP=HOST:9092 sh perf-tests.sh 2>&1 | tee results.txt\n"
        "# Then: brokersim calibrate SCENARIO.cfg results.txt -o calibrated.cfg\n"
        "set -eux\n\n"
        "kafka-topics.sh --create --topic " TOPIC " \\\n"
        "  --partitions %" G_GINT64_FORMAT " --replication-factor %" G_GINT64_FORMAT " \\\n",
        topic->partitions, topic->replication_factor);
    if (topic->log.flush_messages < SIM_NEVER)
        g_string_append_printf(script, "  --config flush.messages=%" G_GINT64_FORMAT " \\\n",
                               topic->log.flush_messages);
    g_string_append_printf(script, "  " SERVERS "%s\n", spelling->topics_config);
    return script;
}

static void ignore_progress(G_GNUC_UNUSED void *context, G_GNUC_UNUSED double simulations)
{
}

char *test_plan_for(const struct scenario *cluster, size_t jobs)
{
    const struct spec *spec = &cluster->spec;
    const struct topic_spec topic = test_topic(spec);
    struct arena arena = {0};
    struct test tests[MOST_TESTS];
    struct measured_run runs[MOST_TESTS];
    struct query queries[MOST_TESTS];
    size_t count = 0;
    for (size_t i = 0, chosen = choose_tests(&arena, spec, tests); i < chosen; i++) {
        tests[count] = tests[i];
        runs[count] =
            (struct measured_run){.source = "",
                                  .figure_count = 1,
                                  .figures = {{.metric = metric_find("produced_records_per_s")}},
                                  .scenario = scenario_of(&arena, cluster, &tests[i])};
        queries[count] = (struct query){.run = count, .seed = spec->seed};
        count += runs[count].scenario != NULL;
    }
    g_autoptr(predictor_handle) predictor =
        predictor_new(runs, count, jobs, &(struct progress){ignore_progress, NULL});
    predictor_answer(predictor, queries, count);

    const struct spelling spelling = spelling_for(spec);
    GString *script = begin_script(&spelling, &topic);
    for (size_t i = 0; i < count; i++) {
        double records_per_s = queries[i].prediction->values[0];
        double records = RUN_S * records_per_s;
        double filling = bytes_to_fill_disks(spec, &topic) / tests[i].record_bytes;
        if (tests[i].fills_disks && filling < LONGEST_RUN_S * records_per_s)
            records = fmax(records, filling);
        if (records_per_s > 0)
            append_test(script, &spelling, &tests[i], two_digits(records),
                        two_digits(records) / records_per_s);
        scenario_free(runs[i].scenario);
    }
    g_string_append_printf(script,
                           "\nkafka-topics.sh --delete --topic " TOPIC " \\\n  " SERVERS "%s\n",
                           spelling.topics_config);
    arena_clear(&arena);
    return g_string_free(script, FALSE);
}
