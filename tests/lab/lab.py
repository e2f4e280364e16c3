#!/usr/bin/python3
"""Plays scenarios on real Kafka and prints each with what was measured, as a line of JSON."""
import argparse
import itertools
import json
import random
import shutil
import signal
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

import measure
from cluster import Cluster, Entry, Process, bytes_per_s, compile_tools, kafka_settings, seconds
from events import write_sample
from replicas import Watch, in_sync

HEARTBEAT_INTERVAL_S = 5  # of the consumer protocol
NIC_PAYLOAD_SHARE = 0.94  # the rest is packet headers
STARTUP_MARKS = {
    "broker_registered_s": "Successfully registered broker",
    "broker_unfenced_s": "The broker has been unfenced",
}
QUOTAS = {"producer_byte_rate", "consumer_byte_rate", "request_percentage"}


class Run:
    """One scenario with one topic. Every client, replacements too, is warmed before time 0."""

    def __init__(self, cluster: Cluster, scenario: Entry, coordinator: int | None) -> None:
        self.cluster, self.scenario = cluster, scenario
        self.prefix = uuid.uuid4().hex[:6]
        (self.topic,) = scenario["topics"]
        self.partitions = self.topic["partitions"]
        self.warmup_s, self.duration_s = seconds(scenario["warmup"]), seconds(scenario["duration"])
        self.steps: list[tuple[float, Callable[[], object]]] = []
        self.producers: list[Process] = []
        self.groups: dict[str, list[Process]] = {}
        self.members: dict[str, Process] = {}
        self.lags: list[int] = []
        self.zero_ns = 0
        self.group_ids = {
            entry["name"]: self.choose_group_id(entry["name"], coordinator)
            for entry in scenario.get("consumers", [])
        }
        self.watch = Watch(cluster) if hurts_brokers(scenario) else None
        self.background = ThreadPoolExecutor()
        self.operations: list[Future[Entry]] = []
        self.restarted: list[Process] = []

    def choose_group_id(self, name: str, coordinator: int | None) -> str:
        if coordinator is None:
            return self.prefix + name
        for group_id in (f"{self.prefix}{name}-{i}" for i in range(100)):
            if self.cluster.admin.ask(f"coordinator {group_id}").get("value") == coordinator:
                return group_id
        raise RuntimeError(f"broker {coordinator} coordinates no group; see {self.cluster.folder}")

    def at_ns(self, time_s: float) -> int:
        return self.zero_ns + int(time_s * 1e9)

    def launch(self, role: str, entry: Entry, own: Entry, start_s: float) -> Process:
        window = {
            "metrics.sample.window.ms": 1000,
            "metrics.num.samples": int(self.duration_s - self.warmup_s),
        }
        client_id = self.prefix + role + entry["name"]
        for quota in QUOTAS & entry.keys():
            if not self.cluster.admin.ask(f"quota {client_id} {quota} {entry[quota]}"):
                raise RuntimeError(f"could not set {quota}; see {self.cluster.folder}")
            own = own | {"client.id": client_id}
        process = self.cluster.client(
            role,
            f"{self.prefix}-{uuid.uuid4().hex[:6]}",
            window | own | {"lab.topic": self.prefix} | kafka_settings(entry),
            entry.get("client", "java"),
        )
        stop_s = seconds(entry["stop"]) if "stop" in entry else self.duration_s
        self.steps.append(
            (-0.2, lambda: process.tell(f"go {self.at_ns(start_s)} {self.at_ns(stop_s)}"))
        )
        return process

    def add_producer(self, entry: Entry) -> None:
        shape = {
            "keys": "none",
            "key_size": 0,
            "arrivals": "poisson",
            "send": "async",
            "record_size": 100,
        }
        rate = "Infinity" if entry["rate"] == "max" else entry["rate"] / entry.get("count", 1)
        own = {f"lab.{k}": entry.get(k, v) for k, v in shape.items()} | {
            "lab.rate": rate,
            "lab.id": len(self.producers),
            "lab.commit_every_s": seconds(entry.get("commit_every", "100ms")),
        }
        if "transactional.id" in entry:
            entry = entry | {"transactional.id": f"{self.prefix}-{len(self.producers)}"}
        own |= {"lab.sample": self.cluster.build / entry["sample"]} if "sample" in entry else {}
        self.producers.append(
            self.launch("producer", entry, own, seconds(entry.get("start", "0s")))
        )

    def add_consumer(self, entry: Entry, name: str, start_s: float) -> None:
        commit = entry.get("commit", "auto")
        startup = entry.get("startup_time", {"min": "0s", "max": "0s"})
        own = {
            "group.id": self.group_ids[entry["name"]],
            "enable.auto.commit": commit == "auto",
            "lab.commit": commit,
            "lab.startup_s": random.uniform(seconds(startup["min"]), seconds(startup["max"])),
            "lab.processing_s": seconds(entry.get("processing_time", "0s")),
        }
        own |= {"group.instance.id": name} if entry.get("static_membership") else {}
        own |= {} if entry.get("new_group") else {"auto.offset.reset": "earliest"}
        self.members[name] = self.launch("consumer", entry, own, start_s)
        self.groups.setdefault(entry["name"], []).append(self.members[name])

    def signal_broker(self, broker: int, number: signal.Signals) -> None:
        assert self.watch
        self.watch.avoid(broker)
        self.cluster.nodes[broker].signal(number)

    def restart_broker(self, broker: int) -> None:
        self.cluster.start(broker)
        self.restarted.append(self.cluster.nodes[broker])

    def since_s(self, event: Entry) -> float:
        return (time.monotonic_ns() - self.at_ns(seconds(event["at"]))) / 1e9

    def roll_brokers(self, event: Entry) -> Entry:
        assert self.watch
        exits_s: list[float] = []
        for broker in self.cluster.ids:
            time.sleep(seconds(event["gap"]) if exits_s else 0)
            signalled_s = time.monotonic()
            self.signal_broker(broker, signal.SIGKILL if event.get("kill") else signal.SIGTERM)
            self.cluster.nodes[broker].child.wait(self.duration_s)
            exits_s.append(time.monotonic() - signalled_s)
            time.sleep(seconds(event["down"]))
            self.restart_broker(broker)
            if event.get("wait_for_isr") or broker == self.cluster.ids[-1]:
                # A killed broker stays in the ISR until it is fenced.
                self.watch.wait_until(lambda topics: not in_sync(topics))
                self.watch.wait_until(in_sync)
        return {"rolling_restart_s": self.since_s(event), "broker_exit_s": mean(exits_s)}

    def reassign(self, event: Entry) -> Entry:
        assert self.watch
        moves = [move | {"topic": self.prefix} for move in event["plan"]]
        plan = json.dumps({"version": 1, "partitions": moves}, separators=(",", ":"))
        throttle = round(bytes_per_s(event["throttle"])) if "throttle" in event else -1
        if not self.cluster.admin.ask(f"reassign {throttle} {plan}"):
            raise RuntimeError(f"could not reassign; see {self.cluster.folder}")
        command_s = self.since_s(event)
        self.watch.wait_until(
            lambda topics: in_sync({self.prefix: topics[self.prefix]})
            and all(topics[self.prefix][m["partition"]].replicas == m["replicas"] for m in moves)
        )
        return {"reassignment_s": self.since_s(event), "reassign_command_s": command_s}

    def plan_operation(self, operation: Callable[[Entry], Entry], event: Entry) -> None:
        """An operation waits for the cluster, so it runs beside the timed steps."""
        self.steps.append(
            (
                seconds(event["at"]),
                lambda: self.operations.append(self.background.submit(operation, event)),
            )
        )

    def plan_slow_network(self, event: Entry, at_s: float, back_s: float | None) -> None:
        if event["resource"] != "network":
            raise ValueError(f"the lab cannot slow a broker's {event['resource']}")
        rate = NIC_PAYLOAD_SHARE * bytes_per_s(self.scenario["brokers"]["nic"]) / event["factor"]
        self.steps.append((at_s, partial(self.cluster.limit_inflow, event["broker"], rate)))
        if back_s is not None:
            self.steps.append((back_s, partial(self.cluster.limit_inflow, event["broker"], 0)))

    def plan_event(self, event: Entry) -> None:
        at_s, action = seconds(event["at"]), event["action"]
        back_s = at_s + seconds(event["for"]) if "for" in event else None
        group = event.get("group") or event.get("consumer", "-").rpartition("-")[0]
        entry: Entry = next(
            (e for e in self.scenario.get("consumers", []) if e["name"] == group), {}
        )
        if action == "slow":
            self.plan_slow_network(event, at_s, back_s)
            return
        if action == "reassign":
            self.plan_operation(self.reassign, event)
            return
        if action == "rolling_restart" and "broker" in event:
            if event["broker"] != "all":
                raise ValueError('the lab rolls only broker = "all"')
            self.plan_operation(self.roll_brokers, event)
            return
        if action == "rolling_restart":
            step_s = seconds(event["down"]) + seconds(event["gap"])
            for i in range(entry["count"]):
                self.plan_event(
                    {
                        "at": f"{at_s + i // event.get('batch', 1) * step_s}s",
                        "action": "crash" if event.get("kill") else "stop",
                        "consumer": f"{group}-{i + 1}",
                        "for": event["down"],
                    }
                )
            return
        if action == "scale":
            for i in range(entry["count"], event["count"]):
                self.add_consumer(entry, f"{group}-{i + 1}", at_s)
            return
        member = self.members.get(event.get("consumer", ""))

        def send(number: signal.Signals) -> None:
            if member:
                member.signal(number)
            else:
                self.signal_broker(event["broker"], number)

        signals = {"crash": signal.SIGKILL, "stop": signal.SIGTERM, "pause": signal.SIGSTOP}
        self.steps.append(
            (
                at_s,
                partial(member.tell, "stop")
                if member and action == "stop"
                else partial(send, signals[action]),
            )
        )
        if back_s is None:
            return
        if action == "pause":
            self.steps.append((back_s, partial(send, signal.SIGCONT)))
        elif member:
            self.add_consumer(entry, event["consumer"], back_s)
        else:
            self.steps.append((back_s, partial(self.restart_broker, event["broker"])))

    def sample_lag(self) -> None:
        answers = [
            self.cluster.admin.ask(f"lag {group_id} {self.prefix} {self.partitions}")
            for group_id in self.group_ids.values()
        ]
        self.lags += [sum(a["value"] for a in answers)] if all(answers) else []

    def measure_operations(self, watch: Watch, window: measure.Window) -> Entry:
        watch.ended.set()
        factor = len(self.topic["assignment"][0])
        result = measure.replication(watch.history, self.prefix, factor, window)
        for operation in self.operations:
            result |= operation.result()
        if self.restarted:
            for name, words in STARTUP_MARKS.items():
                result[name] = mean(broker.logged_after_s(words) for broker in self.restarted)
        return result

    def play(self, score: list[str]) -> Entry:
        self.cluster.create_topic(self.prefix, self.topic)
        for entry in self.scenario["producers"]:
            for _ in range(entry.get("count", 1)):
                self.add_producer(entry)
        for entry in self.scenario.get("consumers", []):
            for i in range(entry.get("count", 1)):
                # The members of a group that is not new have heartbeats at any phase.
                phase_s = 0 if entry.get("new_group") else random.uniform(0, HEARTBEAT_INTERVAL_S)
                self.add_consumer(
                    entry, f"{entry['name']}-{i + 1}", seconds(entry.get("start", "0s")) + phase_s
                )
        events = self.scenario.get("events", [])
        for event in events:
            self.plan_event(event)
        consumers = [process for members in self.groups.values() for process in members]
        for process in self.producers + consumers:
            process.answer()
        brokers = [self.cluster.nodes[i] for i in self.cluster.ids]
        watched = self.producers + ([] if events else consumers + brokers)
        snaps: list[dict[Process, Entry]] = []
        self.steps += [
            (at_s, lambda: snaps.append({p: p.ask("snap") for p in watched}))
            for at_s in (self.warmup_s, self.duration_s)
        ]
        if any(name.startswith("lag_") for name in score):
            self.steps += [
                (half / 2 + 0.25, self.sample_lag)
                for half in range(int(self.warmup_s * 2), int(self.duration_s * 2))
            ]
        self.zero_ns = time.monotonic_ns() + 10**9
        for at_s, step in sorted(self.steps, key=lambda pair: pair[0]):
            time.sleep(max(0, self.at_ns(at_s) - time.monotonic_ns()) / 1e9)
            step()
        for process in self.producers + consumers:
            process.kill()

        def snapshots(processes: list[Process]) -> measure.Snapshots:
            return [(snaps[0][p], snaps[1][p]) for p in processes if p in watched]

        window = (self.at_ns(self.warmup_s), self.at_ns(self.duration_s))
        result = self.measure_operations(self.watch, window) if self.watch else {}
        sent = [measure.load(p.rows) for p in self.producers]
        result |= measure.producers(sent, snapshots(self.producers), window, self.partitions)
        if consumers:
            received = [[measure.load(p.rows) for p in members] for members in self.groups.values()]
            result |= measure.consumers(
                sent, received, snapshots(consumers), window, self.partitions
            )
        if self.lags:
            result |= {"lag_max_records": max(self.lags), "lag_end_records": self.lags[-1]}
        if not events:
            result |= measure.brokers(snapshots(brokers), window)
        if "records_lost" in score:
            reader = self.cluster.client(
                "reader", f"{self.prefix}-reader", {"lab.topic": self.prefix}
            )
            reader.answer()
            reader.kill()
            result |= measure.ledger(sent, measure.load(reader.rows))
        self.cluster.admin.ask(f"delete {self.prefix}")
        for rows in self.cluster.folder.glob(f"{self.prefix}-*.rows"):
            rows.unlink()
        return {key: float(f"{value:.5g}") for key, value in result.items() if value == value}


