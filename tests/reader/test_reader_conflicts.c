/* Settings that are each valid, but do not go together. */
#include "tests/reader/support.h"

#define IN_FLIGHT "max.in.flight.requests.per.connection = 6;"

static void what_kafka_would_refuse_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_PRODUCER("enable.idempotence = true; acks = 1;"), "without acks=all"},
        {WITH_PRODUCER("enable.idempotence = true; retries = 0;"), "without retries"},
        {WITH_PRODUCER("transactional.id = x; transaction.timeout.ms = 1h;"), "lower it to 900s"},
        {WITH_PRODUCER("transactional.id = x; on_failure = resend;"), "ends its transaction"},
        {"topics = ({ name = t; }, { name = d; cleanup.policy = compact; });"
         "producers = { topic = t; dead_letter_topic = d; };",
         "d is compacted"},
        {WITH_TOPIC("cleanup.policy = compact;"), "rejects records without keys"},
        {WITH_PRODUCER("transactional.id = x; enable.idempotence = false;"), "without idempotence"},
        {WITH_PRODUCER(IN_FLIGHT "acks = 1;"), "more than 5 requests in flight"},
        {WITH_PRODUCER("delivery.timeout.ms = 30000;"), "raise it to 30.005s"},
        {WITH_PRODUCER("batch.size = 64MiB;"), "above buffer.memory"},
        {WITH_GROUP("session.timeout.ms = 900;"), "INVALID_SESSION_TIMEOUT"},
        {WITH_GROUP("heartbeat.interval.ms = 45000;"), "not below session.timeout.ms"},
        {WITH_GROUP("new_group = true; auto.offset.reset = none;"),
         "NoOffsetForPartitionException"},
        {WITH_BROKERS("replica.fetch.wait.max.ms = 31s;"), "above replica.lag.time.max.ms"},
        {WITH_BROKERS("replica.socket.timeout.ms = 100;"), "above replica.socket.timeout.ms"},
        {WITH_BROKERS("group.coordinator.append.linger.ms = -1;") "kafka_version = 4.1;",
         "only from 4.2"},
        {WITH_TOPIC("replication_factor = 4;"), "4 replicas on 3 brokers"},
    };
    ASSERT_REFUSED(examples);
}

static void idempotence_gives_way_where_it_does_in_kafka(void **state)
{
    const char *const accepted[] = {
        WITH_PRODUCER(IN_FLIGHT "kafka_version = 3.9;"),
        WITH_PRODUCER(IN_FLIGHT "enable.idempotence = false;"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(accepted); i++)
        assert_int_equal(read_spec(state, accepted[i])->producers[0].max_in_flight_requests, 6);
}

static void what_the_models_could_not_run_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {"", "there is no topic"},
        {TOPIC, "there is no producer"},
        {MINIMAL "warmup = \"1m\";", "leaves nothing"},
        {"topics = ({ name = a; }, { name = b; }); producers = {};", "names no topic"},
        {"topics = ({ name = a; }, { name = a; });", "two topics are named \"a\""},
        {"topics = ({ name = a; count = 2; }, { name = a-2; });", "a-2 is taken"},
        {"topics = { name = \"a b\"; };", "cannot be a name"},
        {WITH_TOPIC("assignment = ([1, 4]);"), "no broker has the id \"4\""},
        {WITH_TOPIC("assignment = ([1, 1]);"), "two replicas"},
        {WITH_TOPIC("assignment = ([1, 2], [3]);"), "the same number of brokers"},
        {WITH_TOPIC("assignment = ([1], [2]); partitions = 3;"), "the assignment makes it 2"},
        {WITH_TOPIC("assignment = [1, 2, 3];"), "the same number of brokers"},
        {WITH_TOPIC("assignment = '1:2,2:4';"), "the id \"4\", which partition 1 lists"},
        {WITH_TOPIC("assignment = '1:2,2:';"), "no broker has the id \"\""},
        {WITH_TOPIC("assignment = '1 2';"), "no broker has the id \"1 2\""},
        {WITH_TOPIC("assignment = '1:2,3:3';"), "two replicas of partition 1"},
        {WITH_TOPIC("assignment = '1:2,2:3,3';"), "fails at partition 2"},
        {WITH_TOPIC("assignment = '[1,2],[2,3]';"), "write it as"},
        {WITH_TOPIC("assignment = {};"), "write it as"},
        {WITH_TOPIC("assignment = 1:2,2:3;"), "commas in quotes"},
        {WITH_TOPIC("assignment = '1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:"
                    "1:1';"),
         "from 1 to 32"},
        {WITH_TOPIC("assignment = '1,2'; partitions = 3;"), "the assignment makes it 2"},
        {WITH_BROKERS("ids = [1, 1];"), "two brokers have the id 1"},
        {WITH_BROKERS("ids = [1, 2]; count = 3;"), "there are 2 ids"},
        {WITH_BROKERS("heap = 32GiB;"), "no memory for the page cache"},
        {MINIMAL
         "brokers = ({ name = a; num.partitions = 2; }, { name = b; num.partitions = 3; });",
         "differs between brokers"},
        {WITH_BROKERS("zones = [a];") "network.links = { between = [a, b]; };",
         "nothing is in the zone \"b\""},
        {WITH_BROKERS(
             "zones = [a, b];") "network.links = ({ between = [a, b]; }, { between = [b, a]; });",
         "the same zones"},
        {WITH_PRODUCER("topics = [t, t];"), "listed twice"},
        {WITH_PRODUCER("shares = [1, 2];"), "2 shares for 1 topics"},
        {WITH_PRODUCER("start = 5s; stop = 5s;"), "stops before it has started"},
        {MINIMAL "consumers = ({ name = a; }, { name = b; group.id = a; });", "in the one group"},
        {WITH_EVENT("action = stop; group = g;"), "has no time"},
        {WITH_EVENT("at = 1s; group = g;"), "has no action"},
        {WITH_EVENT("at = 1s; action = stop;"), "needs one target"},
        {WITH_EVENT("at = 1s; action = stop; group = h;"), "did you mean g?"},
        {WITH_EVENT("at = 1s; action = stop; consumer = g;"), "there is no consumer \"g\""},
        {WITH_EVENT("at = 1s; action = stop; consumer = g-3;"), "g has no member 3"},
        {WITH_EVENT("at = 1s; action = scale; group = g;"), "needs the new size"},
        {WITH_EVENT("at = 1s; action = stop; group = g; count = 1;"), "only scale takes \"count\""},
        {WITH_EVENT("at = 1s; action = stop; group = g; for = 5s; every = 5s;"),
         "before it is undone"},
    };
    ASSERT_REFUSED(examples);
}

