/* A replica's files: rolling, flushing and retention (S2, S3, S5). */
#include "models/broker/broker_parts.h"

/* Kafka's log.initial.task.delay.ms. */
#define FIRST_TASK_NS (30 * NS_PER_S)

struct deletion {
    struct disk *disk;
    int64_t bytes;
};

static struct log_point log_end(const struct replica *replica)
{
    return replica->ends[READER_FOLLOWER];
}

int64_t segments_bytes(const struct segments *segments, struct log_point from, struct log_point to)
{
    return thinned_bytes(&segments->thinning, from.bytes, to.bytes);
}

int64_t segments_clean_bytes(const struct segments *segments)
{
    if (segments->clean_end.offset <= segments->start.offset)
        return 0;
    return segments_bytes(segments, segments->start, segments->clean_end);
}

static guint count_closed(const struct segments *segments)
{
    return segments->closed_ends ? segments->closed_ends->len : 0;
}

static struct log_point closed_end(const struct segments *segments, guint place)
{
    return g_array_index(segments->closed_ends, struct log_point, place);
}

struct log_point segments_closed_by(const struct segments *segments, int64_t offset,
                                    int64_t time_ns)
{
    for (guint i = count_closed(segments); i-- > 0;)
        if (closed_end(segments, i).offset <= offset &&
            closed_end(segments, i).appended_ns <= time_ns)
            return closed_end(segments, i);
    return segments->start;
}

static void close_segment(struct broker *broker, struct segments *segments, struct log_point end)
{
    if (!segments->closed_ends)
        segments->closed_ends = arena_array(&broker->sim->arena, sizeof end);
    g_array_append_val(segments->closed_ends, end);
    segments->active_from_bytes = end.bytes;
    segments->roll_ns = SIM_NEVER;
}

static int64_t count_flush(struct broker *broker, struct replica *replica, int64_t flush_ns)
{
    replica->segments.flushed_offset = log_end(replica).offset;
    replica->segments.flushed_ns = broker->sim->now_ns;
    broker_count(broker, FLUSHES, 1);
    broker_count(broker, FLUSH_NS, flush_ns);
    return flush_ns;
}

/* Before 3.7, the appending thread also synced a snapshot of the producers' state (KAFKA-9693). */
static int64_t roll(struct broker *broker, struct replica *replica)
{
    bool syncs_snapshot = broker->transport->spec->kafka_version < KAFKA_VERSION(3, 7);
    int64_t blocked_ns = syncs_snapshot ? disk_barrier(replica->file.disk) : 0;
    close_segment(broker, &replica->segments, log_end(replica));
    broker_count(broker, SEGMENT_ROLLS, 1);
    count_flush(broker, replica, file_sync_in_background(&replica->file));
    return blocked_ns;
}

static void plan_roll(struct broker *broker, struct segments *segments, int64_t first_append_ns)
{
    double jitter_ns = stream_uniform(&broker->jitter) * (double)segments->spec->segment_jitter_ns;
    segments->roll_ns =
        least(first_append_ns + segments->spec->segment_ns - (int64_t)jitter_ns, SIM_NEVER - 1);
}

static bool is_overfull(const struct segments *segments, struct log_point end)
{
    return end.bytes - segments->active_from_bytes > segments->spec->segment_bytes &&
           thinned_bytes(&segments->thinning, segments->active_from_bytes, end.bytes) >
               segments->spec->segment_bytes;
}

int64_t segments_append(struct broker *broker, struct replica *replica, struct log_point end,
                        int64_t bytes)
{
    struct segments *segments = &replica->segments;
    int64_t now_ns = broker->sim->now_ns;
    int64_t blocked_ns = 0;
    bool is_empty = segments->roll_ns == SIM_NEVER;
    if (!is_empty && (is_overfull(segments, end) || now_ns > segments->roll_ns))
        blocked_ns = roll(broker, replica);
    if (segments->roll_ns == SIM_NEVER)
        plan_roll(broker, segments, now_ns);
    replica->ends[READER_FOLLOWER] = end;
    blocked_ns += file_append(&replica->file, bytes);
    if (broker->spec->disks.capacity_bytes &&
        replica->file.disk->stored_bytes > broker->spec->disks.capacity_bytes)
        disks_note_full(broker);
    if (end.offset - segments->flushed_offset >= segments->spec->flush_messages)
        blocked_ns += count_flush(broker, replica, file_sync(&replica->file));
    return blocked_ns;
}

static void free_space(void *owner)
{
    const struct deletion *deletion = owner;
    deletion->disk->stored_bytes -= deletion->bytes;
    arena_free(owner);
}

static void free_later(struct broker *broker, struct replica *replica, int64_t bytes)
{
    struct deletion *deletion = SIM_NEW(broker->sim, struct deletion, 1);
    *deletion = (struct deletion){replica->file.disk, bytes};
    sim_after(broker->sim, replica->segments.spec->file_delete_delay_ns, free_space, deletion);
}

static int64_t bytes_from(const struct replica *replica, struct log_point from)
{
    return segments_bytes(&replica->segments, from, log_end(replica));
}

