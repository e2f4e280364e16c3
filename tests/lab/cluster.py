"""Real Kafka processes on loopback."""
import json
import os
import signal
import subprocess
import sys
import threading
import time
from datetime import datetime
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
RELAY_OVERHEAD_S = 0.0005  # a one-byte echo through a relay set to 10 ms took 10.47 ms
Entry = dict[str, Any]


def seconds(quantity: str) -> float:
    return (
        float(quantity[:-2]) / 1000
        if quantity.endswith("ms")
        else float(quantity.removesuffix("s"))
    )


def bytes_per_s(quantity: str) -> float:
    number = quantity.removesuffix("B/s")
    scale = {"k": 1e3, "M": 1e6, "G": 1e9}.get(number[-1])
    return float(number[:-1]) * scale if scale else float(number)


def kafka_settings(entry: Entry) -> Entry:
    """Dotted keys are Kafka's own, and so are these two."""
    return {key: value for key, value in entry.items() if "." in key or key in ("acks", "retries")}


def java(build: Path, *args: Any) -> list[str]:
    return [
        "java",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-cp",
        f"{build}:{os.environ['KAFKA_CLASSPATH']}",
        *map(str, args),
    ]


def compile_tools(build: Path, log_level: str = "WARN") -> None:
    sources = [HERE / "Lab.java", HERE / "Keyed.java"]
    subprocess.run(
        ["javac", "-nowarn", "-cp", os.environ["KAFKA_CLASSPATH"], "-d", build, *sources],
        check=True,
    )
    subprocess.run(["cc", "-O2", "-pthread", "-o", build / "delay", HERE / "delay.c"], check=True)
    (build / "log4j.properties").write_text(
        f"log4j.rootLogger={log_level}, err\nlog4j.appender.err=org.apache.log4j.ConsoleAppender\n"
        "log4j.appender.err.Target=System.err\n"
        "log4j.appender.err.layout=org.apache.log4j.PatternLayout\n"
        "log4j.appender.err.layout.ConversionPattern=%d %p %m%n\n"
        "log4j.logger.kafka.server.BrokerLifecycleManager=INFO\n"
    )


def write_properties(path: Path, settings: Entry) -> Path:
    path.write_text(
        "".join(
            f"{k}={str(v).lower() if isinstance(v, bool) else v}\n" for k, v in settings.items()
        )
    )
    return path


def java_role(build: Path, role: str, full_jit: bool) -> list[str]:
    memory = ["-Xms768m", "-Xmx768m", "-Xmn128m"] if role == "node" else ["-Xmx768m", "-Xmn32m"]
    jit = [] if full_jit else ["-XX:TieredStopAtLevel=1"]
    return java(build, *memory, *jit, "Lab", role)


class Process:
    """One that plays a role of Lab.java."""

    def __init__(self, command: list[str], file: Path) -> None:
        self.rows = file.with_suffix(".rows")
        self.log = file.with_suffix(".log")
        self.lock = threading.Lock()
        self.started = datetime.now()
        with open(self.log, "a") as log:
            self.child = subprocess.Popen(
                [*command, file],
                text=True,
                bufsize=1,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )

    def tell(self, order: str) -> None:
        print(order, file=self.child.stdin)

    def answer(self) -> Entry:
        assert self.child.stdout
        for line in self.child.stdout:
            if line.startswith("{"):
                return dict(json.loads(line))
        raise RuntimeError(f"process ended; see {self.log}")

    def ask(self, order: str) -> Entry:
        with self.lock:
            self.tell(order)
            return self.answer()

    def logged_after_s(self, words: str) -> float:
        """The time from this process's start until it first logged the words, or NaN."""
        delays = (
            (datetime.strptime(line[:23], "%Y-%m-%d %H:%M:%S,%f") - self.started).total_seconds()
            for line in self.log.read_text().splitlines()
            if words in line
        )
        return next((delay for delay in delays if delay > 0), float("nan"))

    def signal(self, number: signal.Signals) -> None:
        self.child.send_signal(number)

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()


