"""What short runs say of compaction's lasting loads, against runs that see hundreds of rounds."""

import random
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from statistics import median

from cases import Bench, Figure, output_of

NEVER_RESTING = 0.99


def drawn_scenario(seed: int) -> str:
    """Large records keep two days quick to simulate."""
    pick = random.Random(seed).choice
    brokers = pick([1, 1, 3])
    topic = pick(["", "", "", "min.compaction.lag.ms = 3600000;", "segment.ms = 100000;",
                  "max.compaction.lag.ms = 600000;", "retention.ms = 1500000;"])
    broker = pick(["", "", "log.cleaner.threads = 2;", "log.cleaner.dedupe.buffer.size = 8000;",
                   "log.cleaner.io.max.bytes.per.second = 9000000;", "disks.count = 2;",
                   "disks.iops = 100;"])
    return f"""
        brokers = {{ count = {brokers}; memory = {pick([1.5, 2, 4, 16])}GiB; heap = 1GiB;
                    disks.throughput = "{pick([8, 15, 40])}MB/s"; {broker} }};
        topics = ({{ name = t; partitions = {pick([1, 2, 4, 12])};
                    replication_factor = {min(brokers, 2)};
                    cleanup.policy = "compact{',delete' if 'retention' in topic else ''}";
                    segment.bytes = {pick([8, 32, 128])}MiB;
                    min.cleanable.dirty.ratio = {pick([0.5, 0.5, 0.3, 0.7])}; {topic} }},
                  {{ name = plain; partitions = 2; replication_factor = 1; }});
        producers = ({{ name = a; topic = t; rate = {pick([3, 5, 10])}; record_size = 200000;
                       tombstone_share = {pick([0, 0, 0.2])};
                       keys = {{ distribution = zipf; count = {pick([200, 2000, 10000])};
                                skew = {pick([0, 0.1, 0.8, 1.1])}; }}; }},
                     {{ name = b; topic = plain; rate = {pick([0.001, 0.001, 5])};
                       record_size = 200000; }});"""


def loads(bench: Bench, times: str, prefix: str) -> list[float]:
    """Of the disks and the cleaners."""
    bench.database.unlink(missing_ok=True)
    output_of(*bench.brokersim(f"run {bench.scratch / 'drawn.cfg'} {times} --db {{db}}"))
    with closing(sqlite3.connect(bench.database)) as database:
        values = dict(database.execute("select metric, value from summary where scope = 'cluster'"))
    return [values[f"{prefix}disk_demand"], values[f"{prefix}cleaner_busy"]]


@dataclass(frozen=True)
class LongRuns:
    seeds: range

    def measure(self, bench: Bench) -> list[Figure]:
        errors, behind, misjudged = [], 0, 0
        for seed in self.seeds:
            (bench.scratch / "drawn.cfg").write_text(drawn_scenario(seed))
            told = loads(bench, "--set warmup=10s --set duration=15m", "lasting_")
            seen = loads(bench, "--set warmup=30h --set duration=48h", "")
            errors.append(100 * abs(told[0] / seen[0] - 1))
            behind += seen[1] >= NEVER_RESTING
            misjudged += (told[1] >= NEVER_RESTING) != (seen[1] >= NEVER_RESTING)
        return [Figure(median(errors), "% off in the disks' load, at the median", at_most=5),
                Figure(max(errors), "% at worst"),
                Figure(behind, f"of {len(errors)} have a cleaner that never rests"),
                Figure(misjudged, "are misjudged in that")]
