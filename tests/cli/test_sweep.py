"""Grids of runs."""
from harness import CommandTest, sets

SHORT = sets("duration=10s", "tick=5s")
GRID = ("sweep", "light.cfg", *SHORT, "--vary", "linger.ms=5,20,80", "--vary", "acks=1,all")
ROWS = ("SELECT point, settings, value_1, value_2, produce_latency_p99_ms, cpu_busy, seeds "
        "FROM sweep_points ORDER BY point")


class SweepTest(CommandTest):
    def values_of(self, axis):
        self.write("tiny.cfg", 'duration = "20ms"; warmup = "0s"; topics = {};'
                               'producers = { rate = 1; };')
        points = self.json("sweep", "tiny.cfg", "--vary", axis)["points"]
        return [next(iter(point["settings"].values())) for point in points]

    def test_lists_and_ranges(self):
        for axis, expected in (
                ("linger.ms= 1, 2,1,", ["1", "2"]),
                ("brokers.count=1..3", ["1", "2", "3"]),
                ("linger.ms=0..25:10,99", ["0", "10", "20", "99"]),
                ("batch.size=256KiB..1MiB:x2", ["256KiB", "512KiB", "1MiB"]),
                ("rtt=0.1ms..0.3ms:0.1ms", ["0.1ms", "0.2ms", "0.3ms"]),
                ("linger.ms=0..100", ["0", "20", "40", "60", "80", "100"]),
                ("brokers.zones=[a,b],[a]", ["[a,b]", "[a]"]),
                ("num.replica.fetchers", ["1", "2", "4", "8"])):
            with self.subTest(axis):
                self.assertEqual(self.values_of(axis), expected)

    def test_a_point_is_the_run_that_its_settings_give(self):
        self.screen(*GRID)
        rows = self.query(ROWS)
        self.assertEqual([row[2:4] for row in rows],
                         [(linger, acks) for linger in (5, 20, 80) for acks in (1, "all")])
        run, = self.json("run", "light.cfg", *SHORT, *sets("linger.ms=20", "acks=1"))["runs"]
        self.assertAlmostEqual(rows[2][4], run["summary"]["produce_latency_p99_ms"])

    def test_the_front_has_what_holds_and_is_not_beaten(self):
        document = self.json(*GRID, "--minimize", "produce_latency_p50_ms", "--minimize",
                             "produce_requests_per_s", "--set", "rtt=5ms",
                             "--require", "produce_latency_p99_ms < 70", status=3)
        front = [point["point"] for point in document["points"] if point["pareto"]]
        self.assertEqual(front, [1, 3])
        self.assertEqual(self.query("SELECT point FROM conclusions"), [(1,), (3,)])

    def test_jobs_and_shards_give_the_same_rows(self):
        self.screen(*GRID, "--replications", "2", "--jobs", "1")
        expected = self.query(ROWS)
        self.database.unlink()
        self.screen(*GRID, "--replications", "2", "--jobs", "3")
        self.assertEqual(self.query(ROWS), expected)
        self.database.unlink()
        for part in "123":
            self.screen(*GRID, "--replications", "2", "--shard", f"{part}/3", "--db", f"{part}.db")
        self.screen("merge", "3.db", "1.db", "2.db")
        self.assertEqual(self.query(ROWS), expected)
        self.assertEqual(self.json(*GRID, "--replications", "2")["reused_runs"], 12)

    def test_it_carries_on_but_only_from_the_same_sweep(self):
        shown = ("--show", "billing.lag_max_records[8s:9s]")
        self.screen(*GRID, *shown, "--shard", "1/2")
        resumed = self.json(*GRID, *shown)
        self.assertEqual((resumed["reused_runs"], len(self.query(ROWS))), (3, 6))
        self.assertTrue(all(point["measures"]["billing.lag_max_records[8s:9s]"] > 0
                            for point in resumed["points"]))
        strict = self.json(*GRID, *shown, "--require", "records_acked < 1", status=3)
        self.assertEqual(strict["reused_runs"], 6)
        self.assertEqual(self.json(*GRID, *shown, "--set", "rate=100")["reused_runs"], 0)

    def test_an_invalid_combination_is_left_out_and_an_invalid_value_refused(self):
        document = self.json("sweep", "light.cfg", *SHORT, "--vary", "acks=1,all",
                             "--vary", "enable.idempotence=true,false")
        self.assertEqual([point["point"] for point in document["points"]], [2, 3, 4])
        self.assertIn("acks=1 enable.idempotence=true", document["left_out"][0])
        self.database.unlink()
        for words, message in ((("--vary", "acks=1,al"), "acks=al"),
                               (("--vary", "lingr.ms=1"), "linger.ms"),
                               (("--vary", "linger.ms=9..1"), "rising range"),
                               (("--vary", "linger.ms=1\udcf4..9"), "rising range"),
                               (("--vary", "linger.ms=1,2", "--vary", "producers.linger.ms=3,4"),
                                "same scenario"),
                               (("--vary", "rtt"), "needs values"),
                               (("--vary", "linger.ms=0..900000:1"), "limit"),
                               (("--vary", "linger.ms=1..2:1e-300"), "larger steps"),
                               (("--vary", "linger.ms=1..9:x1.0000000001"), "larger steps"),
                               (("--vary", "batch.size=6B..9B:1e308MiB"), "rising range"),
                               (("--vary", "batch.size=6B..1e308MiB:x4"), "rising range"),
                               (("--vary", "linger.ms=1..200:1", "--vary", "rate=1..200:1"),
                                "limit"),
                               (("--vary", "acks=1", "--shard", "0/2"), "I from 1"),
                               ((), "--vary")):
            with self.subTest(words):
                done = self.brokersim("sweep", "light.cfg", *words, status=2)
                self.assertIn(message, done.stderr)
        self.assertFalse(self.database.exists())
