/* Divides a group's partitions among its members. A classic group's leader does it (A1-A5), or
 * else its coordinator (K8). All members have the same subscription. */
#pragma once

#include "models/protocol/metadata.h"
#include "models/spec.h"
#include "sim/arena.h"

#define NOBODY (-1)

struct candidate {
    uint64_t member_id;
    const char *instance_id; /* NULL for a dynamic member */
    int32_t zone;            /* its client.rack, or NO_ZONE */
    int32_t claim_generation;
};

/* One partition. Members are known by their indexes. */
struct lot {
    int32_t partition;
    int32_t claimant, owner;
};

struct division {
    const struct metadata *metadata;
    const struct group_spec *group;
    struct arena scratch;
    struct lot *lots; /* topic by topic, in the order of their names */
    int32_t lot_count;
    int32_t *topics;     /* in that order */
    int32_t *first_lots; /* by topic */
    GArray *members;     /* struct candidate */
};

void division_init(struct division *division, const struct metadata *metadata,
                   const struct group_spec *group);
void division_clear(struct division *division);
void division_add_member(struct division *division, struct candidate member);
/* The latest member held this partition. Of two claims, that of the later generation counts. */
void division_claim(struct division *division, int32_t partition);
/* Gives every lot an owner. There must be a member. */
void division_assign(struct division *division);

static inline const struct candidate *division_member(const struct division *division,
                                                      int32_t index)
{
    return &g_array_index(division->members, struct candidate, index);
}
