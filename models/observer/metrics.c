#include "models/observer/metrics.h"

#include <glib.h>

const char *const scope_names[SCOPE_COUNT] = {"cluster",         "broker",   "disk",  "topic",
                                              "partition",       "producer", "group", "consumer",
                                              "group_partition", "route"};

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

#define SECONDS(name, formula, source, text) \
    {name, "s", CLUSTER, PREFER_LOWER, formula, source, .factor = 1e-9, .meaning = (text)}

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

const struct metric metrics[] = {
    /* Throughput */
    {"offered_records_per_s", "records/s", WRITERS, PREFER_NEITHER, FORMULA_RATE, OFFERED_RECORDS,
     .meaning = "Records that applications wanted to send"},
    {"offered_bytes_per_s", "bytes/s", WRITERS, PREFER_NEITHER, FORMULA_RATE, OFFERED_BYTES,
     .meaning = "Their keys and values"},
    {"produced_records_per_s", "records/s", WRITERS | BROKER | PARTITION, PREFER_HIGHER,
     FORMULA_RATE, PRODUCED_RECORDS, .meaning = "Records acknowledged"},
    {"produced_bytes_per_s", "bytes/s", WRITERS | BROKER | PARTITION, PREFER_HIGHER, FORMULA_RATE,
     PRODUCED_BYTES, .meaning = "Keys and values acknowledged"},
    {"consumed_records_per_s", "records/s", READERS | BROKER | PARTITION | CONSUMER, PREFER_HIGHER,
     FORMULA_RATE, CONSUMED_RECORDS,
     .meaning = "Records handed to applications, over all groups, repeats included",
     .jmx_name = CONSUMER_JMX("fetch-manager", "records-consumed-rate")},
    {"consumed_bytes_per_s", "bytes/s", READERS | BROKER | PARTITION | CONSUMER, PREFER_HIGHER,
     FORMULA_RATE, CONSUMED_BYTES, .meaning = "Keys and values handed to applications",
     .jmx_name = CONSUMER_JMX("fetch-manager", "bytes-consumed-rate")},

    /* Latency */
    LATENCY("produce_latency", WRITERS, LATENCY_PRODUCE,
            "from wanting to send to the acknowledgement"),
    LATENCY("send_latency", WRITERS, LATENCY_SEND, "from calling send to the acknowledgement"),
    LATENCY("e2e_latency", READERS, LATENCY_E2E,
            "from the first producer's wanting to send to the return of poll"),
    {"produce_stall_max_ms", "ms", CLUSTER | TOPIC, PREFER_LOWER, FORMULA_PEAK,
     PEAK_PRODUCE_STALL_NS,
     .meaning = "Longest that a partition had records waiting and none acknowledged"},
    {"transaction_stall_max_ms", "ms", CLUSTER | TOPIC, PREFER_LOWER, FORMULA_PEAK,
     PEAK_UNSTABLE_NS,
     .meaning = "Longest that an open transaction held a partition's last stable offset still"},
    {"consume_stall_max_ms", "ms", READERS, PREFER_LOWER, FORMULA_PEAK, PEAK_CONSUME_STALL_NS,
     .meaning = "Longest that a partition had records waiting and none delivered. Those that a "
                "broker's fault holds up wait from their sending"},

    /* The ledger */
    {"records_offered", "records", WRITERS, PREFER_NEITHER, FORMULA_TOTAL, OFFERED_RECORDS,
     .meaning = "Wanted in the whole run: acked + failed + refused + pending"},
    {"records_acked", "records", WRITERS, PREFER_HIGHER, FORMULA_TOTAL, PRODUCED_RECORDS,
     .meaning = "Acknowledged; with acks=0, written to the socket"},
    {"records_failed", "records", WRITERS, PREFER_LOWER, FORMULA_TOTAL, FAILED_RECORDS,
     .meaning = "Accepted by send, then given up"},
    {"records_refused", "records", WRITERS, PREFER_LOWER, FORMULA_TOTAL, REFUSED_RECORDS,
     .meaning = "Turned down by send: too large, blocked past max.block.ms, or unsent at an exit"},
    {"records_pending", "records", WRITERS, PREFER_LOWER, FORMULA_LEVEL, PENDING_RECORDS,
     .meaning = "Wanted and not yet settled at the end: unsent, buffered or in flight"},
    {"records_resent", "records", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_TOTAL, RESENT_RECORDS,
     .meaning = "Given up by the producer, and sent again by the application"},
    {"records_lost", "records", CLUSTER | TOPIC, PREFER_LOWER, FORMULA_TOTAL, LOST_RECORDS,
     .meaning = "Acknowledged, then absent from the log"},
    {"records_duplicated", "records", CLUSTER | TOPIC, PREFER_LOWER, FORMULA_TOTAL,
     DUPLICATED_RECORDS, .meaning = "In the log twice"},
    {"records_reordered", "records", CLUSTER | TOPIC, PREFER_LOWER, FORMULA_TOTAL,
     REORDERED_RECORDS, .meaning = "In the log out of their producer's order"},
    {"records_processed", "records", READERS, PREFER_HIGHER, FORMULA_TOTAL, PROCESSED_RECORDS,
     .meaning = "Finished by a group's application, each counted once"},
    {"records_reprocessed", "records", READERS, PREFER_LOWER, FORMULA_TOTAL, REPROCESSED_RECORDS,
     .meaning = "Handed to a group again"},
    {"records_expired_unread", "records", READERS, PREFER_LOWER, FORMULA_TOTAL, EXPIRED_RECORDS,
     .meaning = "Deleted by retention before a group had read them"},
    {"records_aborted", "records", CLUSTER | TOPIC, PREFER_LOWER, FORMULA_TOTAL, ABORTED_RECORDS,
     .meaning = "In the log, but in a transaction that was aborted"},
    {"records_skipped", "records", READERS, PREFER_LOWER, FORMULA_TOTAL, SKIPPED_RECORDS,
     .meaning = "Never processed, but passed over by an offset reset or a commit"},

    /* Backlogs */
    {"lag_max_records", "records", READERS, PREFER_LOWER, FORMULA_PEAK, PEAK_LAG_RECORDS,
     .meaning = "Peak of high watermark less committed offset, summed over partitions"},
    {"lag_end_records", "records", READERS | PARTITION | CONSUMER | GROUP_PARTITION, PREFER_LOWER,
     FORMULA_LEVEL, LAG_RECORDS,
     .meaning = "High watermark less committed offset at the end, as kafka-consumer-groups shows"},
    {"lag_age_end_ms", "ms", READERS | CONSUMER | GROUP_PARTITION, PREFER_LOWER, FORMULA_LEVEL,
     LAG_AGE_NS,
     .meaning = "That lag as a time: how long the oldest uncommitted record has been in the log"},
    {"unread_end_records", "records", READERS | CONSUMER | GROUP_PARTITION, PREFER_LOWER,
     FORMULA_LEVEL, UNREAD_RECORDS,
     .meaning = "Fetched lag: high watermark less the position that poll has reached, at the end"},
    {"unread_age_end_ms", "ms", READERS | CONSUMER | GROUP_PARTITION, PREFER_LOWER, FORMULA_LEVEL,
     UNREAD_AGE_NS, .meaning = "Time that the oldest of those has been in the log"},
    {"catch_up_s", "s", CLUSTER | GROUP, PREFER_LOWER, FORMULA_AMOUNT, CATCH_UP_NS, .factor = 1e-9,
     .meaning = "Length of a group's last spell of being over 2 s behind, with what is left of it. "
                "NULL if it never ends"},
    {"catch_up_left_s", "s", CLUSTER | GROUP, PREFER_LOWER, FORMULA_AMOUNT, CATCH_UP_LEFT_NS,
     .factor = 1e-9,
     .meaning = "The part of that after the run, extrapolated from the pace of the slowest member"},
    {"unreplicated_end_records", "records", CLUSTER | TOPIC | PARTITION, PREFER_LOWER,
     FORMULA_LEVEL, UNREPLICATED_RECORDS,
     .meaning = "Records above the high watermark at the end, which no consumer can see"},
    {"unacked_growth_records_per_s", "records/s", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_GROWTH,
     BACKLOG_UNACKED, .meaning = "Lasting rise of pending records late in the run, else 0"},
    {"unreplicated_growth_records_per_s", "records/s", CLUSTER | TOPIC, PREFER_LOWER,
     FORMULA_GROWTH, BACKLOG_UNREPLICATED,
     .meaning = "Lasting rise of unreplicated records late in the run, else 0"},
    {"unread_growth_records_per_s", "records/s", CLUSTER | GROUP, PREFER_LOWER, FORMULA_GROWTH,
     BACKLOG_UNREAD, .meaning = "Lasting rise of unread records late in the run, else 0"},
    {"lag_growth_records_per_s", "records/s", CLUSTER | GROUP, PREFER_LOWER, FORMULA_GROWTH,
     BACKLOG_UNCOMMITTED, .meaning = "Lasting rise of uncommitted records late in the run, else 0"},

    /* Producers */
    {"batch_size_avg_bytes", "bytes", CLUSTER | PRODUCER, PREFER_NEITHER, FORMULA_RATIO,
     SENT_BATCH_BYTES, SENT_BATCHES, .meaning = "Mean size of a batch as sent",
     .jmx_name = PRODUCER_JMX("batch-size-avg")},
    {"record_queue_time_avg_ms", "ms", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_RATIO,
     BATCH_QUEUE_NS, SENT_BATCHES, .meaning = "Mean time from a batch's creation to its sending",
     .jmx_name = PRODUCER_JMX("record-queue-time-avg")},
    {"request_latency_avg_ms", "ms", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_RATIO,
     PRODUCE_RESPONSE_NS, PRODUCE_RESPONSES,
     .meaning = "Mean time from a produce request to its response",
     .jmx_name = PRODUCER_JMX("request-latency-avg")},
    {"request_latency_max_ms", "ms", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_PEAK,
     PEAK_PRODUCE_RESPONSE_NS, .meaning = "Longest time from a produce request to its response",
     .jmx_name = PRODUCER_JMX("request-latency-max")},
    {"produce_requests_per_s", "requests/s", CLUSTER | BROKER | PRODUCER, PREFER_LOWER,
     FORMULA_RATE, PRODUCE_REQUESTS, .meaning = "Produce requests completed",
     .jmx_name = REQUEST_JMX("RequestsPerSec", "Produce")},
    {"producer_requests_per_s", "requests/s", PRODUCER, PREFER_LOWER, FORMULA_RATE,
     PRODUCE_REQUESTS, .meaning = "The same, under the producer's own name for it",
     .jmx_name = PRODUCER_JMX("request-rate")},
    {"request_timeouts", "requests", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_COUNT,
     REQUEST_TIMEOUTS,
     .meaning = "Connections closed because a request outlasted request.timeout.ms"},
    {"transactions_per_s", "transactions/s", CLUSTER | PRODUCER, PREFER_NEITHER, FORMULA_RATE,
     TRANSACTIONS, .meaning = "Transactions committed"},
    {"transaction_commit_avg_ms", "ms", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_RATIO,
     TRANSACTION_COMMIT_NS, TRANSACTIONS,
     .meaning = "Mean time in commitTransaction, in which nothing is sent anew"},
    {"sent_records_per_s", "records/s", CLUSTER | PRODUCER, PREFER_NEITHER, FORMULA_RATE,
     SENT_RECORDS, .meaning = "Records put in produce requests, retries included",
     .jmx_name = PRODUCER_JMX("record-send-rate")},
    {"retried_records_per_s", "records/s", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_RATE,
     RETRIED_RECORDS, .meaning = "Records queued again after a retriable failure",
     .jmx_name = PRODUCER_JMX("record-retry-rate")},
    {"failed_records_per_s", "records/s", WRITERS, PREFER_LOWER, FORMULA_RATE, FAILED_RECORDS,
     .meaning = "Records accepted by send, then given up",
     .jmx_name = PRODUCER_JMX("record-error-rate")},
    {"batch_splits_per_s", "batches/s", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_RATE,
     BATCH_SPLITS, .meaning = "Batches split because a broker found them too large",
     .jmx_name = PRODUCER_JMX("batch-split-rate")},
    {"compression_rate_avg", "ratio", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_RATIO,
     COMPRESSION_MILLIONTHS, WEIGHED_MILLIONTHS,
     .meaning = "Mean over batches of their records' compressed size over their plain size",
     .jmx_name = PRODUCER_JMX("compression-rate-avg")},
    {"buffer_available_bytes", "bytes", PRODUCER, PREFER_HIGHER, FORMULA_LEVEL,
     BUFFER_AVAILABLE_BYTES,
     .meaning = "Free buffer.memory at the end, in the instance that has least",
     .jmx_name = PRODUCER_JMX("buffer-available-bytes")},
    {"buffer_wait_ratio", "ratio", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_BUSIEST,
     RESOURCE_BUFFER_WAIT,
     .meaning = "Share of time that send waited for buffer.memory, in the worst instance",
     .jmx_name = PRODUCER_JMX("bufferpool-wait-ratio")},
    {"sending_thread_busy", "ratio", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_BUSIEST,
     RESOURCE_SENDING_THREAD, .meaning = "Load that send puts on the busiest application thread"},
    {"sender_thread_busy", "ratio", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_BUSIEST,
     RESOURCE_SENDER_THREAD, .meaning = "Load of the busiest producer's I/O thread"},

    /* Consumers */
    {"fetch_requests_per_s", "requests/s", CLUSTER | BROKER | GROUP | CONSUMER, PREFER_LOWER,
     FORMULA_RATE, FETCH_REQUESTS, .meaning = "Consumers' fetches completed, empty ones included",
     .jmx_name = REQUEST_JMX("RequestsPerSec", "FetchConsumer")},
    {"fetch_size_avg_bytes", "bytes", CLUSTER | GROUP | CONSUMER, PREFER_NEITHER, FORMULA_RATIO,
     FETCHED_BYTES, FETCH_REQUESTS, .meaning = "Mean record bytes in a consumer's fetch",
     .jmx_name = CONSUMER_JMX("fetch-manager", "fetch-size-avg")},
    {"fetch_responses_per_s", "responses/s", MEMBERS, PREFER_NEITHER, FORMULA_RATE, FETCH_REQUESTS,
     .meaning = "Fetch responses read, from all brokers",
     .jmx_name = CONSUMER_JMX("fetch-manager", "fetch-rate")},
    {"fetch_latency_avg_ms", "ms", MEMBERS, PREFER_NEITHER, FORMULA_RATIO, FETCH_RESPONSE_NS,
     FETCH_REQUESTS,
     .meaning = "Mean time from a fetch to the reading of its response, with waits for records",
     .jmx_name = CONSUMER_JMX("fetch-manager", "fetch-latency-avg")},
    {"consumer_throttle_time_avg_ms", "ms", MEMBERS, PREFER_LOWER, FORMULA_RATIO, FETCH_THROTTLE_NS,
     FETCH_REQUESTS, .meaning = "Mean delay that fetch responses report for a quota",
     .jmx_name = CONSUMER_JMX("fetch-manager", "fetch-throttle-time-avg")},
    {"client_lag_records", "records", GROUP_PARTITION, PREFER_LOWER, FORMULA_LEVEL,
     CLIENT_LAG_RECORDS,
     .meaning = "The last end that the owner saw, less its position; stale between polls",
     .jmx_name = CONSUMER_JMX("fetch-manager", "topic={topic},partition={partition},records-lag")},
    {"client_lag_max_records", "records", MEMBERS, PREFER_LOWER, FORMULA_PEAK,
     PEAK_CLIENT_LAG_RECORDS, .meaning = "The highest of those on any partition",
     .jmx_name = CONSUMER_JMX("fetch-manager", "records-lag-max")},
    {"lead_min_records", "records", MEMBERS, PREFER_HIGHER, FORMULA_TROUGH, TROUGH_LEAD_RECORDS,
     .meaning = "Least position above a log's start; near 0, retention is about to pass it",
     .jmx_name = CONSUMER_JMX("fetch-manager", "records-lead-min")},
    {"committed_offset", "offset", GROUP_PARTITION, PREFER_NEITHER, FORMULA_LEVEL, COMMITTED_OFFSET,
     .meaning = "The next offset that a new owner would read"},
    {"owner_number", "member", GROUP_PARTITION, PREFER_NEITHER, FORMULA_LEVEL, OWNER_NUMBER,
     .meaning = "The member that holds the partition at the end, as in GROUP-2; 0 for none"},
    {"failed_commits", "commits", CLUSTER | MEMBERS, PREFER_LOWER, FORMULA_COUNT, FAILED_COMMITS,
     .meaning = "Commits refused by the coordinator or, during a rebalance, by the client"},
    {"commits_per_s", "commits/s", CLUSTER | GROUP, PREFER_NEITHER, FORMULA_RATE, COMMITS,
     .meaning = "Offset commits stored", .jmx_name = CONSUMER_JMX("coordinator", "commit-rate")},
    {"commit_latency_avg_ms", "ms", CLUSTER | MEMBERS, PREFER_LOWER, FORMULA_RATIO,
     COMMIT_RESPONSE_NS, COMMIT_RESPONSES,
     .meaning = "Mean time from making a commit to its answer",
     .jmx_name = CONSUMER_JMX("coordinator", "commit-latency-avg")},
    {"rebalances", "rebalances", CLUSTER | GROUP, PREFER_LOWER, FORMULA_COUNT, REBALANCES,
     .meaning = "Rebalances completed"},
    {"group_rebalances_per_s", "rebalances/s", BROKER, PREFER_LOWER, FORMULA_RATE, REBALANCES,
     .meaning = "Rebalances completed by this broker's coordinator",
     .jmx_name = "kafka.server:type=group-coordinator-metrics,group-completed-rebalance-rate"},
    {"rebalancing_end_ms", "ms", GROUP, PREFER_LOWER, FORMULA_LEVEL, REBALANCING_NS,
     .meaning = "Age of a rebalance that is still under way at the end; 0 for none"},
    {"moved_partitions", "partitions", CLUSTER | GROUP, PREFER_LOWER, FORMULA_COUNT,
     MOVED_PARTITIONS, .meaning = "Times that a partition went to another member than its last"},
    {"paused_partition_s", "partition-seconds", CLUSTER | GROUP, PREFER_LOWER, FORMULA_COUNT,
     PAUSED_PARTITION_MS, .factor = 0.001,
     .meaning = "Time from an owner's last read of a partition that it gives up or loses, until "
                "the next can read"},
    {"joins_per_s", "joins/s", MEMBERS, PREFER_LOWER, FORMULA_RATE, JOINS,
     .meaning = "JoinGroup requests that succeeded",
     .jmx_name = CONSUMER_JMX("coordinator", "join-rate")},
    {"join_time_avg_ms", "ms", MEMBERS, PREFER_LOWER, FORMULA_RATIO, JOIN_NS, JOINS,
     .meaning = "Mean time of a JoinGroup, with the wait for the slowest member",
     .jmx_name = CONSUMER_JMX("coordinator", "join-time-avg")},
    {"join_time_max_ms", "ms", MEMBERS, PREFER_LOWER, FORMULA_PEAK, PEAK_JOIN_NS,
     .meaning = "Longest time of a JoinGroup",
     .jmx_name = CONSUMER_JMX("coordinator", "join-time-max")},
    {"syncs_per_s", "syncs/s", MEMBERS, PREFER_LOWER, FORMULA_RATE, SYNCS,
     .meaning = "SyncGroup requests that succeeded",
     .jmx_name = CONSUMER_JMX("coordinator", "sync-rate")},
    {"sync_time_avg_ms", "ms", MEMBERS, PREFER_LOWER, FORMULA_RATIO, SYNC_NS, SYNCS,
     .meaning = "Mean time of a SyncGroup, with the wait for the assignment",
     .jmx_name = CONSUMER_JMX("coordinator", "sync-time-avg")},
    {"sync_time_max_ms", "ms", MEMBERS, PREFER_LOWER, FORMULA_PEAK, PEAK_SYNC_NS,
     .meaning = "Longest time of a SyncGroup",
     .jmx_name = CONSUMER_JMX("coordinator", "sync-time-max")},
    {"member_rebalances_per_h", "rebalances/h", CONSUMER, PREFER_LOWER, FORMULA_RATE,
     MEMBER_REBALANCES, .factor = 3600, .meaning = "Rebalances that the member completed",
     .jmx_name = CONSUMER_JMX("coordinator", "rebalance-rate-per-hour")},
    {"rebalance_latency_avg_ms", "ms", MEMBERS, PREFER_LOWER, FORMULA_RATIO, MEMBER_REBALANCE_NS,
     MEMBER_REBALANCES,
     .meaning = "Mean time from a member's first JoinGroup, or new assignment, until it is done",
     .jmx_name = CONSUMER_JMX("coordinator", "rebalance-latency-avg")},
    {"poll_interval_max_ms", "ms", MEMBERS, PREFER_LOWER, FORMULA_PEAK, PEAK_POLL_INTERVAL_NS,
     .meaning = "Longest time between the starts of two polls, whose timeout is 100 ms",
     .jmx_name =
         "kafka.consumer:type=consumer-metrics,client-id={client-id},time-between-poll-max"},
    {"poll_idle_ratio_avg", "ratio", MEMBERS, PREFER_NEITHER, FORMULA_RATIO, POLL_IDLE_MILLIONTHS,
     POLL_MILLIONTHS,
     .meaning = "Kafka's measure of time in poll: near 0 if processing dominates, 0.5 if idle",
     .jmx_name = "kafka.consumer:type=consumer-metrics,client-id={client-id},poll-idle-ratio-avg"},
    {"workers_busy", "ratio", CLUSTER | MEMBERS, PREFER_LOWER, FORMULA_BUSIEST, RESOURCE_WORKERS,
     .meaning = "Load of the busiest member's workers"},
    {"live_consumers", "members", CLUSTER | GROUP, PREFER_NEITHER, FORMULA_LEVEL, LIVE_CONSUMERS,
     .meaning = "Consumer processes alive at the end"},
    {"idle_consumers", "members", CLUSTER | GROUP, PREFER_LOWER, FORMULA_LEVEL, IDLE_CONSUMERS,
     .meaning = "Of those, the ones with no partition"},
    {"assigned_partitions", "partitions", GROUP | CONSUMER, PREFER_NEITHER, FORMULA_LEVEL,
     ASSIGNED_PARTITIONS, .meaning = "Partitions held by live members at the end",
     .jmx_name = CONSUMER_JMX("coordinator", "assigned-partitions")},
    {"poll_loop_busy", "ratio", CLUSTER | GROUP | CONSUMER, PREFER_LOWER, FORMULA_BUSIEST,
     RESOURCE_POLL_LOOP,
     .meaning = "Share of time that the busiest member spent parsing, processing or committing"},

    /* Brokers */
    {"messages_in_per_s", "records/s", CLUSTER | BROKER | TOPIC, PREFER_NEITHER, FORMULA_RATE,
     APPENDED_RECORDS, .meaning = "Records appended as leader",
     .jmx_name = SERVER_JMX("BrokerTopicMetrics", "MessagesInPerSec")},
    {"bytes_in_per_s", "bytes/s", CLUSTER | BROKER | TOPIC, PREFER_NEITHER, FORMULA_RATE,
     APPENDED_BYTES, .meaning = "Batch bytes appended as leader",
     .jmx_name = SERVER_JMX("BrokerTopicMetrics", "BytesInPerSec")},
    {"bytes_out_per_s", "bytes/s", CLUSTER | BROKER | TOPIC, PREFER_NEITHER, FORMULA_RATE,
     BYTES_OUT, .meaning = "Batch bytes sent to consumers",
     .jmx_name = SERVER_JMX("BrokerTopicMetrics", "BytesOutPerSec")},
    {"replication_bytes_in_per_s", "bytes/s", CLUSTER | BROKER, PREFER_NEITHER, FORMULA_RATE,
     REPLICATION_BYTES_IN, .meaning = "Batch bytes appended as follower",
     .jmx_name = SERVER_JMX("BrokerTopicMetrics", "ReplicationBytesInPerSec")},
    {"replication_bytes_out_per_s", "bytes/s", CLUSTER | BROKER, PREFER_NEITHER, FORMULA_RATE,
     REPLICATION_BYTES_OUT, .meaning = "Batch bytes sent to followers",
     .jmx_name = SERVER_JMX("BrokerTopicMetrics", "ReplicationBytesOutPerSec")},
    {"replica_fetch_requests_per_s", "requests/s", CLUSTER | BROKER, PREFER_LOWER, FORMULA_RATE,
     REPLICA_FETCH_REQUESTS, .meaning = "Followers' fetches completed",
     .jmx_name = REQUEST_JMX("RequestsPerSec", "FetchFollower")},
    PHASES("produce", PRODUCE, "a produce request", "Produce"),
    PHASES("fetch", FETCH, "a consumer's fetch", "FetchConsumer"),
    PHASES("replica_fetch", REPLICA_FETCH, "a follower's fetch", "FetchFollower"),
    {"produce_throttle_time_avg_ms", "ms", CLUSTER | BROKER | PRODUCER, PREFER_LOWER, FORMULA_RATIO,
     PRODUCE_THROTTLE_NS, PRODUCE_REQUESTS,
     .meaning = "Mean delay that a quota imposed after a produce request",
     .jmx_name = REQUEST_JMX("ThrottleTimeMs", "Produce")},
    {"fetch_throttle_time_avg_ms", "ms", CLUSTER | BROKER | GROUP, PREFER_LOWER, FORMULA_RATIO,
     FETCH_THROTTLE_NS, FETCH_REQUESTS,
     .meaning = "Mean delay that a quota imposed after a consumer's fetch",
     .jmx_name = REQUEST_JMX("ThrottleTimeMs", "FetchConsumer")},
    {"produce_purgatory_size", "requests", BROKER, PREFER_NEITHER, FORMULA_LEVEL, PARKED_PRODUCES,
     .meaning = "Produce requests waiting for replication at the end",
     .jmx_name =
         SERVER_JMX("DelayedOperationPurgatory", "NumDelayedOperations,delayedOperation=Produce")},
    {"fetch_purgatory_size", "requests", BROKER, PREFER_NEITHER, FORMULA_LEVEL, PARKED_FETCHES,
     .meaning = "Fetches waiting for records at the end",
     .jmx_name =
         SERVER_JMX("DelayedOperationPurgatory", "NumDelayedOperations,delayedOperation=Fetch")},
    {"request_queue_size", "requests", BROKER, PREFER_LOWER, FORMULA_LEVEL, REQUEST_QUEUE_SIZE,
     .meaning = "Requests waiting for an I/O thread at the end",
     .jmx_name = "kafka.network:type=RequestChannel,name=RequestQueueSize"},
    {"network_processor_idle", "ratio", CLUSTER | BROKER, PREFER_HIGHER, FORMULA_IDLE,
     RESOURCE_NETWORK_THREAD,
     .meaning = "Idle share of the network threads; for the cluster, the lowest broker's",
     .jmx_name = "kafka.network:type=SocketServer,name=NetworkProcessorAvgIdlePercent"},
    {"request_handler_idle", "ratio", CLUSTER | BROKER, PREFER_HIGHER, FORMULA_IDLE,
     RESOURCE_REQUEST_HANDLER,
     .meaning = "Idle share of the I/O threads; for the cluster, the lowest broker's",
     .jmx_name = SERVER_JMX("KafkaRequestHandlerPool", "RequestHandlerAvgIdlePercent")},
    {"network_thread_busy", "ratio", CLUSTER | BROKER, PREFER_LOWER, FORMULA_BUSIEST,
     RESOURCE_NETWORK_THREAD, .meaning = "Load of the busiest single network thread"},
    {"replica_fetcher_busy", "ratio", CLUSTER | BROKER, PREFER_LOWER, FORMULA_BUSIEST,
     RESOURCE_REPLICA_FETCHER, .meaning = "Load of the busiest replica fetcher thread"},
    {"leader_count", "partitions", BROKER, PREFER_NEITHER, FORMULA_LEVEL, LEADER_COUNT,
     .meaning = "Partitions led, internal ones included",
     .jmx_name = SERVER_JMX("ReplicaManager", "LeaderCount")},
    {"partition_count", "replicas", BROKER, PREFER_NEITHER, FORMULA_LEVEL, REPLICA_COUNT,
     .meaning = "Replicas held, internal ones included",
     .jmx_name = SERVER_JMX("ReplicaManager", "PartitionCount")},
    {"follower_max_lag_records", "records", BROKER, PREFER_LOWER, FORMULA_LEVEL,
     FOLLOWER_LAG_RECORDS,
     .meaning = "Furthest that a follower here is below its leader's high watermark, as of its "
                "last response; 0 in the ISR",
     .jmx_name = SERVER_JMX("ReplicaFetcherManager", "MaxLag,clientId=Replica")},
    {"under_replicated_partitions_max", "partitions", CLUSTER | BROKER, PREFER_LOWER, FORMULA_PEAK,
     PEAK_UNDER_REPLICATED, .meaning = "Most partitions with a replica outside the ISR",
     .jmx_name = SERVER_JMX("ReplicaManager", "UnderReplicatedPartitions")},
    {"offline_partitions_max", "partitions", CLUSTER, PREFER_LOWER, FORMULA_PEAK, PEAK_OFFLINE,
     .meaning = "Most partitions without a leader",
     .jmx_name = CONTROLLER_JMX("OfflinePartitionsCount")},
    {"isr_shrinks", "shrinks", CLUSTER | BROKER, PREFER_LOWER, FORMULA_COUNT, ISR_SHRINKS,
     .meaning = "Times that a leader dropped followers from a partition's ISR",
     .jmx_name = SERVER_JMX("ReplicaManager", "IsrShrinksPerSec")},
    {"isr_expands", "expansions", CLUSTER | BROKER, PREFER_NEITHER, FORMULA_COUNT, ISR_EXPANDS,
     .meaning = "Times that a follower came back into a partition's ISR",
     .jmx_name = SERVER_JMX("ReplicaManager", "IsrExpandsPerSec")},
    {"under_min_isr_partitions", "partitions", CLUSTER | BROKER, PREFER_LOWER, FORMULA_LEVEL,
     UNDER_MIN_ISR_PARTITIONS,
     .meaning = "Partitions whose ISR is below min.insync.replicas at the end",
     .jmx_name = SERVER_JMX("ReplicaManager", "UnderMinIsrPartitionCount")},

    /* Failures and operations */
    {"ailing_partitions", "partitions", CLUSTER, PREFER_LOWER, FORMULA_LEVEL, AILING_PARTITIONS,
     .meaning =
         "Partitions that are offline or under-replicated at the end, as the controller has them"},
    {"offline_partitions", "partitions", CLUSTER, PREFER_LOWER, FORMULA_LEVEL, OFFLINE_PARTITIONS,
     .meaning = "Partitions without a leader at the end"},
    SECONDS("under_replicated_s", FORMULA_COUNT, UNDER_REPLICATED_NS,
            "Time with some partition offline or under-replicated"),
    SECONDS("below_min_isr_s", FORMULA_COUNT, BELOW_MIN_ISR_NS,
            "Time with some partition offline or below min.insync.replicas"),
    SECONDS("offline_s", FORMULA_COUNT, OFFLINE_NS, "Time with some partition offline"),
    SECONDS("recovery_max_s", FORMULA_PEAK, PEAK_RECOVERY_NS,
            "Longest time from a fault until every replica was in sync again, or until the end"),
    SECONDS("no_controller_s", FORMULA_COUNT, NO_CONTROLLER_NS,
            "Time without an active controller"),
    {"active_controllers", "controllers", CLUSTER, PREFER_HIGHER, FORMULA_LEVEL, ACTIVE_CONTROLLERS,
     .meaning = "1 if a controller is active at the end",
     .jmx_name = CONTROLLER_JMX("ActiveControllerCount")},
    {"serving_brokers", "brokers", CLUSTER | BROKER, PREFER_NEITHER, FORMULA_LEVEL, SERVING_BROKERS,
     .meaning = "Brokers that take connections at the end"},
    {"leader_elections", "elections", CLUSTER, PREFER_LOWER, FORMULA_COUNT, ELECTIONS,
     .meaning = "Times that a partition got a new leader"},
    {"unclean_elections", "elections", CLUSTER, PREFER_LOWER, FORMULA_COUNT, UNCLEAN_ELECTIONS,
     .meaning = "Those that may have lost records",
     .jmx_name = "kafka.controller:type=ControllerStats,name=UncleanLeaderElectionsPerSec"},
    {"offline_log_directories", "disks", CLUSTER | BROKER, PREFER_LOWER, FORMULA_LEVEL,
     FAILED_DISKS, .meaning = "Disks that have failed or filled, at the end",
     .jmx_name = "kafka.log:type=LogManager,name=OfflineLogDirectoryCount"},
    SECONDS("rolling_restart_s", FORMULA_LEVEL, ROLLING_RESTART_NS,
            "Time that the latest rolling restart of brokers has taken, until every replica was in "
            "sync"),
    SECONDS("reassignment_s", FORMULA_LEVEL, REASSIGNMENT_NS,
            "Time that the latest reassignment has taken"),
    {"reassigning_partitions", "partitions", CLUSTER, PREFER_LOWER, FORMULA_LEVEL,
     MOVING_PARTITIONS, .meaning = "Partitions that are still moving at the end",
     .jmx_name = SERVER_JMX("ReplicaManager", "ReassigningPartitions")},
    {"reassignment_left_bytes", "bytes", CLUSTER, PREFER_LOWER, FORMULA_LEVEL, UNMOVED_BYTES,
     .meaning = "What their new replicas have yet to copy"},
    ERROR_COUNTER("not_leader_or_follower", NOT_LEADER_OR_FOLLOWER),
    ERROR_COUNTER("fenced_leader_epoch", FENCED_LEADER_EPOCH),
    ERROR_COUNTER("unknown_leader_epoch", UNKNOWN_LEADER_EPOCH),
    ERROR_COUNTER("kafka_storage_error", KAFKA_STORAGE_ERROR),
    ERROR_COUNTER("not_enough_replicas", NOT_ENOUGH_REPLICAS),
    ERROR_COUNTER("not_enough_replicas_after_append", NOT_ENOUGH_REPLICAS_AFTER_APPEND),
    ERROR_COUNTER("request_timed_out", REQUEST_TIMED_OUT),
    ERROR_COUNTER("offset_out_of_range", OFFSET_OUT_OF_RANGE),
    ERROR_COUNTER("message_too_large", MESSAGE_TOO_LARGE),
    ERROR_COUNTER("out_of_order_sequence_number", OUT_OF_ORDER_SEQUENCE_NUMBER),
    ERROR_COUNTER("not_coordinator", NOT_COORDINATOR),
    ERROR_COUNTER("coordinator_not_available", COORDINATOR_NOT_AVAILABLE),
    ERROR_COUNTER("coordinator_load_in_progress", COORDINATOR_LOAD_IN_PROGRESS),
    ERROR_COUNTER("unknown_member_id", UNKNOWN_MEMBER_ID),
    ERROR_COUNTER("illegal_generation", ILLEGAL_GENERATION),
    ERROR_COUNTER("rebalance_in_progress", REBALANCE_IN_PROGRESS),
    {"errors_network_exception", "errors", CLUSTER | PRODUCER, PREFER_LOWER, FORMULA_COUNT,
     COUNTER_OF(ERROR_DISCONNECTED),
     .meaning = "Connections of producers that a broker reset or refused"},

    /* Logs and hardware */
    {"log_end_offset", "offset", PARTITION, PREFER_NEITHER, FORMULA_LEVEL, LOG_END_OFFSET,
     .meaning = "The leader's next offset",
     .jmx_name = "kafka.log:type=Log,name=LogEndOffset,topic={topic},partition={partition}"},
    {"high_watermark", "offset", PARTITION | GROUP_PARTITION, PREFER_NEITHER, FORMULA_LEVEL,
     HIGH_WATERMARK, .meaning = "The offset below which consumers can read"},
    {"last_stable_offset", "offset", PARTITION, PREFER_NEITHER, FORMULA_LEVEL, STABLE_OFFSET,
     .meaning = "The offset below which read_committed consumers can read"},
    {"log_start_offset", "offset", PARTITION, PREFER_NEITHER, FORMULA_LEVEL, LOG_START_OFFSET,
     .meaning = "The first offset that the leader still has",
     .jmx_name = "kafka.log:type=Log,name=LogStartOffset,topic={topic},partition={partition}"},
    {"segment_rolls_per_s", "segments/s", CLUSTER | BROKER, PREFER_NEITHER, FORMULA_RATE,
     SEGMENT_ROLLS, .meaning = "Segments closed, by leaders and followers"},
    {"log_flushes_per_s", "flushes/s", CLUSTER | BROKER, PREFER_NEITHER, FORMULA_RATE, FLUSHES,
     .meaning = "Segments synced to disk, on rolling or by the flush settings",
     .jmx_name = "kafka.log:type=LogFlushStats,name=LogFlushRateAndTimeMs"},
    {"log_flush_time_avg_ms", "ms", CLUSTER | BROKER, PREFER_LOWER, FORMULA_RATIO, FLUSH_NS,
     FLUSHES, .meaning = "Mean time of such a sync",
     .jmx_name = "kafka.log:type=LogFlushStats,name=LogFlushRateAndTimeMs"},
    {"page_cache_hit_ratio", "ratio", CLUSTER | BROKER, PREFER_HIGHER, FORMULA_RATIO,
     CACHED_READ_BYTES, LOG_READ_BYTES,
     .meaning = "Share of the bytes sent to consumers and followers that were in memory"},
    {"io_wait", "ratio", CLUSTER | BROKER, PREFER_LOWER, FORMULA_BUSIEST, RESOURCE_IO_WAIT,
     .meaning = "Time that threads were blocked on disks, for each core; for the cluster, the "
                "worst broker's"},
    {"gc_pauses_per_s", "pauses/s", CLUSTER | BROKER, PREFER_NEITHER, FORMULA_RATE, COLLECTIONS,
     .meaning = "Young collections",
     .jmx_name = "java.lang:type=GarbageCollector,name=G1 Young Generation,CollectionCount"},
    {"gc_pause_avg_ms", "ms", CLUSTER | BROKER, PREFER_LOWER, FORMULA_RATIO, COLLECTION_NS,
     COLLECTIONS, .meaning = "Their mean length, with any wait for swapped pages",
     .jmx_name = "java.lang:type=GarbageCollector,name=G1 Young Generation,CollectionTime"},
    {"swapped_bytes", "bytes", BROKER, PREFER_LOWER, FORMULA_LEVEL, SWAPPED_BYTES,
     .meaning = "Heap that is in swap at the end"},
    {"log_bytes", "bytes", BROKER | DISK | TOPIC | PARTITION, PREFER_NEITHER, FORMULA_LEVEL,
     LOG_BYTES, .meaning = "Size of the logs at the end; for a topic or partition, of one replica",
     .jmx_name = "kafka.log:type=Log,name=Size,topic={topic},partition={partition}"},
    {"cpu_busy", "ratio", CLUSTER | BROKER, PREFER_LOWER, FORMULA_BUSIEST, RESOURCE_CPU,
     .meaning = "Load of a broker's cores; for the cluster, the busiest broker's"},
    {"nic_in_busy", "ratio", CLUSTER | BROKER | PRODUCER | GROUP, PREFER_LOWER, FORMULA_BUSIEST,
     RESOURCE_NIC_IN,
     .meaning = "Incoming load of the busiest network interface, against its baseline; passes 1 in "
                "a burst"},
    {"nic_out_busy", "ratio", CLUSTER | BROKER | PRODUCER | GROUP, PREFER_LOWER, FORMULA_BUSIEST,
     RESOURCE_NIC_OUT,
     .meaning = "Outgoing load of the busiest network interface, against its baseline; passes 1 in "
                "a burst"},
    {"producers_bytes_per_s", "bytes/s", ROUTE, PREFER_NEITHER, FORMULA_RATE, PRODUCERS_BYTES,
     .meaning = "Requests and responses of producers"},
    {"consumers_bytes_per_s", "bytes/s", ROUTE, PREFER_NEITHER, FORMULA_RATE, CONSUMERS_BYTES,
     .meaning = "Requests and responses of consumers"},
    {"brokers_bytes_per_s", "bytes/s", ROUTE, PREFER_NEITHER, FORMULA_RATE, BROKERS_BYTES,
     .meaning = "Requests and responses between brokers"},
    {"cross_zone_bytes_per_s", "bytes/s", CLUSTER, PREFER_LOWER, FORMULA_RATE, CROSSING_BYTES,
     .meaning = "All requests and responses that leave their zone"},
    {"cross_zone_consumers_bytes_per_s", "bytes/s", CLUSTER, PREFER_LOWER, FORMULA_RATE,
     CONSUMERS_BYTES, .meaning = "The consumers' part of that"},
    {"link_busy", "ratio", CLUSTER, PREFER_LOWER, FORMULA_BUSIEST, RESOURCE_LINK,
     .meaning = "Load of the busiest link between zones that has a bandwidth"},
    {"disk_busy", "ratio", CLUSTER | BROKER | DISK, PREFER_LOWER, FORMULA_BUSIEST, RESOURCE_DISK,
     .meaning = "Share of time that the busiest disk was reading or writing back"},
    {"disk_demand", "ratio", CLUSTER | BROKER | DISK, PREFER_LOWER, FORMULA_BUSIEST,
     RESOURCE_DISK_DEMAND,
     .meaning = "Load of the busiest disk or its storage link, against the baseline, if the page "
                "cache absorbed no writes; may pass 1"},
    {"storage_link_demand", "ratio", CLUSTER | BROKER, PREFER_LOWER, FORMULA_BUSIEST,
     RESOURCE_STORAGE_LINK_DEMAND, .meaning = "The same for the busiest storage link alone"},
    {"compactions", "logs", CLUSTER | BROKER, PREFER_NEITHER, FORMULA_COUNT, COMPACTIONS,
     .meaning = "Times that a replica's log was compacted"},
    {"cleaner_bytes_per_s", "bytes/s", CLUSTER | BROKER, PREFER_LOWER, FORMULA_RATE, CLEANER_BYTES,
     .meaning = "Read and written by compaction"},
    {"cleaner_busy", "ratio", CLUSTER | BROKER, PREFER_LOWER, FORMULA_BUSIEST, RESOURCE_CLEANER,
     .meaning = "Share of time that the busiest cleaner thread was compacting"},
    {"disk_appended_bytes_per_s", "bytes/s", BROKER | DISK, PREFER_NEITHER, FORMULA_RATE,
     DISK_APPENDED_BYTES, .meaning = "Bytes added to logs, as leader and follower"},
    {"disk_write_bytes_per_s", "bytes/s", BROKER | DISK, PREFER_NEITHER, FORMULA_RATE,
     DISK_WRITE_BYTES, .meaning = "Bytes written back from the page cache"},
    {"disk_read_bytes_per_s", "bytes/s", CLUSTER | BROKER | DISK, PREFER_LOWER, FORMULA_RATE,
     DISK_READ_BYTES, .meaning = "Bytes read because they had left the page cache",
     .jmx_name = SERVER_JMX("KafkaServer", "linux-disk-read-bytes")},
    {"dirty_bytes", "bytes", BROKER | DISK, PREFER_NEITHER, FORMULA_LEVEL, DIRTY_BYTES,
     .meaning = "Bytes in the page cache that are not yet on disk at the end"},
    COST("machines", MACHINE_MICRODOLLARS,
         "Price of the brokers that the cluster has at the end, and of clients that have a price"),
    COST("storage", STORAGE_MICRODOLLARS, "Price of those brokers' disks"),
    COST("transfer", TRANSFER_MICRODOLLARS, "Price of the traffic between zones, at its mean rate"),
    COST("total", TOTAL_MICRODOLLARS,
         "The sum of those three. Each is NULL if a price that it needs is unknown"),
};

const size_t metric_count = G_N_ELEMENTS(metrics);

const struct metric *metric_find(const char *name)
{
    for (size_t i = 0; i < metric_count; i++)
        if (g_str_equal(metrics[i].name, name))
            return &metrics[i];
    return NULL;
}
