#include "analysis/arithmetic/cleaning.h"

#include <math.h>

#include "analysis/arithmetic/demand.h"
#include "models/protocol/keys.h"

/* A log that never stops growing is taken at this age. */
#define LONG_RUN_S (365 * 24 * 3600.0)

/* A round over all partitions of a topic reads the dirty part twice and the clean part once, and
 * writes what is kept (S4). */
struct round {
    double dirty_bytes, clean_bytes, kept_bytes;
};

static struct round lasting_round(const struct topic_spec *topic, const struct topic_traffic *flow)
{
    const struct compaction_spec *compaction = &topic->compaction;
    double bytes_per_s = flow->stored_bytes_per_s, ratio = compaction->min_dirty_ratio;
    double written = fmin(bytes_within_retention(topic, bytes_per_s), bytes_per_s * LONG_RUN_S);
    double kept = fmin(count_keys(compaction->keys) * bytes_per_s / flow->records_per_s, written);
    double due = fmin(fmin(kept * ratio / (1 - ratio), written * ratio),
                      bytes_per_s * ns_to_s(compaction->max_lag_ns));
    double segments = active_segment_bytes(topic, bytes_per_s);
    double dirty = segments * (1 + floor(due / segments));
    return (struct round){dirty, fmax(fmin(kept, written - dirty), 0), kept};
}

double cleaning_bytes_per_s(const struct traffic *traffic, int32_t broker)
{
    const struct spec *spec = traffic->spec;
    const struct broker_spec *entry = spec_broker_at(spec, broker).entry;
    double cached_s = (double)(entry->host.memory_bytes - entry->heap_bytes) /
                      demand_on(traffic, DEMAND_DISK_WRITES, broker).needed;
    double on_disk = 0, handled = 0;
    for (int32_t i = 0; entry->cleaner_count > 0 && i < spec->topic_count; i++) {
        const struct topic_traffic *flow = &traffic->topics[i];
        if (!spec->topics[i].compaction.keys || flow->stored_bytes_per_s == 0)
            continue;
        struct round round = lasting_round(&spec->topics[i], flow);
        double every_s = round.dirty_bytes / flow->stored_bytes_per_s;
        double read_bytes = 2 * round.dirty_bytes + round.clean_bytes;
        /* The copies push older pages out of the cache too. */
        bool is_cold = every_s * (1 + round.kept_bytes / round.dirty_bytes) > cached_s;
        double rounds_per_s = share_held(&traffic->placement, i, broker) / every_s;
        on_disk += rounds_per_s * (round.kept_bytes + (is_cold ? read_bytes : 0));
        handled += rounds_per_s * (round.kept_bytes + read_bytes);
    }
    bool is_throttled = entry->cleaner_bytes_per_s > 0 && handled > entry->cleaner_bytes_per_s;
    return is_throttled ? on_disk * entry->cleaner_bytes_per_s / handled : on_disk;
}
