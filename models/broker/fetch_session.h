/* What a broker remembers of a reader between fetches. Shared by fetch.c and fetch_read.c. */
#pragma once

#include "models/broker/broker_parts.h"

struct fetch_slot {
    struct fifo_link link; /* while `queued` */
    struct fetch_session *session;
    struct fetch_slot *next_watcher, **previous_watcher;
    struct replica *replica; /* NULL while the broker has none */
    struct follower *follower;
    int32_t partition, leader_epoch;
    enum kafka_error error; /* that it has yet to be told */
    bool has_diverged;
    struct log_point from;
    int64_t told_high_watermark; /* as of the latest response that left some out */
    struct fetch_slot *next_with_news;
    int32_t preferred_broker;
    bool has_news; /* an error, a divergence, a follower's watermark or a consumer's redirection */
    bool listed, queued;
    bool served; /* in the latest response */
    bool jumped; /* to an offset that no read has led up to */
};

struct fetch_session {
    struct channel *channel;
    enum reader_kind kind;
    int32_t follower; /* a broker, or NO_BROKER */
    bool cached, parked;
    bool has_urgent_news, may_be_throttled;
    bool has_left_out; /* of its latest response, though they had records */
    int32_t slot_count, listed_count;
    struct fetch_slot *slots;
    struct fifo candidates; /* slots that may have records, the least recently served first */
    struct fetch_slot *with_news;
    struct timer max_wait;
};

static inline const struct log_point *end_of(const struct fetch_slot *slot)
{
    return &slot->replica->ends[slot->session->kind];
}

static inline bool has_records(const struct fetch_slot *slot)
{
    return slot->listed && slot->from.offset < end_of(slot)->offset;
}

/* At least 1, since merging old batches can shift the bytes of a point that was noted earlier. */
static inline int64_t bytes_between(const struct log_point *from, const struct log_point *to)
{
    return greatest(to->bytes - from->bytes, 1);
}

/* F3, F4: returns the bytes to send, and sets where the whole batches among them end. */
int64_t measure_read(const struct fetch_slot *slot, int64_t limit_bytes, bool is_first,
                     struct log_point *to);
/* Returns whether the slot had a part in the response. */
bool read_slot(struct channel *channel, struct fetch_slot *slot);
/* Adds a part with no records. */
struct fetch_part *mention_slot(struct channel *channel, const struct fetch_slot *slot,
                                struct log_point point);
