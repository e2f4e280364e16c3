/* Who belongs to a group: joining, sessions, leaving, and static members' returns. */
#include "models/coordinator/group.h"

static void release_lists(void *owner)
{
    struct group *group = owner;
    g_ptr_array_unref(group->members);
    g_hash_table_unref(group->by_id);
    g_hash_table_unref(group->by_instance);
}

void membership_init(struct group *group)
{
    struct sim *sim = group->coordinator->sim;
    group->member_ids = stream_named(sim->seed, group->spec->name, "member ids");
    group->members = g_ptr_array_new();
    group->by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    group->by_instance = g_hash_table_new(g_str_hash, g_str_equal);
    arena_host(&sim->arena, group, release_lists);
}

static struct member *find_instance(const struct group *group, const struct request *request)
{
    const char *instance_id = request->group.instance_id;
    return instance_id ? g_hash_table_lookup(group->by_instance, instance_id) : NULL;
}

/* Answers the request with the error if it is not from a member. */
struct member *membership_find(struct group *group, struct request *request)
{
    struct member *member = g_hash_table_lookup(group->by_id, &request->group.member_id);
    if (!member)
        group_answer(group, request,
                     find_instance(group, request) ? ERROR_FENCED_INSTANCE_ID
                                                   : ERROR_UNKNOWN_MEMBER_ID);
    return member;
}

void membership_renew_session(struct member *member)
{
    timer_set_after(&member->session, member->session_timeout_ns);
}

static void fail_waiting_requests(struct member *member, enum kafka_error error)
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

void membership_remove(struct member *member, const char *reason)
{
    struct group *group = member->group;
    fail_waiting_requests(member, ERROR_UNKNOWN_MEMBER_ID);
    timer_cancel(&member->session);
    g_hash_table_remove(group->by_id, &member->id);
    if (member->admitted) {
        g_ptr_array_remove(group->members, member);
        if (member->instance_id)
            g_hash_table_remove(group->by_instance, member->instance_id);
        if (group->leader == member)
            group->leader = NULL;
        rebalance_start(member, reason);
    }
    rebalance_try_to_end_joins(group);
}

/* G10. Members that are waiting for the coordinator do not expire (G7). */
static void expire_session(void *owner)
{
    struct member *member = owner;
    if (member->join || member->sync) {
        membership_renew_session(member);
        return;
    }
    observer_event(member->group->coordinator->ledger->observer, "session_expired",
                   member->client_name, "removed from its group after %g s of silence",
                   ns_to_s(member->session_timeout_ns));
    membership_remove(member, "timed out");
}

static void give_new_id(struct member *member, struct request *join)
{
    struct group *group = member->group;
    g_hash_table_remove(group->by_id, &member->id);
    member->id = stream_bits(&group->member_ids) | 1; /* never NO_MEMBER_ID */
    g_hash_table_insert(group->by_id, &member->id, member);
    join->group.member_id = member->id;
    membership_renew_session(member);
}

static struct member *new_member(struct group *group, struct request *join)
{
    struct sim *sim = group->coordinator->sim;
    struct member *member = SIM_NEW(sim, struct member, 1);
    *member = (struct member){
        .group = group,
        .instance_id = join->group.instance_id,
        .client_name = join->group.client_name,
        .session_timeout_ns = join->group.session_timeout_ns,
        .rebalance_timeout_ns = join->group.rebalance_timeout_ns,
        .partitions = arena_array(&sim->arena, sizeof(int32_t)),
    };
    timer_init(&member->session, sim, expire_session, member);
    give_new_id(member, join);
    return member;
}

static void admit(struct member *member)
{
    struct group *group = member->group;
    member->admitted = true;
    g_ptr_array_add(group->members, member);
    if (member->instance_id)
        g_hash_table_insert(group->by_instance, (void *)member->instance_id, member);
    group->newcomer_in_window = true;
}

static void hold_join(struct member *member, struct request *join)
{
    fail_waiting_requests(member, ERROR_REBALANCE_IN_PROGRESS);
    member->join = join;
    member->group->joined_count++;
}

static void wait_at_barrier(struct member *member, struct request *join, const char *trigger)
{
    hold_join(member, join);
    rebalance_start(member, trigger);
    rebalance_try_to_end_joins(member->group);
}

/* If a rebalance began meanwhile, the member's SyncGroup will tell it so. */
static void confirm_return(const struct group_write *write)
{
    write->request->group.generation = write->generation;
    write->request->group.must_assign = false;
    group_answer(write->group, write->request, ERROR_NONE);
}

/* The newcomer takes the place of the instance's previous holder. */
static void replace_instance(struct member *member, struct request *join)
{
    fail_waiting_requests(member, ERROR_FENCED_INSTANCE_ID);
    give_new_id(member, join);
    if (member->group->state == GROUP_STABLE)
        group_log_write_state(member->group, join, confirm_return);
    else
        wait_at_barrier(member, join, "returned");
}

/* G2: only the leader's rejoining disturbs a settled group; the others get their old answer. */
static void rejoin(struct member *member, struct request *join)
{
    struct group *group = member->group;
    bool leads = group->leader == member;
    if (group->state == GROUP_PREPARING || (group->state == GROUP_STABLE && leads)) {
        wait_at_barrier(member, join, "rejoined");
        return;
    }
    hold_join(member, join);
    rebalance_answer_join(member, leads);
}

void membership_handle_join(struct group *group, struct request *request)
{
    struct member *member = NULL;
    if (request->group.member_id != NO_MEMBER_ID) {
        member = membership_find(group, request);
    } else if (find_instance(group, request)) {
        replace_instance(find_instance(group, request), request);
    } else if (request->group.instance_id) {
        member = new_member(group, request);
    } else {
        new_member(group, request);
        group_answer(group, request, ERROR_MEMBER_ID_REQUIRED);
    }
    if (member && member->admitted) {
        rejoin(member, request);
    } else if (member) {
        admit(member);
        wait_at_barrier(member, request, "joined");
    }
}
