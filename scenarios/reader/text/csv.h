/* Rows of a time and some values, as a spreadsheet or a dashboard saves them. */
#pragma once

#include "scenarios/reader/text/notation.h"
#include "scenarios/reader/text/value.h"

struct csv {
    struct reading *reading;
    const char *path;
    const char *source; /* of the current line */
    size_t row_count;   /* whose time has been read */
    size_t heading_count;
    double first_us; /* a double holds any date's microseconds exactly */
    struct notation notation;
    bool is_stopped; /* set it when further rows could tell nothing new */

    void *context;
    /* A title or the header: a line before the first row, with no time or number in it. */
    void (*take_heading)(struct csv *csv, const GPtrArray *cells);
    /* False after a mistake. The next row is read all the same. */
    bool (*take_row)(struct csv *csv, const GPtrArray *cells);
};

/* Cells come without quotes, the spaces around them, or empty ones at the end, and their numbers
 * have decimal points. False if any row was not taken. */
bool csv_read(struct csv *csv, const char *text);
/* Of the current row. False after a mistake. */
bool csv_read_time(struct csv *csv, const char *cell, double *us);
/* Whether a cell says that there is no value. */
bool csv_is_gap(const char *cell);
/* Notes a mistake that starts with the cell, and returns false. */
bool csv_refuse_cell(const struct csv *csv, const char *cell, const char *problem);
