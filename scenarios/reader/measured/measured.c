#include "scenarios/reader/measured/measured_parts.h"

#include <math.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/offered.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/patterns.h"

/* A throttled tool falls this far short at most, by its start and its last answers. */
#define THROTTLE_SHORTFALL 0.01
#define THROTTLE_EXCESS 0.002
/* With this much unanswered, a producer is queueing and not resting. */
#define QUEUEING_BYTES (4 * MIB)

struct found_run {
    struct measured_run run;
    struct replay replay;
    const struct result_file *file;
    const struct guess *guess;
};

void add_figure(struct measured_run *run, const char *metric_name, enum span span, double value,
                double resolution)
{
    if (isfinite(value) && value >= 0 && run->figure_count < MAX_FIGURES)
        run->figures[run->figure_count++] =
            (struct figure){metric_find(metric_name), span, value, .resolution = resolution};
}

bool file_sets(const struct intake *intake, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("(?i)^([^=]*\\.)?%s=", name);
    for (char **set = intake->file->sets; set && *set; set++)
        if (regex_matches(pattern, *set))
            return true;
    return false;
}

/* People ask for round rates, of two digits at most. */
double guess_throttle(double records_per_s, double record_bytes, double median_latency_ms)
{
    double step = pow(10, floor(log10(records_per_s)) - 1);
    double asked = round(records_per_s / step) * step;
    bool is_near = records_per_s > asked * (1 - THROTTLE_SHORTFALL) &&
                   records_per_s < asked * (1 + THROTTLE_EXCESS);
    bool is_queueing = records_per_s * record_bytes * median_latency_ms / 1000 > QUEUEING_BYTES;
    return is_near && !is_queueing ? asked : INFINITY;
}

/* Only settings that are simulated, as the models see them, so none can be a secret. */
static void append_settings(GString *label, const struct scenario *scenario, const char *scope)
{
    static const char *const telling[] = {"acks",
                                          "batch.size",
                                          "linger.ms",
                                          "compression.type",
                                          "max.in.flight.requests.per.connection",
                                          "max.poll.records",
                                          "fetch.min.bytes",
                                          NULL};
    for (guint i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *setting = setting_at(scenario, i);
        if (setting->status == SETTING_APPLIED && g_str_equal(setting->scope, scope) &&
            g_strv_contains(telling, setting->name) && !g_str_equal(setting->source, "default"))
            g_string_append_printf(label, ", %s=%s", setting->name, setting->value);
    }
}

static char *describe(const struct measured_run *run)
{
    const struct spec *spec = &run->scenario->spec;
    double records_per_s = 0;
    for (int32_t i = 0; i < spec->producer_count; i++)
        records_per_s += spec->producers[i].records_per_s;
    GString *label = g_string_new(NULL);
    if (run->tool == TOOL_DASHBOARD) {
        g_string_printf(label, "%.0f records/s", records_per_s);
        return g_string_free(label, FALSE);
    }
    g_string_printf(label, "%.0f B ", mean_payload_bytes(spec->producers));
    if (run->tool == TOOL_CONSUMER_PERF_TEST)
        g_string_append(label, "consumed");
    else if (run->is_throttled)
        g_string_append_printf(label, "at %.0f/s", records_per_s);
    else
        g_string_append(label, "unthrottled");
    append_settings(label, run->scenario,
                    run->tool == TOOL_CONSUMER_PERF_TEST ? "group" : "producer");
    return g_string_free(label, FALSE);
}

void add_run(struct intake *intake, struct measured_run run, const struct replay *replay,
             const struct guess *guess)
{
    const struct found_run found = {run, *replay, intake->file, guess};
    if (replay->topic) /* it was sought by name, and then perhaps as the usual one */
        tally(&intake->reading, TALLY_SEARCHED, NULL, 2 * (size_t)intake->cluster->settings->len);
    within_limit(&intake->reading, intake->file->path,
                 g_array_append_val(intake->found_runs, found)->len, MAX_MEASURED_RUNS,
                 "runs; give fewer");
}

