#include "sim/sparse_map.h"

static void grow(struct sparse_map *map, struct arena *arena)
{
    struct sparse_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 4;
    map->slots = ARENA_NEW(arena, struct sparse_slot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *sparse_map_slot(map, old.slots[i].key) = old.slots[i];
    arena_free(old.slots);
}

void *sparse_map_add(struct sparse_map *map, struct arena *arena, int32_t key, void *value)
{
    if (2 * ++map->count > map->capacity)
        grow(map, arena);
    *sparse_map_slot(map, key) = (struct sparse_slot){key, value};
    return value;
}
