/* For disks, networks, cores, threads, memory and quotas. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/advice/adviser.h"
#include "analysis/findings/connections.h"
#include "analysis/findings/retention.h"

#define NOT_PRICED "hardware that is not priced here"
/* That a disk should end up full to. */
#define TARGET_FULLNESS 0.7

/* "250MB/s", or "80kB/s" */
static struct formatted as_byte_rate(double bytes_per_s)
{
    struct formatted rate;
    bool is_large = bytes_per_s >= 1e7;
    g_snprintf(rate.text, sizeof rate.text, "%" PRId64 "%s",
               round_up(bytes_per_s / (is_large ? 1e6 : 1e3)), is_large ? "MB/s" : "kB/s");
    return rate;
}

static int64_t grown(int64_t count, double factor)
{
    return round_up((double)count * factor);
}

static void add_brokers(struct adviser *adviser, double factor)
{
    const struct broker_spec *entry = broker_of(&adviser->subject).entry;
    int64_t zones = entry->host.zone_count;
    propose(adviser, "Add brokers", "partitions must be reassigned to them");
    change(adviser, &adviser->subject, "count=%" PRId64,
           (grown(entry->initial_count, factor) + zones - 1) / zones * zones);
}

void lighten_appends(struct adviser *adviser)
{
    const struct spec *spec = adviser->evidence->spec;
    for (int32_t i = 0; i < spec->producer_count; i++) {
        struct subject producer = subject_at(adviser->evidence, SCOPE_PRODUCER, (size_t)i);
        struct subject topic = topic_written_by(&producer);
        if (topic_of(&topic)->log.flush_messages < SIM_NEVER) {
            propose(adviser, "Leave syncing to Linux", NULL);
            change(adviser, &topic, "flush.messages=%" PRId64, INT64_MAX);
        }
        if (spec->producers[i].recompressions && spec->producers[i].recompressions[0]) {
            propose(adviser, "Store batches as they come", NULL);
            change(adviser, &topic, "compression.type=producer");
        }
    }
}

static void relieve_disk(struct adviser *adviser, double factor)
{
    const struct subject *broker = &adviser->subject;
    const struct disk_spec *disks = &broker_of(broker).entry->disks;
    mend_slow_brokers(adviser);
    lighten_appends(adviser);
    if (!findings_find(adviser->evidence->findings, FINDING_STORAGE_LINK_LIMIT)) {
        propose(adviser, "Add disks", NULL);
        change(adviser, broker, "disks.count=%" PRId64, grown(disks->count, factor));
        propose(adviser, "Use faster disks", NOT_PRICED);
        change(adviser, broker, "disks.throughput=%s",
               as_byte_rate(disks->bytes_per_s * factor).text);
        if (disks->iops > 0)
            change(adviser, broker, "disks.iops=%" PRId64, round_up(disks->iops * factor));
    }
    compress(adviser);
    add_brokers(adviser, factor);
}

static void widen_links(struct adviser *adviser, double factor)
{
    const struct network_spec *network = &adviser->evidence->spec->network;
    propose(adviser, "Widen the links between zones", NOT_PRICED);
    for (int32_t i = 0; i < network->link_count; i++)
        if (network->links[i].bytes_per_s > 0)
            change_key(adviser, "network.links.link-%d.bandwidth=%s", i + 1,
                       as_byte_rate(network->links[i].bytes_per_s * factor).text);
}

static void add_instances(struct adviser *adviser, const struct subject *client, double factor)
{
    bool is_group = client->scope == SCOPE_GROUP;
    propose(adviser, is_group ? "Add members" : "Spread the traffic over more producers", NULL);
    change(adviser, client, "count=%" PRId64,
           grown(is_group ? group_of(client)->count : producer_of(client)->count, factor));
}

static void relieve_network(struct adviser *adviser, double factor)
{
    const struct subject *owner = &adviser->subject;
    const struct host_spec *host = NULL;
    if (owner->scope == SCOPE_CLUSTER)
        widen_links(adviser, factor);
    else if (owner->scope == SCOPE_BROKER)
        host = &broker_of(owner).entry->host;
    else
        host = owner->scope == SCOPE_GROUP ? &group_of(owner)->host : &producer_of(owner)->host;
    if (host) {
        propose(adviser, "Use a faster network interface", NOT_PRICED);
        change(adviser, owner, "nic=%s", as_byte_rate(host->nic_bytes_per_s * factor).text);
    }
    compress(adviser);
    if (owner->scope == SCOPE_BROKER)
        add_brokers(adviser, factor);
    else if (host)
        add_instances(adviser, owner, factor);
}

