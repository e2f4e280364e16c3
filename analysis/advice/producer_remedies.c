/* For producers. */
#include <inttypes.h>
#include <math.h>

#include "analysis/advice/adviser.h"
#include "analysis/findings/connections.h"
#include "analysis/findings/sizes.h"
#include "analysis/findings/standing.h"
#include "scenarios/reader/offered.h"

#define DEFAULT_BATCH_BYTES (16 * KIB)
/* Half of the default limits on a batch and a request. */
#define LARGEST_BATCH_BYTES (512 * KIB)
#define USUAL_LINGER_MS 20

void compress(struct adviser *adviser)
{
    struct subject producer =
        adviser->subject.scope == SCOPE_PRODUCER
            ? adviser->subject
            : foremost(adviser->evidence, SCOPE_PRODUCER, "offered_bytes_per_s");
    if (!producer.evidence || producer_of(&producer)->compression.codec != CODEC_NONE)
        return;
    propose(adviser, "Compress", "the gain depends on your records");
    change(adviser, &producer, "compression.type=zstd");
    if (producer_of(&producer)->linger_ns < USUAL_LINGER_MS * NS_PER_MS)
        change(adviser, &producer, "linger.ms=%d", USUAL_LINGER_MS);
}

/* The buffer must keep room for as many batches as the producer has open or in flight. */
static void change_batch_size(struct adviser *adviser, const struct subject *producer,
                              double factor)
{
    const struct producer_spec *spec = producer_of(producer);
    struct subject topic = topic_written_by(producer);
    int64_t most_bytes = least(LARGEST_BATCH_BYTES, least(topic_of(&topic)->max_message_bytes,
                                                          spec->max_request_size_bytes));
    int64_t bytes = least(
        power_of_two_above(fmax((double)spec->batch_size_bytes * factor, DEFAULT_BATCH_BYTES)),
        most_bytes);
    if (bytes <= spec->batch_size_bytes)
        return;
    change(adviser, producer, "batch.size=%" PRId64, bytes);
    int64_t needed_bytes = power_of_two_above(4 * written_partitions(producer) * (double)bytes);
    if (!spec->is_librdkafka && needed_bytes > spec->buffer_memory_bytes)
        change(adviser, producer, "buffer.memory=%" PRId64, needed_bytes);
}

/* A linger of four times the present gap between a connection's requests. */
void send_fewer_requests(struct adviser *adviser, const struct subject *producer)
{
    const struct producer_spec *spec = producer_of(producer);
    double gap_ms =
        1000 * connection_count(producer) / measured(producer, "produce_requests_per_s");
    int64_t linger_ms = round_up(fmin(fmax(4 * gap_ms, 5), 5 * USUAL_LINGER_MS));
    if (spec->sync_send)
        return;
    propose(adviser, "Send fewer, larger batches", NULL);
    if (linger_ms * NS_PER_MS > spec->linger_ns)
        change(adviser, producer, "linger.ms=%" PRId64, linger_ms);
    if (fills_batches(producer))
        change_batch_size(adviser, producer, 4 * growth_needed(adviser, 1));
}

void batch_more(struct adviser *adviser)
{
    watch_pace(adviser, "produce_requests_per_s");
    send_fewer_requests(adviser, &adviser->subject);
}

void speed_up_producer(struct adviser *adviser)
{
    const struct subject *producer = &adviser->subject;
    watch_pace(adviser, "produce_latency_p99_ms");
    if (producer_of(producer)->sync_send) {
        propose(adviser, "Do not wait for each send", "errors must be handled in callbacks");
        change(adviser, producer, "send=async");
    } else if (fills_batches(producer)) {
        propose(adviser, "Put more in each request", NULL);
        change_batch_size(adviser, producer, 2 * growth_needed(adviser, 1));
    }
    if (!producer_of(producer)->is_relay) {
        propose(adviser, "Spread the traffic over more producers", NULL);
        change(adviser, producer, "count=%" PRId64,
               round_up((double)producer_of(producer)->count * growth_needed(adviser, 1)));
    }
}

