"""How long it takes to refuse input that is large, and passes a limit only at its end."""

import random
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from cases import ROOT, Bench, CaseFailed, Figure
from imports import description

CLUSTER = "topics = { name = t; }; producers = { rate = 1; record_size = 1; };"
CHECK = "check input"
IMPORT = "import input -o out.cfg"
CALIBRATE = "calibrate cluster.cfg input"
RATES = "check cluster.cfg --set rate={shape=csv;file=input;}"
PLAN = "check cluster.cfg --set events=({at=1s;action=reassign;plan=input;})"
TOPIC_SETTINGS = """retention.ms retention.bytes segment.bytes segment.ms flush.ms flush.messages
    max.message.bytes index.interval.bytes delete.retention.ms file.delete.delay.ms
    segment.index.bytes segment.jitter.ms min.compaction.lag.ms max.compaction.lag.ms
    local.retention.ms local.retention.bytes""".split()
PROGRESS = ("25000 records sent, 5000.0 records/sec (0.48 MB/sec), 2.1 ms avg latency, "
            "9.0 ms max latency")
PERF_TEST = "$ kafka-producer-perf-test.sh --topic t --record-size 100 --throughput 5000"
TOTAL = f"{PROGRESS}, 2 ms 50th, 3 ms 95th, 4 ms 99th.\n"
STRIMZI_TOPIC = ("---\napiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata:\n"
                 "  name: t@\nspec:\n  partitions: 12\n  replicas: 3\n")
STEPS = "800 million steps"
SHARED = "2000000 values that"


def each(template: str, values: int | Iterable[object], between: str = "") -> str:
    """The template for each value, or each number below a count, with that in place of its @."""
    return between.join(template.replace("@", str(value))
                        for value in (range(values) if isinstance(values, int) else values))


def producer_block() -> str:
    """As a real client logged it, with @ for its client.id."""
    log = (ROOT / "tests/cli/imports/kafka-3.9/producer.log").read_text()
    block = log[log.index("ProducerConfig values:"):].split("\n\n")[0]
    return block.replace("client.id = web", "client.id = web-@") + "\n"


def producers(count: int) -> str:
    """Each is set up in its own way."""
    return each("ProducerConfig values:\n\tclient.id = p@\n\tbatch.size = 1@\n", count)


def unlike_topics(count: int) -> str:
    return each("Topic: t@ PartitionCount: 1 ReplicationFactor: 1 Configs: retention.ms=1@\n",
                count)


def broker_service(*lines: str) -> str:
    return "services:\n  base:\n    image: apache/kafka\n" + each("    @\n", lines)


def in_any_order(items: list[str]) -> list[str]:
    return random.Random(1).sample(items, len(items))


