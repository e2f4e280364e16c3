#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/arithmetic/assumed.h"
#include "analysis/arithmetic/demand.h"
#include "analysis/arithmetic/effort.h"
#include "analysis/format.h"
#include "cli/output/json.h"
#include "cli/output/sections.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"
#include "cli/steps.h"

static bool is_default(const struct setting_in_effect *setting)
{
    return g_str_equal(setting->source, "default");
}

static bool is_given_and_applied(const struct setting_in_effect *setting)
{
    return setting->status == SETTING_APPLIED && !is_default(setting);
}

/* What a preset only assumes is listed with the other assumptions. */
static bool is_applied_and_known(const struct setting_in_effect *setting)
{
    return is_given_and_applied(setting) && !g_str_has_suffix(setting->source, ASSUMED_MARK);
}

static bool is_given_in_vain(const struct setting_in_effect *setting)
{
    return setting->status != SETTING_APPLIED && setting->status != SETTING_IRRELEVANT;
}

static bool is_irrelevant(const struct setting_in_effect *setting)
{
    return setting->status == SETTING_IRRELEVANT;
}

typedef bool setting_filter(const struct setting_in_effect *setting);

static double count_settings(const struct scenario *scenario, setting_filter *wanted)
{
    double count = 0;
    for (size_t i = 0; i < scenario->settings->len; i++)
        count += wanted(setting_at(scenario, i));
    return count;
}

/* A setting, with its source split so that a file is named once above its lines. */
struct listed_setting {
    const struct setting_in_effect *setting;
    size_t entry; /* the same for the settings of one entry, and rising */
    char *file;
    const char *line; /* "" if the source is no file */
};

static void clear_listed(void *item)
{
    struct listed_setting *listed = item;
    g_free(listed->file);
}

static int by_entry_and_file(const void *left, const void *right)
{
    const struct listed_setting *a = left, *b = right;
    if (a->entry != b->entry)
        return a->entry < b->entry ? -1 : 1;
    return strcmp(a->file, b->file);
}

static bool same_entry(const struct setting_in_effect *a, const struct setting_in_effect *b)
{
    return g_str_equal(a->scope, b->scope) && g_str_equal(a->entity, b->entity);
}

static GArray *list_settings(const struct scenario *scenario, setting_filter *wanted)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct listed_setting));
    g_array_set_clear_func(list, clear_listed);
    size_t entry = 0;
    for (size_t i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *setting = setting_at(scenario, i);
        entry += i > 0 && !same_entry(setting, setting_at(scenario, i - 1));
        if (!wanted(setting))
            continue;
        const char *colon = strrchr(setting->source, ':');
        struct listed_setting listed = {setting, entry, g_strdup(setting->source), ""};
        if (colon) {
            listed.file[colon - setting->source] = '\0';
            listed.line = colon + 1;
        }
        g_array_append_val(list, listed);
    }
    g_array_sort(list, by_entry_and_file);
    return list;
}

static void add_group_heading(struct table *table, const struct listed_setting *first)
{
    g_autofree char *owner = setting_owner(first->setting);
    g_autofree char *file = g_path_get_basename(first->file);
    if (is_default(first->setting))
        table_add_line(table, "  %s", owner);
    else
        table_add_line(table, "  %s, from %s", owner, file);
}

static void print_settings(const struct scenario *scenario, const char *heading,
                           setting_filter *wanted)
{
    g_autoptr(GArray) list = list_settings(scenario, wanted);
    if (list->len == 0)
        return;
    struct table *table = table_new("llr");
    table_add_heading(table, heading, "Value", wanted == is_default ? "" : "Line", NULL);
    for (size_t i = 0; i < list->len; i++) {
        const struct listed_setting *listed = &g_array_index(list, struct listed_setting, i);
        if (i == 0 || by_entry_and_file(listed - 1, listed) != 0)
            add_group_heading(table, listed);
        g_autofree char *name = g_strconcat("    ", listed->setting->name, NULL);
        table_add_row(table, name, listed->setting->value, listed->line, NULL);
        if (is_given_in_vain(listed->setting))
            table_add_line(table, "      %s: %s", setting_status_name(listed->setting->status),
                           listed->setting->remark);
    }
    putchar('\n');
    table_print_and_free(table);
}

