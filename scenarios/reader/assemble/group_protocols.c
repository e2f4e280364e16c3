/* How a group's members join, and who gets which partition. */
#include "scenarios/reader/assemble/assembly.h"

#include "scenarios/reader/text/patterns.h"

static void settle_membership(struct entry *entry, struct group_fields *fields)
{
    struct group_spec *group = &fields->spec;
    if (!group->group_id)
        group->group_id = entry->name;
    if (!entry_has(entry, "static_membership"))
        group->static_membership = fields->instance_id != NULL;
    else if (!group->static_membership)
        entry_overrule(entry, "group.instance.id", "static_membership is false, and wins");
}

static void check_session(struct assembly *assembly, const struct entry *entry,
                          const struct group_spec *group)
{
    const struct cluster_fields *cluster = assembly->cluster;
    if (group->session_timeout_ns < cluster->group_min_session_timeout_ns ||
        group->session_timeout_ns > cluster->group_max_session_timeout_ns)
        note_mistake(assembly->reading, entry_source(entry, "session.timeout.ms"),
                     "Kafka would answer a session.timeout.ms of %s with INVALID_SESSION_TIMEOUT; "
                     "keep it from %s to %s, or change the brokers' group.min.session.timeout.ms "
                     "and group.max.session.timeout.ms",
                     show_time(assembly, group->session_timeout_ns),
                     show_time(assembly, cluster->group_min_session_timeout_ns),
                     show_time(assembly, cluster->group_max_session_timeout_ns));
    if (group->heartbeat_interval_ns >= group->session_timeout_ns)
        note_mistake(assembly->reading,
                     entry_blame(entry, "heartbeat.interval.ms", "session.timeout.ms"),
                     "Kafka refuses a heartbeat.interval.ms that is not below session.timeout.ms; "
                     "make it a third of the session or less");
    if (group->is_librdkafka && group->max_poll_interval_ns < group->session_timeout_ns)
        note_mistake(assembly->reading,
                     entry_blame(entry, "max.poll.interval.ms", "session.timeout.ms"),
                     "librdkafka refuses a max.poll.interval.ms below session.timeout.ms, which is "
                     "%s; raise the first or lower the second",
                     show_time(assembly, group->session_timeout_ns));
}

static void take_assignor(struct entry *entry, const char *name, const struct assignors *assignors,
                          struct group_spec *group)
{
    if (!assignors->is_custom)
        group->assignor = assignors->first;
    else if (entry_given(entry, name))
        entry_given(entry, name)->standing = excuses[NO_ASSIGNORS];
}

static bool lists_assignor(const struct assignors *assignors, const char *name)
{
    g_auto(GStrv) names = g_strsplit(assignors->names, ",", -1);
    return g_strv_contains((const char *const *)names, name);
}

/* A6. */
static void settle_classic(struct assembly *assembly, struct entry *entry,
                           struct group_fields *fields)
{
    const char *name = "partition.assignment.strategy";
    const struct assignors *assignors = &fields->assignors;
    struct group_spec *group = &fields->spec;
    take_assignor(entry, name, assignors, group);
    group->protocol = assignors->all_cooperate ? GROUP_COOPERATIVE : GROUP_EAGER;
    if (lists_assignor(assignors, "uniform"))
        note_mistake(assembly->reading, entry_source(entry, name),
                     "uniform is an assignor of the brokers; remove this, and set group.protocol "
                     "to consumer");
    else if (group->is_librdkafka &&
             !regex_matches("^(cooperative-sticky|(,?range|,?roundrobin)+)$", assignors->names))
        note_mistake(
            assembly->reading, entry_source(entry, name),
            "librdkafka refuses this list; use range, roundrobin, or cooperative-sticky alone");
    if (fields->remote_assignor.names && !fields->uses_consumer_protocol)
        note_warning(
            assembly->reading, entry_source(entry, "group.remote.assignor"),
            "Kafka refuses group.remote.assignor with group.protocol=classic; remove it, or "
            "set group.protocol to consumer");
    entry_overrule(entry, "group.remote.assignor", "the classic protocol is in use");
    entry_overrule(entry, "restart_backoff", "the classic protocol is in use");
    check_session(assembly, entry, group);
}

