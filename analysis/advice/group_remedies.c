/* For consumer groups. */
#include <inttypes.h>
#include <math.h>

#include "analysis/advice/adviser.h"
#include "analysis/findings/backlogs.h"
#include "analysis/findings/standing.h"
#include "scenarios/reader/offered.h"

#define OUT_OF_ORDER "a partition's records are processed out of order"
/* Of what fits between two polls. */
#define POLL_FILL 0.8
/* What was Kafka's default until 3.0, and the heartbeats that it then allowed for. */
enum { SHORT_SESSION_MS = 10000, HEARTBEATS_PER_SESSION = 3 };

static double partitions_of(const struct subject *group)
{
    return (double)group_partition_count(group->evidence->spec, group_of(group));
}

static void add_workers(struct adviser *adviser, double factor)
{
    const struct subject *group = &adviser->subject;
    if (processing_s(group) == 0)
        return;
    propose(adviser, "Process on worker threads", OUT_OF_ORDER);
    change(adviser, group, "workers=%" PRId64,
           round_up((double)MAX(group_of(group)->application.workers, 1) * factor));
}

/* So that each member has as many partitions as the next. */
static int64_t dividing_count(double partitions, double members)
{
    return (int64_t)ceil(partitions / fmax(floor(partitions / members), 1));
}

static void add_members(struct adviser *adviser, double members)
{
    const struct subject *group = &adviser->subject;
    struct subject topic = topic_read_by(group, 0);
    int64_t count = dividing_count(partitions_of(group), members);
    if (count > group_of(group)->count) {
        propose(adviser, "Add members", NULL);
        change(adviser, group, "count=%" PRId64, count);
    }
    if (members <= partitions_of(group))
        return;
    propose(adviser, "Add partitions, and a member for each", "keys move to other partitions");
    change(adviser, &topic, "partitions=%" PRId64, round_up(members));
    if (round_up(members) > group_of(group)->count)
        change(adviser, group, "count=%" PRId64, round_up(members));
}

static void poll_more_at_once(struct adviser *adviser)
{
    const struct group_spec *spec = group_of(&adviser->subject);
    if (spec->commit == COMMIT_SYNC) {
        propose(adviser, "Do not wait for commits", "a crash can repeat more");
        change(adviser, &adviser->subject, "commit=async");
    }
    if ((spec->commit == COMMIT_SYNC || spec->application.poll_ns) && !spec->is_librdkafka) {
        propose(adviser, "Take more in each poll", NULL);
        change(adviser, &adviser->subject, "max.poll.records=%" PRId64,
               greatest(4 * spec->max_poll_records, 500));
    }
}

void speed_up_group(struct adviser *adviser)
{
    const struct subject *group = &adviser->subject;
    const struct group_spec *spec = group_of(group);
    double able = fmin(fmax((double)spec->count, 1), partitions_of(group));
    double needed = standing_arrivals_per_s(group) * processing_s(group);
    double members = fmax(needed / TARGET_LOAD, 1.5 * able);
    watch_pace(adviser, spec->application.workers ? "workers_busy" : "poll_loop_busy");
    if (needed < TARGET_LOAD * able)
        poll_more_at_once(adviser);
    add_members(adviser, members);
    add_workers(adviser, members / able);
    if (measured(group, "poll_loop_busy") < TARGET_LOAD && !spec->application.workers)
        fetch_more(adviser);
}

void share_hot_partition(struct adviser *adviser)
{
    const struct evidence *evidence = adviser->evidence;
    watch_pace(adviser, "e2e_latency_p99_ms");
    add_workers(adviser, (adviser->finding->load + 1) / TARGET_LOAD);
    propose(adviser, "Spread records whatever their keys", "records of one key lose their order");
    for (int32_t i = 0; i < evidence->spec->producer_count; i++) {
        struct subject producer = subject_at(evidence, SCOPE_PRODUCER, (size_t)i);
        const struct producer_spec *spec = producer_of(&producer);
        if (spec->keys.kind == KEYS_NONE || share_through(&adviser->subject, i) == 0)
            continue;
        bool can_ignore = !spec->is_librdkafka && spec->kafka_version >= KAFKA_VERSION(3, 3) &&
                          spec->keys.kind != KEYS_PARTITION_SHARES;
        change(adviser, &producer, can_ignore ? "partitioner.ignore.keys=true" : "keys=uniform");
    }
}

