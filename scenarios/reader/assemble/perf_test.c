/* What kafka-producer-perf-test does around its producer (rules X1 to X4). */
#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

#include "scenarios/reader/settings/tables.h"

/* Its loop over a value's letters, timed by itself on the reference core with OpenJDK 17. */
#define RANDOM_LETTER_NS 12.1
#define SPLITTABLE_RANDOM_LETTER_NS 2.7
#define LEAST_SLEEP_NS (2 * NS_PER_MS)
/* Linux lets a timer be 50 us late, and the thread must then wake. */
#define OVERSLEEP_NS (80 * NS_PER_US)

/* Before 3.0 it sent one value again and again, and from 3.5 it has a faster generator. */
static double letter_ns(int64_t kafka_version)
{
    if (kafka_version < KAFKA_VERSION(3, 0))
        return 0;
    return kafka_version < KAFKA_VERSION(3, 5) ? RANDOM_LETTER_NS : SPLITTABLE_RANDOM_LETTER_NS;
}

double perf_test_compression_ratio(const struct producer_spec *producer, enum codec codec)
{
    /* Random capitals, by the real codecs. Only two of them have a code for single letters. */
    static const double of_letters[] = {
        [CODEC_GZIP] = 0.63, [CODEC_SNAPPY] = 1, [CODEC_LZ4] = 1, [CODEC_ZSTD] = 0.61};
    const double of_repeats = 0.03;
    double share_that_is_new =
        letter_ns(producer->kafka_version) > 0
            ? 1
            : distribution_mean(&producer->record_bytes) / (double)producer->batch_size_bytes;
    return CLAMP(of_letters[codec] * share_that_is_new, of_repeats, of_letters[codec]);
}

/* It owes a gap for each record that is early, sleeps once it owes 2 ms, and then catches up. */
static struct bursts throttling_of(const struct producer_spec *producer)
{
    double gap_ns = floor((double)NS_PER_S * (double)producer->count / producer->records_per_s);
    if (!(gap_ns > 0 && gap_ns < LEAST_SLEEP_NS))
        return (struct bursts){0};
    double owed_ns = ceil(LEAST_SLEEP_NS / gap_ns) * gap_ns;
    /* Object.wait() rounds up to a whole millisecond. */
    int64_t every_ns = (int64_t)ceil(owed_ns / NS_PER_MS) * NS_PER_MS + OVERSLEEP_NS;
    double record_ns = ((double)producer->record_ns + fitted_unit_costs.send_call.record_ns) /
                       producer->host.cpu_speed;
    return (struct bursts){every_ns,
                           CLAMP(llround((double)every_ns * record_ns / gap_ns), 1, every_ns)};
}

void settle_perf_test(struct entry *entry, struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    if (fields->application != APPLICATION_PERF_TEST)
        return;
    if (!entry_has(entry, "record_time") && !entry_has(entry, "sample"))
        producer->record_ns = llround(letter_ns(producer->kafka_version) *
                                      distribution_mean(&producer->record_bytes));
    if (!entry_has(entry, "cold_start"))
        producer->host.cold_start_ns = fields->client.cold_start_ns = PERF_TEST_COLD_START_NS;
    entry_overrule(entry, "arrivals", "perf-test spaces its records itself");
    producer->arrivals = ARRIVALS_EVEN;
    producer->bursts = throttling_of(producer);
}
