/* Which of the controllers is active: one that runs, and reaches a majority of them (C3). */
#include "models/controller/controller_parts.h"

/* Voters do not all notice at once, and a split vote costs another round. */
#define LONGEST_CANVASS_NS (200 * NS_PER_MS)

struct deferred_call {
    event_fn *act;
    void *owner;
};

static bool has_majority(const struct controller *controller, const struct voter *candidate)
{
    int32_t votes = 0;
    for (int32_t i = 0; candidate->is_up && i < controller->spec->voter_count; i++)
        votes += controller->voters[i].is_up &&
                 network_reaches(&controller->transport->network, &candidate->host,
                                 &controller->voters[i].host);
    return 2 * votes > controller->spec->voter_count;
}

const struct host *quorum_active_host(const struct controller *controller)
{
    return controller->is_active ? &controller->voters[controller->active_voter].host : NULL;
}

/* To the next voter, which stands for the nearer half. */
int64_t quorum_round_trip_ns(const struct controller *controller)
{
    const struct controller_spec *spec = controller->spec;
    int32_t next = (controller->active_voter + 1) % spec->voter_count;
    return spec->voter_count == 1 ? 0
                                  : 2 * network_route(&controller->transport->network,
                                                      spec->voter_zones[controller->active_voter],
                                                      spec->voter_zones[next])
                                            ->one_way_ns;
}

static void set_active(struct controller *controller, bool is_active)
{
    health_count_time(controller);
    controller->is_active = is_active;
    controller->observer->cluster->counts[ACTIVE_CONTROLLERS] = is_active;
}

static void activate(struct controller *controller, int32_t voter)
{
    controller->active_voter = voter;
    controller->voters[voter].holds_office = true;
    timer_cancel(&controller->election);
    set_active(controller, true);
    sessions_restart(controller);
    for (guint i = 0; i < controller->deferred->len; i++) {
        struct deferred_call call = g_array_index(controller->deferred, struct deferred_call, i);
        call.act(call.owner);
    }
    g_array_set_size(controller->deferred, 0);
}

static void hold_election(void *owner)
{
    struct controller *controller = owner;
    controller->voters[controller->active_voter].holds_office = false;
    for (int32_t i = 1; i <= controller->spec->voter_count; i++) {
        int32_t voter = (controller->active_voter + i) % controller->spec->voter_count;
        if (has_majority(controller, &controller->voters[voter])) {
            g_autofree char *name = g_strdup_printf("controller-%d", voter + 1);
            observer_event(controller->observer, "controller_elected", name, "is now active");
            activate(controller, voter);
            return;
        }
    }
    observer_event(controller->observer, "quorum_lost", "controller",
                   "no majority is left, so no leader or ISR can change");
}

/* One that was only frozen or cut off carries on, if it is back before the others have missed it.
 */
static void review(struct controller *controller, int64_t noticed_after_ns)
{
    const struct voter *last = &controller->voters[controller->active_voter];
    if (last->holds_office && has_majority(controller, last)) {
        if (!controller->is_active)
            activate(controller, controller->active_voter);
        return;
    }
    set_active(controller, false);
    if (!timer_is_set(&controller->election))
        timer_set_after(&controller->election, noticed_after_ns + quorum_round_trip_ns(controller) +
                                                   (int64_t)(stream_uniform(&controller->jitter) *
                                                             (double)LONGEST_CANVASS_NS));
}

void controller_review_quorum(struct controller *controller)
{
    review(controller, controller->spec->fetch_timeout_ns);
}

/* One that is stopped resigns, and so spares the others their timeout. */
void controller_act(struct controller *controller, int32_t voter, enum event_action action)
{
    if (action == ACTION_ISOLATE || action == ACTION_RECONNECT)
        network_isolate(&controller->transport->network, &controller->voters[voter].host.isolations,
                        action == ACTION_ISOLATE ? 1 : -1);
    else
        controller->voters[voter].is_up = action == ACTION_START;
    controller->voters[voter].holds_office &= action == ACTION_START || action >= ACTION_PAUSE;
    review(controller, action == ACTION_STOP ? 0 : controller->spec->fetch_timeout_ns);
}

int32_t controller_voter_for(const struct controller *controller, enum event_action action)
{
    for (int32_t i = 0; i < controller->spec->voter_count; i++) {
        int32_t voter = (controller->active_voter + i) % controller->spec->voter_count;
        if (controller->voters[voter].is_up != (action == ACTION_START))
            return voter;
    }
    return controller->active_voter;
}

void controller_when_active(struct controller *controller, event_fn *act, void *owner)
{
    struct deferred_call call = {act, owner};
    if (controller->is_active)
        act(owner);
    else
        g_array_append_val(controller->deferred, call);
}

void quorum_init(struct controller *controller)
{
    struct sim *sim = controller->sim;
    controller->voters = SIM_NEW(sim, struct voter, controller->spec->voter_count);
    for (int32_t i = 0; i < controller->spec->voter_count; i++)
        controller->voters[i] = (struct voter){
            .host.zone = controller->spec->voter_zones[i], .is_up = true, .holds_office = i == 0};
    controller->jitter = stream_named(sim->seed, "controller", "elections");
    controller->deferred = arena_array(&sim->arena, sizeof(struct deferred_call));
    timer_init(&controller->election, sim, hold_election, controller);
    set_active(controller, true);
}
