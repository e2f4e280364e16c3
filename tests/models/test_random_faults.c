/* Seeded random clusters, settings and faults. The models themselves end a run in which the ledger
 * does not add up, the high watermark passes the log of a replica that may lead, or a consumer is
 * handed what lies above it. */
#include <string.h>

#include "tests/models/random_text.h"
#include "tests/models/runs.h"

#define ANY_BROKER "broker = <1|2|3>;"
#define A_WHILE "for = <1ms|40ms|1s|5s|12s|35s>;"

/* The first few befall one broker. */
enum { SINGLE_FAULTS = 5 };
static const char *const faults[] = {
    "action = <crash|stop>;" ANY_BROKER A_WHILE,
    "action = <crash|stop|pause|isolate>;" ANY_BROKER A_WHILE,
    "action = power_loss;" ANY_BROKER A_WHILE,
    "action = fail_disk;" ANY_BROKER A_WHILE,
    "action = slow; resource = <disk|network|cpu>; factor = <10|3000>;" ANY_BROKER A_WHILE,
    "action = <crash|stop|pause|isolate|power_loss>; zone = <a|b|c>;" A_WHILE,
    "action = <crash|stop|pause|isolate>; controller = true;" A_WHILE,
    "action = <crash|stop|pause>; broker = all;" A_WHILE,
    "action = rolling_restart; batch = <1|1|2>; down = <1ms|3s>; gap = <0|2s>; kill = "
    "<true|false>; wait_for_isr = <true|false>;",
    "action = scale; broker = all; count = <3|4|6>; <|throttle = 2MB/s;>",
    "action = reassign; <|topic = t;> <|throttle = 2MB/s;>",
    "action = reassign; plan = ({ topic = t; partition = 0; replicas = [<3, 1|2, 3, 1|1, 2|3, 2, "
    "1>]; });",
    "action = <crash|stop|pause>; <consumer = g-1|consumer = g-2|group = g>;" A_WHILE,
    "action = rewind; group = g; by = 5s;",
};

static void append_cluster(GString *text, struct stream *stream)
{
    append_choices(text, stream,
                   "kafka_version = \"<3.4|3.9|4.0|4.1|4.3>\"; network = { rtt = <0.2ms|20ms>; "
                   "cross_zone_rtt = <1ms|30ms>; };\n"
                   "brokers = { count = <3|3|4|5>; zones = [a, b, c]; disks.count = <1|2>; "
                   "startup_time = <1ms|2s>;\n"
                   "  replica.lag.time.max.ms = <2000|30000>; <|broker.session.timeout.ms = 3000; "
                   "broker.heartbeat.interval.ms = 500;>\n"
                   "  leader.imbalance.check.interval.seconds = <5|300>; num.replica.fetchers = "
                   "<1|3>; <|||controlled.shutdown.enable = false;>\n"
                   "  <|||unclean.leader.election.enable = true;> min.insync.replicas = <1|2|2>; "
                   "offsets.topic.num.partitions = 3;\n"
                   "  transaction.state.log.num.partitions = 2; log.retention.check.interval.ms = "
                   "2000; log.cleaner.backoff.ms = 2000;\n"
                   "  <|replica.selector.class = RackAwareReplicaSelector;> };\n"
                   "topics = ({ name = t; partitions = <1|2|7>; replication_factor = <1|2|3|3>; "
                   "<||backlog = 2000;>\n"
                   "  <||||segment.ms = 1000; retention.ms = 3000;|segment.ms = 1000; "
                   "cleanup.policy = compact; delete.retention.ms = 3000;> },\n"
                   "  { name = out; partitions = 2; replication_factor = 3; });\n");
}

static void append_clients(GString *text, struct stream *stream)
{
    append_choices(
        text, stream,
        "producers = ({ name = p; topic = t; count = <1|2>; zones = [b, c];\n"
        "  rate = <5|100|100|600>; stop = 70s; linger.ms = <0|20>; record_size = <100|2000>;\n"
        "  keys = { distribution = zipf; count = 50; }; <|||compression.type = lz4;>\n"
        "  <|tombstone_share = 0.3;>\n"
        "  <|||acks = 0;|acks = 1;|enable.idempotence = false;|transactional.id = x;|"
        "client = librdkafka; enable.idempotence = false;|"
        "client = librdkafka; enable.idempotence = true;|"
        "request.timeout.ms = 2000; delivery.timeout.ms = 6000;> },\n"
        "  { name = probe; topic = t; rate = 20; start = 550s; stop = 560s; keys = uniform;\n"
        "  <|transactional.id = y;> });\n"
        "consumers = ({ name = sink; topic = out; isolation.level = read_committed;\n"
        "  fetch.max.wait.ms = 3000; },\n"
        "  { name = g; count = 2; topic = t; zones = [a, b, c]; <|client.rack = own;>\n"
        "  <|client = librdkafka;|commit = sync;|commit = async;|forward_to = out;|"
        "forward_to = out; commit = transaction;> auto.offset.reset = earliest;\n"
        "  static_membership = <true|false>; <|isolation.level = read_committed;>\n"
        "  processing_time = <0ms|2ms>; workers = <0|0|3>;\n");
    append_choices(text, stream,
                   strstr(text->str, "\"3.")
                       ? "  <|partition.assignment.strategy = \"cooperative-sticky\";> });\n"
                       : "  <|partition.assignment.strategy = "
                         "\"cooperative-sticky\";|group.protocol = consumer;> });\n");
}

