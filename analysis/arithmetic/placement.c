#include "analysis/arithmetic/placement.h"

#include <glib.h>
#include <math.h>

#include "analysis/arithmetic/schedule.h"
#include "models/spec/amendments.h"

struct broker_standing {
    int64_t joined_ns; /* SIM_NEVER before it is added, and once it is drained */
    bool is_running;
};

struct topic_spread {
    int64_t balanced_ns;     /* brokers that joined later hold none of it; NOT_YET counts as 0 */
    const struct plan *plan; /* carried out since, or NULL */
    int32_t holders, running_holders;
};

static bool holds(const struct placement *placement, int32_t topic, int32_t broker)
{
    return placement->brokers[broker].joined_ns <= MAX(placement->topics[topic].balanced_ns, 0);
}

/* Returns whether it drains a broker. */
static bool apply_scale(struct placement *placement, const struct event_spec *event)
{
    bool drains = false;
    for (int32_t i = 0; i < event->entry_count; i++) {
        int64_t *joined_ns = &placement->brokers[event->entry + i].joined_ns;
        drains |= i >= event->count && *joined_ns < SIM_NEVER;
        *joined_ns = i < event->count ? MIN(*joined_ns, event->at_ns) : SIM_NEVER;
    }
    return drains;
}

static void apply(struct placement *placement, const struct event_spec *event)
{
    if (event->action == ACTION_SCALE && !apply_scale(placement, event))
        return;
    for (int32_t i = 0; i < placement->spec->topic_count; i++) {
        bool is_named = event->target != TARGET_TOPIC ||
                        (event->entry <= i && i < event->entry + event->entry_count);
        if (event->plan.move_count > 0)
            placement->topics[i].plan = &event->plan;
        else if (is_named)
            placement->topics[i] = (struct topic_spread){.balanced_ns = event->at_ns};
    }
}

static int by_time(const void *left, const void *right)
{
    const struct event_spec *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->at_ns > b->at_ns) - (a->at_ns < b->at_ns);
}

static void apply_operations(struct placement *placement, int64_t time_ns)
{
    const struct spec *spec = placement->spec;
    g_autoptr(GPtrArray) operations = g_ptr_array_new();
    for (struct event_spec *event = spec->events; event < spec->events + spec->event_count; event++)
        if (event_is_in_force(event, time_ns) &&
            (event->action == ACTION_REASSIGN ||
             (event->action == ACTION_SCALE && event->target == TARGET_BROKER)))
            g_ptr_array_add(operations, event);
    g_ptr_array_sort(operations, by_time);
    for (guint i = 0; i < operations->len; i++)
        apply(placement, operations->pdata[i]);
}

struct placement placement_at(const struct spec *spec, int64_t time_ns)
{
    int32_t broker_count = spec_broker_count(spec);
    struct placement placement = {spec, 0, 0, g_new0(struct broker_standing, (size_t)broker_count),
                                  g_new0(struct topic_spread, (size_t)spec->topic_count)};
    for (int32_t i = 0; i < broker_count; i++)
        placement.brokers[i].joined_ns = spec_broker_at(spec, i).is_initial ? 0 : SIM_NEVER;
    for (int32_t i = 0; i < spec->topic_count; i++)
        placement.topics[i].balanced_ns = NOT_YET;
    apply_operations(&placement, time_ns);
    for (int32_t i = 0; i < broker_count; i++) {
        struct broker_standing *broker = &placement.brokers[i];
        broker->is_running = broker->joined_ns < SIM_NEVER && !is_down_for_good(spec, i, time_ns);
        placement.member_count += broker->joined_ns < SIM_NEVER;
        placement.running_count += broker->is_running;
        for (int32_t topic = 0; topic < spec->topic_count; topic++) {
            placement.topics[topic].holders += holds(&placement, topic, i);
            placement.topics[topic].running_holders +=
                holds(&placement, topic, i) && broker->is_running;
        }
    }
    return placement;
}

void placement_clear(struct placement *placement)
{
    g_free(placement->brokers);
    g_free(placement->topics);
}

enum role { ROLE_LEADER, ROLE_ANY };

/* The first running replica leads. */
static bool has_role(const struct placement *placement, const int32_t *replicas, int64_t count,
                     int32_t broker, enum role role)
{
    for (int64_t i = 0; i < count; i++) {
        if (replicas[i] == broker)
            return true;
        if (role == ROLE_LEADER && placement->brokers[replicas[i]].is_running)
            return false;
    }
    return false;
}

static double assigned_share(const struct placement *placement, const struct topic_spec *topic,
                             int32_t broker, enum role role)
{
    int64_t count = 0;
    for (int64_t partition = 0; partition < topic->partitions; partition++) {
        int32_t replicas[MAX_REPLICATION_FACTOR];
        for (int64_t i = 0; i < topic->replication_factor; i++)
            replicas[i] = spec_broker_index(
                placement->spec, topic->assignment[partition * topic->replication_factor + i]);
        count += has_role(placement, replicas, topic->replication_factor, broker, role);
    }
    return (double)count / (double)topic->partitions;
}

static double share_before_plan(const struct placement *placement, int32_t index, int32_t broker,
                                enum role role)
{
    const struct topic_spec *topic = &placement->spec->topics[index];
    const struct topic_spread *spread = &placement->topics[index];
    if (topic->assignment && spread->balanced_ns == NOT_YET)
        return assigned_share(placement, topic, broker, role);
    if (!holds(placement, index, broker))
        return 0;
    double held = fmin(1, (double)topic->replication_factor / spread->holders);
    return role == ROLE_ANY ? held : fmin(held, 1.0 / spread->running_holders);
}

static double share_in_role(const struct placement *placement, int32_t topic, int32_t broker,
                            enum role role)
{
    if (!placement->brokers[broker].is_running)
        return 0;
    const struct plan *plan = placement->topics[topic].plan;
    double moved = 0, moved_here = 0;
    for (int32_t i = 0; plan && i < plan->move_count; i++) {
        const struct move *move = &plan->moves[i];
        if (move->topic != topic)
            continue;
        moved++;
        moved_here += has_role(placement, move->replicas, move->replica_count, broker, role);
    }
    double partitions = fmax(moved, (double)placement->spec->topics[topic].partitions);
    return moved_here / partitions +
           (1 - moved / partitions) * share_before_plan(placement, topic, broker, role);
}

double share_led(const struct placement *placement, int32_t topic, int32_t broker)
{
    return share_in_role(placement, topic, broker, ROLE_LEADER);
}

double share_held(const struct placement *placement, int32_t topic, int32_t broker)
{
    return share_in_role(placement, topic, broker, ROLE_ANY);
}

double running_followers(const struct placement *placement, int32_t topic)
{
    const struct topic_spread *spread = &placement->topics[topic];
    double running = (double)spread->running_holders / MAX(spread->holders, 1);
    return fmax(0, running * (double)placement->spec->topics[topic].replication_factor - 1);
}
