/* Finding where to start on a partition, and committing (O1-O6). */
#include "models/consumer/consumer_parts.h"
#include "models/producer/relay.h"

/* The default of default.api.timeout.ms. */
#define COMMIT_PATIENCE_NS (60 * NS_PER_S)

/* Stands for an awaited commit that has no coordinator to go to. */
static const struct request held_commit;

/* Makes the request when it has a first partition. */
static struct request *list_waiting(struct consumer *consumer, const GArray *cursors,
                                    enum lookup lookup, enum api api)
{
    struct request *request = NULL;
    for (guint i = 0; i < cursors->len; i++) {
        if (cursor_at(cursors, i)->lookup != lookup)
            continue;
        if (!request) {
            request = membership_request(consumer, api);
            request->client_tag = lookup;
        }
        request_add_group_part(&consumer->transport->requests, request,
                               (struct group_part){.partition = cursor_at(cursors, i)->partition});
    }
    return request;
}

void offsets_look_up(void *owner)
{
    struct consumer *consumer = owner;
    struct request *request =
        list_waiting(consumer, consumer->cursors, LOOKUP_COMMITTED, API_OFFSET_FETCH);
    if (!request)
        return;
    request->group.needs_stable = consumer->spec->reads_committed || !consumer->spec->is_librdkafka;
    membership_send(consumer, request);
}

static void give_up_without_reset(struct consumer *consumer)
{
    if (!consumer->closing)
        observer_event(consumer->ledger->observer, "offset_out_of_range", consumer->seat->name,
                       "exits: it has no valid offset, and auto.offset.reset is none");
    consumer->closing = true;
}

void offsets_list(struct consumer *consumer, enum lookup lookup)
{
    const struct group_spec *spec = consumer->spec;
    bool rewinds = lookup == LOOKUP_REWIND;
    buffer_discard(consumer);
    for (int32_t broker = 0; broker < consumer->transport->broker_count; broker++) {
        struct source *source = consumer->fetcher.by_broker[broker];
        struct request *request =
            source ? list_waiting(consumer, source->cursors, lookup, API_LIST_OFFSETS) : NULL;
        if (!request)
            continue;
        request->list_offsets.reset = rewinds ? OFFSET_RESET_BY_TIME : spec->auto_offset_reset;
        request->list_offsets.time_ns =
            rewinds ? consumer->fleet->rewind_to_ns : consumer->sim->now_ns - spec->reset_by_ns;
        request->list_offsets.reads_committed = spec->reads_committed;
        if (request->list_offsets.reset == OFFSET_RESET_NONE) {
            pool_give(&consumer->transport->requests, request);
            give_up_without_reset(consumer);
        } else {
            connection_send_control(source_connection(source), request);
        }
    }
}

void offsets_retry_lookups(struct consumer *consumer)
{
    offsets_look_up(consumer);
    offsets_list(consumer, LOOKUP_RESET);
    offsets_list(consumer, LOOKUP_REWIND);
}

static void await(struct consumer *consumer, struct cursor *cursor, enum lookup lookup)
{
    cursor_move_to_leader(consumer, cursor);
    cursor_seek(cursor, NO_OFFSET);
    cursor->lookup = lookup;
}

void offsets_restore(struct consumer *consumer)
{
    for (guint i = 0; i < consumer->cursors->len; i++)
        await(consumer, cursor_at(consumer->cursors, i), LOOKUP_COMMITTED);
    buffer_discard(consumer);
    offsets_look_up(consumer);
}

void offsets_rewind(struct consumer *consumer)
{
    consumer->must_rewind = false;
    for (guint i = 0; i < consumer->cursors->len; i++) {
        struct cursor *cursor = cursor_at(consumer->cursors, i);
        if (cursor->position == NO_OFFSET || !consumer->fleet->must_rewind[cursor->partition])
            continue;
        cursor->fetched_to.offset = cursor->position; /* it never goes forward */
        await(consumer, cursor, LOOKUP_REWIND);
    }
    offsets_list(consumer, LOOKUP_REWIND);
}

static void take_offset(struct consumer *consumer, struct cursor *cursor, int64_t offset)
{
    bool *must_rewind = consumer->fleet->must_rewind;
    if (cursor->lookup == LOOKUP_REWIND) {
        offset = least(offset, cursor->fetched_to.offset);
        must_rewind[cursor->partition] = false;
    } else if (cursor->lookup == LOOKUP_RESET) {
        ledger_position_reset(consumer->ledger, cursor->reading, consumer->seat->meter, offset);
    }
    cursor->lookup = LOOKUP_NONE;
    cursor_seek(cursor, offset);
    ledger_positioned(consumer->ledger, cursor->reading, consumer->seat->meter, offset);
    consumer->must_rewind |= must_rewind && must_rewind[cursor->partition];
}

