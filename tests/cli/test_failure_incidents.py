"""Broker failures and operations that operators have reported, restated as small scenarios."""
import re

from harness import IncidentCase, sets

# Cruise Control issue 150: a partition moves to a broker that also follows a live topic.
MOVE = """
duration = "60s"; warmup = "5s";
brokers = { count = 3; nic = "10MB/s"; offsets.topic.num.partitions = 1; };
topics = ({ name = "old"; assignment = ([1]); backlog = "100MB"; },
          { name = "live"; assignment = ([1, 2, 3]); min.insync.replicas = 2; });
producers = ({ name = "past"; topic = "old"; record_size = 10000; start = "1h"; },
             { name = "web"; topic = "live"; rate = 1000; record_size = 1000; linger.ms = 5; });
events = ({ at = "10s"; action = "reassign"; throttle = "THROTTLE";
            plan = ({ topic = "old"; partition = 0; replicas = [2]; }); });
"""
MOVED_MB = 100
SPARE_MB_PER_S = 10 - 2  # broker 1 sends the live megabyte to two followers

# Strimzi issue 2941: the next broker stops while the last is still starting.
ROLL = """
duration = "DURATION"; warmup = "5s";
brokers = { count = 3; startup_time = "20s"; offsets.topic.num.partitions = 1; };
topics = { name = "t"; partitions = 3; replication_factor = 3; min.insync.replicas = 2; };
producers = { count = 10; rate = 100; record_size = 200; acks = "all";
              request.timeout.ms = 4000; delivery.timeout.ms = 5000; };
events = ({ at = "10s"; action = "rolling_restart"; broker = "all"; down = "2s"; PACE });
"""

# Hibsbod's audit service: the leader goes on answering after its followers have lost it.
AUDIT = """
duration = "60s"; warmup = "5s";
brokers = { count = 3; offsets.topic.num.partitions = 1; };
topics = { name = "audit"; assignment = ([2, 1, 3]); min.insync.replicas = 2; };
producers = { rate = 500; arrivals = "even"; record_size = 200; };
events = ({ at = "10s"; action = "isolate"; broker = 2; for = "20s"; });
"""

# Sentry's self-hosted issue 3691, with a smaller disk and minutes for hours.
RETENTION = """
duration = "4m"; warmup = "5s";
brokers = { count = 1; disks = { capacity = "100MB"; }; log.retention.hours = 24; };
topics = { name = "events"; partitions = 2; };
producers = { rate = 50; arrivals = "even"; record_size = 10000; keys = "uniform"; };
consumers = { name = "ingest"; };
"""
FULL_AFTER_S = 100e6 / (50 * 10000)
SMALL_RETENTION = ("retention.bytes=10000000", "log.retention.check.interval.ms=20000",
                   "file.delete.delay.ms=1000")


class UnthrottledReassignmentTest(IncidentCase):
    def move(self, throttle):
        summary, findings = self.play(MOVE.replace("THROTTLE", throttle))
        self.assertIn("reassignment_finished", findings)
        return summary["reassignment_s"], summary["produce_latency_p99_ms"]

    def test_the_copy_competes_with_live_replication(self):
        taken_s, _ = self.move("unlimited")
        self.assert_between(taken_s, MOVED_MB / 10, 1.3 * MOVED_MB / SPARE_MB_PER_S)
        (before, during), = self.latest(
            "avg(produce_remote_time_avg_ms) FILTER (WHERE time_s <= 10), "
            "avg(produce_remote_time_avg_ms) FILTER (WHERE time_s BETWEEN 12 AND 19)",
            "broker_ticks", "AND entity = 'broker-1'")
        self.assertGreater(during, 5 * before)

    def test_a_throttle_trades_finish_time_for_latency(self):
        (fast_s, fast_ms), (middle_s, middle_ms), (slow_s, slow_ms) = (
            self.move(throttle) for throttle in ("unlimited", "5MB/s", "2.5MB/s"))
        self.assertTrue(fast_s < middle_s < slow_s, (fast_s, middle_s, slow_s))
        self.assertTrue(fast_ms > middle_ms > slow_ms, (fast_ms, middle_ms, slow_ms))
        self.assert_near(slow_s, MOVED_MB / 2.5, 0.25)
        self.assertLess(slow_ms, fast_ms / 3)


