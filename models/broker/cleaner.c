/* Compaction: threads that take the dirtiest log, and rewrite it with one record a key (S4). */
#include "models/broker/broker_parts.h"

#define THROTTLE_CHECK_NS (300 * NS_PER_MS)

/* One look over a broker's logs picks a log for each so many of them, to keep the time linear. */
enum { LOGS_PER_PICK = 64 };

struct due_log {
    struct replica *replica;
    double dirty_share;
};

struct cleaner {
    struct broker *broker;
    struct thread thread;
    struct timer backoff;
    struct replica *replica; /* NULL while it rests */
    struct log_point until;
    struct thinning result;
    struct file output;
    /* It reads the dirty part to list its keys, then the clean and dirty parts to copy them. */
    int64_t listing_bytes, clean_bytes, total_bytes, done_bytes;
    int64_t kept_bytes, written_bytes;
    struct round_work work;
    int64_t dirty_since_ns; /* when the oldest dirty record was written here */
    int64_t round_began_ns;
};

/* The end of the last closed segment that is old enough, and has no open transaction. */
static struct log_point cleanable_end(const struct broker *broker, const struct replica *replica,
                                      int64_t most_offset)
{
    return segments_closed_by(
        &replica->segments, most_offset,
        broker->sim->now_ns -
            topic_of(broker->metadata, replica->partition)->compaction->min_lag_ns);
}

static struct log_point clean_end(const struct segments *segments)
{
    return segments->clean_end.offset > segments->start.offset ? segments->clean_end
                                                               : segments->start;
}

static struct log_point dirty_end(const struct broker *broker, const struct replica *replica)
{
    return cleanable_end(broker, replica,
                         stable_offset_below(replica->log, replica->log->high_watermark).offset);
}

/* Its dirty share; 0 if it is not due. */
static double urgency(const struct broker *broker, const struct replica *replica)
{
    const struct compaction_spec *spec = topic_of(broker->metadata, replica->partition)->compaction;
    const struct segments *segments = &replica->segments;
    if (segments->cleaner || replica->leader_epoch == NO_EPOCH)
        return 0;
    struct log_point from = clean_end(segments), to = dirty_end(broker, replica);
    if (to.offset <= from.offset)
        return 0;
    double share = (double)segments_bytes(segments, from, to) /
                   (double)greatest(segments_bytes(segments, segments->start, to), 1);
    bool is_overdue = broker->sim->now_ns - from.appended_ns > spec->max_lag_ns;
    return share > spec->min_dirty_ratio || is_overdue ? share : 0;
}

static void choose_log(void *owner);

static void abandon(struct cleaner *cleaner)
{
    struct replica *replica = g_steal_pointer(&cleaner->replica);
    if (replica->segments.cleaner == cleaner)
        replica->segments.cleaner = NULL;
    cleaner->output.disk->stored_bytes -= cleaner->written_bytes;
    arena_free(cleaner->result.bands);
}

/* Returns whether its log has been truncated or taken away, and it has gone on to another. */
static bool is_called_off(struct cleaner *cleaner)
{
    if (cleaner->replica->segments.cleaner == cleaner)
        return false;
    abandon(cleaner);
    choose_log(cleaner);
    return true;
}

static void finish(void *owner)
{
    struct cleaner *cleaner = owner;
    if (is_called_off(cleaner))
        return;
    struct replica *replica = g_steal_pointer(&cleaner->replica);
    replica->segments.cleaner = NULL;
    replica->segments.cleaned_ns = cleaner->broker->sim->now_ns;
    segments_replace(cleaner->broker, replica, cleaner->until, cleaner->result,
                     cleaner->written_bytes);
    set_delete_horizon(cleaner->broker, replica, cleaner->until, cleaner->round_began_ns);
    broker_count(cleaner->broker, COMPACTIONS, 1);
    choose_log(cleaner);
}

static void take_step(void *owner);

/* A step keeps within one of the three readings, since each may be cached or not. */
static int64_t step_bytes(const struct cleaner *cleaner)
{
    int64_t end_bytes = cleaner->listing_bytes;
    if (cleaner->done_bytes >= end_bytes)
        end_bytes += cleaner->clean_bytes;
    if (cleaner->done_bytes >= end_bytes)
        end_bytes = cleaner->total_bytes;
    return least(cleaner->broker->storage.step_bytes, end_bytes - cleaner->done_bytes);
}

/* One allowance serves all the threads. They go at full speed between its checks, and the time
 * since the last counts in their favour even if they rested. */
