"""Limits count through all the files of a command, so many files cost no more than one large."""
import os
import subprocess

from harness import PROGRAM
from importing import ImportCase

BLOCK = "ProducerConfig values:\nacks = 1\n"
TOPIC = "Topic: t PartitionCount: 1 ReplicationFactor: 1"
HEADER = "Time,MessagesInPerSec\n"
SIZES = '{"brokers":[{"broker":1,"logDirs":[{"partitions":[%s]}]}]}'
PERF_TEST = ("kafka-producer-perf-test --topic t --record-size 100 --throughput 5000\n"
             "25000 records sent, 5000.0 records/sec (0.48 MB/sec), 2.1 ms avg latency, "
             "9.0 ms max latency, 2 ms 50th, 3 ms 95th, 4 ms 99th.\n")
CALIBRATE = ("calibrate", "light.cfg")
STEPS = "over the limit of 800 million steps"
# Each takes over half of the steps, and little time.
ALIASES = f"kind: KafkaTopic\nmetadata: {{name: t}}\na: &a [{'1,' * 999}]\nb: [{'*a,' * 1900}]\n"
TITLE = ("a" * 60 + ",") * 1999 + "b\n"
TITLES = f"{TITLE * 24}{HEADER}0,1"


class LimitsOfAllFilesTest(ImportCase):
    def assert_only_the_last_passes(self, limit, text, count, command=("import",)):
        with self.subTest(limit):
            names = self.put(*[text.encode()] * count)
            self.assertRegex(self.brokersim(*command, *names, status=2).stderr,
                             rf"(?m)^brokersim: file{count}[:\d]*: over the limit of {limit}")

    def test_printouts(self):
        for limit, text in (
                ("4000000 lines", BLOCK + "\n" * 2_000_000),
                ("250000 blocks", BLOCK + "KafkaConfig values:\n" * 125_000),
                ("1000000 settings and rows", f"{TOPIC} Configs: " + "a=1," * 500_001),
                ("5000000 replicas",
                 ("Topic: t Partition: 0 Replicas: 1" + ",1" * 999 + "\n") * 2501),
                ("1500000 sizes", SIZES % ",".join(['{"size":1}'] * 750_001))):
            self.assert_only_the_last_passes(limit, text, 2)

    def test_partitions_of_different_topics_add_up(self):
        self.assertRegex(
            self.refusal(*(f"Topic: {name} PartitionCount: 400000 ReplicationFactor: 1\n"
                           for name in "aabc")), "file4:1: over the limit of 1000000 partitions")

    def test_bytes_that_are_not_utf8_add_up(self):
        self.assertRegex(self.refusal(*[BLOCK.encode() + b"\xe9" * 5_000_001] * 2),
                         "file2: over the limit of 10000000 bytes that are not UTF-8")

    def test_only_blocks_that_are_open_at_once_count_as_containers(self):
        blocks = [f"c{i} | ProducerConfig values:\nc{i} | acks = 1\n" for i in range(2001)]
        self.assertIn("2000 containers", self.refusal("".join(blocks)))
        self.load("".join(blocks[1:]), "".join(blocks[:-1]))
        self.assert_has("producer", {"acks": 1})

    def test_documents(self):
        tenfold = "".join(f"a{i}: &a{i} [{f'*a{i - 1},' * 10}]\n" for i in range(1, 6))
        for limit, text, count in (
                ("32 MiB", "acks=1\n#" + "x" * (11 << 20), 3),
                ("2000000 lines", "acks=1" + "\n" * 1_000_001, 2),
                ("2000000 values", f"kind: KafkaTopic\nmetadata: {{name: t}}\na0: &a0 x\n{tenfold}",
                 17),
                ("100000 uses of an env_file",
                 "services: {k: {image: apache/kafka, env_file: [%s]}}" % ("e," * 50_001), 2),
                ("500000 properties", "spring.kafka.producer.acks=1\n"
                 + ("#---\n" + "a=1\n" * 1000) * 250, 2)):
            self.assert_only_the_last_passes(limit, text, count)

    def test_results(self):
        for limit, text, count in (
                ("50000 cells", TITLE * 13 + HEADER + "0,1", 2),
                ("2000000 values", '{"publishRate": "%s"}' % ("," * 1_000_000), 2),
                ("100000 options", f"kafka-topics {'--a ' * 500}\n" * 101 + PERF_TEST, 2),
                ("100 runs", PERF_TEST * 51, 2)):
            self.assert_only_the_last_passes(limit, text, count, CALIBRATE)

    def test_kinds_that_each_fit_alone_share_the_steps(self):
        self.load(TITLES)
        self.load(ALIASES)
        self.assertRegex(self.refusal(TITLES, ALIASES), f"file2: {STEPS}")
        self.assertRegex(self.refusal(ALIASES, TITLES), f"file2: {STEPS}")

    def test_a_scenario_shares_the_steps_with_the_files_beside_it(self):
        (titles,) = self.put(TITLES)
        notes = f"description = '{'xxxxxxx,' * 1_900_000}';\n"
        self.write("long.cfg", f'extends = "light.cfg";\n{notes}')
        self.brokersim("check", "long.cfg")
        self.assertRegex(self.brokersim("calibrate", "long.cfg", titles, status=2).stderr, STEPS)

    def test_the_scenario_that_is_made_takes_steps_too(self):
        groups = "".join(f"ConsumerConfig values:\ngroup.id = g{i}\n" for i in range(15_000))
        self.assertRegex(self.refusal(f"{TITLE * 12}{HEADER}0,1", ALIASES, groups),
                         f"refused.cfg: {STEPS}")

    def test_too_many_bytes_or_files_are_refused_before_any_is_read(self):
        for command, limit, mib, count in ((("import",), "256 MiB", 100, 3),
                                           (CALIBRATE, "32 MiB", 11, 3),
                                           (("import",), "10000 files", 0, 10_000),
                                           (CALIBRATE, "10000 files", 0, 10_000)):
            self.write("zeros", "")
            os.truncate(self.folder / "zeros", mib << 20)
            done = self.brokersim(*command, "missing", *["zeros"] * count, status=2)
            self.assertRegex(done.stderr,
                             f"^brokersim: zeros: over the limit of {limit}.*\n.*may be more.*\n$")

    def test_pipes_count_as_they_are_read(self):
        self.write("panel", f"{HEADER}0,1\n#" + "x" * (11 << 20))
        done = subprocess.run(["bash", "-c", '"$@" panel panel <(cat panel)', "-", PROGRAM,
                               *CALIBRATE], cwd=self.folder, capture_output=True, text=True)
        self.assertRegex(done.stderr, r"/dev/fd/\d+: over the limit of 32 MiB")

    def test_a_setting_that_logs_repeat_counts_once(self):
        (log,) = self.put(BLOCK + "".join(f"a.b{i} = 1\n" for i in range(990)))
        self.take(*[log] * 1020)
        self.assert_has("producer", {"acks": 1})

    def test_a_subscription_that_logs_repeat_counts_once(self):
        (log,) = self.put("ConsumerConfig values:\ngroup.id = g\n"
                          "[groupId=g] Subscribed to topic(s): " + "t, " * 2000 + "t\n")
        self.take(*[log] * 501)
        self.assertEqual(self.entities("topic"), ["t"])

    def test_rows_of_a_group_that_tell_only_of_lag_do_not_count(self):
        self.load("GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST "
                  "CLIENT-ID\n" + "g t 6 1 1 0 c /h c\n" * 1_000_001)
        self.assert_has("topic", {"partitions": 7})

    def test_yaml_that_is_too_deep_hides_no_mistake_of_another_file(self):
        self.assertRegex(self.refusal("kind: " + "[" * 70, "acks=2\n"),
                         "file1:1: .*64 levels.*\n.*file2:1: acks")

    def test_a_setting_that_logs_repeat_is_cited_from_each(self):
        self.load(*(f"{BLOCK}client.id = p{i}\nbatch.size = {i}000\n" for i in (1, 2)))
        self.assertRegex(self.text, r"(?s)acks = 1;\s+# file1:2.*acks = 1;\s+# file2:2")
