/* Branches of a partition's log. Their tree says what Kafka's leader epochs do (C6). */
#include "models/protocol/marker_index.h"
#include "models/protocol/record_log.h"

static void copy_runs(struct record_log *branch, const struct record_log *log, struct sim *sim)
{
    const struct log_run *last =
        branch->end.offset ? record_log_run_at(log, branch->end.offset - 1) : log->runs;
    branch->count = (int32_t)(last - log->runs) + 1;
    branch->runs = arena_resize(&sim->arena, ARENA_COPY(&sim->arena, log->runs, branch->count),
                                (size_t)branch->capacity, sizeof *last);
    if (last == log->runs)
        return;
    struct log_run *cut = &branch->runs[branch->count - 1];
    int64_t offsets = last->end.offset - last[-1].end.offset,
            kept = branch->end.offset - last[-1].end.offset;
    cut->end = branch->end;
    cut->end.bytes = greatest(cut->end.bytes, last[-1].end.bytes + 1);
    cut->end.batches = greatest(cut->end.batches, last[-1].end.batches + 1);
    cut->end_payload_bytes =
        last[-1].end_payload_bytes +
        share_of(last->end_payload_bytes - last[-1].end_payload_bytes, kept, offsets);
    cut->wanted = time_span_part(last->wanted, 0, kept, offsets);
    branch->end = cut->end;
}

struct record_log *record_log_branch(const struct record_log *log, struct sim *sim,
                                     struct log_point end)
{
    struct record_log *branch = SIM_NEW(sim, struct record_log, 1);
    double share = log->end.bytes ? (double)end.bytes / (double)log->end.bytes : 0;
    *branch = (struct record_log){
        .capacity = log->capacity,
        .end = end,
        .bytes_saved = (int64_t)(share * (double)log->bytes_saved),
        .decompress_ns = share * log->decompress_ns,
        .first_unread_offset = least(log->first_unread_offset, end.offset),
        .markers = marker_index_copy(log->markers, &sim->arena, end.offset),
        .parent = log,
        .fork = end,
        .depth = log->depth + 1,
    };
    copy_runs(branch, log, sim);
    branch->high_watermark =
        log->high_watermark.offset < end.offset ? log->high_watermark : branch->end;
    if (log->aborted)
        branch->aborted = g_array_append_vals(arena_array(&sim->arena, sizeof(struct offset_range)),
                                              log->aborted->data, log->aborted->len);
    offset_ranges_truncate(branch->aborted, end.offset);
    return branch;
}

struct log_point record_log_divergence(const struct record_log *a, const struct record_log *b)
{
    struct log_point point = {.offset = SIM_NEVER};
    while (a != b) {
        const struct record_log **deeper = a->depth > b->depth ? &a : &b;
        if ((*deeper)->fork.offset < point.offset)
            point = (*deeper)->fork;
        *deeper = (*deeper)->parent;
    }
    return point;
}
