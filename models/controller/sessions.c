/* Brokers come and go: registration, fencing and controlled shutdown (C2, C4). */
#include "models/controller/controller_parts.h"

/* From 4.0, sessions are checked this many times in each timeout. */
#define CHECKS_PER_SESSION 8

typedef void change_fn(struct controller *controller, struct partition_state next, replica_set own);

static const char *name_of(const struct session *session)
{
    return session->controller->transport->listeners[session->broker].name;
}

static void visit_replicas(const struct session *session, change_fn *change)
{
    struct controller *controller = session->controller;
    for (int32_t partition = 0; partition < controller->draft.partition_count; partition++) {
        replica_set own = replica_on(controller->log->latest[partition], session->broker);
        if (own && partition_exists(&controller->draft, partition))
            change(controller, draft_of(controller, partition), own);
    }
}

static void leave_isr(struct controller *controller, struct partition_state next, replica_set own)
{
    if (next.isr & own)
        elections_settle(controller, next, next.isr & ~own);
}

static void fill_vacancy(struct controller *controller, struct partition_state next,
                         G_GNUC_UNUSED replica_set own)
{
    if (next.leader == NO_BROKER)
        elections_settle(controller, next, next.isr);
}

/* C5: it may have lost what it had not flushed. */
static void distrust(struct controller *controller, struct partition_state next, replica_set own)
{
    if (!(next.eligible & own))
        return;
    next.eligible &= ~own;
    elections_settle(controller, next, next.isr);
}

static void forget_failed_disk(struct controller *controller, struct partition_state next,
                               replica_set own)
{
    if (!(next.offline & own))
        return;
    next.offline &= ~own;
    record_partition(controller, next);
}

static void set_status(const struct session *session, enum broker_status status)
{
    struct controller *controller = session->controller;
    record_broker(controller, session->broker,
                  (struct registration){controller->brokers[session->broker].epoch, status});
    visit_replicas(session, status == BROKER_ACTIVE ? fill_vacancy : leave_isr);
}

static void renew(struct session *session)
{
    const struct controller *controller = session->controller;
    int64_t lapse_ns = controller->sim->now_ns + controller->spec->session_timeout_ns;
    int64_t check_ns = controller->spec->session_timeout_ns / CHECKS_PER_SESSION;
    if (controller->transport->spec->kafka_version >= KAFKA_VERSION(4, 0))
        lapse_ns += check_ns - lapse_ns % check_ns;
    timer_set(&session->lapse, lapse_ns);
}

static void lapse(void *owner)
{
    const struct session *session = owner;
    struct controller *controller = session->controller;
    if (!controller->is_active || controller->brokers[session->broker].status == BROKER_FENCED)
        return;
    set_status(session, BROKER_FENCED);
    elections_report(controller, "broker_fenced", name_of(session), "its heartbeats stopped");
}

static void take_offline_partitions(struct session *session, const GArray *partitions)
{
    struct controller *controller = session->controller;
    if (session->offline_count == partitions->len)
        return;
    for (; session->offline_count < partitions->len; session->offline_count++) {
        struct partition_state next =
            draft_of(controller, g_array_index(partitions, int32_t, session->offline_count));
        replica_set own = replica_on(&next, session->broker);
        next.offline |= own;
        next.eligible &= ~own;
        elections_settle(controller, next, next.isr & ~own);
    }
    elections_report(controller, "replicas_offline", name_of(session), "reported a failed disk");
}

static bool all_have_applied(const struct controller *controller, int32_t version)
{
    for (int32_t broker = 0; broker < controller->draft.broker_count; broker++)
        if (controller->brokers[broker].status == BROKER_ACTIVE &&
            controller->sessions[broker].applied_version < version)
            return false;
    return true;
}

static void go_on_shutting_down(struct session *session)
{
    struct controller *controller = session->controller;
    enum broker_status status = controller->brokers[session->broker].status;
    if (status == BROKER_ACTIVE) {
        set_status(session, BROKER_SHUTTING_DOWN);
        bool led_any = controller->tally.elected + controller->tally.offline > 0;
        session->shutdown_version = led_any ? controller->draft.version : 0;
        elections_report(controller, "handover", name_of(session), "left every ISR");
    } else if (status == BROKER_SHUTTING_DOWN &&
               all_have_applied(controller, session->shutdown_version)) {
        set_status(session, BROKER_FENCED);
    }
}

/* A new process must wait for the last one's session to lapse. */
static void register_process(struct session *session, const struct heartbeat *heartbeat)
{
    struct controller *controller = session->controller;
    if (controller->brokers[session->broker].status != BROKER_FENCED)
        return;
    record_broker(controller, session->broker,
                  (struct registration){heartbeat->epoch, BROKER_FENCED});
    if (session->offline_count)
        visit_replicas(session, forget_failed_disk);
    session->offline_count = 0;
    if (!heartbeat->last_exit_was_clean)
        visit_replicas(session, distrust);
}

void sessions_take_heartbeat(struct controller *controller, const struct heartbeat *heartbeat)
{
    struct session *session = &controller->sessions[heartbeat->broker];
    const struct registration *registration = &controller->brokers[heartbeat->broker];
    if (heartbeat->applied_version < controller->committed->version)
        publish_to(controller, heartbeat->broker);
    if (heartbeat->epoch > registration->epoch)
        register_process(session, heartbeat);
    if (heartbeat->epoch != registration->epoch)
        return;
    renew(session);
    session->applied_version = heartbeat->applied_version;
    take_offline_partitions(session, heartbeat->offline_partitions);
    if (heartbeat->wants_shutdown) {
        go_on_shutting_down(session);
    } else if (heartbeat->is_ready && registration->status == BROKER_FENCED) {
        set_status(session, BROKER_ACTIVE);
        elections_report(controller, "broker_ready", name_of(session), "serves clients");
    }
}

void sessions_restart(struct controller *controller)
{
    for (int32_t broker = 0; broker < controller->draft.broker_count; broker++)
        renew(&controller->sessions[broker]);
}

void controller_subscribe(struct controller *controller, int32_t broker, metadata_fn *take,
                          void *owner)
{
    controller->sessions[broker].take = take;
    controller->sessions[broker].owner = owner;
}

void sessions_init(struct controller *controller)
{
    controller->sessions = SIM_NEW(controller->sim, struct session, controller->draft.broker_count);
    for (int32_t broker = 0; broker < controller->draft.broker_count; broker++) {
        struct session *session = &controller->sessions[broker];
        *session = (struct session){.controller = controller, .broker = broker};
        timer_init(&session->lapse, controller->sim, lapse, session);
    }
    sessions_restart(controller);
}
