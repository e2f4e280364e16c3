#include "models/protocol/request.h"

/* A recycled request keeps its room for parts. */
struct request *request_new(struct pool *requests, enum api api)
{
    struct request *request = pool_take(requests);
    request->api = api;
    request->error = ERROR_NONE;
    request->connection = NULL;
    request->part_count = request->described_partitions = 0;
    request->throttle_ns = 0;
    return request;
}

void request_grow_parts(struct pool *requests, struct request *request, size_t bytes)
{
    request->parts_capacity_bytes = 2 * bytes;
    request->parts = arena_resize(requests->arena, request->parts, 2, bytes);
}
