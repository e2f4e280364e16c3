#include "scenarios/reader/text/rate_csv.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/csv.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/quantity.h"
#include "sim/units.h"

struct rates {
    const char *unit;
    guint time_column;
    double last_us;
    GArray *points; /* struct value */
};

static void take_heading(struct csv *csv, const GPtrArray *cells)
{
    struct rates *rates = csv->context;
    rates->time_column =
        cells->len == 2 &&
        g_regex_match_simple("^(time|date|sec)", cells->pdata[1], G_REGEX_CASELESS, 0);
}

static void add_point(const struct csv *csv, double us, const char *rate)
{
    struct rates *rates = csv->context;
    struct arena *arena = csv->reading->arena;
    double number = 0;
    bool is_bare = !quantity_parse(rate, DIMENSION_NONE, &number);
    rates->last_us = us;
    const struct value pair[] = {
        {.source = csv->source,
         .text = quantity_show(arena, (us - csv->first_us) * NS_PER_US, DIMENSION_TIME)},
        {.source = csv->source,
         .text = arena_printf(arena, "%s%s", rate, is_bare ? rates->unit : "")},
    };
    struct value point = value_of_items(arena, VALUE_LIST, NULL, pair, G_N_ELEMENTS(pair));
    g_array_append_val(rates->points, point);
}

static bool take_row(struct csv *csv, const GPtrArray *cells)
{
    const struct rates *rates = csv->context;
    if (cells->len != 2) {
        note_mistake(csv->reading, csv->source,
                     "the row has %s; give each a time and a rate, and nothing else",
                     cells->len < 2 ? "one value" : "more than two columns");
        return false;
    }
    const char *time = cells->pdata[rates->time_column];
    double us = 0;
    if (!csv_read_time(csv, time, &us))
        return false;
    if (rates->points->len > 0 && us < rates->last_us)
        return csv_refuse_cell(csv, time, "is earlier than the row before; sort the rows by time");
    add_point(csv, us, cells->pdata[1 - rates->time_column]);
    return rates->points->len <= MAX_RATE_POINTS;
}

bool read_rate_csv(struct reading *reading, const struct value *file, const char *unit,
                   struct value *points)
{
    const char *path = path_named_by(reading->arena, file);
    g_autofree char *text = read_plain_text(reading, path, file->source);
    if (!text)
        return false;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct value));
    struct rates rates = {.unit = unit, .points = rows};
    struct csv csv = {reading, path, .context = &rates, .take_heading = take_heading,
                      .take_row = take_row};
    /* Too many points are refused as those of any other shape are. */
    if (!csv_read(&csv, text) && rows->len <= MAX_RATE_POINTS)
        return false;
    if (rows->len == 0) {
        note_mistake(reading, file->source,
                     "%s has no row of time and rate; write them as in 60,5000", path);
        return false;
    }
    *points = value_of_items(reading->arena, VALUE_LIST, NULL,
                             &g_array_index(rows, struct value, 0), rows->len);
    return true;
}