static void delete_until(struct broker *broker, struct replica *replica, struct log_point start)
{
    free_later(broker, replica,
               bytes_from(replica, replica->segments.start) - bytes_from(replica, start));
    replica->segments.start = start;
}

static void publish_thinning(struct broker *broker, const struct replica *replica)
{
    thinning_splice(&replica->log->thinning, &broker->sim->arena, (struct log_point){0},
                    &replica->segments.thinning);
    ledger_compacted(broker->ledger, replica->partition);
}

/* Returns the bytes that it saves. */
static int64_t thin(struct broker *broker, struct replica *replica, struct log_point clean_end,
                    struct thinning thinning)
{
    int64_t bytes_before = bytes_from(replica, replica->segments.start);
    arena_free(replica->segments.thinning.bands);
    replica->segments.thinning = thinning;
    replica->segments.clean_end = clean_end;
    if (replica->leads)
        publish_thinning(broker, replica);
    return bytes_before - bytes_from(replica, replica->segments.start);
}

/* A cleaner writes neighbours that fit one segment as one, which then has the age of the last. */
static void join_segments(struct segments *segments, int64_t until_offset)
{
    struct log_point from = segments->start;
    guint kept = 0, count = count_closed(segments);
    for (guint i = 0; i < count; i++) {
        if (i + 1 < count && closed_end(segments, i + 1).offset <= until_offset &&
            segments_bytes(segments, from, closed_end(segments, i + 1)) <=
                segments->spec->segment_bytes)
            continue;
        from = g_array_index(segments->closed_ends, struct log_point, kept++) =
            closed_end(segments, i);
    }
    g_array_set_size(segments->closed_ends, kept);
}

void segments_replace(struct broker *broker, struct replica *replica, struct log_point clean_end,
                      struct thinning thinning, int64_t written_bytes)
{
    join_segments(&replica->segments, clean_end.offset);
    free_later(broker, replica, thin(broker, replica, clean_end, thinning) + written_bytes);
}

void segments_preload_thinning(struct broker *broker, struct replica *replica,
                               struct thinning thinning)
{
    thin(broker, replica, thinning.until, thinning);
    replica->segments.cleaned_ns = thinning.until.appended_ns;
}

void segments_follow_thinning(struct broker *broker, struct replica *replica)
{
    struct segments *segments = &replica->segments;
    const struct thinning *leaders = &replica->log->thinning;
    if (greatest(leaders->until.offset, segments->thinning.until.offset) <= log_end(replica).offset)
        return;
    segments->cleaned_ns = broker->sim->now_ns;
    if (leaders->until.offset == segments->thinning.until.offset)
        return;
    segments->cleaner = NULL;
    thinning_splice(&segments->thinning, &broker->sim->arena, log_end(replica), leaders);
}

void segments_lead(struct broker *broker, struct replica *replica)
{
    if (replica->segments.thinning.until.offset > log_end(replica).offset)
        replica->segments.cleaner = NULL;
    thinning_splice(&replica->segments.thinning, &broker->sim->arena, log_end(replica), NULL);
    publish_thinning(broker, replica);
}

void segments_restart_at(struct broker *broker, struct replica *replica, struct log_point start)
{
    struct segments *segments = &replica->segments;
    delete_until(broker, replica, log_end(replica));
    *segments = (struct segments){.spec = segments->spec,
                                  .start = start,
                                  .active_from_bytes = start.bytes,
                                  .roll_ns = SIM_NEVER,
                                  .flushed_offset = start.offset};
    for (int kind = 0; kind < READER_KINDS; kind++)
        replica->ends[kind] = start;
}

void segments_truncate(struct broker *broker, struct replica *replica, struct log_point end)
{
    struct segments *segments = &replica->segments;
    int64_t bytes_before = bytes_from(replica, segments->start);
    guint kept = count_closed(segments);
    while (kept && closed_end(segments, kept - 1).offset > end.offset)
        kept--;
    if (kept < count_closed(segments))
        g_array_set_size(segments->closed_ends, kept);
    if (end.offset <= segments->start.offset)
        segments->start = end;
    segments->active_from_bytes =
        kept ? closed_end(segments, kept - 1).bytes : segments->start.bytes;
    segments->flushed_offset = least(segments->flushed_offset, end.offset);
    segments->cleaner = NULL;
    thinning_splice(&segments->thinning, &broker->sim->arena, end, NULL);
    if (segments->clean_end.offset > end.offset) {
        segments->clean_end = end;
        segments->preloaded_clean_end = (struct log_point){0};
        segments->delete_horizons = NULL;
    }
    replica->ends[READER_FOLLOWER] = end;
    for (int kind = 0; kind < READER_KINDS; kind++)
        if (replica->ends[kind].offset > end.offset)
            replica->ends[kind] = end;
    if (segments->active_from_bytes >= end.bytes)
        segments->roll_ns = SIM_NEVER;
    else if (segments->roll_ns == SIM_NEVER)
        plan_roll(broker, segments, broker->sim->now_ns);
    replica->file.disk->stored_bytes -= bytes_before - bytes_from(replica, segments->start);
}

