/* Sizes a group by its committed lag, which it asks the brokers for. The policy is that of KEDA on
 * Kubernetes' horizontal pod autoscaler, with their defaults. */
#include "models/consumer/fleet.h"

#define TOLERANCE 0.1
/* In one step a group may double, or gain this many if that is more. */
#define LEAST_STEP 4

struct wish {
    int64_t time_ns, size;
};

struct autoscaler {
    struct consumer_fleet *fleet;
    const struct event_spec *event;
    const struct metadata *metadata;
    struct host host;
    struct client_socket socket;
    struct connection **connections; /* by broker */
    int32_t unanswered;
    bool has_failed; /* in this look, which then decides nothing */
    int32_t bootstrap;
    int64_t lag_records;
    GArray *wishes; /* of the cooldown */
};

static void ask(struct autoscaler *autoscaler, int32_t broker, struct request *request)
{
    if (broker == NO_BROKER) {
        autoscaler->has_failed = true;
        pool_give(&autoscaler->fleet->transport->requests, request);
        return;
    }
    if (!autoscaler->connections[broker])
        autoscaler->connections[broker] =
            connection_open(autoscaler->fleet->transport, broker, &autoscaler->socket, autoscaler);
    autoscaler->unanswered++;
    connection_send_control(autoscaler->connections[broker], request);
}

static void ask_for_commits(struct autoscaler *autoscaler)
{
    const struct consumer_fleet *fleet = autoscaler->fleet;
    const struct metadata *metadata = autoscaler->metadata;
    struct request *request = request_new(&fleet->transport->requests, API_OFFSET_FETCH);
    request->group = (struct group_header){.group = fleet->group};
    for (int32_t i = 0; i < fleet->spec->topic_count; i++) {
        const struct topic_metadata *topic = &metadata->topics[fleet->spec->topics[i]];
        for (int32_t number = 0; number < topic->partition_count; number++)
            request_add_group_part(&fleet->transport->requests, request,
                                   (struct group_part){.partition = topic->partitions[number]});
    }
    ask(autoscaler, leader_of(metadata, coordinator_partition(metadata, fleet->spec->group_id)),
        request);
}

/* A partition with no commit has no lag. */
static void ask_for_ends(struct autoscaler *autoscaler, const struct request *commits)
{
    struct transport *transport = autoscaler->fleet->transport;
    g_autofree struct request **by_leader =
        g_new0(struct request *, (gsize)transport->broker_count);
    for (const struct group_part *part = commits->group_parts;
         part < commits->group_parts + commits->part_count; part++) {
        int32_t leader = leader_of(autoscaler->metadata, part->partition);
        autoscaler->has_failed |= leader == NO_BROKER;
        if (part->offset == NO_OFFSET || leader == NO_BROKER)
            continue;
        struct request **request = &by_leader[leader];
        if (!*request) {
            *request = request_new(&transport->requests, API_LIST_OFFSETS);
            (*request)->list_offsets.reset = OFFSET_RESET_LATEST;
            (*request)->list_offsets.reads_committed = false;
        }
        request_add_group_part(&transport->requests, *request, *part);
        autoscaler->lag_records -= part->offset;
    }
    for (int32_t broker = 0; broker < transport->broker_count; broker++)
        if (by_leader[broker])
            ask(autoscaler, broker, by_leader[broker]);
}

static int64_t wanted_size(const struct autoscaler *autoscaler)
{
    const struct consumer_fleet *fleet = autoscaler->fleet;
    double needed = (double)autoscaler->lag_records / (double)autoscaler->event->lag_records;
    if (fabs(needed - (double)fleet->size) <= TOLERANCE * (double)fleet->size)
        return fleet->size;
    return least((int64_t)ceil(needed), count_partitions(autoscaler->metadata, fleet->spec->topics,
                                                         fleet->spec->topic_count));
}

