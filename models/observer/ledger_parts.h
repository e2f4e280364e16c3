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

/* Whatever changes an account that may be at rest must call this, or refreshes would pass it by. */
static inline void stir(struct ledger *ledger, const struct partition_account *account)
{
    ledger->is_at_rest[account - ledger->partitions] = false;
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

/* Lag falls only through this, so that it sees every peak. */
static inline void change_lag(struct reader_meters meters, int64_t records)
{
    for (int i = 0; i < READER_METERS; i++)
        meter_peak(meters.each[i], PEAK_LAG_RECORDS, meters.each[i]->counts[LAG_RECORDS]);
    count_read(meters, LAG_RECORDS, records);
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

/* What a group sees at time 0, once the leader's start is known. */
void open_preloaded(struct ledger *ledger, struct partition_account *account);
/* Records below the high watermark are gone, and other records will have their offsets. */
void cut_reading(struct ledger *ledger, struct reading *reading, int64_t offset);

/* Up to which a branch is the same as the one that goes on. */
static inline int64_t surviving_offset(const struct partition_account *account,
                                       const struct record_log *log)
{
    return !log || log == account->log ? SIM_NEVER
                                       : record_log_divergence(log, account->log).offset;
}

/* A consumer may have fetched what a later leader lacks. The ledger follows only the rest. */
static inline int64_t surviving_part(const struct partition_account *account,
                                     const struct record_log *log, int64_t offset)
{
    return account->cuts || (log && log != account->log)
               ? least(offset, least(surviving_offset(account, log), account->high_watermark))
               : offset;
}

/* ledger_branches.c */
void count_lost(struct ledger *ledger, struct partition_account *account);

/* catching_up.c */
void catching_up_watch(struct ledger *ledger);

/* ledger_order.c */
extern const size_t sighting_bytes;
void witness_committed(struct ledger *ledger, struct partition_account *account);

/* outages.c */
enum { OUTAGE_OF_WRITES, OUTAGE_OF_READS };
#define NOTICEABLE_STALL_NS (500 * NS_PER_MS)
void outages_init(struct ledger *ledger);
/* Whether a fault may be behind a wait that began then. */
bool outage_explains(const struct ledger *ledger, int64_t since_ns);
void outage_note_stall(struct outage *outage, struct partition_account *account, int64_t since_ns);
