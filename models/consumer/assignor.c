#include "models/consumer/assignor.h"

#include <stdlib.h>
#include <string.h>

static int compare_members(const void *left, const void *right)
{
    const struct group_part *a = left;
    const struct group_part *b = right;
    if (a->instance_id && b->instance_id)
        return strcmp(a->instance_id, b->instance_id);
    if (a->instance_id || b->instance_id)
        return a->instance_id ? -1 : 1;
    return (a->member_id > b->member_id) - (a->member_id < b->member_id);
}

void assign_ranges(const struct metadata *metadata, const struct group_spec *group,
                   struct group_part *members, int32_t member_count, struct pool *requests,
                   struct request *sync)
{
    qsort(members, (size_t)member_count, sizeof *members, compare_members);
    for (int32_t i = 0; i < group->topic_count; i++) {
        const struct topic_metadata *topic = &metadata->topics[group->topics[i]];
        int32_t each = topic->partition_count / member_count;
        int32_t surplus = topic->partition_count % member_count;
        for (int32_t member = 0, number = 0; number < topic->partition_count; member++)
            for (int32_t end = number + each + (member < surplus); number < end; number++)
                request_add_group_part(requests, sync,
                                       (struct group_part){.partition = topic->partitions[number],
                                                           .member_id = members[member].member_id});
    }
}
