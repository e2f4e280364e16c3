"""What a sound results database holds, for tests that try to harm one."""
import shutil
import sqlite3
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from typing import Any

from harness import PROGRAM, CommandTest

# Much to store, and little to simulate.
BRIEF = """
extends = "light.cfg";
duration = "2s"; warmup = "1s"; tick = "20ms";
producers = { name = "web"; rate = 20; };
"""

Rows = dict[str, list[Any]]


class StoredCase(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("brief.cfg", BRIEF)
        self.journal = self.folder / "brokersim.db-journal"

    def start(self, *words: str, **options: Any) -> Any:
        process = self.enterContext(subprocess.Popen(
            [PROGRAM, *words], cwd=self.folder, encoding="utf-8", stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE, **options))
        self.addCleanup(process.kill)
        return process

    def wait_until(self, is_so: Callable[[], object], process: subprocess.Popen[str]) -> None:
        while not is_so():
            self.assertIsNone(process.poll())
            time.sleep(0.002)

    def restore(self, name: str) -> None:
        self.journal.unlink(missing_ok=True)
        shutil.copy(self.folder / name, self.database)

    def ids(self, kind: str = "run") -> list[int]:
        return [number for number, in self.query(f"SELECT {kind}_id FROM {kind}s ORDER BY 1")]

    def sound_runs(self) -> dict[int, Rows]:
        """Checks the file, and gives each run's rows in every table, without ids or dates."""
        runs: dict[int, Rows] = defaultdict(lambda: defaultdict(list))
        with closing(sqlite3.connect(self.database)) as connection:
            self.assertEqual(connection.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
            self.assertEqual(connection.execute("PRAGMA foreign_key_check").fetchall(), [])
            for table, in connection.execute(
                    "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c "
                    "WHERE t.type = 'table' AND c.name = 'run_id' AND c.cid = 0").fetchall():
                columns = "run_id, status, seed, scenario, verdict" if table == "runs" else "*"
                for row in connection.execute(f"SELECT {columns} FROM {table}"):
                    runs[row[0]][table].append(row[1:])
        return dict(runs)

    def assert_holds(self, expected: dict[int, Rows]) -> None:
        runs = self.sound_runs()
        self.assertEqual(sorted(runs), sorted(expected))
        self.assertTrue(runs == expected, "a run's rows have changed")
