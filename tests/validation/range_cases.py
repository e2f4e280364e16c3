"""Runs a command with, on its standard input, the lab cases that use the range assignor."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

RANGE_ASSIGNOR = "org.apache.kafka.clients.consumer.RangeAssignor"


def uses_range_assignor(group: dict[str, Any]) -> bool:
    """A classic group whose members agree takes the first assignor of their list."""
    assignors: str = group.get("partition.assignment.strategy", RANGE_ASSIGNOR)
    protocol: str = group.get("group.protocol", "classic")
    return protocol == "classic" and assignors.startswith(RANGE_ASSIGNOR)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    chosen = [
        line
        for line in options.cases.read_text().splitlines()
        if all(map(uses_range_assignor, json.loads(line)["scenario"]["consumers"]))
    ]
    return subprocess.run(options.command, input="\n".join(chosen), text=True).returncode


if __name__ == "__main__":
    sys.exit(main())
