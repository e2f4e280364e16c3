from harness import CommandTest, sets


class VerdictTest(CommandTest):
    def assert_verdict(self, verdict, first_code, *assignments, scenario="light.cfg"):
        run, = self.json("run", scenario, *sets(*assignments))["runs"]
        codes = [finding["code"] for finding in run["findings"]]
        self.assertEqual((run["verdict"], codes[:1]), (verdict, [first_code] if first_code else []),
                         run["findings"])
        self.assertEqual(self.query("SELECT code FROM findings WHERE run_id = ? ORDER BY rank",
                                    run["run_id"]), [(code,) for code in codes])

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

    def test_a_crash_that_the_group_got_over(self):
        self.assert_verdict("recovered", "consume_stall", scenario="crash.cfg")

    def test_a_run_that_ends_during_the_stall(self):
        run, = self.json("run", "crash.cfg", *sets("duration=18s"))["runs"]
        self.assertEqual(run["verdict"], "behind")
        self.assertIn("e2e_latency_p99_ms", run["unreliable"])

    def test_a_group_with_no_members(self):
        self.assert_verdict("behind", "no_consumers", "consumers.count=0")
