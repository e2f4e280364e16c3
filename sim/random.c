#include "sim/random.h"

#include <limits.h>

#define GOLDEN_RATIO_BITS UINT64_C(0x9e3779b97f4a7c15)

/* SplitMix64's finaliser (Steele, Lea and Flood). */
static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* The terminator counts, so that ("ab", "c") and ("a", "bc") differ. */
static uint64_t absorb(uint64_t key, const char *text)
{
    do
        key = scramble(key + GOLDEN_RATIO_BITS + (unsigned char)*text);
    while (*text++);
    return key;
}

uint64_t stream_key(uint64_t seed, const char *owner, const char *purpose)
{
    return absorb(absorb(scramble(seed), owner), purpose);
}

struct stream stream_at(uint64_t key, uint64_t index)
{
    struct stream stream;
    for (uint64_t word = 0; word < 4; word++)
        stream.state[word] = scramble(key + (4 * index + word) * GOLDEN_RATIO_BITS);
    return stream;
}

static void gsl_seed(void *stream, unsigned long seed)
{
    *(struct stream *)stream = stream_at(scramble(seed), 0);
}

static unsigned long gsl_bits(void *stream)
{
    return (unsigned long)stream_bits(stream);
}

static double gsl_uniform(void *stream)
{
    return stream_uniform(stream);
}

gsl_rng stream_as_gsl(struct stream *stream)
{
    static const gsl_rng_type xoshiro = {
        .name = "xoshiro256++",
        .max = ULONG_MAX,
        .size = sizeof(struct stream),
        .set = gsl_seed,
        .get = gsl_bits,
        .get_double = gsl_uniform,
    };
    return (gsl_rng){&xoshiro, stream};
}

/* Where the tail begins, such that 256 layers of equal area close at the top. */
#define ZIGGURAT_TAIL 7.69711747013105

double ziggurat_widths[ZIGGURAT_LAYERS + 1];
static double ziggurat_heights[ZIGGURAT_LAYERS + 1];

__attribute__((constructor)) static void build_ziggurat(void)
{
    double area = (ZIGGURAT_TAIL + 1) * exp(-ZIGGURAT_TAIL);
    ziggurat_widths[0] = ZIGGURAT_TAIL + 1;
    ziggurat_widths[1] = ZIGGURAT_TAIL;
    for (int layer = 1; layer + 1 < ZIGGURAT_LAYERS; layer++) {
        double width = ziggurat_widths[layer];
        ziggurat_widths[layer + 1] = -log(exp(-width) + area / width);
    }
    for (int layer = 0; layer <= ZIGGURAT_LAYERS; layer++)
        ziggurat_heights[layer] = exp(-ziggurat_widths[layer]);
}

/* For the 2% of draws that fall in the tail, or where the density's curve crosses their layer. */
double ziggurat_edge(struct stream *stream, unsigned layer, double x)
{
    if (layer == 0)
        return ZIGGURAT_TAIL - log(1 - stream_uniform(stream));
    double bottom = ziggurat_heights[layer], top = ziggurat_heights[layer + 1];
    if (bottom + stream_uniform(stream) * (top - bottom) < exp(-x))
        return x;
    return -log(1 - stream_uniform(stream)); /* a rejected draw starts afresh, by any method */
}
