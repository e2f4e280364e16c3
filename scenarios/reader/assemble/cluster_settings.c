/* Settings of brokers that serve the whole cluster, whichever entry has them. */
#include "scenarios/reader/assemble/assembly.h"

#include "scenarios/reader/text/patterns.h"

/* NULL if no entry gives it. */
static const struct given *first_given(const struct draft *draft, const char *name)
{
    for (int32_t i = 0; i < draft_count(draft, SECTION_BROKERS); i++)
        if (entry_has(draft_entry(draft, SECTION_BROKERS, i), name))
            return entry_given(draft_entry(draft, SECTION_BROKERS, i), name);
    return NULL;
}

/* The first entry that gives a cluster-wide setting decides it for all. */
static void agree_on(struct assembly *assembly, const struct setting *row, size_t offset)
{
    const struct given *decided = first_given(assembly->draft, row->name);
    for (int32_t i = 0; decided && i < draft_count(assembly->draft, SECTION_BROKERS); i++) {
        const struct entry *entry = draft_entry(assembly->draft, SECTION_BROKERS, i);
        void *field = (char *)entry->fields + offset;
        const char *own = row->type->show(assembly->arena, row, field);
        row->type->parse(assembly->reading, row, &decided->value, field);
        if (entry_has(entry, row->name) &&
            !g_str_equal(own, row->type->show(assembly->arena, row, field)))
            note_mistake(assembly->reading, entry_source(entry, row->name),
                         "%s differs between brokers, but serves the whole cluster; give one value",
                         row->name);
    }
}

static void agree_on_cluster(struct assembly *assembly)
{
    const size_t start = offsetof(struct broker_fields, cluster);
    for (struct row_walk walk = {.section = &sections[SECTION_BROKERS]}; next_row(&walk);) {
        size_t offset = walk.from->base + walk.row->offset;
        if (offset >= start && offset < start + sizeof(struct cluster_fields))
            agree_on(assembly, walk.row, offset);
    }
}

static void limit_replicas(struct assembly *assembly, const struct entry *entry, const char *name,
                           int64_t *replication_factor)
{
    guint brokers = g_hash_table_size(assembly->broker_ids);
    if (*replication_factor <= brokers)
        return;
    *replication_factor = brokers;
    if (entry_has(entry, name))
        note_warning(assembly->reading, entry_source(entry, name),
                     "%s is above the number of brokers, so Kafka could not create that log; set "
                     "it to %u, as is simulated",
                     name, brokers);
}

static void limit_internal_topics(struct assembly *assembly, const struct entry *entry)
{
    struct cluster_fields *cluster = &((struct broker_fields *)entry->fields)->cluster;
    limit_replicas(assembly, entry, "offsets.topic.replication.factor",
                   &cluster->offsets_topic_replication_factor);
    limit_replicas(assembly, entry, "transaction.state.log.replication.factor",
                   &cluster->transactions_topic_replication_factor);
}

static void excuse_on_brokers(const struct draft *draft, const char *name, enum excuse excuse)
{
    for (int32_t i = 0; i < draft_count(draft, SECTION_BROKERS); i++) {
        struct given *given = entry_given(draft_entry(draft, SECTION_BROKERS, i), name);
        if (given)
            given->standing = excuses[excuse];
    }
}

static bool selects_by_rack(const struct draft *draft, const char *selector)
{
    if (!selector || regex_matches("(?i)(^|[. ])LeaderSelector$", selector))
        return false;
    if (regex_matches("(?i)(^|[. ])RackAwareReplicaSelector$", selector))
        return true;
    excuse_on_brokers(draft, "replica.selector.class", NO_REPLICA_SELECTORS);
    return false;
}

void assemble_cluster_settings(struct assembly *assembly)
{
    struct draft *draft = assembly->draft;
    struct spec *spec = assembly->spec;
    agree_on_cluster(assembly);
    for (int32_t i = 0; i < spec->broker_entry_count; i++) {
        limit_internal_topics(assembly, draft_entry(draft, SECTION_BROKERS, i));
        settle_log_defaults(assembly, draft_entry(draft, SECTION_BROKERS, i));
    }
    const struct broker_fields *first = draft_entry(draft, SECTION_BROKERS, 0)->fields;
    assembly->cluster = &first->cluster;
    spec->followers_serve_consumers = selects_by_rack(draft, first->cluster.replica_selector);
    if (first->cluster.consumer_assignors.is_custom)
        excuse_on_brokers(draft, "group.consumer.assignors", NO_ASSIGNORS);
    spec->offsets_topic_partitions = first->cluster.offsets_topic_partitions;
    spec->offsets_topic_replication_factor = first->cluster.offsets_topic_replication_factor;
    spec->transactions_topic_partitions = first->cluster.transactions_topic_partitions;
    spec->transactions_topic_replication_factor =
        first->cluster.transactions_topic_replication_factor;
}
