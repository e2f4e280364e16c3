/* How many partitions ail, by the controller's records, and for how long. It only reports. */
#include "models/controller/controller_parts.h"

static bool has_ailment(const struct metadata *metadata, const struct partition_state *state,
                        enum ailment ailment)
{
    int32_t wanted = ailment == AILMENT_UNDER_REPLICATED ? replication_factor_of(state)
                                                         : min_isr_of(metadata, state);
    return state->leader == NO_BROKER ||
           (ailment != AILMENT_OFFLINE && count_replicas(state->isr) < wanted);
}

void health_count_time(struct controller *controller)
{
    struct health *health = &controller->health;
    struct meter *cluster = controller->observer->cluster;
    int64_t now_ns = controller->sim->now_ns, passed_ns = now_ns - health->counted_until_ns;
    for (enum ailment ailment = 0; ailment < AILMENT_COUNT; ailment++)
        cluster->counts[UNDER_REPLICATED_NS + (int)ailment] +=
            health->partitions[ailment] ? passed_ns : 0;
    cluster->counts[NO_CONTROLLER_NS] += controller->is_active ? 0 : passed_ns;
    health->counted_until_ns = now_ns;
    cluster->counts[OFFLINE_PARTITIONS] = health->partitions[AILMENT_OFFLINE];
    cluster->counts[AILING_PARTITIONS] = health->partitions[AILMENT_UNDER_REPLICATED];
    meter_peak(cluster, PEAK_OFFLINE, health->partitions[AILMENT_OFFLINE]);
    if (health->partitions[AILMENT_UNDER_REPLICATED])
        meter_peak(cluster, PEAK_RECOVERY_NS, now_ns - health->trouble_since_ns);
}

void health_note_change(struct controller *controller, const struct partition_state *before,
                        const struct partition_state *after)
{
    struct health *health = &controller->health;
    int64_t now_ns = controller->sim->now_ns;
    health_count_time(controller);
    bool was_well = !health->partitions[AILMENT_UNDER_REPLICATED];
    for (enum ailment ailment = 0; ailment < AILMENT_COUNT; ailment++)
        health->partitions[ailment] += has_ailment(&controller->draft, after, ailment) -
                                       has_ailment(&controller->draft, before, ailment);
    if (was_well == !health->partitions[AILMENT_UNDER_REPLICATED])
        return;
    if (was_well) {
        health->trouble_since_ns = least(health->last_fault_ns, now_ns);
        return;
    }
    observer_event(controller->observer, "recovered", "cluster",
                   "every replica is in sync again, after %.1f s",
                   ns_to_s(now_ns - health->trouble_since_ns));
    health->last_fault_ns = SIM_NEVER;
}

void controller_note_fault(struct controller *controller)
{
    controller->health.last_fault_ns = controller->sim->now_ns;
}

int32_t controller_count_under_replicated(const struct controller *controller)
{
    return controller->health.partitions[AILMENT_UNDER_REPLICATED];
}

static void refresh(void *controller)
{
    health_count_time(controller);
}

void health_init(struct controller *controller)
{
    controller->health.last_fault_ns = SIM_NEVER;
    observer_add_refresher(controller->observer, refresh, controller);
}
