#include "models/coordinator/group.h"
#include "models/protocol/hashes.h"

/* Key and value of a committed offset, with typical names. */
#define COMMIT_RECORD_BYTES 64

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
    const struct metadata *metadata = coordinator->host.metadata;
    const struct group_spec *spec = &coordinator->host.scenario->groups[index];
    struct group *group = SIM_NEW(coordinator->sim, struct group, 1);
    *group = (struct group){
        .coordinator = coordinator,
        .spec = spec,
        .index = index,
        .committed_plus_one = SIM_NEW(coordinator->sim, int64_t, metadata->partition_count),
        .log_partition = coordinator_partition(metadata, spec->group_id),
    };
    membership_init(group);
    rebalance_init(group);
    group_log_init(group);
    coordinator->groups[index] = group;
    return group;
}

void group_answer(struct group *group, struct request *request, enum kafka_error error)
{
    request->error = error;
    request->part_count = 0;
    group->coordinator->host.respond(request);
}

static void handle_offset_fetch(struct group *group, struct request *request)
{
    for (int32_t i = 0; i < request->part_count; i++) {
        struct group_part *part = &request->group_parts[i];
        part->offset = group->committed_plus_one[part->partition] - 1;
        const struct record_log *preloaded = group->coordinator->host.preloaded[part->partition];
        if (part->offset == NO_OFFSET && !group->spec->new_group)
            part->offset = preloaded ? preloaded->first_unread_offset : 0;
    }
    group->coordinator->host.respond(request);
}

static void store_offsets(const struct group_write *write)
{
    struct group *group = write->group;
    struct ledger *ledger = group->coordinator->ledger;
    for (int32_t i = 0; i < write->request->part_count; i++) {
        const struct group_part *part = &write->request->group_parts[i];
        group->committed_plus_one[part->partition] = part->offset + 1;
        ledger_committed(ledger, group->index, part->partition, part->offset);
    }
    struct meter *meter = observer_meter(ledger->observer, SCOPE_GROUP, group->index);
    observer_count(ledger->observer, meter, COMMITS, 1);
    group_answer(group, write->request, ERROR_NONE);
}

/* O4, G12. */
static void handle_commit(struct member *member, struct request *request)
{
    struct group *group = member->group;
    if (group->state == GROUP_COMPLETING) {
        group_answer(group, request, ERROR_REBALANCE_IN_PROGRESS);
        return;
    }
    membership_renew_session(member);
    group_log_write((struct group_write){
        .group = group,
        .request = request,
        .records = request->part_count,
        .bytes = (int64_t)request->part_count * COMMIT_RECORD_BYTES,
        .replicated = store_offsets,
    });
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
    } else if (request->group.generation != group->generation) {
        group_answer(group, request, ERROR_ILLEGAL_GENERATION);
    } else if (request->api == API_SYNC_GROUP) {
        rebalance_handle_sync(member, request);
    } else if (request->api == API_HEARTBEAT) {
        handle_heartbeat(member, request);
    } else {
        handle_commit(member, request);
    }
}

void coordinator_handle(struct coordinator *coordinator, struct request *request)
{
    struct group *group = find_group(coordinator, request->group.group);
    if (request->api == API_JOIN_GROUP)
        membership_handle_join(group, request);
    else if (request->api == API_OFFSET_FETCH)
        handle_offset_fetch(group, request);
    else
        handle_from_member(group, request);
}
