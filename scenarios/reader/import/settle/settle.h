/* Makes the entries of a scenario from the parts that the files described, in this order. */
#pragma once

#include "scenarios/reader/import/survey.h"

/* So many topics keep their names and get producers of their own. */
enum { MOST_SINGLED_OUT = 20 };
/* As any scenario has them. */
#define USUAL_RECORDS_PER_S 1000
#define USUAL_RECORD_BYTES 100

void settle_brokers(struct survey *survey);
/* Says which connections use TLS. */
void settle_listeners(struct survey *survey, struct part *broker);
/* Gives each topic its columns of the dashboards, and leaves those of the whole cluster. */
void deal_columns(struct survey *survey);
void settle_topics(struct survey *survey);
void settle_clients(struct survey *survey);
/* Decides which producer writes how much to which topic. */
void settle_traffic(struct survey *survey);
/* Gives each entry a name that is valid, and its own. */
void name_entries(struct survey *survey, enum section_id section);
void apply_sets(struct survey *survey);

/* Finds what becomes of each setting that is copied, and leaves out those without effect. */
void sift(struct survey *survey);

/* measures.c: what dashboards and sizes on disk tell of traffic. */

/* By their rates, or else by their sizes, or else by their partitions. */
void weigh_topics(struct survey *survey);
/* To four digits. */
double rounded(double number);
bool compresses(const struct part *producer);
bool is_skewed(const struct part *topic);

struct measured_rate {
    GArray *points; /* struct reading_at; NULL if there was no traffic */
    bool is_thinned;
    const char *unit, *file;
    const char *sizes_file; /* NULL unless the columns tell record_bytes */
    double record_bytes;
};

struct measured_rate measure_rate(struct survey *survey, const GArray *columns);
/* Gives the producer a share of the rate, and the record size. */
void add_measured_rate(struct survey *survey, struct part *producer,
                       const struct measured_rate *measured, double share);
void allow_for_measured_size(struct survey *survey, struct part *producer, const char *file);
void add_skew(struct survey *survey, struct part *producer, const struct part *topic);

/* folding.c */

/* Adds the common facts to each part of the section. */
void share_common(struct survey *survey, enum section_id section);
/* Takes the parts that run alike for one, unless they are singled out. Each that remains lists
 * them all in `alike`. `ignored` has names that do not count, and ends with NULL. */
void fold_alike(struct survey *survey, enum section_id section, const char *const *ignored);
struct value number_list(struct arena *arena, const double *numbers, size_t count);
/* `fact` with that value. */
struct fact holding(struct fact fact, struct value value);
