#include <math.h>

#include "analysis/findings/loads.h"
#include "cli/output/pages/pages.h"
#include "cli/output/search_reports.h"

/* A resource that stays below this has no line. */
#define LOAD_WORTH_A_LINE 0.05
/* The search overshoots, and latencies that far out would flatten the rest. */
#define FURTHEST_DRAWN 1.6

/* The probes of one state of the cluster, such as "broker-2 down". */
struct condition_probes {
    const char *words;
    GPtrArray *probes;                   /* by rising rate */
    const struct variant *held, *broken; /* either may be NULL */
    const char *resource;                /* that gave way, or "" */
    const char *cause;                   /* as the screen gave it, if that was stored */
    bool is_next;                        /* the first limit was relieved */
};

struct capacity_page {
    const struct report *report;
    struct condition_probes conditions[CONDITION_COUNT]; /* the whole cluster first */
    size_t count;
    const struct variant *knee;
};

static double rate_of(const struct variant *probe)
{
    return variant_mean(probe, "offered_bytes_per_s");
}

static int by_rate(const void *left, const void *right)
{
    double a = rate_of(*(const void *const *)left), b = rate_of(*(const void *const *)right);
    return (a > b) - (a < b);
}

/* Begins it if it is new. */
static struct condition_probes *condition_of(struct capacity_page *all, const struct variant *probe)
{
    struct condition_probes *each = all->conditions;
    while (each < &all->conditions[CONDITION_COUNT - 1] && each->words &&
           !g_str_equal(each->words, probe->point.stage))
        each++;
    if (!each->words) {
        *each = (struct condition_probes){probe->point.stage, g_ptr_array_new(), .resource = ""};
        all->count++;
    }
    return each;
}

static void sort_probes(struct capacity_page *all)
{
    const struct recalled *recalled = all->report->recalled;
    const GPtrArray *probes = recalled->experiment->variants;
    condition_of(all, probes->pdata[0]);
    for (guint i = 0; i < recalled->conclusions->len; i++) {
        const struct conclusion *each = &g_array_index(recalled->conclusions, struct conclusion, i);
        struct condition_probes *condition = condition_of(all, each->variant);
        if (g_str_equal(each->kind, "knee")) {
            all->knee = each->variant;
        } else if (g_str_equal(each->kind, "cause")) {
            condition->cause = each->detail;
        } else if (g_str_has_suffix(each->kind, "limit")) {
            condition->held = each->variant;
        } else {
            condition->broken = each->variant;
            condition->resource = each->detail;
        }
        condition->is_next |= g_str_has_prefix(each->kind, "next_");
    }
    /* Outages that were not the worst have no conclusion, and are left out. */
    for (struct condition_probes *each = all->conditions; each < all->conditions + all->count;
         each++) {
        for (guint i = 0; i < probes->len; i++)
            if (g_str_equal(variant_at(recalled->experiment, i)->point.stage, each->words))
                g_ptr_array_add(each->probes, probes->pdata[i]);
        g_ptr_array_sort(each->probes, by_rate);
    }
}

static const char *rate_words(struct html *page, const struct variant *probe)
{
    return html_text(
        page, "%s (%s)",
        quantity_words(page, down_to_digits(rate_of(probe), PREDICTED_DIGITS), "bytes/s"),
        quantity_words(
            page, down_to_digits(variant_mean(probe, "offered_records_per_s"), PREDICTED_DIGITS),
            "records/s"));
}

static const char *cause_words(struct html *page, const struct condition_probes *condition)
{
    if (condition->cause)
        return condition->cause;
    if (!condition->broken)
        return "Nothing gave way at the highest rate that was tried.";
    const char *objection = html_keep(page, point_objection(condition->broken));
    if (*condition->resource && (!objection || variant_first_trouble(condition->broken)))
        return html_text(page, "First to give way: %s.", condition->resource);
    return objection ? html_text(page, "%s%s", condition->held ? "Above that: " : "", objection)
                     : "";
}

/* NAN if it is NULL, or states no rate. */
static double stated_peak(struct scenario *scenario)
{
    struct campaign campaign = {.path = "", .base = scenario};
    struct capacity stated = {.campaign = &campaign};
    bool is_known = scenario && capacity_choose_producers(&stated, NULL) && stated.is_relative;
    return is_known ? stated.records_per_s : NAN;
}

