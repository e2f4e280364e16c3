/* Connections from clients, followers among them, to brokers. They live as long as the run. */
#pragma once

#include "models/protocol/request.h"

/* How a broker can be reached. */
struct listener {
    const char *name;
    struct host *host;
    bool inter_broker_tls;
    int64_t send_buffer_bytes, receive_buffer_bytes; /* as configured */
    /* Returns the owner that is passed to the three below. */
    void *(*accept)(void *broker, struct connection *connection);
    event_fn *on_readable, *on_flushed, *on_closed;
    void *broker;
};

/* What all actors share. */
struct transport {
    struct sim *sim;
    const struct spec *spec;
    struct network network;
    struct pool requests;
    int32_t broker_count;
    struct listener *listeners;
    int32_t next_producer_id;
};

struct client_socket {
    struct host *host;
    int64_t send_buffer_bytes, receive_buffer_bytes; /* as configured */
    void (*on_response)(void *owner, struct request *response);
    event_fn *on_flushed; /* may be NULL */
    enum traffic_kind traffic;
    const struct quota_spec *quota; /* may be NULL */
    int32_t client_id;              /* those with one id share a quota */
};

struct connection {
    struct transport *transport;
    const struct client_socket *socket;
    const struct listener *listener;
    void *client, *server;
    int32_t broker;
    bool closed;
    int64_t cut_off_at_byte; /* the end of a request that was not fully written by then */
    double client_tls_byte_ns, server_tls_byte_ns; /* 0 in plain text */
    int64_t *request_tally, *response_tally;       /* of the bytes on their routes */
    struct pipe requests, responses;
};

void transport_init(struct transport *transport, struct sim *sim, const struct spec *spec,
                    int32_t broker_count);

/* Requests can be sent at once; they leave when the handshakes are over. */
struct connection *connection_open(struct transport *transport, int32_t broker,
                                   const struct client_socket *socket, void *client);
void connection_send(struct connection *connection, struct request *request, int64_t bytes);
/* For all but produce and fetch requests. */
void connection_send_control(struct connection *connection, struct request *request);
/* What was sent still arrives, and its responses are dropped. `connection` may be NULL. */
void connection_close(struct connection *connection);
