/* Starts a reassignment, watches it, and says when it has finished or how it stands (C8, C9). */
#include "models/operations/operations.h"

#define LOOK_EVERY_NS (100 * NS_PER_MS)
#define BYTES_PER_MB 1e6

static int64_t count_left_bytes(const struct operations *operations)
{
    const struct metadata *metadata = controller_metadata(operations->context.controller);
    const GArray *partitions = operations->reassignment.partitions;
    int64_t bytes = 0;
    for (guint i = 0; i < partitions->len; i++) {
        const struct partition_state *state =
            state_of(metadata, g_array_index(partitions, int32_t, i));
        struct replica_view source =
            broker_view_replica(operations->brokers[state->last_leader], state->partition);
        for (int32_t place = 0; state->is_moving && place < state->replica_count; place++) {
            struct replica_view copy =
                broker_view_replica(operations->brokers[state->replicas[place]], state->partition);
            int64_t from_bytes = greatest(copy.end.bytes, source.start.bytes);
            if ((state->newcomers & ~state->isr) >> place & 1 && from_bytes < source.end.bytes)
                bytes += thinned_bytes(&source.log->thinning, from_bytes, source.end.bytes);
        }
    }
    return bytes;
}

static bool is_under_way(const struct operations *operations)
{
    return operations->reassignment.end_ns == SIM_NEVER;
}

static void finish(struct operations *operations)
{
    struct reassignment *own = &operations->reassignment;
    own->end_ns = operations->sim->now_ns;
    observer_event(operations->observer, "reassign", "brokers", "finished after %.1f s",
                   ns_to_s(own->end_ns - own->start_ns));
    controller_throttle(operations->context.controller, 0);
    for (int32_t broker = 0; broker < operations->broker_count; broker++) {
        if (operations->is_draining[broker])
            broker_act(operations->brokers[broker], &(struct event_spec){.action = ACTION_STOP});
        operations->is_draining[broker] = false;
    }
}

static void look(void *owner)
{
    struct operations *operations = owner;
    struct reassignment *own = &operations->reassignment;
    if (!controller_count_moving(operations->context.controller)) {
        finish(operations);
        return;
    }
    if (operations->sim->now_ns - own->start_ns >= own->left_bytes->len * NS_PER_S) {
        int64_t bytes = count_left_bytes(operations);
        g_array_append_val(own->left_bytes, bytes);
    }
    timer_set_after(&own->look, LOOK_EVERY_NS);
}

static void move(void *owner, int32_t partition, const int32_t *replicas, int32_t count)
{
    struct operations *operations = owner;
    struct controller *controller = operations->context.controller;
    if (!state_of(controller_metadata(controller), partition)->is_moving)
        g_array_append_val(operations->reassignment.partitions, partition);
    controller_move(controller, partition, replicas, count);
}

void reassignment_start(struct operations *operations, const struct event_spec *event)
{
    struct reassignment *own = &operations->reassignment;
    const struct metadata *metadata = controller_metadata(operations->context.controller);
    if (!is_under_way(operations))
        g_array_set_size(own->partitions, 0);
    g_array_set_size(own->left_bytes, 0);
    own->start_ns = operations->sim->now_ns;
    own->end_ns = SIM_NEVER;
    controller_throttle(operations->context.controller, event->throttle_bytes_per_s);
    for (const struct move *each = event->plan.moves;
         each < event->plan.moves + event->plan.move_count; each++)
        if (each->number < metadata->topics[each->topic].partition_count)
            move(operations, metadata->topics[each->topic].partitions[each->number], each->replicas,
                 each->replica_count);
    bool is_for_topics = event->target == TARGET_TOPIC;
    int32_t topic_count =
        is_for_topics ? event->entry_count : operations->observer->spec->topic_count;
    if (!event->plan.move_count)
        plan_balance(operations->sim, metadata, operations->is_wanted,
                     is_for_topics ? event->entry : 0,
                     event->action == ACTION_SCALE ? 0 : topic_count, move, operations);
    observer_event(operations->observer, "reassign", "brokers",
                   "began to move %d partition%s, with %.0f MB to copy", own->partitions->len,
                   own->partitions->len == 1 ? "" : "s",
                   (double)count_left_bytes(operations) / BYTES_PER_MB);
    look(operations);
}

static void refresh(void *owner)
{
    const struct operations *operations = owner;
    const struct reassignment *own = &operations->reassignment;
    int64_t *counts = operations->observer->cluster->counts;
    counts[REASSIGNMENT_NS] = least(own->end_ns, operations->sim->now_ns) - own->start_ns;
    counts[MOVING_PARTITIONS] = controller_count_moving(operations->context.controller);
    counts[UNMOVED_BYTES] = is_under_way(operations) ? count_left_bytes(operations) : 0;
}

/* By its pace over the later half, since it may have slowed. */
static void tell_if_unfinished(void *owner)
{
    const struct operations *operations = owner;
    const GArray *left_bytes = operations->reassignment.left_bytes;
    if (!is_under_way(operations))
        return;
    guint last = left_bytes->len - 1, middle = last / 2;
    double left_mb = (double)g_array_index(left_bytes, int64_t, last) / BYTES_PER_MB;
    double gain_mb_per_s =
        ((double)g_array_index(left_bytes, int64_t, middle) / BYTES_PER_MB - left_mb) /
        (last - middle);
    bool is_too_soon = (int64_t)(last - middle) * NS_PER_S <
                       operations->observer->spec->broker_entries->replication_quota_window_count *
                           operations->observer->spec->broker_entries->replication_quota_window_ns;
    if (is_too_soon)
        observer_event(operations->observer, "reassign_unfinished", "brokers",
                       "has %.0f MB left, and has run too briefly for a forecast", left_mb);
    else if (left_mb == 0)
        observer_event(operations->observer, "reassign_stuck", "brokers",
                       "has nothing left to copy, but waits for a replica that is out of sync");
    else if (gain_mb_per_s > 0)
        observer_event(operations->observer, "reassign_unfinished", "brokers",
                       "has %.0f MB left, and at this pace needs %.0f s more", left_mb,
                       left_mb / gain_mb_per_s);
    else
        observer_event(
            operations->observer, "reassign_stuck", "brokers",
            "never finishes at this pace: it has %.0f MB left, and that grows by %.2f MB/s",
            left_mb, fabs(gain_mb_per_s));
}

void reassignment_init(struct operations *operations)
{
    struct reassignment *own = &operations->reassignment;
    own->partitions = arena_array(&operations->sim->arena, sizeof(int32_t));
    own->left_bytes = arena_array(&operations->sim->arena, sizeof(int64_t));
    timer_init(&own->look, operations->sim, look, operations);
    observer_add_refresher(operations->observer, refresh, operations);
    sim_at(operations->sim, operations->observer->spec->duration_ns - 1, tell_if_unfinished,
           operations);
}
