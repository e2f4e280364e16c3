/* The ledger beyond poll: who holds each partition, and what becomes of the records handed over. */
#include "models/observer/ledger_parts.h"

struct abandoned {
    struct offset_range range;
    double kept_share;
};

static int64_t settle_out_of_turn(struct ledger *ledger, struct reading *reading,
                                  struct offset_range range, double kept_share)
{
    int64_t records = 0;
    range.from = greatest(range.from, reading->settled_until);
    if (range.from >= range.to)
        return 0;
    if (!reading->settled_beyond)
        reading->settled_beyond = arena_array(&ledger->sim->arena, sizeof range);
    GArray *beyond = reading->settled_beyond;
    for (struct offset_range gap = offset_ranges_first_gap(beyond, range); gap.from < gap.to;
         gap = offset_ranges_first_gap(beyond, range)) {
        records += record_log_count_records(reading->account->log, gap, kept_share);
        offset_ranges_add(beyond, gap);
    }
    struct offset_range first = offset_ranges_next(beyond, 0);
    if (first.from == reading->settled_until) {
        reading->settled_until = first.to;
        g_array_remove_index(beyond, 0);
    }
    return records;
}

int64_t settle_offsets(struct ledger *ledger, struct reading *reading, struct offset_range range,
                       double kept_share)
{
    if (range.from != reading->settled_until ||
        (reading->settled_beyond && reading->settled_beyond->len))
        return settle_out_of_turn(ledger, reading, range, kept_share);
    reading->settled_until = range.to;
    return record_log_count_records(reading->account->log, range, kept_share);
}

void ledger_processed(struct ledger *ledger, struct reading *reading, struct stretch stretch)
{
    stretch.range.to = surviving_part(reading->account, stretch.log, stretch.range.to);
    if (stretch.range.from < stretch.range.to)
        count_read(meters_of(ledger, reading), PROCESSED_RECORDS,
                   settle_offsets(ledger, reading, stretch.range, stretch.kept_share));
}

void reclaim_abandoned(struct reading *reading, struct offset_range delivered)
{
    for (guint i = 0; i < reading->abandoned->len; i++) {
        struct offset_range *range = &g_array_index(reading->abandoned, struct abandoned, i).range;
        if (delivered.from <= range->from)
            range->from = greatest(range->from, delivered.to);
    }
}

void pass_abandoned(struct ledger *ledger, struct reading *reading, int64_t until_offset,
                    enum counter fate)
{
    for (guint i = reading->abandoned ? reading->abandoned->len : 0; i-- > 0;) {
        struct abandoned *abandoned = &g_array_index(reading->abandoned, struct abandoned, i);
        struct offset_range passed = {abandoned->range.from,
                                      least(abandoned->range.to, until_offset)};
        if (passed.from < passed.to) {
            count_read(meters_of(ledger, reading), fate,
                       settle_offsets(ledger, reading, passed, abandoned->kept_share));
            abandoned->range.from = passed.to;
        }
        if (abandoned->range.from >= abandoned->range.to)
            g_array_remove_index_fast(reading->abandoned, i);
    }
}

void ledger_abandoned(struct ledger *ledger, struct reading *reading, struct stretch stretch)
{
    struct abandoned abandoned = {
        {stretch.range.from, surviving_part(reading->account, stretch.log, stretch.range.to)},
        stretch.kept_share};
    if (!reading->abandoned)
        reading->abandoned = arena_array(&ledger->sim->arena, sizeof abandoned);
    g_array_append_val(reading->abandoned, abandoned);
    pass_abandoned(ledger, reading, reading->committed, SKIPPED_RECORDS);
}

void cut_reading(struct ledger *ledger, struct reading *reading, int64_t offset)
{
    int64_t lag_records = reading->account->high_watermark - reading->committed;
    int64_t *const marks[] = {&reading->committed, &reading->position, &reading->furthest,
                              &reading->settled_until};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        *marks[i] = least(*marks[i], offset);
    if (!reading->dormant)
        change_lag(meters_of(ledger, reading), offset - reading->committed - lag_records);
    if (reading->position == offset)
        reading->waiting_since_ns = SIM_NEVER;
    offset_ranges_truncate(reading->settled_beyond, offset);
    for (guint i = 0; reading->abandoned && i < reading->abandoned->len; i++) {
        struct offset_range *range = &g_array_index(reading->abandoned, struct abandoned, i).range;
        range->to = least(range->to, offset);
    }
}

/* A group that has stopped is not paused. Whole milliseconds keep the sum from overflowing. */
void refresh_pause(struct ledger *ledger, struct reading *reading)
{
    int64_t until_ns =
        least(ledger->sim->now_ns, ledger->observer->spec->groups[reading->group].stop_ns);
    if (until_ns <= reading->paused_since_ns)
        return;
    observer_count(ledger->observer, reading->meter, PAUSED_PARTITION_MS,
                   until_ns / NS_PER_MS - reading->paused_since_ns / NS_PER_MS);
    reading->paused_since_ns = until_ns;
}

/* A member that has fallen behind its group may still take up an old assignment. */
void ledger_assigned(struct ledger *ledger, struct reading *reading, struct owner owner)
{
    stir(ledger, reading->account);
    const struct owner *other = &reading->owner;
    bool is_contested = other->meter && other->meter != owner.meter;
    SIM_REQUIRE(ledger->sim, !is_contested || other->generation != owner.generation);
    if (!is_contested || other->generation < owner.generation)
        reading->owner = owner;
}

void ledger_positioned(struct ledger *ledger, struct reading *reading, const struct meter *consumer,
                       int64_t offset)
{
    if (is_superseded(reading, consumer))
        return;
    stir(ledger, reading->account);
    reading->position = surviving_part(reading->account, NULL, offset);
    if (offset < reading->account->high_watermark)
        reading->waiting_since_ns = least(reading->waiting_since_ns, ledger->sim->now_ns);
    refresh_pause(ledger, reading);
    if (reading->owner.meter)
        reading->paused_since_ns = SIM_NEVER;
}

void ledger_halted(struct ledger *ledger, struct reading *reading, const struct meter *consumer)
{
    stir(ledger, reading->account);
    if (reading->owner.meter == consumer)
        reading->paused_since_ns = least(reading->paused_since_ns, ledger->sim->now_ns);
}

void ledger_unassigned(struct ledger *ledger, struct reading *reading, const struct meter *consumer)
{
    ledger_halted(ledger, reading, consumer);
    if (reading->owner.meter == consumer)
        reading->owner = (struct owner){0};
}
