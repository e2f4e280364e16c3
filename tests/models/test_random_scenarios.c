/* Seeded random clusters, settings and churn. The models also check their own invariants, and
 * count each pending record where it is. Set BROKERSIM_TRIALS to run more. */
#include <string.h>

#include "tests/models/random_text.h"
#include "tests/models/runs.h"

static const char *const troubles[] = {
    " action = <crash|stop|pause>; <consumer = g-1|consumer = g-2|group = g>; for = "
    "<1ms|30ms|2s|10s>; },\n",
    " action = <crash|stop|pause>; producer = <p|p-1>; for = <1ms|30ms|2s|10s>; },\n",
    " action = pause; broker = <1|2|3>; for = <1ms|100ms|3s>; },\n",
    " action = slow; broker = <1|2>; resource = <cpu|disk|network>; factor = <3|300>; for = 2s; "
    "},\n",
};

/* Traffic and trouble end by 30 s, which leaves time to recover. */
static char *random_scenario(uint64_t seed)
{
    struct stream stream = stream_at(seed, 0);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "seed = %d; duration = 150s; warmup = 2.5s;\n", (int)seed);
    append_choices(
        text, &stream,
        "kafka_version = \"<3.0|3.9|4.0|4.2>\";\n"
        "network = { rtt = <1us|0.2ms|5ms>; cross_zone_rtt = <1ms|20ms>; };\n"
        "brokers = { count = <3|4>; zones = [<a|a, b|a, b, c>]; cores = <1|8>;\n"
        "  num.network.threads = <1|3>; num.io.threads = <1|8>; queued.max.requests = <1|500>;\n"
        "  num.replica.fetchers = <1|3>; replica.fetch.max.bytes = <20000|1048576>;\n"
        "  replica.fetch.min.bytes = <1|1|5000>; replica.fetch.wait.max.ms = <100|500>;\n"
        "  <|tls = true;> <|heap = 2MB; gc_pause = 30ms;> <|producer_byte_rate = 20000;> "
        "<|||consumer_byte_rate = 600000;>\n"
        "  log.retention.check.interval.ms = 2000; <||cpu_governor = ondemand;>\n"
        "  <|replica.selector.class = RackAwareReplicaSelector;>\n"
        "  offsets.topic.num.partitions = <1|50>; <|memory = 101MB;>\n"
        "  max.incremental.fetch.session.cache.slots = <0|1000>; };\n"
        "topics = { name = t; <|segment.ms = 1000; retention.ms = 3000;> <||flush.messages = 5;>\n"
        "  <|backlog = 300;> <|history = 1m;> <|max.message.bytes = 9000;>"
        "  count = <1|1|3>; partitions = <1|2|7>; replication_factor = <1|2|3>; "
        "};\n"
        "producers = { name = p; <||client = librdkafka; batch.num.messages = 7;|client = "
        "librdkafka; queue.buffering.max.messages = 40;>\n"
        "  count = <1|3>; topic = t; stop = 30s;\n"
        "  rate = <3|50|200|{ shape = ramp; from = 200; to = 0; over = 25s; }>;\n"
        "  compression.type = <none|none|zstd>; \n"
        "  <acks = 0;|acks = 1;|acks = all; enable.idempotence = true;|acks = 1; on_failure = "
        "resend;|acks = all; on_failure "
        "= resend;|"
        "acks = all; transactional.id = x; commit_every = 20ms;|"
        "acks = all; transactional.id = x; commit_every = 2s; transaction.timeout.ms = 2500;>\n"
        "  arrivals = <poisson|even|{ shape = bursts; every = 5s; for = 1s; }>;"
        " send = <async|async|sync>;\n"
        "  record_size = <0|100|3000|{ distribution = lognormal; median = 500; p99 = 40000; }>;\n"
        "  linger.ms = <0|5|100>; batch.size = <0|1000|16384>; buffer.memory = <40000|32MiB>;\n"
        "  max.block.ms = <0|10|60000>; max.in.flight.requests.per.connection = <1|5>;\n"
        "  <|send.buffer.bytes = 4096;> <|delivery.timeout.ms = 150; request.timeout.ms = 50;> };\n"
        "<||producers.keys = uniform;|producers.keys = { distribution = zipf; count = 50; };|"
        "producers.keys = { distribution = zipf; count = 50; }; topics.max.compaction.lag.ms = 500;"
        " topics.cleanup.policy = [compact, delete]; brokers.log.cleaner.backoff.ms = 300;>\n"
        "consumers = { name = g; count = 3; topics = [t]; commit = <auto|sync|async>;\n"
        "  static_membership = <true|false>; <|new_group = true;> session.timeout.ms = 6000;\n"
        "  heartbeat.interval.ms = <500|3000>; max.poll.interval.ms = <6000|300000>;\n"
        "  processing_time = <0ms|1ms|{ distribution = exponential; mean = 4ms; }>;\n"
        "  <||client.rack = own;> workers = <0|0|2>; <||client = librdkafka;>\n"
        "  partition.assignment.strategy = <range|roundrobin|\"cooperative-sticky\">;\n"
        "  isolation.level = <read_committed|read_uncommitted>;\n"
        "  max.poll.records = <100|500>; fetch.min.bytes = <1|1|50000>;\n"
        "  max.partition.fetch.bytes = <200000|1048576>; };\n"
        "events = (\n");
    for (int i = stream_below(&stream, 8); i > 0; i--) {
        g_string_append_printf(text, "  { at = %dms;",
                               stream_below(&stream, 10) * 2000 + stream_below(&stream, 3));
        append_choices(text, &stream, troubles[stream_below(&stream, G_N_ELEMENTS(troubles))]);
    }
    append_choices(text, &stream,
                   "  { at = <1s|6s|20s>; action = scale; group = g; count = <1|3|5>; });\n");
    return g_string_free(text, FALSE);
}

