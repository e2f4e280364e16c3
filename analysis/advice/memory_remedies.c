/* For the page cache, the heap and disk space. */
#include <inttypes.h>
#include <math.h>

#include "analysis/advice/adviser.h"
#include "analysis/findings/retention.h"

/* That a disk should end up full to. */
#define TARGET_FULLNESS 0.7

void relieve_cold_reads(struct adviser *adviser)
{
    const struct subject *broker = &adviser->subject;
    const struct broker_spec *entry = broker_of(broker).entry;
    struct subject group = foremost(adviser->evidence, SCOPE_GROUP, "consumed_bytes_per_s");
    struct subject cluster = whole_cluster(adviser);
    watch_metric(adviser, measured(&cluster, "produced_records_per_s") > 0
                              ? "produce_latency_p99_ms"
                              : "io_wait");
    propose(adviser, "Give other connections threads of their own", NULL);
    change(adviser, broker, "num.network.threads=%" PRId64, 4 * entry->num_network_threads);
    if (group.evidence) {
        propose(adviser, "Read less at a time", NULL);
        change(adviser, &group, "max.partition.fetch.bytes=%" PRId64,
               power_of_two_above((double)group_of(&group)->max_partition_fetch_bytes / 16));
    }
    propose(adviser, "Keep the logs in memory", NOT_PRICED);
    change(
        adviser, broker, "memory=%" PRId64 "GiB",
        power_of_two_above(
            ((double)entry->heap_bytes + measured(broker, "log_bytes") / TARGET_FULLNESS) / GIB));
    change(adviser, broker, "heap=%" PRId64 "MiB", round_up((double)entry->heap_bytes / MIB));
    propose(adviser, "Use faster disks", NOT_PRICED);
    change(adviser, broker, "disks.throughput=%s", as_byte_rate(4 * entry->disks.bytes_per_s).text);
}

void stop_swapping(struct adviser *adviser)
{
    watch_pace(adviser, "gc_pause_avg_ms");
    propose(adviser, "Keep the heap out of swap", NULL);
    change(adviser, &adviser->subject, "vm.swappiness=1");
    propose(adviser, "Turn swap off", NULL);
    change(adviser, &adviser->subject, "swap=0");
}

void collect_less(struct adviser *adviser)
{
    const struct subject *broker = &adviser->subject;
    const struct broker_spec *entry = broker_of(broker).entry;
    double frozen =
        measured(broker, "gc_pauses_per_s") * measured(broker, "gc_pause_avg_ms") / 1000;
    /* For pauses in under 1% of the time, which leaves them out of p99. */
    double heap_bytes =
        fmin((double)entry->heap_bytes * 200 * frozen, (double)entry->host.memory_bytes / 2);
    watch_pace(adviser, "produce_latency_avg_ms");
    propose(adviser, "Enlarge the heap", "less page cache, and real pauses may grow");
    change(adviser, broker, "heap=%" PRId64 "MiB", round_up(heap_bytes / MIB));
}

static struct subject broker_with(const struct subject *disk)
{
    struct subject broker = subject_at(disk->evidence, SCOPE_BROKER, 0);
    while (disk_of(&broker, broker_of(&broker).entry->disks.count - 1).index < disk->index)
        broker = subject_at(disk->evidence, SCOPE_BROKER, broker.index + 1);
    return broker;
}

void make_disk_room(struct adviser *adviser)
{
    struct disk_room room = tightest_disk(adviser->evidence);
    struct subject topic = foremost(adviser->evidence, SCOPE_TOPIC, "bytes_in_per_s");
    struct subject broker = broker_with(&room.disk);
    double fitting_bytes = TARGET_FULLNESS * room.capacity_bytes;
    double bytes_per_s = measured(&room.disk, "disk_appended_bytes_per_s");
    /* Each replica also has a segment that is still being written. */
    double replicas = fmax(measured(&broker, "partition_count"), 1);
    double segment_bytes = fmax((1 - TARGET_FULLNESS) * room.capacity_bytes / replicas, MIB);
    if (adviser->finding->code == FINDING_DISK_FULL)
        watch_metric(adviser, "offline_log_directories");
    if (bytes_per_s > 0) {
        propose(adviser, "Keep records for less time", "consumers may be down for less long");
        double fitting_s = fitting_bytes / bytes_per_s;
        bool is_in_hours = fitting_s > 10 * 3600;
        change(adviser, &topic, "retention.ms=%" PRId64 "%s",
               (int64_t)to_digits(is_in_hours ? fitting_s / 3600 : fitting_s, PREDICTED_DIGITS),
               is_in_hours ? "h" : "s");
        if (segment_bytes < (double)topic_of(&topic)->log.segment_bytes)
            change(adviser, &topic, "segment.bytes=%" PRId64 "MiB",
                   power_of_two_above(segment_bytes / MIB / 2));
    }
    if (isfinite(room.steady_bytes)) {
        propose(adviser, "Use larger disks", NULL);
        change(adviser, &broker, "disks.capacity=%" PRId64 "GB",
               round_up(fmax(room.steady_bytes, room.capacity_bytes) / TARGET_FULLNESS / 1e9));
    }
    compress(adviser);
}
