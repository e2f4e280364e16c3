#include "analysis/arithmetic/schedule.h"

#include <glib.h>
#include <math.h>

#include "models/spec/amendments.h"
#include "scenarios/reader/offered.h"

/* A shape that repeats sooner than this has swings, not peaks that must be kept up with. */
#define LONG_PERIOD_NS (3600 * NS_PER_S)

static bool is_moment(struct span span)
{
    return span.from_ns == span.to_ns;
}

static int64_t time_in_force_ns(const struct event_spec *event, int64_t until_ns)
{
    int64_t play_ns = event_last_play_ns(event, until_ns);
    if (play_ns == NOT_YET)
        return 0;
    int64_t earlier_plays = (play_ns - event->at_ns) / event->every_ns;
    return earlier_plays * MIN(event->for_ns, event->every_ns) +
           MIN(event->for_ns, until_ns - play_ns);
}

static double share_in_force(const struct event_spec *event, struct span span)
{
    if (!is_moment(span))
        return (double)(time_in_force_ns(event, span.to_ns) -
                        time_in_force_ns(event, span.from_ns)) /
               (double)(span.to_ns - span.from_ns);
    if (event->every_ns < SIM_NEVER && event->at_ns < span.to_ns)
        return fmin(1, (double)event->for_ns / (double)event->every_ns);
    return event_is_in_force(event, span.to_ns);
}

static bool aims_at(const struct event_spec *event, enum event_target target, int32_t entry)
{
    return event->target == target && event->entry == entry;
}

static bool stops_for_good(const struct event_spec *event)
{
    return event->for_ns == SIM_NEVER &&
           (event->action == ACTION_CRASH || event->action == ACTION_STOP ||
            event->action == ACTION_PAUSE || event->action == ACTION_POWER_LOSS ||
            event->action == ACTION_ISOLATE);
}

/* An outage with a `for` passes, so it takes nothing from the lasting demand. */
static bool is_running(const struct spec *spec, enum event_target target, int32_t entry,
                       int32_t instance, int64_t time_ns)
{
    bool is_group = target == TARGET_GROUP;
    int64_t start_ns = is_group ? spec->groups[entry].start_ns : spec->producers[entry].start_ns;
    int64_t stop_ns = is_group ? spec->groups[entry].stop_ns : spec->producers[entry].stop_ns;
    bool running = start_ns < time_ns && time_ns <= stop_ns;
    int64_t changed_ns = running ? start_ns : NOT_YET;
    if (stop_ns < time_ns)
        changed_ns = stop_ns;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        bool starts = event->action == ACTION_START || event->action == ACTION_SCALE ||
                      event->action == ACTION_ROLLING_RESTART;
        if (!aims_at(event, target, entry) || !(starts || stops_for_good(event)) ||
            (event->instance != EVERY_INSTANCE && event->instance != instance))
            continue;
        int64_t play_ns = event_last_play_ns(event, time_ns);
        if (play_ns != NOT_YET && play_ns >= changed_ns) {
            changed_ns = play_ns;
            running =
                starts && (event->action == ACTION_SCALE || event_is_in_force(event, time_ns));
        }
    }
    return running;
}

static double share_sending_at(const struct spec *spec, int32_t producer, int64_t time_ns)
{
    int64_t count = spec->event_count > 0 ? spec->producers[producer].count : 1;
    double sending = 0;
    for (int32_t instance = 0; instance < count; instance++)
        sending += is_running(spec, TARGET_PRODUCER, producer, instance, time_ns);
    return sending / (double)count;
}

static int64_t sooner_if_after(int64_t soonest_ns, int64_t time_ns, int64_t after_ns)
{
    return time_ns > after_ns ? MIN(soonest_ns, time_ns) : soonest_ns;
}

/* The end of the first part of the span in which the same instances are sending. Only an event's
 * first play cuts it. */
static int64_t next_change_ns(const struct spec *spec, int32_t producer, struct span span)
{
    const struct producer_spec *own = &spec->producers[producer];
    int64_t next_ns = sooner_if_after(span.to_ns, own->start_ns, span.from_ns);
    next_ns = sooner_if_after(next_ns, own->stop_ns, span.from_ns);
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (!aims_at(event, TARGET_PRODUCER, producer))
            continue;
        next_ns = sooner_if_after(next_ns, event->at_ns, span.from_ns);
        if (event->for_ns < SIM_NEVER)
            next_ns = sooner_if_after(next_ns, event->at_ns + event->for_ns, span.from_ns);
    }
    return next_ns;
}

typedef double level_fn(const struct producer_spec *producer, struct span span);

/* The mean of a level that counts only for the instances that are sending. */
static double mean_while_sending(const struct spec *spec, int32_t producer, struct span span,
                                 level_fn *level)
{
    const struct producer_spec *own = &spec->producers[producer];
    if (is_moment(span))
        return share_sending_at(spec, producer, span.to_ns) * level(own, span);
    double mean = 0;
    for (struct span rest = span; !is_moment(rest);) {
        struct span part = {rest.from_ns, next_change_ns(spec, producer, rest)};
        double weight = (double)(part.to_ns - part.from_ns) / (double)(span.to_ns - span.from_ns);
        mean += weight * share_sending_at(spec, producer, part.to_ns) * level(own, part);
        rest.from_ns = part.to_ns;
    }
    return mean;
}

static double one(G_GNUC_UNUSED const struct producer_spec *producer,
                  G_GNUC_UNUSED struct span span)
{
    return 1;
}

