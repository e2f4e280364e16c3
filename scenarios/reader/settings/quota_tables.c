/* Client quotas. Kafka keeps them in the cluster's metadata, so no properties file sets them. */
#include "scenarios/reader/settings/tables.h"

#define BROKER(field) offsetof(struct broker_fields, field)
#define DEFAULTS(field) offsetof(struct broker_fields, cluster.quota.field)
#define CLIENT(field) offsetof(struct client_fields, quota.field)

static const struct setting broker_quota_rows[] = {
    {.name = "producer_byte_rate",
     .type = &bytes_per_s_type,
     .offset = DEFAULTS(producer_bytes_per_s),
     .is_quota = true,
     .fallback = "unlimited",
     .min = "1",
     .max = "100TB/s",
     .words = unlimited_word,
     .help = "For each producer entry that does not set it."},
    {.name = "consumer_byte_rate",
     .type = &bytes_per_s_type,
     .offset = DEFAULTS(consumer_bytes_per_s),
     .is_quota = true,
     .fallback = "unlimited",
     .min = "1",
     .max = "100TB/s",
     .words = unlimited_word,
     .help = "For each group that does not set it."},
    {.name = "request_percentage",
     .type = &number_type,
     .offset = DEFAULTS(request_percentage),
     .is_quota = true,
     .fallback = "unlimited",
     .min = "0.001",
     .max = "1000000",
     .words = unlimited_word,
     .help = "For each client entry that does not set it."},
    {.name = "quota.window.num",
     .type = &count_type,
     .offset = BROKER(spec.quota_window_count),
     .fallback = "11",
     .min = "2",
     .max = "64",
     .help = "The samples over which a client's rate is measured."},
    {.name = "quota.window.size.seconds",
     .type = &seconds_type,
     .offset = BROKER(spec.quota_window_ns),
     .fallback = "1",
     .min = "1",
     .max = "86400",
     .help = "The length of a sample, and the longest delay for request_percentage."},
};
const struct setting_table broker_quota_table = KAFKA_TABLE(broker_quota_rows);

static const struct setting producer_quota_rows[] = {
    {.name = "producer_byte_rate",
     .type = &bytes_per_s_type,
     .offset = CLIENT(producer_bytes_per_s),
     .derived = "the brokers'",
     .min = "1",
     .max = "100TB/s",
     .words = unlimited_word,
     .help = "What its instances together may send to each broker."},
};
const struct setting_table producer_quota_table = SCENARIO_TABLE(producer_quota_rows);

static const struct setting consumer_quota_rows[] = {
    {.name = "consumer_byte_rate",
     .type = &bytes_per_s_type,
     .offset = CLIENT(consumer_bytes_per_s),
     .derived = "the brokers'",
     .min = "1",
     .max = "100TB/s",
     .words = unlimited_word,
     .help = "What its members together may fetch from each broker."},
};
const struct setting_table consumer_quota_table = SCENARIO_TABLE(consumer_quota_rows);

static const struct setting client_quota_rows[] = {
    {.name = "request_percentage",
     .type = &number_type,
     .offset = CLIENT(request_percentage),
     .derived = "the brokers'",
     .min = "0.001",
     .max = "1000000",
     .words = unlimited_word,
     .help = "The time of each broker's threads that its instances together may take. 100 is one "
             "thread."},
};
const struct setting_table client_quota_table = SCENARIO_TABLE(client_quota_rows);
