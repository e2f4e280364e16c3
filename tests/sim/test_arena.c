/* Leaks and double frees show when these run under AddressSanitizer. */
#include <string.h>

#include "sim/arena.h"
#include "sim/random.h"
#include "sim/units.h"
#include "tests/sim/checks.h"

static void assert_filled(const unsigned char *bytes, size_t count, int value)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(bytes[i], value);
}

static void new_memory_is_zeroed_and_aligned(G_GNUC_UNUSED void **state)
{
    struct arena arena = {0};
    for (int reuse = 0; reuse < 2; reuse++) {
        unsigned char *bytes = arena_alloc(&arena, 10, 8);
        assert_int_equal((uintptr_t)bytes % _Alignof(max_align_t), 0);
        assert_filled(bytes, 80, 0);
        memset(bytes, 0xff, 80);
        arena_clear(&arena);
        assert_null(arena.large_blocks);
    }
}

static void blocks_keep_their_contents_as_others_come_and_go(G_GNUC_UNUSED void **state)
{
    enum { BLOCKS = 16 };
    struct arena arena = {0};
    struct stream stream = stream_named(1, "arena", "steps");
    unsigned char *blocks[BLOCKS] = {0};
    size_t sizes[BLOCKS] = {0};
    for (int step = 0; step < 2000; step++) {
        int32_t i = stream_below(&stream, BLOCKS);
        size_t size = (size_t)stream_below(&stream, 2 << stream_below(&stream, 17));
        if (stream_below(&stream, 3) == 0) {
            arena_free(g_steal_pointer(&blocks[i]));
            sizes[i] = 0;
            continue;
        }
        blocks[i] = arena_resize(&arena, blocks[i], size, 1);
        assert_filled(blocks[i], MIN(size, sizes[i]), i);
        memset(blocks[i], i, size);
        sizes[i] = size;
    }
    arena_clear(&arena);
}

static void freed_memory_is_used_again_and_zeroed(G_GNUC_UNUSED void **state)
{
    for (size_t bytes = 1; bytes <= 256 * KIB; bytes += 1 + bytes / 16) {
        struct arena arena = {0};
        arena_free(memset(arena_alloc(&arena, bytes, 1), 0xff, bytes));
        struct arena before = arena;
        unsigned char *again = arena_alloc(&arena, bytes, 1);
        assert_filled(again, bytes, 0);
        arena_free(again);
        assert_memory_equal(&arena, &before, sizeof arena);
        arena_clear(&arena);
    }
}

static void formats_text(G_GNUC_UNUSED void **state)
{
    struct arena arena = {0};
    assert_string_equal(arena_printf(&arena, "%s-%d", "billing", 2), "billing-2");
    arena_clear(&arena);
}

struct item {
    void *first_word;
    int kept;
};

static void a_pool_reuses_items_before_it_allocates(G_GNUC_UNUSED void **state)
{
    struct arena arena = {0};
    struct pool pool = {.arena = &arena, .item_bytes = sizeof(struct item)};
    struct item *first = pool_take(&pool);
    struct item *second = pool_take(&pool);
    first->kept = 1;
    second->kept = 2;
    pool_give(&pool, first);
    pool_give(&pool, second);

    assert_ptr_equal(pool_take(&pool), second);
    assert_ptr_equal(pool_take(&pool), first);
    assert_int_equal(first->kept, 1);
    assert_int_equal(second->kept, 2);
    const struct item *fresh = pool_take(&pool);
    assert_int_equal(fresh->kept, 0);
    arena_clear(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_memory_is_zeroed_and_aligned),
        cmocka_unit_test(blocks_keep_their_contents_as_others_come_and_go),
        cmocka_unit_test(freed_memory_is_used_again_and_zeroed),
        cmocka_unit_test(formats_text),
        cmocka_unit_test(a_pool_reuses_items_before_it_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
