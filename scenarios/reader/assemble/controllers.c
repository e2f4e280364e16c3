/* The controllers, and the settings by which brokers fail and return. */
#include "scenarios/reader/assemble/assembly.h"

enum { DEFAULT_VOTERS = 3, MAX_VOTERS = 15 };

static void deal_voters(const struct spec *spec, struct controller_spec *controller)
{
    bool is_taken[MAX_ZONES] = {0};
    int32_t zones = 0;
    for (const struct broker_spec *entry = spec->broker_entries;
         entry < spec->broker_entries + spec->broker_entry_count; entry++) {
        for (int32_t i = 0; i < MIN(entry->host.zone_count, entry->count) && zones < DEFAULT_VOTERS;
             i++) {
            if (!is_taken[entry->host.zones[i]])
                controller->voter_zones[zones++] = entry->host.zones[i];
            is_taken[entry->host.zones[i]] = true;
        }
    }
    controller->voter_count = DEFAULT_VOTERS;
    for (int32_t i = zones; i < DEFAULT_VOTERS; i++)
        controller->voter_zones[i] = controller->voter_zones[i - zones];
}

static void place_voters(struct assembly *assembly, struct controller_spec *controller)
{
    controller->voter_zones = ARENA_NEW(assembly->arena, int32_t, DEFAULT_VOTERS);
    deal_voters(assembly->spec, controller);
    bool is_placed = false;
    for (int32_t i = 0; i < assembly->spec->broker_entry_count; i++) {
        struct entry *entry = draft_entry(assembly->draft, SECTION_BROKERS, i);
        struct value zones = entry_list(assembly->reading, entry, "controller_zones");
        if (is_placed)
            entry_overrule(entry, "controller_zones", "an earlier entry gives it, and wins");
        if (is_placed || zones.count == 0)
            continue;
        if (zones.count > MAX_VOTERS)
            note_mistake(assembly->reading, zones.source,
                         "controller_zones is over the limit of %d controllers; list fewer",
                         MAX_VOTERS);
        struct host_spec hosts;
        place_host(assembly, &hosts, &zones);
        controller->voter_count = hosts.zone_count;
        controller->voter_zones = hosts.zones;
        is_placed = true;
    }
}

/* After the clients, so that the first zone stays the first that an entry is in. */
void assemble_controllers(struct assembly *assembly)
{
    struct spec *spec = assembly->spec;
    spec->controller = assembly->cluster->controller;
    spec->internal_topics_elect_uncleanly = assembly->cluster->elects_uncleanly;
    spec->offsets_topic_min_isr = assembly->cluster->min_insync_replicas;
    spec->transactions_topic_min_isr = assembly->cluster->transactions_topic_min_isr;
    place_voters(assembly, &spec->controller);
    for (int32_t i = 0; i < spec->broker_entry_count; i++) {
        struct broker_spec *broker = &spec->broker_entries[i];
        broker->replica_fetch_backoff_ns = MAX(broker->replica_fetch_backoff_ns, NS_PER_MS);
        if (broker->heartbeat_interval_ns >= spec->controller.session_timeout_ns)
            note_mistake(assembly->reading,
                         entry_blame(draft_entry(assembly->draft, SECTION_BROKERS, i),
                                     "broker.heartbeat.interval.ms", "broker.session.timeout.ms"),
                         "broker.heartbeat.interval.ms is not below broker.session.timeout.ms, so "
                         "healthy brokers would be fenced; lower the first or raise the second");
    }
}

static bool may_start_broker(const struct event_spec *event)
{
    if (event->target != TARGET_BROKER && event->target != TARGET_ZONE)
        return false;
    if (event->action == ACTION_START || event->action == ACTION_SCALE ||
        event->action == ACTION_ROLLING_RESTART)
        return true;
    return event->for_ns < SIM_NEVER &&
           (event->action < ACTION_PAUSE || event->action == ACTION_FAIL_DISK);
}

void note_failure_assumptions(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    bool restarts = false, needs_controller = false;
    for (const struct event_spec *event = spec->events; event < spec->events + spec->event_count;
         event++) {
        restarts |= may_start_broker(event);
        needs_controller |= event_is_for_cluster(event) && event->action != ACTION_SLOW;
    }
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        depend_on(assembly, draft_entry(assembly->draft, SECTION_BROKERS, i), "startup_time",
                  restarts, "no event starts a broker");
    if (needs_controller && spec->kafka_version < KAFKA_VERSION(3, 3))
        note_assumption(
            assembly->reading,
            entry_source(draft_entry(assembly->draft, SECTION_SCENARIO, 0), "kafka_version"),
            "control is assumed to be KRaft's; with ZooKeeper, a crash takes longer to "
            "notice, and leaders move more slowly");
}
