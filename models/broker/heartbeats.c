/* A broker's periodic word with the controller, and its check of its followers. Both need a core,
 * so a long pause of the process holds them up (C2, R6). */
#include "models/broker/broker_parts.h"

/* After its first request to be let go. */
#define HURRIED_INTERVAL_NS (50 * NS_PER_MS)

static void send_heartbeat(struct broker *broker)
{
    struct process *process = &broker->process;
    controller_send_heartbeat(broker->context->controller,
                              (struct heartbeat){
                                  .broker = broker->index,
                                  .epoch = process->epoch,
                                  .applied_version = broker->metadata->version,
                                  .last_exit_was_clean = process->last_exit_was_clean,
                                  .is_ready = process->state >= PROCESS_JOINING,
                                  .wants_shutdown = process->wants_shutdown,
                                  .offline_partitions = process->offline_partitions,
                              });
    isr_repeat_proposals(broker);
    bool hurries = process->wants_shutdown && !process->has_asked_to_go;
    process->has_asked_to_go = process->wants_shutdown;
    timer_set_after(&process->heartbeat,
                    hurries ? HURRIED_INTERVAL_NS : broker->spec->heartbeat_interval_ns);
}

static void plan_isr_check(struct broker *broker)
{
    timer_set_after(&broker->isr_check,
                    greatest(broker->spec->replica_lag_time_max_ns / 2, NS_PER_MS));
}

static void do_what_is_due(void *owner)
{
    struct broker *broker = owner;
    struct process *process = &broker->process;
    if (process->heartbeat_is_due)
        send_heartbeat(broker);
    if (process->isr_check_is_due) {
        replicas_visit(broker, isr_drop_laggards);
        plan_isr_check(broker);
    }
    process->heartbeat_is_due = process->isr_check_is_due = false;
    thread_sleep(&process->heartbeat_thread);
}

static void wake_for(struct broker *broker, bool *is_due)
{
    *is_due = true;
    if (!thread_is_awake(&broker->process.heartbeat_thread))
        thread_run(&broker->process.heartbeat_thread, broker->spec->host.costs.change_role.fixed_ns,
                   do_what_is_due);
}

static void note_heartbeat_due(void *owner)
{
    wake_for(owner, &((struct broker *)owner)->process.heartbeat_is_due);
}

static void note_isr_check_due(void *owner)
{
    wake_for(owner, &((struct broker *)owner)->process.isr_check_is_due);
}

void heartbeats_start(struct broker *broker, int64_t after_ns)
{
    timer_set_after(&broker->process.heartbeat, after_ns);
    if (!timer_is_set(&broker->isr_check))
        plan_isr_check(broker);
}

void heartbeats_clear(struct broker *broker)
{
    timer_cancel(&broker->process.heartbeat);
    timer_cancel(&broker->isr_check);
    broker->process.heartbeat_is_due = broker->process.isr_check_is_due = false;
}

void heartbeats_init(struct broker *broker)
{
    thread_init(&broker->process.heartbeat_thread, &broker->host.cpu, broker);
    timer_init(&broker->process.heartbeat, broker->sim, note_heartbeat_due, broker);
    timer_init(&broker->isr_check, broker->sim, note_isr_check_due, broker);
}
