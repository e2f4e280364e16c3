#include "models/protocol/connection.h"

#include "models/protocol/framing.h"
#include "sim/prefetch.h"

/* TCP's handshake, then ApiVersions. TLS adds one. */
#define SETUP_ROUND_TRIPS 2
/* The default of socket.connection.setup.timeout.ms. */
#define SETUP_TIMEOUT_NS (10 * NS_PER_S)

void transport_init(struct transport *transport, struct sim *sim, const struct spec *spec,
                    const struct metadata *metadata)
{
    *transport = (struct transport){
        .sim = sim,
        .spec = spec,
        .requests = {&sim->arena, sizeof(struct request), NULL},
        .broker_count = metadata->broker_count,
        .listeners = SIM_NEW(sim, struct listener, metadata->broker_count),
        .first_metadata = metadata,
    };
    network_init(&transport->network, sim, &spec->network);
}

static void note_cut_off(struct connection *connection)
{
    if (!pipe_is_flushed(&connection->requests))
        connection->cut_off_at_byte = connection->requests.written;
}

static void report_lost(struct connection *connection)
{
    for (const struct request *request = fifo_first(&connection->requests.messages);
         request && connection->socket->on_lost; request = fifo_next(&request->message.link))
        if (request->message.end_byte != connection->cut_off_at_byte)
            connection->socket->on_lost(connection->client, request);
}

/* One that has lost both of its ends has been reported. */
void transport_write_off(struct transport *transport, const struct metadata *metadata)
{
    for (struct connection *connection = g_steal_pointer(&transport->watched); connection;
         connection = connection->next_watched) {
        if (connection->server ? metadata->brokers[connection->broker].status != BROKER_FENCED
                               : connection->closed)
            continue;
        if (!connection->closed)
            note_cut_off(connection);
        report_lost(connection);
    }
}

static void fail(void *owner)
{
    struct connection *connection = owner;
    if (connection->closed)
        return;
    connection_close(connection);
    struct request *notice = request_new(&connection->transport->requests, API_DISCONNECT);
    notice->error = ERROR_DISCONNECTED;
    notice->connection = connection;
    notice->answered_ns = connection->transport->sim->now_ns;
    connection->socket->on_response(connection->client, notice);
}

void connection_allow(struct connection *connection, int64_t more_ns)
{
    connection->patient_until_ns =
        connection->transport->sim->now_ns + connection->socket->request_timeout_ns + more_ns;
}

/* An answer does not touch the timer. It only moves the time that this looks at. */
static void time_out(void *owner)
{
    struct connection *connection = owner;
    if (!connection->unanswered || connection->closed)
        return;
    if (connection->transport->sim->now_ns < connection->patient_until_ns) {
        timer_set(&connection->timeout, connection->patient_until_ns);
        return;
    }
    connection->was_cut_short = pipe_is_in_mid_message(&connection->responses);
    fail(connection);
}

static void note_answer(struct connection *connection, const struct request *response)
{
    int64_t patient_until_ns = --connection->unanswered ? connection->patient_until_ns : 0;
    connection_allow(connection, response->throttle_ns);
    connection->patient_until_ns = greatest(connection->patient_until_ns, patient_until_ns);
}

static void read_responses(void *owner)
{
    struct connection *connection = owner;
    struct request *response = NULL;
    while ((response = (struct request *)pipe_read(&connection->responses))) {
        response->answered_ns = connection->transport->sim->now_ns;
        PREFETCH(&connection->requests);
        *connection->response_tally += response->bytes;
        if (connection->socket->request_timeout_ns)
            note_answer(connection, response);
        if (connection->closed || connection->is_silenced)
            pool_give(&connection->transport->requests, response);
        else
            connection->socket->on_response(connection->client, response);
    }
}

static void note_arrival(void *owner)
{
    struct connection *connection = owner;
    if (pipe_is_in_mid_message(&connection->responses) && !connection->closed)
        connection->socket->on_part(connection->client, connection);
    else
        read_responses(connection);
}

int64_t connection_read_part(struct connection *connection)
{
    int64_t read_before = connection->responses.read;
    pipe_read(&connection->responses);
    return connection->responses.read - read_before;
}

static void report_flushed(void *owner)
{
    struct connection *connection = owner;
    if (!connection->closed && connection->socket->on_flushed)
        connection->socket->on_flushed(connection->client);
}

static bool is_reachable(const struct connection *connection)
{
    return network_reaches(&connection->transport->network, connection->socket->host,
                           connection->listener->host);
}

static void give_up_connecting(void *connection)
{
    if (!is_reachable(connection))
        fail(connection);
}

static void send_reset(void *owner)
{
    struct connection *connection = owner;
    network_carry(&connection->transport->network, connection->listener->host,
                  connection->socket->host, fail, connection);
}

