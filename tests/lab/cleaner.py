#!/usr/bin/python3
"""Plays cases that time a log cleaner, one by one, and prints them with one more run each."""
import argparse
import json
import re
import tempfile
import time
from datetime import datetime
from itertools import groupby
from pathlib import Path

import measure
from cluster import Cluster, Entry, Process, compile_tools, seconds
from compaction import connect, count_records, start_client
from events import SAMPLE_NAME, write_sample

PORTIONS = 100  # of a case's records; each is less than a segment
WARM_UP_RECORDS = {"none": 600_000, "lz4": 60_000, "zstd": 60_000, "gzip": 60_000, "snappy": 60_000}
SETTLE_S, LASTING_S = 10, 45
ROUND_BEGINS, ROUND_ENDS = "Beginning cleaning of log", "Log cleaner thread 0 cleaned log"


def is_clean(cluster: Cluster, topic: str) -> bool:
    data = cluster.folder / "data-1"
    active = max(int(file.stem) for file in data.glob(f"{topic}-0/*.log"))
    checkpoint = data / "cleaner-offset-checkpoint"
    return not active or f"\n{topic} 0 {active}\n" in checkpoint.read_text()


def logged_times_s(cluster: Cluster, words: str, topic: str) -> list[float]:
    stamps = re.findall(rf"^(\S+ \S+) INFO .*\s*{words} {topic}-0",
                        cluster.nodes[1].log.read_text(), re.MULTILINE)
    return [datetime.strptime(each, "%Y-%m-%d %H:%M:%S,%f").timestamp() for each in stamps]


def write_in_step(cluster: Cluster, client: Process, topic: str, records: int) -> None:
    """Each segment gets a round of its own, however slow the machine."""
    for _ in range(PORTIONS):
        client.ask(f"produce {records // PORTIONS} Infinity")
        while not is_clean(cluster, topic):
            time.sleep(0.02)


def time_work(cluster: Cluster, case: Entry, client: Process) -> Entry:
    """What the cleaner does for all of a scenario's records, spread over its duration."""
    scenario, broker = case["scenario"], cluster.nodes[1]
    duration_s, before = seconds(scenario["duration"]), broker.ask("snap")
    write_in_step(cluster, client, case["id"], count_records(scenario["producers"][0]))
    snapshots = [(before, broker.ask("snap"))]
    cpu_s = measure.growth(snapshots, "log-cleaner-thread") / 1e9
    return {"cleaner_busy": round(cpu_s / duration_s, 6),
            "cleaner_bytes_per_s": round(measure.growth(snapshots, "cleaner_bytes") / duration_s),
            "compactions": len(logged_times_s(cluster, ROUND_ENDS, case["id"]))}


def time_lasting_load(cluster: Cluster, case: Entry, client: Process) -> Entry:
    """At the scenario's rate, once nearly every key has been written. Other programs take turns on
    the cores, so a cleaner with no throttle counts as busy only while it has one."""
    scenario, broker, topic = case["scenario"], cluster.nodes[1], case["id"]
    (producer,) = scenario["producers"]
    client.ask(f"produce {5 * producer['keys']['count']} Infinity")
    client.ask(f"produce {producer['rate'] * SETTLE_S} {producer['rate']}")
    start_s, before = time.time(), broker.ask("snap")
    client.ask(f"produce {producer['rate'] * LASTING_S} {producer['rate']}")
    span_s, snapshots = time.time() - start_s, [(before, broker.ask("snap"))]
    rounds = zip(*(logged_times_s(cluster, words, topic) for words in (ROUND_BEGINS, ROUND_ENDS)))
    first, *rest = (each for each in rounds if each[1] > start_s)
    in_rounds = sum(end - begin for begin, end in rest) / (rest[-1][1] - first[1])
    cores = measure.growth(snapshots, "log-cleaner-thread") / 1e9 / span_s
    is_throttled = "log.cleaner.io.max.bytes.per.second" in scenario["brokers"]
    return {"lasting_cleaner_busy": round(in_rounds if is_throttled else cores, 3),
            "in_rounds": round(in_rounds, 3), "cleaner_cores": round(cores, 3), "rounds": len(rest),
            "produced_records_per_s": round(producer["rate"] * LASTING_S / span_s)}


def warm_up(cluster: Cluster, client: Process, cases: list[Entry]) -> None:
    """With the codecs that the cases have, since the JIT compiles for what it has seen."""
    topic = {"assignment": [[1]], "cleanup.policy": "compact", "segment.bytes": 2**22,
             "min.cleanable.dirty.ratio": 0.01}
    used = {case["scenario"]["producers"][0].get("compression.type", "none") for case in cases}
    for codec in sorted(used | {"none"}):
        records = WARM_UP_RECORDS[codec]
        values: Entry = {"record_size": 50} if codec == "none" else {"sample": SAMPLE_NAME}
        producer = values | {"keys": {"count": records // 10, "skew": 0}, "compression.type": codec}
        scenario = {"topics": [topic], "producers": [producer]}
        connect(cluster, {"id": f"warm-{codec}", "scenario": scenario}, client)
        write_in_step(cluster, client, f"warm-{codec}", records)


def play(build: Path, port: int, cases: list[Entry]) -> None:
    with tempfile.TemporaryDirectory() as name:
        cluster = Cluster(build, Path(name), port, cases[0]["scenario"], full_jit=True)
        client = start_client(cluster, "client")
        try:
            warm_up(cluster, client, cases)
            for case in cases:
                stops = "stop" in case["scenario"]["producers"][0]
                timer = time_work if stops else time_lasting_load
                run = timer(cluster, case, connect(cluster, case, client))
                print(json.dumps(case | {"runs": [*case["runs"], run]}), flush=True)
        finally:
            client.kill()
            cluster.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=argparse.FileType(), help="- for standard input")
    parser.add_argument("--port", type=int, default=21000, help="first of 2 loopback ports")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases]
    with tempfile.TemporaryDirectory() as name:
        build = Path(name)
        compile_tools(build, log_level="INFO")  # as shipped: a dozen lines for each round
        write_sample(build)
        for _, alike in groupby(cases, lambda case: json.dumps(case["scenario"]["brokers"])):
            play(build, options.port, list(alike))


if __name__ == "__main__":
    main()
