/* One direction of a TCP connection. It carries messages in order, in segments, and never has
 * more than a window of bytes on the way, or a receive buffer of them unread (W3). */
#pragma once

#include "models/hardware/network.h"
#include "sim/timer.h"

struct message {
    struct fifo_link link;
    int64_t end_byte; /* in the pipe's stream */
};

/* Bytes on their way. */
struct segment {
    struct fifo_link link;
    struct pipe *pipe;
    int64_t bytes;      /* that have yet to be delivered */
    int64_t arrival_ns; /* of its first byte */
};

/* The news, on its way back, of how much of the stream no longer counts against the window. */
struct window_update {
    struct fifo_link link;
    int64_t freed, arrival_ns;
};

struct pipe_end {
    struct host *host;
    int64_t buffer_bytes;
    event_fn *notify; /* the writer when the pipe is flushed again; the reader when bytes arrive */
    void *owner;
};

/* Positions in the stream: written >= sent >= arrived >= freed >= read, known_freed. */
struct pipe {
    int64_t written, sent, arrived, freed, read, known_freed;
    int64_t window_bytes, spare_bytes; /* the second is the rest of the receive buffer */
    int64_t next_segment_ns;
    double flow_ns_per_byte; /* 0 unless a machine limits a single connection (H4) */
    int64_t flow_free_ns;
    bool writer_waits;
    struct network *network;
    const struct route *route;
    int64_t turn_bytes;     /* that are passing the reader's interface */
    struct fifo landed;     /* segments at that interface */
    int64_t last_update_ns; /* when the news of `freed` reaches the writer */
    struct fifo earlier_updates;
    struct fifo messages;
    struct pipe_end writer, reader;
    struct timer pump;
};

/* Nothing leaves before `open_ns`. */
void pipe_init(struct pipe *pipe, struct network *network, struct pipe_end writer,
               struct pipe_end reader, int64_t open_ns);

/* All of its bytes must be fed before another is begun. */
static inline void pipe_begin(struct pipe *pipe, struct message *message, int64_t bytes)
{
    message->end_byte = pipe->written + bytes;
    fifo_push(&pipe->messages, &message->link);
}

void pipe_feed(struct pipe *pipe, int64_t bytes);

static inline void pipe_write(struct pipe *pipe, struct message *message, int64_t bytes)
{
    pipe_begin(pipe, message, bytes);
    pipe_feed(pipe, bytes);
}

struct message *pipe_take_arrived(struct pipe *pipe);

/* Takes what has arrived of the next message, and returns the message once that is all of it. */
static inline struct message *pipe_read(struct pipe *pipe)
{
    return pipe->read < pipe->arrived ? pipe_take_arrived(pipe) : NULL;
}

/* A message has been begun, and has not all arrived. */
static inline bool pipe_is_in_mid_message(const struct pipe *pipe)
{
    const struct message *message = fifo_first(&pipe->messages);
    return message && pipe->arrived < message->end_byte;
}

/* Whether the socket has accepted all that was written. If not, the writer will be notified. */
static inline bool pipe_is_flushed(const struct pipe *pipe)
{
    return !pipe->writer_waits;
}

/* B10: all but a message's last window is read as it comes. Returns the CPU time already spent. */
static inline double pipe_read_early_ns(const struct pipe *pipe, struct thread *reader,
                                        int64_t bytes)
{
    if (bytes <= pipe->window_bytes)
        return 0;
    double byte_ns = pipe->reader.host->spec->costs.network_read.byte_ns;
    return thread_did_while_idle(reader, byte_ns * (double)(bytes - pipe->window_bytes));
}
