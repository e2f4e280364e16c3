/* The OpenMessaging Benchmark's JSON, and dashboards' CSVs. */
#include <math.h>

#include "scenarios/reader/measured/jmx_names.h"
#include "tests/reader/results_support.h"

#define BENCHMARK(workload, consumed)                                                     \
    "{" workload "\"publishRate\": [51000, 49990, 50010], \"consumeRate\": " consumed "," \
    "\"aggregatedPublishLatency50pct\": 1.6, \"aggregatedEndToEndLatency50pct\": 4}"

static void a_benchmark_gives_its_workload_and_the_scenario_the_rest(void **state)
{
    const struct measured_run *run = read_one_run(
        state, BENCHMARK("\"messageSize\": \"1024\", \"topics\": 1, \"partitions\": 100,"
                         "\"producersPerTopic\": 2, \"consumersPerTopic\": 5,",
                         "[99000, 100000, 100000]"));
    const struct spec *spec = &run->scenario->spec;
    assert_near(spec->producers->records_per_s, 50000, 0);
    assert_near(distribution_mean(&spec->producers->record_bytes), 1024, 0);
    assert_int_equal(spec->producers->count, 2);
    assert_int_equal(spec->producers->linger_ns, 30 * NS_PER_MS);
    assert_int_equal(spec->topics[0].partitions, 100);
    assert_int_equal(spec->group_count, 2);
    assert_int_equal(spec->groups[1].count, 5);
    assert_int_equal(spec->duration_ns - spec->warmup_ns, 30 * NS_PER_S);
    assert_near(figure_of(run, "e2e_latency_p50_ms", SPAN_WHOLE), 4, 0);
    assert_noted(state, "no rate or driver settings");

    spec = &read_one_run(state, BENCHMARK("", "[0, 0, 0]"))->scenario->spec;
    assert_int_equal(spec->producers->count, 4);
    assert_int_equal(spec->group_count, 0);
    assert_results_refused(BENCHMARK("", "[0, 0, 900000]"), "consumers paused");
    assert_results_refused("{\n\"publishRate\": [1,", "result:2: this is not whole JSON");
    assert_results_refused("{}", "publishRate");
}

static void headings_are_matched_by_their_jmx_names(G_GNUC_UNUSED void **state)
{
    static const struct example examples[] = {
        {"kafka.server:type=BrokerTopicMetrics,name=BytesInPerSec", "bytes_in_per_s"},
        {"sum(rate(kafka_server_brokertopicmetrics_messagesin_total[5m]))", "messages_in_per_s"},
        {"Replication Bytes In", "replication_bytes_in_per_s"},
        {"kafka.network:type=RequestMetrics,name=TotalTimeMs,request=Produce Mean",
         "produce_total_time_avg_ms"},
        {"kafka_network_requestmetrics_localtimems{quantile=\"0.99\",request=\"FetchFollower\"}",
         "replica_fetch_local_time_p99_ms"},
        {"kafka_producer_producer_metrics_request_latency_avg", "request_latency_avg_ms"},
        {"RequestHandlerAvgIdlePercent", "request_handler_idle"},
        {"LogFlushRateAndTimeMs Mean", "log_flush_time_avg_ms"},
        {"totaltimems{quantile=\"0.999\",request=\"Produce\"}", NULL},
        {"TotalTimeMs Produce 50thPercentile", NULL},
        {"TotalTimeMs Produce Count", NULL},
        {"TotalTimeMs Metadata Mean", NULL},
        {"ReassignmentBytesInPerSec", NULL},
        {"TotalProduceRequestsPerSec", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        const struct metric *metric = metric_of_heading(examples[i].text, false);
        if (g_strcmp0(metric ? metric->name : NULL, examples[i].expected) != 0)
            fail_msg("%s was read as %s", examples[i].text, metric ? metric->name : "nothing");
    }
}

static void panels_are_joined_by_time_into_levels_of_load(void **state)
{
    const char *load = "Time,broker-1,broker-2\n60,1 K,1 K\n120,1000,1000\n180,10 K,6 K\n240,0,0\n";
    const char *rest = "sep=;\nTime;request-latency-avg;RequestHandlerAvgIdlePercent{a};"
                       "RequestHandlerAvgIdlePercent{b};Heap\n"
                       "65;2 ms;0,9;0,95;7\n125;4000 µs;90%;undefined;7\n"
                       "185;9,5;0,7;0,6;7\n245;50;1;1;7\n";
    const struct measured_runs *measured =
        read_results(state, FILES("MessagesInPerSec-data.csv", load, "rest.csv", rest));
    assert_int_equal(measured->runs->len, 2);
    const struct measured_run *low = measured_run_at(measured, 0), *high = low + 1;
    assert_near(low->scenario->spec.producers->records_per_s, 2000, 0);
    assert_near(high->scenario->spec.producers->records_per_s, 16000, 0);
    assert_int_equal(high->scenario->spec.groups->count, 3);
    assert_int_equal(high->scenario->spec.event_count, 0);
    assert_near(figure_of(low, "request_latency_avg_ms", SPAN_WHOLE), 3, 1e-9);
    assert_near(figure_of(high, "request_latency_avg_ms", SPAN_WHOLE), 9.5, 1e-9);
    assert_near(figure_of(high, "request_handler_idle", SPAN_WHOLE), 1 - 0.6, 1e-9);
    assert_noted(state, "\"Heap\"");
}

static void the_load_comes_from_bytes_or_the_scenario_if_need_be(void **state)
{
    const struct measured_run *run =
        read_one_run(state, "Time,BytesInPerSec,BytesInPerSec{topic=orders}\n0,5.16 MB/s,1\n");
    assert_near(run->scenario->spec.producers->records_per_s, 10000, 1);
    run = read_one_run(state, "```\nTime,request-latency-avg\ns,ms\n\x1b[1m0,5\u00A0ms\n```");
    assert_near(run->scenario->spec.producers->records_per_s, 8000, 0);
    assert_noted(state, "the load is assumed");
}

static void series_that_would_mislead_are_refused(G_GNUC_UNUSED void **state)
{
    static const struct example examples[] = {
        {"Time,messagesin_total\n0,1\n60,2\n120,3\n", "is a counter"},
        {"Time,RequestHandlerAvgIdlePercent\n0,85\n", "is above 1"},
        {"Time,MessagesInPerSec\n0,\"1,200\"\n", "result:2: \"1,200\" is not a clear number"},
        {"Time,MessagesInPerSec\n01/02/2025 10:00,5\n", "day or its month first"},
        {"Time,MessagesInPerSec\n0,x\nnoon,1\n9,y\n", "result:4: \"y\""},
        {"Time,MessagesInPerSec\n0,1,200\n", "more cells than the header"},
        {"Time,MessagesInPerSec\n", "no row follows"},
        {"Time,MessagesInPerSec\n0,0\n", "no traffic"},
        {"Time,Value\n0,5\n", "JMX names"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        assert_results_refused(examples[i].text, examples[i].expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RESULTS_TEST(a_benchmark_gives_its_workload_and_the_scenario_the_rest),
        RESULTS_TEST(headings_are_matched_by_their_jmx_names),
        RESULTS_TEST(panels_are_joined_by_time_into_levels_of_load),
        RESULTS_TEST(the_load_comes_from_bytes_or_the_scenario_if_need_be),
        RESULTS_TEST(series_that_would_mislead_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
