"""What Kafka's tools, logs and dashboards show. tests/lab/capture_tools.sh made imports/."""
import json
import re
from pathlib import Path

from importing import ImportCase

CAPTURES = sorted((Path(__file__).parent / "imports").glob("kafka-*"))


def described(name: str, partitions: int, configs: str = "", first_id: int = 1) -> str:
    return (f"Topic: {name}\tPartitionCount: {partitions}\tReplicationFactor: 2\t"
            f"Configs: {configs}\n") + "".join(
        f"\tTopic: {name}\tPartition: {i}\tLeader: {first_id + i % 3}\t"
        f"Replicas: {first_id + i % 3},{first_id + (i + 1) % 3}\tIsr: {first_id + i % 3}\n"
        for i in range(partitions))


def block(kind: str, settings: dict[str, object], prefix: str = "") -> list[str]:
    lines = [f"INFO {kind}Config values: ", *(f"\t{k} = {v}" for k, v in settings.items()), "",
             "INFO Kafka version: 3.6.1"]
    return [f"{prefix}{line}\n" for line in lines]


class CapturedTest(ImportCase):
    def test_all_that_a_real_cluster_printed_gives_its_settings(self):
        self.assertEqual([folder.name for folder in CAPTURES], ["kafka-3.9", "kafka-4.4"])
        for folder in CAPTURES:
            with self.subTest(folder.name):
                self.take(*map(str, sorted(folder.iterdir())))
                self.assert_has("scenario", {"kafka_version": folder.name[-3:]})
                self.assert_has("broker", {
                    "ids": "101,102", "disks.count": 2, "num.io.threads": 4,
                    "num.replica.fetchers": 2, "offsets.topic.num.partitions": 3})
                self.assertCountEqual(self.entities("topic"), ["orders", "audit.log"])
                self.assert_has("topic", {"partitions": 4, "min.insync.replicas": 2,
                                          "retention.ms": 3600000}, "orders")
                self.assert_has("topic", {"assignment": "[102],[102]", "retention.ms": 48 * 3600000,
                                          "cleanup.policy": "compact,delete"}, "audit.log")
                self.assert_has("producer", {"acks": 1, "linger.ms": 20, "compression.type": "lz4",
                                             "producer_byte_rate": 5000000}, "web")
                self.assert_has("group", {"count": 2, "max.poll.records": 100, "topics": "orders"},
                                "billing")
                self.assertEqual(len(self.report["warnings"]), 1)
                self.assert_says("warnings", "num.replica.fetchers = 2 wins over 1 at .*broker.log")
                self.assertLess(self.text.count("\n"), 90)
                self.assert_runs()

    def test_each_printout_is_enough_by_itself(self):
        expected: dict[str, tuple[str, dict[str, object]]] = {
            "topics.txt": ("broker", {"ids": "101,102", "offsets.topic.replication.factor": 2}),
            "topic-configs.txt": ("topic", {"retention.ms": 3600000}),
            "topic-configs-all.txt": ("topic", {"min.insync.replicas": 2}),
            "broker-configs-all.txt": ("broker", {"num.replica.fetchers": 2}),
            "broker.log": ("broker", {"log.retention.hours": 48, "broker.rack": "rack-2"}),
            "log-dirs.txt": ("topic", {"partitions": 4, "replication_factor": 2}),
            "group-offsets.txt": ("group", {"count": 2, "topics": "orders"}),
            "group-members.txt": ("group", {"count": 2}),
            "group-state.txt": ("group", {"count": 2}),
        }
        for folder in CAPTURES:
            for name, (scope, values) in expected.items():
                with self.subTest(f"{folder.name}/{name}"):
                    self.take(str(folder / name))
                    self.assert_has(scope, values)


