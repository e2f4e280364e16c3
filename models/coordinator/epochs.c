/* The consumer protocol (KIP-848). The coordinator sets each member a target, and leads it there on
 * its own heartbeats (K1-K3, K6, K9). */
#include "models/coordinator/group.h"
#include "models/protocol/assignor.h"

static void raise_epoch(struct group *group, const char *cause, const char *trigger)
{
    if (!group->story.is_under_way) {
        group->last_release_ns = group->coordinator->sim->now_ns;
        group->longest_wait_ns = 0;
    }
    story_begin(group, cause, trigger);
    group->generation++;
}

static void note_wait(const struct member *member, int64_t since_ns)
{
    struct group *group = member->group;
    int64_t waited_ns = group->coordinator->sim->now_ns - since_ns;
    if (waited_ns > group->longest_wait_ns) {
        group->longest_wait_ns = waited_ns;
        group->story.slowest = member->client_name;
    }
}

static void release(struct member *member, GArray *partitions)
{
    struct group *group = member->group;
    if (!partitions->len)
        return;
    for (guint i = 0; i < partitions->len; i++)
        group->holdings[partition_at(partitions, i)].owner = NULL;
    g_array_set_size(partitions, 0);
    timer_cancel(&member->revocation);
    note_wait(member, group->story.start_ns);
    group->last_release_ns = group->coordinator->sim->now_ns;
}

void epochs_note_removed(struct member *member, const char *reason)
{
    struct group *group = member->group;
    raise_epoch(group, member->client_name, reason);
    release(member, member->revoking);
    release(member, member->partitions);
    group->story.is_under_way = group->members->len > 0;
}

static void take_targets(struct group *group, const struct division *division)
{
    group->assigned_count = group->misplaced_count = division->lot_count;
    for (const struct lot *lot = division->lots; lot < division->lots + division->lot_count;
         lot++) {
        struct member *member = member_at(group, (guint)lot->owner);
        group->holdings[lot->partition].target = member;
        g_array_append_val(member->target, lot->partition);
    }
    for (guint i = 0; i < group->members->len; i++) {
        const struct member *member = member_at(group, i);
        for (guint held = 0; held < member->partitions->len; held++)
            group->misplaced_count -=
                group->holdings[partition_at(member->partitions, held)].target == member;
    }
}

/* K2, K8. Returns whether it was time to. */
static bool compute_targets(struct group *group)
{
    const struct coordinator_host *host = &group->coordinator->host;
    int64_t now_ns = group->coordinator->sim->now_ns;
    if (group->assignment_epoch == group->generation || now_ns < group->next_assignment_ns)
        return false;
    struct division division;
    division_init(&division, *host->metadata, group->spec);
    for (guint i = 0; i < group->members->len; i++) {
        struct member *member = member_at(group, i);
        division_add_member(&division,
                            (struct candidate){member->id, member->instance_id, NO_ZONE, 0});
        for (guint held = 0; held < member->target->len; held++)
            division_claim(&division, partition_at(member->target, held));
        g_array_set_size(member->target, 0);
    }
    division_assign(&division);
    take_targets(group, &division);
    division_clear(&division);
    group->assignment_epoch = group->generation;
    group->next_assignment_ns = now_ns + host->spec->group_assignment_interval_ns;
    return true;
}

static void begin_revoking(struct member *member)
{
    guint kept = 0;
    for (guint i = 0; i < member->partitions->len; i++) {
        int32_t partition = partition_at(member->partitions, i);
        if (member->group->holdings[partition].target == member)
            g_array_index(member->partitions, int32_t, kept++) = partition;
        else
            g_array_append_val(member->revoking, partition);
    }
    g_array_set_size(member->partitions, kept);
}

static void grant_free_partitions(struct member *member)
{
    struct group *group = member->group;
    guint count_before = member->partitions->len;
    for (guint i = 0; i < member->target->len; i++) {
        int32_t partition = partition_at(member->target, i);
        if (group->holdings[partition].owner)
            continue;
        group->holdings[partition].owner = member;
        group->misplaced_count--;
        g_array_append_val(member->partitions, partition);
        story_note_owner(member, partition);
    }
    if (member->partitions->len == count_before)
        return;
    member->assignment_number++;
    note_wait(member, group->last_release_ns);
}

/* K3. A member that has only just joined holds nothing that it must first give up. */
static void reconcile(struct member *member, const struct request *heartbeat)
{
    bool has_joined = heartbeat->group.generation == EPOCH_JOINS;
    if (member->revoking->len && !has_joined &&
        heartbeat->group.assignment_number != member->assignment_number)
        return;
    release(member, member->revoking);
    if (member->epoch != member->group->assignment_epoch)
        begin_revoking(member);
    if (member->revoking->len && !has_joined) {
        member->assignment_number++;
        timer_set_after(&member->revocation, member->rebalance_timeout_ns);
        return;
    }
    release(member, member->revoking);
    member->epoch = member->group->assignment_epoch;
    if (member->partitions->len < member->target->len)
        grant_free_partitions(member);
}

static void respond(const struct group_write *write)
{
    write->group->coordinator->host.respond(write->request);
}

/* K9: the incumbent wins. Returns NULL if it has answered. */
static struct member *join(struct group *group, struct request *request)
{
    struct member *member = g_hash_table_lookup(group->by_id, &request->group.member_id);
    if (member) /* its first answer was lost */
        return member;
    member = membership_find_instance(group, request);
    if (member && !member->has_left) {
        group_answer(group, request, ERROR_UNRELEASED_INSTANCE_ID);
        return NULL;
    }
    if (member) {
        member->has_left = false;
        membership_rebind(member, request);
    } else {
        member = membership_add(group, request);
        membership_admit(member);
        raise_epoch(group, member->client_name, "joined");
    }
    member->assignment_number++;
    return member;
}

static void leave(struct member *member, struct request *request)
{
    if (request->group.generation == EPOCH_LEAVES) {
        membership_remove(member, "left");
    } else {
        member->has_left = true;
        release(member, member->revoking);
    }
    group_log_write_member(member, request, respond);
}

void epochs_handle_heartbeat(struct group *group, struct request *request)
{
    struct member *member = request->group.generation == EPOCH_JOINS
                                ? join(group, request)
                                : membership_find(group, request);
    if (!member)
        return;
    if (request->group.generation < EPOCH_JOINS) {
        leave(member, request);
        return;
    }
    membership_renew_session(member);
    if (group->assignment_epoch == group->generation &&
        group->assigned_count != group_count_partitions(group))
        raise_epoch(group, group->spec->name, "got new partitions"); /* M2 */
    bool has_new_targets = compute_targets(group);
    reconcile(member, request);
    if (group->story.is_under_way && group->assignment_epoch == group->generation &&
        !group->misplaced_count)
        story_end(group);

    bool has_news = request->group.assignment_number != member->assignment_number;
    bool has_changed = member->told_number != member->assignment_number ||
                       request->group.generation != member->epoch;
    if (has_news)
        group_list_partitions(group, request, member->partitions);
    request->group.assignment_number = member->told_number = member->assignment_number;
    request->group.generation = member->epoch;
    if (has_new_targets)
        group_log_write_state(group, request, respond);
    else if (has_changed)
        group_log_write_member(member, request, respond);
    else
        group->coordinator->host.respond(request);
}
