/* The insides of a producer, shared by its files. A record's way through them: application.c,
 * partitioner.c, accumulator.c, sender.c, settling.c. */
#pragma once

#include "models/hardware/costs.h"
#include "models/producer/arrivals.h"
#include "models/producer/producer.h"
#include "models/producer/workload.h"
#include "models/protocol/backoff.h"
#include "sim/sparse_map.h"

#define UNNUMBERED (-1)

/* From its first record until it is acknowledged or given up. */
struct batch {
    struct fifo_link link; /* in its lane, or in a flight */
    struct lane *lane;
    int64_t records, payload_bytes;
    int64_t plain_bytes;
    int64_t capacity_bytes;
    int64_t reserved_bytes; /* of the buffer: all its capacity (P2), or in librdkafka its payload */
    double size_factor;     /* what it expects compression to make of a record's bytes (P6) */
    int64_t created_ns;
    struct time_span wanted, called;
    struct time_span origin; /* in a relay: when a pipeline's first producer wanted them */
    bool full;               /* to the byte, or it has turned a record away, or it has been sent */

    int64_t sent_bytes; /* 0 until it is first sent */
    int64_t order;      /* of its first record among the lane's, for the observer */
    int64_t sequence;   /* for the leader; it starts again with each epoch (P12) */
    int64_t attempts, retry_ns;
    bool met_a_gap, is_a_piece;
    bool is_stranded; /* the leader lacks batches before it that were acknowledged */

    /* For the tracer, and 0 until they are known. A new send by the application keeps them. */
    int64_t opened_ns, filled_ns, first_tried_ns;
    int64_t in_flight_ns, in_flight_since_ns; /* of its past attempts; of the present one */
};

/* One partition's batches. It exists only once the producer has written there. */
struct lane {
    struct fifo_link link; /* in its destination, while it has batches */
    struct fifo batches;
    int32_t partition, depth;
    int32_t leader_epoch;             /* the newest that it has heard of */
    int32_t epoch, transaction_epoch; /* the second is of the last transaction to write here */
    struct destination *destination;
    const struct destination *seated_at; /* whose turns `seat` is a place in (L1) */
    int64_t seat;
    struct topic_state *topic;
    int64_t in_flight; /* records */
    int64_t next_order, next_sequence, acked_sequence;
    struct order_witness witness;
};

/* The batches of one request, from their draining until they are settled. */
struct flight {
    struct fifo_link link; /* in its destination, then in the sender's queue */
    struct destination *destination;
    struct fifo batches;
    struct work work;
    int64_t sent_ns, timeout_ns;
    struct request *request;   /* until it is sent; then the response, if one comes */
    const struct mutes *mutes; /* of its connection, in a traced run */
    bool disconnected;
};

/* One broker, and the lanes that it leads. One more, after the last broker, has those with none. */
struct destination {
    struct fifo_link link; /* in the sender's queue, while `queued` */
    struct producer *producer;
    struct sender *sender;
    int32_t broker;
    struct connection *connection; /* NULL between a timeout and reconnecting */
    bool queued, handshaking;
    bool has_leftovers; /* its last request had no room for some lane */
    int32_t scan_from;  /* the partition at which its next drain starts (P19) */
    struct fifo lanes;  /* the next to be drained first */
    int64_t ready_ns;   /* when the first of them has a batch to send (P4) */
    int64_t hurried_ns; /* the same if nothing may linger */
    int64_t drained_ns;
    int64_t seats, turn;    /* in librdkafka, while it has no room in flight */
    struct fifo unanswered; /* flights */
    struct fifo held;       /* flights that wait for one of those to end (L2) */
    int64_t in_flight;      /* all those, and the ones that wait for the sender thread */
    int64_t unsent;         /* those that the socket has not yet taken whole */
    int64_t failed_connections;
    int64_t metadata_due_ns; /* SIM_NEVER unless it has been asked for that */
    int64_t usable_ns;       /* after the back-off to reconnect, or a throttle */
    struct timer wake, timeout;
};

