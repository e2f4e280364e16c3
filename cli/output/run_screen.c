#include "cli/output/run_screen.h"

#include <math.h>
#include <string.h>

#include "analysis/faults.h"
#include "analysis/findings/loads.h"
#include "analysis/format.h"
#include "cli/output/precision.h"
#include "cli/output/sections.h"
#include "cli/output/story.h"
#include "cli/output/table.h"

/* A lighter load is shown only if it fits beside the busiest. */
#define LOAD_WORTH_A_LINE 0.25

enum { LOADS_SHOWN = 3, ERRORS_SHOWN = 4, FINDINGS_SHOWN = 4 };

static struct formatted shown(const struct outcome *outcome, const char *metric_name)
{
    return format_number(outcome_value(outcome, metric_name));
}

/* Of the run that the screen shows. */
static double rounded(const struct variant *variant, const char *metric_name)
{
    return supported(variant, metric_find(metric_name),
                     outcome_value(variant_worst_outcome(variant), metric_name));
}

static void print_heading(const struct variant *variant, const struct outcome *outcome,
                          const char *database)
{
    const struct spec *spec = &variant->scenario->spec;
    print_title("%s: run %" G_GINT64_FORMAT " in %s", spec->name, outcome->run_id, database);
    print_paragraph(NULL, "Kafka %d.%d, seed %" G_GUINT64_FORMAT ", %s including %s of warm-up",
                    (int)spec->kafka_version / 100, (int)spec->kafka_version % 100, outcome->seed,
                    format_duration(ns_to_s(spec->duration_ns)).text,
                    format_duration(ns_to_s(spec->warmup_ns)).text);
}

static const char *const stages[] = {"offered", "produced", "consumed"};

static struct formatted stage_rate(const struct variant *variant, size_t stage, const char *what,
                                   double unit)
{
    g_autofree char *name = g_strdup_printf("%s_%s_per_s", stages[stage], what);
    return format_number(rounded(variant, name) / unit);
}

size_t run_screen_trend_columns(const struct variant *variant)
{
    enum { USUAL_COLUMNS = 24, OTHER_COLUMNS = 40, MOST_FOR_RATES = 32 };
    size_t records = strlen("records/s"), megabytes = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
        records = MAX(records, strlen(stage_rate(variant, i, "records", 1).text));
        megabytes = MAX(megabytes, strlen(stage_rate(variant, i, "bytes", 1e6).text));
    }
    return MIN(USUAL_COLUMNS,
               SCREEN_COLUMNS - OTHER_COLUMNS - MIN(records + megabytes, MOST_FOR_RATES));
}

/* The sparklines stand beside it, so that the screen is no longer for them. */
static void print_throughput(const struct variant *variant, const struct trends *trends)
{
    struct table *table = table_new("lrrllr");
    table_add_heading(table, "Throughput", "records/s", "MB/s", "│ Over time", trends->span, "peak",
                      NULL);
    for (size_t i = 0; i < MIN(G_N_ELEMENTS(stages), trends->rows->len); i++) {
        const struct trend *trend = &g_array_index(trends->rows, struct trend, i);
        g_autofree char *label = g_strconcat("  ", stages[i], NULL);
        g_autofree char *subject = g_strconcat("│ ", trend->label, NULL);
        table_add_row(table, label, stage_rate(variant, i, "records", 1).text,
                      stage_rate(variant, i, "bytes", 1e6).text, subject, trend->line, trend->peak,
                      NULL);
    }
    table_print_and_free(table);
}

