#include "models/observer/stages.h"

const struct stage_words stage_words[STAGE_COUNT] = {
    [STAGE_UPSTREAM] = {"upstream", "earlier in the pipeline"},
    [STAGE_BLOCKED] = {"blocked", "blocked in send"},
    [STAGE_BATCHING] = {"batching", "batching"},
    [STAGE_UNSENT] = {"unsent", "ready but unsent"},
    [STAGE_THROTTLE] = {"throttle", "throttled"},
    [STAGE_RETRIES] = {"retries", "retries"},
    [STAGE_NETWORK] = {"network", "network"},
    [STAGE_SOCKET] = {"socket", "behind earlier requests"},
    [STAGE_NETWORK_THREAD] = {"network_thread", "network thread"},
    [STAGE_REQUEST_QUEUE] = {"request_queue", "request queue"},
    [STAGE_LOCAL] = {"local", "local append"},
    [STAGE_REPLICATION] = {"replication", "replication"},
    [STAGE_RESPONSE] = {"response", "response"},
    [STAGE_TRANSACTION] = {"transaction", "open transaction"},
    [STAGE_AWAITING_FETCH] = {"awaiting_fetch", "waiting for a fetch"},
    [STAGE_FETCH_WAIT] = {"fetch_wait", "fetch at the broker"},
    [STAGE_FETCH_RESPONSE] = {"fetch_response", "fetch response"},
    [STAGE_CONSUMER_BUFFER] = {"consumer_buffer", "consumer's buffer"},
    [STAGE_IN_FLIGHT] = {"in_flight", "in flight, in vain"},
};

const char *const path_names[PATH_COUNT] = {"produce", "e2e", "failed", "refused"};

double stages_total_ms(const double stages_ms[STAGE_COUNT])
{
    double total_ms = 0;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        total_ms += stages_ms[stage];
    return total_ms;
}

const struct breakdown *breakdown_of_cluster(const GArray *breakdowns, enum path path)
{
    for (guint i = 0; i < breakdowns->len; i++) {
        const struct breakdown *breakdown = &g_array_index(breakdowns, struct breakdown, i);
        if (breakdown->scope == SCOPE_CLUSTER && breakdown->path == path)
            return breakdown;
    }
    return NULL;
}
