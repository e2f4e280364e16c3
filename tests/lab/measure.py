"""Per-record rows and counters of a lab run, reduced to brokersim's summary metrics."""
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cluster import Entry
from replicas import History

Rows = NDArray[np.int64]
Window = tuple[int, int]
Snapshots = list[
    tuple[Entry, Entry]
]  # each process's counters at the end of warm-up and of the run

WANTED, CALLED, FINISHED, PARTITION, OFFSET, OUTCOME = range(6)
POLLED, RECORD_ID, GENERATION = 0, 2, 5
ACKED, FAILED = 1, 2


def load(path: Path) -> Rows:
    rows = np.memmap(path, np.int64, "r").reshape(-1, 6)
    low, high = 0, len(rows)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if rows[middle, 0] else (low, middle)
    return np.array(rows[:low])


def within(rows: Rows, column: int, window: Window) -> Rows:
    return rows[(rows[:, column] >= window[0]) & (rows[:, column] < window[1])]


def latencies(name: str, ns: Rows) -> Entry:
    if not len(ns):
        return {}
    points = zip(
        ("avg", "p50", "p99", "p999", "max"), (ns.mean(), *np.percentile(ns, (50, 99, 99.9, 100)))
    )
    return {f"{name}_latency_{point}_ms": value / 1e6 for point, value in points}


def longest_gap_ms(rows: Rows, column: int, window: Window, partitions: int) -> float:
    """A stall, provided that every partition always has traffic."""
    return (
        max(
            float(np.diff(np.sort(np.append(rows[rows[:, PARTITION] == p, column], window))).max())
            for p in range(partitions)
        )
        / 1e6
    )


def growth(snapshots: Snapshots, word: str) -> float:
    return float(
        sum(
            value - before.get(key, 0)
            for before, after in snapshots
            for key, value in after.items()
            if key == word or (key.startswith("cpu_ns:") and word in key)
        )
    )


def mean(snapshots: Snapshots, key: str) -> float:
    return float(np.mean([after.get(key, np.nan) for _, after in snapshots]))


def producers(sent: list[Rows], snapshots: Snapshots, window: Window, partitions: int) -> Entry:
    span_s = (window[1] - window[0]) / 1e9
    rows = np.concatenate(sent)
    acked = within(rows[rows[:, OUTCOME] == ACKED], FINISHED, window)
    return {
        "produced_records_per_s": len(acked) / span_s,
        **latencies("produce", acked[:, FINISHED] - acked[:, WANTED]),
        **latencies("send", acked[:, FINISHED] - acked[:, CALLED]),
        "produce_stall_max_ms": longest_gap_ms(acked, FINISHED, window, partitions),
        "records_failed_or_refused": len(
            within(rows[rows[:, OUTCOME] == FAILED], FINISHED, (0, window[1]))
        ),
        "batch_size_avg_bytes": mean(snapshots, "batch-size-avg"),
        "compression_rate_avg": mean(snapshots, "compression-rate-avg"),
        "record_queue_time_avg_ms": mean(snapshots, "record-queue-time-avg"),
        "request_latency_avg_ms": mean(snapshots, "request-latency-avg"),
        "produce_requests_per_s": growth(snapshots, "request-total") / span_s,
        "sender_cores": growth(snapshots, "kafka-producer-network-thread") / 1e9 / span_s,
    }


def wanted_ns(sent: list[Rows], ids: Rows) -> Rows:
    """A record's id is its producer's number, above 32 bits of its row."""
    first_rows = np.cumsum([0, *map(len, sent)])
    return np.array(np.concatenate(sent)[first_rows[ids >> 32] + (ids & 0xFFFFFFFF), WANTED])


def consumers(
    sent: list[Rows],
    groups: list[list[Rows]],
    snapshots: Snapshots,
    window: Window,
    partitions: int,
) -> Entry:
    span_s = (window[1] - window[0]) / 1e9
    whole = [within(np.concatenate(members), POLLED, (0, window[1])) for members in groups]
    records = [rows[rows[:, PARTITION] >= 0] for rows in whole]
    measured = within(np.concatenate(records), POLLED, window)
    first_seen = [
        [
            rows[(rows[:, PARTITION] < 0) & (rows[:, GENERATION] == g), POLLED].min()
            for g in np.unique(rows[rows[:, PARTITION] < 0, GENERATION])
        ]
        for rows in whole
    ]
    result = {
        "consumed_records_per_s": len(measured) / span_s,
        **latencies("e2e", measured[:, POLLED] - wanted_ns(sent, measured[:, RECORD_ID])),
        "consume_stall_max_ms": max(
            longest_gap_ms(within(rows, POLLED, window), POLLED, window, partitions)
            for rows in records
        ),
        "rebalances": sum(int(at >= window[0]) for times in first_seen for at in times),
        "records_reprocessed": sum(
            len(rows) - len(np.unique(rows[:, PARTITION] << 40 | rows[:, OFFSET]))
            for rows in records
        ),
    }
    if snapshots:
        fetches = growth(snapshots, "fetch-total")
        result |= {
            "fetch_requests_per_s": fetches / span_s,
            "poll_thread_cores": growth(snapshots, "cpu_ns:main") / 1e9 / span_s,
            "fetch_size_avg_bytes": growth(snapshots, "bytes-consumed-total") / max(fetches, 1),
        }
    return result


def brokers(snapshots: Snapshots, window: Window) -> Entry:
    span_s = (window[1] - window[0]) / 1e9
    threads = {
        "network_thread": "data-plane-kafka-network-thread",
        "request_handler": "data-plane-kafka-request-handler",
        "replica_fetcher": "ReplicaFetcherThread",
    }
    return {
        "allocated_bytes_per_s": growth(snapshots, "allocated_bytes") / span_s,
        "replica_fetch_requests_per_s": growth(snapshots, "requests:FetchFollower") / span_s,
        **{
            f"{name}_cores": growth(snapshots, word) / 1e9 / span_s
            for name, word in threads.items()
        },
    }


def replication(history: History, topic: str, factor: int, window: Window) -> Entry:
    times = np.clip([*(at_ns for at_ns, _ in history), window[1]], *window)
    states = [topics.get(topic, {}) for _, topics in history]
    short = [any(len(p.isr) < factor for p in state.values()) for state in states]
    return {
        "under_replicated_s": np.diff(times)[short].sum() / 1e9,
        # A replica that a reassignment removes has not fallen out of the ISR.
        "isr_shrinks": sum(
            bool(set(old.isr) & set(after[index].replicas) - set(after[index].isr))
            for at_ns, before, after in zip(times[1:], states, states[1:])
            if window[0] < at_ns < window[1]
            for index, old in before.items()
        ),
    }


def ledger(sent: list[Rows], log: Rows) -> Entry:
    acked = np.concatenate(
        [i << 32 | np.flatnonzero(rows[:, OUTCOME] == ACKED) for i, rows in enumerate(sent)]
    )
    return {
        "records_lost": len(np.setdiff1d(acked, log[:, RECORD_ID])),
        "records_duplicated": len(log) - len(np.unique(log[:, RECORD_ID])),
    }
