#include "models/controller/controller.h"

#include <glib.h>
#include <string.h>

#include "models/controller/placement.h"
#include "models/producer/workload.h"

struct creation {
    struct sim *sim;
    struct metadata *metadata;
    int32_t *broker_ids;
};

static void list_brokers(struct creation *creation, const struct spec *spec)
{
    int32_t *count = &creation->metadata->broker_count;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        *count += (int32_t)spec->broker_entries[i].count;
    creation->broker_ids = SIM_NEW(creation->sim, int32_t, *count);
    creation->metadata->broker_zones = SIM_NEW(creation->sim, int32_t, *count);
    for (int32_t i = 0, broker = 0; i < spec->broker_entry_count; i++) {
        const struct broker_spec *entry = &spec->broker_entries[i];
        for (int32_t instance = 0; instance < entry->count; instance++, broker++) {
            creation->broker_ids[broker] = entry->ids[instance];
            creation->metadata->broker_zones[broker] =
                entry->host.zones[instance % entry->host.zone_count];
        }
    }
}

static int32_t broker_with_id(const struct creation *creation, int32_t id)
{
    int32_t broker = 0;
    while (creation->broker_ids[broker] != id)
        SIM_REQUIRE(creation->sim, ++broker < creation->metadata->broker_count);
    return broker;
}

static int32_t *choose_replicas(const struct creation *creation, const struct topic_spec *spec)
{
    int32_t *replicas =
        SIM_NEW(creation->sim, int32_t, spec->most_partitions * spec->replication_factor);
    struct stream stream = stream_named(creation->sim->seed, spec->name, "placement");
    place_replicas(&stream, creation->metadata->broker_count, creation->metadata->broker_zones,
                   (int32_t)spec->most_partitions, (int32_t)spec->replication_factor, replicas);
    for (int64_t i = 0; spec->assignment && i < spec->partitions * spec->replication_factor; i++)
        replicas[i] = broker_with_id(creation, spec->assignment[i]);
    return replicas;
}

static struct topic_metadata *create_topic(struct creation *creation, const struct topic_spec *spec)
{
    struct metadata *metadata = creation->metadata;
    struct topic_metadata *topic = &metadata->topics[metadata->topic_count];
    *topic = (struct topic_metadata){
        .name = spec->name,
        .name_bytes = (int32_t)strlen(spec->name),
        .partition_count = (int32_t)spec->partitions,
        .partitions = SIM_NEW(creation->sim, int32_t, spec->most_partitions),
        .min_insync_replicas = (int32_t)MIN(spec->min_insync_replicas, spec->replication_factor),
        .max_message_bytes = spec->max_message_bytes,
        .log = &spec->log,
    };
    if (spec->compaction.keys)
        topic->compaction = &spec->compaction;
    if (spec->compaction.keys_place_records) {
        topic->key_shares = SIM_NEW(creation->sim, double, spec->most_partitions);
        key_partition_shares(spec->compaction.keys, (int32_t)spec->most_partitions,
                             topic->key_shares);
    }
    int32_t *replicas = choose_replicas(creation, spec);
    for (int32_t number = 0; number < spec->most_partitions; number++) {
        topic->partitions[number] = metadata->partition_count;
        metadata->partitions[metadata->partition_count++] = (struct partition_metadata){
            .topic = metadata->topic_count,
            .number = number,
            .leader = replicas[0],
            .replica_count = (int32_t)spec->replication_factor,
            .replicas = replicas,
        };
        replicas += spec->replication_factor;
    }
    metadata->topic_count++;
    return topic;
}

/* Kafka compacts these. Here they are only ever added to. */
static struct topic_metadata *create_internal_topic(struct creation *creation, const char *name,
                                                    int64_t partitions, int64_t replication_factor)
{
    struct topic_spec *spec = SIM_NEW(creation->sim, struct topic_spec, 1);
    *spec = (struct topic_spec){
        .name = name,
        .partitions = partitions,
        .most_partitions = partitions,
        .replication_factor = replication_factor,
        .min_insync_replicas = 1,
        .max_message_bytes = INT64_MAX,
        .log = {.segment_bytes = 100 * MIB,
                .segment_ns = SIM_NEVER,
                .retention_bytes = SIM_NEVER,
                .retention_ns = SIM_NEVER,
                .flush_messages = SIM_NEVER,
                .flush_ns = SIM_NEVER},
    };
    return create_topic(creation, spec);
}

static bool has_transactions(const struct spec *spec)
{
    for (int32_t i = 0; i < spec->producer_count; i++)
        if (spec->producers[i].transactional_id)
            return true;
    return false;
}

const struct metadata *controller_create_topics(struct sim *sim, const struct spec *spec)
{
    struct metadata *metadata = SIM_NEW(sim, struct metadata, 1);
    struct creation creation = {.sim = sim, .metadata = metadata};
    list_brokers(&creation, spec);

    int64_t partition_count = spec->offsets_topic_partitions + spec->transactions_topic_partitions;
    for (int32_t i = 0; i < spec->topic_count; i++)
        partition_count += spec->topics[i].most_partitions;
    metadata->topics = SIM_NEW(sim, struct topic_metadata, spec->topic_count + 2);
    metadata->partitions = SIM_NEW(sim, struct partition_metadata, partition_count);

    for (int32_t i = 0; i < spec->topic_count; i++)
        create_topic(&creation, &spec->topics[i]);
    if (spec->group_count)
        metadata->offsets_topic =
            create_internal_topic(&creation, "__consumer_offsets", spec->offsets_topic_partitions,
                                  spec->offsets_topic_replication_factor);
    if (has_transactions(spec))
        metadata->transactions_topic = create_internal_topic(
            &creation, "__transaction_state", spec->transactions_topic_partitions,
            spec->transactions_topic_replication_factor);
    return metadata;
}

const struct metadata *controller_add_partitions(struct sim *sim, const struct metadata *before,
                                                 const struct event_spec *event)
{
    struct metadata *after = SIM_NEW(sim, struct metadata, 1);
    *after = *before;
    after->topics = SIM_NEW(sim, struct topic_metadata, before->topic_count);
    memcpy(after->topics, before->topics, (size_t)before->topic_count * sizeof *after->topics);
    for (int32_t i = event->entry; i < event->entry + event->entry_count; i++)
        after->topics[i].partition_count = (int32_t)event->partitions;
    return after;
}
