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