struct topic_state {
    const struct topic_metadata *metadata;
    const struct compression_spec *recompression;
    double estimated_ratio;  /* P6 */
    struct lane *sticky;     /* NULL until the next unkeyed record picks one */
    int64_t sticky_bytes;    /* appended since then */
    int64_t sticky_until_ns; /* in librdkafka */
    int64_t turns;           /* of the round-robin partitioner */
    /* How many lanes there are of each depth, for adaptive partitioning (P9). */
    int32_t lane_count, least_depth, greatest_depth, depth_capacity;
    int32_t *lanes_of_depth;
};

enum sending_state {
    SENDING_DOWN,
    SENDING_STARTING,
    SENDING,
    SENDING_BLOCKED,
    SENDING_AWAITING_ACK
};

/* The thread that calls send. It is worked out in arrears: a run of records is appended in one go
 * whenever the accumulator is about to be looked at, or a batch is due to open or fill. */
/* A call to send that is being worked out. */
struct call {
    struct record record;
    int64_t body_bytes;
    int64_t cpu_ns;
    double slowdown; /* of the cores when that was worked out; 0 until then */
    int64_t wanted_ns, called_ns;
    int64_t append_ns; /* later than `called_ns` if it was blocked */
};

struct application {
    enum sending_state state;
    int64_t next_record;
    int64_t free_ns;   /* when it can make the next call */
    int64_t called_ns; /* of the next record if that call has begun, else negative */
    bool unlimited;    /* rate = "max", or a relay: it has no times of arrival */
    bool appends_in_runs;
    bool held; /* in initTransactions, commitTransaction or abortTransaction */
    bool flushes;
    struct call call; /* the latest */
    struct arrival_times arrivals;
    struct timer wake;
    struct usage usage, blocked;
};

/* The Java client has one, and librdkafka one for each broker. */
struct sender {
    struct producer *producer;
    struct thread thread;
    struct fifo ready, draining;    /* destinations: for the loop's next round, and for this one */
    struct fifo finished, settling; /* flights, likewise */
    struct flight *flight;          /* being sent or settled; NULL if a crash took it */
    int64_t noticing_until_ns;
    double settling_rest_ns; /* of that flight's work, for after its memory is freed */
};

struct transactions {
    const char *id;
    int32_t epoch; /* 0 until the coordinator has given one */
    int32_t log_partition;
    GArray *partitions;  /* that the open transaction has batches for */
    guint added, adding; /* how many of those the coordinator knows, and has been told */
    bool leaders_add_partitions;
    bool holds_sender; /* nothing is drained while partitions are being added */
    bool has_begun, is_asking, is_fenced, must_abort;
    bool adds_offsets; /* which it does itself, whoever adds the others */
    int64_t commit_ns, retry_ns;
    struct request *answer;         /* not yet read */
    struct connection *coordinator; /* NULL until it is needed */
    struct client_socket socket;
    struct timer wake;
};

/* The observer's own reading of the traffic. */
struct offer_count {
    struct arrival_times arrivals;
    int64_t records;
};

struct producer {
    struct sim *sim;
    struct transport *transport;
    struct ledger *ledger;
    struct meter *meter;
    const struct producer_spec *spec;
    const struct workload *workload;
    const struct metadata *metadata;
    const char *name;
    int32_t id, entry;
    bool paused;
    uint64_t record_key;
    struct stream partitioning, jitter;

    struct sparse_map lanes;           /* by partition */
    int64_t scanned_partitions;        /* of the topics that it has written to */
    double scan_cpu_ns;                /* that those cost each round of its loop (P18) */
    int32_t scan_from;                 /* before 3.3, for all destinations (P19) */
    struct topic_state *topics;        /* by topic slot, and then the dead-letter topic */
    struct destination **destinations; /* by broker; NULL until first used */
    struct pool *batches, *flights;
    int64_t free_memory_bytes;
    int64_t buffered_records, records_in_flight; /* the first includes the second */
    struct timer expiry, metadata_refresh;
    bool wants_metadata;
    const struct destination *asked;          /* for metadata; NULL if none is */
    int64_t metadata_taken_ns, stale_answers; /* the second since it last brought news */