static char *format_demand(double amount, enum demand_unit unit)
{
    if (amount == 0 || isinf(amount))
        return g_strdup(amount == 0 ? "-" : "no limit");
    if (unit == DEMAND_CONSUMERS)
        return g_strdup(format_count(amount, "member").text);
    return g_strconcat(format_bytes(amount).text, unit == DEMAND_BYTES ? "" : "/s", NULL);
}

static void print_demands(const GArray *demands)
{
    if (demands->len == 0)
        return;
    struct table *table = table_new("lrrrl");
    table_add_heading(table, "Arithmetic", "Needed", "Available", "Load", "", NULL);
    for (size_t i = 0; i < demands->len; i++) {
        const struct demand *demand = &g_array_index(demands, struct demand, i);
        g_autofree char *name = g_strdup_printf("  %s %s", demand->entity, demand->resource);
        g_autofree char *needed = format_demand(demand->needed, demand->unit);
        g_autofree char *available = format_demand(demand->available, demand->unit);
        double load = demand_load(*demand);
        const char *excess = demand->unit == DEMAND_BYTES ? "fills" : "overloaded";
        table_add_row(table, name, needed, available,
                      load > 0 && isfinite(load) ? format_percent(load).text : "-",
                      load > 1 ? excess : "", NULL);
        if (demand_burst_s(demand, load) > 0)
            table_add_line(table, "    Burst credit hides that for at most %s.",
                           format_rough_duration(demand_burst_s(demand, load)).text);
    }
    table_add_line(table,
                   "  For one machine: rates at their sustained peak against baselines, and space "
                   "once retention "
                   "holds it steady. Bytes are keys and values, compressed in full batches "
                   "and spread evenly, with no producer at rate \"max\"; a run will need more.");
    putchar('\n');
    table_print_and_free(table);
}

/* Entries with the same value share a row. */
static void print_assumed_inputs(const struct scenario *scenario)
{
    g_autoptr(GPtrArray) settings = assumed_settings(scenario);
    if (settings->len == 0)
        return;
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct table *table = table_new("lll");
    table_add_heading(table, "Assumed", "Value", "From", NULL);
    for (guint i = 0; i < settings->len; i++) {
        const struct setting_in_effect *setting = settings->pdata[i];
        g_autofree char *name = g_strdup_printf("  %s: %s", setting->scope, setting->name);
        g_autofree char *source = g_strndup(setting->source, strcspn(setting->source, "("));
        if (g_hash_table_add(listed, g_strconcat(name, setting->value, source, NULL)))
            table_add_row(table, name, setting->value, g_strchomp(source), NULL);
    }
    putchar('\n');
    table_print_and_free(table);
}

static void print_each(const char *label, const GPtrArray *texts)
{
    for (size_t i = 0; i < texts->len; i++) {
        putchar('\n');
        print_paragraph(label, "%s", (const char *)texts->pdata[i]);
    }
}

static void print_screen(const struct scenario *scenario, const GArray *demands, bool all_settings)
{
    print_title("%s is ready to run", scenario->spec.name);
    print_paragraph(NULL, "%s applied, %s without effect, %s irrelevant to performance and %s.%s",
                    format_count(count_settings(scenario, is_given_and_applied), "setting").text,
                    format_number(count_settings(scenario, is_given_in_vain)).text,
                    format_number(count_settings(scenario, is_irrelevant)).text,
                    format_count(count_settings(scenario, is_default), "default").text,
                    all_settings ? "" : " --all lists the last two kinds as well.");
    print_settings(scenario, "Applied", is_applied_and_known);
    print_settings(scenario, "Without effect", is_given_in_vain);
    if (all_settings) {
        print_settings(scenario, "Irrelevant", is_irrelevant);
        print_settings(scenario, "Defaults", is_default);
    }
    print_demands(demands);
    print_assumed_inputs(scenario);
    print_each("Assumed", scenario->assumptions);
    print_each("Warning", scenario->warnings);
}