/* Returns whether any value got a star. */
static bool add_latency_row(struct table *table, const struct variant *variant, const char *label,
                            const char *prefix)
{
    static const char *const statistics[] = {"avg", "p50", "p99", "p999", "max"};
    const struct outcome *outcome = variant_worst_outcome(variant);
    char *cells[G_N_ELEMENTS(statistics)];
    bool has_star = false;
    for (size_t i = 0; i < G_N_ELEMENTS(statistics); i++) {
        g_autofree char *name = g_strdup_printf("%s_latency_%s_ms", prefix, statistics[i]);
        const struct metric *metric = metric_find(name);
        cells[i] = starred(variant, metric, outcome_value(outcome, name),
                           outcome_can_trust(outcome, metric));
        has_star = has_star || g_str_has_suffix(cells[i], "*");
    }
    table_add_row(table, label, cells[0], cells[1], cells[2], cells[3], cells[4], NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        g_free(cells[i]);
    return has_star;
}

static void print_latency(const struct variant *variant, bool has_consumers)
{
    struct table *table = table_new("lrrrrr");
    table_add_heading(table, "Latency, ms", "mean", "p50", "p99", "p99.9", "max", NULL);
    bool has_star = add_latency_row(table, variant, "  produce", "produce");
    if (has_consumers)
        has_star |= add_latency_row(table, variant, "  end to end", "e2e");
    if (has_star)
        table_add_line(table, "  " STAR_MEANING);
    table_print_and_free(table);
}

/* It stands right below the latencies, which leave out all but the acknowledged records. */
static void print_ledger(const struct outcome *outcome)
{
    static const char *const mishaps[] = {"duplicated", "reordered", "aborted", "reprocessed",
                                          "skipped"};
    print_paragraph("Records", "%s offered, warm-up included",
                    shown(outcome, "records_offered").text);
    print_paragraph("", "= %s acked + %s failed + %s refused + %s pending",
                    shown(outcome, "records_acked").text, shown(outcome, "records_failed").text,
                    shown(outcome, "records_refused").text, shown(outcome, "records_pending").text);
    g_autoptr(GString) others = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(mishaps); i++) {
        g_autofree char *name = g_strconcat("records_", mishaps[i], NULL);
        if (outcome_value(outcome, name) > 0)
            g_string_append_printf(others, ", %s %s", shown(outcome, name).text, mishaps[i]);
    }
    print_paragraph("", "%s lost, %s expired unread%s", shown(outcome, "records_lost").text,
                    shown(outcome, "records_expired_unread").text, others->str);
}

static void print_lag(const struct variant *variant)
{
    const struct outcome *outcome = variant_worst_outcome(variant);
    print_paragraph("Lag", "%s at the peak, %s at the end",
                    format_count(rounded(variant, "lag_max_records"), "uncommitted record").text,
                    format_number(rounded(variant, "lag_end_records")).text);
    print_paragraph(
        "", "%s unread at the end; longest stall %s; %s%s",
        format_number(rounded(variant, "unread_end_records")).text,
        format_rough_duration(outcome_value(outcome, "consume_stall_max_ms") / 1000).text,
        format_count(outcome_value(outcome, "rebalances"), "rebalance").text,
        has_kind(outcome->timeline, "rebalance_unfinished") ? ", and one under way" : "");
}

static void print_loads(const struct outcome *outcome)
{
    const GArray *loads = outcome->loads;
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < MIN(loads->len, LOADS_SHOWN); i++) {
        const struct load *load = &g_array_index(loads, struct load, i);
        g_autofree char *item = g_strdup_printf("%s%s %s %s", i > 0 ? ", " : "", load->entity,
                                                load->name, format_percent(load->ratio).text);
        if (i > 0 && load->ratio < LOAD_WORTH_A_LINE &&
            LABEL_COLUMNS + line->len + strlen(item) > SCREEN_COLUMNS)
            break;
        g_string_append(line, item);
    }
    if (line->len > 0)
        print_paragraph("Busiest", "%s", line->str);
}

G_GNUC_PRINTF(2, 3) static void add_item(GString *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(list, list->len > 0 ? "; " : "");
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

static void print_replicas(const struct outcome *outcome)
{
    static const struct {
        const char *words, *time, *peak;
    } ailments[] = {
        {"under-replicated", "under_replicated_s", "under_replicated_partitions_max"},
        {"below min ISR", "below_min_isr_s", NULL},
        {"offline", "offline_s", "offline_partitions_max"},
        {"no controller", "no_controller_s", NULL},
    };
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ailments); i++) {
        double time_s = outcome_value(outcome, ailments[i].time);
        if (!(time_s > 0))
            continue;
        add_item(list, "%s for %s", ailments[i].words, format_duration(time_s).text);
        double peak = ailments[i].peak ? outcome_value(outcome, ailments[i].peak) : 0;
        if (peak > 0)
            g_string_append_printf(list, " (up to %s)", format_count(peak, "partition").text);
    }
    double elections = outcome_value(outcome, "leader_elections");
    if (elections > 0)
        add_item(list, "%s", format_count(elections, "election").text);
    if (outcome_value(outcome, "unclean_elections") > 0)
        add_item(list, "%s unclean", shown(outcome, "unclean_elections").text);
    if (list->len > 0)
        print_paragraph("Replicas", "%s", list->str);
}

static const char *what_storage_cost_needs(const struct spec *spec)
{
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        if (spec->broker_entries[i].disks.price_per_gib_month == PRICE_UNKNOWN)
            return "disks.type or disks.price_per_gib_month";
    return "disks.capacity";
}

