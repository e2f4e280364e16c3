"""Trouble that operators have reported, restated as small scenarios."""
import re

from harness import IncidentCase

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

# KIP-794: records without keys, no linger, and one broker that answers late.
SLOW_BROKER = """
duration = "62s"; warmup = "2s";
network = { cross_zone_rtt = "40ms"; };
brokers = { count = 2; zones = ["near", "far"]; };
topics = { name = "t"; assignment = ([2], [1], [2], [1]); };
producers = { rate = 2000; arrivals = "even"; record_size = 200; linger.ms = 0; };
"""

# kafka-python issue 985, told with the Java client and a smaller burst and buffer.
BURST = """
duration = "10s"; warmup = 0; tick = "100ms";
network = { rtt = "20ms"; };
brokers = { count = 1; };
topics = { name = "t"; };
producers = { rate = { shape = "steps"; steps = (["1s", 10000], ["1.5s", 0]); };
              arrivals = "even"; record_size = 1000; linger.ms = 5; buffer.memory = "1MiB";
              max.in.flight.requests.per.connection = 1; };
"""
BURST_RECORDS = 5000
BUFFER_RECORDS = 64 * 16  # a batch of 16 KiB holds 16
DRAINED_PER_S = 16 / 0.020  # one batch in each round trip
OVERFLOW_RECORDS = BURST_RECORDS - BUFFER_RECORDS * 10000 / (10000 - DRAINED_PER_S)

# KAFKA-7504: a group replays a log ten times the page cache. "past" only shapes that log.
COLD_REPLAY = """
duration = "12s"; warmup = "6s";
brokers = { count = 1; memory = "1100MB"; heap = "1GB"; disks = { throughput = "20MB/s"; };
            num.network.threads = 3; };
topics = ({ name = "old"; backlog = "1GB"; }, { name = "live"; });
producers = ({ name = "past"; topic = "old"; record_size = 10000; start = "1h"; },
             { name = "a"; topic = "live"; rate = 200; linger.ms = 0; },
             { name = "b"; topic = "live"; rate = 200; linger.ms = 0; start = "0.1s"; },
             { name = "c"; topic = "live"; rate = 200; linger.ms = 0; start = "0.2s"; });
consumers = { name = "replay"; topic = "old"; start = "1s"; processing_time = "2ms"; };
"""
COLD_FETCH_MS = 1000 * 2**20 / 20e6  # max.partition.fetch.bytes, at the disk's speed

# KAFKA-9693, on one broker. The partitions fill evenly, so each roll meets another's flush.
ROLLS = """
kafka_version = "3.6"; duration = "43s"; warmup = "2s";
brokers = { count = 1; disks = { throughput = "250MB/s"; }; };
topics = { name = "t"; partitions = 4; segment.bytes = "50MB"; };
producers = ({ name = "a"; }, { name = "b"; });
"""
# Clients before 4.0 skip partitions when they take turns. The late start keeps a spike in one tick.
ROLL_PRODUCERS = ("producers.kafka_version=4.0", "partitioner.class=RoundRobinPartitioner",
                  "arrivals=even", "record_size=20000", "linger.ms=0", "producers.start=0.3s")

# klag-exporter issue 104: a producer dies in a transaction, and another goes on writing.
OPEN_TRANSACTION = """
duration = "40s"; warmup = "5s";
topics = { name = "t"; partitions = 4; replication_factor = 3; };
producers = ({ name = "plain"; rate = 100; arrivals = "even";
               partitioner.class = "RoundRobinPartitioner"; },
             { name = "dying"; rate = 100; arrivals = "even";
               partitioner.class = "RoundRobinPartitioner";
               transactional.id = "x"; commit_every = "5s"; start = "10s"; });
consumers = { isolation.level = "read_committed"; commit = "sync"; };
events = ({ at = "11s"; action = "crash"; producer = "dying"; });
"""


