/* For disks, networks, cores and threads. */
#include <inttypes.h>
#include <math.h>

#include "analysis/advice/adviser.h"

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

/* A cleaner that never rests hides how much more there is to do, so each change doubles. */
static void relieve_compaction(struct adviser *adviser)
{
    const struct broker_spec *entry = broker_of(&adviser->subject).entry;
    watch_metric(adviser, "lasting_cleaner_busy");
    if (entry->cleaner_bytes_per_s > 0) {
        propose(adviser, "Raise the cleaners' throttle", NULL);
        change(adviser, &adviser->subject, "log.cleaner.io.max.bytes.per.second=%.0f",
               2 * entry->cleaner_bytes_per_s);
    }
    if (adviser->finding->resource == resource_kind_of("lasting_disk_demand")) {
        relieve_disk(adviser, 2);
        return;
    }
    enlarge_pool(adviser, "cleaner_busy", 1);
    change(adviser, &adviser->subject, "log.cleaner.dedupe.buffer.size=%" PRId64,
           2 * entry->dedupe_buffer_bytes);
    add_brokers(adviser, 2);
}

void relieve_load(struct adviser *adviser)
{
    const struct finding *finding = adviser->finding;
    if (finding->resource && is_lasting(finding->resource))
        relieve_compaction(adviser);
    else if (finding->resource)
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
