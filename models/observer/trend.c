#include "models/observer/trend.h"

#include <glib.h>
#include <stdbool.h>

void trend_add(struct trend *trend, int probe, int64_t backlog)
{
    int part = probe / TREND_PROBES_PER_PART;
    bool first = probe % TREND_PROBES_PER_PART == 0;
    trend->troughs[part] = first ? backlog : MIN(trend->troughs[part], backlog);
    trend->peaks[part] = first ? backlog : MAX(trend->peaks[part], backlog);
}

/* Troughs are compared because batching and polling put a sawtooth on every backlog. */
double trend_growth_per_s(const struct trend *trend, double span_s)
{
    const int last = TREND_PARTS - 1;
    const int middle = TREND_PARTS / 2;
    const int64_t *troughs = trend->troughs;
    bool above_all_swings = troughs[last] > trend->peaks[middle];

    /* A steady rise would make the last step a third of the whole, and as large as the last
     * part's range. A quarter of each still counts, and a step up that has levelled off does not.
     */
    int64_t last_step = troughs[last] - troughs[last - 1];
    bool still_rising = 12 * last_step > troughs[last] - troughs[middle] &&
                        4 * last_step > trend->peaks[last] - troughs[last];
    if (!above_all_swings || !still_rising)
        return 0;
    int64_t rise = MAX(troughs[last] - troughs[last - 2], last_step);
    return (double)rise / (2 * span_s / (double)TREND_PARTS);
}
