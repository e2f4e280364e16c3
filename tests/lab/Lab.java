import java.io.*;
import java.lang.management.*;
import java.lang.reflect.InvocationTargetException;
import java.math.BigInteger;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.*;
import javax.management.*;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.*;
import org.apache.kafka.common.quota.*;
import org.apache.kafka.common.serialization.*;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.tools.reassign.ReassignPartitionsCommand;

/**
 * One process of a lab run: `Lab ROLE FILE.properties`. Keys starting with "lab." are for this
 * class, the rest are Kafka's. It takes one-line orders on standard input and answers each with a
 * line of JSON. Times are CLOCK_MONOTONIC nanoseconds, which all processes share.
 */
public class Lab
{
    static final Properties config = new Properties();
    static final BlockingQueue<String[]> orders = new LinkedBlockingQueue<>();
    static volatile Supplier<Map<String, Object>> gauges = Map::of;
    static volatile boolean stopping;

    static final int STAMP_DIGITS = 16;
    static final long SCRAMBLE = 0x9E3779B97F4A7C15L;
    static final long UNSCRAMBLE =
        BigInteger.valueOf(SCRAMBLE).modInverse(BigInteger.ONE.shiftLeft(64)).longValue();

    public static void main(String[] args) throws Exception
    {
        try (Reader file = new FileReader(args[1])) {
            config.load(file);
        }
        Thread listener = new Thread(Lab::listen, "lab-orders");
        listener.setDaemon(true);
        listener.start();
        switch (args[0]) {
        case "node" -> {
            gauges = Lab::brokerCounters;
            kafka.Kafka.main(new String[] {args[1]});
        }
        case "producer" -> produce();
        case "consumer" -> consume();
        case "reader" -> readWholeLog();
        case "admin" -> administer();
        default -> throw new IllegalArgumentException(args[0]);
        }
    }

