#include "scenarios/reader/text/csv.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/names.h"
#include "scenarios/reader/text/patterns.h"
#include "scenarios/reader/text/quantity.h"
#include "sim/units.h"

/* As seconds this would be 3,000 years, and as milliseconds since 1970 it is 1973. */
#define LEAST_EPOCH_MS 1e11

enum line_kind { LINE_EMPTY, LINE_HEADING, LINE_ROW };

/* As strsep(), but it minds quotes, and drops them and the spaces around the cell. */
static char *cut_cell(char **rest, char separator)
{
    char *cell = *rest, *letter = cell;
    while (*letter > '"' && *letter != separator) /* most cells have no quote or space to drop */
        letter++;
    char *end = letter;
    for (bool is_quoted = false; *letter && (is_quoted || *letter != separator); letter++) {
        if (*letter == '"')
            is_quoted = !is_quoted;
        else if (end > cell || !g_ascii_isspace(*letter))
            *end++ = *letter;
    }
    *rest = *letter ? letter + 1 : NULL;
    while (end > cell && g_ascii_isspace(end[-1]))
        end--;
    *end = '\0';
    return cell;
}

/* Without empty cells at the end, and with at most one past the limit. */
static void split_cells(char *line, char separator, GPtrArray *cells)
{
    g_ptr_array_set_size(cells, 0);
    guint filled = 0;
    while (line && cells->len <= MAX_DASHBOARD_COLUMNS) {
        char *cell = cut_cell(&line, separator);
        g_ptr_array_add(cells, cell);
        filled = *cell ? cells->len : filled;
    }
    if (!line || !line[strspn(line, ",;\t\" ")])
        g_ptr_array_set_size(cells, (gint)filled);
}

static bool read_iso_time(const char *text, double *us)
{
    if (count_digits(text) < strlen("2025"))
        return false;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, utc);
    if (date)
        *us = (double)g_date_time_to_unix(date) * 1e6 + g_date_time_get_microsecond(date);
    return date;
}

static bool read_time(const char *text, double *us)
{
    if (read_iso_time(text, us))
        return true;
    double number = 0;
    if (!quantity_parse(text, DIMENSION_NONE, &number))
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
    for (guint i = 0; i < cells->len; i++) {
        g_autofree char *cell = g_strdelimit(g_strdup(cells->pdata[i]), ",", '.');
        if (read_time(cell, &us))
            return false;
    }
    return true;
}

bool csv_is_gap(const char *cell)
{
    static const char *const gaps[] = {"", "-", "null", "nan", "undefined", "n/a", "no data"};
    for (size_t i = 0; !g_ascii_isdigit(*cell) && i < G_N_ELEMENTS(gaps); i++)
        if (g_ascii_strcasecmp(cell, gaps[i]) == 0)
            return true;
    return false;
}

bool csv_refuse_cell(const struct csv *csv, const char *cell, const char *problem)
{
    g_autofree char *start = g_utf8_substring(cell, 0, MIN(g_utf8_strlen(cell, -1), 40));
    note_mistake(csv->reading, csv->source, "\"%s\" %s", clean_text(csv->reading->arena, start),
                 problem);
    return false;
}

/* Where semicolons part the cells, a comma is the decimal mark, and a dot may mark thousands. */
static bool use_decimal_points(const struct csv *csv, const GPtrArray *cells, char separator)
{
    tally(csv->reading, TALLY_MARKED_CELLS, csv->source, separator == ';' ? cells->len : 0);
    for (guint i = 0; i < cells->len; i++) {
        char *cell = cells->pdata[i];
        bool was_grouped = notation_ungroup(&csv->notation, cell);
        if (was_grouped)
            tally(csv->reading, TALLY_MARKED_CELLS, csv->source, 1);
        if (was_grouped || separator != ';')
            continue;
        if (notation_first_mark(cell) == '.')
            return csv_refuse_cell(csv, cell,
                                   "is ambiguous among semicolons; write it as in 1000 or 0,5");
        g_strdelimit(cell, ",", '.');
    }
    return true;
}

