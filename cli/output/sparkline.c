#include "cli/output/sparkline.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A full block would run into the line above. */
enum { TALLEST = EIGHTHS - 1 };

const char *block_of(int eighths)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    return blocks[CLAMP(eighths, 0, EIGHTHS)];
}

static double usual_value(struct series series)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < series.count; i++)
        if (!isnan(series.values[i]))
            g_array_append_val(values, series.values[i]);
    return gsl_stats_median((void *)values->data, 1, values->len);
}

char *sparkline(struct series series, struct time_window window, double top, enum preference prefer,
                size_t column_count)
{
    g_autofree struct column *columns = g_new(struct column, column_count);
    thin(series, window, column_count, columns);
    double usual = prefer == PREFER_LOWER ? -INFINITY : usual_value(series);
    GString *line = g_string_new(NULL);
    for (const struct column *column = columns; column < columns + column_count; column++) {
        double value = column->high - usual >= usual - column->low ? column->high : column->low;
        if (isnan(value))
            g_string_append(line, "·");
        else
            g_string_append(line,
                            block_of(top > 0 ? 1 + (int)lround(value / top * (TALLEST - 1)) : 1));
    }
    return g_string_free(line, FALSE);
}
