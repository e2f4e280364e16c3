/* The settings of compaction: a topic's own, and the brokers'. */
#include "scenarios/reader/settings/tables.h"

#define BROKER(field) offsetof(struct broker_fields, field)
#define TOPIC(field) offsetof(struct topic_fields, spec.compaction.field)

#define JAVA_DOUBLE_MAX "1.7976931348623157E308"

static const struct word fastest_word[] = {{.text = JAVA_DOUBLE_MAX, .value = 0}, {0}};

static const struct setting topic_rows[] = {
    {.name = "min.cleanable.dirty.ratio",
     .type = &number_type,
     .offset = TOPIC(min_dirty_ratio),
     .derived = "the brokers' log.cleaner.min.cleanable.ratio",
     .max = "1",
     .help = "A log is compacted once more than this share of its closed segments has not been."},
    {.name = "min.compaction.lag.ms",
     .type = &milliseconds_type,
     .offset = TOPIC(min_lag_ns),
     .derived = "the brokers' log.cleaner.min.compaction.lag.ms",
     .help = "A segment with a younger record is not compacted."},
    {.name = "max.compaction.lag.ms",
     .type = &milliseconds_type,
     .offset = TOPIC(max_lag_ns),
     .derived = "the brokers' log.cleaner.max.compaction.lag.ms",
     .min = "1",
     .words = longest_word,
     .help = "At this age, a record's segment rolls and is compacted whatever the dirty share."},
};
const struct setting_table topic_compaction_table = KAFKA_TABLE(topic_rows);

static const struct setting broker_rows[] = {
    {.name = "log.cleaner.min.cleanable.ratio",
     .type = &number_type,
     .offset = BROKER(cluster.log.compaction.min_dirty_ratio),
     .fallback = "0.5",
     .max = "1",
     .help = "For topics that do not set min.cleanable.dirty.ratio."},
    {.name = "log.cleaner.min.compaction.lag.ms",
     .type = &milliseconds_type,
     .offset = BROKER(cluster.log.compaction.min_lag_ns),
     .fallback = "0",
     .help = "For topics that do not set min.compaction.lag.ms."},
    {.name = "log.cleaner.max.compaction.lag.ms",
     .type = &milliseconds_type,
     .offset = BROKER(cluster.log.compaction.max_lag_ns),
     .fallback = JAVA_LONG_MAX,
     .min = "1",
     .words = longest_word,
     .help = "For topics that do not set max.compaction.lag.ms."},
    {.name = "log.cleaner.enable",
     .type = &boolean_type,
     .offset = BROKER(cleaner_enabled),
     .fallback = "true",
     .help = "Without the cleaner, nothing is compacted."},
    {.name = "log.cleaner.threads",
     .type = &count_type,
     .offset = BROKER(spec.cleaner_count),
     .fallback = "1",
     .max = "1024",
     .help = "Each compacts one log at a time."},
    {.name = "log.cleaner.backoff.ms",
     .type = &milliseconds_type,
     .offset = BROKER(spec.cleaner_backoff_ns),
     .fallback = "15000",
     .min = "1",
     .help = "A cleaner's rest when no log is due."},
    {.name = "log.cleaner.io.max.bytes.per.second",
     .type = &bytes_per_s_type,
     .offset = BROKER(spec.cleaner_bytes_per_s),
     .fallback = JAVA_DOUBLE_MAX,
     .min = "1",
     .words = fastest_word,
     .help = "Caps the cleaners' reads and writes together."},
};
const struct setting_table broker_compaction_table = KAFKA_TABLE(broker_rows);
