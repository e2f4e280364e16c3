/* The insides of a producer, shared by its files. A record's way through them: application.c,
 * partitioner.c, accumulator.c, sender.c. */
#pragma once

#include "models/hardware/costs.h"
#include "models/producer/arrivals.h"
#include "models/producer/producer.h"
#include "models/producer/workload.h"

/* A batch that has not been sent yet. */
struct open_batch {
    struct fifo_link link;
    int64_t records, bytes, payload_bytes;
    int64_t capacity_bytes; /* reserved from buffer.memory (P2) */
    int64_t created_ns;
    struct time_span wanted, called;
    bool full; /* to the byte, or it has turned a record away */
};

/* One partition's batches. It exists only once the producer has written there. */
struct lane {
    struct fifo_link link; /* in its destination, while it has batches */
    struct fifo batches;
    int32_t partition, depth;
    struct destination *destination;
    struct topic_state *topic;
    int64_t next_sequence;
    struct order_witness witness;
};

/* Lanes by partition: open addressing, at most half full. */
struct lane_map {
    struct lane **slots;
    uint32_t mask, count;
};

/* One broker, and the lanes that it leads. */
struct destination {
    struct fifo_link link; /* in the sender's queue, while `queued` */
    struct producer *producer;
    struct connection *connection;
    struct fifo lanes; /* the next to be drained first */
    int64_t ready_ns;  /* when the first of them has a batch to send (P4) */
    int64_t in_flight;
    bool queued;
    struct timer linger;
    struct request *unflushed; /* with acks=0, a copy of what the socket has not yet accepted */
};

struct topic_state {
    const struct topic_metadata *metadata;
    struct lane *sticky;  /* NULL until the next unkeyed record picks one */
    int64_t sticky_bytes; /* appended since then */
    /* How many lanes there are of each depth, for adaptive partitioning (P9). */
    int32_t lane_count, least_depth, greatest_depth, depth_capacity;
    int32_t *lanes_of_depth;
};

enum sending_state { SENDING_STARTING, SENDING, SENDING_BLOCKED, SENDING_AWAITING_ACK };

/* The thread that calls send. It is worked out in arrears: a run of records is appended in one go
 * whenever the accumulator is about to be looked at, or a batch is due to open or fill. */
struct application {
    enum sending_state state;
    int64_t next_record;
    int64_t free_ns;   /* when it can make the next call */
    int64_t called_ns; /* of the next record if that call has begun, else negative */
    bool unlimited;    /* rate = "max" */
    struct arrival_times arrivals;
    struct timer wake;
    struct usage usage, blocked;
};

struct sender {
    struct thread thread;
    struct fifo ready, draining;     /* destinations: for the loop's next round, and for this one */
    struct fifo responses, settling; /* requests, likewise */
    struct request *request;
    int64_t records_in_flight;
    int64_t noticing_until_ns;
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
    uint64_t record_key;
    struct stream partitioning;

    struct lane_map lanes;
    struct topic_state *topics;        /* by topic slot */
    struct destination **destinations; /* by broker; NULL until first used */
    struct pool *batches;
    int64_t free_memory_bytes;
    struct timer expiry;

    struct application application;
    struct sender sender;
    struct host host;
    struct client_socket socket;
    struct offer_count offered;
};

/* application.c */
void application_init(struct producer *producer);
void application_start(struct producer *producer);
/* Appends all records that are due by now. */
void application_catch_up(struct producer *producer);
/* Call after changing the accumulator, which must have been up to date before. */
void application_replan(struct producer *producer);
/* Batches are settled: their memory is free, and a synchronous send returns. */
void application_release(struct producer *producer, int64_t memory_bytes);

/* partitioner.c */
struct lane *partitioner_choose(struct producer *producer, struct record record, int64_t body_bytes,
                                int64_t now_ns);
/* How many more bytes an unkeyed run may add to the sticky lane before it must be asked again. */
int64_t partitioner_sticky_room_bytes(const struct producer *producer,
                                      const struct topic_state *topic);
void partitioner_note_lane(struct producer *producer, struct topic_state *topic);
void partitioner_note_depth(struct producer *producer, struct lane *lane, int32_t depth);

/* accumulator.c */
void accumulator_init(struct producer *producer);
struct lane *accumulator_lane(struct producer *producer, struct topic_state *topic, int32_t number);
/* The stored size of a record in the lane's newest batch, or 0 if it does not fit (P3). */
int64_t accumulator_fit_bytes(const struct lane *lane, int64_t body_bytes, int64_t now_ns);
void accumulator_open_batch(struct producer *producer, struct lane *lane, int64_t capacity_bytes,
                            int64_t created_ns);
/* The same, but a batch that turns the record away is full from then on. */
int64_t accumulator_try_fit(struct producer *producer, const struct lane *lane, int64_t body_bytes,
                            int64_t now_ns);
/* Tells the sender if the lane's batches have made its broker ready any sooner. */
void accumulator_note_change(struct producer *producer, const struct lane *lane);
/* Moves at most one batch of each lane into the request (P5). */
void accumulator_drain(struct destination *destination, struct request *request);
int64_t accumulator_count_records(const struct producer *producer);

/* sender.c */
void sender_init(struct producer *producer);
struct destination *sender_destination(struct producer *producer, int32_t broker);
void sender_note_new_batch(struct producer *producer);
void sender_consider(struct destination *destination);
void sender_consider_all(struct producer *producer);
