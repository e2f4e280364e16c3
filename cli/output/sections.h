/* The parts that several screens show. */
#pragma once

#include "analysis/experiments/experiment.h"
#include "cli/output/terminal.h"

/* "producer web", but not "event event-1". Free the result with g_free(). */
char *setting_owner(const struct setting_in_effect *setting);
/* "run 3", "runs 3-7" or "runs 3, 9-12". Free the result with g_free(). */
char *describe_runs(const struct variant *variant);

/* A value to its supported digits, with a star if it is a latency that leaves too many records out.
 */
char *starred(const struct variant *variant, const struct metric *metric, double value,
              bool trusted);
#define STAR_MEANING \
    "* Too low: it leaves out too much that failed, was refused or had not finished."

enum style verdict_style(enum severity severity);
/* What follows a verdict: " with 4 of 5 seeds; in run 2:", or "". Free it with g_free(). */
char *describe_verdict_seeds(const struct variant *variant);
/* The gravest verdict over the seeds, with that run's first findings. */
void print_verdict(const char *label, const struct variant *variant, size_t most_findings);
/* Of one of the variant's own. It has its supported digits, unless those would put the value on the
 * bound or beyond. */
struct requirement_check check_as_shown(const struct variant *variant,
                                        const struct requirement *requirement);
/* Whether it is met, and with what value. Free the result with g_free(). */
char *describe_requirement(const struct variant *variant, guint index);
void print_requirements(const char *label, const struct variant *variant);
/* Where its runs are, the verdict and the requirements. `how` follows its name. */
void print_stored_verdict(const struct variant *variant, const char *how, const char *database);
/* One line that names the assumed inputs of all these variants. */
void print_assumed(const struct variant *const *variants, size_t count);
