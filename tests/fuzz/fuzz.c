/* A libFuzzer target for each parser; --parser=NAME picks one. Beyond what the sanitizers find, a
 * refusal must say why, and a scenario that is accepted must read again from its stored text. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "analysis/arithmetic/effort.h"
#include "analysis/search/axis.h"
#include "scenarios/reader/import/import.h"
#include "scenarios/reader/measured/dashboard.h"
#include "scenarios/reader/measured/measured.h"
#include "scenarios/reader/secrets.h"

#define INPUT "input"
#define CLUSTER                                                                        \
    "topics = { name = t; partitions = 6; }; producers = { name = p; rate = 1000; }; " \
    "consumers = { name = g; count = 2; };"

/* libFuzzer gives its callbacks no context. A form feed parts its input into the file INPUT and a
 * second one, which has every other name: a scenario to extend, an .env, a file to combine. */
static void (*parse)(void);
static char *input, *second;
static size_t input_bytes;

/* NOLINTBEGIN(misc-use-internal-linkage): the readers' fopen() and g_file_test() */
gboolean fuzz_file_test(const char *path, GFileTest test G_GNUC_UNUSED)
{
    return second || g_str_equal(path, INPUT);
}

FILE *fuzz_open(const char *path, const char *mode)
{
    errno = ENOENT;
    if (g_str_equal(path, INPUT))
        return fmemopen(input, input_bytes, mode);
    return second ? fmemopen(second, strlen(second), mode) : NULL;
}
/* NOLINTEND(misc-use-internal-linkage) */

static void check_refusal(const void *result, const GError *error)
{
    g_assert_true(result ? !error : error && *error->message);
}

static void read_scenario(const char *text, const struct scenario_overrides *overrides)
{
    g_autoptr(GError) error = NULL;
    struct scenario *scenario = scenario_read_text(text, "s.cfg", overrides, &error);
    check_refusal(scenario, error);
    if (!scenario)
        return;
    g_assert_true(isfinite(effort_cpu_s(effort_estimate(&scenario->spec))));
    struct scenario *again = scenario_read_text(scenario->resolved_text, "s.cfg", NULL, &error);
    g_assert_no_error(error);
    scenario_free(again);
    scenario_free(scenario);
}

static void parse_scenario(void)
{
    read_scenario(input, NULL);
}

/* A scenario that is read once, and stays. */
static struct scenario *cluster(void)
{
    static struct scenario *scenario;
    if (!scenario)
        scenario = scenario_read_text(CLUSTER, "s.cfg", NULL, NULL);
    return scenario;
}

static void parse_options(void)
{
    char *words[] = {input, NULL};
    g_auto(GStrv) typed = g_strdupv(words);
    hide_assigned_secrets(typed);
    read_scenario(CLUSTER, &(struct scenario_overrides){.sets = words});
    read_scenario(CLUSTER, &(struct scenario_overrides){.requirements = words});
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) axes = axes_read(words, cluster(), &error);
    check_refusal(axes, error);
}

static void read_with(char *assignment)
{
    read_scenario(CLUSTER, &(struct scenario_overrides){.sets = (char *[]){assignment, NULL}});
}

static void parse_properties(void)
{
    read_with("brokers.properties=" INPUT);
    read_with("producers.properties=" INPUT);
    read_with("consumers.properties=" INPUT);
}

static void parse_rates(void)
{
    read_with("rate={ shape = csv; file = " INPUT "; }");
}

static void parse_plan(void)
{
    read_scenario(CLUSTER "events = ({ at = 1s; action = reassign; plan = " INPUT "; });", NULL);
}

static void parse_sample(void)
{
    char *sets[] = {"sample=" INPUT, "producers.compression.type=snappy", NULL};
    read_scenario(CLUSTER, &(struct scenario_overrides){.sets = sets});
}

static void parse_results(void)
{
    g_autoptr(GError) error = NULL;
    const struct result_file file = {INPUT, .sets = (char *[]){NULL}};
    g_autoptr(measured_runs_handle) measured = measured_runs_read(cluster(), &file, 1, &error);
    check_refusal(measured, error);
}

static void parse_dashboard(void)
{
    g_autoptr(GError) error = NULL;
    struct dashboard *dashboard = dashboard_read((char *[]){INPUT, NULL}, &error);
    check_refusal(dashboard, error);
    g_clear_pointer(&dashboard, dashboard_free);
}

/* It tells every format from its text. A second file of one line is taken for a --set instead. */
static void parse_import(void)
{
    g_autoptr(GError) error = NULL;
    bool is_file = second && strchr(second, '\n');
    const struct import_request request = {(char *[]){INPUT, is_file ? "second" : NULL, NULL},
                                           "s.cfg",
                                           .sets = (char *[]){is_file ? NULL : second, NULL}};
    g_autoptr(imported_handle) imported = import_files(&request, &error);
    check_refusal(imported, error);
}

/* libFuzzer would not keep the input after the trap of GLib's own fatal messages. */
static void abort_on_log(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    g_log_default_handler(domain, level, message, data);
    abort();
}

/* NOLINTBEGIN(misc-use-internal-linkage,readability-*): libFuzzer declares these */
int LLVMFuzzerInitialize(int *count, char ***words)
{
    static const struct {
        const char *option;
        void (*parse)(void);
    } parsers[] = {
        {"--parser=scenario", parse_scenario},
        {"--parser=options", parse_options},
        {"--parser=properties", parse_properties},
        {"--parser=rates", parse_rates},
        {"--parser=plan", parse_plan},
        {"--parser=sample", parse_sample},
        {"--parser=results", parse_results},
        {"--parser=dashboard", parse_dashboard},
        {"--parser=import", parse_import},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++)
        if (*count > 1 && g_str_equal((*words)[1], parsers[i].option))
            parse = parsers[i].parse;
    if (!parse)
        g_error("the first argument must be --parser=NAME, with a name from " __FILE__);
    g_log_set_default_handler(abort_on_log, NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input = g_string_free(g_string_new_len((const char *)data, (gssize)size), FALSE);
    second = memchr(input, '\f', size);
    input_bytes = second ? (size_t)(second - input) : size;
    if (second)
        *second++ = '\0';
    parse();
    g_free(input);
    return 0;
}
/* NOLINTEND(misc-use-internal-linkage,readability-*) */
