#!/usr/bin/env python3
"""Prints definitions.tsv: each setting as the given Kafka releases define it."""
import argparse
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().with_name("Definitions.java")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jars", nargs="+", help="folders of jars, each named as its release")
    releases: dict[str, list[str]] = {}
    for folder in parser.parse_args().jars:
        rows = subprocess.check_output(["java", "-cp", f"{folder}/*", SOURCE], text=True)
        for row in rows.splitlines():
            releases.setdefault(row, []).append(Path(folder).name)
    print("section\tname\ttype\tdefault\tvalid\treleases")
    for row in sorted(releases):
        print(row, " ".join(releases[row]), sep="\t")


if __name__ == "__main__":
    main()
