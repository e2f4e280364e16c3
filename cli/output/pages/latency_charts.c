/* How latency is spread over the records, and over the stages of their way. */
#include <math.h>

#include "cli/output/pages/pages.h"
#include "models/observer/percentiles.h"

/* Of some column's total, from which a stage has a row of its own. */
#define SHOWN_SHARE 0.01
#define LEAST_SHOWN_MS 0.001

static const char *const path_words[PATH_COUNT] = {
    "Until the acknowledgement", "End to end", "Until a send failed", "Until a send was refused"};

static void add_percentile(struct html *page, struct line *line, double percent, double latency_ms)
{
    line_add_dot(line, (struct dot){-log10(1 - percent / 100), latency_ms,
                                    html_text(page, "p%g", percent),
                                    .value = quantity_words(page, latency_ms, "ms")});
}

static const char *latency_name(struct html *page, enum path path, const char *statistic)
{
    return html_text(page, "%s_latency_%s_ms", path_names[path], statistic);
}

static void add_curve(struct html *page, struct line *line, const struct shown_run *run,
                      enum path path)
{
    static const struct {
        const char *name;
        double percent;
    } in_summary[] = {{"p50", 50}, {"p99", 99}, {"p999", 99.9}};
    const GArray *stored = run->results->percentiles;
    for (guint i = 0; i < stored->len; i++) {
        const struct percentile *each = &g_array_index(stored, struct percentile, i);
        if (each->path == path)
            add_percentile(page, line, each->percent, each->latency_ms);
    }
    for (size_t i = 0; stored->len == 0 && i < G_N_ELEMENTS(in_summary); i++)
        add_percentile(page, line, in_summary[i].percent,
                       outcome_value(run->outcome, latency_name(page, path, in_summary[i].name)));
}

static void put_curves(struct html *page, const struct shown_run *runs, size_t count,
                       enum path path)
{
    static const struct tick ticks[] = {{0, "0"},    {1, "90"},    {2, "99"},
                                        {3, "99.9"}, {4, "99.99"}, {5, "99.999"}};
    g_autoptr(chart_handle) chart = chart_new(path_words[path], "", "ms");
    const struct metric *tail = metric_find(latency_name(page, path, "p999"));
    for (const struct shown_run *run = runs; run < runs + count; run++) {
        bool is_trusted =
            outcome_can_trust(run->outcome, tail) || isnan(outcome_value(run->outcome, tail->name));
        const char *name = html_text(page, "%s%s", *run->label ? run->label : "latency",
                                     is_trusted ? "" : TOO_LOW_MARK);
        add_curve(page, chart_add_line(chart, name, STROKE_SOLID), run, path);
    }
    if (chart_y_extent(chart).greatest == 0)
        return;
    struct scale x = {.high = ceil(chart_x_extent(chart).greatest - 1e-6), .unit = "%"};
    for (; (double)x.tick_count <= x.high; x.tick_count++)
        x.ticks[x.tick_count] = ticks[x.tick_count];
    chart_put(page, chart, &x, "percentile of records");
}

struct stage_column {
    const char *heading;
    const double *parts_ms;
};

struct stage_table {
    const char *title;
    size_t part_count, column_count;
    const char *names[STAGE_COUNT];
    struct stage_column columns[COLOURS];
    bool shares_a_scale; /* else each column's bars are shares of its own total */
};

static double total_ms(const struct stage_table *table, size_t column)
{
    double total = 0;
    for (size_t part = 0; part < table->part_count; part++)
        total += table->columns[column].parts_ms[part];
    return total;
}

static void put_stage_row(struct html *page, const struct stage_table *table, const char *name,
                          const double *values_ms)
{
    double longest_ms = 0;
    for (size_t i = 0; i < table->column_count; i++)
        longest_ms = fmax(longest_ms, total_ms(table, i));
    PUT(page, "row", "");
    PUT(page, "cell", "l", name);
    for (size_t i = 0; i < table->column_count; i++)
        PUT(page, "bar-cell", html_text(page, "c%zu", table->shares_a_scale ? i + 1 : 1),
            html_length(page,
                        values_ms[i] / (table->shares_a_scale ? longest_ms : total_ms(table, i))),
            values_ms[i] < LEAST_SHOWN_MS ? "–" : quantity_words(page, values_ms[i], "ms"));
    html_close(page);
}