    struct application application;
    struct sender *senders;
    int32_t sender_count;
    struct transactions transactions;
    struct host host;
    struct client_socket socket, bootstrap_socket;
    struct connection *bootstrap;
    struct offer_count offered;
    struct producer_fleet *fleet;
    struct relay *relay; /* NULL unless it is one */
};

struct producer_fleet {
    struct producer *producers;
    int64_t count;
    struct pool batches, flights;
    const struct workload *workload; /* by the newest metadata that an instance has */
};

static inline void producer_count(struct producer *producer, int counter, int64_t amount)
{
    observer_count(producer->ledger->observer, producer->meter, counter, amount);
}

/* producer.c */
/* A crash, and a new process unless it was exiting anyway. */
void producer_restart(struct producer *producer);
void producer_fail_unsent(struct producer *producer);
/* Has every lane number its batches from 0 again. */
void producer_start_epoch(struct producer *producer);

/* routing.c */
void routing_init(struct producer *producer);
void routing_bootstrap(struct producer *producer);
struct request *routing_request(struct producer *producer);
void routing_take_metadata(struct producer *producer, const struct metadata *metadata);
/* Something says that the metadata is out of date. */
void routing_want_metadata(struct producer *producer);
/* Moves the lane to its leader, if the state is newer than what it knew. */
void routing_follow(struct producer *producer, struct lane *lane,
                    const struct partition_state *state);

static inline bool is_nowhere(const struct destination *destination)
{
    return destination->broker == destination->producer->transport->broker_count;
}

/* relay.c. The first two do nothing for a producer that is no relay. */
void relay_note_change(struct producer *producer);
void relay_note_failure(struct producer *producer);
int64_t relay_next_ready_ns(const struct producer *producer);
/* Call before adding the next record to the batch. */
void relay_note_origin(const struct producer *producer, struct batch *batch);
void relay_note_sent(struct producer *producer);
/* All but the next record, or all. */
void relay_drop_offers(struct producer *producer, int64_t kept_records);

/* transactions.c. These do nothing for a producer without transactions. */
void transactions_init(struct producer *producer, int64_t instance);
void transactions_note_metadata(struct producer *producer);
void transactions_note_batch(struct producer *producer, struct lane *lane);
void transactions_note_failure(struct producer *producer);
/* Batches were settled, or the process has resumed or begun to exit. */
void transactions_wake(struct producer *producer);
void transactions_crash(struct producer *producer);

/* Nothing lingers while the producer flushes, commits or closes, or Java's send waits for memory.
 */
static inline bool producer_is_hurried(const struct producer *producer)
{
    const struct application *application = &producer->application;
    return application->held || application->flushes || application->state == SENDING_DOWN ||
           (application->state == SENDING_BLOCKED && !producer->spec->is_librdkafka);
}

/* application.c */
void application_init(struct producer *producer);
/* What it would have sent while it was down is skipped. It then waits for metadata. */
void application_start(struct producer *producer);
void application_note_metadata(struct producer *producer);
/* After a pause. */
void application_resume(struct producer *producer);
void application_exit(struct producer *producer);
/* Appends all records that are due by now. */
void application_catch_up(struct producer *producer);
/* Call after changing the accumulator, which must have been up to date before. */
void application_replan(struct producer *producer);
/* Batches are settled: their memory is free, and a synchronous send returns. */
void application_note_settled(struct producer *producer);

/* partitioner.c */
struct lane *partitioner_choose(struct producer *producer, struct record record, int64_t body_bytes,
                                int64_t now_ns);
/* How many more bytes an unkeyed run may add to the sticky lane before it must be asked again. */
int64_t partitioner_sticky_room_bytes(const struct producer *producer,
                                      const struct topic_state *topic);
