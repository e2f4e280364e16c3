/* A calibration as a screen, as JSON, and as a scenario file. */
#pragma once

#include <jansson.h>

#include "analysis/calibration/calibration.h"

/* `written` is the file that holds it, or NULL. */
void print_calibration_screen(const struct calibration *calibration, const char *written);
json_t *calibration_json(const struct calibration *calibration, const GPtrArray *notes,
                         const char *written);
/* The text of a file at `path` that extends the scenario. Free it with g_free(). */
char *calibrated_file(const struct calibration *calibration, const char *scenario_path,
                      const char *path);

/* How sure a number is, or why it was left. Free the result with g_free(). */
char *number_remark(const struct calibration *calibration, enum number_id id);

static inline bool is_changed(const struct calibrated_number *number)
{
    return number->status == NUMBER_FITTED || number->status == NUMBER_BOUNDED;
}

static inline bool is_left(const struct calibrated_number *number)
{
    return number->status == NUMBER_UNFELT || number->status == NUMBER_MISTAKEN;
}