double sending_share(const struct spec *spec, int32_t producer, struct span span)
{
    return mean_while_sending(spec, producer, span, one);
}

static double shaped_records_per_s(const struct producer_spec *producer, struct span span)
{
    int64_t period_ns = producer->rate_shape.period_ns;
    if (period_ns < (is_moment(span) ? SIM_NEVER : LONG_PERIOD_NS))
        return mean_records_per_s(producer, 0, period_ns);
    int64_t from_ns = is_moment(span) ? MAX(0, span.to_ns - NS_PER_MS) : span.from_ns;
    return mean_records_per_s(producer, from_ns, span.to_ns);
}

double scheduled_records_per_s(const struct spec *spec, int32_t producer, struct span span)
{
    return mean_while_sending(spec, producer, span, shaped_records_per_s);
}

static int64_t members_at(const struct spec *spec, int32_t group, int64_t time_ns)
{
    const struct group_spec *own = &spec->groups[group];
    if (time_ns <= own->start_ns || time_ns > own->stop_ns)
        return 0;
    int64_t members = own->count, scaled_ns = NOT_YET;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (aims_at(event, TARGET_GROUP, group) &&
            (event->action == ACTION_SCALE || event->action == ACTION_AUTOSCALE) &&
            event_is_in_force(event, time_ns) && event_last_play_ns(event, time_ns) >= scaled_ns) {
            scaled_ns = event_last_play_ns(event, time_ns);
            members = event->count;
        }
    }
    return members;
}

int64_t scheduled_members(const struct spec *spec, int32_t group, struct span span)
{
    int64_t first = members_at(spec, group, MIN(span.from_ns + 1, span.to_ns));
    int64_t last = members_at(spec, group, span.to_ns);
    return MAX(first, last);
}

int64_t running_members(const struct spec *spec, int32_t group, struct span span)
{
    int64_t running = 0;
    for (int32_t i = (int32_t)scheduled_members(spec, group, span) - 1; i >= 0; i--)
        running += is_running(spec, TARGET_GROUP, group, i, MIN(span.from_ns + 1, span.to_ns)) ||
                   is_running(spec, TARGET_GROUP, group, i, span.to_ns);
    return running;
}

int32_t spec_broker_count(const struct spec *spec)
{
    int64_t count = 0;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        count += spec->broker_entries[i].count;
    return (int32_t)count;
}

struct broker_place spec_broker_at(const struct spec *spec, int32_t index)
{
    const struct broker_spec *entry = spec->broker_entries;
    for (; index >= entry->count; entry++)
        index -= (int32_t)entry->count;
    return (struct broker_place){entry, entry->ids[index],
                                 entry->host.zones[index % entry->host.zone_count],
                                 index < entry->initial_count};
}

bool is_down_for_good(const struct spec *spec, int32_t broker, int64_t time_ns)
{
    int32_t zone = spec_broker_at(spec, broker).zone;
    int64_t stopped_ns = NOT_YET, started_ns = NOT_YET;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (!event_covers_broker(event, broker, zone))
            continue;
        int64_t play_ns = event_last_play_ns(event, time_ns);
        if (stops_for_good(event))
            stopped_ns = MAX(stopped_ns, play_ns);
        else if (event->action == ACTION_START || event->action == ACTION_ROLLING_RESTART)
            started_ns = MAX(started_ns, play_ns);
    }
    return stopped_ns > started_ns;
}

double scheduled_slowdown(const struct spec *spec, int32_t broker, enum slow_resource resource,
                          struct span span)
{
    double slowdown = 1;
    int32_t zone = spec_broker_at(spec, broker).zone;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (event_covers_broker(event, broker, zone) && event->action == ACTION_SLOW &&
            event->resource == resource)
            slowdown *= 1 + (event->factor - 1) * share_in_force(event, span);
    }
    return slowdown;
}

const struct spec *spec_throughout(struct arena *arena, const struct spec *spec, struct span span)
{
    struct spec lasting = *spec;
    lasting.events = g_new(struct event_spec, (size_t)spec->event_count);
    lasting.event_count = 0;
    for (int32_t i = 0; i < spec->event_count; i++)
        if (share_in_force(&spec->events[i], span) == 1)
            lasting.events[lasting.event_count++] = spec->events[i];
    struct spec *copy = spec_copy(arena, spec);
    spec_amend(copy, &lasting, span.to_ns);
    g_free(lasting.events);
    return copy;
}

static bool is_within(struct span span, int64_t time_ns)
{
    return span.from_ns <= time_ns && time_ns <= span.to_ns;
}

bool is_steady(const struct spec *spec, struct span span)
{
    for (const struct producer_spec *producer = spec->producers;
         producer < spec->producers + spec->producer_count; producer++)
        if (producer->rate_shape.point_count > 0 || is_within(span, producer->start_ns) ||
            is_within(span, producer->stop_ns))
            return false;
    for (int32_t i = 0; i < spec->group_count; i++)
        if (is_within(span, spec->groups[i].start_ns) || is_within(span, spec->groups[i].stop_ns))
            return false;
    for (const struct event_spec *event = spec->events; event < spec->events + spec->event_count;
         event++)
        if (is_within(span, event->at_ns) || is_within(span, event->at_ns + event->for_ns) ||
            (event->every_ns < SIM_NEVER && event->at_ns <= span.to_ns))
            return false;
    return true;
}
