#!/usr/bin/env python3
"""Scores brokersim on the published cases and the lab's CPU. Exit status 0: within the bounds."""
import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median

from cases import lab_cost_cases, pairs_of, published_cases
from plot import draw
from predictions import KINDS, Prediction, predict

PARTS = ("held_out", "fitted", "aws", "kip-794", "lab_costs")
QUICK_PARTS = ("fitted", "lab_costs")
POOLED = "Saturation throughput"
ROWS = {POOLED: (KINDS["produced"], KINDS["consumed"])} | {kind: (kind,) for kind in KINDS.values()}
# On median errors. The other parts rest on assumptions, and are only reported.
BOUNDED_PARTS = ("held_out", *QUICK_PARTS)
BOUNDS = {
    POOLED: 0.15,
    "Producers' throughput": 0.15,
    "Catch-up throughput": 0.15,
    "Median latency": 0.30,
    "p99 latency": 2,
    "CPU of a kind of thread": 0.15,
}
CLEAR_CHANGE = 1.2
RIGHT_DIRECTIONS = 0.9


def report_figures(predictions: list[Prediction]) -> None:
    for each in predictions:
        print(
            f"{each.show(each.error):>6}  {each.case.part:9} {each.case.id:62} "
            f"{each.figure.name:24} simulated {each.value:.4g}, real {each.figure.measured:.4g}"
        )


def report_errors(predictions: list[Prediction]) -> bool:
    print(f"\n{'Part':10} {'Kind':24} Figures Median  Worst  Bound")
    passes = True
    for part in PARTS:
        for kind, kinds in ROWS.items():
            alike = [each for each in predictions if each.case.part == part and each.kind in kinds]
            if not alike:
                continue
            errors, show = [each.error for each in alike], alike[0].show
            bound = BOUNDS.get(kind) if part in BOUNDED_PARTS else None
            misses = bound is not None and median(errors) > bound
            passes &= not misses
            print(
                f"{part:10} {kind:24} {len(errors):7} {show(median(errors)):>6} "
                f"{show(max(errors)):>6} {show(bound) if bound else '':>6}{' MISSED' * misses}"
            )
    return passes


def clear_changes(predictions: list[Prediction]) -> list[tuple[Prediction, Prediction]]:
    """Figures of two cases that differ in one setting, where the real second is clearly higher."""
    cases = list({each.case.id: each.case for each in predictions}.values())
    related = {frozenset((one.id, other.id)) for one, other in pairs_of(cases)}
    return [
        (low, high)
        for low in predictions
        for high in predictions
        if frozenset((low.case.id, high.case.id)) in related
        and low.figure.name == high.figure.name
        and low.kind in BOUNDS
        and high.figure.measured > CLEAR_CHANGE * low.figure.measured
    ]


def report_directions(predictions: list[Prediction]) -> bool:
    """A pair counts as held out if either of its cases is."""
    changes = clear_changes([each for each in predictions if each.case.study != "lab"])
    passes = True
    for part in PARTS:
        own = [(low, high) for low, high in changes
               if part == min(low.case.part, high.case.part, key=PARTS.index)]
        if not own:
            continue
        wrong = [(low, high) for low, high in own if high.value <= low.value]
        right_share = 1 - len(wrong) / len(own)
        misses = part in BOUNDED_PARTS and right_share < RIGHT_DIRECTIONS
        passes &= not misses
        print(f"\n{part}: {right_share:.0%} of {len(own)} directions right{' MISSED' * misses}")
        for low, high in wrong:
            print(f"  {low.figure.name} should rise from {low.case.id} to {high.case.id}")
    return passes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("brokersim")
    parser.add_argument("--quick", action="store_true", help="short runs, and none held out")
    parser.add_argument("--part", action="append", choices=PARTS, help="score only these")
    parser.add_argument("--plot", type=Path, help="write predicted against measured, as SVG")
    options = parser.parse_args()
    parts = options.part or (QUICK_PARTS if options.quick else PARTS)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        cases = published_cases(options.quick) + lab_cost_cases(Path(scratch))
        chosen = [case for part in parts for case in cases if case.part == part]
        predictions = list(chain(*pool.map(partial(predict, options.brokersim), chosen)))
    report_figures(predictions)
    if options.plot:
        options.plot.write_text(draw(predictions))
    return 0 if report_errors(predictions) & report_directions(predictions) else 1


if __name__ == "__main__":
    sys.exit(main())
