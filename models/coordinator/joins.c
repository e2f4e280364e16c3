/* JoinGroup: newcomers, members that rejoin, and static members' returns (G2, G3, S1-S3). */
#include "models/coordinator/group.h"

void joins_fail_waiting(struct member *member, enum kafka_error error)
{
    struct group *group = member->group;
    if (member->join) {
        group_answer(group, member->join, error);
        group->joined_count--;
    }
    if (member->sync)
        group_answer(group, member->sync, error);
    member->join = member->sync = NULL;
}

void joins_note_removed(struct member *member, const char *reason)
{
    struct group *group = member->group;
    joins_fail_waiting(member, ERROR_UNKNOWN_MEMBER_ID);
    if (group->leader == member)
        group->leader = NULL;
    if (member->admitted) {
        rebalance_start(member, reason);
        group->story.slowest = member->client_name;
    }
    rebalance_try_to_end_joins(group);
}

static void give_new_id(struct group *group, struct request *join)
{
    join->group.member_id = stream_bits(&group->member_ids) | 1; /* never NO_MEMBER_ID */
}

/* Returns whether they have changed. */
static bool take_claims(struct member *member, struct request *join)
{
    bool differ = member->claims->len != (guint)join->part_count;
    for (guint i = 0; !differ && i < member->claims->len; i++)
        differ = partition_at(member->claims, i) != join->group_parts[i].partition;
    g_array_set_size(member->claims, (guint)join->part_count);
    for (int32_t i = 0; i < join->part_count; i++)
        g_array_index(member->claims, int32_t, i) = join->group_parts[i].partition;
    member->claim_generation = join->group.claim_generation;
    member->rebalance_timeout_ns = join->group.rebalance_timeout_ns;
    join->part_count = 0;
    return differ;
}

static void hold_join(struct member *member, struct request *join)
{
    joins_fail_waiting(member, ERROR_REBALANCE_IN_PROGRESS);
    member->join = join;
    member->group->joined_count++;
}

static void wait_at_barrier(struct member *member, struct request *join, const char *trigger)
{
    hold_join(member, join);
    rebalance_start(member, trigger);
    member->group->story.slowest = member->client_name;
    rebalance_try_to_end_joins(member->group);
}

/* If a rebalance began meanwhile, the member's SyncGroup will tell it so. */
static void confirm_return(const struct group_write *write)
{
    write->request->group.generation = write->generation;
    write->request->group.must_assign = false;
    group_answer(write->group, write->request, ERROR_NONE);
}

/* The newcomer takes the place of the instance's previous holder. If that one owed the group a
 * rebalance, for partitions that have no owner, it is not forgotten. */
static void replace_instance(struct member *member, struct request *join)
{
    struct group *group = member->group;
    joins_fail_waiting(member, ERROR_FENCED_INSTANCE_ID);
    give_new_id(group, join);
    membership_rebind(member, join);
    take_claims(member, join);
    join->group.leads = group->leader == member;
    if (group->state == GROUP_STABLE && group->assigned_count == group_count_partitions(group))
        group_log_write_state(group, join, confirm_return);
    else
        wait_at_barrier(member, join, "returned");
}

/* G2: a member that does not lead, and has nothing new to say, gets its old answer. */
static void rejoin(struct member *member, struct request *join)
{
    struct group *group = member->group;
    bool leads = group->leader == member;
    if (take_claims(member, join) || group->state == GROUP_PREPARING ||
        (group->state == GROUP_STABLE && leads)) {
        wait_at_barrier(member, join, join->group.reason);
        return;
    }
    hold_join(member, join);
    rebalance_answer_join(member, leads);
}

void joins_handle(struct group *group, struct request *request)
{
    struct member *member = NULL;
    if (request->group.member_id != NO_MEMBER_ID) {
        member = membership_find(group, request);
    } else if (membership_find_instance(group, request)) {
        replace_instance(membership_find_instance(group, request), request);
    } else {
        give_new_id(group, request);
        member = membership_add(group, request);
        if (!member->instance_id) {
            group_answer(group, request, ERROR_MEMBER_ID_REQUIRED);
            return;
        }
    }
    if (member && member->admitted) {
        rejoin(member, request);
    } else if (member) {
        membership_admit(member);
        take_claims(member, request);
        wait_at_barrier(member, request, "joined");
    }
}
