#include "models/observer/tracer.h"

#include "models/observer/journey_log.h"
#include "models/observer/ledger_parts.h"
#include "models/observer/stage_tally.h"
#include "models/protocol/connection.h"

#define SLOWEST_SHARE 0.01

/* Of the records between a batch's first and last. */
enum { MOST_INNER_SAMPLES = 4 };

struct tracer {
    struct sim *sim;
    struct ledger *ledger;
    struct stream sampling;
    struct journey_log *logs; /* by partition */
    struct stage_tally cluster[PATH_COUNT], *producers[PATH_COUNT], *groups;
    /* By broker, and last for batches without a leader. */
    struct stage_tally *brokers[PATH_COUNT];
    double *held_byte_ns;
};

struct tracer *tracer_new(struct ledger *ledger)
{
    struct sim *sim = ledger->sim;
    const struct spec *spec = ledger->observer->spec;
    struct tracer *tracer = SIM_NEW(sim, struct tracer, 1);
    *tracer = (struct tracer){
        .sim = sim,
        .ledger = ledger,
        .sampling = stream_named(sim->seed, "observer", "stage samples"),
        .logs = SIM_NEW(sim, struct journey_log, ledger->partition_count),
        .groups = SIM_NEW(sim, struct stage_tally, spec->group_count),
        .held_byte_ns = SIM_NEW(sim, double, ledger->metadata->broker_count + 1),
    };
    for (enum path path = 0; path < PATH_COUNT; path++) {
        tracer->producers[path] = SIM_NEW(sim, struct stage_tally, spec->producer_count);
        tracer->brokers[path] =
            SIM_NEW(sim, struct stage_tally, ledger->metadata->broker_count + 1);
    }
    return tracer;
}

struct request_trace *tracer_open(struct tracer *tracer, struct request *request)
{
    if (!request->trace) {
        request->trace = SIM_NEW(tracer->sim, struct request_trace, 1);
        request->trace->journeys = arena_array(&tracer->sim->arena, sizeof(struct journey));
    }
    return request->trace;
}

static void add_broker_marks(struct journey *journey, const struct request *request, enum mark last)
{
    for (enum mark mark = MARK_REACHED; mark <= last; mark++)
        journey->marks_ns[mark] = request->trace->marks_ns[mark];
    journey->marks_ns[MARK_REACHED] =
        journey->marks_ns[MARK_SENT] + request->connection->requests.route->one_way_ns;
}

void tracer_appended(struct tracer *tracer, const struct request *request,
                     const struct produce_part *part)
{
    const struct record_batch *batch = &part->batch;
    if (batch->partition >= tracer->ledger->partition_count || batch->marker ||
        part->log != tracer->ledger->partitions[batch->partition].log)
        return;
    struct journey journey =
        g_array_index(request->trace->journeys, struct journey, part - request->produce_parts);
    add_broker_marks(&journey, request, MARK_VERIFIED);
    journey.marks_ns[MARK_APPENDED] = tracer->sim->now_ns;
    journey_log_append(&tracer->logs[batch->partition], tracer->sim, &tracer->sampling,
                       (struct offset_range){part->end_offset - batch->records, part->end_offset},
                       &journey);
    /* With no follower to wait for, the watermarks rose within the append. */
    const struct partition_account *account = &tracer->ledger->partitions[batch->partition];
    tracer_mark(tracer, batch->partition, MARK_REPLICATED, account->high_watermark);
    tracer_mark(tracer, batch->partition, MARK_STABLE, account->stable_offset);
}

void tracer_mark(struct tracer *tracer, int32_t partition, enum mark mark, int64_t offset)
{
    journey_log_mark(&tracer->logs[partition], mark, offset, tracer->sim->now_ns);
}

/* Neighbouring records of one batch, which reach the end of a path now. */
struct party {
    struct passenger passenger;
    int64_t records;
    double first_rank, last_rank;
    struct time_span shift;         /* at ranks 0 and 1 */
    struct stage_tally *tallies[3]; /* NULL after the last */
};