/* It shrinks only to the most that it has wanted during the cooldown. */
static void decide(struct autoscaler *autoscaler)
{
    struct consumer_fleet *fleet = autoscaler->fleet;
    const struct event_spec *event = autoscaler->event;
    struct wish wish = {fleet->transport->sim->now_ns, wanted_size(autoscaler)};
    GArray *wishes = autoscaler->wishes;
    int64_t size = least(wish.size, greatest(2 * fleet->size, fleet->size + LEAST_STEP));
    while (wishes->len &&
           g_array_index(wishes, struct wish, 0).time_ns <= wish.time_ns - event->cooldown_ns)
        g_array_remove_index(wishes, 0);
    for (guint i = 0; i < wishes->len; i++)
        size = greatest(size, least(g_array_index(wishes, struct wish, i).size, fleet->size));
    g_array_append_val(wishes, wish);
    size = CLAMP(size, event->least_count, event->count);
    if (size == fleet->size)
        return;
    observer_event(fleet->ledger->observer, "scale", fleet->spec->name,
                   "from %d to %d members, for a lag of %" G_GINT64_FORMAT " records",
                   (int)fleet->size, (int)size, autoscaler->lag_records);
    fleet_scale(fleet, size);
}

/* The next look starts afresh, from another broker. */
static void give_up(struct autoscaler *autoscaler)
{
    int32_t broker_count = autoscaler->fleet->transport->broker_count;
    for (int32_t broker = 0; broker < broker_count; broker++)
        connection_close(g_steal_pointer(&autoscaler->connections[broker]));
    autoscaler->bootstrap = (autoscaler->bootstrap + 1) % broker_count;
    autoscaler->unanswered = 0;
}

static void take_response(void *owner, struct request *response)
{
    struct autoscaler *autoscaler = owner;
    if (response->error) {
        autoscaler->has_failed = true;
    } else if (response->api == API_METADATA) {
        autoscaler->metadata = response->metadata;
        ask_for_commits(autoscaler);
    } else if (response->api == API_OFFSET_FETCH) {
        ask_for_ends(autoscaler, response);
    } else {
        for (int32_t i = 0; i < response->part_count; i++)
            autoscaler->lag_records += response->group_parts[i].offset;
    }
    pool_give(&autoscaler->fleet->transport->requests, response);
    if (autoscaler->has_failed)
        give_up(autoscaler);
    else if (--autoscaler->unanswered == 0)
        decide(autoscaler);
}

static struct autoscaler *autoscaler_new(struct consumer_fleet *fleet)
{
    struct sim *sim = fleet->transport->sim;
    struct autoscaler *autoscaler = SIM_NEW(sim, struct autoscaler, 1);
    *autoscaler = (struct autoscaler){
        .fleet = fleet,
        .socket = {.host = &autoscaler->host,
                   .send_buffer_bytes = SOCKET_BUFFER_AUTOTUNED,
                   .receive_buffer_bytes = SOCKET_BUFFER_AUTOTUNED,
                   .request_timeout_ns = fleet->spec->request_timeout_ns,
                   .on_response = take_response,
                   .traffic = TRAFFIC_CONSUMERS},
        .connections = SIM_NEW(sim, struct connection *, fleet->transport->broker_count),
        .wishes = arena_array(&sim->arena, sizeof(struct wish)),
    };
    host_init(&autoscaler->host, sim, &fleet->spec->host, 0, fleet->spec->name);
    struct wish first = {sim->now_ns, fleet->size};
    g_array_append_val(autoscaler->wishes, first);
    return autoscaler;
}

void autoscaler_look(struct consumer_fleet *fleet, const struct event_spec *event)
{
    if (!fleet->autoscaler)
        fleet->autoscaler = autoscaler_new(fleet);
    struct autoscaler *autoscaler = fleet->autoscaler;
    if (autoscaler->unanswered)
        return;
    autoscaler->event = event;
    autoscaler->lag_records = 0;
    autoscaler->has_failed = false;
    ask(autoscaler, autoscaler->bootstrap, request_new(&fleet->transport->requests, API_METADATA));
}
