/* For each applied setting, a change and the circumstances in which it should show. */
#include "tests/sensitivity/cases.h"

/* Circumstances that several cases share. */
#define AT_EASE ""
#define BUSY "producers.rate = 10000;"
#define FAR "network.rtt = 20ms;" BUSY
#define TWO_ZONES "brokers.zones = [a, b];"
#define LINKED TWO_ZONES "network.links = { between = [a, b]; };"
#define TWO_TOPICS "topics.count = 2;"
#define TLS "brokers.tls = true;"
#define THROTTLED "brokers.producer_byte_rate = 5kB/s;"
#define SMALL_CACHE "brokers.memory = 64MiB; brokers.heap = 56MiB;" BUSY
#define BURSTING(section) section ".nic = 10kB/s;" section ".nic_burst = 10MB/s;"
#define MACHINE_CASES(section)                                                                    \
    {section ".machine=m5.large", AT_EASE}, {section ".nic_burst=20MB/s", BURSTING(section)},     \
        {section ".nic_burst_time=1ms", BURSTING(section)}, {section ".nic_flow=1MB/s", AT_EASE}, \
        {section ".mtu=9001", AT_EASE},                                                           \
        {section ".price_per_hour=2", "brokers.price_per_hour = 1;"}
#define SYNCING "topics.flush.messages = 1;"
#define IO_BURSTING(part) part " = { throughput = 100kB/s; burst_throughput = 10MB/s; };" SYNCING
#define IO_BURST_CASES(part)                                 \
    {part ".burst_throughput=20MB/s", IO_BURSTING(part)},    \
        {part ".burst_time=1ms", IO_BURSTING(part)},         \
    {                                                        \
        part ".burst_iops=5000", part ".iops = 100;" SYNCING \
    }
#define SWAPPING "brokers.swap = 1GiB;" SMALL_CACHE
#define QUICK_WRITEBACK "brokers.vm.dirty_writeback_centisecs = 10;"
#define SHORT_SEGMENTS "brokers.log.roll.ms = 200;"
/* A broker first checks retention and flush.ms after 30 s. */
#define HALF_A_MINUTE "duration = 32s; producers.rate = 20;"
#define RETENTION_CHECKS \
    "brokers.log.retention.check.interval.ms = 100;" SHORT_SEGMENTS HALF_A_MINUTE
#define DELETING "brokers.log.retention.ms = 300;" RETENTION_CHECKS
#define FLUSH_CHECKS "brokers.log.flush.scheduler.interval.ms = 100;" HALF_A_MINUTE
#define HOURS                                               \
    "duration = 3h; producers.rate = 0.01; consumers = ();" \
    "brokers.replica.fetch.wait.max.ms = 30s;"
#define COMMITTING "consumers.commit = sync;"
#define SLOW_CONSUMERS "consumers.processing_time = 10ms;"
#define QUICK_HEARTBEATS "consumers.heartbeat.interval.ms = 100;"
#define SHORT_SESSIONS "brokers.group.min.session.timeout.ms = 1;" QUICK_HEARTBEATS
#define MEMBER_EVENT(settings) "events = { at = 500ms; consumer = billing-1;" settings "};"
#define MEMBER_RESTARTS MEMBER_EVENT("action = stop; for = 300ms;") QUICK_HEARTBEATS
#define SLOW_BROKER "events = { at = 1s; action = slow; broker = 1; resource = cpu; factor = 9; };"
#define PAUSED_BROKER "events = { at = 300ms; action = pause; broker = 1; for = 1s; };"
#define SHRINKING_ISR "brokers.replica.lag.time.max.ms = 500;" PAUSED_BROKER
#define TIMING_OUT "producers.request.timeout.ms = 100;" PAUSED_BROKER
#define FAILING "producers.retries = 0;" TIMING_OUT
#define DEAD_LETTERS                                                                         \
    "topics = ({ name = orders; }, { name = a; }, { name = b; }); producers.topic = orders;" \
    "consumers.topic = orders; producers.dead_letter_topic = a;" FAILING
#define FEW_KEYS "producers.keys = { distribution = zipf; count = 50; };"
#define COMPACTING "topics.cleanup.policy = compact;" FEW_KEYS SHORT_SEGMENTS
#define CLEANING "brokers.log.cleaner.backoff.ms = 100;" COMPACTING
#define FAULTS(events) \
    "duration = 20s; producers.rate = 50; brokers.startup_time = 1s; events = (" events ");"
