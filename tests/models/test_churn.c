/* Seeded random churn under every protocol. The ledger itself ends a run in which a partition has
 * two owners in one generation. */
#include <string.h>

#include "tests/models/random_text.h"
#include "tests/models/runs.h"

static const char *const protocols[] = {
    "partition.assignment.strategy = <range|roundrobin|sticky>;",
    "partition.assignment.strategy = \"cooperative-sticky\";",
    "group.protocol = consumer; group.remote.assignor = <uniform|range>;",
    "client = librdkafka; topic.metadata.refresh.interval.ms = 20000;"
    "<session.timeout.ms = 10000;|session.timeout.ms = 10000; partition.assignment.strategy = "
    "\"cooperative-sticky\";|group.protocol "
    "= consumer;>",
};

static const char *const changes[] = {
    "action = <crash|stop|pause>; <consumer = g-1|consumer = g-2|consumer = g-3|group = g>; for = "
    "<1ms|30ms|2s|10s|50s>;",
    "action = <crash|stop|pause>; consumer = <g-1|g-2|g-3>; for = <5ms|1s|4s>;",
    "action = scale; group = g; count = <1|2|4|9>; <|for = 3s;>",
    "action = rolling_restart; group = g; batch = <1|2>; down = <1ms|2s>; gap = <1ms|3s>; kill = "
    "<true|false>;",
    "action = rewind; group = g; by = <1s|1m>;",
    "action = set; group = g; for = 5s; values = { <processing_time = 50ms|slow_record_every = 40; "
    "slow_record_time = 12s>; };",
    "action = pause; broker = <1|2|3>; for = <100ms|1500ms>;",
};

/* Records and churn end by 40 s, and the last 100 s are for showing that the group is at rest. */
static char *random_scenario(uint64_t seed)
{
    struct stream stream = stream_at(seed, 1);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "seed = %d; duration = 400s; warmup = 300s; tick = 20s;\n", (int)seed);
    append_choices(
        text, &stream,
        "kafka_version = \"<4.0|4.2|4.3>\"; network = { rtt = <0.2ms|20ms>; };\n"
        "brokers = { zones = [a, b, c]; log.retention.check.interval.ms = 2000;\n"
        "  <|replica.selector.class = RackAwareReplicaSelector;> };\n"
        "topics = ({ name = t; count = <1|3>; partitions = <1|2|7>; replication_factor = <1|3>;\n"
        "  <||segment.ms = 1000; retention.ms = 3000;> }, { name = out; partitions = 2; });\n"
        "producers = { name = p; topic = t; rate = <5|100>; keys = uniform; stop = 40s; "
        "metadata.max.age.ms = 5000; };\n"
        "consumers = ({ name = sink; topic = out; isolation.level = read_committed; },\n"
        "  { name = g; count = 3; topic = t; zones = [a, b, c]; <|client.rack = own;>\n"
        "  <commit = auto;|commit = sync;|commit = async;|commit = sync; commit_after = poll;|\n"
        "   forward_to = out;|forward_to = out; commit = sync;|forward_to = out; commit = "
        "transaction;>\n"
        "  static_membership = <true|false>; <|new_group = true;> auto.offset.reset = "
        "<earliest|latest>;\n"
        "  max.poll.interval.ms = <10000|60000>; metadata.max.age.ms = 20000; processing_time = "
        "<0ms|3ms>;\n"
        "  workers = <0|0|3>; revoke_time = <0ms|700ms>; startup_time = <0s|{ distribution = "
        "uniform; min = 0s; max = 3s; }>;\n  ");
    append_choices(text, &stream, protocols[seed % G_N_ELEMENTS(protocols)]);
    append_choices(
        text, &stream,
        " });\nevents = (<|{ at = 9s; action = add_partitions; topic = t; partitions = 8; },>\n");
    for (int i = stream_below(&stream, 10); i >= 0; i--) {
        g_string_append_printf(text, "  { at = %dms; ",
                               stream_below(&stream, 20) * 2000 + stream_below(&stream, 30));
        append_choices(text, &stream, changes[stream_below(&stream, G_N_ELEMENTS(changes))]);
        g_string_append(text, i ? " },\n" : " });\n");
    }
    return g_string_free(text, FALSE);
}

static double of_group(const struct results *run, const char *metric)
{
    return of_entity(run, SCOPE_GROUP, "g", metric);
}

static const char *broken_property(const char *scenario)
{
    RESULTS run = simulate("%s", scenario);
    double processed = of_group(run, "records_processed"),
           skipped = of_group(run, "records_skipped");
    double written = of_entity(run, SCOPE_PRODUCER, "p", "records_acked");
    double expired = of_group(run, "records_expired_unread");
    if (of_group(run, "rebalances") > 0 || of_group(run, "paused_partition_s") > 0)
        return "the group did not settle";
    if (of_group(run, "assigned_partitions") +
            of_entity(run, SCOPE_GROUP, "sink", "assigned_partitions") !=
        (double)run->scopes[SCOPE_PARTITION].entities->len)
        return "not every partition has exactly one owner";
    if (of_group(run, "unread_end_records") > 0)
        return "records were left unread";
    if (processed + skipped + expired != written)
        return "processed, skipped and expired records do not add up to those written";
    if (strstr(scenario, "transaction") && !strstr(scenario, "rewind") &&
        !strstr(scenario, "retention.ms") && skipped == 0 &&
        of_entity(run, SCOPE_GROUP, "sink", "records_processed") != written)
        return "transactions did not forward each record once";
    return NULL;
}

static void a_group_settles_and_accounts_for_every_record(G_GNUC_UNUSED void **state)
{
    check_random_scenarios(200, random_scenario, broken_property);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_settles_and_accounts_for_every_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
