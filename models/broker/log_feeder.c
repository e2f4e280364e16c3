#include "models/broker/log_feeder.h"

#include <math.h>

enum { HISTORY_SEGMENTS = 16, LUMPS_PER_CYCLE = 32 };

static const struct topic_spec *topic_fed(const struct feeder *feeder)
{
    return topic_of(feeder->broker->metadata, feeder->replica.partition)->spec;
}

/* Its records are dated back by min.compaction.lag.ms, which spares the wait for that to pass. */
static struct log_contents contents_of(const struct feeder *feeder, double span_s, int64_t lumps)
{
    const struct log_inflow *inflow = &feeder->inflow;
    int64_t last_ns = feeder->broker->sim->now_ns - topic_fed(feeder)->compaction.min_lag_ns;
    struct log_point from = feeder->log.end, first = feeder->history_end;
    struct log_contents contents = {
        .records =
            first.offset + (int64_t)(inflow->records_per_s * span_s * (double)lumps) - from.offset,
        .bytes = first.bytes + (int64_t)(inflow->bytes_per_s * span_s) * lumps - from.bytes,
        .written = {last_ns - span_ns(span_s), last_ns},
    };
    const struct record_log *real = inflow->replica->log;
    double share = (double)contents.bytes / (double)real->end.bytes;
    contents.plain_bytes = contents.bytes + (int64_t)(share * (double)real->bytes_saved);
    contents.decompress_ns = share * real->decompress_ns;
    contents.batches =
        (int64_t)ceil((double)contents.records * inflow->batches_per_s / inflow->records_per_s);
    contents.batches = least(contents.batches, contents.records);
    return contents;
}

static void feed(void *owner)
{
    struct feeder *feeder = owner;
    struct record_log *log = &feeder->log;
    struct log_contents lump = contents_of(feeder, ns_to_s(feeder->lump_ns), ++feeder->lumps);
    if (lump.records > 0) {
        record_log_append_many(log, feeder->broker->sim, &lump);
        log->high_watermark = log->end;
        segments_append(feeder->broker, &feeder->replica, log->end, lump.bytes);
    }
    sim_after(feeder->broker->sim, feeder->lump_ns, feed, feeder);
}

static void preload(struct feeder *feeder)
{
    const struct topic_spec *topic = topic_fed(feeder);
    const struct log_spec *spec = &topic->log;
    double clean_s = LONG_RUN_S * (1 - topic->compaction.min_dirty_ratio);
    double retained_s = fmin(ns_to_s(spec->retention_ns),
                             (double)spec->retention_bytes / feeder->inflow.bytes_per_s);
    double span_s = fmax(fmin(clean_s, retained_s), 2 / feeder->inflow.records_per_s);
    struct log_contents history = contents_of(feeder, span_s, 1);
    record_log_init(&feeder->log, feeder->broker->sim);
    record_log_preload(&feeder->log, &history, &(struct log_contents){0});
    feeder->history_end = feeder->log.end;
    segments_preload(feeder->broker, &feeder->replica, HISTORY_SEGMENTS);
}

/* A segment is a whole number of lumps, unless a round takes very many. */
static void pace(struct feeder *feeder)
{
    const struct topic_spec *topic = topic_fed(feeder);
    const struct segments *segments = &feeder->replica.segments;
    double bytes_per_s = feeder->inflow.bytes_per_s;
    double due_bytes = dirty_bytes_due(&topic->compaction, (double)segments_clean_bytes(segments));
    double due_s =
        fmin(fmin(due_bytes / bytes_per_s, LONG_RUN_S), ns_to_s(topic->compaction.max_lag_ns));
    double segment_s =
        fmin((double)topic->log.segment_bytes / bytes_per_s, ns_to_s(topic->log.segment_ns));
    feeder->cycle_s = fmin(segment_s * (1 + floor(due_s / segment_s)), LONG_RUN_S);
    /* A cleaner that has rested finds several short cycles' worth. */
    double lump_s = fmin((feeder->cycle_s + ns_to_s(feeder->broker->spec->cleaner_backoff_ns)) /
                             LUMPS_PER_CYCLE,
                         feeder->cycle_s / 4);
    lump_s = lump_s < segment_s ? segment_s / ceil(segment_s / lump_s) : lump_s;
    feeder->lump_ns = span_ns(fmax(lump_s, 1 / bytes_per_s));
}

struct feeder *feeder_new(struct broker *broker, const struct log_inflow *inflow, struct file file)
{
    struct feeder *feeder = SIM_NEW(broker->sim, struct feeder, 1);
    *feeder = (struct feeder){
        .broker = broker,
        .replica = {.partition = inflow->replica->partition,
                    .file = file,
                    .segments = {.spec = inflow->replica->segments.spec, .roll_ns = SIM_NEVER},
                    .log = &feeder->log},
        .inflow = *inflow,
    };
    preload(feeder);
    pace(feeder);
    return feeder;
}

void feeder_start(struct feeder *feeder, double phase)
{
    struct broker *broker = feeder->broker;
    broker->replicas[feeder->replica.partition] = &feeder->replica;
    cleaners_enlist(broker, &feeder->replica);
    sim_after(broker->sim, feeder->lump_ns + span_ns(phase * feeder->cycle_s), feed, feeder);
}
