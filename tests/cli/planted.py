"""Small scenarios with one fault each, as changes to a healthy one. Slow hardware stands in for
heavy traffic, so that they run quickly."""

BASE = """
name = "shop";
duration = "20s";
warmup = "4s";
tick = "2s";
brokers = { count = 3; zones = ["a", "b", "c"]; offsets_topic_num_partitions = 1;
            group_initial_rebalance_delay_ms = 0; };
topics = { name = "orders"; partitions = 6; replication_factor = 3; min_insync_replicas = 2; };
producers = { name = "web"; topic = "orders"; rate = 200; record_size = 1000; linger_ms = 50; };
consumers = { name = "billing"; count = 2; topics = ["orders"]; processing_time = "0.5ms"; };
"""

# --set can change a link, but not add one.
LINK = 'network = { links = ({ between = ["a", "b"]; }); };'

KEYED = ("keys=uniform", "key_size=8")

HEALTHY = {
    "as it is": (),
    "keyed and compressed": (*KEYED, "producers.compression.type=lz4"),
    "librdkafka": ("producers.client=librdkafka", "consumers.client=librdkafka"),
    "transactions": ("transactional.id=t", "commit_every=500ms", "isolation.level=read_committed"),
    "half loaded, in bursts": ("disks.throughput=400kB/s", "processing_time=3ms",
                               "arrivals={ shape = bursts; every = 2s; for = 1s; }"),
}

# The finding that must come first, and the changes that plant it.
FAULTS = {
    "slow disks": ("disk_saturated", "disks.throughput=150kB/s"),
    "thin broker interfaces": ("network_saturated", "brokers.nic=170kB/s"),
    "a thin producer interface": ("network_saturated", "producers.nic=150kB/s"),
    "one slow core": ("cpu_saturated", "brokers.cores=1", "brokers.tls=true", *KEYED,
                      "brokers.tls_throughput=1MB/s", "rate=600", "producers.count=4"),
    "one network thread": ("threads_saturated", "num.network.threads=1", "brokers.cpu_speed=0.01",
                           "record_size=10000", "rate=150", "batch.size=200000",
                           "num.replica.fetchers=2", "brokers.cores=32", "brokers.tls=true",
                           "brokers.tls_throughput=2MB/s", "producers.count=2"),
    "one I/O thread": ("threads_saturated", "num.io.threads=1", "flush.messages=1", *KEYED,
                       "disks.latency=30ms", "producers.count=4", "batch.size=5000", "rate=600",
                       "replication_factor=1", "topics.min.insync.replicas=1"),
    "one busy connection": ("hot_network_thread", "partitions=1", "replication_factor=1",
                            "topics.min.insync.replicas=1", "brokers.tls=true",
                            "num.network.threads=8", "brokers.tls_throughput=1MB/s", "rate=1200"),
    "a distant producer": ("socket_window", "producers.zones=far", "cross_zone_rtt=100ms",
                           "brokers.zones=a", "consumers.zones=a",
                           "producers.send.buffer.bytes=8192", "rate=400"),
    "a distant consumer": ("socket_window", "consumers.zones=far", "cross_zone_rtt=150ms",
                           "brokers.zones=a", "consumers.count=1", "record_size=10000",
                           "batch.size=200000"),
    "distant followers": ("socket_window", "cross_zone_rtt=80ms", "acks=1", "record_size=20000",
                          "batch.size=200000", "producers.send.buffer.bytes=-1",
                          "socket.receive.buffer.bytes=-1", "socket.send.buffer.bytes=-1",
                          "consumers.receive.buffer.bytes=-1"),
    "a long replication round": ("replication_round", "cross_zone_rtt=60ms", "rate=1200",
                                 "network.window=unlimited"),
    "followers that wait to fill a fetch": ("replication_round",
                                            "replica.fetch.min.bytes=1000000"),
    "a tiny batch.size": ("tiny_batches", "batch.size=200", "record_size=100", "rate=300",
                          "cross_zone_rtt=20ms", "partitions=3"),
    "one request in flight": ("in_flight_limit", "max.in.flight.requests.per.connection=1",
                              "producers.zones=far", "cross_zone_rtt=150ms", "brokers.zones=a",
                              "consumers.zones=a", "rate=900"),
    "a small buffer": ("buffer_too_small", "buffer.memory=32KiB", *KEYED, "rate=600",
                       "cross_zone_rtt=5ms"),
    "synchronous sends": ("producer_backlog", "send=sync"),
    "a hot key": ("hot_partition", "keys={ distribution = hot; share = 0.7; }", "key_size=8",
                  "consumers.count=6", "processing_time=10ms"),
    "slow consumers": ("slow_consumers", "processing_time=14ms"),
    "idle consumers": ("idle_consumers", "consumers.count=9"),
    "polls that take too long": ("rebalance_loop", "processing_time=5ms", "backlog=6000",
                                 "max.poll.interval.ms=2000", "consumers.heartbeat.interval.ms=300",
                                 "duration=30s"),
    "a replay from disk": ("cold_reads", "memory=256MiB", "heap=128MiB", "backlog=2GB",
                           "disks.throughput=10MB/s", "processing_time=0",
                           "num.network.threads=1"),
    "a slow follower": ("network_saturated", "events={ at = 6s; action = slow; broker = 2; "
                        "resource = network; factor = 10000; }"),
    "a slow broker": ("slow_broker", *KEYED, "rate=600", "events={ at = 6s; action = slow; "
                      "broker = 2; resource = cpu; factor = 1000; }"),
    "a producer's quota": ("quota_exceeded", "producers.producer_byte_rate=30kB/s"),
    "a consumer's quota": ("quota_exceeded", "consumers.consumer_byte_rate=30kB/s"),
    "records above the topic's limit": ("size_limit", "max.message.bytes=900"),
    "records above the producer's limit": ("size_limit", "max.request.size=900"),
    "acks=1": ("unsafe_durability", "acks=1"),
    "a disk that fills": ("disk_filling", "disks.capacity=50GB"),
    "long transactions": ("open_transaction", "transactional.id=t", "commit_every=7s",
                          "isolation.level=read_committed"),
}

