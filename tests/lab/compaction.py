#!/usr/bin/python3
"""Plays the cases of compaction.jsonl side by side, and prints them with one more run each."""
import argparse
import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from cluster import (Cluster, Entry, Process, compile_tools, java, kafka_settings, seconds,
                     write_properties)


def start_client(cluster: Cluster, name: str, *options: str) -> Process:
    return Process(java(cluster.build, "-Xmx128m", *options, "Keyed"), cluster.folder / name)


def connect(cluster: Cluster, case: Entry, client: Process) -> Process:
    """Makes the case's topic, and gives the client its producer."""
    topic, producer = case["scenario"]["topics"][0], case["scenario"]["producers"][0]
    cluster.create_topic(case["id"], topic)
    traffic = {key: producer.get(key, 0) for key in ("record_size", "tombstone_share")}
    traffic |= producer["keys"] | {"topic": case["id"]}
    traffic |= {"sample": cluster.build / producer["sample"]} if "sample" in producer else {}
    settings = {"bootstrap.servers": cluster.bootstrap} | kafka_settings(producer)
    file = write_properties(cluster.folder / f"{case['id']}.properties",
                            settings | {f"lab.{key}": value for key, value in traffic.items()})
    client.ask(f"connect {file}")
    return client


def count_records(producer: Entry) -> int:
    return round(float(producer["rate"]) * seconds(producer["stop"]))


def play(cluster: Cluster, case: Entry, client: Process) -> Entry:
    """Once the writing has ended, a new group reads the log and a new replica copies it."""
    scenario, name, start = case["scenario"], case["id"], time.monotonic()
    duration_s, move = seconds(scenario["duration"]), scenario["events"][0]
    (producer,) = scenario["producers"]
    client.ask(f"produce {count_records(producer)} {producer['rate']}")
    time.sleep(start + seconds(move["at"]) - time.monotonic())
    plan = {"version": 1, "partitions": [each | {"topic": name} for each in move["plan"]]}
    while not cluster.admin.ask("reassign -1 " + json.dumps(plan, separators=(",", ":"))):
        time.sleep(1)  # the tool refuses while another case's is under way
    records = client.ask("count")["value"]
    time.sleep(start + duration_s - time.monotonic())
    client.kill()
    copied = sum(f.stat().st_size for f in cluster.folder.glob(f"data-2/{name}-[0-9]*/*.log"))
    return {"consumed_records_per_s": round(records / duration_s, 2),
            "replication_bytes_in_per_s": round(copied / duration_s)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=argparse.FileType(), help="they must have the same brokers")
    parser.add_argument("--port", type=int, default=21000, help="first of 3 loopback ports")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        compile_tools(scratch)
        cluster = Cluster(scratch, scratch, options.port, cases[0]["scenario"], full_jit=False)
        try:
            clients = [
                connect(cluster, case, start_client(cluster, case["id"], "-XX:TieredStopAtLevel=1"))
                for case in cases
            ]
            with ThreadPoolExecutor(len(cases)) as pool:
                for case, run in zip(cases, pool.map(partial(play, cluster), cases, clients)):
                    print(json.dumps(case | {"runs": [*case["runs"], run]}))
        finally:
            cluster.close()


if __name__ == "__main__":
    main()
