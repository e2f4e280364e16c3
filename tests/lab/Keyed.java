import java.io.FileReader;
import java.time.Duration;
import java.util.*;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.serialization.*;

/** The client of compaction.py: on each order, it writes Zipf keys or counts what is left of them. */
public class Keyed {
    static final Properties settings = new Properties();

    static double number(String name) { return Double.parseDouble(settings.getProperty("lab." + name)); }

    static long produce(KafkaProducer<String, byte[]> producer, String topic) throws Exception
    {
        double[] sums = new double[(int)number("count")];
        double skew = number("skew"), rate = number("rate"), tombstoneShare = number("tombstone_share");
        for (int i = 0; i < sums.length; i++)
            sums[i] = (i > 0 ? sums[i - 1] : 0) + Math.pow(i + 1, -skew);
        byte[] value = new byte[(int)number("record_size")];
        Random random = new Random();
        long records = (long)(rate * number("stop_s")), start = System.nanoTime();
        for (long i = 0; i < records; i++) {
            if (i / rate * 1e9 > System.nanoTime() - start)
                Thread.sleep(5);
            int place = Arrays.binarySearch(sums, random.nextDouble() * sums[sums.length - 1]);
            producer.send(new ProducerRecord<>(topic, String.format("%08d", Math.abs(place)),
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
        settings.load(new FileReader(arguments[0]));
        String topic = settings.getProperty("lab.topic");
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer())) {
            for (Scanner orders = new Scanner(System.in); orders.hasNextLine();) {
                long value = switch (orders.nextLine()) {
                    case "produce" -> produce(producer, topic);
                    case "count" -> count(topic);
                    default -> producer.partitionsFor(topic).size();
                };
                System.out.println("{\"value\": " + value + "}");
            }
        }
    }
}
