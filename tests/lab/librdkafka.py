"""Lab.java's producer and consumer on librdkafka, with the same file, orders and rows."""
import itertools
import json
import os
import queue
import random
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from confluent_kafka import Consumer, Producer  # type: ignore

from cluster import Entry
from measure import ACKED, CALLED, FAILED, FINISHED

MOST_ROWS = 40_000_000
STATISTICS_INTERVAL_MS = 100


def sleep_until(ns: float) -> None:
    if ns > time.monotonic_ns():
        time.sleep(max(0, ns - time.monotonic_ns()) / 1e9)


def broker_threads_cpu_ns() -> int:
    threads = Path("/proc/self/task").iterdir()
    return sum(
        int((thread / "schedstat").read_text().split()[0])
        for thread in threads
        if (thread / "comm").read_text().startswith("rdk:broker")
    )


class Client:
    def __init__(self, file: Path) -> None:
        lines = dict(line.split("=", 1) for line in file.read_text().splitlines())
        self.lab = {key[4:]: value for key, value in lines.items() if key.startswith("lab.")}
        self.settings: Entry = {
            key: value for key, value in lines.items() if not key.startswith(("lab.", "metrics."))
        }
        self.settings["statistics.interval.ms"] = STATISTICS_INTERVAL_MS
        self.settings["stats_cb"] = self.take_statistics
        self.rows = np.memmap(self.lab["rows"], np.int64, "w+", shape=(MOST_ROWS, 6)).view(
            np.ndarray
        )
        self.totals: Entry = {}
        self.batches = self.batch_bytes = 0
        self.orders: queue.Queue[list[int]] = queue.Queue()
        threading.Thread(target=self.listen).start()

    def take_statistics(self, text: str) -> None:
        """Under the names of the Java client's metrics."""
        report = json.loads(text)
        requests = [broker["req"] for broker in report["brokers"].values()]
        self.totals = {
            "request-total": sum(each.get("Produce", 0) for each in requests),
            "fetch-total": sum(each.get("Fetch", 0) for each in requests),
            "bytes-consumed-total": report["rxmsg_bytes"],
        }
        for topic in report["topics"].values():
            self.batches += topic["batchsize"]["cnt"]
            self.batch_bytes += topic["batchsize"]["sum"]

    def listen(self) -> None:
        for order, *numbers in map(str.split, sys.stdin):
            if order == "snap":
                gauges = {
                    "batch-size-avg": self.batch_bytes / max(self.batches, 1),
                    "cpu_ns:kafka-producer-network-thread": broker_threads_cpu_ns(),
                }
                self.batches = self.batch_bytes = 0
                print(json.dumps(self.totals | gauges), flush=True)
            else:
                self.orders.put([*map(int, numbers)])
        os._exit(0)  # never outlive the runner

    def await_go(self) -> list[int]:
        print("{}", flush=True)
        start_ns, stop_ns = self.orders.get()
        sleep_until(start_ns)
        return [start_ns, stop_ns]

    def settle(self, row: int, error: Any, message: Any) -> None:
        place = (0, 0, FAILED) if error else (message.partition(), message.offset(), ACKED)
        self.rows[row, FINISHED:] = (time.monotonic_ns(), *place)

    def produce(self) -> None:
        producer = Producer(self.settings)
        producer.list_topics(self.lab["topic"])

        def serve_callbacks() -> None:
            while True:
                producer.poll(0.01)

        threading.Thread(target=serve_callbacks).start()
        padding = random.randbytes(int(self.lab["record_size"]) - 8)
        key_bytes = int(self.lab["key_size"])
        gap_ns = 1e9 / float(self.lab["rate"])
        start_ns, stop_ns = self.await_go()
        wanted_ns = float(start_ns)
        for row in itertools.takewhile(lambda _: time.monotonic_ns() < stop_ns, itertools.count()):
            wanted_ns += gap_ns * (1 if self.lab["arrivals"] == "even" else random.expovariate(1))
            wanted_ns = wanted_ns if gap_ns else time.monotonic_ns()
            sleep_until(wanted_ns)
            self.rows[row, : CALLED + 1] = (wanted_ns, time.monotonic_ns())
            value = (int(self.lab["id"]) << 32 | row).to_bytes(8, "big") + padding
            key = random.randbytes(key_bytes) if key_bytes else None
            settle = partial(self.settle, row)
            wait_for_room(partial(producer.produce, self.lab["topic"], value, key, callback=settle))

    def consume(self) -> None:
        self.await_go()
        consumer = Consumer(self.settings)
        rows, generations = itertools.count(), itertools.count()

        def note_assignment(_: Any, held: list[Any]) -> None:
            self.rows[next(rows)] = (time.monotonic_ns(), 0, 0, -1, len(held), next(generations))

        consumer.subscribe([self.lab["topic"]], on_assign=note_assignment)
        while True:
            message = consumer.poll(0.1)
            if message is None or message.error():
                continue
            now_ns, record = time.monotonic_ns(), int.from_bytes(message.value()[:8], "big")
            self.rows[next(rows)] = (now_ns, 0, record, message.partition(), message.offset(), 0)
            sleep_until(now_ns + float(self.lab["processing_s"]) * 1e9)


def wait_for_room(send: Callable[[], None]) -> None:
    while True:
        try:
            return send()
        except BufferError:
            time.sleep(0.001)


if __name__ == "__main__":
    os.nice(15)  # an idempotent producer's threads spin, and would starve the brokers
    client = Client(Path(sys.argv[2]))
    {"producer": client.produce, "consumer": client.consume}[sys.argv[1]]()
