/* Groups that forward records: `copy` reads `in` and writes `out`, which `sink` reads. */
#include "tests/models/runs.h"

static struct results *play(const char *copy, const char *relay, const char *more)
{
    return simulate(
        "duration = 100s;"
        "topics = ({ name = in; partitions = 2; replication_factor = 3; },"
        "          { name = out; partitions = 3; replication_factor = 3; });"
        "producers = ({ name = source; topic = in; rate = 1000; record_size = 1000; stop = 60s;"
        "               keys = uniform; linger.ms = 0; }, { name = copy; %s });"
        "consumers = ({ name = copy; count = 2; topic = in; forward_to = out; %s },"
        "             { name = sink; topic = out; isolation.level = read_committed; }); %s",
        relay, copy, more);
}

static double written(const struct results *run)
{
    return of_entity(run, SCOPE_TOPIC, "in", "records_acked");
}

static double of_sink(const struct results *run, const char *metric)
{
    return of_entity(run, SCOPE_GROUP, "sink", metric);
}

static void the_ratio_sets_how_many_records_go_on(G_GNUC_UNUSED void **state)
{
    RESULTS filtered = play("forward_ratio = 0.25;", "", "");
    RESULTS split = play("forward_ratio = 3;", "record_size = 10;", "");
    assert_near("filtered", of_sink(filtered, "records_processed"), written(filtered) / 4, 2);
    assert_near("split", of_sink(split, "records_processed"), written(split) * 3, 0);
}

static void latency_counts_from_the_first_producer(G_GNUC_UNUSED void **state)
{
    RESULTS direct = play("", "linger.ms = 0;", "");
    RESULTS held = play("fetch.min.bytes = 10MB; fetch.max.wait.ms = 400;", "linger.ms = 0;", "");
    assert_near("wait", of_sink(held, "e2e_latency_avg_ms") - of_sink(direct, "e2e_latency_avg_ms"),
                400 / 2.0, 20);
}

static void a_full_buffer_holds_the_reader_back(G_GNUC_UNUSED void **state)
{
    /* Each of two members gets one batch of 16 records to each of three leaders in 400 ms. */
    RESULTS run =
        play("max.poll.records = 20;",
             "zones = [far]; acks = 1; buffer.memory = 2MB; "
             "max.in.flight.requests.per.connection = 1;",
             "brokers.zones = [near]; network.links = { between = [near, far]; rtt = 400ms; };");
    assert_near("rate", of_entity(run, SCOPE_GROUP, "copy", "consumed_records_per_s"),
                2 * 3 * 16 / 0.4, 15);
    assert_metric(run, "records_refused", 0, 0);
}

#define CRASH "events = { at = 22.05s; action = crash; consumer = copy-1; for = 3s; };"
#define STATIC "static_membership = true;"

static void a_crash_repeats_output_unless_it_is_in_transactions(G_GNUC_UNUSED void **state)
{
    RESULTS plain = play(STATIC "auto.commit.interval.ms = 10s;", "", CRASH);
    RESULTS once = play(STATIC "commit = transaction;", "commit_every = 10s;", CRASH);
    double repeated = of_entity(plain, SCOPE_GROUP, "copy", "records_reprocessed");
    assert_true(repeated > 100);
    assert_near("plain", of_sink(plain, "records_processed"), written(plain) + repeated, 10);
    assert_true(of_cluster(once, "records_aborted") > 100);
    assert_near("once", of_sink(once, "records_processed"), written(once), 0);
}

static void transactions_cost_half_their_length_in_latency(G_GNUC_UNUSED void **state)
{
    RESULTS plain = play("", "", "");
    RESULTS once = play("commit = transaction;", "commit_every = 1s;", "");
    /* A partition is held by the older of the two members' open transactions. */
    assert_between("wait",
                   of_sink(once, "e2e_latency_avg_ms") - of_sink(plain, "e2e_latency_avg_ms"), 500,
                   1000);
    assert_near("lag", of_entity(once, SCOPE_GROUP, "copy", "lag_end_records"), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ratio_sets_how_many_records_go_on),
        cmocka_unit_test(latency_counts_from_the_first_producer),
        cmocka_unit_test(a_full_buffer_holds_the_reader_back),
        cmocka_unit_test(a_crash_repeats_output_unless_it_is_in_transactions),
        cmocka_unit_test(transactions_cost_half_their_length_in_latency),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