def log_dirs(brokers: int, topics: int, per_topic: int) -> str:
    """A broker lists its replicas in the order of a hash table."""
    replica = '{"partition":"t%d-%d","size":100,"offsetLag":0,"isFuture":false}'
    share = topics // brokers
    return '{"brokers":[' + ",".join(
        f'{{"broker":{broker},"logDirs":[{{"logDir":"/data","partitions":['
        + ",".join(in_any_order([replica % (broker * share + i // per_topic, i % per_topic)
                                 for i in range(share * per_topic)])) + "]}]}"
        for broker in range(brokers)) + "]}"


def minutes(count: int, form: str) -> list[str]:
    return [f"{datetime(2025, 3, 1) + timedelta(minutes=i):{form}}" for i in range(count)]


def panel(columns: int, rows: int) -> str:
    return ("Time" + each(',"MessagesInPerSec topic=t@"', columns) + "\n"
            + each("@" + ",12.345" * columns + "\n", minutes(rows, "%F %T")))


@dataclass(frozen=True)
class Refusal:
    """The command runs beside cluster.cfg and a file named `input`, which has the text."""

    what: str
    limit: str  # as the message words it
    command: str
    text: Callable[[], str]
    other_files: dict[str, Callable[[], str]] = field(default_factory=dict)  # by name


REFUSALS = [
    Refusal("values of a scenario", "2000000 values", CHECK, lambda: f"a = [{'1,' * 8_000_000}];"),
    Refusal("events", "20000 entries", CHECK, lambda: (
        CLUSTER + "events = (" + "{at=1s;action=stop;broker=1;}," * 480_000 + ");")),
    Refusal("requirements", "1000 requirements", CHECK,
            lambda: CLUSTER + "require = [" + "'a<1',\n" * 1_900_000 + "];"),
    Refusal("steps of a rate", "50000 points", CHECK, lambda: (
        CLUSTER + "producers.rate = { shape = steps; steps = (" + each("{at=@s;rate=5;},", 640_000)
        + "); };")),
    Refusal("partitions, with their assignment", "at most 1000000", CHECK, lambda: (
        CLUSTER + "topics.partitions = 1000001; topics.assignment = (" + "[1,2,3]," * 490_000
        + ");")),
    Refusal("clients, in as many entries as may be", "100000 clients", CHECK, lambda: (
        "topics = { name = t; }; producers = (" + each(
            "{ name = p@; count = 6; rate = 1; record_size = 1; acks = 1; linger.ms = 1; "
            "batch.size = 100; buffer.memory = 1000000; retries = 1; client.id = a; "
            "compression.type = none; enable.idempotence = false; },\n", 20_000) + ");")),
    Refusal("brokers, after a text of secrets", "at most 2000", CHECK,
            lambda: f'description = "{"a://u:p@h " * 1_500_000}"; brokers.count = 2001;'),
    Refusal("bytes of a log", "128 MiB", IMPORT, lambda: each(producer_block(), 40_000)),
    Refusal("producers in a log", "20000 producers", IMPORT,
            lambda: each(producer_block(), 20_001)),
    Refusal("producers in a log, with restarts", "20000 producers", IMPORT,
            lambda: each(producer_block(), [*range(16_000), *range(20_001)])),
    Refusal("producers in a log of JSON", "20000 producers", IMPORT, lambda: each(
        producer_block().replace("\n", "\\n").replace("\t", "\\t") + "\n", 20_001)),
    Refusal("producers, after containers and empty blocks", "20000 producers", IMPORT, lambda: (
        each("c@ | x\n", 2_000_000) + "ProducerConfig values:\n" * 200_000 + producers(20_001))),
    Refusal("producers, after long blocks and lists", "20000 producers", IMPORT, lambda: (
        ("ProducerConfig values:\n" + each("a.b@ = 1\n", 990)) * 2000
        + each("a.b = [@" + ", a" * 20_000 + "]\n", 250) + producers(20_001))),
    Refusal("topics that every producer writes", SHARED, IMPORT,
            lambda: unlike_topics(10_000) + producers(10_000)),
    Refusal("the same, with quotas", SHARED, IMPORT, lambda: (
        unlike_topics(10_000) + producers(10_000)
        + each("Quota configs for client-id 'p@' are producer_byte_rate=1000\n", 100_000))),
    Refusal("topics that differ", "20000 topics", IMPORT, lambda: unlike_topics(100_000)),
    Refusal("settings that every group takes", SHARED, IMPORT, lambda: (
        "partitionsPerTopic: 1\nsubscriptionsPerTopic: 20000\n---\n"
        "driverClass: kafka\nconsumerConfig: |\n" + each("  a.b@=1\n", 990))),
    Refusal("groups of many workloads", SHARED, IMPORT,
            lambda: "---\npartitionsPerTopic: 1\nsubscriptionsPerTopic: 20000\n" * 10_000),
    Refusal("partitions of kafka-topics", "1000000 partitions", IMPORT,
            lambda: description(1_001_000, 1000)),
    Refusal("topics of kafka-topics", "100000 topics", IMPORT, lambda: description(900_009, 9)),
    Refusal("topics of kafka-configs", "100000 topics", IMPORT, lambda: each(
        "All configs for topic t@ are:\n"
        + each("  @=1000000 sensitive=false synonyms={STATIC_BROKER_CONFIG:log.@=1000000}\n",
               TOPIC_SETTINGS[:4])
        + each("  @=1000000 sensitive=false synonyms={}\n", TOPIC_SETTINGS[4:]), 100_001)),
    Refusal("overrides of kafka-configs", "100000 topics", IMPORT, lambda: each(
        "Dynamic configs for topic t@ are:\n"
        + each("  @=1000000 sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:@=1000000}\n",
               TOPIC_SETTINGS[:9]), 100_001)),
    Refusal("groups of kafka-consumer-groups", "20000 consumers", IMPORT, lambda: each(
        "\nGROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n"
        + each("g# t @ 100 200 100 consumer-g#-@-6f1c1a3e-5f0e-4b0e-9a55 /10.0.0.1 consumer-@\n",
               49).replace("#", "@"), 20_001)),
    Refusal("topics of kafka-log-dirs", "100000 topics", IMPORT, lambda: log_dirs(1, 100_001, 7)),
    Refusal("replicas of kafka-log-dirs", "1500000 sizes", IMPORT,
            lambda: each(log_dirs(10, 10_000, 76) + "\n", 2)),
    Refusal("topics of Strimzi", "100000 topics", IMPORT, lambda: each(
        "---\nkind: KafkaTopic\nmetadata:\n  name: t@\nspec: {}\n", 100_001)),
    Refusal("values of YAML", "2000000 values", IMPORT,
            lambda: each(STRIMZI_TOPIC + "  config: {a: 1, b: 1, c: 1}\n", 91_000)),
    Refusal("levels of YAML", "64 levels", IMPORT,
            lambda: "services:\n" + each("  s@:\n    image: kafka\n", 490_000) + "x: " + "[" * 65),
    Refusal("values of YAML, merged within merges", "1000000 values", IMPORT, lambda: (
        "kind: x\na: " + "{<<: " * 60 + "{" + each("k@: 1", 300_000, ", ") + "}" * 61)),
    Refusal("values of YAML within a ConfigMap", "2000000 values", IMPORT, lambda: (
        "kind: ConfigMap\ndata:\n" + each(
            "  f@.yml: |\n    spring: &a [" + "1," * 500 + "]\n    b: [" + "*a," * 500 + "]\n",
            1000))),
    Refusal("values of Compose", "1000000 values", IMPORT, lambda: (
        broker_service("environment:", each("  KAFKA_@: 1", 600, "\n    "))
        + each("  s@:\n    extends: base\n", 1900))),
    Refusal("volumes of Compose", "1000000 values", IMPORT, lambda: (
        broker_service("volumes: [" + each("v@", 400_000, ",") + "]")
        + each("  s@:\n    extends: base\n", 1900))),
    Refusal("bytes of an env_file", "16 MiB", IMPORT,
            lambda: "services:\n" + each("  s@:\n    env_file: other\n", 2000),
            {"other": lambda: "A=" + "x" * 8_000_000}),
    Refusal("placeholders of Compose", SHARED, IMPORT,
            lambda: broker_service("environment: [" + "KAFKA_A=$A," * 100_000 + "]"),
            {".env": lambda: "A=" + "x" * 8_000_000}),
    Refusal("replicas of Compose", SHARED, IMPORT, lambda: broker_service(
        "scale: 2000", "environment:", "  KAFKA_LISTENERS: " + "a," * 4_000_000)),
    Refusal("brokers of Compose, in many documents", "2000 brokers", IMPORT,
            lambda: each("---\nservices:\n  s@:\n    image: apache/kafka\n", 2001),
            {".env": lambda: each("A@=1\n", 200_000)}),
    Refusal("brokers of Compose", "2000 brokers", IMPORT, lambda: "services:\n" + each(
        "  s@:\n    image: apache/kafka\n    scale: 2\n    environment:\n"
        + each("      KAFKA_SETTING_@: 1\n", 200), 1001)),
    Refusal("settings of Spring's YAML", "1000 settings", IMPORT,
            lambda: "spring:\n  kafka:\n    properties:\n" + each("      a.b@: 1\n", 850_000)),
    Refusal("settings of Spring's properties", "1000 settings", IMPORT, lambda: each(
        each("spring.kafka.properties.a.b@=1\n", 1000) + "#---\n", 480)),
    Refusal("applications of Spring", "20000 producers", IMPORT, lambda: each(
        "#---\nspring.application.name=a@\n" + each("spring.kafka.producer.x@=1\n", 10), 20_001)),
    Refusal("keys of a ConfigMap", "1000 keys", IMPORT,
            lambda: "kind: ConfigMap\ndata:\n" + each("  a.b@: 1\n", 990_000)),
    Refusal("properties", "1000 properties", IMPORT,
            lambda: "# note\n" * 1_990_000 + each("a.b@=1\n", 1001)),
    Refusal("lines of properties", "2000000 lines", IMPORT, lambda: "\n" * 3_900_000),
    Refusal("values of a plan", "2000000 values", PLAN, lambda: '{"partitions":[' + each(
        '{"topic":"t","partition":@,"replicas":[1,2,3]}', 290_000, ",") + "]}"),
    Refusal("points of a rate", "50000 points", RATES,
            lambda: "Time,Rate\n" + each("@,5000\n", minutes(50_001, "%d/%m/%Y %H:%M"))),
    Refusal("points of a rate, after gaps", "50000 points", RATES, lambda: (
        "Time,Rate\n" + each("@,\n", minutes(700_000, "%F %T"))
        + each("@,5000\n", range(2_000_000_000, 2_000_050_001)))),
    Refusal("columns of a dashboard", "limit of 2000", CALIBRATE, lambda: panel(2001, 1100)),
    Refusal("cells of a dashboard's last row", "limit of 2000", CALIBRATE,
            lambda: panel(1999, 1100) + "2026-01-01 00:00:00" + ",1" * 2001),
    Refusal("cells of a dashboard, after short rows", "limit of 2000", CALIBRATE, lambda: (
        "Time" + each(",c@", 1990) + ",MessagesInPerSec\n" + each("@\n", 1_000_000)
        + "1" + ",1" * 2001)),
    Refusal("titles of a dashboard", "100 lines", CALIBRATE,
            lambda: ("Time" + each(",c@", 490) + "\n") * 101),
    Refusal("values of a benchmark's result", "2000000 values", CALIBRATE,
            lambda: '{"publishRate":[' + each("5000.1", 2_000_001, ",") + "]}"),
    Refusal("runs of perf-test", "100 runs", CALIBRATE,
            lambda: (f"{PERF_TEST}\n" + f"{PROGRESS}.\n" * 1700 + TOTAL) * 101),
    Refusal("runs of perf-test, after other lines", "100 runs", CALIBRATE, lambda: (
        "x\n" * 1_900_000 + ("kafka-topics" * 5000 + " x --a\n") * 20
        + f"{PERF_TEST}\n{TOTAL}" * 101)),
    Refusal("runs of perf-test that share a faulty file", "100 runs", CALIBRATE,
            lambda: f"{PERF_TEST} --producer.config other\n" + TOTAL * 50_000,
            {"other": lambda: "# note\n" * 1_000_000 + "acks=7\n"}),
]


def cpu_s_to_refuse(bench: Bench, refusal: Refusal) -> float:
    usage = bench.scratch / "usage"
    done = subprocess.run(
        ["prlimit", f"--as={10**9}", "time", "--quiet", "--format=%U %S", f"--output={usage}",
         *bench.brokersim(refusal.command)],
        cwd=bench.scratch, capture_output=True, text=True)
    if done.returncode != 2 or refusal.limit not in done.stderr:
        raise CaseFailed(f"{refusal.what}: exit status {done.returncode}, and not 2 with "
                         f"'{refusal.limit}': {done.stderr[:300]}")
    return sum(map(float, usage.read_text().split()))


@dataclass(frozen=True)
class Refusals:
    """By the least CPU time of three, with memory capped at a gigabyte."""

    refusals: list[Refusal]
    at_most_s: float

    def measure(self, bench: Bench) -> list[Figure]:
        (bench.scratch / "cluster.cfg").write_text(CLUSTER)
        figures = []
        for refusal in self.refusals:
            files = {"input": refusal.text, **refusal.other_files}
            for name, text in files.items():
                (bench.scratch / name).write_text(text())
            cpu_s = min(cpu_s_to_refuse(bench, refusal) for _ in range(3))
            for name in files:
                (bench.scratch / name).unlink()
            figures.append(Figure(cpu_s, f"s of CPU, {refusal.what}", at_most=self.at_most_s))
        return figures
