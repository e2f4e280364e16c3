#include "models/protocol/record_log.h"

#include <glib.h>
#include <math.h>
#include <stddef.h>

#include "models/protocol/compression.h"
#include "models/protocol/marker_index.h"

/* A merged run spans at most this share of its age. That bounds the error in the latency of its
 * records, and makes the number of runs grow with the logarithm of time. */
#define SPAN_PER_AGE 32
#define EXACT_FOR_NS NS_PER_S

void record_log_init(struct record_log *log, struct sim *sim)
{
    *log = (struct record_log){.runs = SIM_NEW(sim, struct log_run, 3), .count = 1, .capacity = 3};
}

static void add_run(struct record_log *log, const struct log_contents *contents)
{
    if (!contents->records)
        return;
    if (log->count == 1)
        log->runs[0].end.appended_ns = contents->written.first_ns;
    log->end =
        (struct log_point){log->end.offset + contents->records, log->end.bytes + contents->bytes,
                           log->end.batches + contents->batches, contents->written.last_ns};
    struct log_run *run = &log->runs[log->count++];
    *run = (struct log_run){log->end, run[-1].end_payload_bytes + contents->payload_bytes,
                            contents->written};
    log->bytes_saved += contents->plain_bytes - contents->bytes;
    log->decompress_ns += contents->decompress_ns;
}

void record_log_preload(struct record_log *log, const struct log_contents *history,
                        const struct log_contents *backlog)
{
    add_run(log, history);
    add_run(log, backlog);
    log->first_unread_offset = history->records;
    log->high_watermark = log->end;
}

static void merge_old_runs(struct record_log *log, int64_t now_ns)
{
    struct log_run *kept = &log->runs[1];
    for (int32_t i = 2; i < log->count; i++) {
        struct log_run run = log->runs[i];
        const struct log_point *start = &kept[-1].end;
        int64_t age_ns = now_ns - run.end.appended_ns;
        if (age_ns >= EXACT_FOR_NS &&
            run.end.appended_ns - start->appended_ns <= age_ns / SPAN_PER_AGE) {
            double kept_share = (double)(kept->end.offset - start->offset) /
                                (double)(run.end.offset - start->offset);
            run.wanted = time_span_blend(kept->wanted, kept_share, run.wanted);
        } else {
            kept++;
        }
        *kept = run;
    }
    log->count = (int32_t)(kept - log->runs) + 1;
}

static void make_room(struct record_log *log, struct sim *sim)
{
    merge_old_runs(log, sim->now_ns);
    if (log->count <= log->capacity / 2)
        return;
    log->capacity *= 2;
    log->runs = arena_resize(&sim->arena, log->runs, (size_t)log->capacity, sizeof *log->runs);
}

void record_log_append(struct record_log *log, struct sim *sim, const struct record_batch *batch)
{
    if (log->count == log->capacity)
        make_room(log, sim);
    log->end = (struct log_point){log->end.offset + batch->records, log->end.bytes + batch->bytes,
                                  log->end.batches + 1, sim->now_ns};
    if (batch->compression && batch->compression->codec != CODEC_NONE) {
        log->bytes_saved += batch->plain_bytes - batch->bytes;
        log->decompress_ns += decompress_ns(batch->compression, batch->plain_bytes);
    }
    struct log_run *run = &log->runs[log->count++];
    *run =
        (struct log_run){log->end, run[-1].end_payload_bytes + batch->payload_bytes, batch->wanted};
    if (batch->marker) {
        marker_index_add(&log->markers, &sim->arena, run[-1].end.offset);
        run->wanted = run[-1].wanted; /* so that merging with it changes no latency */
    }
}

void record_log_append_many(struct record_log *log, struct sim *sim,
                            const struct log_contents *contents)
{
    if (log->count == log->capacity)
        make_room(log, sim);
    add_run(log, contents);
}

void record_log_abort(struct record_log *log, struct sim *sim, struct offset_range range)
{
    if (!log->aborted)
        log->aborted = arena_array(&sim->arena, sizeof range);
    offset_ranges_add(log->aborted, range);
}

