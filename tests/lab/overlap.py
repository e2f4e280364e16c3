#!/usr/bin/env python3
"""For figures that the phase of a heartbeat decides: compares ranges in place of means.

Exit status 0: each figure's range over seeds overlaps its range over the real runs.
"""
import argparse
import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from score import summarise

SEEDS = 20


def show(values: list[float]) -> str:
    return f"{min(values):.0f} to {max(values):.0f} (mean {mean(values):.0f})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("brokersim")
    parser.add_argument("cases", type=argparse.FileType(), help="a .jsonl file of this folder")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        summaries = list(
            pool.map(lambda case: summarise(options.brokersim, Path(scratch), case, SEEDS), cases)
        )
    misses = 0
    for case, summary in zip(cases, summaries):
        for metric in case["score"]:
            simulated, real = summary[metric], [run[metric] for run in case["runs"]]
            overlaps = min(simulated) <= max(real) and min(real) <= max(simulated)
            misses += not overlaps
            print(
                f"{'ok  ' if overlaps else 'MISS'}  {case['id']:16} {metric:22} "
                f"simulated {show(simulated)}, real {show(real)}"
            )
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