/* Of a segment that ends there. Where readers have got to makes no difference. */
static bool is_past_retention(const struct broker *broker, const struct replica *replica,
                              struct log_point end)
{
    const struct log_spec *spec = replica->segments.spec;
    bool is_committed =
        end.offset <=
        (replica->leads ? replica->ends[READER_CONSUMER] : replica->log->high_watermark).offset;
    return is_committed && (broker->sim->now_ns - end.appended_ns > spec->retention_ns ||
                            (spec->retention_bytes < SIM_NEVER &&
                             bytes_from(replica, end) >= spec->retention_bytes));
}

/* Returns where the log now starts. */
static struct log_point drop_old_segments(struct broker *broker, struct replica *replica)
{
    struct segments *segments = &replica->segments;
    if (segments->roll_ns != SIM_NEVER && is_past_retention(broker, replica, log_end(replica)))
        close_segment(broker, segments, log_end(replica));
    guint dropped = 0;
    while (dropped < count_closed(segments) &&
           is_past_retention(broker, replica, closed_end(segments, dropped)))
        dropped++;
    if (!dropped)
        return segments->start;
    struct log_point start = closed_end(segments, dropped - 1);
    g_array_remove_range(segments->closed_ends, 0, dropped);
    return start;
}

static void apply_retention(struct broker *broker, struct replica *replica)
{
    if (replica->segments.cleaner || replica->file.disk->has_failed)
        return;
    struct log_point start = drop_old_segments(broker, replica);
    if (start.offset == replica->segments.start.offset)
        return;
    delete_until(broker, replica, start);
    if (replica->leads)
        ledger_log_start(broker->ledger, replica->state, start);
}

static void flush_if_due(struct broker *broker, struct replica *replica)
{
    const struct segments *segments = &replica->segments;
    if (log_end(replica).offset > segments->flushed_offset &&
        broker->sim->now_ns - segments->flushed_ns >= segments->spec->flush_ns)
        count_flush(broker, replica, file_sync_in_background(&replica->file));
}

static void run_retention(void *owner)
{
    struct broker *broker = owner;
    if (broker_is_running(broker))
        replicas_visit(broker, apply_retention);
    sim_after(broker->sim, broker->spec->retention_check_interval_ns, run_retention, broker);
}

static void run_flusher(void *owner)
{
    struct broker *broker = owner;
    if (broker_is_running(broker))
        replicas_visit(broker, flush_if_due);
    sim_after(broker->sim, broker->spec->flush_scheduler_interval_ns, run_flusher, broker);
}

void segments_start(struct broker *broker)
{
    sim_after(broker->sim, FIRST_TASK_NS, run_retention, broker);
    if (broker->spec->flush_scheduler_interval_ns < SIM_NEVER)
        sim_after(broker->sim, FIRST_TASK_NS, run_flusher, broker);
}

static int64_t bytes_within(const struct record_log *log, int64_t time_ns)
{
    int64_t span_ns = -log->runs[0].end.appended_ns;
    return time_ns < span_ns ? share_of(log->end.bytes, time_ns, span_ns) : INT64_MAX / 4;
}

/* Segments that retention would long have taken are not made at all. Its limit on size applies
 * to what compaction leaves. */
void segments_preload(struct broker *broker, struct replica *replica, int64_t most_segments)
{
    const struct record_log *log = replica->log;
    struct segments *segments = &replica->segments;
    const struct log_spec *spec = segments->spec;
    bool is_cleaned = cleaners_take(broker, replica);
    int64_t written_bytes = is_cleaned ? log->end.bytes : spec->retention_bytes;
    int64_t kept_bytes =
        least(log->end.bytes, 2 * least(written_bytes, bytes_within(log, spec->retention_ns)));
    int64_t true_bytes =
        greatest(least(spec->segment_bytes, bytes_within(log, spec->segment_ns)), 1);
    int64_t each_bytes = true_bytes * (kept_bytes / most_segments / true_bytes + 1);
    int64_t from_bytes = (log->end.bytes - kept_bytes) / each_bytes * each_bytes;
    struct log_point active_from = segments->start = record_log_cut(log, from_bytes);
    int64_t active_bytes = (log->end.bytes - 1) / true_bytes * true_bytes;
    for (int64_t bytes = from_bytes; bytes < active_bytes;) {
        bytes = least(bytes + each_bytes, active_bytes);
        active_from = record_log_cut(log, bytes);
        close_segment(broker, segments, active_from);
    }
    segments->active_from_bytes = active_from.bytes;
    plan_roll(broker, segments, active_from.appended_ns);
    for (int kind = 0; kind < READER_KINDS; kind++)
        replica->ends[kind] = log->end;
    segments->flushed_offset = log->end.offset;
    if (is_cleaned)
        cleaners_compact_history(broker, replica);
    segments->start = drop_old_segments(broker, replica);
    replica->file.disk->stored_bytes += bytes_from(replica, segments->start);
}