#define BROKER_FAULT(settings) FAULTS("{ at = 1s; broker = 1;" settings "}")
#define CRASHED BROKER_FAULT("action = crash;")
#define RESTARTED BROKER_FAULT("action = stop; for = 3s;")
#define FROZEN "consumers.count = 1;" BROKER_FAULT("action = pause;")
#define ALL_FROZEN_IN_TURN(settings)                                                               \
    settings FAULTS(                                                                               \
        "{ at = 1s; action = pause; broker = 1; for = 2s; }, { at = 4s; action = pause; broker = " \
        "2; for = 2s; }, { at = 7s; action = pause; broker = 3; for = 2s; }")
#define LAST_REPLICA_LOST(more)                                                                    \
    "topics.assignment = ([1, 2]);" FAULTS("{ at = 1s; action = stop; broker = 2; for = 5s; }, { " \
                                           "at = 4s; action = stop; broker = 1; }" more)
#define REBALANCING_LEADERS "brokers.leader.imbalance.check.interval.seconds = 1;" RESTARTED
#define MOVING                                                                                   \
    "topics.replication_factor = 1; topics.backlog = 20000; topics.partitions = 1;" FAULTS(      \
        "{ at = 1s; action = reassign; throttle = 1MB/s; plan = ({ topic = orders; partition = " \
        "0; replicas = [1, 2, 3]; }); }")
#define LIBRDKAFKA "producers.client = librdkafka;"
#define TRANSACTING "producers.transactional.id = x;"
#define OLD_TRANSACTIONS "kafka_version = 3.9;" TRANSACTING
#define CONTENDING "network.rtt = 10ms; producers.keys = uniform;" TRANSACTING
#define SCANNING "brokers.transaction.abort.timed.out.transaction.cleanup.interval.ms = 100;"
#define KIP_848 "consumers.group.protocol = consumer;"
#define QUICK_KIP_848 "brokers.group.consumer.heartbeat.interval.ms = 100;" KIP_848
#define C_CONSUMERS "consumers.client = librdkafka;"
#define FULL_QUEUE "consumers.queued.min.messages = 5;" SLOW_CONSUMERS C_CONSUMERS
#define WORKERS "consumers.workers = 2;" SLOW_CONSUMERS
#define SLOW_RECORDS "consumers.slow_record_every = 50; consumers.slow_record_time = 10ms;"
#define FORWARDING                                                                           \
    "topics = ({ name = orders; }, { name = a; }, { name = b; }); producers.topic = orders;" \
    "consumers.topic = orders; consumers.forward_to = a;"
#define THREE_ZONES "brokers.zones = [a, b, c];"
#define GROUP_EVENT(settings) \
    "events = { at = 500ms; group = billing;" settings "};" QUICK_HEARTBEATS
#define ROLLING GROUP_EVENT("action = rolling_restart; down = 200ms; gap = 200ms;")
#define AUTOSCALING                                                       \
    GROUP_EVENT("action = autoscale; lag = 150; max = 6; every = 100ms;") \
    "consumers.auto.commit.interval.ms = 700;"
#define GROWING                                                                            \
    "events = { at = 500ms; action = add_partitions; topic = orders-1; partitions = 9; };" \
    "producers.metadata.max.age.ms = 100;" TWO_TOPICS
#define CODEC(section, name) section ".compression.type = " name ";"

const struct exemption exemptions[] = {
    {"name", "a label"},
    {"description", "a label"},
    {"tick", "it only spaces the rows of results, and must not change the summary"},
    {"require", "it judges the summary"},
    {"events.controller", "it names a target, and an event with none is refused"},
    {"brokers.group.min.session.timeout.ms", "it validates session.timeout.ms"},
    {"brokers.group.max.session.timeout.ms", "it validates session.timeout.ms"},
    {"brokers.transaction.max.timeout.ms",
     "it validates: a longer transaction.timeout.ms is refused"},
    {0},
};