void stop_rebalancing(struct adviser *adviser)
{
    const struct subject *group = &adviser->subject;
    const struct group_spec *spec = group_of(group);
    double longest_ms = measured(group, "poll_interval_max_ms");
    double allowed_ms = (double)spec->max_poll_interval_ns / NS_PER_MS;
    double fitting = records_that_fit_a_poll(group);
    if (fitting == 0)
        fitting = (double)spec->max_poll_records * fmin(allowed_ms / longest_ms, 1) / 2;
    adviser->symptom = (struct symptom){"rebalances and failed commits",
                                        .metrics = {"rebalances", "failed_commits"}};
    if (spec->session_timeout_ns < HEARTBEATS_PER_SESSION * spec->heartbeat_interval_ns) {
        propose(adviser, "Heartbeat more often", NULL);
        change(adviser, group, "heartbeat.interval.ms=%" PRId64,
               spec->session_timeout_ns / HEARTBEATS_PER_SESSION / NS_PER_MS);
    }
    if (!spec->is_librdkafka && !spec->application.workers) {
        propose(adviser, "Take fewer records in each poll", NULL);
        change(adviser, group, "max.poll.records=%" PRId64,
               (int64_t)fmax(to_digits(POLL_FILL * fitting, 2), 1));
    }
    double full_poll_ms = 1000 * (double)spec->max_poll_records * processing_s(group);
    propose(adviser, "Allow longer between polls", "a stuck member is noticed later");
    change(adviser, group, "max.poll.interval.ms=%" PRId64,
           round_up(2 * fmax(fmax(longest_ms, full_poll_ms), allowed_ms)));
    if (!spec->application.workers)
        add_workers(adviser, 2);
}

void fetch_more(struct adviser *adviser)
{
    const struct subject *group = &adviser->subject;
    const struct group_spec *spec = group_of(group);
    double behind = standing_arrivals_per_s(group) / measured(group, "consumed_records_per_s");
    double factor = 2 * fmin(fmax(behind, 1), 64) / TARGET_LOAD;
    watch_pace(adviser, "e2e_latency_p99_ms");
    if (spec->is_librdkafka) {
        propose(adviser, "Fetch again sooner after a full queue", NULL);
        change(adviser, group, "fetch.queue.backoff.ms=10");
    }
    int64_t bytes = power_of_two_above(
        (double)least(spec->max_partition_fetch_bytes, spec->fetch_max_bytes) * factor);
    propose(adviser, "Fetch more at a time", "more heap in each member");
    if (spec->max_partition_fetch_bytes < bytes)
        change(adviser, group, "max.partition.fetch.bytes=%" PRId64, bytes);
    if (spec->fetch_max_bytes < 4 * bytes)
        change(adviser, group, "fetch.max.bytes=%" PRId64, 4 * bytes);
    if (spec->fetch_min_bytes > 1) {
        propose(adviser, "Do not wait for a fetch to fill", NULL);
        change(adviser, group, "fetch.min.bytes=1");
    }
    add_members(adviser, fmin(2 * (double)spec->count, partitions_of(group)));
}

void fetch_less(struct adviser *adviser)
{
    const struct subject *group = &adviser->subject;
    propose(adviser, "Fetch less at a time", NULL);
    change(adviser, group, "fetch.max.bytes=%" PRId64,
           power_of_two_above((double)group_of(group)->fetch_max_bytes / 16));
}

void commit_less(struct adviser *adviser)
{
    const struct subject *group = &adviser->subject;
    watch_metric(adviser, "commit_latency_avg_ms");
    propose(adviser, "Commit once a second", NULL);
    change(adviser, group, "commit=auto");
    change(adviser, group, "auto.commit.interval.ms=1000");
    propose(adviser, "Wait for each commit", NULL);
    change(adviser, group, "commit=sync");
}