/* `place` runs from 0 to 1 over the party. */
static void count_sample(struct tracer *tracer, struct party *party, double place, double records)
{
    struct passenger *passenger = &party->passenger;
    passenger->rank = party->first_rank + place * (party->last_rank - party->first_rank);
    passenger->shift_ns =
        party->shift.first_ns +
        (int64_t)(passenger->rank * (double)(party->shift.last_ns - party->shift.first_ns));
    int64_t stages_ns[STAGE_COUNT];
    passenger_stages(passenger, stages_ns);
    for (size_t i = 0; i < G_N_ELEMENTS(party->tallies) && party->tallies[i]; i++)
        stage_tally_add(party->tallies[i], &tracer->sim->arena, stages_ns, records);
}

static void count_party(struct tracer *tracer, struct party *party)
{
    bool is_warm = tracer->sim->now_ns >= tracer->ledger->observer->spec->warmup_ns;
    if (!party->records || !(is_warm || party->passenger.path == PATH_FAILURE))
        return;
    party->passenger.end_ns = tracer->sim->now_ns;
    count_sample(tracer, party, 0, 1);
    if (party->records > 1)
        count_sample(tracer, party, 1, 1);
    int64_t inner = party->records - 2, samples = least(inner, MOST_INNER_SAMPLES);
    for (int64_t i = 0; i < samples; i++)
        count_sample(tracer, party,
                     ((double)i + stream_uniform(&tracer->sampling)) / (double)samples,
                     (double)inner / (double)samples);
}

static void count_batch(struct tracer *tracer, const struct traced_batch *batch,
                        const struct last_leg *leg, enum path path)
{
    struct party party = {
        .passenger = {&batch->journey, leg, .path = path},
        .records = batch->records,
        .last_rank = 1,
        .tallies = {&tracer->cluster[path], &tracer->producers[path][batch->producer],
                    &tracer->brokers[path][batch->broker]},
    };
    count_party(tracer, &party);
}

void tracer_acknowledged(struct tracer *tracer, struct traced_batch batch,
                         const struct request *response)
{
    struct last_leg leg = {0};
    if (response) {
        add_broker_marks(&batch.journey, response, MARK_REPLICATED);
        leg = (struct last_leg){.written_ns = response->trace->written_ns,
                                .arrived_ns = response->answered_ns};
    } else {
        batch.journey.marks_ns[MARK_UNMUTED] = tracer->sim->now_ns; /* the socket took it */
    }
    count_batch(tracer, &batch, &leg, PATH_ACKNOWLEDGEMENT);
}

void tracer_failed(struct tracer *tracer, struct traced_batch batch, int64_t in_flight_ns)
{
    count_batch(tracer, &batch, &(struct last_leg){.in_flight_ns = in_flight_ns}, PATH_FAILURE);
}

void tracer_refused(struct tracer *tracer, int32_t producer, int64_t waited_ns)
{
    const int64_t stages_ns[STAGE_COUNT] = {[STAGE_BLOCKED] = waited_ns};
    stage_tally_add(&tracer->cluster[PATH_REFUSAL], &tracer->sim->arena, stages_ns, 1);
    stage_tally_add(&tracer->producers[PATH_REFUSAL][producer], &tracer->sim->arena, stages_ns, 1);
}

void tracer_held_memory(struct tracer *tracer, int32_t broker, int64_t bytes, int64_t since_ns)
{
    int64_t held_ns =
        tracer->sim->now_ns - greatest(since_ns, tracer->ledger->observer->spec->warmup_ns);
    tracer->held_byte_ns[broker] += (double)bytes * (double)greatest(held_ns, 0);
}

struct last_leg tracer_fetch_leg(const struct request *response)
{
    return (struct last_leg){response->made_ns, response->trace->marks_ns[MARK_REPLICATED],
                             response->trace->written_ns, response->answered_ns,
                             .mutes = &response->connection->mutes};
}

