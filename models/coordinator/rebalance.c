/* The two barriers of a classic rebalance: JoinGroup, then SyncGroup (G2, G4, G7, G8). */
#include "models/coordinator/group.h"

#define UNWATCHED_RETRY_NS NS_PER_S

static int64_t rebalance_timeout_ns(const struct group *group)
{
    int64_t timeout_ns = 0;
    for (guint i = 0; i < group->members->len; i++)
        timeout_ns = greatest(timeout_ns, member_at(group, i)->rebalance_timeout_ns);
    return timeout_ns;
}

static void open_initial_window(struct group *group, int64_t window_ns, int64_t left_ns)
{
    group->newcomer_in_window = false;
    group->initial_delay_left_ns = greatest(left_ns - window_ns, 0);
    timer_set_after(&group->barrier, window_ns);
}

void rebalance_start(struct member *cause, const char *trigger)
{
    struct group *group = cause->group;
    if (group->state == GROUP_PREPARING)
        return;
    for (guint i = 0; i < group->members->len; i++) {
        struct member *member = member_at(group, i);
        if (member->sync)
            group_answer(group, member->sync, ERROR_REBALANCE_IN_PROGRESS);
        member->sync = NULL;
    }
    story_begin(group, cause->client_name, trigger);
    group->initial_delay_left_ns = -1;
    if (group->state == GROUP_EMPTY)
        open_initial_window(group, group->coordinator->host.spec->group_initial_rebalance_delay_ns,
                            rebalance_timeout_ns(group));
    else
        timer_set_after(&group->barrier, rebalance_timeout_ns(group));
    group->state = GROUP_PREPARING;
}

static void describe_members(const struct group *group, struct request *join)
{
    struct pool *requests = group->coordinator->host.requests;
    for (guint i = 0; i < group->members->len; i++) {
        const struct member *member = member_at(group, i);
        request_add_group_part(requests, join,
                               (struct group_part){.partition = NO_PARTITION,
                                                   .zone = member->zone,
                                                   .claim_generation = member->claim_generation,
                                                   .member_id = member->id,
                                                   .instance_id = member->instance_id});
        for (guint claim = 0; claim < member->claims->len; claim++)
            request_add_group_part(
                requests, join,
                (struct group_part){.partition = partition_at(member->claims, claim)});
    }
}

void rebalance_answer_join(struct member *member, bool must_assign)
{
    struct group *group = member->group;
    struct request *join = g_steal_pointer(&member->join);
    group->joined_count--;
    join->group.generation = group->generation;
    join->group.leads = join->group.must_assign = must_assign;
    if (must_assign)
        describe_members(group, join);
    membership_renew_session(member);
    group->coordinator->host.respond(join);
}

/* S4: it stays, and is not waited for. The others' claims go before what it last had. */
static void excuse_absent(struct member *member)
{
    member->claim_generation = 0;
    g_array_set_size(member->claims, 0);
    if (member->group->spec->assignor == ASSIGNOR_STICKY)
        g_array_append_vals(member->claims, member->partitions->data, member->partitions->len);
    member->group->story.slowest = member->client_name;
    membership_renew_session(member);
}

static void end_joins(struct group *group)
{
    group->generation++;
    group->initial_delay_left_ns = -1;
    if (!group->members->len) {
        group->state = GROUP_EMPTY;
        group->story.is_under_way = false;
        timer_cancel(&group->barrier);
        return;
    }
    group->state = GROUP_COMPLETING;
    for (guint i = 0; !group->leader || !group->leader->join; i++)
        group->leader = member_at(group, i);
    for (guint i = 0; i < group->members->len; i++) {
        struct member *member = member_at(group, i);
        member->synced = !member->join;
        if (!member->join)
            excuse_absent(member);
    }
    for (guint i = 0; i < group->members->len; i++)
        if (member_at(group, i)->join)
            rebalance_answer_join(member_at(group, i), member_at(group, i) == group->leader);
    timer_set_after(&group->barrier, rebalance_timeout_ns(group));
}

void rebalance_try_to_end_joins(struct group *group)
{
    bool gathering = group->initial_delay_left_ns >= 0;
    if (group->state == GROUP_PREPARING && !gathering &&
        group->joined_count == g_hash_table_size(group->by_id))
        end_joins(group);
}

