#!/usr/bin/env python3
"""Prints, for the fitting program, the cases that it may see: never those that are held out."""
import json
import sys
from dataclasses import asdict
from pathlib import Path

from cases import lab_cost_cases, published_cases

if __name__ == "__main__":
    fitted = [case for case in published_cases(shortened=True) if case.part == "fitted"]
    cases = lab_cost_cases(Path(sys.argv[1])) + fitted
    json.dump([asdict(case) for case in cases], sys.stdout, default=str)
