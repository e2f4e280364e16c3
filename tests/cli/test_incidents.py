"""Trouble that operators have reported, restated as small scenarios."""
from harness import CommandTest, sets

# librdkafka issue 2300, told with the Java client, whose default linger changed in 4.0.
UPGRADE = """
duration = "10s"; warmup = "2s";
topics = { name = "t"; partitions = 6; };
producers = { count = 4; rate = 4000; record_size = 300; acks = 1; compression.type = "gzip"; };
"""

# confluent-kafka-python issue 771, with fewer topics and brokers.
MANY_TOPICS = """
duration = "20s"; warmup = "5s";
network = { rtt = "1ms"; };
topics = { name = "t"; count = 100; replication_factor = 3; };
producers = { client = "librdkafka"; rate = 8000; linger.ms = 0.5; message.timeout.ms = 3000; };
"""

# Klarrio's account of MirrorMaker 2 between distant sites.
FAR_CONSUMER = """
duration = "2m";
network = { links = ({ between = ["home", "away"]; rtt = "150ms"; bandwidth = "1Gbit/s"; }); };
brokers = { zones = ["home"]; };
topics = { name = "t"; partitions = 6; retention.ms = "24h"; };
producers = { rate = 2500; record_size = 2000; linger.ms = 20; };
consumers = { name = "mirror"; zones = ["away"]; };
"""

# KIP-219: many tasks of one job, far over the quota that they share.
BATCH_JOB = """
duration = "5m"; warmup = "2m";
topics = { name = "t"; partitions = 6; };
producers = { count = 50; rate = "max"; record_size = 1000; buffer.memory = 200000;
              producer_byte_rate = 100000; request.timeout.ms = 5000;
              delivery.timeout.ms = "10m"; max.block.ms = "10m"; };
"""


class IncidentTest(CommandTest):
    def play(self, text, *assignments):
        self.write("incident.cfg", text)
        run, = self.json("run", "incident.cfg", *sets(*assignments))["runs"]
        return run["summary"], {finding["code"]: finding["message"] for finding in run["findings"]}

    def test_a_clients_default_linger_sets_broker_cpu_and_compression(self):
        old, _ = self.play(UPGRADE, "producers.kafka_version=3.9")
        new, _ = self.play(UPGRADE, "producers.kafka_version=4.0")
        cured, _ = self.play(UPGRADE, "producers.kafka_version=3.9", "linger.ms=50")
        requests = old["produce_requests_per_s"] / new["produce_requests_per_s"]
        self.assertGreater(requests, 4)
        self.assertAlmostEqual(old["cpu_busy"] / new["cpu_busy"] / requests, 1, delta=0.25)
        self.assertGreater(old["bytes_in_per_s"], 1.5 * new["bytes_in_per_s"])
        self.assertLess(cured["cpu_busy"], new["cpu_busy"])

    def test_tiny_requests_time_out_until_they_linger_whatever_the_timeout(self):
        for setting in ("linger.ms=0.5", "request.timeout.ms=100000"):
            summary, _ = self.play(MANY_TOPICS, "producers." + setting)
            self.assertGreater(summary["request_timeouts"], 0)
        summary, _ = self.play(MANY_TOPICS, "linger.ms=100")
        self.assertEqual((summary["request_timeouts"], summary["records_failed"]), (0, 0))

    def test_a_far_consumer_falls_behind_on_an_idle_link_until_its_window_grows(self):
        summary, found = self.play(FAR_CONSUMER)
        # Each of three connections carries at most its 64 KiB receive buffer in a round trip.
        self.assertLess(summary["consumed_bytes_per_s"], 3 * 65536 / 0.15)
        self.assertLess(summary["link_busy"], 0.02)
        self.assertIn("expiry_ahead", found)
        _, found = self.play(FAR_CONSUMER, "consumers.receive.buffer.bytes=-1",
                             "brokers.socket.send.buffer.bytes=-1")
        self.assertEqual(found, {})

    def test_a_job_over_its_quota_is_slowed_and_does_not_retry(self):
        summary, found = self.play(BATCH_JOB)
        self.assertGreater(summary["produce_throttle_time_avg_ms"], 5000)
        self.assertEqual((summary["request_timeouts"], summary["records_failed"]), (0, 0))
        self.assertIn("quota_limit", found)

    def test_before_3_8_a_long_throttle_still_times_out_the_requests_behind_it(self):
        summary, _ = self.play(BATCH_JOB, "producers.kafka_version=3.7")
        self.assertGreater(summary["request_timeouts"], 0)
