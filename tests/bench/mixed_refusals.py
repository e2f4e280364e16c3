"""Input that comes near several limits, or whose parts multiply one another's work."""

import random
from collections.abc import Callable
from functools import partial

from crowded_refusals import (BLOCK, EVERY_KIND, OFFSETS, TOO_FINE, filled, short_cells,
                              unlike_producers)
from imports import description
from refusals import (CHECK, IMPORT, STEPS, Refusal, each, in_any_order, log_dirs, panel,
                      producer_block, producers, unlike_topics)
from scenario_refusals import OWN_SETTINGS, ROWS, dense
from split_refusals import UNRELATED, large_cluster, padded_offsets, split, strimzi_topics

ANY_LIMIT = "over the limit of"
TOPIC_RESOURCE = "kind: KafkaTopic\nmetadata: {name: t}\na:\n"


def distinct_settings(count: int) -> str:
    return each(f"{BLOCK}client.id = p@\n" + each("a.b@ = #\n", 46).replace("#", "@"), count)


def scattered(row: str, count: int) -> str:
    """Rows for ten partitions of each of very many topics."""
    return "".join(in_any_order([row.format(i // 10, i % 10) for i in range(count)]))


def rows_out_of_order(count: int) -> str:
    header, *rows = short_cells(count).splitlines(keepends=True)
    return header + "".join(in_any_order(rows))


# Each makes a file from a count, and has the count that nearly fills one.
FILLERS: dict[str, tuple[Callable[[int], str], int]] = {
    "logs": (lambda count: each(producer_block(), count), 19_000),
    "unlike logs": (unlike_producers, 19_000),
    "distinct settings": (distinct_settings, 19_000),
    "long settings": (lambda count: each(f"{BLOCK}a = @{'key: ' * 1000}\n", count), 6000),
    "coloured lines": (lambda mib: BLOCK + "acks = 1\n" + filled(
        "\x1b[32mINFO\x1b[0m une ligne de journal sans intérêt\r\n", mib), 120),
    "five kinds": (lambda mib: EVERY_KIND + filled(UNRELATED, mib), 120),
    "topics": (lambda count: description(count * 9, 9), 90_000),
    "unlike topics": (unlike_topics, 19_000),
    "lone partitions": (partial(scattered, "Topic: t{} Partition: {} Replicas: 1\n"), 900_000),
    "offsets": (lambda count: OFFSETS + scattered("g t{} {} 1 2 1 c /h c\n", count), 900_000),
    "sizes": (lambda count: log_dirs(10, count, 10), 90_000),
    "Strimzi": (partial(strimzi_topics, 0), 80_000),
    "anchors": (lambda count: TOPIC_RESOURCE + each("- &a@ 1\n", count), 1_000_000),
    "short cells": (short_cells, 8000),
    "rows out of order": (rows_out_of_order, 8000),
    "applications": (partial(each, "#---\nspring.application.name=a@\n"
                             "spring.kafka.template.default-topic=t@\n"), 2000),
    "wide dashboard": (partial(panel, 1999), 1100),
    "local dates": (lambda count: "Time,MessagesInPerSec\n" + "1.2.2025 10:00,1\n" * count,
                    900_000),
}


def mix(seed: int) -> Refusal:
    """Two to five files, each from a tenth full to full."""
    draw = random.Random(seed)
    names = draw.sample(sorted(FILLERS), draw.randint(2, 5))
    counts = [int(FILLERS[name][1] * draw.uniform(0.1, 1)) for name in names]
    return split(", ".join(names), ANY_LIMIT, TOO_FINE, len(names),
                 lambda i: FILLERS[names[i]][0](counts[i]))


def nearly_full(part: int) -> str:
    make, count = FILLERS[("short cells", "Strimzi", "sizes", "distinct settings")[part]]
    return make(count)


MIXED_REFUSALS = [
    split("rows, with a large cluster and four groups on each topic", ROWS, TOO_FINE, 8,
          large_cluster),
    split("rows, with a large cluster and three groups in wide columns", ROWS, TOO_FINE, 7,
          lambda part: large_cluster(part) if part < 4 else padded_offsets(part)),
    split("steps, with four limits nearly reached", STEPS, IMPORT, 4, nearly_full,
          producers(20_001)),
    Refusal("steps, with a full scenario and samples", STEPS, CHECK,
            lambda: dense(OWN_SETTINGS) + each("producers.p@.sample = f@;", 64),
            {f"f{i}": lambda: "a\n" * 2 ** 21 for i in range(64)}),
    Refusal("steps, with a long list that every group logs", STEPS, TOO_FINE, lambda: each(
        "ConsumerConfig values:\ngroup.id = g@\npartition.assignment.strategy = range"
        + ",range" * 300 + "\n", 19_000)),
    Refusal("steps, with many clusters of Strimzi", STEPS, TOO_FINE,
            lambda: "kind: Kafka\n---\n" * 600_000),
    split("steps, with one dashboard for many applications", STEPS, TOO_FINE, 1,
          lambda _: FILLERS["applications"][0](19_000),
          "Time,MessagesInPerSec\n" + each("@,1.5\n", 300_000)),
    *map(mix, range(12)),
]
