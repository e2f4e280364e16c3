/* The settings that choose a codec, for producers, brokers and topics. */
#include "scenarios/reader/settings/tables.h"

#define CODEC(field) offsetof(struct codec_fields, field)

/* In the order of enum codec. */
const struct word codec_words[] = {
    {.text = "none", .value = CODEC_NONE},     {.text = "gzip", .value = CODEC_GZIP},
    {.text = "snappy", .value = CODEC_SNAPPY}, {.text = "lz4", .value = CODEC_LZ4},
    {.text = "zstd", .value = CODEC_ZSTD},     {0},
};

static const struct word log_codec_words[] = {
    {.text = "producer", .value = CODEC_OF_PRODUCER},
    {.text = "uncompressed", .value = CODEC_NONE},
    {.text = "gzip", .value = CODEC_GZIP},
    {.text = "snappy", .value = CODEC_SNAPPY},
    {.text = "lz4", .value = CODEC_LZ4},
    {.text = "zstd", .value = CODEC_ZSTD},
    {0},
};

static const struct setting producer_codec_rows[] = {
    {.name = "compression.type",
     .type = &choice_type,
     .offset = CODEC(codec),
     .fallback = "none",
     .words = codec_words,
     .help = "Compresses each batch."},
};
const struct setting_table producer_codec_table = KAFKA_TABLE(producer_codec_rows);

static const struct setting broker_codec_rows[] = {
    {.name = "compression.type",
     .type = &choice_type,
     .offset = CODEC(codec),
     .fallback = "producer",
     .words = log_codec_words,
     .help = "For topics that do not set it, as are the three levels."},
};
const struct setting_table broker_codec_table = KAFKA_TABLE(broker_codec_rows);

static const struct setting topic_codec_rows[] = {
    {.name = "compression.type",
     .type = &choice_type,
     .offset = CODEC(codec),
     .derived = "the brokers', as are the levels",
     .words = log_codec_words,
     .help = "Leaders re-encode a batch that comes with another codec."},
};
const struct setting_table topic_codec_table = KAFKA_TABLE(topic_codec_rows);

static const struct word gzip_default_word[] = {{.text = "-1", .value = -1}, {0}};

static const struct setting codec_level_rows[] = {
    {.name = "compression.gzip.level",
     .type = &count_type,
     .offset = CODEC(gzip_level),
     .fallback = "-1",
     .min = "1",
     .max = "9",
     .words = gzip_default_word,
     .since = KAFKA_VERSION(3, 8),
     .help = "Trades CPU for size. -1 is 6."},
    {.name = "compression.lz4.level",
     .type = &count_type,
     .offset = CODEC(lz4_level),
     .fallback = "9",
     .min = "1",
     .max = "17",
     .since = KAFKA_VERSION(3, 8),
     .help = "Trades CPU for size."},
    {.name = "compression.zstd.level",
     .type = &count_type,
     .offset = CODEC(zstd_level),
     .fallback = "3",
     .min = "-131072",
     .max = "22",
     .since = KAFKA_VERSION(3, 8),
     .help = "Trades CPU for size."},
};
const struct setting_table codec_level_table = KAFKA_TABLE(codec_level_rows);
