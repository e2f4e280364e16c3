/* Who leads a partition, and who is in its ISR (C2, C5, C7, R7). */
#include "models/controller/controller_parts.h"

/* In the order of the assignment. */
static int32_t first_fit(const struct controller *controller, const struct partition_state *state,
                         replica_set among)
{
    for (int32_t i = 0; i < state->replica_count; i++)
        if (among >> i & 1 && is_fit(&controller->draft, state, state->replicas[i]))
            return state->replicas[i];
    return NO_BROKER;
}

/* Those that drop out of an ISR that is too small still have all below the high watermark. */
static void set_isr(const struct controller *controller, struct partition_state *next,
                    replica_set isr)
{
    if (!controller->spec->keeps_eligible_replicas) {
        next->isr = isr ? isr : next->isr;
        return;
    }
    bool is_enough = count_replicas(isr) >= min_isr_of(&controller->draft, next);
    next->eligible = is_enough ? 0 : (next->eligible | next->isr) & ~isr & ~next->offline;
    next->isr = isr;
}

static int32_t choose_uncleanly(const struct controller *controller,
                                const struct partition_state *state)
{
    int32_t leader = NO_BROKER;
    if (controller->spec->keeps_eligible_replicas && !state->eligible)
        leader = first_fit(controller, state, replica_on(state, state->last_leader));
    if (leader == NO_BROKER &&
        topic_of(&controller->draft, state->partition)->spec->elects_uncleanly)
        leader = first_fit(controller, state, UINT64_MAX);
    return leader;
}

static int32_t choose_leader(struct controller *controller, struct partition_state *next)
{
    int32_t leader = first_fit(controller, next, next->isr & replica_on(next, next->leader));
    if (leader == NO_BROKER)
        leader = first_fit(controller, next, next->isr);
    if (leader != NO_BROKER)
        return leader;
    leader = first_fit(controller, next, next->eligible);
    if (leader != NO_BROKER) {
        set_isr(controller, next, replica_on(next, leader));
        return leader;
    }
    leader = choose_uncleanly(controller, next);
    if (leader != NO_BROKER) {
        next->isr = replica_on(next, leader);
        next->eligible = 0;
        next->unclean_epoch = next->leader_epoch + 1;
        controller->tally.unclean++;
        controller->observer->cluster->counts[UNCLEAN_ELECTIONS]++;
    }
    return leader;
}

static void record_with_leader(struct controller *controller, struct partition_state next,
                               int32_t leader)
{
    const struct partition_state *before = controller->log->latest[next.partition];
    if (leader != before->leader || next.replica_count < before->replica_count ||
        next.unclean_epoch > next.leader_epoch)
        next.leader_epoch++;
    if (leader != before->leader) {
        *(leader == NO_BROKER ? &controller->tally.offline : &controller->tally.elected) += 1;
        controller->observer->cluster->counts[ELECTIONS] += leader != NO_BROKER;
    }
    next.leader = leader;
    if (leader != NO_BROKER)
        next.last_leader = leader;
    record_partition(controller, next);
    if (leader != next.replicas[0] && controller->spec->rebalances_leaders &&
        !timer_is_set(&controller->imbalance_check))
        timer_set_after(&controller->imbalance_check, controller->spec->imbalance_check_ns);
}

void elections_settle(struct controller *controller, struct partition_state next, replica_set isr)
{
    if (next.is_moving)
        reassignment_finish_if_done(&next, &isr);
    set_isr(controller, &next, isr);
    int32_t leader = choose_leader(controller, &next);
    record_with_leader(controller, next, leader);
}

/* A replica that has restarted since its leader last heard from it may have lost what it had. */
void elections_take_proposal(struct controller *controller, const struct isr_proposal *proposal)
{
    const struct partition_state *base = proposal->base;
    if (base != controller->log->latest[base->partition])
        return;
    replica_set isr = proposal->isr;
    for (int32_t i = 0; i < base->replica_count; i++) {
        int32_t broker = base->replicas[i];
        if ((isr & ~base->isr) >> i & 1 &&
            (!is_fit(&controller->draft, base, broker) ||
             controller->brokers[broker].epoch != proposal->brokers[broker].epoch))
            isr = base->isr;
    }
    elections_settle(controller, *base, isr);
    controller->tally = (struct tally){0};
}

void elections_report(struct controller *controller, const char *kind, const char *entity,
                      const char *what)
{
    struct tally tally = controller->tally;
    g_autoptr(GString) text = g_string_new(what);
    if (tally.elected)
        g_string_append_printf(text, "; %d leader%s elected", tally.elected,
                               tally.elected == 1 ? "" : "s");
    if (tally.unclean)
        g_string_append_printf(text, ", %d uncleanly", tally.unclean);
    if (tally.offline)
        g_string_append_printf(text, "; %d partition%s went offline", tally.offline,
                               tally.offline == 1 ? "" : "s");
    observer_event(controller->observer, kind, entity, "%s", text->str);
    controller->tally = (struct tally){0};
}

static void elect_preferred(void *owner)
{
    struct controller *controller = owner;
    for (int32_t partition = 0; partition < controller->draft.partition_count; partition++) {
        const struct partition_state *state = controller->log->latest[partition];
        if (state->leader == state->replicas[0])
            continue;
        if (controller->is_active && first_fit(controller, state, state->isr & 1) != NO_BROKER)
            record_with_leader(controller, *state, state->replicas[0]);
        else
            timer_set_after(&controller->imbalance_check, controller->spec->imbalance_check_ns);
    }
    if (controller->tally.elected)
        elections_report(controller, "preferred_election", "controller",
                         "returned partitions to their first replicas");
}

/* For topics that have come to allow it since they went offline. */
static void elect_uncleanly(void *owner)
{
    struct controller *controller = owner;
    for (int32_t partition = 0;
         controller->is_active && controller->health.partitions[AILMENT_OFFLINE] &&
         partition < controller->draft.partition_count;
         partition++) {
        const struct partition_state *state = controller->log->latest[partition];
        if (state->leader == NO_BROKER && choose_uncleanly(controller, state) != NO_BROKER)
            elections_settle(controller, *state, state->isr);
    }
    if (controller->tally.elected)
        elections_report(controller, "unclean_election", "controller",
                         "looked at offline partitions");
    timer_set_after(&controller->unclean_check, controller->spec->unclean_check_ns);
}

void elections_init(struct controller *controller)
{
    timer_init(&controller->imbalance_check, controller->sim, elect_preferred, controller);
    timer_init(&controller->unclean_check, controller->sim, elect_uncleanly, controller);
    timer_set_after(&controller->unclean_check, controller->spec->unclean_check_ns);
}
