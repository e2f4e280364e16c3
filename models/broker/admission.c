/* Whether a leader takes a batch, and in what form it stores it (B6, P12, W4). */
#include "models/broker/broker_parts.h"
#include "models/protocol/compression.h"

static bool is_too_large(const struct replica *replica, int64_t bytes)
{
    return bytes > replica->max_message_bytes;
}

/* Leaders decompress every batch to validate it, unless its size alone rules it out. */
double admission_cpu_ns(const struct replica *replica, const struct record_batch *batch)
{
    if (!batch->compression || is_too_large(replica, batch->bytes))
        return 0;
    double cpu_ns = decompress_ns(batch->compression, batch->plain_bytes);
    return batch->recompression ? cpu_ns + compress_ns(batch->recompression, batch->plain_bytes)
                                : cpu_ns;
}

struct producer_state *admission_state_of(struct broker *broker, struct replica *replica,
                                          int32_t producer_id)
{
    struct producer_state *state = sparse_map_get(&replica->producers, producer_id);
    if (state)
        return state;
    return sparse_map_add(&replica->producers, &broker->sim->arena, producer_id,
                          SIM_NEW(broker->sim, struct producer_state, 1));
}

/* Returns whether the batch is the next one. A repeat is not, and yet is no error. */
static bool check_sequence(struct producer_state *state, struct produce_part *part,
                           int64_t log_end_offset)
{
    const struct record_batch *batch = &part->batch;
    int64_t expected = batch->producer_epoch == state->epoch ? state->next_sequence : 0;
    if (batch->transaction_epoch < state->transaction_epoch) {
        part->error = ERROR_PRODUCER_FENCED;
        return false;
    }
    if (batch->producer_epoch < state->epoch || batch->first_sequence > expected) {
        part->error = ERROR_OUT_OF_ORDER_SEQUENCE;
        return false;
    }
    if (batch->first_sequence < expected) {
        part->end_offset = state->end_offset;
        return false;
    }
    state->epoch = batch->producer_epoch;
    state->next_sequence = expected + batch->records;
    state->end_offset = log_end_offset + batch->records;
    return true;
}

bool admission_accepts(struct broker *broker, struct replica *replica, struct produce_part *part)
{
    struct record_batch *batch = &part->batch;
    int64_t received_bytes = batch->bytes;
    part->error = ERROR_NONE;
    part->end_offset = 0;
    if (batch->marker)
        return true;
    if (batch->recompression) {
        batch->compression = batch->recompression;
        batch->bytes = compressed_batch_bytes(batch->compression, batch->plain_bytes);
    }
    if (is_too_large(replica, greatest(received_bytes, batch->bytes))) {
        part->error = ERROR_MESSAGE_TOO_LARGE;
        return false;
    }
    if (batch->producer_id != NO_PRODUCER_ID &&
        !check_sequence(admission_state_of(broker, replica, batch->producer_id), part,
                        replica->log->end.offset))
        return false;
    broker_count(broker, APPENDED_RECORDS, batch->records);
    broker_count(broker, APPENDED_BYTES, received_bytes);
    ledger_admitted(broker->ledger, batch, received_bytes);
    return true;
}
