/* Lines and dots on two axes, as SVG that fits any width. Texts must last as long as the page. */
#pragma once

#include "analysis/charting/thin.h"
#include "analysis/report/scale.h"

/* So many lines can be told apart, with any kind of colour vision. */
enum { COLOURS = 6 };

enum stroke { STROKE_SOLID, STROKE_DASHED, STROKE_GREY, STROKE_MEASURED, STROKE_NONE };

struct dot {
    double x, y;       /* a y of NAN is a gap */
    const char *title; /* what it stands for: dots of one title light up together */
    const char *value; /* y, in words */
    bool is_hollow;
};

struct line {
    const char *name;
    int colour; /* from 1; 0 is grey */
    enum stroke stroke;
    GArray *dots;
};

/* An upright line. */
struct mark {
    double x;
    const char *kind, *label; /* a class of the style sheet; "" for no label */
};

/* What all the charts of a run's time share. */
struct clock {
    double duration_s, warmup_s, tick_s;
    GArray *marks;
};

struct chart {
    const char *title, *note, *unit;
    bool is_short;
    int colours_used;
    GArray *lines, *marks;
};

/* `unit` is that of the metric on the y axis. */
struct chart *chart_new(const char *title, const char *note, const char *unit);
void chart_free(struct chart *chart);

/* Each line that is not grey takes the next colour. The result is valid until the next is added. */
struct line *chart_add_line(struct chart *chart, const char *name, enum stroke stroke);
/* Thinned if it is long, with its spikes kept. */
struct line *chart_add_series(struct chart *chart, const char *name, enum stroke stroke,
                              struct series series);
void line_add_dot(struct line *line, struct dot dot);

struct extent chart_x_extent(const struct chart *chart);
struct extent chart_y_extent(const struct chart *chart);

void chart_put_over_time(struct html *page, const struct chart *chart, const struct clock *clock);
/* The title of the x axis gets the scale's unit. */
void chart_put(struct html *page, const struct chart *chart, const struct scale *x,
               const char *x_title);

/* For other figures on the time axis. The first opens one, and the second draws the axis. */
void open_timed_figure(struct html *page, const char *title, const char *note,
                       const struct clock *clock);
void put_time_axis(struct html *page, const struct clock *clock);

/* Words in a lane, if they fit that share of its length. Returns whether they do. */
bool put_span_label(struct html *page, double start, double room, const char *words);

typedef struct chart chart_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(chart_handle, chart_free)
