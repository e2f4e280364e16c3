#include "scenarios/reader/measured/dashboard.h"

#include <math.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/measured/dashboard_column.h"
#include "scenarios/reader/text/files.h"

void dashboard_free(struct dashboard *dashboard)
{
    g_ptr_array_unref(dashboard->notes);
    arena_clear(&dashboard->arena);
    g_free(dashboard);
}

static void read_panel(struct intake *intake, const char *path)
{
    g_autofree char *text = read_given_file(&intake->reading, path);
    if (!text)
        return;
    tidy_pasted(text);
    const struct result_file file = {.path = path};
    intake->file = &file;
    read_dashboard_columns(intake, text);
    intake->file = NULL;
}

static double earliest_us(const GArray *columns)
{
    double us = INFINITY;
    for (guint i = 0; i < columns->len; i++) {
        const GArray *readings = g_array_index(columns, struct column, i).readings;
        if (readings->len > 0)
            us = fmin(us, g_array_index(readings, struct reading_at, 0).us);
    }
    return us;
}

static void join_columns(struct dashboard *dashboard, const GArray *columns)
{
    double start_us = earliest_us(columns);
    for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++) {
        g_autoptr(GArray) readings = series_of(columns, metric);
        if (readings->len == 0)
            continue;
        struct dashboard_series series = {metric, arena_array(&dashboard->arena, sizeof(double)),
                                          arena_array(&dashboard->arena, sizeof(double))};
        for (guint i = 0; i < readings->len; i++) {
            const struct reading_at *reading = &g_array_index(readings, struct reading_at, i);
            double time_s = (reading->us - start_us) / 1e6;
            g_array_append_val(series.times_s, time_s);
            g_array_append_vals(series.values, &reading->value, 1);
        }
        g_array_append_val(dashboard->series, series);
    }
}

struct dashboard *dashboard_read(char **paths, GError **error)
{
    g_autoptr(dashboard_handle) dashboard = g_new0(struct dashboard, 1);
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    dashboard->series = arena_array(&dashboard->arena, sizeof(struct dashboard_series));
    dashboard->notes = g_ptr_array_new_with_free_func(g_free);
    struct intake intake = {.reading = {&dashboard->arena, mistakes, .warnings = dashboard->notes},
                            .columns = arena_array(&dashboard->arena, sizeof(struct column))};
    check_files_on_disk(&intake.reading, paths, MAX_FILE_MIB, TALLY_DOCUMENT_BYTES);
    for (char **path = paths; *path && !reading_is_over(&intake.reading); path++)
        read_panel(&intake, *path);
    if (mistakes->len == 0)
        join_columns(dashboard, intake.columns);
    if (mistakes->len == 0 && dashboard->series->len == 0)
        note_mistake(&intake.reading, paths[0], "no column has a value; export it again");
    if (mistakes->len == 0)
        return g_steal_pointer(&dashboard);
    report_mistakes(&intake.reading, error);
    return NULL;
}
