#include "models/observer/journey.h"

static const enum stage stage_ended_by[MARK_COUNT] = {
    [MARK_RIPE] = STAGE_BATCHING,          [MARK_FIRST_SENT] = STAGE_UNSENT,
    [MARK_SENT] = STAGE_RETRIES,           [MARK_REACHED] = STAGE_NETWORK,
    [MARK_UNMUTED] = STAGE_SOCKET,         [MARK_ARRIVED] = STAGE_NETWORK,
    [MARK_QUEUED] = STAGE_NETWORK_THREAD,  [MARK_DEQUEUED] = STAGE_REQUEST_QUEUE,
    [MARK_VERIFIED] = STAGE_TRANSACTION,   [MARK_APPENDED] = STAGE_LOCAL,
    [MARK_REPLICATED] = STAGE_REPLICATION, [MARK_STABLE] = STAGE_TRANSACTION,
};

struct mute {
    struct time_span span;
    int64_t earlier_ns; /* that all those before it lasted */
};

static int64_t muted_before_ns(const struct mutes *mutes, int64_t time_ns)
{
    guint begun = 0;
    for (guint later = mutes && mutes->spans ? mutes->spans->len : 0; begun < later;) {
        guint middle = (begun + later) / 2;
        if (g_array_index(mutes->spans, struct mute, middle).span.first_ns <= time_ns)
            begun = middle + 1;
        else
            later = middle;
    }
    if (!begun)
        return 0;
    const struct mute *mute = &g_array_index(mutes->spans, struct mute, begun - 1);
    return mute->earlier_ns + least(time_ns, mute->span.last_ns) - mute->span.first_ns;
}

void mutes_add(struct mutes *mutes, struct arena *arena, struct time_span span)
{
    struct mute mute = {span, muted_before_ns(mutes, span.first_ns)};
    if (!mutes->spans)
        mutes->spans = arena_array(arena, sizeof mute);
    g_array_append_val(mutes->spans, mute);
}

struct walk {
    int64_t at_ns, end_ns;
    int64_t *stages_ns;
    const struct mutes *mutes;
};

static bool may_be_throttled(enum stage stage)
{
    return stage == STAGE_UNSENT || stage == STAGE_SOCKET || stage == STAGE_AWAITING_FETCH ||
           stage == STAGE_FETCH_WAIT;
}

/* A record that joined its batch late has no part in what the batch did before. */
static void walk_to(struct walk *walk, enum stage stage, int64_t until_ns)
{
    until_ns = least(until_ns, walk->end_ns);
    if (until_ns <= walk->at_ns)
        return;
    int64_t muted_ns = 0;
    if (may_be_throttled(stage))
        muted_ns =
            muted_before_ns(walk->mutes, until_ns) - muted_before_ns(walk->mutes, walk->at_ns);
    walk->stages_ns[STAGE_THROTTLE] += muted_ns;
    walk->stages_ns[stage] += until_ns - walk->at_ns - muted_ns;
    walk->at_ns = until_ns;
}

static int64_t own_time_ns(const struct passenger *passenger, struct time_span span)
{
    return span.first_ns + (int64_t)(passenger->rank * (double)(span.last_ns - span.first_ns)) +
           passenger->shift_ns;
}

void passenger_stages(const struct passenger *passenger, int64_t stages_ns[STAGE_COUNT])
{
    const struct journey *journey = passenger->journey;
    const struct last_leg *leg = passenger->leg;
    bool is_read = passenger->path == PATH_END_TO_END;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        stages_ns[stage] = 0;
    struct walk walk = {own_time_ns(passenger, is_read ? journey->origin : journey->wanted),
                        passenger->end_ns, stages_ns, journey->mutes};
    walk_to(&walk, STAGE_UPSTREAM, own_time_ns(passenger, journey->wanted));
    walk_to(&walk, STAGE_BLOCKED, own_time_ns(passenger, journey->joined));
    for (enum mark mark = 0; mark < MARK_COUNT; mark++)
        if (journey->marks_ns[mark])
            walk_to(&walk, stage_ended_by[mark], journey->marks_ns[mark] + passenger->shift_ns);

    if (passenger->path == PATH_FAILURE) {
        walk_to(&walk, STAGE_IN_FLIGHT, walk.at_ns + leg->in_flight_ns);
        walk_to(&walk, STAGE_RETRIES, passenger->end_ns);
        return;
    }
    walk.mutes = leg->mutes;
    if (is_read) {
        walk_to(&walk, STAGE_AWAITING_FETCH, leg->asked_ns);
        walk_to(&walk, STAGE_FETCH_WAIT, leg->ready_ns);
    }
    walk_to(&walk, is_read ? STAGE_FETCH_RESPONSE : STAGE_RESPONSE, leg->written_ns);
    walk_to(&walk, STAGE_NETWORK, leg->arrived_ns);
    walk_to(&walk, is_read ? STAGE_CONSUMER_BUFFER : STAGE_RESPONSE, passenger->end_ns);
}
