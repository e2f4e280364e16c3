/* What a broker holds in its memory and on its disks. */
#pragma once

#include "models/broker/broker.h"
#include "models/broker/windowed_rate.h"
#include "models/coordinator/coordinator.h"
#include "models/hardware/costs.h"
#include "models/hardware/runtime.h"
#include "sim/sparse_map.h"

/* The broker's end of a connection. It is muted, and reads nothing, while it has a request (B2).
 * The broker's own writes borrow one that has no connection. */
struct channel {
    struct fifo_link link;
    struct broker *broker;
    int32_t epoch; /* of the process that made it */
    struct channel *next_accepted;
    struct connection *connection;
    struct processor *processor;
    struct request *request;
    struct handler *handler; /* until that lets go of the request */
    int64_t phase_start_ns[PHASE_TOTAL];
    int64_t unmuted_ns, taken_ns; /* when it was free for this request, and had all of it */
    double completion_ns;         /* CPU still owed before the response is ready */
    int64_t lookup_stall_ns;      /* and time on disk */
    struct work response_work;
    int64_t unwritten_bytes, cold_bytes; /* of the response, and of those the ones still on disk */
    int counted_as; /* PRODUCE_REQUESTS or the like; 0 for a request that has no metrics */
    struct fetch_session *session;
    struct quota *quota; /* NULL for none */
    int64_t read_bytes, throttled_until_ns;
    int64_t verifying_ns; /* that a produce waited for its coordinator; 0 until it has */
    double read_cpu_ns;
    struct timer expiry; /* of a produce that waits for replication */
    bool closed, is_answered;
    bool broken; /* it has written to a closed connection, and been reset */
    written_fn *on_own_write_done;
    void *own_write_owner;
};

/* A network thread. */
struct processor {
    struct fifo_link link; /* while the request queue is full */
    struct broker *broker;
    struct thread thread;
    struct fifo answered, ready; /* channels; the second have a request to read, or more to write */
    struct channel *channel;
    int64_t piece_bytes; /* that it is writing */
};

/* An I/O thread, or the purgatory's timer thread. */
struct handler {
    struct fifo_link link; /* while it waits for a partition's lock */
    struct broker *broker;
    struct thread thread;
    struct channel *channel;
    int32_t next_part;
    struct fifo completions; /* channels whose requests it has satisfied and must answer (B9) */
    event_fn *after_completions;
};

/* What a leader knows of one of its followers (R4, R6). */
struct follower {
    int32_t broker, broker_epoch; /* the second as of its last fetch */
    bool in_sync;                 /* or proposed to be */
    struct log_point end;         /* its offset is negative until it has fetched */
    int64_t caught_up_ns;
    int64_t last_fetch_ns, leader_end_at_last_fetch;
};

enum { REMEMBERED_BATCHES = 5 };

struct remembered_batch {
    int64_t first_sequence, end_offset;
};

/* What a log says of an idempotent producer (P12). */
struct producer_state {
    int32_t epoch, transaction_epoch;
    int64_t next_sequence;
    int32_t batch_count, newest; /* in the ring below */
    struct remembered_batch batches[REMEMBERED_BATCHES];
    struct log_transaction *open; /* NULL for none */
};

/* They read to the log's end, the high watermark and the last stable offset. */
enum reader_kind { READER_FOLLOWER, READER_CONSUMER, READER_COMMITTED, READER_KINDS };

struct segments {
    const struct log_spec *spec;
    struct log_point start;
    GArray *closed_ends; /* points, oldest first; NULL until there is one */
    int64_t active_from_bytes;
    int64_t roll_ns; /* SIM_NEVER while the active segment is empty */
    int64_t flushed_offset, flushed_ns;
    struct thinning thinning; /* a follower's may reach past its end, into what it is to copy */
    struct log_point clean_end, preloaded_clean_end;
    int64_t cleaned_ns;
    GArray *delete_horizons; /* see survivors.c */
    struct cleaner *cleaner; /* that is at work on them, or NULL */
};

#define NO_EPOCH (-1)

