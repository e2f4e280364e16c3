#include <string.h>

#include "models/protocol/hashes.h"
#include "models/protocol/marker_index.h"
#include "models/protocol/record_log.h"
#include "sim/random.h"
#include "tests/sim/checks.h"

static void keys_hash_as_in_kafka(G_GNUC_UNUSED void **state)
{
    /* P8 gives the hashes -973932308 and -790332482. */
    assert_int_equal(partition_for_key("21", 2, INT32_MAX), -973932308 & INT32_MAX);
    assert_int_equal(partition_for_key("foobar", 6, INT32_MAX), -790332482 & INT32_MAX);
}

static void groups_and_fetchers_follow_javas_string_hash(G_GNUC_UNUSED void **state)
{
    /* "hello".hashCode() is 99162322, and that of "polygenelubricants" is the lowest int. */
    assert_int_equal(partition_for_group("hello", 50), 99162322 % 50);
    assert_int_equal(partition_for_group("polygenelubricants", 50), 0);
    /* 31 * 99162322 + 5 wraps to -1220935309. */
    assert_int_equal(fetcher_for_partition("hello", 5, 1000), 309);
}

static void records_take_the_bytes_of_the_v2_format(G_GNUC_UNUSED void **state)
{
    assert_int_equal(varint_bytes(63), 1);
    assert_int_equal(varint_bytes(64), 2);
    assert_int_equal(varint_bytes(8191), 2);
    assert_int_equal(varint_bytes(8192), 3);
    assert_int_equal(record_bytes(record_body_bytes(0, 100), 0, 0), 109);
    assert_int_equal(record_bytes(record_body_bytes(0, 100), 64, 64), 111);
}

struct writer {
    struct sim *sim;
    struct record_log log;
    struct stream stream;
    int batches_left;
};

static void append_random_batch(void *owner)
{
    struct writer *writer = owner;
    int64_t records = 1 + stream_below(&writer->stream, 20);
    int64_t now_ns = writer->sim->now_ns;
    struct record_batch batch = {.records = records,
                                 .bytes = BATCH_HEADER_BYTES + 109 * records,
                                 .payload_bytes = 100 * records,
                                 .wanted = {now_ns - NS_PER_MS, now_ns}};
    record_log_append(&writer->log, writer->sim, &batch);
    if (--writer->batches_left)
        sim_after(writer->sim, NS_PER_MS, append_random_batch, writer);
}

static void write_log(struct writer *writer, int batches)
{
    *writer =
        (struct writer){.sim = sim_new(1), .stream = stream_at(1, 0), .batches_left = batches};
    record_log_init(&writer->log, writer->sim);
    sim_at(writer->sim, NS_PER_MS, append_random_batch, writer);
    sim_run(writer->sim);
}

static void a_log_keeps_its_totals_while_its_history_stays_small(G_GNUC_UNUSED void **state)
{
    struct writer writer;
    write_log(&writer, 1000000);
    const struct record_log *log = &writer.log;
    assert_int_equal(log->end.batches, 1000000);
    assert_int_equal(log->end.bytes, BATCH_HEADER_BYTES * log->end.batches + 109 * log->end.offset);
    assert_int_equal(log->runs[log->count - 1].end_payload_bytes, 100 * log->end.offset);
    assert_in_range(log->capacity, 1000, 8192);
    for (int32_t i = 1; i < log->count; i++) {
        const struct log_run *run = &log->runs[i];
        int64_t error_ns = MAX(llabs(run->wanted.last_ns - run->end.appended_ns),
                               llabs(run->wanted.first_ns - run[-1].end.appended_ns));
        assert_true(error_ns <= (writer.sim->now_ns - run->end.appended_ns) / 32);
    }
    sim_free(writer.sim);
}

static void every_offset_lies_in_one_batch_merged_or_not(G_GNUC_UNUSED void **state)
{
    struct writer writer;
    write_log(&writer, 20000);
    const struct record_log *log = &writer.log;
    assert_true(log->count < 20000);
    struct log_point start = {0};
    while (start.offset < log->end.offset) {
        struct log_point end = record_log_batch_end(log, start.offset);
        assert_int_equal(end.batches, start.batches + 1);
        assert_true(end.offset > start.offset && end.bytes > start.bytes);
        assert_int_equal(record_log_locate(log, end.offset - 1).offset, start.offset);
        assert_int_equal(record_log_cut(log, end.bytes - 1).offset, start.offset);
        assert_int_equal(record_log_cut(log, end.bytes).offset, end.offset);
        start = end;
    }
    assert_int_equal(start.batches, 20000);
    sim_free(writer.sim);
}

static void
markers_are_counted_exactly_while_young_and_in_bounded_memory(G_GNUC_UNUSED void **state)
{
    struct arena arena = {0};
    GArray *index = NULL;
    for (int64_t i = 0; i < 100000; i++)
        marker_index_add(&index, &arena, 10 * i + i % 7);
    for (int64_t i = 0; i < 100000; i++) {
        double slack = i < 100000 - 8192 ? 1 : 0;
        assert_near("before", (double)marker_index_count_before(index, 10 * i + i % 7), (double)i,
                    slack);
        assert_near("after", (double)marker_index_count_before(index, 10 * i + i % 7 + 1),
                    (double)i + 1, slack);
    }
    assert_in_range(index->len, 8192, 16384);
    arena_clear(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_hash_as_in_kafka),
        cmocka_unit_test(groups_and_fetchers_follow_javas_string_hash),
        cmocka_unit_test(records_take_the_bytes_of_the_v2_format),
        cmocka_unit_test(a_log_keeps_its_totals_while_its_history_stays_small),
        cmocka_unit_test(every_offset_lies_in_one_batch_merged_or_not),
        cmocka_unit_test(markers_are_counted_exactly_while_young_and_in_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