void allow_more_in_flight(struct adviser *adviser)
{
    const struct producer_spec *spec = producer_of(&adviser->subject);
    int64_t wanted = round_up((double)spec->max_in_flight_requests * growth_needed(adviser, 1));
    wanted =
        spec->idempotent ? MAX_IDEMPOTENT_IN_FLIGHT : greatest(wanted, MAX_IDEMPOTENT_IN_FLIGHT);
    watch_pace(adviser, "produce_latency_p99_ms");
    if (wanted > spec->max_in_flight_requests) {
        propose(adviser, "Allow more requests in flight",
                spec->idempotent ? NULL : "retries can reorder records");
        change(adviser, &adviser->subject, "max.in.flight.requests.per.connection=%" PRId64,
               wanted);
    }
    speed_up_producer(adviser);
}

void enlarge_buffer(struct adviser *adviser)
{
    const struct subject *producer = &adviser->subject;
    const struct producer_spec *spec = producer_of(producer);
    double batches_bytes = 2 * MAX_IDEMPOTENT_IN_FLIGHT * written_partitions(producer) *
                           (double)spec->batch_size_bytes;
    watch_pace(adviser, "produce_latency_p99_ms");
    propose(adviser, "Enlarge the buffer", "more heap in each producer");
    if (spec->is_librdkafka) {
        change(adviser, producer, "queue.buffering.max.messages=%" PRId64,
               round_up(4 * (double)spec->buffer_records));
        change(adviser, producer, "queue.buffering.max.kbytes=%" PRId64,
               4 * spec->buffer_memory_bytes / KIB);
        return;
    }
    change(adviser, producer, "buffer.memory=%" PRId64,
           power_of_two_above(fmax(4 * (double)spec->buffer_memory_bytes, batches_bytes)));
    if (!fills_batches(producer)) {
        propose(adviser, "Reserve less for each batch", NULL);
        change(adviser, producer, "batch.size=%" PRId64,
               power_of_two_above(2 * measured(producer, "batch_size_avg_bytes")));
    }
}

/* This cures an outage that ends, and is tried so that the user sees when it does not. */
void wait_longer(struct adviser *adviser)
{
    const struct subject *producer = &adviser->subject;
    const struct producer_spec *spec = producer_of(producer);
    int64_t request_ms = 4 * spec->request_timeout_ns / NS_PER_MS;
    int64_t delivery_ms = least(4 * (spec->delivery_timeout_ns / NS_PER_MS), INT32_MAX);
    if (findings_find(adviser->evidence->findings, FINDING_SIZE_LIMIT))
        return;
    if (adviser->finding->code == FINDING_REQUEST_TIMEOUT) {
        watch_pace(adviser, "request_timeouts");
        propose(adviser, "Wait longer for an answer", "a silent broker is noticed later");
        change(adviser, producer, "%s.timeout.ms=%" PRId64,
               spec->is_librdkafka ? "socket" : "request", request_ms);
    } else {
        adviser->symptom = unwritten_records;
        propose(adviser, "Use longer timeouts", NULL);
        if (measured(producer, "records_refused") > 0 && !spec->is_librdkafka)
            change(adviser, producer, "max.block.ms=%" PRId64,
                   greatest(4 * (spec->max_block_ns / NS_PER_MS), 1000));
        if (spec->retries < INT32_MAX)
            change(adviser, producer, "retries=%d", INT32_MAX);
    }
    change(adviser, producer, "%s.timeout.ms=%" PRId64,
           spec->is_librdkafka ? "message" : "delivery", delivery_ms);
}

