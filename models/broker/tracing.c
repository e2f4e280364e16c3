/* What a broker tells the tracer, in a run that has one. */
#include "models/broker/broker_parts.h"
#include "models/observer/tracer.h"

void tracing_stamp_request(const struct channel *channel)
{
    struct request_trace *trace = tracer_open(channel->broker->ledger->tracer, channel->request);
    const int64_t *phase_ns = channel->phase_start_ns;
    trace->marks_ns[MARK_UNMUTED] = channel->unmuted_ns;
    trace->marks_ns[MARK_ARRIVED] = channel->taken_ns;
    trace->marks_ns[MARK_QUEUED] = phase_ns[PHASE_REQUEST_QUEUE];
    trace->marks_ns[MARK_DEQUEUED] = phase_ns[PHASE_LOCAL] - channel->verifying_ns;
    trace->marks_ns[MARK_VERIFIED] = phase_ns[PHASE_LOCAL];
    trace->marks_ns[MARK_APPENDED] = phase_ns[PHASE_REMOTE];
    trace->marks_ns[MARK_REPLICATED] = phase_ns[PHASE_RESPONSE_QUEUE];
    trace->written_ns = channel->broker->sim->now_ns;
}

void tracing_note_append(const struct channel *channel, const struct produce_part *part)
{
    if (!channel->connection)
        return;
    tracing_stamp_request(channel);
    tracer_appended(channel->broker->ledger->tracer, channel->request, part);
}