class Cluster:
    """One controller, and brokers that are reached through a relay that adds the round trip."""

    def __init__(
        self, build: Path, folder: Path, port: int, scenario: Entry, full_jit: bool
    ) -> None:
        self.build, self.folder, self.port, self.full_jit = build, folder, port, full_jit
        brokers, network = scenario["brokers"], scenario["network"]
        self.ids = range(1, brokers["count"] + 1)
        front = port + 20 if network.get("window") == "unlimited" else port
        self.bootstrap = ",".join(f"127.0.0.1:{front + i}" for i in self.ids)
        one_way_us = round((seconds(network["rtt"]) - RELAY_OVERHEAD_S) * 5e5)
        self.relay = (
            subprocess.Popen(
                [build / "delay", *map(str, (one_way_us, front, port, len(self.ids)))],
                text=True,
                bufsize=1,
                stdin=subprocess.PIPE,
            )
            if front != port
            else None
        )
        common = {
            "controller.quorum.voters": f"0@127.0.0.1:{port}",
            "controller.listener.names": "CONTROLLER",
            "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT",
            "auto.create.topics.enable": False,
            "offsets.topic.replication.factor": min(3, len(self.ids)),
        }
        self.nodes: dict[int, Process] = {}
        for i in (0, *self.ids):
            role = (
                {
                    "process.roles": "broker",
                    "listeners": f"PLAINTEXT://127.0.0.1:{port + i}",
                    "advertised.listeners": f"PLAINTEXT://127.0.0.1:{front + i}",
                }
                if i
                else {"process.roles": "controller", "listeners": f"CONTROLLER://127.0.0.1:{port}"}
            )
            file = write_properties(
                folder / f"node-{i}.properties",
                common
                | role
                | {"node.id": i, "log.dirs": folder / f"data-{i}"}
                | kafka_settings(brokers),
            )
            subprocess.run(
                java(
                    build,
                    "-XX:TieredStopAtLevel=1",
                    "kafka.tools.StorageTool",
                    "format",
                    "-c",
                    file,
                    "-t",
                    "AAAAAAAAAAAAAAAAAAAAag",
                ),
                check=True,
                capture_output=True,
            )
            self.start(i)
        self.admin = self.client(
            "admin", "admin", {"request.timeout.ms": 5000, "default.api.timeout.ms": 5000}
        )
        for _ in range(60):
            if self.admin.ask("brokers").get("value") == len(self.ids):
                break
            time.sleep(1)
        self.create_topic("warm", {"assignment": [list(self.ids)]})

    def start(self, node: int) -> None:
        self.nodes[node] = Process(
            java_role(self.build, "node", self.full_jit and node > 0),
            self.folder / f"node-{node}.properties",
        )

    def limit_inflow(self, broker: int, rate: float) -> None:
        """In bytes per second, from clients and leaders together; 0 lifts the limit."""
        if not self.relay:
            raise ValueError('a slow network needs the relay: set network.window to "unlimited"')
        print(broker, round(rate), file=self.relay.stdin)

    def client(self, role: str, name: str, settings: Entry, library: str = "java") -> Process:
        file = self.folder / f"{name}.properties"
        base = {"bootstrap.servers": self.bootstrap, "lab.rows": file.with_suffix(".rows")}
        commands = {
            "java": java_role(self.build, role, self.full_jit and role != "admin"),
            "librdkafka": [sys.executable, str(HERE / "librdkafka.py"), role],
        }
        return Process(commands[library], write_properties(file, base | settings))

    def create_topic(self, name: str, topic: Entry) -> None:
        replicas = "/".join(",".join(map(str, ids)) for ids in topic["assignment"])
        settings = "".join(f" {key}={value}" for key, value in kafka_settings(topic).items())
        if not self.admin.ask(f"create {name} {replicas}{settings}"):
            raise RuntimeError(f"could not create {name}; see {self.folder}")

    def close(self) -> None:
        for process in (self.admin, *self.nodes.values()):
            process.kill()
        if self.relay:
            self.relay.kill()
            self.relay.wait()
