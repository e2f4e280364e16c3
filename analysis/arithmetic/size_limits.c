#include "analysis/arithmetic/size_limits.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "models/protocol/compression.h"
#include "scenarios/reader/offered.h"

/* The draws above a limit: their share of all, and what they add to the mean. */
struct tail {
    double share, of_mean;
};

static struct tail tail_above(const struct distribution *sizes, double limit)
{
    double centre = sizes->centre, spread = sizes->spread, mean = distribution_mean(sizes);
    if (limit < 0)
        return (struct tail){1, mean};
    if (sizes->kind == DISTRIBUTION_EXPONENTIAL)
        return (struct tail){exp(-limit / centre), exp(-limit / centre) * (limit + centre)};
    if (spread == 0)
        return centre > limit ? (struct tail){1, mean} : (struct tail){0, 0};
    if (sizes->kind == DISTRIBUTION_UNIFORM) {
        double width = fmin(fmax(centre + spread - limit, 0), 2 * spread);
        double share = width / (2 * spread);
        return (struct tail){share, share * (centre + spread - width / 2)};
    }
    if (sizes->kind == DISTRIBUTION_LOGNORMAL) {
        double z = log(limit / centre) / spread;
        return (struct tail){gsl_cdf_ugaussian_Q(z), mean * gsl_cdf_ugaussian_Q(z - spread)};
    }
    double z = (limit - centre) / spread, share = gsl_cdf_ugaussian_Q(z);
    return (struct tail){share, centre * share + spread * gsl_ran_ugaussian_pdf(z)};
}

/* The limit is on a plain batch of one record. */
static struct passing passing_under(const struct producer_spec *producer, double limit_bytes)
{
    double around_value_bytes =
        (double)lone_record_bound_bytes(record_body_bytes(producer->key_bytes, 0));
    struct tail tail = tail_above(&producer->record_bytes, limit_bytes - around_value_bytes);
    double with_value = 1 - producer->tombstone_share;
    double refused_bytes = with_value * (tail.of_mean + tail.share * (double)producer->key_bytes);
    return (struct passing){
        1 - with_value * tail.share,
        refused_bytes > 0 ? fmax(0, 1 - refused_bytes / mean_payload_bytes(producer)) : 1};
}

static double own_limit_bytes(const struct producer_spec *producer)
{
    return fmin((double)producer->max_request_size_bytes, (double)producer->buffer_memory_bytes);
}

struct passing passing_send(const struct producer_spec *producer)
{
    return passing_under(producer, own_limit_bytes(producer));
}

/* A leader measures a batch both as it came and as it would store it. */
struct passing passing_leader(const struct spec *spec, const struct producer_spec *producer,
                              int32_t place)
{
    int64_t limit_bytes = spec->topics[producer->topics[place]].max_message_bytes;
    double ratio = size_ratio(&producer->compression, limit_bytes);
    if (producer->recompressions[place])
        ratio = fmax(ratio, size_ratio(producer->recompressions[place], limit_bytes));
    int64_t request_bytes = spec->least_request_max_bytes;
    double plain_bytes =
        fmin((double)limit_bytes / ratio,
             (double)request_bytes / size_ratio(&producer->compression, request_bytes));
    return passing_under(producer, fmin(own_limit_bytes(producer), plain_bytes));
}

double size_ratio(const struct compression_spec *encoding, int64_t plain_bytes)
{
    return encoding->codec == CODEC_NONE ? 1 : compression_ratio(encoding, plain_bytes);
}
