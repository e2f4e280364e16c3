/* The contents of one partition. Only its leader appends. Followers and consumers are sent
 * references into it in place of bytes, and keep their own positions. A leader that lacks some
 * of it goes on in a branch, so that no reference ever becomes wrong. */
#pragma once

#include "models/protocol/offset_ranges.h"
#include "models/protocol/records.h"
#include "sim/fifo.h"
#include "sim/kernel.h"
#include "sim/sparse_map.h"

/* A boundary between batches, as the totals that precede it. */
struct log_point {
    int64_t offset, bytes, batches;
    int64_t appended_ns; /* of the batch before: all that follows is no older */
};

/* One batch when young. Neighbours merge as they age, and then count as equal batches. */
struct log_run {
    struct log_point end;
    int64_t end_payload_bytes;
    struct time_span wanted;
};

/* A stretch of a compacted log, over which the survivors are evenly spread. */
struct band {
    struct log_point until;
    double kept_share, byte_share; /* of its records; of its bytes */
};

/* What compaction has left of a log. Points go on counting all that was ever written. */
struct thinning {
    struct log_point until; /* of the last band; all zero for none */
    struct band *bands;     /* oldest first */
    int32_t band_count;
    struct log_point tombstones_from;
    double value_payload_ratio; /* of the records before that point, to the mean record's */
};

int64_t thinned_bytes(const struct thinning *thinning, int64_t from_bytes, int64_t to_bytes);
/* The position, in all that was written, from which that many bytes are left before another. */
int64_t thinning_back_up(const struct thinning *thinning, int64_t to_bytes, int64_t left_bytes);
/* The offset after that many survivors, or `until` if there are fewer. */
int64_t thinning_skip(const struct thinning *thinning, int64_t from_offset, double records);
/* Replaces what follows a point with what `rest` has there, which may be NULL for nothing. */
void thinning_splice(struct thinning *thinning, struct arena *arena, struct log_point at,
                     const struct thinning *rest);
/* The offset must be below `until`. */
const struct band *thinning_band_at(const struct thinning *thinning, int64_t offset);

/* runs[0] is empty, so that each real run starts where the one before it ends. */
struct record_log {
    struct log_run *runs;
    int32_t count, capacity;
    struct log_point end;
    /* Totals, which give a reader the mean for each stored byte. */
    int64_t bytes_saved;
    double decompress_ns;
    int64_t first_unread_offset; /* at time 0, by groups that are not new */
    struct thinning thinning;    /* its leader's */
    GArray *markers;             /* see marker_index.h */
    GArray *aborted;             /* offset ranges; NULL for none */

    const struct record_log *parent; /* NULL for the first branch */
    struct log_point fork;           /* up to which it is the same as that */
    int32_t depth;
    int32_t leader_epoch; /* of the one leader that may append */
    /* What the next leader would know from its own copy. */
    struct log_point high_watermark;
    struct sparse_map producers; /* by id (P12) */
    struct fifo transactions;    /* by first offset, until they are stable */
};

/* Equal batches, written evenly over a span of time. */
struct log_contents {
    int64_t records, batches, bytes, plain_bytes, payload_bytes;
    double decompress_ns;
    struct time_span written;
};

void record_log_init(struct record_log *log, struct sim *sim);
void record_log_preload(struct record_log *log, const struct log_contents *history,
                        const struct log_contents *backlog);
void record_log_append(struct record_log *log, struct sim *sim, const struct record_batch *batch);
void record_log_append_many(struct record_log *log, struct sim *sim,
                            const struct log_contents *contents);
/* A copy that ends at `end`, without the producers, transactions and thinning. */
struct record_log *record_log_branch(const struct record_log *log, struct sim *sim,
                                     struct log_point end);
/* Where two branches part. For one and the same, that is beyond every log. */
struct log_point record_log_divergence(const struct record_log *a, const struct record_log *b);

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
/* The start of the first batch that was appended at or after a time, or the log's end. */
struct log_point record_log_since(const struct record_log *log, int64_t time_ns);
/* When the records of a range, which must not be empty, were wanted. */
struct time_span record_log_wanted(const struct record_log *log, struct offset_range range);
