/* Events on brokers, zones and controllers, and plans of reassignments. */
#include "tests/reader/support.h"

#define CLUSTER                                                       \
    "topics = { name = t; partitions = 2; replication_factor = 2; };" \
    "producers = { name = p; };"                                      \
    "brokers = ({ name = a; ids = [7]; zones = [x]; },"               \
    "           { name = b; ids = [9, 4]; zones = [y, z]; disks.count = 2; });"
#define EVENT(settings) CLUSTER "events = ({ at = 1s;" settings "});"
#define PLAN_FILE EVENT("action = reassign; plan = \"FILE\";")
#define PROPOSAL                                                                                \
    "{\"version\":1,\"partitions\":[{\"topic\":\"t\",\"partition\":1,\"replicas\":[4,7],\"log_" \
    "dirs\":[\"any\",\"any\"]}]}"
#define CURRENT \
    "{\"version\":1,\"partitions\":[{\"topic\":\"t\",\"partition\":1,\"replicas\":[9,4]}]}"

static void assert_covers(const struct event_spec *event, int32_t from, int32_t count)
{
    assert_int_equal(event->target, TARGET_BROKER);
    assert_int_equal(event->entry, from);
    assert_int_equal(event->entry_count, count);
}

static void brokers_are_named_by_id_by_entry_or_all(void **state)
{
    assert_covers(read_spec(state, EVENT("action = crash; broker = 9;"))->events, 1, 1);
    assert_covers(read_spec(state, EVENT("action = crash; broker = b;"))->events, 1, 2);
    assert_covers(read_spec(state, EVENT("action = crash; broker = ALL;"))->events, 0, 3);
    assert_covers(read_spec(state, EVENT("action = rolling_restart;"))->events, 0, 3);
}

static void only_brokers_wait_for_the_isr_by_default(void **state)
{
    assert_true(
        read_spec(state, EVENT("action = rolling_restart; zone = y;"))->events->waits_for_isr);
    assert_false(read_spec(state, EVENT("action = rolling_restart; wait_for_isr = false;"))
                     ->events->waits_for_isr);
    assert_false(read_spec(state, WITH_EVENT("at = 1s; action = rolling_restart; group = g;"))
                     ->events->waits_for_isr);
}

static void added_brokers_get_free_ids_that_earlier_events_in_the_file_can_name(void **state)
{
    const struct spec *spec = read_spec(
        state, EVENT("action = crash; broker = 4; }, { at = 3s; action = stop; broker = 10; },"
                     "{ at = 2s; action = scale; broker = a; count = 3;"));
    assert_int_equal(spec->broker_entries->initial_count, 1);
    assert_memory_equal(spec->broker_entries->ids, ((int32_t[]){7, 8, 10}), 3 * sizeof(int32_t));
    assert_covers(&spec->events[0], 4, 1);
    assert_covers(&spec->events[1], 2, 1);
}

static void a_throttle_on_a_scale_that_only_adds_brokers_is_pointed_out(void **state)
{
    assert_warned(
        read_with(state, EVENT("action = scale; broker = a; count = 3; throttle = 1MB/s;"), NULL),
        "its throttle does nothing");
}

static void controllers_are_dealt_over_the_brokers_zones_unless_placed(void **state)
{
    const struct controller_spec *controller = &read_spec(state, CLUSTER)->controller;
    assert_int_equal(controller->voter_count, 3);
    assert_memory_equal(controller->voter_zones, ((int32_t[]){0, 1, 2}), 3 * sizeof(int32_t));
    controller = &read_spec(state, WITH_BROKERS("zones = [x, y];"))->controller;
    assert_memory_equal(controller->voter_zones, ((int32_t[]){0, 1, 0}), 3 * sizeof(int32_t));
    controller =
        &read_spec(state, WITH_BROKERS("zones = [x]; controller_zones = [far];"))->controller;
    assert_int_equal(controller->voter_count, 1);
    assert_int_equal(controller->voter_zones[0], 1);
}

static void defaults_follow_the_version(void **state)
{
    const struct spec *spec = read_spec(state, MINIMAL "kafka_version = 3.9;");
    assert_false(spec->controller.keeps_eligible_replicas);
    assert_int_equal(spec->broker_entries->recovery_threads_per_disk, 1);
    spec = read_spec(state, MINIMAL "kafka_version = 4.1;");
    assert_true(spec->controller.keeps_eligible_replicas);
    assert_int_equal(spec->broker_entries->recovery_threads_per_disk, 2);
    assert_true(read_spec(state, WITH_BROKERS("unclean.leader.election.enable = true;"))
                    ->topics->elects_uncleanly);
}

static void a_request_timeout_without_a_section_is_the_producers(void **state)
{
    const struct spec *spec =
        &read_with(state, WITH_GROUP(""), SETS("request.timeout.ms=5s"))->spec;
    assert_int_equal(spec->producers->request_timeout_ns, 5 * NS_PER_S);
    assert_int_equal(spec->groups->request_timeout_ns, 30 * NS_PER_S);
    assert_int_equal(spec->broker_entries->request_timeout_ns, 30 * NS_PER_S);
}

