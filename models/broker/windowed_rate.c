#include "models/broker/windowed_rate.h"

void rate_record(struct windowed_rate *rate, int64_t now_ns, double amount)
{
    if (!rate->count || now_ns - rate->samples[rate->current].start_ns >= rate->window_ns) {
        rate->current = rate->count ? (rate->current + 1) % (rate->window_count + 1) : 0;
        rate->count = greatest(rate->count, rate->current + 1);
        rate->samples[rate->current] = (struct sample){.start_ns = now_ns};
    }
    rate->samples[rate->current].amount += amount;
    rate->samples[rate->current].last_ns = now_ns;
}

int64_t rate_excess_ns(struct windowed_rate *rate, int64_t now_ns, double limit_per_s)
{
    int64_t window_ns = rate->window_ns;
    int64_t windows = rate->window_count;
    int64_t span_ns = 0;
    double total = 0;
    for (int64_t i = 0; i < rate->count; i++) {
        struct sample *sample = &rate->samples[i];
        if (now_ns - sample->last_ns >= windows * window_ns)
            *sample = (struct sample){now_ns, now_ns, 0};
        span_ns = greatest(span_ns, now_ns - sample->start_ns);
        total += sample->amount;
    }
    span_ns += greatest(rate->least_windows - span_ns / window_ns, 0) * window_ns;
    return greatest(ns_from_double(total / limit_per_s * (double)NS_PER_S) - span_ns, 0);
}
