/* The network threads: they read requests and write responses (B1-B3, B7). */
#include "models/broker/broker_parts.h"

static void take_next_task(struct processor *processor);

static void kick(struct processor *processor)
{
    if (!thread_is_awake(&processor->thread))
        take_next_task(processor);
}

/* A closed connection's produce requests are served until a response to it brings a reset. */
static bool is_abandoned(const struct channel *channel, const struct request *request)
{
    return request->api == API_PRODUCE &&
           (channel->broken || request->message.end_byte == channel->connection->cut_off_at_byte);
}

static void read_next_request(void *owner)
{
    struct channel *channel = owner;
    if (channel->request)
        return;
    struct pipe *requests = &channel->connection->requests;
    while ((channel->request = (struct request *)pipe_read(requests)) &&
           is_abandoned(channel, channel->request))
        pool_give(&channel->broker->transport->requests, channel->request);
    if (channel->request) {
        fifo_push(&channel->processor->readable, &channel->link);
        kick(channel->processor);
    } else if (channel->closed && requests->read == requests->written) {
        fetch_close_session(channel);
    }
}

static void queue_request(struct processor *processor)
{
    handlers_submit(processor->channel);
    take_next_task(processor);
}

static void finish_reading(void *owner)
{
    struct processor *processor = owner;
    struct broker *broker = processor->broker;
    processor->channel->phase_start_ns[PHASE_REQUEST_QUEUE] = broker->sim->now_ns;
    if (broker->request_queue_size < broker->spec->queued_max_requests)
        queue_request(processor);
    else
        fifo_push(&broker->blocked_processors, &processor->link);
}

void socket_server_unblock(struct broker *broker)
{
    struct processor *processor = fifo_pop(&broker->blocked_processors);
    if (processor)
        queue_request(processor);
}

static void count_phases(const struct channel *channel)
{
    struct broker *broker = channel->broker;
    const int64_t *starts_ns = channel->phase_start_ns;
    int64_t now_ns = broker->sim->now_ns;
    int requests = channel->counted_as;
    int64_t *const tallies[] = {broker->meter->counts, broker->ledger->observer->cluster->counts};
    for (size_t i = 0; i < G_N_ELEMENTS(tallies); i++) {
        tallies[i][requests]++;
        int64_t *phases_ns = &tallies[i][PHASE_NS(requests, 0)];
        for (enum phase phase = 0; phase < PHASE_RESPONSE_SEND; phase++)
            phases_ns[phase] += starts_ns[phase + 1] - starts_ns[phase];
        phases_ns[PHASE_RESPONSE_SEND] += now_ns - starts_ns[PHASE_RESPONSE_SEND];
        phases_ns[PHASE_TOTAL] += now_ns - starts_ns[0];
    }
}

static void unmute(void *owner)
{
    struct channel *channel = owner;
    if (channel->counted_as)
        count_phases(channel);
    channel->request = NULL;
    read_next_request(channel);
}

static void finish_writing(void *owner)
{
    struct processor *processor = owner;
    struct channel *channel = processor->channel;
    struct request *response = channel->request;
    struct pipe *responses = &channel->connection->responses;
    channel->broken = channel->broken || (channel->closed && response->bytes);
    if (response->bytes)
        pipe_write(responses, &response->message, response->bytes);
    else
        pool_give(&processor->broker->transport->requests, response);
    if (pipe_is_flushed(responses))
        unmute(channel);
    take_next_task(processor);
}

static void write_response(void *owner)
{
    struct processor *processor = owner;
    const struct channel *channel = processor->channel;
    const struct cost *cost =
        channel->request->bytes ? &unit_costs.network_write : &unit_costs.network_unmute;
    thread_run(&processor->thread, cost_ns(cost, channel->response_work), finish_writing);
}

/* sendfile() reads what the page cache lacks, and all of the thread's connections wait (B7). */
static void read_cold_records(void *owner)
{
    struct processor *processor = owner;
    struct channel *channel = processor->channel;
    if (!channel->cold_parts) {
        write_response(processor);
        return;
    }
    channel->cold_parts--;
    struct fetch_part *part = channel->request->fetch_parts;
    while (!part->cold)
        part++;
    part->cold = false;
    struct disk *disk = processor->broker->replicas[part->partition]->disk;
    thread_block(&processor->thread, disk_read(disk, part->sent_bytes), read_cold_records);
}

static void take_next_task(struct processor *processor)
{
    if (!fifo_is_empty(&processor->answered)) {
        processor->channel = fifo_pop(&processor->answered);
        processor->channel->phase_start_ns[PHASE_RESPONSE_SEND] = processor->broker->sim->now_ns;
        read_cold_records(processor);
    } else if (!fifo_is_empty(&processor->readable)) {
        processor->channel = fifo_pop(&processor->readable);
        const struct request *request = processor->channel->request;
        struct work work = {.partitions = request->part_count, .bytes = request->bytes};
        thread_run(&processor->thread, cost_ns(&unit_costs.network_read, work), finish_reading);
    } else {
        thread_sleep(&processor->thread);
    }
}

void socket_server_respond(struct channel *channel)
{
    int64_t now_ns = channel->broker->sim->now_ns;
    if (channel->handler)
        channel->phase_start_ns[PHASE_REMOTE] = now_ns;
    channel->handler = NULL;
    channel->phase_start_ns[PHASE_RESPONSE_QUEUE] = now_ns;
    fifo_push(&channel->processor->answered, &channel->link);
    kick(channel->processor);
}

/* B1: dealt in turn among their listener's threads, whatever their load. */
static void *accept_connection(void *owner, struct connection *connection)
{
    struct broker *broker = owner;
    struct channel *channel = SIM_NEW(broker->sim, struct channel, 1);
    int64_t listener = connection->socket->is_inter_broker && broker->spec->listener_count > 1;
    int64_t threads = broker->spec->num_network_threads;
    int64_t turn = listener * threads + broker->accepted_connections[listener]++ % threads;
    *channel = (struct channel){
        .broker = broker, .connection = connection, .processor = &broker->processors[turn]};
    return channel;
}

static void note_closed(void *owner)
{
    struct channel *channel = owner;
    channel->closed = true;
    read_next_request(channel);
}

void socket_server_start(struct broker *broker)
{
    const struct broker_spec *spec = broker->spec;
    int64_t count = spec->listener_count * spec->num_network_threads;
    broker->processors = SIM_NEW(broker->sim, struct processor, count);
    for (int64_t i = 0; i < count; i++) {
        struct processor *processor = &broker->processors[i];
        processor->broker = broker;
        thread_init(&processor->thread, &broker->host.cpu, processor);
        observer_watch(broker->ledger->observer, broker->meter, RESOURCE_NETWORK_THREAD,
                       &processor->thread.usage, 1);
    }
    broker->transport->listeners[broker->index] = (struct listener){
        .name = broker->name,
        .host = &broker->host,
        .send_buffer_bytes = spec->socket_send_buffer_bytes,
        .receive_buffer_bytes = spec->socket_receive_buffer_bytes,
        .accept = accept_connection,
        .on_readable = read_next_request,
        .on_flushed = unmute,
        .on_closed = note_closed,
        .broker = broker,
    };
}
