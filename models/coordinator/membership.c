/* Who belongs to a group, by either protocol, and for how long. */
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

struct member *membership_find_instance(const struct group *group, const struct request *request)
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
                     membership_find_instance(group, request) ? ERROR_FENCED_INSTANCE_ID
                                                              : ERROR_UNKNOWN_MEMBER_ID);
    return member;
}

void membership_renew_session(struct member *member)
{
    timer_set_after(&member->session, member->session_timeout_ns);
}

void membership_remove(struct member *member, const char *reason)
{
    struct group *group = member->group;
    timer_cancel(&member->session);
    g_hash_table_remove(group->by_id, &member->id);
    if (member->admitted) {
        g_ptr_array_remove(group->members, member);
        if (member->instance_id)
            g_hash_table_remove(group->by_instance, member->instance_id);
    }
    (group->spec->protocol == GROUP_CONSUMER ? epochs_note_removed : joins_note_removed)(member,
                                                                                         reason);
}

bool membership_is_watched(const struct group *group)
{
    const struct coordinator *coordinator = group->coordinator;
    return !tenure_refusal(coordinator, group->log_partition) &&
           coordinator->host.is_working(coordinator->host.broker);
}

/* G10. Members that are waiting for the coordinator do not expire (G7). */
static void expire_session(void *owner)
{
    struct member *member = owner;
    if (member->join || member->sync || !membership_is_watched(member->group)) {
        membership_renew_session(member);
        return;
    }
    observer_event(member->group->coordinator->ledger->observer, "session_expired",
                   member->client_name, "removed from its group after %g s of silence",
                   ns_to_s(member->session_timeout_ns));
    membership_remove(member, "timed out");
}

/* K6. */
static void expire_revocation(void *owner)
{
    struct member *member = owner;
    if (membership_is_watched(member->group))
        membership_remove(member, "did not give up partitions");
    else
        timer_set_after(&member->revocation, member->rebalance_timeout_ns);
}

void membership_rebind(struct member *member, const struct request *request)
{
    g_hash_table_remove(member->group->by_id, &member->id);
    member->id = request->group.member_id;
    member->session_timeout_ns = request->group.session_timeout_ns;
    member->rebalance_timeout_ns = request->group.rebalance_timeout_ns;
    g_hash_table_insert(member->group->by_id, &member->id, member);
    membership_renew_session(member);
}

struct member *membership_add(struct group *group, const struct request *request)
{
    struct sim *sim = group->coordinator->sim;
    struct member *member = SIM_NEW(sim, struct member, 1);
    *member = (struct member){
        .group = group,
        .instance_id = request->group.instance_id,
        .client_name = request->group.client_name,
        .zone = request->group.zone,
        .partitions = arena_array(&sim->arena, sizeof(int32_t)),
        .claims = arena_array(&sim->arena, sizeof(int32_t)),
        .target = arena_array(&sim->arena, sizeof(int32_t)),
        .revoking = arena_array(&sim->arena, sizeof(int32_t)),
    };
    timer_init(&member->session, sim, expire_session, member);
    timer_init(&member->revocation, sim, expire_revocation, member);
    membership_rebind(member, request);
    return member;
}

void membership_admit(struct member *member)
{
    struct group *group = member->group;
    member->admitted = true;
    g_ptr_array_add(group->members, member);
    if (member->instance_id)
        g_hash_table_insert(group->by_instance, (void *)member->instance_id, member);
    group->newcomer_in_window = true;
}
