#include "sim/arena.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

struct arena_block {
    struct arena_block *next;
    struct arena_block **previous_next;
};

struct arena_guest {
    struct arena_guest *next;
    void *object;
    void (*release)(void *);
};

static size_t block_bytes(size_t count, size_t item_bytes)
{
    size_t bytes = 0;
    if (!g_size_checked_mul(&bytes, count, item_bytes) ||
        !g_size_checked_add(&bytes, bytes, sizeof(struct arena_block)))
        g_error("cannot allocate %zu items of %zu bytes", count, item_bytes);
    return bytes;
}

/* GLib's own report of a failure needs memory too, and would be garbled. */
static void *adopt(struct arena *arena, struct arena_block *block)
{
    if (!block)
        abort();
    *block = (struct arena_block){arena->blocks, &arena->blocks};
    if (block->next)
        block->next->previous_next = &block->next;
    arena->blocks = block;
    return block + 1;
}

static struct arena_block *disown(void *memory)
{
    if (!memory)
        return NULL;
    struct arena_block *block = (struct arena_block *)memory - 1;
    *block->previous_next = block->next;
    if (block->next)
        block->next->previous_next = block->previous_next;
    return block;
}

void *arena_alloc(struct arena *arena, size_t count, size_t item_bytes)
{
    return adopt(arena, g_try_malloc0(block_bytes(count, item_bytes)));
}

void *arena_resize(struct arena *arena, void *memory, size_t count, size_t item_bytes)
{
    return adopt(arena, g_try_realloc(disown(memory), block_bytes(count, item_bytes)));
}

void arena_free(void *memory)
{
    g_free(disown(memory));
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
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        g_free(block);
    }
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    size_t bytes = strlen(text) + 1;
    return memcpy(arena_alloc(arena, bytes, 1), text, bytes);
}

static void release_array(void *array)
{
    g_array_unref(array);
}

GArray *arena_array(struct arena *arena, guint item_bytes)
{
    return arena_host(arena, g_array_new(FALSE, FALSE, item_bytes), release_array);
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t item_bytes)
{
    return count ? memcpy(arena_alloc(arena, count, item_bytes), items, count * item_bytes) : NULL;
}