static bool summaries_match(const struct results *a, const struct results *b)
{
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct metric_table *table = &a->scopes[scope].summary;
        size_t bytes = table->entity_count * table->column_count * sizeof(double);
        if (bytes && memcmp(table->values, b->scopes[scope].summary.values, bytes) != 0)
            return false;
    }
    return true;
}

static const char *broken_property(const char *scenario)
{
    RESULTS run = simulate("%s tick = 10s;", scenario);
    RESULTS other_tick = simulate("%s tick = 700ms;", scenario);
    if (!summaries_match(run, other_tick))
        return "the tick changed the summary";
    if (of_cluster(run, "records_offered") !=
        of_cluster(run, "records_acked") + of_cluster(run, "records_failed") +
            of_cluster(run, "records_refused") + of_cluster(run, "records_pending"))
        return "the ledger does not add up";
    if (of_cluster(run, "records_lost") > 0 && !strstr(scenario, "acks = 0"))
        return "acknowledged records were lost with no broker at fault";
    if (of_cluster(run, "records_aborted") > 0 && !strstr(scenario, "transactional"))
        return "records were aborted without transactions";
    if ((strstr(scenario, "idempotence") || strstr(scenario, "transactional")) &&
        of_cluster(run, "records_duplicated") + of_cluster(run, "records_reordered") > 0)
        return "an idempotent producer's records were duplicated or reordered";
    if (of_cluster(run, "idle_consumers") == of_cluster(run, "live_consumers"))
        return "the group did not settle";
    bool still_sending = of_cluster(run, "records_pending") > 0;
    if (!still_sending && of_cluster(run, "unread_age_end_ms") > 2000)
        return "records were left unread";
    return NULL;
}

static void random_scenarios_keep_the_invariants(G_GNUC_UNUSED void **state)
{
    check_random_scenarios(100, random_scenario, broken_property);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenarios_keep_the_invariants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
