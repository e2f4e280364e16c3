#include "models/protocol/record_log.h"

int64_t thinned_bytes(const struct thinning *thinning, int64_t from_bytes, int64_t to_bytes)
{
    double bytes = 0;
    for (int32_t i = 0; i < thinning->band_count; i++) {
        int64_t within = least(to_bytes, thinning->bands[i].until.bytes) - from_bytes;
        if (within > 0) {
            bytes += (double)within * thinning->bands[i].kept_share;
            from_bytes += within;
        }
    }
    return (int64_t)bytes + to_bytes - from_bytes;
}

const struct band *thinning_band_at(const struct thinning *thinning, int64_t offset)
{
    const struct band *band = thinning->bands;
    while (band->until.offset <= offset)
        band++;
    return band;
}

void thinning_truncate(struct thinning *thinning, int64_t offset)
{
    while (thinning->until.offset > offset)
        thinning->until = --thinning->band_count ? thinning->bands[thinning->band_count - 1].until
                                                 : (struct log_point){0};
}

void record_log_set_thinning(struct record_log *log, struct sim *sim, struct thinning thinning)
{
    arena_free(log->thinning.bands);
    log->thinning = thinning;
    log->thinning.bands = ARENA_COPY(&sim->arena, thinning.bands, thinning.band_count);
}