void avoid_splits(struct adviser *adviser)
{
    struct subject topic = strictest_topic(&adviser->subject);
    int64_t limit_bytes = topic_of(&topic)->max_message_bytes;
    watch_pace(adviser, "batch_splits_per_s");
    if (producer_of(&adviser->subject)->batch_size_bytes > limit_bytes) {
        propose(adviser, "Keep batches within the topic's limit", NULL);
        change(adviser, &adviser->subject, "batch.size=%" PRId64, limit_bytes);
    }
}

void raise_size_limits(struct adviser *adviser)
{
    const struct subject *producer = &adviser->subject;
    const struct producer_spec *spec = producer_of(producer);
    struct subject topic = strictest_topic(producer), cluster = whole_cluster(adviser);
    int64_t bytes =
        power_of_two_above(fmax(largest_record_bytes(spec), (double)spec->batch_size_bytes));
    int64_t request_bytes = greatest(bytes, spec->max_request_size_bytes);
    if (largest_record_bytes(spec) <= (double)topic_of(&topic)->max_message_bytes)
        avoid_splits(adviser);
    adviser->symptom = unwritten_records;
    if (spec->acks == ACKS_NONE && measured(producer, "records_refused") == 0)
        watch_metric(adviser, "records_lost");
    propose(adviser, "Raise every limit on the way", NULL);
    if (spec->max_request_size_bytes < bytes)
        change(adviser, producer, "%s=%" PRId64,
               spec->is_librdkafka ? "message.max.bytes" : "max.request.size", bytes);
    if (spec->buffer_memory_bytes < 2 * bytes && !spec->is_librdkafka)
        change(adviser, producer, "buffer.memory=%" PRId64, 8 * bytes);
    if (topic_of(&topic)->max_message_bytes < bytes)
        change(adviser, &topic, "max.message.bytes=%" PRId64, bytes);
    if (adviser->evidence->spec->least_request_max_bytes <= request_bytes)
        change(adviser, &cluster, "socket.request.max.bytes=%" PRId64, 2 * request_bytes);
}

void be_idempotent(struct adviser *adviser)
{
    const struct spec *spec = adviser->evidence->spec;
    watch_metric(adviser, adviser->finding->code == FINDING_RECORDS_DUPLICATED
                              ? "records_duplicated"
                              : "records_reordered");
    propose(adviser, "Turn idempotence on", NULL);
    for (int32_t i = 0; i < spec->producer_count; i++) {
        struct subject producer = subject_at(adviser->evidence, SCOPE_PRODUCER, (size_t)i);
        const struct producer_spec *own = &spec->producers[i];
        if (own->idempotent || share_through(&adviser->subject, i) == 0)
            continue;
        change(adviser, &producer, "enable.idempotence=true");
        if (own->acks != ACKS_ALL)
            change(adviser, &producer, "acks=all");
        if (own->max_in_flight_requests > MAX_IDEMPOTENT_IN_FLIGHT)
            change(adviser, &producer, "max.in.flight.requests.per.connection=%d",
                   MAX_IDEMPOTENT_IN_FLIGHT);
    }
}

void end_transactions_sooner(struct adviser *adviser)
{
    const struct spec *spec = adviser->evidence->spec;
    watch_metric(adviser, "transaction_stall_max_ms");
    for (int32_t i = 0; i < spec->producer_count; i++) {
        struct subject producer = subject_at(adviser->evidence, SCOPE_PRODUCER, (size_t)i);
        const struct producer_spec *own = &spec->producers[i];
        if (!own->transactional_id || share_through(&adviser->subject, i) == 0)
            continue;
        propose(adviser, "Commit more often", NULL);
        change(adviser, &producer, "commit_every=%" PRId64 "ms",
               round_up((double)own->commit_every_ns / NS_PER_MS / 10));
        propose(adviser, "Abort a dead producer's transaction sooner", NULL);
        change(adviser, &producer, "transaction.timeout.ms=%" PRId64,
               greatest(own->transaction_timeout_ns / 6, 2 * own->commit_every_ns) / NS_PER_MS);
    }
}
