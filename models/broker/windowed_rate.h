/* Rates as quotas and throttles measure them. */
#pragma once

#include "models/spec.h"

struct sample {
    int64_t start_ns, last_ns;
    double amount;
};

/* Kafka's Rate: a ring of samples, each begun by the first use after the last has run its time. */
struct windowed_rate {
    struct sample samples[MAX_QUOTA_WINDOWS + 1];
    int64_t count, current;
    int64_t window_count, window_ns;
    /* That the samples are taken to span. The more, the longer a newcomer can burst. */
    int64_t least_windows;
};

void rate_record(struct windowed_rate *rate, int64_t now_ns, double amount);
/* How long a pause would bring the rate down to the limit; 0 if it is within it. */
int64_t rate_excess_ns(struct windowed_rate *rate, int64_t now_ns, double limit_per_s);
