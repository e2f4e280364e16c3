"""Runs the commands of docs/tuning.md, and holds each section's claims to their results."""
import re
import shlex

from harness import ROOT, CommandTest

PAGE = (ROOT / "docs/tuning.md").read_text(encoding="utf-8")
SECTIONS = {"test_" + re.sub(r"\W+", "_", title.lower()): re.findall(r"^brokersim (.*)", body, re.M)
            for title, body in re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", PAGE, re.M)}
RATE, P99, E2E = "produced_records_per_s", "produce_latency_p99_ms", "e2e_latency_p99_ms"


class TuningGuideTest(CommandTest):
    def sweep(self, command=0):
        """The summary of each point, in order, with its verdict."""
        verb, scenario, *words = shlex.split(SECTIONS[self._testMethodName][command])
        points = self.json(verb, str(ROOT / "scenarios/tuning" / scenario), *words)["points"]
        return [{**point["runs"][0]["summary"], "verdict": point["verdict"]} for point in points]

    def assert_ratio(self, metric, after, before, low, high):
        self.assertTrue(low <= after[metric] / before[metric] <= high,
                        (metric, after[metric], before[metric]))

    def assert_same(self, metric, after, before):
        self.assert_ratio(metric, after, before, 0.95, 1.05)

    def assert_holding(self, points, expected):
        self.assertEqual([point["verdict"] in ("healthy", "at risk") for point in points], expected)

    def test_every_section_is_tested(self):
        self.assertEqual([name for name in SECTIONS if not hasattr(self, name)], [])

    def test_in_flight_requests_and_idempotence(self):
        one, _, five, idempotent = self.sweep()
        self.assert_ratio(RATE, five, one, 4.5, 5.5)
        self.assert_same(RATE, idempotent, five)
        self.assert_same(RATE, *self.sweep(1))

    def test_acks(self):
        leader, everyone = self.sweep()
        self.assertAlmostEqual(everyone[P99] - leader[P99], 10, delta=2.5)
        leader, everyone = self.sweep(1)
        self.assertTrue(0 < everyone[P99] - leader[P99] < 2)
        self.assert_same(E2E, leader, everyone)

    def test_exactly_once(self):
        often, seldom, committed_often, committed_seldom = self.sweep()
        self.assertAlmostEqual(committed_seldom[E2E], 500, delta=75)
        self.assert_ratio(E2E, committed_often, committed_seldom, 0, 0.3)
        self.assertGreater(often[E2E], seldom[E2E])

    def test_batch_size_and_linger(self):
        hasty, _, lingering, large = self.sweep()
        self.assert_ratio("produce_requests_per_s", lingering, hasty, 0.05, 0.15)
        self.assertAlmostEqual(lingering[P99] - hasty[P99], 20, delta=4)
        self.assert_same("produce_requests_per_s", large, lingering)
        small, large, lingering, _ = self.sweep(1)
        self.assert_ratio(RATE, large, small, 3.5, 5.5)
        self.assert_same(RATE, lingering, small)

    def test_codecs(self):
        plain, _, zstd, gzip = self.sweep()
        self.assert_ratio(RATE, zstd, plain, 3, 5)
        self.assert_same(RATE, gzip, zstd)
        self.assert_ratio("sending_thread_busy", gzip, zstd, 2, 10)
        lone, full = self.sweep(1)
        self.assertTrue(full["compression_rate_avg"] < 0.3 < 0.5 < lone["compression_rate_avg"])

    def test_skewed_keys(self):
        self.assert_holding(self.sweep(), [True, False, True, False])

    def test_thread_pools(self):
        one, other_pool, two, _, four, _, sixteen, _ = self.sweep()
        self.assert_ratio(RATE, two, one, 1.8, 2.1)
        self.assert_ratio(RATE, four, two, 1.7, 2.1)
        self.assert_ratio(RATE, sixteen, four, 0.9, 1.1)
        self.assert_same(RATE, other_pool, one)

    def test_log_directories(self):
        lone, spread, lone_on_two, spread_on_two = self.sweep()
        self.assert_ratio("disk_demand", spread_on_two, spread, 0.48, 0.55)
        self.assert_same("disk_demand", lone_on_two, lone)

    def test_size_limits(self):
        self.assertEqual([(point["records_refused"] > 0, point["records_failed"] > 0)
                          for point in self.sweep()],
                         [(True, False), (True, False), (False, True), (False, False)])

    def test_replica_fetchers(self):
        points = self.sweep()
        self.assert_holding(points, [True, True, False, True])
        self.assert_same(P99, *points[:2])

    def test_static_membership(self):
        quick, slow, static_quick, static_slow = self.sweep()
        self.assertEqual(static_quick["rebalances"], 0)
        self.assert_ratio("paused_partition_s", static_quick, quick, 0, 1)
        self.assert_ratio("paused_partition_s", static_slow, slow, 2, 100)

    def test_asynchronous_processing(self):
        points = self.sweep()
        self.assert_holding(points, [True, True, False, True])
        self.assert_ratio(E2E, points[1], points[0], 0.7, 1.05)

    def test_poll_limits(self):
        self.assertEqual([point["rebalances"] > 0 for point in self.sweep()],
                         [True, True, False, False])

    def test_fetch_sizes(self):
        eager, some, much = self.sweep()
        self.assert_ratio("fetch_requests_per_s", some, eager, 0, 1 / 20)
        self.assertTrue(200 < some[E2E] - eager[E2E] < much[E2E] < 530)

    def test_cpu_governor(self):
        fast, fast_lingering, slow, slow_lingering = self.sweep()
        self.assert_ratio("produce_latency_p50_ms", slow, fast, 1.2, 3)
        self.assert_same("produce_latency_p50_ms", slow_lingering, fast_lingering)

    def test_swappiness(self):
        low, default, low_with_swap, default_with_swap = self.sweep()
        self.assertEqual(low, default)
        self.assert_ratio("gc_pause_avg_ms", default_with_swap, low_with_swap, 3, 30)

    def test_tcp_buffers(self):
        neither, receiver, sender, both = self.sweep()
        for one_end in (receiver, sender):
            self.assert_ratio(RATE, one_end, neither, 0.95, 1.4)
        self.assert_ratio(RATE, both, neither, 10, 50)

    def test_partition_count(self):
        one, three = self.sweep()
        self.assert_ratio(RATE, three, one, 2.7, 3.2)
        few, many = self.sweep(1)
        self.assertLess(many["batch_size_avg_bytes"], 2 * 500 + 100)
        self.assert_ratio("cpu_busy", many, few, 2, 20)

    def test_consumers_beyond_partitions(self):
        points = self.sweep()
        self.assert_holding(points, [False, False, False, True])
        self.assertEqual(points[1]["idle_consumers"], 4)

    def test_replication_factor(self):
        one, _, three = self.sweep()
        self.assert_ratio("disk_demand", three, one, 2.9, 3.1)
        self.assertEqual(three["verdict"], "overloaded")
        self.assert_ratio(P99, three, one, 1, 1.3)

    def test_disk_sizing(self):
        self.assertEqual([point["verdict"] for point in self.sweep()],
                         ["healthy", "healthy", "healthy", "at risk"])

    def test_warm_up(self):
        early, early_cold, late, late_cold = self.sweep()
        self.assertTrue(late[E2E] < 20 and early[E2E] > 2000)
        self.assert_ratio("produce_latency_avg_ms", early_cold, early, 1.05, 4)
        self.assert_same("produce_latency_avg_ms", late_cold, late)
