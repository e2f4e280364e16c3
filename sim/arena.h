/* Memory that belongs to one run. Whatever is left is released with the arena. */
#pragma once

#include <glib.h>
#include <stddef.h>

/* Eight sizes for each doubling, from 16 bytes to 64 KiB. */
enum { ARENA_SIZE_CLASSES = 81 };

/* Small blocks are cut from slabs, and large ones are the C library's. All zero is empty. It must
 * not move while any of its blocks may be freed or resized. */
struct arena {
    struct large_block *large_blocks; /* the slabs among them */
    char *uncut;
    size_t uncut_bytes, slab_bytes;
    struct spare_block *spares[ARENA_SIZE_CLASSES];
    struct arena_guest *guests;
};

/* Zeroed. Like GLib, the arena aborts when memory runs out, with errno at ENOMEM. */
void *arena_alloc(struct arena *arena, size_t count, size_t item_bytes);
/* `memory` may be NULL. The added part is not zeroed. */
void *arena_resize(struct arena *arena, void *memory, size_t count, size_t item_bytes);
/* NULL for no items. */
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t item_bytes);
void arena_free(void *memory);
/* Has `object`, which a library allocated, released with the arena. Returns it. */
void *arena_host(struct arena *arena, void *object, void (*release)(void *));
/* An empty array, or table with texts or pointers for keys, that is freed with the arena. */
GArray *arena_array(struct arena *arena, guint item_bytes);
GPtrArray *arena_pointers(struct arena *arena);
GHashTable *arena_table(struct arena *arena);
GHashTable *arena_pointer_table(struct arena *arena);
void arena_clear(struct arena *arena);
char *arena_text(struct arena *arena, const char *text);
char *arena_printf(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For much memory that will all be used. Small pages cost a fault each, and in a large run they
 * would add a miss to most accesses. */
void prefer_huge_pages(char *memory, size_t bytes);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, (size_t)(count), sizeof(type)))

#define ARENA_COPY(arena, items, count) arena_copy(arena, items, (size_t)(count), sizeof *(items))

/* Recycles objects of one size, so that the steady state allocates nothing. */
struct pool {
    struct arena *arena;
    size_t item_bytes;
    void **spare; /* linked through each item's first word */
};

/* A new item is zeroed. A recycled one keeps all but its first word. */
static inline void *pool_take(struct pool *pool)
{
    void **item = pool->spare;
    if (!item)
        return arena_alloc(pool->arena, 1, pool->item_bytes);
    pool->spare = (void **)*item;
    return (void *)item;
}

static inline void pool_give(struct pool *pool, void *item)
{
    *(void **)item = (void *)pool->spare;
    pool->spare = (void **)item;
}
