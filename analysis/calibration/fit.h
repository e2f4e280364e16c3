/* Finds the hardware that explains the runs, changing no more numbers than they give reason to. */
#pragma once

#include "analysis/calibration/sensitivity.h"

struct fit {
    struct hardware hardware;
    struct sensitivity sensitivity; /* there */
    /* For a number that is left: the fitted one that has the same effect, or NUMBER_COUNT. */
    enum number_id stands_in[NUMBER_COUNT];
};

struct fit fit_hardware(const struct objective *objective);
