"""Compose, Strimzi, Spring Boot and the OpenMessaging Benchmark."""
from importing import ImportCase


def service(image: str, *lines: str) -> str:
    return "".join(f"{line}\n" for line in ("services:", "  k:", f"    image: {image}",
                                            *(f"    {line}" for line in lines)))


class ComposeTest(ImportCase):
    def test_brokers_are_found_among_services_and_share_an_entry(self):
        self.load("""
            x-common: &common
              KAFKA_PROCESS_ROLES: broker
              KAFKA_NUM_IO_THREADS: ${THREADS:-6}
              KAFKA_LOG4J_LOGGERS: kafka=INFO
              KAFKA_HEAP_OPTS: -Xms1g -Xmx2g
              KAFKA_LISTENER_NAME_A___B__C_SASL_ENABLED_MECHANISMS: PLAIN
            x-node: &node
              image: confluentinc/cp-kafka:7.6.1
              deploy: {resources: {limits: {cpus: "1.5", memory: 8G}}}
            services:
              ui: {image: provectuslabs/kafka-ui, environment: {KAFKA_CLUSTERS_0_NAME: x}}
              setup: {image: "confluentinc/cp-kafka:7.6.1", command: kafka-topics --list}
              quorum:
                <<: *node
                environment: {<<: *common, KAFKA_NODE_ID: 1, KAFKA_PROCESS_ROLES: controller}
              a:
                <<: *node
                environment:
                  <<: *common
                  KAFKA_NODE_ID: 11
                  KAFKA_BROKER_RACK: east
                  KAFKA_LISTENERS: A://a:1
              b:
                <<: *node
                environment:
                  KAFKA_NODE_ID: 12
                  KAFKA_BROKER_RACK: west
                  KAFKA_LISTENERS: A://b:2
                  KAFKA_NUM_REPLICA_FETCHER: 4
                  <<: [*common]
        """)
        self.assertEqual(self.entities("broker"), ["broker"])
        self.assert_has("broker", {"ids": "11,12", "zones": "east,west", "num.io.threads": 6,
                                   "cores": 2, "memory": "8GiB", "heap": "2GiB"})
        self.assert_has("scenario", {"kafka_version": "3.6"})
        self.assertEqual([row["name"] for row in self.report["settings"]
                          if row["status"] == "not Kafka's"], ["num.replica.fetcher"])
        self.outcome("listener.name.a-b_c.sasl.enabled.mechanisms")
        self.assert_runs()

    def test_the_tag_is_the_vendors_version(self):
        for image, version in (("apache/kafka:4.0.1", "4.0"), ("bitnami/kafka:3", "3.9"),
                               ("confluentinc/cp-server:8.1.0", "4.1"),
                               ("confluentinc/cp-kafka:6.2.15", "2.8"),
                               ("confluentinc/cp-kafka:5.5.0", "2.6"),
                               ("registry:5000/wurstmeister/kafka:2.13-2.7.1", "2.7")):
            self.load(service(image))
            self.assert_has("scenario", {"kafka_version": version})
        self.load(service("apache/kafka:latest"))
        self.assertIn("scenario.kafka_version", self.assumed())

    def test_bitnami_passes_on_only_its_own_prefix(self):
        self.load(service("bitnami/kafka:3.7", "environment:", "- KAFKA_CFG_NODE_ID=0",
                          "- KAFKA_CFG_NUM_IO_THREADS=5", "- KAFKA_NUM_NETWORK_THREADS=9"))
        self.assert_has("broker", {"ids": 0, "num.io.threads": 5, "num.network.threads": 3})
        self.assertEqual(self.outcome("KAFKA_NUM_NETWORK_THREADS")["status"], "misplaced")

    def test_env_files_and_later_files_count_in_composes_order(self):
        self.write(".env", "TAG=3.8.0\n")
        self.write("k.env", "# mine\nexport KAFKA_NUM_IO_THREADS='2'\nKAFKA_NUM_PARTITIONS=4 # a\n"
                            "KAFKA_NUM_NETWORK_THREADS=1\n")
        self.load(service("apache/kafka:${TAG}", "env_file: [k.env, gone.env]",
                          "environment: {KAFKA_NUM_NETWORK_THREADS: 5}"),
                  "services:\n  k:\n    environment: {KAFKA_NUM_IO_THREADS: 7}\n")
        self.assert_has("broker", {"count": 1, "num.io.threads": 7, "num.network.threads": 5})
        self.assert_has("topic", {"partitions": 4})
        self.assert_says("notes", "k.env:3: .*assumed to have this many partitions")
        self.assert_has("scenario", {"kafka_version": "3.8"})
        self.assert_says("warnings", "env_file is missing")

    def test_an_image_has_defaults_of_its_own(self):
        advertised = "environment: {KAFKA_ADVERTISED_LISTENERS: 'A://k:1,B://${HOST}:2'}"
        self.load(service("confluentinc/cp-kafka:7.8.0", "scale: 3", advertised))
        self.assertEqual(self.values("broker")["listeners"].count("://"), 2)
        self.assert_has("broker", {"heap": "1GiB", "offsets.topic.replication.factor": 3})
        self.load(service("bitnami/kafka:2", "scale: 3", "mem_limit: 1g"))
        self.assert_has("broker", {"heap": "256MiB", "offsets.topic.replication.factor": 1})
        self.load(service("bitnami/kafka:2", "scale: 3", "environment:",
                          "- KAFKA_CFG_OFFSETS_TOPIC_REPLICATION_FACTOR=2"))
        self.assert_has("broker", {"offsets.topic.replication.factor": 2})

    def test_a_later_file_overrides_every_replica(self):
        self.load("services:\n  k: {image: apache/kafka, scale: 3}\n",
                  "services:\n  k: {cpus: 5, scale: 4}\n")
        self.assert_has("broker", {"count": 3, "cores": 5})
        self.assert_says("warnings", "file2:2: a later file's count of replicas is not read")

    def test_no_byte_of_a_letter_ends_a_line(self):
        self.write("env", "KAFKA_BROKER_RACK=Åre # north\n")
        self.load("# Å{{ .Values.x }}\nservices:\n  k: {image: apache/kafka, env_file: env}\n")
        self.assertIn('broker.rack = "Åre";', self.text)

    def test_a_service_has_what_it_extends(self):
        (self.folder / "common").mkdir()
        self.write("common/k.env", "KAFKA_NUM_REPLICA_FETCHERS=2\nKAFKA_NUM_NETWORK_THREADS=1\n")
        self.write("common/base.yml", service(
            "apache/kafka:3.8.0", "cpus: 2", "env_file: k.env",
            "environment: [KAFKA_NUM_IO_THREADS=4, KAFKA_NUM_NETWORK_THREADS=5]"))
        self.load("""
            services:
              a: {extends: {file: common/base.yml, service: k}}
              b: {extends: a, cpus: 3, environment: {KAFKA_NUM_IO_THREADS: 6}}
              c: {extends: {file: gone.yml, service: k}}
        """)
        shared = {"num.network.threads": 5, "num.replica.fetchers": 2}
        self.assert_has("broker", shared | {"cores": 2, "num.io.threads": 4}, "a")
        self.assert_has("broker", shared | {"cores": 3, "num.io.threads": 6}, "b")
        self.assert_has("scenario", {"kafka_version": "3.8"})
        self.assertRegex(self.text, r"num.io.threads = 4; +# common/base.yml:6\n")
        self.assert_says("warnings", "file1:4: the service that this extends is missing")

    def test_a_service_with_a_profile_starts_only_under_it(self):
        spare = service("apache/kafka", "profiles: [spare]")
        self.load(spare + "  always: {image: apache/kafka}\n")
        self.assert_has("broker", {"count": 1})
        self.assert_says("notes", "file1:2: .*--profile")
        self.take("file1", "--profile", "spare")
        self.assert_has("broker", {"count": 2})
        self.assertIn("choose with --profile", self.refusal(spare))
        self.write(".env", "COMPOSE_PROFILES=other,spare\n")
        self.load(spare)

    def test_settings_that_it_cannot_see_get_a_warning(self):
        self.load(service("apache/kafka", "environment: [KAFKA_NODE_ID=1]",
                          "command: [start, --override, num.io.threads=1]",
                          "volumes: ['./a:/mnt/shared/config']") + "include: [more.yml]\n")
        self.assertEqual([warning.split(": ")[0] for warning in self.report["warnings"]],
                         ["file1:7", "file1:5", "file1:6"])

    def test_bad_yaml_is_refused_with_its_line(self):
        self.assertIn("file1:3: this is not valid YAML", self.refusal("services:\n  a: b\n c: d\n"))


