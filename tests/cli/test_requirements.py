"""Requirements on an entity, over a window, and against a baseline."""
from harness import IncidentCase, sets


def requiring(*texts):
    return [word for text in texts for word in ("--require", text)]


class RequirementTest(IncidentCase):
    def values(self, scenario, *measures, more=()):
        document = self.json("run", scenario, *more, *requiring(*(f"{m} >= 0" for m in measures)))
        return [each["value"] for each in document["requirements"]]

    def test_an_entity_has_its_own_summary(self):
        group, broker = self.values("crash.cfg", "billing.lag_max_records", "broker-2.cpu_busy")
        self.assertEqual(group, self.by_entity("group", "lag_max_records")["billing"])
        self.assertAlmostEqual(broker, self.by_entity("broker", "cpu_busy")["broker-2"])

    def test_check_gates_on_a_typed_requirement_and_simulates_nothing_without(self):
        unjudged = self.json("check", "light.cfg", *sets('require=["rebalances < 0"]'))
        self.assertIsNone(unjudged["run"])
        for bound, status, word in ((1000, 0, "met"), (0.001, 3, "missed")):
            document = self.json("check", "light.cfg",
                                 *requiring(f"produce_latency_p99_ms < {bound}"), status=status)
            self.assertEqual([each["status"] for each in document["run"]["requirements"]], [word])

    def test_a_window_agrees_with_its_ticks(self):
        lag, rate = self.values("crash.cfg", "billing.lag_max_records[14s:18s]",
                                "orders-1.produced_records_per_s[14s:18s]")
        within = "AND time_s BETWEEN 15 AND 18"
        self.assertEqual([(lag,)], self.latest("max(lag_max_records)", "group_ticks", within))
        (mean,), = self.latest("avg(produced_records_per_s)", "partition_ticks",
                               f"{within} AND entity = 'orders-1'")
        self.assertAlmostEqual(rate, mean)

    def test_a_windows_percentile_is_exact_whatever_the_tick_and_other_windows(self):
        name = "produce_latency_p99_ms"
        alone, = self.values("light.cfg", name, more=sets("warmup=9500ms", "duration=15250ms"))
        for tick in ("1s", "7s"):
            windowed, whole, plain = self.values("light.cfg", f"{name}[9.5s:15.25s]", f"{name}[:]",
                                                 name, more=sets(f"tick={tick}"))
            self.assertEqual((windowed, whole), (alone, plain))

    def test_only_the_window_that_holds_the_fault_is_missed(self):
        self.screen("run", "crash.cfg", *requiring("consume_stall_max_ms[8s:12s] < 1000"))
        self.screen("run", "crash.cfg", *requiring("consume_stall_max_ms[12s:] < 1000"), status=3)

    def test_a_baseline_gates_a_change_to_a_properties_file(self):
        self.write("web.properties", "linger.ms=40\n")
        self.write("old.cfg", 'topics = { name = "t"; }; duration = "5s"; warmup = "1s";'
                              'producers = { name = "web"; rate = 500; linger.ms = 20; };')
        self.write("new.cfg", 'topics = { name = "t"; }; duration = "5s"; warmup = "1s";'
                              'producers = { name = "web"; rate = 500; batch.size = 500000;'
                              '              properties = "web.properties"; };')
        for bound, status in (("1.1 * baseline", 3), ("baseline*4", 0), ("baseline + 5", 3),
                              ("Baseline + 35", 0), ("4 * baseline - 70", 3)):
            with self.subTest(bound):
                self.screen("compare", "old.cfg", "new.cfg", "--replications", "2", status=status,
                            *requiring(f"web.produce_latency_p99_ms[2s:4s] < {bound}"))

    def test_a_side_may_ask_what_its_baseline_did_not_measure(self):
        self.write("strict.cfg", 'extends = "light.cfg";'
                                 'require = "web.records_acked[9s:12s] == baseline";')
        self.screen("run", "light.cfg")
        check, = self.json("compare", "1", "strict.cfg", "--replications",
                           "2")["variants"][1]["requirements"]
        self.assertEqual((check["status"], check["value"]), ("met", check["bound"]))
        self.assertIn("no baseline:", self.screen("run", "strict.cfg"))

    def test_mistakes_name_the_fix(self):
        for text, words in (
                ("biling.lag_max_records < 5", "did you mean billing.lag_max_records"),
                ("billing-3.assigned_partitions < 5", "billing-2"),
                ("billing.lag_max < 5", "no metric"),
                ("rebalances[10:12] < 5", "unit"),
                ("rebalances[10s:5m] < 5", "within its duration"),
                ("cost_total_usd_per_month[10s:12s] < 5", "whole run"),
                ("rebalances < baseline / 2", "not a requirement"),
                ("rebalances < 2 * baseline", "use compare")):
            with self.subTest(text):
                done = self.brokersim("run", "light.cfg", *requiring(text), status=2)
                self.assertIn(words, done.stderr)
        self.assertFalse(self.database.exists())

    def test_a_name_of_two_kinds_needs_its_kind(self):
        self.write("twins.cfg", 'topics = { name = "x"; }; producers = { name = "x"; rate = 9; };')
        done = self.brokersim("run", "twins.cfg", *requiring("x.records_acked > 0"), status=2)
        self.assertIn("topic.x or producer.x", done.stderr)
        self.screen("run", "twins.cfg", *requiring("producer.x.records_acked > 0"))
