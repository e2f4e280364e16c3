/* The processes of one group, and what the scenario's events do to them. */
#include "models/consumer/consumer_parts.h"

struct consumer_fleet {
    struct transport *transport;
    struct ledger *ledger;
    const struct group_spec *spec;
    int32_t group;
    struct meter *meter;
    struct seat *seats;
    int64_t seat_count;
    int64_t size; /* the members that are meant to run */
};

static void start(struct seat *seat)
{
    const struct consumer_fleet *fleet = seat->fleet;
    if (!seat->process) {
        seat->process = consumer_start(seat, fleet->transport, fleet->ledger, fleet->group);
        return;
    }
    seat->restart_on_exit = seat->process->closing;
    consumer_resume(seat->process);
}

void seat_note_exit(struct seat *seat)
{
    seat->process = NULL;
    if (seat->restart_on_exit)
        start(seat);
    seat->restart_on_exit = false;
}

static void act_on_seat(struct seat *seat, enum event_action action)
{
    if (action == ACTION_START) {
        start(seat);
        return;
    }
    if (!seat->process)
        return;
    if (action == ACTION_PAUSE) {
        consumer_pause(seat->process);
        return;
    }
    seat->restart_on_exit = false;
    (action == ACTION_CRASH ? consumer_exit : consumer_stop)(seat->process);
}

static void act_on_seats(struct consumer_fleet *fleet, int64_t from, int64_t to,
                         enum event_action action)
{
    for (int64_t i = from; i < to; i++)
        act_on_seat(&fleet->seats[i], action);
}

static bool is_in_service(const struct consumer_fleet *fleet)
{
    int64_t now_ns = fleet->transport->sim->now_ns;
    return fleet->spec->start_ns <= now_ns && now_ns < fleet->spec->stop_ns;
}

static void scale(struct consumer_fleet *fleet, int64_t size)
{

    act_on_seats(fleet, size, fleet->size, ACTION_STOP);
    if (is_in_service(fleet))
        act_on_seats(fleet, fleet->size, size, ACTION_START);
    fleet->size = size;
}

void consumer_fleet_act(struct consumer_fleet *fleet, const struct event_spec *event)
{
    if (event->action == ACTION_SCALE)
        scale(fleet, event->count);
    else if (event->instance != EVERY_INSTANCE)
        act_on_seat(&fleet->seats[event->instance], event->action);
    else
        act_on_seats(fleet, 0, event->action == ACTION_START ? fleet->size : fleet->seat_count,
                     event->action);
}

int64_t consumer_fleet_size(const struct consumer_fleet *fleet)
{
    return fleet->size;
}

bool consumer_fleet_wants(const struct consumer_fleet *fleet, int32_t instance)
{
    return is_in_service(fleet) && instance < fleet->size;
}

static void start_all(void *owner)
{
    struct consumer_fleet *fleet = owner;
    act_on_seats(fleet, 0, fleet->size, ACTION_START);
}

static void stop_all(void *owner)
{
    struct consumer_fleet *fleet = owner;
    act_on_seats(fleet, 0, fleet->seat_count, ACTION_STOP);
}

static void refresh(void *owner)
{
    struct consumer_fleet *fleet = owner;
    int64_t live = 0;
    int64_t idle = 0;
    int64_t *counts = fleet->meter->counts;
    counts[ASSIGNED_PARTITIONS] = 0;
    for (int64_t i = 0; i < fleet->seat_count; i++) {
        const struct consumer *process = fleet->seats[i].process;
        int32_t partitions = process ? process->fetcher.cursor_count : 0;
        fleet->seats[i].meter->counts[ASSIGNED_PARTITIONS] = partitions;
        counts[ASSIGNED_PARTITIONS] += partitions;
        live += process != NULL;
        idle += process && !partitions;
    }
    struct observer *observer = fleet->ledger->observer;
    observer_count(observer, fleet->meter, LIVE_CONSUMERS, live - counts[LIVE_CONSUMERS]);
    observer_count(observer, fleet->meter, IDLE_CONSUMERS, idle - counts[IDLE_CONSUMERS]);
}

static void add_seat(struct consumer_fleet *fleet, int instance)
{
    struct sim *sim = fleet->transport->sim;
    struct observer *observer = fleet->ledger->observer;
    struct seat *seat = &fleet->seats[instance];
    const char *name = arena_printf(&sim->arena, "%s-%d", fleet->spec->name, instance + 1);
    *seat = (struct seat){
        .fleet = fleet,
        .name = name,
        .meter = observer_add_entity(observer, SCOPE_CONSUMER, name),
        .stream = stream_named(sim->seed, name, "timing"),
        .processing = stream_named(sim->seed, name, "processing"),
    };
    host_init(&seat->host, sim, &fleet->spec->host, instance, name);
    observer_watch_nics(observer, fleet->meter, &seat->host);
    observer_watch(observer, fleet->meter, RESOURCE_POLL_LOOP, &seat->poll_loop_usage, 1);
    observer_watch(observer, seat->meter, RESOURCE_POLL_LOOP, &seat->poll_loop_usage, 1);
}

static int64_t largest_size(const struct spec *spec, int32_t group)
{
    int64_t size = spec->groups[group].count;
    for (int32_t i = 0; i < spec->event_count; i++)
        if (spec->events[i].action == ACTION_SCALE && spec->events[i].entry == group)
            size = greatest(size, spec->events[i].count);
    return size;
}

struct consumer_fleet *consumer_fleet_new(struct transport *transport, struct ledger *ledger,
                                          int32_t group)
{
    struct sim *sim = transport->sim;
    struct observer *observer = ledger->observer;
    const struct group_spec *spec = &transport->spec->groups[group];
    struct consumer_fleet *fleet = SIM_NEW(sim, struct consumer_fleet, 1);
    *fleet = (struct consumer_fleet){
        .transport = transport,
        .ledger = ledger,
        .spec = spec,
        .group = group,
        .meter = observer_meter(observer, SCOPE_GROUP, group),
        .seat_count = largest_size(transport->spec, group),
        .size = spec->count,
    };
    fleet->seats = SIM_NEW(sim, struct seat, fleet->seat_count);
    for (int i = 0; i < fleet->seat_count; i++)
        add_seat(fleet, i);
    observer_add_refresher(observer, refresh, fleet);
    sim_at(sim, spec->start_ns, start_all, fleet);
    sim_at(sim, spec->stop_ns, stop_all, fleet);
    return fleet;
}