    static void listen()
    {
        new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
            if (line.equals("stop"))
                stopping = true;
            else if (!line.equals("snap"))
                orders.add(line.split(" "));
            else {
                Map<String, Object> values = new TreeMap<>(gauges.get());
                ThreadMXBean threads = ManagementFactory.getThreadMXBean();
                for (ThreadInfo thread : threads.dumpAllThreads(false, false, 0))
                    values.put("cpu_ns:" + thread.getThreadName(),
                               threads.getThreadCpuTime(thread.getThreadId()));
                values.put("allocated_bytes", ((com.sun.management.ThreadMXBean)threads).getTotalThreadAllocatedBytes());
                answer(values);
            }
        });
        Runtime.getRuntime().halt(0); // never outlive the runner
    }

    static void answer(Map<String, ?> values)
    {
        System.out.println(values.entrySet()
                               .stream()
                               .map(e -> "\"" + e.getKey() + "\":" + e.getValue())
                               .collect(Collectors.joining(",", "{", "}")));
    }

    static Map<String, Object> brokerCounters()
    {
        Map<String, Object> values = new TreeMap<>();
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        try {
            for (ObjectName name :
                 server.queryNames(new ObjectName("kafka.network:name=RequestsPerSec,*"), null))
                values.merge("requests:" + name.getKeyProperty("request"),
                             server.getAttribute(name, "Count"), (a, b) -> (Long)a + (Long)b);
            for (ObjectName name : server.queryNames(new ObjectName("*:name=cleaner-io,*"), null))
                values.put("cleaner_bytes", server.getAttribute(name, "Count"));
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
        return values;
    }

    static Map<String, Object> clientMetrics(Map<MetricName, ? extends Metric> metrics)
    {
        Map<String, Object> values = new TreeMap<>();
        metrics.forEach((name, metric) -> {
            boolean whole = name.group().equals("producer-metrics") ||
                            name.group().equals("consumer-fetch-manager-metrics");
            if (whole && name.tags().size() == 1 && metric.metricValue() instanceof Double value)
                values.put(name.name(), value);
        });
        return values;
    }

    static String text(String key)
    {
        return config.getProperty("lab." + key);
    }
    static double number(String key)
    {
        return Double.parseDouble(text(key));
    }
    static void sleepUntil(long ns)
    {
        for (long left; (left = ns - System.nanoTime()) > 0;)
            LockSupport.parkNanos(left);
    }

    /** Rows of six longs in a mapped file, which outlives a kill. An unwritten row is zero. */
    static LongBuffer rows() throws IOException
    {
        try (FileChannel file = new RandomAccessFile(text("rows"), "rw").getChannel()) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, 48L * 40_000_000)
                .order(ByteOrder.nativeOrder())
                .asLongBuffer();
        }
    }

    /** A value starts with its record's id, in hex digits that compress like random ones. */
    static void stamp(byte[] value, long id)
    {
        ByteBuffer.wrap(value).put(HexFormat.of().toHexDigits(id * SCRAMBLE).getBytes());
    }
    static long stampedId(byte[] value)
    {
        String digits = new String(value, 0, STAMP_DIGITS, StandardCharsets.US_ASCII);
        return HexFormat.fromHexDigitsToLong(digits) * UNSCRAMBLE;
    }

    /** The values to send in turn: the lines of the sample, or else one of random bytes. */
    static List<byte[]> values(Random random) throws IOException
    {
        if (text("sample") != null)
            return Files.readAllLines(Path.of(text("sample")))
                .stream()
                .map(String::getBytes)
                .toList();
        byte[] value = new byte[(int)number("record_size")];
        random.nextBytes(value);
        return List.of(value);
    }

    /**
     * A row per record: wanted, send called, finished, partition, offset, outcome (1 acked, 2
     * failed).
     */
    static void produce() throws Exception
    {
        LongBuffer rows = rows();
        try (var warm = new KafkaProducer<>(
                 Map.<String, Object>of("bootstrap.servers", config.get("bootstrap.servers")),
                 new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int i = 0; i < 5000; i++)
                warm.send(new ProducerRecord<>("warm", new byte[8], new byte[8]));
        }
        var producer =
            new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
        gauges = () -> clientMetrics(producer.metrics());
        String topic = text("topic");
        producer.partitionsFor(topic);
        Random random = new Random();
        List<byte[]> values = values(random);
        byte[] key = text("keys").equals("none") ? null : new byte[(int)number("key_size")];
        double gapNs = 1e9 / number("rate"), offsetNs = 0;
        boolean even = text("arrivals").equals("even"), sync = text("send").equals("sync");
        long id = (long)number("id");
        boolean transactional = config.containsKey("transactional.id");
        if (transactional) {
            producer.initTransactions();
            producer.beginTransaction();
        }
        answer(Map.of());
        String[] go = orders.take();
        long startNs = Long.parseLong(go[1]), stopNs = Long.parseLong(go[2]);
        long everyNs = (long)(number("commit_every_s") * 1e9), commitNs = startNs + everyNs;
        sleepUntil(startNs);
        for (int row = 0; System.nanoTime() < stopNs; row += 6) {
            offsetNs += even ? gapNs : gapNs * random.nextExponential();
            long wantedNs = gapNs == 0 ? System.nanoTime() : startNs + (long)offsetNs;
            while (transactional && Math.max(wantedNs, System.nanoTime()) >= commitNs) {
                sleepUntil(commitNs);
                producer.commitTransaction();
                producer.beginTransaction();
                commitNs = System.nanoTime() + everyNs;
            }
            sleepUntil(wantedNs);
            if (key != null)
                random.nextBytes(key);
            byte[] value = values.get(row / 6 % values.size());
            stamp(value, id << 32 | row / 6);
            int at = row;
            rows.put(at, wantedNs).put(at + 1, System.nanoTime());
            var sent = producer.send(new ProducerRecord<>(topic, key, value),
                                     (where, error)
                                         -> rows.put(at + 2, System.nanoTime())
                                                .put(at + 3, where.partition())
                                                .put(at + 4, where.offset())
                                                .put(at + 5, error == null ? 1 : 2));
            if (sync)
                try {
                    sent.get();
                } catch (ExecutionException alreadyInItsRow) {
                }
        }
        Thread.sleep(Long.MAX_VALUE);
    }

    /** A row per delivery: poll returned, 0, record id, partition, offset, generation. */
    static void record(LongBuffer rows, ConsumerRecords<byte[], byte[]> records, int generation)
    {
        long now = System.nanoTime();
        for (var record : records)
            rows.put(now)
                .put(0)
                .put(stampedId(record.value()))
                .put(record.partition())
                .put(record.offset())
                .put(generation);
    }

    static KafkaConsumer<byte[], byte[]> loneConsumer(Map<String, Object> group)
    {
        Map<String, Object> settings = new HashMap<>(group);
        settings.putAll(Map.of("bootstrap.servers", config.get("bootstrap.servers"),
                               "auto.offset.reset", "earliest"));
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(),
                                   new ByteArrayDeserializer());
    }

    /**
     * An assignment is a row too, with partition -1 and the count of partitions now held as its
     * offset.
     */
    static void consume() throws Exception
    {
        LongBuffer rows = rows();
        String protocol = config.getProperty("group.protocol", "classic");
        try (var warm = loneConsumer(
                 Map.of("group.id", UUID.randomUUID().toString(), "group.protocol", protocol))) {
            if (protocol.equals("classic"))
                warm.assign(List.of(new TopicPartition("warm", 0)));
            else
                warm.subscribe(List.of("warm"));
            warm.poll(Duration.ofSeconds(2));
        }
        answer(Map.of());
        long startNs = Long.parseLong(orders.take()[1]);
        sleepUntil(startNs);
        long workNs = (long)(number("processing_s") * 1e9);
        String commit = text("commit");
        try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(),
                                                new ByteArrayDeserializer())) {
            gauges = () -> clientMetrics(consumer.metrics());
            sleepUntil(startNs + (long)(number("startup_s") * 1e9));
            consumer.subscribe(List.of(text("topic")), new ConsumerRebalanceListener() {
                public void onPartitionsRevoked(Collection<TopicPartition> partitions)
                {
                }
                public void onPartitionsAssigned(Collection<TopicPartition> partitions)
                {
                    rows.put(System.nanoTime())
                        .put(0)
                        .put(0)
                        .put(-1)
                        .put(consumer.assignment().size())
                        .put(consumer.groupMetadata().generationId());
                }
            });
            while (!stopping) {
                var records = consumer.poll(Duration.ofMillis(100));
                if (records.isEmpty())
                    continue;
                record(rows, records, consumer.groupMetadata().generationId());
                sleepUntil(System.nanoTime() + workNs * records.count());
                try {
                    if (commit.equals("sync"))
                        consumer.commitSync();
                    if (commit.equals("async"))
                        consumer.commitAsync();
                } catch (
                    CommitFailedException |
                    org.apache.kafka.common.errors.RebalanceInProgressException rejoinAtNextPoll) {
                }
            }
        }
    }

    static void readWholeLog() throws Exception
    {
        LongBuffer rows = rows();
        try (var consumer = loneConsumer(Map.of())) {
            var partitions = consumer.partitionsFor(text("topic"))
                                 .stream()
                                 .map(p -> new TopicPartition(p.topic(), p.partition()))
                                 .toList();
            consumer.assign(partitions);
            var ends = consumer.endOffsets(partitions);
            while (partitions.stream().anyMatch(p -> consumer.position(p) < ends.get(p)))
                record(rows, consumer.poll(Duration.ofMillis(100)), 0);
        }
        answer(Map.of());
    }

    /**
     * Orders: brokers | create TOPIC 1,2,3/2,3,1 [K=V ...] | delete TOPIC | lag GROUP TOPIC
     * PARTITIONS | coordinator GROUP | quota CLIENT NAME VALUE | reassign BYTES_PER_S JSON |
     * elect.
     */
    static void administer() throws Exception
    {
        Admin admin = Admin.create(config);
        while (true) {
            String[] order = orders.take();
            try {
                answer(Map.of("value", switch (order[0]) {
                    case "brokers" -> admin.describeCluster().nodes().get().size();
                    case "create" -> create(admin, order);
                    case "delete" -> {
                        admin.deleteTopics(List.of(order[1])).all().get();
                        yield 0;
                    }
                    case "elect" -> elect(admin);
                    case "quota" -> setQuota(admin, order[1], order[2], order[3]);
                    case "reassign" -> reassign(admin, order[1], order[2]);
                    case "lag" -> lag(admin, order[1], order[2], Integer.parseInt(order[3]));
                    case "coordinator" ->
                        admin.describeConsumerGroups(List.of(order[1]))
                            .all()
                            .get()
                            .get(order[1])
                            .coordinator()
                            .id();
                    default -> throw new IllegalArgumentException(order[0]);
                }));
            } catch (ExecutionException | InvocationTargetException e) {
                e.printStackTrace();
                answer(Map.of());
            }
        }
    }

    static int create(Admin admin, String[] order) throws Exception
    {
        Map<Integer, List<Integer>> replicas = new TreeMap<>();
        for (String list : order[2].split("/"))
            replicas.put(replicas.size(),
                         Stream.of(list.split(",")).map(Integer::valueOf).toList());
        var settings = Stream.of(order)
                           .skip(3)
                           .map(s -> s.split("="))
                           .collect(Collectors.toMap(s -> s[0], s -> s[1]));
        admin.createTopics(List.of(new NewTopic(order[1], replicas).configs(settings))).all().get();
        return 0;
    }

    /** Runs kafka-reassign-partitions --execute --throttle; a throttle of -1 is none. */
    static int reassign(Admin admin, String throttle, String plan) throws Exception
    {
        PrintStream answers = System.out;
        System.setOut(System.err); // the command prints JSON of its own
        try {
            // Later releases take one more flag.
            Object[] arguments = {admin, false,   plan,        Long.parseLong(throttle),
                                  -1L,   10_000L, Time.SYSTEM, false};
            for (var method : ReassignPartitionsCommand.class.getMethods())
                if (method.getName().equals("executeAssignment"))
                    method.invoke(null, Arrays.copyOf(arguments, method.getParameterCount()));
        } finally {
            System.setOut(answers);
        }
        return 0;
    }

    /** Returns how many partitions went back to their preferred leader. */
    static long elect(Admin admin) throws Exception
    {
        var errors = admin.electLeaders(ElectionType.PREFERRED, null).partitions().get().values();
        return errors.stream().filter(Optional::isEmpty).count();
    }

    static int setQuota(Admin admin, String clientId, String name, String value) throws Exception
    {
        var client = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, clientId));
        var change = new ClientQuotaAlteration.Op(name, Double.valueOf(value));
        var alteration = new ClientQuotaAlteration(client, List.of(change));
        admin.alterClientQuotas(List.of(alteration)).all().get();
        return 0;
    }

    static long lag(Admin admin, String group, String topic, int partitions) throws Exception
    {
        var latest = IntStream.range(0, partitions)
                         .boxed()
                         .collect(Collectors.toMap(
                             p -> new TopicPartition(topic, p), p -> OffsetSpec.latest()));
        var committed = admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get();
        return admin.listOffsets(latest)
            .all()
            .get()
            .entrySet()
            .stream()
            .mapToLong(end
                       -> end.getValue().offset() - (committed.get(end.getKey()) == null
                                                         ? 0
                                                         : committed.get(end.getKey()).offset()))
            .sum();
    }
}
