/* A group's committed offsets, and those that wait for a transaction to end (O4, O5, T1). */
#include "models/coordinator/group.h"

/* Key and value of a committed offset, with typical names. */
#define COMMIT_RECORD_BYTES 64

/* One producer's. */
struct pending_commit {
    struct group *group;
    int32_t ended_epoch; /* transactions below it have their markers here */
    int32_t epoch;       /* of the offsets */
    GArray *offsets;     /* struct group_part */
};

/* A group that is not new has offsets for the partitions that there were at time 0. */
static int64_t committed_offset(const struct group *group, int32_t partition)
{
    const struct coordinator_host *host = &group->coordinator->host;
    const struct partition_metadata *own = &(*host->metadata)->partitions[partition];
    int64_t offset = group->holdings[partition].committed_plus_one - 1;
    if (offset != NO_OFFSET || group->spec->new_group ||
        own->number >= host->scenario->topics[own->topic].partitions)
        return offset;
    return host->logs[partition].first_unread_offset;
}

void offsets_handle_fetch(struct group *group, struct request *request)
{
    for (int32_t i = 0; i < request->part_count; i++) {
        struct group_part *part = &request->group_parts[i];
        if (request->group.needs_stable && group->holdings[part->partition].pending_commits) {
            group_answer(group, request, ERROR_UNSTABLE_OFFSET_COMMIT);
            return;
        }
        part->offset = committed_offset(group, part->partition);
        part->log = group->holdings[part->partition].log;
    }
    group->coordinator->host.respond(request);
}

static void store(struct group *group, const struct group_part *parts, int32_t count)
{
    struct ledger *ledger = group->coordinator->ledger;
    for (const struct group_part *part = parts; part < parts + count; part++) {
        group->holdings[part->partition].committed_plus_one = part->offset + 1;
        group->holdings[part->partition].log = part->log;
        ledger_committed(ledger, ledger_reading(ledger, group->index, part->partition), part->log,
                         part->offset);
    }
    observer_count(ledger->observer, observer_meter(ledger->observer, SCOPE_GROUP, group->index),
                   COMMITS, 1);
}

static void confirm(const struct group_write *write)
{
    if (!write->request->group.transaction_epoch)
        store(write->group, write->request->group_parts, write->request->part_count);
    group_answer(write->group, write->request, ERROR_NONE);
}

static struct pending_commit *pending_of(struct coordinator *coordinator, int32_t producer_id)
{
    struct pending_commit *pending =
        sparse_map_get(&coordinator->shared->pending_commits, producer_id);
    if (pending)
        return pending;
    pending = SIM_NEW(coordinator->sim, struct pending_commit, 1);
    pending->offsets = arena_array(&coordinator->sim->arena, sizeof(struct group_part));
    return sparse_map_add(&coordinator->shared->pending_commits, &coordinator->sim->arena,
                          producer_id, pending);
}

static enum kafka_error hold_for_transaction(struct group *group, const struct request *request)
{
    struct pending_commit *pending = pending_of(group->coordinator, request->group.producer_id);
    if (request->group.transaction_epoch < pending->ended_epoch)
        return ERROR_PRODUCER_FENCED;
    pending->group = group;
    pending->epoch = request->group.transaction_epoch;
    g_array_append_vals(pending->offsets, request->group_parts, (guint)request->part_count);
    for (int32_t i = 0; i < request->part_count; i++)
        group->holdings[request->group_parts[i].partition].pending_commits++;
    return ERROR_NONE;
}

void coordinator_note_marker(struct coordinator *coordinator, const struct record_batch *marker)
{
    const struct metadata *metadata = *coordinator->host.metadata;
    if (metadata->partitions[marker->partition].topic < coordinator->host.scenario->topic_count)
        return;
    struct pending_commit *pending = pending_of(coordinator, marker->producer_id);
    GArray *offsets = pending->offsets;
    pending->ended_epoch = MAX(pending->ended_epoch, marker->transaction_epoch);
    if (marker->transaction_epoch <= pending->epoch)
        return;
    for (guint i = 0; i < offsets->len; i++)
        pending->group->holdings[g_array_index(offsets, struct group_part, i).partition]
            .pending_commits--;
    if (offsets->len && marker->marker == MARKER_COMMIT)
        store(pending->group, &g_array_index(offsets, struct group_part, 0), (int32_t)offsets->len);
    g_array_set_size(offsets, 0);
}

static bool owns_all(const struct member *member, const struct request *request)
{
    for (int32_t i = 0; i < request->part_count; i++)
        if (member->group->holdings[request->group_parts[i].partition].owner != member)
            return false;
    return true;
}

/* G12, K7. */
static enum kafka_error check_generation(const struct member *member, const struct request *request)
{
    const struct group *group = member->group;
    if (group->spec->protocol == GROUP_CONSUMER) {
        bool is_lenient = group->coordinator->host.scenario->kafka_version >= KAFKA_VERSION(4, 3);
        return request->group.generation == member->epoch ||
                       (is_lenient && owns_all(member, request))
                   ? ERROR_NONE
                   : ERROR_STALE_MEMBER_EPOCH;
    }
    if (request->group.generation != group->generation)
        return ERROR_ILLEGAL_GENERATION;
    return group->state == GROUP_COMPLETING ? ERROR_REBALANCE_IN_PROGRESS : ERROR_NONE;
}

void offsets_handle_commit(struct member *member, struct request *request)
{
    struct group *group = member->group;
    enum kafka_error error = check_generation(member, request);
    if (!error && request->group.transaction_epoch)
        error = hold_for_transaction(group, request);
    if (error) {
        group_answer(group, request, error);
        return;
    }
    if (group->spec->protocol != GROUP_CONSUMER)
        membership_renew_session(member);
    group_log_write((struct group_write){
        .group = group,
        .request = request,
        .records = request->part_count,
        .bytes = (int64_t)request->part_count * COMMIT_RECORD_BYTES,
        .replicated = confirm,
    });
}
