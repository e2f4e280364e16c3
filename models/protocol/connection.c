#include "models/protocol/connection.h"

#include "models/protocol/framing.h"

/* TCP's handshake, then ApiVersions. TLS adds one. */
#define SETUP_ROUND_TRIPS 2

void transport_init(struct transport *transport, struct sim *sim, const struct spec *spec,
                    int32_t broker_count)
{
    *transport = (struct transport){
        .sim = sim,
        .spec = spec,
        .requests = {&sim->arena, sizeof(struct request), NULL},
        .broker_count = broker_count,
        .listeners = SIM_NEW(sim, struct listener, broker_count),
    };
    network_init(&transport->network, sim, &spec->network);
}

static void read_responses(void *owner)
{
    struct connection *connection = owner;
    struct request *response = NULL;
    while ((response = (struct request *)pipe_read(&connection->responses))) {
        response->answered_ns = connection->transport->sim->now_ns;
        *connection->response_tally += response->bytes;
        if (connection->closed)
            pool_give(&connection->transport->requests, response);
        else
            connection->socket->on_response(connection->client, response);
    }
}

static void report_flushed(void *owner)
{
    struct connection *connection = owner;
    if (!connection->closed && connection->socket->on_flushed)
        connection->socket->on_flushed(connection->client);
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
    connection->server = listener->accept(listener->broker, connection);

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
                                read_responses, connection},
              open_ns);
    return connection;
}

void connection_send(struct connection *connection, struct request *request, int64_t bytes)
{
    request->connection = connection;
    request->bytes = bytes;
    *connection->request_tally += bytes;

    pipe_write(&connection->requests, &request->message, bytes);
}

void connection_send_control(struct connection *connection, struct request *request)
{
    connection_send(connection, request, control_message_bytes(request->part_count));
}

void connection_close(struct connection *connection)
{
    if (!connection || connection->closed)
        return;
    connection->closed = true;
    if (!pipe_is_flushed(&connection->requests))
        connection->cut_off_at_byte = connection->requests.written;
    sim_after(connection->transport->sim, connection->requests.route->one_way_ns,
              connection->listener->on_closed, connection->server);
}
