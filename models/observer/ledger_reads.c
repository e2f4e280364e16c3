/* The ledger from the high watermark to the applications and their commits. */
#include "models/observer/ledger_parts.h"
#include "models/observer/tracer.h"

struct reading *ledger_reading(const struct ledger *ledger, int32_t group, int32_t partition)
{
    struct reading *reading = ledger->partitions[partition].readings;
    while (reading->group != group)
        reading++;
    return reading;
}

/* A group cannot stall before it starts or after it stops. */
static void note_stall(struct ledger *ledger, struct reader_meters meters,
                       const struct reading *reading)
{
    const struct group_spec *group = &ledger->observer->spec->groups[reading->group];
    int64_t waited_ns = stall_ns(ledger, greatest(reading->waiting_since_ns, group->start_ns),
                                 least(ledger->sim->now_ns, group->stop_ns));
    for (int i = 0; i < READER_METERS; i++)
        meter_peak(meters.each[i], PEAK_CONSUME_STALL_NS, waited_ns);
}

/* A fault can keep records from a reader long before the high watermark reaches them. */
static int64_t awaited_since_ns(const struct ledger *ledger,
                                const struct partition_account *account)
{
    int64_t now_ns = ledger->sim->now_ns;
    if (ledger->first_fault_ns > now_ns || now_ns - account->risen_ns <= NOTICEABLE_STALL_NS)
        return now_ns;
    struct offset_range next = {account->high_watermark, account->high_watermark + 1};
    int64_t since_ns = greatest(record_log_wanted(account->log, next).first_ns, account->risen_ns);
    return outage_explains(ledger, since_ns) ? greatest(since_ns, ledger->first_fault_ns) : now_ns;
}

void ledger_high_watermark(struct ledger *ledger, int32_t partition, const struct record_log *log)
{
    if (partition >= ledger->partition_count)
        return;
    struct partition_account *account = &ledger->partitions[partition];
    int64_t offset = least(log->high_watermark.offset, surviving_offset(account, log));
    int64_t records = offset - account->high_watermark;
    if (records <= 0)
        return;
    SIM_REQUIRE(ledger->sim, offset <= account->log->end.offset);
    if (account->stable_offset == account->high_watermark)
        account->unstable_since_ns = ledger->sim->now_ns;
    int64_t since_ns = awaited_since_ns(ledger, account);
    account->risen_ns = ledger->sim->now_ns;
    account->high_watermark = offset;
    witness_committed(ledger, account);
    if (G_UNLIKELY(ledger->tracer))
        tracer_mark(ledger->tracer, partition, MARK_REPLICATED, offset);
    for (int32_t i = 0; i < account->reading_count; i++) {
        struct reading *reading = &account->readings[i];
        if (reading->dormant)
            continue;
        count_read(meters_of(ledger, reading), LAG_RECORDS, records);
        reading->waiting_since_ns = least(reading->waiting_since_ns, since_ns);
    }
}

static void note_unstable(struct ledger *ledger, const struct partition_account *account)
{
    int64_t waited_ns = stall_ns(ledger, account->unstable_since_ns, ledger->sim->now_ns);
    meter_peak(account->topic, PEAK_UNSTABLE_NS, waited_ns);
    meter_peak(ledger->observer->cluster, PEAK_UNSTABLE_NS, waited_ns);
}

void ledger_stable_offset(struct ledger *ledger, int32_t partition, const struct record_log *log,
                          int64_t offset)
{
    struct partition_account *account = &ledger->partitions[partition];
    if (partition >= ledger->partition_count || offset == account->stable_offset ||
        log != account->log)
        return;
    if (account->unstable_since_ns < ledger->sim->now_ns)
        note_unstable(ledger, account);
    stir(ledger, account);
    account->stable_offset = offset;
    account->unstable_since_ns = ledger->sim->now_ns;
    if (G_UNLIKELY(ledger->tracer))
        tracer_mark(ledger->tracer, partition, MARK_STABLE, offset);
}

/* A new group has nothing to miss in what retention has already taken. */
void open_preloaded(struct ledger *ledger, struct partition_account *account)
{
    const struct record_log *log = account->log;
    account->high_watermark = account->stable_offset = log->end.offset;
    for (int32_t i = 0; i < account->reading_count; i++) {
        struct reading *reading = &account->readings[i];
        bool reads_all =
            ledger->observer->spec->groups[reading->group].new_group && !reading->dormant;
        reading->committed = reading->position = reading->furthest = reading->settled_until =
            reads_all ? account->start.offset : log->first_unread_offset;
        if (reading->dormant || reading->furthest == log->end.offset)
            continue;
        count_read(meters_of(ledger, reading), LAG_RECORDS, log->end.offset - reading->committed);
        reading->waiting_since_ns = 0;
    }
}

