/* For writing the rows of metrics[]. */
#pragma once

#include "models/observer/metrics.h"

enum {
    CLUSTER = 1 << SCOPE_CLUSTER,
    BROKER = 1 << SCOPE_BROKER,
    DISK = 1 << SCOPE_DISK,
    TOPIC = 1 << SCOPE_TOPIC,
    PARTITION = 1 << SCOPE_PARTITION,
    PRODUCER = 1 << SCOPE_PRODUCER,
    GROUP = 1 << SCOPE_GROUP,
    CONSUMER = 1 << SCOPE_CONSUMER,
    GROUP_PARTITION = 1 << SCOPE_GROUP_PARTITION,
    ROUTE = 1 << SCOPE_ROUTE,
    MEMBERS = GROUP | CONSUMER,
    WRITERS = CLUSTER | TOPIC | PRODUCER,
    READERS = CLUSTER | TOPIC | GROUP,
};

#define PRODUCER_JMX(name) "kafka.producer:type=producer-metrics,client-id={client-id}," name
#define CONSUMER_JMX(type, name) \
    "kafka.consumer:type=consumer-" type "-metrics,client-id={client-id}," name
#define SERVER_JMX(type, name) "kafka.server:type=" type ",name=" name
#define REQUEST_JMX(name, request) \
    "kafka.network:type=RequestMetrics,name=" name ",request=" request

#define CONTROLLER_JMX(name) "kafka.controller:type=KafkaController,name=" name

#define SECONDS(name, formula, source, ...) \
    {name, "s", CLUSTER, PREFER_LOWER, formula, source, .factor = 1e-9, .meaning = __VA_ARGS__}

#define COST(part, source, text)    \
    {"cost_" part "_usd_per_month", \
     "USD/month",                   \
     CLUSTER,                       \
     PREFER_LOWER,                  \
     FORMULA_AMOUNT,                \
     source,                        \
     .factor = 1e-6,                \
     .meaning = (text)}

#define ERROR_COUNTER(name, error)                                 \
    {"errors_" name,                                               \
     "errors",                                                     \
     CLUSTER | BROKER,                                             \
     PREFER_LOWER,                                                 \
     FORMULA_COUNT,                                                \
     COUNTER_OF(ERROR_##error),                                    \
     .meaning = "Answers with " #error ", one for each partition", \
     .jmx_name = "kafka.network:type=RequestMetrics,name=ErrorsPerSec,request=*,error=" #error}

#define QUANTILE(name, scopes, latency, share, text) \
    {name,                                           \
     "ms",                                           \
     scopes,                                         \
     PREFER_LOWER,                                   \
     FORMULA_QUANTILE,                               \
     latency,                                        \
     .quantile = (share),                            \
     .meaning = (text)}

#define LATENCY(prefix, scopes, latency, span)                                                  \
    {prefix "_avg_ms",                                                                          \
     "ms",                                                                                      \
     scopes,                                                                                    \
     PREFER_LOWER,                                                                              \
     FORMULA_MEAN,                                                                              \
     latency,                                                                                   \
     .meaning = "Mean time " span},                                                             \
        QUANTILE(prefix "_p50_ms", scopes, latency, 0.5, "Median time " span),                  \
        QUANTILE(prefix "_p99_ms", scopes, latency, 0.99, "99th percentile of the time " span), \
        QUANTILE(prefix "_p999_ms", scopes, latency, 0.999,                                     \
                 "99.9th percentile of the time " span),                                        \
        QUANTILE(prefix "_max_ms", scopes, latency, 1, "Longest time " span)

#define PHASE(prefix, kind, phase, text, jmx)                                            \
    {prefix "_time_avg_ms",                                                              \
     "ms",                                                                               \
     CLUSTER | BROKER,                                                                   \
     PREFER_NEITHER,                                                                     \
     FORMULA_MEAN,                                                                       \
     LATENCY_##kind##_PHASES + (int)(phase),                                             \
     .meaning = "Mean " text,                                                            \
     .jmx_name = (jmx)},                                                                 \
    {                                                                                    \
        prefix "_time_p99_ms", "ms", CLUSTER | BROKER, PREFER_NEITHER, FORMULA_QUANTILE, \
            LATENCY_##kind##_PHASES + (int)(phase), .quantile = 0.99,                    \
            .meaning = "99th percentile of the " text, .jmx_name = (jmx)                 \
    }

#define PHASES(prefix, kind, what, type)                                                       \
    PHASE(prefix "_request_queue", kind, PHASE_REQUEST_QUEUE,                                  \
          "wait of " what " for an I/O thread", REQUEST_JMX("RequestQueueTimeMs", type)),      \
        PHASE(prefix "_local", kind, PHASE_LOCAL, "time of " what " on an I/O thread",         \
              REQUEST_JMX("LocalTimeMs", type)),                                               \
        PHASE(prefix "_remote", kind, PHASE_REMOTE, "time of " what " in purgatory",           \
              REQUEST_JMX("RemoteTimeMs", type)),                                              \
        PHASE(prefix "_response_queue", kind, PHASE_RESPONSE_QUEUE,                            \
              "wait of the response to " what " for its network thread",                       \
              REQUEST_JMX("ResponseQueueTimeMs", type)),                                       \
        PHASE(prefix "_response_send", kind, PHASE_RESPONSE_SEND,                              \
              "time to write the response to " what, REQUEST_JMX("ResponseSendTimeMs", type)), \
        PHASE(prefix "_total", kind, PHASE_TOTAL, "sum of the five phases of " what,           \
              REQUEST_JMX("TotalTimeMs", type))
