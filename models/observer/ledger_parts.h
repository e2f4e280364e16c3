/* Shared by the ledger's files. */
#pragma once

#include "models/observer/ledger.h"

/* Records the latencies of `records` that started over `started` and end now, at two meters. */
void sample_latencies(struct ledger *ledger, struct meter *const meters[2], enum latency kind,
                      struct time_span started, int64_t records);

/* The part of a wait that counts: once the warm-up is over, it leaves the warm-up out. */
static inline int64_t stall_ns(const struct ledger *ledger, int64_t since_ns, int64_t until_ns)
{
    int64_t warmup_ns = ledger->observer->spec->warmup_ns;
    return until_ns - (ledger->sim->now_ns >= warmup_ns ? greatest(since_ns, warmup_ns) : since_ns);
}

void refresh_writes(struct ledger *ledger, struct partition_account *account);
void refresh_reads(struct ledger *ledger, struct partition_account *account);
void refresh_pause(struct ledger *ledger, struct reading *reading);

enum { READER_METERS = 3 };

/* The meters that a group's progress through a partition counts towards. */
struct reader_meters {
    struct meter *each[READER_METERS];
};

static inline struct reader_meters meters_of(const struct ledger *ledger,
                                             const struct reading *reading)
{
    return (struct reader_meters){
        {reading->meter, reading->account->topic, ledger->observer->cluster}};
}

static inline void count_read(struct reader_meters meters, enum counter counter, int64_t amount)
{
    for (int i = 0; i < READER_METERS; i++)
        meters.each[i]->counts[counter] += amount;
}

/* Returns how many of the range's records were not settled before. */
int64_t settle_offsets(struct ledger *ledger, struct reading *reading, struct offset_range range,
                       double kept_share);

/* G13: a member that has lost a partition reads on until it finds out. */
static inline bool is_superseded(const struct reading *reading, const struct meter *consumer)
{
    return reading->owner.meter && reading->owner.meter != consumer;
}

/* Abandoned records are owed again, until they are delivered or the group passes them. */
void reclaim_abandoned(struct reading *reading, struct offset_range delivered);
void pass_abandoned(struct ledger *ledger, struct reading *reading, int64_t until_offset,
                    enum counter fate);