/* Nor in what it takes before that group starts. */
void ledger_log_start(struct ledger *ledger, const struct partition_state *state,
                      struct log_point start)
{
    struct partition_account *account = &ledger->partitions[state->partition];
    if (state->partition >= ledger->partition_count || state->leader_epoch < account->leader_epoch)
        return;
    stir(ledger, account);
    account->start = start;
    for (int32_t i = 0; i < account->reading_count; i++) {
        struct reading *reading = &account->readings[i];
        if (reading->dormant &&
            ledger->sim->now_ns < ledger->observer->spec->groups[reading->group].start_ns)
            reading->furthest = reading->settled_until = greatest(reading->furthest, start.offset);
    }
}

void ledger_fetched(struct ledger *ledger, int32_t partition, int64_t bytes)
{
    ledger->partitions[partition].topic->counts[BYTES_OUT] += bytes;
}

/* Counts as expired the deleted records from the group's furthest to `until_offset`. */
static int64_t count_expired(struct reader_meters meters, const struct partition_account *account,
                             struct reading *reading, int64_t until_offset)
{
    int64_t records = greatest(least(until_offset, account->start.offset) - reading->furthest, 0);
    count_read(meters, EXPIRED_RECORDS, records - reading->expired_ahead);
    reading->expired_ahead = records;
    return records;
}

/* Moves the group from `from_offset` to `to_offset`, which are the same for a mere jump. */
static void advance(struct ledger *ledger, struct reading *reading, const struct meter *consumer,
                    int64_t from_offset, int64_t to_offset)
{
    const struct partition_account *account = reading->account;
    SIM_REQUIRE(ledger->sim, to_offset <= account->high_watermark);
    stir(ledger, account);
    struct reader_meters meters = meters_of(ledger, reading);
    if (from_offset > reading->furthest) {
        int64_t expired = count_expired(meters, account, reading, from_offset);
        reading->expired_ahead = 0;
        count_read(meters, SKIPPED_RECORDS, from_offset - reading->furthest - expired);
        settle_offsets(ledger, reading, (struct offset_range){reading->furthest, from_offset}, 1);
    }
    reading->furthest = greatest(reading->furthest, to_offset);
    if (is_superseded(reading, consumer))
        return;
    reading->position = to_offset;
    if (ledger->sim->now_ns - reading->waiting_since_ns > NOTICEABLE_STALL_NS)
        outage_note_stall(&ledger->outages[OUTAGE_OF_READS], reading->account,
                          reading->waiting_since_ns);
    note_stall(ledger, meters, reading);
    reading->waiting_since_ns =
        to_offset < account->high_watermark ? ledger->sim->now_ns : SIM_NEVER;
}

/* Records the latencies of the records in a range of one run, and returns their payload. */
static int64_t deliver_from_run(struct ledger *ledger, struct reader_meters meters,
                                const struct record_log *log, const struct log_run *run,
                                struct offset_range range, int64_t records)
{
    if (!records)
        return 0;
    int64_t offsets = run->end.offset - run[-1].end.offset;
    int64_t from = range.from - run[-1].end.offset, to = range.to - run[-1].end.offset;
    sample_latencies(ledger, meters.each, LATENCY_E2E,
                     time_span_part(run->wanted, from, to, offsets), records);
    int64_t payload_bytes = run->end_payload_bytes - run[-1].end_payload_bytes;
    struct offset_range whole = {run[-1].end.offset, run->end.offset};
    if (records < to - from && range.from < log->thinning.tombstones_from.offset)
        payload_bytes = llround((double)payload_bytes * log->thinning.value_payload_ratio);
    if (records < to - from)
        return share_of(payload_bytes, records,
                        greatest(record_log_count_records(log, whole, 1), records));
    return share_of(payload_bytes, to, offsets) - share_of(payload_bytes, from, offsets);
}

int64_t ledger_delivered(struct ledger *ledger, struct reading *reading, struct meter *consumer,
                         struct stretch stretch)
{
    const struct partition_account *account = reading->account;
    struct offset_range range = {stretch.range.from,
                                 surviving_part(account, stretch.log, stretch.range.to)};
    double kept_share = stretch.kept_share;
    int64_t records = record_log_count_records(stretch.log, stretch.range, kept_share);
    if (range.from >= range.to)
        return records;
    struct reader_meters meters = meters_of(ledger, reading);
    if (range.from < reading->furthest) {
        struct offset_range again = {range.from, least(range.to, reading->furthest)};
        count_read(meters, REPROCESSED_RECORDS,
                   record_log_count_records(account->log, again, kept_share));
        if (reading->abandoned)
            reclaim_abandoned(reading, range);
    }
    advance(ledger, reading, consumer, range.from, range.to);

