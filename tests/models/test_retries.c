#include "tests/models/runs.h"

/* The broker freezes for 3 s with five requests in its socket. They time out after 1 s. */
#define FROZEN_BROKER                                                                  \
    "duration = 30s; brokers = { count = 1; };"                                        \
    "topics = ({ name = t; }, { name = dead; });"                                      \
    "events = ({ at = 15.005s; action = pause; broker = 1; for = 3s; });"              \
    "producers = { topic = t; rate = 100; arrivals = even; linger.ms = 0; stop = 25s;" \
    "  request.timeout.ms = 1000; %s };"

static double in_log(const struct results *run, const char *partition)
{
    return of_entity(run, SCOPE_PARTITION, partition, "log_end_offset");
}

static void a_pause_within_the_timeout_only_delays(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("brokers = { count = 1; }; topics = { name = t; };"
                           "producers = { rate = 100; };"
                           "events = ({ at = 15s; action = pause; broker = 1; for = 3s; });");
    assert_metric(run, "produce_stall_max_ms", 3000, 0.02);
    assert_metric(run, "request_timeouts", 0, 0);
    assert_metric(run, "records_failed", 0, 0);
}

static void idempotence_writes_a_retried_batch_once_and_in_order(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(FROZEN_BROKER, "");
    /* The requests time out, and so does the first attempt to reconnect. */
    assert_metric(run, "request_timeouts", 2, 0);
    assert_metric(run, "retried_records_per_s", 5 / 20.0, 0);
    assert_metric(run, "records_acked", 2499, 0);
    assert_true(in_log(run, "t-0") == 2499);
    assert_metric(run, "records_duplicated", 0, 0);
    assert_metric(run, "records_reordered", 0, 0);
}

static void without_idempotence_retries_duplicate_and_reorder(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(FROZEN_BROKER, "enable.idempotence = false;");
    /* The broker serves the first of the five before it finds the connection closed. All five are
     * then sent again, last first. */
    assert_metric(run, "records_duplicated", 1, 0);
    assert_metric(run, "records_reordered", 3, 0);
    assert_true(in_log(run, "t-0") == 2499 + 1);
}

static void one_request_in_flight_keeps_the_order(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(
        FROZEN_BROKER, "enable.idempotence = false; max.in.flight.requests.per.connection = 1;");
    assert_metric(run, "records_duplicated", 1, 0);
    assert_metric(run, "records_reordered", 0, 0);
}

static void without_retries_a_failed_record_may_still_be_in_the_log(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(FROZEN_BROKER, "retries = 0;");
    assert_metric(run, "records_failed", 5, 0);
    assert_true(in_log(run, "t-0") == 2499 - 4);
}

static void
an_idempotent_producer_gets_past_the_gap_that_expired_batches_leave(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(FROZEN_BROKER, "delivery.timeout.ms = 2000;");
    assert_metric_between(run, "records_failed", 5, 200);
    assert_metric(run, "records_pending", 0, 0);
    assert_metric(run, "records_duplicated", 0, 0);
    assert_true(in_log(run, "t-0") == of_cluster(run, "records_acked") + 1);
}

static void an_application_that_resends_duplicates_even_with_idempotence(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(FROZEN_BROKER, "delivery.timeout.ms = 2000; on_failure = resend;");
    assert_metric(run, "records_failed", 0, 0);
    assert_metric(run, "records_acked", 2499, 0);
    assert_metric_between(run, "records_resent", 5, 200);
    assert_metric(run, "records_duplicated", 1, 0);
}

static void failed_records_go_to_the_dead_letter_topic(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(FROZEN_BROKER, "retries = 0; on_failure = dead_letter; dead_letter_topic = dead;");
    assert_metric(run, "records_failed", 5, 0);
    assert_true(in_log(run, "dead-0") == 5);
}

static void a_retry_waits_for_its_back_off(G_GNUC_UNUSED void **state)
{
    const char *backoff = "retry.backoff.ms = 5000; retry.backoff.max.ms = 5000;";
    RESULTS run = simulate(FROZEN_BROKER, backoff);
    assert_metric(run, "produce_latency_max_ms", 1000 + 5000, 0.01);
}

static void reconnecting_waits_for_its_back_off(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(FROZEN_BROKER, "reconnect.backoff.ms = 4000;");
    assert_metric(run, "produce_latency_max_ms", 1000 + 4000, 0.01);
    assert_metric(run, "request_timeouts", 1, 0);
}