void shorten_rebalances(struct adviser *adviser)
{
    const struct subject *group = &adviser->subject;
    const struct group_spec *spec = group_of(group);
    if (had_outage(adviser->evidence)) {
        fail_over_sooner(adviser);
        return;
    }
    if (measured(group, "rebalances") + measured(group, "rebalancing_end_ms") == 0 &&
        measured(group, "assigned_partitions") >= partitions_of(group))
        return;
    watch_metric(adviser, "consume_stall_max_ms");
    if (spec->protocol != GROUP_CONSUMER &&
        spec->session_timeout_ns > SHORT_SESSION_MS * NS_PER_MS) {
        propose(adviser, "Notice a dead member sooner", "a longer pause puts a member out");
        change(adviser, group, "session.timeout.ms=%d", SHORT_SESSION_MS);
    }
    if (!spec->static_membership) {
        propose(adviser, "Let a restarted member take its place back",
                "each needs a lasting group.instance.id");
        change(adviser, group, "static_membership=true");
    }
    if (spec->protocol == GROUP_EAGER) {
        propose(adviser, "Keep reading through a rebalance", NULL);
        change(adviser, group, "partition.assignment.strategy=cooperative-sticky");
    }
}

void repeat_less(struct adviser *adviser)
{
    const struct group_spec *spec = group_of(&adviser->subject);
    watch_metric(adviser, "records_reprocessed");
    if (spec->commit != COMMIT_AUTO ||
        findings_find(adviser->evidence->findings, FINDING_REBALANCE_LOOP))
        return;
    propose(adviser, "Commit more often", NULL);
    change(adviser, &adviser->subject, "auto.commit.interval.ms=%" PRId64,
           round_up((double)spec->auto_commit_interval_ns / NS_PER_MS / 10));
}

void employ_idle_members(struct adviser *adviser)
{
    const struct subject *group = &adviser->subject;
    struct subject topic = topic_read_by(group, 0);
    watch_metric(adviser, "idle_consumers");
    if (partitions_of(group) >= (double)group_of(group)->count) {
        propose(adviser, "Deal the partitions of all topics in turn", NULL);
        change(adviser, group, "partition.assignment.strategy=roundrobin");
        return;
    }
    propose(adviser, "Run no more members than partitions", NULL);
    change(adviser, group, "count=%.0f", partitions_of(group));
    propose(adviser, "Add partitions", "keys move to other partitions");
    change(adviser, &topic, "partitions=%" PRId64, group_of(group)->count);
}

void keep_longer(struct adviser *adviser)
{
    struct subject topic = foremost(adviser->evidence, SCOPE_TOPIC, "records_expired_unread");
    const struct log_spec *log = &topic_of(&topic)->log;
    watch_metric(adviser, "records_expired_unread");
    propose(adviser, "Keep records for longer", "more disk space");
    if (log->retention_ns < SIM_NEVER)
        change(adviser, &topic, "retention.ms=%" PRId64,
               round_up(10 * (double)log->retention_ns / NS_PER_MS));
    if (log->retention_bytes < SIM_NEVER)
        change(adviser, &topic, "retention.bytes=%" PRId64,
               round_up(10 * (double)log->retention_bytes));
}

void skip_nothing(struct adviser *adviser)
{
    const struct subject *group = &adviser->subject;
    watch_metric(adviser, "records_skipped");
    if (group_of(group)->auto_offset_reset != OFFSET_RESET_EARLIEST) {
        propose(adviser, "Start from the oldest record", NULL);
        change(adviser, group, "auto.offset.reset=earliest");
    }
    if (group_of(group)->commit_point == COMMIT_AFTER_POLL) {
        propose(adviser, "Commit only what is processed", NULL);
        change(adviser, group, "commit=async");
        change(adviser, group, "commit_after=processing");
    }
}
