/* Finding where to start on a new partition, and committing positions (O1-O6). */
#include "models/consumer/consumer_parts.h"

void offsets_look_up(struct consumer *consumer)
{
    const struct fetcher *fetcher = &consumer->fetcher;
    if (!fetcher->cursor_count)
        return;
    struct request *request = membership_request(consumer, API_OFFSET_FETCH);
    request->client_tag = fetcher->assignment_number;
    for (int32_t i = 0; i < fetcher->cursor_count; i++)
        request_add_group_part(&consumer->transport->requests, request,
                               (struct group_part){.partition = fetcher->cursors[i].partition});
    membership_send(consumer, request);
}

void offsets_reset(struct consumer *consumer, const struct source *source)
{
    if (consumer->spec->auto_offset_reset == OFFSET_RESET_NONE) {
        observer_event(consumer->ledger->observer, "offset_out_of_range", consumer->seat->name,
                       "exits: its next record was deleted, and auto.offset.reset is none");
        consumer->closing = true;
        return;
    }
    struct pool *requests = &consumer->transport->requests;
    struct request *request = request_new(requests, API_LIST_OFFSETS);
    request->client_tag = consumer->fetcher.assignment_number;
    request->list_offsets.reset = consumer->spec->auto_offset_reset;
    request->list_offsets.reads_committed = consumer->spec->reads_committed;
    for (int32_t slot = 0; slot < source->cursor_count; slot++)
        if (source->cursors[slot]->position == NO_OFFSET)
            request_add_group_part(
                requests, request,
                (struct group_part){.partition = source->cursors[slot]->partition});
    connection_send_control(source->connection, request);
}

void offsets_take_response(struct consumer *consumer, const struct request *response)
{
    const struct fetcher *fetcher = &consumer->fetcher;
    if (response->client_tag != fetcher->assignment_number)
        return;
    for (int32_t i = 0; i < response->part_count; i++) {
        const struct group_part *part = &response->group_parts[i];
        struct cursor *cursor = fetcher_cursor(fetcher, part->partition);
        if (part->offset == NO_OFFSET || cursor->position != NO_OFFSET)
            continue;
        fetcher_seek(&consumer->fetcher, cursor, part->offset);
        if (response->api == API_LIST_OFFSETS)
            ledger_position_reset(consumer->ledger, consumer->group, part->partition, part->offset);
    }
    for (int32_t i = 0; response->api == API_OFFSET_FETCH && i < fetcher->source_count; i++)
        if (fetcher->sources[i]->positioned_count < fetcher->sources[i]->cursor_count)
            offsets_reset(consumer, fetcher->sources[i]);
}

/* G12: outside a generation, the client itself refuses. */
bool offsets_commit(struct consumer *consumer, bool awaited)
{
    if (consumer->membership.state != MEMBER_STABLE)
        return false;
    struct pool *requests = &consumer->transport->requests;
    struct request *request = membership_request(consumer, API_OFFSET_COMMIT);
    for (int32_t i = 0; i < consumer->fetcher.cursor_count; i++) {
        const struct cursor *cursor = &consumer->fetcher.cursors[i];
        if (cursor->position != NO_OFFSET)
            request_add_group_part(
                requests, request,
                (struct group_part){.partition = cursor->partition, .offset = cursor->position});
    }
    if (!request->part_count) {
        pool_give(requests, request);
        return false;
    }
    if (awaited)
        consumer->awaited_commit = request;
    membership_send(consumer, request);
    return true;
}
