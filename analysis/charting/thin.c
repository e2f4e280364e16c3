#include "analysis/charting/thin.h"

#include <glib.h>
#include <math.h>

size_t thin_column_of(double time_s, struct time_window window, size_t column_count)
{
    /* A tick that ends on a border must not be rounded over it. */
    const double slack = 1e-9;
    double place = (time_s - window.from_s) / (window.to_s - window.from_s) * (double)column_count;
    return (size_t)CLAMP(ceil(place - slack) - 1, 0, (double)column_count - 1);
}

static void take(struct column *column, double time_s, double value)
{
    if (isnan(value))
        return;
    if (isnan(column->low) || value < column->low) {
        column->low = value;
        column->low_time_s = time_s;
    }
    if (isnan(column->high) || value > column->high) {
        column->high = value;
        column->high_time_s = time_s;
    }
}

void thin(struct series series, struct time_window window, size_t column_count,
          struct column columns[])
{
    for (size_t i = 0; i < column_count; i++)
        columns[i] = (struct column){NAN, NAN, NAN, NAN};
    size_t first_empty = 0;
    for (size_t i = 0; i < series.count; i++) {
        double time_s = series.times_s[i];
        if (time_s <= window.from_s)
            continue;
        size_t last = thin_column_of(time_s, window, column_count);
        size_t first = time_s > window.to_s ? first_empty : MIN(first_empty, last);
        for (size_t column = first; column <= last; column++)
            take(&columns[column], time_s, series.values[i]);
        first_empty = last + 1;
    }
}

struct column series_range(struct series series, struct time_window window)
{
    struct column whole;
    thin(series, window, 1, &whole);
    return whole;
}
