/* The rates that `set` events give become steps in their producers' shapes, so that offered traffic
 * still depends on time alone. */
#include "scenarios/reader/assemble/assembly.h"

#include "scenarios/reader/offered.h"

/* One time that an event is in force. */
struct play {
    int64_t from_ns, to_ns;
    double records_per_s;
};

struct plays {
    GArray *list;       /* struct play; NULL if no event sets the producer's rate */
    const char *source; /* of the last event */
};

static void add_plays(struct assembly *assembly, const struct entry *entry, struct plays *plays)
{
    const struct event_fields *fields = entry->fields;
    const struct event_spec *event = &fields->spec;
    if (!plays->list)
        plays->list = g_array_new(FALSE, FALSE, sizeof(struct play));
    plays->source = entry->source;
    for (int64_t at_ns = event->at_ns; at_ns < assembly->spec->duration_ns;
         at_ns += event->every_ns) {
        const struct play play = {at_ns, at_ns + event->for_ns, fields->records_per_s};
        g_array_append_val(plays->list, play);
    }
}

static int earlier_first(const void *left, const void *right)
{
    int64_t left_ns = ((const struct play *)left)->from_ns,
            right_ns = ((const struct play *)right)->from_ns;
    return (left_ns > right_ns) - (left_ns < right_ns);
}

/* Of the plays in force, the latest wins. So those that have begun are a stack, which is kept at
 * the front of the list. */
static GArray *draw_steps(struct assembly *assembly, GArray *list, double records_per_s)
{
    int64_t duration_ns = assembly->spec->duration_ns;
    GArray *points = arena_array(assembly->arena, sizeof(struct rate_point));
    g_array_sort(list, earlier_first);
    struct play *plays = &g_array_index(list, struct play, 0);
    guint begun = 0, next = 0;
    for (int64_t from_ns = 0, to_ns = 0; from_ns < duration_ns && points->len <= MAX_RATE_POINTS;
         from_ns = to_ns) {
        while (next < list->len && plays[next].from_ns <= from_ns)
            plays[begun++] = plays[next++];
        while (begun > 0 && plays[begun - 1].to_ns <= from_ns)
            begun--;
        const struct play now =
            begun > 0 ? plays[begun - 1] : (struct play){0, duration_ns, records_per_s};
        to_ns = least(now.to_ns, next < list->len ? plays[next].from_ns : duration_ns);
        const struct rate_point step[] = {{from_ns, now.records_per_s}, {to_ns, now.records_per_s}};
        g_array_append_vals(points, step, G_N_ELEMENTS(step));
    }
    return points;
}

/* `records_per_s` stays as it was, since a history is written before any event. */
static void fold_rates(struct assembly *assembly, struct plays plays,
                       struct producer_spec *producer)
{
    GArray *points = draw_steps(assembly, plays.list, producer->records_per_s);
    if (points->len > MAX_RATE_POINTS)
        note_mistake(assembly->reading, plays.source,
                     "the rate of %s is over the limit of %d changes; use a shape that repeats",
                     producer->name, MAX_RATE_POINTS / 2);
    assembly->records_per_s -= peak_records_per_s(producer);
    assembly->bytes_per_s -= peak_records_per_s(producer) * mean_payload_bytes(producer);
    producer->rate_shape = (struct rate_shape){
        (int32_t)points->len, &g_array_index(points, struct rate_point, 0), SIM_NEVER};
    check_rate_limits(assembly, plays.source, producer);
}

void fold_rates_into_shapes(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    if (assembly->event_repeats.so_far > MAX_ALL_EVENT_REPEATS)
        return;
    g_autofree struct plays *by_producer = g_new0(struct plays, (size_t)spec->producer_count);
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct entry *entry = draft_entry(assembly->draft, SECTION_EVENTS, i);
        const struct event_fields *fields = entry->fields;
        if (fields->sets_rate)
            add_plays(assembly, entry, &by_producer[fields->spec.entry]);
    }
    for (int32_t i = 0; i < spec->producer_count; i++) {
        if (!by_producer[i].list)
            continue;
        fold_rates(assembly, by_producer[i], &spec->producers[i]);
        g_array_unref(by_producer[i].list);
    }
}