static void remove_latecomers(struct group *group)
{
    bool awaiting_joins = group->state == GROUP_PREPARING;
    g_autoptr(GPtrArray) late = g_ptr_array_new();
    for (guint i = 0; i < group->members->len; i++) {
        struct member *member = member_at(group, i);
        if (awaiting_joins ? !member->join && !member->instance_id : !member->synced)
            g_ptr_array_add(late, member);
    }
    for (guint i = 0; i < late->len; i++)
        membership_remove(late->pdata[i], "did not sync");
}

/* Up to 3.9, only a group's very first gathering is extended for newcomers. */
static bool extends_initial_delay(const struct group *group)
{
    bool extensible = group->generation == 0 ||
                      group->coordinator->host.scenario->kafka_version >= KAFKA_VERSION(4, 0);
    return extensible && group->newcomer_in_window && group->initial_delay_left_ns > 0;
}

static void time_out_barrier(void *owner)
{
    struct group *group = owner;
    if (!membership_is_watched(group)) {
        timer_set_after(&group->barrier, UNWATCHED_RETRY_NS);
        return;
    }
    if (extends_initial_delay(group)) {
        int64_t delay_ns = group->coordinator->host.spec->group_initial_rebalance_delay_ns;
        int64_t left_ns = group->initial_delay_left_ns;
        open_initial_window(group, least(delay_ns, left_ns), left_ns);
        return;
    }
    bool awaited_joins = group->state == GROUP_PREPARING;
    remove_latecomers(group);
    if (!awaited_joins || group->state != GROUP_PREPARING)
        return;
    if (group->joined_count || !group->members->len)
        end_joins(group);
    else /* only absent static members are left, and none of them can lead */
        timer_set_after(&group->barrier, rebalance_timeout_ns(group));
}

void rebalance_resume(struct group *group)
{
    if (group->state == GROUP_COMPLETING) {
        rebalance_start(member_at(group, 0), "lost its coordinator");
    } else if (group->state == GROUP_PREPARING) {
        group->initial_delay_left_ns = -1;
        timer_set_after(&group->barrier, rebalance_timeout_ns(group));
        rebalance_try_to_end_joins(group);
    }
}

void rebalance_init(struct group *group)
{
    group->initial_delay_left_ns = -1;
    timer_init(&group->barrier, group->coordinator->sim, time_out_barrier, group);
}

static void answer_sync(struct member *member)
{
    struct request *sync = g_steal_pointer(&member->sync);
    group_list_partitions(member->group, sync, member->partitions);
    membership_renew_session(member);
    member->group->coordinator->host.respond(sync);
}

static void settle(const struct group_write *write)
{
    struct group *group = write->group;
    if (group->state != GROUP_COMPLETING || group->generation != write->generation)
        return;
    if (write->error) {
        rebalance_start(group->leader, "could not store its assignment");
        return;
    }
    group->state = GROUP_STABLE;
    for (guint i = 0; i < group->members->len; i++) {
        struct member *member = member_at(group, i);
        for (guint held = 0; held < member->partitions->len; held++)
            story_note_owner(member, partition_at(member->partitions, held));
        if (member->sync)
            answer_sync(member);
    }
    story_end(group);
}

static void take_assignment(struct group *group, const struct request *sync)
{
    for (guint i = 0; i < group->members->len; i++)
        g_array_set_size(member_at(group, i)->partitions, 0);
    for (int32_t i = 0; i < sync->part_count; i++) {
        const struct group_part *part = &sync->group_parts[i];
        const struct member *owner = g_hash_table_lookup(group->by_id, &part->member_id);
        g_array_append_val(owner->partitions, part->partition);
    }
    group->assigned_count = sync->part_count;
    group_log_write_state(group, NULL, settle);
}

void rebalance_handle_sync(struct member *member, struct request *request)
{
    struct group *group = member->group;
    if (group->state == GROUP_PREPARING) {
        group_answer(group, request, ERROR_REBALANCE_IN_PROGRESS);
        return;
    }
    member->synced = true;
    member->sync = request;
    if (group->state == GROUP_STABLE)
        answer_sync(member);
    else if (member == group->leader)
        take_assignment(group, request);
}