struct replica {
    struct log_point ends[READER_KINDS];
    int32_t partition;
    int32_t leader_epoch; /* NO_EPOCH while it neither leads nor follows */
    const struct partition_state *state;
    struct file file; /* its disk is NULL once the replica has been moved away */
    struct segments segments;
    struct record_log *log;
    struct fetch_slot *watchers[READER_KINDS];
    bool leads, has_lost_records, is_enlisted; /* the last with the cleaners */

    /* As follower. */
    struct replica_fetcher *fetcher;
    guint fetcher_place;
    int64_t fetch_after_ns;
    bool lags; /* behind the high watermark, at its last response */

    /* As leader. */
    bool locked, is_proposing;
    replica_set proposed_isr;
    const struct registration *proposed_brokers;
    int64_t epoch_start_offset;
    int32_t follower_count, isr_size, min_isr_size;
    struct follower *followers;
    int64_t max_message_bytes;

    struct fifo lock_waiters; /* handlers (B5) */
    struct fifo parked_parts; /* produce parts, by offset (B9) */
};

enum process_state {
    PROCESS_DOWN,
    PROCESS_LAUNCHING,
    PROCESS_REGISTERING,
    PROCESS_LOADING,
    PROCESS_JOINING, /* it follows, and waits to be unfenced */
    PROCESS_SERVING,
    PROCESS_CLOSING, /* it flushes its logs */
};

struct process {
    enum process_state state;
    int32_t epoch;
    bool is_paused, is_powered_off, exited_for_disks;
    bool wants_shutdown, has_asked_to_go, restarts_on_exit, last_exit_was_clean;

    struct timer step; /* ends a state that takes a known time */
    struct thread heartbeat_thread, metadata_thread;
    struct timer heartbeat;
    bool heartbeat_is_due, isr_check_is_due;
    const struct metadata *newest, *applying; /* clients are told of the second */
    GArray *offline_partitions;
};

struct broker {
    struct sim *sim;
    struct transport *transport;
    struct ledger *ledger;
    const struct broker_context *context;
    struct process process;
    struct meter *meter;
    const struct broker_spec *spec;
    const struct metadata *metadata;
    const char *name;
    int32_t index;
    struct host host;
    struct storage storage;
    struct runtime runtime;
    struct stream jitter;
    struct meter **disk_meters;

    struct channel *accepted;        /* a list */
    struct processor *processors;    /* listener by listener */
    int64_t accepted_connections[2]; /* by the clients' listener, and by the followers' own */
    struct fifo request_queue;       /* channels */
    int64_t request_queue_size;
    struct fifo blocked_processors;
    struct handler *handlers, **idle_handlers;
    int64_t idle_handler_count;
    struct handler timer_thread;

    struct replica **replicas; /* by partition; NULL for those never held here */
    int64_t cached_sessions;
    struct timer isr_check;
    int32_t proposal_count;                           /* that await the controller */
    struct sparse_map quotas;                         /* by client id */
    struct replica_fetcher *fetchers;                 /* a list */
    struct sparse_map fetchers_by_place;              /* among those of all leaders */
    struct windowed_rate throttled_out, throttled_in; /* C9 */
    struct cleaner *cleaners;
    GArray *compacted;                  /* replicas; NULL until there is one */
    GArray *picked_logs;                /* that the cleaners take next */
    int64_t cleaning_free_ns;           /* when the cleaners are within their byte rate again */
    int64_t unthrottled_cleaning_bytes; /* since then */
    bool has_rounds_due; /* after its logs' history; they wait for the warm-up to end */
    struct coordinator *coordinator;

    struct couriers *couriers;
    struct pool own_channels, log_transactions;
};

static inline void broker_count(struct broker *broker, int counter, int64_t amount)
{
    observer_count(broker->ledger->observer, broker->meter, counter, amount);
}

static inline void broker_count_error(struct broker *broker, enum kafka_error error)
{
    broker_count(broker, COUNTER_OF(error), 1);
}

/* Whether its timers may act. */
static inline bool broker_is_running(const struct broker *broker)
{
    return (broker->process.state == PROCESS_JOINING || broker->process.state == PROCESS_SERVING) &&
           !broker->process.is_paused;
}

/* Whether the process that made the channel has ended. */
static inline bool channel_is_stale(const struct channel *channel)
{
    const struct process *process = &channel->broker->process;
    return channel->epoch != process->epoch || process->state != PROCESS_SERVING;
}
