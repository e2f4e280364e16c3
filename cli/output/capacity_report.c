#include <math.h>

#include "analysis/format.h"
#include "cli/output/search_reports.h"
#include "cli/output/sections.h"
#include "cli/output/table.h"

/* Closer probes than this tell nothing that the rounded figures could show. */
#define DISTINCT_RATIO 1.08

static double records_per_s(const struct probe *probe)
{
    return variant_mean(probe->variant, "offered_records_per_s");
}

static double bytes_per_s(const struct probe *probe)
{
    return variant_mean(probe->variant, "offered_bytes_per_s");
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
    return point_value(probe->variant, cluster_measure(name));
}

static void add_curve_row(struct table *table, const struct capacity *capacity,
                          const struct probe *probe)
{
    const struct limit *whole = limit_under(capacity, CONDITION_WHOLE);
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
    const struct limit *whole = limit_under(capacity, CONDITION_WHOLE);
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

static char *describe_round(const struct probe *probe)
{
    if (variant_mean(probe->variant, "cleaner_bytes_per_s") == 0)
        return g_strdup("No log was due, as its rounds are over a month apart.");
    g_autofree char *produce = latency_cell(probe, "produce_latency_p99_ms"),
                    *e2e = latency_cell(probe, "e2e_latency_p99_ms");
    if (isnan(variant_mean(probe->variant, "e2e_latency_p99_ms")))
        return g_strdup_printf("Produce p99 is then %s ms.", produce);
    return g_strdup_printf("Produce p99 is then %s ms, and end to end %s ms.", produce, e2e);
}

static char *describe_cause(const struct limit *limit)
{
    if (!limit->broken.variant && limit->condition == CONDITION_COMPACTING)
        return describe_round(&limit->held);
    if (!limit->broken.variant && isfinite(limit->highest_factor))
        return g_strdup_printf("Nothing gave way up to %d times the first limit.",
                               FURTHEST_NEXT_LIMIT);
    if (!limit->broken.variant)
        return g_strdup("Nothing gave way at the highest rate that can be tried.");
    if (limit->obstacle)
        return g_strdup(limit->obstacle->message);
    if (!limit->first || limit_is_a_requirement(limit) || is_lasting(limit->first->kind))
        return point_objection(limit->broken.variant);
    return g_strdup_printf("%s gives way: its %s.", limit->first->entity, limit->first->name);
}

/* Among which cases it is the worst. NULL if there are no others, or if the search ended at this
 * one. */
static char *describe_choice(const struct capacity *capacity, enum condition condition)
{
    guint tried = capacity->cases[condition]->len, untried = capacity->untried_cases[condition];
    if (tried == 1 || !limit_under(capacity, condition)->held.variant)
        return NULL;
    return untried ? g_strdup_printf("the worst of the %u busiest of %u", tried, tried + untried)
                   : g_strdup_printf("the worst of %u", tried);
}

void conclude_capacity(const struct capacity *capacity)
{
    struct campaign *campaign = capacity->campaign;
    campaign_conclude(campaign, "knee", capacity->knee.variant, NULL);
    for (enum condition condition = 0; condition < CONDITION_COUNT; condition++) {
        const struct limit *limit = limit_under(capacity, condition);
        if (!limit)
            continue;
        bool is_next = condition == CONDITION_RELIEVED;
        g_autofree char *choice = describe_choice(capacity, condition),
                        *cause = describe_cause(limit);
        campaign_conclude(campaign, is_next ? "next_limit" : "limit", limit->held.variant, choice);
        campaign_conclude(campaign, is_next ? "next_gives_way" : "gives_way", limit->broken.variant,
                          limit->first ? limit->first->name : NULL);
        campaign_conclude(campaign, "cause",
                          limit->broken.variant ? limit->broken.variant : limit->held.variant,
                          cause);
    }
}

static void print_limit(const struct capacity *capacity, enum condition condition)
{
    static const char *const labels[CONDITION_COUNT] = {"Holds", "", "", "", "Next"};
    const struct limit *limit = limit_under(capacity, condition);
    g_autofree char *rate = limit->held.variant ? describe_rate(&limit->held) : g_strdup("No rate");
    g_autofree char *cause = describe_cause(limit), *choice = describe_choice(capacity, condition);
    g_autoptr(GString) text = g_string_new(rate);
    if (condition != CONDITION_WHOLE)
        g_string_append_printf(text, " with %s", limit->words);
    if (choice)
        g_string_append_printf(text, ", %s", choice);
    if (limit->held.variant && capacity->is_relative)
        g_string_append_printf(text, ": %s times the peak of %s",
                               format_at_most(limit->held.factor).text,
                               capacity->producers ? "those scaled" : "the scenario");
    print_paragraph(labels[condition], "%s. %s", text->str, cause);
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
        if (limit_under(capacity, condition))
            print_limit(capacity, condition);
    if (capacity->knee.variant &&
        capacity->knee.variant != limit_under(capacity, CONDITION_WHOLE)->held.variant) {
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
        {"produce_latency_p50_ms",
         number_json(variant_mean(probe->variant, "produce_latency_p50_ms"))},
        {"produce_latency_p99_ms",
         number_json(variant_mean(probe->variant, "produce_latency_p99_ms"))},
        {"e2e_latency_p99_ms", number_json(variant_mean(probe->variant, "e2e_latency_p99_ms"))});
}

static json_t *load_json(const struct load *load)
{
    return load ? JSON_OBJECT({"entity", text_json(load->entity)},
                              {"resource", text_json(load->name)})
                : json_null();
}

static json_t *limit_json(const struct limit *limit)
{
    g_autofree char *cause = describe_cause(limit);
    return JSON_OBJECT({"condition", text_json(limit->words)}, {"holds", probe_json(&limit->held)},
                       {"gives_way", probe_json(&limit->broken)},
                       {"first", load_json(limit->first)}, {"cause", text_json(cause)});
}

static json_t *second_json(const struct limit *next)
{
    if (!next || !next->first || !next->held.variant)
        return json_null();
    json_t *second = load_json(next->first);
    json_object_update_new(second,
                           JSON_OBJECT({"records_per_s", number_json(records_per_s(&next->held))},
                                       {"bytes_per_s", number_json(bytes_per_s(&next->held))}));
    return second;
}

json_t *capacity_json(const struct capacity *capacity)
{
    const struct limit *next = limit_under(capacity, CONDITION_RELIEVED);
    json_t *limits = json_array();
    for (enum condition condition = 0; condition < CONDITION_RELIEVED; condition++)
        if (limit_under(capacity, condition))
            json_array_append_new(limits, limit_json(limit_under(capacity, condition)));
    return JSON_OBJECT(
        {"experiment_id", json_integer(capacity->campaign->experiment->id)}, {"limits", limits},
        {"next", next ? limit_json(next) : json_null()}, {"second", second_json(next)},
        {"knee", probe_json(&capacity->knee)},
        {"curve", list_json(limit_under(capacity, CONDITION_WHOLE)->probes, probe_json)});
}