static int64_t throttled_ns(struct broker *broker, int64_t bytes)
{
    int64_t now_ns = broker->sim->now_ns;
    broker->unthrottled_cleaning_bytes += bytes;
    if (now_ns - broker->cleaning_free_ns > THROTTLE_CHECK_NS) {
        int64_t owed_ns = ns_from_double((double)broker->unthrottled_cleaning_bytes /
                                         broker->spec->cleaner_bytes_per_s * (double)NS_PER_S);
        broker->cleaning_free_ns =
            greatest(least(broker->cleaning_free_ns + owed_ns, SIM_NEVER), now_ns);
        broker->unthrottled_cleaning_bytes = 0;
    }
    return greatest(broker->cleaning_free_ns - now_ns, 0);
}

static void do_io(void *owner)
{
    struct cleaner *cleaner = owner;
    struct broker *broker = cleaner->broker;
    if (is_called_off(cleaner))
        return;
    int64_t bytes = step_bytes(cleaner);
    int64_t copied_bytes = cleaner->done_bytes - cleaner->listing_bytes;
    bool reads_clean = copied_bytes >= 0 && copied_bytes < cleaner->clean_bytes;
    int64_t written_ns =
        reads_clean ? cleaner->replica->segments.cleaned_ns : cleaner->dirty_since_ns;
    int64_t wait_ns = storage_has_cached(&broker->storage, written_ns)
                          ? 0
                          : disk_read_in_steps(cleaner->output.disk, bytes);
    cleaner->done_bytes += bytes;

    int64_t output_bytes = share_of(cleaner->kept_bytes, greatest(copied_bytes + bytes, 0),
                                    greatest(cleaner->total_bytes - cleaner->listing_bytes, 1)) -
                           cleaner->written_bytes;
    if (output_bytes > 0) {
        wait_ns += file_append_copy(&cleaner->output, output_bytes);
        cleaner->written_bytes += output_bytes;
    }
    broker_count(broker, CLEANER_BYTES, bytes + output_bytes);
    if (broker->spec->cleaner_bytes_per_s > 0)
        wait_ns = greatest(wait_ns, throttled_ns(broker, bytes + output_bytes));
    thread_block(&cleaner->thread, wait_ns, take_step);
}

static double step_cpu_ns(const struct cleaner *cleaner, int64_t bytes)
{
    if (cleaner->done_bytes < cleaner->listing_bytes)
        return cleaner->work.listing_ns * (double)bytes / (double)cleaner->listing_bytes;
    return cleaner->work.copying_ns * (double)bytes /
           (double)(cleaner->total_bytes - cleaner->listing_bytes);
}

static void take_step(void *owner)
{
    struct cleaner *cleaner = owner;
    int64_t bytes = step_bytes(cleaner);
    if (bytes > 0)
        thread_run(&cleaner->thread, step_cpu_ns(cleaner, bytes), do_io);
    else
        thread_block(&cleaner->thread, file_sync(&cleaner->output), finish);
}

static void begin(struct cleaner *cleaner, struct replica *replica)
{
    struct broker *broker = cleaner->broker;
    struct segments *segments = &replica->segments;
    struct log_point from = clean_end(segments);
    struct log_point to = listable_end(broker, replica, from, dirty_end(broker, replica));
    segments->cleaner = cleaner;
    cleaner->replica = replica;
    cleaner->until = to;
    cleaner->round_began_ns = broker->sim->now_ns;
    cleaner->result = find_survivors(broker, replica, to);
    cleaner->output = (struct file){.disk = replica->file.disk, .dirtied_at_bytes = -1};
    cleaner->listing_bytes = greatest(segments_bytes(segments, from, to), 0);
    cleaner->clean_bytes = segments_clean_bytes(segments);
    cleaner->kept_bytes = thinned_bytes(&cleaner->result, segments->start.bytes, to.bytes);
    cleaner->written_bytes = 0;
    /* Copying is the part that others feel most, and listing may take longer than the run. */
    bool is_first = broker->has_rounds_due && !cleaner->total_bytes;
    cleaner->done_bytes = is_first ? cleaner->listing_bytes : 0;
    cleaner->total_bytes = 2 * cleaner->listing_bytes + cleaner->clean_bytes;
    cleaner->work = work_of_round(broker, replica, from, to, &cleaner->result);
    cleaner->dirty_since_ns =
        from.offset < segments->thinning.until.offset ? segments->cleaned_ns : from.appended_ns;
    take_step(cleaner);
}

static int dirtier_first(const void *left, const void *right)
{
    double a = ((const struct due_log *)left)->dirty_share,
           b = ((const struct due_log *)right)->dirty_share;
    return (a < b) - (a > b);
}

