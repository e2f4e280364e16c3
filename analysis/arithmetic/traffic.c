#include "analysis/arithmetic/traffic.h"

#include <glib.h>
#include <math.h>

#include "analysis/arithmetic/size_limits.h"

/* batch.size limits a batch as it is sent, so a full one holds more plain bytes than that. */
static double encoded_record_bytes(const struct producer_spec *producer,
                                   const struct compression_spec *encoding)
{
    double record_bytes = mean_payload_bytes(producer);
    double batch_bytes = (double)producer->batch_size_bytes /
                         size_ratio(&producer->compression, producer->batch_size_bytes);
    return record_bytes * size_ratio(encoding, llround(fmax(batch_bytes, record_bytes)));
}

/* `stored_records_per_s` is by topic. */
static double forwarded_records_per_s(const struct spec *spec, int32_t relay, struct span span,
                                      const double *stored_records_per_s)
{
    int32_t index = spec->producers[relay].source_group;
    const struct group_spec *group = &spec->groups[index];
    int64_t running = running_members(spec, index, span);
    if (running == 0)
        return 0;
    double records_per_s = 0;
    for (int32_t i = 0; i < group->topic_count; i++)
        records_per_s += stored_records_per_s[group->topics[i]];
    double able = (double)MIN(running, group_partition_count(spec, group));
    records_per_s /= fmax(1, records_per_s * member_s_per_record(group) / able);
    return records_per_s * group->application.forward_ratio * sending_share(spec, relay, span);
}

double *offered_records_per_s(const struct spec *spec, struct span span)
{
    double *offered = g_new0(double, (size_t)spec->producer_count);
    double *stored = g_new0(double, (size_t)spec->topic_count);
    for (int32_t turn = 0; turn < spec->producer_count; turn++) {
        int32_t index = spec->producers_upstream_first[turn];
        const struct producer_spec *producer = &spec->producers[index];
        if (isinf(producer->records_per_s))
            continue;
        offered[index] = producer->is_relay ? forwarded_records_per_s(spec, index, span, stored)
                                            : scheduled_records_per_s(spec, index, span);
        for (int32_t i = 0; i < producer->topic_count; i++)
            stored[producer->topics[i]] += offered[index] * producer->topic_shares[i] *
                                           passing_leader(spec, producer, i).records;
    }
    g_free(stored);
    return offered;
}

static void add_producer(struct traffic *traffic, int32_t index, double records_per_s)
{
    const struct producer_spec *producer = &traffic->spec->producers[index];
    double sent_bytes =
        encoded_record_bytes(producer, &producer->compression) * passing_send(producer).bytes;
    traffic->sent_bytes_per_s[index] = records_per_s * sent_bytes;
    for (int32_t i = 0; i < producer->topic_count; i++) {
        const struct compression_spec *recompression = producer->recompressions[i];
        struct passing stored = passing_leader(traffic->spec, producer, i);
        double stored_bytes =
            encoded_record_bytes(producer, recompression ? recompression : &producer->compression) *
            stored.bytes;
        double topic_records_per_s = records_per_s * producer->topic_shares[i];
        struct topic_traffic *topic = &traffic->topics[producer->topics[i]];
        topic->records_per_s += topic_records_per_s * stored.records;
        topic->sent_bytes_per_s += topic_records_per_s * sent_bytes;
        topic->stored_bytes_per_s += topic_records_per_s * stored_bytes;
    }
}

struct traffic traffic_over(const struct spec *spec, struct span span)
{
    struct traffic traffic = {spec, span, g_new0(struct topic_traffic, (size_t)spec->topic_count),
                              g_new0(double, (size_t)spec->producer_count),
                              placement_at(spec, span.from_ns + (span.to_ns - span.from_ns) / 2)};
    double *offered = offered_records_per_s(spec, span);
    for (int32_t i = 0; i < spec->producer_count; i++)
        add_producer(&traffic, i, offered[i]);
    g_free(offered);
    for (int32_t i = 0; i < spec->group_count; i++) {
        if (scheduled_members(spec, i, span) == 0)
            continue;
        for (int32_t t = 0; t < spec->groups[i].topic_count; t++)
            traffic.topics[spec->groups[i].topics[t]].reading_groups++;
    }
    return traffic;
}

void traffic_clear(struct traffic *traffic)
{
    placement_clear(&traffic->placement);
    g_free(traffic->topics);
    g_free(traffic->sent_bytes_per_s);
}

struct topic_traffic traffic_to_group(const struct traffic *traffic, const struct group_spec *group)
{
    struct topic_traffic read = {0};
    for (int32_t i = 0; i < group->topic_count; i++) {
        read.records_per_s += traffic->topics[group->topics[i]].records_per_s;
        read.stored_bytes_per_s += traffic->topics[group->topics[i]].stored_bytes_per_s;
    }
    return read;
}

double bytes_within_retention(const struct topic_spec *topic, double bytes_per_s)
{
    const struct log_spec *log = &topic->log;
    return fmin(log->retention_ns < SIM_NEVER ? bytes_per_s * ns_to_s(log->retention_ns) : INFINITY,
                log->retention_bytes < SIM_NEVER
                    ? (double)topic->partitions * (double)log->retention_bytes
                    : INFINITY);
}

double active_segment_bytes(const struct topic_spec *topic, double bytes_per_s)
{
    return bytes_per_s * segment_fill_s(topic, bytes_per_s);
}

/* Only whole segments go, and only after the next check and the delay of their deletion. */
double retained_bytes(const struct topic_spec *topic, const struct broker_spec *broker,
                      double bytes_per_s)
{
    if (bytes_per_s == 0)
        return 0;
    double kept = bytes_within_retention(topic, bytes_per_s);
    const struct compaction_spec *compaction = &topic->compaction;
    if (compaction->keys && broker->cleaner_count > 0) {
        double clean = compaction->key_count * compaction->record_bytes;
        double due = fmin(clean / (1 - compaction->min_dirty_ratio),
                          clean + bytes_per_s * ns_to_s(compaction->max_lag_ns));
        kept = fmin(kept, due + bytes_per_s * ns_to_s(compaction->min_lag_ns));
    }
    double delay_s =
        ns_to_s(broker->retention_check_interval_ns) + ns_to_s(topic->log.file_delete_delay_ns);
    return kept + active_segment_bytes(topic, bytes_per_s) + bytes_per_s * delay_s;
}

double member_s_per_record(const struct group_spec *group)
{
    const struct application_spec *application = &group->application;
    double work_ns = distribution_mean(&application->processing_ns);
    if (application->slow_every_records)
        work_ns += (double)application->slow_ns / (double)application->slow_every_records;
    double poll_ns = (double)application->poll_ns / (double)group->max_poll_records;
    return (application->workers ? fmax(work_ns / (double)application->workers, poll_ns)
                                 : work_ns + poll_ns) /
           NS_PER_S;
}

struct link_spec link_between(const struct network_spec *network, int32_t from, int32_t to)
{
    for (const struct link_spec *link = network->links; link < network->links + network->link_count;
         link++)
        if ((link->zones[0] == from && link->zones[1] == to) ||
            (link->zones[0] == to && link->zones[1] == from))
            return *link;
    return (struct link_spec){.rtt_ns = from == to ? network->rtt_ns : network->cross_zone_rtt_ns,
                              .window_bytes = network->window_bytes};
}
