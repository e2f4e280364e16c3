#include "analysis/arithmetic/cleaning.h"

#include <math.h>

#include "models/protocol/keys.h"

/* A round over all partitions of a topic reads the dirty part twice and the clean part once, and
 * writes what is kept (S4). */
struct round {
    double dirty_bytes, clean_bytes, kept_bytes;
    double waiting_bytes; /* dirty when it begins, though it may not list them all */
};

/* The records whose keys fill a cleaner's map in each partition. */
static double listable_records(const struct topic_spec *topic, const struct broker_spec *broker)
{
    const struct keys_spec *keys = topic->compaction.keys;
    double room = (double)topic->partitions * listable_keys(broker);
    return keys->kind == KEYS_ZIPF && (double)keys->count > room ? zipf_records_for_keys(keys, room)
                                                                 : INFINITY;
}

static struct round lasting_round(const struct topic_spec *topic, const struct broker_spec *broker,
                                  const struct topic_traffic *flow)
{
    const struct compaction_spec *compaction = &topic->compaction;
    double bytes_per_s = flow->stored_bytes_per_s, ratio = compaction->min_dirty_ratio;
    double written = fmin(bytes_within_retention(topic, bytes_per_s), bytes_per_s * LONG_RUN_S);
    double record_bytes = bytes_per_s / flow->records_per_s;
    double kept = fmin(compaction->key_count * record_bytes, written);
    double due = fmin(dirty_bytes_due(compaction, kept), written * ratio);
    double overdue = bytes_per_s * ns_to_s(compaction->max_lag_ns);
    double segments = active_segment_bytes(topic, bytes_per_s);
    /* The ratio counts only closed segments, and the lag the active one too. */
    double waiting = segments * fmin(1 + floor(due / segments), fmax(floor(overdue / segments), 1));
    double dirty = fmin(waiting, listable_records(topic, broker) * record_bytes);
    return (struct round){dirty, fmax(fmin(kept, written - dirty), 0), kept, waiting};
}

/* Each share is the time for which appends alone would leave a page cached, over that part's age.
 * Copies push older pages out too, and so do cold reads, which therefore tend to stay cold. */
static double cold_read_bytes(struct round round, double dirty_share, double clean_share)
{
    double written_bytes = round.dirty_bytes + round.kept_bytes;
    double clean_room_bytes = clean_share * round.dirty_bytes - written_bytes - round.clean_bytes;
    double entering_bytes = written_bytes + (clean_room_bytes < 0 ? round.clean_bytes : 0);
    double cold_bytes =
        entering_bytes > dirty_share * round.dirty_bytes ? 2 * round.dirty_bytes : 0;
    return cold_bytes + (cold_bytes > clean_room_bytes ? round.clean_bytes : 0);
}

double cleaning_bytes_per_s(const struct traffic *traffic, int32_t broker,
                            double appended_bytes_per_s)
{
    const struct spec *spec = traffic->spec;
    const struct broker_spec *entry = spec_broker_at(spec, broker).entry;
    double cached_s = (double)(entry->host.memory_bytes - entry->heap_bytes) / appended_bytes_per_s;
    double on_disk = 0, handled = 0;
    for (int32_t i = 0; entry->cleaner_count > 0 && i < spec->topic_count; i++) {
        const struct topic_traffic *flow = &traffic->topics[i];
        double held = share_held(&traffic->placement, i, broker);
        if (!spec->topics[i].compaction.keys || held * flow->stored_bytes_per_s == 0)
            continue;
        struct round round = lasting_round(&spec->topics[i], entry, flow);
        double every_s = round.dirty_bytes / flow->stored_bytes_per_s;
        double dirty_age_s = round.waiting_bytes / flow->stored_bytes_per_s +
                             ns_to_s(spec->topics[i].compaction.min_lag_ns);
        double read_bytes = 2 * round.dirty_bytes + round.clean_bytes;
        double cold_bytes = cold_read_bytes(round, cached_s / dirty_age_s, cached_s / every_s);
        double rounds_per_s = held / every_s;
        on_disk += rounds_per_s * (round.kept_bytes + cold_bytes);
        handled += rounds_per_s * (round.kept_bytes + read_bytes);
    }
    bool is_throttled = entry->cleaner_bytes_per_s > 0 && handled > entry->cleaner_bytes_per_s;
    return is_throttled ? on_disk * entry->cleaner_bytes_per_s / handled : on_disk;
}
