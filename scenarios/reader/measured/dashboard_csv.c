/* A panel of Grafana's, saved as CSV: a column of times, and one for each series. */
#include "scenarios/reader/measured/dashboard_column.h"

#include <math.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/measured/jmx_names.h"
#include "scenarios/reader/text/csv.h"
#include "scenarios/reader/text/names.h"
#include "scenarios/reader/text/patterns.h"
#include "scenarios/reader/text/quantity.h"

/* A column's latest readings. Adding each by itself would touch a page for every cell of a row. */
enum { BATCH_READINGS = 16 };
struct batch {
    guint count;
    struct reading_at readings[BATCH_READINGS];
};

struct panel {
    GArray *columns, *batches; /* one for each cell of the header */
    guint time_column;
    bool has_metric;
    bool has_time;      /* by name, which no title has */
    bool is_for_report; /* and not for a fit */
    const char *header_source;
};

/* A legend may name only the broker, but Grafana names the file after the panel. */
static const struct metric *metric_of_column(const char *heading, const char *path,
                                             bool takes_gauges)
{
    const struct metric *metric = metric_of_heading(heading, takes_gauges);
    g_autofree char *base = g_filename_display_basename(path);
    g_autofree char *both = g_strconcat(base, " ", heading, NULL);
    bool names_another = regex_matches("(?i)kafka[._][a-z]+[._:]|PerSec|TimeMs", heading) &&
                         !regex_matches("(?i)TimeMs", base);
    return metric || names_another ? metric : metric_of_heading(both, takes_gauges);
}

/* A row of units may follow the header. */
static void take_heading(struct csv *csv, const GPtrArray *cells)
{
    struct panel *panel = csv->context;
    struct arena *arena = csv->reading->arena;
    if (cells->len < 2 || (panel->has_metric && panel->has_time))
        return;
    g_array_set_size(panel->columns, 0);
    panel->header_source = csv->source;
    panel->time_column = 0;
    panel->has_metric = false;
    for (guint i = 0; i < MIN(cells->len, MAX_DASHBOARD_COLUMNS + 1); i++) {
        if (!tally(csv->reading, TALLY_PARSED_BYTES, csv->source, strlen(cells->pdata[i])))
            return;
        bool is_time = regex_matches("(?i)^(time|timestamp|date)$", cells->pdata[i]);
        struct column column = {
            is_time ? NULL : metric_of_column(cells->pdata[i], csv->path, panel->is_for_report),
            clean_text(arena, cells->pdata[i]), arena_printf(arena, "%s", csv->path),
            arena_array(arena, sizeof(struct reading_at))};
        g_array_append_val(panel->columns, column);
        panel->has_time |= is_time;
        panel->time_column = is_time ? i : panel->time_column;
    }
    g_array_set_size(panel->batches, panel->columns->len);
    g_array_index(panel->columns, struct column, panel->time_column).metric = NULL;
    for (guint i = 0; i < panel->columns->len; i++)
        panel->has_metric |= g_array_index(panel->columns, struct column, i).metric != NULL;
}

/* Of a rate's unit, such as "K ops/s". NAN if it is none. */
static double scale_of_count(const char *unit)
{
    static const char *const rates[] = {"",      "ops/s",     "req/s", "msg/s", "c/s",
                                        "rec/s", "records/s", "mps",   "rps",   NULL};
    double scale = *unit == 'M' ? 1e6 : 1;
    scale = *unit == 'K' || *unit == 'k' ? 1e3 : scale;
    if (scale > 1)
        unit += starts_with(unit, "Mil") ? strlen("Mil") : 1;
    return g_strv_contains(rates, unit + (*unit == ' ')) ? scale : NAN;
}

/* Grafana's "formatted data" has units, and shortens large counts. NAN if it is none of these. */
static double read_value(const struct csv *csv, const char *cell, const struct metric *metric)
{
    const char *unit = NULL;
    double number = number_at_start(cell, &unit);
    if (unit == cell)
        return NAN;
    while (*unit == ' ')
        unit++;
    if (!*unit)
        return number;
    tally(csv->reading, TALLY_MARKED_CELLS, csv->source, 1);
    if (g_str_equal(metric->unit, "ratio"))
        return g_str_equal(unit, "%") ? number / 100 : NAN;
    if (g_str_equal(metric->unit, "ms"))
        return quantity_parse(cell, DIMENSION_TIME, &number) ? NAN : number / NS_PER_MS;
    if (starts_with(metric->unit, "bytes") &&
        (!quantity_parse(cell, DIMENSION_BYTE_RATE, &number) ||
         !quantity_parse(cell, DIMENSION_SIZE, &number)))
        return number;
    return number * scale_of_count(unit);
}

static void empty_batch(struct batch *batch, const struct column *column)
{
    g_array_append_vals(column->readings, batch->readings, batch->count);
    batch->count = 0;
}