/* A spreadsheet may save a date as days since 1900, which would pass for seconds. */
static bool is_day_number(const struct csv *csv, const char *time, double us)
{
    double first_s = (csv->row_count > 0 ? csv->first_us : us) / 1e6;
    return first_s > 40000 && first_s < 60000 && regex_matches("\\.\\d+$", time);
}

bool csv_read_time(struct csv *csv, const char *cell, double *us)
{
    bool is_local = !read_time(cell, us);
    enum date_reading date = is_local ? notation_read_date(&csv->notation, cell, us) : DATE_READ;
    tally(csv->reading, TALLY_LOCAL_DATES, NULL, is_local);
    csv->is_stopped =
        date == DATE_AMBIGUOUS || (date == DATE_READ && is_day_number(csv, cell, *us));
    if (date == DATE_AMBIGUOUS)
        return csv_refuse_cell(csv, cell,
                               "may have its day or its month first, and the other rows do not "
                               "settle it; write dates as in 2025-03-31 14:00:00");
    if (date == DATE_NONE)
        return csv_refuse_cell(csv, cell,
                               "is not a clear time; write seconds, a time as in 5m, a date as in "
                               "2025-03-31 14:00:00, or milliseconds since 1970");
    if (csv->is_stopped)
        return csv_refuse_cell(
            csv, cell,
            "may be days or seconds; format the column as dates, or add the unit s or d");
    if (csv->row_count++ == 0)
        csv->first_us = *us;
    return true;
}

/* Before the first row, a date alone may be a title, or one of many rows without values. */
static enum line_kind kind_of_line(struct csv *csv, const GPtrArray *cells)
{
    double us = 0;
    if (cells->len == 0)
        return LINE_EMPTY;
    if (csv->row_count > 0 || read_time(cells->pdata[0], &us))
        return LINE_ROW;
    if (notation_read_date(&csv->notation, cells->pdata[0], &us) != DATE_NONE)
        return cells->len == 1 ? LINE_EMPTY : LINE_ROW;
    return is_heading(cells) ? LINE_HEADING : LINE_ROW;
}

/* `cells` is room for the line's. */
static bool read_line(struct csv *csv, char *line, GPtrArray *cells)
{
    const char *mark = strpbrk(line, ";\t");
    char separator = *(mark ? mark : ",");
    split_cells(line, separator, cells);
    if (!tally(csv->reading, TALLY_CSV_ROWS, csv->source, 1) ||
        !tally(csv->reading, TALLY_CSV_CELLS, csv->source, cells->len))
        return false;
    enum line_kind kind = kind_of_line(csv, cells);
    if (kind == LINE_ROW)
        return use_decimal_points(csv, cells, separator) && csv->take_row(csv, cells);
    if (kind == LINE_EMPTY)
        return true;
    if (!tally(csv->reading, TALLY_TITLE_CELLS, csv->source, cells->len))
        return false;
    csv->take_heading(csv, cells);
    csv->is_stopped = ++csv->heading_count > MAX_TITLE_ROWS;
    return !csv->is_stopped ||
           csv_refuse_cell(
               csv, cells->pdata[0],
               arena_printf(csv->reading->arena,
                            "is over the limit of %d lines with no time or number; check the path",
                            MAX_TITLE_ROWS));
}

/* A spreadsheet's error in the first cell begins with "#" too, and its row must not vanish. */
static bool is_comment(const char *line)
{
    static const char *const errors[] = {"#N/A",   "#REF!", "#VALUE!", "#DIV/0!",
                                         "#NAME?", "#NUM!", "#NULL!"};
    for (size_t i = 0; *line == '#' && i < G_N_ELEMENTS(errors); i++)
        if (starts_with(line, errors[i]))
            return false;
    return *line == '#';
}

bool csv_read(struct csv *csv, const char *text)
{
    g_autofree char *copy = g_strdup(text);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    char *rest = copy;
    bool is_whole = true;
    csv->notation = notation_of(text);
    for (size_t number = 1; rest && !csv->is_stopped; number++) {
        char *line = strsep(&rest, "\n");
        if (!*line || is_comment(line))
            continue;
        csv->source = source_of_line(csv->reading, csv->path, number);
        is_whole &= read_line(csv, line, cells);
        csv->is_stopped |= !is_whole && reading_is_over(csv->reading);
    }
    return is_whole;
}
