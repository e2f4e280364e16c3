/* The result file of the OpenMessaging Benchmark. It never has the driver's settings, and only
 * newer ones have the workload's, so the scenario's first producer and group give the rest. */
#include "scenarios/reader/measured/measured_parts.h"

#include <jansson.h>
#include <math.h>

#include "scenarios/reader/offered.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/quantity.h"

#define SAMPLE_S 10
#define WARMUP_S 60 /* the tool's default, which its figures leave out */
#define MOST_GROUPS 100

/* It may be in quotes. NAN if it is absent, or something else. */
static double as_number(const json_t *json)
{
    double number = json_is_number(json) ? json_number_value(json) : NAN;
    if (json_is_string(json))
        quantity_parse(json_string_value(json), DIMENSION_NONE, &number);
    return number;
}

static double number_of(const json_t *root, const char *key)
{
    return as_number(json_object_get(root, key));
}

struct samples {
    double mean, least;
    size_t count;
};

/* The first is left out, as it also counts records from before the warm-up's end. */
static struct samples samples_of(const json_t *root, const char *key)
{
    const json_t *list = json_object_get(root, key);
    struct samples samples = {0, INFINITY, json_array_size(list)};
    size_t first = samples.count > 1;
    for (size_t i = first; i < samples.count; i++) {
        double value = as_number(json_array_get(list, i));
        samples.mean += value / (double)(samples.count - first);
        samples.least = fmin(samples.least, value);
    }
    return samples;
}

static void follow_workload(struct arena *arena, const json_t *root, struct replay *replay)
{
    double topics = fmax(number_of(root, "topics"), 1);
    const struct {
        const char *key;
        double value;
    } settings[] = {
        {"producers.record_size", number_of(root, "messageSize")},
        {"producers.count", topics * number_of(root, "producersPerTopic")},
        {"consumers.count",
         replay->group_count ? topics * number_of(root, "consumersPerTopic") : 0},
        {arena_printf(arena, "topics.%s.partitions", replay->topic), number_of(root, "partitions")},
        {arena_printf(arena, "topics.%s.count", replay->topic), number_of(root, "topics")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (settings[i].value > 0)
            replay_set(arena, replay, settings[i].key, "%.0f", settings[i].value);
    replay_set(arena, replay, "producers.arrivals", "even");
}

static void add_result(struct intake *intake, const json_t *root, struct samples published,
                       struct samples consumed)
{
    struct arena *arena = intake->reading.arena;
    struct measured_run run = {.tool = TOOL_OPENMESSAGING,
                               .source = arena_printf(arena, "%s", intake->file->path)};
    struct replay replay = replay_new(arena, run.source, INHERIT_ALL);
    replay.topic = usual_topic(intake->cluster);
    replay.group_count =
        consumed.mean > 0 ? llround(CLAMP(consumed.mean / published.mean, 1, MOST_GROUPS)) : 0;
    follow_workload(arena, root, &replay);
    replay_set(arena, &replay, "warmup", "%ds", WARMUP_S);
    replay_set(arena, &replay, "duration", "%zus", WARMUP_S + published.count * SAMPLE_S);

    double median_ms = number_of(root, "aggregatedPublishLatency50pct");
    double record_bytes = number_of(root, "messageSize");
    if (!(record_bytes > 0))
        record_bytes = mean_payload_bytes(intake->cluster->spec.producers);
    double rate = guess_throttle(published.mean, record_bytes, median_ms);
    replay_set(arena, &replay, "producers.rate", isinf(rate) ? "max" : "%.15g", rate);

    add_figure(&run, "produced_records_per_s", SPAN_WHOLE, published.mean, 0);
    add_figure(&run, "send_latency_p50_ms", SPAN_WHOLE, median_ms, 0);
    add_figure(&run, "send_latency_p99_ms", SPAN_WHOLE,
               number_of(root, "aggregatedPublishLatency99pct"), 0);
    /* Behind producers that go flat out, it grows for as long as the run lasts. */
    if (replay.group_count > 0 && !isinf(rate))
        add_figure(&run, "e2e_latency_p50_ms", SPAN_WHOLE,
                   number_of(root, "aggregatedEndToEndLatency50pct"), 1);
    static const struct guess guess = {"it states no rate or driver settings", ""};
    add_run(intake, run, &replay, file_sets(intake, "rate") ? NULL : &guess);
}

void read_openmessaging_result(struct intake *intake, const char *text)
{
    struct reading *reading = &intake->reading;
    const char *path = intake->file->path;
    if (!tally(reading, TALLY_RESULT_VALUES, path, count_json_values(text)))
        return;
    json_error_t error;
    json_auto_t *root = json_loads(text, 0, &error);
    struct samples published = samples_of(root, "publishRate");
    struct samples consumed = samples_of(root, "consumeRate");
    if (!root)
        note_mistake(reading, arena_printf(reading->arena, "%s:%d", path, error.line),
                     "this is not whole JSON; give the file as the benchmark wrote it");
    else if (!(published.mean > 0))
        note_mistake(
            reading, path,
            "it has no \"publishRate\"; give a result file of the OpenMessaging Benchmark");
    else if (consumed.mean > 0 && consumed.least == 0)
        note_warning(reading, path,
                     "this run is passed over: its consumers paused, so it was not steady");
    else
        add_result(intake, root, published, consumed);
}
