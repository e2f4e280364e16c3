"""Calibrates on five real perf-test runs, and scores the predictions of five others."""
import json
import subprocess
import sys
from pathlib import Path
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
    for run in (run for run in report["runs"] if run["left_out"]):
        print(f"{run['label']:62}{'real':>10}{'before':>10}{'after':>10}")
        for figure in (figure for figure in run["figures"] if figure["span"] == "whole"):
            real, before, after = (figure[key] for key in ("measured", "before", "after"))
            print(f"  {figure['metric']:60}{real:10.0f}{before:10.1f}{after:10.1f}")

    errors = report["median_errors"]
    for name, most in MOST_ERRORS.items():
        print(f"Median error in {name}: from {errors[name]['before']:.1%} "
              f"to {errors[name]['after']:.1%} (at most {most:.0%})")
    return any(errors[name]["after"] > most for name, most in MOST_ERRORS.items())


if __name__ == "__main__":
    sys.exit(main())
