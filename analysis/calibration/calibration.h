/* Fits a scenario's hardware to real runs, and checks the fit on runs that it has not seen. */
#pragma once

#include "analysis/calibration/hardware.h"
#include "models/cluster.h"
#include "scenarios/reader/measured/measured.h"

enum number_status {
    NUMBER_ABSENT, /* neither the scenario nor any run has it */
    NUMBER_GIVEN,  /* by --set */
    NUMBER_FITTED,
    NUMBER_BOUNDED,  /* the scenario's value is wrong, but the runs show only which way */
    NUMBER_UNFELT,   /* no figure depends on it enough */
    NUMBER_MISTAKEN, /* for `likest`, which has the same effect */
};

struct calibrated_number {
    enum number_status status;
    enum number_id likest;
    double before, after;
    double low, high; /* two standard errors each way, if it is fitted */
};

struct checked_run {
    const struct measured_run *run;
    bool was_left_out; /* of the fit that `after` is from */
    double before[MAX_FIGURES], after[MAX_FIGURES];
};

struct calibration {
    const struct scenario *cluster;
    struct hardware hardware;
    struct calibrated_number numbers[NUMBER_COUNT];
    GArray *runs;     /* struct checked_run, in the order of the measured ones */
    bool is_refitted; /* the runs that were left out then joined the fit */
    size_t simulation_count;
};

struct calibration_effort {
    size_t replications; /* seeds that each prediction is the mean of */
    size_t jobs;
    const struct progress *progress;
};

/* Runs that are marked as held out stay out, and there is one that is not. If none is marked, every
 * third is left out for the check, and then fitted too. The arguments must outlast the result. */
struct calibration calibrate(const struct scenario *cluster, const struct measured_runs *measured,
                             struct calibration_effort effort);
void calibration_clear(struct calibration *calibration);

/* Free the result with g_free(). */
char *figure_name(const struct figure *figure);
/* As a signed share of the measured value, or of its resolution if that is more. */
double figure_error(const struct figure *figure, double predicted);
/* Whether its tool would round the prediction to what was measured. */
bool figure_would_print_alike(const struct figure *figure, double predicted);

enum figure_kind {
    FIGURE_THROUGHPUT,
    FIGURE_UNTHROTTLED,
    FIGURE_MEDIAN_LATENCY,
    FIGURE_NOT_ASKED_FOR /* any but the throughput of a throttled run */
};

struct median_errors {
    size_t count;
    double before, after; /* NAN without any figure */
};

/* Over the runs that were left out, or over the others. */
struct median_errors calibration_errors(const struct calibration *calibration, bool left_out,
                                        enum figure_kind kind);