/* What a log held at time 0 has waited for a fetch ever since it was written. */
static struct logged_journey untraced(const struct record_log *log, struct offset_range offsets)
{
    struct time_span wanted = record_log_wanted(log, offsets);
    return (struct logged_journey){
        offsets, .journey = {.origin = wanted, .wanted = wanted, .joined = wanted}};
}

static double rank_in(struct offset_range offsets, int64_t offset)
{
    return (double)(offset - offsets.from) / (double)greatest(offsets.to - offsets.from - 1, 1);
}

void tracer_delivered(struct tracer *tracer, const struct reading *reading, struct stretch stretch,
                      const struct last_leg *leg)
{
    const struct partition_account *account = reading->account;
    const struct journey_log *log = &tracer->logs[account - tracer->ledger->partitions];
    int64_t end = surviving_part(account, stretch.log, stretch.range.to);
    for (int64_t offset = stretch.range.from; offset < end;) {
        const struct logged_journey *next = journey_log_find(log, offset);
        int64_t gap_end = next ? least(next->offsets.from, end) : end;
        struct logged_journey entry =
            gap_end > offset ? untraced(account->log, (struct offset_range){offset, gap_end})
                             : *next;
        if (!tracer->ledger->observer->spec->groups[reading->group].reads_committed)
            entry.journey.marks_ns[MARK_STABLE] = 0;
        struct offset_range part = {offset, least(end, entry.offsets.to)};
        struct party party = {
            .passenger = {&entry.journey, leg, .path = PATH_END_TO_END},
            .records = record_log_count_records(account->log, part, stretch.kept_share),
            .first_rank = rank_in(entry.offsets, part.from),
            .last_rank = rank_in(entry.offsets, part.to - 1),
            .shift = entry.shift,
            .tallies = {&tracer->cluster[PATH_END_TO_END], &tracer->groups[reading->group]},
        };
        count_party(tracer, &party);
        offset = part.to;
    }
}

static double buffer_share(const struct tracer *tracer, guint broker)
{
    double all_byte_ns = 0;
    for (int32_t i = 0; i <= tracer->ledger->metadata->broker_count; i++)
        all_byte_ns += tracer->held_byte_ns[i];
    return tracer->held_byte_ns[broker] / all_byte_ns;
}

static void add_breakdowns(const struct tracer *tracer, enum path path, enum scope scope,
                           const struct stage_tally *tallies)
{
    struct results *results = tracer->ledger->observer->results;
    const GPtrArray *entities = results->scopes[scope].entities;
    for (guint i = 0; i < entities->len; i++) {
        bool has_share = scope == SCOPE_BROKER && path == PATH_ACKNOWLEDGEMENT;
        struct breakdown breakdown = {path, scope, .records = tallies[i].records,
                                      .buffer_share = has_share ? buffer_share(tracer, i) : NAN};
        if (breakdown.records == 0 && !(breakdown.buffer_share > 0))
            continue;
        breakdown.entity = g_strdup(entities->pdata[i]);
        stage_tally_read(&tallies[i], 1, breakdown.average_ms);
        stage_tally_read(&tallies[i], SLOWEST_SHARE, breakdown.slowest_ms);
        g_array_append_val(results->breakdowns, breakdown);
    }
}

void tracer_finish(const struct tracer *tracer)
{
    for (enum path path = 0; path < PATH_COUNT; path++)
        add_breakdowns(tracer, path, SCOPE_CLUSTER, &tracer->cluster[path]);
    for (enum path path = 0; path < PATH_COUNT; path++) {
        add_breakdowns(tracer, path, SCOPE_PRODUCER, tracer->producers[path]);
        add_breakdowns(tracer, path, SCOPE_BROKER, tracer->brokers[path]);
    }
    add_breakdowns(tracer, PATH_END_TO_END, SCOPE_GROUP, tracer->groups);
}
