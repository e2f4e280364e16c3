import java.io.FileReader;
import java.time.Duration;
import java.util.*;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.serialization.*;

/** The client of compaction.py and cleaner.py: on each order, it writes Zipf keys or counts what is left of them. */
public class Keyed {
    static final Properties settings = Lab.config;
    static final Random random = new Random();
    static KafkaProducer<String, byte[]> producer;
    static List<byte[]> values;
    static double[] sums; // of the keys' weights; empty if they are all equal
    static long written;

    static long connect(String file) throws Exception
    {
        if (producer != null)
            producer.close();
        settings.clear();
        settings.load(new FileReader(file));
        values = Lab.values(random);
        sums = new double[Lab.number("skew") > 0 ? (int)Lab.number("count") : 0];
        for (int i = 0; i < sums.length; i++)
            sums[i] = (i > 0 ? sums[i - 1] : 0) + Math.pow(i + 1, -Lab.number("skew"));
        producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
        return producer.partitionsFor(Lab.text("topic")).size();
    }

    static long produce(long records, double rate) throws Exception
    {
        String topic = Lab.text("topic");
        int keys = (int)Lab.number("count");
        double tombstoneShare = Lab.number("tombstone_share");
        long start = System.nanoTime();
        for (long i = 0; i < records; i++) {
            if (i / rate * 1e9 > System.nanoTime() - start)
                Thread.sleep(5);
            int key = sums.length == 0 ? random.nextInt(keys)
                : Math.abs(Arrays.binarySearch(sums, random.nextDouble() * sums[keys - 1]));
            byte[] value = values.get((int)(written++ % values.size()));
            producer.send(new ProducerRecord<>(topic, HexFormat.of().toHexDigits(key),
                                               random.nextDouble() < tombstoneShare ? null : value));
        }
        producer.flush();
        return records;
    }

    static long count(String topic)
    {
        settings.put("auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer())) {
            var partitions = consumer.partitionsFor(topic).stream()
                .map(each -> new org.apache.kafka.common.TopicPartition(topic, each.partition())).toList();
            consumer.assign(partitions);
            var ends = consumer.endOffsets(partitions);
            long records = 0;
            while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each)))
                records += consumer.poll(Duration.ofMillis(100)).count();
            return records;
        }
    }

    public static void main(String[] arguments) throws Exception
    {
        for (Scanner orders = new Scanner(System.in); orders.hasNextLine();) {
            String[] order = orders.nextLine().split(" ");
            long value = switch (order[0]) {
                case "connect" -> connect(order[1]);
                case "produce" -> produce(Long.parseLong(order[1]), Double.parseDouble(order[2]));
                default -> count(Lab.text("topic"));
            };
            System.out.println("{\"value\": " + value + "}");
        }
    }
}