static void replay_run(struct intake *intake, const struct found_run *found, GArray *runs)
{
    struct reading *reading = &intake->reading;
    struct measured_run run = found->run;
    g_autoptr(GError) error = NULL;
    struct scenario_overrides overrides = {.sets = found->file->sets, .replay = &found->replay};
    run.scenario =
        scenario_read_text(intake->cluster->resolved_text, "the scenario", &overrides, &error);
    if (!run.scenario) {
        g_autoptr(GString) lines = g_string_new(error->message);
        g_autofree char *place = g_strconcat(found->file->path, ": ", NULL);
        g_string_replace(lines, "--set: ", place, 0);
        if (!g_ptr_array_find_with_equal_func(reading->mistakes, lines->str, g_str_equal, NULL))
            g_ptr_array_add(reading->mistakes, g_strdup(lines->str));
        return;
    }
    run.is_held_out = found->file->is_held_out;
    run.is_throttled =
        run.tool != TOOL_CONSUMER_PERF_TEST && !isinf(run.scenario->spec.producers->records_per_s);
    run.label = keep_text(reading->arena, describe(&run));
    g_array_append_val(runs, run);
    if (found->guess)
        note_assumption(reading, run.source,
                        "%s, so it is taken as %s, with the scenario's other settings; %sadd words "
                        "such as rate=max linger.ms=5 after the file's name",
                        found->guess->cause, run.label, found->guess->other_fix);
}

static void clear_run(void *run)
{
    scenario_free(((struct measured_run *)run)->scenario);
}

void measured_runs_free(struct measured_runs *measured)
{
    g_array_unref(measured->runs);
    g_ptr_array_unref(measured->notes);
    arena_clear(&measured->arena);
    g_free(measured);
}

static struct measured_runs *begin(struct intake *intake, const struct scenario *cluster)
{
    struct measured_runs *measured = g_new0(struct measured_runs, 1);
    measured->runs = g_array_new(FALSE, FALSE, sizeof(struct measured_run));
    g_array_set_clear_func(measured->runs, clear_run);
    measured->notes = g_ptr_array_new_with_free_func(g_free);
    *intake = (struct intake){
        .reading = {.arena = &measured->arena,
                    .mistakes = g_ptr_array_new_with_free_func(g_free),
                    .warnings = measured->notes,
                    .assumptions = measured->notes,
                    .steps = scenario_steps(cluster)},
        .cluster = cluster,
        .found_runs = arena_array(&measured->arena, sizeof(struct found_run)),
    };
    return measured;
}

static struct measured_runs *finish(struct intake *intake, struct measured_runs *measured,
                                    GError **error)
{
    g_autoptr(GPtrArray) mistakes = intake->reading.mistakes;
    /* Each result was then passed over, and a note says why. */
    if (mistakes->len == 0 && measured->runs->len == 0)
        for (guint i = 0; i < measured->notes->len; i++)
            g_ptr_array_add(mistakes, g_strdup(measured->notes->pdata[i]));
    if (mistakes->len == 0)
        return measured;
    report_mistakes(&intake->reading, error);
    measured_runs_free(measured);
    return NULL;
}

static void read_file(struct intake *intake, const struct result_file *file)
{
    g_autofree char *text = read_given_file(&intake->reading, file->path);
    if (!text)
        return;
    tidy_pasted(text);
    bool is_json = text[strspn(text, " \t\n")] == '{';
    bool is_log = !is_json && is_perf_test_log(text);
    if (intake->file && (is_json || is_log || intake->file->is_held_out != file->is_held_out))
        join_dashboard_columns(intake);
    intake->file = file;
    if (is_json)
        read_openmessaging_result(intake, text);
    else if (is_log)
        read_perf_test_log(intake, text);
    else
        read_dashboard_columns(intake, text);
    if (file->sets && file->sets[0])
        join_dashboard_columns(intake);
}

struct measured_runs *measured_runs_read(const struct scenario *cluster,
                                         const struct result_file *files, size_t file_count,
                                         GError **error)
{
    struct intake intake;
    struct measured_runs *measured = begin(&intake, cluster);
    g_autofree char **paths = g_new0(char *, file_count + 1);
    for (size_t i = 0; i < file_count; i++)
        paths[i] = (char *)files[i].path;
    check_files_on_disk(&intake.reading, paths, MAX_FILE_MIB, TALLY_DOCUMENT_BYTES);
    for (size_t i = 0; i < file_count && !reading_is_over(&intake.reading); i++)
        read_file(&intake, &files[i]);
    join_dashboard_columns(&intake);
    for (guint i = 0; i < intake.found_runs->len && !reading_is_over(&intake.reading); i++)
        replay_run(&intake, &g_array_index(intake.found_runs, struct found_run, i), measured->runs);
    return finish(&intake, measured, error);
}
