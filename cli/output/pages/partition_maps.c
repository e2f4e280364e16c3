/* A lane for each partition: how hot it was, and which member held it. */
#include <math.h>
#include <string.h>

#include "cli/output/pages/pages.h"

enum { MOST_LANES = 32, MOST_CELLS = 100, MOST_GROUPS = 4, MOST_SPANS = 200 };

/* Lanes of neighbouring partitions, and cells of neighbouring times, each with its highest value.
 */
struct heat {
    const struct series_set *set;
    size_t partitions_in_lane, lane_count, cell_count;
    double ends_s[MOST_CELLS];
    double values[MOST_LANES][MOST_CELLS];
};

static void take_series(struct heat *heat, struct series series, double values[MOST_CELLS])
{
    struct column columns[MOST_CELLS];
    double end_s = series.times_s[series.count - 1];
    bool is_thinned = series.count > MOST_CELLS;
    if (is_thinned)
        thin(series, (struct time_window){0, end_s}, MOST_CELLS, columns);
    for (size_t i = 0; i < heat->cell_count; i++) {
        heat->ends_s[i] = is_thinned ? end_s * (double)(i + 1) / MOST_CELLS : series.times_s[i];
        values[i] = fmax(values[i], is_thinned ? columns[i].high : series.values[i]);
    }
}

static const char *hottest_of(const struct series_set *set, size_t first, size_t count)
{
    size_t hottest = first;
    double most = 0;
    for (size_t entity = first; entity < first + count; entity++) {
        struct series series = series_at(set, entity);
        double sum = 0;
        for (size_t i = 0; i < series.count; i++)
            sum += series.values[i];
        hottest = sum > most ? entity : hottest;
        most = fmax(most, sum);
    }
    return set->entities->pdata[hottest];
}

static void put_heat_lane(struct html *page, const struct heat *heat, size_t lane,
                          const struct shades *shades, const char *unit, double duration_s)
{
    size_t first = lane * heat->partitions_in_lane;
    size_t count = MIN(heat->partitions_in_lane, heat->set->entities->len - first);
    PUT(page, "lane", hottest_of(heat->set, first, count));
    for (size_t i = 0; i < heat->cell_count; i++) {
        double from_s = i ? heat->ends_s[i - 1] : 0;
        double value = to_digits(heat->values[lane][i], PREDICTED_DIGITS);
        if (value > 0)
            PUT(page, "span", shade_of(page, shades, value), html_length(page, from_s / duration_s),
                html_length(page, (heat->ends_s[i] - from_s) / duration_s),
                quantity_words(page, value, unit));
    }
    html_close(page);
}

static void put_shade_legend(struct html *page, const struct shades *shades, const char *unit)
{
    PUT(page, "legend");
    for (int i = 0; i < SHADES; i++)
        if (i == 0 || shades->tops[i] > shades->tops[i - 1])
            PUT(page, "legend-shade", shade_of(page, shades, shades->tops[i]),
                html_text(page, "≤ %s %s", format_compact(shades->tops[i]).text,
                          shades->tops[i] == shades->tops[SHADES - 1] ? unit : ""));
    html_close(page);
}

static void put_heat_map(const struct report *report, const struct shown_run *run,
                         const char *title, const char *metric_name, const struct clock *clock)
{
    struct html *page = report->page;
    const char *unit = metric_find(metric_name)->unit;
    g_autoptr(series_set_handle) set =
        recall_series(report->recalled, run->outcome->run_id, SCOPE_PARTITION, metric_name);
    if (!set)
        return;
    size_t in_lane = 1 + (set->entities->len - 1) / MOST_LANES;
    struct heat heat = {set, in_lane, 1 + (set->entities->len - 1) / in_lane,
                        .cell_count = MIN(set->times_s->len, MOST_CELLS)};
    for (size_t i = 0; i < set->values->len; i++)
        take_series(&heat, series_at(set, i), heat.values[i / in_lane]);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t lane = 0; lane < heat.lane_count; lane++)
        g_array_append_vals(values, heat.values[lane], (guint)heat.cell_count);
    struct shades shades = shades_for(values);
    if (shades.tops[SHADES - 1] == 0) {
        PUT(page, "note", html_text(page, "%s: none.", title));
        return;
    }

    open_timed_figure(
        page, title,
        in_lane > 1
            ? html_text(page, "each row shows the highest of %s, and is named for the hottest",
                        format_count((double)in_lane, "partition").text)
            : "",
        clock);
    put_shade_legend(page, &shades, unit);
    PUT(page, "lanes", "");
    for (size_t lane = 0; lane < heat.lane_count; lane++)
        put_heat_lane(page, &heat, lane, &shades, unit, clock->duration_s);
    html_close(page);
    put_time_axis(page, clock);
    html_close(page);
}

