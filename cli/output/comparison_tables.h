/* The tables of a comparison, for the screen and for Markdown. */
#pragma once

#include "analysis/experiments/comparison.h"
#include "analysis/format.h"
#include "cli/output/table.h"
#include "cli/output/trends.h"

enum changes { CHANGES_THAT_SHOW = 1, CHANGES_THAT_DO_NOT = 2, ALL_CHANGES = 3 };

bool change_dwarfs_baseline(const struct change *change);
/* A difference or a margin: as a share of the baseline, unless the change dwarfs that. */
struct formatted format_amount(double amount, const struct change *change);

struct table *sides_table(const struct experiment *experiment, bool has_heading);
/* These two set a variant against the first. */
struct table *differences_table(const struct comparison *comparison, const struct variant *variant);
struct table *changes_table(const struct comparison *comparison, const struct variant *variant,
                            enum changes which);
struct table *trends_table(const struct trends *trends);
/* For up to this many sides. */
enum { MOST_SIDE_BY_SIDE = 5 };
struct table *side_by_side_table(const struct comparison *comparison);
