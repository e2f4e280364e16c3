/* A leader's view of transactions, and the last stable offset that follows from it (T4). */
#include "models/broker/broker_parts.h"
#include "models/coordinator/coordinator.h"

/* One transaction's records in one log, from the first until its marker is replicated. */
struct log_transaction {
    struct fifo_link link;
    struct log_point first;
    int64_t marker_end_offset; /* 0 while it is open */
};

bool stable_offset_knows(const struct replica *replica, const struct record_batch *batch)
{
    const struct producer_state *state = sparse_map_get(&replica->producers, batch->producer_id);
    return state && state->open && state->transaction_epoch == batch->transaction_epoch;
}

static void close_transaction(struct broker *broker, struct replica *replica,
                              struct producer_state *state, enum marker outcome)
{
    state->open->marker_end_offset = replica->log->end.offset + 1;
    state->open = NULL;
    for (guint i = 0; outcome == MARKER_ABORT && i < state->open_ranges->len; i++) {
        struct offset_range range = g_array_index(state->open_ranges, struct offset_range, i);
        record_log_abort(replica->log, broker->sim, range);
        ledger_aborted(broker->ledger, replica->partition, range);
    }
    g_array_set_size(state->open_ranges, 0);
}

void stable_offset_note_append(struct broker *broker, struct replica *replica,
                               const struct record_batch *batch)
{
    struct producer_state *state = admission_state_of(broker, replica, batch->producer_id);
    struct log_point end = replica->log->end;
    state->transaction_epoch = batch->transaction_epoch;
    if (batch->marker) {
        if (state->open)
            close_transaction(broker, replica, state, batch->marker);
        coordinator_note_marker(broker->coordinator, batch);
        return;
    }
    if (!state->open) {
        state->open = SIM_NEW(broker->sim, struct log_transaction, 1);
        state->open->first = end;
        fifo_push(&replica->transactions, &state->open->link);
    }
    if (!state->open_ranges)
        state->open_ranges = arena_array(&broker->sim->arena, sizeof(struct offset_range));
    offset_ranges_add(state->open_ranges,
                      (struct offset_range){end.offset, end.offset + batch->records});
}

void stable_offset_raise(struct broker *broker, struct replica *replica)
{
    struct log_point stable = replica->ends[READER_CONSUMER];
    const struct log_transaction *oldest = NULL;
    while ((oldest = fifo_first(&replica->transactions)) && oldest->marker_end_offset &&
           oldest->marker_end_offset <= stable.offset)
        arena_free(fifo_pop(&replica->transactions));
    if (oldest && oldest->first.offset < stable.offset)
        stable = oldest->first;
    replica->ends[READER_COMMITTED] = stable;
    ledger_stable_offset(broker->ledger, replica->partition, stable.offset);
    fetch_note_records(replica, READER_COMMITTED);
}
