#include "scenarios/reader/text/rate_csv.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/quantity.h"
#include "sim/units.h"

/* As seconds this would be 3,000 years, and as milliseconds since 1970 it is 1973. */
#define LEAST_EPOCH_MS 1e11

struct csv {
    struct reading *reading;
    const char *unit;
    const char *source; /* of the current line */
    guint time_column;
    double first_us, last_us; /* a double holds any date's microseconds exactly */
    GArray *points;           /* struct value */
};

/* Without quotes, the spaces around them, or empty cells at the end. */
static GPtrArray *split_cells(const char *line, char separator)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) cell = g_string_new(NULL);
    bool is_quoted = false;
    guint filled = 0;
    for (const char *letter = line; letter == line || letter[-1]; letter++) {
        if (*letter == '"') {
            is_quoted = !is_quoted;
        } else if (*letter && (is_quoted || *letter != separator)) {
            g_string_append_c(cell, *letter);
        } else {
            char *text = g_strstrip(g_strdup(cell->str));
            g_ptr_array_add(cells, text);
            filled = *text ? cells->len : filled;
            g_string_truncate(cell, 0);
        }
    }
    g_ptr_array_set_size(cells, (gint)filled);
    return cells;
}

static bool read_time(const char *text, double *us)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, utc);
    double number = 0;
    if (date)
        *us = (double)g_date_time_to_unix(date) * 1e6 + g_date_time_get_microsecond(date);
    else if (!quantity_parse(text, DIMENSION_NONE, &number))
        *us = number * (number < LEAST_EPOCH_MS ? 1e6 : 1e3);
    else if (!quantity_parse(text, DIMENSION_TIME, &number))
        *us = number / NS_PER_US;
    else
        return false;
    return true;
}

/* Titles and the header have no time or number in them. */
static bool is_heading(const GPtrArray *cells)
{
    double us = 0;
    for (guint i = 0; i < cells->len; i++)
        if (read_time(cells->pdata[i], &us))
            return false;
    return true;
}

static void read_heading(struct csv *csv, const GPtrArray *cells)
{
    csv->time_column = cells->len == 2 && g_regex_match_simple("^(time|date|sec)", cells->pdata[1],
                                                               G_REGEX_CASELESS, 0);
}

static bool refuse_cell(const struct csv *csv, const char *cell, const char *problem)
{
    g_autofree char *start = g_utf8_substring(cell, 0, MIN(g_utf8_strlen(cell, -1), 40));
    note_mistake(csv->reading, csv->source, "\"%s\" %s", clean_text(csv->reading->arena, start),
                 problem);
    return false;
}

/* Where semicolons part the cells, a comma is the decimal mark, and a dot may mark thousands. */
static bool use_decimal_points(const struct csv *csv, const GPtrArray *cells)
{
    for (guint i = 0; i < cells->len; i++) {
        char *cell = cells->pdata[i];
        if (strchr(cell, '.') && g_regex_match_simple("^[1-9]\\d{0,2}\\.\\d{3}(\\D|$)", cell, 0, 0))
            return refuse_cell(csv, cell,
                               "is ambiguous among semicolons; write it as in 1000 or 0,5");
        g_strdelimit(cell, ",", '.');
    }
    return true;
}

static void add_point(struct csv *csv, double us, const char *rate)
{
    struct arena *arena = csv->reading->arena;
    double number = 0;
    bool is_bare = !quantity_parse(rate, DIMENSION_NONE, &number);
    if (csv->points->len == 0)
        csv->first_us = us;
    csv->last_us = us;
    const struct value pair[] = {
        {.source = csv->source,
         .text = quantity_show(arena, (us - csv->first_us) * NS_PER_US, DIMENSION_TIME)},
        {.source = csv->source,
         .text = arena_printf(arena, "%s%s", rate, is_bare ? csv->unit : "")},
    };
    struct value point = value_of_items(arena, VALUE_LIST, NULL, pair, G_N_ELEMENTS(pair));
    g_array_append_val(csv->points, point);
}

/* A spreadsheet may save a date as days since 1900, which would pass for seconds. */
static bool is_day_number(const struct csv *csv, const char *time, double us)
{
    double first_s = (csv->points->len > 0 ? csv->first_us : us) / 1e6;
    return first_s > 40000 && first_s < 60000 && g_regex_match_simple("\\.\\d+$", time, 0, 0);
}

static bool read_row(struct csv *csv, const GPtrArray *cells)
{
    if (cells->len != 2) {
        note_mistake(csv->reading, csv->source,
                     "the row has %s; give each a time and a rate, and nothing else",
                     cells->len < 2 ? "one value" : "more than two columns");
        return false;
    }
    const char *time = cells->pdata[csv->time_column];
    double us = 0;
    if (!read_time(time, &us))
        return refuse_cell(csv, time,
                           "is not a clear time; write seconds, a time as in 5m, a date as in "
                           "2025-03-31 14:00:00, or milliseconds since 1970");
    if (is_day_number(csv, time, us))
        return refuse_cell(
            csv, time,
            "may be days or seconds; format the column as dates, or add the unit s or d");
    if (csv->points->len > 0 && us < csv->last_us)
        return refuse_cell(csv, time, "is earlier than the row before; sort the rows by time");
    add_point(csv, us, cells->pdata[1 - csv->time_column]);
    return true;
}

static bool read_line(struct csv *csv, const char *line)
{
    const char *mark = strpbrk(line, ";\t");
    char separator = *(mark ? mark : ",");
    g_autoptr(GPtrArray) cells = split_cells(line, separator);
    if (cells->len == 0 || *line == '#')
        return true;
    if (separator == ';' && !use_decimal_points(csv, cells))
        return false;
    if (csv->points->len > 0 || !is_heading(cells))
        return read_row(csv, cells);
    read_heading(csv, cells);
    return true;
}

bool read_rate_csv(struct reading *reading, const struct value *file, const char *unit,
                   struct value *points)
{
    const char *path = path_named_by(reading->arena, file);
    g_autofree char *text = read_plain_text(reading, path, file->source);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct value));
    struct csv csv = {.reading = reading, .unit = unit, .points = rows};
    for (size_t i = 0; lines[i] && rows->len <= MAX_RATE_POINTS; i++) {
        csv.source = arena_printf(reading->arena, "%s:%zu", path, i + 1);
        if (!read_line(&csv, lines[i]))
            return false;
    }
    if (rows->len == 0) {
        note_mistake(reading, file->source,
                     "%s has no row of time and rate; write them as in 60,5000", path);
        return false;
    }
    *points = value_of_items(reading->arena, VALUE_LIST, NULL,
                             &g_array_index(rows, struct value, 0), rows->len);
    return true;
}