static void assert_is_proposal(const struct plan *plan)
{
    assert_int_equal(plan->move_count, 1);
    assert_int_equal(plan->moves->number, 1);
    assert_int_equal(plan->moves->replica_count, 2);
    assert_memory_equal(plan->moves->replicas, ((int32_t[]){2, 0}), 2 * sizeof(int32_t));
}

static void a_plan_is_read_as_people_save_it(void **state)
{
    static const char *const files[] = {
        PROPOSAL, "\xEF\xBB\xBF\r\n" PROPOSAL "\r\n",
        "Current partition replica assignment\n" CURRENT
        "\n\nProposed partition reassignment configuration\n" PROPOSAL "\n",
        "Current partition replica assignment\n\n" PROPOSAL};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_is_proposal(&read_with_file(state, PLAN_FILE, files[i], NULL)->spec.events->plan);
    assert_is_proposal(
        &read_spec(
             state,
             EVENT("action = reassign; plan = ({ topic = t; partition = 1; replicas = [4, 7]; });"))
             ->events->plan);
}

static void a_stored_scenario_needs_no_plan_file(void **state)
{
    g_autofree char *text =
        g_strdup(read_with_file(state, PLAN_FILE, PROPOSAL, NULL)->resolved_text);
    assert_is_proposal(&read_spec(state, text)->events->plan);
}

static void a_bad_plan_file_is_refused_with_its_place(void **state)
{
    const struct example examples[] = {
        {CURRENT "\n" PROPOSAL, ":2: end of file expected"},
        {"{\"topics\": [{\"topic\": \"t\"}], \"version\": 1}", "lists no \"partitions\""},
        {"{\"partitions\": [{\"topic\": \"t\", \"partition\": 2, \"replicas\": [4]}]}",
         "entry 1: t has no partition \"2\""},
        {"{\"partitions\": [{\"topic\": \"t\", \"partition\": 0}]}", "1 to 32 replicas"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_with_file(state, PLAN_FILE, examples[i].text, &error));
        assert_contains(error->message, examples[i].expected);
    }
}

#define MOVE(replicas) "{ topic = t; partition = 0; replicas = [" replicas "]; }"

static void what_cannot_be_played_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {EVENT("action = crash;"), "needs one target"},
        {EVENT("action = crash; controller = false;"), "needs one target"},
        {EVENT("action = crash; zone = w;"), "nothing is in the zone \"w\""},
        {EVENT("action = fail_disk; controller = true;"), "not an action for the controller"},
        {EVENT("action = isolate; producer = p;"), "not an action for producers"},
        {EVENT("action = fail_disk; broker = all; disk = 2;"), "a disk that the broker lacks"},
        {EVENT("action = crash; broker = 7; throttle = 1MB/s;"), "only reassign, or scale"},
        {EVENT("action = scale; count = 5;"), "needs one entry of brokers"},
        {EVENT("action = scale; broker = 7; count = 5;"), "needs one entry of brokers"},
        {EVENT("action = scale; broker = b; count = 0;"), "1 broker for the 2 replicas of t"},
        {EVENT("action = scale; broker = b; count = 3; for = 1s;"), "cannot be undone"},
        {EVENT("action = scale; broker = b; count = 2000;"), "limit of 2000 brokers"},
        {EVENT("action = reassign; broker = 7;"), "use scale to drain"},
        {EVENT("action = reassign; plan = ();"), "the plan is empty"},
        {EVENT("action = reassign; plan = (" MOVE("4, 5") ");"), "no broker has the id \"5\""},
        {EVENT("action = reassign; plan = (" MOVE("4, 4") ");"), "two replicas"},
        {EVENT("action = reassign; plan = (" MOVE("4") "," MOVE("7") ");"), "in the plan twice"},
        {WITH_EVENT("at = 1s; action = rolling_restart; group = g; wait_for_isr = true;"),
         "only rolling_restart of brokers"},
        {WITH_BROKERS("broker.session.timeout.ms = 2000;"), "healthy brokers would be fenced"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(brokers_are_named_by_id_by_entry_or_all),
        READER_TEST(only_brokers_wait_for_the_isr_by_default),
        READER_TEST(added_brokers_get_free_ids_that_earlier_events_in_the_file_can_name),
        READER_TEST(a_throttle_on_a_scale_that_only_adds_brokers_is_pointed_out),
        READER_TEST(controllers_are_dealt_over_the_brokers_zones_unless_placed),
        READER_TEST(defaults_follow_the_version),
        READER_TEST(a_request_timeout_without_a_section_is_the_producers),
        READER_TEST(a_plan_is_read_as_people_save_it),
        READER_TEST(a_stored_scenario_needs_no_plan_file),
        READER_TEST(a_bad_plan_file_is_refused_with_its_place),
        READER_TEST(what_cannot_be_played_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
