#pragma once

#include "scenarios/reader/settings/fields.h"

/* Kafka keeps most sizes and times in a Java int. */
#define JAVA_LONG_MAX "9223372036854775807"
#define JAVA_INT_MAX "2147483647"
#define LONGEST_RUN "366d"
#define PERF_TEST_COLD_START_NS (5 * NS_PER_S)

extern const struct word never_word[], unlimited_word[], autotuned_word[], codec_words[];
extern const struct word protocol_words[];

/* Settings that are read. */
extern const struct setting_table scenario_table, network_table, link_table, event_table;
extern const struct setting_table host_table, sysctl_table, client_table, client_kafka_table;
extern const struct word unknown_price_word[];
extern const struct setting_table machine_table, volume_table;
extern const struct setting_table broker_system_table, client_system_table;
extern const struct setting_table broker_table, broker_kafka_table, cluster_kafka_table;
extern const struct setting_table topic_table, topic_kafka_table;
extern const struct word longest_word[];
extern const struct setting_table broker_log_table, topic_log_table;
extern const struct setting_table broker_transaction_table, broker_compaction_table,
    topic_compaction_table;
extern const struct setting_table broker_failure_table, broker_failure_kafka_table;
extern const struct setting_table broker_quota_table, client_quota_table;
extern const struct setting_table producer_quota_table, consumer_quota_table;
extern const struct setting_table producer_codec_table, broker_codec_table, topic_codec_table;
extern const struct setting_table codec_level_table;
extern const struct setting_table producer_table, producer_kafka_table;
extern const struct setting_table librdkafka_producer_table, librdkafka_consumer_table,
    librdkafka_names;
extern const struct setting_table consumer_table, consumer_kafka_table;

/* Kafka's other settings, known by name only. */
extern const struct setting_table common_names, client_names, producer_names, consumer_names;
extern const struct setting_table broker_names, broker_feature_names, topic_names;
