"""Follows the replicas and ISR of every partition, as the brokers' metadata has them."""
import io
import socket
import struct
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from cluster import Cluster

POLL_INTERVAL_S = 0.1
# Metadata version 4: key, version, correlation id, no client id, all topics, create none.
REQUEST = struct.pack(">hhihi?", 3, 4, 0, -1, -1, False)


class Partition(NamedTuple):
    replicas: list[int]
    isr: list[int]


Topics = dict[str, dict[int, Partition]]
History = list[tuple[int, Topics]]  # each change, with the monotonic time at which it was seen


def parse_metadata(response: bytes) -> Topics:
    stream = io.BytesIO(response)

    def number(size: int = 4) -> int:
        return int.from_bytes(stream.read(size), "big", signed=True)

    def text() -> str:
        return stream.read(max(0, number(2))).decode()

    def numbers() -> list[int]:
        return [number() for _ in range(number())]

    stream.read(8)  # correlation id, throttle time
    for _ in range(number()):
        number(), text(), number(), text()  # a broker's id, host, port and rack
    text(), number()  # the cluster's and the controller's id
    topics: Topics = {}
    for _ in range(number()):
        _, name, _ = number(2), text(), number(1)  # between an error code and 'is internal'
        topics[name] = {}
        for _ in range(number()):
            _, index, _ = number(2), number(), number()  # between an error code and the leader
            topics[name][index] = Partition(numbers(), numbers())
    return topics


def read_metadata(port: int) -> Topics:
    with socket.create_connection(("127.0.0.1", port), timeout=1) as link:
        link.sendall(struct.pack(">i", len(REQUEST)) + REQUEST)
        with link.makefile("rb") as stream:
            size = int.from_bytes(stream.read(4), "big")
            response = stream.read(size)
    if not size or len(response) < size:
        raise ConnectionError("the broker hung up")
    return parse_metadata(response)


def in_sync(topics: Topics) -> bool:
    return all(len(p.isr) == len(p.replicas) for topic in topics.values() for p in topic.values())


class Watch:
    """Polls past the relay, so that neither its delay nor a limit shifts what is seen."""

    def __init__(self, cluster: Cluster) -> None:
        self.port = cluster.port
        self.brokers = list(cluster.ids)  # the one that was disturbed longest ago comes first
        self.history: History = [(0, read_metadata(self.port + self.brokers[0]))]
        self.ended = threading.Event()
        threading.Thread(target=self.poll, daemon=True).start()

    def avoid(self, broker: int) -> None:
        self.brokers = sorted(self.brokers, key=lambda other: other == broker)

    def poll(self) -> None:
        while not self.ended.wait(POLL_INTERVAL_S):
            broker = self.brokers[0]
            try:
                topics = read_metadata(self.port + broker)
            except OSError:
                self.avoid(broker)
                continue
            if topics != self.history[-1][1]:
                self.history.append((time.monotonic_ns(), topics))

    def wait_until(self, holds: Callable[[Topics], bool]) -> None:
        while not holds(self.history[-1][1]):
            if self.ended.wait(0.01):
                raise TimeoutError("an operation outlasted the run; raise the scenario's duration")
