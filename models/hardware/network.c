#include "models/hardware/network.h"

#include "models/hardware/pipe.h"

/* Linux gives no socket a buffer much smaller than this. */
#define SMALLEST_BUFFER_BYTES (2 * KIB)

struct parcel {
    struct fifo_link link;
    struct network *network;
    const struct host *from, *to;
    event_fn *arrive;
    void *owner;
};

static struct wire nic_new(struct sim *sim, const struct host_spec *spec)
{
    if (spec->nic_burst_bytes_per_s == 0)
        return wire_new(spec->nic_bytes_per_s, spec->mtu_bytes);
    struct wire nic = wire_new(spec->nic_burst_bytes_per_s, spec->mtu_bytes);
    nic.credit = SIM_NEW(sim, struct credit, 1);
    *nic.credit = credit_new(spec->nic_bytes_per_s, spec->nic_burst_bytes_per_s, spec->nic_burst_ns,
                             spec->credit_share);
    return nic;
}

void host_init(struct host *host, struct sim *sim, const struct host_spec *spec, int64_t instance,
               const char *name)
{
    *host = (struct host){
        .spec = spec,
        .name = name,
        .zone = spec->zones[instance % spec->zone_count],
        .nic_in = nic_new(sim, spec),
        .nic_out = nic_new(sim, spec),
    };
    cpu_init(&host->cpu, sim, spec->cores, name);
    host->cpu.wake_ns = (int64_t)spec->costs.wake_ns;
}

/* Linux caps an explicit size and doubles it, and bookkeeping takes about half of any buffer. */
static int64_t buffer_bytes(int64_t configured_bytes, int64_t cap_bytes, int64_t autotuned_bytes)
{
    bool autotuned = configured_bytes == SOCKET_BUFFER_AUTOTUNED;
    int64_t bytes = autotuned ? autotuned_bytes / 2 : least(configured_bytes, cap_bytes);
    return greatest(bytes, SMALLEST_BUFFER_BYTES);
}

int64_t host_send_buffer_bytes(const struct host *host, int64_t configured_bytes)
{
    return buffer_bytes(configured_bytes, host->spec->wmem_max_bytes,
                        host->spec->tcp_wmem_max_bytes);
}

int64_t host_receive_buffer_bytes(const struct host *host, int64_t configured_bytes)
{
    return buffer_bytes(configured_bytes, host->spec->rmem_max_bytes,
                        host->spec->tcp_rmem_max_bytes);
}

static void lay_link(struct network *network, const struct link_spec *link, int from)
{
    struct route *route = network_route(network, link->zones[from], link->zones[1 - from]);
    *route = (struct route){.one_way_ns = link->rtt_ns / 2, .window_bytes = link->window_bytes};
    if (link->bytes_per_s > 0) {
        route->link = SIM_NEW(network->sim, struct wire, 1);
        *route->link = wire_new(link->bytes_per_s, ETHERNET_MTU_BYTES);
    }
}

void network_init(struct network *network, struct sim *sim, const struct network_spec *spec)
{
    *network = (struct network){
        .sim = sim,
        .zone_count = spec->zone_count,
        .routes = SIM_NEW(sim, struct route, spec->zone_count * spec->zone_count),
        .segments = {&sim->arena, sizeof(struct segment), NULL},
        .window_updates = {&sim->arena, sizeof(struct window_update), NULL},
        .parcels = {&sim->arena, sizeof(struct parcel), NULL},
        .zone_isolations = SIM_NEW(sim, int32_t, spec->zone_count),
    };
    for (int32_t from = 0; from < spec->zone_count; from++) {
        for (int32_t to = 0; to < spec->zone_count; to++) {
            int64_t rtt_ns = from == to ? spec->rtt_ns : spec->cross_zone_rtt_ns;
            *network_route(network, from, to) =
                (struct route){.one_way_ns = rtt_ns / 2, .window_bytes = spec->window_bytes};
        }
    }
    for (int32_t i = 0; i < spec->link_count; i++) {
        lay_link(network, &spec->links[i], 0);
        lay_link(network, &spec->links[i], 1);
    }
}

static void deliver_or_hold(void *owner)
{
    struct parcel *parcel = owner;
    struct network *network = parcel->network;
    if (!network_reaches(network, parcel->from, parcel->to)) {
        fifo_push(&network->held, &parcel->link);
        return;
    }
    parcel->arrive(parcel->owner);
    pool_give(&network->parcels, parcel);
}

static struct parcel *new_parcel(struct parcel parcel)
{
    struct parcel *pooled = pool_take(&parcel.network->parcels);
    *pooled = parcel;
    return pooled;
}

void network_hold(struct network *network, const struct host *from, const struct host *to,
                  event_fn *arrive, void *owner)
{
    fifo_push(&network->held,
              &new_parcel((struct parcel){{0}, network, from, to, arrive, owner})->link);
}

void network_carry(struct network *network, const struct host *from, const struct host *to,
                   event_fn *arrive, void *owner)
{
    sim_after(network->sim, network_route(network, from->zone, to->zone)->one_way_ns,
              deliver_or_hold, new_parcel((struct parcel){{0}, network, from, to, arrive, owner}));
}

void network_isolate(struct network *network, int32_t *isolations, int32_t change)
{
    *isolations += change;
    network->isolations += change;
    struct fifo held = network->held;
    network->held = (struct fifo){0};
    while (!fifo_is_empty(&held))
        deliver_or_hold(fifo_pop(&held));
}
