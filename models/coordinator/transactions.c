/* The transaction coordinator. Each change of state is a replicated write (T1-T4). */
#include "models/coordinator/tenure.h"

#define WRITE_BACKOFF_NS (100 * NS_PER_MS)
/* Typical sizes of a transaction's stored state. */
#define STATE_BYTES 80
#define STATE_BYTES_PER_PARTITION 4

/* One producer's, reused for each that it begins. */
struct transaction {
    struct coordinator *coordinator; /* that has it, or last had */
    int32_t tenure;                  /* rises whenever it changes hands */
    struct record_batch marker; /* its epoch is the producer's, and rises as a transaction ends */
    int32_t log_partition;
    GArray *partitions;          /* empty unless it is open or ending */
    bool is_ending;              /* until every marker is replicated, and that is written */
    bool is_writing;             /* it takes one change at a time */
    struct request *waiting;     /* for that write */
    int32_t requested_end_epoch; /* of the last that its producer ended */
    int64_t timeout_ns;
    struct timer timeout, rewrite;
};

/* A write or a round of markers, whose end means nothing if the transaction has changed hands. */
struct step {
    struct fifo_link link;
    struct transaction *transaction;
    int32_t tenure;
};

const size_t transaction_step_bytes = sizeof(struct step);

static void answer_if_last(const struct coordinator *coordinator, struct request *request)
{
    if (request && --request->transaction.awaited_writes == 0)
        coordinator->host.respond(request);
}

static struct step *begin_step(struct transaction *transaction)
{
    struct step *step = pool_take(&transaction->coordinator->shared->transaction_steps);
    *step = (struct step){{0}, transaction, transaction->tenure};
    return step;
}

/* NULL if it has changed hands. */
static struct transaction *end_step(struct step *step)
{
    struct transaction *transaction = step->transaction;
    bool is_current = step->tenure == transaction->tenure;
    pool_give(&transaction->coordinator->shared->transaction_steps, step);
    return is_current ? transaction : NULL;
}

static void finish_write(void *step, enum kafka_error error);

static void append_state(void *owner)
{
    struct transaction *transaction = owner;
    const struct coordinator_host *host = &transaction->coordinator->host;
    struct record_batch batch = {
        .partition = transaction->log_partition,
        .producer_id = NO_PRODUCER_ID,
        .records = 1,
        .bytes = BATCH_HEADER_BYTES + STATE_BYTES +
                 (int64_t)transaction->partitions->len * STATE_BYTES_PER_PARTITION,
    };
    host->append(host->broker, batch, finish_write, begin_step(transaction));
}

static void write_state(struct transaction *transaction, struct request *request)
{
    transaction->is_writing = true;
    transaction->waiting = request;
    if (request)
        request->transaction.awaited_writes++;
    append_state(transaction);
}

static void note_markers_replicated(void *step)
{
    struct transaction *transaction = end_step(step);
    if (!transaction)
        return;
    transaction->is_ending = false;
    g_array_set_size(transaction->partitions, 0);
    write_state(transaction, NULL);
}

/* T2: the producer has its answer before the markers are sent. */
static void finish_write(void *step, enum kafka_error error)
{
    struct transaction *transaction = end_step(step);
    if (!transaction)
        return;
    if (error) {
        timer_set_after(&transaction->rewrite, WRITE_BACKOFF_NS);
        return;
    }
    const struct coordinator_host *host = &transaction->coordinator->host;
    transaction->is_writing = false;
    answer_if_last(transaction->coordinator, g_steal_pointer(&transaction->waiting));
    if (transaction->is_ending)
        host->send_markers(host->broker, transaction->marker, transaction->partitions,
                           note_markers_replicated, begin_step(transaction));
}

static void end(struct transaction *transaction, enum marker outcome, struct request *request)
{
    timer_cancel(&transaction->timeout);
    transaction->is_ending = transaction->partitions->len > 0;
    transaction->marker.marker = outcome;
    transaction->requested_end_epoch = request ? transaction->marker.transaction_epoch : 0;
    transaction->marker.transaction_epoch++;
    write_state(transaction, request);
}

/* T4: overdue transactions are found only by a periodic scan. */
static void plan_timeout(struct transaction *transaction, int64_t after_ns)
{
    const struct coordinator *coordinator = transaction->coordinator;
    int64_t scan_ns = coordinator->host.spec->transaction_scan_interval_ns;
    timer_set(&transaction->timeout,
              ((coordinator->sim->now_ns + after_ns) / scan_ns + 1) * scan_ns);
}

