/* A broker's process: its start, its controlled shutdown, and its sudden ends (C2, C4, S7). */
#include "models/broker/broker_parts.h"

/* After which Kafka stops waiting for the controller to let it go. */
#define SHUTDOWN_PATIENCE_NS (300 * NS_PER_S)
/* Its threads are stopped in turn, and some first sit out a wait. Measured: see docs/accuracy.md.
 */
#define THREADS_STOP_NS (700 * NS_PER_MS)
#define QUIET_CHECK_NS (10 * NS_PER_MS)

static void enter(struct broker *broker, enum process_state state, int64_t for_ns)
{
    broker->process.state = state;
    broker->transport->listeners[broker->index].is_listening = state == PROCESS_SERVING;
    timer_set_after(&broker->process.step, for_ns);
}

/* A frozen process runs nothing, while its machine's kernel goes on taking bytes. */
static void set_paused(struct broker *broker, bool is_paused)
{
    if (is_paused == broker->process.is_paused)
        return;
    broker->process.is_paused = is_paused;
    (is_paused ? server_suspend : server_resume)(&broker->host.cpu.cores);
}

static void set_powered_off(struct broker *broker, bool is_off)
{
    if (is_off == broker->process.is_powered_off)
        return;
    broker->process.is_powered_off = is_off;
    network_isolate(&broker->transport->network, &broker->host.isolations, is_off ? 1 : -1);
}

static void halt(struct broker *broker, enum process_state state, int64_t for_ns)
{
    enter(broker, state, for_ns);
    cpu_kill_threads(&broker->host.cpu);
    set_paused(broker, false);
    socket_server_clear(broker);
    handlers_clear(broker);
    couriers_clear(broker);
    cleaners_clear(broker);
    roles_clear(broker);
    replica_fetchers_clear(broker);
    heartbeats_clear(broker);
}

static void launch(struct broker *broker)
{
    struct process *process = &broker->process;
    process->wants_shutdown = process->restarts_on_exit = process->exited_for_disks = false;
    process->epoch++;
    process->offline_partitions = arena_array(&broker->sim->arena, sizeof(int32_t));
    enter(broker, PROCESS_LAUNCHING, broker->spec->startup_ns);
}

static void exit_process(struct broker *broker)
{
    halt(broker, PROCESS_DOWN, SIM_NEVER);
    broker->context->on_exit(broker->context->owner, broker->index);
    if (broker->process.restarts_on_exit && !broker_has_process(broker))
        launch(broker);
}

static void close_logs(struct broker *broker)
{
    if (broker->process.state < PROCESS_JOINING)
        exit_process(broker);
    else
        halt(broker, PROCESS_CLOSING, THREADS_STOP_NS + storage_sync(&broker->storage));
}

static void finish_loading(struct broker *broker)
{
    broker->process.last_exit_was_clean = false;
    if (disks_have_all_failed(broker)) {
        observer_event(broker->ledger->observer, "broker_exited", broker->name,
                       "it has no working disk");
        exit_process(broker);
        broker->process.exited_for_disks = true;
        return;
    }
    enter(broker, PROCESS_JOINING, SIM_NEVER);
    roles_take_all(broker);
    cleaners_resume(broker);
    heartbeats_start(broker, 0);
}

/* Threads of the last process must have left the kernel first. */
static void end_step(void *owner)
{
    struct broker *broker = owner;
    struct process *process = &broker->process;
    if (process->is_paused ||
        (process->state == PROCESS_LAUNCHING && !cpu_is_quiet(&broker->host.cpu))) {
        timer_set_after(&process->step, QUIET_CHECK_NS);
    } else if (process->state == PROCESS_LAUNCHING) {
        enter(broker, PROCESS_REGISTERING, SIM_NEVER);
        heartbeats_start(broker, 0);
    } else if (process->state == PROCESS_LOADING) {
        finish_loading(broker);
    } else if (process->state == PROCESS_CLOSING) {
        process->last_exit_was_clean = true;
        observer_event(broker->ledger->observer, "broker_exited", broker->name,
                       "shut down cleanly");
        exit_process(broker);
    } else {
        close_logs(broker);
    }
}

void lifecycle_note_metadata(struct broker *broker)
{
    struct process *process = &broker->process;
    const struct registration *own = &broker->metadata->brokers[broker->index];
    if (own->epoch != process->epoch)
        return;
    if (process->state == PROCESS_REGISTERING)
        enter(broker, PROCESS_LOADING, disks_load_logs(broker));
    else if (process->wants_shutdown && own->status == BROKER_FENCED)
        timer_set_after(&process->step, 0);
    else if (process->state == PROCESS_JOINING && own->status == BROKER_ACTIVE)
        enter(broker, PROCESS_SERVING, SIM_NEVER);
}

static void stop(struct broker *broker)
{
    struct process *process = &broker->process;
    set_paused(broker, false);
    process->restarts_on_exit = false;
    if (process->wants_shutdown || process->state == PROCESS_DOWN)
        return;
    process->wants_shutdown = true;
    if (process->state != PROCESS_SERVING || !broker->spec->shuts_down_under_control) {
        close_logs(broker);
        return;
    }
    timer_set_after(&process->step, SHUTDOWN_PATIENCE_NS);
    heartbeats_start(broker, 0);
    lifecycle_note_metadata(broker);
}

static void start(struct broker *broker)
{
    set_powered_off(broker, false);
    set_paused(broker, false);
    if (broker_has_process(broker))
        broker->process.restarts_on_exit = broker->process.wants_shutdown;
    else
        launch(broker);
}

void lifecycle_restart(struct broker *broker)
{
    if (broker->process.is_powered_off)
        return;
    stop(broker);
    start(broker);
}

void lifecycle_act(struct broker *broker, enum event_action action)
{
    broker->process.exited_for_disks &= action == ACTION_PAUSE;
    if (action == ACTION_START) {
        start(broker);
    } else if (action == ACTION_STOP) {
        stop(broker);
    } else if (action == ACTION_PAUSE) {
        set_paused(broker, broker_has_process(broker));
    } else {
        if (action == ACTION_POWER_LOSS)
            set_powered_off(broker, true);
        broker->process.restarts_on_exit = false;
        if (broker_has_process(broker))
            exit_process(broker);
        if (action == ACTION_POWER_LOSS)
            disks_lose_power(broker);
    }
}

void lifecycle_init(struct broker *broker)
{
    struct process *process = &broker->process;
    timer_init(&process->step, broker->sim, end_step, broker);
    process->epoch = broker->metadata->brokers[broker->index].epoch;
    process->last_exit_was_clean = !process->epoch;
    process->offline_partitions = arena_array(&broker->sim->arena, sizeof(int32_t));
    enter(broker, process->epoch ? PROCESS_SERVING : PROCESS_DOWN, SIM_NEVER);
}