CLUSTER = """
    apiVersion: kafka.strimzi.io/v1beta2
    kind: Kafka
    metadata: {name: shop}
    spec:
      kafka:
        version: 3.9.0
        replicas: 5
        rack: {topologyKey: topology.kubernetes.io/zone}
        listeners: [{name: tls, port: 9093, tls: true}]
        resources: {requests: {cpu: 1, memory: 4Gi}, limits: {cpu: 4000m, memory: 16Gi}}
        storage: {type: persistent-claim, size: 500G}
        config: {min.insync.replicas: "2", default.replication.factor: 3}
"""
POOLS = """
    kind: KafkaNodePool
    metadata: {name: quorum, labels: {strimzi.io/cluster: shop}}
    spec: {replicas: 3, roles: [controller]}
    ---
    kind: KafkaNodePool
    metadata: {name: data, labels: {strimzi.io/cluster: shop}}
    spec:
      replicas: 4
      roles: [broker]
      jvmOptions: {-Xmx: 3072m}
      storage: {type: jbod, volumes: [{id: 0, size: 1Ti}, {id: 1, size: 100Gi}]}
    ---
    kind: KafkaTopic
    metadata: {name: my-topic}
    spec:
      topicName: My_Topic
      partitions: 6
      config: {retention.ms: 7200000, cleanup.policy: [compact, delete]}
"""


