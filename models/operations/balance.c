/* Plans a reassignment that moves few replicas. It evens out each topic's replicas and preferred
 * leaders, then all topics' together, and never spreads a partition over fewer zones. */
#include <string.h>

#include "models/operations/operations.h"

/* Of the topic in hand, and of all. */
struct load {
    int32_t in_topic, in_all;
};

struct planner {
    const struct metadata *metadata;
    const bool *is_wanted;
    struct load *replicas, *leaders; /* by broker */
};

/* A partition's replicas as they are to be. */
struct target {
    int32_t count;
    int32_t *replicas;
};

static bool is_lighter(struct load a, struct load b)
{
    return a.in_topic != b.in_topic ? a.in_topic < b.in_topic : a.in_all < b.in_all;
}

/* Whether one that goes from the first to the second leaves them closer. */
static bool is_worth_moving(struct load from, struct load to)
{
    return is_lighter((struct load){to.in_topic + 1, to.in_all + 1}, from);
}

static void shift(struct load *loads, int32_t from, int32_t to)
{
    loads[from] = (struct load){loads[from].in_topic - 1, loads[from].in_all - 1};
    loads[to] = (struct load){loads[to].in_topic + 1, loads[to].in_all + 1};
}

/* How many of its other replicas are on that broker, or in its zone. */
static int32_t count_near(const struct planner *planner, const struct target *target, int32_t place,
                          int32_t broker, bool by_zone)
{
    const int32_t *zones = planner->metadata->broker_zones;
    int32_t count = 0;
    for (int32_t i = 0; i < target->count; i++)
        count += i != place && (by_zone ? zones[target->replicas[i]] == zones[broker]
                                        : target->replicas[i] == broker);
    return count;
}

/* NO_BROKER if every wanted one has a replica already. */
static int32_t best_home(const struct planner *planner, const struct target *target, int32_t place)
{
    int32_t best = NO_BROKER, best_crowd = 0;
    for (int32_t broker = 0; broker < planner->metadata->broker_count; broker++) {
        if (!planner->is_wanted[broker] || count_near(planner, target, place, broker, false))
            continue;
        int32_t crowd = count_near(planner, target, place, broker, true);
        if (best == NO_BROKER || crowd < best_crowd ||
            (crowd == best_crowd &&
             is_lighter(planner->replicas[broker], planner->replicas[best]))) {
            best = broker;
            best_crowd = crowd;
        }
    }
    return best;
}

/* Returns whether it has moved one. */
static bool move_one_replica(struct planner *planner, struct target *target, bool evens_out)
{
    for (int32_t place = target->count; place-- > 0;) {
        int32_t from = target->replicas[place];
        if (planner->is_wanted[from] && !evens_out)
            continue;
        int32_t to = best_home(planner, target, place);
        if (to == NO_BROKER || (planner->is_wanted[from] &&
                                !is_worth_moving(planner->replicas[from], planner->replicas[to])))
            continue;
        target->replicas[place] = to;
        shift(planner->replicas, from, to);
        if (place == 0)
            shift(planner->leaders, from, to);
        return true;
    }
    return false;
}

static bool move_leader(struct planner *planner, struct target *target)
{
    int32_t *replicas = target->replicas, best = 0;
    for (int32_t place = 1; place < target->count; place++)
        if (is_lighter(planner->leaders[replicas[place]], planner->leaders[replicas[best]]))
            best = place;
    int32_t from = replicas[0];
    if (!is_worth_moving(planner->leaders[from], planner->leaders[replicas[best]]))
        return false;
    shift(planner->leaders, from, replicas[best]);
    replicas[0] = replicas[best];
    replicas[best] = from;
    return true;
}

static bool is_internal(const struct topic_metadata *topic)
{
    return g_str_has_prefix(topic->name, "__");
}

static int32_t count_staying(const struct partition_state *state)
{
    return state->replica_count - count_replicas(state->leavers);
}

static void count_topic(struct planner *planner, const struct topic_metadata *topic,
                        struct load each)
{
    for (int32_t number = 0; number < topic->partition_count; number++) {
        const struct partition_state *state =
            state_of(planner->metadata, topic->partitions[number]);
        for (int32_t place = -1; place < count_staying(state); place++) {
            struct load *load = place < 0 ? &planner->leaders[state->replicas[0]]
                                          : &planner->replicas[state->replicas[place]];
            *load = (struct load){load->in_topic + each.in_topic, load->in_all + each.in_all};
        }
    }
}

/* One move for each partition in a pass spreads the copying. */
static struct target *plan_topic(struct planner *planner, struct arena *arena,
                                 const struct topic_metadata *topic, bool evens_out)
{
    struct target *targets = g_new(struct target, (gsize)topic->partition_count);
    for (int32_t broker = 0; broker < planner->metadata->broker_count; broker++)
        planner->replicas[broker].in_topic = planner->leaders[broker].in_topic = 0;
    count_topic(planner, topic, (struct load){.in_topic = 1});
    for (int32_t number = 0; number < topic->partition_count; number++) {
        const struct partition_state *state =
            state_of(planner->metadata, topic->partitions[number]);
        targets[number] = (struct target){count_staying(state),
                                          ARENA_COPY(arena, state->replicas, count_staying(state))};
    }
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        for (int32_t number = 0; number < topic->partition_count; number++)
            goes_on |= move_one_replica(planner, &targets[number], evens_out);
    }
    for (bool goes_on = evens_out; goes_on;) {
        goes_on = false;
        for (int32_t number = 0; number < topic->partition_count; number++)
            goes_on |= move_leader(planner, &targets[number]);
    }
    return targets;
}

void plan_balance(struct sim *sim, const struct metadata *metadata, const bool *is_wanted,
                  int32_t first_topic, int32_t topic_count, move_fn *move, void *owner)
{
    g_autofree struct load *loads = g_new0(struct load, 2 * (gsize)metadata->broker_count);
    struct planner planner = {metadata, is_wanted, loads, loads + metadata->broker_count};
    for (int32_t i = 0; i < metadata->topic_count; i++)
        if (!is_internal(&metadata->topics[i]))
            count_topic(&planner, &metadata->topics[i], (struct load){.in_all = 1});
    for (int32_t i = 0; i < metadata->topic_count; i++) {
        const struct topic_metadata *topic = &metadata->topics[i];
        g_autofree struct target *targets = plan_topic(
            &planner, &sim->arena, topic, first_topic <= i && i < first_topic + topic_count);
        for (int32_t number = 0; number < topic->partition_count; number++) {
            const struct target *target = &targets[number];
            if (memcmp(target->replicas, state_of(metadata, topic->partitions[number])->replicas,
                       (size_t)target->count * sizeof(int32_t)) != 0)
                move(owner, topic->partitions[number], target->replicas, target->count);
            else
                arena_free(target->replicas);
        }
    }
}
