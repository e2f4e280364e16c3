"""A database of format 1, as release 0.2.0 wrote it, must go on working."""
import sqlite3
from contextlib import closing
from pathlib import Path

from harness import CommandTest

DUMP = (Path(__file__).parent / "format-1.sql").read_text()
WRITE_VERSION_OFFSET = 18


class ReleasedDatabaseTest(CommandTest):
    def setUp(self):
        super().setUp()
        with closing(sqlite3.connect(self.database)) as connection:
            connection.executescript(DUMP)
        self.released = {table: self.query(f"SELECT * FROM {table}")
                         for table in self.names("table") - {"metrics"}}

    def names(self, kind):
        return {name for name, in self.query(
            "SELECT name FROM sqlite_master WHERE type = ? AND name NOT LIKE 'sqlite%'", kind)}

    def assert_rows_are_kept(self):
        for table, rows in self.released.items():
            width = len(rows[0]) if rows else 0
            now = {row[:width] for row in self.query(f"SELECT * FROM {table}")}
            self.assertLessEqual(set(rows), now, table)

    def protect(self):
        """Root can write any file, but SQLite will not write one with this in its header."""
        content = bytearray(self.database.read_bytes())
        content[WRITE_VERSION_OFFSET] = 3
        self.database.write_bytes(content)
        self.database.chmod(0o444)
        self.assertIn("readonly", self.brokersim("run", "light.cfg", status=1).stderr)
        return content

    def test_every_reading_command_reads_it_whole_and_writes_nothing(self):
        before = self.protect()
        self.assertEqual([run["run_id"] for run in self.json("runs")["runs"]], [1, 2, 3])
        for table, rows in self.released.items():
            self.assertEqual(len(self.json("export", table)), len(rows), table)
        self.assertIn('kafka_consumergroup_lag{instance="cluster",consumergroup="g"',
                      self.brokersim("export", "1-3", "--format", "openmetrics").stdout)
        self.assertIn("x: stop g-1 at 6 s", self.screen("plot", "lag_end_records", "1", "2"))
        for number, words in enumerate(("", "1", "1 2", "experiment 2")):
            self.brokersim("report", *words.split(), "-o", f"{number}.html")
        self.assertEqual(self.database.read_bytes(), before)

    def test_it_reads_as_its_merged_copy_does_in_todays_tables_and_views(self):
        self.protect()
        self.brokersim("merge", "brokersim.db", "--db", "today.db")
        self.database = self.folder / "today.db"
        for name in (self.names("table") | self.names("view")) - {"metrics"}:
            old, new = self.json("export", name), self.json("export", name, "--db", "today.db")
            self.assertEqual(sorted(str({key: row[key] for key in old[0]}) for row in new),
                             sorted(map(str, old)), name)
        self.assertEqual(len(self.json("export", "run_summary")), 3)

    def test_deleting_its_runs_leaves_no_row_of_them(self):
        self.brokersim("delete", "1-3")
        self.assertEqual([table for table in self.released if self.query(f"SELECT * FROM {table}")],
                         [])

    def test_commands_that_write_add_the_views_and_keep_every_row(self):
        self.assertNotIn("run_summary", self.names("view"))
        self.brokersim("compare", "1", "2", "--replications", "2")
        self.brokersim("explain", "1")
        self.assertEqual(self.query("SELECT name FROM run_summary WHERE run_id = 1"), [("old",)])
        self.assert_rows_are_kept()
