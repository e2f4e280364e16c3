/* Client quotas. A client over its rate is answered at once, and then muted for long enough to
 * bring the rate back down (Q1, Q2). */
#include "models/broker/broker_parts.h"

struct quota {
    const struct quota_spec *spec;
    struct windowed_rate bytes, thread_seconds;
};

struct quota *quota_for(struct broker *broker, const struct client_socket *socket)
{
    const struct quota_spec *spec = socket->quota;
    if (!spec || (spec->bytes_per_s == 0 && spec->thread_share == 0))
        return NULL;
    struct quota *quota = sparse_map_get(&broker->quotas, socket->client_id);
    if (quota)
        return quota;
    quota = SIM_NEW(broker->sim, struct quota, 1);
    quota->spec = spec;
    quota->bytes = quota->thread_seconds =
        (struct windowed_rate){.window_count = broker->spec->quota_window_count,
                               .window_ns = broker->spec->quota_window_ns,
                               .least_windows = broker->spec->quota_window_count - 1};
    return sparse_map_add(&broker->quotas, &broker->sim->arena, socket->client_id, quota);
}

int64_t quota_most_fetch_bytes(const struct channel *channel)
{
    if (!channel->quota || channel->quota->spec->bytes_per_s == 0)
        return INT64_MAX;
    const struct broker_spec *spec = channel->broker->spec;
    return (int64_t)(channel->quota->spec->bytes_per_s *
                     ns_to_s((spec->quota_window_count - 1) * spec->quota_window_ns));
}

static int64_t charge_threads(struct channel *channel)
{
    struct broker *broker = channel->broker;
    struct quota *quota = channel->quota;
    int64_t local_ns = channel->phase_start_ns[PHASE_REMOTE] - channel->phase_start_ns[PHASE_LOCAL];
    double network_ns = channel->read_cpu_ns +
                        cost_ns(&broker->spec->host.costs.network_write, channel->response_work);
    rate_record(&quota->thread_seconds, broker->sim->now_ns,
                ((double)local_ns + network_ns) / (double)NS_PER_S);
    return least(
        rate_excess_ns(&quota->thread_seconds, broker->sim->now_ns, quota->spec->thread_share),
        broker->spec->quota_window_ns);
}

void quota_apply(struct channel *channel)
{
    struct broker *broker = channel->broker;
    struct quota *quota = channel->quota;
    struct request *response = channel->request;
    bool is_fetch = response->api == API_FETCH;
    bool counts_bytes = quota->spec->bytes_per_s > 0 && (is_fetch || response->api == API_PRODUCE);
    double bytes = (double)(is_fetch ? response->bytes : channel->read_bytes);
    /* Kafka exempts a request that gets no answer from the quota on threads. */
    bool is_exempt = response->api == API_PRODUCE && response->produce.acks == ACKS_NONE;
    int64_t throttle_ns = quota->spec->thread_share > 0 && !is_exempt ? charge_threads(channel) : 0;
    if (counts_bytes) {
        rate_record(&quota->bytes, broker->sim->now_ns, bytes);
        throttle_ns = greatest(throttle_ns, rate_excess_ns(&quota->bytes, broker->sim->now_ns,
                                                           quota->spec->bytes_per_s));
    }
    if (!throttle_ns)
        return;
    response->throttle_ns = throttle_ns;
    channel->throttled_until_ns = broker->sim->now_ns + throttle_ns;
    if (broker->ledger->tracer)
        mutes_add(&channel->connection->mutes, &broker->sim->arena,
                  (struct time_span){broker->sim->now_ns, channel->throttled_until_ns});
    if (response->api == API_PRODUCE)
        broker_count(broker, PRODUCE_THROTTLE_NS, throttle_ns);
    if (is_fetch) {
        broker_count(broker, FETCH_THROTTLE_NS, throttle_ns);
        fetch_withhold(channel);
        if (counts_bytes)
            rate_record(&quota->bytes, broker->sim->now_ns, -bytes);
    }
}
