#include "models/coordinator/group.h"

static struct group *find_group(struct coordinator *coordinator, int32_t index)
{
    if (coordinator->shared->groups[index])
        return coordinator->shared->groups[index];
    const struct metadata *metadata = *coordinator->host.metadata;
    const struct group_spec *spec = &coordinator->host.scenario->groups[index];
    struct group *group = SIM_NEW(coordinator->sim, struct group, 1);
    *group = (struct group){
        .coordinator = coordinator,
        .spec = spec,
        .index = index,
        .holdings = SIM_NEW(coordinator->sim, struct holding, metadata->partition_count),
        .log_partition = coordinator_partition(metadata, spec->group_id),
    };
    membership_init(group);
    rebalance_init(group);
    group_log_init(group);
    story_init(group);
    coordinator->shared->groups[index] = group;
    return group;
}

void group_answer(struct group *group, struct request *request, enum kafka_error error)
{
    request->error = error;
    request->part_count = 0;
    group->coordinator->host.respond(request);
}

int32_t group_count_partitions(const struct group *group)
{
    return count_partitions(*group->coordinator->host.metadata, group->spec->topics,
                            group->spec->topic_count);
}

void group_list_partitions(const struct group *group, struct request *request,
                           const GArray *partitions)
{
    request->part_count = 0;
    for (guint i = 0; i < partitions->len; i++)
        request_add_group_part(group->coordinator->host.requests, request,
                               (struct group_part){.partition = partition_at(partitions, i)});
}

/* G5: this is how members learn of a rebalance. */
static void handle_heartbeat(struct member *member, struct request *request)
{
    membership_renew_session(member);
    bool must_rejoin = member->group->state == GROUP_PREPARING;
    group_answer(member->group, request, must_rejoin ? ERROR_REBALANCE_IN_PROGRESS : ERROR_NONE);
}

static void handle_from_member(struct group *group, struct request *request)
{
    struct member *member = membership_find(group, request);
    if (!member)
        return;
    if (request->api == API_LEAVE_GROUP) {
        membership_remove(member, "left");
        group_answer(group, request, ERROR_NONE);
    } else if (request->api == API_OFFSET_COMMIT) {
        offsets_handle_commit(member, request);
    } else if (request->group.generation != group->generation) {
        group_answer(group, request, ERROR_ILLEGAL_GENERATION);
    } else if (request->api == API_SYNC_GROUP) {
        rebalance_handle_sync(member, request);
    } else {
        handle_heartbeat(member, request);
    }
}

void coordinator_handle(struct coordinator *coordinator, struct request *request)
{
    const char *group_id = coordinator->host.scenario->groups[request->group.group].group_id;
    const struct group *known = coordinator->shared->groups[request->group.group];
    request->error = tenure_refusal(
        coordinator, known ? known->log_partition
                           : coordinator_partition(*coordinator->host.metadata, group_id));
    if (request->error) {
        request->part_count = 0;
        coordinator->host.respond(request);
        return;
    }
    struct group *group = find_group(coordinator, request->group.group);
    if (request->api == API_JOIN_GROUP)
        joins_handle(group, request);
    else if (request->api == API_GROUP_HEARTBEAT)
        epochs_handle_heartbeat(group, request);
    else if (request->api == API_OFFSET_FETCH)
        offsets_handle_fetch(group, request);
    else
        handle_from_member(group, request);
}

/* Members that have only an id were never written down. */
static void unload(struct group *group)
{
    g_autoptr(GList) members = g_hash_table_get_values(group->by_id);
    for (guint i = 0; i < group->members->len; i++)
        joins_fail_waiting(member_at(group, i), ERROR_NOT_COORDINATOR);
    for (const GList *each = members; each; each = each->next) {
        struct member *member = each->data;
        if (member->admitted)
            continue;
        timer_cancel(&member->session);
        g_hash_table_remove(group->by_id, &member->id);
    }
    group_log_fail_lingering(group);
}

void groups_change_hands(struct coordination *shared, int32_t partition,
                         struct coordinator *coordinator)
{
    for (int32_t i = 0; i < shared->ledger->observer->spec->group_count; i++) {
        struct group *group = shared->groups[i];
        if (!group || group->log_partition != partition)
            continue;
        if (!coordinator) {
            unload(group);
            continue;
        }
        group->coordinator = coordinator;
        for (guint member = 0; member < group->members->len; member++)
            membership_renew_session(member_at(group, member));
        rebalance_resume(group);
    }
}
