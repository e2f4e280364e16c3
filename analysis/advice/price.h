/* What a change costs. */
#pragma once

#include "analysis/advice/symptom.h"

struct price {
    const struct metric *metric;
    double before, after;
};

/* An array of struct price: the metrics that are worse beyond chance, the gravest first, and any
 * rise in the monthly cost. */
GArray *prices_of(const struct variant *baseline, const struct variant *changed);
