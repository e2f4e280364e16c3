/* Balance first, then racks, then as few moves as can be (A4, A5, K8). */
#include "models/protocol/assignor_parts.h"

/* Members that take turns for as long as they have room. */
struct ring {
    int32_t *members;
    int32_t count, next;
};

static void deal(struct ring *ring, struct quotas *quotas, struct lot *lot)
{
    while (lot->owner == NOBODY && ring->count > 0) {
        ring->next %= ring->count;
        if (has_room(quotas, ring->members[ring->next]))
            give(quotas, lot, ring->members[ring->next++]);
        else
            ring->members[ring->next] = ring->members[--ring->count];
    }
}

/* With NO_ZONE, of all members. */
static struct ring ring_of(struct division *division, const int32_t *order, int32_t zone)
{
    struct ring ring = {.members = ARENA_NEW(&division->scratch, int32_t, division->members->len)};
    for (guint i = 0; i < division->members->len; i++)
        if (zone == NO_ZONE || division_member(division, order[i])->zone == zone)
            ring.members[ring.count++] = order[i];
    return ring;
}

static void keep_claims(struct division *division, struct quotas *quotas, bool only_local)
{
    for (struct lot *lot = division->lots; lot < division->lots + division->lot_count; lot++) {
        if (lot->owner != NOBODY || lot->claimant == NOBODY || !has_room(quotas, lot->claimant))
            continue;
        int32_t zone = division_member(division, lot->claimant)->zone;
        if (!only_local || has_replica_in(division->metadata, lot->partition, zone))
            give(quotas, lot, lot->claimant);
    }
}

static void deal_within_zones(struct division *division, struct quotas *quotas,
                              const int32_t *order, int32_t zone_count)
{
    const struct metadata *metadata = division->metadata;
    struct ring *rings = ARENA_NEW(&division->scratch, struct ring, zone_count);
    for (int32_t zone = 0; zone < zone_count; zone++)
        rings[zone] = ring_of(division, order, zone);
    for (struct lot *lot = division->lots; lot < division->lots + division->lot_count; lot++) {
        const struct partition_state *partition = state_of(metadata, lot->partition);
        for (int32_t i = 0; i < partition->replica_count; i++) {
            int32_t zone = metadata->broker_zones[partition->replicas[i]];
            if (zone < zone_count)
                deal(&rings[zone], quotas, lot);
        }
    }
}

void assign_stickily(struct division *division, const int32_t *order)
{
    struct quotas quotas = quotas_new(division, division->lot_count);
    int32_t zone_count = count_zones(division);
    if (zone_count > 0) {
        keep_claims(division, &quotas, true);
        deal_within_zones(division, &quotas, order, zone_count);
    }
    keep_claims(division, &quotas, false);
    struct ring everyone = ring_of(division, order, NO_ZONE);
    for (int32_t i = 0; i < division->lot_count; i++)
        deal(&everyone, &quotas, &division->lots[i]);
}
