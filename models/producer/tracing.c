/* What a producer tells the tracer, in a run that has one. */
#include "models/observer/tracer.h"
#include "models/producer/producer_parts.h"

void tracing_note_attempt(const struct producer *producer, struct batch *batch)
{
    if (batch->first_tried_ns)
        return;
    batch->first_tried_ns = producer->sim->now_ns;
    batch->opened_ns = batch->created_ns;
    bool is_filled = batch_estimated_bytes(batch) >= batch->capacity_bytes ||
                     batch->records == producer->spec->batch_records;
    if (is_filled)
        batch->filled_ns = greatest(batch->called.last_ns, batch->opened_ns);
}

/* Only the record that opens a batch can have waited inside send. */
static struct journey journey_of(const struct batch *batch, int64_t sent_ns,
                                 const struct mutes *mutes)
{
    const struct producer *producer = batch->lane->destination->producer;
    int64_t ripe_ns = least(batch->opened_ns + producer->spec->linger_ns, batch->first_tried_ns);
    return (struct journey){
        .origin = producer->relay ? batch->origin : batch->wanted,
        .wanted = batch->wanted,
        .joined = {greatest(batch->called.first_ns, batch->opened_ns),
                   greatest(batch->called.last_ns, batch->opened_ns)},
        .marks_ns = {[MARK_RIPE] = batch->filled_ns ? least(batch->filled_ns, ripe_ns) : ripe_ns,
                     [MARK_FIRST_SENT] = batch->first_tried_ns,
                     [MARK_SENT] = sent_ns},
        .mutes = mutes,
    };
}

void tracing_note_sent(struct flight *flight, struct request *request)
{
    const struct producer *producer = flight->destination->producer;
    GArray *journeys = tracer_open(producer->ledger->tracer, request)->journeys;
    g_array_set_size(journeys, 0);
    flight->mutes = &flight->destination->connection->mutes;
    for (struct batch *batch = fifo_first(&flight->batches); batch;
         batch = fifo_next(&batch->link)) {
        tracing_note_attempt(producer, batch);
        batch->in_flight_since_ns = flight->sent_ns;
        struct journey journey = journey_of(batch, flight->sent_ns, flight->mutes);
        g_array_append_val(journeys, journey);
    }
}

void tracing_note_attempt_over(const struct producer *producer, struct batch *batch)
{
    if (batch->in_flight_since_ns)
        batch->in_flight_ns += producer->sim->now_ns - batch->in_flight_since_ns;
    batch->in_flight_since_ns = 0;
}

void tracing_note_failed(const struct producer *producer, struct batch *batch)
{
    const struct destination *destination = batch->lane->destination;
    const struct mutes *mutes = destination->connection ? &destination->connection->mutes : NULL;
    tracing_note_attempt(producer, batch);
    tracing_note_attempt_over(producer, batch);
    tracer_failed(producer->ledger->tracer,
                  (struct traced_batch){producer->entry, destination->broker, batch->records,
                                        journey_of(batch, 0, mutes)},
                  batch->in_flight_ns);
}

void tracing_note_refused(const struct producer *producer, const struct call *call)
{
    tracer_refused(producer->ledger->tracer, producer->entry, call->append_ns - call->wanted_ns);
}

void tracing_note_acknowledged(const struct flight *flight, const struct batch *batch)
{
    const struct producer *producer = flight->destination->producer;
    tracer_acknowledged(producer->ledger->tracer,
                        (struct traced_batch){producer->entry, flight->destination->broker,
                                              batch->records,
                                              journey_of(batch, flight->sent_ns, flight->mutes)},
                        flight->request);
}

void tracing_note_memory(const struct batch *batch)
{
    const struct destination *destination = batch->lane->destination;
    tracer_held_memory(destination->producer->ledger->tracer, destination->broker,
                       batch->reserved_bytes,
                       batch->first_tried_ns ? batch->opened_ns : batch->created_ns);
}

static void note_memory_of_all(const struct fifo *batches)
{
    for (const struct batch *batch = fifo_first(batches); batch; batch = fifo_next(&batch->link))
        tracing_note_memory(batch);
}

static void note_memory_still_held(struct destination *destination)
{
    for (const struct lane *lane = fifo_first(&destination->lanes); lane;
         lane = fifo_next(&lane->link))
        note_memory_of_all(&lane->batches);
    for (const struct flight *flight = fifo_first(&destination->unanswered); flight;
         flight = fifo_next(&flight->link))
        note_memory_of_all(&flight->batches);
}

void producer_fleet_finish_tracing(struct producer_fleet *fleet)
{
    for (int64_t i = 0; i < fleet->count; i++)
        destinations_visit(&fleet->producers[i], note_memory_still_held);
}
