/* For replication, slow brokers and failures. */
#include <inttypes.h>
#include <math.h>

#include "analysis/advice/adviser.h"
#include "analysis/faults.h"
#include "analysis/findings/standing.h"
#include "models/spec/amendments.h"

#define HASTY_VERDICT "a short hiccup counts as a failure"

enum { SAFE_REPLICAS = 3, SAFE_MIN_ISR = 2, SHORT_LAG_MS = 5000, SHORT_AVAILABILITY_MS = 500 };

static const struct broker_spec *first_brokers(const struct adviser *adviser)
{
    return &adviser->evidence->spec->broker_entries[0];
}

void mend_slow_brokers(struct adviser *adviser)
{
    const struct spec *spec = adviser->evidence->spec;
    propose(adviser, "Mend or replace the slow broker", NULL);
    for (int32_t i = 0; i < spec->event_count; i++)
        if (spec->events[i].action == ACTION_SLOW)
            change_key(adviser, "events.event-%d.factor=1", i + 1);
}

static void drop_slow_followers_sooner(struct adviser *adviser)
{
    struct subject cluster = whole_cluster(adviser);
    if (first_brokers(adviser)->replica_lag_time_max_ns <= SHORT_LAG_MS * NS_PER_MS)
        return;
    propose(adviser, "Put a slow follower out of the ISR sooner", "fewer copies while it is out");
    change(adviser, &cluster, "replica.lag.time.max.ms=%d", SHORT_LAG_MS);
}

static void free_followers(struct adviser *adviser)
{
    const struct broker_spec *entry = first_brokers(adviser);
    struct subject cluster = whole_cluster(adviser);
    bool has_shrunk = measured(&cluster, "isr_shrinks") > 0;
    watch_pace(adviser, "produce_latency_p99_ms");
    if (has_shrunk && adviser->symptom.name != unwritten_records.name)
        watch_metric(adviser, "under_replicated_s");
    mend_slow_brokers(adviser);
    if (entry->replica_fetch_min_bytes > 1) {
        propose(adviser, "Answer followers at once", NULL);
        change(adviser, &cluster, "replica.fetch.min.bytes=1");
    }
    propose(adviser, "Let followers fetch more at a time", NULL);
    if (entry->replica_fetch_max_bytes < MIB)
        change(adviser, &cluster, "replica.fetch.max.bytes=%" PRId64, MIB);
    if (entry->replica_fetch_response_max_bytes < 10 * MIB)
        change(adviser, &cluster, "replica.fetch.response.max.bytes=%" PRId64, 10 * MIB);
}

void speed_up_followers(struct adviser *adviser)
{
    struct subject cluster = whole_cluster(adviser);
    free_followers(adviser);
    propose(adviser, "Add replica fetchers", NULL);
    change(adviser, &cluster, "num.replica.fetchers=%" PRId64,
           4 * first_brokers(adviser)->num_replica_fetchers);
}

void shorten_replication(struct adviser *adviser)
{
    const struct subject *producer = &adviser->subject;
    free_followers(adviser);
    if (symptom_of_pace(producer) != FINDING_CODE_COUNT)
        speed_up_producer(adviser);
    propose(adviser, "Do not wait for followers", NULL);
    change(adviser, producer, "acks=1");
    if (!producer_of(producer)->is_librdkafka || producer_of(producer)->idempotent)
        change(adviser, producer, "enable.idempotence=false");
}

void avoid_slow_broker(struct adviser *adviser)
{
    struct subject producer = foremost(adviser->evidence, SCOPE_PRODUCER, "offered_records_per_s");
    watch_pace(adviser, "produce_latency_p99_ms");
    mend_slow_brokers(adviser);
    if (producer.evidence && producer_of(&producer)->keys.kind == KEYS_NONE) {
        propose(adviser, "Steer records away from it", NULL);
        change(adviser, &producer, "partitioner.availability.timeout.ms=%d", SHORT_AVAILABILITY_MS);
    }
    if (producer.evidence)
        send_fewer_requests(adviser, &producer);
    drop_slow_followers_sooner(adviser);
}

