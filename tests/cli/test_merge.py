"""Joining results databases."""
import shutil

from harness import CommandTest


class MergeTest(CommandTest):
    def counts(self):
        tables = self.query("SELECT name FROM sqlite_master WHERE type = 'table' "
                            "AND name NOT IN ('metrics', 'sqlite_sequence')")
        return {name: self.query(f"SELECT count(*) FROM {name}")[0][0] for name, in tables}

    def set_aside(self, name):
        counts = self.counts()
        self.database.rename(self.folder / name)
        return counts

    def test_every_row_arrives_once_under_new_ids(self):
        self.screen("run", "crash.cfg")
        crash = self.summary(1)
        self.screen("compare", "1", "--set", "linger.ms=5", "--replications", "2")
        theirs = self.set_aside("file:it's.db")
        self.screen("run", "light.cfg")
        ours = self.counts()
        before = (self.folder / "file:it's.db").read_bytes()
        for added in (4, 0):
            merged, = self.json("merge", "file:it's.db")["files"]
            self.assertEqual((merged["added_runs"], merged["known_runs"]), (added, 4 - added))
            self.assertEqual(self.counts(), {name: ours[name] + theirs[name] for name in ours})
        self.assertEqual(self.summary(2), crash)
        self.assertEqual(self.query("SELECT experiment_id FROM experiment_runs WHERE run_id = 2"),
                         [(2,), (3,)])
        self.assertEqual(self.query("PRAGMA foreign_key_check"), [])
        self.assertEqual((self.folder / "file:it's.db").read_bytes(), before)

    def test_a_known_run_brings_what_it_has_gained(self):
        self.screen("run", "light.cfg", "--db", "other.db")
        self.screen("merge", "other.db")
        self.screen("explain", "--db", "other.db", "--require", "produce_latency_p99_ms < 15",
                    status=3)
        self.screen("merge", "other.db")
        merged = self.set_aside("merged.db")
        (self.folder / "other.db").rename(self.database)
        self.assertEqual(merged, self.counts())
        self.assertGreater(merged["stages"] * merged["advice"], 0)

    def test_an_older_database_lacks_tables_and_columns(self):
        self.screen("run", "light.cfg")
        for statement in ("DROP TABLE sweeps", "DROP TABLE measures",
                          "ALTER TABLE broker_ticks DROP COLUMN io_wait"):
            self.query(statement)
        expected = self.summary(1)
        self.set_aside("old.db")
        self.screen("merge", "old.db")
        self.assertEqual(self.summary(1), expected)

    def test_what_it_cannot_keep_whole_it_refuses(self):
        self.screen("run", "light.cfg")
        self.query("ALTER TABLE broker_ticks ADD COLUMN from_the_future REAL")
        self.set_aside("new.db")
        self.assertIn("broker_ticks", self.brokersim("merge", "new.db", status=1).stderr)
        self.assertEqual(self.query("SELECT * FROM runs"), [])

    def test_bad_files_are_refused_before_any_is_merged(self):
        self.screen("run", "light.cfg")
        shutil.copy(self.database, self.folder / "copy.db")
        for name in ("missing.db", "light.cfg"):
            self.brokersim("merge", "copy.db", name, "--db", "all.db", status=2)
        self.assertFalse((self.folder / "all.db").exists())
        self.assertIn("--db", self.brokersim("merge", "brokersim.db", status=2).stderr)