struct holding {
    guint entity, handovers;
    double lot; /* scatters ties, since neighbours tend to have one owner */
};

static int busiest_first(const void *left, const void *right)
{
    const struct holding *a = left, *b = right;
    if (a->handovers != b->handovers)
        return a->handovers > b->handovers ? -1 : 1;
    return (a->lot > b->lot) - (a->lot < b->lot);
}

static int by_entity(const void *left, const void *right)
{
    const struct holding *a = left, *b = right;
    return (a->entity > b->entity) - (a->entity < b->entity);
}

/* A group's partitions, those that changed hands most often first. */
static GArray *holdings_of(const struct series_set *owners, const char *prefix)
{
    GArray *holdings = g_array_new(FALSE, FALSE, sizeof(struct holding));
    for (guint entity = 0; entity < owners->entities->len; entity++) {
        if (!g_str_has_prefix(owners->entities->pdata[entity], prefix))
            continue;
        struct series series = series_at(owners, entity);
        struct holding holding = {entity, 0, fmod(entity * G_SQRT2, 1)};
        for (size_t i = 1; i < series.count; i++)
            holding.handovers += series.values[i] != series.values[i - 1];
        g_array_append_val(holdings, holding);
    }
    g_array_sort(holdings, busiest_first);
    return holdings;
}

/* A sample stands until the next, so that no handover is drawn before its cause. */
static void put_owner_spans(struct html *page, struct series owners, const char *group,
                            size_t stride, double duration_s)
{
    for (size_t from = 0, to = 0; from < owners.count; from = to) {
        double owner = owners.values[from];
        do
            to = MIN(to + stride, owners.count);
        while (to < owners.count && owners.values[to] == owner);
        if (!(owner > 0))
            continue;
        double start = from ? owners.times_s[from] / duration_s : 0;
        double share = (to < owners.count ? owners.times_s[to] / duration_s : 1) - start;
        PUT(page, "span", html_text(page, "c%d", 1 + ((int)owner - 1) % COLOURS),
            html_length(page, start), html_length(page, share),
            html_text(page, "held by %s-%.0f", group, owner));
        put_span_label(page, start, share, html_text(page, "%.0f", owner));
    }
}

static void put_owners(struct html *page, const struct series_set *owners, const char *group,
                       const struct clock *clock)
{
    const char *prefix = html_text(page, "%s/", group);
    g_autoptr(GArray) holdings = holdings_of(owners, prefix);
    if (holdings->len == 0)
        return;
    bool is_restless = g_array_index(holdings, struct holding, 0).handovers > MOST_SPANS;
    size_t stride = is_restless ? 1 + owners->times_s->len / MOST_SPANS : 1;
    const char *note =
        html_text(page, "the member's number, sampled every %s",
                  format_duration(g_array_index(owners->times_s, double, 0) * (double)stride).text);
    if (holdings->len > MOST_LANES)
        note = html_text(page, "%s, for %d of %s; none of the rest changed hands more often", note,
                         MOST_LANES, format_count(holdings->len, "partition").text);
    g_array_set_size(holdings, MIN(holdings->len, MOST_LANES));
    g_array_sort(holdings, by_entity);

    open_timed_figure(page, html_text(page, "Who held each partition in %s", group), note, clock);
    PUT(page, "legend");
    PUT(page, "legend-shade", "unowned", "no live member");
    html_close(page);
    PUT(page, "lanes", "owners");
    for (guint i = 0; i < holdings->len; i++) {
        guint entity = g_array_index(holdings, struct holding, i).entity;
        PUT(page, "lane", (char *)owners->entities->pdata[entity] + strlen(prefix));
        put_owner_spans(page, series_at(owners, entity), group, stride, clock->duration_s);
        html_close(page);
    }
    html_close(page);
    put_time_axis(page, clock);
    html_close(page);
}

void put_partition_section(const struct report *report, const struct shown_run *run,
                           const struct clock *clock)
{
    struct html *page = report->page;
    const GPtrArray *groups = run->results->scopes[SCOPE_GROUP].entities;
    g_autoptr(series_set_handle) owners = recall_series(report->recalled, run->outcome->run_id,
                                                        SCOPE_GROUP_PARTITION, "owner_number");
    PUT(page, "section", "partitions", "Partitions");
    put_heat_map(report, run, "Writes to each partition", "produced_records_per_s", clock);
    if (groups->len > 0)
        put_heat_map(report, run, "Lag of each partition", "lag_end_records", clock);
    for (guint i = 0; owners && i < MIN(groups->len, MOST_GROUPS); i++)
        put_owners(page, owners, groups->pdata[i], clock);
    if (groups->len > MOST_GROUPS)
        PUT(page, "note",
            html_text(page, "The database's view `consumer_groups` has the owners of %s.",
                      format_count(groups->len - MOST_GROUPS, "more group").text));
    html_close(page);
}
