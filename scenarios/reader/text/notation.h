/* Dates and numbers as a locale writes them. Where one alone is ambiguous, the rest of its file may
 * settle it. Nothing is guessed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct notation {
    const char *unsearched;              /* the text, until a date needs these two */
    bool has_day_first, has_month_first; /* between slashes */
    char thousands_mark;                 /* ',' or '.'; 0 if the file does not show it */
    const GRegex *date;
};

/* The text must outlast it. */
struct notation notation_of(const char *text);

enum date_reading { DATE_NONE, DATE_AMBIGUOUS, DATE_READ };

/* Such as "3/13/2025, 2:00 PM", "13.03.2025 14:00:00" or "13 Mar 2025". It is taken as UTC. */
enum date_reading notation_read_date(struct notation *notation, const char *cell, double *us);
/* The first byte of the mark that may set off a number's thousands; or 0. */
char notation_first_mark(const char *cell);
/* Removes the marks between a number's thousands if that is clearly what they are, and then makes
 * its decimal mark a point. Returns whether it did. */
bool notation_ungroup(const struct notation *notation, char *cell);
