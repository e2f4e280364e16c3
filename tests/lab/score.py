#!/usr/bin/env python3
"""Runs measured cases through brokersim and compares. Exit status 0: within the bounds."""
import argparse
import json
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

from events import write_sample

BOUNDS = {"median": 0.06, "90th percentile": 0.15, "worst": 0.40}
SEEDS = 3
# What the phase of a heartbeat, a commit timer or one request can move these by, from run to run.
CHANCE = {
    "consume_stall_max_ms": 1500,
    "produce_stall_max_ms": 1500,
    "records_reprocessed": 400,
    "records_lost": 20,
    "records_duplicated": 20,
}


def libconfig(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{ "
            + "".join(f"{key.replace('.', '_')} = {libconfig(v)}; " for key, v in value.items())
            + "}"
        )
    if isinstance(value, list):
        items = ", ".join(map(libconfig, value))
        return f"({items})" if isinstance(value[0], (dict, list)) else f"[{items}]"
    return json.dumps(value)


def scenario_text(scenario: dict[str, Any]) -> str:
    return "".join(f"{key} = {libconfig(value)};\n" for key, value in scenario.items())


def summarise(program: str, folder: Path, case: dict[str, Any],
              seeds: int) -> dict[str, list[float]]:
    """The cluster's summary metrics, with a value for each seed that has one."""
    file = folder / f"{case['id']}.cfg"
    file.write_text(scenario_text(case["scenario"]))
    values: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        store = f"{scratch}/results.db"
        for seed in range(1, seeds + 1):
            done = subprocess.run(
                [program, "run", file, "--seed", str(seed), "--db", store],
                capture_output=True,
                text=True,
            )
            if done.returncode:
                print(f"{case['id']}: exit {done.returncode}: {done.stderr.strip()[-300:]}")
                return {}
        with closing(sqlite3.connect(store)) as database:
            for metric, value in database.execute(
                "select metric, value from summary where scope = 'cluster' and value is not null"
            ):
                values.setdefault(metric, []).append(value)
    return values


def simulate(program: str, folder: Path, case: dict[str, Any],
             seeds: int = SEEDS) -> dict[str, float]:
    """Those metrics, averaged over seeds."""
    means = {name: mean(each) for name, each in summarise(program, folder, case, seeds).items()}
    if means:
        means["records_failed_or_refused"] = means["records_failed"] + means["records_refused"]
    return means


def error(metric: str, predicted: float | None, runs: list[float]) -> float:
    if predicted is None:
        return 1
    if predicted == 0 or max(runs) == 0:
        return float(predicted != min(runs))
    return max(0, abs(predicted - mean(runs)) - CHANCE.get(metric, 0)) / mean(runs)


def report(cases: list[dict[str, Any]], summaries: list[dict[str, float]]) -> bool:
    """Prints every figure's error, and says whether they are within the bounds."""
    errors: list[float] = []
    # p99 carries the lab's own scheduling noise, so it counts only towards the worst.
    tails: list[float] = []
    for case, summary in zip(cases, summaries):
        for metric in case["score"]:
            simulated, runs = summary.get(metric), [run[metric] for run in case["runs"]]
            miss = error(metric, simulated, runs)
            (tails if "p99" in metric else errors).append(miss)
            shown = "nothing" if simulated is None else f"{simulated:.5g}"
            print(f"{miss:5.0%}  {case['id']:30} {metric:30} simulated {shown}, real {runs}")
    errors.sort()
    found = dict(zip(BOUNDS, (median(errors), errors[len(errors) * 9 // 10], max(errors + tails))))
    scores = ", ".join(f"{name} {found[name]:.1%} (bound {BOUNDS[name]:.0%})" for name in BOUNDS)
    print(f"{len(errors + tails)} figures; error: {scores}")
    return all(found[name] <= BOUNDS[name] for name in BOUNDS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("brokersim")
    parser.add_argument(
        "cases", type=argparse.FileType(), help="a .jsonl file of this folder; - for standard input"
    )
    parser.add_argument("--keep", type=Path, help="a folder to leave the scenario files in")
    parser.add_argument("--seeds", type=int, default=SEEDS, help="to average each case over")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        folder = options.keep or Path(scratch)
        if any("sample" in entry for case in cases for entry in case["scenario"]["producers"]):
            write_sample(folder)
        run = partial(simulate, options.brokersim, folder, seeds=options.seeds)
        summaries = list(pool.map(run, cases))
    return 0 if report(cases, summaries) else 1


if __name__ == "__main__":
    sys.exit(main())