struct lane *partitioner_random_lane(struct producer *producer, struct topic_state *topic);
void partitioner_note_lane(struct producer *producer, struct topic_state *topic);
void partitioner_note_depth(struct producer *producer, struct lane *lane, int32_t depth);

/* accumulator.c */
void accumulator_init(struct producer *producer);
struct lane *accumulator_lane(struct producer *producer, struct topic_state *topic, int32_t number);
/* The size of a record in the lane's newest batch, or 0 if it does not fit (P3). */
int64_t accumulator_fit_bytes(const struct lane *lane, int64_t body_bytes, int64_t now_ns);
/* The same, but a batch that turns the record away is full from then on. */
int64_t accumulator_try_fit(struct producer *producer, const struct lane *lane, int64_t body_bytes,
                            int64_t now_ns);
void accumulator_open_batch(struct producer *producer, struct lane *lane, int64_t capacity_bytes,
                            int64_t created_ns);
/* Puts a batch into its lane: last, or ahead of all that follow it. */
void accumulator_add_last(struct producer *producer, struct batch *batch);
void accumulator_put_back(struct producer *producer, struct batch *batch);
/* Tells the sender if the lane's batches have made its broker ready any sooner. */
void accumulator_note_change(struct producer *producer, const struct lane *lane);
void accumulator_find_ready_time(struct destination *destination);
/* Has the lane number its batches from 0 again. */
void accumulator_start_epoch(struct lane *lane);
/* Moves at most one batch of each lane into the flight (P5), or in librdkafka just one (L1). */
void accumulator_drain(struct destination *destination, struct flight *flight);
/* Takes out every batch that was created by then. */
struct fifo accumulator_take_older(struct producer *producer, int64_t created_by_ns);
void accumulator_expire(void *owner);
int64_t accumulator_count_records(const struct producer *producer);

/* The size that the producer takes a batch to have while it fills. */
static inline int64_t batch_estimated_bytes(const struct batch *batch)
{
    return BATCH_HEADER_BYTES +
           (int64_t)((double)(batch->plain_bytes - BATCH_HEADER_BYTES) * batch->size_factor);
}

/* sender.c */
void senders_init(struct producer *producer);
void sender_note_new_batch(const struct destination *destination);
void sender_consider(struct destination *destination);

/* The flight has its response, or will have none. */
void sender_finish(struct flight *flight);
void sender_pause(struct producer *producer);
void sender_resume(struct producer *producer);
/* Fails everything in flight. */
void sender_crash(struct producer *producer);

/* destination.c */
void destinations_init(struct producer *producer);
/* NO_BROKER has one too. */
struct destination *destination_for(struct producer *producer, int32_t broker);
/* Whether a request can go now. If there is no connection, it sees to one. */
bool destination_is_open(struct destination *destination);
void destination_send(struct flight *flight);
void destination_disconnect(struct destination *destination);
/* Connects if need be. */
void destination_ask_for_metadata(struct destination *destination);
/* A paused process notices no timeout. */
void destination_pause(struct destination *destination);
void destination_resume(struct destination *destination);
void destinations_visit(struct producer *producer, void (*visit)(struct destination *));

/* settling.c */
/* Acknowledges, retries, splits or gives up each of the flight's batches. */
void settle_flight(struct producer *producer, struct flight *flight);
/* Applies the application's policy for a failed send. */
void settle_give_up(struct producer *producer, struct batch *batch);
/* Fails the batch with no such second chance. */
void settle_as_failed(struct producer *producer, struct batch *batch);

/* tracing.c */
/* The batch is being sent, or has been given up unsent. */
void tracing_note_attempt(const struct producer *producer, struct batch *batch);
/* These are for a traced run only. */
void tracing_note_sent(struct flight *flight, struct request *request);
void tracing_note_attempt_over(const struct producer *producer, struct batch *batch);
void tracing_note_failed(const struct producer *producer, struct batch *batch);
void tracing_note_refused(const struct producer *producer, const struct call *call);
void tracing_note_acknowledged(const struct flight *flight, const struct batch *batch);
void tracing_note_memory(const struct batch *batch);
