#include "sim/arena.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/units.h"

/* AddressSanitizer can only watch blocks that have an allocation of their own. */
#ifndef LARGEST_SMALL_BYTES
#define LARGEST_SMALL_BYTES (64 * KIB)
#endif
#define GRAIN_BYTES 16
#define CLASS_BITS 3
#define FIRST_SLAB_BYTES (8 * KIB)
#define LARGEST_SLAB_BYTES (32 * MIB)
#define HUGE_PAGE_BYTES (2 * MIB)

/* Lies just before the memory that is handed out. */
struct block {
    struct arena *arena;
    size_t bytes;
};

struct large_block {
    struct large_block *next, **previous_next;
    struct block block;
};

struct spare_block {
    struct block block;
    struct spare_block *next;
};

struct arena_guest {
    struct arena_guest *next;
    void *object;
    void (*release)(void *);
};

static size_t bytes_of(size_t count, size_t item_bytes)
{
    size_t bytes = 0;
    if (!g_size_checked_mul(&bytes, count, item_bytes) || bytes > G_MAXSSIZE)
        g_error("cannot allocate %zu items of %zu bytes", count, item_bytes);
    return MAX(bytes, 1);
}

static bool is_small(size_t bytes)
{
    return bytes <= (size_t)LARGEST_SMALL_BYTES;
}

/* GLib's own report of a failure needs memory too, and would be garbled. */
static void *adopt(struct arena *arena, struct large_block *large, size_t bytes)
{
    if (!large)
        abort();
    *large = (struct large_block){arena->large_blocks, &arena->large_blocks, {arena, bytes}};
    if (large->next)
        large->next->previous_next = &large->next;
    arena->large_blocks = large;
    return large + 1;
}

static struct large_block *disown(void *memory)
{
    struct large_block *large = (struct large_block *)memory - 1;
    *large->previous_next = large->next;
    if (large->next)
        large->next->previous_next = large->previous_next;
    return large;
}

void prefer_huge_pages(G_GNUC_UNUSED char *memory, G_GNUC_UNUSED size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t lead_bytes = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    if (bytes > 2 * HUGE_PAGE_BYTES)
        madvise(memory + lead_bytes, bytes - lead_bytes, MADV_HUGEPAGE);
#endif
}

static void *allocate_large(struct arena *arena, size_t bytes)
{
    void *memory = adopt(arena, g_try_malloc0(sizeof(struct large_block) + bytes), bytes);
    prefer_huge_pages(memory, bytes);
    return memory;
}

static void add_slab(struct arena *arena)
{
    arena->slab_bytes = CLAMP(2 * arena->slab_bytes, FIRST_SLAB_BYTES, LARGEST_SLAB_BYTES);
    arena->uncut_bytes = arena->slab_bytes;
    arena->uncut = allocate_large(arena, arena->slab_bytes);
}

/* Rounds the size up to that of its class. */
static struct spare_block **spares_for(struct arena *arena, size_t *bytes)
{
    size_t grains_less_one = (*bytes - 1) / GRAIN_BYTES;
    unsigned shift = g_bit_storage(grains_less_one >> CLASS_BITS | 1) - 1;
    size_t steps = (grains_less_one >> shift) + 1;
    *bytes = (steps << shift) * GRAIN_BYTES;
    return &arena->spares[(shift << CLASS_BITS) + steps];
}

static void *allocate_small(struct arena *arena, size_t bytes)
{
    struct spare_block **spares = spares_for(arena, &bytes), *spare = *spares;
    if (spare) {
        *spares = spare->next;
        return memset(&spare->block + 1, 0, bytes);
    }
    while (sizeof(struct block) + bytes > arena->uncut_bytes)
        add_slab(arena);
    struct block *block = (struct block *)arena->uncut;
    *block = (struct block){arena, bytes};
    arena->uncut += sizeof *block + bytes;
    arena->uncut_bytes -= sizeof *block + bytes;
    return block + 1;
}

void *arena_alloc(struct arena *arena, size_t count, size_t item_bytes)
{
    size_t bytes = bytes_of(count, item_bytes);
    return is_small(bytes) ? allocate_small(arena, bytes) : allocate_large(arena, bytes);
}

void *arena_resize(struct arena *arena, void *memory, size_t count, size_t item_bytes)
{
    if (!memory)
        return arena_alloc(arena, count, item_bytes);
    size_t bytes = bytes_of(count, item_bytes), old_bytes = ((struct block *)memory)[-1].bytes;
    if (!is_small(old_bytes) && !is_small(bytes))
        return adopt(arena, g_try_realloc(disown(memory), sizeof(struct large_block) + bytes),
                     bytes);
    if (bytes <= old_bytes)
        return memory;
    void *moved = memcpy(arena_alloc(arena, count, item_bytes), memory, old_bytes);
    arena_free(memory);
    return moved;
}

void arena_free(void *memory)
{
    if (!memory)
        return;
    struct block *block = (struct block *)memory - 1;
    if (!is_small(block->bytes)) {
        g_free(disown(memory));
        return;
    }
    struct spare_block *spare = (struct spare_block *)block;
    struct spare_block **spares = spares_for(block->arena, &block->bytes);
    spare->next = *spares;
    *spares = spare;
}

void *arena_host(struct arena *arena, void *object, void (*release)(void *))
{
    struct arena_guest *guest = ARENA_NEW(arena, struct arena_guest, 1);
    *guest = (struct arena_guest){arena->guests, object, release};
    arena->guests = guest;
    return object;
}

void arena_clear(struct arena *arena)
{
    for (; arena->guests; arena->guests = arena->guests->next)
        arena->guests->release(arena->guests->object);
    for (struct large_block *large = arena->large_blocks, *next = NULL; large; large = next) {
        next = large->next;
        g_free(large);
    }
    *arena = (struct arena){0};
}

char *arena_text(struct arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1, 1);
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_text(arena, text);
}

static void release_array(void *array)
{
    g_array_unref(array);
}

GArray *arena_array(struct arena *arena, guint item_bytes)
{
    return arena_host(arena, g_array_new(FALSE, FALSE, item_bytes), release_array);
}

static void release_pointers(void *pointers)
{
    g_ptr_array_unref(pointers);
}

GPtrArray *arena_pointers(struct arena *arena)
{
    return arena_host(arena, g_ptr_array_new(), release_pointers);
}

static void release_table(void *table)
{
    g_hash_table_unref(table);
}

GHashTable *arena_table(struct arena *arena)
{
    return arena_host(arena, g_hash_table_new(g_str_hash, g_str_equal), release_table);
}

GHashTable *arena_pointer_table(struct arena *arena)
{
    return arena_host(arena, g_hash_table_new(NULL, NULL), release_table);
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t item_bytes)
{
    return count ? memcpy(arena_alloc(arena, count, item_bytes), items, count * item_bytes) : NULL;
}