class TopicsTest(ImportCase):
    def test_pasted_and_older_output_gives_the_same(self):
        text = described("a", 3, "retention.ms=5000", first_id=1001)
        for variant in (text, text.replace("\t", "    "), text.replace(": ", ":"),
                        "$ kafka-topics --describe\n" + text.replace("\n", "\r\n"),
                        "```\n" + text.replace(" ", "\xa0") + "```\n"):
            self.load(variant.encode())
            self.assert_has("broker", {"ids": "1001,1002,1003"})
            self.assert_has("topic", {"assignment": "[1001, 1002],[1002, 1003],[1003, 1001]",
                                      "retention.ms": 5000})

    def test_a_long_assignment_goes_on_in_short_lines(self):
        self.load(described("a", 200, first_id=9))
        rows = [f"[{9 + i % 3}, {9 + (i + 1) % 3}]" for i in range(200)]
        self.assert_has("topic", {"assignment": ",".join(rows)})
        lines = [line for line in self.text.splitlines() if "10:11" in line]
        self.assertGreater(len(lines), 10)
        self.assertLessEqual(max(map(len, lines)), 100)
        self.assert_runs()

    def test_thousands_of_like_topics_share_a_few_entries(self):
        self.load("".join(described(f"t{i}", 2 + i % 2) for i in range(2000))
                  + described("odd", 2, "retention.ms=1") + described("__consumer_offsets", 5)
                  + described("_confluent-metrics", 4),
                  "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST "
                  "CLIENT-ID\ng t7 0 5 9 4 m-1 /10.0.0.1 c\n")
        shapes = {name: (self.values("topic", name).get("count"),
                         self.values("topic", name)["partitions"])
                  for name in self.entities("topic")}
        self.assertEqual(shapes, {"alike.1": ("1000", "2"), "alike.2": ("999", "3"),
                                  "t7": (None, "3"), "odd": (None, "2")})
        self.assert_has("broker", {"offsets.topic.num.partitions": 5})
        self.assert_says("notes", "g starts without its lag of 4")
        self.assertLess(self.text.count("\n"), 80)

    def test_one_brokers_file_is_the_pattern_for_those_that_are_described(self):
        self.load("broker.id=0\nnum.io.threads=3\n", described("a", 3, first_id=100))
        self.assertEqual(self.entities("broker"), ["broker"])
        self.assert_has("broker", {"ids": "100,101,102", "num.io.threads": 3})

    def test_the_cluster_wins_over_a_file_in_any_order_and_the_report_says_so(self):
        files = ("kind: KafkaTopic\nmetadata: {name: a}\nspec: {partitions: 9}\n",
                 described("a", 3))
        for order in (files, files[::-1]):
            self.load(*order)
            self.assert_has("topic", {"partitions": 3})
            self.assert_says("warnings", r"partitions = 3 wins over 9 at file\d:3, as the cluster")

    def test_synonyms_tell_whose_a_value_is(self):
        self.load("""
            All configs for topic a are:
              segment.bytes=5000000 sensitive=false synonyms={STATIC_BROKER_CONFIG:log.segment.bytes=5000000, DEFAULT_CONFIG:log.segment.bytes=1073741824}
              segment.ms=7 sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:segment.ms=7}
            Default configs for brokers in the cluster are:
              num.io.threads=2 sensitive=false synonyms={}
              ssl.key.password=null sensitive=true synonyms={}
            Quota configs for the default client-id are consumer_byte_rate=1.0E7, producer_byte_rate=2000.0
        """)  # noqa: E501
        self.assert_has("broker", {"log.segment.bytes": 5000000, "num.io.threads": 2,
                                   "consumer_byte_rate": 10000000})
        self.assert_has("topic", {"segment.ms": 7, "segment.bytes": 5000000})


