/* A leader's view of transactions, and the last stable offset that follows from it (T4). */
#include "models/broker/broker_parts.h"

/* One transaction's records in one log, from the first until its marker is replicated. */
struct log_transaction {
    struct fifo_link link;
    int32_t producer_id, epoch;
    struct log_point first;
    GArray *ranges;
    int64_t marker_end_offset; /* 0 while it is open */
    enum marker outcome;
};

const size_t log_transaction_bytes = sizeof(struct log_transaction);

bool stable_offset_knows(const struct replica *replica, const struct record_batch *batch)
{
    const struct producer_state *state =
        replica ? sparse_map_get(&replica->log->producers, batch->producer_id) : NULL;
    return state && state->open && state->transaction_epoch == batch->transaction_epoch;
}

static struct log_transaction *add(struct broker *broker, struct record_log *log,
                                   struct log_transaction fields)
{
    struct log_transaction *transaction = pool_take(&broker->log_transactions);
    fields.ranges = transaction->ranges
                        ? g_array_set_size(transaction->ranges, 0)
                        : arena_array(&broker->sim->arena, sizeof(struct offset_range));
    *transaction = fields;
    fifo_push(&log->transactions, &transaction->link);
    return transaction;
}

/* One whose marker the branch lacks is open again. */
void stable_offset_copy_transactions(struct broker *broker, const struct record_log *log,
                                     struct record_log *branch)
{
    int64_t end_offset = branch->end.offset;
    for (const struct log_transaction *original = fifo_first(&log->transactions);
         original && original->first.offset < end_offset; original = fifo_next(&original->link)) {
        struct log_transaction *copy = add(broker, branch, *original);
        offset_ranges_truncate(
            g_array_append_vals(copy->ranges, original->ranges->data, original->ranges->len),
            end_offset);
        if (copy->marker_end_offset > end_offset)
            copy->marker_end_offset = 0;
        if (!copy->marker_end_offset)
            admission_state_of(broker, branch, copy->producer_id)->open = copy;
    }
}

/* A marker may come again after a failure, and must not end the next transaction. */
void stable_offset_note_append(struct broker *broker, struct replica *replica,
                               const struct record_batch *batch)
{
    struct producer_state *state = admission_state_of(broker, replica->log, batch->producer_id);
    struct log_point end = replica->log->end;
    state->transaction_epoch = MAX(state->transaction_epoch, batch->transaction_epoch);
    if (batch->marker) {
        if (state->open && state->open->epoch < batch->transaction_epoch) {
            state->open->marker_end_offset = end.offset + 1;
            state->open->outcome = batch->marker;
            state->open = NULL;
        }
        coordinator_note_marker(broker->coordinator, batch);
        return;
    }
    if (!state->open)
        state->open =
            add(broker, replica->log,
                (struct log_transaction){.producer_id = batch->producer_id, .first = end});
    state->open->epoch = batch->transaction_epoch;
    offset_ranges_add(state->open->ranges,
                      (struct offset_range){end.offset, end.offset + batch->records});
}

static void retire(struct broker *broker, const struct replica *replica,
                   struct log_transaction *transaction)
{
    for (guint i = 0; transaction->outcome == MARKER_ABORT && i < transaction->ranges->len; i++) {
        struct offset_range range = g_array_index(transaction->ranges, struct offset_range, i);
        record_log_abort(replica->log, broker->sim, range);
        ledger_aborted(broker->ledger, replica->partition, replica->log, range);
    }
    pool_give(&broker->log_transactions, transaction);
}

struct log_point stable_offset_below(const struct record_log *log, struct log_point high_watermark)
{
    const struct log_transaction *oldest = fifo_first(&log->transactions);
    return oldest && oldest->first.offset < high_watermark.offset ? oldest->first : high_watermark;
}

void stable_offset_raise(struct broker *broker, struct replica *replica)
{
    struct fifo *transactions = &replica->log->transactions;
    const struct log_transaction *oldest = NULL;
    while ((oldest = fifo_first(transactions)) && oldest->marker_end_offset &&
           oldest->marker_end_offset <= replica->ends[READER_CONSUMER].offset)
        retire(broker, replica, fifo_pop(transactions));
    struct log_point stable = stable_offset_below(replica->log, replica->ends[READER_CONSUMER]);
    replica->ends[READER_COMMITTED] = stable;
    ledger_stable_offset(broker->ledger, replica->partition, replica->log, stable.offset);
    fetch_note_records(replica, READER_COMMITTED);
}