static bool take_value(const struct csv *csv, const struct column *column, struct batch *batch,
                       const char *cell, double us)
{
    if (csv_is_gap(cell))
        return true;
    struct reading_at reading = {us, read_value(csv, cell, column->metric)};
    if (!isfinite(reading.value) || reading.value < 0)
        return csv_refuse_cell(
            csv, cell,
            arena_printf(csv->reading->arena,
                         "is not a clear number of %s; export with \"Formatted data\" off",
                         column->metric->unit));
    batch->readings[batch->count++] = reading;
    if (batch->count == BATCH_READINGS)
        empty_batch(batch, column);
    return true;
}

static bool take_row(struct csv *csv, const GPtrArray *cells)
{
    const struct panel *panel = csv->context;
    double us = 0;
    csv->is_stopped = !panel->has_metric || panel->columns->len > MAX_DASHBOARD_COLUMNS;
    if (!panel->has_metric)
        return false;
    if (cells->len > panel->columns->len || csv->is_stopped) {
        note_mistake(csv->reading, csv->source,
                     "the row has more cells than the header, or than the limit of %d; export "
                     "it again, as \"Series joined by time\"",
                     MAX_DASHBOARD_COLUMNS);
        return false;
    }
    if (!csv_read_time(csv, panel->time_column < cells->len ? cells->pdata[panel->time_column] : "",
                       &us))
        return false;
    bool is_whole = true;
    for (guint i = 0; i < cells->len; i++) {
        const struct column *column = &g_array_index(panel->columns, struct column, i);
        struct batch *batch = &g_array_index(panel->batches, struct batch, i);
        is_whole &= !column->metric || take_value(csv, column, batch, cells->pdata[i], us);
    }
    return is_whole;
}

/* NULL, or "cause; fix". In the file's order, as one broker's counter may follow another's. */
static const char *find_flaw(const struct column *column)
{
    const struct reading_at *readings = (const struct reading_at *)column->readings->data;
    guint rises = 0, falls = 0;
    double highest = 0;
    for (guint i = 0; i < column->readings->len; i++) {
        double change =
            i ? (readings[i].value - readings[i - 1].value) * (readings[i].us - readings[i - 1].us)
              : 0;
        rises += change > 0;
        falls += change < 0;
        highest = MAX(highest, readings[i].value);
    }
    if (column->metric->formula == FORMULA_IDLE && highest > 1.05)
        return "is above 1; export it as a share from 0 to 1, or with a % sign";
    if (column->metric->formula == FORMULA_RATE && rises > 1 && falls == 0 &&
        regex_matches("(?is)^(?!.*rate).*(_total|count)\\b", column->heading))
        return "is a counter; export its rate per second";
    return NULL;
}

static void keep_columns(struct intake *intake, const struct panel *panel)
{
    struct reading *reading = &intake->reading;
    guint unused = 0;
    const char *first_unused = NULL;
    for (guint i = 0; i < panel->columns->len; i++) {
        struct column *column = &g_array_index(panel->columns, struct column, i);
        empty_batch(&g_array_index(panel->batches, struct batch, i), column);
        const char *flaw = column->metric ? find_flaw(column) : NULL;
        order_readings(reading, column);
        if (flaw)
            note_mistake(reading, panel->header_source, "%.60s %s", column->heading, flaw);
        else if (column->metric)
            g_array_append_val(intake->columns, *column);
        else if (i != panel->time_column && unused++ == 0)
            first_unused = column->heading;
    }
    if (unused > 0)
        note_warning(reading, panel->header_source,
                     "columns that are passed over: %u, such as \"%.80s\"; docs/calibration.md "
                     "lists the metrics that are read",
                     unused, first_unused);
}

void read_dashboard_columns(struct intake *intake, const char *text)
{
    struct reading *reading = &intake->reading;
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(struct column));
    g_autoptr(GArray) batches = g_array_new(FALSE, TRUE, sizeof(struct batch));
    struct panel panel = {columns, batches, .is_for_report = !intake->cluster};
    struct csv csv = {reading, intake->file->path, .context = &panel, .take_heading = take_heading,
                      .take_row = take_row};
    bool is_whole = csv_read(&csv, text);
    if (!intake->columns)
        intake->columns = arena_array(reading->arena, sizeof(struct column));
    if (!panel.has_metric)
        note_mistake(
            reading, csv.path,
            "this is no result that can be read; give %sa CSV whose header has Time and JMX "
            "names such as MessagesInPerSec, or whose file is named so",
            panel.is_for_report ? ""
                                : "what perf-test printed, an OpenMessaging Benchmark's JSON, or ");
    else if (is_whole && csv.row_count == 0)
        note_mistake(reading, panel.header_source, "no row follows the header; export it again");
    else if (is_whole)
        keep_columns(intake, &panel);
}
