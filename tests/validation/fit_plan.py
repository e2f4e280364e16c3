#!/usr/bin/env python3
"""Prints, for the fitting program, the cases that it may see: never those that are held out."""
import json
import sys
from dataclasses import asdict
from pathlib import Path

from cases import lab_cost_cases, published_cases

if __name__ == "__main__":
    lab = lab_cost_cases(Path(sys.argv[1]))
    plan = [
        asdict(short) | {"whole_sets": whole.sets}
        for short, whole in zip(lab + published_cases(True), lab + published_cases(False))
        if short.part in ("lab_costs", "fitted")
    ]
    json.dump(plan, sys.stdout, default=str)
