/* The insides of a broker, shared by its files. A request's way through them:
 * socket_server.c, handler.c, then produce.c or fetch.c, which act on replica.c. */
#pragma once

#include "models/broker/broker.h"
#include "models/hardware/costs.h"
#include "models/hardware/runtime.h"
#include "sim/sparse_map.h"

/* The broker's end of a connection. It is muted, and reads nothing, while it has a request (B2).
 * The broker's own writes borrow one that has no connection. */
struct channel {
    struct fifo_link link;
    struct broker *broker;
    struct connection *connection;
    struct processor *processor;
    struct request *request;
    struct handler *handler; /* until that lets go of the request */
    int64_t phase_start_ns[PHASE_TOTAL];
    double completion_ns;    /* CPU still owed before the response is ready */
    int64_t lookup_stall_ns; /* and time on disk */
    struct work response_work;
    int32_t cold_parts;
    int counted_as; /* PRODUCE_REQUESTS or the like; 0 for a request that has no metrics */
    struct fetch_session *session;
    struct quota *quota; /* NULL for none */
    int64_t read_bytes, throttled_until_ns;
    int64_t verifying_ns; /* that a produce waited for its coordinator; 0 until it has */
    double read_cpu_ns;
    bool closed;
    bool broken; /* it has written to a closed connection, and been reset */
    event_fn *on_own_write_done;
    void *own_write_owner;
};

/* A network thread. */
struct processor {
    struct fifo_link link; /* while the request queue is full */
    struct broker *broker;
    struct thread thread;
    struct fifo readable, answered; /* channels */
    struct channel *channel;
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
    int32_t broker;
    bool in_sync;
    struct log_point end;
    int64_t caught_up_ns;
    int64_t last_fetch_ns, leader_end_at_last_fetch;
};

/* What a leader remembers of an idempotent producer. */
struct producer_state {
    int32_t epoch, transaction_epoch;
    int64_t next_sequence;
    int64_t end_offset;           /* of its latest batch */
    struct log_transaction *open; /* NULL for none */
    GArray *open_ranges;          /* its offsets */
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
    struct thinning thinning;
    int64_t cleaned_ns;
    bool is_being_cleaned;
};

struct replica {
    struct log_point ends[READER_KINDS];
    int32_t partition, leader_epoch;
    struct file file;
    struct segments segments;
    struct record_log *log;
    struct fetch_slot *watchers[READER_KINDS];
    bool leads;
    /* As leader. */
    bool locked;
    int32_t follower_count, isr_size, min_isr_size;
    struct follower *followers;
    int64_t max_message_bytes;
    struct sparse_map producers; /* by id (P12) */
    struct fifo lock_waiters;    /* handlers (B5) */
    struct fifo parked_parts;    /* produce parts, by offset (B9) */
    struct fifo transactions;    /* by first offset, until they are stable */
};

struct broker {
    struct sim *sim;
    struct transport *transport;
    struct ledger *ledger;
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

    struct processor *processors;    /* listener by listener */
    int64_t accepted_connections[2]; /* by the clients' listener, and by the followers' own */
    struct fifo request_queue;       /* channels */
    int64_t request_queue_size;
    struct fifo blocked_processors;
    struct handler **idle_handlers;
    int64_t idle_handler_count;
    struct handler timer_thread;

    struct record_log *logs;   /* by partition */
    struct replica **replicas; /* by partition; NULL for those held elsewhere */
    int64_t cached_sessions;
    struct timer isr_check;
    struct sparse_map quotas;            /* by client id */
    struct replica_fetcher *fetchers;    /* a list */
    struct sparse_map fetchers_by_place; /* among those of all leaders */
    GArray *compacted;                   /* replicas; NULL until there is one */
    int64_t cleaning_free_ns;            /* when the cleaners are within their byte rate again */
    struct coordinator *coordinator;
    struct transaction_coordinator *transaction_coordinator;
    struct couriers *couriers;
    struct pool own_channels;
};

static inline void broker_count(struct broker *broker, int counter, int64_t amount)
{
    observer_count(broker->ledger->observer, broker->meter, counter, amount);
}

/* socket_server.c */
void socket_server_start(struct broker *broker);
/* Hands the channel's request, now a response of `request->bytes`, to its network thread. */
void socket_server_respond(struct channel *channel);
/* The request queue has room again. */
void socket_server_unblock(struct broker *broker);

/* handler.c */
void handlers_start(struct broker *broker);
void handlers_submit(struct channel *channel);
void handler_owe_completion(struct handler *handler, struct channel *channel, double cpu_ns);
/* Answers the requests that the handler has satisfied, then calls `next`. */
void handler_complete_then(struct handler *handler, event_fn *next);
/* Answers them, and goes on to the next request. */
void handler_finish(void *handler);
/* Sets the timer thread to the completions that it is owed. */
void timer_thread_run(struct broker *broker);

