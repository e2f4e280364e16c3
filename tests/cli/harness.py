"""Drives the program named by $BROKERSIM in a fresh folder."""
import json
import os
import re
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path
from typing import Any

PROGRAM = os.environ["BROKERSIM"]
ROOT = Path(__file__).resolve().parents[2]

LIGHT = """
name = "light";
duration = "20s";
warmup = "8s";
brokers = { name = "kafka"; count = 3; offsets_topic_num_partitions = 3; };
topics = { name = "orders"; partitions = 4; replication_factor = 3; };
producers = { name = "web"; topic = "orders"; rate = 200; record_size = 500;
              keys = "uniform"; key_size = 8; linger_ms = 20; };
consumers = { name = "billing"; count = 2; topics = ["orders"]; processing_time = "0.1ms"; };
"""

CRASH = """
extends = "light.cfg";
name = "crash";
duration = "40s";
consumers = { name = "billing"; session_timeout_ms = 10000; };
events = ( { at = "12s"; action = "crash"; consumer = "billing-2"; } );
"""


# Notes on a scenario's settings, which most tests have no interest in.
SETTING_NOTES = ("unsafe_durability", "replication_round")


def messages_of(run: Any) -> dict[str, str]:
    """A run's findings by code, in order, without those notes."""
    return {finding["code"]: finding["message"] for finding in run["findings"]
            if finding["code"] not in SETTING_NOTES or finding["severity"] != "note"}


def sets(*assignments: str) -> list[str]:
    return [word for assignment in assignments for word in ("--set", assignment)]


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.database = self.folder / "brokersim.db"
        self.write("light.cfg", LIGHT)
        self.write("crash.cfg", CRASH)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def brokersim(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True,
                              encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def screen(self, *words: str, status: int = 0) -> str:
        """Standard output, which must fit a terminal and hold no control character."""
        text = self.brokersim(*words, status=status).stdout
        for line in text.split("\n"):
            self.assertLessEqual(len(line), 80, line)
            self.assertTrue(line.isprintable(), repr(line))
        return text

    def json(self, *words: str, status: int = 0) -> Any:
        text = self.brokersim(*words, "--json", status=status).stdout
        return json.loads(text, parse_constant=self.fail)

    def query(self, text: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.database)) as connection, connection:
            return connection.execute(text, values).fetchall()

    def summary(self, run_id: int) -> list[Any]:
        rows = self.query("SELECT scope, entity, metric, value FROM summary WHERE run_id = ?",
                          run_id)
        self.assertTrue(rows)
        return rows

    def cluster(self, run_id: int) -> dict[str, Any]:
        return {metric: value for scope, _, metric, value in self.summary(run_id)
                if scope == "cluster"}

    def assert_printed(self, text: str, value: float, digits: int = 0) -> None:
        """To that many significant digits; without any, to three or to a whole number."""
        value = float(f"{value:.{digits}g}") if digits else value
        self.assertEqual(text, f"{value:,.0f}" if value >= 100 else f"{value:.3g}")

    def cells_after(self, label: str, screen: str) -> list[str]:
        line = next(line.strip() for line in screen.splitlines() if line.strip().startswith(label))
        return line.removeprefix(label).split()


class IncidentCase(CommandTest):
    """Plays scenarios one after another, and reads the last."""

    def play(self, text: str, *assignments: str) -> tuple[dict[str, Any], dict[str, str]]:
        self.write("incident.cfg", text)
        run, = self.json("run", "incident.cfg", *sets(*assignments))["runs"]
        return run["summary"], messages_of(run)

    def latest(self, columns: str, table: str, rest: str = "") -> list[Any]:
        """Rows of the run that was played last."""
        rows = self.query(f"SELECT {columns} FROM {table} "
                          f"WHERE run_id = (SELECT max(run_id) FROM runs) {rest}")
        self.assertTrue(rows)
        return rows

    def by_entity(self, scope: str, metric: str) -> dict[str, Any]:
        return dict(self.latest("entity, value", "summary",
                                f"AND scope = '{scope}' AND metric = '{metric}'"))

    def assert_near(self, value: float, expected: float, share: float) -> None:
        self.assertAlmostEqual(value, expected, delta=share * expected)

    def assert_between(self, value: float, low: float, high: float) -> None:
        self.assertGreaterEqual(value, low)
        self.assertLessEqual(value, high)

    def verdict(self) -> str:
        return str(self.latest("verdict", "runs")[0][0])

    def times_of(self, kind: str) -> list[float]:
        return [time_s for time_s, in self.latest("time_s", "events", f"AND kind = '{kind}'")]


def section(label: str, screen: str) -> str:
    """What stands beside a label of the screen, with its lines joined; "" if it is absent."""
    found = re.search(rf"^{label} (.*(?:\n {{12}}.*)*)", screen, re.MULTILINE)
    return " ".join(found[1].split()) if found else ""
