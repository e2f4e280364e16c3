import java.util.*;
import java.util.stream.*;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.storage.internals.log.LogConfig;

/** Prints a row for each setting of the Kafka on the class path. */
public class Definitions
{
    public static void main(String[] args)
    {
        print("brokers", kafka.server.KafkaConfig.configDef().configKeys());
        print("topics", LogConfig.configKeys());
        print("producers", ProducerConfig.configDef().configKeys());
        print("consumers", ConsumerConfig.configDef().configKeys());
    }

    static void print(String section, Map<String, ConfigDef.ConfigKey> keys)
    {
        for (var key : keys.values())
            System.out.println(String.join("\t", section, key.name, key.type.name().toLowerCase(),
                                           key.hasDefault() ? show(key.defaultValue) : "",
                                           show(key.validator)));
    }

    /** A validator that does not describe itself shows its address, which is left out. */
    static String show(Object value)
    {
        if (value instanceof List<?> items)
            return items.stream().map(Definitions::show).collect(Collectors.joining(","));
        if (value instanceof Class<?> named)
            return named.getName();
        return Objects.toString(value, "").replaceAll(".*@\\p{XDigit}+$", "");
    }
}
