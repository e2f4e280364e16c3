#include <math.h>

#include "analysis/format.h"
#include "cli/output/search_reports.h"
#include "cli/output/sections.h"
#include "cli/output/table.h"

/* Closer probes than this tell nothing that the rounded figures could show. */
#define DISTINCT_RATIO 1.08

static double mean_of(const struct probe *probe, const char *metric)
{
    return outcomes_mean(probe->variant->outcomes,
                         &(struct measure){metric, metric_find(metric), NO_EXCERPT})
        .value;
}

static double records_per_s(const struct probe *probe)
{
    return mean_of(probe, "offered_records_per_s");
}

static double bytes_per_s(const struct probe *probe)
{
    return mean_of(probe, "offered_bytes_per_s");
}

static struct formatted format_at_most(double value)
{
    return format_number(down_to_digits(value, PREDICTED_DIGITS));
}

static char *describe_rate(const struct probe *probe)
{
    return g_strdup_printf("%s records/s (%s MB/s)", format_at_most(records_per_s(probe)).text,
                           format_at_most(bytes_per_s(probe) / 1e6).text);
}

static char *latency_cell(const struct probe *probe, const char *name)
{
    return point_value(probe->variant, &(struct measure){name, metric_find(name), NO_EXCERPT});
}

static void add_curve_row(struct table *table, const struct capacity *capacity,
                          const struct probe *probe)
{
    const struct limit *whole = &capacity->limits[CONDITION_WHOLE];
    const GArray *loads = probe_outcome(probe)->loads;
    const struct load *top = loads->len ? &g_array_index(loads, struct load, 0) : NULL;
    g_autofree char *p50 = latency_cell(probe, "produce_latency_p50_ms"),
                    *p99 = latency_cell(probe, "produce_latency_p99_ms");
    g_autofree char *e2e = latency_cell(probe, "e2e_latency_p99_ms");
    g_autofree char *busiest =
        top ? g_strdup_printf("%s %s", top->name, format_percent(top->ratio).text) : g_strdup("");
    const char *mark = probe->variant == capacity->knee.variant ? "knee" : "";
    if (probe->variant == whole->held.variant)
        mark = *mark ? "knee, limit" : "limit";
    else if (!variant_holds(probe->variant) || probe->factor > whole->held.factor)
        mark = "gives way";
    table_add_row(table, format_number(to_digits(records_per_s(probe), PLAIN_DIGITS)).text,
                  format_number(bytes_per_s(probe) / 1e6).text, p50, p99, e2e, busiest, mark, NULL);
}

static void print_curve(const struct capacity *capacity)
{
    const struct limit *whole = &capacity->limits[CONDITION_WHOLE];
    struct table *table = table_new("rrrrrll");
    table_add_heading(table, "", "", "Produce", "", "End to end", "", "", NULL);
    table_add_heading(table, "records/s", "MB/s", "p50, ms", "p99", "p99", "Busiest", "", NULL);
    double last = 0;
    for (guint i = 0; i < whole->probes->len; i++) {
        const struct probe *probe = probe_at(whole, i);
        bool is_marked = probe->variant == whole->held.variant ||
                         probe->variant == whole->broken.variant ||
                         probe->variant == capacity->knee.variant;
        bool is_spaced = probe->factor > last * DISTINCT_RATIO &&
                         probe->factor * DISTINCT_RATIO < whole->held.factor;
        if (is_marked || is_spaced) {
            add_curve_row(table, capacity, probe);
            last = probe->factor;
        }
    }
    table_print_and_free(table);
}

static char *describe_cause(const struct limit *limit)
{
    if (!limit->broken.variant)
        return g_strdup("Nothing gave way at the highest rate that can be tried.");
    char *objection = point_objection(limit->broken.variant);
    if (!limit->first || (objection && !variant_first_trouble(limit->broken.variant)))
        return objection;
    g_free(objection);
    return g_strdup_printf("%s gives way: its %s.", limit->first->entity, limit->first->name);
}

static void print_limit(const struct capacity *capacity, const struct limit *limit)
{
    bool is_whole = limit == capacity->limits;
    g_autofree char *rate = limit->held.variant ? describe_rate(&limit->held) : g_strdup("No rate");
    g_autofree char *cause = describe_cause(limit);
    g_autoptr(GString) text = g_string_new(rate);
    if (!is_whole)
        g_string_append_printf(text, " with %s", limit->words);
    if (limit->held.variant && capacity->is_relative)
        g_string_append_printf(text, ": %s times the peak of %s",
                               format_at_most(limit->held.factor).text,
                               capacity->producers ? "those scaled" : "the scenario");
    print_paragraph(is_whole ? "Holds" : "", "%s. %s", text->str, cause);
}

