#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/rules.h"

/* Seconds of delay in each second, over all of an entry's connections. */
#define THROTTLING_NOTICEABLE 0.05

static double throttle_s(const struct subject *client)
{
    const char *metric = client->scope == SCOPE_GROUP ? "fetch_throttle_time_avg_ms"
                                                      : "produce_throttle_time_avg_ms";
    return fmax(0, measured(client, metric)) / 1000;
}

bool is_throttled(const struct subject *client)
{
    const char *requests =
        client->scope == SCOPE_GROUP ? "fetch_requests_per_s" : "produce_requests_per_s";
    return throttle_s(client) * measured(client, requests) >= THROTTLING_NOTICEABLE;
}

void examine_quota(const struct subject *client)
{
    bool is_group = client->scope == SCOPE_GROUP;
    struct demand demand =
        demand_on(&client->evidence->end_traffic,
                  is_group ? DEMAND_GROUP_QUOTA : DEMAND_PRODUCER_QUOTA, (int32_t)client->index);
    /* A new client may spend ten seconds' allowance at once, which hides this for a while. */
    if (demand_load(demand) > 1) {
        REPORT(client, FINDING_QUOTA_EXCEEDED,
               "%s needs %s/s on each broker, and its %s allows %s/s.", client->name,
               format_bytes(demand.needed).text,
               is_group ? "consumer_byte_rate" : "producer_byte_rate",
               format_bytes(demand.available).text);
        return;
    }
    if (!is_throttled(client))
        return;
    if (is_group && measured(client, "consumed_records_per_s") == 0 && ends_behind(client)) {
        REPORT(client, FINDING_QUOTA_BLOCKS,
               "%s reads nothing: its quota withholds every fetch. That lasts while one batch is "
               "more than the quota allows over its whole window.",
               client->name);
        return;
    }
    enum finding_code code = FINDING_THROTTLED;
    if (!is_group && isinf(producer_of(client)->records_per_s))
        code = FINDING_QUOTA_LIMIT;
    else if (backlog_growth_per_s(client) > 0)
        code = FINDING_QUOTA_EXCEEDED;
    else if (ends_behind(client))
        code = FINDING_QUOTA_BACKLOG;
    REPORT(client, code, "%s is held back by its quota: each %s is throttled for %s on average.",
           client->name, is_group ? "fetch" : "request",
           format_rough_duration(throttle_s(client)).text);
}
