#include "scenarios/reader/compression/typical.h"

#include <glib.h>

// clang-format off
static const struct typical_level GZIP_LEVELS[] = {
    /* level  ratio  ns/byte  ns/batch */
    {      1, 0.280,     9.9,   21e3},
    {      3, 0.265,      10,   20e3},
    {      4, 0.261,      14,   18e3},
    {      6, 0.245,      16,   17e3},
    {      9, 0.239,      26,   11e3},
};
static const struct typical_level SNAPPY_LEVELS[] = {
    {      0, 0.380,     1.8,    280},
};
static const struct typical_level LZ4_LEVELS[] = {
    {      1, 0.337,     8.4,   15e3},
    {      3, 0.332,     9.1,   14e3},
    {      8, 0.328,      12,   12e3},
    {      9, 0.381,     1.6,   12e3}, /* the default is another compressor */
    {     10, 0.328,      29,  5.2e3},
    {     12, 0.328,      44,  1.1e3},
};
static const struct typical_level ZSTD_LEVELS[] = {
    {-131072, 1.001,     0.8,   17e3},
    {   -100, 0.887,     1.3,   16e3},
    {    -20, 0.596,     2.1,   18e3},
    {     -5, 0.382,     2.7,   17e3},
    {     -1, 0.331,     3.8,   18e3},
    {      1, 0.243,     3.6,   23e3},
    {      3, 0.241,     4.4,   35e3},
    {      6, 0.229,      15,   65e3},
    {      9, 0.224,      23,  180e3},
    {     11, 0.222,      51,  740e3},
    {     12, 0.222,      57,   35e6}, /* from here on, each batch maps its tables anew */
    {     15, 0.222,     160,   55e6},
    {     16, 0.221,     440,   27e6},
    {     19, 0.211,     820,   68e6},
    {     22, 0.211,     820,  610e6},
};
// clang-format on

#define LEVELS(table) .levels = (table), .level_count = G_N_ELEMENTS(table)

static const struct typical_codec CODECS[] = {
    [CODEC_GZIP] = {.ratios = {1.247, 1.026, 0.902, 0.664, 0.489, 0.383, 0.309, 0.268, 0.245, 0.232,
                               0.223, 0.219, 0.217, 0.215, 0.215},
                    .decompress_byte_ns = 3.0,
                    .decompress_batch_ns = 4700,
                    LEVELS(GZIP_LEVELS)},
    [CODEC_SNAPPY] = {.ratios = {1.326, 1.159, 1.080, 0.855, 0.668, 0.544, 0.457, 0.409, 0.380,
                                 0.365, 0.365, 0.365, 0.365, 0.365, 0.365},
                      .decompress_byte_ns = 1.6,
                      .decompress_batch_ns = 220,
                      LEVELS(SNAPPY_LEVELS)},
    [CODEC_LZ4] = {.ratios = {1.234, 1.108, 1.051, 0.811, 0.637, 0.528, 0.450, 0.407, 0.381, 0.366,
                              0.354, 0.354, 0.354, 0.354, 0.354},
                   .decompress_byte_ns = 0.63,
                   .decompress_batch_ns = 270,
                   LEVELS(LZ4_LEVELS)},
    [CODEC_ZSTD] = {.ratios = {1.188, 0.986, 0.877, 0.668, 0.489, 0.388, 0.308, 0.264, 0.241, 0.231,
                               0.228, 0.228, 0.228, 0.228, 0.228},
                    .decompress_byte_ns = 1.2,
                    .decompress_batch_ns = 17000,
                    LEVELS(ZSTD_LEVELS)},
};

const struct typical_codec *typical_codec(enum codec codec)
{
    return &CODECS[codec];
}

/* Two libraries have a number that stands for their default level. */
static int level_meant(struct compressor compressor)
{
    if (compressor.codec == CODEC_GZIP && compressor.level == GZIP_LEVEL_DEFAULT)
        return 6;
    if (compressor.codec == CODEC_ZSTD && compressor.level == 0)
        return ZSTD_LEVEL_DEFAULT;
    return compressor.level;
}

static double blend(double low, double high, double share)
{
    return low + share * (high - low);
}

struct typical_level typical_level(struct compressor compressor)
{
    const struct typical_codec *codec = typical_codec(compressor.codec);
    const struct typical_level *low = codec->levels, *last = low + codec->level_count - 1;
    int level = level_meant(compressor);
    while (low < last && low[1].level <= level)
        low++;
    if (low == last)
        return *last;
    const struct typical_level *high = low + 1;
    double share = (double)(level - low->level) / (high->level - low->level);
    return (struct typical_level){
        .level = level,
        .full_batch_ratio = blend(low->full_batch_ratio, high->full_batch_ratio, share),
        .compress_byte_ns = blend(low->compress_byte_ns, high->compress_byte_ns, share),
        .compress_batch_ns = blend(low->compress_batch_ns, high->compress_batch_ns, share),
    };
}