void fail_over_sooner(struct adviser *adviser)
{
    const struct evidence *evidence = adviser->evidence;
    struct subject cluster = whole_cluster(adviser);
    struct subject producer = foremost(evidence, SCOPE_PRODUCER, "request_timeouts");
    int64_t session_ms = evidence->spec->controller.session_timeout_ns / NS_PER_MS;
    watch_metric(adviser, adviser->subject.scope == SCOPE_GROUP ? "consume_stall_max_ms"
                                                                : "produce_latency_max_ms");
    if (!had_outage(evidence)) {
        mend_slow_brokers(adviser);
        if (evidence->faults->len > 0)
            drop_slow_followers_sooner(adviser);
        return;
    }
    if (producer.evidence && measured(&producer, "request_timeouts") > 0 &&
        !producer_of(&producer)->is_librdkafka) {
        propose(adviser, "Give up on a silent broker sooner", HASTY_VERDICT);
        change(adviser, &producer, "request.timeout.ms=%" PRId64, session_ms);
    }
    propose(adviser, "Replace a dead broker's leaders sooner", HASTY_VERDICT);
    change(adviser, &cluster, "broker.session.timeout.ms=%" PRId64, session_ms / 3);
    change(adviser, &cluster, "broker.heartbeat.interval.ms=%" PRId64,
           first_brokers(adviser)->heartbeat_interval_ns / NS_PER_MS / 4);
}

static int64_t add_replicas(struct adviser *adviser, const struct subject *topic, int64_t wanted)
{
    int64_t replicas = least(wanted, adviser->evidence->mean_traffic.placement.member_count);
    if (replicas <= topic_of(topic)->replication_factor)
        return topic_of(topic)->replication_factor;
    change(adviser, topic, "replication_factor=%" PRId64, replicas);
    return replicas;
}

void keep_records(struct adviser *adviser)
{
    const struct evidence *evidence = adviser->evidence;
    struct subject topic = adviser->subject.scope == SCOPE_TOPIC
                               ? adviser->subject
                               : topic_written_by(&adviser->subject);
    if (adviser->finding->code == FINDING_RECORDS_LOST)
        watch_metric(adviser, "records_lost");
    propose(adviser, "Acknowledge only what has a second copy", NULL);
    for (int32_t i = 0; i < evidence->spec->producer_count; i++) {
        struct subject producer = subject_at(evidence, SCOPE_PRODUCER, (size_t)i);
        if (producer_of(&producer)->acks != ACKS_ALL && share_through(&topic, i) > 0)
            change(adviser, &producer, "acks=all");
    }
    if (add_replicas(adviser, &topic, SAFE_REPLICAS) >= SAFE_REPLICAS &&
        topic_of(&topic)->min_insync_replicas < SAFE_MIN_ISR)
        change(adviser, &topic, "min.insync.replicas=%d", SAFE_MIN_ISR);
    if (topic_of(&topic)->elects_uncleanly)
        change(adviser, &topic, "unclean.leader.election.enable=false");
    if (last_of_kind(evidence->outline, "power_loss") && adviser->symptom.name) {
        propose(adviser, "Sync each append", NULL);
        change(adviser, &topic, "flush.messages=1");
    }
}

void stay_available(struct adviser *adviser)
{
    const struct evidence *evidence = adviser->evidence;
    struct subject topic = foremost(evidence, SCOPE_TOPIC, "produce_stall_max_ms");
    if (!topic.evidence)
        return;
    const struct topic_spec *spec = topic_of(&topic);
    watch_metric(adviser, "below_min_isr_s");
    propose(adviser, "Keep a replica to spare", NULL);
    add_replicas(adviser, &topic, greatest(SAFE_REPLICAS, spec->min_insync_replicas + 1));
    if (spec->min_insync_replicas > 1 && spec->min_insync_replicas >= spec->replication_factor) {
        propose(adviser, "Let one replica be missing", NULL);
        change(adviser, &topic, "min.insync.replicas=%" PRId64,
               greatest(spec->replication_factor - 1, 1));
    }
    propose(adviser, "Restart one broker at a time, once all are in sync", NULL);
    for (int32_t i = 0; i < evidence->spec->event_count; i++) {
        const struct event_spec *event = &evidence->spec->events[i];
        if (event->action != ACTION_ROLLING_RESTART || !event_is_for_cluster(event))
            continue;
        change_key(adviser, "events.event-%d.batch=1", i + 1);
        change_key(adviser, "events.event-%d.wait_for_isr=true", i + 1);
    }
}

void raise_throttle(struct adviser *adviser)
{
    const struct spec *spec = adviser->evidence->spec;
    double written_bytes_per_s = cluster_measured(adviser->evidence, "bytes_in_per_s");
    watch_metric(adviser, "reassignment_left_bytes");
    propose(adviser, "Raise the throttle above what is written", NULL);
    for (int32_t i = 0; i < spec->event_count; i++)
        if (spec->events[i].throttle_bytes_per_s > 0)
            change_key(
                adviser, "events.event-%d.throttle=%" PRId64, i + 1,
                round_up(2 * fmax(spec->events[i].throttle_bytes_per_s, written_bytes_per_s)));
}
