/* The processes of one group, and what the scenario's events do to them. */
#include <string.h>

#include "models/consumer/consumer_parts.h"
#include "models/producer/relay.h"

static void start(void *owner)
{
    struct seat *seat = owner;
    if (!seat->process) {
        seat->process = consumer_start(seat);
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
    rollout_note_exit(&seat->fleet->rollout, seat->number - 1);
    seat->restart_on_exit = false;
}

void seat_act(struct seat *seat, enum event_action action)
{
    if (action != ACTION_PAUSE)
        timer_cancel(&seat->restart);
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
        seat_act(&fleet->seats[i], action);
}

static bool is_in_service(const struct consumer_fleet *fleet)
{
    int64_t now_ns = fleet->transport->sim->now_ns;
    return fleet->spec->start_ns <= now_ns && now_ns < fleet->spec->stop_ns;
}

void fleet_scale(struct consumer_fleet *fleet, int64_t size)
{

    act_on_seats(fleet, size, fleet->size, ACTION_STOP);
    if (is_in_service(fleet))
        act_on_seats(fleet, fleet->size, size, ACTION_START);
    fleet->size = size;
}

/* Whoever holds a partition, or next gets it, seeks. */
static void rewind_by(struct consumer_fleet *fleet, int64_t by_ns)
{
    int32_t partition_count = fleet->ledger->partition_count;
    if (!fleet->must_rewind)
        fleet->must_rewind = SIM_NEW(fleet->transport->sim, bool, partition_count);
    memset(fleet->must_rewind, true, (size_t)partition_count);
    fleet->rewind_to_ns = fleet->transport->sim->now_ns - by_ns;
    for (int64_t i = 0; i < fleet->spec->most_members; i++) {
        struct consumer *process = fleet->seats[i].process;
        if (process) {
            process->must_rewind = true;
            loop_wake(process);
        }
    }
}

void consumer_fleet_act(struct consumer_fleet *fleet, const struct event_spec *event)
{
    switch (event->action) {
    case ACTION_SCALE:
        fleet_scale(fleet, event->count);
        break;
    case ACTION_ROLLING_RESTART:
        rollout_start(&fleet->rollout, event);
        break;
    case ACTION_AUTOSCALE:
        if (is_in_service(fleet))
            autoscaler_look(fleet, event);
        break;
    case ACTION_REWIND:
        rewind_by(fleet, event->by_ns);
        break;
    case ACTION_SET: /* members read their spec afresh each time */
        break;
    default:
        if (event->instance != EVERY_INSTANCE)
            seat_act(&fleet->seats[event->instance], event->action);
        else
            act_on_seats(fleet, 0,
                         event->action == ACTION_START ? fleet->size : fleet->spec->most_members,
                         event->action);
    }
}

int64_t consumer_fleet_size(const struct consumer_fleet *fleet)
{
    return fleet->size;
}

bool consumer_fleet_wants(const struct consumer_fleet *fleet, int32_t instance)
{
    return is_in_service(fleet) && instance < fleet->size;
}

static bool is_rolled(void *fleet, G_GNUC_UNUSED const struct event_spec *event, int32_t index)
{
    return consumer_fleet_wants(fleet, index);
}

static bool has_process(void *fleet, int32_t index)
{
    return ((struct consumer_fleet *)fleet)->seats[index].process != NULL;
}

static void roll(void *fleet, int32_t index, enum event_action action)
{
    seat_act(&((struct consumer_fleet *)fleet)->seats[index], action);
}

static void finish_rolling(void *owner)
{
    const struct consumer_fleet *fleet = owner;
    observer_event(fleet->ledger->observer, "rolling_restart", fleet->spec->name,
                   "started its last member");
}

static void start_all(void *owner)
{
    struct consumer_fleet *fleet = owner;
    act_on_seats(fleet, 0, fleet->size, ACTION_START);
}

static void stop_all(void *owner)
{
    struct consumer_fleet *fleet = owner;
    act_on_seats(fleet, 0, fleet->spec->most_members, ACTION_STOP);
}

static void refresh(void *owner)
{
    struct consumer_fleet *fleet = owner;
    int64_t live = 0;
    int64_t idle = 0;
    int64_t *counts = fleet->meter->counts;
    counts[ASSIGNED_PARTITIONS] = 0;
    for (int64_t i = 0; i < fleet->spec->most_members; i++) {
        const struct consumer *process = fleet->seats[i].process;
        int32_t partitions = process ? (int32_t)process->cursors->len : 0;
        fleet->seats[i].meter->counts[ASSIGNED_PARTITIONS] = partitions;
        counts[ASSIGNED_PARTITIONS] += partitions;
        live += process != NULL;
        idle += process && !partitions;
    }
    struct observer *observer = fleet->ledger->observer;
    observer_count(observer, fleet->meter, LIVE_CONSUMERS, live - counts[LIVE_CONSUMERS]);
    observer_count(observer, fleet->meter, IDLE_CONSUMERS, idle - counts[IDLE_CONSUMERS]);
}

static void wake_process(void *owner)
{
    const struct seat *seat = owner;
    if (seat->process)
        loop_wake(seat->process);
}

static void add_seat(struct consumer_fleet *fleet, int instance, struct producer_fleet *relays)
{
    struct sim *sim = fleet->transport->sim;
    struct observer *observer = fleet->ledger->observer;
    struct seat *seat = &fleet->seats[instance];
    const char *name = arena_printf(&sim->arena, "%s-%d", fleet->spec->name, instance + 1);
    *seat = (struct seat){
        .fleet = fleet,
        .name = name,
        .number = instance + 1,
        .meter = observer_add_entity(observer, SCOPE_CONSUMER, name),
        .stream = stream_named(sim->seed, name, "timing"),
        .processing = stream_named(sim->seed, name, "processing"),
        .relay = relays ? relay_of(relays, instance, wake_process, seat) : NULL,
    };
    timer_init(&seat->restart, sim, start, seat);
    host_init(&seat->host, sim, &fleet->spec->host, instance, name);
    observer_watch_nics(observer, fleet->meter, &seat->host);
    struct meter *const meters[] = {fleet->meter, seat->meter};
    for (size_t i = 0; i < G_N_ELEMENTS(meters); i++) {
        observer_watch(observer, meters[i], RESOURCE_POLL_LOOP, &seat->poll_loop_usage, 1);
        if (fleet->spec->application.workers)
            observer_watch(observer, meters[i], RESOURCE_WORKERS, &seat->workers_usage,
                           fleet->spec->application.workers);
    }
}

struct consumer_fleet *consumer_fleet_new(struct transport *transport, struct ledger *ledger,
                                          int32_t group, struct producer_fleet *relays)
{
    struct sim *sim = transport->sim;
    const struct group_spec *spec = &transport->spec->groups[group];
    struct consumer_fleet *fleet = SIM_NEW(sim, struct consumer_fleet, 1);
    *fleet = (struct consumer_fleet){
        .transport = transport,
        .ledger = ledger,
        .spec = spec,
        .group = group,
        .meter = observer_meter(ledger->observer, SCOPE_GROUP, group),
        .seats = SIM_NEW(sim, struct seat, spec->most_members),
        .size = spec->count,
        .slow_record_key = stream_key(sim->seed, spec->name, "slow records"),
        .cursors = {&sim->arena, sizeof(struct cursor), NULL},
        .chunks = {&sim->arena, sizeof(struct chunk), NULL},
        .tasks = {&sim->arena, sizeof(struct task), NULL},
    };
    for (int i = 0; i < spec->most_members; i++)
        add_seat(fleet, i, relays);
    rollout_init(&fleet->rollout, sim,
                 (struct rollout_subject){fleet, (int32_t)spec->most_members, is_rolled,
                                          has_process, roll, NULL, finish_rolling});
    observer_add_refresher(ledger->observer, refresh, fleet);
    sim_at(sim, spec->start_ns, start_all, fleet);
    sim_at(sim, spec->stop_ns, stop_all, fleet);
    return fleet;
}
