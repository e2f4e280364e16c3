/* Connections from clients, followers among them, to brokers. They live as long as the run. */
#pragma once

#include "models/observer/journey.h"
#include "models/protocol/request.h"

/* How a broker can be reached. */
struct listener {
    const char *name;
    struct host *host;
    bool is_listening, inter_broker_tls;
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
    struct connection *watched;            /* the newest of those whose sockets have an `on_lost` */
    const struct metadata *first_metadata; /* whose brokers clients are configured with */
};

struct client_socket {
    struct host *host;
    int64_t send_buffer_bytes, receive_buffer_bytes; /* as configured */
    int64_t
        request_timeout_ns; /* that the broker may be silent for; 0 if the client sees to that */
    /* After an API_DISCONNECT the connection is closed, and what it had not answered is lost. */
    void (*on_response)(void *owner, struct request *response);
    event_fn *on_flushed; /* may be NULL */
    /* Unless NULL, the parts of an unfinished response stay in the socket until they are read. */
    void (*on_part)(void *owner, struct connection *connection);
    /* For the observer, and may be NULL: the socket took this request, and no broker will read it.
     */
    void (*on_lost)(void *owner, const struct request *request);
    enum traffic_kind traffic;
    const struct quota_spec *quota; /* may be NULL */
    int32_t client_id;              /* those with one id share a quota */
};

struct connection {
    struct connection *next_watched;
    struct transport *transport;
    const struct client_socket *socket;
    const struct listener *listener;
    void *client, *server;
    int32_t broker;
    bool closed;
    bool is_silenced;   /* its server's machine went dark with responses still to send */
    bool was_cut_short; /* by a timeout, while a response was coming in */
    int32_t unanswered;
    int64_t open_ns, patient_until_ns;
    struct timer timeout;
    int64_t cut_off_at_byte; /* the end of a request that was not fully written by then */
    double client_tls_byte_ns, server_tls_byte_ns; /* 0 in plain text */
    int64_t *request_tally, *response_tally;       /* of the bytes on their routes */
    struct pipe requests, responses;
    struct mutes mutes; /* for the observer, in a traced run */
};

void transport_init(struct transport *transport, struct sim *sim, const struct spec *spec,
                    const struct metadata *metadata);
/* For the end of the run: reports as lost what waits for a dead process or a fenced broker. */
void transport_write_off(struct transport *transport, const struct metadata *metadata);

/* Requests can be sent at once; they leave when the handshakes are over. */
struct connection *connection_open(struct transport *transport, int32_t broker,
                                   const struct client_socket *socket, void *client);
void connection_send(struct connection *connection, struct request *request, int64_t bytes);
/* That of a request that is sent now. Kafka times each by itself, and so not the handshakes. */
static inline int64_t connection_deadline_ns(const struct connection *connection,
                                             int64_t timeout_ns)
{
    return greatest(connection->transport->sim->now_ns, connection->open_ns) + timeout_ns;
}
/* For all but produce and fetch requests. */
void connection_send_control(struct connection *connection, struct request *request);
/* Makes room in the socket for more of an unfinished response. Returns the bytes that it took. */
int64_t connection_read_part(struct connection *connection);
/* What was sent still arrives, and its responses are dropped. `connection` may be NULL. */
void connection_close(struct connection *connection);
/* The server's process has ended. */
void connection_reset(struct connection *connection);
/* The latest request may take this much longer than others. */
void connection_allow(struct connection *connection, int64_t more_ns);