def hurts_brokers(scenario: Entry) -> bool:
    return any("broker" in event or "plan" in event for event in scenario.get("events", []))


def play(cluster: Cluster, case: Entry) -> None:
    measured = Run(cluster, case["scenario"], case.get("coordinator")).play(case["score"])
    sys.stdout.write(json.dumps({"id": case["id"], "measured": measured}) + "\n")
    sys.stdout.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases",
        type=argparse.FileType(),
        help="JSON lines with id, scenario and score; - for standard input",
    )
    parser.add_argument(
        "--jobs",
        type=int,
        default=1,
        help="cases at once on one cluster; only for timer-bound cases",
    )
    parser.add_argument("--port", type=int, default=21000, help="first of 40 loopback ports")
    parser.add_argument(
        "--full-jit",
        action="store_true",
        help="the optimising compiler too; for CPU costs, with a long warm-up",
    )
    options = parser.parse_args()
    scratch = Path(tempfile.mkdtemp(prefix="kafka-lab-"))  # kept after a failure, for its logs
    compile_tools(scratch)
    write_sample(scratch)

    def cluster_key(numbered: tuple[int, Entry]) -> object:
        scenario = numbered[1]["scenario"]
        return (
            numbered[0] if hurts_brokers(scenario) else (scenario["brokers"], scenario["network"])
        )

    for _, alike in itertools.groupby(enumerate(map(json.loads, options.cases)), cluster_key):
        cases = [case for _, case in alike]
        cluster = Cluster(
            scratch,
            Path(tempfile.mkdtemp(dir=scratch)),
            options.port,
            cases[0]["scenario"],
            options.full_jit,
        )
        try:
            with ThreadPoolExecutor(options.jobs) as pool:
                list(pool.map(partial(play, cluster), cases))
        finally:
            cluster.close()
        shutil.rmtree(cluster.folder)
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
