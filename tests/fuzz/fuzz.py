"""Fuzzes parsers one after another: fuzz.py BUILD_FOLDER [SECONDS [PARSER...]]

Each starts from the project's own files, the texts in its tests, and the names of settings. What it
learns stays in the build folder for the next time, as does any input that fails.
"""
import ast
import hashlib
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LONGEST_INPUT_BYTES = 4096
C_STRING = r'"(?:[^"\\\n]|\\.)*"'

EDGE_VALUES = ["-1", "0", "0.5", "1e-320", "2147483648", "9223372036854775807", "1e308", "nan"]

SEEDS = {
    "scenario": ["scenarios/**/*.cfg", "tests/bench/scenarios/*", "tests/reader/test_reader_*.c"],
    "options": ["tests/reader/test_reader_overrides.c", "tests/analysis/test_requirements.c",
                "tests/cli/test_sweep.py", "tests/cli/test_requirements.py"],
    "properties": ["tests/**/*.properties", "tests/cli/test_import_properties.py"],
    "rates": ["tests/reader/test_reader_rates.c", "tests/reader/test_reader_csv.c"],
    "plan": ["tests/reader/test_reader_operations.c", "tests/fuzz/seeds/plan.json"],
    "sample": ["tests/compression/test_compression_sample.c"],
    "results": ["tests/lab/perf-test/*-1.txt", "tests/reader/test_results_*.c",
                "tests/fuzz/seeds/openmessaging.json"],
    "dashboard": ["tests/reader/test_results_exports.c", "tests/reader/test_reader_csv.c"],
    "import": ["tests/cli/imports/*/*", "tests/cli/test_import_*.py", "tests/fuzz/seeds/*.csv"],
}


def texts_in(path: Path) -> Iterator[bytes]:
    if path.suffix == ".c":
        for joined in re.findall(rf"(?:{C_STRING}\s*)+", path.read_text(encoding="utf-8")):
            text = "".join(part[1:-1] for part in re.findall(C_STRING, joined))
            yield text.encode().decode("unicode_escape").encode("latin-1", "replace")
    elif path.suffix == ".py":
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield textwrap.dedent(node.value).encode(errors="replace")
    else:
        yield path.read_bytes()


def dictionary() -> str:
    """Chance alone seldom spells a setting that no seed has."""
    names = re.findall(r"^\| `([\w.]+)` \|", (ROOT / "docs/settings.md").read_text("utf-8"), re.M)
    return "".join(f'"{word}"\n' for word in
                   [rf"\x0a{name}=" for name in sorted(set(names))] + EDGE_VALUES)


def fuzz(build: Path, parser: str, seconds: str) -> bool:
    corpus = build / "corpus" / parser
    corpus.mkdir(parents=True, exist_ok=True)
    texts = [text for pattern in SEEDS[parser] for path in sorted(ROOT.glob(pattern))
             for text in texts_in(path)]
    files = [text for text in texts if text.count(b"\n") > 1]
    for text in texts + [b"\f".join(pair) for pair in zip(files, files[1:])]:
        (corpus / hashlib.sha1(text).hexdigest()).write_bytes(text)
    words = build / f"{parser}.dict"
    words.write_text(dictionary())
    log = build / f"{parser}.log"
    with log.open("w") as output:
        status = subprocess.call(
            [build / "tests/fuzz/fuzz", f"--parser={parser}", f"-max_total_time={seconds}",
             f"-max_len={LONGEST_INPUT_BYTES}", "-timeout=60", f"-dict={words}",
             f"-artifact_prefix={build}/{parser}-", corpus],
            stdout=output, stderr=output, env={**os.environ, "G_SLICE": "always-malloc"})
    last_line = log.read_text(errors="replace").splitlines()[-1]
    print(f"{parser}: {f'FAILED; see {log}' if status else last_line}", flush=True)
    return status == 0


def main(build: str, seconds: str = "60", *parsers: str) -> int:
    if not seconds.isdigit() or not SEEDS.keys() >= set(parsers):
        sys.exit(f"give a number of seconds, and then any of: {' '.join(SEEDS)}")
    return not all([fuzz(Path(build), parser, seconds) for parser in parsers or SEEDS])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
