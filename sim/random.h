/* Random streams: xoshiro256++ (Blackman and Vigna), usable as a GSL generator.
 * A stream is named by owner and purpose, so adding an entity disturbs no other's draws. */
#pragma once

#include <gsl/gsl_rng.h>
#include <math.h>
#include <stdint.h>

/* A plain value: a copy repeats the same draws. */
struct stream {
    uint64_t state[4];
};

uint64_t stream_key(uint64_t seed, const char *owner, const char *purpose);
/* The `index`th of a key's independent streams, for draws that are read in any order. */
struct stream stream_at(uint64_t key, uint64_t index);

static inline struct stream stream_named(uint64_t seed, const char *owner, const char *purpose)
{
    return stream_at(stream_key(seed, owner, purpose), 0);
}

/* For GSL's distributions. The generator advances `stream` and must not outlive it. */
gsl_rng stream_as_gsl(struct stream *stream);

static inline uint64_t rotate_left(uint64_t bits, int by)
{
    return bits << by | bits >> (64 - by);
}

static inline uint64_t stream_bits(struct stream *stream)
{
    uint64_t *state = stream->state;
    uint64_t bits = rotate_left(state[0] + state[3], 23) + state[0];
    uint64_t shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate_left(state[3], 45);
    return bits;
}

static inline double bits_to_uniform(uint64_t bits)
{
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* In [0, 1). */
static inline double stream_uniform(struct stream *stream)
{
    return bits_to_uniform(stream_bits(stream));
}

/* In [0, count). */
static inline int32_t stream_below(struct stream *stream, int32_t count)
{
    return (int32_t)((stream_bits(stream) >> 32) * (uint64_t)count >> 32);
}

#define ZIGGURAT_LAYERS 256

/* The widths of equal slices of the exponential density, from the bottom. Constant once loaded. */
extern double ziggurat_widths[ZIGGURAT_LAYERS + 1];
double ziggurat_edge(struct stream *stream, unsigned layer, double x);

/* Of mean 1, by Marsaglia and Tsang's ziggurat. It is drawn for every record and every step of a
 * thread, and GSL's, which takes a logarithm, costs several times as much. */
static inline double stream_exponential(struct stream *stream)
{
    uint64_t bits = stream_bits(stream);
    unsigned layer = bits % ZIGGURAT_LAYERS;
    double x = bits_to_uniform(bits) * ziggurat_widths[layer];
    return __builtin_expect(x < ziggurat_widths[layer + 1], 1) ? x
                                                               : ziggurat_edge(stream, layer, x);
}
