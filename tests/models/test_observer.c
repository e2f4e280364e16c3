#include "models/controller/controller.h"
#include "models/observer/ledger.h"
#include "scenarios/reader/scenario.h"
#include "tests/models/runs.h"

static double growth_of(double (*backlog)(double time_s))
{
    struct trend trend;
    for (int probe = 0; probe < TREND_PROBES; probe++)
        trend_add(&trend, probe, (int64_t)backlog(probe));
    return trend_growth_per_s(&trend, TREND_PROBES);
}

static double sawtooth(double time_s)
{
    return fmod(time_s, 7) * 100;
}

static double rising_sawtooth(double time_s)
{
    return sawtooth(time_s) + 50 * time_s;
}

static double spike_being_worked_off(double time_s)
{
    return time_s < 90 ? 0 : 10000 - 100 * (time_s - 90);
}

static double late_step(double time_s)
{
    return time_s < 85 ? 0 : 5000 + sawtooth(time_s);
}

static void only_a_lasting_rise_is_growth(G_GNUC_UNUSED void **state)
{
    assert_near("rising", growth_of(rising_sawtooth), 50, 8);
    assert_true(growth_of(sawtooth) == 0);
    assert_true(growth_of(spike_being_worked_off) == 0);
    assert_true(growth_of(late_step) == 0);
}

static void the_ledger_sees_reordered_duplicated_and_lost_records(G_GNUC_UNUSED void **state)
{
    struct scenario *scenario = scenario_read_text(
        "topics = { name = t; }; producers = { rate = 1; };", "scenario", NULL, NULL);
    struct sim *sim = sim_new(1);
    struct observer *observer = observer_new(sim, &scenario->spec);
    struct ledger *ledger = ledger_new(observer, controller_create_topics(sim, &scenario->spec));
    observer_add_entity(observer, SCOPE_BROKER, "broker-1");
    observer_add_entity(observer, SCOPE_BROKER, "broker-2");
    observer_add_entity(observer, SCOPE_BROKER, "broker-3");
    ledger_start(ledger);
    observer_start(observer);

    struct record_log log;
    record_log_init(&log, sim);
    ledger_led(ledger, &(struct partition_state){0}, &log, log.end);
    struct order_witness witness = {0};
    struct record_batch batch = {.records = 10, .witness = &witness};
    static const int64_t orders[] = {0, 30, 10, 30, 20, 10, 10};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        batch.order = orders[i];
        record_log_append(&log, sim, &batch);
        ledger_appended(ledger, &batch, &log);
    }
    log.high_watermark = log.end;
    ledger_high_watermark(ledger, 0, &log);
    ledger_placed(ledger, 0, &log, (struct offset_range){0, 70});
    /* The next leader lacks the last batch. */
    const struct record_log *branch = record_log_branch(&log, sim, record_log_locate(&log, 60));
    ledger_led(ledger, &(struct partition_state){.leader = 1, .leader_epoch = 1}, branch,
               (struct log_point){0});
    sim_run(sim);

    RESULTS results = observer_finish(observer);
    assert_metric(results, "records_reordered", 20, 0);
    assert_metric(results, "records_duplicated", 30, 0);
    assert_metric(results, "records_lost", 10, 0);
    sim_free(sim);
    scenario_free(scenario);
}

static double sum_of_ticks(const struct results *results, enum scope scope, const char *metric)
{
    const struct scope_results *part = &results->scopes[scope];
    guint column = 0;
    assert_true(g_ptr_array_find(part->columns, metric_find(metric), &column));
    double sum = 0;
    for (size_t time = 0; time < part->ticks.time_count; time++)
        for (size_t entity = 0; entity < part->ticks.entity_count; entity++)
            sum += metric_table_row(&part->ticks, time, entity)[column];
    return sum;
}

static void ticks_add_up_to_the_summary_at_every_scope(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 20s; warmup = 0s; topics = { name = t; partitions = 4; };"
                           "producers = { rate = 1000; }; consumers = { count = 2; };");
    double acked = of_cluster(run, "records_acked");
    static const enum scope scopes[] = {SCOPE_CLUSTER, SCOPE_BROKER, SCOPE_TOPIC, SCOPE_PARTITION,
                                        SCOPE_PRODUCER};
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++)
        assert_near("acked", sum_of_ticks(run, scopes[i], "produced_records_per_s"), acked, 1e-6);
    assert_near("consumed", sum_of_ticks(run, SCOPE_CONSUMER, "consumed_records_per_s"),
                of_cluster(run, "consumed_records_per_s") * 20, 1e-6);
}

static void a_very_large_table_is_thinned_and_loses_nothing(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 100s; topics = { name = t; partitions = 5000; };"
                           "producers = { rate = 100; };");
    const struct scope_results *partitions = &run->scopes[SCOPE_PARTITION];
    assert_true(partitions->ticks_per_row > 1);
    assert_int_equal(partitions->ticks.times_ns[partitions->ticks.time_count - 1], 100 * NS_PER_S);
    assert_int_equal(run->scopes[SCOPE_CLUSTER].ticks.time_count, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_lasting_rise_is_growth),
        cmocka_unit_test(the_ledger_sees_reordered_duplicated_and_lost_records),
        cmocka_unit_test(ticks_add_up_to_the_summary_at_every_scope),
        cmocka_unit_test(a_very_large_table_is_thinned_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