    int64_t payload_bytes = 0;
    const struct log_run *run = record_log_run_at(account->log, range.from);
    for (int64_t offset = range.from; offset < range.to; offset = run++->end.offset) {
        struct offset_range part = {offset, least(range.to, run->end.offset)};
        payload_bytes += deliver_from_run(ledger, meters, account->log, run, part,
                                          record_log_count_records(account->log, part, kept_share));
    }
    struct reader_meters others = {
        {consumer, account->meter,
         observer_meter(ledger->observer, SCOPE_BROKER, account->leader)}};
    count_read(meters, CONSUMED_RECORDS, records);
    count_read(others, CONSUMED_RECORDS, records);
    count_read(meters, CONSUMED_BYTES, payload_bytes);
    count_read(others, CONSUMED_BYTES, payload_bytes);
    return records;
}

void ledger_passed_over(struct ledger *ledger, struct reading *reading,
                        const struct meter *consumer, struct stretch stretch)
{
    struct offset_range range = {stretch.range.from,
                                 surviving_part(reading->account, stretch.log, stretch.range.to)};
    if (range.from >= range.to)
        return;
    advance(ledger, reading, consumer, range.from, range.to);
    settle_offsets(ledger, reading, range, 1);
}

void ledger_position_reset(struct ledger *ledger, struct reading *reading,
                           const struct meter *consumer, int64_t offset)
{
    const struct partition_account *account = reading->account;
    bool was_dormant = reading->dormant;
    offset = surviving_part(account, NULL, offset);
    if (was_dormant) {
        reading->dormant = false;
        reading->committed = offset;
        reading->furthest = reading->settled_until = least(reading->furthest, offset);
        count_read(meters_of(ledger, reading), LAG_RECORDS, account->high_watermark - offset);
    }
    pass_abandoned(ledger, reading, account->start.offset, EXPIRED_RECORDS);
    pass_abandoned(ledger, reading, offset, SKIPPED_RECORDS);
    if (was_dormant || offset > reading->furthest)
        advance(ledger, reading, consumer, offset, offset);
}

void ledger_committed(struct ledger *ledger, struct reading *reading, const struct record_log *log,
                      int64_t offset)
{
    offset = surviving_part(reading->account, log, offset);
    if (offset == reading->committed && !reading->abandoned)
        return;
    change_lag(meters_of(ledger, reading), reading->committed - offset);
    stir(ledger, reading->account);
    reading->committed = offset;
    pass_abandoned(ledger, reading, offset, SKIPPED_RECORDS);
}

/* Of the oldest record from an offset on. */
static int64_t age_ns(const struct ledger *ledger, const struct partition_account *account,
                      int64_t offset)
{
    return offset < account->high_watermark
               ? ledger->sim->now_ns - record_log_batch_end(account->log, offset).appended_ns
               : 0;
}

static void add_lags(struct meter *to, const int64_t *lags)
{
    to->counts[UNREAD_RECORDS] += lags[UNREAD_RECORDS];
    to->counts[UNREAD_AGE_NS] = greatest(to->counts[UNREAD_AGE_NS], lags[UNREAD_AGE_NS]);
    to->counts[LAG_AGE_NS] = greatest(to->counts[LAG_AGE_NS], lags[LAG_AGE_NS]);
}

static void measure_lags(struct ledger *ledger, const struct reading *reading)
{
    const struct partition_account *account = reading->account;
    int64_t unread_from = greatest(reading->position, account->start.offset);
    int64_t *lags = reading->own_meter->counts;
    lags[COMMITTED_OFFSET] = reading->committed;
    lags[LAG_RECORDS] = account->high_watermark - reading->committed;
    lags[LAG_AGE_NS] = age_ns(ledger, account, reading->committed);
    lags[UNREAD_RECORDS] = account->high_watermark - unread_from;
    lags[UNREAD_AGE_NS] = age_ns(ledger, account, unread_from);
    for (int i = 0; i < READER_METERS; i++)
        add_lags(meters_of(ledger, reading).each[i], lags);
    account->meter->counts[LAG_RECORDS] += lags[LAG_RECORDS];
    if (reading->owner.meter) {
        add_lags(reading->owner.meter, lags);
        reading->owner.meter->counts[LAG_RECORDS] += lags[LAG_RECORDS];
    }
}

void refresh_reads(struct ledger *ledger, struct partition_account *account)
{
    if (account->stable_offset < account->high_watermark)
        note_unstable(ledger, account);
    account->meter->counts[LAG_RECORDS] = 0;
    for (int32_t i = 0; i < account->reading_count; i++) {
        struct reading *reading = &account->readings[i];
        reading->own_meter->counts[HIGH_WATERMARK] = account->high_watermark;
        reading->own_meter->counts[OWNER_NUMBER] = reading->owner.number;
        refresh_pause(ledger, reading);
        if (reading->dormant || !account->high_watermark)
            continue;
        if (reading->waiting_since_ns != SIM_NEVER)
            note_stall(ledger, meters_of(ledger, reading), reading);
        count_expired(meters_of(ledger, reading), account, reading, account->high_watermark);
        measure_lags(ledger, reading);
    }
}
