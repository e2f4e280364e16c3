#pragma once

#include <glib.h>
#include <math.h>

/* To as many digits as the sqlite3 shell prints. Most stored values are whole, and printf is
 * several times faster with those as integers. */
static inline void append_number(GString *line, double value)
{
    char text[32];
    int length = fabs(value) < 1e15 && value == trunc(value)
                     ? g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT, (gint64)value)
                     : g_snprintf(text, sizeof text, "%.15g", value);
    g_string_append_len(line, text, length);
}
