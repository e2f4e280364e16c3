#include "models/timeline.h"

#include "models/spec/amendments.h"
#include "models/timeline_report.h"

struct timeline {
    struct observer *observer;
    struct actors *actors;
    struct spec *spec;
    const struct spec *base;
    struct cue *cues; /* one for each of the scenario's events */
    int64_t plays;
};

struct cue {
    struct timeline *timeline;
    const struct event_spec *event;
    struct event_spec played; /* the same, with the controller that it befell */
    int64_t play;             /* its place in the order of playing while it is in force, else 0 */
};

static void report(const struct timeline *timeline, const struct event_spec *event)
{
    timeline_report(timeline->observer, timeline->actors, event);
}

static bool is_undertaking(const struct event_spec *event)
{
    return event->action == ACTION_ADD_PARTITIONS || event->action == ACTION_REASSIGN ||
           (event_is_for_cluster(event) &&
            (event->action == ACTION_SCALE || event->action == ACTION_ROLLING_RESTART));
}

static void befall_cluster(struct operations *operations, const struct event_spec *event)
{
    for (int32_t broker = 0; broker < operations->broker_count; broker++)
        if (operations_covers(operations, event, broker))
            operations_act_on_broker(operations, event, broker);
    operations_act_beside_brokers(operations, event);
}

static void act(const struct timeline *timeline, const struct event_spec *event)
{
    if (event->action == ACTION_SET)
        spec_amend(timeline->spec, timeline->base, timeline->observer->sim->now_ns + 1);
    if (is_undertaking(event))
        operations_undertake(timeline->actors->operations, event);
    else if (event_is_for_cluster(event))
        befall_cluster(timeline->actors->operations, event);
    else if (event->target == TARGET_PRODUCER)
        producer_fleet_act(timeline->actors->producers[event->entry], event);
    else if (event->target == TARGET_GROUP)
        consumer_fleet_act(timeline->actors->groups[event->entry], event);
}

/* The first few all say whether a process runs. */
static enum event_action subject_of(const struct event_spec *event)
{
    return event->action <= ACTION_PAUSE ? ACTION_START : event->action;
}

/* `event` is for one instance, or one broker. */
static bool competes(const struct timeline *timeline, const struct event_spec *event,
                     const struct event_spec *other)
{
    if (subject_of(other) != subject_of(event))
        return false;
    if (event->target == TARGET_BROKER)
        return operations_covers(timeline->actors->operations, other, event->entry);
    return other->target == event->target && other->entry == event->entry &&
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
        if (cue->play > latest_play && competes(timeline, event, cue->event)) {
            ruling = cue->event;
            latest_play = cue->play;
        }
    }
    return ruling;
}

static bool is_overruled(const struct timeline *timeline, const struct event_spec *undoing)
{
    const struct event_spec *ruling = ruling_event(timeline, undoing);
    return ruling && (ruling->action == ACTION_START) != (undoing->action == ACTION_START);
}

static void undo_for_brokers(const struct timeline *timeline, const struct event_spec *undoing)
{
    struct operations *operations = timeline->actors->operations;
    bool any = undoing->target != TARGET_BROKER;
    for (int32_t broker = 0; broker < operations->broker_count; broker++) {
        const struct event_spec own = {
            .action = undoing->action, .target = TARGET_BROKER, .entry = broker};
        if (!operations_covers(operations, undoing, broker) || is_overruled(timeline, &own))
            continue;
        operations_act_on_broker(operations, &own, broker);
        any = true;
    }
    operations_act_beside_brokers(operations, undoing);
    if (any)
        report(timeline, undoing);
}

/* Returns whether the instance goes back. It does not if another event, or the size or stop of its
 * group, says otherwise. */
static bool undo_for_instance(const struct timeline *timeline, struct event_spec undoing,
                              int32_t instance)
{
    undoing.instance = instance;
    if (is_overruled(timeline, &undoing))
        return false;
    if (undoing.target == TARGET_GROUP && undoing.action == ACTION_START &&
        !consumer_fleet_wants(timeline->actors->groups[undoing.entry], instance)) {
        undoing.action = ACTION_STOP; /* it may have been frozen while it shut down */
        act(timeline, &undoing);
        return false;
    }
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
                            ? timeline->observer->spec->groups[undoing.entry].most_members
                            : timeline->observer->spec->producers[undoing.entry].count;
        for (int32_t instance = 0; instance < count; instance++)
            any |= undo_for_instance(timeline, undoing, instance);
    }
    if (any)
        report(timeline, &undoing);
}

/* Slowdowns and isolations add up, so each can simply be taken back. */
static void undo(void *owner)
{
    struct cue *cue = owner;
    const struct timeline *timeline = cue->timeline;
    struct event_spec undoing = cue->played;
    cue->play = 0;
    if (undoing.action == ACTION_SCALE) {
        const struct event_spec *ruling = ruling_event(timeline, &undoing);
        undoing.count =
            ruling ? ruling->count : timeline->observer->spec->groups[undoing.entry].count;
        if (undoing.count == consumer_fleet_size(timeline->actors->groups[undoing.entry]))
            return;
    } else if (undoing.action == ACTION_SLOW) {
        undoing.factor = 1 / undoing.factor;
    } else if (undoing.action == ACTION_SET) {
        undoing.values = NULL;
    } else if (undoing.action == ACTION_ISOLATE || undoing.action == ACTION_FAIL_DISK) {
        undoing.action = undoing.action == ACTION_ISOLATE ? ACTION_RECONNECT : ACTION_REPLACE_DISK;
    } else {
        undoing.action = undoing.action == ACTION_START ? ACTION_STOP : ACTION_START;
        if (event_is_for_cluster(&undoing))
            undo_for_brokers(timeline, &undoing);
        else
            undo_for_clients(timeline, undoing);
        return;
    }
    report(timeline, &undoing);
    act(timeline, &undoing);
}

static void play(void *owner)
{
    struct cue *cue = owner;
    struct sim *sim = cue->timeline->observer->sim;
    cue->play = ++cue->timeline->plays;
    cue->played = *cue->event;
    if (cue->event->target == TARGET_CONTROLLER)
        cue->played.entry = controller_voter_for(
            cue->timeline->actors->operations->context.controller, cue->event->action);
    report(cue->timeline, &cue->played);
    act(cue->timeline, &cue->played);
    if (cue->event->for_ns < SIM_NEVER)
        sim_after(sim, cue->event->for_ns, undo, cue);
    sim_after(sim, cue->event->every_ns, play, cue);
}

void timeline_plan(struct observer *observer, struct actors *actors, struct spec *spec,
                   const struct spec *base)
{
    struct timeline *timeline = SIM_NEW(observer->sim, struct timeline, 1);
    *timeline = (struct timeline){
        observer, actors, spec, base, SIM_NEW(observer->sim, struct cue, spec->event_count), 0};
    for (int32_t i = 0; i < spec->event_count; i++) {
        timeline->cues[i] = (struct cue){.timeline = timeline, .event = &spec->events[i]};
        sim_at(observer->sim, spec->events[i].at_ns, play, &timeline->cues[i]);
    }
}
