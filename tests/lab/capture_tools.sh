#!/usr/bin/env bash
# Starts two brokers on loopback, and saves what Kafka's tools and logs say of them, for `import`.
# Usage: capture_tools.sh JAR_FOLDER OUTPUT_FOLDER FIRST_PORT
set -euo pipefail
jars=$(realpath "$1") out=$(realpath -m "$2") port=$3
work=$(mktemp -d)
pids=()
trap 'kill -9 "${pids[@]}"; rm -rf "$work"' EXIT
mkdir -p "$out"
cd "$work"

cat >log4j.properties <<'END'
log4j.rootLogger=INFO, err
log4j.appender.err=org.apache.log4j.ConsoleAppender
log4j.appender.err.Target=System.err
log4j.appender.err.layout=org.apache.log4j.PatternLayout
log4j.appender.err.layout.ConversionPattern=[%d] %p %m (%c)%n
END
java=(java -Xmx400m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp ".:$jars/*")
server=(--bootstrap-server "127.0.0.1:$((port + 1))")
tool() { "${java[@]}" "org.apache.kafka.tools.$1" "${server[@]}" "${@:2}" 2>>tools.log; }
configs() {
    local class=org.apache.kafka.tools.ConfigCommand
    ! grep -qs kafka/admin/ConfigCommand.class "$jars"/kafka_*.jar || class=kafka.admin.ConfigCommand
    "${java[@]}" "$class" "${server[@]}" "$@" 2>>tools.log
}

for node in 1 2; do
    roles=broker listeners=PLAINTEXT://127.0.0.1:$((port + node))
    ((node == 2)) || roles+=,controller listeners+=,CONTROLLER://127.0.0.1:$port
    printf '%s\n' "process.roles=$roles" "node.id=10$node" "listeners=$listeners" \
        "controller.quorum.voters=101@127.0.0.1:$port" controller.listener.names=CONTROLLER \
        listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT \
        "log.dirs=data/$node/a,data/$node/b" "broker.rack=rack-$node" num.io.threads=4 \
        log.retention.hours=48 offsets.topic.replication.factor=2 offsets.topic.num.partitions=3 \
        log.cleaner.dedupe.buffer.size=10000000 ssl.key.password=made-up >"node-$node.properties"
    "${java[@]}" kafka.tools.StorageTool format -c "node-$node.properties" \
        -t AAAAAAAAAAAAAAAAAAAAag >/dev/null 2>&1
    "${java[@]}" kafka.Kafka "node-$node.properties" 2>"node-$node.log" &
    pids+=($!)
done
timeout 120 sh -c 'until grep -q "Kafka Server started" node-2.log; do sleep 1; done'

tool TopicCommand --create --topic orders --partitions 4 --replication-factor 2 \
    --config min.insync.replicas=2 --config retention.ms=3600000
tool TopicCommand --create --topic audit.log --replica-assignment 102,102 \
    --config cleanup.policy=compact,delete
configs --alter --entity-type brokers --entity-default --add-config num.replica.fetchers=2
configs --alter --entity-type clients --entity-name web --add-config producer_byte_rate=5000000
for member in 1 2; do
    "${java[@]}" org.apache.kafka.tools.consumer.ConsoleConsumer "${server[@]}" --topic orders \
        --group billing --from-beginning --consumer-property max.poll.records=100 \
        >/dev/null 2>"consumer-$member.log" &
    pids+=($!)
done
"${java[@]}" org.apache.kafka.tools.ProducerPerformance --topic orders --num-records 2000 \
    --record-size 500 --throughput -1 --producer-props "bootstrap.servers=${server[1]}" \
    client.id=web linger.ms=20 acks=1 compression.type=lz4 >/dev/null 2>producer.log

tool TopicCommand --describe >topics.txt
configs --describe --entity-type topics >topic-configs.txt
configs --describe --entity-type topics --entity-name orders --all >topic-configs-all.txt
configs --describe --entity-type brokers --entity-name 102 --all >broker-configs-all.txt
configs --describe --entity-type clients >quotas.txt
tool LogDirsCommand --describe >log-dirs.txt
for view in offsets members state; do
    tool consumer.group.ConsumerGroupCommand --describe --group billing "--$view" >"group-$view.txt"
done
sed -n '/KafkaConfig values/,/(.*Config)/{p;/(.*Config)/q}' node-2.log >broker.log
grep -m 1 'Kafka version' node-2.log >>broker.log
sed '/Subscribed to/q' consumer-1.log >consumer.log
sed '/Kafka version/q' producer.log >client.log
mv client.log producer.log
for file in ./*.txt broker.log consumer.log producer.log; do
    sed "s|$work|/var/lib/kafka|g" "$file" >"$out/$file"
done
