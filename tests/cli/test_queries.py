"""The views, and analysis/queries, on made-up rows whose answers can be worked out by hand."""
import re
import sqlite3
import subprocess
from contextlib import closing
from typing import Any

from harness import ROOT, CommandTest, sets

QUERIES = {path.stem: path.read_text() for path in (ROOT / "analysis/queries").glob("*.sql")}

# Run 1 has the story. Runs 2 and 3 must stay out of its answers.
ROWS = """
INSERT INTO runs (run_id, name, verdict, warmup_s) VALUES
  (1, 'a', 'recovered', 1), (2, 'b', 'healthy', 1), (3, 'c', 'healthy', 1);
INSERT INTO settings (run_id, scope, entity, name, value, source) VALUES
  (1, 'producer', 'p', 'linger.ms', '100', '--set'),
  (1, 'producer', 'q', 'linger.ms', '100', 'f:2'),
  (1, 'producer', 'p', 'acks', 'all', 'default'), (3, 'producer', 'p', 'acks', 'all', 'default'),
  (2, 'producer', 'p', 'linger.ms', '20', 'f:1'), (3, 'producer', 'p', 'linger.ms', '20', 'f:1');
INSERT INTO summary VALUES
  (1, 'cluster', 'cluster', 'produce_latency_p99_ms', 110),
  (1, 'topic', 't', 'e2e_latency_p50_ms', 1),
  (2, 'cluster', 'cluster', 'produce_latency_p99_ms', 20),
  (3, 'cluster', 'cluster', 'produce_latency_p99_ms', 30),
  (1, 'cluster', 'cluster', 'e2e_latency_p50_ms', 60), (1, 'cluster', 'cluster', 'records_lost', 7),
  (1, 'broker', 'broker-1', 'produce_total_time_avg_ms', 1),
  (1, 'broker', 'broker-2', 'produce_request_queue_time_avg_ms', 1),
  (1, 'broker', 'broker-2', 'produce_local_time_avg_ms', 2),
  (1, 'broker', 'broker-2', 'produce_remote_time_avg_ms', 3),
  (1, 'broker', 'broker-2', 'produce_response_queue_time_avg_ms', 4),
  (1, 'broker', 'broker-2', 'produce_response_send_time_avg_ms', 5),
  (1, 'broker', 'broker-2', 'produce_total_time_avg_ms', 15),
  (1, 'route', 'a->b', 'producers_bytes_per_s', 1e6),
  (1, 'route', 'a->b', 'consumers_bytes_per_s', 2e6),
  (1, 'route', 'a->b', 'brokers_bytes_per_s', 5e5),
  (2, 'route', 'a->b', 'brokers_bytes_per_s', 9e9);
INSERT INTO events VALUES
  (1, 1, 'crash', 'broker-1', ''), (1, 1, 'crash', 'g-2', ''), (1, 2.5, 'rebalance', 'g', ''),
  (1, 3, 'start', 'broker-1', ''), (2, 2, 'crash', 'broker-3', '');
INSERT INTO cluster_ticks (run_id, time_s, entity, produce_latency_p99_ms, produce_latency_max_ms,
  e2e_latency_max_ms, lag_max_records, records_failed, records_lost, records_reprocessed) VALUES
  (1, 1, 'cluster', 999, 999, 999, 999, 9, 9, 9), (1, 2, 'cluster', NULL, NULL, NULL, 50, 1, 7, 0),
  (1, 3, 'cluster', 80, 90, 95, 40, 2, 0, 5), (1, 4, 'cluster', 8, 9, 10, 4, 0, 0, 0),
  (2, 2, 'cluster', 500, 500, 500, 500, 5, 5, 5);
INSERT INTO partition_ticks (run_id, time_s, entity, produced_records_per_s) VALUES
  (1, 1, 't-0', 999), (1, 2, 't-0', 10), (1, 3, 't-0', 30), (1, 2, 't-11', 60), (1, 3, 't-11', 60),
  (1, 2, 't-1-0', 5), (1, 3, 't-1-0', 5), (2, 2, 't-0', 999);
INSERT INTO group_partition_ticks (run_id, time_s, entity, committed_offset, high_watermark,
  lag_end_records, owner_number) VALUES
  (1, 1, 'g/t-0', 0, 99, 99, 1), (1, 2, 'g/t-0', 99, 109, 10, 1), (1, 3, 'g/t-0', 99, 139, 40, 0),
  (1, 4, 'g/t-0', 99, 169, 70, 1), (1, 2, 'g/t-1-0', 1, 6, 5, 2), (1, 4, 'g/t-1-0', 4, 9, 5, 2),
  (2, 3, 'g/t-0', 0, 0, 0, 1);
INSERT INTO comparisons VALUES (1, 'B', 'old', 1, 2, 1, 0.5, 1.5, 'worse'),
  (2, 'B', 'noisy', 1, 2, 1, -1, 3, 'within noise'), (2, 'B', 'real', 3, 1, -2, -3, -1, 'better');
"""

