/* Joins the columns of one metric into a series for the cluster. */
#include "scenarios/reader/measured/dashboard_column.h"

#include "scenarios/reader/text/patterns.h"

enum rule { BY_SUM, BY_MEAN, BY_LOWEST, BY_HIGHEST };

/* The readings at one time. */
struct joint {
    struct reading_at reading;
    size_t count;
};

struct joints {
    struct joint *items; /* in order of time */
    size_t count;
};

static int compare_times(const void *left, const void *right)
{
    const struct reading_at *first = left, *second = right;
    return (first->us > second->us) - (first->us < second->us);
}

/* A table in Grafana often has its newest row first, and turning that round is quick. */
void order_readings(struct reading *reading, struct column *column)
{
    struct reading_at *items = (struct reading_at *)column->readings->data;
    guint count = column->readings->len, rises = 0, falls = 0;
    for (guint i = 1; i < count; i++) {
        rises += items[i].us > items[i - 1].us;
        falls += items[i].us < items[i - 1].us;
    }
    for (guint i = 0; rises == 0 && i < count / 2; i++) {
        struct reading_at early = items[count - 1 - i];
        items[count - 1 - i] = items[i];
        items[i] = early;
    }
    if (rises > 0 && falls > 0 && tally(reading, TALLY_SORTED_CELLS, column->file, count))
        g_array_sort(column->readings, compare_times);
}

/* Of two at the same time. */
static struct joint joined(struct joint first, struct joint second, enum rule rule)
{
    double value = first.reading.value + second.reading.value;
    if (rule == BY_LOWEST)
        value = MIN(first.reading.value, second.reading.value);
    else if (rule == BY_HIGHEST)
        value = MAX(first.reading.value, second.reading.value);
    return (struct joint){{first.reading.us, value}, first.count + second.count};
}

static struct joints joints_of(const GArray *readings, enum rule rule)
{
    struct joints joints = {.items = g_new(struct joint, readings->len)};
    for (guint i = 0; i < readings->len; i++) {
        struct joint joint = {g_array_index(readings, struct reading_at, i), 1};
        if (i > 0 && g_array_index(readings, struct reading_at, i - 1).us == joint.reading.us)
            joint = joined(joints.items[--joints.count], joint, rule);
        joints.items[joints.count++] = joint;
    }
    return joints;
}

/* By halves, which is quick whether or not the columns have the same times. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of their number */
static struct joints merged(void *const *columns, guint count, enum rule rule)
{
    if (count == 1)
        return joints_of(columns[0], rule);
    struct joints left = merged(columns, count / 2, rule);
    struct joints right = merged(columns + count / 2, count - count / 2, rule);
    struct joints both = {.items = g_new(struct joint, left.count + right.count)};
    for (size_t i = 0, k = 0; i < left.count || k < right.count; both.count++) {
        if (k == right.count ||
            (i < left.count && left.items[i].reading.us < right.items[k].reading.us))
            both.items[both.count] = left.items[i++];
        else if (i == left.count || right.items[k].reading.us < left.items[i].reading.us)
            both.items[both.count] = right.items[k++];
        else
            both.items[both.count] = joined(left.items[i++], right.items[k++], rule);
    }
    g_free(left.items);
    g_free(right.items);
    return both;
}

static bool is_of_a_topic(const struct column *column)
{
    return regex_matches("(?i)topic=\"?\\w", column->heading);
}

/* A series over all topics makes those of single topics count twice. */
static GPtrArray *readings_to_join(const GArray *columns, const struct metric *metric)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (int of_topics = 0; of_topics < 2 && chosen->len == 0; of_topics++) {
        for (guint i = 0; i < columns->len; i++) {
            const struct column *column = &g_array_index(columns, struct column, i);
            if (column->metric == metric && column->readings->len > 0 &&
                is_of_a_topic(column) == of_topics)
                g_ptr_array_add(chosen, column->readings);
        }
    }
    return chosen;
}

static enum rule rule_for(const struct metric *metric)
{
    if (metric->formula == FORMULA_RATE || g_str_equal(metric->unit, "partitions"))
        return BY_SUM;
    if (metric->formula == FORMULA_PEAK)
        return BY_HIGHEST;
    return metric->formula == FORMULA_IDLE ? BY_LOWEST : BY_MEAN;
}

GArray *series_of(const GArray *columns, const struct metric *metric)
{
    g_autoptr(GPtrArray) chosen = readings_to_join(columns, metric);
    enum rule rule = rule_for(metric);
    struct joints joints =
        chosen->len > 0 ? merged(chosen->pdata, chosen->len, rule) : (struct joints){0};
    GArray *series = g_array_new(FALSE, FALSE, sizeof(struct reading_at));
    g_array_set_size(series, (guint)joints.count);
    for (size_t i = 0; i < joints.count; i++) {
        struct reading_at reading = joints.items[i].reading;
        reading.value /= rule == BY_MEAN ? (double)joints.items[i].count : 1;
        g_array_index(series, struct reading_at, i) = reading;
    }
    g_free(joints.items);
    return series;
}
