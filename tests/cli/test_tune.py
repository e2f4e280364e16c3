"""The search for the best settings."""
from harness import CommandTest

STEADY = """
duration = "20s"; warmup = "1s"; tick = "2s";
brokers = { count = 3; offsets.topic.num.partitions = 1; }; network = { rtt = "10ms"; };
topics = { name = "t"; partitions = 1; replication_factor = 3; };
producers = { name = "p"; rate = 100; record_size = 100; linger.ms = 0; };
"""
FEWEST_REQUESTS = ("tune", "steady.cfg", "--minimize", "produce_requests_per_s")
LOWEST_LATENCY = ("tune", "steady.cfg", "--minimize", "produce_latency_p50_ms")


class TuneTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("steady.cfg", STEADY)

    def test_it_finds_the_edge_of_a_requirement_and_confirms_it_on_fresh_seeds(self):
        # The first record of a batch lingers, and then takes two and a half round trips.
        document = self.json(*FEWEST_REQUESTS, "--vary", "linger.ms=0..600:20",
                             "--require", "produce_latency_max_ms[2s:] < 315")
        self.assertEqual(document["winner"]["settings"], {"linger.ms": "280"})
        self.assertLess(document["screened"], document["combinations"] / 1.5)
        self.assertEqual([run["seed"] for run in document["winner"]["runs"]], [2, 3, 4])
        self.assertEqual(self.query("SELECT DISTINCT seed FROM runs JOIN points "
                                    "ON variant = point WHERE stage = 'screening'"), [(1,)])

    def test_the_winner_is_written_and_runs_as_it_was_measured(self):
        words = (*FEWEST_REQUESTS, "--vary", "linger.ms=5,100", "--vary", "rtt=10ms,5ms",
                 "-o", "best.cfg")
        winner = self.json(*words)["winner"]
        again, = self.json("run", "best.cfg", "--seed", "2")["runs"]
        self.assertEqual(again["summary"], winner["runs"][0]["summary"])
        self.assertEqual((self.folder / "best.properties").read_text(),
                         "# producer p\nlinger.ms=100\n")
        self.assertIn("--force", self.brokersim(*words, status=2).stderr)
        self.screen(*FEWEST_REQUESTS, "--vary", "linger.ms=0", "-o", "best.cfg", "--force")
        self.assertNotIn("linger", (self.folder / "best.properties").read_text())

    def test_a_change_that_gains_nothing_is_put_back(self):
        document = self.json(*FEWEST_REQUESTS, "--vary", "num.io.threads=2,4",
                             "--vary", "linger.ms=5,100", "--vary", "buffer.memory=8MiB,16MiB")
        self.assertEqual(document["winner"]["settings"], {"linger.ms": "100"})
        self.assertEqual(document["properties"], "# producer p\nlinger.ms=100\n")

    def test_runs_stay_whole_where_a_part_would_mislead(self):
        document = self.json(*FEWEST_REQUESTS, "--vary", "linger.ms=0,100",
                             "--require", "records_acked > 1500")
        self.assertEqual(document["winner"]["settings"], {"linger.ms": "100"})
        self.json(*FEWEST_REQUESTS, "--vary", "producers.stop=10s,15s")
        self.assertEqual(self.query("SELECT DISTINCT duration_s FROM runs"), [(20,)])

    def test_settings_that_drop_or_skip_records_count_as_less_durable(self):
        self.write("steady.cfg", STEADY + 'consumers = { auto.offset.reset = "earliest"; };')
        document = self.json(*LOWEST_LATENCY, "--set", "keys={distribution=zipf;count=9;skew=0;}",
                             "--vary", "max.block.ms=0,60000", "--vary",
                             "cleanup.policy=compact,delete", "--vary",
                             "auto.offset.reset=latest,earliest")
        self.assertEqual(document["screened"], 1)

    def test_an_invalid_value_is_reported_once(self):
        document = self.json(*LOWEST_LATENCY, "--vary", "linger.ms=0,1,2",
                             "--vary", "topics.replication_factor=3,4")
        self.assertEqual(len(document["not_tried"]), 1)

    def test_losers_get_only_a_short_run_and_jobs_change_nothing(self):
        words = (*FEWEST_REQUESTS, "--vary", "linger.ms", "--vary", "batch.size", "--budget", "10")
        self.screen(*words, "--jobs", "1")
        self.assertEqual(self.query("SELECT stage, duration_s, count(*) FROM runs JOIN points "
                                    "ON variant = point GROUP BY 1, 2"),
                         [("baseline", 20, 3), ("confirmation", 20, 3), ("final", 20, 3),
                          ("screening", 6, 10), ("trimming", 20, 1)])
        self.screen(*words, "--jobs", "3")
        one, three = (self.query("SELECT settings FROM points WHERE experiment_id = ?", number)
                      for number in (1, 2))
        self.assertEqual(one, three)

    def test_durability_is_kept_unless_it_may_go(self):
        for axis, way in (("acks=1,all", "acks"),
                          ("topics.replication_factor=1,3", "the replication factor"),
                          ("enable.idempotence=false,true", "idempotence")):
            with self.subTest(axis):
                document = self.json(*LOWEST_LATENCY, "--vary", axis)
                self.assertFalse(document["is_improvement"])
                self.assertIn(f"weakens {way}", document["not_tried"][0])
        screen = self.screen(*LOWEST_LATENCY, "--vary", "acks=1,all", "--weaken-durability")
        self.assertIn("acks=1", screen)
        self.assertIn("less durable", screen)

    def test_noise_is_no_win(self):
        screen = self.screen(*LOWEST_LATENCY, "--vary", "num.io.threads=4,16")
        self.assertIn("Keep the scenario as it is", screen)

    def test_the_cheapest_machine_is_one_that_keeps_up(self):
        self.write("shop.cfg", """
            duration = "10s"; warmup = "1s"; burst_credit = 0;
            brokers = { count = 1; machine = "m5.4xlarge";
                        disks = { type = "gp3"; capacity = "1TB"; throughput = "500MB/s"; }; };
            topics = { name = "t"; };
            producers = { rate = "110MB/s"; record_size = 500000; arrivals = "even"; };""")
        winner = self.json("tune", "shop.cfg", "--minimize", "cost_total_usd_per_month",
                           "--vary", "brokers.machine")["winner"]
        # An m5.large's link to its volumes carries 81 MB/s, and an m5.xlarge's 144.
        self.assertEqual(winner["settings"], {"brokers.machine": "m5.xlarge"})

    def test_no_winner_is_a_missed_requirement_and_writes_nothing(self):
        screen = self.screen(*FEWEST_REQUESTS, "--vary", "linger.ms=1,2", "-o", "best.cfg",
                             "--require", "produce_latency_p99_ms < 1", status=3)
        self.assertIn("No candidate holds", screen)
        self.assertFalse((self.folder / "best.cfg").exists())

    def test_a_file_that_the_scenario_reads_is_never_replaced(self):
        self.write("app.properties", "batch.size=4096\n")
        done = self.brokersim(*LOWEST_LATENCY, "--set", "producers.properties=app.properties",
                              "-o", "app.cfg", "--force", status=2)
        self.assertIn("app.properties is an input", done.stderr)

    def test_mistakes(self):
        for words, message in ((("tune", "steady.cfg"), "--minimize"),
                               (("tune", "steady.cfg", "--minimize", "cpu_bsy"), "cpu_busy"),
                               ((*LOWEST_LATENCY, "--vary", "lingr.ms=1,2"), "linger.ms"),
                               ((*LOWEST_LATENCY, "--vary", "acks=0,1"), "--weaken-durability"),
                               ((*LOWEST_LATENCY, "-o", "steady.cfg", "--force"), "input"),
                               (("tune", "steady.cfg", "--minimize", "cost_total_usd_per_month"),
                                "price")):
            with self.subTest(words):
                self.assertIn(message, self.brokersim(*words, status=2).stderr)
        self.assertFalse(self.database.exists())
