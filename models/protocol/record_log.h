/* The contents of one partition. Only its leader appends. Followers and consumers are sent
 * references into it in place of bytes, and keep their own positions. */
#pragma once

#include "models/protocol/records.h"
#include "sim/kernel.h"

/* A boundary between batches, as the totals that precede it. */
struct log_point {
    int64_t offset, bytes, batches;
    int64_t appended_ns; /* of the batch before: all that follows is no older */
};

/* One batch when young. Neighbours merge as they age, and then count as equal batches. */
struct log_run {
    struct log_point end;
    int64_t end_payload_bytes, end_markers;
    struct time_span wanted;
    int32_t leader_epoch;
};

/* What compaction has left of a log up to some point. The survivors are taken to be evenly spread,
 * and points go on counting all that was ever written. All zero for none. */
struct thinning {
    struct log_point until;
    double kept_share;
};

static inline int64_t thinned_bytes(const struct thinning *thinning, int64_t from_bytes,
                                    int64_t to_bytes)
{
    int64_t within = least(to_bytes, thinning->until.bytes) - from_bytes;
    return within > 0
               ? to_bytes - from_bytes - (int64_t)((double)within * (1 - thinning->kept_share))
               : to_bytes - from_bytes;
}

struct offset_range {
    int64_t from, to;
};

/* runs[0] is empty, so that each real run starts where the one before it ends. */
struct record_log {
    struct log_run *runs;
    int32_t count, capacity;
    struct log_point end;
    /* Totals, which give a reader the mean for each stored byte. */
    int64_t bytes_saved;
    double decompress_ns;
    int64_t first_unread_offset;  /* at time 0, by groups that are not new */
    struct thinning thinning;     /* its leader's */
    struct offset_range *aborted; /* in order */
    int32_t aborted_count, aborted_capacity;
};

/* Equal batches, written evenly over a span of time. */
struct log_contents {
    int64_t records, batches, bytes, plain_bytes, payload_bytes;
    double decompress_ns;
    struct time_span written;
};

void record_log_init(struct record_log *log, struct sim *sim);
struct record_log *record_log_new_preloaded(struct sim *sim, const struct log_contents *history,
                                            const struct log_contents *backlog);
void record_log_append(struct record_log *log, struct sim *sim, const struct record_batch *batch,
                       int32_t leader_epoch);

void record_log_abort(struct record_log *log, struct sim *sim, struct offset_range range);

/* The records in a range that was read when compaction had left that share of it; 1 for all.
 * Markers are not records. */
int64_t record_log_count_records(const struct record_log *log, struct offset_range range,
                                 double kept_share);
/* The first aborted range that ends after `offset`, or one that lies beyond every log. */
struct offset_range record_log_next_aborted(const struct record_log *log, int64_t offset);

/* The run that holds `offset`, which must be below the end. Recent offsets are found fastest. */
const struct log_run *record_log_run_at(const struct record_log *log, int64_t offset);
/* The start of the batch that holds `offset`, or the log's end. */
struct log_point record_log_locate(const struct record_log *log, int64_t offset);
/* The end of the batch that holds `offset`, which must be below the end. */
struct log_point record_log_batch_end(const struct record_log *log, int64_t offset);
/* The last boundary at or before a position in bytes. */
struct log_point record_log_cut(const struct record_log *log, int64_t bytes);
