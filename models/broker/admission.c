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

struct producer_state *admission_state_of(struct broker *broker, struct record_log *log,
                                          int32_t producer_id)
{
    struct producer_state *state = sparse_map_get(&log->producers, producer_id);
    if (state)
        return state;
    return sparse_map_add(&log->producers, &broker->sim->arena, producer_id,
                          SIM_NEW(broker->sim, struct producer_state, 1));
}

static int32_t older_place(int32_t place)
{
    return (place + REMEMBERED_BATCHES - 1) % REMEMBERED_BATCHES;
}

/* Each forgets the batches that the branch lacks. */
void admission_copy_producers(struct broker *broker, const struct record_log *log,
                              struct record_log *branch)
{
    for (uint32_t i = 0; i < log->producers.capacity; i++) {
        const struct sparse_slot *slot = &log->producers.slots[i];
        if (!slot->value)
            continue;
        struct producer_state *state = admission_state_of(broker, branch, slot->key);
        *state = *(const struct producer_state *)slot->value;
        state->open = NULL;
        for (; state->batch_count && state->batches[state->newest].end_offset > branch->end.offset;
             state->batch_count--) {
            state->next_sequence = state->batches[state->newest].first_sequence;
            state->newest = older_place(state->newest);
        }
    }
}

/* One that is not remembered lies somewhere before the log's end. */
static void find_repeat(const struct producer_state *state, struct produce_part *part,
                        const struct record_log *log)
{
    part->end_offset = log->end.offset;
    for (int32_t i = 0, place = state->newest; i < state->batch_count;
         i++, place = older_place(place)) {
        if (state->batches[place].first_sequence == part->batch.first_sequence) {
            part->end_offset = state->batches[place].end_offset;
            part->log = log;
            return;
        }
    }
}

/* Returns whether the batch is the next one. A repeat is not, and yet is no error. */
static bool check_sequence(struct producer_state *state, struct produce_part *part,
                           const struct record_log *log)
{
    const struct record_batch *batch = &part->batch;
    int64_t expected = batch->producer_epoch == state->epoch ? state->next_sequence : 0;
    if (batch->transaction_epoch < state->transaction_epoch) {
        part->error = ERROR_PRODUCER_FENCED;
        return false;
    }
    if (batch->producer_epoch < state->epoch || batch->first_sequence > expected) {
        part->error = ERROR_OUT_OF_ORDER_SEQUENCE_NUMBER;
        return false;
    }
    if (batch->first_sequence < expected) {
        find_repeat(state, part, log);
        return false;
    }
    state->batch_count =
        batch->producer_epoch == state->epoch ? MIN(state->batch_count + 1, REMEMBERED_BATCHES) : 1;
    state->newest = state->newest == REMEMBERED_BATCHES - 1 ? 0 : state->newest + 1;
    state->batches[state->newest] =
        (struct remembered_batch){expected, log->end.offset + batch->records};
    state->epoch = batch->producer_epoch;
    state->next_sequence = expected + batch->records;
    return true;
}

bool admission_accepts(struct broker *broker, struct replica *replica, struct produce_part *part)
{
    struct record_batch *batch = &part->batch;
    int64_t received_bytes = batch->bytes;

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
        !check_sequence(admission_state_of(broker, replica->log, batch->producer_id), part,
                        replica->log))
        return false;
    broker_count(broker, APPENDED_RECORDS, batch->records);
    broker_count(broker, APPENDED_BYTES, received_bytes);
    ledger_admitted(broker->ledger, batch, received_bytes);
    return true;
}
