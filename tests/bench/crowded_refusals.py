"""Logs, tools' output and results that are full of one kind of line, the slowest found for each."""

import re

from refusals import (CALIBRATE, IMPORT, PERF_TEST, STEPS, TOTAL, Refusal, each, log_dirs, panel,
                      producer_block, producers)
from scenario_refusals import ROWS

# This limit is found last of all, in the scenario that import has made.
TOO_FINE = f"{IMPORT} --set tick=1ms --set duration=100s --set brokers.disks.count=100"
HEADINGS = "250000 blocks and headings"
SETTINGS = "1000000 settings and rows"
DIFFERING = "250000 settings of"
BLOCK = "ProducerConfig values:\n"
TOPIC = "Topic: t PartitionCount: 1 ReplicationFactor: 1\n"
OFFSETS = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n"
EVERY_KIND = (f"{OFFSETS}{TOPIC}Dynamic configs for topic t are:\n{log_dirs(1, 1, 1)}\n"
              f"{BLOCK}acks = 1\n")
RUNS = f"{PERF_TEST}\n{TOTAL}" * 101


def filled(text: str, mib: int = 126, lines: int = 3_900_000) -> str:
    """As often as nearly reaches the limit of bytes or of lines."""
    return text * min((mib << 20) // len(text), lines // text.count("\n"))


def unlike_producers(count: int) -> str:
    """As a real client logs them, each with its own numbers."""
    block = re.sub(r"(backoff.*|idle.*|age.*|block.ms) = (\d+)\n", r"\1 = \2@\n", producer_block())
    return each(block, count)


def short_cells(rows: int) -> str:
    return ("Time" + each(",MessagesInPerSec topic=t@", 1000) + "\n"
            + each("@" + ",1" * 1000 + "\n", rows))


CROWDED_REFUSALS = [
    Refusal("lines of a log", "4000000 lines", IMPORT, lambda: "x\n" * 66_000_000 + BLOCK),
    Refusal("escaped lines of a log", "4000000 lines", IMPORT,
            lambda: filled(BLOCK[:-1] + each("\\na@ = 1", 900) + "\n")),
    Refusal("producers, after versions and subscriptions", "20000 producers", IMPORT, lambda: (
        filled("Kafka version: 3.9.0\n[groupId=g] Subscribed to topic(s): a, b\n")
        + producers(20_001))),
    Refusal("blocks of a broker", HEADINGS, IMPORT, lambda: filled(
        "KafkaConfig values:\nprocess.roles = broker\n" + each("a@ = 1\n", 12)
        + "Kafka version: 3.9.0\n")),
    Refusal("different values in a log", SETTINGS, IMPORT, lambda: each(
        f"{BLOCK}client.id = p@\n" + each("a.b@ = #\n", 60).replace("#", "@"), 20_001)),
    Refusal("long values in a log", SETTINGS, IMPORT,
            lambda: each(f"{BLOCK}a = @{'key: ' * 1000}\n", 25_000)),
    Refusal("settings of producers that differ", DIFFERING, IMPORT,
            lambda: unlike_producers(19_000)),
    Refusal("rows, with as many of those as may be", ROWS, TOO_FINE,
            lambda: unlike_producers(3400)),
    Refusal("steps, with five kinds in a long file", STEPS, TOO_FINE,
            lambda: EVERY_KIND + filled("some unrelated line of a log: 1\n")),
    Refusal("rows, with partitions of internal topics", ROWS, TOO_FINE,
            lambda: filled("Topic: __t Partition: 0 Replicas: 1\n")),
    Refusal("rows, with as many replicas' sizes as may be", ROWS, TOO_FINE,
            lambda: log_dirs(10, 99_900, 10)),
    Refusal("partitions without their topic", SETTINGS, IMPORT,
            lambda: each("Topic: t Partition: @ Replicas: 1\n", 3_000_000)),
    Refusal("replicas of kafka-topics", "5000000 replicas", IMPORT,
            lambda: filled("Topic: t Partition: 0 Replicas: 1" + ",1" * 1000 + "\n")),
    Refusal("quotas", HEADINGS, IMPORT,
            lambda: filled("Quota configs for client-id 'p' are producer_byte_rate=1,a=1\n")),
    Refusal("offsets of a group", SETTINGS, IMPORT,
            lambda: OFFSETS + each("g t @ 1 1 1 c@ /h c\n", 3_900_000)),
    Refusal("values beside the replicas", "beside the replicas", IMPORT,
            lambda: '{"brokers":[{"logDirs":[' + '{"a":{"b":{}}},' * 2_900_000 + "1]}]}"),
    Refusal("misspelt keys of Spring", DIFFERING, IMPORT, lambda: each(
        "#---\nspring.application.name=a@\n"
        + each("spring.kafka.producer.x#y@=1\n", 20).replace("#", "@"), 20_001)),
    Refusal("documents of Spring", STEPS, IMPORT,
            lambda: "spring.kafka.producer.acks=1\n" + "#---\na=1\n" * 950_000),
    Refusal("rows, with a dashboard of many topics", ROWS, TOO_FINE, lambda: panel(1999, 1100)),
    Refusal("rows, with a dashboard of short cells", ROWS, TOO_FINE, lambda: short_cells(8000)),
    Refusal("steps, with a dashboard of local dates", STEPS, CALIBRATE,
            lambda: "Time,MessagesInPerSec\n" + filled("1.2.2025,1\n", 15) + "1" + ",1" * 2001),
    Refusal("cells of a dashboard, after units", "limit of 2000", CALIBRATE, lambda: (
        "Time" + ",MessagesInPerSec" * 1000 + "\n" + filled("1" + ",1K" * 1000 + "\n", 15)
        + "1" + ",1" * 2001)),
    Refusal("options of perf-test", "100000 options", CALIBRATE,
            lambda: filled(PERF_TEST + " a" * 990 + "\n", 15) + RUNS),
    Refusal("runs of perf-test, after lines that look like its own", "100 runs", CALIBRATE,
            lambda: filled("1, a, 1\n", 15, 1_900_000) + RUNS),
    Refusal("runs of perf-test on a large cluster", "100 runs", "calibrate other input",
            lambda: RUNS, {"other": lambda: (
                "topics = (" + each("{name=t@;},", 20_000) + "); producers = {topics=t0;};")}),
]
