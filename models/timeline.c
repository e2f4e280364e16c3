#include "models/timeline.h"

struct timeline {
    struct observer *observer;
    const struct actors *actors;
    struct cue *cues; /* one for each of the scenario's events */
    int64_t plays;
};

struct cue {
    struct timeline *timeline;
    const struct event_spec *event;
    int64_t play; /* its place in the order of playing while it is in force, else 0 */
};

static char *target_name(const struct observer *observer, const struct event_spec *event)
{
    if (event->target == TARGET_BROKER)
        return g_strdup(observer->results->scopes[SCOPE_BROKER].entities->pdata[event->entry]);
    const char *entry = event->target == TARGET_GROUP
                            ? observer->spec->groups[event->entry].name
                            : observer->spec->producers[event->entry].name;
    if (event->instance == EVERY_INSTANCE)
        return g_strdup(entry);
    return g_strdup_printf("%s-%d", entry, event->instance + 1);
}

static void report(const struct timeline *timeline, const struct event_spec *event)
{
    static const char *const resources[] = {
        [SLOW_DISK] = "disks", [SLOW_NETWORK] = "network", [SLOW_CPU] = "cores"};
    static const struct {
        const char *kind, *detail;
    } plain[] = {
        [ACTION_CRASH] = {"crash", "killed"},
        [ACTION_STOP] = {"stop", "told to shut down"},
        [ACTION_START] = {"start", "running"},
        [ACTION_PAUSE] = {"pause", "frozen"},
    };
    struct observer *observer = timeline->observer;
    g_autofree char *name = target_name(observer, event);
    if (event->action == ACTION_SCALE)
        observer_event(observer, "scale", name, "from %d to %d members",
                       (int)consumer_fleet_size(timeline->actors->groups[event->entry]),
                       (int)event->count);
    else if (event->action == ACTION_SLOW && event->factor < 1)
        observer_event(observer, "slow", name, "its %s recovered", resources[event->resource]);
    else if (event->action == ACTION_SLOW)
        observer_event(observer, "slow", name, "its %s became %g times as slow",
                       resources[event->resource], event->factor);
    else
        observer_event(observer, plain[event->action].kind, name, "%s",
                       plain[event->action].detail);
}

static void act(const struct timeline *timeline, const struct event_spec *event)
{
    if (event->target == TARGET_BROKER)
        broker_act(timeline->actors->brokers[event->entry], event);
    else if (event->target == TARGET_PRODUCER)
        producer_fleet_act(timeline->actors->producers[event->entry], event);
    else
        consumer_fleet_act(timeline->actors->groups[event->entry], event);
}

static bool competes(const struct event_spec *event, const struct event_spec *other)
{
    return other->target == event->target && other->entry == event->entry &&
           (other->action == ACTION_SCALE) == (event->action == ACTION_SCALE) &&
           (other->instance == EVERY_INSTANCE || other->instance == event->instance);
}

/* The latest event that is still in force on the same thing, or NULL. */
static const struct event_spec *ruling_event(const struct timeline *timeline,
                                             const struct event_spec *event)
{
    const struct event_spec *ruling = NULL;
    int64_t latest_play = 0;
    for (int32_t i = 0; i < timeline->observer->spec->event_count; i++) {
        const struct cue *cue = &timeline->cues[i];
        if (cue->play > latest_play && competes(event, cue->event)) {
            ruling = cue->event;
            latest_play = cue->play;
        }
    }
    return ruling;
}

/* Returns whether the instance goes back. It does not if another event, or the size or stop of its
 * group, says otherwise. */
static bool undo_for_instance(const struct timeline *timeline, struct event_spec undoing,
                              int32_t instance)
{
    undoing.instance = instance;
    const struct event_spec *ruling = ruling_event(timeline, &undoing);
    if (ruling && (ruling->action == ACTION_START) != (undoing.action == ACTION_START))
        return false;
    if (undoing.target == TARGET_GROUP && undoing.action == ACTION_START &&
        !consumer_fleet_wants(timeline->actors->groups[undoing.entry], instance))
        return false;
    act(timeline, &undoing);
    return true;
}

static void undo_for_clients(const struct timeline *timeline, struct event_spec undoing)
{
    bool any = false;
    if (undoing.instance != EVERY_INSTANCE) {
        any = undo_for_instance(timeline, undoing, undoing.instance);
    } else {
        int64_t count = undoing.target == TARGET_GROUP
                            ? consumer_fleet_size(timeline->actors->groups[undoing.entry])
                            : timeline->observer->spec->producers[undoing.entry].count;
        for (int32_t instance = 0; instance < count; instance++)
            any |= undo_for_instance(timeline, undoing, instance);
    }
    if (any)
        report(timeline, &undoing);
}

/* A broker's pauses and slowdowns add up, so each can simply be taken back. */
static void undo(void *owner)
{
    struct cue *cue = owner;
    const struct timeline *timeline = cue->timeline;
    struct event_spec undoing = *cue->event;
    cue->play = 0;
    if (undoing.action == ACTION_SCALE) {
        const struct event_spec *ruling = ruling_event(timeline, &undoing);
        undoing.count =
            ruling ? ruling->count : timeline->observer->spec->groups[undoing.entry].count;
        if (undoing.count == consumer_fleet_size(timeline->actors->groups[undoing.entry]))
            return;
    } else if (undoing.action == ACTION_SLOW) {
        undoing.factor = 1 / undoing.factor;
    } else {
        undoing.action = undoing.action == ACTION_START ? ACTION_STOP : ACTION_START;
        if (undoing.target != TARGET_BROKER) {
            undo_for_clients(timeline, undoing);
            return;
        }
    }
    report(timeline, &undoing);
    act(timeline, &undoing);
}

static void play(void *owner)
{
    struct cue *cue = owner;
    struct sim *sim = cue->timeline->observer->sim;
    cue->play = ++cue->timeline->plays;
    report(cue->timeline, cue->event);
    act(cue->timeline, cue->event);
    if (cue->event->for_ns < SIM_NEVER)
        sim_after(sim, cue->event->for_ns, undo, cue);
    sim_after(sim, cue->event->every_ns, play, cue);
}

void timeline_plan(struct observer *observer, const struct actors *actors)
{
    const struct spec *spec = observer->spec;
    struct timeline *timeline = SIM_NEW(observer->sim, struct timeline, 1);
    *timeline = (struct timeline){observer, actors,
                                  SIM_NEW(observer->sim, struct cue, spec->event_count), 0};
    for (int32_t i = 0; i < spec->event_count; i++) {
        timeline->cues[i] = (struct cue){timeline, &spec->events[i], 0};
        sim_at(observer->sim, spec->events[i].at_ns, play, &timeline->cues[i]);
    }
}
