#include "models/protocol/record_log.h"

int64_t thinned_bytes(const struct thinning *thinning, int64_t from_bytes, int64_t to_bytes)
{
    double bytes = 0;
    for (int32_t i = 0; i < thinning->band_count; i++) {
        int64_t within = least(to_bytes, thinning->bands[i].until.bytes) - from_bytes;
        if (within > 0) {
            bytes += (double)within * thinning->bands[i].byte_share;
            from_bytes += within;
        }
    }
    return (int64_t)bytes + to_bytes - from_bytes;
}

int64_t thinning_back_up(const struct thinning *thinning, int64_t to_bytes, int64_t left_bytes)
{
    int64_t from_bytes = 0;
    for (int64_t beyond = to_bytes; from_bytes < beyond;) {
        int64_t middle = from_bytes + (beyond - from_bytes) / 2;
        if (thinned_bytes(thinning, middle, to_bytes) > left_bytes)
            from_bytes = middle + 1;
        else
            beyond = middle;
    }
    return from_bytes;
}

const struct band *thinning_band_at(const struct thinning *thinning, int64_t offset)
{
    const struct band *band = thinning->bands;
    while (band->until.offset <= offset)
        band++;
    return band;
}

int64_t thinning_skip(const struct thinning *thinning, int64_t from_offset, double records)
{
    for (int32_t i = 0; i < thinning->band_count; i++) {
        const struct band *band = &thinning->bands[i];
        double kept = (double)greatest(band->until.offset - from_offset, 0) * band->kept_share;
        if (kept > records)
            return from_offset + (int64_t)(records / band->kept_share);
        records -= kept;
        from_offset = greatest(from_offset, band->until.offset);
    }
    return thinning->until.offset;
}

static void add_band(struct thinning *thinning, struct band band)
{
    thinning->bands[thinning->band_count++] = band;
    thinning->until = band.until;
}

void thinning_splice(struct thinning *thinning, struct arena *arena, struct log_point at,
                     const struct thinning *rest)
{
    bool has_rest = rest && rest->until.offset > at.offset;
    if (!has_rest && thinning->until.offset <= at.offset)
        return;
    const struct thinning own = *thinning;
    *thinning = has_rest ? *rest : own;
    thinning->bands = ARENA_NEW(arena, struct band, own.band_count + 1 + thinning->band_count);
    thinning->band_count = 0;
    thinning->until = (struct log_point){0};
    for (int32_t i = 0; i < own.band_count && own.bands[i].until.offset < at.offset; i++)
        add_band(thinning, own.bands[i]);
    if (at.offset > 0) {
        struct band cut = at.offset <= own.until.offset ? *thinning_band_at(&own, at.offset - 1)
                                                        : (struct band){at, 1, 1};
        cut.until = at;
        add_band(thinning, cut);
    }
    for (int32_t i = 0; has_rest && i < rest->band_count; i++)
        if (rest->bands[i].until.offset > at.offset)
            add_band(thinning, rest->bands[i]);
    if (thinning->tombstones_from.offset > thinning->until.offset)
        thinning->tombstones_from = thinning->until;
    arena_free(own.bands);
}
