#include "models/spec/amendments.h"

#include <string.h>

int64_t event_last_play_ns(const struct event_spec *event, int64_t before_ns)
{
    if (event->at_ns >= before_ns)
        return NOT_YET;
    return event->at_ns + (before_ns - 1 - event->at_ns) / event->every_ns * event->every_ns;
}

bool event_is_in_force(const struct event_spec *event, int64_t time_ns)
{
    int64_t play_ns = event_last_play_ns(event, time_ns);
    return play_ns != NOT_YET && time_ns - play_ns <= event->for_ns;
}

struct spec *spec_copy(struct arena *arena, const struct spec *base)
{
    struct spec *copy = ARENA_NEW(arena, struct spec, 1);
    *copy = *base;
    copy->broker_entries = ARENA_COPY(arena, base->broker_entries, base->broker_entry_count);
    copy->topics = ARENA_COPY(arena, base->topics, base->topic_count);
    copy->producers = ARENA_COPY(arena, base->producers, base->producer_count);
    copy->groups = ARENA_COPY(arena, base->groups, base->group_count);
    return copy;
}

static char *fields_of(const struct spec *spec, enum event_target target, int32_t entry)
{
    if (target == TARGET_TOPIC)
        return (char *)&spec->topics[entry];
    return target == TARGET_GROUP ? (char *)&spec->groups[entry] : (char *)&spec->producers[entry];
}

/* With a `base`, the fields go back to its values. */
static void apply(struct spec *copy, const struct event_spec *event, const struct spec *base)
{
    for (int32_t i = 0; i < event->amendment_count; i++) {
        const struct amendment *amendment = &event->amendments[i];
        for (int32_t entry = event->entry; entry < event->entry + event->entry_count; entry++)
            memcpy(fields_of(copy, event->target, entry) + amendment->offset,
                   base ? fields_of(base, event->target, entry) + amendment->offset
                        : amendment->value,
                   amendment->bytes);
    }
}

static int earlier_play_first(const void *left, const void *right, void *time_ns)
{
    int64_t a_ns = event_last_play_ns(*(const struct event_spec *const *)left, *(int64_t *)time_ns);
    int64_t b_ns =
        event_last_play_ns(*(const struct event_spec *const *)right, *(int64_t *)time_ns);
    return (a_ns > b_ns) - (a_ns < b_ns);
}

void spec_amend(struct spec *copy, const struct spec *base, int64_t time_ns)
{
    g_autoptr(GPtrArray) in_force = g_ptr_array_new();
    for (int32_t i = 0; i < base->event_count; i++) {
        apply(copy, &base->events[i], base);
        if (base->events[i].amendment_count && event_is_in_force(&base->events[i], time_ns))
            g_ptr_array_add(in_force, &base->events[i]);
    }
    g_ptr_array_sort_with_data(in_force, earlier_play_first, &time_ns);
    for (guint i = 0; i < in_force->len; i++)
        apply(copy, in_force->pdata[i], NULL);
}
