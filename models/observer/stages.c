#include "models/observer/stages.h"

const struct stage_words stage_words[STAGE_COUNT] = {
    [STAGE_UPSTREAM] = {"upstream", "earlier in the pipeline",
                        "From a pipeline's first producer until its last one is given the record"},
    [STAGE_BLOCKED] = {"blocked", "blocked in send",
                       "Until `send` has taken the record: behind earlier calls, or waiting for "
                       "memory or metadata"},
    [STAGE_BATCHING] = {"batching", "batching",
                        "Until its batch is full or `linger.ms` old, or leaves with another"},
    [STAGE_UNSENT] = {"unsent", "ready but unsent",
                      "For a leader, a free place in flight, room in the socket and the "
                      "producer's I/O thread"},
    [STAGE_THROTTLE] = {"throttle", "throttled",
                        "While a quota mutes the producer's or the consumer's connection"},
    [STAGE_RETRIES] = {"retries", "retries",
                       "From the first attempt to the one that worked, back-offs included"},
    [STAGE_NETWORK] = {"network", "network",
                       "The request on its way, and then the acknowledgement or the fetched "
                       "records"},
    [STAGE_SOCKET] = {"socket", "behind earlier requests",
                      "In the socket, since a broker serves one request of a connection at a time"},
    [STAGE_NETWORK_THREAD] = {"network_thread", "network thread",
                              "Until the broker's network thread has read the request"},
    [STAGE_REQUEST_QUEUE] = {"request_queue", "request queue", "For an I/O thread"},
    [STAGE_LOCAL] = {"local", "local append", "On that thread, with waits for locks and disks"},
    [STAGE_REPLICATION] = {"replication", "replication",
                           "For the high watermark: Kafka's remote time"},
    [STAGE_RESPONSE] = {"response", "response",
                        "For the network thread to write the acknowledgement, and the producer to "
                        "handle it"},
    [STAGE_TRANSACTION] = {"transaction", "open transaction",
                           "For the coordinator's check and, with `read_committed`, for the last "
                           "stable offset"},
    [STAGE_AWAITING_FETCH] = {"awaiting_fetch", "waiting for a fetch",
                              "Readable, but not yet asked for: the consumer is busy, behind, "
                              "rebalancing or down"},
    [STAGE_FETCH_WAIT] = {"fetch_wait", "fetch at the broker",
                          "While the fetch travels, queues, and waits for `fetch.min.bytes`"},
    [STAGE_FETCH_RESPONSE] = {"fetch_response", "fetch response",
                              "For the network thread to send it, with any read from disk"},
    [STAGE_CONSUMER_BUFFER] = {"consumer_buffer", "in the consumer's buffer",
                               "Fetched, until `poll` returns it"},
};

const char *const path_names[PATH_COUNT] = {"produce", "e2e"};

double stages_total_ms(const double stages_ms[STAGE_COUNT])
{
    double total_ms = 0;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        total_ms += stages_ms[stage];
    return total_ms;
}