# A query, its parameters and its rows.
ANSWERS: list[tuple[str, dict[str, Any], list[Any]]] = [
    ("latency", {"run": 1},
     [("e2e_latency_p50_ms", 60, "ms"), ("produce_latency_p99_ms", 110, "ms")]),
    ("latency", {}, [("produce_latency_p99_ms", 30, "ms")]),
    ("slowest_ticks", {"run": 1},
     [(3, 80, "start broker-1 at 3.0 s"), (4, 8, "start broker-1 at 3.0 s")]),
    ("request_phases", {"run": 1},
     [("broker-2", 1, 2, 3, 4, 5, 15), ("broker-1", None, None, None, None, None, 1)]),
    ("describe_groups", {"run": 1},
     [("g", "t", 0, 99, 169, 70, "g-1"), ("g", "t-1", 0, 4, 9, 5, "g-2")]),
    ("describe_groups", {"run": 1, "time_s": 3.5}, [("g", "t", 0, 99, 139, 40, None)]),
    ("lag_growth", {"run": 1}, [("g", "t", 0, 30), ("g", "t-1", 0, 0)]),
    ("busiest_partitions", {"run": 1}, [("t-11", 60, 75), ("t-0", 20, 25), ("t-1-0", 5, 100)]),
    ("event_costs", {"run": 1}, [(1, "crash broker-1, crash g-2", 90, 95, 50, 3, 7, 5),
                                 (3, "start broker-1", 9, 10, 4, 0, 0, 0)]),
    ("zone_traffic", {"run": 1}, [("a->b", 1, 2, 0.5)]),
    ("settings_that_differ", {}, [("producer", "p", "linger.ms", "100", "20"),
                                  ("producer", "q", "linger.ms", "100", None)]),
    ("settings_that_differ", {"baseline": 3, "run": 2}, [("producer", "p", "acks", "all", None)]),
    ("setting_effect", {}, [("20", 2, 25, 20, 30), ("100", 1, 110, 110, 110)]),
    ("setting_effect", {"setting": "acks", "metric": "records_lost"}, [("all", 1, 7, 7, 7)]),
    ("last_comparison", {}, [("B", "real", 3, 1, -3, -1, "better")]),
]


class QueriesTest(CommandTest):
    def make_up_rows(self):
        self.brokersim("run", "light.cfg", *sets("tick=20s"))
        tables = self.query("SELECT name FROM sqlite_master WHERE type = 'table' "
                            "AND name <> 'metrics'")
        with closing(sqlite3.connect(self.database)) as connection:
            connection.executescript(
                "BEGIN;" + "".join(f"DELETE FROM {table};" for table, in tables) + ROWS + "COMMIT")

    def test_each_query_gives_the_known_answer(self):
        self.make_up_rows()
        self.assertEqual({name for name, _, _ in ANSWERS}, set(QUERIES))
        with closing(sqlite3.connect(self.database)) as connection:
            for name, parameters, rows in ANSWERS:
                given = dict.fromkeys(re.findall(r":(\w+)", QUERIES[name])) | parameters
                self.assertEqual(connection.execute(QUERIES[name], given).fetchall(), rows, name)

    def test_the_other_views_give_the_known_answers(self):
        self.make_up_rows()
        self.assertEqual(self.query("SELECT * FROM partition_owners WHERE run_id = 1"), [
            (1, "g", "t", 0, "g-1", 1, 2), (1, "g", "t", 0, None, 3, 3),
            (1, "g", "t", 0, "g-1", 4, 4), (1, "g", "t-1", 0, "g-2", 2, 4)])
        self.assertEqual(self.query("SELECT entity, name FROM given_settings WHERE run_id = 1"),
                         [("p", "linger.ms"), ("q", "linger.ms")])

    def test_the_wide_views_are_the_summary(self):
        self.brokersim("run", "crash.cfg", "--replications", "2")
        stored = {row[:3]: row[3] for row in self.summary(2)}
        for view, scope, count in (("run_summary", "cluster", 1), ("record_ledger", "cluster", 1),
                                   ("broker_summary", "broker", 3), ("group_summary", "group", 1),
                                   ("producer_summary", "producer", 1)):
            rows = self.json("export", view, "2")
            self.assertEqual(len(rows), count)
            for row in rows:
                for metric in set(row) - {"run_id", "name", "experiment_id", "variant", "seed",
                                          "verdict", "entity"}:
                    self.assertAlmostEqual(row[metric],
                                           stored[scope, row.get("entity", scope), metric])

    def test_each_query_gives_rows_of_real_runs_in_the_sqlite3_shell(self):
        self.brokersim("compare", "crash.cfg", *sets("linger.ms=200"), "--replications", "3")
        for name, text in QUERIES.items():
            self.assertTrue(subprocess.run(["sqlite3", self.database], input=text, check=True,
                                           capture_output=True, text=True).stdout, name)

    def test_the_docs_show_each_query_as_it_is(self):
        page = (ROOT / "docs/queries.md").read_text()
        self.assertEqual(dict(re.findall(r"^### (\w+)\.sql\n\n```sql\n(.*?)```", page,
                                         re.DOTALL | re.MULTILINE)), QUERIES)
