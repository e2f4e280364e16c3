#include "models/hardware/pipe.h"

#include <math.h>

#include "sim/prefetch.h"

/* About as much of its owner as the reader looks at first. */
#define READER_BYTES 200

static void pump(void *owner);
static void free_window(struct pipe *pipe);

static double flow_ns_per_byte(const struct host *host)
{
    const struct host_spec *spec = host->spec;
    return spec->flow_bytes_per_s > 0 ? payload_ns_per_byte(spec->flow_bytes_per_s, spec->mtu_bytes)
                                      : 0;
}

void pipe_init(struct pipe *pipe, struct network *network, struct pipe_end writer,
               struct pipe_end reader, int64_t open_ns)
{
    const struct route *route = network_route(network, writer.host->zone, reader.host->zone);
    if (route->window_bytes != WINDOW_FROM_SOCKET_BUFFERS)
        writer.buffer_bytes = reader.buffer_bytes = route->window_bytes;
    *pipe = (struct pipe){
        .window_bytes = least(writer.buffer_bytes, reader.buffer_bytes),
        .spare_bytes = greatest(reader.buffer_bytes - writer.buffer_bytes, 0),
        .next_segment_ns = open_ns,
        .flow_ns_per_byte = fmax(flow_ns_per_byte(writer.host), flow_ns_per_byte(reader.host)),
        .network = network,
        .route = route,
        .writer = writer,
        .reader = reader,
    };
    timer_init(&pipe->pump, network->sim, pump, pipe);
}

/* A connection books one turn at a time, so that busy ones share the interface equally. Returns
 * when the turn ends. */
static int64_t book_turn(struct pipe *pipe, int64_t start_ns)
{
    struct wire *nic = &pipe->reader.host->nic_in;
    const struct segment *segment = fifo_first(&pipe->landed);
    pipe->turn_bytes = least(segment->bytes, nic->turn_bytes);
    return wire_book(nic, start_ns, pipe->turn_bytes);
}

static void deliver(void *owner)
{
    struct pipe *pipe = owner;
    struct segment *segment = fifo_first(&pipe->landed);
    pipe->arrived += pipe->turn_bytes;
    segment->bytes -= pipe->turn_bytes;
    if (!segment->bytes)
        pool_give(&pipe->network->segments, fifo_pop(&pipe->landed));
    if (!fifo_is_empty(&pipe->landed))
        sim_at(pipe->network->sim, book_turn(pipe, pipe->network->sim->now_ns), deliver, pipe);
    pipe->reader.notify(pipe->reader.owner);
    if (pipe->spare_bytes)
        free_window(pipe);
    if (pipe->writer_waits)
        pump(pipe);
}

/* The receiving interface is booked on arrival, so that a far sender cannot hold up a near one.
 * It takes bytes as they come, and so adds time only if it is the slower, or they meet others. */
static void arrive(void *owner)
{
    struct segment *segment = owner;
    struct pipe *pipe = segment->pipe;
    if (G_UNLIKELY(!network_reaches(pipe->network, pipe->writer.host, pipe->reader.host))) {
        segment->arrival_ns = SIM_NEVER;
        network_hold(pipe->network, pipe->writer.host, pipe->reader.host, arrive, segment);
        return;
    }
    bool is_first = fifo_is_empty(&pipe->landed);
    fifo_push(&pipe->landed, &segment->link);
    if (!is_first)
        return;
    struct sim *sim = pipe->network->sim;
    int64_t done_ns = book_turn(pipe, least(segment->arrival_ns, sim->now_ns));
    if (done_ns > sim->now_ns)
        sim_at(sim, done_ns, deliver, pipe);
    else
        deliver(pipe);
}

/* 0 while the window has too little room. Two segments fit in it, so that they overlap. */
static int64_t sendable_bytes(const struct pipe *pipe)
{
    int64_t largest_bytes =
        least(pipe->writer.host->nic_out.turn_bytes, (pipe->window_bytes + 1) / 2);
    int64_t wanted_bytes = least(pipe->written - pipe->sent, largest_bytes);
    int64_t room_bytes = pipe->window_bytes - (pipe->sent - pipe->known_freed);
    if (room_bytes >= wanted_bytes)
        return wanted_bytes;
    return room_bytes >= largest_bytes / 4 ? room_bytes : 0;
}