class StrimziTest(ImportCase):
    def test_an_older_file_has_all_in_spec_kafka(self):
        self.load(CLUSTER)
        self.assert_has("broker", {
            "ids": "0,1,2,3,4", "cores": 4, "memory": "16GiB", "heap": "5GiB", "tls": "true",
            "disks.capacity": "500GB", "zones": "a,b,c", "security.inter.broker.protocol": "SSL"})
        self.assertIn("broker.zones", self.assumed())
        self.assert_has("topic", {"min.insync.replicas": 2, "replication_factor": 3})

    def test_the_last_of_a_name_wins_and_then_the_first_merge(self):
        self.load("""
            kind: KafkaTopic
            metadata: {name: t}
            a: &a {retention.ms: 1000, segment.ms: 1000}
            b: &b {retention.ms: 2000, segment.ms: 2000, retention.bytes: 2000}
            spec:
              partitions: 2
              config: {<<: *a, retention.ms: 3000, <<: *b, retention.ms: 4000}
              other: {partitions: 3}
              partitions: 4
              more: {partitions: 5}
        """)
        self.assert_has("topic", {"partitions": 4, "retention.ms": 4000, "segment.ms": 1000,
                                  "retention.bytes": 2000})

    def test_pools_of_brokers_give_the_count_and_the_disks(self):
        self.load(POOLS, CLUSTER)
        self.assert_has("broker", {"count": 4, "disks.count": 2, "disks.capacity": "100GiB",
                                   "heap": "3GiB", "cores": 4})
        self.assert_has("topic", {"partitions": 6, "replication_factor": 3, "retention.ms": 7200000,
                                  "cleanup.policy": "compact,delete"}, "My_Topic")
        self.assertEqual(self.report["warnings"], [])
        self.assertEqual(self.assert_runs()["records_failed"], 0)

    def test_pods_and_quotas_that_are_not_read_get_a_warning(self):
        self.load(CLUSTER + """
    ---
    kind: KafkaUser
    spec: {quotas: {producerByteRate: 1000}}
    ---
    kind: StatefulSet
    spec: {template: {spec: {containers: [{image: "bitnami/kafka:3"}]}}}
""")
        self.assert_says("warnings", "(?s)file1:16: these quotas.*file1:19: a StatefulSet")

    def test_two_clusters_are_not_mixed(self):
        self.assertIn("one at a time", self.refusal(CLUSTER, CLUSTER.replace("shop", "bank")))


PROFILES = """
    spring:
      application.name: shop
      profiles.active: ${PROFILE:dev}
      kafka.producer.retries: 1
    ---
    spring:
      config.activate.on-profile: dev
      kafka.producer.retries: 2
    ---
    spring:
      config.activate.on-profile: "prod & !dev"
      kafka.producer.retries: 3
"""


