/* A fetch's response on its way out. */
#include "models/broker/broker_parts.h"
#include "models/protocol/framing.h"

void fetch_count_response(const struct channel *channel)
{
    struct broker *broker = channel->broker;
    const struct request *response = channel->request;
    bool to_consumer = response->fetch.follower == NO_BROKER;
    int64_t cached_bytes = channel->response_work.bytes;
    for (int32_t i = 0; (to_consumer || channel->cold_parts) && i < response->part_count; i++) {
        const struct fetch_part *part = &response->fetch_parts[i];
        cached_bytes -= part->cold ? part->sent_bytes : 0;
        if (to_consumer)
            ledger_fetched(broker->ledger, part->partition, part->sent_bytes);
    }
    broker_count(broker, to_consumer ? BYTES_OUT : REPLICATION_BYTES_OUT,
                 channel->response_work.bytes);
    broker_count(broker, LOG_READ_BYTES, channel->response_work.bytes);
    broker_count(broker, CACHED_READ_BYTES, cached_bytes);
}
