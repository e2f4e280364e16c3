#include "models/protocol/backoff.h"

#include <math.h>

#include "sim/units.h"

#define BACKOFF_JITTER 0.2

int64_t backoff_ns(struct stream *stream, int64_t first_ns, int64_t most_ns, int64_t failures)
{
    if (most_ns == first_ns)
        return first_ns;
    double doubled_ns =
        fmin(ldexp((double)first_ns, (int)least(failures - 1, 62)), (double)most_ns);
    double jitter = 1 + BACKOFF_JITTER * (2 * stream_uniform(stream) - 1);
    return least(ns_from_double(doubled_ns * jitter), most_ns);
}