class RollingRestartTooFastTest(IncidentCase):
    def roll(self, pace, *assignments, duration="100s"):
        summary, findings = self.play(ROLL.replace("PACE", pace).replace("DURATION", duration),
                                      *assignments)
        self.assertIn("rolling_restart_finished", findings)
        self.assertEqual(summary["records_lost"], 0)
        return summary, findings

    def test_a_timer_blocks_writes_and_fails_sends_but_loses_nothing(self):
        summary, findings = self.roll('wait_for_isr = false; gap = "10s";')
        # Twice, a broker stops 10 s into the 20 s that the last needs to start.
        self.assert_between(summary["below_min_isr_s"], 2 * 10, 2 * 12)
        self.assertGreater(summary["errors_not_enough_replicas"], 0)
        # What is sent in the last 5 s of each outage is still delivered in time.
        self.assert_near(summary["records_failed"], 100 * (summary["below_min_isr_s"] - 2 * 5), 0.3)
        self.assertIn("wait_for_isr", findings["was_below_min_isr"])
        self.assertIn("delivery.timeout.ms", findings["records_failed"])
        self.assertNotIn("records_lost", findings)

    def test_waiting_for_the_isr_or_for_120_s_removes_the_symptom(self):
        for pace, duration in (('gap = "1s";', "100s"),
                               ('wait_for_isr = false; gap = "120s";', "300s")):
            with self.subTest(pace):
                summary, _ = self.roll(pace, duration=duration)
                self.assertEqual((summary["below_min_isr_s"], summary["records_failed"]), (0, 0))
                self.assertEqual(self.verdict(), "recovered")


class SilentLossTest(IncidentCase):
    def test_acks_1_loses_what_the_old_leader_took_without_an_error(self):
        summary, findings = self.play(AUDIT, "acks=1")
        self.assert_near(summary["records_lost"], 500 * 20, 0.05)
        self.assertEqual((summary["records_failed"], summary["records_refused"]), (0, 0))
        self.assertIn("acks=1", findings["records_lost"])
        self.assertNotIn("records_failed", findings)

    def test_acks_all_waits_and_loses_nothing(self):
        summary, _ = self.play(AUDIT, "acks=all")
        self.assertEqual((summary["records_lost"], summary["records_failed"]), (0, 0))
        self.assertGreater(summary["produce_stall_max_ms"], 7000)
        self.assertEqual(self.verdict(), "recovered")


class DiskFullTest(IncidentCase):
    def test_the_disk_fills_although_nothing_is_unread(self):
        summary, findings = self.play(RETENTION)
        full_s, = self.times_of("disk_full")
        self.assert_near(full_s, FULL_AFTER_S, 0.03)
        self.assertEqual(list(findings)[:2], ["disk_full", "partitions_offline"])
        self.assertEqual(summary["serving_brokers"], 0)
        self.assertLess(summary["unread_end_records"], 50)

    def test_a_short_run_forecasts_when_and_shows_each_partition(self):
        _, findings = self.play(RETENTION, "duration=100s")
        left_s, = re.findall(r"in ([\d.]+) s", findings["disk_filling"])
        self.assert_near(100 + float(left_s), FULL_AFTER_S, 0.03)
        for size, in self.latest("log_bytes", "partition_ticks", "AND time_s = 100"):
            self.assert_near(size, 25e6, 0.1)

    def test_the_retention_in_effect_is_shown_with_its_source(self):
        self.write("disk.cfg", RETENTION)
        for assignments, expected in (((), "86400000"), (("retention.ms=3600000",), "3600000")):
            settings = self.json("check", "disk.cfg", *sets(*assignments))["settings"]
            retention, = (each for each in settings if each["name"] == "retention.ms")
            self.assertEqual(retention["value"], expected)
            self.assertEqual(retention["source"] == "--set", bool(assignments))

    def test_a_byte_limit_helps_only_with_small_segments(self):
        self.assertIn("disk_full", self.play(RETENTION, *SMALL_RETENTION)[1])
        self.play(RETENTION, *SMALL_RETENTION, "segment.bytes=2000000")
        self.assertEqual(self.verdict(), "healthy")
        (most,), = self.latest("max(log_bytes)", "disk_ticks")
        # The limit, a segment beyond it, and what comes between two checks.
        self.assert_between(most, 2 * 10e6, 2 * (10e6 + 2e6) + 21 * 0.5e6)
