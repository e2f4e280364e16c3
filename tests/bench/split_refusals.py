"""Input in several files, each within its own limits, that passes one only in the last."""

from collections.abc import Callable
from functools import partial

from crowded_refusals import (BLOCK, EVERY_KIND, HEADINGS, OFFSETS, RUNS, SETTINGS, TOO_FINE,
                              filled, short_cells)
from imports import description
from refusals import (CALIBRATE, IMPORT, PERF_TEST, PROGRESS, STEPS, STRIMZI_TOPIC, TOTAL, Refusal,
                      each, log_dirs, minutes, panel, producer_block, producers)
from scenario_refusals import ROWS

LINES = "4000000 lines"
COLUMNS = "limit of 2000"
SHORT_LOG = f"{BLOCK}acks = 1\n"
UNRELATED = "some unrelated line of a log, long enough for the limit of bytes\n"
WIDE_ROW = "Time,MessagesInPerSec\n1" + ",1" * 2001


def split(what: str, limit: str, command: str, count: int, text: Callable[[int], str],
          last: str = "acks=1\n") -> Refusal:
    """`count` files, each with the text for its number, and then one more."""
    parts: dict[str, Callable[[], str]] = {f"part{i}": partial(text, i) for i in range(count)}
    return Refusal(what, limit, command.replace("input", " ".join([*parts, "input"])),
                   lambda: last, parts)


def large_cluster(part: int) -> str:
    """Of 200,000 partitions: replicas, sizes, two dashboards, and then a group on each topic."""
    times = minutes(720, "%F %T")
    if part == 0:
        return description(200_000, 100)
    if part == 1:
        return each(log_dirs(1, 2000, 100).replace('"t', '"orders.region-').replace(
            '"broker":0', '"broker":@') + "\n", (1, 2, 3))
    if part >= 4:
        return each("\n" + OFFSETS + each(
            f"g{part}-# orders.region-# @ 100 200 100 consumer-g#-1-6f1c1a3e-5f0e-4b0e-9a55 "
            "/10.0.0.1 consumer-1\n", 100).replace("#", "@"), 2000)
    metric, level = ("MessagesInPerSec", ",12.345") if part == 2 else ("BytesInPerSec", ",1234.5")
    return ("Time" + each(f',"{metric} topic=orders.region-@"', 1999) + "\n"
            + each("@" + level * 1999 + "\n", times))


def padded_offsets(part: int) -> str:
    """Of a group on each of that cluster's topics, in columns as wide as Kafka makes them."""
    row = "{:15} {:18} {:10} {:15} {:15} {:15} {:53} {:15} {}\n".format
    return "".join(
        "\n" + row(*OFFSETS.split()) + "".join(
            row(f"g{part}-{topic}", f"orders.region-{topic}", str(partition), "100", "200", "100",
                f"consumer-g{topic}-1-6f1c1a3e-5f0e-4b0e-9a55-74a1ed52e7bf", "/10.0.0.1",
                "consumer-1") for partition in range(100)) for topic in range(2000))


def strimzi_topics(first: int, count: int) -> str:
    return each(STRIMZI_TOPIC + "  config: {a: 1, b: 1, c: 1}\n", range(first, first + count))


def dashboard(row: str) -> str:
    return "Time" + ",MessagesInPerSec" * row.count(",") + "\n" + filled(row, 15, 990_000)