static void relieve_cores(struct adviser *adviser, double factor)
{
    const struct broker_spec *entry = broker_of(&adviser->subject).entry;
    if (entry->runtime.governor != GOVERNOR_PERFORMANCE) {
        propose(adviser, "Run the cores at full speed", NULL);
        change(adviser, &adviser->subject, "cpu_governor=performance");
    }
    lighten_appends(adviser);
    propose(adviser, "Add cores", NOT_PRICED);
    change(adviser, &adviser->subject, "cores=%" PRId64,
           power_of_two_above((double)entry->host.cores * factor));
}

static void enlarge_pool(struct adviser *adviser, const char *metric_name, double factor)
{
    const struct broker_spec *entry = broker_of(&adviser->subject).entry;
    const struct {
        const char *metric_name, *action, *setting;
        int64_t count;
    } pools[] = {
        {"network_thread_busy", "Add network threads", "num.network.threads",
         entry->num_network_threads},
        {"request_handler_idle", "Add I/O threads", "num.io.threads", entry->num_io_threads},
        {"replica_fetcher_busy", "Add replica fetchers", "num.replica.fetchers",
         entry->num_replica_fetchers},
        {"cleaner_busy", "Add log cleaners", "log.cleaner.threads", entry->cleaner_count},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pools); i++) {
        if (!g_str_equal(pools[i].metric_name, metric_name))
            continue;
        propose(adviser, pools[i].action, NULL);
        change(adviser, &adviser->subject, "%s=%" PRId64, pools[i].setting,
               grown(pools[i].count, 2 * factor));
    }
}

static void relieve_broker_threads(struct adviser *adviser, const struct resource_kind *kind,
                                   double factor)
{
    struct subject producer = foremost(adviser->evidence, SCOPE_PRODUCER, "produce_requests_per_s");
    bool is_hot = adviser->finding && adviser->finding->code == FINDING_HOT_NETWORK_THREAD;
    if (g_str_equal(kind->metric, "request_handler_idle"))
        lighten_appends(adviser);
    if (kind->when_saturated == FINDING_CPU_SATURATED)
        relieve_cores(adviser, factor);
    else
        enlarge_pool(adviser, kind->metric, factor);
    if (producer.evidence)
        send_fewer_requests(adviser, &producer);
    if (is_hot && producer.evidence)
        add_instances(adviser, &producer, 2 * factor);
    if (is_hot)
        compress(adviser);
    add_brokers(adviser, factor);
}

static void relieve(struct adviser *adviser, const struct resource_kind *kind, double load)
{
    double factor = growth_needed(adviser, load);
    if (kind->when_saturated == FINDING_DISK_SATURATED) {
        watch_metric(adviser, kind->metric); /* the page cache hides it from clients */
        relieve_disk(adviser, factor);
        return;
    }
    watch_pace(adviser, kind->metric);
    if (kind->scope == SCOPE_BROKER)
        mend_slow_brokers(adviser);
    if (kind->when_saturated == FINDING_NETWORK_SATURATED) {
        relieve_network(adviser, factor);
    } else if (kind->scope == SCOPE_BROKER) {
        relieve_broker_threads(adviser, kind, factor);
    } else {
        if (producer_of(&adviser->subject)->compression.codec != CODEC_NONE) {
            propose(adviser, "Use a cheaper codec", NULL);
            change(adviser, &adviser->subject, "compression.type=lz4");
        }
        add_instances(adviser, &adviser->subject, factor);
        send_fewer_requests(adviser, &adviser->subject);
    }
}

void relieve_load(struct adviser *adviser)
{
    const struct finding *finding = adviser->finding;
    if (finding->resource)
        relieve(adviser, finding->resource, fmax(finding->load, LOAD_HIGH));
    else if (finding->scope == SCOPE_GROUP)
        speed_up_group(adviser);
}

void relieve_resource(struct adviser *adviser, const struct load *load)
{
    adviser->subject = subject_at(adviser->evidence, load->kind->scope, load->entity_index);
    relieve(adviser, load->kind, load->ratio);
}

void relieve_busiest(struct adviser *adviser)
{
    const struct load *busiest = busiest_on_write_path(adviser->evidence);
    if (busiest && busiest->ratio >= LOAD_HIGH)
        relieve_resource(adviser, busiest);
    else
        speed_up_producer(adviser);
}