static void what_runs_but_conflicts_gets_one_warning(void **state)
{
    const struct example examples[] = {
        {WITH_PRODUCER("record_size = 2000; max.request.size = 1000;"),
         "larger than max.request.size"},
        {WITH_PRODUCER("record_size = 2MB; max.request.size = 3MB;"), "max.message.bytes"},
        {WITH_PRODUCER("batch.size = 2MB;"), "split and sent again"},
        {WITH_PRODUCER("batch.size = 2MB; kafka_version = 4.1;"), "until they expire"},
        {WITH_PRODUCER("compression_ratio = 0.5;"), "does not compress"},
        {WITH_PRODUCER("key_size = 8;"), "has no keys"},
        {WITH_PRODUCER("start = 1h;"), "starts after the run"},
        {WITH_TOPIC("min.insync.replicas = 2;"), "only 1 replicas"},
        {WITH_BROKERS("count = 2; offsets.topic.replication.factor = 3;"), "set it to 2"},
        {WITH_GROUP("count = 7;"), "7 members for 6 partitions"},
        {WITH_GROUP("count = 0;"), "never has a member"},
        {WITH_GROUP("fetch.max.wait.ms = 30s;"), "times out"},
        {WITH_GROUP("request.timeout.ms = 400;"), "times out"},
        {WITH_BROKERS("socket.request.max.bytes = 100;"), "closes its connection"},
        {WITH_BROKERS("socket.request.max.bytes = 10000;"), "can outgrow the brokers'"},
        {WITH_TOPIC("backlog = 20GB; retention.ms = 1m;"), "oldest records expire"},
        {WITH_PRODUCER("transactional.id = x; commit_every = 2m;"), "can be aborted"},
        {WITH_PRODUCER("keys = uniform;") "topics.cleanup.policy = compact;", "never repeat"},
        {WITH_BROKERS("vm.dirty_ratio = 5;"), "at half of the second"},
        {WITH_TOPIC("segment.bytes = 10000;") "kafka_version = 3.9;", "segment.bytes"},
        {WITH_GROUP("processing_time = 1s;"), "500s, more than max.poll.interval.ms"},
        {WITH_GROUP("commit = async; enable.auto.commit = true;"), "disagrees with commit"},
        {WITH_EVENT("at = 2m; action = stop; group = g;"), "after the run has ended"},
    };
    assert_int_equal(read_with(state, WITH_GROUP(""), NULL)->warnings->len, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        const GPtrArray *warnings = read_with(state, examples[i].text, NULL)->warnings;
        assert_int_equal(warnings->len, 1);
        assert_contains(warnings->pdata[0], "s.cfg:1: ");
        assert_contains(warnings->pdata[0], examples[i].expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(what_kafka_would_refuse_is_refused),
        READER_TEST(idempotence_gives_way_where_it_does_in_kafka),
        READER_TEST(what_the_models_could_not_run_is_refused),
        READER_TEST(what_runs_but_conflicts_gets_one_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