SPLIT_REFUSALS = [
    split("rows, with all that a large cluster gives", ROWS, TOO_FINE, 5, large_cluster),
    split("bytes of six logs", "256 MiB", IMPORT, 6, lambda _: each(producer_block(), 16_000)),
    split("lines of three logs", LINES, IMPORT, 3, lambda _: each(producer_block(), 17_000)),
    split("producers in two logs", "20000 producers", IMPORT, 2,
          lambda _: each(producer_block(), 16_000), producers(20_001)),
    split("producers in 10,000 logs", "20000 producers", IMPORT, 9999,
          lambda i: each(producer_block(), (i, i, i)), producers(20_001)),
    split("steps of two long files of five kinds", STEPS, TOO_FINE, 2,
          lambda _: EVERY_KIND + filled(UNRELATED, lines=1_990_000)),
    split("rows, with two coloured logs with CRLF", ROWS, TOO_FINE, 2, lambda _: SHORT_LOG + filled(
        "\x1b[32mINFO\x1b[0m une ligne de journal sans intérêt, mais assez longue\r\n", 122)),
    split("rows, with two files of internal topics", ROWS, TOO_FINE, 2, lambda _: filled(
        "\tTopic: __t\tPartition: 0\tLeader: 1\tReplicas: 1\tIsr: 1\tElr: \tLastKnownElr: \n")),
    split("rows, with 4,000 short logs", ROWS, TOO_FINE, 4000,
          lambda _: SHORT_LOG + UNRELATED * 990),
    split("blocks of five logs", HEADINGS, IMPORT, 5,
          lambda _: ("KafkaConfig values:\nprocess.roles = broker\n"
                     + each("a@ = 1\n", 12)) * 51_000),
    split("offsets in three files", SETTINGS, IMPORT, 3,
          lambda i: OFFSETS + each(f"g t @ 1 1 1 c{i}-@ /h c\n", 400_000)),
    split("sizes of replicas in three files", "1500000 sizes", IMPORT, 3,
          lambda _: log_dirs(10, 51_000, 10)),
    split("steps of ten files of YAML", STEPS, IMPORT, 10,
          lambda i: strimzi_topics(i * 9000, 9000)),
    split("steps of 10,000 files of YAML", STEPS, IMPORT, 9999,
          lambda i: strimzi_topics(i * 9, 9)),
    split("brokers in 10,000 properties files", "2000 brokers", IMPORT, 9999,
          lambda i: f"node.id={i}\nprocess.roles=broker\n" + "# note\n" * 150),
    split("rows, with 10,000 properties files", ROWS, TOO_FINE, 9999,
          lambda i: f"client.id=p{i}\nlinger.ms={i}\n" + "# note\n" * 190),
    split("properties in 2,000 files", "500000 properties", IMPORT, 2000,
          lambda i: f"client.id=p{i}\nacks=1\n" + each("a.b@=1\n", 990)),
    split("titles of 100 dashboards", "50000 cells", CALIBRATE, 100,
          lambda _: ("x" + each(",c@", 1999) + "\n") * 28 + panel(1, 1)),
    split("legends of 26 dashboards", "50000 cells", CALIBRATE, 26, lambda _: "Time" + each(
        ",kafka request queue response send local remote total time ms bytes in out messages "
        "produce fetch consumer follower @", 1999) + "\n1,1\n"),
    split("producers, after two logs of false signs", "20000 producers", IMPORT, 2,
          lambda _: SHORT_LOG + filled("Topic:" * 20 + "\n", 120), producers(20_001)),
    split("producers, after two logs of false escapes", "20000 producers", IMPORT, 2,
          lambda _: SHORT_LOG + filled("Config values: = " + "##0" * 300 + "\n", 120),
          producers(20_001)),
    split("rows, with two files of offsets that tell only of lag", ROWS, TOO_FINE, 2,
          lambda _: OFFSETS + filled("g t 0 100 200 100 consumer-g-1-6f1c1a3e /10.0.0.1 c-1\n",
                                     lines=1_990_000)),
    split("rows, with two dashboards of many topics", ROWS, TOO_FINE, 2,
          lambda _: panel(1999, 1100)),
    split("rows, with two dashboards of short cells", ROWS, TOO_FINE, 2,
          lambda _: short_cells(8000)),
    split("bytes of ten dashboards", "32 MiB", CALIBRATE, 10, lambda _: panel(1999, 1100)),
    split("steps of two dashboards of local dates", STEPS, CALIBRATE, 2,
          lambda _: dashboard("1.2.2025 10:00,1\n"), WIDE_ROW),
    split("steps of two dashboards of units", STEPS, CALIBRATE, 2,
          lambda _: dashboard("1" + ",1K" * 1000 + "\n"), WIDE_ROW),
    split("cells, after two dashboards of grouped digits", COLUMNS, CALIBRATE, 2,
          lambda _: dashboard("1" + ",1 000" * 1000 + "\n"), WIDE_ROW),
    split("cells, after two dashboards with semicolons", COLUMNS, CALIBRATE, 2,
          lambda _: dashboard("1" + ",1.5" * 1000 + "\n").replace(",", ";"), WIDE_ROW),
    split("steps of 10,000 dashboards", STEPS, CALIBRATE, 9999,
          lambda _: panel(2, 90), WIDE_ROW),
    split("values of 101 results", "2000000 values", CALIBRATE, 101,
          lambda _: '{"publishRate":[' + each("5000.1", 40_000, ",") + "]}"),
    split("runs in 101 logs of perf-test", "100 runs", CALIBRATE, 101,
          lambda _: f"{PERF_TEST}\n" + f"{PROGRESS}.\n" * 3400 + TOTAL),
    split("runs, after two logs with lines like perf-test's", "100 runs", CALIBRATE, 2,
          lambda _: filled("1, a, 1, b, 1, c\n", 15, 990_000) + PERF_TEST + "\n" + TOTAL, RUNS),
]
