/* The ledger from the high watermark to the applications and their commits. */
#include "models/observer/ledger_parts.h"

enum { READER_METERS = 3 };

/* The meters that a group's progress through a partition counts towards. */
struct reader_meters {
    struct meter *each[READER_METERS];
};

static struct reader_meters meters_of(const struct ledger *ledger,
                                      const struct partition_account *account,
                                      const struct reading *reading)
{
    return (struct reader_meters){{reading->meter, account->topic, ledger->observer->cluster}};
}

static void count(struct reader_meters meters, enum counter counter, int64_t amount)
{
    for (int i = 0; i < READER_METERS; i++)
        meters.each[i]->counts[counter] += amount;
}

static struct reading *find_reading(const struct partition_account *account, int32_t group)
{
    struct reading *reading = account->readings;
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

void ledger_high_watermark(struct ledger *ledger, int32_t partition, int64_t offset)
{
    if (partition >= ledger->partition_count)
        return;
    struct partition_account *account = &ledger->partitions[partition];
    int64_t records = offset - account->high_watermark;
    SIM_REQUIRE(ledger->sim, records > 0 && offset <= account->log->end.offset);
    if (account->stable_offset == account->high_watermark)
        account->unstable_since_ns = ledger->sim->now_ns;
    account->high_watermark = offset;
    for (int32_t i = 0; i < account->reading_count; i++) {
        struct reading *reading = &account->readings[i];
        if (reading->dormant)
            continue;
        count(meters_of(ledger, account, reading), LAG_RECORDS, records);
        reading->waiting_since_ns = least(reading->waiting_since_ns, ledger->sim->now_ns);
    }
}

static void note_unstable(struct ledger *ledger, const struct partition_account *account)
{
    int64_t waited_ns = stall_ns(ledger, account->unstable_since_ns, ledger->sim->now_ns);
    meter_peak(account->topic, PEAK_UNSTABLE_NS, waited_ns);
    meter_peak(ledger->observer->cluster, PEAK_UNSTABLE_NS, waited_ns);
}

void ledger_stable_offset(struct ledger *ledger, int32_t partition, int64_t offset)
{
    struct partition_account *account = &ledger->partitions[partition];
    if (partition >= ledger->partition_count || offset == account->stable_offset)
        return;
    if (account->unstable_since_ns < ledger->sim->now_ns)
        note_unstable(ledger, account);
    account->stable_offset = offset;
    account->unstable_since_ns = ledger->sim->now_ns;
}

/* A new group has nothing to miss in what retention has already taken. */
void ledger_preloaded(struct ledger *ledger, int32_t partition, const struct record_log *log,
                      struct log_point start)
{
    struct partition_account *account = &ledger->partitions[partition];
    account->log = log;
    account->start = start;
    account->high_watermark = account->stable_offset = log->end.offset;
    for (int32_t i = 0; i < account->reading_count; i++) {
        struct reading *reading = &account->readings[i];
        bool reads_all =
            ledger->observer->spec->groups[reading->group].new_group && !reading->dormant;
        reading->committed = reading->furthest =
            reads_all ? start.offset : log->first_unread_offset;
        if (reading->dormant || reading->furthest == log->end.offset)
            continue;
        count(meters_of(ledger, account, reading), LAG_RECORDS,
              log->end.offset - reading->committed);
        reading->waiting_since_ns = 0;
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
    count(meters, EXPIRED_RECORDS, records - reading->expired_ahead);
    reading->expired_ahead = records;
    return records;
}

/* Moves the group from `from_offset` to `to_offset`, which are the same for a mere jump. */
static void advance(struct ledger *ledger, const struct partition_account *account,
                    struct reading *reading, int64_t from_offset, int64_t to_offset)
{
    SIM_REQUIRE(ledger->sim, to_offset <= account->high_watermark);
    struct reader_meters meters = meters_of(ledger, account, reading);
    if (from_offset > reading->furthest) {
        int64_t expired = count_expired(meters, account, reading, from_offset);
        reading->expired_ahead = 0;
        count(meters, SKIPPED_RECORDS, from_offset - reading->furthest - expired);
    }
    reading->furthest = greatest(reading->furthest, to_offset);
    note_stall(ledger, meters, reading);
    reading->waiting_since_ns =
        to_offset < account->high_watermark ? ledger->sim->now_ns : SIM_NEVER;
}

/* Records the latencies of the records in a range of one run, and returns their payload. */
static int64_t deliver_from_run(struct ledger *ledger, struct reader_meters meters,
                                const struct log_run *run, struct offset_range range,
                                int64_t records)
{
    if (!records)
        return 0;
    int64_t offsets = run->end.offset - run[-1].end.offset;
    int64_t from = range.from - run[-1].end.offset, to = range.to - run[-1].end.offset;
    sample_latencies(ledger, meters.each, LATENCY_E2E,
                     time_span_part(run->wanted, from, to, offsets), records);
    int64_t payload_bytes = run->end_payload_bytes - run[-1].end_payload_bytes;
    if (records < to - from)
        return share_of(payload_bytes, records,
                        greatest(offsets - run->end_markers + run[-1].end_markers, records));
    return share_of(payload_bytes, to, offsets) - share_of(payload_bytes, from, offsets);
}

void ledger_delivered(struct ledger *ledger, int32_t group, struct meter *consumer,
                      int32_t partition, struct offset_range range, double kept_share)
{
    struct partition_account *account = &ledger->partitions[partition];
    struct reading *reading = find_reading(account, group);
    struct reader_meters meters = meters_of(ledger, account, reading);
    if (range.from < reading->furthest) {
        struct offset_range again = {range.from, least(range.to, reading->furthest)};
        count(meters, REPROCESSED_RECORDS,
              record_log_count_records(account->log, again, kept_share));
    }
    advance(ledger, account, reading, range.from, range.to);

    int64_t payload_bytes = 0;
    const struct log_run *run = record_log_run_at(account->log, range.from);
    for (int64_t offset = range.from; offset < range.to; offset = run++->end.offset) {
        struct offset_range part = {offset, least(range.to, run->end.offset)};
        payload_bytes += deliver_from_run(ledger, meters, run, part,
                                          record_log_count_records(account->log, part, kept_share));
    }
    struct reader_meters others = {
        {consumer, account->meter,
         observer_meter(ledger->observer, SCOPE_BROKER, account->leader)}};
    int64_t records = record_log_count_records(account->log, range, kept_share);
    count(meters, CONSUMED_RECORDS, records);
    count(others, CONSUMED_RECORDS, records);
    count(meters, CONSUMED_BYTES, payload_bytes);
    count(others, CONSUMED_BYTES, payload_bytes);
}

void ledger_passed_over(struct ledger *ledger, int32_t group, int32_t partition,
                        struct offset_range range)
{
    struct partition_account *account = &ledger->partitions[partition];
    struct reading *reading = find_reading(account, group);
    if (range.to > reading->furthest)
        advance(ledger, account, reading, greatest(range.from, reading->furthest), range.to);
}

void ledger_position_reset(struct ledger *ledger, int32_t group, int32_t partition, int64_t offset)
{
    struct partition_account *account = &ledger->partitions[partition];
    struct reading *reading = find_reading(account, group);
    bool was_dormant = reading->dormant;
    if (was_dormant) {
        reading->dormant = false;
        reading->committed = offset;
        reading->furthest = least(greatest(reading->furthest, account->start.offset), offset);
        count(meters_of(ledger, account, reading), LAG_RECORDS, account->high_watermark - offset);
    }
    if (was_dormant || offset > reading->furthest)
        advance(ledger, account, reading, offset, offset);
}

/* Lag falls only here, so this sees every peak. */
void ledger_committed(struct ledger *ledger, int32_t group, int32_t partition, int64_t offset)
{
    struct partition_account *account = &ledger->partitions[partition];
    struct reading *reading = find_reading(account, group);
    struct reader_meters meters = meters_of(ledger, account, reading);
    for (int i = 0; i < READER_METERS; i++)
        meter_peak(meters.each[i], PEAK_LAG_RECORDS, meters.each[i]->counts[LAG_RECORDS]);
    count(meters, LAG_RECORDS, reading->committed - offset);
    reading->committed = offset;
}

static void note_unread(struct ledger *ledger, const struct partition_account *account,
                        const struct reading *reading)
{
    struct reader_meters meters = meters_of(ledger, account, reading);
    int64_t from_offset = reading->furthest + reading->expired_ahead;
    if (from_offset >= account->high_watermark)
        return;
    count(meters, UNREAD_RECORDS, account->high_watermark - from_offset);
    struct log_point oldest = record_log_batch_end(account->log, from_offset);
    for (int i = 0; i < READER_METERS; i++) {
        int64_t *age_ns = &meters.each[i]->counts[UNREAD_AGE_NS];
        *age_ns = greatest(*age_ns, ledger->sim->now_ns - oldest.appended_ns);
    }
}

void refresh_reads(struct ledger *ledger, struct partition_account *account)
{
    if (!account->high_watermark)
        return;
    if (account->stable_offset < account->high_watermark)
        note_unstable(ledger, account);
    int64_t lag_records = 0;
    for (int32_t i = 0; i < account->reading_count; i++) {
        struct reading *reading = &account->readings[i];
        if (reading->dormant)
            continue;
        lag_records += account->high_watermark - reading->committed;
        if (reading->waiting_since_ns != SIM_NEVER)
            note_stall(ledger, meters_of(ledger, account, reading), reading);
        count_expired(meters_of(ledger, account, reading), account, reading,
                      account->high_watermark);
        note_unread(ledger, account, reading);
    }
    account->meter->counts[LAG_RECORDS] = lag_records;
}
