/* Creating topics and partitions (C1). */
#include <string.h>

#include "models/controller/controller_parts.h"
#include "models/controller/placement.h"
#include "models/protocol/keys.h"

struct creation {
    struct sim *sim;
    const struct spec *spec;
    struct metadata *metadata;
    int32_t *broker_ids;
    bool *is_wanted;
};

static void list_brokers(struct creation *creation, const struct spec *spec)
{
    int32_t *count = &creation->metadata->broker_count;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        *count += (int32_t)spec->broker_entries[i].count;
    creation->broker_ids = SIM_NEW(creation->sim, int32_t, *count);
    creation->is_wanted = SIM_NEW(creation->sim, bool, *count);
    creation->metadata->broker_zones = SIM_NEW(creation->sim, int32_t, *count);
    struct registration *brokers = SIM_NEW(creation->sim, struct registration, *count);
    creation->metadata->brokers = brokers;
    for (int32_t i = 0, broker = 0; i < spec->broker_entry_count; i++) {
        const struct broker_spec *entry = &spec->broker_entries[i];
        for (int32_t instance = 0; instance < entry->count; instance++, broker++) {
            creation->broker_ids[broker] = entry->ids[instance];
            creation->is_wanted[broker] = instance < entry->initial_count;
            if (creation->is_wanted[broker])
                brokers[broker] = (struct registration){1, BROKER_ACTIVE};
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

/* On the wanted brokers that are active, or if those are too few on all that are wanted. */
static int32_t *place(struct sim *sim, const struct metadata *metadata, const bool *is_wanted,
                      const struct topic_spec *spec)
{
    int32_t *brokers = g_new(int32_t, (gsize)metadata->broker_count);
    int32_t *zones = g_new(int32_t, (gsize)metadata->broker_count);
    int32_t active = 0, count = 0;
    for (int32_t i = 0; i < metadata->broker_count; i++)
        active += is_wanted[i] && metadata->brokers[i].status == BROKER_ACTIVE;
    for (int32_t i = 0; i < metadata->broker_count; i++) {
        if (!is_wanted[i] ||
            (active >= spec->replication_factor && metadata->brokers[i].status != BROKER_ACTIVE))
            continue;
        brokers[count] = i;
        zones[count++] = metadata->broker_zones[i];
    }
    int32_t *replicas = SIM_NEW(sim, int32_t, spec->most_partitions * spec->replication_factor);
    struct stream stream = stream_named(sim->seed, spec->name, "placement");
    place_replicas(&stream, count, zones, (int32_t)spec->most_partitions,
                   (int32_t)spec->replication_factor, replicas);
    for (int64_t i = 0; i < spec->most_partitions * spec->replication_factor; i++)
        replicas[i] = brokers[replicas[i]];
    g_free(brokers);
    g_free(zones);
    return replicas;
}

static int32_t *choose_replicas(const struct creation *creation, const struct topic_spec *spec)
{
    int32_t *replicas = place(creation->sim, creation->metadata, creation->is_wanted, spec);
    for (int64_t i = 0; spec->assignment && i < spec->partitions * spec->replication_factor; i++)
        replicas[i] = broker_with_id(creation, spec->assignment[i]);
    return replicas;
}

static struct partition_state first_state(int32_t partition, const struct topic_spec *spec,
                                          const int32_t *replicas)
{
    return (struct partition_state){
        .partition = partition,
        .leader = replicas[0],
        .last_leader = replicas[0],
        .replica_count = (int32_t)spec->replication_factor,
        .replicas = replicas,
        .isr = (UINT64_C(1) << spec->replication_factor) - 1,
    };
}

static int32_t count_populations(const struct topic_spec *spec)
{
    return spec->compaction.keys_place_records ? (int32_t)spec->most_partitions : 1;
}

/* The topics of one entry share theirs. */
static const struct key_population *populate_keys(struct creation *creation,
                                                  const struct topic_metadata *topic)
{
    const struct topic_metadata *last = topic > creation->metadata->topics ? topic - 1 : NULL;
    if (last && last->compaction && last->compaction->keys == topic->compaction->keys &&
        count_populations(last->spec) == count_populations(topic->spec))
        return last->key_populations;
    return key_populations_new(&creation->sim->arena, topic->compaction->keys,
                               count_populations(topic->spec));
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
        .spec = spec,
    };
    if (spec->compaction.keys) {
        topic->compaction = &spec->compaction;
        topic->key_populations = populate_keys(creation, topic);
    }
    const int32_t *replicas = choose_replicas(creation, spec);
    struct partition_state *states =
        SIM_NEW(creation->sim, struct partition_state, spec->most_partitions);
    for (int32_t number = 0; number < spec->most_partitions; number++) {
        int32_t partition = topic->partitions[number] = metadata->partition_count++;
        metadata->partitions[partition] =
            (struct partition_metadata){metadata->topic_count, number};
        states[number] = first_state(partition, spec, replicas + number * spec->replication_factor);
        metadata->log->latest[partition] = &states[number];
    }
    metadata->topic_count++;
    return topic;
}

/* Kafka compacts these. Here they are only ever added to. */
static struct topic_metadata *create_internal_topic(struct creation *creation, const char *name,
                                                    int64_t partitions, int64_t replication_factor,
                                                    int64_t min_isr)
{
    struct topic_spec *spec = SIM_NEW(creation->sim, struct topic_spec, 1);
    *spec = (struct topic_spec){
        .name = name,
        .partitions = partitions,
        .most_partitions = partitions,
        .replication_factor = replication_factor,
        .min_insync_replicas = min_isr,
        .elects_uncleanly = creation->spec->internal_topics_elect_uncleanly,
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
    struct creation creation = {.sim = sim, .spec = spec, .metadata = metadata};
    list_brokers(&creation, spec);

    int64_t partition_count = spec->offsets_topic_partitions + spec->transactions_topic_partitions;
    for (int32_t i = 0; i < spec->topic_count; i++)
        partition_count += spec->topics[i].most_partitions;
    metadata->topics = SIM_NEW(sim, struct topic_metadata, spec->topic_count + 2);
    metadata->partitions = SIM_NEW(sim, struct partition_metadata, partition_count);
    metadata->log = SIM_NEW(sim, struct metadata_log, 1);
    *metadata->log =
        (struct metadata_log){SIM_NEW(sim, const struct partition_state *, partition_count),
                              arena_array(&sim->arena, sizeof(struct partition_state *))};

    for (int32_t i = 0; i < spec->topic_count; i++)
        create_topic(&creation, &spec->topics[i]);
    if (spec->group_count)
        metadata->offsets_topic = create_internal_topic(
            &creation, "__consumer_offsets", spec->offsets_topic_partitions,
            spec->offsets_topic_replication_factor, spec->offsets_topic_min_isr);
    if (has_transactions(spec))
        metadata->transactions_topic = create_internal_topic(
            &creation, "__transaction_state", spec->transactions_topic_partitions,
            spec->transactions_topic_replication_factor, spec->transactions_topic_min_isr);
    return metadata;
}

void controller_add_partitions(struct controller *controller, const struct event_spec *event,
                               const bool *is_wanted)
{
    struct metadata *draft = &controller->draft;
    draft->topics = ARENA_COPY(&controller->sim->arena, draft->topics, draft->topic_count);
    for (int32_t i = event->entry; i < event->entry + event->entry_count; i++) {
        struct topic_metadata *topic = &draft->topics[i];
        const int32_t *replicas = place(controller->sim, draft, is_wanted, topic->spec);
        while (topic->partition_count < event->partitions) {
            int32_t number = topic->partition_count++;
            struct partition_state state =
                first_state(topic->partitions[number], topic->spec,
                            replicas + number * topic->spec->replication_factor);
            replica_set fit = 0;
            for (int32_t j = 0; j < state.replica_count; j++)
                fit |= (replica_set)is_fit(draft, &state, state.replicas[j]) << j;
            elections_settle(controller, state, fit);
        }
    }
    controller->tally = (struct tally){0};
}