class ClientsTest(ImportCase):
    def test_blocks_are_found_under_any_prefix(self):
        lines = block("Producer", {"acks": 1, "linger.ms": 30})
        one_line = "".join(lines[:-1])
        for text in (*("".join(f"{prefix}{line}" for line in lines) for prefix in
                       ("", "\x1b[36mapp-1  |\x1b[0m ", "2027-01-02T08:00:00Z ", "[pod/app] ")),
                     "".join(f"Jan 2 host java[1]: {line}" for line in lines).replace("\t", "#011"),
                     json.dumps({"message": one_line}) + "\n" + json.dumps({"message": lines[-1]})):
            with self.subTest(text):
                self.load("unrelated = 1\n" + text + "\nINFO batch.size = 1\n")
                self.assert_has("producer", {"acks": 1, "linger.ms": 30, "batch.size": 16384,
                                             "kafka_version": "3.6"})

    def test_a_log_may_hold_several_clients_even_line_about(self):
        a = block("Producer", {"client.id": "producer-1", "linger.ms": 1}, "a | ")
        b = block("Producer", {"client.id": "audit", "linger.ms": 2}, "b | ")
        self.load("".join([
            *(line for pair in zip(a, b) for line in pair),
            *block("Producer", {"client.id": "producer-2", "linger.ms": 1}),
            *block("AdminClient", {"client.id": "admin", "retries": 1}),
            *(line for id in (1, 2, 1) for line in
              block("Consumer", {"client.id": f"c-{id}", "group.id": "g"}))]))
        self.assert_has("producer", {"count": 2, "linger.ms": 1}, "producer")
        self.assert_has("producer", {"count": 1, "linger.ms": 2}, "audit")
        self.assert_has("group", {"count": 2}, "g")

    def test_a_log_wins_over_the_file_even_with_a_default(self):
        self.load("".join(block("Producer", {"acks": -1, "linger.ms": 0})),
                  "acks=all\nlinger.ms=50\nbatch.size=999\n")
        self.assertEqual(len(self.entities("producer")), 1)
        self.assert_has("producer", {"linger.ms": 0, "batch.size": 999})
        self.assertEqual(self.report["warnings"], [
            "file1:3: linger.ms = 0 wins over 50 at file2:2, as a log shows what was in effect"])

    def test_a_groups_state_gives_its_members_and_assignor(self):
        state = ("GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\n"
                 "a k:9092 (1) cooperative-sticky Stable 12\nb k:9092 (1) uniform Stable 3\n"
                 "c k:9092 (1) Empty 0\n")
        self.load("spring.kafka.consumer.group-id=a\nspring.kafka.listener.concurrency=3\n", state)
        self.assert_has("group", {"count": 12,
                                  "partition.assignment.strategy": "cooperative-sticky"})
        self.assert_has("group", {"count": 3, "group.protocol": "consumer"}, "b")
        self.assert_says("warnings", "(?s)count = 12 wins over 3.*c never has a member")

    def test_a_groups_name_may_have_spaces_and_its_lag_be_long(self):
        rows = [("GROUP", "TOPIC", "PARTITION", "LAG", "CONSUMER-ID", "HOST", "CLIENT-ID"),
                *(("my app", "t", i, 3 * 10 ** 9, f"c-my app-{i}", "/h", "c") for i in range(2))]
        self.load("".join("".join(f"{cell:<16}" for cell in row) + "\n" for row in rows))
        self.assert_has("group", {"count": 2, "topics": "t"}, "my_app")
        self.assert_says("notes", "lag of 6000000000 records")

    def test_many_groups_of_unknown_topics_read_one_each(self):
        self.load("".join(described(f"t{i}", 1) for i in range(30)),
                  "GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\n"
                  + "".join(f"g{i} k:9092 (1) range Stable 1\n" for i in range(6)))
        self.assertEqual([self.values("group", name)["topics"] for name in self.entities("group")],
                         [f"alike.1-{number}" for number in range(1, 7)])


