"""What a short run says of compaction, against runs that are long enough to see many rounds."""
from harness import IncidentCase, sets

COMPACTED = """
brokers = { count = 1; memory = "2GiB"; heap = "1GiB"; disks.throughput = "10MB/s"; };
topics = ({ name = t; partitions = 2; cleanup.policy = compact; segment.bytes = "32MiB"; },
          { name = plain; partitions = 1; });
producers = ({ name = p; topic = t; rate = 2; record_size = 200000;
               keys = { distribution = zipf; count = 2000; skew = 0.1; }; },
             { name = other; topic = plain; rate = 0.2; record_size = 200000; });
"""
LONG = ("warmup=6h", "duration=14h")


class LastingCompactionTest(IncidentCase):
    def ask(self, command, *assignments, words=()):
        self.write("compacted.cfg", COMPACTED)
        return self.json(command, "compacted.cfg", *sets(*assignments), *words)

    def loads(self, *assignments, names=("disk_demand", "cleaner_busy")):
        self.ask("run", *assignments)
        return [self.by_entity("broker", name)["broker-1"] for name in names]

    def test_a_run_without_a_round_foretells_the_loads_of_many(self):
        for words in ("brokers.memory=32GiB", "brokers.memory=1200MiB disks.count=2",
                      "brokers.memory=5GiB t.min.compaction.lag.ms=3600000",
                      "t.max.compaction.lag.ms=400000", "disks.iops=50",
                      "t.cleanup.policy=compact,delete t.retention.ms=600000",
                      "log.cleaner.dedupe.buffer.size=8000", "tombstone_share=0.3",
                      "log.cleaner.io.max.bytes.per.second=4000000"):
            with self.subTest(words):
                changes = [f"topics.{each}" if each[:2] == "t." else each
                           for each in words.split()]
                *foretold, rounds = self.loads(
                    *changes, "arrivals=even", "warmup=10s", "duration=110s",
                    names=("lasting_disk_demand", "lasting_cleaner_busy", "compactions"))
                self.assertEqual(rounds, 0)
                for told, seen in zip(foretold, self.loads(*changes, *LONG)):
                    self.assert_near(told, seen, 0.1)

    def test_rounds_that_are_very_frequent_or_very_rare_are_not_missed(self):
        for changes in (("topics.t.max.compaction.lag.ms=100",),
                        ("segment.ms=1000", "topics.t.min.cleanable.dirty.ratio=0"),
                        ("producers.p.keys=uniform", "log.cleaner.dedupe.buffer.size=8000"),
                        ("producers.p.keys=uniform", "log.cleaner.dedupe.buffer.size=8000",
                         "topics.t.min.cleanable.dirty.ratio=0.9")):
            with self.subTest(changes):
                self.assertGreater(self.loads(*changes, names=("lasting_cleaner_busy",))[0], 0.99)

    def test_a_log_with_a_round_every_few_seconds_does_not_hide_one_with_a_round_a_day(self):
        names = ("lasting_disk_demand", "lasting_cleaner_busy")
        rare = ("producers.p.keys.count=200000", "disks.throughput=20MB/s", "arrivals=even")
        frequent = ("topics.plain.cleanup.policy=compact", "topics.plain.segment.ms=10000",
                    "producers.other.keys={distribution=zipf;count=1;}")
        for both, alone in zip(self.loads(*rare, *frequent, names=names),
                               self.loads(*rare, names=names)):
            self.assertGreater(alone, 0.05)
            self.assertGreater(both, alone)
            self.assertLess(both, 1.2 * alone)

    def test_appends_that_swamp_the_disk_need_no_long_run(self):
        seen, disk, cleaner = self.loads(
            "disks.throughput=1kB/s", "producers.p.keys=uniform",
            names=("disk_demand", "lasting_disk_demand", "lasting_cleaner_busy"))
        self.assert_near(disk, seen, 0.01)
        self.assertIsNone(cleaner)

    def test_without_compaction_there_is_no_long_run(self):
        load, = self.loads("cleanup.policy=delete", names=("lasting_disk_demand",))
        self.assertIsNone(load)

    def test_cleaners_rest_below_the_limit_and_never_above_it(self):
        for change, first, relief in (
                ("brokers.memory=32GiB", "disk in the long run", "unlimited disks"),
                ("brokers.memory=1200MiB", "disk in the long run", "unlimited disks"),
                ("storage_link.throughput=5MB/s", "storage link in the long run",
                 "unlimited storage links"),
                ("cleaner_record_time=50ms", "log cleaner in the long run", "8 log cleaners")):
            with self.subTest(change):
                changes = (change, "producers.p.keys.count=20000")
                found = self.ask("capacity", *changes, words=("--producer", "p"))
                whole = found["limits"][0]
                self.assertEqual(whole["first"]["resource"], first)
                self.assertIn("simulating its logs", whole["cause"])
                self.assertEqual(found["next"]["condition"], relief)
                self.assertGreater(found["next"]["holds"]["factor"], 1.5 * whole["holds"]["factor"])
                below, above = (
                    self.loads(*changes, *LONG,
                               f"producers.p.rate={2 * share * whole['holds']['factor']}")[1]
                    for share in (0.93, 1.07))
                self.assertLess(below, 0.99)
                self.assertGreater(above, 0.99)

    def test_due_rounds_begin_with_the_measuring_and_are_as_large_as_later_ones(self):
        def bytes_per_round(measured_s, *assignments):
            rate, rounds = self.loads(*assignments, names=("cleaner_bytes_per_s", "compactions"))
            return rate * measured_s / rounds, rounds
        for change in ("topics.t.history=1m", "topics.t.max.compaction.lag.ms=600000"):
            with self.subTest(change):
                changes = (change, "disks.throughput=200MB/s", "topics.t.partitions=10",
                           "segment.bytes=4MiB")
                first, rounds = bytes_per_round(20, *changes, "compaction_due=true", "warmup=30s",
                                                "duration=50s")
                self.assertEqual(rounds, 10)
                self.assert_near(first, bytes_per_round(8 * 3600, *changes, *LONG)[0], 0.15)

    def test_a_requirement_must_hold_during_a_round_too(self):
        syncing = ("flush.messages=1", "disks.throughput=200MB/s", "brokers.memory=32GiB",
                   "segment.bytes=1GiB", "producers.p.keys.count=20000", "producers.p.rate=20",
                   "warmup=16s", "duration=46s")
        whole, compacting = self.ask("capacity", *syncing, words=(
            "--require", "produce_latency_p99_ms < 60"))["limits"]
        self.assertEqual(compacting["condition"], "compaction under way")
        self.assertGreater(whole["holds"]["factor"], 1)
        self.assertIsNone(compacting["holds"])
        self.assertIn("produce_latency_p99_ms", compacting["cause"])

    def test_a_cleaner_that_linux_slows_does_not_hold_up_appends(self):
        self.ask("run", "brokers.memory=1200MiB", "producers.p.keys.count=200", "warmup=1h",
                 "duration=2h")
        self.assertGreater(self.by_entity("broker", "io_wait")["broker-1"], 0)
        step_ms = 2 ** 20 / 10e6 * 1000
        self.assertLess(self.by_entity("producer", "produce_latency_p99_ms")["p"], step_ms)

    def test_explain_finds_what_lets_compaction_keep_up(self):
        found = self.ask("explain", "log.cleaner.io.max.bytes.per.second=1000000")
        self.assertIn("log.cleaner.io.max.bytes.per.second=2000000", str(found))

    def test_the_arithmetic_of_check_follows_the_lags(self):
        for lag in ("min.compaction.lag.ms=7200000", "max.compaction.lag.ms=400000"):
            with self.subTest(lag):
                changes = (f"topics.t.{lag}", "brokers.memory=8GiB")
                rows = self.ask("check", *changes)["arithmetic"]
                row, = (each for each in rows if "compaction" in each["resource"])
                self.assert_near(row["needed"] / row["available"],
                                 self.loads(*changes, "warmup=8h", "duration=24h")[0], 0.05)
