#include "models/producer/relay.h"

#include "models/producer/producer_parts.h"

struct offer {
    struct fifo_link link;
    int64_t first_record, records;
    struct time_span ready, origin;
};

struct relay {
    struct fifo offers; /* the first holds the application's next record */
    struct pool spare;
    int64_t end_record;
    bool has_failed;
    struct timer change;
};

struct producer *relay_of(struct producer_fleet *fleet, int32_t instance, event_fn *on_change,
                          void *owner)
{
    struct producer *producer = &fleet->producers[instance];
    producer->relay = SIM_NEW(producer->sim, struct relay, 1);
    producer->relay->spare = (struct pool){&producer->sim->arena, sizeof(struct offer), NULL};
    timer_init(&producer->relay->change, producer->sim, on_change, owner);
    return producer;
}

void relay_note_change(struct producer *producer)
{
    if (producer->relay)
        timer_set_after(&producer->relay->change, 0);
}

void relay_note_sent(struct producer *producer)
{
    struct relay *relay = producer->relay;
    const struct offer *offer = fifo_first(&relay->offers);
    if (offer && producer->application.next_record < offer->first_record + offer->records)
        return;
    if (offer)
        pool_give(&relay->spare, fifo_pop(&relay->offers));
    if (fifo_is_empty(&relay->offers))
        relay_note_change(producer);
}

/* A call that is blocked goes on. */
void relay_note_failure(struct producer *producer)
{
    struct relay *relay = producer->relay;
    const struct spec *scenario = producer->transport->spec;
    if (!relay || scenario->groups[producer->spec->source_group].commit == COMMIT_AUTO)
        return;
    relay->has_failed = true;
    relay_drop_offers(producer, producer->application.called_ns >= 0);
    relay_note_change(producer);
}

void relay_drop_offers(struct producer *producer, int64_t kept_records)
{
    struct relay *relay = producer->relay;
    struct offer *kept = kept_records ? fifo_pop(&relay->offers) : NULL;
    while (!fifo_is_empty(&relay->offers))
        pool_give(&relay->spare, fifo_pop(&relay->offers));
    relay->end_record = producer->application.next_record + kept_records;
    if (!kept)
        return;
    kept->records = relay->end_record - kept->first_record;
    kept->ready.last_ns = kept->ready.first_ns;
    fifo_push(&relay->offers, &kept->link);
}

static int64_t time_of_next(const struct producer *producer, const struct offer *offer,
                            struct time_span span)
{
    int64_t place = producer->application.next_record - offer->first_record;
    return time_span_part(span, place, place + 1, offer->records).first_ns;
}

int64_t relay_next_ready_ns(const struct producer *producer)
{
    const struct offer *offer = fifo_first(&producer->relay->offers);
    return offer ? time_of_next(producer, offer, offer->ready) : SIM_NEVER;
}

void relay_note_origin(const struct producer *producer, struct batch *batch)
{
    const struct offer *offer = fifo_first(&producer->relay->offers);
    int64_t origin_ns = time_of_next(producer, offer, offer->origin);
    struct time_span next = {origin_ns, origin_ns};
    batch->origin =
        batch->records
            ? time_span_blend(batch->origin, (double)batch->records / (double)(batch->records + 1),
                              next)
            : next;
}

void relay_offer(struct producer *producer, int64_t records, struct time_span ready,
                 struct time_span origin)
{
    struct relay *relay = producer->relay;
    if (relay->has_failed)
        return;
    struct offer *offer = pool_take(&relay->spare);
    *offer = (struct offer){
        .first_record = relay->end_record, .records = records, .ready = ready, .origin = origin};
    fifo_push(&relay->offers, &offer->link);
    relay->end_record += records;
    producer->application.flushes = false;
    application_replan(producer);
}

int64_t relay_count_unsent(const struct producer *producer)
{
    return producer->relay->end_record - producer->application.next_record;
}

bool relay_flush(struct producer *producer)
{
    if (relay_count_unsent(producer) > 0)
        return false;
    producer->application.flushes = producer->buffered_records > 0;
    if (producer->application.flushes)
        destinations_visit(producer, sender_consider);
    return !producer->application.flushes;
}

bool relay_has_failed(const struct producer *producer)
{
    return producer->relay->has_failed;
}

void relay_clear_failure(struct producer *producer)
{
    producer->relay->has_failed = false;
}