/* Producers that are not scaled add the same to every rate. */
static double at_second(const struct capacity *capacity, double (*rate_of)(const struct probe *))
{
    const struct limit *whole = &capacity->limits[CONDITION_WHOLE];
    const struct probe *low = probe_at(whole, 0), *high = &whole->held;
    return rate_of(high) + (rate_of(high) - rate_of(low)) *
                               (capacity->second_factor - high->factor) /
                               (high->factor - low->factor);
}

void print_capacity_screen(const struct capacity *capacity, const char *database)
{
    const struct experiment *experiment = capacity->campaign->experiment;
    const struct variant *first = experiment->variants->pdata[0];
    print_campaign_title(capacity->campaign, "Capacity", database);
    print_paragraph(NULL, "%s of steady traffic, with write-back under way and no burst credit",
                    format_count(experiment->trials->len, "run").text);
    putchar('\n');
    print_curve(capacity);
    putchar('\n');
    for (enum condition condition = 0; condition < CONDITION_COUNT; condition++)
        if (capacity->limits[condition].words)
            print_limit(capacity, &capacity->limits[condition]);
    if (capacity->second)
        print_paragraph("Next", "%s's %s, near %s MB/s by extrapolation.", capacity->second->entity,
                        capacity->second->name,
                        format_at_most(at_second(capacity, bytes_per_s) / 1e6).text);
    else if (capacity->limits->first && capacity->limits->held.variant)
        print_paragraph("Next", "Nothing else fills below ten times that rate, by extrapolation.");
    if (capacity->knee.variant && capacity->knee.variant != capacity->limits->held.variant) {
        g_autofree char *rate = describe_rate(&capacity->knee);
        print_paragraph("Knee", "Past %s, p99 latency grows faster than the rate.", rate);
    }
    const GArray *requirements = capacity->campaign->base->requirements;
    for (guint i = 0; i < requirements->len; i++)
        print_paragraph(i ? "" : "Required", "%s",
                        g_array_index(requirements, struct requirement, i).text);
    print_assumed(&first, 1);
}

static json_t *probe_json(const void *item)
{
    const struct probe *probe = item;
    if (!probe->variant)
        return json_null();
    return JSON_OBJECT(
        {"point", json_integer(probe->variant->point.number)},
        {"factor", number_json(probe->factor)},
        {"records_per_s", number_json(records_per_s(probe))},
        {"bytes_per_s", number_json(bytes_per_s(probe))},
        {"produce_latency_p50_ms", number_json(mean_of(probe, "produce_latency_p50_ms"))},
        {"produce_latency_p99_ms", number_json(mean_of(probe, "produce_latency_p99_ms"))},
        {"e2e_latency_p99_ms", number_json(mean_of(probe, "e2e_latency_p99_ms"))});
}

static json_t *load_json(const struct load *load)
{
    return load ? JSON_OBJECT({"entity", text_json(load->entity)},
                              {"resource", text_json(load->name)})
                : json_null();
}

json_t *capacity_json(const struct capacity *capacity)
{
    json_t *limits = json_array(), *second = load_json(capacity->second);
    for (const struct limit *limit = capacity->limits; limit < capacity->limits + CONDITION_COUNT;
         limit++) {
        g_autofree char *cause = limit->words ? describe_cause(limit) : NULL;
        if (limit->words)
            json_array_append_new(limits, JSON_OBJECT({"condition", text_json(limit->words)},
                                                      {"holds", probe_json(&limit->held)},
                                                      {"gives_way", probe_json(&limit->broken)},
                                                      {"first", load_json(limit->first)},
                                                      {"cause", text_json(cause)}));
    }
    if (capacity->second)
        json_object_update_new(
            second, JSON_OBJECT({"records_per_s", number_json(at_second(capacity, records_per_s))},
                                {"bytes_per_s", number_json(at_second(capacity, bytes_per_s))}));
    return JSON_OBJECT({"experiment_id", json_integer(capacity->campaign->experiment->id)},
                       {"limits", limits}, {"second", second},
                       {"knee", probe_json(&capacity->knee)},
                       {"curve", list_json(capacity->limits[CONDITION_WHOLE].probes, probe_json)});
}
