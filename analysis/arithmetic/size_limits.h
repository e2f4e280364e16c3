/* How much of what a producer is offered is small enough to get through, by arithmetic alone. */
#pragma once

#include "models/spec.h"

/* Each from 0 to 1. */
struct passing {
    double records, bytes;
};

/* Past max.request.size and buffer.memory, onto the network. */
struct passing passing_send(const struct producer_spec *producer);
/* Past socket.request.max.bytes and max.message.bytes too, into the log of the one of its topics
 * with that place. */
struct passing passing_leader(const struct spec *spec, const struct producer_spec *producer,
                              int32_t place);

/* Encoded over plain, for a batch of that size. */
double size_ratio(const struct compression_spec *encoding, int64_t plain_bytes);
