"""Kafka's own .properties files, the quirks of all formats, and the command itself."""
import json

from importing import ImportCase

BROKER = """
    process.roles=broker,controller
    node.id=7
    num.io.threads=12
    log.dirs=/a,/b
"""
PRODUCER = "acks=1\nlinger.ms=5000\n"


class QuirksTest(ImportCase):
    def test_each_format_has_its_own_separators(self):
        compose = "services:\n  k:\n    image: apache/kafka\n    environment:\n      "
        for text in ("num.io.threads=5", "num.io.threads = 5", "num.io.threads: 5",
                     compose + "KAFKA_NUM_IO_THREADS: 5", compose + "- KAFKA_NUM_IO_THREADS=5"):
            with self.subTest(text):
                self.load(text)
                self.assert_has("broker", {"num.io.threads": 5})

    def test_whitespace_line_ends_and_a_byte_order_mark_change_nothing(self):
        self.load(PRODUCER)
        clean = self.settings
        for raw in (b"acks=1\nlinger.ms=5000 \n", b"acks=1\nlinger.ms=5000",
                    b"acks=1\r\nlinger.ms=5000\r\n", b"\xef\xbb\xbf acks=1\n\tlinger.ms=5000\n\n"):
            self.load(raw)
            self.assertEqual(self.settings, clean)

    def test_continued_lines_are_joined_and_their_credentials_dropped(self):
        self.load("sasl.jaas.config=a.Login required \\\n  username='ann' \\\n"
                  "  password='hunter2';\nlinger.\\\n  ms=7\n")
        self.assert_has("producer", {"linger.ms": 7})
        self.assertEqual(len(self.report["settings"]), 2)
        self.assertNotRegex(f"{self.report} {self.text} {self.settings}", "hunter2|'ann'")

    def test_a_trailing_comment_is_refused_as_by_kafka(self):
        self.assertRegex(self.refusal("log.dirs=/a\nnum.io.threads=8 # more\n"),
                         "file1:2: num.io.threads has a comment after it")

    def test_comments_in_other_scripts_and_encodings_are_passed_over(self):
        for encoding in ("utf-8", "gbk"):
            self.load("# 消息发送延迟\nlinger.ms=9\n".encode(encoding))
            self.assert_has("producer", {"linger.ms": 9})

    def test_a_placeholder_takes_its_default_and_says_so(self):
        for placeholder in ("${X:-20}", "${X:20}", "${X-20}", "${A:2${b:0}}", "${A:${b:20}}"):
            with self.subTest(placeholder):
                self.load(f"linger.ms={placeholder}\nbootstrap.servers=${{HOSTS}}\n"
                          "client.id=${A:tf-${b}}")
                self.assert_has("producer", {"linger.ms": 20})
                self.assertRegex(self.text, "file1:1: the default of a placeholder")

    def test_a_placeholder_without_a_default_is_named_and_can_be_given(self):
        for placeholder, name in (("${LINGER}", r"\$\{LINGER\}"), ("${A:1${b}}", r"\$\{b\}"),
                                  ("<linger>", "a placeholder"), ("{{ wait }}", "a placeholder")):
            with self.subTest(placeholder):
                text = f"acks=1\nlinger.ms={placeholder}"
                self.assertRegex(self.refusal(text),
                                 f"file1:2: linger.ms needs the value of {name}")
                self.load(text, given=("linger.ms=3",))
                self.assert_has("producer", {"linger.ms": 3})

    def test_a_helm_template_must_be_rendered(self):
        self.assertIn("helm template", self.refusal(
            "kind: Kafka\nspec:\n  kafka:\n    replicas: {{ .Values.replicas }}\n"))

    def test_retention_follows_kafkas_precedence(self):
        self.load("log.retention.hours=1\nlog.retention.minutes=2\nlog.retention.ms=3000\n")
        self.assert_has("topic", {"retention.ms": 3000})
        self.load("log.retention.minutes=2\nlog.retention.hours=1\n")
        self.assert_has("topic", {"retention.ms": 120000})

    def test_special_values_mean_what_they_do_to_kafka(self):
        self.load("""
            ProducerConfig values:
                acks = -1
                receive.buffer.bytes = -1
                client.id =
                transactional.id = null
                interceptor.classes = []
                partitioner.class = class org.apache.kafka.clients.producer.RoundRobinPartitioner
        """, """
            services:
              k:
                image: apache/kafka:3.9.0
                environment: {KAFKA_LOG_RETENTION_MS: "-1", KAFKA_NUM_IO_THREADS: "4"}
        """)
        self.assert_has("producer", {
            "acks": "all", "receive.buffer.bytes": -1,
            "partitioner.class": "org.apache.kafka.clients.producer.RoundRobinPartitioner"})
        self.assertNotIn("transactional.id", self.values("producer"))
        self.assert_has("broker", {"num.io.threads": 4})
        self.assert_has("topic", {"retention.ms": -1})

    def test_removed_settings_are_reported_and_the_run_goes_on(self):
        self.load("zookeeper.connect=zk:2181\nport=9092\nhost.name=k\n",
                  "acks=1\nblock.on.buffer.full=true\n")
        for name in ("zookeeper.connect", "port", "host.name", "block.on.buffer.full"):
            self.assertEqual(self.outcome(name)["status"], "removed")
        self.assert_runs()

    def test_a_setting_in_the_wrong_place_is_reported_and_not_applied(self):
        self.load(PRODUCER + "min.insync.replicas=2\n", """
            services:
              k: {image: apache/kafka, environment: [KAFKA_MAX_REQUEST_SIZE=5]}
        """)
        self.assertEqual(self.outcome("min.insync.replicas")["status"], "misplaced")
        self.assertEqual(self.outcome("max.request.size")["status"], "misplaced")
        self.assert_has("topic", {"min.insync.replicas": 1})
        self.assert_has("producer", {"max.request.size": 1048576})
        self.assertIn("file1:3: min.insync.replicas: it has no effect on producers",
                      self.screen("import", "file1"))

    def test_a_misspelt_name_gets_the_real_one(self):
        self.load(BROKER + "    message.max.byte=5\n",
                  "group.id=g\nmin.poll.records=5\nfetch-min-bytes=5\n")
        for typed, real in (("message.max.byte", "message.max.bytes"),
                            ("min.poll.records", "max.poll.records"),
                            ("fetch-min-bytes", "fetch.min.bytes")):
            self.assertEqual(self.outcome(typed)["status"], "not Kafka's")
            self.assertRegex(self.outcome(typed)["remark"], f"nearest is {real}$")

    def test_settings_that_are_invalid_together_get_kafkas_error(self):
        self.assertRegex(self.refusal("heartbeat.interval.ms=300\nsession.timeout.ms = 900\n"),
                         "file1:2: .*INVALID_SESSION_TIMEOUT")

    def test_the_mistakes_of_all_files_come_in_one_go_with_their_own_places(self):
        refusal = self.refusal("acks=2\nlinger.ms=soon\n", "just some words\n", """
            spring.kafka.consumer.max-poll-records=many
            spring.kafka.listener.concurrency=few
        """)
        self.assertEqual([line.split(": ")[1] for line in refusal.splitlines()],
                         ["file1:1", "file1:2", "file2", "file3:1", "file3:2"])


