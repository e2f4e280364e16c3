#include <math.h>
#include <string.h>

#include "cli/output/pages/pages.h"
#include "cli/output/sections.h"

static const char *words_for(struct html *page, const struct shown_run *run, const char *name)
{
    struct measure measure = cluster_measure(name);
    return value_words(page, run->variant, measure.metric, outcome_measure(run->outcome, &measure));
}

static void put_verdict(struct html *page, const struct shown_run *run)
{
    const struct variant *variant = run->variant;
    enum severity severity = outcome_severity(run->outcome);
    const char *miss =
        severity < SEVERITY_RISK ? ", and misses a requirement" : ", but misses a requirement";
    PUT(page, "verdict", standing_tone(variant),
        html_text(page, "%s%s", capitalised(page, severities[severity].verdict),
                  variant_first_miss(variant) ? miss : ""));
    if (run->outcome->findings->len == 0)
        PUT(page, "paragraph", "It keeps up with its traffic, and nothing failed.");
    put_findings(page, variant);
    html_close(page);
}

static void put_tiles(struct html *page, const struct shown_run *run)
{
    static const struct {
        const char *words, *metric, *remark, *remark_metric;
        bool needs_consumers;
    } tiles[] = {
        {"Produced", "produced_records_per_s", "offered: ", "offered_records_per_s", false},
        {"Produce p99", "produce_latency_p99_ms", "p50: ", "produce_latency_p50_ms", false},
        {"End-to-end p99", "e2e_latency_p99_ms", "p50: ", "e2e_latency_p50_ms", true},
        {"Peak lag", "lag_max_records", "longest stall: ", "consume_stall_max_ms", true},
        {"Lost after the ack", "records_lost", "failed: ", "records_failed", false},
        {"Cost", "cost_total_usd_per_month", "machines: ", "cost_machines_usd_per_month", false},
    };
    PUT(page, "tiles");
    for (size_t i = 0; i < G_N_ELEMENTS(tiles); i++) {
        bool is_free = metric_is_cost(metric_find(tiles[i].metric)) &&
                       !(outcome_value(run->outcome, tiles[i].metric) > 0);
        if (is_free || (tiles[i].needs_consumers && run->variant->scenario->spec.group_count == 0))
            continue;
        const char *value = words_for(page, run, tiles[i].metric);
        int digits = (int)strcspn(value, " ");
        PUT(page, "tile", tiles[i].words, html_text(page, "%.*s", digits, value), value + digits,
            html_text(page, "%s%s", tiles[i].remark, words_for(page, run, tiles[i].remark_metric)));
    }
    html_close(page);
}

static const char *count_of(struct html *page, const struct shown_run *run, const char *fate)
{
    double count = outcome_value(run->outcome, html_text(page, "records_%s", fate));
    return html_text(page, "%s %s", format_number(count).text,
                     html_keep(page, g_strdelimit(g_strdup(fate), "_", ' ')));
}

static void put_ledger(struct html *page, const struct shown_run *run)
{
    static const char *const mishaps[] = {"expired_unread", "duplicated",  "reordered",
                                          "aborted",        "reprocessed", "skipped"};
    const char *others = count_of(page, run, "lost");
    for (size_t i = 0; i < G_N_ELEMENTS(mishaps); i++)
        if (outcome_value(run->outcome, html_text(page, "records_%s", mishaps[i])) > 0)
            others = html_text(page, "%s, %s", others, count_of(page, run, mishaps[i]));
    PUT(page, "note",
        html_text(page, "Records, warm-up included: %s = %s + %s + %s + %s. After that: %s.",
                  count_of(page, run, "offered"), count_of(page, run, "acked"),
                  count_of(page, run, "failed"), count_of(page, run, "refused"),
                  count_of(page, run, "pending"), others));
}

static void put_seeds(struct html *page, const struct variant *variant)
{
    static const char *const names[] = {"produced_records_per_s", "produce_latency_p99_ms",
                                        "e2e_latency_p99_ms", "lag_max_records"};
    PUT(page, "table", "snug");
    PUT_HEADINGS(page, "lrr", html_text(page, "Over %u seeds", variant->outcomes->len), "Mean",
                 "95% interval");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct measure measure = cluster_measure(names[i]);
        double margin = variant_estimate(variant, names[i], G_N_ELEMENTS(names)).margin;
        if (!isnan(margin))
            PUT_CELLS(page, "lrr", metric_words(page, names[i]), mean_words(page, variant, measure),
                      html_text(page, "± %s",
                                quantity_words(page, to_digits(margin, PREDICTED_DIGITS),
                                               measure.metric->unit)));
    }
    html_close(page);
}

static void put_repeat(struct html *page, const struct variant *variant)
{
    guint seeds = variant->outcomes->len;
    PUT(page, "section", "repeat", "Repeat it");
    PUT(page, "paragraph", "Save the file below, which needs no other, and run:");
    PUT(page, "command",
        html_text(page, "brokersim run scenario.cfg%s",
                  seeds > 1 ? html_text(page, " --replications %u", seeds) : ""));
    put_scenario_file(page, "scenario.cfg", variant->scenario->resolved_text);
    html_close(page);
}

void put_run_page(const struct report *report)
{
    struct html *page = report->page;
    const struct variant *variant = variant_at(report->recalled->experiment, 0);
    const struct spec *spec = &variant->scenario->spec;
    const struct outcome *outcome = variant_worst_outcome(variant);
    g_autoptr(results_handle) results = recall_results(report->recalled, outcome->run_id);
    const struct shown_run run = {"", variant, outcome, results};

    bool has_seeds = variant->outcomes->len > 1;
    put_header(report, html_text(page, "Run %" G_GINT64_FORMAT, outcome->run_id), spec,
               html_text(page, "%s, of which %s is warm-up · seed %" G_GUINT64_FORMAT "%s%s",
                         format_duration(ns_to_s(spec->duration_ns)).text,
                         format_duration(ns_to_s(spec->warmup_ns)).text, outcome->seed,
                         has_seeds ? ", the first with the gravest verdict of " : "",
                         has_seeds ? html_keep(page, describe_runs(variant)) : ""));
    put_verdict(page, &run);
    put_tiles(page, &run);
    put_mark_note(page);
    put_ledger(page, &run);
    put_assumed_line(page, variant);
    if (has_seeds)
        put_seeds(page, variant);

    PUT(page, "section", "load", "Load");
    put_pipeline(page, &run);
    html_close(page);
    struct clock clock = clock_of(&run, 1);
    put_measured_section(report, &run, 1, &clock);
    put_time_section(report, &run, 1, &clock);
    put_partition_section(report, &run, &clock);
    g_array_unref(clock.marks);
    put_latency_section(page, &run, 1);
    put_settings(page, variant, "");
    put_repeat(page, variant);
}
