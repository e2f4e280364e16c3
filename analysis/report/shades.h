/* The shades of a heat map. */
#pragma once

#include "analysis/report/html.h"

enum { SHADES = 7 };

struct shades {
    double tops[SHADES]; /* the greatest value that each is for */
};

/* In even steps from 0, or in even ratios if a few dwarf the rest. Sorts the doubles. */
struct shades shades_for(GArray *values);
/* A class of the style sheet. */
const char *shade_of(struct html *page, const struct shades *shades, double value);
