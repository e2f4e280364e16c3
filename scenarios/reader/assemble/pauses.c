/* Leaders never move yet, so a broker must not be frozen for long enough to lose them. */
#include "scenarios/reader/assemble/assembly.h"

#define NO_EVENT (-1)

/* The next time that an event pauses the broker. */
struct turn {
    int32_t event;
    int64_t at_ns;
};

static int earlier_first(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    const struct turn *a = left, *b = right;
    return (a->at_ns > b->at_ns) - (a->at_ns < b->at_ns);
}

/* Pauses that overlap are one. Returns the event that takes one to `limit_ns`, or NO_EVENT. */
static int32_t find_long_pause(const struct spec *spec, GSequence *turns, int64_t limit_ns)
{
    int64_t from_ns = 0, until_ns = -1;
    for (;;) {
        GSequenceIter *first = g_sequence_get_begin_iter(turns);
        struct turn *turn = g_sequence_get(first);
        const struct event_spec *event = &spec->events[turn->event];
        if (turn->at_ns >= spec->duration_ns)
            return NO_EVENT;
        if (turn->at_ns > until_ns)
            from_ns = turn->at_ns;
        until_ns = MAX(until_ns, turn->at_ns + MIN(event->for_ns, limit_ns));
        if (until_ns - from_ns >= limit_ns)
            return turn->event;
        turn->at_ns += MIN(event->every_ns, spec->duration_ns);
        g_sequence_sort_changed(first, earlier_first, NULL);
    }
}

static void check_broker(struct assembly *assembly, int32_t place,
                         const struct broker_fields *broker)
{
    const struct spec *spec = assembly->spec;
    g_autoptr(GSequence) turns = g_sequence_new(NULL);
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (event->target != TARGET_BROKER || event->entry != place ||
            event->action != ACTION_PAUSE)
            continue;
        struct turn *turn = ARENA_NEW(assembly->arena, struct turn, 1);
        *turn = (struct turn){i, event->at_ns};
        if ((spec->duration_ns - event->at_ns) / event->every_ns <= MAX_EVENT_REPEATS)
            g_sequence_insert_sorted(turns, turn, earlier_first, NULL);
    }
    /* The pause may begin just before a heartbeat is due. */
    int64_t fenced_ns = MAX(broker->session_timeout_ns - broker->heartbeat_interval_ns, 0);
    int32_t event = g_sequence_is_empty(turns) ? NO_EVENT : find_long_pause(spec, turns, fenced_ns);
    if (event != NO_EVENT)
        note_mistake(assembly->reading,
                     entry_source(draft_entry(assembly->draft, SECTION_EVENTS, event), "for"),
                     "a broker that pauses for %s or more, overlaps included, can lose its "
                     "leaders, which is not modelled yet; give a shorter for, or raise "
                     "broker.session.timeout.ms",
                     show_time(assembly, fenced_ns));
}

void check_broker_pauses(struct assembly *assembly)
{
    int32_t place = 0;
    for (int32_t i = 0; i < assembly->spec->broker_entry_count; i++) {
        const struct broker_spec *brokers = &assembly->spec->broker_entries[i];
        for (int64_t j = 0; brokers->ids && j < brokers->count; j++)
            check_broker(assembly, place++,
                         draft_entry(assembly->draft, SECTION_BROKERS, i)->fields);
    }
}