class PropertiesTest(ImportCase):
    def test_a_brokers_file_keeps_its_id_but_does_not_state_the_count(self):
        self.load(BROKER)
        self.assert_has("broker", {"ids": "7,8,9", "num.io.threads": 12, "disks.count": 2})
        self.assertLessEqual({"broker.count", "broker.cores", "broker.disks.throughput",
                              "producer.rate", "producer.record_size", "producer.keys",
                              "group.processing_time", "network.rtt"}, self.assumed())
        self.assertRegex(self.text, r"# rate = 1000; +# assumed")
        self.assertLessEqual({"cores", "rtt", "rate", "record_size", "processing_time"},
                             set(self.json("check", "out.cfg")["assumed"]))
        self.assert_runs()

    def test_it_is_referred_to_so_later_edits_count(self):
        for folder in ("conf", "plans"):
            (self.folder / folder).mkdir()
        self.write('conf/a "b".properties', PRODUCER)
        self.brokersim("import", 'conf/a "b".properties', "-o", "plans/out.cfg")
        self.write('conf/a "b".properties', "linger.ms=77\n")
        self.assertNotIn("linger", (self.folder / "plans/out.cfg").read_text())
        self.settings = self.json("check", "plans/out.cfg")["settings"]
        self.assert_has("producer", {"linger.ms": 77})

    def test_each_brokers_file_is_a_broker_and_a_controllers_is_none(self):
        self.load(*(f"node.id={id}\nprocess.roles={roles}\nbroker.rack=r{id}\n"
                    for id, roles in ((1, "controller"), (2, "broker"), (3, "broker"))))
        self.assertEqual([self.values("broker", name)["ids"] for name in self.entities("broker")],
                         ["2", "3"])
        self.assertNotIn("broker.count", self.assumed())
        self.assert_says("notes", "file1:1: .*a controller")

    def test_the_names_of_listeners_tell_which_connections_use_tls(self):
        mapped = ("listeners=IN://:1, OUT://:2,Q://:3\ncontroller.listener.names=Q\nnode.id=1\n"
                  "inter.broker.listener.name=IN\n"
                  "listener.security.protocol.map=IN:{}, OUT:{},Q:PLAINTEXT\n")
        logged = "KafkaConfig values:\n security.inter.broker.protocol = PLAINTEXT\n"
        for text, clients, followers in (
                (mapped.format("SSL", "SASL_SSL"), "true", "SSL"),
                (mapped.format("SASL_PLAINTEXT", "SSL"), "false", "PLAINTEXT"),
                (logged + mapped.format("SSL", "PLAINTEXT").replace("=", " = "), "false", "SSL"),
                ("listeners=SASL_SSL://:1\nnode.id=1\n", "true", "SSL")):
            with self.subTest(text):
                self.load(text)
                self.assert_has("broker", {"tls": clients,
                                           "security.inter.broker.protocol": followers})

    def test_a_file_for_any_client_serves_both(self):
        self.load("bootstrap.servers=k:9092\nsecurity.protocol=SSL\n", PRODUCER, "group.id=g\n")
        self.assert_has("producer", {"security.protocol": "SSL", "acks": 1})
        self.assert_has("group", {"security.protocol": "SSL"}, "g")

    def test_an_applications_own_keys_are_not_taken_for_a_scenarios(self):
        self.load("acks=1\ntopics=a\nrate=fast\ncount=0\nkafka_version=x\n",
                  *(f"kind: KafkaTopic\nmetadata: {{name: {name}}}" for name in "ab"))
        self.assert_has("producer", {"topics": "a,b", "rate": 1000, "count": 1})
        self.assertIn("a scenario already", self.refusal(self.text))

    def test_librdkafka_is_told_by_its_names(self):
        self.load("queue.buffering.max.ms=50\nacks=1\nmessage.max.bytes=2000000\n")
        self.assert_has("producer", {"client": "librdkafka", "linger.ms": 50})

    def test_files_within_a_config_map_are_cited_by_its_lines(self):
        self.load("""
            kind: ConfigMap
            data:
              _example: |
                linger.ms=1
              log4j.properties: |
                log4j.rootLogger=INFO
              a.properties: |
                # tuned
                num.io.threads=3
              b: |
                linger.ms=40
              start.sh: |
                retries=5
            ---
            kind: Secret
            stringData: {c: "max.poll.records=1"}
        """)
        self.assertEqual((self.entities("producer"), self.entities("group")), (["producer"], []))
        self.assert_has("producer", {"linger.ms": 40, "retries": 2147483647})
        self.assertRegex(self.text, r"num.io.threads = 3; +# file1:9\n")


