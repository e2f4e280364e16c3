#include "scenarios/reader/text/rate_csv.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/csv.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/patterns.h"
#include "scenarios/reader/text/quantity.h"
#include "sim/units.h"

struct rates {
    const char *unit;
    guint time_column, rate_column, column_count;
    double first_us, last_us; /* of rows that have a rate */
    bool is_unsorted;
    size_t gap_count;
    const char *first_gap_source;
    GArray *points; /* struct value */
};

/* The only cell that matches, or -1. */
static int find_only(const GPtrArray *cells, const char *pattern)
{
    int place = -1, count = 0;
    for (guint i = 0; i < cells->len; i++) {
        if (regex_matches(pattern, cells->pdata[i])) {
            place = (int)i;
            count++;
        }
    }
    return count == 1 ? place : -1;
}

/* Among more than two columns, the header must single out both. */
static void take_heading(struct csv *csv, const GPtrArray *cells)
{
    struct rates *rates = csv->context;
    int time = find_only(cells, "(?i)^(time|date|sec)"),
        rate = find_only(cells, "(?i)\\brate\\b|per.?s|/s");
    if (time < 0) /* a title, or a row of units */
        return;
    bool is_wide = cells->len > 2 && rate >= 0 && time != rate;
    rates->column_count = is_wide ? cells->len : 2;
    rates->time_column = is_wide ? (guint)time : cells->len == 2 && time == 1;
    rates->rate_column = is_wide ? (guint)rate : 1 - rates->time_column;
}

static void add_point(const struct csv *csv, double us, const char *rate)
{
    struct rates *rates = csv->context;
    struct arena *arena = csv->reading->arena;
    double number = 0;
    bool takes_unit = *rates->unit && !quantity_parse(rate, DIMENSION_NONE, &number);
    rates->first_us = rates->points->len ? rates->first_us : us;
    rates->last_us = us;
    const struct value pair[] = {
        {.source = csv->source,
         .text = quantity_show(arena, (us - rates->first_us) * NS_PER_US, DIMENSION_TIME)},
        {.source = csv->source,
         .text = keep_text(arena, g_strconcat(rate, takes_unit ? rates->unit : "", NULL))},
    };
    struct value point = value_of_items(arena, VALUE_LIST, NULL, pair, G_N_ELEMENTS(pair));
    g_array_append_val(rates->points, point);
}

static const char *cell_at(const GPtrArray *cells, guint column)
{
    return column < cells->len ? cells->pdata[column] : "";
}

static bool take_row(struct csv *csv, const GPtrArray *cells)
{
    struct rates *rates = csv->context;
    if (cells->len > rates->column_count) {
        note_mistake(csv->reading, csv->source,
                     "the row has more than two columns; keep only a time and a rate, or name just "
                     "those two Time and Rate in a header");
        csv->is_stopped = csv->row_count == 0;
        return false;
    }
    const char *time = cell_at(cells, rates->time_column),
               *rate = cell_at(cells, rates->rate_column);
    double us = 0;
    if (!csv_read_time(csv, time, &us))
        return false;
    if (csv_is_gap(rate)) {
        if (rates->gap_count++ == 0)
            rates->first_gap_source = csv->source;
    } else if (rates->points->len > 0 && us < rates->last_us) {
        if (!rates->is_unsorted)
            csv_refuse_cell(csv, time, "is earlier than the row before; sort the rows by time");
        rates->is_unsorted = true;
        return false;
    } else {
        add_point(csv, us, rate);
    }
    /* Too many points are refused as those of any other shape are. */
    csv->is_stopped = rates->points->len > MAX_RATE_POINTS;
    return true;
}

bool read_rate_csv(struct reading *reading, const struct value *file, const char *unit,
                   struct value *points)
{
    const char *path = path_named_by(reading->arena, file);
    g_autofree char *text = read_plain_text(reading, path, file->source);
    if (!text)
        return false;
    tidy_pasted(text);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct value));
    struct rates rates = {.unit = unit, .rate_column = 1, .column_count = 2, .points = rows};
    struct csv csv = {reading, path, .context = &rates, .take_heading = take_heading,
                      .take_row = take_row};
    bool is_whole = csv_read(&csv, text);
    if (is_whole && rows->len == 0)
        note_mistake(reading, file->source,
                     "%s has no row of time and rate; write them as in 60,5000", path);
    if (rows->len == 0)
        return false;
    if (rates.gap_count > 0)
        note_warning(reading, rates.first_gap_source,
                     "rows with no rate are passed over: %zu; write 0 where there was no traffic",
                     rates.gap_count);
    *points = value_of_items(reading->arena, VALUE_LIST, NULL,
                             &g_array_index(rows, struct value, 0), rows->len);
    return true;
}
