/* How a consumer's application processes and commits. */
#include "tests/reader/support.h"

static void what_a_commit_covers_follows_from_how_it_is_made(void **state)
{
    static const struct {
        const char *text;
        enum commit_point point;
        bool on_revoke;
    } examples[] = {
        {WITH_GROUP(""), COMMIT_AFTER_POLL, false},
        {WITH_GROUP("commit = async;"), COMMIT_AFTER_PROCESSING, false},
        {WITH_GROUP("commit = sync; commit_after = poll; commit_on_revoke = true;"),
         COMMIT_AFTER_POLL, true},
        {WITH_GROUP("workers = 4;"), COMMIT_AFTER_POLL, true},
        {WITH_GROUP("client = librdkafka;"), COMMIT_AFTER_POLL, true},
        {WITH_GROUP("client = librdkafka; enable.auto.offset.store = false;"),
         COMMIT_AFTER_PROCESSING, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        const struct group_spec *group = read_spec(state, examples[i].text)->groups;
        if (group->commit_point != examples[i].point ||
            group->commits_on_revoke != examples[i].on_revoke)
            fail_msg("%s\nwas misread", examples[i].text);
    }
}

static void the_queue_has_room_for_every_worker(void **state)
{
    assert_int_equal(GROUP_WITH(state, "workers = 8;")->application.worker_queue_records, 1000);
    assert_int_equal(GROUP_WITH(state, "workers = 800;")->application.worker_queue_records, 1600);
}

static void a_setting_of_a_feature_that_is_off_is_reported(void **state)
{
    read_spec(state, WITH_GROUP("worker_queue = 5; forward_ratio = 2; client = librdkafka; commit "
                                "= sync; enable.auto.offset.store = false;"));
    assert_int_equal(STATUS_OF(state, "group", "worker_queue"), SETTING_IRRELEVANT);
    assert_int_equal(STATUS_OF(state, "group", "forward_ratio"), SETTING_IRRELEVANT);
    assert_int_equal(STATUS_OF(state, "group", "enable.auto.offset.store"), SETTING_IRRELEVANT);
}

static void slow_records_need_both_settings_unless_they_are_off(void **state)
{
    read_spec(state, WITH_GROUP("slow_record_every = 0;"));
    read_spec(state, WITH_GROUP("slow_record_every = 0; slow_record_time = 1s;"));
    const struct example examples[] = {
        {WITH_GROUP("slow_record_every = 10;"), "need both"},
        {WITH_GROUP("slow_record_time = 1s;"), "need both"},
    };
    ASSERT_REFUSED(examples);
}

static void work_that_outlasts_the_poll_interval_draws_a_warning(void **state)
{
    assert_warned(read_with(state, WITH_GROUP("processing_time = 0.5s; poll_time = 51s;"), NULL),
                  "lower max.poll.records");
    assert_warned(read_with(state, WITH_GROUP("processing_time = 6m; client = librdkafka;"), NULL),
                  "use workers");
    assert_warned(
        read_with(state, WITH_GROUP("slow_record_every = 9; slow_record_time = 6m;"), NULL),
        "never gets past it");
    assert_int_equal(
        read_with(state, WITH_GROUP("processing_time = 6m; workers = 1;"), NULL)->warnings->len, 0);
    assert_int_equal(
        read_with(state, WITH_GROUP("processing_time = 1s; client = librdkafka;"), NULL)
            ->warnings->len,
        0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(what_a_commit_covers_follows_from_how_it_is_made),
        READER_TEST(the_queue_has_room_for_every_worker),
        READER_TEST(a_setting_of_a_feature_that_is_off_is_reported),
        READER_TEST(slow_records_need_both_settings_unless_they_are_off),
        READER_TEST(work_that_outlasts_the_poll_interval_draws_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