/* Faults begin within 40 s, some close together, and all heal. The probe writes long after. */
static char *random_scenario(uint64_t seed)
{
    struct stream stream = stream_at(seed, 2);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "seed = %d; duration = 600s; warmup = 500s; tick = 2s;\n", (int)seed);
    append_cluster(text, &stream);
    append_clients(text, &stream);
    bool is_single = seed % 4 == 0;
    g_string_append(text, is_single ? "# one failure\nevents = (\n" : "events = (\n");
    if (!is_single)
        append_choices(
            text, &stream,
            "<|||  { at = 9s; action = add_partitions; topic = t; partitions = 8; },\n>");
    for (int i = is_single ? 0 : stream_below(&stream, 7); i >= 0; i--) {
        g_string_append_printf(text, "  { at = %dms; ",
                               stream_below(&stream, 14) * 3000 + stream_below(&stream, 60));
        append_choices(
            text, &stream,
            faults[stream_below(&stream, is_single ? SINGLE_FAULTS : G_N_ELEMENTS(faults))]);
        g_string_append(text, i ? " },\n" : " });\n");
    }
    return g_string_free(text, FALSE);
}

static bool says(const char *scenario, const char *pattern)
{
    return g_regex_match_simple(pattern, scenario, 0, 0);
}

static double of_topic(const struct results *run, const char *metric)
{
    return of_entity(run, SCOPE_TOPIC, "t", metric);
}

/* Only a replica that forgets, or a leader that never had them, loses replicated records. */
static bool may_lose(const char *scenario)
{
    if (says(scenario, "acks = [01]"))
        return true;
    if (says(scenario, "one failure") && says(scenario, "min.insync.replicas = 2") &&
        !says(scenario, "replication_factor = 1"))
        return false;
    return says(scenario, "power_loss|fail_disk|unclean");
}

/* Some scenarios offer more than their producer can ever send. */
static bool is_overloaded_anyway(const char *scenario)
{
    g_autoptr(GString) text = g_string_new_len(scenario, strstr(scenario, "events = (") - scenario);
    g_string_replace(text, "warmup = 500s", "warmup = 1s", 1);
    RESULTS calm = simulate("%s", text->str);
    return of_cluster(calm, "produce_latency_max_ms") > 60000;
}

static const char *broken_promise(const char *scenario, const struct results *run)
{
    bool is_idempotent = !says(scenario, "acks = [01]|idempotence = false");
    if (is_idempotent &&
        of_topic(run, "records_duplicated") + of_topic(run, "records_reordered") > 0)
        return "idempotence left duplicates or reordering";
    if (!may_lose(scenario) && of_cluster(run, "records_lost") > 0)
        return "acks=all lost records";
    if (says(scenario, "one failure") &&
        !says(scenario, "timeout.ms = 6000|transactional.id = x") &&
        of_cluster(run, "records_failed") > 0 && !is_overloaded_anyway(scenario))
        return "records expired, though the fault was far shorter than delivery.timeout.ms";
    bool reads_all = !may_lose(scenario) && is_idempotent &&
                     !says(scenario, "retention.ms|compact|backlog|transactional.id = x");
    double processed = of_entity(run, SCOPE_GROUP, "g", "records_processed") +
                       of_entity(run, SCOPE_GROUP, "g", "records_skipped");
    if (reads_all && (processed < of_topic(run, "records_acked") ||
                      processed > of_topic(run, "records_acked") + of_topic(run, "records_failed")))
        return "the group did not get just what was written";
    return NULL;
}

static const char *broken_recovery(const struct results *run)
{
    if (of_cluster(run, "under_replicated_s") + of_cluster(run, "offline_s") +
                of_cluster(run, "no_controller_s") >
            0 ||
        of_cluster(run, "ailing_partitions") > 0)
        return "the cluster did not recover";
    if (of_cluster(run, "reassigning_partitions") > 0 ||
        !isnan(event_time_s(run, "rolling_restart_unfinished", 0)))
        return "an operation did not finish";
    if (of_cluster(run, "records_pending") > 0)
        return "records were left pending";
    if (of_entity(run, SCOPE_PRODUCER, "probe", "records_acked") !=
        of_entity(run, SCOPE_PRODUCER, "probe", "records_offered"))
        return "a new producer could not write";
    if (of_cluster(run, "rebalances") > 0 || of_cluster(run, "paused_partition_s") > 0)
        return "a group did not settle";
    if (of_cluster(run, "unread_end_records") > 0)
        return "records were left unread";
    return NULL;
}

static const char *broken_property(const char *scenario)
{
    RESULTS run = simulate("%s", scenario);
    const char *broken = broken_promise(scenario, run);
    return broken ? broken : broken_recovery(run);
}

static void a_cluster_keeps_its_promises_and_recovers(G_GNUC_UNUSED void **state)
{
    check_random_scenarios(300, random_scenario, broken_property);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cluster_keeps_its_promises_and_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