void offsets_take_response(struct consumer *consumer, const struct request *response)
{
    bool must_reset = false;
    if (response->error) /* O5: a transaction holds offsets. Or the leader has moved. */
        timer_set_after(&consumer->lookup_retry, consumer->spec->retry_backoff_ns);
    if (is_about_leader(response->error))
        discovery_want(consumer, NO_BROKER);
    for (int32_t i = 0; i < response->part_count; i++) {
        const struct group_part *part = &response->group_parts[i];
        struct cursor *cursor = assignment_find(consumer, part->partition);
        if (!cursor || cursor->lookup != response->client_tag)
            continue;
        if (part->offset == NO_OFFSET) {
            cursor->lookup = LOOKUP_RESET;
            must_reset = true;
        } else {
            cursor->log = part->log;
            take_offset(consumer, cursor, part->offset);
        }
    }
    if (must_reset)
        offsets_list(consumer, LOOKUP_RESET);
}

static void hold_back_for(const struct consumer *consumer, const struct fifo *tasks)
{
    for (const struct task *task = fifo_first(tasks); task; task = fifo_next(&task->link)) {
        struct cursor *cursor = task->is_done ? NULL : assignment_find(consumer, task->partition);
        if (cursor)
            cursor->commit_offset = least(cursor->commit_offset, task->stretch.range.from);
    }
}

static void list_offsets_to_commit(const struct consumer *consumer, struct request *request,
                                   bool only_moved)
{
    for (guint i = 0; i < consumer->cursors->len; i++)
        cursor_at(consumer->cursors, i)->commit_offset = cursor_at(consumer->cursors, i)->position;
    if (consumer->spec->commit_point == COMMIT_AFTER_PROCESSING) {
        hold_back_for(consumer, &consumer->application.tasks);
        hold_back_for(consumer, &consumer->application.fresh);
    }
    for (guint i = 0; i < consumer->cursors->len; i++) {
        struct cursor *cursor = cursor_at(consumer->cursors, i);
        bool is_wanted = !only_moved || cursor->commit_offset != cursor->last_commit_offset;
        cursor->last_commit_offset = cursor->commit_offset;
        if (cursor->commit_offset != NO_OFFSET && is_wanted)
            request_add_group_part(&consumer->transport->requests, request,
                                   (struct group_part){.partition = cursor->partition,
                                                       .offset = cursor->commit_offset,
                                                       .log = cursor->log});
    }
}

static void count_everywhere(const struct consumer *consumer, enum counter counter, int64_t amount)
{
    consumer_count(consumer, counter, amount);
    consumer->ledger->observer->cluster->counts[counter] += amount;
}

/* G12: outside a generation, the client itself refuses. */
bool offsets_commit(struct consumer *consumer, bool awaited)
{
    struct request *request = membership_request(consumer, API_OFFSET_COMMIT);
    list_offsets_to_commit(consumer, request, consumer->spec->commits_only_polled && !awaited);
    bool is_possible = request->part_count && consumer->membership.state == MEMBER_STABLE;
    if (is_possible && awaited && !consumer->membership.coordinator) {
        pool_give(&consumer->transport->requests, request);
        offsets_hold_commit(consumer);
        return true;
    }
    if (!is_possible || !consumer->membership.coordinator) {
        count_everywhere(consumer, FAILED_COMMITS, request->part_count > 0);
        pool_give(&consumer->transport->requests, request);
        return false;
    }
    if (consumer->spec->commit == COMMIT_TRANSACTION) {
        struct transaction_identity transaction = relay_transaction(consumer->seat->relay);
        request->group.producer_id = transaction.producer_id;
        request->group.transaction_epoch = transaction.epoch;
    }
    if (awaited)
        consumer->awaited_commit = request;
    const struct unit_costs *costs = &consumer->spec->host.costs;
    if (polls_its_sockets(consumer->spec)) /* as for any request and its response */
        consumer->fetcher.owed_cpu_ns +=
            costs->send_fetch.fixed_ns + costs->handle_fetch_response.fixed_ns;
    membership_send(consumer, request);
    return true;
}

void offsets_hold_commit(struct consumer *consumer)
{
    consumer->awaited_commit = &held_commit;
    if (!consumer->commit_deadline_ns)
        consumer->commit_deadline_ns = consumer->sim->now_ns + COMMIT_PATIENCE_NS;
}

void offsets_resume_commit(struct consumer *consumer)
{
    bool is_overdue = consumer->sim->now_ns > consumer->commit_deadline_ns;
    if (consumer->awaited_commit != &held_commit ||
        (!consumer->membership.coordinator && !is_overdue))
        return;
    consumer->awaited_commit = NULL;
    if (!is_overdue && offsets_commit(consumer, true))
        return;
    consumer->commit_deadline_ns = 0;
    count_everywhere(consumer, FAILED_COMMITS, is_overdue);
    if (consumer->spec->commit == COMMIT_TRANSACTION)
        forwarding_note_offsets(consumer, false);
}

void offsets_note_commit_answer(struct consumer *consumer, const struct request *response)
{
    count_everywhere(consumer, COMMIT_RESPONSES, 1);
    count_everywhere(consumer, COMMIT_RESPONSE_NS, consumer->sim->now_ns - response->made_ns);
    count_everywhere(consumer, FAILED_COMMITS, response->error != ERROR_NONE);
    if (response == consumer->awaited_commit) {
        consumer->awaited_commit = NULL;
        consumer->commit_deadline_ns = 0;
    }
    if (response->group.transaction_epoch)
        forwarding_note_offsets(consumer, !response->error);
}
