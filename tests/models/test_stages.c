/* The stages of latency: they add up, change nothing, and each is what theory says. */
#include "scenarios/reader/scenario.h"
#include "tests/models/runs.h"

#define BASE                                                               \
    "duration = 14s; warmup = 5s;"                                         \
    "brokers = { count = 3; offsets.topic.num.partitions = 1;"             \
    "            group.initial.rebalance.delay.ms = 0; };"                 \
    "topics = { name = t; partitions = 3; replication_factor = 3; };"      \
    "producers = { name = p; topic = t; rate = 300; record_size = 200; };" \
    "consumers = { name = g; topics = [t]; };"

/* `sets` are as for --set, parted by '|'. */
static struct results *play(const char *text, const char *sets, bool is_traced)
{
    g_auto(GStrv) words = g_strsplit(sets, "|", -1);
    g_autoptr(GError) error = NULL;
    struct scenario *scenario =
        scenario_read_text(text, "scenario", &(struct scenario_overrides){.sets = words}, &error);
    if (!scenario)
        g_error("%s", error->message);
    struct results *results =
        (is_traced ? cluster_trace : cluster_simulate)(&scenario->spec, 1, NULL);
    scenario_free(scenario);
    return results;
}

static struct results *trace(const char *sets)
{
    return play(BASE, sets, true);
}

static const struct breakdown *breakdown_of(const struct results *results, enum path path,
                                            const char *entity)
{
    for (guint i = 0; i < results->breakdowns->len; i++) {
        const struct breakdown *found = &g_array_index(results->breakdowns, struct breakdown, i);
        if (found->path == path && g_str_equal(found->entity, entity))
            return found;
    }
    g_error("no breakdown for %s", entity);
}

static void assert_stage(const struct results *results, enum path path, enum stage stage,
                         double expected_ms, double share)
{
    assert_near(stage_words[stage].name, breakdown_of(results, path, "cluster")->average_ms[stage],
                expected_ms, share * expected_ms);
}

static void assert_same_summaries(const struct results *a, const struct results *b)
{
    assert_int_equal(a->kernel_events, b->kernel_events);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        for (guint i = 0; i < a->scopes[scope].entities->len; i++)
            assert_memory_equal(metric_table_row(&a->scopes[scope].summary, 0, i),
                                metric_table_row(&b->scopes[scope].summary, 0, i),
                                a->scopes[scope].columns->len * sizeof(double));
}

static void assert_totals(const struct results *results, enum path path, const char *what)
{
    const struct breakdown *all = breakdown_of(results, path, "cluster");
    g_autofree char *mean = g_strconcat(path_names[path], "_latency_avg_ms", NULL);
    g_autofree char *p99 = g_strconcat(path_names[path], "_latency_p99_ms", NULL);
    g_autofree char *most = g_strconcat(path_names[path], "_latency_max_ms", NULL);
    assert_near(what, stages_total_ms(all->average_ms), of_cluster(results, mean),
                0.01 * of_cluster(results, mean));
    assert_between(what, stages_total_ms(all->slowest_ms), 0.97 * of_cluster(results, p99),
                   1.03 * of_cluster(results, most));
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        assert_true(all->average_ms[stage] >= 0 && all->slowest_ms[stage] >= 0);
}

static void check_whole(const char *text, const char *sets)
{
    RESULTS traced = play(text, sets, true);
    RESULTS plain = play(text, sets, false);
    assert_int_equal(plain->breakdowns->len, 0);
    assert_same_summaries(traced, plain);
    assert_totals(traced, PATH_ACKNOWLEDGEMENT, sets);
    assert_totals(traced, PATH_END_TO_END, sets);
    const struct breakdown *failed = breakdown_of_cluster(traced->breakdowns, PATH_FAILURE);
    assert_near(sets, failed ? failed->records : 0, of_cluster(traced, "records_failed"), 1e-6);
}