const struct sensitivity_case cases[] = {
    {"seed=2", AT_EASE},
    {"kafka_version=3.9", AT_EASE},
    {"duration=1s", AT_EASE},
    {"warmup=1s", AT_EASE},

    {"network.rtt=5ms", AT_EASE},
    {"network.cross_zone_rtt=5ms", TWO_ZONES},
    {"network.window=1KiB", AT_EASE},
    {"network.links.between=[a, c]", "brokers.zones = [a, b, c];"
                                     "network.links = { between = [a, b]; rtt = 9ms; };"},
    {"network.links.rtt=5ms", LINKED},
    {"network.links.bandwidth=1MB/s", LINKED},
    {"network.links.window=1KiB", LINKED},

    {"brokers.count=4", AT_EASE},
    {"brokers.ids=[3, 2, 1]", SLOW_BROKER},
    {"brokers.zones=[a, b]", AT_EASE},
    {"brokers.broker.rack=b",
     "brokers = ({ name = broker; }, { name = other; zones = [a]; }); producers.zones = [a];"},
    {"brokers.properties=tests/sensitivity/any.properties", AT_EASE},
    {"brokers.cores=1", AT_EASE},
    {"brokers.cpu_speed=2", AT_EASE},
    {"producers.cpu_speed=2", AT_EASE},
    {"consumers.cpu_speed=2", AT_EASE},
    {"producers.cold_start=5s", AT_EASE},
    {"consumers.cold_start=5s", AT_EASE},
    {"producers.record_time=100us", AT_EASE},
    {"producers.application=perf-test", AT_EASE},
    {"brokers.memory=64MiB", BUSY},
    {"brokers.heap=60MiB", "brokers.memory = 64MiB;" BUSY},
    {"brokers.nic=10MB/s", AT_EASE},
    MACHINE_CASES("brokers"),
    MACHINE_CASES("producers"),
    MACHINE_CASES("consumers"),
    IO_BURST_CASES("brokers.disks"),
    IO_BURST_CASES("brokers.storage_link"),
    {"brokers.dirty_at_start=1GB", SYNCING},
    {"compaction_due=true", COMPACTING},
    {"burst_credit=0", BURSTING("brokers")},
    {"brokers.storage_link.throughput=1MB/s", SYNCING},
    {"brokers.storage_link.iops=100", SYNCING},
    {"brokers.disks.type=gp3", SYNCING},
    {"brokers.disks.read_latency=50ms", "topics.backlog = 100MB;" SMALL_CACHE},
    {"brokers.disks.operation_size=4KiB", "brokers.disks.iops = 100;" SYNCING},
    {"brokers.disks.price_per_gib_month=1", "brokers.disks.capacity = 1TB;"},
    {"brokers.disks.price_per_month=1", "brokers.disks.price_per_gib_month = 0;"},
    {"network.cross_zone_price_per_gib=1", TWO_ZONES},
    {"network.replication_price_per_gib=0", TWO_ZONES "network.cross_zone_price_per_gib = 1;"},
    {"brokers.disks.count=2", SMALL_CACHE},
    {"brokers.log.dirs=/a,/b", SMALL_CACHE},
    {"brokers.disks.throughput=5MB/s", SMALL_CACHE},
    {"brokers.disks.iops=5", SMALL_CACHE},
    {"brokers.disks.latency=50ms", "topics.flush.messages = 1;"},
    {"brokers.disks.stall=100ms", "brokers.disks.stall_every = 300ms;" SMALL_CACHE},
    {"brokers.disks.stall_every=300ms",
     "brokers.disks = { stall = 100ms; stall_every = 1h; };" SMALL_CACHE},
    {"brokers.net.core.rmem_max=1024", AT_EASE},
    {"brokers.net.core.wmem_max=1024", AT_EASE},
    {"brokers.net.ipv4.tcp_rmem=1024", "brokers.socket.receive.buffer.bytes = -1;"},
    {"brokers.net.ipv4.tcp_wmem=1024", "brokers.socket.send.buffer.bytes = -1;"},
    {"brokers.tls=true", AT_EASE},
    {"brokers.tls_throughput=50MB/s", TLS},
    {"brokers.security.inter.broker.protocol=SSL", AT_EASE},

    {"brokers.vm.dirty_background_ratio=1", SMALL_CACHE},
    {"brokers.vm.dirty_background_bytes=100kB", AT_EASE},
    {"brokers.vm.dirty_ratio=12", "brokers.disks.throughput = 5MB/s;" SMALL_CACHE},
    {"brokers.vm.dirty_bytes=100kB", AT_EASE},
    {"brokers.vm.dirty_expire_centisecs=20", QUICK_WRITEBACK},
    {"brokers.vm.dirty_writeback_centisecs=10", "brokers.vm.dirty_expire_centisecs = 20;"},
    {"brokers.swap=1GiB", SMALL_CACHE},
    {"brokers.vm.swappiness=1", SWAPPING},
    {"brokers.swap_touch=0.5", "brokers.gc_young_share = 0.05;" SWAPPING},
    {"brokers.context_switch=100us", "brokers.cores = 1;"},
    {"brokers.cpu_governor=powersave", AT_EASE},
    {"brokers.cpu_lowest_speed=0.2", "brokers.cpu_governor = powersave;"},
    {"brokers.cpu_governor_interval=1ms",
     "brokers.cpu_governor = ondemand; brokers.cores = 1;" BUSY},
    {"brokers.gc_pause=20ms", "brokers.heap = 1MiB;"},
    {"brokers.gc_young_share=0.2", "brokers.heap = 1MiB; brokers.gc_pause = 20ms;"},
    {"brokers.jit_warmup=1s", AT_EASE},
    {"brokers.jit_slowdown=9", "brokers.jit_warmup = 1s;"},

    {"brokers.num.network.threads=1", AT_EASE},
    {"brokers.num.io.threads=1", AT_EASE},
    {"brokers.queued.max.requests=1", "brokers.num.io.threads = 1;" BUSY},
    {"brokers.listeners=A://:1,B://:2", AT_EASE},
    {"brokers.controller.listener.names=B", "brokers.listeners = \"A://:1,B://:2\";"},
    {"brokers.socket.send.buffer.bytes=1024", AT_EASE},
    {"brokers.socket.receive.buffer.bytes=1024", AT_EASE},
    {"brokers.socket.request.max.bytes=2000", AT_EASE},
    {"brokers.fetch.max.bytes=1024", AT_EASE},
    {"brokers.max.incremental.fetch.session.cache.slots=0", AT_EASE},
    {"brokers.num.replica.fetchers=2", AT_EASE},
    {"brokers.replica.fetch.max.bytes=1", FAR},
    {"brokers.replica.fetch.response.max.bytes=1", FAR},
    {"brokers.replica.fetch.min.bytes=10000", AT_EASE},
    {"brokers.replica.fetch.wait.max.ms=1", AT_EASE},
    {"brokers.replica.lag.time.max.ms=500", PAUSED_BROKER},
    {"brokers.replica.socket.receive.buffer.bytes=1024", AT_EASE},
    {"brokers.group.initial.rebalance.delay.ms=500", AT_EASE},
    {"brokers.group.coordinator.append.linger.ms=20", COMMITTING},
    {"brokers.offsets.topic.num.partitions=1", COMMITTING},
    {"brokers.offsets.topic.replication.factor=1", COMMITTING},
    {"brokers.num.partitions=3", AT_EASE},
    {"brokers.default.replication.factor=2", AT_EASE},
    {"brokers.min.insync.replicas=3", SHRINKING_ISR},
    {"brokers.message.max.bytes=500", AT_EASE},
    {"brokers.compression.type=lz4", AT_EASE},
    {"brokers.compression.gzip.level=1", CODEC("brokers", "gzip")},
    {"brokers.compression.lz4.level=17", CODEC("brokers", "lz4")},
    {"brokers.compression.zstd.level=9", CODEC("brokers", "zstd")},

    {"brokers.producer_byte_rate=5kB/s", AT_EASE},
    {"brokers.consumer_byte_rate=5kB/s", AT_EASE},
    {"brokers.request_percentage=0.01", AT_EASE},
    {"brokers.quota.window.num=2", THROTTLED},
    {"brokers.quota.window.size.seconds=3", THROTTLED},

    {"brokers.log.segment.bytes=1MiB", BUSY},
    {"brokers.log.roll.ms=200", AT_EASE},
    {"brokers.log.roll.hours=1", HOURS},
    {"brokers.log.roll.jitter.ms=150", SHORT_SEGMENTS},
    {"brokers.log.roll.jitter.hours=1", SHORT_SEGMENTS},
    {"brokers.log.cleanup.policy=compact", FEW_KEYS DELETING},
    {"brokers.log.retention.ms=300", RETENTION_CHECKS},
    {"brokers.log.retention.minutes=1", "brokers.log.roll.hours = 1;" HOURS},
    {"brokers.log.retention.hours=1", "brokers.log.roll.hours = 1;" HOURS},
    {"brokers.log.retention.bytes=10kB", RETENTION_CHECKS},
    {"brokers.log.retention.check.interval.ms=1h", DELETING},
    {"brokers.log.segment.delete.delay.ms=0", DELETING},
    {"brokers.log.flush.interval.messages=1", AT_EASE},
    {"brokers.log.flush.interval.ms=500", FLUSH_CHECKS},
    {"brokers.log.flush.scheduler.interval.ms=100", HALF_A_MINUTE},

    {"topics.count=2", AT_EASE},
    {"topics.partitions=3", AT_EASE},
    {"topics.replication_factor=2", AT_EASE},
    {"topics.assignment=([1, 2], [1, 3])", "topics = { partitions = 2; replication_factor = 2; };"},
    {"topics.backlog=1000", AT_EASE},
    {"topics.history=1m", AT_EASE},
    {"topics.min.insync.replicas=3", SHRINKING_ISR},
    {"topics.max.message.bytes=500", AT_EASE},
    {"topics.segment.bytes=1MiB", BUSY},
    {"topics.segment.ms=200", AT_EASE},
    {"topics.segment.jitter.ms=150", SHORT_SEGMENTS},
    {"topics.cleanup.policy=compact", FEW_KEYS DELETING},
    {"topics.retention.ms=300", RETENTION_CHECKS},
    {"topics.retention.bytes=10kB", RETENTION_CHECKS},
    {"topics.file.delete.delay.ms=0", DELETING},
    {"topics.flush.messages=1", AT_EASE},
    {"topics.flush.ms=500", FLUSH_CHECKS},
    {"topics.compression.type=lz4", AT_EASE},
    {"topics.compression.gzip.level=1", CODEC("topics", "gzip")},
    {"topics.compression.lz4.level=17", CODEC("topics", "lz4")},
    {"topics.compression.zstd.level=9", CODEC("topics", "zstd")},

    {"producers.count=3", AT_EASE},
    {"producers.topics=orders-1", TWO_TOPICS},
    {"producers.shares=[9, 1]", "producers.topics = [orders-1, orders-2];" TWO_TOPICS},
    {"producers.rate=900", AT_EASE},
    {"producers.arrivals=even", AT_EASE},
    {"producers.record_size=200", AT_EASE},
    {"producers.keys=uniform", AT_EASE},
    {"producers.key_size=100", "producers.keys = uniform;"},
    {"producers.transactional.id=x", AT_EASE},
    {"producers.commit_every=300ms", TRANSACTING},
    {"producers.transaction.timeout.ms=10", SCANNING TRANSACTING},
    {"consumers.isolation.level=read_committed", TRANSACTING},
    {"brokers.transaction.state.log.num.partitions=1", TRANSACTING},
    {"brokers.transaction.state.log.replication.factor=1", TRANSACTING},
    {"brokers.transaction.abort.timed.out.transaction.cleanup.interval.ms=100",
     "producers.transaction.timeout.ms = 10;" TRANSACTING},
    {"brokers.transaction.partition.verification.enable=false", OLD_TRANSACTIONS},
    {"brokers.add.partitions.to.txn.retry.backoff.ms=5", CONTENDING},
    {"brokers.add.partitions.to.txn.retry.backoff.max.ms=0", CONTENDING},
    {"producers.client=librdkafka", AT_EASE},
    {"producers.batch.num.messages=1", LIBRDKAFKA},
    {"producers.message.max.bytes=1000", BUSY LIBRDKAFKA},
    {"producers.queue.buffering.max.messages=1", LIBRDKAFKA},
    {"producers.queue.buffering.max.kbytes=1", BUSY LIBRDKAFKA},
    {"producers.message.timeout.ms=100", PAUSED_BROKER LIBRDKAFKA},
    {"producers.socket.timeout.ms=100", PAUSED_BROKER LIBRDKAFKA},
    {"producers.socket.send.buffer.bytes=2048", FAR LIBRDKAFKA},
    {"producers.socket.receive.buffer.bytes=1",
     BUSY "network.rtt = 200ms; producers.acks = 1; producers.linger.ms = 0;"
          "producers.record_size = 10;" LIBRDKAFKA},
    {"producers.sticky.partitioning.linger.ms=0", LIBRDKAFKA},
    {"producers.partitioner=murmur2_random",
     "producers.keys = { distribution = zipf; count = 9; };" LIBRDKAFKA},
    {"producers.queue.buffering.backpressure.threshold=100",
     "producers.socket.send.buffer.bytes = 2048;" FAR LIBRDKAFKA},
    {"producers.compression.level=9", CODEC("producers", "zstd") LIBRDKAFKA},
    {"brokers.log.cleaner.enable=false", CLEANING},
    {"brokers.log.cleaner.threads=3", CLEANING},
    {"brokers.log.cleaner.backoff.ms=100", COMPACTING},
    {"brokers.log.cleaner.io.max.bytes.per.second=1000", CLEANING},
    {"brokers.log.cleaner.min.cleanable.ratio=1", CLEANING},
    {"brokers.log.cleaner.min.compaction.lag.ms=500", CLEANING},
    {"brokers.log.cleaner.max.compaction.lag.ms=50", CLEANING},
    {"brokers.log.cleaner.dedupe.buffer.size=24", CLEANING},
    {"brokers.log.cleaner.io.buffer.load.factor=0.1",
     "brokers.log.cleaner.dedupe.buffer.size = 240;" CLEANING},
    {"brokers.cleaner_record_time=1ms", CLEANING},
    {"topics.min.cleanable.dirty.ratio=1", CLEANING},
    {"topics.delete.retention.ms=0", "producers.tombstone_share = 0.5;" CLEANING},
    {"brokers.log.cleaner.delete.retention.ms=0", "producers.tombstone_share = 0.5;" CLEANING},
    {"producers.tombstone_share=0.5", CLEANING},
    {"topics.min.compaction.lag.ms=500", CLEANING},
    {"topics.max.compaction.lag.ms=50", CLEANING},
    {"producers.metadata.max.age.ms=100", AT_EASE},
    {"producers.topic.metadata.refresh.interval.ms=100", LIBRDKAFKA},
    {"producers.send=sync", AT_EASE},
    {"producers.on_failure=resend", FAILING},
    {"producers.dead_letter_topic=b", DEAD_LETTERS},
    {"producers.kafka_version=3.9", AT_EASE},
    {"producers.start=1s", AT_EASE},
    {"producers.stop=1s", AT_EASE},
    {"producers.zones=[b]", "brokers.zones = [a];"},
    {"producers.properties=tests/sensitivity/any.properties", AT_EASE},
    {"producers.nic=10MB/s", AT_EASE},
    {"producers.net.core.rmem_max=1024", "producers.keys = uniform; topics.partitions = 300;" FAR},
    {"producers.net.core.wmem_max=1024", AT_EASE},
    {"producers.net.ipv4.tcp_rmem=1024",
     "producers.receive.buffer.bytes = -1; producers.keys = uniform; topics.partitions = 300;" FAR},
    {"producers.net.ipv4.tcp_wmem=1024", "producers.send.buffer.bytes = -1;"},
    {"producers.send.buffer.bytes=1024", AT_EASE},
    {"producers.receive.buffer.bytes=1", "producers.keys = uniform; topics.partitions = 300;" FAR},
    {"producers.tls=true", AT_EASE},
    {"producers.tls_throughput=50MB/s", TLS},
    {"producers.security.protocol=SSL", AT_EASE},
    {"producers.producer_byte_rate=5kB/s", AT_EASE},
    {"producers.request_percentage=0.01", AT_EASE},
    {"producers.acks=1", AT_EASE},
    {"producers.batch.size=1000", AT_EASE},
    {"producers.linger.ms=50", AT_EASE},
    {"producers.buffer.memory=32KiB", PAUSED_BROKER},
    {"producers.max.block.ms=10", "producers.buffer.memory = 32KiB;" PAUSED_BROKER},
    {"producers.max.request.size=500", AT_EASE},
    {"producers.max.in.flight.requests.per.connection=1", FAR},
    {"producers.partitioner.class=org.apache.kafka.clients.producer.RoundRobinPartitioner",
     AT_EASE},
    {"producers.partitioner.ignore.keys=true", "producers.keys = uniform;"},
    {"producers.partitioner.adaptive.partitioning.enable=false", PAUSED_BROKER BUSY},
    {"producers.partitioner.availability.timeout.ms=20", PAUSED_BROKER BUSY},
    {"producers.request.timeout.ms=100", PAUSED_BROKER},
    {"producers.delivery.timeout.ms=200", TIMING_OUT},
    {"producers.enable.idempotence=false", TIMING_OUT},
    {"producers.retries=1", TIMING_OUT},
    {"producers.retry.backoff.ms=500", TIMING_OUT},
    {"producers.retry.backoff.max.ms=10", TIMING_OUT},
    {"producers.reconnect.backoff.ms=500", TIMING_OUT},
    {"producers.reconnect.backoff.max.ms=10", "producers.retry.backoff.ms = 1;" TIMING_OUT},
    {"producers.compression.type=lz4", AT_EASE},
    {"producers.compression_ratio=0.9", CODEC("producers", "lz4")},
    {"producers.sample=tests/sensitivity/records.jsonl", CODEC("producers", "lz4")},
    {"producers.compression.gzip.level=1", CODEC("producers", "gzip")},
    {"producers.compression.lz4.level=17", CODEC("producers", "lz4")},
    {"producers.compression.zstd.level=9", CODEC("producers", "zstd")},

    {"consumers.count=3", AT_EASE},
    {"consumers.topics=orders-1", TWO_TOPICS},
    {"consumers.processing_time=1ms", AT_EASE},
    {"consumers.commit=sync", AT_EASE},
    {"consumers.static_membership=true", MEMBER_RESTARTS},
    {"consumers.group.instance.id=a", MEMBER_RESTARTS},
    {"consumers.new_group=true", AT_EASE},
    {"consumers.auto.offset.reset=earliest", "consumers.new_group = true;"},
    {"consumers.group.id=audit", COMMITTING},
    {"consumers.kafka_version=2.8", HALF_A_MINUTE MEMBER_EVENT("action = crash;")},
    {"consumers.start=1s", AT_EASE},
    {"consumers.stop=1s", AT_EASE},
    {"consumers.zones=[b]", "brokers.zones = [a];"},
    {"consumers.properties=tests/sensitivity/any.properties", AT_EASE},
    {"consumers.nic=10MB/s", AT_EASE},
    {"consumers.net.core.rmem_max=1024", AT_EASE},
    {"consumers.net.core.wmem_max=1024", "topics.partitions = 600;"},
    {"consumers.net.ipv4.tcp_rmem=1024", "consumers.receive.buffer.bytes = -1;"},
    {"consumers.net.ipv4.tcp_wmem=1024",
     "consumers.send.buffer.bytes = -1; topics.partitions = 600;"},
    {"consumers.send.buffer.bytes=1", "topics.partitions = 600;"},
    {"consumers.receive.buffer.bytes=1024", AT_EASE},
    {"consumers.tls=true", AT_EASE},
    {"consumers.tls_throughput=50MB/s", TLS},
    {"consumers.security.protocol=SSL", AT_EASE},
    {"consumers.consumer_byte_rate=5kB/s", AT_EASE},
    {"consumers.request_percentage=0.01", AT_EASE},
    {"consumers.session.timeout.ms=500", MEMBER_EVENT("action = crash;") SHORT_SESSIONS},
    {"consumers.heartbeat.interval.ms=100", MEMBER_EVENT("action = stop;")},
    {"consumers.max.poll.interval.ms=100", SLOW_CONSUMERS QUICK_HEARTBEATS},
    {"consumers.max.poll.records=1", SLOW_CONSUMERS},
    {"consumers.fetch.min.bytes=10000", AT_EASE},
    {"consumers.fetch.max.wait.ms=1", AT_EASE},
    {"consumers.fetch.max.bytes=1", AT_EASE},
    {"consumers.max.partition.fetch.bytes=1", AT_EASE},
    {"consumers.enable.auto.commit=false", AT_EASE},
    {"consumers.auto.commit.interval.ms=100", AT_EASE},
    {"consumers.retry.backoff.ms=10", SLOW_CONSUMERS QUICK_HEARTBEATS},

    {"consumers.slow_record_every=5", SLOW_RECORDS},
    {"consumers.slow_record_time=50ms", SLOW_RECORDS},
    {"consumers.poll_time=5ms", AT_EASE},
    {"consumers.startup_time=500ms", AT_EASE},
    {"consumers.revoke_time=100ms", MEMBER_RESTARTS},
    {"consumers.workers=4", SLOW_CONSUMERS},
    {"consumers.worker_queue=5", WORKERS},
    {"consumers.commit_after=poll", COMMITTING WORKERS},
    {"consumers.commit_on_revoke=false", COMMITTING WORKERS MEMBER_RESTARTS},
    {"consumers.commit_only_polled=true", "consumers.commit = async;"},
    {"consumers.forward_to=b", FORWARDING},
    {"consumers.forward_ratio=2", FORWARDING},
    {"consumers.partition.assignment.strategy=cooperative-sticky", MEMBER_RESTARTS},
    {"consumers.group.protocol=consumer", AT_EASE},
    {"consumers.group.remote.assignor=range", "topics.count = 4; topics.partitions = 1;" KIP_848},
    {"brokers.group.consumer.assignors=range", "topics.count = 4; topics.partitions = 1;" KIP_848},
    {"brokers.group.consumer.heartbeat.interval.ms=100", KIP_848},
    {"brokers.group.consumer.session.timeout.ms=500",
     MEMBER_EVENT("action = crash;") QUICK_KIP_848},
    {"brokers.group.consumer.assignment.interval.ms=0", "kafka_version = 4.3;" QUICK_KIP_848},
    {"consumers.restart_backoff=100ms",
     "consumers.static_membership = true; brokers.group.consumer.session.timeout.ms = "
     "500;" MEMBER_EVENT("action = crash; for = 100ms;") QUICK_KIP_848},
    {"consumers.client.rack=b", THREE_ZONES},
    {"brokers.replica.selector.class=org.apache.kafka.common.replica.RackAwareReplicaSelector",
     "consumers.client.rack = b;" THREE_ZONES},
    {"consumers.metadata.max.age.ms=100", AT_EASE},
    {"consumers.client=librdkafka", AT_EASE},
    {"consumers.fetch.wait.max.ms=1", C_CONSUMERS},
    {"consumers.queued.min.messages=5", SLOW_CONSUMERS C_CONSUMERS},
    {"consumers.queued.max.messages.kbytes=5", SLOW_CONSUMERS C_CONSUMERS},
    {"consumers.fetch.queue.backoff.ms=10", FULL_QUEUE},
    {"consumers.message.max.bytes=1000", "consumers.queued.max.messages.kbytes = 1;" C_CONSUMERS},
    {"consumers.enable.auto.offset.store=false",
     "consumers.auto.commit.interval.ms = 100;" SLOW_CONSUMERS C_CONSUMERS},
    {"consumers.socket.send.buffer.bytes=1", "topics.partitions = 600;" C_CONSUMERS},
    {"consumers.socket.receive.buffer.bytes=1024", C_CONSUMERS},
    {"consumers.topic.metadata.refresh.interval.ms=100", C_CONSUMERS},

    {"brokers.startup_time=3s", RESTARTED},
    {"brokers.controller_zones=[far]", CRASHED},
    {"brokers.eligible_leader_replicas=false",
     "topics.min.insync.replicas = 2;" LAST_REPLICA_LOST("")},
    {"brokers.broker.session.timeout.ms=4000", CRASHED},
    {"brokers.broker.heartbeat.interval.ms=100", CRASHED},
    {"brokers.controller.quorum.fetch.timeout.ms=100",
     FAULTS("{ at = 1s; action = crash; controller = true; }")},
    {"brokers.controlled.shutdown.enable=false", RESTARTED},
    {"brokers.num.recovery.threads.per.data.dir=8", BROKER_FAULT("action = crash; for = 10s;")},
    {"brokers.auto.leader.rebalance.enable=false", REBALANCING_LEADERS},
    {"brokers.leader.imbalance.check.interval.seconds=1", RESTARTED},
    {"brokers.unclean.leader.election.enable=true", LAST_REPLICA_LOST("")},
    {"topics.unclean.leader.election.enable=true", LAST_REPLICA_LOST("")},
    {"brokers.unclean.leader.election.interval.ms=1000",
     LAST_REPLICA_LOST(", { at = 12s; action = set; topic = orders; values = { "
                       "unclean.leader.election.enable = true; }; }")},
    {"brokers.replica.fetch.backoff.ms=10", CRASHED},
    {"brokers.request.timeout.ms=1000", FROZEN},
    {"brokers.offsets.commit.timeout.ms=100",
     ALL_FROZEN_IN_TURN("topics.replication_factor = 1;" COMMITTING)},
    {"brokers.transaction.state.log.min.isr=3", TRANSACTING RESTARTED},
    {"brokers.replication.quota.window.num=3", MOVING},
    {"brokers.replication.quota.window.size.seconds=3", MOVING},
    {"consumers.request.timeout.ms=1000", FROZEN},
    {"consumers.socket.timeout.ms=1000", C_CONSUMERS FROZEN},
    {"events.zone=b", TWO_ZONES FAULTS("{ at = 1s; action = crash; zone = a; }")},
    {"events.disk=2", "brokers.disks.count = 2;" BROKER_FAULT("action = fail_disk;")},
    {"events.wait_for_isr=false",
     FAULTS("{ at = 1s; action = rolling_restart; down = 1s; gap = 0; }")},
    {"events.throttle=100kB/s", MOVING},
    {"events.plan=({ topic = orders; partition = 0; replicas = [1, 2]; })", MOVING},

    {"brokers.disks.capacity=1MB", BUSY},
    {"events.batch=2", ROLLING},
    {"events.down=100ms", ROLLING},
    {"events.gap=100ms", ROLLING},
    {"events.kill=true", ROLLING},
    {"events.lag=5000", AUTOSCALING},
    {"events.min=6", AUTOSCALING},
    {"events.max=2", AUTOSCALING},
    {"events.cooldown=1ms", AUTOSCALING},
    {"events.by=50ms", GROUP_EVENT("action = rewind; by = 200ms;")},
    {"events.topic=orders-2", GROWING},
    {"events.partitions=12", GROWING},
    {"events.values={ poll_time = 9ms; }",
     GROUP_EVENT("action = set; values = { poll_time = 1ms; };")},
    {"events.at=200ms", SLOW_BROKER},
    {"events.for=200ms", SLOW_BROKER},
    {"events.every=500ms", MEMBER_RESTARTS},
    {"events.action=pause", MEMBER_RESTARTS},
    {"events.consumer=billing-2", MEMBER_RESTARTS},
    {"events.group=audit", "consumers = ({ name = billing; }, { name = audit; });"
                           "events = { at = 1s; action = stop; group = billing; };"},
    {"events.count=1", "events = { at = 1s; action = scale; group = billing; count = 3; };"},
    {"events.producer=web-1", "events = { at = 1s; action = stop; producer = web; };"},
    {"events.broker=2", SLOW_BROKER},
    {"events.resource=network", SLOW_BROKER},
    {"events.factor=2", SLOW_BROKER},
    {0},
};