# Written once the rules were finished, to see how they do on what they were not made for.
LATER_FAULTS = {
    "a thin link between zones": ("network_saturated", "network.links.link-1.bandwidth=40kB/s"),
    "a thin consumer interface": ("network_saturated", "consumers.nic=70kB/s"),
    "a disk short of operations": ("little_headroom", "disks.iops=20", "flush.messages=1"),
    "gzip on a slow producer": ("threads_saturated", "producers.compression.type=gzip",
                                "producers.cpu_speed=0.01", "rate=900"),
    "huge fetches": ("fetch_timeout", "topics.backlog=100000", "partitions=60",
                     "consumers.request.timeout.ms=2000", "rtt=20ms", "cross_zone_rtt=20ms"),
    "tiny fetches": ("lag_growing", "max.partition.fetch.bytes=1000", "batch.size=1100",
                     "producers.count=3", "consumers.count=1", "consumers.zones=far",
                     "brokers.zones=a", "cross_zone_rtt=50ms"),
    "a commit after each record": ("slow_consumers", "commit=sync", "max.poll.records=1",
                                   "cross_zone_rtt=12ms"),
    "a share of threads": ("quota_exceeded", "producers.request_percentage=0.02"),
    "requests above the broker's limit": ("size_limit", "socket.request.max.bytes=3000"),
    "followers that fetch too little": ("slow_followers", "acks=1", "batch.size=1100",
                                        "replica.fetch.max.bytes=1000", "cross_zone_rtt=50ms"),
    "long collections": ("gc_pauses", "heap=2MB", "gc_pause=600ms"),
}

# Later still, on another cluster with two flows. The last was missed at first.
FLEET = """
name = "fleet"; kafka_version = "3.9"; duration = "40s"; warmup = "10s";
brokers = { count = 4; zones = ["east", "west"]; offsets.topic.num.partitions = 2; };
topics = ({ name = "gps"; partitions = 8; replication_factor = 3; min.insync.replicas = 2; },
          { name = "trips"; partitions = 4; replication_factor = 3; min.insync.replicas = 2; });
producers = ({ name = "cars"; count = 2; topic = "gps"; rate = 300; record_size = 400;
               linger.ms = 40; key_size = 12;
               keys = { distribution = "zipf"; count = 5000; skew = 0.3; }; },
             { name = "app"; topic = "trips"; rate = 40; record_size = 5000; linger.ms = 20; });
consumers = ({ name = "map"; count = 4; topics = ["gps"]; processing_time = "1ms"; },
             { name = "fares"; count = 2; topics = ["trips"]; processing_time = "5ms"; });
"""

FLEET_FAULTS = {
    "a thin storage link": ("disk_saturated", "storage_link.throughput=200kB/s"),
    "one disk slowed": ("disk_saturated", "events={ at = 12s; action = slow; broker = 3; "
                        "resource = disk; factor = 5000; }"),
    "a poison record": ("rebalance_loop", "consumers.fares.slow_record_every=100",
                        "consumers.fares.slow_record_time=9s",
                        "consumers.fares.max.poll.interval.ms=6000"),
    "too few workers": ("slow_consumers", "consumers.map.workers=2",
                        "consumers.map.processing_time=35ms"),
    "a fixed cost for each poll": ("slow_consumers", "consumers.fares.poll_time=400ms",
                                   "consumers.fares.max.poll.records=5"),
    "retention shorter than the lag": ("records_expired", "topics.trips.retention.ms=5000",
                                       "topics.trips.segment.ms=2000", "consumers.fares.start=36s",
                                       "log.retention.check.interval.ms=1000"),
    "no replica to spare": ("below_min_isr", "topics.gps.min.insync.replicas=3",
                            "events={ at = 15s; action = stop; broker = 2; }"),
    "a slow sending thread": ("threads_saturated", "producers.app.record_time=30ms"),
    "a tail of oversized records": ("size_limit", "topics.trips.max.message.bytes=60000",
                                    "producers.app.record_size={ distribution = lognormal; "
                                    "median = 5000; p99 = 100000; }"),
    "a timeout under the round trip": ("request_timeout", "producers.app.zones=far",
                                       "cross_zone_rtt=30ms", "acks=1",
                                       "producers.app.request.timeout.ms=28"),
}