class SpringTest(ImportCase):
    def test_keys_are_nested_renamed_and_converted(self):
        self.load("""
            app: {wait: 20ms}
            spring:
              kafka:
                properties: {request.timeout.ms: 40000, linger.ms: 1}
                template.default-topic: orders
                producer:
                  bufferMemory: 32MB
                  batch_size: 64KB
                  properties:
                    linger:
                      ms: 25
                    "[max.block.ms]": 500
                consumer:
                  group-id: billing
                  fetch-min-size: 1KB
                  fetch-max-wait: ${app.wait}
                  heartbeat-interval: PT2S
                  isolation-level: READ_COMMITTED
                listener: {concurrency: 3}
        """)
        self.assert_has("producer", {"buffer.memory": 32 << 20, "batch.size": 65536,
                                     "linger.ms": 25, "max.block.ms": 500,
                                     "request.timeout.ms": 40000})
        self.assert_has("group", {
            "count": 3, "fetch.min.bytes": 1024, "fetch.max.wait.ms": 20, "commit": "sync",
            "heartbeat.interval.ms": 2000, "isolation.level": "read_committed"}, "billing")
        self.assertEqual(self.entities("topic"), ["orders"])
        self.assert_runs()

    def test_a_producer_keeps_to_its_default_topic(self):
        self.load("spring.kafka.template.default-topic=b\n", "".join(
            f"Topic: {name} PartitionCount: {count} ReplicationFactor: 1\n"
            for name, count in (("a", 1), ("b", 2))))
        self.assert_has("producer", {"topics": "b"})
        self.load("spring.kafka.template.default-topic=${TOPIC}\n")
        self.assert_says("warnings", "file1:1: default-topic is left out")

    def test_a_key_may_be_in_brackets_as_spring_advises(self):
        self.load("""
            spring:
              kafka:
                producer:
                  properties[linger.ms]: 7
                  properties.[max.request.size]: 2000000
                  properties:
                    "[batch.size]": 999
        """)
        self.assert_has("producer", {"linger.ms": 7, "max.request.size": 2000000,
                                     "batch.size": 999})

    def test_only_what_is_under_properties_reaches_the_client(self):
        self.load("""
            spring.kafka.producer.linger-ms=100
            spring.kafka.producer.properties[batch.size]=999
            spring.kafka.producer.batch-size=111
            spring.kafka.producer.ack=1
        """)
        self.assert_has("producer", {"linger.ms": 5, "batch.size": 999})
        self.assertRegex(self.outcome("spring.kafka.producer.linger-ms")["remark"],
                         "never reaches the client; write properties.linger.ms")
        self.assertRegex(self.outcome("spring.kafka.producer.ack")["remark"], "nearest is acks")

    def test_the_active_profile_counts(self):
        self.load(PROFILES)
        self.assert_has("producer", {"retries": 2}, "shop")
        self.assert_says("notes", "file1:11: .*--profile")
        self.take("file1", "--profile", "prod")
        self.assert_has("producer", {"retries": 3})
        self.load("spring.kafka.producer.retries=1\n#---\nspring.config.activate.on-profile=x\n"
                  "spring.kafka.producer.retries=4\n")
        self.assert_has("producer", {"retries": 1})
        self.load("spring.config.activate.on-profile=x\nspring.kafka.producer.retries=4\n")
        self.assert_says("warnings", "no spring.kafka setting is in effect")

    def test_a_profiles_file_wins_and_another_application_is_another_client(self):
        self.write("application-big.yml", "spring.kafka.producer.retries: 9 # many\n")
        self.take("application-big.yml", *self.put(
            PROFILES, "spring.application.name=bank\nspring.kafka.producer.retries=5\n"))
        self.assert_has("producer", {"retries": 9}, "shop")
        self.assert_has("producer", {"retries": 5}, "bank")


WORKLOAD = """
    topics: 2
    partitionsPerTopic: 8
    messageSize: "200"
    keyDistributor: RANDOM_NANO
    subscriptionsPerTopic: 2
    consumerPerSubscription: 3
    producersPerTopic: 2
    producerRate: 4000
    consumerBacklogSizeGB: 0
    testDurationMinutes: 5
"""
DRIVER = """
    driverClass: io.openmessaging.benchmark.driver.kafka.KafkaBenchmarkDriver
    replicationFactor: 2
    topicConfig: |
      min.insync.replicas=2
    commonConfig: |
      request.timeout.ms=9000
    producerConfig: |
      linger.ms=1
    consumerConfig: |
      max.partition.fetch.bytes=10485760
      enable.auto.commit=false
"""


class BenchmarkTest(ImportCase):
    def test_a_workload_and_a_driver_state_the_traffic(self):
        self.load(DRIVER, WORKLOAD)
        self.assert_has("scenario", {"duration": "360s", "warmup": "60s"})
        self.assert_has("topic", {"count": 2, "partitions": 8, "replication_factor": 2,
                                  "min.insync.replicas": 2})
        self.assert_has("producer", {"count": 4, "linger.ms": 1, "request.timeout.ms": 9000,
                                     "keys": "uniform"})
        self.assert_has("group", {"count": 6, "max.partition.fetch.bytes": 10485760,
                                  "commit": "async"}, "sub-001")
        self.assertRegex(self.text, r"linger.ms = 1; +# file1:8\n")
        self.assertFalse({"producer.rate", "producer.record_size"} & self.assumed())
        cluster = self.assert_runs("duration=12s", "warmup=9s")
        self.assertAlmostEqual(cluster["offered_records_per_s"], 4000, delta=10)
        self.assertAlmostEqual(cluster["consumed_records_per_s"], 8000, delta=100)

    def test_no_rate_is_the_highest_and_a_backlog_is_over_all_subscriptions(self):
        self.load(WORKLOAD.replace("4000", "0").replace("GB: 0", "GB: 8"))
        self.assert_has("producer", {"rate": "max"})
        self.assertIn('backlog = "2GiB"', self.text)
