#include "models/observer/percentiles.h"

#include "sim/units.h"

void percentiles_read(const struct meter *cluster, GArray *percentiles)
{
    static const enum latency latencies[] = {LATENCY_PRODUCE, LATENCY_E2E};
    static const double percents[] = {1,    25,    50,    65,    75,     85,     90,    93,
                                      95,   97,    98,    99,    99.3,   99.5,   99.7,  99.8,
                                      99.9, 99.95, 99.98, 99.99, 99.995, 99.998, 99.999};
    for (enum path path = 0; path < G_N_ELEMENTS(latencies); path++) {
        const struct histogram *histogram =
            &cluster->latencies[latencies[path]]->windows[WINDOW_RUN];
        for (size_t i = 0; i < G_N_ELEMENTS(percents); i++) {
            double quantile = percents[i] / 100;
            struct percentile percentile = {path, percents[i],
                                            histogram_quantile(histogram, quantile) / NS_PER_MS};
            if ((1 - quantile) * (double)histogram->weight >= 1)
                g_array_append_val(percentiles, percentile);
        }
    }
}
