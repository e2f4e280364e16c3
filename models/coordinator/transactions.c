/* The transaction coordinator. Each change of state is a replicated write (T1-T4). */
#include "models/coordinator/coordinator.h"
#include "models/protocol/hashes.h"
#include "sim/sparse_map.h"
#include "sim/timer.h"

/* Typical sizes of a transaction's stored state. */
#define STATE_BYTES 80
#define STATE_BYTES_PER_PARTITION 4

struct transaction_coordinator {
    struct sim *sim;
    struct coordinator_host host;
    struct sparse_map transactions; /* by producer id */
};

/* One producer's, reused for each that it begins. */
struct transaction {
    struct transaction_coordinator *coordinator;
    struct record_batch marker; /* its epoch is the producer's, and rises as a transaction ends */
    int32_t log_partition;
    GArray *partitions;      /* empty unless it is open or ending */
    bool is_ending;          /* until every marker is replicated, and that is written */
    bool is_writing;         /* it takes one change at a time */
    struct request *waiting; /* for that write */
    int32_t awaited_leaders;
    int64_t timeout_ns;
    struct timer timeout;
};

int32_t transaction_log_partition(const struct metadata *metadata, const char *transactional_id)
{
    const struct topic_metadata *topic = metadata->transactions_topic;
    return topic->partitions[partition_for_group(transactional_id, topic->partition_count)];
}

static void answer_if_last(const struct transaction_coordinator *coordinator,
                           struct request *request)
{
    if (request && --request->transaction.awaited_writes == 0)
        coordinator->host.respond(request);
}

static void write_state(struct transaction *transaction, struct request *request, event_fn *written)
{
    const struct coordinator_host *host = &transaction->coordinator->host;
    transaction->is_writing = true;
    transaction->waiting = request;
    if (request)
        request->transaction.awaited_writes++;
    struct record_batch batch = {
        .partition = transaction->log_partition,
        .producer_id = NO_PRODUCER_ID,
        .records = 1,
        .bytes = BATCH_HEADER_BYTES + STATE_BYTES +
                 (int64_t)transaction->partitions->len * STATE_BYTES_PER_PARTITION,
    };
    host->append(host->broker, batch, written, transaction);
}

static void finish_write(void *owner)
{
    struct transaction *transaction = owner;
    transaction->is_writing = false;
    answer_if_last(transaction->coordinator, g_steal_pointer(&transaction->waiting));
}

static void note_markers_replicated(void *owner)
{
    struct transaction *transaction = owner;
    if (--transaction->awaited_leaders > 0)
        return;
    transaction->is_ending = false;
    g_array_set_size(transaction->partitions, 0);
    write_state(transaction, NULL, finish_write);
}

/* T2: the producer has its answer before the markers are sent. */
static void send_markers(void *owner)
{
    struct transaction *transaction = owner;
    const struct coordinator_host *host = &transaction->coordinator->host;
    finish_write(transaction);
    transaction->awaited_leaders =
        host->send_markers(host->broker, transaction->marker, transaction->partitions,
                           note_markers_replicated, transaction);
}

static void end(struct transaction *transaction, enum marker outcome, struct request *request)
{
    timer_cancel(&transaction->timeout);
    transaction->is_ending = transaction->partitions->len > 0;
    transaction->marker.marker = outcome;
    transaction->marker.transaction_epoch++;
    write_state(transaction, request, transaction->is_ending ? send_markers : finish_write);
}

/* T4: overdue transactions are found only by a periodic scan. */
static void plan_timeout(struct transaction *transaction, int64_t after_ns)
{
    const struct transaction_coordinator *coordinator = transaction->coordinator;
    int64_t scan_ns = coordinator->host.spec->transaction_scan_interval_ns;
    timer_set(&transaction->timeout,
              ((coordinator->sim->now_ns + after_ns) / scan_ns + 1) * scan_ns);
}

static void time_out(void *owner)
{
    struct transaction *transaction = owner;
    if (transaction->is_writing)
        plan_timeout(transaction, 0);
    else
        end(transaction, MARKER_ABORT, NULL);
}

static struct transaction *find(struct transaction_coordinator *coordinator, int32_t producer_id)
{
    struct transaction *transaction = sparse_map_get(&coordinator->transactions, producer_id);
    if (transaction)
        return transaction;
    struct arena *arena = &coordinator->sim->arena;
    transaction = SIM_NEW(coordinator->sim, struct transaction, 1);
    *transaction = (struct transaction){
        .coordinator = coordinator,
        .marker = {.producer_id = producer_id, .records = 1, .bytes = MARKER_BYTES},
        .partitions = arena_array(arena, sizeof(int32_t)),
    };
    timer_init(&transaction->timeout, coordinator->sim, time_out, transaction);
    return sparse_map_add(&coordinator->transactions, arena, producer_id, transaction);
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
    transaction->log_partition = request->transaction.log_partition;
    transaction->timeout_ns = request->transaction.timeout_ns;
    transaction->marker.transaction_epoch++;
    write_state(transaction, request, finish_write);
    return ERROR_NONE;
}

/* The parts are all of one producer. */
static enum kafka_error apply(struct transaction *transaction, struct request *request,
                              const struct transaction_part *parts, int32_t count)
{
    if (request->api == API_INIT_PRODUCER)
        return init_producer(transaction, request);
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
    write_state(transaction, request, finish_write);
    return ERROR_NONE;
}

void transaction_coordinator_handle(struct transaction_coordinator *coordinator,
                                    struct request *request)
{
    struct transaction_part *parts = request->transaction_parts;
    request->transaction.awaited_writes = 1;
    for (int32_t from = 0, to = 0; from < request->part_count; from = to) {
        while (to < request->part_count && parts[to].errand == parts[from].errand)
            to++;
        struct transaction *transaction = find(coordinator, parts[from].producer_id);
        parts[from].error = apply(transaction, request, &parts[from], to - from);
        parts[from].epoch = transaction->marker.transaction_epoch;
    }
    answer_if_last(coordinator, request);
}

struct transaction_coordinator *transaction_coordinator_new(struct coordinator_host host,
                                                            struct sim *sim)
{
    struct transaction_coordinator *coordinator = SIM_NEW(sim, struct transaction_coordinator, 1);
    *coordinator = (struct transaction_coordinator){.sim = sim, .host = host};
    return coordinator;
}
