/* For quotas and socket windows. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/advice/adviser.h"
#include "analysis/findings/connections.h"

void raise_quota(struct adviser *adviser)
{
    const struct subject *client = &adviser->subject;
    bool is_group = client->scope == SCOPE_GROUP;
    const struct quota_spec *quota =
        is_group ? &group_of(client)->quota : &producer_of(client)->quota;
    struct demand demand =
        demand_on(&adviser->evidence->end_traffic,
                  is_group ? DEMAND_GROUP_QUOTA : DEMAND_PRODUCER_QUOTA, (int32_t)client->index);
    watch_pace(adviser, is_group ? "e2e_latency_p99_ms" : "produce_latency_p99_ms");
    /* A new client's first allowance can hide the throttle for the whole run. */
    if (adviser->finding && !is_throttled(client))
        adviser->symptom = (struct symptom){0};
    propose(adviser, "Raise the quota", "less protection for other clients");
    if (quota->bytes_per_s > 0)
        change(
            adviser, client, "%s_byte_rate=%s", is_group ? "consumer" : "producer",
            as_byte_rate(quota->bytes_per_s * growth_needed(adviser, fmax(demand_load(demand), 1)))
                .text);
    if (quota->thread_share > 0)
        change(adviser, client, "request_percentage=%" PRId64,
               round_up(200 * quota->thread_share * growth_needed(adviser, 1)));
    if (quota->bytes_per_s > 0)
        compress(adviser);
    else if (!is_group)
        send_fewer_requests(adviser, client);
}

/* Linux caps a size that Kafka sets, but tunes one that is left to it. */
static void let_linux_tune(struct adviser *adviser, const struct subject *owner,
                           const char *setting, int64_t window_bytes)
{
    bool is_librdkafka = (owner->scope == SCOPE_PRODUCER && producer_of(owner)->is_librdkafka) ||
                         (owner->scope == SCOPE_GROUP && group_of(owner)->is_librdkafka);
    const struct host_spec *host = &adviser->evidence->spec->broker_entries[0].host;
    if (owner->scope != SCOPE_CLUSTER)
        host = owner->scope == SCOPE_GROUP ? &group_of(owner)->host : &producer_of(owner)->host;
    bool sends = strstr(setting, "send");
    change(adviser, owner, "%s%s=%d", is_librdkafka ? "socket." : "", setting,
           is_librdkafka ? 0 : -1);
    if ((sends ? host->tcp_wmem_max_bytes : host->tcp_rmem_max_bytes) < 2 * window_bytes)
        change(adviser, owner, "net.ipv4.tcp_%cmem=%" PRId64, sends ? 'w' : 'r', 2 * window_bytes);
}

void widen_window(struct adviser *adviser)
{
    const struct subject *subject = &adviser->subject;
    struct subject cluster = whole_cluster(adviser);
    struct window_limit limit = narrowest_window(subject);
    int64_t window_bytes = power_of_two_above(limit.window_bytes * fmax(window_load(limit), 1) * 4);
    watch_pace(adviser,
               subject->scope == SCOPE_PRODUCER ? "produce_latency_p99_ms" : "e2e_latency_p99_ms");
    if (limit.is_of_network) {
        const struct network_spec *network = &adviser->evidence->spec->network;
        propose(adviser, "Widen the network's window", NULL);
        if (network->window_bytes == (int64_t)limit.window_bytes)
            change_key(adviser, "network.window=%" PRId64, window_bytes);
        for (int32_t i = 0; i < network->link_count; i++)
            if (network->links[i].window_bytes == (int64_t)limit.window_bytes)
                change_key(adviser, "network.links.link-%d.window=%" PRId64, i + 1, window_bytes);
    } else if (subject->scope == SCOPE_PRODUCER) {
        propose(adviser, "Let Linux size the socket buffers", NULL);
        let_linux_tune(adviser, subject, "send.buffer.bytes", window_bytes);
        let_linux_tune(adviser, &cluster, "socket.receive.buffer.bytes", window_bytes);
    } else {
        propose(adviser, "Let Linux size the socket buffers", NULL);
        let_linux_tune(adviser, &cluster, "socket.send.buffer.bytes", window_bytes);
        let_linux_tune(adviser, subject,
                       subject->scope == SCOPE_GROUP ? "receive.buffer.bytes"
                                                     : "replica.socket.receive.buffer.bytes",
                       window_bytes);
    }
    if (subject->scope == SCOPE_CLUSTER)
        speed_up_followers(adviser);
    compress(adviser);
}
