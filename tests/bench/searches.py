"""How well sweeps, tuning and comparisons use their runs."""

import json
import re
import shlex
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from glob import glob
from statistics import mean
from typing import Any

from cases import ROOT, Bench, CaseFailed, Command, Figure

MISSED_REQUIREMENT = 3
TWIN = """
duration = "6s"; warmup = "1s"; tick = "6s"; network = {{ rtt = "2ms"; }};
brokers = {{ offsets.topic.num.partitions = 1; }};
topics = {{ partitions = 3; replication_factor = 3; }};
producers = {{ name = "{name}"; rate = 200; keys = "uniform"; linger.ms = {linger_ms}; }};
"""


def document_of(bench: Bench, arguments: str) -> Any:
    command = bench.brokersim(f"{arguments} --json --db {{db}}")
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if done.returncode not in (0, MISSED_REQUIREMENT):
        raise CaseFailed(f"exit status {done.returncode}: {done.stderr.strip()}")
    return json.loads(done.stdout)


@dataclass(frozen=True)
class Questions:
    """The wait for each command of a page."""

    page: str
    at_most_s: float

    def wall_s(self, bench: Bench, line: str) -> float:
        words = [found for word in shlex.split(line)
                 for found in sorted(glob(word, root_dir=ROOT)) or [word]]
        start_s = time.perf_counter()
        document_of(bench, " ".join(word.replace(" ", "") for word in words))
        return time.perf_counter() - start_s

    def measure(self, bench: Bench) -> list[Figure]:
        lines = re.findall(r"^brokersim (.*)", (ROOT / self.page).read_text(), re.MULTILINE)
        return [
            Figure(self.wall_s(bench, line), f"s, {line[:40]}", at_most=self.at_most_s)
            for line in lines
        ]


@dataclass(frozen=True)
class TwoJobs:
    """A command's wall time on one job against that on two."""

    arguments: str
    at_least: float

    def measure(self, bench: Bench) -> list[Figure]:
        one, two = (
            Command(f"{self.arguments} --jobs {jobs} --db {{db}}{jobs}").wall_ms(bench)
            for jobs in (1, 2)
        )
        return [Figure(one / two, "times as fast on two jobs", at_least=self.at_least)]


@dataclass(frozen=True)
class AgainstGrid:
    """What `tune` picks, as the full grid with one seed scores it, and the events that it takes."""

    arguments: str
    direction: str  # "minimize" or "maximize"
    metric: str

    def measure(self, bench: Bench) -> list[Figure]:
        arguments = f"{self.arguments} --{self.direction} {self.metric}"
        grid, tuned = (document_of(bench, f"{verb} {arguments}") for verb in ("sweep", "tune"))
        values = {
            json.dumps(point["settings"]): point["runs"][0]["summary"][self.metric]
            for point in grid["points"]
            if point["holds"]
        }
        best = (min if self.direction == "minimize" else max)(values.values())
        if not tuned["winner"]:
            raise CaseFailed("no candidate held")
        chosen = values.get(json.dumps(tuned["winner"]["settings"]), tuned["value"])
        with closing(sqlite3.connect(bench.database)) as database:
            (grid_events, grid_s), (events, simulated_s) = database.execute(
                "select sum(kernel_events), sum(duration_s) from runs group by experiment_id"
            )
        return [
            Figure(100 * abs(chosen / best - 1), f"% from the best of {len(grid['points'])}",
                   at_most=5),
            Figure(100 * simulated_s / grid_s, "% of its simulated time", at_most=20),
            Figure(100 * events / grid_events, "% of its events", at_most=20),
        ]


@dataclass(frozen=True)
class Claims:
    """How often `compare` sees a difference. Producers of other names draw other traffic, so the
    sides share no noise."""

    trials: int

    def rows(self, bench: Bench, linger_ms: int) -> list[list[Any]]:
        sides = {"one": 8, "other": linger_ms}
        for name, linger in sides.items():
            (bench.scratch / name).write_text(TWIN.format(name=name, linger_ms=linger))
        files = " ".join(str(bench.scratch / name) for name in sides)
        return [
            document_of(bench, f"compare {files} --seed {5 * trial}")["comparisons"]
            for trial in range(self.trials)
        ]

    def measure(self, bench: Bench) -> list[Figure]:
        claims = ("better", "worse", "higher", "lower")
        false_share = mean(
            any(row["reading"] in claims for row in rows) for rows in self.rows(bench, 8)
        )
        medians = [
            row
            for rows in self.rows(bench, 9)
            for row in rows
            if row["metric"] == "produce_latency_p50_ms"
        ]
        return [
            Figure(100 * false_share, "% claim anything of twins", at_most=10),
            Figure(100 * mean(row["change"] / row["baseline_mean"] for row in medians),
                   "% is the true change"),
            Figure(100 * mean(row["reading"] == "worse" for row in medians), "% find it",
                   at_least=90),
        ]