class TrafficTest(ImportCase):
    def panel(self, metric: str, *columns: tuple[str, list[float]]) -> str:
        headings = [f'"kafka_server_{metric}{{topic=""{name}""}}"' for name, _ in columns]
        rows = [[f"2027-01-02 08:00:{10 * i:02}", *(str(values[i]) for _, values in columns)]
                for i in range(len(columns[0][1]))]
        return "".join(",".join(row) + "\n" for row in [["Time", *headings], *rows])

    def test_dashboards_give_each_topics_rate_over_time_and_record_size(self):
        self.load("linger.ms=9\ncompression.type=lz4\n",
                  self.panel("MessagesInPerSec", ("a", [100, 100, 300]), ("b", [20] * 3),
                             ("b", [30] * 3), ("__consumer_offsets", [999] * 3)),
                  self.panel("BytesInPerSec", ("a", [5e4, 5e4, 15e4]), ("b", [1e5] * 3)))
        self.assert_has("scenario", {"duration": "20s"})
        self.assert_has("producer", {"record_size": 500, "linger.ms": 9, "compression_ratio": 1},
                        "producer.a")
        self.assert_has("producer", {"record_size": 2000, "rate": 50, "linger.ms": 9}, "producer.b")
        offered = self.assert_runs("duration=20s", "arrivals=even")["records_offered"]
        self.assertAlmostEqual(offered, 1000 + 2000 + 1000, delta=5)

    def test_a_legend_may_be_a_topic_or_a_broker(self):
        for legends, rates in (("orders;clicks", ["1500", "500"]), ("broker-1;kafka-2", ["2000"]),
                               ("Café;Åre", ["2000"])):
            self.write("Messages In Per Sec.csv", f"Time;{legends}\n0;1,5 K;500\n60;1,5 K;500\n")
            self.take("Messages In Per Sec.csv")
            self.assertEqual([self.values("producer", name)["rate"]
                              for name in self.entities("producer")], rates)

    def test_time_may_follow_a_heading_that_looks_like_a_property(self):
        self.write("MessagesInPerSec.csv", "topic=orders,Time\n70,0\n70,60\n")
        self.take("MessagesInPerSec.csv")
        self.assert_has("producer", {"rate": 70})
        self.assertEqual(self.entities("topic"), ["orders"])
        self.load("client.id=a,time\nbatch.size=1000\n")
        self.assert_has("producer", {"batch.size": 1000})

    def test_a_subscription_that_is_logged_in_a_loop_counts_once(self):
        topics = [f"t{number}" for number in range(15)]
        self.load(b"ConsumerConfig values:\ngroup.id = g\n\n"
                  + f"[groupId=g] Subscribed to topic(s): {', '.join(topics)}\n".encode() * 70_000)
        self.assert_has("group", {"topics": ",".join(topics)})

    def test_what_is_no_setting_among_a_topics_configs_hides_none(self):
        self.load("Topic: t PartitionCount: 1 ReplicationFactor: 1 Configs: x,retention.ms=5000,"
                  "cleanup.policy=delete,delete,segment.ms=7000")
        self.assert_has("topic", {"retention.ms": 5000, "segment.ms": 7000})

    def test_the_columns_of_brokers_are_summed_whatever_the_order_of_rows(self):
        self.load("Time,MessagesInPerSec broker=1,MessagesInPerSec broker=2\n"
                  "60,,20\n120,300,30\n0,100,10\n30,,5\n30,2,\n")
        self.assertIn('[["0ms", 110], ["30s", 7], ["60s", 20], ["120s", 330]]',
                      " ".join(self.text.split()))

    def test_counters_of_several_brokers_may_follow_one_another(self):
        rows = "".join(f"{60 * i},{first + 1000 * i}\n" for first in (1, 5000) for i in range(10))
        self.assertIn("is a counter", self.refusal("Time,MessagesInPerSec Count\n" + rows))

    def test_rows_may_run_backwards_and_files_may_overlap(self):
        header = "Time,MessagesInPerSec\n"
        self.load(header + "120,4\n90,3\n90,30\n", header + "0,1\n120,40\n",
                  header + "60,2\n30,7\n")
        self.assertIn('[["0ms", 1], ["30s", 7], ["60s", 2], ["90s", 33], ["120s", 44]]',
                      " ".join(self.text.split()))

    def test_sizes_of_replicas_may_come_in_any_order(self):
        replicas = [{"partition": f"{topic}-{i}", "size": size}
                    for topic, sizes in (("a", (7, 2, 1)), ("b", (1, 3)))
                    for i, size in enumerate(sizes)]
        for order in ((0, 1, 2, 3, 4), (2, 4, 0, 3, 1)):
            self.load(json.dumps({"brokers": [
                {"broker": id, "logDirs": [{"partitions": [replicas[i] for i in order]}]}
                for id in (1, 2)]}))
            self.assert_has("topic", {"partitions": 3, "replication_factor": 2}, "a")
            self.assertEqual(re.findall(r"keys = (\[.*\])", self.text),
                             ["[0.7, 0.2, 0.1]", "[0.25, 0.75]"])

    def test_the_log_dirs_of_each_broker_may_come_apart(self):
        first, second, third = ("Querying brokers\n" + json.dumps({"brokers": [
            {"broker": id, "logDirs": [{"partitions": [{"partition": "t-0", "size": 1}]}]}]})
            for id in (1, 2, 3))
        self.load(first + second + first, third)
        self.assert_has("topic", {"replication_factor": 3})
        for whole, broken in (("t-0", "t-\\u00399999999"), ("t-0", "t\n-0"), ('"size"', '"si\nze"'),
                              (": 1}", ": 1\n0}"), (": 1}", ": }"), (": 1}", ": x1}"), ("]", ""),
                              (": 1}", ": 1} {}")):
            self.assertIn("not whole JSON", self.refusal(first.replace(whole, broken)))

    def test_sizes_on_disk_give_the_skew(self):
        sizes = {"hot-0": 7e8, "hot-1": 2e8, "hot-2": 1e8, "flat-0": 5e8, "flat-1": 5e8}
        self.load("Querying brokers\n" + json.dumps({"brokers": [
            {"broker": id, "logDirs": [{"partitions": [
                {"partition": name, "size": size / id} for name, size in sizes.items()]}]}
            for id in (1, 2)]}), given=("duration=30s",))
        self.assertEqual(re.findall(r"keys = (\[.*\])", self.text), ["[0.7, 0.2, 0.1]"])
        self.assertIn("not whole JSON", self.refusal('{"brokers":[{"broker":1,"logDirs":[]}'))
        self.brokersim("run", "out.cfg")
        (hot,), (all_,) = (self.query(
            "select sum(produced_records_per_s) from partition_ticks where entity like ?", name)[0]
            for name in ("hot%0", "%"))
        self.assertAlmostEqual(hot / all_, 0.35, delta=0.02)