/* control.c: every request but Produce and Fetch. */
void control_start(struct broker *broker);
void control_handle(void *handler);
void control_finish_own_write(struct channel *channel);

/* produce.c. Here and below, `owner` is the handler. */
void produce_handle(void *owner);
void produce_release_replicated(struct replica *replica, struct handler *handler);

/* admission.c */
struct producer_state *admission_state_of(struct broker *broker, struct replica *replica,
                                          int32_t producer_id);
/* Beyond that of the append itself. */
double admission_cpu_ns(const struct replica *replica, const struct record_batch *batch);
/* Returns whether to append the batch, which it may re-encode. If not, the part has its answer. */
bool admission_accepts(struct broker *broker, struct replica *replica, struct produce_part *part);

/* couriers.c */
void couriers_start(struct broker *broker);
/* Submits the channel again once its request has a verdict. */
void couriers_verify(void *owner);
int32_t couriers_send_markers(void *owner, struct record_batch marker, const GArray *partitions,
                              event_fn *replicated, void *replicated_owner);

/* stable_offset.c */
/* Whether the batch's transaction has already written here. */
bool stable_offset_knows(const struct replica *replica, const struct record_batch *batch);
/* Call before appending a transaction's batch or marker. */
void stable_offset_note_append(struct broker *broker, struct replica *replica,
                               const struct record_batch *batch);
/* Call when the high watermark has risen. */
void stable_offset_raise(struct broker *broker, struct replica *replica);

/* fetch.c */
double fetch_scan_cpu_ns(const struct channel *channel);
void fetch_handle(void *owner);
/* Makes new records known to the sessions that read them. */
void fetch_note_records(const struct replica *replica, enum reader_kind kind);
/* Has `handler` complete the parked fetches that those records satisfy. */
void fetch_wake(const struct replica *replica, enum reader_kind kind, struct handler *handler);
void fetch_wake_consumers(const struct replica *replica, struct handler *handler);
/* Followers will hear of a new high watermark in their next responses, but are not woken (F10). */
void fetch_tell_followers(const struct replica *replica);
void fetch_close_session(struct channel *channel);
/* Empties the response of a client that is over its quota. */
void fetch_withhold(struct channel *channel);

/* fetch_read.c */
void fetch_count_response(const struct channel *channel);

/* quota.c */
struct quota *quota_for(struct broker *broker, const struct client_socket *socket);
/* So that no response can be too large ever to be sent (F2). */
int64_t quota_most_fetch_bytes(const struct channel *channel);
/* Charges the channel's request, whose response is ready, and throttles it if need be. */
void quota_apply(struct channel *channel);

/* segments.c */
void segments_start(struct broker *broker);
void segments_preload(struct broker *broker, struct replica *replica);
/* The last closed segment to end by an offset and a time, or else the log's start. */
struct log_point segments_closed_by(const struct segments *segments, int64_t offset,
                                    int64_t time_ns);
/* Moves the replica's end, and returns how long the disk holds the thread up. */
int64_t segments_append(struct broker *broker, struct replica *replica, struct log_point end,
                        int64_t bytes);
/* Swaps in a compacted copy, of which `written_bytes` are on the disk. */
void segments_replace(struct broker *broker, struct replica *replica, struct thinning thinning,
                      int64_t written_bytes);
void segments_preload_thinning(struct replica *replica, struct thinning thinning);
/* For a follower whose leader has deleted what it needs next. */
void segments_restart_at(struct broker *broker, struct replica *replica, struct log_point start);

/* cleaner.c */
void cleaners_enlist(struct broker *broker, struct replica *replica);

/* replica.c */
/* NULL unless the partition is to have a replica here, and had none. */
struct replica *replica_take_up(struct broker *broker, int32_t partition);
void replicas_start(struct broker *broker);
void replicas_visit(struct broker *broker, void (*visit)(struct broker *, struct replica *));
void replicas_note_under_replicated(struct broker *broker);
/* Each returns how long the disk holds the thread up. */
int64_t replica_append_as_leader(struct broker *broker, struct replica *replica,
                                 const struct record_batch *batch);
int64_t replica_append_as_follower(struct broker *broker, struct replica *replica,
                                   const struct fetch_part *part);
/* Completes, through `handler`, whatever a higher high watermark satisfies. */
void replica_note_follower_fetch(struct replica *replica, struct follower *follower,
                                 struct log_point from, struct handler *handler);

/* replica_fetcher.c */
void replica_fetchers_follow(struct broker *broker, const struct replica *replica);
/* Sets the new ones going. */
void replica_fetchers_start(struct broker *broker);
int64_t replica_fetchers_max_lag(const struct broker *broker);
