import re

from harness import CommandTest, messages_of, sets


class VerdictTest(CommandTest):
    def assert_verdict(self, verdict, first_code, *assignments, scenario="light.cfg"):
        run, = self.json("run", scenario, *sets(*assignments))["runs"]
        codes = [finding["code"] for finding in run["findings"]]
        self.assertEqual((run["verdict"], list(messages_of(run))[:1]),
                         (verdict, [first_code] if first_code else []), run["findings"])
        self.assertEqual(self.query("SELECT code FROM findings WHERE run_id = ? ORDER BY rank",
                                    run["run_id"]), [(code,) for code in codes])
        return messages_of(run)

    def extended(self, text):
        self.write("more.cfg", 'extends = "light.cfg";' + text)
        return "more.cfg"

    def with_producer(self, settings, more=""):
        return self.extended(
            f'producers = {{ name = "extra"; topic = "orders"; {settings} }};{more}')

    def test_light_scenarios_raise_no_alarm(self):
        for assignments in ((), ("rate=1",), ("linger.ms=3000",), ("commit=sync", "rtt=10ms"),
                            ("acks=0",), ("processing_time=4ms",),
                            ("fetch.min.bytes=1000000", "fetch.max.wait.ms=4000")):
            with self.subTest(assignments):
                self.assert_verdict("healthy", None, *assignments)

    def test_slow_consumers(self):
        self.assert_verdict("overloaded", "slow_consumers", "processing_time=10.5ms")

    def test_a_disk_overload_that_the_page_cache_still_hides(self):
        self.assert_verdict("overloaded", "disk_saturated", "disks.throughput=80kB/s")

    def test_a_producer_that_waits_for_each_record(self):
        self.assert_verdict("overloaded", "producer_backlog", "send=sync")

    def test_a_full_network(self):
        self.assert_verdict("overloaded", "network_saturated", "producers.nic=80kB/s")

    def test_a_producer_at_max_rate_is_no_fault(self):
        self.assert_verdict("at its limit", "max_rate", "rate=max", "send=sync")

    def test_a_limit_is_not_read_from_part_of_the_run(self):
        found = self.assert_verdict("at its limit", "max_rate", "rate=max", "send=sync",
                                    "producers.start=14s")
        self.assertIn("only 50% of the measured time", found["max_rate"])

    def test_a_backlog_that_came_and_went_without_a_stall(self):
        paused = self.extended('events = ({ at = 0; action = pause; producer = web; for = 12s; });')
        found = self.assert_verdict("recovered", "produce_stall", "duration=60s", scenario=paused)
        self.assertIn("behind, then caught up", found["produce_stall"])

    def test_a_burst_that_is_still_being_read(self):
        found = self.assert_verdict(
            "recovered", "consume_stall", "duration=68s", "processing_time=2ms",
            "consumers.count=1", 'arrivals={ shape = bursts; every = 60s; for = 1s; }')
        self.assertIn("still reading", found["consume_stall"])

    def test_long_collections(self):
        self.assert_verdict("at risk", "gc_pauses", "heap=2MB", "gc_pause=500ms", "duration=60s")

    def test_re_encoding_that_fills_each_connection(self):
        found = self.assert_verdict("overloaded", "producer_backlog", "rate=4000",
                                    "topics.compression.type=zstd", "topics.partitions=6",
                                    "topics.compression.zstd.level=19")
        self.assertIn("one at a time", found["producer_backlog"])

    def test_a_batch_larger_than_the_whole_quota(self):
        self.assert_verdict("failing", "quota_blocks", "consumers.consumer_byte_rate=5kB/s",
                            "rate=0.05", "record_size=100000", "duration=5m")

    def test_a_crash_that_the_group_got_over(self):
        self.assert_verdict("recovered", "consume_stall", scenario="crash.cfg")

    def test_a_run_that_ends_during_the_stall(self):
        run, = self.json("run", "crash.cfg", *sets("duration=18s"))["runs"]
        self.assertEqual(run["verdict"], "behind")
        self.assertIn("e2e_latency_p99_ms", run["unreliable"])

    def test_a_group_with_no_members(self):
        self.assert_verdict("behind", "no_consumers", "consumers.count=0")

    def test_a_run_that_ends_during_the_first_join(self):
        found = self.assert_verdict("behind", "first_join", "duration=2s", "warmup=0s")
        self.assertEqual(list(found), ["first_join"])

    def test_commits_that_outrun_the_coordinator(self):
        for duration in ("20s", "90s"):  # the lag levels off once commits time out
            with self.subTest(duration):
                self.assert_verdict("overloaded", "slow_commits", "commit=async", "linger.ms=0",
                                    "consumers.count=1", "rtt=8ms", f"duration={duration}")

    def test_the_sawtooth_of_automatic_commits_is_not_growth(self):
        for duration in ("10s", "12s", "17s"):
            with self.subTest(duration):
                self.assert_verdict("healthy", None, "rtt=80ms", f"duration={duration}")

    def test_a_late_load_on_a_disk_whatever_the_tick(self):
        late = self.with_producer('rate = "1.5MB/s"; record_size = 10000; start = "18s";')
        found = [self.assert_verdict("overloaded", "disk_saturated", "disks.throughput=1MB/s",
                                     f"tick={tick}", scenario=late) for tick in ("1s", "7s")]
        self.assertEqual(found[0], found[1])

    def test_a_late_load_on_the_one_disk_that_holds_its_partition(self):
        self.write("one.cfg", """
            duration = "20s"; brokers = { disks = { throughput = "1MB/s"; }; };
            topics = { partitions = 1; replication_factor = 1; };
            producers = { rate = "1.5MB/s"; record_size = 10000; start = "18s"; };""")
        self.assert_verdict("overloaded", "disk_saturated", scenario="one.cfg")

    def test_a_disk_that_slows_down_late(self):
        slow = self.extended("""events = ({ at = "19s"; action = "slow"; broker = 1;
                                            resource = "disk"; factor = 3; });""")
        self.assert_verdict("overloaded", "disk_saturated", "disks.throughput=250kB/s",
                            scenario=slow)

    def test_a_late_load_on_consumers(self):
        late = self.with_producer('rate = 500; start = "19s";')
        self.assert_verdict("overloaded", "slow_consumers", "processing_time=4ms", scenario=late)

    def test_a_ramp_that_ends_above_what_consumers_can_do(self):
        self.assert_verdict("overloaded", "slow_consumers", "processing_time=4ms",
                            "rate={shape=ramp;from=0;to=550;over=20s;}")

    def test_a_late_load_that_fits(self):
        late = self.with_producer('rate = 2000; start = "17.5s"; linger_ms = 200;')
        self.assert_verdict("healthy", None, scenario=late)

    def test_a_peak_that_was_met_by_scaling(self):
        peak = self.with_producer(
            'rate = 500; start = "12s"; stop = "32s";',
            'events = ({ at = "1s"; action = "scale"; group = "billing"; count = 4;'
            ' for = "33s"; });')
        words = ("consumers.count=1", "processing_time=3ms", "duration=45s")
        self.assert_verdict("healthy", "rebalances", *words, scenario=peak)
        self.assertNotIn("overloaded", self.screen("check", peak, *sets(*words)))

    def test_a_load_that_an_event_has_stopped(self):
        gone = self.with_producer(
            'rate = "2MB/s"; record_size = 10000;',
            'events = ({ at = "17s"; action = "stop"; producer = "extra"; });')
        self.assert_verdict("at risk", "passing_overload", "disks.throughput=1MB/s", scenario=gone)

    def test_a_producer_at_max_rate_hides_no_overload(self):
        for stop in ("1s", "30s"):
            probe = self.with_producer(f'rate = "max"; send = "sync"; stop = "{stop}";')
            for code, limit in (("disk_saturated", "disks.throughput=80kB/s"),
                                ("network_saturated", "brokers.nic=80kB/s")):
                with self.subTest(stop=stop, code=code):
                    found = self.assert_verdict("overloaded", code, limit, scenario=probe)
                    self.assertEqual("max_rate" in found, stop == "30s")

    def test_a_group_that_works_off_a_backlog(self):
        found = self.assert_verdict("behind", "catching_up", "backlog=20000", "processing_time=4ms")
        # 20,000 + 20 s of 200/s - 15 s of 500/s are left, and it gains 300/s.
        left_s, = re.findall(r"about ([\d.]+) s more", found["catching_up"])
        whole, = self.json("run", "light.cfg", *sets("backlog=20000", "processing_time=4ms",
                                                     "duration=100s"))["runs"]
        # It counts as caught up once the last two polls are handed over, 3 s before they are done.
        self.assertAlmostEqual(whole["summary"]["catch_up_s"], 20 + 57 - 3, delta=2)
        self.assertAlmostEqual(float(left_s), 57, delta=7)
        self.assertEqual(list(found), ["catching_up"])

    def test_the_time_until_unread_records_expire(self):
        # At half the pace, they age by half a second each second.
        for limit, setting in (("600000", "retention.ms"), ("16MB", "retention.bytes")):
            with self.subTest(setting):
                found = self.assert_verdict("overloaded", "slow_consumers", "processing_time=20ms",
                                            f"topics.{setting}={limit}")
                self.assertRegex(found["expiry_ahead"], setting + r" of orders in (19|20)\S* min")

    def test_records_that_expire_unread(self):
        words = ("topics.retention.ms=3000", "topics.segment.ms=1000",
                 "log.retention.check.interval.ms=1000", "duration=50s", "consumers.start=40s")
        self.assert_verdict("failing", "records_expired", *words)
        expired = self.cluster(1)["records_expired_unread"]
        self.assertIn(f"{expired:,.0f} expired unread",
                      self.screen("run", "light.cfg", *sets(*words)))
        self.assertIn("records_expired_unread",
                      self.screen("compare", "1", "2", "--replications", "1"))

    def test_a_disk_fills_only_if_retention_lets_it(self):
        found = self.assert_verdict("at risk", "disk_filling", "disks.capacity=10GB")
        self.assertRegex(found["disk_filling"], r"in 2[4-7]\S* h")
        self.assert_verdict("healthy", None, "disks.capacity=10GB", "topics.retention.ms=1h")

    def test_a_quota_outranks_the_backlog_that_it_causes(self):
        for quota in ("producers.producer_byte_rate", "consumers.consumer_byte_rate"):
            with self.subTest(quota):
                self.assert_verdict("overloaded", "quota_exceeded", f"{quota}=10000")
                self.assert_verdict("healthy", None, f"{quota}=1000000")
