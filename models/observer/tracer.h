/* Splits latencies into stages, from the times that batches carry. Only a traced run has a tracer,
 * and nothing that the actors do depends on it. */
#pragma once

#include "models/observer/journey.h"
#include "models/observer/ledger.h"
#include "models/protocol/request.h"

/* What a request carries in a traced run. A recycled request keeps it. */
struct request_trace {
    GArray *journeys;             /* of a produce request's parts, as far as the socket */
    int64_t marks_ns[MARK_COUNT]; /* at the broker */
    int64_t written_ns;           /* of the response */
};

struct tracer *tracer_new(struct ledger *ledger);
struct request_trace *tracer_open(struct tracer *tracer, struct request *request);

/* That part of the request is now the end of the log. */
void tracer_appended(struct tracer *tracer, const struct request *request,
                     const struct produce_part *part);
/* MARK_REPLICATED or MARK_STABLE has reached an offset. */
void tracer_mark(struct tracer *tracer, int32_t partition, enum mark mark, int64_t offset);

struct traced_batch {
    int32_t producer, broker; /* an entry of the spec, and a place among all brokers */
    int64_t records;
    struct journey journey; /* as far as the socket */
};

/* `response` is NULL with acks=0. */
void tracer_acknowledged(struct tracer *tracer, struct traced_batch batch,
                         const struct request *response);
/* Its broker may be the one after the last, if it had no leader. */
void tracer_failed(struct tracer *tracer, struct traced_batch batch, int64_t in_flight_ns);
/* A record was refused, that long after the application wanted to send it. */
void tracer_refused(struct tracer *tracer, int32_t producer, int64_t waited_ns);
/* A batch for that broker has held this much of a producer's memory, until now. */
void tracer_held_memory(struct tracer *tracer, int32_t broker, int64_t bytes, int64_t since_ns);

struct last_leg tracer_fetch_leg(const struct request *response);
/* Call after ledger_delivered(). */
void tracer_delivered(struct tracer *tracer, const struct reading *reading, struct stretch stretch,
                      const struct last_leg *leg);

/* Adds the breakdowns to the results. */
void tracer_finish(const struct tracer *tracer);