void raise_quota(struct adviser *adviser)
{
    const struct subject *client = &adviser->subject;
    bool is_group = client->scope == SCOPE_GROUP;
    const struct quota_spec *quota =
        is_group ? &group_of(client)->quota : &producer_of(client)->quota;
    struct demand demand =
        demand_on(&adviser->evidence->end_traffic,
                  is_group ? DEMAND_GROUP_QUOTA : DEMAND_PRODUCER_QUOTA, (int32_t)client->index);
    watch_pace(adviser, is_group ? "e2e_latency_p99_ms" : "produce_latency_p99_ms");
    /* A new client's first allowance can hide the throttle for the whole run. */
    if (adviser->finding && !is_throttled(client))
        adviser->symptom = (struct symptom){0};
    propose(adviser, "Raise the quota", "less protection for other clients");
    if (quota->bytes_per_s > 0)
        change(
            adviser, client, "%s_byte_rate=%s", is_group ? "consumer" : "producer",
            as_byte_rate(quota->bytes_per_s * growth_needed(adviser, fmax(demand_load(demand), 1)))
                .text);
    if (quota->thread_share > 0)
        change(adviser, client, "request_percentage=%" PRId64,
               round_up(200 * quota->thread_share * growth_needed(adviser, 1)));
    if (quota->bytes_per_s > 0)
        compress(adviser);
    else if (!is_group)
        send_fewer_requests(adviser, client);
}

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
        change(adviser, &topic, "retention.ms=%" PRId64 "%s",
               (int64_t)to_digits(fitting_bytes / bytes_per_s /
                                      (fitting_bytes / bytes_per_s > 36000 ? 3600 : 1),
                                  2),
               fitting_bytes / bytes_per_s > 36000 ? "h" : "s");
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

/* Linux caps a size that Kafka sets, but tunes one that is left to it. */
static void let_linux_tune(struct adviser *adviser, const struct subject *owner,
                           const char *setting, int64_t window_bytes)
{
    bool is_librdkafka = (owner->scope == SCOPE_PRODUCER && producer_of(owner)->is_librdkafka) ||
                         (owner->scope == SCOPE_GROUP && group_of(owner)->is_librdkafka);
    const struct host_spec *host = &adviser->evidence->spec->broker_entries[0].host;
    if (owner->scope != SCOPE_CLUSTER)
        host = owner->scope == SCOPE_GROUP ? &group_of(owner)->host : &producer_of(owner)->host;
    bool sends = strstr(setting, "send");
    change(adviser, owner, "%s%s=%d", is_librdkafka ? "socket." : "", setting,
           is_librdkafka ? 0 : -1);
    if ((sends ? host->tcp_wmem_max_bytes : host->tcp_rmem_max_bytes) < 2 * window_bytes)
        change(adviser, owner, "net.ipv4.tcp_%cmem=%" PRId64, sends ? 'w' : 'r', 2 * window_bytes);
}

void widen_window(struct adviser *adviser)
{
    const struct subject *subject = &adviser->subject;
    struct subject cluster = whole_cluster(adviser);
    struct window_limit limit = narrowest_window(subject);
    int64_t window_bytes = power_of_two_above(limit.window_bytes * fmax(window_load(limit), 1) * 4);
    watch_pace(adviser,
               subject->scope == SCOPE_PRODUCER ? "produce_latency_p99_ms" : "e2e_latency_p99_ms");
    if (limit.is_of_network) {
        const struct network_spec *network = &adviser->evidence->spec->network;
        propose(adviser, "Widen the network's window", NULL);
        if (network->window_bytes == (int64_t)limit.window_bytes)
            change_key(adviser, "network.window=%" PRId64, window_bytes);
        for (int32_t i = 0; i < network->link_count; i++)
            if (network->links[i].window_bytes == (int64_t)limit.window_bytes)
                change_key(adviser, "network.links.link-%d.window=%" PRId64, i + 1, window_bytes);
    } else if (subject->scope == SCOPE_PRODUCER) {
        propose(adviser, "Let Linux size the socket buffers", NULL);
        let_linux_tune(adviser, subject, "send.buffer.bytes", window_bytes);
        let_linux_tune(adviser, &cluster, "socket.receive.buffer.bytes", window_bytes);
    } else {
        propose(adviser, "Let Linux size the socket buffers", NULL);
        let_linux_tune(adviser, &cluster, "socket.send.buffer.bytes", window_bytes);
        let_linux_tune(adviser, subject,
                       subject->scope == SCOPE_GROUP ? "receive.buffer.bytes"
                                                     : "replica.socket.receive.buffer.bytes",
                       window_bytes);
    }
    if (subject->scope == SCOPE_CLUSTER)
        speed_up_followers(adviser);
    compress(adviser);
}
