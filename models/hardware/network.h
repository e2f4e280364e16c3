/* Machines, and the routes between their zones. */
#pragma once

#include "models/hardware/jit.h"
#include "models/hardware/wire.h"
#include "models/spec.h"

struct host {
    const struct host_spec *spec;
    const char *name;
    int32_t zone;
    int32_t isolations; /* while it has any, it reaches no other */
    struct cpu cpu;
    struct wire nic_in, nic_out;
    struct jit client_jit;
};

enum traffic_kind { TRAFFIC_PRODUCERS, TRAFFIC_CONSUMERS, TRAFFIC_BROKERS, TRAFFIC_KINDS };

struct route {
    int64_t one_way_ns;
    int64_t window_bytes; /* or WINDOW_FROM_SOCKET_BUFFERS */
    struct wire *link;    /* NULL where only the interfaces limit the rate */
    int64_t carried_bytes[TRAFFIC_KINDS];
};

struct network {
    struct sim *sim;
    int32_t zone_count;
    struct route *routes; /* by zone of origin, then of destination */
    struct pool segments, window_updates, parcels;
    int32_t *zone_isolations;
    int32_t isolations; /* of all hosts and zones */
    struct fifo held;   /* parcels that TCP keeps sending until they get through */
};

/* `instance` counts from 0 within the entry. `name` must last for the run. */
void host_init(struct host *host, struct sim *sim, const struct host_spec *spec, int64_t instance,
               const char *name);

/* A client's process begins. */
static inline void host_start_client(struct host *host)
{
    jit_start(&host->client_jit, &host->cpu, host->spec->cold_start_ns, CLIENT_JIT_SLOWDOWN);
}

/* What a socket buffer of this configured size holds on this machine (W3). */
int64_t host_send_buffer_bytes(const struct host *host, int64_t configured_bytes);
int64_t host_receive_buffer_bytes(const struct host *host, int64_t configured_bytes);

void network_init(struct network *network, struct sim *sim, const struct network_spec *spec);

static inline struct route *network_route(const struct network *network, int32_t from_zone,
                                          int32_t to_zone)
{
    return &network->routes[from_zone * network->zone_count + to_zone];
}

static inline bool network_reaches(const struct network *network, const struct host *from,
                                   const struct host *to)
{
    if (!network->isolations || from == to)
        return true;
    return !from->isolations && !to->isolations &&
           (from->zone == to->zone ||
            (!network->zone_isolations[from->zone] && !network->zone_isolations[to->zone]));
}

/* Calls `arrive` once the hosts reach each other again. */
void network_hold(struct network *network, const struct host *from, const struct host *to,
                  event_fn *arrive, void *owner);
/* A few bytes, which arrive after any that were held before them. */
void network_carry(struct network *network, const struct host *from, const struct host *to,
                   event_fn *arrive, void *owner);
/* `isolations` is a host's or a zone's, and `change` 1 or -1. */
void network_isolate(struct network *network, int32_t *isolations, int32_t change);
