#include "sim/fifo.h"
#include "tests/sim/checks.h"

static void assert_holds(const struct fifo *fifo, const struct fifo_link *links, size_t count)
{
    assert_int_equal(fifo_is_empty(fifo), count == 0);
    assert_ptr_equal(fifo_last(fifo), count ? &links[count - 1] : NULL);
    size_t seen = 0;
    for (const struct fifo_link *link = fifo_first(fifo); link; link = fifo_next(link))
        assert_ptr_equal(link, &links[seen++]);
    assert_int_equal(seen, count);
}

static void items_leave_in_order_and_may_return(G_GNUC_UNUSED void **state)
{
    struct fifo_link links[3];
    struct fifo fifo = {0};
    for (size_t count = 3; count > 0; count--) {
        for (size_t i = 0; i < count; i++)
            fifo_push(&fifo, &links[i]);
        assert_holds(&fifo, links, count);
        for (size_t i = 0; i < count; i++)
            assert_ptr_equal(fifo_pop(&fifo), &links[i]);
        assert_null(fifo_pop(&fifo));
        assert_holds(&fifo, links, 0);
    }
}

static void appending_moves_everything_even_if_a_side_is_empty(G_GNUC_UNUSED void **state)
{
    struct fifo_link links[3];
    for (size_t split = 0; split <= 3; split++) {
        struct fifo front = {0}, back = {0};
        for (size_t i = 0; i < 3; i++)
            fifo_push(i < split ? &front : &back, &links[i]);
        fifo_append(&front, &back);
        assert_holds(&front, links, 3);
        assert_holds(&back, links, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_leave_in_order_and_may_return),
        cmocka_unit_test(appending_moves_everything_even_if_a_side_is_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