static void lose_server(struct connection *connection)
{
    connection->server = NULL;
    connection->requests.reader.notify = connection->responses.writer.notify = sim_do_nothing;
}

void connection_reset(struct connection *connection)
{
    lose_server(connection);
    if (connection->closed)
        report_lost(connection);
    connection->is_silenced = connection->listener->host->isolations > 0;
    send_reset(connection);
}

static void knock(struct connection *connection)
{
    struct transport *transport = connection->transport;
    timer_init(&connection->timeout, transport->sim, time_out, connection);
    if (!is_reachable(connection))
        sim_after(transport->sim, SETUP_TIMEOUT_NS, give_up_connecting, connection);
    if (connection->server)
        return;
    lose_server(connection);
    network_carry(&transport->network, connection->socket->host, connection->listener->host,
                  send_reset, connection);
}

static void lay_pipes(struct connection *connection)
{
    struct transport *transport = connection->transport;
    const struct client_socket *socket = connection->socket;
    const struct listener *listener = connection->listener;
    struct host *near = socket->host;
    struct host *far = listener->host;
    struct network *network = &transport->network;
    int64_t rtt_ns = 2 * network_route(network, near->zone, far->zone)->one_way_ns;
    bool tls = socket->traffic == TRAFFIC_BROKERS ? listener->inter_broker_tls
                                                  : near->spec->tls || far->spec->tls;
    if (tls) {
        connection->client_tls_byte_ns = (double)NS_PER_S / near->spec->tls_bytes_per_s;
        connection->server_tls_byte_ns = (double)NS_PER_S / far->spec->tls_bytes_per_s;
    }
    connection->request_tally =
        &network_route(network, near->zone, far->zone)->carried_bytes[socket->traffic];
    connection->response_tally =
        &network_route(network, far->zone, near->zone)->carried_bytes[socket->traffic];
    int64_t open_ns = transport->sim->now_ns + (SETUP_ROUND_TRIPS + tls) * rtt_ns;
    connection->open_ns = open_ns;
    pipe_init(&connection->requests, network,
              (struct pipe_end){near, host_send_buffer_bytes(near, socket->send_buffer_bytes),
                                report_flushed, connection},
              (struct pipe_end){far, host_receive_buffer_bytes(far, listener->receive_buffer_bytes),
                                listener->on_readable, connection->server},
              open_ns);
    pipe_init(&connection->responses, network,
              (struct pipe_end){far, host_send_buffer_bytes(far, listener->send_buffer_bytes),
                                listener->on_flushed, connection->server},
              (struct pipe_end){near, host_receive_buffer_bytes(near, socket->receive_buffer_bytes),
                                socket->on_part ? note_arrival : read_responses, connection},
              open_ns);
}

struct connection *connection_open(struct transport *transport, int32_t broker,
                                   const struct client_socket *socket, void *client)
{
    const struct listener *listener = &transport->listeners[broker];
    struct connection *connection = SIM_NEW(transport->sim, struct connection, 1);
    *connection = (struct connection){.transport = transport,
                                      .socket = socket,
                                      .listener = listener,
                                      .client = client,
                                      .broker = broker};
    if (socket->on_lost) {
        connection->next_watched = transport->watched;
        transport->watched = connection;
    }
    if (listener->is_listening)
        connection->server = listener->accept(listener->broker, connection);
    lay_pipes(connection);
    knock(connection);
    return connection;
}

void connection_send(struct connection *connection, struct request *request, int64_t bytes)
{
    request->connection = connection;
    request->bytes = bytes;
    *connection->request_tally += bytes;
    if (connection->socket->request_timeout_ns && connection->unanswered++ == 0) {
        int64_t deadline_ns =
            connection_deadline_ns(connection, connection->socket->request_timeout_ns);
        connection->patient_until_ns = greatest(connection->patient_until_ns, deadline_ns);
        if (connection->timeout.deadline_ns > deadline_ns)
            timer_set(&connection->timeout, deadline_ns);
    }

    pipe_write(&connection->requests, &request->message, bytes);
}

void connection_send_control(struct connection *connection, struct request *request)
{
    connection_send(connection, request, control_message_bytes(request->part_count));
}

static void tell_server_of_close(void *owner)
{
    struct connection *connection = owner;
    if (connection->server)
        connection->listener->on_closed(connection->server);
}

void connection_close(struct connection *connection)
{
    if (!connection || connection->closed)
        return;
    connection->closed = true;
    read_responses(connection);
    note_cut_off(connection);
    if (!connection->server)
        report_lost(connection);
    network_carry(&connection->transport->network, connection->socket->host,
                  connection->listener->host, tell_server_of_close, connection);
}
