/* The network threads: they read requests and write responses (B1-B3, B7, B8, B11). */
#include "models/broker/broker_parts.h"
#include "sim/prefetch.h"

/* About what a socket takes in one call. */
#define PIECE_BYTES (128 * KIB)

static inline void take_next_task(struct processor *processor);
static void start_reading(struct processor *processor, struct channel *channel);

/* A closed connection's produce requests are served until a response to it brings a reset. */
static bool is_abandoned(const struct channel *channel, const struct request *request)
{
    return request->api == API_PRODUCE &&
           (channel->broken || request->message.end_byte == channel->connection->cut_off_at_byte);
}

static void read_next_request(void *owner)
{
    struct channel *channel = owner;
    if (channel->request || !channel->connection->server)
        return;
    channel->is_answered = false;
    struct pipe *requests = &channel->connection->requests;
    while ((channel->request = (struct request *)pipe_read(requests)) &&
           is_abandoned(channel, channel->request))
        pool_give(&channel->broker->transport->requests, channel->request);
    if (channel->request) {
        channel->taken_ns = channel->broker->sim->now_ns;
        if (thread_is_awake(&channel->processor->thread))
            fifo_push(&channel->processor->ready, &channel->link);
        else
            start_reading(channel->processor, channel);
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

G_GNUC_NO_INLINE static void start_reading(struct processor *processor, struct channel *channel)
{
    const struct request *request = channel->request;
    struct work work = {.partitions = request->part_count, .bytes = request->bytes};
    const struct unit_costs *costs = &processor->broker->spec->host.costs;
    processor->channel = channel;
    channel->read_bytes = request->bytes;
    channel->read_cpu_ns = cost_ns(&costs->network_read, work) +
                           channel->connection->server_tls_byte_ns * (double)request->bytes;
    double early_ns =
        pipe_read_early_ns(&channel->connection->requests, &processor->thread, request->bytes);
    thread_run(&processor->thread, channel->read_cpu_ns - early_ns, finish_reading);
    runtime_allocate(&processor->broker->runtime, request->bytes + REQUEST_GARBAGE_BYTES);
}

void socket_server_unblock(struct broker *broker)
{
    struct processor *processor = fifo_pop(&broker->blocked_processors);
    if (processor)
        queue_request(processor);
}

static enum latency phase_latencies(int requests)
{
    if (requests == PRODUCE_REQUESTS)
        return LATENCY_PRODUCE_PHASES;
    return requests == FETCH_REQUESTS ? LATENCY_FETCH_PHASES : LATENCY_REPLICA_FETCH_PHASES;
}

static void count_phases(const struct channel *channel)
{
    struct broker *broker = channel->broker;
    int requests = channel->counted_as;
    struct latency_meter *const *latencies = &broker->meter->latencies[phase_latencies(requests)];
    broker_count(broker, requests, 1);
    int64_t end_ns = broker->sim->now_ns;
    histogram_add(&latencies[PHASE_TOTAL]->fresh, end_ns - channel->phase_start_ns[0], 1);
    for (int phase = PHASE_RESPONSE_SEND; phase >= 0; end_ns = channel->phase_start_ns[phase--])
        histogram_add(&latencies[phase]->fresh, end_ns - channel->phase_start_ns[phase], 1);
}

static void unmute(void *owner)
{
    struct channel *channel = owner;
    channel->request = NULL;
    channel->unmuted_ns = channel->broker->sim->now_ns;
    read_next_request(channel);
}

static void finish_response(void *owner)
{
    struct channel *channel = owner;
    struct sim *sim = channel->broker->sim;
    if (channel->counted_as)
        count_phases(channel);
    if (channel->throttled_until_ns > sim->now_ns)
        sim_at(sim, channel->throttled_until_ns, unmute, channel);
    else
        unmute(channel);
}

static void note_flushed(void *owner)
{
    const struct channel *channel = owner;
    if (!channel->unwritten_bytes)
        finish_response(owner);
}

/* The thread's other connections get their turns first. */
static void write_more_later(void *owner)
{
    struct processor *processor = owner;
    fifo_push(&processor->ready, &processor->channel->link);
    take_next_task(processor);
}

static void finish_piece(void *owner)
{
    struct processor *processor = owner;
    struct channel *channel = processor->channel;
    struct request *response = channel->request;
    struct pipe *responses = &channel->connection->responses;
    if (response->bytes) {
        if (channel->unwritten_bytes == response->bytes)
            pipe_begin(responses, &response->message, response->bytes);
        pipe_feed(responses, processor->piece_bytes);
        channel->unwritten_bytes -= processor->piece_bytes;
        channel->broken = channel->broken || channel->closed;
    }
    if (channel->unwritten_bytes) {
        write_more_later(processor);
        return;
    }
    if (G_UNLIKELY(processor->broker->ledger->tracer))
        tracing_stamp_request(channel);
    if (!response->bytes)
        pool_give(&processor->broker->transport->requests, response);
    if (pipe_is_flushed(responses))
        finish_response(channel);
    take_next_task(processor);
}

static double writing_ns(const struct processor *processor)
{
    const struct channel *channel = processor->channel;
    const struct unit_costs *costs = &processor->broker->spec->host.costs;
    if (!channel->request->bytes)
        return costs->network_unmute.fixed_ns;
    double piece_bytes = (double)processor->piece_bytes;
    double cpu_ns = cost_ns(&costs->network_write, channel->response_work);
    if (G_UNLIKELY(processor->piece_bytes < channel->request->bytes))
        cpu_ns *= piece_bytes / (double)channel->request->bytes;
    /* B8: with no sendfile(), the thread copies the records in before it encrypts them. */
    double tls_byte_ns = channel->connection->server_tls_byte_ns;
    if (tls_byte_ns > 0)
        cpu_ns += (tls_byte_ns + costs->network_read.byte_ns) * piece_bytes;
    return cpu_ns;
}

/* sendfile() reads what the page cache lacks, and all of the thread's connections wait (B7). */
static void read_cold_part(struct processor *processor)
{
    struct channel *channel = processor->channel;
    struct fetch_part *part = channel->request->fetch_parts;
    while (!part->cold)
        part++;
    part->cold = false;
    channel->cold_bytes -= part->sent_bytes;
    struct disk *disk = processor->broker->replicas[part->partition]->file.disk;
    thread_block(&processor->thread, disk ? disk_read(disk, part->sent_bytes) : 0,
                 write_more_later);
}

/* B11: one piece of a large response travels while the next is read and written. */
G_GNUC_NO_INLINE static void write_piece(struct processor *processor, struct channel *channel)
{
    processor->channel = channel;
    processor->piece_bytes = least(channel->unwritten_bytes - channel->cold_bytes, PIECE_BYTES);
    if (channel->cold_bytes && processor->piece_bytes < PIECE_BYTES)
        read_cold_part(processor);
    else
        thread_run(&processor->thread, writing_ns(processor), finish_piece);
}

static void start_writing(struct processor *processor, struct channel *channel)
{
    channel->phase_start_ns[PHASE_RESPONSE_SEND] = processor->broker->sim->now_ns;
    channel->unwritten_bytes = channel->request->bytes;
    PREFETCH(&channel->connection->responses);
    write_piece(processor, channel);
}

/* It only chooses, so that its callers can have it inline. */
static inline void take_next_task(struct processor *processor)
{
    const struct channel *ready = fifo_first(&processor->ready);
    if (!fifo_is_empty(&processor->answered))
        start_writing(processor, fifo_pop(&processor->answered));
    else if (!ready)
        thread_sleep(&processor->thread);
    else if (ready->unwritten_bytes)
        write_piece(processor, fifo_pop(&processor->ready));
    else
        start_reading(processor, fifo_pop(&processor->ready));
}

void socket_server_respond(struct channel *channel)
{
    int64_t now_ns = channel->broker->sim->now_ns;
    channel->is_answered = true;
    if (channel->handler)
        channel->phase_start_ns[PHASE_REMOTE] = now_ns;
    channel->handler = NULL;
    channel->phase_start_ns[PHASE_RESPONSE_QUEUE] = now_ns;
    if (channel->verifying_ns) { /* that wait was remote time, and no second stay in the queue */
        channel->phase_start_ns[PHASE_LOCAL] -= channel->verifying_ns;
        channel->phase_start_ns[PHASE_REMOTE] -= channel->verifying_ns;
        channel->verifying_ns = 0;
    }
    if (channel->quota)
        quota_apply(channel);
    if (channel->request->api == API_FETCH)
        fetch_count_response(channel);
    if (thread_is_awake(&channel->processor->thread))
        fifo_push(&channel->processor->answered, &channel->link);
    else
        start_writing(channel->processor, channel);
}

/* B1: dealt in turn among their listener's threads, whatever their load. */
static void *accept_connection(void *owner, struct connection *connection)
{
    struct broker *broker = owner;
    struct channel *channel = SIM_NEW(broker->sim, struct channel, 1);
    int64_t listener =
        connection->socket->traffic == TRAFFIC_BROKERS && broker->spec->listener_count > 1;
    int64_t threads = broker->spec->num_network_threads;
    int64_t turn = listener * threads + broker->accepted_connections[listener]++ % threads;
    *channel = (struct channel){.broker = broker,
                                .epoch = broker->process.epoch,
                                .next_accepted = broker->accepted,
                                .connection = connection,
                                .processor = &broker->processors[turn],
                                .quota = quota_for(broker, connection->socket)};
    timer_init(&channel->expiry, broker->sim, produce_expire, channel);
    broker->accepted = channel;
    return channel;
}

static void note_closed(void *owner)
{
    struct channel *channel = owner;
    channel->closed = true;
    read_next_request(channel);
}

void socket_server_clear(struct broker *broker)
{
    for (struct channel *channel = g_steal_pointer(&broker->accepted); channel;
         channel = channel->next_accepted) {
        if (channel->request && !channel->is_answered && channel->request->api == API_PRODUCE)
            produce_abandon(channel);
        fetch_close_session(channel);
        if (channel->connection->server)
            connection_reset(channel->connection);
    }
    for (int64_t i = 0; i < broker->spec->listener_count * broker->spec->num_network_threads; i++)
        broker->processors[i].ready = broker->processors[i].answered = (struct fifo){0};
    broker->blocked_processors = (struct fifo){0};
    broker->quotas = (struct sparse_map){0};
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
        .inter_broker_tls = spec->inter_broker_tls,
        .send_buffer_bytes = spec->socket_send_buffer_bytes,
        .receive_buffer_bytes = spec->socket_receive_buffer_bytes,
        .accept = accept_connection,
        .on_readable = read_next_request,
        .on_flushed = note_flushed,
        .on_closed = note_closed,
        .broker = broker,
    };
}