struct offset_range record_log_next_aborted(const struct record_log *log, int64_t offset)
{
    return offset_ranges_next(log->aborted, offset);
}

static int64_t total(const struct log_point *point, bool in_bytes)
{
    return in_bytes ? point->bytes : point->offset;
}

/* The first run that ends past `position`: galloping back from the end, then by halves. */
static const struct log_run *find_run(const struct record_log *log, int64_t position, bool in_bytes)
{
    int32_t past = log->count - 1;
    int32_t before = past - 1;
    for (int32_t step = 2; total(&log->runs[before].end, in_bytes) > position; step *= 2) {
        past = before;
        before = MAX(before - step, 0);
    }
    while (past - before > 1) {
        int32_t middle = (before + past) / 2;
        *(total(&log->runs[middle].end, in_bytes) > position ? &past : &before) = middle;
    }
    return &log->runs[past];
}

const struct log_run *record_log_run_at(const struct record_log *log, int64_t offset)
{
    return find_run(log, offset, false);
}

int64_t record_log_count_records(const struct record_log *log, struct offset_range range,
                                 double kept_share)
{
    if (kept_share < 1)
        return (int64_t)((double)range.to * kept_share) -
               (int64_t)((double)range.from * kept_share);
    int64_t offsets = range.to - range.from;
    if (!log->markers)
        return offsets;
    return offsets - marker_index_count_before(log->markers, range.to) +
           marker_index_count_before(log->markers, range.from);
}

/* The boundary before the batch that holds `position`, or `batches_on` batches later. */
static struct log_point boundary(const struct record_log *log, int64_t position, bool in_bytes,
                                 int64_t batches_on)
{
    if (position >= total(&log->end, in_bytes))
        return log->end;
    const struct log_run *run = find_run(log, position, in_bytes);
    struct log_point start = run[-1].end;
    int64_t batches = run->end.batches - start.batches;
    if (batches == 1)
        return batches_on ? run->end : start;
    /* The largest index whose boundary, rounded down, is not past the position. */
    __int128 scaled = (__int128)(position - total(&start, in_bytes) + 1) * batches - 1;
    int64_t index = (int64_t)(scaled / (total(&run->end, in_bytes) - total(&start, in_bytes)));
    index += batches_on;
    return (struct log_point){
        start.offset + share_of(run->end.offset - start.offset, index, batches),
        start.bytes + share_of(run->end.bytes - start.bytes, index, batches),
        start.batches + index,
        start.appended_ns + share_of(run->end.appended_ns - start.appended_ns, index, batches),
    };
}

struct log_point record_log_locate(const struct record_log *log, int64_t offset)
{
    return boundary(log, offset, false, 0);
}

struct log_point record_log_batch_end(const struct record_log *log, int64_t offset)
{
    return boundary(log, offset, false, 1);
}

struct log_point record_log_cut(const struct record_log *log, int64_t bytes)
{
    return boundary(log, bytes, true, 0);
}

struct log_point record_log_since(const struct record_log *log, int64_t time_ns)
{
    int64_t older = 0;
    for (int64_t newer = log->end.offset; older < newer;) {
        int64_t middle = older + (newer - older) / 2;
        if (record_log_batch_end(log, middle).appended_ns < time_ns)
            older = middle + 1;
        else
            newer = middle;
    }
    return record_log_locate(log, older);
}

struct time_span record_log_wanted(const struct record_log *log, struct offset_range range)
{
    struct time_span wanted = {0};
    const struct log_run *run = record_log_run_at(log, range.from);
    for (int64_t from = range.from; from < range.to; from = run++->end.offset) {
        int64_t start = run[-1].end.offset, to = least(range.to, run->end.offset);
        struct time_span part =
            time_span_part(run->wanted, from - start, to - start, run->end.offset - start);
        double earlier_share = (double)(from - range.from) / (double)(to - range.from);
        wanted = from == range.from ? part : time_span_blend(wanted, earlier_share, part);
    }
    return wanted;
}
