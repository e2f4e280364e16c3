/* Joins the columns of one metric into a series for the cluster. */
#include "scenarios/reader/measured/dashboard_column.h"

#include <math.h>

#include "scenarios/reader/text/patterns.h"

/* Columns mostly have the same times, so readings are combined as they come and few are sorted. */
struct joining {
    enum { BY_SUM, BY_MEAN, BY_LOWEST, BY_HIGHEST } rule;
    GArray *series;     /* struct reading_at, one for each time */
    GArray *counts;     /* guint: the readings in each of those */
    GHashTable *late;   /* to 1 + the place, for times that came after a later one */
    guint sorted, next; /* the first so many are in order; the likely place of the next reading */
};

static int compare_times(const void *left, const void *right)
{
    const struct reading_at *first = left, *second = right;
    return (first->us > second->us) - (first->us < second->us);
}

/* GLib's own keeps only the low bits, which round times have in common. */
static guint hash_time(const void *us)
{
    uint64_t bits = 0;
    memcpy(&bits, us, sizeof bits);
    return (guint)(bits ^ bits >> 32);
}

/* The end of the series if the time is new. */
static guint place_for(struct joining *joining, const struct reading_at *reading)
{
    const struct reading_at *known = (const struct reading_at *)joining->series->data;
    guint count = joining->series->len;
    if (joining->next < count && known[joining->next].us == reading->us)
        return joining->next;
    if (joining->sorted == count && (count == 0 || known[count - 1].us < reading->us))
        return joining->sorted++;
    const struct reading_at *found =
        bsearch(reading, known, joining->sorted, sizeof *known, compare_times);
    if (found)
        return (guint)(found - known);
    guint after = GPOINTER_TO_UINT(g_hash_table_lookup(joining->late, &reading->us));
    if (after > 0)
        return after - 1;
    g_hash_table_insert(joining->late, (void *)&reading->us, GUINT_TO_POINTER(count + 1));
    return count;
}

static void add_reading(struct joining *joining, const struct reading_at *reading)
{
    guint place = place_for(joining, reading);
    joining->next = place + 1;
    if (place == joining->series->len) {
        g_array_append_vals(joining->series, reading, 1);
        g_array_append_vals(joining->counts, &(guint){1}, 1);
        return;
    }
    double *value = &g_array_index(joining->series, struct reading_at, place).value;
    g_array_index(joining->counts, guint, place)++;
    if (joining->rule == BY_LOWEST)
        *value = fmin(*value, reading->value);
    else if (joining->rule == BY_HIGHEST)
        *value = fmax(*value, reading->value);
    else
        *value += reading->value;
}

static bool is_of_a_topic(const struct column *column)
{
    return regex_matches("(?i)topic=\"?\\w", column->heading);
}

/* A series over all topics makes those of single topics count twice. */
static void add_columns(struct joining *joining, const GArray *columns, const struct metric *metric)
{
    for (int of_topics = 0; of_topics < 2 && joining->series->len == 0; of_topics++) {
        for (guint i = 0; i < columns->len; i++) {
            const struct column *column = &g_array_index(columns, struct column, i);
            if (column->metric != metric || is_of_a_topic(column) != of_topics)
                continue;
            for (guint k = 0; k < column->readings->len; k++)
                add_reading(joining, &g_array_index(column->readings, struct reading_at, k));
        }
    }
}

GArray *series_of(const GArray *columns, const struct metric *metric)
{
    GArray *series = g_array_new(FALSE, FALSE, sizeof(struct reading_at));
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GHashTable) late = g_hash_table_new(hash_time, g_double_equal);
    struct joining joining = {BY_MEAN, series, counts, .late = late};
    if (metric->formula == FORMULA_RATE || g_str_equal(metric->unit, "partitions"))
        joining.rule = BY_SUM;
    else if (metric->formula == FORMULA_IDLE || metric->formula == FORMULA_PEAK)
        joining.rule = metric->formula == FORMULA_PEAK ? BY_HIGHEST : BY_LOWEST;
    add_columns(&joining, columns, metric);
    for (guint i = 0; joining.rule == BY_MEAN && i < series->len; i++)
        g_array_index(series, struct reading_at, i).value /= g_array_index(counts, guint, i);
    if (joining.sorted < series->len)
        g_array_sort(series, compare_times);
    return series;
}
