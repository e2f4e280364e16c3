"""The kinds of benchmark case, and how each is measured."""

import re
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Protocol

ROOT = Path(__file__).resolve().parents[2]
NS3_SCHEDULERS = ("PriorityQueue", "Heap", "Map", "Calendar", "List")
SAMPLES_PER_S = 499


class CaseFailed(Exception):
    pass


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        too_high = self.at_most is not None and self.value > self.at_most
        return too_low or too_high


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        raise CaseFailed(f"exit status {done.returncode}: {done.stderr.strip()}")
    return done.stdout


@dataclass(frozen=True)
class Bench:
    """The programs under test, and a scratch folder that lasts for one case."""

    build: Path
    scratch: Path

    @property
    def database(self) -> Path:
        return self.scratch / "results.db"

    def brokersim(self, arguments: str) -> list[str]:
        """A command line, in which {db} stands for the case's database."""
        words = [word.replace("{db}", str(self.database)) for word in arguments.split()]
        return [str(self.build / "brokersim"), *words]


def usage_of(bench: Bench, arguments: str) -> tuple[float, float]:
    """A command's CPU seconds, and its peak of memory in MB."""
    # A child of Python would count Python's own memory towards its peak.
    usage = bench.scratch / "usage"
    output_of("time", "--format=%U %S %M", f"--output={usage}", *bench.brokersim(arguments))
    user_s, system_s, peak_kib = map(float, usage.read_text().split())
    return user_s + system_s, peak_kib * 1024 / 1e6


@dataclass(frozen=True)
class Hold:
    """The kernel against ns-3's schedulers, by the median of a few runs each."""

    pending: int
    min_ratio: float | None = None
    skip: tuple[str, ...] = ()
    repeats: int = 3

    def measure(self, bench: Bench) -> list[Figure]:
        rivals = [f"ns3::{name}Scheduler" for name in NS3_SCHEDULERS if name not in self.skip]
        runs: dict[str, list[float]] = {name: [] for name in ("wheel", *rivals)}
        clocks = set()
        for name in list(runs) * self.repeats:  # in turns, so that a busy spell slows all alike
            rate, clock = output_of(
                bench.build / "tests/bench/hold", name, str(self.pending)
            ).split()
            runs[name].append(float(rate) / 1e6)
            clocks.add(clock)
        if len(clocks) > 1:
            raise CaseFailed(f"the schedulers reached different times: {sorted(clocks)}")

        rates = {name: median(values) for name, values in runs.items()}
        ratio = rates["wheel"] / max(rates[name] for name in rivals)
        return [
            *(Figure(rate, f"M events per CPU second, {name}") for name, rate in rates.items()),
            Figure(ratio, "times ns-3's fastest", at_least=self.min_ratio),
        ]


@dataclass(frozen=True)
class Simulation:
    """One `brokersim run`, storing included. CPU time stands for the time on one idle core."""

    arguments: str
    min_speed: float | None = None
    max_memory_mb: float | None = None
    at_most_s: float | None = None

    def measure(self, bench: Bench) -> list[Figure]:
        cpu_s, peak_mb = usage_of(bench, f"run {self.arguments} --jobs 1 --db {{db}}")
        with closing(sqlite3.connect(bench.database)) as database:
            (simulated_s,) = database.execute("select max(time_s) from cluster_ticks").fetchone()
        return [
            Figure(cpu_s, "s of CPU", at_most=self.at_most_s),
            Figure(simulated_s / cpu_s, "times real time", at_least=self.min_speed),
            Figure(peak_mb, "MB at the peak", at_most=self.max_memory_mb),
        ]


@dataclass(frozen=True)
class Slowdown:
    """One run's CPU time and memory against another's."""

    baseline: str
    assignments: str
    at_most: float
    memory_at_most: float | None = None

    def measure(self, bench: Bench) -> list[Figure]:
        changed = " --set ".join([self.baseline, *self.assignments.split()])
        before_s, _, before_mb = Simulation(self.baseline).measure(bench)
        after_s, _, after_mb = Simulation(changed).measure(bench)
        return [
            after_s,
            Figure(after_s.value / before_s.value, "times as long", at_most=self.at_most),
            Figure(after_mb.value / before_mb.value, "times the memory",
                   at_most=self.memory_at_most),
        ]


@dataclass(frozen=True)
class Profile:
    """The share of a run's time samples that have some source files anywhere on their stack."""

    arguments: str
    sources: str  # a regular expression for their paths
    max_percent: float

    def measure(self, bench: Bench) -> list[Figure]:
        samples = bench.scratch / "samples"
        command = bench.brokersim(f"run {self.arguments} --jobs 1 --db {{db}}")
        record = f"perf record --event=cpu-clock:u --freq={SAMPLES_PER_S} --call-graph=dwarf"
        output_of(*record.split(), f"--output={samples}", *command)
        listing = output_of(*"perf script --fields=ip,dso --no-inline --input".split(), samples)
        stacks = listing.strip().split("\n\n")
        own_frame = re.compile(rf"(\w+) \({re.escape(command[0])}\)")
        inside = self.addresses_inside(command[0], set(own_frame.findall("\n".join(stacks))))
        hits = sum(not inside.isdisjoint(own_frame.findall(stack)) for stack in stacks)
        if not hits:
            raise CaseFailed("no sample could be traced to those files")
        return [
            Figure(len(stacks) / SAMPLES_PER_S, "s of CPU"),
            Figure(100 * hits / len(stacks), "% of it in those files", at_most=self.max_percent),
        ]

    def addresses_inside(self, program: str, addresses: set[str]) -> set[str]:
        """Code that was inlined from the files counts too."""
        places = output_of("addr2line", "--addresses", "--inlines", f"--exe={program}", *addresses)
        return {
            place.split()[0].lstrip("0")
            for place in re.split(r"(?m)^0x", places)
            if re.search(self.sources, place)
        }


@dataclass(frozen=True)
class Command:
    """How long a user waits, by the median of a few runs."""

    arguments: str
    prepare: str | None = None
    repeats: int = 5
    at_most_ms: float | None = None

    def wall_ms(self, bench: Bench) -> float:
        start_s = time.perf_counter()
        output_of(*bench.brokersim(self.arguments))
        return 1000 * (time.perf_counter() - start_s)

    def measure(self, bench: Bench) -> list[Figure]:
        if self.prepare:
            output_of(*bench.brokersim(self.prepare))
        wall_ms = median(self.wall_ms(bench) for _ in range(self.repeats))
        return [Figure(wall_ms, "ms of wall time", at_most=self.at_most_ms)]


@dataclass(frozen=True)
class Report:
    """`brokersim report` of a stored run."""

    scenario: str
    at_most_s: float = 2
    at_most_mb: float = 5

    def measure(self, bench: Bench) -> list[Figure]:
        page = bench.scratch / "report.html"
        waited, = Command(f"report --db {{db}} -o {page} --force",
                          prepare=f"run {self.scenario} --db {{db}}").measure(bench)
        return [
            Figure(waited.value / 1000, "s of wall time", at_most=self.at_most_s),
            Figure(page.stat().st_size / 1e6, "MB", at_most=self.at_most_mb),
        ]


class Case(Protocol):
    def measure(self, bench: Bench) -> list[Figure]: ...
