/* Kafka's requests. One object makes the round trip: the client fills it in, the broker turns it
 * into the response, and whoever holds it last frees it. */
#pragma once

#include "models/hardware/pipe.h"
#include "models/protocol/errors.h"
#include "models/protocol/metadata.h"
#include "models/protocol/record_log.h"

enum api {
    API_PRODUCE,
    API_FETCH,
    API_METADATA,
    API_LIST_OFFSETS,
    API_FIND_COORDINATOR,
    API_JOIN_GROUP,
    API_SYNC_GROUP,
    API_HEARTBEAT,
    API_LEAVE_GROUP,
    API_GROUP_HEARTBEAT, /* all of the consumer protocol (K1) */
    API_OFFSET_COMMIT,
    API_OFFSET_FETCH,
    API_INIT_PRODUCER,
    API_ADD_PARTITIONS,
    API_END_TRANSACTION,
    API_DISCONNECT, /* no request: its response tells a client that the connection has failed */
};

#define NO_MEMBER_ID 0
#define NO_OFFSET (-1)
#define NO_PARTITION (-1)

/* A member's epoch in a heartbeat that is not routine (K9). */
enum { EPOCH_JOINS = 0, EPOCH_LEAVES = -1, EPOCH_LEAVES_FOR_NOW = -2 };

struct produce_part {
    struct fifo_link link; /* the leader's, while it waits for the high watermark */
    void *waiter;          /* likewise */
    struct record_batch batch;
    /* In the response. */
    enum kafka_error error;
    int64_t end_offset;
    const struct record_log *log; /* for the observer: NULL unless the batch ends just there */
    const struct partition_state *hint; /* of a new leader, or NULL (P17) */
};

/* A request lists the partitions that changed since the last one of its session, and a response
 * those that have records (R3, F7). */
struct fetch_part {
    int32_t partition;
    int32_t slot;         /* the client numbers a session's partitions from 0 */
    int32_t leader_epoch; /* as the client knows it */
    bool forget;          /* leave it out from now on */
    /* Request: where to read; `bytes` is negative if only the offset is known.
     * Response: where the whole batches end. */
    struct log_point point;
    int64_t sent_bytes; /* with any batch that the size limit cut off */
    int64_t whole_bytes;
    int64_t record_bytes; /* of the whole batches, uncompressed and without their headers */
    double decompress_ns;
    double kept_share; /* of these offsets, by compaction */
    bool cold;
    enum kafka_error error; /* if it is out of range, `point` is the log's start */
    bool has_diverged;      /* `point` is where, and there are no records (C6, C11) */
    const struct partition_state *hint;
    bool is_redirect; /* to `preferred_broker`, and with no records (F9) */
    int32_t preferred_broker;
    int64_t start_offset, high_watermark, stable_offset;
    /* The branch that the client has last read, which stands for its leader epoch, or NULL. In the
     * response, the one that these records are on. */
    const struct record_log *log;
};

/* A partition with an offset or an owner. In the leader's JoinGroup response, each member has a
 * part with NO_PARTITION, and then one for each partition that it claims. */
struct group_part {
    int32_t partition;
    int32_t zone, claim_generation; /* of a member; the second is 0 if it is absent */
    int64_t offset;
    const struct record_log *log; /* that the offset is in, or NULL */
    uint64_t member_id;
    const char *instance_id;
};

/* A partition of a transaction. The answer to an errand is in the first of its parts. */
struct transaction_part {
    void *errand; /* tells apart those that share a leader's request */
    int32_t producer_id, epoch, partition;
    int32_t log_partition;
    bool only_verifies;
    enum kafka_error error;
};

struct transaction_header {
    int32_t awaited_writes;
    int64_t timeout_ns;
    enum marker outcome; /* EndTxn */
};

struct produce_header {
    enum acks acks;
    int32_t unreplicated_parts;
    int64_t timeout_ns;

    /* For a transaction's records. */
    int32_t log_partition;
    bool leader_adds; /* the partitions to the transaction, in place of the producer (T3) */
    enum kafka_error verdict;
};

struct fetch_header {
    int32_t follower; /* a broker; NO_BROKER for a consumer */
    int32_t follower_epoch;
    bool omits_throttled;      /* the follower is over its throttle (C9) */
    int32_t new_session_slots; /* above 0 to start a new session of that many partitions */
    int64_t min_bytes, max_bytes, partition_max_bytes;
    int64_t max_wait_ns;
    int32_t zone; /* a consumer's client.rack, or NO_ZONE */
    bool reads_committed, is_sessionless;
    bool session_is_cached; /* in the response: if not, requests must list every partition */
};

struct group_header {
    int32_t group;
    const char *group_id;
    int32_t generation; /* or the member's epoch */
    uint64_t member_id;
    const char *instance_id; /* NULL for a dynamic member */
    const char *client_name;
    int64_t session_timeout_ns, rebalance_timeout_ns;
    const char *reason; /* for joining; it completes a sentence that starts with the name */
    int32_t zone, claim_generation; /* JoinGroup, whose parts are the member's claims */
    bool leads, must_assign;        /* its response */
    /* GroupHeartbeat: the latest that the member has taken up; in the response, the latest that it
     * is given, whose partitions are the parts if it is new. */
    int32_t assignment_number;
    bool needs_stable; /* OffsetFetch */
    int32_t producer_id,
        transaction_epoch; /* OffsetCommit; the second is 0 outside a transaction */
};

struct request {
    struct message message;
    enum api api;
    enum kafka_error error;
    struct connection *connection;
    int64_t bytes;                /* of the request, then of the response */
    int64_t made_ns, answered_ns; /* the first is for the client to set, if it cares */
    int64_t throttle_ns;          /* in the response (Q2) */
    int64_t client_tag;           /* lets the client know an answer that it no longer needs */
    union {
        struct produce_header produce;
        struct fetch_header fetch;
        struct group_header group;
        const struct metadata *metadata; /* the response to Metadata or FindCoordinator */
        struct transaction_header transaction;
        struct {
            enum offset_reset reset;
            int64_t time_ns; /* for OFFSET_RESET_BY_TIME */
            bool reads_committed;
        } list_offsets;
    };
    int32_t part_count;
    int32_t described_partitions; /* that a Metadata request asks about */
    size_t parts_capacity_bytes;
    union {
        void *parts;
        struct produce_part *produce_parts;
        struct fetch_part *fetch_parts;
        struct group_part *group_parts;
        struct transaction_part *transaction_parts;
    };
    struct request_trace *trace; /* for the observer, in a traced run */
};

struct request *request_new(struct pool *requests, enum api api);
void request_grow_parts(struct pool *requests, struct request *request, size_t bytes);

/* The new part is not zeroed. Adding one may move the others. */
static inline void *request_add_part(struct pool *requests, struct request *request,
                                     size_t part_bytes)
{
    size_t used_bytes = (size_t)request->part_count++ * part_bytes;
    if (used_bytes + part_bytes > request->parts_capacity_bytes)
        request_grow_parts(requests, request, used_bytes + part_bytes);
    return (char *)request->parts + used_bytes;
}

static inline void request_add_batch(struct pool *requests, struct request *request,
                                     struct record_batch batch)
{
    *(struct produce_part *)request_add_part(requests, request, sizeof(struct produce_part)) =
        (struct produce_part){.batch = batch};
}

static inline void request_add_group_part(struct pool *requests, struct request *request,
                                          struct group_part part)
{
    *(struct group_part *)request_add_part(requests, request, sizeof part) = part;
}