static void time_out(void *owner)
{
    struct transaction *transaction = owner;
    const struct coordinator *coordinator = transaction->coordinator;
    if (transaction->is_writing || tenure_refusal(coordinator, transaction->log_partition) ||
        !coordinator->host.is_working(coordinator->host.broker))
        plan_timeout(transaction, 0);
    else
        end(transaction, MARKER_ABORT, NULL);
}

static struct transaction *find(struct coordinator *coordinator,
                                const struct transaction_part *part)
{
    int32_t producer_id = part->producer_id;
    struct transaction *transaction =
        sparse_map_get(&coordinator->shared->transactions, producer_id);
    if (transaction)
        return transaction;
    struct arena *arena = &coordinator->sim->arena;
    transaction = SIM_NEW(coordinator->sim, struct transaction, 1);
    *transaction = (struct transaction){
        .coordinator = coordinator,
        .log_partition = part->log_partition,
        .marker = {.producer_id = producer_id, .records = 1, .bytes = MARKER_BYTES},
        .partitions = arena_array(arena, sizeof(int32_t)),
    };
    timer_init(&transaction->timeout, coordinator->sim, time_out, transaction);
    timer_init(&transaction->rewrite, coordinator->sim, append_state, transaction);
    return sparse_map_add(&coordinator->shared->transactions, arena, producer_id, transaction);
}

static bool is_busy(const struct transaction *transaction)
{
    return transaction->is_writing || transaction->is_ending;
}

/* A new process must first see its predecessor's transaction aborted. */
static enum kafka_error init_producer(struct transaction *transaction, struct request *request)
{
    if (!is_busy(transaction) && transaction->partitions->len > 0)
        end(transaction, MARKER_ABORT, NULL);
    if (is_busy(transaction))
        return ERROR_CONCURRENT_TRANSACTIONS;
    transaction->requested_end_epoch = 0;
    transaction->timeout_ns = request->transaction.timeout_ns;
    transaction->marker.transaction_epoch++;
    write_state(transaction, request);
    return ERROR_NONE;
}

/* The parts are all of one producer. */
static enum kafka_error apply(struct transaction *transaction, struct request *request,
                              const struct transaction_part *parts, int32_t count)
{
    if (request->api == API_INIT_PRODUCER)
        return init_producer(transaction, request);
    if (request->api == API_END_TRANSACTION &&
        parts->epoch == transaction->requested_end_epoch) /* its answer was lost */
        return transaction->is_writing && transaction->is_ending ? ERROR_CONCURRENT_TRANSACTIONS
                                                                 : ERROR_NONE;
    if (parts->epoch != transaction->marker.transaction_epoch)
        return ERROR_PRODUCER_FENCED;
    if (parts->only_verifies)
        return ERROR_NONE;
    if (is_busy(transaction))
        return ERROR_CONCURRENT_TRANSACTIONS;
    if (request->api == API_END_TRANSACTION) {
        end(transaction, request->transaction.outcome, request);
        return ERROR_NONE;
    }
    if (transaction->partitions->len == 0)
        plan_timeout(transaction, transaction->timeout_ns);
    for (int32_t i = 0; i < count; i++)
        g_array_append_val(transaction->partitions, parts[i].partition);
    write_state(transaction, request);
    return ERROR_NONE;
}

void coordinator_handle_transaction(struct coordinator *coordinator, struct request *request)
{
    struct transaction_part *parts = request->transaction_parts;
    request->transaction.awaited_writes = 1;
    for (int32_t from = 0, to = 0; from < request->part_count; from = to) {
        while (to < request->part_count && parts[to].errand == parts[from].errand)
            to++;
        parts[from].error = tenure_refusal(coordinator, parts[from].log_partition);
        if (parts[from].error)
            continue;
        struct transaction *transaction = find(coordinator, &parts[from]);
        parts[from].error = apply(transaction, request, &parts[from], to - from);
        parts[from].epoch = transaction->marker.transaction_epoch;
    }
    answer_if_last(coordinator, request);
}

/* What was decided is taken to have reached the log. The new coordinator carries it through. */
void transactions_change_hands(struct coordination *shared, int32_t partition,
                               struct coordinator *coordinator)
{
    for (uint32_t i = 0; i < shared->transactions.capacity; i++) {
        struct transaction *transaction = shared->transactions.slots[i].value;
        if (!transaction || transaction->log_partition != partition)
            continue;
        transaction->tenure++;
        timer_cancel(&transaction->rewrite);
        if (transaction->waiting)
            transaction->waiting->error = ERROR_NOT_COORDINATOR;
        answer_if_last(transaction->coordinator, g_steal_pointer(&transaction->waiting));
        if (!coordinator)
            continue;
        transaction->coordinator = coordinator;
        if (is_busy(transaction))
            write_state(transaction, NULL);
    }
}