static void send_segment(struct pipe *pipe, int64_t bytes)
{
    struct sim *sim = pipe->network->sim;
    struct wire *nic = &pipe->writer.host->nic_out, *link = pipe->route->link;
    int64_t began_ns = wire_start_ns(nic, sim->now_ns);
    int64_t left_ns = wire_book(nic, began_ns, bytes);
    if (link) {
        began_ns = wire_start_ns(link, began_ns);
        left_ns = greatest(left_ns, wire_book(link, sim->now_ns, bytes));
    }
    if (G_UNLIKELY(pipe->flow_ns_per_byte > 0)) {
        began_ns = greatest(began_ns, pipe->flow_free_ns);
        pipe->flow_free_ns = began_ns + ns_from_double(pipe->flow_ns_per_byte * (double)bytes);
        left_ns = greatest(left_ns, pipe->flow_free_ns);
    }
    pipe->sent += bytes;
    if (pipe->sent < pipe->written)
        pipe->next_segment_ns = left_ns;
    struct segment *segment = pool_take(&pipe->network->segments);
    segment->pipe = pipe;
    segment->bytes = bytes;
    segment->arrival_ns = began_ns + pipe->route->one_way_ns;
    sim_at(sim, left_ns + pipe->route->one_way_ns, arrive, segment);
    PREFETCH(pipe);
    PREFETCH(&pipe->reader.host->nic_in);
    prefetch(pipe->reader.owner, READER_BYTES);
}

/* Window updates are not events: they are counted when the writer next looks. */
static void take_window_updates(struct pipe *pipe)
{
    int64_t now_ns = pipe->network->sim->now_ns;
    const struct window_update *update = NULL;
    while ((update = fifo_first(&pipe->earlier_updates)) && update->arrival_ns <= now_ns) {
        pipe->known_freed = update->freed;
        pool_give(&pipe->network->window_updates, fifo_pop(&pipe->earlier_updates));
    }
    if (pipe->last_update_ns <= now_ns)
        pipe->known_freed = pipe->freed;
}

static int64_t next_update_ns(const struct pipe *pipe)
{
    const struct window_update *update = fifo_first(&pipe->earlier_updates);
    if (update)
        return update->arrival_ns;
    return pipe->known_freed < pipe->freed ? pipe->last_update_ns : SIM_NEVER;
}

static bool overflows_buffers(const struct pipe *pipe)
{
    int64_t unread_bytes = pipe->arrived - pipe->freed;
    return pipe->written - pipe->known_freed - unread_bytes > pipe->writer.buffer_bytes;
}

G_GNUC_NO_INLINE static void set_pump(struct pipe *pipe)
{
    int64_t pump_ns = next_update_ns(pipe);
    if (sendable_bytes(pipe))
        pump_ns = least(pump_ns, pipe->next_segment_ns);
    timer_set(&pipe->pump, greatest(pump_ns, pipe->network->sim->now_ns));
}

static inline void plan_pump(struct pipe *pipe)
{
    if (pipe->sent < pipe->written || pipe->writer_waits)
        set_pump(pipe);
}

static void send_what_fits(struct pipe *pipe)
{
    take_window_updates(pipe);
    int64_t bytes = sendable_bytes(pipe);
    if (bytes && pipe->next_segment_ns <= pipe->network->sim->now_ns)
        send_segment(pipe, bytes);
    pipe->writer_waits = pipe->sent < pipe->written && overflows_buffers(pipe);
    if (pipe->sent < pipe->written)
        set_pump(pipe);
}

static void pump(void *owner)
{
    struct pipe *pipe = owner;
    bool writer_waited = pipe->writer_waits;
    send_what_fits(pipe);
    if (writer_waited && !pipe->writer_waits)
        pipe->writer.notify(pipe->writer.owner);
}

void pipe_feed(struct pipe *pipe, int64_t bytes)
{
    pipe->written += bytes;
    send_what_fits(pipe);
}

/* What a larger receive buffer holds beyond the window leaves that free, though it is unread. */
static inline void free_window(struct pipe *pipe)
{
    int64_t freed = least(pipe->arrived, pipe->read + pipe->spare_bytes);
    if (freed == pipe->freed)
        return;
    if (pipe->known_freed < pipe->freed) {
        struct window_update *update = pool_take(&pipe->network->window_updates);
        update->freed = pipe->freed;
        update->arrival_ns = pipe->last_update_ns;
        fifo_push(&pipe->earlier_updates, &update->link);
    }
    pipe->freed = freed;
    pipe->last_update_ns = pipe->network->sim->now_ns + pipe->route->one_way_ns;
    plan_pump(pipe);
}

struct message *pipe_take_arrived(struct pipe *pipe)
{
    const struct message *message = fifo_first(&pipe->messages);
    pipe->read = least(pipe->arrived, message->end_byte);
    free_window(pipe);
    return pipe->read == message->end_byte ? fifo_pop(&pipe->messages) : NULL;
}
