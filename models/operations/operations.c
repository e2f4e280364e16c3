#include "models/operations/operations.h"

#include "models/broker/long_run.h"
#include "models/coordinator/coordinator.h"
#include "models/preload.h"
#include "models/spec/amendments.h"
#include "models/timeline_report.h"

struct undertaking {
    struct operations *operations;
    const struct event_spec *event;
};

bool operations_covers(const struct operations *operations, const struct event_spec *event,
                       int32_t broker)
{
    return event_covers_broker(event, broker,
                               operations->context.transport->first_metadata->broker_zones[broker]);
}

static bool is_in_service(const struct operations *operations, int32_t broker)
{
    return operations->is_wanted[broker] || operations->is_draining[broker];
}

static bool is_about_network(const struct event_spec *event)
{
    return event->action == ACTION_ISOLATE || event->action == ACTION_RECONNECT;
}

static void note_fault(const struct operations *operations, const struct event_spec *event)
{
    bool heals = event->action == ACTION_START || event->action >= ACTION_RECONNECT ||
                 (event->action == ACTION_SLOW && event->factor < 1);
    if (!heals)
        controller_note_fault(operations->context.controller);
    ledger_note_fault(operations->context.ledger);
}

void operations_act_on_broker(struct operations *operations, const struct event_spec *event,
                              int32_t broker)
{
    if ((event->target == TARGET_ZONE && is_about_network(event)) ||
        (event->action == ACTION_START && !is_in_service(operations, broker)))
        return;
    note_fault(operations, event);
    broker_act(operations->brokers[broker], event);
}

void operations_act_beside_brokers(struct operations *operations, const struct event_spec *event)
{
    struct network *network = &operations->context.transport->network;
    struct controller *controller = operations->context.controller;
    const struct controller_spec *spec = &operations->observer->spec->controller;
    if (event->target == TARGET_CONTROLLER) {
        controller_act(controller, event->entry, event->action);
    } else if (event->target == TARGET_ZONE && is_about_network(event)) {
        note_fault(operations, event);
        network_isolate(network, &network->zone_isolations[event->entry],
                        event->action == ACTION_ISOLATE ? 1 : -1);
        controller_review_quorum(controller);
    } else if (event->target == TARGET_ZONE && event->action <= ACTION_PAUSE) {
        for (int32_t voter = 0; voter < spec->voter_count; voter++)
            if (spec->voter_zones[voter] == event->entry)
                controller_act(controller, voter, event->action);
    }
}

static void write_off_unread(void *owner)
{
    const struct operations *operations = owner;
    transport_write_off(operations->context.transport,
                        controller_metadata(operations->context.controller));
}

/* Rolling restarts */

static bool is_rolled(void *owner, const struct event_spec *event, int32_t broker)
{
    const struct operations *operations = owner;
    return is_in_service(operations, broker) && operations_covers(operations, event, broker);
}

static bool has_process(void *operations, int32_t broker)
{
    return broker_has_process(((struct operations *)operations)->brokers[broker]);
}

static void roll(void *owner, int32_t broker, enum event_action action)
{
    struct operations *operations = owner;
    const struct event_spec event = {.action = action,
                                     .target = TARGET_BROKER,
                                     .entry = broker,
                                     .entry_count = 1,
                                     .instance = EVERY_INSTANCE};
    timeline_report(operations->observer, NULL, &event);
    operations_act_on_broker(operations, &event, broker);
}

static bool is_settled(void *owner)
{
    const struct operations *operations = owner;
    for (int32_t broker = operations->rollout.from; broker < operations->rollout.to; broker++)
        if (is_rolled(owner, operations->rollout.event, broker) &&
            !broker_is_serving(operations->brokers[broker]))
            return false;
    return !controller_count_under_replicated(operations->context.controller);
}

static void finish_rolling(void *owner)
{
    struct operations *operations = owner;
    operations->rollout_end_ns = operations->sim->now_ns;
    observer_event(operations->observer, "rolling_restart", "brokers", "finished after %.1f s",
                   ns_to_s(operations->rollout_end_ns - operations->rollout_start_ns));
}

static void note_exit(void *operations, int32_t broker)
{
    rollout_note_exit(&((struct operations *)operations)->rollout, broker);
}

static void refresh(void *owner)
{
    const struct operations *operations = owner;
    operations->observer->cluster->counts[ROLLING_RESTART_NS] =
        least(operations->rollout_end_ns, operations->sim->now_ns) - operations->rollout_start_ns;
}

