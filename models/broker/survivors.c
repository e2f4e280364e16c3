/* Which records a round of compaction keeps: each key's latest, and tombstones for a while (S4). */
#include "models/broker/broker_parts.h"
#include "models/protocol/key_walk.h"

#define MOST_BANDS 48
#define LEAST_KEPT_SHARE 1e-12
/* A map that is nearly full is checked this often, as a share of the records listed. */
#define LISTING_STEPS 256

/* The tombstones before a point may go from this time on. */
struct delete_horizon {
    struct log_point until;
    int64_t time_ns;
};

static const struct compaction_spec *compaction_of(const struct broker *broker,
                                                   const struct replica *replica)
{
    return topic_of(broker->metadata, replica->partition)->compaction;
}

/* Replicas that start from one offset meet the same keys. */
static struct key_walk *walk_from(const struct broker *broker, const struct replica *replica,
                                  int64_t offset)
{
    const struct topic_metadata *topic = topic_of(broker->metadata, replica->partition);
    int32_t number = broker->metadata->partitions[replica->partition].number;
    uint64_t key = stream_key(broker->sim->seed, topic->name, "keys") + (uint64_t)number;
    return key_walk_new(&topic->key_populations[topic->compaction->keys_place_records ? number : 0],
                        stream_at(key, (uint64_t)offset));
}

static int64_t listable_offset(const struct broker *broker, const struct replica *replica,
                               int64_t from, int64_t to)
{
    double room = listable_keys(broker->spec);
    const struct thinning *copied = &replica->segments.thinning;
    if (from < copied->until.offset)
        return thinning_skip(copied, from, room);
    g_autofree struct key_walk *walk = walk_from(broker, replica, from);
    int64_t records = 0;
    int64_t left = (int64_t)room;
    while (left > 0 && from + records < to) {
        records += greatest(left, records / LISTING_STEPS);
        left = (int64_t)(room - key_walk_to(walk, records));
    }
    return from + records;
}

struct log_point listable_end(const struct broker *broker, const struct replica *replica,
                              struct log_point from, struct log_point to)
{
    int64_t offset = listable_offset(broker, replica, from.offset, to.offset);
    if (offset >= to.offset)
        return to;
    struct log_point end = record_log_batch_end(replica->log, greatest(offset - 1, from.offset));
    return end.offset < to.offset ? end : to;
}

void set_delete_horizon(struct broker *broker, struct replica *replica, struct log_point until,
                        int64_t round_began_ns)
{
    const struct compaction_spec *spec = compaction_of(broker, replica);
    if (spec->tombstone_share == 0 || spec->delete_retention_ns >= SIM_NEVER)
        return;
    struct delete_horizon horizon = {until, round_began_ns + spec->delete_retention_ns};
    if (!replica->segments.delete_horizons)
        replica->segments.delete_horizons = arena_array(&broker->sim->arena, sizeof horizon);
    g_array_append_val(replica->segments.delete_horizons, horizon);
}

static struct log_point later(struct log_point a, struct log_point b)
{
    return a.offset < b.offset ? b : a;
}

/* From 3.1 a tombstone's time runs from the first round that kept it (KIP-534), which in a history
 * is when it was written. Before, it ran from its segment's last write to the last clean one's. */
static struct log_point first_tombstone(const struct broker *broker, const struct replica *replica)
{
    const struct segments *segments = &replica->segments;
    int64_t now_ns = broker->sim->now_ns;
    int64_t retention_ns = compaction_of(broker, replica)->delete_retention_ns;
    struct log_point first = record_log_since(replica->log, now_ns - retention_ns);
    if (first.offset > segments->preloaded_clean_end.offset)
        first = segments->preloaded_clean_end;
    first = later(first, segments->thinning.tombstones_from);
    if (broker->transport->spec->kafka_version < KAFKA_VERSION(3, 1))
        return later(first, segments_closed_by(segments, segments->clean_end.offset,
                                               segments->clean_end.appended_ns - retention_ns));
    GArray *horizons = segments->delete_horizons;
    while (horizons && horizons->len &&
           g_array_index(horizons, struct delete_horizon, 0).time_ns <= now_ns) {
        first = later(first, g_array_index(horizons, struct delete_horizon, 0).until);
        g_array_remove_index(horizons, 0);
    }
    return first;
}

