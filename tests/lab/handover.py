#!/usr/bin/python3
"""Prints handover.jsonl: what moving leaders and loading logs cost real Kafka, by partitions."""
import argparse
import json
import re
import signal
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import measure
from cluster import Cluster, Entry, compile_tools
from replicas import Watch, in_sync

BROKERS = {
    "count": 3,
    "num.recovery.threads.per.data.dir": 1,
    "auto.leader.rebalance.enable": False,
}
FILL_S = 10
SETTLE_S = 4
VICTIM = 3


def fill(cluster: Cluster, record_bytes: int) -> None:
    shape = {"topic": "t", "keys": "uniform", "key_size": 8, "record_size": record_bytes}
    pace = {"rate": 2000, "arrivals": "even", "send": "async", "id": 0, "commit_every_s": 1}
    producer = cluster.client("producer", "p", {f"lab.{k}": v for k, v in (shape | pace).items()})
    producer.answer()
    producer.tell(f"go {time.monotonic_ns()} {time.monotonic_ns() + FILL_S * 10**9}")
    time.sleep(FILL_S + SETTLE_S)
    producer.kill()


def cpu_of(cluster: Cluster, action: Callable[[], object]) -> Entry:
    """Of the threads that decide and apply changes; a broker's is the mean of the two that stay."""
    nodes = [node for i, node in cluster.nodes.items() if i != VICTIM]
    before = [node.ask("snap") for node in nodes]
    action()
    time.sleep(SETTLE_S)
    controller, *brokers = zip(before, (node.ask("snap") for node in nodes))
    return {
        "controller_cpu_ms": round(measure.growth([controller], "quorum-controller") / 1e6),
        "broker_cpu_ms": round(measure.growth(brokers, "metadata-loader") / len(brokers) / 1e6),
    }


def restart(cluster: Cluster, watch: Watch) -> Entry:
    watch.wait_until(lambda topics: not in_sync(topics))
    log_bytes = sum(f.stat().st_size for f in cluster.folder.glob(f"data-{VICTIM}/t-*/*.log"))
    cluster.start(VICTIM)
    watch.wait_until(in_sync)
    loads_ms = re.findall(r"Loaded \d+ logs in (\d+)ms", cluster.nodes[VICTIM].log.read_text())
    return {"log_bytes": log_bytes, "load_ms": int(loads_ms[-1])}


def play(cluster: Cluster, partitions: int, record_bytes: int) -> None:
    def report(step: str, figures: Entry) -> None:
        print(json.dumps({"partitions": partitions, "step": step} | figures), flush=True)

    def end(number: signal.Signals) -> None:
        cluster.nodes[VICTIM].signal(number)
        cluster.nodes[VICTIM].child.wait()

    def elect() -> None:
        if cluster.admin.ask("elect").get("value") != partitions // 3:
            raise RuntimeError("not every leader went back")

    watch = Watch(cluster)
    assignment = [[(p + i) % 3 + 1 for i in range(3)] for p in range(partitions)]
    cluster.create_topic("t", {"assignment": assignment})
    watch.wait_until(lambda topics: "t" in topics)
    fill(cluster, record_bytes)
    for _ in range(2):
        report("stop", cpu_of(cluster, lambda: end(signal.SIGTERM)))
        report("clean start", restart(cluster, watch))
        report("election", cpu_of(cluster, elect))
    end(signal.SIGKILL)
    report("start after a crash", restart(cluster, watch))
    watch.ended.set()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("partitions", type=int, help="each has a replica on all three brokers")
    parser.add_argument("--record-bytes", type=int, default=100, help="of 20,000 in the logs")
    parser.add_argument("--port", type=int, default=21000, help="first of 4 loopback ports")
    options = parser.parse_args()
    scenario = {"brokers": BROKERS, "network": {"rtt": "1ms"}}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        compile_tools(scratch, log_level="INFO")  # as shipped: a line or more for each partition
        cluster = Cluster(scratch, scratch, options.port, scenario, full_jit=True)
        try:
            play(cluster, options.partitions, options.record_bytes)
        finally:
            cluster.close()


if __name__ == "__main__":
    main()
