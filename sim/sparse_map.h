/* Pointers by small integer key, for state that only some pairs of entities have. It is looked up
 * for every batch, where a GHashTable's calls through pointers would show. */
#pragma once

#include <stdint.h>

#include "sim/arena.h"

struct sparse_slot {
    int32_t key;
    void *value; /* NULL while the slot is free */
};

/* All zero is empty. Open addressing, at most half full. */
struct sparse_map {
    struct sparse_slot *slots;
    uint32_t capacity, count;
};

static inline struct sparse_slot *sparse_map_slot(const struct sparse_map *map, int32_t key)
{
    uint32_t index = (uint32_t)key;
    for (uint32_t step = 1;; index += step++) {
        struct sparse_slot *slot = &map->slots[index & (map->capacity - 1)];
        if (slot->key == key || !slot->value)
            return slot;
    }
}

/* NULL if the key is absent. */
static inline void *sparse_map_get(const struct sparse_map *map, int32_t key)
{
    return map->count ? sparse_map_slot(map, key)->value : NULL;
}

/* The key must be absent. Returns `value`. */
void *sparse_map_add(struct sparse_map *map, struct arena *arena, int32_t key, void *value);