static void
a_record_above_the_topics_limit_fails_and_its_neighbours_do_not(G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = 510s; topics = { name = t; max.message.bytes = 30072; };"
                           "producers = { rate = 20; stop = 500s; acks = %s; record_size = {"
                           "  distribution = uniform; min = 20000; max = 60000; }; };";
    RESULTS told = simulate(scenario, "all");
    RESULTS untold = simulate(scenario, "0");
    assert_metric(told, "records_failed", of_cluster(told, "records_offered") * 3 / 4, 0.02);
    assert_true(in_log(told, "t-0") == of_cluster(told, "records_acked"));
    assert_metric(told, "records_reordered", 0, 0);
    assert_metric(untold, "records_failed", 0, 0);
    assert_metric(untold, "records_lost", of_cluster(told, "records_failed"), 0);
}

static void a_batch_size_above_the_topics_limit_loops_until_4_2(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "kafka_version = \"%s\"; duration = 20s; network = { rtt = 5ms; };"
        "topics = { name = t; max.message.bytes = 5000; };"
        "producers = { rate = 100; record_size = 1000; linger.ms = 1000; stop = 10s;"
        "  request.timeout.ms = 1000; delivery.timeout.ms = 5000; };";
    RESULTS looping = simulate(scenario, "4.1");
    RESULTS halving = simulate(scenario, "4.2");
    assert_true(of_cluster(looping, "records_failed") >
                0.98 * of_cluster(looping, "records_offered"));
    assert_metric(halving, "records_acked", of_cluster(halving, "records_offered"), 0);
    assert_metric_between(halving, "records_reordered", 0, 0);
}

static void
a_request_above_the_brokers_limit_looks_retriable_and_never_succeeds(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("brokers = { socket.request.max.bytes = 10000; }; topics = { name = t; };"
                 "producers = { rate = 1; arrivals = even; record_size = 20000; stop = 10s;"
                 "  request.timeout.ms = 1000; delivery.timeout.ms = 20000; };");
    assert_metric(run, "records_failed", 9, 0);
    assert_true(of_cluster(run, "retried_records_per_s") > 0);
}

static void metadata_is_refreshed_at_a_cost_for_each_partition(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "brokers = { count = 1; nic = 10MB/s; }; topics = { name = t; partitions = 5000; };"
        "producers = { rate = 1; metadata.max.age.ms = %s; };";
    RESULTS seldom = simulate(scenario, "5m");
    RESULTS often = simulate(scenario, "1s");
    /* 210 kB each second, of which 94% of the interface is payload. */
    assert_near("load", of_cluster(often, "nic_out_busy") - of_cluster(seldom, "nic_out_busy"),
                0.021 / 0.94, 0.002);
}

static void a_request_timeout_does_not_count_the_handshakes(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 10s; warmup = 0s; network = { rtt = 30ms; }; brokers = { tls = true; };"
        "topics = { name = t; partitions = 3; };"
        "producers = { rate = 10; stop = 5s; acks = 1; request.timeout.ms = %d; };";
    RESULTS above = simulate(scenario, 40);
    RESULTS below = simulate(scenario, 28);
    assert_metric(above, "records_acked", of_cluster(above, "records_offered"), 0);
    assert_metric(above, "request_timeouts", 0, 0);
    assert_metric(below, "records_acked", 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_within_the_timeout_only_delays),
        cmocka_unit_test(idempotence_writes_a_retried_batch_once_and_in_order),
        cmocka_unit_test(without_idempotence_retries_duplicate_and_reorder),
        cmocka_unit_test(one_request_in_flight_keeps_the_order),
        cmocka_unit_test(without_retries_a_failed_record_may_still_be_in_the_log),
        cmocka_unit_test(an_idempotent_producer_gets_past_the_gap_that_expired_batches_leave),
        cmocka_unit_test(an_application_that_resends_duplicates_even_with_idempotence),
        cmocka_unit_test(failed_records_go_to_the_dead_letter_topic),
        cmocka_unit_test(a_retry_waits_for_its_back_off),
        cmocka_unit_test(reconnecting_waits_for_its_back_off),
        cmocka_unit_test(a_record_above_the_topics_limit_fails_and_its_neighbours_do_not),
        cmocka_unit_test(a_batch_size_above_the_topics_limit_loops_until_4_2),
        cmocka_unit_test(a_request_above_the_brokers_limit_looks_retriable_and_never_succeeds),
        cmocka_unit_test(metadata_is_refreshed_at_a_cost_for_each_partition),
        cmocka_unit_test(a_request_timeout_does_not_count_the_handshakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