static void print_cost(const struct variant *variant)
{
    const struct {
        const char *words, *metric, *remedy;
    } parts[] = {
        {"machines", "cost_machines_usd_per_month", "price_per_hour"},
        {"storage", "cost_storage_usd_per_month",
         what_storage_cost_needs(&variant->scenario->spec)},
        {"between zones", "cost_transfer_usd_per_month", "network.cross_zone_price_per_gib"},
    };
    g_autoptr(GString) known = g_string_new(NULL), missing = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        double dollars = rounded(variant, parts[i].metric);
        if (isnan(dollars))
            add_item(missing, "%s", parts[i].remedy);
        else if (dollars > 0)
            add_item(known, "%s $%s", parts[i].words, format_number(dollars).text);
    }
    if (known->len == 0)
        return;
    if (missing->len == 0) {
        print_paragraph("Cost", "$%s a month: %s",
                        format_number(rounded(variant, "cost_total_usd_per_month")).text,
                        known->str);
        if (!outcome_can_trust(variant_worst_outcome(variant),
                               metric_find("cost_total_usd_per_month")))
            print_paragraph("", "Too low: the cluster did not carry all of its traffic.");
        return;
    }
    print_paragraph("Cost", "a month: %s", known->str);
    print_paragraph("", "A total needs %s.", missing->str);
}

#define ERROR_PREFIX "errors_"

struct error_count {
    const char *name;
    double count;
};

static int commonest_first(const void *left, const void *right)
{
    const struct error_count *a = left, *b = right;
    return (a->count < b->count) - (a->count > b->count);
}

/* REBALANCE_IN_PROGRESS is how a member hears of a rebalance, and those are counted already. */
static void print_errors(const struct outcome *outcome)
{
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(struct error_count));
    for (size_t i = 0; i < metric_count; i++) {
        if (!g_str_has_prefix(metrics[i].name, ERROR_PREFIX) || !(outcome->cluster[i] > 0) ||
            g_str_equal(metrics[i].name, "errors_rebalance_in_progress"))
            continue;
        struct error_count error = {metrics[i].name + strlen(ERROR_PREFIX), outcome->cluster[i]};
        g_array_append_val(errors, error);
    }
    g_array_sort(errors, commonest_first);
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(errors->len, ERRORS_SHOWN); i++) {
        const struct error_count *error = &g_array_index(errors, struct error_count, i);
        g_autofree char *name = g_ascii_strup(error->name, -1);
        add_item(list, "%s %s", name, format_number(error->count).text);
    }
    if (errors->len > ERRORS_SHOWN)
        add_item(list, "%s", format_count(errors->len - ERRORS_SHOWN, "other kind").text);
    if (list->len > 0)
        print_paragraph("Errors", "%s", list->str);
}

static void print_spread(const struct variant *variant)
{
    static const char *const names[] = {
        "produced_records_per_s", "produce_latency_p50_ms", "produce_latency_p99_ms",
        "e2e_latency_p50_ms",     "e2e_latency_p99_ms",     "lag_max_records",
    };
    size_t count = variant->outcomes->len;
    g_autofree char *runs = describe_runs(variant);
    g_autofree char *heading = g_strdup_printf("Over %zu seeds (%s)", count, runs);
    struct table *table = table_new("lrr");
    table_add_heading(table, heading, "mean", "95% interval", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const struct metric *metric = metric_find(names[i]);
        struct estimate estimate = variant_estimate(variant, names[i], G_N_ELEMENTS(names));
        if (isnan(estimate.mean))
            continue;
        g_autofree char *label = g_strconcat("  ", names[i], NULL);
        g_autofree char *mean =
            starred(variant, metric, estimate.mean, variant_can_trust(variant, metric));
        g_autofree char *margin = g_strconcat(
            "±", format_number(to_digits(estimate.margin, PREDICTED_DIGITS)).text, NULL);
        table_add_row(table, label, mean, margin, NULL);
    }
    table_print_and_free(table);
    putchar('\n');
}

void print_run_screen(const struct variant *variant, const struct trends *trends,
                      const char *database)
{
    const struct spec *spec = &variant->scenario->spec;
    const struct outcome *outcome = variant_worst_outcome(variant);
    bool has_consumers = spec->group_count > 0;
    print_heading(variant, outcome, database);
    putchar('\n');
    print_throughput(variant, trends);
    putchar('\n');
    print_latency(variant, has_consumers);
    print_ledger(outcome);
    if (has_consumers)
        print_lag(variant);
    print_loads(outcome);
    print_replicas(outcome);
    print_errors(outcome);
    print_cost(variant);
    print_story(outcome->timeline, spec->warmup_ns);
    putchar('\n');
    if (variant->outcomes->len > 1)
        print_spread(variant);
    print_verdict("Verdict", variant, FINDINGS_SHOWN);
    print_requirements("Required", variant);
    print_assumed(&variant, 1);
}
