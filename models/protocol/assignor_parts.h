/* Shared by the assignors' files. */
#pragma once

#include "models/protocol/assignor.h"

/* Each member gets `each` lots, and the first `surplus` to take one more may. */
struct quotas {
    int32_t each, surplus;
    int32_t *counts; /* by member */
};

struct quotas quotas_new(struct division *division, int32_t lot_count);

static inline bool has_room(const struct quotas *quotas, int32_t member)
{
    return quotas->counts[member] < quotas->each + (quotas->surplus > 0);
}

static inline void give(struct quotas *quotas, struct lot *lot, int32_t member)
{
    lot->owner = member;
    quotas->surplus -= ++quotas->counts[member] > quotas->each;
}

bool has_replica_in(const struct metadata *metadata, int32_t partition, int32_t zone);
/* One more than the highest that a member names; 0 if none does. */
int32_t count_zones(const struct division *division);

/* sticky_assignor.c. `order` lists the members. */
void assign_stickily(struct division *division, const int32_t *order);
