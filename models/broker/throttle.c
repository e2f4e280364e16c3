/* The throttle of a reassignment. All of a moving partition's replication counts towards it, and
 * only what is out of sync waits for it (C9). */
#include "models/broker/broker_parts.h"

static bool is_newcomer(const struct replica *replica, int32_t broker)
{
    return replica->state->newcomers & replica_on(replica->state, broker);
}

static bool is_over(const struct broker *broker, struct windowed_rate *rate)
{
    return rate_excess_ns(rate, broker->sim->now_ns, broker->metadata->throttle_bytes_per_s) > 0;
}

static bool binds_leader(const struct broker *broker, const struct replica *replica)
{
    return is_throttled(broker->metadata, replica->state) && !is_newcomer(replica, broker->index);
}

bool throttle_binds_follower(const struct broker *broker, const struct replica *replica)
{
    return is_throttled(broker->metadata, replica->state) && is_newcomer(replica, broker->index);
}

bool throttle_holds_back(struct broker *broker, const struct replica *replica,
                         const struct follower *follower, bool follower_is_over)
{
    if (follower->in_sync || !is_throttled(broker->metadata, replica->state))
        return false;
    if (follower_is_over && is_newcomer(replica, follower->broker) &&
        follower->end.offset < replica->ends[READER_CONSUMER].offset)
        return true;
    return binds_leader(broker, replica) && is_over(broker, &broker->throttled_out);
}

void throttle_note_sent(struct broker *broker, const struct request *response)
{
    for (const struct fetch_part *part = response->fetch_parts;
         part < response->fetch_parts + response->part_count; part++)
        if (part->sent_bytes && binds_leader(broker, broker->replicas[part->partition]))
            rate_record(&broker->throttled_out, broker->sim->now_ns, (double)part->sent_bytes);
}

void throttle_note_fetched(struct broker *broker, const struct replica *replica, int64_t bytes)
{
    if (throttle_binds_follower(broker, replica))
        rate_record(&broker->throttled_in, broker->sim->now_ns, (double)bytes);
}

bool throttle_is_over_as_follower(struct broker *broker)
{
    return broker->metadata->throttle_bytes_per_s > 0 && is_over(broker, &broker->throttled_in);
}
