#include "models/protocol/compression.h"

double compression_ratio(const struct compression_spec *compression, int64_t plain_bytes)
{
    double doublings =
        log2((double)(plain_bytes - BATCH_HEADER_BYTES) / (double)FIRST_RATIO_POINT_BYTES);
    if (doublings >= (double)(RATIO_POINTS - 1))
        return compression->ratios[RATIO_POINTS - 1];
    doublings = fmax(doublings, 0);
    const double *below = &compression->ratios[(int)doublings];
    return below[0] + (below[1] - below[0]) * (doublings - floor(doublings));
}
