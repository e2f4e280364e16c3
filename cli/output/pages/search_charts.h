/* What the sections about the points of a sweep or a tuning share. */
#pragma once

#include <string.h>

#include "cli/output/pages/pages.h"

/* That are shown one by one. */
enum { MOST_POINTS = 200 };

/* A setting that was varied. */
struct varied {
    guint place; /* among a point's assignments */
    const char *key;
    GPtrArray *values; /* text: quantities rising, then words as they came */
};

struct search {
    struct html *page;
    const struct campaign *campaign;
    const struct experiment *points;
    GArray *varied;   /* those with the most values first */
    GPtrArray *front; /* of variants */
};

static inline const struct varied *varied_at(const struct search *search, guint index)
{
    return &g_array_index(search->varied, struct varied, index);
}

static inline char *assigned_value(const struct variant *point, guint place)
{
    return strchr(point->point.assignments[place], '=') + 1;
}

static inline double goal_mean(const struct variant *point, const struct goal *goal)
{
    return outcomes_mean(point->outcomes, &goal->measure).value;
}

/* The place of the point's value among those of the setting; 0 if that is NULL. */
guint index_in(const struct varied *varied, const struct variant *point);
struct dot dot_for(struct html *page, const struct variant *point, double x,
                   const struct goal *goal);
/* A setting's name, which may wrap at its dots. */
const char *breakable(struct html *page, const char *key);

/* search_curves.c */
void put_setting_curves(const struct search *search);
void put_heat_maps(const struct search *search);

/* search_points.c */
void put_front(const struct search *search);
void put_points(const struct search *search);