static void put_verdict(const struct capacity_page *all)
{
    struct html *page = all->report->page;
    const struct condition_probes *whole = all->conditions;
    if (all->report->recalled->conclusions->len == 0) {
        PUT(page, "verdict", "plain", "The search was cut short");
        html_close(page);
        return;
    }
    const char *text = all->report->recalled->base_text;
    struct scenario *given = text ? scenario_read_text(text, "", NULL, NULL) : NULL;
    double peak = stated_peak(given);
    double times = whole->held ? stated_peak(whole->held->scenario) / peak : 0;
    scenario_free(given);
    const char *tone = times < 1 ? "bad" : "good";
    PUT(page, "verdict", tone,
        whole->held ? html_text(page, "Holds %s", rate_words(page, whole->held)) : "No rate holds");
    PUT(page, "findings");
    if (times > 0)
        PUT(page, "finding", tone, times < 1 ? "Too little" : "Headroom",
            html_text(page, "%s times the scenario's peak of %s",
                      format_number(down_to_digits(times, PREDICTED_DIGITS)).text,
                      format_rate(peak, "record").text));
    PUT(page, "finding", "plain", "Limit", cause_words(page, whole));
    for (const struct condition_probes *each = whole + 1; each < whole + all->count; each++)
        PUT(page, "finding", each->held ? "plain" : "bad", each->is_next ? "Next" : "At times",
            html_text(page, "%s with %s. %s", each->held ? rate_words(page, each->held) : "No rate",
                      each->words, cause_words(page, each)));
    if (all->knee && all->knee != whole->held)
        PUT(page, "finding", "plain", "Knee",
            html_text(page, "Past %s, p99 latency grows faster than the rate.",
                      rate_words(page, all->knee)));
    const GArray *requirements =
        variant_at(all->report->recalled->experiment, 0)->scenario->requirements;
    for (guint i = 0; i < requirements->len; i++)
        PUT(page, "finding", "plain", "Required",
            g_array_index(requirements, struct requirement, i).text);
    html_close(page);
    html_close(page);
}

static bool gives_way(const struct condition_probes *condition, const struct variant *probe)
{
    return !variant_holds(probe) ||
           (condition->broken && rate_of(probe) >= rate_of(condition->broken));
}

static bool is_drawn(const struct condition_probes *condition, const struct variant *probe)
{
    return !condition->held || probe == condition->broken ||
           rate_of(probe) <= FURTHEST_DRAWN * rate_of(condition->held);
}

static void add_probe(struct html *page, struct line *line,
                      const struct condition_probes *condition, const struct variant *probe,
                      double value, const char *words)
{
    const char *title = html_text(
        page, "%s offered, %s",
        quantity_words(page, to_digits(rate_of(probe), PLAIN_DIGITS), "bytes/s"), condition->words);
    if (is_drawn(condition, probe))
        line_add_dot(
            line, (struct dot){rate_of(probe), value, title, words, gives_way(condition, probe)});
}

static void add_curve(struct html *page, struct chart *chart, const char *name,
                      const struct condition_probes *condition, const char *metric_name)
{
    if (isnan(variant_mean(condition->probes->pdata[0], metric_name)))
        return;
    struct line *line = chart_add_line(chart, name, STROKE_SOLID);
    for (guint i = 0; i < condition->probes->len; i++) {
        const struct variant *probe = condition->probes->pdata[i];
        add_probe(page, line, condition, probe, variant_mean(probe, metric_name),
                  mean_words(page, probe, cluster_measure(metric_name)));
    }
}

static void put_against_rate(const struct capacity_page *all, struct chart *chart)
{
    struct html *page = all->report->page;
    const struct variant *held = all->conditions->held;
    if (all->knee && all->knee != held)
        g_array_append_vals(chart->marks, &(struct mark){rate_of(all->knee), "", "knee"}, 1);
    if (held)
        g_array_append_vals(chart->marks, &(struct mark){rate_of(held), "fault upper", "limit"}, 1);
    struct scale x = scale_of_values(page, chart_x_extent(chart), "bytes/s");
    if (chart->lines->len > 0)
        chart_put(page, chart, &x, "offered");
}

static double load_in(const GArray *loads, const struct resource_kind *kind)
{
    const struct load *load = loads_find(loads, kind);
    return load ? load->ratio : 0;
}

static GArray *loads_of(const struct report *report, const struct variant *probe)
{
    g_autoptr(results_handle) results =
        recall_results(report->recalled, variant_worst_outcome(probe)->run_id);
    return loads_rank(results);
}

/* The resources that are busiest at the limit. */
static void put_load_curves(const struct capacity_page *all, const struct variant *limit)
{
    struct html *page = all->report->page;
    const struct condition_probes *whole = all->conditions;
    g_autoptr(chart_handle) chart =
        chart_new("Load", "of each resource, where it is busiest", "ratio");
    g_autoptr(GArray) busiest = loads_of(all->report, limit);
    for (guint i = 0; i < MIN(busiest->len, COLOURS); i++) {
        const struct load *load = &g_array_index(busiest, struct load, i);
        if (i == 0 || load->ratio >= LOAD_WORTH_A_LINE)
            chart_add_line(chart,
                           html_text(page, "%s %s", scope_names[load->kind->scope], load->name),
                           STROKE_SOLID);
    }
    for (guint i = 0; i < whole->probes->len; i++) {
        g_autoptr(GArray) loads = loads_of(all->report, whole->probes->pdata[i]);
        for (guint k = 0; k < chart->lines->len; k++) {
            double load = load_in(loads, g_array_index(busiest, struct load, k).kind);
            add_probe(page, &g_array_index(chart->lines, struct line, k), whole,
                      whole->probes->pdata[i], load, quantity_words(page, load, "ratio"));
        }
    }
    put_against_rate(all, chart);
}

