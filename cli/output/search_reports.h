/* What sweep, capacity and tune print. */
#pragma once

#include "analysis/search/capacity.h"
#include "analysis/search/sweep.h"
#include "analysis/search/tune.h"
#include "cli/output/json.h"

struct sweep_report {
    const struct campaign *campaign;
    const GArray *axes;
    struct shard shard;
    const GPtrArray *refusals;
    const char *database;
};

void print_sweep_screen(const struct sweep_report *report);
json_t *sweep_json(const struct sweep_report *report);

/* Has the campaign store what the screen says. */
void conclude_capacity(const struct capacity *capacity);
void print_capacity_screen(const struct capacity *capacity, const char *database);
json_t *capacity_json(const struct capacity *capacity);

void print_tuning_screen(const struct tuning *tuning, const char *database);
json_t *tuning_json(const struct tuning *tuning);
/* The text of each file for the tuning's choice, which must exist. The second may be empty. */
char *tuned_scenario(const struct tuning *tuning);
char *tuned_properties(const struct tuning *tuning);

/* point_report.c. The caller frees the texts. */
json_t *point_json(const struct variant *variant);
/* The mean over its seeds, as starred() shows it. */
char *point_value(const struct variant *variant, struct measure measure);
/* Its trouble, or else the requirement that it misses; NULL if it holds. */
char *point_objection(const struct variant *variant);
void print_campaign_title(const struct campaign *campaign, const char *noun, const char *database);