static void pick_dirtiest(struct broker *broker)
{
    GArray *picks = broker->picked_logs;
    for (guint i = 0; i < broker->compacted->len; i++) {
        struct replica *replica = g_array_index(broker->compacted, struct replica *, i);
        struct due_log log = {replica, urgency(broker, replica)};
        if (log.dirty_share > 0)
            g_array_append_val(picks, log);
    }
    g_array_sort(picks, dirtier_first);
    g_array_set_size(picks, MIN(picks->len, 1 + broker->compacted->len / LOGS_PER_PICK));
}

/* The first that is still due, or NULL. */
static struct replica *take_pick(struct broker *broker)
{
    while (broker->picked_logs->len > 0) {
        struct replica *replica = g_array_index(broker->picked_logs, struct due_log, 0).replica;
        g_array_remove_index(broker->picked_logs, 0);
        if (urgency(broker, replica) > 0)
            return replica;
    }
    return NULL;
}

static void choose_log(void *owner)
{
    struct cleaner *cleaner = owner;
    struct broker *broker = cleaner->broker;
    struct replica *dirtiest = take_pick(broker);
    if (!dirtiest) {
        pick_dirtiest(broker);
        dirtiest = take_pick(broker);
    }
    if (dirtiest) {
        begin(cleaner, dirtiest);
        return;
    }
    thread_sleep(&cleaner->thread);
    timer_set_after(&cleaner->backoff, broker->spec->cleaner_backoff_ns);
}

static void start_cleaners(struct broker *broker)
{
    broker->compacted = arena_array(&broker->sim->arena, sizeof(struct replica *));
    broker->picked_logs = arena_array(&broker->sim->arena, sizeof(struct due_log));
    broker->cleaners = SIM_NEW(broker->sim, struct cleaner, broker->spec->cleaner_count);
    for (int64_t i = 0; i < broker->spec->cleaner_count; i++) {
        struct cleaner *cleaner = &broker->cleaners[i];
        cleaner->broker = broker;
        thread_init(&cleaner->thread, &broker->host.cpu, cleaner);
        observer_watch(broker->ledger->observer, broker->meter, RESOURCE_CLEANER,
                       &cleaner->thread.usage, 1);
        timer_init(&cleaner->backoff, broker->sim, choose_log, cleaner);
    }
    cleaners_resume(broker);
}

void cleaners_resume(struct broker *broker)
{
    int64_t first_ns = broker->has_rounds_due ? broker->transport->spec->warmup_ns : 0;
    for (int64_t i = 0; broker->cleaners && i < broker->spec->cleaner_count; i++)
        timer_set_after(&broker->cleaners[i].backoff, greatest(first_ns - broker->sim->now_ns, 0));
}

void cleaners_clear(struct broker *broker)
{
    for (int64_t i = 0; broker->cleaners && i < broker->spec->cleaner_count; i++) {
        timer_cancel(&broker->cleaners[i].backoff);
        if (broker->cleaners[i].replica)
            abandon(&broker->cleaners[i]);
    }
}

bool cleaners_take(const struct broker *broker, const struct replica *replica)
{
    return broker->spec->cleaner_count > 0 &&
           topic_of(broker->metadata, replica->partition)->compaction;
}

void cleaners_enlist(struct broker *broker, struct replica *replica)
{
    if (replica->is_enlisted || !cleaners_take(broker, replica))
        return;
    if (!broker->compacted)
        start_cleaners(broker);
    g_array_append_val(broker->compacted, replica);
    replica->is_enlisted = true;
}

static void compact_until(struct broker *broker, struct replica *replica, struct log_point until)
{
    struct segments *segments = &replica->segments;
    segments->preloaded_clean_end = until;
    segments->thinning.until = (struct log_point){0}; /* as if no round had gone further */
    segments_preload_thinning(broker, replica, find_survivors(broker, replica, until));
}

void cleaners_compact_history(struct broker *broker, struct replica *replica)
{
    const struct segments *segments = &replica->segments;
    struct log_point until = cleanable_end(broker, replica, replica->log->first_unread_offset);
    if (until.offset <= segments->start.offset)
        return;
    compact_until(broker, replica, until);
    if (!broker->has_rounds_due)
        return;
    const struct compaction_spec *spec = topic_of(broker->metadata, replica->partition)->compaction;
    double due_bytes = fmin(dirty_bytes_due(spec, (double)segments_clean_bytes(segments)),
                            (double)(until.bytes - segments->start.bytes - 1));
    int64_t offset = record_log_cut(replica->log, until.bytes - (int64_t)due_bytes - 1).offset;
    struct log_point by_ratio = segments_closed_by(segments, offset, SIM_NEVER),
                     by_lag = segments_closed_by(segments, until.offset - 1, -spec->max_lag_ns - 1);
    compact_until(broker, replica, by_lag.offset > by_ratio.offset ? by_lag : by_ratio);
}