static void put_curves(const struct capacity_page *all, const struct variant *limit)
{
    struct html *page = all->report->page;
    const struct condition_probes *whole = all->conditions;
    g_autoptr(chart_handle) latency = chart_new("Latency", "with every broker up", "ms");
    g_autoptr(chart_handle) carried = chart_new("Produced", "", "bytes/s");
    g_autoptr(chart_handle) tails = chart_new("Produce latency p99", "in each state", "ms");
    add_curve(page, latency, "produce p50", whole, "produce_latency_p50_ms");
    add_curve(page, latency, "produce p99", whole, "produce_latency_p99_ms");
    add_curve(page, latency, "end-to-end p99", whole, "e2e_latency_p99_ms");
    for (const struct condition_probes *each = whole; each < whole + all->count; each++) {
        if (each->is_next || (each != whole && !each->held))
            continue;
        add_curve(page, carried, each->words, each, "produced_bytes_per_s");
        add_curve(page, tails, each->words, each, "produce_latency_p99_ms");
    }
    PUT(page, "section", "curves", "Curves");
    PUT(page, "note", "Each dot is a rate that was simulated. A hollow one gives way.");
    PUT(page, "pair");
    put_against_rate(all, latency);
    put_load_curves(all, limit);
    put_against_rate(all, carried);
    if (tails->lines->len > 1)
        put_against_rate(all, tails);
    html_close(page);
    html_close(page);
}

static void put_probes(const struct capacity_page *all, const struct condition_probes *condition)
{
    static const char *const latencies[] = {"produce_latency_p50_ms", "produce_latency_p99_ms",
                                            "e2e_latency_p99_ms"};
    struct html *page = all->report->page;
    PUT(page, condition == all->conditions ? "open-fold" : "fold",
        html_text(page, "With %s", condition->words));
    PUT(page, "table", "");
    PUT_HEADINGS(page, "rrrrrl", "Offered", "", "Produce p50", "Produce p99", "End-to-end p99", "");
    for (guint i = 0; i < condition->probes->len; i++) {
        const struct variant *probe = condition->probes->pdata[i];
        const char *mark = probe == all->knee ? "holds: the knee" : "holds";
        mark = probe == condition->held ? "holds: the limit" : mark;
        PUT(page, "row", probe == condition->held ? "strong" : "");
        PUT(page, "cell", "r",
            quantity_words(page, to_digits(rate_of(probe), PLAIN_DIGITS), "bytes/s"));
        PUT(page, "cell", "r",
            format_rate(variant_mean(probe, "offered_records_per_s"), "record").text);
        for (size_t k = 0; k < G_N_ELEMENTS(latencies); k++)
            PUT(page, "cell", "r", mean_words(page, probe, cluster_measure(latencies[k])));
        PUT(page, "tag-cell", gives_way(condition, probe) ? "bad" : "good",
            gives_way(condition, probe) ? "gives way" : mark);
        html_close(page);
    }
    html_close(page);
    html_close(page);
}

void put_capacity_page(const struct report *report)
{
    struct html *page = report->page;
    const struct experiment *experiment = report->recalled->experiment;
    struct capacity_page all = {.report = report};
    sort_probes(&all);
    g_assert(all.conditions->probes);
    const struct variant *limit =
        all.conditions->held ? all.conditions->held : variant_at(experiment, 0);
    g_autoptr(results_handle) results =
        recall_results(report->recalled, variant_worst_outcome(limit)->run_id);

    put_header(report, html_text(page, "Capacity · experiment %" G_GINT64_FORMAT, experiment->id),
               &limit->scenario->spec,
               html_text(page,
                         "%s of steady traffic, with write-back under way and no burst credit",
                         format_count(experiment->trials->len, "run").text));
    put_verdict(&all);
    put_assumed_line(page, limit);
    put_curves(&all, limit);
    const char *where = html_text(page, "At %s.", rate_words(page, limit));
    PUT(page, "section", "load", all.conditions->held ? "Load at the limit" : "Load");
    put_pipeline(page, &(struct shown_run){"", limit, variant_worst_outcome(limit), results});
    html_close(page);
    PUT(page, "section", "rates", "Rates tried");
    for (size_t i = 0; i < all.count; i++) {
        put_probes(&all, &all.conditions[i]);
        g_ptr_array_unref(all.conditions[i].probes);
    }
    put_mark_note(page);
    html_close(page);
    put_settings(page, limit, where);
    put_search_repeat(report, limit);
}
