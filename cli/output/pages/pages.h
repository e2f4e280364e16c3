/* What the pages of reports share. Texts that these return last as long as the page. */
#pragma once

#include "analysis/experiments/comparison.h"
#include "analysis/report/chart.h"
#include "analysis/report/shades.h"
#include "analysis/search/campaign.h"
#include "cli/output/pages/html_report.h"

/* Follows a value that outcome_can_trust() denies. */
#define TOO_LOW_MARK "†"

struct report {
    struct html *page;
    const struct recalled *recalled;
    const struct dashboard *measured;
};

/* One run that is drawn in detail. */
struct shown_run {
    const char *label; /* "" if it is the only one */
    const struct variant *variant;
    const struct outcome *outcome;
    struct results *results;
};

static inline const struct change *change_at(const struct comparison *comparison, guint index)
{
    return &g_array_index(comparison->changes, struct change, index);
}

/* One file for each kind of page. */
void put_run_page(const struct report *report);
void put_comparison_page(const struct report *report);
void put_sweep_page(const struct report *report);
void put_capacity_page(const struct report *report);
void put_tuning_page(const struct report *report);

/* words.c */
/* "End-to-end latency p99", for a metric's name or a measure's text. */
const char *metric_words(struct html *page, const char *name);
/* A value in a metric's unit, which is already rounded: "7.5 s", "12 MB/s". */
const char *quantity_words(struct html *page, double value, const char *unit);
/* To its supported digits, and marked if it is too low. */
const char *value_words(struct html *page, const struct variant *variant,
                        const struct metric *metric, struct measured value);
/* The same, for the mean over the seeds. */
const char *mean_words(struct html *page, const struct variant *variant, struct measure measure);
/* "6.2 → 14 ms" */
const char *from_to_words(struct html *page, const char *before, const char *after);
const char *capitalised(struct html *page, const char *text);
/* Its verdict or that it misses a requirement, and the class that colours that. */
const char *standing_words(const struct variant *variant);
const char *standing_tone(const struct variant *variant);

/* common_sections.c */
void put_header(const struct report *report, const char *kind, const struct spec *spec,
                const char *facts);
/* Of its worst run, and then its requirements. */
void put_findings(struct html *page, const struct variant *variant);
void put_assumed_line(struct html *page, const struct variant *variant);
/* Explains TOO_LOW_MARK, if a value above has it. */
void put_mark_note(struct html *page);
void put_settings(struct html *page, const struct variant *variant, const char *remark);
void put_scenario_file(struct html *page, const char *file, const char *text);
void put_search_repeat(const struct report *report, const struct variant *example);

/* pipeline.c */
void put_pipeline(struct html *page, const struct shown_run *run);

/* time_charts.c: over the longest of the runs, of which there are at most COLOURS. */
struct clock clock_of(const struct shown_run *runs, size_t count);
void put_time_section(const struct report *report, const struct shown_run *runs, size_t count,
                      const struct clock *clock);
/* event_lanes.c */
GArray *event_marks(const struct shown_run *runs, size_t count, double duration_s);
void put_event_lanes(struct html *page, const struct shown_run *runs, size_t count,
                     const struct clock *clock);
void put_event_table(struct html *page, const struct shown_run *run, const struct clock *clock);
/* measured_charts.c */
void put_measured_section(const struct report *report, const struct shown_run *runs, size_t count,
                          const struct clock *clock);
/* partition_maps.c */
void put_partition_section(const struct report *report, const struct shown_run *run,
                           const struct clock *clock);
/* latency_charts.c */
void put_latency_section(struct html *page, const struct shown_run *runs, size_t count);

/* Of a comparison's variants, or any others of which the first is the baseline. */
struct sides {
    const struct experiment *experiment;
    const char *const *labels;
};

/* changes.c */
/* "linger.ms 5 → 20", for the first few settings that differ. */
const char *difference_words(struct html *page, const struct variant *baseline,
                             const struct variant *variant);
/* Each change with that reading, as an item of an open list of findings. */
void put_readings(struct html *page, const struct comparison *comparison,
                  const struct variant *variant, enum reading reading);
void put_changes_section(struct html *page, struct sides sides);
/* Their findings, and their first runs overlaid. */
void put_side_by_side(const struct report *report, struct sides sides);

/* search_charts.c */

/* One that holds is better than one that does not. */
bool is_better_point(const struct variant *point, const struct variant *rival,
                     const struct goal *goal);
/* The campaign needs only its experiment and goals. */
void put_search_charts(struct html *page, const struct campaign *campaign, GPtrArray *front);