class CommandLineTest(ImportCase):
    def test_what_is_assumed_can_be_given(self):
        self.load(BROKER, PRODUCER, given=(
            "rate=2MB/s", "record_size=200", "brokers.count=4", "brokers.machine=m5.2xlarge",
            "linger.ms=2", "events={ at = 7s; action = stop; broker = 10; }"))
        self.assert_has("broker", {"ids": "7,8,9,10", "machine": "m5.2xlarge"})
        self.assert_has("producer", {"linger.ms": 2})
        self.assertFalse({"producer.rate", "broker.cores", "broker.count"} & self.assumed())
        self.assertAlmostEqual(self.assert_runs()["offered_records_per_s"], 10000, delta=300)

    def test_nothing_is_overwritten_unasked(self):
        self.put(PRODUCER)
        self.write("imported.cfg", "mine")
        self.assertIn("--force", self.brokersim("import", "file1", status=2).stderr)
        self.brokersim("import", "file1", "-o", "file1", "--force", status=2)
        self.assertEqual((self.folder / "imported.cfg").read_text(), "mine")
        self.assertEqual((self.folder / "file1").read_text(), PRODUCER)

    def test_the_screen_counts_what_became_of_the_settings(self):
        self.put(PRODUCER + "client.id=a\nconnections.max.idle.ms=1\nfetch.min.bytes=1\nlingr=1\n")
        self.assertIn("2 settings applied, 1 not modelled, 1 irrelevant, 1 misplaced, 1 not K",
                      self.screen("import", "file1"))

    def test_users_names_stay_text(self):
        name = 'x\n"; seed = 9; # \x1b[2J'
        self.write(name, 'spring.kafka.consumer.group-id=a"; count = 50; #\\\\\n')
        self.screen("import", name)
        self.take(name)
        self.assert_has("group", {"group.id": 'a"; count = 50; #\\', "count": 1})
        self.assert_has("scenario", {"seed": 1})

    def test_a_large_yaml_file_is_known_by_a_key_after_its_first_line(self):
        self.load("---\nkind: KafkaTopic\nmetadata: {name: t}\nspec: {partitions: 7}\n"
                  + f"# {'x' * 98}\n" * 100000)
        self.assert_has("topic", {"partitions": 7})

    def test_no_file_is_read_past_a_limit(self):
        refusal = self.refusal("kind: KafkaNodePool\nspec: {roles: [broker], replicas: 2001}",
                               "Topic: t PartitionCount: 1 ReplicationFactor: 1\n")
        limit, rest = refusal.splitlines()
        self.assertIn("2000 brokers", limit)
        self.assertIn("there may be more", rest)

    def test_input_past_a_limit_is_refused(self):
        laughs = "".join(f"a{i}: &a{i} [{f'*a{i - 1},' * 10}]\n" for i in range(1, 12))
        self.write("env", "A=1\n" * 1000)
        base = "services:\n  a: {environment: [" + "A=1," * 1000 + "]}\n"
        self.write("long", "A=" + "x" * 100000)
        settings = "".join(f"  a.b{i}={',' * 9999}\n" for i in range(3))
        tenfold = "".join(f"a{i}: &a{i} [{f'*a{i - 1},' * 10}]\\n" for i in range(1, 6))
        for text, limit in (
                ("services:\n" + "".join(f"  s{i}: {{env_file: long}}\n" for i in range(200)),
                 "16 MiB"),
                ("kind: x\na: " + "{<<: " * 50 + str(dict.fromkeys(range(21000), 1)) + "}" * 50,
                 "1000000 values"),
                ("kind: ConfigMap\ndata:\n" + "".join(
                    f'  f{i}: "spring: &a0 x\\n{tenfold}"\n' for i in range(17)), "2000000 values"),
                (f"driverClass: kafka\nconsumerConfig: |\n{settings}---\n"
                 "partitionsPerTopic: 1\nsubscriptionsPerTopic: 100\n", "2000000 values that"),
                ("kind: x\na: " + "[" * 100000, "64 levels"),
                ("kind: x\na0: &a0 x\n" + laughs, "2000000 values"),
                (base + "".join(f"  s{i}: {{extends: a}}\n" for i in range(1000)),
                 "1000000 values"),
                ("services:\n" + "".join(f"  s{i}: {{env_file: env}}\n" for i in range(1000)),
                 "1000000 values"),
                (base + "".join(f"  s{i}: x\n" for i in range(2000)), "2000 services"),
                ("services:\n  a: {extends: b}\n  b: {extends: a}\n", "16 services"),
                ("kind: KafkaNodePool\nspec: {roles: [broker], replicas: 999999999}",
                 "2000 brokers"),
                ("".join(f"Topic: {name} PartitionCount: 600000 ReplicationFactor: 1\n"
                         for name in "aab"), "1000000 partitions"),
                (json.dumps({"brokers": [{"broker": i, "logDirs": []} for i in range(2001)]}),
                 "2000 brokers"),
                ('{"brokers":[{"broker":1,"logDirs":[{"partitions":['
                 + "".join(f'{{"partition": "t{i}-0"}},' for i in range(100001)) + "]}]}]}",
                 "100000 topics"),
                ('{"brokers":[{"broker":1,"logDirs":[{"partitions":'
                 '[{"partition":"t-2000000000"}]}]}]}', "1000000 partitions")):
            self.assertRegex(self.refusal(text), f"file1:\\d+: .*over the limit of .*{limit}")
        self.assertIn("2000000 lines", self.refusal(b"\n" * 2000001))
        self.assertIn("%TAG directives", self.refusal("%TAG ! x\n" * 300 + "---\nkind: x\n"))

    def test_a_file_of_too_many_bytes_is_refused_before_any_other_is_read(self):
        with open(self.folder / "huge", "wb") as huge:
            huge.truncate(129 << 20)
        self.assertRegex(self.brokersim("import", "missing", "huge", status=2).stderr,
                         "^.*huge is over the limit of 128 MiB.*\n$")

    def test_a_printout_with_too_much_in_it_is_refused(self):
        block, topic = "ProducerConfig values:\n", "Topic: t PartitionCount: 1 ReplicationFactor: 1"
        outline = '{"brokers":[{"broker":1,"logDirs":[],"more":%s}]}'
        for text, limit in (
                (block + "\n" * 4_000_000, "4000000 lines"),
                (block[:-1] + " = " + "\\n" * 4_000_001, "4000000 lines"),
                (block * 250_001, "250000 blocks"),
                (f"{topic} Configs: " + "a=1," * 1_000_001, "1000000 settings and rows"),
                (("Topic: t Partition: 0 Replicas: 1" + ",1" * 999 + "\n") * 5001,
                 "5000000 replicas"),
                (outline % ([[]] * 500_000), "1000000 values"),
                ("".join(f"{block}client.id = p{i}\nbatch.size = {i}\n"
                         + "".join(f"a.b{k} = 1\n" for k in range(500)) for i in range(500)),
                 "250000 settings of")):
            self.assertRegex(self.refusal(text.encode()), f"file1.*over the limit of {limit}")

    def test_no_scenario_is_written_that_is_too_large_to_run(self):
        self.assertIn("over the limit of 16 MiB for the scenario", self.refusal("".join(
            f"ProducerConfig values:\nclient.id = p{i}\ntransactional.id = {i}{'x' * 60_000}\n"
            for i in range(290))))
