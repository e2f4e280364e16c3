/* What the readers of each kind of result share. */
#pragma once

#include "scenarios/reader/measured/measured.h"
#include "scenarios/reader/measured/replay.h"

struct intake {
    struct reading reading;         /* its warnings and assumptions are the notes */
    const struct scenario *cluster; /* NULL if series are only read to be drawn */
    const struct result_file *file; /* that is being read */
    GArray *found_runs;
    GArray *columns; /* of the dashboards' files that are yet to be joined */
};

/* For a note on a result that does not say how it was run. */
struct guess {
    const char *cause, *other_fix;
};

/* measured.c */
void add_figure(struct measured_run *run, const char *metric_name, enum span span, double value,
                double resolution);
/* The run gets its scenario and label once all files are read. `guess` may be NULL. */
void add_run(struct intake *intake, struct measured_run run, const struct replay *replay,
             const struct guess *guess);
bool file_sets(const struct intake *intake, const char *name);
/* For a tool that does not say whether it was throttled: the likely rate, or INFINITY. */
double guess_throttle(double records_per_s, double record_bytes, double median_latency_ms);

/* One file has each of these. */
bool is_perf_test_log(const char *text);
void read_perf_test_log(struct intake *intake, const char *text);
void read_openmessaging_result(struct intake *intake, const char *text);
void read_dashboard_columns(struct intake *intake, const char *text);
/* Makes runs of the columns that have been read since the last call. */
void join_dashboard_columns(struct intake *intake);