static void put_stage_table(struct html *page, const struct stage_table *table)
{
    double rest_ms[COLOURS] = {0}, totals_ms[COLOURS] = {0};
    bool has_rest = false;
    PUT(page, "block");
    PUT(page, "subheading", table->title);
    PUT(page, "table", "");
    PUT(page, "row", "");
    PUT(page, "heading", "l", "Stage");
    for (size_t i = 0; i < table->column_count; i++) {
        PUT(page, "heading", "l", table->columns[i].heading);
        totals_ms[i] = total_ms(table, i);
    }
    html_close(page);
    for (size_t part = 0; part < table->part_count; part++) {
        double values_ms[COLOURS] = {0};
        bool is_shown = false;
        for (size_t i = 0; i < table->column_count; i++) {
            values_ms[i] = table->columns[i].parts_ms[part];
            is_shown |= values_ms[i] >= SHOWN_SHARE * totals_ms[i];
        }
        for (size_t i = 0; !is_shown && i < table->column_count; i++) {
            rest_ms[i] += values_ms[i];
            has_rest |= values_ms[i] >= LEAST_SHOWN_MS;
        }
        if (is_shown)
            put_stage_row(page, table, table->names[part], values_ms);
    }
    if (has_rest)
        put_stage_row(page, table, "other", rest_ms);
    put_stage_row(page, table, "in all", totals_ms);
    html_close(page);
    html_close(page);
}

/* Returns whether every run was traced on that path. */
static bool put_traced_stages(struct html *page, const struct shown_run *runs, size_t count,
                              enum path path)
{
    struct stage_table table = {html_text(page, "%s, by stage", path_words[path]), STAGE_COUNT,
                                .shares_a_scale = count > 1};
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        table.names[stage] = stage_words[stage].label;
    for (const struct shown_run *run = runs; run < runs + count; run++) {
        const struct breakdown *all = breakdown_of_cluster(run->results->breakdowns, path);
        if (!all)
            return false;
        table.columns[table.column_count++] = (struct stage_column){
            count > 1 ? html_text(page, "%s, mean", run->label) : "Mean", all->average_ms};
        if (count == 1)
            table.columns[table.column_count++] =
                (struct stage_column){"Slowest 1%", all->slowest_ms};
    }
    put_stage_table(page, &table);
    return true;
}

/* Every run has these, as a real cluster does. The network is the rest of a request's latency. */
static void put_request_stages(struct html *page, const struct shown_run *runs, size_t count)
{
    static const char *const parts[][2] = {
        {"in the producer's buffer", "record_queue_time_avg_ms"},
        {"network and sockets", NULL},
        {"request queue", "produce_request_queue_time_avg_ms"},
        {"local append", "produce_local_time_avg_ms"},
        {"replication", "produce_remote_time_avg_ms"},
        {"response queue", "produce_response_queue_time_avg_ms"},
        {"sending the response", "produce_response_send_time_avg_ms"},
    };
    struct stage_table table = {"A batch's way, by stage", G_N_ELEMENTS(parts), count,
                                .shares_a_scale = true};
    double parts_ms[COLOURS][G_N_ELEMENTS(parts)];
    for (size_t i = 0; i < count; i++) {
        const struct outcome *outcome = runs[i].outcome;
        double outside_ms = outcome_value(outcome, "request_latency_avg_ms") -
                            outcome_value(outcome, "produce_total_time_avg_ms");
        for (size_t part = 0; part < table.part_count; part++) {
            table.names[part] = parts[part][0];
            parts_ms[i][part] =
                fmax(0, parts[part][1] ? outcome_value(outcome, parts[part][1]) : outside_ms);
        }
        table.columns[i] = (struct stage_column){
            count > 1 ? html_text(page, "%s, mean", runs[i].label) : "Mean", parts_ms[i]};
        if (total_ms(&table, i) == 0)
            return;
    }
    put_stage_table(page, &table);
    PUT(page, "block");
    PUT(page, "subheading", "");
    PUT(page, "note",
        "These are the means that Kafka's own metrics give, over batches and requests. They leave "
        "out time blocked in send. To follow each record to its consumer, and see the slowest 1%, "
        "add --report to run or compare, or use explain first.");
    html_close(page);
}

void put_latency_section(struct html *page, const struct shown_run *runs, size_t count)
{
    bool has_samples = false, is_coarse = false;
    for (const struct shown_run *run = runs; run < runs + count; run++) {
        bool has_own = outcome_value(run->outcome, "produced_records_per_s") > 0 ||
                       outcome_value(run->outcome, "consumed_records_per_s") > 0;
        has_samples |= has_own;
        is_coarse |= has_own && run->results->percentiles->len == 0;
    }
    PUT(page, "section", "latency", "Latency");
    PUT(page, "note",
        has_samples ? "Of the records that finished after the warm-up, from when the application "
                      "wanted to send them."
                    : "No record was acknowledged or read after the warm-up.");
    if (is_coarse)
        PUT(page, "note", "The database holds only three percentiles; a new run stores the curve.");
    PUT(page, "pair");
    for (enum path path = 0; path <= PATH_END_TO_END; path++)
        put_curves(page, runs, count, path);
    html_close(page);
    put_mark_note(page);
    PUT(page, count > 3 ? "block" : "pair");
    if (!put_traced_stages(page, runs, count, PATH_ACKNOWLEDGEMENT))
        put_request_stages(page, runs, count);
    for (enum path path = PATH_END_TO_END; path < PATH_COUNT; path++)
        put_traced_stages(page, runs, count, path);
    html_close(page);
    html_close(page);
}
