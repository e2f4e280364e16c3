"""Measured cases that test unit costs and hardware: other people's runs, and the lab's CPU."""
import json
import sys
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "lab"))
from score import scenario_text  # noqa: E402

# The studies changed these only along with acks, and with the number of producers.
TIED_SETTINGS = {"consumers.max.partition.fetch.bytes", "consumers.count"}
# Consumers that lag by more than this have a wait that grows with the run.
LAGGING_MS = 1000
# The share of a drain's measured time in which its consumers read.
DRAINING_SHARE = 0.25
SHORT_RUNS = {
    "fixed_rate": {"duration": "5s", "warmup": "1s"},
    "lagging": {"duration": "22s", "warmup": "8s"},
    "saturation": {"duration": "24s", "warmup": "14s"},
    "backlog_drain": {"duration": "9s", "warmup": "1s", "consumers.start": "7s"},
}
# The cluster's metric for each kind of thread, whether it is of idle time, and the threads of a
# broker in the lab.
BROKER_THREADS = {
    "network_thread_cores": ("network_processor_idle", True, 3),
    "request_handler_cores": ("request_handler_idle", True, 8),
    "replica_fetcher_cores": ("replica_fetcher_busy", False, 2),
}
CLIENT_THREADS = {"sender_cores": "sender_thread_busy", "poll_thread_cores": "poll_loop_busy"}


@dataclass(frozen=True)
class Figure:
    """The simulator's value is offset + scale * a metric of the cluster's summary."""

    name: str
    measured: float
    metric: str
    scale: float = 1
    offset: float = 0


@dataclass(frozen=True)
class Case:
    id: str
    study: str
    part: str
    load: str
    file: Path
    settings: dict[str, Any]
    sets: list[str]
    figures: list[Figure]


def read_lines(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def published_figures(row: dict[str, Any], shortened: bool) -> list[Figure]:
    measured = {name: mean(run[name] for run in row["runs"]) for name in row["runs"][0]}
    lag_ms = measured.get("e2e_latency_p99_ms", 0) - measured.get("send_latency_p99_ms", 0)
    drains = row["load"] == "backlog_drain"
    return [
        Figure(name, value, name, 1 / DRAINING_SHARE if drains and "consumed" in name else 1)
        for name, value in measured.items()
        if not (shortened and ("p999" in name or ("e2e" in name and lag_ms > LAGGING_MS)))
    ]


def short_run(row: dict[str, Any]) -> dict[str, Any]:
    lags = row["load"] == "fixed_rate" and "consumed_records_per_s" in row["runs"][0]
    return SHORT_RUNS["lagging" if lags else row["load"]] | {"group.initial.rebalance.delay.ms": 0}


def published_case(row: dict[str, Any], shortened: bool) -> Case:
    settings = (short_run(row) if shortened else {}) | row["set"]
    # A generator that cannot reach its rate sends without pause, and stamps each record only then.
    if row["load"] == "saturation":
        settings |= {"producers.rate": "max", "producers.arrivals": "even"}
    return Case(
        **{key: row[key] for key in ("id", "study", "part", "load")},
        file=HERE / "published" / row["scenario"],
        settings=row["set"],
        sets=[f"{key}={value}" for key, value in settings.items()],
        figures=published_figures(row, shortened),
    )


def published_cases(shortened: bool) -> list[Case]:
    """A shortened run reaches a steady state, but shows neither rare stalls nor a growing lag."""
    return [published_case(row, shortened) for row in read_lines(HERE / "published/cases.jsonl")]


def lab_figure(name: str, row: dict[str, Any]) -> Figure:
    measured = mean(run[name] for run in row["runs"])
    if name not in BROKER_THREADS:
        return Figure(name, measured, CLIENT_THREADS.get(name, name))
    metric, is_idle, threads = BROKER_THREADS[name]
    threads *= row["scenario"]["brokers"]["count"]
    return Figure(name, measured, metric, *((-threads, threads) if is_idle else (threads, 0)))


def lab_cost_cases(folder: Path) -> list[Case]:
    """Leaves their scenarios in the folder. A simulated JVM needs no time to warm up."""
    cases = []
    for row in read_lines(HERE.parent / "lab/costs.jsonl"):
        file = folder / f"{row['id']}.cfg"
        file.write_text(scenario_text(row["scenario"] | {"duration": "7s", "warmup": "4s"}))
        figures = [lab_figure(name, row) for name in row["score"]]
        cases.append(Case(row["id"], "lab", "lab_costs", "fixed_rate", file, {}, [], figures))
    return [case for case in cases if case.figures]


def differ_in_one_setting(one: Case, other: Case) -> bool:
    keys = (one.settings.keys() | other.settings.keys()) - TIED_SETTINGS
    changes = sum(one.settings.get(key) != other.settings.get(key) for key in keys)
    both_or_neither_drain = (one.load == "backlog_drain") == (other.load == "backlog_drain")
    is_alike = one.study == other.study and both_or_neither_drain
    return is_alike and changes + (one.file != other.file) == 1


def pairs_of(cases: list[Case]) -> list[tuple[Case, Case]]:
    return [pair for pair in combinations(cases, 2) if differ_in_one_setting(*pair)]
