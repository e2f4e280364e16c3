#include "analysis/arithmetic/placement.h"

#include <glib.h>
#include <math.h>

#include "analysis/arithmetic/schedule.h"
#include "models/spec/amendments.h"

struct broker_standing {
    int64_t joined_ns; /* SIM_NEVER before it is added, and once it is drained */
    bool is_running;
};

enum role { ROLE_LEADER, ROLE_ANY, ROLE_COUNT };

/* In how many of a topic's partitions a broker has each role. */
struct tally {
    int32_t assigned[ROLE_COUNT], moved[ROLE_COUNT];
};

struct topic_spread {
    int64_t balanced_ns;     /* brokers that joined later hold none of it; NOT_YET counts as 0 */
    const struct plan *plan; /* carried out since, or NULL */
    int32_t holders, running_holders;
    int32_t moved;       /* by the plan */
    GHashTable *tallies; /* by broker; NULL unless a plan or an assignment lists replicas */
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

static struct tally *tally_for(struct topic_spread *spread, int32_t broker)
{
    if (!spread->tallies)
        spread->tallies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct tally *tally = g_hash_table_lookup(spread->tallies, GINT_TO_POINTER(broker));
    if (!tally)
        g_hash_table_insert(spread->tallies, GINT_TO_POINTER(broker),
                            tally = g_new0(struct tally, 1));
    return tally;
}

/* The first running replica leads. */
static void tally_partition(struct placement *placement, int32_t topic, const int32_t *replicas,
                            int64_t count, bool is_moved)
{
    bool has_leader = false;
    for (int64_t i = 0; i < count; i++) {
        if (!placement->brokers[replicas[i]].is_running)
            continue;
        struct tally *tally = tally_for(&placement->topics[topic], replicas[i]);
        int32_t *roles = is_moved ? tally->moved : tally->assigned;
        roles[ROLE_ANY]++;
        roles[ROLE_LEADER] += !has_leader;
        has_leader = true;
    }
}

static bool keeps_assignment(const struct placement *placement, int32_t topic)
{
    return placement->spec->topics[topic].assignment &&
           placement->topics[topic].balanced_ns == NOT_YET;
}

static void tally_assignments(struct placement *placement)
{
    const struct spec *spec = placement->spec;
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (int32_t i = spec_broker_count(spec) - 1; i >= 0; i--)
        g_hash_table_insert(places, GINT_TO_POINTER(spec_broker_at(spec, i).id),
                            GINT_TO_POINTER(i));
    for (int32_t index = 0; index < spec->topic_count; index++) {
        const struct topic_spec *topic = &spec->topics[index];
        const int32_t *id = topic->assignment;
        for (int64_t left = topic->partitions; left > 0 && keeps_assignment(placement, index);
             left--) {
            int32_t replicas[MAX_REPLICATION_FACTOR];
            for (int64_t i = 0; i < topic->replication_factor; i++)
                replicas[i] = GPOINTER_TO_INT(g_hash_table_lookup(places, GINT_TO_POINTER(*id++)));
            tally_partition(placement, index, replicas, topic->replication_factor, false);
        }
    }
}

static void tally_plans(struct placement *placement)
{
    const struct spec *spec = placement->spec;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct plan *plan = &spec->events[i].plan;
        for (int32_t j = 0; j < plan->move_count; j++) {
            const struct move *move = &plan->moves[j];
            if (placement->topics[move->topic].plan != plan)
                continue;
            placement->topics[move->topic].moved++;
            tally_partition(placement, move->topic, move->replicas, move->replica_count, true);
        }
    }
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
    tally_assignments(&placement);
    tally_plans(&placement);
    return placement;
}

void placement_clear(struct placement *placement)
{
    for (int32_t i = 0; i < placement->spec->topic_count; i++)
        g_clear_pointer(&placement->topics[i].tallies, g_hash_table_unref);
    g_free(placement->brokers);
    g_free(placement->topics);
}

static double even_share(const struct placement *placement, int32_t topic, int32_t broker,
                         enum role role)
{
    const struct topic_spread *spread = &placement->topics[topic];
    if (!holds(placement, topic, broker))
        return 0;
    double held =
        fmin(1, (double)placement->spec->topics[topic].replication_factor / spread->holders);
    return role == ROLE_ANY ? held : fmin(held, 1.0 / spread->running_holders);
}

static double share_in_role(const struct placement *placement, int32_t topic, int32_t broker,
                            enum role role)
{
    if (!placement->brokers[broker].is_running)
        return 0;
    const struct topic_spread *spread = &placement->topics[topic];
    const struct tally *listed =
        spread->tallies ? g_hash_table_lookup(spread->tallies, GINT_TO_POINTER(broker)) : NULL;
    const struct tally tally = listed ? *listed : (struct tally){0};
    double first_partitions = (double)placement->spec->topics[topic].partitions;
    double before_plan = keeps_assignment(placement, topic)
                             ? tally.assigned[role] / first_partitions
                             : even_share(placement, topic, broker, role);
    double partitions = fmax(spread->moved, first_partitions);
    return tally.moved[role] / partitions + (1 - spread->moved / partitions) * before_plan;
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
