/* An autoscaler that follows its own doing, and not the traffic. */
#include <math.h>

#include "analysis/findings/history.h"
#include "analysis/findings/rules.h"

/* Chance moves the busiest tick of steady traffic by less than this. */
#define RISE_IN_TRAFFIC 1.25
#define CALM_NS (15 * NS_PER_S)

enum { UNSETTLED_REGROWTHS = 2 };

static double peak_arrivals_per_s(const struct subject *group, int64_t from_ns, int64_t to_ns)
{
    int64_t tick_ns = group->evidence->spec->tick_ns;
    double records_per_s = 0;
    for (int32_t i = 0; i < group_of(group)->topic_count; i++) {
        struct subject topic = topic_read_by(group, i);
        records_per_s += peak_within(&topic, "produced_records_per_s",
                                     (struct span){from_ns - 2 * tick_ns, to_ns});
    }
    return records_per_s;
}

/* A surge may have only just ended at that time, or be about to begin, so the calmer side counts.
 */
static bool traffic_rose(const struct subject *group, int64_t since_ns, int64_t until_ns)
{
    double calm = fmin(peak_arrivals_per_s(group, since_ns - CALM_NS, since_ns),
                       peak_arrivals_per_s(group, since_ns, since_ns + CALM_NS));
    return peak_arrivals_per_s(group, since_ns, until_ns) > RISE_IN_TRAFFIC * calm;
}

/* Returns false for a step that the scenario itself asked for. */
static bool read_step(const struct timeline_event *event, int64_t *before, int64_t *after)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^from (\\d+) to (\\d+) members, for a lag", event->detail, 0, 0);
    if (g_strv_length(parts) < 3)
        return false;
    *before = g_ascii_strtoll(parts[1], NULL, 10);
    *after = g_ascii_strtoll(parts[2], NULL, 10);
    return true;
}

void examine_autoscaler(const struct subject *group)
{
    g_autoptr(GPtrArray) steps = events_of(group, "scale");
    const struct timeline_event *shrink = NULL;
    int64_t regrowths = 0, fewest = INT64_MAX, most = 0, before = 0, after = 0;
    for (guint i = 0; i < steps->len; i++) {
        const struct timeline_event *step = steps->pdata[i];
        if (!read_step(step, &before, &after))
            continue;
        fewest = MIN(fewest, after);
        most = MAX(most, after);
        regrowths +=
            after > before && shrink && !traffic_rose(group, shrink->time_ns, step->time_ns);
        shrink = after < before ? step : NULL;
    }
    if (regrowths >= UNSETTLED_REGROWTHS)
        REPORT(group, FINDING_AUTOSCALER_UNSETTLED,
               "The autoscaler of %s swings between %s and %s: %s it shrank, and grew again "
               "with no rise in traffic. Each step is a rebalance, which adds lag. Narrow min and "
               "max, or raise lag or cooldown.",
               group->name, format_number((double)fewest).text,
               format_count((double)most, "member").text,
               format_count((double)regrowths, "time").text);
}