static void tell_if_unfinished(void *owner)
{
    const struct operations *operations = owner;
    const struct rollout *rollout = &operations->rollout;
    if (!rollout->event)
        return;
    int32_t left = 0, ailing = controller_count_under_replicated(operations->context.controller);
    for (int32_t broker = rollout->next; broker < operations->broker_count; broker++)
        left += is_rolled(owner, rollout->event, broker);
    observer_event(operations->observer, "rolling_restart_unfinished", "brokers",
                   "has %d broker%s still to stop, and %d partition%s out of sync", left,
                   left == 1 ? "" : "s", ailing, ailing == 1 ? "" : "s");
}

/* The controller's part */

/* C1: a new broker gets no partition until some are reassigned. */
static void scale(struct operations *operations, const struct event_spec *event)
{
    bool drains = false;
    for (int32_t i = 0; i < event->entry_count; i++) {
        int32_t broker = event->entry + i;
        bool was_wanted = operations->is_wanted[broker];
        operations->is_wanted[broker] = i < event->count;
        operations->is_draining[broker] =
            i >= event->count && (was_wanted || operations->is_draining[broker]);
        drains |= was_wanted && i >= event->count;
        if (!was_wanted && i < event->count)
            broker_act(operations->brokers[broker], &(struct event_spec){.action = ACTION_START});
    }
    if (drains)
        reassignment_start(operations, event);
}

static void carry_out(void *owner)
{
    const struct undertaking *undertaking = owner;
    if (undertaking->event->action == ACTION_ADD_PARTITIONS)
        controller_add_partitions(undertaking->operations->context.controller, undertaking->event,
                                  undertaking->operations->is_wanted);
    else
        (undertaking->event->action == ACTION_SCALE ? scale : reassignment_start)(
            undertaking->operations, undertaking->event);
}

void operations_undertake(struct operations *operations, const struct event_spec *event)
{
    if (event->action == ACTION_ROLLING_RESTART) {
        operations->rollout_start_ns = operations->sim->now_ns;
        operations->rollout_end_ns = SIM_NEVER;
        rollout_start(&operations->rollout, event);
        return;
    }
    struct undertaking *undertaking = SIM_NEW(operations->sim, struct undertaking, 1);
    *undertaking = (struct undertaking){operations, event};
    controller_when_active(operations->context.controller, carry_out, undertaking);
}

struct operations *operations_new(struct transport *transport, struct ledger *ledger)
{
    struct sim *sim = transport->sim;
    const struct spec *spec = transport->spec;
    const struct metadata *metadata = transport->first_metadata;
    struct operations *operations = SIM_NEW(sim, struct operations, 1);
    *operations = (struct operations){
        .sim = sim,
        .observer = ledger->observer,
        .context = {transport, ledger, controller_new(transport, ledger->observer),
                    coordination_new(ledger, metadata), preload_logs(sim, spec, metadata),
                    note_exit, operations},
        .broker_count = metadata->broker_count,
        .brokers = SIM_NEW(sim, struct broker *, metadata->broker_count),
        .is_wanted = SIM_NEW(sim, bool, metadata->broker_count),
        .is_draining = SIM_NEW(sim, bool, metadata->broker_count),
    };
    for (int32_t entry = 0, index = 0; entry < spec->broker_entry_count; entry++) {
        for (int64_t instance = 0; instance < spec->broker_entries[entry].count;
             instance++, index++) {
            operations->brokers[index] =
                broker_new(&operations->context, index, &spec->broker_entries[entry], instance);
            operations->is_wanted[index] = broker_has_process(operations->brokers[index]);
        }
    }
    for (int32_t i = 0; i < metadata->broker_count; i++)
        broker_begin(operations->brokers[i]);
    rollout_init(&operations->rollout, sim,
                 (struct rollout_subject){operations, metadata->broker_count, is_rolled,
                                          has_process, roll, is_settled, finish_rolling});
    reassignment_init(operations);
    audit_start(operations);
    long_runs_watch(operations->observer, operations->brokers, operations->broker_count);
    observer_add_refresher(operations->observer, refresh, operations);
    sim_at(sim, spec->duration_ns - 1, tell_if_unfinished, operations);
    sim_at(sim, spec->duration_ns - 1, write_off_unread, operations);
    return operations;
}