static void stages_add_up_to_the_runs_own_latency_and_change_nothing(G_GNUC_UNUSED void **state)
{
    static const char *const cases[] = {
        "linger.ms=20|duration=200s", /* the run's own mean is sampled, once in each batch */
        "acks=0",
        "acks=1|keys=uniform|key_size=8",
        "replication_factor=1|send=sync|rate=50",
        "producers.client=librdkafka|consumers.client=librdkafka",
        "processing_time=5ms",
        "backlog=4000|processing_time=2ms",
        "producers.producer_byte_rate=4kB/s|buffer.memory=64KiB",
        "consumers.consumer_byte_rate=10kB/s|duration=30s",
        "transactional.id=x|commit_every=200ms|isolation.level=read_committed",
        "max.message.bytes=2000|batch.size=4000|linger.ms=100|duration=200s",
        "duration=25s|acks=1|events={ at = 6s; action = crash; broker = 2; }",
        "events={ at = 10s; action = rewind; group = g; by = 8s; }",
        "rtt=5ms|events={ at = 8s; action = crash; producer = p; for = 1s; }",
        ("producers.request.timeout.ms=500|delivery.timeout.ms=1000|"
         "events={ at = 6s; action = pause; broker = 2; for = 3s; }"),
        ("on_failure=resend|producers.request.timeout.ms=500|delivery.timeout.ms=1000|"
         "events={ at = 6s; action = pause; broker = 2; for = 3s; }"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_whole(BASE, cases[i]);
}

static void a_pipelines_earlier_hops_are_a_stage(G_GNUC_UNUSED void **state)
{
    static const char pipeline[] =
        "duration = 40s; warmup = 8s; topics = ({ name = t; }, { name = u; });"
        "producers = { name = p; topic = t; rate = 100; arrivals = even; linger.ms = 15; };"
        "consumers = ({ name = g; topics = [t]; forward_to = u; }, { name = h; topics = [u]; });";
    check_whole(pipeline, "");
    RESULTS results = play(pipeline, "", true);
    double first_hop_ms = of_entity(results, SCOPE_GROUP, "g", "e2e_latency_avg_ms");
    assert_near("upstream", breakdown_of(results, PATH_END_TO_END, "h")->average_ms[STAGE_UPSTREAM],
                first_hop_ms, 0.05 * first_hop_ms);
}

/* The first record waits all of the linger L, and the rL that follow it half: (L + rL²/2) over
 * 1 + rL. The slowest 1% are first records. */
static void batching_is_that_of_poisson_arrivals(G_GNUC_UNUSED void **state)
{
    RESULTS results = trace("partitions=1|linger.ms=20|rate=200|duration=100s");
    assert_stage(results, PATH_ACKNOWLEDGEMENT, STAGE_BATCHING, (20 + 4 * 10) / 5.0, 0.02);
    assert_stage(results, PATH_END_TO_END, STAGE_BATCHING, (20 + 4 * 10) / 5.0, 0.02);
    assert_near("slowest", breakdown_of(results, PATH_END_TO_END, "g")->slowest_ms[STAGE_BATCHING],
                20, 0.2);
}

static void a_batch_that_turns_a_record_away_was_batching_until_then(G_GNUC_UNUSED void **state)
{
    RESULTS results = trace("partitions=1|linger.ms=500|rate=10|arrivals=even|record_size=10000");
    assert_stage(results, PATH_ACKNOWLEDGEMENT, STAGE_BATCHING, 100, 0.01);
}

/* A parked fetch is answered, and the next one confirms: a round trip. Either path crosses the
 * network twice. */
static void network_and_replication_take_a_round_trip_each(G_GNUC_UNUSED void **state)
{
    RESULTS results = trace("partitions=1|rtt=40ms|rate=3|arrivals=even|auto.commit.interval.ms="
                            "60000|replica.fetch.wait.max.ms=20000");
    for (enum path path = 0; path <= PATH_END_TO_END; path++) {
        assert_stage(results, path, STAGE_NETWORK, 40, 0.01);
        assert_stage(results, path, STAGE_REPLICATION, 40, 0.02);
        assert_stage(results, path, STAGE_SOCKET, 0, 0);
    }
    assert_stage(results, PATH_ACKNOWLEDGEMENT, STAGE_LOCAL,
                 of_cluster(results, "produce_local_time_avg_ms"), 0.2);
}

/* One request at a time, each synced for S: an M/D/1 queue, whose wait is ρS / 2(1 - ρ). */
static void requests_queue_in_the_socket_as_in_md1(G_GNUC_UNUSED void **state)
{
    RESULTS results = trace("partitions=1|replication_factor=1|acks=1|flush.messages=1|rate=50|"
                            "disks.latency=10ms|batch.size=0|linger.ms=0|duration=300s|"
                            "max.in.flight.requests.per.connection=100|enable.idempotence=false");
    double service_ms = of_cluster(results, "produce_total_time_avg_ms");
    double load = service_ms * 50 / 1000;
    assert_stage(results, PATH_ACKNOWLEDGEMENT, STAGE_SOCKET, load * service_ms / 2 / (1 - load),
                 0.1);
    assert_stage(results, PATH_ACKNOWLEDGEMENT, STAGE_LOCAL, 10, 0.05);
}

static void a_record_waits_for_half_of_a_parked_fetch_or_a_transaction(G_GNUC_UNUSED void **state)
{
    RESULTS parked =
        trace("partitions=1|arrivals=even|fetch.min.bytes=10000000|fetch.max.wait.ms=300");
    assert_stage(parked, PATH_END_TO_END, STAGE_FETCH_WAIT, 150, 0.03);
    RESULTS held =
        trace("arrivals=even|transactional.id=x|commit_every=1s|isolation.level=read_committed");
    assert_stage(held, PATH_END_TO_END, STAGE_TRANSACTION, 500, 0.05);
    RESULTS unheld = trace("arrivals=even|transactional.id=x|commit_every=1s");
    assert_true(breakdown_of(unheld, PATH_END_TO_END, "g")->average_ms[STAGE_TRANSACTION] < 1);
}

/* A batch of 100 comes at once, and each record waits for those before it to be processed. */
static void records_wait_in_the_consumers_buffer_for_those_before(G_GNUC_UNUSED void **state)
{
    RESULTS results = trace("partitions=1|rate=100|arrivals=even|linger.ms=995|batch.size=1000000|"
                            "processing_time=4ms|max.poll.records=1");
    assert_stage(results, PATH_END_TO_END, STAGE_CONSUMER_BUFFER, 4 * 49.5, 0.05);
}

/* Of 9 s of records, those of a 3 s pause wait for half of it. */
static void a_pause_shows_where_the_records_waited(G_GNUC_UNUSED void **state)
{
    RESULTS results = trace(
        "arrivals=even|linger.ms=0|events={ at = 6s; action = pause; producer = p; for = 3s; }");
    assert_stage(results, PATH_ACKNOWLEDGEMENT, STAGE_BLOCKED, 1500.0 / 3, 0.03);
    RESULTS reader =
        trace("arrivals=even|events={ at = 6s; action = pause; group = g; for = 3s; }");
    assert_stage(reader, PATH_END_TO_END, STAGE_AWAITING_FETCH, 1500.0 / 3, 0.05);
}

static double share_of_stage(const struct results *results, enum path path, enum stage stage)
{
    const double *stages_ms = breakdown_of(results, path, "cluster")->average_ms;
    return stages_ms[stage] / stages_total_ms(stages_ms);
}

static void quotas_and_retries_are_told_from_other_waits(G_GNUC_UNUSED void **state)
{
    RESULTS writer = trace("producers.producer_byte_rate=8kB/s|duration=30s");
    assert_true(share_of_stage(writer, PATH_ACKNOWLEDGEMENT, STAGE_THROTTLE) > 0.95);
    RESULTS reader = trace("consumers.consumer_byte_rate=10kB/s|duration=30s");
    assert_true(share_of_stage(reader, PATH_END_TO_END, STAGE_THROTTLE) > 0.95);
    RESULTS split = trace("partitions=1|max.message.bytes=3000|batch.size=4000|linger.ms=100");
    assert_true(share_of_stage(split, PATH_ACKNOWLEDGEMENT, STAGE_RETRIES) > 0);
    assert_stage(writer, PATH_ACKNOWLEDGEMENT, STAGE_RETRIES, 0, 0);
}

static void a_broker_that_never_answers_holds_the_buffer(G_GNUC_UNUSED void **state)
{
    RESULTS results = trace("replication_factor=1|keys=uniform|key_size=8|"
                            "events={ at = 5s; action = pause; broker = 2; }");
    assert_between("share", breakdown_of(results, PATH_ACKNOWLEDGEMENT, "broker-2")->buffer_share,
                   0.8, 1);
}

#define SILENT_BROKER                                                 \
    "partitions=1|replication_factor=1|brokers.count=1|duration=20s|" \
    "events={ at = 6s; action = pause; broker = 1; }|broker.session.timeout.ms=60000|"

/* The first five batches go unanswered for all of the timeout, and the rest are never sent. */
static void a_failed_send_spends_its_timeout_in_flight_or_unsent(G_GNUC_UNUSED void **state)
{
    RESULTS results =
        trace(SILENT_BROKER "linger.ms=0|rate=1|arrivals=even|delivery.timeout.ms=8000|"
                            "producers.request.timeout.ms=8000|batch.size=0");
    const struct breakdown *failed = breakdown_of(results, PATH_FAILURE, "broker-1");
    assert_near("records", failed->records, of_cluster(results, "records_failed"), 0);
    assert_true(failed->records >= 5);
    assert_near("total", stages_total_ms(failed->average_ms), 8000, 80);
    /* The nth is sent n seconds into the first one's timeout, which closes the connection. */
    assert_near("in flight", failed->average_ms[STAGE_IN_FLIGHT] * failed->records,
                8000 + 7000 + 6000 + 5000 + 4000, 300);
    assert_near("retries", failed->average_ms[STAGE_RETRIES] * failed->records,
                1000 + 2000 + 3000 + 4000, 300);
    assert_near("unsent", failed->average_ms[STAGE_UNSENT] * failed->records,
                8000 * (failed->records - 5), 300);
}

static void a_refused_send_was_blocked_for_max_block_ms(G_GNUC_UNUSED void **state)
{
    RESULTS results =
        trace(SILENT_BROKER "rate=1|arrivals=even|buffer.memory=32KiB|max.block.ms=400");
    assert_near("records", breakdown_of(results, PATH_REFUSAL, "p")->records,
                of_cluster(results, "records_refused"), 0);
    assert_stage(results, PATH_REFUSAL, STAGE_BLOCKED, 400, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stages_add_up_to_the_runs_own_latency_and_change_nothing),
        cmocka_unit_test(a_pipelines_earlier_hops_are_a_stage),
        cmocka_unit_test(batching_is_that_of_poisson_arrivals),
        cmocka_unit_test(a_batch_that_turns_a_record_away_was_batching_until_then),
        cmocka_unit_test(network_and_replication_take_a_round_trip_each),
        cmocka_unit_test(requests_queue_in_the_socket_as_in_md1),
        cmocka_unit_test(a_record_waits_for_half_of_a_parked_fetch_or_a_transaction),
        cmocka_unit_test(records_wait_in_the_consumers_buffer_for_those_before),
        cmocka_unit_test(a_pause_shows_where_the_records_waited),
        cmocka_unit_test(quotas_and_retries_are_told_from_other_waits),
        cmocka_unit_test(a_broker_that_never_answers_holds_the_buffer),
        cmocka_unit_test(a_failed_send_spends_its_timeout_in_flight_or_unsent),
        cmocka_unit_test(a_refused_send_was_blocked_for_max_block_ms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