/* K8. */
static void settle_remote_assignor(struct assembly *assembly, struct entry *entry,
                                   struct group_fields *fields)
{
    const char *name = "group.remote.assignor";
    const struct assignors *offered = &assembly->cluster->consumer_assignors;
    const char *wanted = fields->remote_assignor.names;
    const struct assignors *assignors = wanted ? &fields->remote_assignor : offered;
    fields->spec.assignor = ASSIGNOR_STICKY;
    take_assignor(entry, name, assignors, &fields->spec);
    if (assignors->is_custom && offered->any_custom)
        return;
    if (!regex_matches("^(uniform|range)(,|$)", assignors->names))
        note_mistake(assembly->reading, entry_blame(entry, name, "group.protocol"),
                     "the brokers have no assignor %s; use uniform or range", assignors->names);
    else if (wanted && !lists_assignor(offered, wanted))
        note_mistake(assembly->reading, entry_source(entry, name),
                     "Kafka would answer %s with UNSUPPORTED_ASSIGNOR; name one of the brokers' "
                     "group.consumer.assignors, which are %s",
                     wanted, offered->names);
}

/* K1. */
static void settle_consumer_protocol(struct assembly *assembly, struct entry *entry,
                                     struct group_fields *fields)
{
    static const char *const of_brokers[][2] = {
        {"session.timeout.ms", "the brokers' group.consumer.session.timeout.ms"},
        {"heartbeat.interval.ms", "the brokers' group.consumer.heartbeat.interval.ms"},
        {"partition.assignment.strategy", "group.remote.assignor"}};
    const struct cluster_fields *cluster = assembly->cluster;
    struct group_spec *group = &fields->spec;
    for (size_t i = 0; i < G_N_ELEMENTS(of_brokers); i++)
        if (entry_has(entry, of_brokers[i][0]) &&
            !is_empty_list(&entry_given(entry, of_brokers[i][0])->value))
            note_mistake(assembly->reading, entry_source(entry, of_brokers[i][0]),
                         "Kafka refuses %s with group.protocol=consumer; remove it, or set %s",
                         of_brokers[i][0], of_brokers[i][1]);
    group->protocol = GROUP_CONSUMER;
    group->session_timeout_ns = cluster->consumer_session_timeout_ns;
    group->heartbeat_interval_ns = cluster->consumer_heartbeat_interval_ns;
    settle_remote_assignor(assembly, entry, fields);
    if (!group->static_membership)
        entry_overrule(entry, "restart_backoff", "the members are not static");
    if (group->heartbeat_interval_ns >= group->session_timeout_ns)
        note_mistake(assembly->reading, entry_source(entry, "group.protocol"),
                     "Kafka refuses a group.consumer.heartbeat.interval.ms that is not below "
                     "group.consumer.session.timeout.ms; lower it");
}

/* One rack is given for a whole entry, whose members may be in several zones. */
static void settle_rack(struct assembly *assembly, const struct entry *entry,
                        struct group_fields *fields)
{
    struct group_spec *group = &fields->spec;
    if (!fields->rack)
        return;
    group->stated_zone = find_zone(&assembly->spec->network, fields->rack);
    group->rack = group->stated_zone == NO_ZONE ? RACK_OWN_ZONE : RACK_STATED;
    if (group->rack == RACK_STATED && !entry_has(entry, "zones"))
        group->host.zones[0] = group->stated_zone;
}

void settle_group_protocol(struct assembly *assembly, struct entry *entry,
                           struct group_fields *fields)
{
    bool is_preview =
        MIN(entry->kafka_version, assembly->spec->kafka_version) < KAFKA_VERSION(4, 0);
    settle_membership(entry, fields);
    settle_rack(assembly, entry, fields);
    if (fields->uses_consumer_protocol && !is_preview) {
        settle_consumer_protocol(assembly, entry, fields);
        return;
    }
    if (fields->uses_consumer_protocol)
        entry_given(entry, "group.protocol")->standing = excuses[NO_CONSUMER_PROTOCOL];
    settle_classic(assembly, entry, fields);
}
