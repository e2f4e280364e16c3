/* What the runs can tell of each number, judged by simulating them with it higher and lower. */
#pragma once

#include "analysis/calibration/objective.h"

struct sensitivity {
    unsigned felt;       /* a bit for each number that moves some figure */
    unsigned one_sided;  /* of those, the ones that do so only one way, as a limit nearby does */
    unsigned distinct;   /* of those felt, the ones whose effect the others cannot imitate */
    unsigned identified; /* the same, without the one-sided */
    /* For a number that is felt and not identified: the one that is most like it, or
     * NUMBER_COUNT if its effect is only too small. */
    enum number_id likest[NUMBER_COUNT];
    /* The standard error of each shift, allowing for the doubt about numbers that are left. */
    double errors[NUMBER_COUNT];
};

struct sensitivity sensitivity_at(const struct objective *objective,
                                  const struct hardware *hardware);
