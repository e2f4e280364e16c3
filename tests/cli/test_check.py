from harness import CommandTest, sets


class CheckTest(CommandTest):
    def test_it_lists_what_was_set_with_its_source_and_stores_nothing(self):
        screen = self.screen("check", "light.cfg", *sets("acks=1", "log.cleaner.io.buffer.size=2"))
        self.assertEqual(self.cells_after("linger.ms", screen), ["20", "8"])
        self.assertIn("producer web, from light.cfg", screen)
        self.assertRegex(screen, r"producer web, from --set\n +acks +1\n")
        self.assertGreater(screen.index("log.cleaner.io.buffer.size"),
                           screen.index("Without effect"))
        self.assertNotIn("batch.size", screen)
        self.assertFalse(self.database.exists())

    def test_all_adds_the_defaults(self):
        screen = self.screen("check", "light.cfg", "--all")
        self.assertEqual(self.cells_after("batch.size", screen), ["16384"])

    def arithmetic(self, *words):
        return {(row["entity"], row["resource"]): row["needed"]
                for row in self.json("check", *words)["arithmetic"]}

    def test_arithmetic_counts_replicas_and_readers(self):
        offered = 200 * 508
        needed = self.arithmetic("light.cfg", *sets("brokers.count=4"))
        self.assertAlmostEqual(needed["kafka", "disk writes"], offered * 3 / 4)
        self.assertAlmostEqual(needed["kafka", "network out"], offered * (2 + 1) / 4)
        self.assertAlmostEqual(needed["billing", "network in"], offered / 2)
        self.assertAlmostEqual(needed["billing", "processing"], 200 * 0.0001)

    def test_records_that_are_too_large_count_only_as_far_as_they_get(self):
        huge = ["light.cfg", *sets("record_size=5MiB")]
        self.assertEqual(self.arithmetic(*huge), {})
        self.assertNotRegex(self.screen("run", *huge), "(?i)disk.*asked")
        huge += sets("max.request.size=6MiB")
        self.assertEqual(set(self.arithmetic(*huge)),
                         {("web", "network out"), ("kafka", "network in")})
        needed = self.arithmetic(*huge, *sets("producers.compression.type=lz4",
                                              "compression_ratio=0.1"))
        self.assertAlmostEqual(needed["kafka", "disk writes"] / (200 * 5 * 2**20), 0.1, 3)

    def test_arithmetic_follows_an_assignment(self):
        self.write("lopsided.cfg", """
            brokers = { name = "kafka"; count = 3; };
            topics = { name = "t"; partitions = 2; replication_factor = 1;
                       assignment = ([2], [2]); };
            producers = { name = "p"; topic = "t"; rate = 1000; record_size = 100; };""")
        self.assertAlmostEqual(self.arithmetic("lopsided.cfg")["kafka", "disk writes"], 100000)

    def test_arithmetic_counts_bytes_as_they_are_sent_and_stored(self):
        offered = 200 * 508
        needed = self.arithmetic("light.cfg", *sets(
            "producers.compression.type=lz4", "compression_ratio=0.25",
            "topics.compression.type=uncompressed"))
        self.assertAlmostEqual(needed["web", "network out"], offered / 4, delta=50)
        self.assertAlmostEqual(needed["kafka", "disk writes"], offered)
        self.assertAlmostEqual(needed["kafka", "network in"], offered * (0.25 + 2) / 3, delta=50)

    def test_an_assumed_ratio_is_shown_by_check_and_by_run(self):
        zstd = ["light.cfg", *sets("producers.compression.type=zstd")]
        self.assertRegex(self.screen("check", *zstd), r"Assumed +--set: zstd")
        assumption, = self.json("check", *zstd)["assumptions"]
        self.assertIn(assumption, " ".join(self.brokersim("run", *zstd).stderr.split()))

    def test_an_overload_is_marked(self):
        self.assertNotIn("overloaded", self.screen("check", "light.cfg"))
        self.assertIn("overloaded", self.screen("check", "light.cfg", *sets("processing_time=1s")))

    def test_arithmetic_takes_a_sustained_peak_and_averages_bursts(self):
        for shape, records_per_s in (("rate={shape=ramp;from=0;to=1000;over=20s;}", 1000),
                                     ("rate={shape=ramp;from=1000;to=0;over=20s;}", 750),
                                     ("arrivals={every=15s;for=1s;}", 200)):
            with self.subTest(shape):
                needed = self.arithmetic("light.cfg", *sets(shape))["billing", "processing"]
                self.assertAlmostEqual(needed / 0.0001, records_per_s, delta=1)

    def test_arithmetic_does_not_add_producers_that_take_turns(self):
        self.write("turns.cfg", """extends = "light.cfg";
            producers = ({ name = "web"; stop = "10s"; },
                         { name = "night"; topic = "orders"; rate = 300; start = "10s"; });""")
        self.assertAlmostEqual(self.arithmetic("turns.cfg")["billing", "processing"], 300 * 0.0001)

    def test_arithmetic_finds_a_brief_peak_in_a_steady_run(self):
        for change, busy_members in (
                ("producers = { name = night; rate = 300; start = 50s; stop = 60s; };", 0.05),
                ("events = { at = 50s; for = 10s; action = set; group = billing;"
                 " values.processing_time = 1ms; };", 0.2)):
            with self.subTest(change):
                self.write("peak.cfg", f'extends = "light.cfg"; duration = 100s; {change}')
                self.assertAlmostEqual(self.arithmetic("peak.cfg")["billing", "processing"],
                                       busy_members)

    def test_arithmetic_follows_a_plan(self):
        self.write("moved.cfg", """
            brokers = ({ name = old; count = 1; }, { name = new; count = 1; });
            topics = { name = t; assignment = ([1], [1], [1], [1]); };
            producers = { rate = 1000; record_size = 100; };
            events = { at = 0s; action = reassign;
                       plan = { topic = t; partition = 3; replicas = [2]; }; };""")
        needed = self.arithmetic("moved.cfg")
        self.assertAlmostEqual(needed["old", "disk writes"], 75000)
        self.assertAlmostEqual(needed["new", "disk writes"], 25000)

    def test_disk_space_is_what_retention_keeps(self):
        def space(*assignments):
            words = sets("topics.segment.bytes=10MB", *assignments)
            return self.arithmetic("light.cfg", *words)["kafka", "disk space"]

        offered = 200 * 508
        undeleted = 4 * 10e6 + offered * (300 + 60)
        self.assertAlmostEqual(space("topics.retention.ms=1h"), offered * 3600 + undeleted, delta=1)
        self.assertAlmostEqual(space("topics.retention.bytes=1GB"), 4e9 + undeleted, delta=1)
        self.assertIsNone(space("topics.retention.ms=-1"))
        self.assertIn("fills", self.screen("check", "light.cfg", *sets("disks.capacity=1GB")))
