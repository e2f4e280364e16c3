/* The CPU time of a round of compaction, from what it reads, looks up, rebuilds and writes (S4). */
#include "models/broker/broker_parts.h"
#include "models/protocol/compression.h"

/* Each key's slot in the map is on a page of its own, and a core remembers about this many. */
#define CACHED_KEYS 2000

static struct work written_between(struct log_point from, struct log_point to)
{
    return (struct work){.batches = greatest(to.batches - from.batches, 1),
                         .records = to.offset - from.offset,
                         .bytes = to.bytes - from.bytes};
}

static double records_per_batch(struct work written)
{
    return fmax((double)written.records / (double)written.batches, 1);
}

/* The share of those batches that have none of a share of the records. */
static double share_without(struct work written, double record_share)
{
    return pow(1 - record_share, records_per_batch(written));
}

static void add_shares(struct work *sum, struct work written, double batches, double records)
{
    sum->batches += llround((double)written.batches * batches);
    sum->records += llround((double)written.records * records);
    sum->bytes += llround((double)written.bytes * records);
}

/* The band that a range begins in, cut off at the range's end. */
static struct band first_band(const struct thinning *thinning, struct log_point from,
                              struct log_point to)
{
    if (from.offset >= thinning->until.offset)
        return (struct band){to, 1, 1};
    struct band band = *thinning_band_at(thinning, from.offset);
    if (band.until.offset > to.offset)
        band.until = to;
    return band;
}

static struct work left_between(const struct thinning *thinning, struct log_point from,
                                struct log_point to)
{
    struct work left = {0};
    for (struct log_point at = from; at.offset < to.offset;) {
        struct band band = first_band(thinning, at, to);
        struct work written = written_between(at, band.until);
        add_shares(&left, written, 1 - share_without(written, band.kept_share), band.kept_share);
        at = band.until;
    }
    left.bytes = greatest(thinned_bytes(thinning, from.bytes, to.bytes), 0);
    return left;
}

/* What is left in the batches that lose some records but not all. Others are copied or dropped. */
static struct work rebuilt_between(const struct thinning *before, const struct thinning *after,
                                   struct log_point from, struct log_point to)
{
    struct work rebuilt = {0};
    while (from.offset < to.offset) {
        struct band band = first_band(after, from, to);
        struct work written = written_between(from, band.until);
        double had =
            (double)left_between(before, from, band.until).records / (double)written.records;
        double kept = fmin(band.kept_share, had), lost = had - kept;
        add_shares(&rebuilt, written,
                   1 - share_without(written, kept) - share_without(written, lost) +
                       share_without(written, had),
                   kept * (1 - pow(1 - lost, records_per_batch(written) - 1)));
        from = band.until;
    }
    return rebuilt;
}

static struct work uncompressed(const struct record_log *log, struct work work)
{
    work.bytes += llround((double)work.bytes * (double)log->bytes_saved /
                          (double)greatest(log->end.bytes, 1));
    return work;
}

typedef double codec_cost_fn(const struct compression_spec *compression, int64_t plain_bytes);

static double total_ns(codec_cost_fn *cost, const struct compression_spec *codec, struct work plain)
{
    return (double)plain.batches * cost(codec, plain.bytes / greatest(plain.batches, 1));
}

/* Where producers differ in their codecs, the log's own total says how much of the work is real. */
static double codec_ns(const struct broker *broker, const struct replica *replica,
                       codec_cost_fn *cost, struct work plain)
{
    const struct record_log *log = replica->log;
    const struct compression_spec *codec =
        topic_of(broker->metadata, replica->partition)->compaction->codec;
    if (!codec)
        return 0;
    struct work whole = uncompressed(log, written_between((struct log_point){0}, log->end));
    return total_ns(cost, codec, plain) * log->decompress_ns /
           total_ns(decompress_ns, codec, whole) / broker->spec->host.cpu_speed;
}

/* Either pass decodes every record, and looks its key up among that many. */
static double pass_ns(const struct broker *broker, const struct replica *replica,
                      struct work stored, int64_t keys)
{
    const struct unit_costs *costs = &broker->spec->host.costs;
    struct cost cost = costs->read_to_clean;
    if (broker->spec->cleaner_record_ns != CLEANER_RECORD_AS_MEASURED)
        cost.record_ns = (double)broker->spec->cleaner_record_ns;
    else if (keys > CACHED_KEYS)
        cost.record_ns += costs->find_uncached_key.record_ns * (1 - CACHED_KEYS / (double)keys);
    struct work plain = uncompressed(replica->log, stored);
    return cost_ns(&cost, plain) + codec_ns(broker, replica, decompress_ns, plain);
}

struct round_work work_of_round(const struct broker *broker, const struct replica *replica,
                                struct log_point from, struct log_point to,
                                const struct thinning *result)
{
    const struct unit_costs *costs = &broker->spec->host.costs;
    const struct thinning *present = &replica->segments.thinning;
    struct log_point start = replica->segments.start;
    struct work kept = left_between(result, start, to);
    struct work rebuilt = uncompressed(replica->log, rebuilt_between(present, result, start, to));
    return (struct round_work){
        .listing_ns =
            cost_ns(&costs->begin_round, (struct work){.bytes = cleaner_map_bytes(broker->spec)}) +
            pass_ns(broker, replica, left_between(present, from, to),
                    left_between(result, from, to).records),
        .copying_ns = pass_ns(broker, replica, left_between(present, start, to), kept.records) +
                      cost_ns(&costs->rebuild, rebuilt) +
                      codec_ns(broker, replica, compress_ns, rebuilt) +
                      cost_ns(&costs->write_cleaned, kept),
    };
}
