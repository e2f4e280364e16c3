"""The highest rate that holds, against limits that are known."""
from harness import IncidentCase, sets

CLUSTER = """
brokers = { count = 3; offsets.topic.num.partitions = 1; };
topics = { name = "t"; partitions = 6; replication_factor = 3; };
producers = { name = "p"; rate = 1000; record_size = 4000; keys = "uniform";
              linger.ms = 100; batch.size = "256KiB"; };
"""
PAYLOAD_SHARE = 1448 / 1538


class CapacityTest(IncidentCase):
    def find(self, *assignments, words=(), status=0, text=CLUSTER):
        self.write("cluster.cfg", text)
        return self.json("capacity", "cluster.cfg", *sets(*assignments), *words, status=status)

    def assert_limit(self, limit, records_per_s, resource):
        self.assert_near(limit["holds"]["factor"] * 1000, records_per_s, 0.05)
        self.assertEqual(limit["first"]["resource"], resource)

    def test_disks_set_the_limit_although_the_page_cache_hides_it(self):
        document = self.find("disks.throughput=5MB/s", "brokers.nic=16MB/s")
        whole, one_down = document["limits"]
        self.assert_limit(whole, 1250, "disk")
        self.assert_limit(one_down, 1250, "disk")
        self.assertEqual(document["next"]["condition"], "unlimited disks")
        self.assert_limit(document["next"], 4000 * PAYLOAD_SHARE, "network in")
        self.assertEqual(document["second"]["bytes_per_s"],
                         document["next"]["holds"]["bytes_per_s"])
        self.assertEqual(self.query("SELECT point FROM conclusions WHERE kind = 'next_limit'"),
                         [(document["next"]["holds"]["point"],)])
        self.assertEqual(self.query("SELECT detail FROM conclusions WHERE kind = 'cause'"),
                         [(each["cause"],) for each in (whole, one_down, document["next"])])

    def test_whatever_gives_way_first_is_relieved_until_the_disk_does(self):
        group = 'consumers = { name = "g"; };'
        for words, *assignments in (
                ("instant processing for g", "processing_time=4ms"),
                ("unlimited network interfaces for p", "producers.nic=1MB/s"),
                ("unlimited network interfaces for g", "consumers.nic=1MB/s"),
                ("100 times the CPU speed for p", "record_time=4ms"),
                ("unlimited storage links", "storage_link.throughput=1MB/s"),
                ("no quota for p", "producers.producer_byte_rate=1MB/s"),
                ("no requirement", 'require=["disk_demand < 0.5"]')):
            with self.subTest(words):
                found = self.find("brokers.count=1", "topics.replication_factor=1", "partitions=2",
                                  "disks.throughput=2MB/s", *assignments, text=CLUSTER + group)
                self.assertLess(found["limits"][0]["holds"]["factor"] * 1000, 270)
                self.assertEqual(found["next"]["condition"], words)
                self.assert_limit(found["next"], 500, "disk")

    def test_the_worst_loss_is_not_of_the_first_or_the_busiest(self):
        whole, broker_down, zone_down = self.find(text="""
            brokers = ({ name = large; count = 3; zones = [a, b, a];
                         offsets.topic.num.partitions = 1; },
                       { name = small; count = 1; zones = [c]; nic = "2MB/s";
                         offsets.topic.num.partitions = 1; });
            topics = { name = t; assignment = ([1,2], [1,2], [1,2], [2,4], [2,4], [4,1]); };
            producers = { rate = 1000; record_size = 4000; keys = uniform; acks = 1;
                          linger.ms = 100; batch.size = "256KiB"; };
            consumers = ({ name = x; }, { name = y; });""")["limits"]
        # The small broker sends its sixth to two groups and a follower, and then two sixths more.
        self.assert_near(whole["holds"]["factor"] * 1000, 500 * PAYLOAD_SHARE / (3 / 6), 0.05)
        for limit, words in ((broker_down, "broker-2 down"), (zone_down, "zone b down")):
            self.assertEqual(limit["condition"], words)
            self.assert_limit(limit, 500 * PAYLOAD_SHARE / (3 / 6 + 2 * 2 / 6), "network out")

    def test_a_burst_is_no_capacity(self):
        whole, = self.find("brokers.count=1", "topics.replication_factor=1", "brokers.nic=5MB/s",
                           "brokers.nic_burst=1GB/s")["limits"]
        self.assert_limit(whole, 1250 * PAYLOAD_SHARE, "network in")

    def test_a_thread_holds_what_a_producer_at_max_reaches(self):
        slow = ("brokers.count=1", "topics.replication_factor=1", "brokers.cpu_speed=0.01",
                "num.network.threads=1", "producers.count=4", "gc_pause=0")
        summary, _ = self.play(CLUSTER, *slow, "rate=max")
        found = self.find(*slow)
        whole, = found["limits"]
        self.assertEqual(found["next"]["condition"], "8 network threads")
        relieved, _ = self.play(CLUSTER, *slow, "num.network.threads=8", "rate=max")
        self.assert_near(found["next"]["holds"]["factor"] * 1000,
                         relieved["produced_records_per_s"], 0.05)
        self.assertIn("thread", whole["first"]["resource"])
        self.assert_near(whole["holds"]["factor"] * 1000, summary["produced_records_per_s"], 0.05)

    def test_consumers_set_the_limit_and_latency_turns_before_it(self):
        document = self.find("record_size=100",
                             text=CLUSTER + 'consumers = { count = 2; processing_time = "1ms"; };')
        self.assert_limit(document["limits"][0], 2 / 0.001, "poll loop")
        self.assert_between(document["knee"]["factor"] * 1000, 800, 1900)

    def test_a_late_group_is_no_limit_when_the_duration_is_given(self):
        whole, = self.find("brokers.count=1", "topics.replication_factor=1", "rate=100",
                           "duration=60s", "warmup=16s", "arrivals=even", "record_size=100",
                           text=CLUSTER + 'consumers = { start = "50s"; processing_time = "5ms"; };'
                           )["limits"]
        self.assert_near(whole["holds"]["records_per_s"], 1 / 0.005, 0.05)

    def test_fewer_brokers_hold_less(self):
        rows = "[1,2,3],[2,3,1],[3,1,2]"
        whole, one_down = self.find(f"assignment=({rows})", "topics.partitions=3", "acks=1",
                                    "brokers.nic=10MB/s",
                                    text=CLUSTER + "consumers = ({ name = a; }, { name = b; });"
                                    )["limits"]
        # A leader sends each byte to two groups and its followers. Broker 2 takes over.
        self.assert_limit(whole, 2500 * PAYLOAD_SHARE / (4 / 3), "network out")
        self.assert_limit(one_down, 2500 * PAYLOAD_SHARE / (3 * 2 / 3), "network out")

    def test_a_zone_is_taken_down_too_and_one_copy_does_not_survive_it(self):
        limits = self.find("brokers.count=4", "brokers.zones=[a,b]", "controller_zones=[b]",
                           "topics.replication_factor=1", "disks.throughput=2MB/s")["limits"]
        self.assertRegex("|".join(limit["condition"] for limit in limits),
                         r"^all up\|broker-\d down\|zone [ab] down$")
        self.assertEqual([limit["holds"] is None for limit in limits], [False, True, True])
        self.assertIn("offline", limits[1]["cause"])

    def test_an_offline_partition_is_blamed_even_beside_a_full_disk(self):
        _, down = self.find(text="""
            brokers = { disks.throughput = "2MB/s"; offsets.topic.num.partitions = 1; };
            topics = ({ name = t; partitions = 3; replication_factor = 3; },
                      { name = idle; partitions = 3; replication_factor = 1; });
            producers = { topic = t; rate = 10; record_size = 100000; };""")["limits"]
        self.assertEqual((down["holds"], down["first"]), (None, None))
        self.assertIn("offline", down["cause"])

    def test_a_requirement_lowers_the_limit_or_leaves_none(self):
        single = ("brokers.count=1", "topics.replication_factor=1", "disks.throughput=5MB/s")
        whole, = self.find(*single, words=("--require", "disk_demand < 0.5"))["limits"]
        self.assert_near(whole["holds"]["records_per_s"], 625, 0.05)
        self.assertIn("disk_demand < 0.5", whole["cause"])
        self.find(*single, words=("--require", "produce_latency_p99_ms < 0.01"), status=3)

    def test_only_named_producers_are_scaled_and_others_stay_at_their_peak(self):
        self.write("two.cfg", """
            brokers = { count = 1; storage_link.throughput = "5MB/s"; }; topics = { name = "t"; };
            producers = ({ name = "web"; rate = 5; record_size = 100000; arrivals = "even"; },
                         { name = "job"; record_size = 100000; arrivals = "even";
                           rate = { shape = "ramp"; from = 0; to = 20; over = "10m"; }; });""")
        self.assertIn("storage link", self.screen("capacity", "two.cfg", "--producer", "web"))
        (rate,), = self.query("SELECT value FROM point_values JOIN conclusions "
                              "USING (experiment_id, point) WHERE kind = 'limit'")
        self.assert_near(rate, 50 - 20, 0.05)
        done = self.brokersim("capacity", "two.cfg", "--producer", "wbe", status=2)
        self.assertIn("did you mean web", done.stderr)