static json_t *demand_json(const void *item)
{
    static const char *const units[] = {
        [DEMAND_BYTES_PER_S] = "bytes/s", [DEMAND_BYTES] = "bytes", [DEMAND_CONSUMERS] = "members"};
    const struct demand *demand = item;
    double needed = isinf(demand->needed) ? NAN : demand->needed;
    double available = demand->available > 0 ? demand->available : NAN;
    double burst_s = demand_burst_s(demand, demand_load(*demand));
    return JSON_OBJECT({"entity", text_json(demand->entity)},
                       {"resource", text_json(demand->resource)},
                       {"unit", text_json(units[demand->unit])}, {"needed", number_json(needed)},
                       {"available", number_json(available)},
                       {"burst_s", number_json(burst_s > 0 ? burst_s : NAN)});
}

static void print_as_json(const struct scenario *scenario, GArray *demands,
                          const struct variant *run)
{
    print_json(JSON_OBJECT({"name", text_json(scenario->spec.name)},
                           {"settings", list_json(scenario->settings, setting_json)},
                           {"assumed", assumed_json(scenario)},
                           {"assumptions", texts_json(scenario->assumptions)},
                           {"warnings", texts_json(scenario->warnings)},
                           {"arithmetic", list_json(demands, demand_json)},
                           {"run", run ? variant_json(run) : json_null()}));
}

/* `run` is NULL unless it was simulated. */
static void print_check(const struct options *options, const struct scenario *scenario,
                        const struct variant *run)
{
    g_autoptr(GArray) demands = demands_estimate(&scenario->spec);
    if (options->json) {
        print_as_json(scenario, demands, run);
    } else if (!options->quiet) {
        print_screen(scenario, demands, options->all_settings);
        if (run)
            print_stored_verdict(run, "", options->database);
    }
}

/* A gate that was typed must not pass unseen, and only a run can judge it. Takes the scenario. */
static enum exit_status check_by_running(const struct options *options, struct scenario *scenario)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(experiment_handle) experiment = experiment_new("run", (int64_t)options->replications);
    g_autoptr(store_handle) store =
        experiment_add(experiment, scenario, options->arguments[0], 0, &error)
            ? conduct(experiment, options, &error)
            : NULL;
    if (!store)
        return fail(error);
    const struct variant *run = experiment->variants->pdata[0];
    print_check(options, run->scenario, run);
    return conclude(experiment, options);
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    struct scenario_overrides overrides = overrides_from(options);
    struct scenario *scenario = scenario_read_file(options->arguments[0], &overrides, &error);
    if (!scenario)
        return fail(error);
    if (options->requirements)
        return check_by_running(options, scenario);
    note_long_wait(effort_cpu_s(effort_estimate(&scenario->spec)), 1, 1);
    print_check(options, scenario, NULL);
    scenario_free(scenario);
    return EXIT_DONE;
}

const struct command check_command = {
    .name = "check",
    .arguments = "SCENARIO.cfg",
    .summary = "Show the settings in effect, conflicts, and load by arithmetic",
    .examples = "Examples:\n"
                "  brokersim check orders.cfg\n"
                "  brokersim check orders.cfg --set kafka_version=4.0 --all\n"
                "  brokersim check orders.cfg --require 'records_lost == 0'  # also runs it",
    .min_arguments = 1,
    .max_arguments = 1,
    .option_sets = OPTIONS_SCENARIO | OPTIONS_EXPERIMENT | OPTIONS_DATABASE | OPTIONS_ALL_SETTINGS,
    .default_replications = 1,
    .execute = execute,
};
