#include "models/coordinator/group.h"
#include "models/protocol/hashes.h"

struct coordinator *coordinator_new(struct coordinator_host host, struct ledger *ledger)
{
    struct sim *sim = ledger->sim;
    struct coordinator *coordinator = SIM_NEW(sim, struct coordinator, 1);
    *coordinator = (struct coordinator){
        .sim = sim,
        .host = host,
        .ledger = ledger,
        .groups = SIM_NEW(sim, struct group *, host.scenario->group_count),
        .writes = {&sim->arena, sizeof(struct group_write), NULL},
    };
    return coordinator;
}

int32_t coordinator_partition(const struct metadata *metadata, const char *group_id)
{
    const struct topic_metadata *topic = metadata->offsets_topic;
    return topic->partitions[partition_for_group(group_id, topic->partition_count)];
}

static struct group *find_group(struct coordinator *coordinator, int32_t index)
{
    if (coordinator->groups[index])
        return coordinator->groups[index];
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
    coordinator->groups[index] = group;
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
