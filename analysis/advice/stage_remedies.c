/* For a missed bound on a latency: what shortens the stages that take most of it. */
#include <inttypes.h>
#include <math.h>

#include "analysis/advice/adviser.h"

/* Of the latency. */
#define STAGE_WORTH_TREATING 0.15

static void linger_less(struct adviser *adviser)
{
    int64_t linger_ms = producer_of(&adviser->subject)->linger_ns / NS_PER_MS;
    if (linger_ms == 0)
        return;
    propose(adviser, "Linger less", NULL);
    change(adviser, &adviser->subject, "linger.ms=%" PRId64, least(linger_ms / 5, 5));
}

static void relieve_threads(struct adviser *adviser)
{
    const struct load *busiest = busiest_on_write_path(adviser->evidence);
    if (busiest)
        relieve_resource(adviser, busiest);
}

static void hand_over_sooner(struct adviser *adviser)
{
    if (cluster_measured(adviser->evidence, "rebalances") > 0)
        shorten_rebalances(adviser);
    else
        speed_up_group(adviser);
}

static const struct {
    enum scope scope; /* of the remedy's subject */
    remedy_fn *remedy;
} remedies[STAGE_COUNT] = {
    [STAGE_BLOCKED] = {SCOPE_PRODUCER, enlarge_buffer},
    [STAGE_BATCHING] = {SCOPE_PRODUCER, linger_less},
    [STAGE_UNSENT] = {SCOPE_PRODUCER, allow_more_in_flight},
    [STAGE_RETRIES] = {SCOPE_PRODUCER, fail_over_sooner},
    [STAGE_SOCKET] = {SCOPE_PRODUCER, batch_more},
    [STAGE_NETWORK_THREAD] = {SCOPE_PRODUCER, relieve_threads},
    [STAGE_REQUEST_QUEUE] = {SCOPE_PRODUCER, relieve_threads},
    [STAGE_LOCAL] = {SCOPE_PRODUCER, lighten_appends},
    [STAGE_REPLICATION] = {SCOPE_PRODUCER, shorten_replication},
    [STAGE_TRANSACTION] = {SCOPE_GROUP, end_transactions_sooner},
    [STAGE_AWAITING_FETCH] = {SCOPE_GROUP, hand_over_sooner},
    [STAGE_FETCH_WAIT] = {SCOPE_GROUP, fetch_more},
    [STAGE_CONSUMER_BUFFER] = {SCOPE_GROUP, speed_up_group},
};

/* The requirement's own client if it names one, else the slowest. */
static struct subject client_for(const struct adviser *adviser, const struct measure *measure,
                                 enum scope scope)
{
    for (size_t i = 0; i < entity_count(adviser->evidence, scope); i++) {
        struct subject client = subject_at(adviser->evidence, scope, i);
        g_autofree char *prefix = g_strconcat(client.name, ".", NULL);
        if (g_str_has_prefix(measure->text, prefix))
            return client;
    }
    return foremost(adviser->evidence, scope,
                    scope == SCOPE_GROUP ? "e2e_latency_avg_ms" : "produce_latency_avg_ms");
}

void shorten_stages(struct adviser *adviser, const struct requirement *requirement)
{
    const struct metric *metric = requirement->measure.metric;
    if ((metric->formula != FORMULA_MEAN && metric->formula != FORMULA_QUANTILE) ||
        metric->source > LATENCY_E2E || requirement->comparator > AT_MOST)
        return;
    const struct breakdown *all = breakdown_of_cluster(
        adviser->evidence->results->breakdowns,
        metric->source == LATENCY_E2E ? PATH_END_TO_END : PATH_ACKNOWLEDGEMENT);
    if (!all)
        return;
    const double *stages_ms = metric->quantile > 0.5 ? all->slowest_ms : all->average_ms;
    for (double below_ms = INFINITY;;) {
        enum stage longest = STAGE_COUNT;
        for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
            if (stages_ms[stage] < below_ms &&
                (longest == STAGE_COUNT || stages_ms[stage] > stages_ms[longest]))
                longest = stage;
        if (longest == STAGE_COUNT ||
            stages_ms[longest] < STAGE_WORTH_TREATING * stages_total_ms(stages_ms))
            return;
        below_ms = stages_ms[longest];
        if (!remedies[longest].remedy)
            continue;
        adviser->subject = client_for(adviser, &requirement->measure, remedies[longest].scope);
        if (adviser->subject.evidence)
            remedies[longest].remedy(adviser);
    }
}
