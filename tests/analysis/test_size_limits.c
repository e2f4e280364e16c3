#include <math.h>

#include "analysis/arithmetic/size_limits.h"
#include "models/protocol/records.h"
#include "scenarios/reader/scenario.h"
#include "tests/analysis/testing.h"

enum { DRAWS = 200000, LIMIT_BYTES = 100000, KEY_BYTES = 5000 };

static void what_passes_send_is_what_the_draws_give(G_GNUC_UNUSED void **state)
{
    const struct distribution sizes[] = {
        distribution_constant(1e3),     distribution_constant(1e6),
        distribution_uniform(1e3, 2e3), distribution_uniform(5e4, 3e5),
        distribution_uniform(2e5, 3e5), distribution_exponential(6e4),
        distribution_normal(8e4, 6e4),  distribution_lognormal(4e4, 4e5)};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const struct producer_spec producer = {.record_bytes = sizes[i],
                                               .key_bytes = KEY_BYTES,
                                               .max_request_size_bytes = LIMIT_BYTES,
                                               .buffer_memory_bytes = INT32_MAX};
        struct stream stream = stream_named(1, "web", "sizes");
        double records = 0, bytes = 0, all_bytes = 0;
        for (int k = 0; k < DRAWS; k++) {
            int64_t value_bytes = llround(distribution_draw(&sizes[i], &stream));
            all_bytes += (double)(KEY_BYTES + value_bytes);
            if (lone_record_bound_bytes(record_body_bytes(KEY_BYTES, value_bytes)) > LIMIT_BYTES)
                continue;
            records++;
            bytes += (double)(KEY_BYTES + value_bytes);
        }
        assert_true(fabs(passing_send(&producer).records - records / DRAWS) < 0.005);
        assert_true(fabs(passing_send(&producer).bytes - bytes / all_bytes) < 0.005);
    }
}

static void records_that_a_broker_hangs_up_on_are_not_stored(G_GNUC_UNUSED void **state)
{
    struct scenario *scenario = scenario_read_text(
        "brokers = { socket_request_max_bytes = 100000; }; topics = { name = t; };"
        "producers = { rate = 1; record_size = { distribution = uniform; min = 50000; max = "
        "250000; }; };",
        "test", NULL, NULL);
    assert_non_null(scenario);
    const struct spec *spec = &scenario->spec;
    assert_true(passing_send(spec->producers).records == 1);
    assert_true(fabs(passing_leader(spec, spec->producers, 0).records - 0.25) < 0.001);
    scenario_free(scenario);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_passes_send_is_what_the_draws_give),
        cmocka_unit_test(records_that_a_broker_hangs_up_on_are_not_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