/* Each band is half as long as the one before, and one ends where the tombstones begin. */
static void cut_bands(struct thinning *thinning, const struct replica *replica)
{
    int64_t until = thinning->until.offset, tombstones = thinning->tombstones_from.offset;
    for (int64_t from = replica->segments.start.offset; from < until;) {
        struct log_point to = record_log_batch_end(replica->log, from + (until - from) / 2);
        if (to.offset >= until || thinning->band_count == MOST_BANDS - 1)
            to = thinning->until;
        else if (from < tombstones && tombstones < to.offset)
            to = thinning->tombstones_from;
        thinning->bands[thinning->band_count++].until = to;
        from = to.offset;
    }
}

/* A batch keeps its header as long as one of its records is left. */
static void fill_band(struct band *band, struct log_point from, double keys,
                      const struct compaction_spec *spec, bool drops_tombstones)
{
    double offsets = (double)(band->until.offset - from.offset);
    double batches = (double)greatest(band->until.batches - from.batches, 1);
    double bytes = (double)greatest(band->until.bytes - from.bytes, 1);
    double header_share = fmin(batches * BATCH_HEADER_BYTES / bytes, 1);
    double latest_share = fmin(keys / offsets, 1), body_share = latest_share;
    if (drops_tombstones) {
        double framing_bytes = (double)record_bytes(record_body_bytes(0, 0), 0, 0);
        body_share *= 1 - spec->tombstone_share * (spec->key_bytes + framing_bytes) /
                              (spec->record_bytes + framing_bytes);
        latest_share *= 1 - spec->tombstone_share;
    }
    double batch_share = -expm1(offsets / batches * log1p(-latest_share));
    band->kept_share = fmax(latest_share, LEAST_KEPT_SHARE);
    band->byte_share =
        fmax(body_share + header_share * (batch_share - body_share), LEAST_KEPT_SHARE);
}

/* Or a reader would need a fetch for each. */
static void join_empty_bands(struct thinning *thinning)
{
    int32_t count = 0;
    for (int32_t i = 0; i < thinning->band_count; i++) {
        if (count && thinning->bands[count - 1].kept_share == LEAST_KEPT_SHARE &&
            thinning->bands[i].kept_share == LEAST_KEPT_SHARE)
            count--;
        thinning->bands[count++] = thinning->bands[i];
    }
    thinning->band_count = count;
}

/* A record is its key's latest if a walk back from the end has not yet met that key. */
struct thinning find_survivors(struct broker *broker, struct replica *replica,
                               struct log_point until)
{
    struct thinning thinning = {0};
    const struct thinning *present = &replica->segments.thinning;
    if (until.offset < present->until.offset) { /* its leader has been further */
        thinning_splice(&thinning, &broker->sim->arena, (struct log_point){0}, present);
        return thinning;
    }
    const struct compaction_spec *spec = compaction_of(broker, replica);
    thinning =
        (struct thinning){.until = until, .bands = SIM_NEW(broker->sim, struct band, MOST_BANDS)};
    if (spec->tombstone_share > 0) {
        thinning.tombstones_from = first_tombstone(broker, replica);
        thinning.value_payload_ratio =
            (1 - spec->tombstone_share * spec->key_bytes / fmax(spec->record_bytes, 1)) /
            (1 - spec->tombstone_share);
    }
    cut_bands(&thinning, replica);
    g_autofree struct key_walk *walk = walk_from(broker, replica, until.offset);
    double met = 0;
    for (int32_t i = thinning.band_count; i-- > 0;) {
        struct band *band = &thinning.bands[i];
        struct log_point from = i ? band[-1].until : replica->segments.start;
        double met_by_start = key_walk_to(walk, until.offset - from.offset);
        fill_band(band, from, met_by_start - met, spec,
                  band->until.offset <= thinning.tombstones_from.offset);
        met = met_by_start;
    }
    join_empty_bands(&thinning);
    return thinning;
}
