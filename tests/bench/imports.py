"""How long `import` takes over the description of a large cluster."""

from dataclasses import dataclass

from cases import Bench, Figure, output_of

BROKERS = 60


def description(partitions: int, per_topic: int) -> str:
    """As `kafka-topics --describe` prints it."""
    lines = []
    for topic in range(partitions // per_topic):
        name = f"Topic: orders.region-{topic}"
        lines.append(f"{name}\tTopicId: AG4bV313TuSAl3NwPByBzg\tPartitionCount: {per_topic}\t"
                     f"ReplicationFactor: 3\tConfigs: retention.ms={1 + topic % 7}00000000")
        for partition in range(per_topic):
            ids = [str(1 + (topic + partition + i) % BROKERS) for i in range(3)]
            lines.append(f"\t{name}\tPartition: {partition}\tLeader: {ids[0]}\t"
                         f"Replicas: {','.join(ids)}\tIsr: {','.join(ids)}\tElr: \tLastKnownElr: ")
    return "\n".join(lines)


@dataclass(frozen=True)
class Import:
    """By the least CPU time of three. Four times the input may take five times as long."""

    partitions: int
    at_most_s: float

    def cpu_s(self, bench: Bench, partitions: int, per_topic: int) -> float:
        source, usage = bench.scratch / "topics.txt", bench.scratch / "usage"
        source.write_text(description(partitions, per_topic))
        command = bench.brokersim(f"import {source} -o {bench.scratch / 'out.cfg'} --force")
        times = []
        for _ in range(3):
            output_of("time", "--format=%U %S", f"--output={usage}", *command)
            times.append(sum(map(float, usage.read_text().split())))
        return min(times)

    def measure(self, bench: Bench) -> list[Figure]:
        figures = []
        for per_topic in (10, 1000):
            once, fourfold = (self.cpu_s(bench, n * self.partitions, per_topic) for n in (1, 4))
            figures += [
                Figure(once, f"s of CPU, in topics of {per_topic}", at_most=self.at_most_s),
                Figure(fourfold / once, "times as long for 4 times the input", at_most=5),
            ]
        return figures
