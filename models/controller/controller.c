/* The controller's log, and the messages to and from it (C3). */
#include "models/controller/controller_parts.h"

#include "models/hardware/costs.h"

/* Each voter syncs the log to its disk. */
#define SYNC_NS NS_PER_MS

struct message_in_flight {
    struct fifo_link link;
    struct controller *controller;
    int32_t broker;
    union {
        struct heartbeat heartbeat;
        struct isr_proposal proposal;
        const struct metadata *metadata;
    };
};

static const struct host *host_of(const struct controller *controller, int32_t broker)
{
    return controller->transport->listeners[broker].host;
}

static bool is_in_touch(const struct controller *controller, int32_t broker)
{
    const struct host *active = quorum_active_host(controller);
    return active &&
           network_reaches(&controller->transport->network, host_of(controller, broker), active);
}

static void send(struct message_in_flight message, event_fn *arrive)
{
    struct controller *controller = message.controller;
    if (!is_in_touch(controller, message.broker))
        return;
    struct message_in_flight *pooled = pool_take(&controller->messages);
    *pooled = message;
    const struct route *route =
        network_route(&controller->transport->network, host_of(controller, message.broker)->zone,
                      quorum_active_host(controller)->zone);
    sim_after(controller->sim, route->one_way_ns, arrive, pooled);
}

static void deliver_metadata(void *owner)
{
    struct message_in_flight *message = owner;
    const struct session *session = &message->controller->sessions[message->broker];
    session->take(session->owner, message->metadata);
    pool_give(&message->controller->messages, message);
}

static void deliver_heartbeat(void *owner)
{
    struct message_in_flight *message = owner;
    if (is_in_touch(message->controller, message->broker))
        sessions_take_heartbeat(message->controller, &message->heartbeat);
    pool_give(&message->controller->messages, message);
}

static void deliver_proposal(void *owner)
{
    struct message_in_flight *message = owner;
    if (is_in_touch(message->controller, message->broker))
        elections_take_proposal(message->controller, &message->proposal);
    pool_give(&message->controller->messages, message);
}

void publish_to(struct controller *controller, int32_t broker)
{
    send((struct message_in_flight){.controller = controller,
                                    .broker = broker,
                                    .metadata = controller->committed},
         deliver_metadata);
}

void controller_send_heartbeat(struct controller *controller, struct heartbeat heartbeat)
{
    send((struct message_in_flight){.controller = controller,
                                    .broker = heartbeat.broker,
                                    .heartbeat = heartbeat},
         deliver_heartbeat);
}

void controller_send_proposal(struct controller *controller, struct isr_proposal proposal)
{
    send((struct message_in_flight){.controller = controller,
                                    .broker = proposal.base->leader,
                                    .proposal = proposal},
         deliver_proposal);
}

/* What is decided during one commit goes into the next. */
static void advance_commits(void *owner)
{
    struct controller *controller = owner;
    struct arena *arena = &controller->sim->arena;
    if (controller->committing) {
        controller->committed = g_steal_pointer(&controller->committing);
        for (int32_t broker = 0; broker < controller->draft.broker_count; broker++)
            publish_to(controller, broker);
    }
    struct work work = {.partitions = controller->draft.version - controller->committed->version};
    if (!work.partitions)
        return;
    struct metadata *snapshot = ARENA_COPY(arena, &controller->draft, 1);
    snapshot->brokers = controller->brokers_changed
                            ? ARENA_COPY(arena, controller->brokers, snapshot->broker_count)
                            : controller->committed->brokers;
    controller->brokers_changed = false;
    controller->committing = snapshot;
    timer_set_after(&controller->commit,
                    (int64_t)cost_ns(&controller->transport->spec->unit_costs->decide, work) +
                        SYNC_NS + quorum_round_trip_ns(controller));
}

static void append(struct controller *controller, const struct partition_state *state)
{
    g_array_append_val(controller->log->records, state);
    controller->draft.version++;
    if (!timer_is_set(&controller->commit))
        timer_set_after(&controller->commit, 0);
}

void record_other(struct controller *controller)
{
    append(controller, NULL);
}

void record_broker(struct controller *controller, int32_t broker, struct registration next)
{
    controller->brokers[broker] = next;
    controller->brokers_changed = true;
    record_other(controller);
}

void record_partition(struct controller *controller, struct partition_state next)
{
    next.previous = controller->log->latest[next.partition];
    next.version = controller->draft.version + 1;
    const struct partition_state *state = ARENA_COPY(&controller->sim->arena, &next, 1);
    controller->log->latest[next.partition] = state;
    append(controller, state);
    controller->moving_count += next.is_moving - next.previous->is_moving;
    health_note_change(controller, next.previous, state);
}

const struct metadata *controller_metadata(const struct controller *controller)
{
    return &controller->draft;
}

struct controller *controller_new(struct transport *transport, struct observer *observer)
{
    struct sim *sim = transport->sim;
    const struct metadata *first = transport->first_metadata;
    struct controller *controller = SIM_NEW(sim, struct controller, 1);
    *controller = (struct controller){
        .sim = sim,
        .transport = transport,
        .observer = observer,
        .spec = &transport->spec->controller,
        .draft = *first,
        .log = first->log,
        .brokers = ARENA_COPY(&sim->arena, first->brokers, first->broker_count),
        .committed = first,
        .messages = {&sim->arena, sizeof(struct message_in_flight), NULL},
    };
    controller->draft.brokers = controller->brokers;
    timer_init(&controller->commit, sim, advance_commits, controller);
    quorum_init(controller);
    sessions_init(controller);
    elections_init(controller);
    health_init(controller);
    return controller;
}
