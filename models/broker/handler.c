/* The request queue and the I/O threads that serve it (B3, B4, B9). */
#include "models/broker/broker_parts.h"
#include "sim/prefetch.h"

static void start(struct handler *handler, struct channel *channel)
{
    handler->channel = channel;
    channel->handler = handler;
    channel->phase_start_ns[PHASE_LOCAL] = handler->broker->sim->now_ns;
    channel->response_work = (struct work){0};
    const struct unit_costs *costs = &handler->broker->spec->host.costs;
    double cpu_ns = costs->handle_request.fixed_ns;
    switch (channel->request->api) {
    case API_PRODUCE:
        PREFETCH(handler->broker->replicas[channel->request->produce_parts->batch.partition]);
        thread_run(&handler->thread, cpu_ns, produce_handle);
        break;
    case API_FETCH:
        thread_run(&handler->thread, cpu_ns + fetch_scan_session(channel), fetch_handle);
        break;
    default:
        cpu_ns += costs->scan_session.partition_ns * channel->request->described_partitions;
        thread_run(&handler->thread, cpu_ns, control_handle);
    }
}

void handlers_submit(struct channel *channel)
{
    struct broker *broker = channel->broker;
    if (broker->idle_handler_count) {
        start(broker->idle_handlers[--broker->idle_handler_count], channel);
    } else {
        fifo_push(&broker->request_queue, &channel->link);
        broker->request_queue_size++;
    }
}

static void take_next_request(void *owner)
{
    struct handler *handler = owner;
    struct broker *broker = handler->broker;
    if (handler->channel->handler == handler) {
        handler->channel->phase_start_ns[PHASE_REMOTE] = broker->sim->now_ns;
        handler->channel->handler = NULL;
    }
    struct channel *channel = fifo_pop(&broker->request_queue);
    if (!channel) {
        thread_sleep(&handler->thread);
        broker->idle_handlers[broker->idle_handler_count++] = handler;
        return;
    }
    broker->request_queue_size--;
    start(handler, channel);
    socket_server_unblock(broker);
}

void handler_owe_completion(struct handler *handler, struct channel *channel, double cpu_ns)
{
    channel->completion_ns = cpu_ns;
    fifo_push(&handler->completions, &channel->link);
}

static void finish_completion(void *owner)
{
    struct handler *handler = owner;
    struct channel *channel = fifo_first(&handler->completions);
    if (channel->lookup_stall_ns) {
        thread_block(&handler->thread, channel->lookup_stall_ns, finish_completion);
        channel->lookup_stall_ns = 0;
        return;
    }
    fifo_pop(&handler->completions);
    if (channel->connection)
        socket_server_respond(channel);
    else
        control_finish_own_write(channel);
    handler_complete_then(handler, handler->after_completions);
}

void handler_complete_then(struct handler *handler, event_fn *next)
{
    const struct channel *channel = fifo_first(&handler->completions);
    if (!channel) {
        next(handler);
        return;
    }
    handler->after_completions = next;
    thread_run(&handler->thread, channel->completion_ns, finish_completion);
}

void handler_finish(void *handler)
{
    handler_complete_then(handler, take_next_request);
}

static void rest(void *handler)
{
    thread_sleep(&((struct handler *)handler)->thread);
}

void timer_thread_run(struct broker *broker)
{
    if (!thread_is_awake(&broker->timer_thread.thread))
        handler_complete_then(&broker->timer_thread, rest);
}

static void handler_init(struct handler *handler, struct broker *broker)
{
    handler->broker = broker;
    thread_init(&handler->thread, &broker->host.cpu, handler);
}

void handlers_clear(struct broker *broker)
{
    broker->request_queue = broker->timer_thread.completions = (struct fifo){0};
    broker->request_queue_size = broker->idle_handler_count = 0;
    broker->meter->counts[PARKED_PRODUCES] = broker->meter->counts[PARKED_FETCHES] = 0;
    for (int64_t i = 0; i < broker->spec->num_io_threads; i++) {
        broker->handlers[i].completions = (struct fifo){0};
        broker->idle_handlers[broker->idle_handler_count++] = &broker->handlers[i];
    }
}

void handlers_start(struct broker *broker)
{
    int64_t count = broker->spec->num_io_threads;
    broker->handlers = SIM_NEW(broker->sim, struct handler, count);
    broker->idle_handlers = SIM_NEW(broker->sim, struct handler *, count);
    for (int64_t i = 0; i < count; i++) {
        handler_init(&broker->handlers[i], broker);
        observer_watch(broker->ledger->observer, broker->meter, RESOURCE_REQUEST_HANDLER,
                       &broker->handlers[i].thread.usage, 1);
    }
    handler_init(&broker->timer_thread, broker);
    handlers_clear(broker);
}
