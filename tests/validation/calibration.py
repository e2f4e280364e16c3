"""Calibrates on five real perf-test runs, and scores the predictions of five others."""
import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import Any

RUNS = Path(__file__).resolve().parents[1] / "lab/perf-test"
MOST_ERRORS = {"throughput": 0.15, "unthrottled_throughput": 0.15, "median_latency": 0.30}


def calibrate(program: str) -> Any:
    held_out = [f"--hold-out={path}" for path in sorted(RUNS.glob("predict-*.txt"))]
    command = [program, "calibrate", str(RUNS / "cluster.cfg"), "--json", "--quiet", *held_out,
               *map(str, sorted(RUNS.glob("calibrate-*.txt")))]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main() -> int:
    report = calibrate(sys.argv[1])
    for number in report["hardware"]:
        if number["after"] != number["before"]:
            print(f"{number['name']}: {number['before']:g} to {number['after']:g}")
    unrounded = []
    for run in (run for run in report["runs"] if run["left_out"]):
        print(f"{run['label']:62}{'real':>10}{'before':>10}{'after':>10}")
        for figure in (figure for figure in run["figures"] if figure["span"] == "whole"):
            real, before, after = (figure[key] for key in ("measured", "before", "after"))
            print(f"  {figure['metric']:60}{real:10.0f}{before:10.1f}{after:10.1f}")
            if figure["metric"] == "send_latency_p50_ms":
                unrounded.append(abs(after / real - 1))

    # The tool's whole milliseconds must not hide a miss.
    scores = {"median_latency, unrounded": (median(unrounded), MOST_ERRORS["median_latency"])}
    for name, most in MOST_ERRORS.items():
        errors = report["median_errors"][name]
        scores[f"{name}, from {errors['before']:.1%}"] = (errors["after"], most)
    for name, (error, most) in scores.items():
        print(f"Median error in {name}: {error:.1%} (at most {most:.0%})")
    return any(error > most for error, most in scores.values())


if __name__ == "__main__":
    sys.exit(main())
