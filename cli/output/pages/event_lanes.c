/* What happened in a run: in lanes on the time axis, as marks on its charts, and as a table. */
#include <math.h>
#include <string.h>

#include "analysis/charting/lanes.h"
#include "analysis/faults.h"
#include "cli/output/pages/pages.h"

/* Events closer than this share of the run are drawn as one. */
#define CLOSEST_SHARE 0.0025

#define FOLDED_WITHIN_NS NS_PER_S

/* With more marks of a kind, only its lane has them: they would hide the lines. */
enum { MOST_MARKS = 40, MOST_ROWS = 300 };

static const struct {
    const char *class, *name;
} lanes[LANE_COUNT] = {{"fault", "faults"}, {"rebalance", "rebalances"}, {"other", "other"}};

/* Events of one lane that are drawn as one. */
struct bunch {
    const struct timeline_event *first;
    guint count;
    double from_s, to_s;
};

static GArray *bunches_in(const GArray *timeline, enum lane lane, double duration_s)
{
    GArray *bunches = g_array_new(FALSE, FALSE, sizeof(struct bunch));
    for (guint i = 0; i < timeline->len; i++) {
        const struct timeline_event *event = event_at(timeline, i);
        if (lane_of(event) != lane)
            continue;
        double time_s = ns_to_s(event->time_ns);
        struct bunch bunch = {event, 1, fmax(0, time_s - event_length_s(event)), time_s};
        struct bunch *last =
            bunches->len ? &g_array_index(bunches, struct bunch, bunches->len - 1) : NULL;
        if (last && time_s - last->to_s < CLOSEST_SHARE * duration_s)
            last->count++;
        else
            g_array_append_val(bunches, bunch);
    }
    return bunches;
}

GArray *event_marks(const struct shown_run *runs, size_t count, double duration_s)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(struct mark));
    for (enum lane lane = 0; lane < LANE_OTHER; lane++) {
        guint before = marks->len;
        for (const struct shown_run *run = runs; run < runs + count; run++) {
            g_autoptr(GArray) bunches = bunches_in(run->results->timeline, lane, duration_s);
            for (guint i = 0; i < bunches->len; i++) {
                struct mark mark = {g_array_index(bunches, struct bunch, i).to_s, lanes[lane].class,
                                    ""};
                g_array_append_val(marks, mark);
            }
        }
        if (marks->len - before > MOST_MARKS)
            g_array_set_size(marks, before);
    }
    return marks;
}

static const char *kind_words(struct html *page, const struct timeline_event *event)
{
    GString *words = g_string_new(event->kind);
    g_string_replace(words, "isr", "ISR", 1);
    g_string_replace(words, "_", " ", 0);
    return html_keep(page, g_string_free(words, FALSE));
}

static const char *and_more(struct html *page, guint count)
{
    return count > 1 ? html_text(page, " (and %u more)", count - 1) : "";
}

static void put_lane(struct html *page, const struct shown_run *run, enum lane lane,
                     double duration_s)
{
    g_autoptr(GArray) bunches = bunches_in(run->results->timeline, lane, duration_s);
    if (bunches->len == 0)
        return;
    PUT(page, "lane",
        html_text(page, "%s%s%s", lanes[lane].name, *run->label ? ", " : "", run->label));
    for (guint i = 0; i < bunches->len; i++) {
        const struct bunch *bunch = &g_array_index(bunches, struct bunch, i);
        const char *what =
            html_text(page, "%s: %s", bunch->first->entity, kind_words(page, bunch->first));
        double next_s = i + 1 < bunches->len ? bunch[1].from_s : duration_s;
        double room = (next_s - bunch->to_s) / duration_s;
        /* One of no width would not be drawn. */
        PUT(page, "span", lanes[lane].class, html_length(page, bunch->from_s / duration_s),
            html_length(page, fmax((bunch->to_s - bunch->from_s) / duration_s, 1e-6)),
            html_text(page, "%s; %s%s", what, bunch->first->detail, and_more(page, bunch->count)));
        if (!put_span_label(page, bunch->to_s / duration_s, room, what))
            put_span_label(page, bunch->to_s / duration_s, room, kind_words(page, bunch->first));
    }
    html_close(page);
}

void put_event_lanes(struct html *page, const struct shown_run *runs, size_t count,
                     const struct clock *clock)
{
    guint event_count = 0;
    for (size_t i = 0; i < count; i++)
        event_count += runs[i].results->timeline->len;
    if (event_count == 0)
        return;
    open_timed_figure(page, "Events", "", clock);
    PUT(page, "legend");

    for (guint i = 0; i < clock->marks->len; i++) {
        const struct mark *mark = &g_array_index(clock->marks, struct mark, i);
        if (i == 0 || mark->kind != mark[-1].kind)
            PUT(page, "legend-mark", mark->kind,
                mark->kind == lanes[LANE_FAULT].class ? "fault" : "end of a rebalance");
    }
    html_close(page);
    PUT(page, "lanes", "events");
    for (const struct shown_run *run = runs; run < runs + count; run++)
        for (enum lane lane = 0; lane < (count > 1 ? LANE_OTHER : LANE_COUNT); lane++)
            put_lane(page, run, lane, clock->duration_s);
    html_close(page);
    put_time_axis(page, clock);
    html_close(page);
}

void put_event_table(struct html *page, const struct shown_run *run, const struct clock *clock)
{
    const GArray *timeline = run->results->timeline;
    if (timeline->len == 0)
        return;
    PUT(page, "fold",
        html_text(page, "List of events%s%s (%u)", *run->label ? ": " : "", run->label,
                  timeline->len));
    PUT(page, "table", "stacks");
    PUT_HEADINGS(page, "rlll", "Time", "Event", "Of", "Detail");
    guint next = 0;
    for (int row = 0; row < MOST_ROWS && next < timeline->len; row++) {
        guint first = next;
        const struct timeline_event *event = event_at(timeline, first);
        while (next < timeline->len && is_kind(event_at(timeline, next), event->kind) &&
               event_at(timeline, next)->time_ns - event->time_ns < FOLDED_WITHIN_NS)
            next++;
        PUT_CELLS(page, "rllp",
                  format_moment(round(ns_to_s(event->time_ns) * 10) / 10, clock->duration_s).text,
                  kind_words(page, event),
                  html_text(page, "%s%s", event->entity, and_more(page, next - first)),
                  event->detail);
    }
    html_close(page);
    if (next < timeline->len)
        PUT(page, "note",
            html_text(page, "%u more are in the database's table `events`.", timeline->len - next));
    html_close(page);
}
