#include "analysis/charting/lanes.h"

#include <string.h>

#include "analysis/faults.h"

/* What is done to a client counts as it would for a broker. */
enum lane lane_of(const struct timeline_event *event)
{
    struct timeline_event to_cluster = *event;
    to_cluster.entity = "cluster";
    if (is_fault(&to_cluster))
        return LANE_FAULT;
    return g_str_has_prefix(event->kind, "rebalance") ? LANE_REBALANCE : LANE_OTHER;
}

/* A rebalance is told when it ends. */
double event_length_s(const struct timeline_event *event)
{
    static const char start[] = "settled ";
    return is_kind(event, "rebalance") && g_str_has_prefix(event->detail, start)
               ? g_ascii_strtod(event->detail + strlen(start), NULL)
               : 0;
}