class IncidentTest(IncidentCase):
    def test_a_clients_default_linger_sets_broker_cpu_and_compression(self):
        old, _ = self.play(UPGRADE, "producers.kafka_version=3.9")
        new, _ = self.play(UPGRADE, "producers.kafka_version=4.0")
        cured, _ = self.play(UPGRADE, "producers.kafka_version=3.9", "linger.ms=50")
        requests = old["produce_requests_per_s"] / new["produce_requests_per_s"]
        self.assertGreater(requests, 4)
        self.assertAlmostEqual(old["cpu_busy"] / new["cpu_busy"] / requests, 1, delta=0.25)
        self.assertGreater(old["bytes_in_per_s"], 1.5 * new["bytes_in_per_s"])
        self.assertLess(cured["cpu_busy"], new["cpu_busy"])

    def test_the_default_linger_is_all_that_the_upgrade_changes(self):
        new, _ = self.play(UPGRADE, "producers.kafka_version=4.0")
        old, _ = self.play(UPGRADE, "producers.kafka_version=3.9", "linger.ms=5")
        for metric in ("produce_requests_per_s", "cpu_busy", "bytes_in_per_s"):
            self.assert_near(old[metric], new[metric], 0.01)

    def test_larger_batches_compress_better(self):
        runs = [self.play(UPGRADE, f"linger.ms={linger}")[0] for linger in (0, 5, 50)]
        for small, large in zip(runs, runs[1:]):
            self.assertLess(small["batch_size_avg_bytes"], large["batch_size_avg_bytes"])
            self.assertGreater(small["compression_rate_avg"], large["compression_rate_avg"])

    def test_tiny_requests_time_out(self):
        summary, _ = self.play(MANY_TOPICS)
        self.assertGreater(summary["request_timeouts"], 0)

    def test_tiny_requests_time_out_whatever_the_request_timeout(self):
        # In librdkafka, the client's own wait is socket.timeout.ms, so that is raised too.
        summary, _ = self.play(MANY_TOPICS, "producers.request.timeout.ms=100000",
                               "socket.timeout.ms=100000")
        self.assertGreater(summary["request_timeouts"], 0)

    def test_lingering_ends_the_timeouts(self):
        summary, _ = self.play(MANY_TOPICS, "linger.ms=100")
        self.assertEqual((summary["request_timeouts"], summary["records_failed"]), (0, 0))

    def test_brokers_pay_for_each_request(self):
        cpu_per_request = []
        for linger_ms in (100, 200):
            summary, _ = self.play(MANY_TOPICS, f"linger.ms={linger_ms}")
            # Each topic waits a mean 1/80 s for a batch's first record, and then lingers.
            requests = 100 / (1 / 80 + linger_ms / 1000)
            self.assert_near(summary["produce_requests_per_s"], requests, 0.02)
            cpu_per_request.append(summary["cpu_busy"] / requests)
        self.assert_near(cpu_per_request[0], cpu_per_request[1], 0.1)

    def test_brokers_pay_for_each_byte(self):
        small, medium, large = (self.play(MANY_TOPICS, "linger.ms=100", f"record_size={size}")[0]
                                for size in (100, 1100, 2100))
        self.assert_near(large["produce_requests_per_s"], small["produce_requests_per_s"], 0.01)
        step = medium["cpu_busy"] - small["cpu_busy"]
        self.assertGreater(step, 0)
        self.assert_near(large["cpu_busy"] - medium["cpu_busy"], step, 0.1)

    def test_a_far_consumer_falls_behind_on_an_idle_link_until_its_window_grows(self):
        summary, found = self.play(FAR_CONSUMER)
        # Each of three connections carries at most its 64 KiB receive buffer in a round trip.
        self.assertLess(summary["consumed_bytes_per_s"], 3 * 65536 / 0.15)
        self.assertLess(summary["link_busy"], 0.02)
        self.assertIn("expiry_ahead", found)
        _, found = self.play(FAR_CONSUMER, "consumers.receive.buffer.bytes=-1",
                             "brokers.socket.send.buffer.bytes=-1")
        self.assertEqual(found, {})

    def test_a_far_consumer_gets_a_window_in_each_round_trip(self):
        for rtt_s in (0.15, 0.3):
            summary, _ = self.play(FAR_CONSUMER, f"network.links.link-1.rtt={rtt_s}s")
            # Headers, cut-off batches and the trip of each request take the rest.
            self.assert_between(summary["consumed_bytes_per_s"] / (3 * 65536 / rtt_s), 0.9, 1)

    def test_a_far_consumer_is_told_when_its_unread_records_expire(self):
        summary, found = self.play(FAR_CONSUMER)
        ageing = 1 - summary["consumed_bytes_per_s"] / summary["produced_bytes_per_s"]
        left_h = (24 - summary["unread_age_end_ms"] / 3.6e6) / ageing
        told_h, = re.findall(r"in ([\d.]+) h\.", found["expiry_ahead"])
        self.assert_near(float(told_h), left_h, 0.05)

    def test_a_job_over_its_quota_is_slowed_and_does_not_retry(self):
        summary, found = self.play(BATCH_JOB)
        self.assertGreater(summary["produce_throttle_time_avg_ms"], 5000)
        self.assertEqual((summary["request_timeouts"], summary["records_failed"]), (0, 0))
        self.assertIn("quota_limit", found)

    def test_before_3_8_a_long_throttle_still_times_out_the_requests_behind_it(self):
        summary, _ = self.play(BATCH_JOB, "producers.kafka_version=3.7")
        self.assertGreater(summary["request_timeouts"], 0)

    def test_a_quota_delays_and_blocks_but_rejects_nothing(self):
        summary, _ = self.play(BATCH_JOB)
        self.assertEqual((summary["records_refused"], summary["retried_records_per_s"]), (0, 0))
        self.assert_near(summary["buffer_wait_ratio"], 1, 0.01)
        # Q1, Q2: the delay is the excess over three brokers' quotas, times ten to eleven windows.
        excess = summary["bytes_in_per_s"] / (3 * 100000) - 1
        self.assert_between(summary["produce_throttle_time_avg_ms"] / excess, 10000, 11000)

    def test_a_throttled_request_is_answered_before_its_delay(self):
        # With one in flight, no request waits in the socket of a muted connection.
        summary, _ = self.play(BATCH_JOB, "max.in.flight.requests.per.connection=1")
        self.assertGreater(summary["produce_throttle_time_avg_ms"], 5000)
        self.assertLess(summary["request_latency_avg_ms"], 10)

    def slow_brokers_share(self, *assignments):
        summary, _ = self.play(SLOW_BROKER, *assignments)
        rates = self.by_entity("broker", "produced_records_per_s")
        return rates["broker-2"] / summary["produced_records_per_s"]

    def test_before_3_3_the_slow_brokers_partitions_get_nearly_everything(self):
        # P9, P11: the slow broker takes five requests in a round trip. After each, the producer
        # makes on average one visit to the fast broker, whose batch leaves with a single record.
        fast_per_s = 5 / 0.040
        for version in ("2.6", "3.2"):
            self.play(SLOW_BROKER, "producers.kafka_version=" + version)
            rates = dict(self.latest("entity, avg(produced_records_per_s)", "partition_ticks",
                                     "AND time_s > 2 GROUP BY entity"))
            for slow, fast in (("t-0", "t-1"), ("t-2", "t-3")):
                self.assert_near(rates[slow], (2000 - fast_per_s) / 2, 0.05)
                self.assert_near(rates[fast], fast_per_s / 2, 0.1)

    def test_the_old_partitioner_is_even_without_a_slow_broker(self):
        share = self.slow_brokers_share("producers.kafka_version=3.2", "cross_zone_rtt=0.2ms")
        self.assert_near(share, 1 / 2, 0.02)

    def test_a_client_from_3_3_bounds_the_skew_even_on_old_brokers(self):
        for version in ("3.3", "4.3"):
            share = self.slow_brokers_share("kafka_version=3.2",
                                            "producers.kafka_version=" + version)
            # P9: a turn lasts for batch.size bytes, or at most twice that while a batch is open.
            self.assert_between(share, 1 / 2, 2 / 3)

    def test_a_client_from_3_3_gives_a_full_broker_only_what_it_can_take(self):
        overload = ("producers.kafka_version=3.3", "duration=12s", "rate=8000", "record_size=1000",
                    "max.in.flight.requests.per.connection=2")
        _, found = self.play(SLOW_BROKER, *overload)
        rates = self.by_entity("broker", "produced_records_per_s")
        # P5, P11: in each round trip, two requests with a batch of 16 for both its partitions.
        slow_per_s = 2 * 2 * 16 / 0.040
        self.assert_near(rates["broker-2"], slow_per_s, 0.02)
        self.assert_near(rates["broker-1"], 8000 - slow_per_s, 0.02)
        self.assertNotIn("producer_backlog", found)
        _, found = self.play(SLOW_BROKER, *overload,
                             "partitioner.adaptive.partitioning.enable=false")
        self.assertIn("producer_backlog", found)

    def test_a_burst_fills_the_buffer_then_blocks_then_is_refused(self):
        _, found = self.play(BURST, "max.block.ms=15")
        before, filling, _, full = self.latest(
            "buffer_available_bytes, buffer_wait_ratio, records_refused", "producer_ticks",
            "AND time_s BETWEEN 0.95 AND 1.35 ORDER BY time_s")
        self.assertEqual(before, (2**20, 0, 0))
        held_batches = (10000 - DRAINED_PER_S) * 0.1 / 16
        # One batch is open, one in flight, and the first ones lose time to lingering and the trip.
        self.assertAlmostEqual((2**20 - filling[0]) / 16384, held_batches, delta=4)
        self.assertEqual(filling[1:], (0, 0))
        self.assertEqual(full[0], 0)
        self.assert_near(full[1], 1, 0.01)
        self.assertAlmostEqual(full[2], 0.1 / 0.020, delta=1)
        self.assertLessEqual({"buffer_exhausted", "records_refused"}, set(found))

    def test_each_refusal_first_blocks_for_max_block(self):
        for block_ms in (8, 15, 25):
            summary, _ = self.play(BURST, f"max.block.ms={block_ms}")
            # So many calls give up in each round trip, before one gets a batch for sixteen.
            refusals = 20 // block_ms
            self.assert_near(summary["records_refused"],
                             OVERFLOW_RECORDS * refusals / (refusals + 16), 0.05)
            self.assertEqual(summary["records_acked"] + summary["records_refused"], BURST_RECORDS)

    def test_time_blocked_by_a_burst_counts_as_latency(self):
        summary, _ = self.play(BURST)
        self.assert_near(10 * summary["buffer_wait_ratio"], OVERFLOW_RECORDS / DRAINED_PER_S, 0.05)
        # Counted from the call, no record waits for more than one buffer.
        self.assert_near(summary["send_latency_max_ms"], 1000 * BUFFER_RECORDS / DRAINED_PER_S,
                         0.05)
        self.assert_near(summary["produce_latency_max_ms"],
                         1000 * (BURST_RECORDS / DRAINED_PER_S - 0.5), 0.05)
        roomy, _ = self.play(BURST, "buffer.memory=8MiB")
        self.assertEqual(roomy["buffer_wait_ratio"], 0)
        self.assert_near(roomy["produce_latency_max_ms"], summary["produce_latency_max_ms"], 0.01)

    def count_stalled_producers(self):
        """Each live producer must either wait out whole cold fetches, or not notice them."""
        p99_ms = self.by_entity("producer", "produce_latency_p99_ms")
        max_ms = self.by_entity("producer", "produce_latency_max_ms")
        stalled = [name for name in "abc" if max_ms[name] > COLD_FETCH_MS / 10]
        for name in stalled:
            self.assert_near(max_ms[name], COLD_FETCH_MS, 0.05)
            self.assert_near(p99_ms[name], COLD_FETCH_MS, 0.1)
        return len(stalled)

    def test_cache_misses_are_charged_to_a_network_thread(self):
        warm, found = self.play(COLD_REPLAY, "brokers.memory=32GiB")
        self.assertEqual((warm["page_cache_hit_ratio"], warm["disk_read_bytes_per_s"]), (1, 0))
        self.assertEqual(self.count_stalled_producers(), 0)
        self.assertNotIn("cold_reads", found)
        cold, found = self.play(COLD_REPLAY)
        self.assertEqual(cold["page_cache_hit_ratio"], 0)
        self.assertIn("cold_reads", found)
        self.assert_near(cold["produced_records_per_s"], warm["produced_records_per_s"], 0.01)
        # The group reads 500 records of 10 kB a second, which is a quarter of the disk's time.
        self.assert_near(cold["disk_read_bytes_per_s"], 5e6, 0.05)
        self.assert_near(cold["network_thread_busy"] - warm["network_thread_busy"], 1 / 4, 0.05)
        self.assert_near(cold["request_handler_idle"], warm["request_handler_idle"], 0.001)

    def test_cold_reads_stall_only_the_connections_on_their_thread(self):
        # B1: the producers connect first and in turn. Eight threads give each connection its own.
        for threads, stalled in ((1, 3), (3, 1), (8, 0)):
            summary, _ = self.play(COLD_REPLAY, f"num.network.threads={threads}")
            self.assertEqual(summary["page_cache_hit_ratio"], 0)
            self.assertEqual(self.count_stalled_producers(), stalled, threads)

    def play_rolls(self, mb_per_s, *assignments):
        """Returns the ticks in which segments roll, and each producer's with a p99 over 5 ms."""
        self.play(ROLLS, *ROLL_PRODUCERS, f"rate={mb_per_s // 2}MB/s", *assignments)
        rolls = [time_s for time_s, in self.latest(
            "time_s", "cluster_ticks", "AND segment_rolls_per_s > 0 ORDER BY time_s")]
        spikes: dict[str, dict[float, float]] = {"a": {}, "b": {}}
        for name, time_s, p99_ms in self.latest("entity, time_s, produce_latency_p99_ms",
                                                "producer_ticks", "AND time_s > 2"):
            if p99_ms > 5:
                spikes[name][time_s] = p99_ms
        return rolls, spikes

    def test_rolls_spike_all_producers_together_and_twice_as_often_at_twice_the_rate(self):
        for mb_per_s in (20, 40):
            rolls, spikes = self.play_rolls(mb_per_s)
            period_s = 4 * 50 // mb_per_s
            self.assertEqual(rolls, list(range(period_s + 1, 43, period_s)))
            for ticks in spikes.values():
                self.assertEqual(sorted(ticks), rolls)
                for p99_ms in ticks.values():
                    # S5: a sync waits behind 32 MiB, and all is over once four segments are out.
                    self.assert_between(p99_ms, 0.9 * 32 * 2**20 / 250e3, 4 * 50e6 / 250e3)

    def test_brokers_from_3_7_roll_as_often_without_spikes(self):
        rolls, spikes = self.play_rolls(40, "kafka_version=3.7")
        self.assertEqual(rolls, list(range(6, 43, 5)))
        self.assertEqual(spikes, {"a": {}, "b": {}})

    def offsets_at(self, time_s):
        """The last stable offset, high watermark and lag of each partition."""
        return self.latest("last_stable_offset, high_watermark, lag_end_records",
                           "partition_ticks", f"AND time_s = {time_s} AND entity GLOB 't-*'")

    def test_an_open_transaction_pins_the_last_stable_offset_below_the_high_watermark(self):
        _, found = self.play(OPEN_TRANSACTION)
        self.assertIn("open_transaction", found)
        for time_s in (20, 40):
            for stable, high, lag in self.offsets_at(time_s):
                # Each producer gives a partition 25 records a second, give or take one in flight.
                self.assertAlmostEqual(stable, 25 * 10, delta=2)
                self.assertAlmostEqual(high, 25 * (time_s + 1), delta=2)
                self.assertEqual(lag, high - stable)
        for fetches, size in self.latest("fetch_requests_per_s, fetch_size_avg_bytes",
                                         "group_ticks", "AND time_s > 11"):
            # Each of three brokers answers with nothing after fetch.max.wait.ms.
            self.assertEqual((fetches, size), (3 / 0.5, 0))

    def test_more_consumers_do_not_reduce_the_lag_behind_an_open_transaction(self):
        one, _ = self.play(OPEN_TRANSACTION)
        four, _ = self.play(OPEN_TRANSACTION, "consumers.count=4")
        self.assertEqual((four["live_consumers"], four["idle_consumers"]), (4, 0))
        self.assertAlmostEqual(one["lag_end_records"], 100 * 30 + 100, delta=4 * 2)
        self.assertEqual(four["lag_end_records"], one["lag_end_records"])
        uncommitted, _ = self.play(OPEN_TRANSACTION, "isolation.level=read_uncommitted")
        self.assertLessEqual(uncommitted["lag_end_records"], 4)

    def test_aborting_the_open_transaction_frees_the_group(self):
        summary, _ = self.play(OPEN_TRANSACTION, "producers.dying.transaction.timeout.ms=15000")
        # T4: it begins at 10 s, is overdue at 25 s, and is found by the scan at 30 s.
        self.assert_near(summary["transaction_stall_max_ms"], 20000, 0.01)
        for stable, high, lag in self.offsets_at(31):
            self.assertEqual(stable, high)
            self.assertLessEqual(lag, 1)
