import re
import sqlite3
import subprocess
from contextlib import closing

from harness import PROGRAM, ROOT, CommandTest, sets

PAGE = (ROOT / "docs/database.md").read_text()


class DatabaseTest(CommandTest):
    def columns(self, table):
        return [name for name, in self.query("SELECT name FROM pragma_table_info(?)", table)]

    def assert_refused_untouched(self, reason):
        before = self.database.read_bytes()
        for words in (("run", "light.cfg"), ("runs",), ("compare", "1", "2")):
            self.assertIn(reason, self.brokersim(*words, status=1).stderr)
        self.assertEqual(self.database.read_bytes(), before)

    def test_every_kind_of_entity_has_a_row_for_each_tick(self):
        self.brokersim("run", "light.cfg")
        entities = {"cluster": "cluster", "broker": "broker-2", "disk": "broker-2/disk-1",
                    "topic": "orders", "partition": "orders-3", "producer": "web",
                    "group": "billing", "consumer": "billing-2",
                    "group_partition": "billing/orders-3"}
        for scope, entity in entities.items():
            times = self.query(f"SELECT time_s FROM {scope}_ticks WHERE entity = ?", entity)
            self.assertEqual(times, [(second,) for second in range(1, 21)])
        self.assertEqual({row[0] for row in self.summary(1)},
                         {"cluster", "broker", "topic", "producer", "group", "route"})
        self.assertEqual(self.query("SELECT sum(records_acked) FROM producer_ticks"),
                         [(self.cluster(1)["records_acked"],)])
        self.assertEqual(self.query("SELECT e2e_latency_p99_ms FROM group_ticks WHERE time_s = 1"),
                         [(None,)])

    def test_the_view_of_groups_reads_like_kafkas_tool(self):
        self.brokersim("run", "crash.cfg")
        rows = self.query("SELECT group_name, topic, partition, log_end_offset - current_offset, "
                          "lag, consumer_id FROM consumer_groups WHERE time_s = 15 ORDER BY 3")
        self.assertEqual([row[:3] for row in rows], [("billing", "orders", n) for n in range(4)])
        self.assertEqual([row[3] for row in rows], [row[4] for row in rows])
        self.assertCountEqual([row[5] for row in rows], ["billing-1", "billing-1", None, None])
        self.assertEqual(self.query("SELECT lag_end_records FROM group_ticks WHERE time_s = 15"),
                         [(sum(row[4] for row in rows),)])

    def test_the_documented_queries_give_rows(self):
        self.brokersim("compare", "crash.cfg", *sets("linger.ms=50"), "--replications", "2")
        queries = re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL)
        self.assertTrue(queries)
        for text in queries:
            self.assertTrue(self.query(text), text)

    def test_the_documented_tables_are_the_real_ones(self):
        self.brokersim("run", "light.cfg")
        for table, in self.query("SELECT name FROM sqlite_master "
                                 "WHERE type = 'table' AND name NOT LIKE 'sqlite%'"):
            columns = "" if table.endswith("_ticks") else ", ".join(self.columns(table)) + "`"
            self.assertIn(f"| `{table}` | `{columns}", PAGE)
        for view, in self.query("SELECT name FROM sqlite_master WHERE type = 'view'"):
            self.assertIn(f"`{view}`", PAGE.partition("## Views")[2])

    def test_missing_columns_and_tables_are_added_and_old_runs_kept(self):
        self.brokersim("run", "light.cfg")
        self.query("ALTER TABLE broker_ticks DROP COLUMN cpu_busy")
        self.query("DROP TABLE thinned_tables")
        self.brokersim("run", "light.cfg")
        self.assertEqual(self.query("SELECT run_id, count(*), count(cpu_busy) FROM broker_ticks "
                                    "GROUP BY run_id"), [(1, 60, 0), (2, 60, 60)])
        self.assertEqual(self.summary(1), self.summary(2))
        self.assertEqual(self.query("SELECT * FROM thinned_tables"), [])

    def test_a_thinned_table_says_so(self):
        done = self.brokersim("run", "light.cfg", *sets("partitions=1500", "replication_factor=1",
                                                        "rate=5", "tick=100ms"))
        self.assertIn("partition_ticks", done.stderr)
        thinned = dict(self.query("SELECT name, ticks_per_row FROM thinned_tables"))
        self.assertEqual(set(thinned), {"partition_ticks", "group_partition_ticks"})
        for table, ticks_per_row in thinned.items():
            self.assertEqual(self.query(f"SELECT count(DISTINCT time_s) FROM {table}"),
                             [(200 / ticks_per_row,)])

    def test_a_newer_format_is_refused(self):
        self.brokersim("run", "light.cfg")
        self.assertEqual(self.query("PRAGMA user_version"), [(1,)])
        self.query("PRAGMA user_version = 2")
        self.assert_refused_untouched("newer")

    def test_another_programs_database_is_refused(self):
        self.query("CREATE TABLE runs (distance_km REAL)")
        self.assert_refused_untouched("another program")

    def test_a_file_that_is_no_database_is_refused(self):
        self.database.write_text("my notes\n")
        self.assert_refused_untouched("not a database")

    def test_an_unwritable_database_is_found_before_simulating(self):
        done = self.brokersim("run", "light.cfg", *sets("duration=300d"), "--db", "absent/x.db",
                              status=1)
        self.assertIn("absent/x.db", done.stderr)

    def test_a_run_that_cannot_be_stored_leaves_nothing_of_itself(self):
        self.brokersim("run", "light.cfg")
        self.query("CREATE TRIGGER fault BEFORE INSERT ON consumer_ticks WHEN new.run_id = 3 "
                   "BEGIN SELECT raise(FAIL, 'planted fault'); END")
        done = self.brokersim("run", "light.cfg", "--replications", "4", "--jobs", "2", status=1)
        self.assertIn("planted fault", done.stderr)
        for table in ("runs", "summary", "broker_ticks"):
            self.assertEqual(self.query(f"SELECT DISTINCT run_id FROM {table}"), [(1,), (2,)])

    def test_processes_can_write_at_once(self):
        words = [PROGRAM, "run", "light.cfg", "--replications", "2", "--quiet"]
        with closing(sqlite3.connect(self.database)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            writers = [subprocess.Popen(words, cwd=self.folder) for _ in range(3)]
        self.assertEqual([writer.wait() for writer in writers], [0, 0, 0])
        self.assertEqual(self.query("SELECT count(*) FROM cluster_ticks GROUP BY run_id"),
                         [(20,)] * 6)
        self.assertEqual(self.query("PRAGMA integrity_check"), [("ok",)])

    def test_runs_lists_them_and_creates_no_file(self):
        self.assertEqual(self.json("runs"), {"runs": []})
        self.assertFalse(self.database.exists())
        self.brokersim("run", "crash.cfg", "--seed", "9")
        cells = self.cells_after("1  crash", self.screen("runs"))
        self.assertEqual((cells[0], cells[1], cells[4]), ("1/A", "9", "recovered"))
        self.assert_printed(cells[3], self.cluster(1)["produce_latency_p99_ms"], 2)
