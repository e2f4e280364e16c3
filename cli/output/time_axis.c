#include "cli/output/time_axis.h"

#include <math.h>
#include <string.h>

#include "analysis/charting/graduation.h"
#include "analysis/charting/lanes.h"
#include "analysis/faults.h"
#include "cli/output/terminal.h"
#include "sim/units.h"

enum { COLUMNS_PER_TIME = 11, FAULTS_NAMED = 4 };

static size_t column_of(const struct frame *frame, double time_s)
{
    return thin_column_of(time_s, frame->window, frame->column_count);
}

void print_time_axis(const struct frame *frame, const char *label, double warmup_s)
{
    struct time_window window = frame->window;
    double column_s = (window.to_s - window.from_s) / (double)frame->column_count;
    double step_s = time_step_s(column_s * COLUMNS_PER_TIME);
    bool has_time[SCREEN_COLUMNS] = {0};
    g_autoptr(GString) times = g_string_new(NULL);
    for (int64_t step = (int64_t)ceil(window.from_s / step_s - 1e-9);
         (double)step * step_s <= window.to_s * (1 + 1e-12); step++) {
        double time_s = (double)step * step_s;
        bool is_at_corner = time_s <= window.from_s;
        has_time[column_of(frame, time_s)] |= !is_at_corner;
        struct formatted moment = format_moment(time_s, window.to_s);
        int length = (int)strlen(moment.text);
        int middle = (int)(frame->margin + column_of(frame, time_s)) - is_at_corner;
        int start = MIN(middle - length / 2, SCREEN_COLUMNS - length);
        if (start > (int)times->len)
            g_string_append_printf(times, "%*s%s", start - (int)times->len, "", moment.text);
    }
    printf("%*s └", (int)frame->margin - 2, label);
    for (size_t column = 0; column < frame->column_count; column++) {
        bool is_warming = window.from_s + ((double)column + 0.5) * column_s < warmup_s;
        const char *stroke = is_warming ? "┄" : "─";
        fputs(has_time[column] ? "┬" : stroke, stdout);
    }
    printf("\n%s\n", times->str);
}

static bool is_within(const struct frame *frame, const struct timeline_event *event)
{
    double time_s = ns_to_s(event->time_ns);
    return time_s >= frame->window.from_s && time_s - event_length_s(event) <= frame->window.to_s;
}

void print_marks(const struct frame *frame, const char *label, const GArray *timeline)
{
    g_autofree char *marks = g_strnfill(frame->column_count, ' ');
    for (guint i = 0; i < timeline->len; i++) {
        const struct timeline_event *event = event_at(timeline, i);
        enum lane lane = lane_of(event);
        if (lane == LANE_OTHER || !is_within(frame, event))
            continue;
        /* What a fault does is in the ticks that end after it. */
        double time_s = ns_to_s(event->time_ns), start_s = time_s - event_length_s(event) + 1e-6;
        for (size_t at = column_of(frame, start_s); at <= column_of(frame, fmax(start_s, time_s));
             at++)
            marks[at] = lane == LANE_FAULT || marks[at] == 'x' ? 'x' : 'r';
    }
    if (*g_strchomp(marks))
        printf("%*s  %s\n", (int)frame->margin - 2, label, marks);
}

void print_faults(const struct frame *frame, const GArray *timeline)
{
    g_autoptr(GString) list = g_string_new(NULL);
    guint count = 0;
    for (guint i = 0; i < timeline->len; i++) {
        const struct timeline_event *event = event_at(timeline, i);
        if (lane_of(event) == LANE_FAULT && is_within(frame, event) && ++count <= FAULTS_NAMED)
            g_string_append_printf(
                list, "%s%s %s at %s", count > 1 ? ", " : "", event->kind, event->entity,
                format_moment(round(ns_to_s(event->time_ns) * 10) / 10, frame->window.to_s).text);
    }
    if (count > FAULTS_NAMED)
        g_string_append_printf(list, " and %u more", count - FAULTS_NAMED);
    if (count > 0)
        print_paragraph(NULL, "%*sx: %s", (int)frame->margin, "", list->str);
}
