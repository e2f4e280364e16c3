/* Client-side assignors: the group's leader divides the partitions among the members. */
#pragma once

#include "models/protocol/request.h"

/* RangeAssignor (A1, A2). It sorts `members`, and adds to `sync` a part for each partition. */
void assign_ranges(const struct metadata *metadata, const struct group_spec *group,
                   struct group_part *members, int32_t member_count, struct pool *requests,
                   struct request *sync);
