#include "models/protocol/assignor.h"

#include <string.h>

#include "models/protocol/assignor_parts.h"

static int by_name(const void *left, const void *right, void *metadata)
{
    const struct topic_metadata *topics = ((const struct metadata *)metadata)->topics;
    return strcmp(topics[*(const int32_t *)left].name, topics[*(const int32_t *)right].name);
}

void division_init(struct division *division, const struct metadata *metadata,
                   const struct group_spec *group)
{
    *division = (struct division){.metadata = metadata, .group = group};
    struct arena *scratch = &division->scratch;
    GArray *topics = g_array_append_vals(arena_array(scratch, sizeof(int32_t)), group->topics,
                                         (guint)group->topic_count);
    g_array_sort_with_data(topics, by_name, (void *)metadata);
    division->topics = &g_array_index(topics, int32_t, 0);
    division->members = arena_array(scratch, sizeof(struct candidate));
    division->first_lots = ARENA_NEW(scratch, int32_t, metadata->topic_count);
    division->lots = ARENA_NEW(scratch, struct lot,
                               count_partitions(metadata, group->topics, group->topic_count));
    for (int32_t i = 0; i < group->topic_count; i++) {
        const struct topic_metadata *topic = &metadata->topics[division->topics[i]];
        division->first_lots[division->topics[i]] = division->lot_count;
        for (int32_t number = 0; number < topic->partition_count; number++)
            division->lots[division->lot_count++] =
                (struct lot){topic->partitions[number], NOBODY, NOBODY};
    }
}

void division_clear(struct division *division)
{
    arena_clear(&division->scratch);
}

void division_add_member(struct division *division, struct candidate member)
{
    g_array_append_val(division->members, member);
}

void division_claim(struct division *division, int32_t partition)
{
    if (!partition_exists(division->metadata, partition))
        return;
    const struct partition_metadata *own = &division->metadata->partitions[partition];
    struct lot *lot = &division->lots[division->first_lots[own->topic] + own->number];
    int32_t member = (int32_t)division->members->len - 1;
    if (lot->claimant == NOBODY || division_member(division, lot->claimant)->claim_generation <
                                       division_member(division, member)->claim_generation)
        lot->claimant = member;
}

bool has_replica_in(const struct metadata *metadata, int32_t partition, int32_t zone)
{
    const struct partition_state *own = state_of(metadata, partition);
    for (int32_t i = 0; i < own->replica_count; i++)
        if (metadata->broker_zones[own->replicas[i]] == zone)
            return true;
    return false;
}

int32_t count_zones(const struct division *division)
{
    int32_t count = 0;
    for (int32_t i = 0; i < (int32_t)division->members->len; i++)
        count = MAX(count, division_member(division, i)->zone + 1);
    return count;
}

struct quotas quotas_new(struct division *division, int32_t lot_count)
{
    int32_t member_count = (int32_t)division->members->len;
    return (struct quotas){lot_count / member_count, lot_count % member_count,
                           ARENA_NEW(&division->scratch, int32_t, member_count)};
}

/* A1. */
static int by_identity(const void *left, const void *right, void *division)
{
    const struct candidate *a = division_member(division, *(const int32_t *)left);
    const struct candidate *b = division_member(division, *(const int32_t *)right);
    if (a->instance_id && b->instance_id)
        return strcmp(a->instance_id, b->instance_id);
    if (a->instance_id || b->instance_id)
        return a->instance_id ? -1 : 1;
    return (a->member_id > b->member_id) - (a->member_id < b->member_id);
}

static int32_t *sort_members(struct division *division)
{
    GArray *order = arena_array(&division->scratch, sizeof(int32_t));
    for (int32_t i = 0; i < (int32_t)division->members->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, by_identity, division);
    return &g_array_index(order, int32_t, 0);
}

/* Topics of one size are kept aligned, so a number is local only if it is so in them all. */
static bool is_local_in_all(const struct division *division, int32_t size, int32_t number,
                            int32_t zone)
{
    for (int32_t i = 0; i < division->group->topic_count; i++) {
        const struct topic_metadata *topic = &division->metadata->topics[division->topics[i]];
        if (topic->partition_count == size &&
            !has_replica_in(division->metadata, topic->partitions[number], zone))
            return false;
    }
    return true;
}

/* A2, A5: each member in turn takes a run of what is in its rack, and then of what is left. */
static void deal_runs(struct division *division, const int32_t *order, struct lot *lots,
                      int32_t size)
{
    struct quotas quotas = quotas_new(division, size);
    int32_t *next_in_zone = ARENA_NEW(&division->scratch, int32_t, count_zones(division));
    for (guint i = 0; i < division->members->len; i++) {
        int32_t zone = division_member(division, order[i])->zone;
        if (zone == NO_ZONE)
            continue;
        for (int32_t *next = &next_in_zone[zone]; *next < size && has_room(&quotas, order[i]);
             ++*next)
            if (lots[*next].owner == NOBODY && is_local_in_all(division, size, *next, zone))
                give(&quotas, &lots[*next], order[i]);
    }
    for (int32_t number = 0, turn = 0; number < size; number++) {
        if (lots[number].owner != NOBODY)
            continue;
        while (!has_room(&quotas, order[turn]))
            turn++;
        give(&quotas, &lots[number], order[turn]);
    }
}

static void assign_ranges(struct division *division, const int32_t *order)
{
    g_autoptr(GHashTable) dealt_by_size = g_hash_table_new(g_int_hash, g_int_equal);
    for (int32_t i = 0; i < division->group->topic_count; i++) {
        const int32_t *size = &division->metadata->topics[division->topics[i]].partition_count;
        struct lot *lots = &division->lots[division->first_lots[division->topics[i]]];
        const struct lot *alike = g_hash_table_lookup(dealt_by_size, size);
        for (int32_t number = 0; alike && number < *size; number++)
            lots[number].owner = alike[number].owner;
        if (!alike) {
            deal_runs(division, order, lots, *size);
            g_hash_table_insert(dealt_by_size, (void *)size, lots);
        }
    }
}

void division_assign(struct division *division)
{
    const int32_t *order = sort_members(division);
    switch (division->group->assignor) {
    case ASSIGNOR_RANGE:
        assign_ranges(division, order);
        break;
    case ASSIGNOR_ROUND_ROBIN: /* A3 */
        for (int32_t i = 0; i < division->lot_count; i++)
            division->lots[i].owner = order[(guint)i % division->members->len];
        break;
    case ASSIGNOR_STICKY:
        assign_stickily(division, order);
        break;
    }
}
