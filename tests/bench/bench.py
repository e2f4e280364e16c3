"""Measures speed against the targets. Exit status 1: a target was missed or a case failed."""

import argparse
import sys
import tempfile
from pathlib import Path

from cases import (Bench, Case, CaseFailed, Command, Figure, Hold, Profile, Report, Simulation,
                   Slowdown)
from crowded_refusals import CROWDED_REFUSALS
from exports import Readings
from imports import Import
from kafka import RealKafka
from long_runs import LongRuns
from mixed_refusals import MIXED_REFUSALS
from refusals import REFUSALS, Refusals
from scenario_refusals import SCENARIO_REFUSALS
from searches import AgainstGrid, Claims, Questions, TwoJobs
from split_refusals import SPLIT_REFUSALS

MID = "tests/bench/scenarios/bench-mid.cfg"
LARGE = "tests/bench/scenarios/bench-large.cfg"
DAY = "tests/bench/scenarios/bench-day.cfg"
WIDE = "tests/bench/scenarios/bench-wide.cfg"
ROLL = "tests/bench/scenarios/bench-roll.cfg"
ORDERS = "scenarios/orders.cfg"
CRASH = "events=({at=25s;action=crash;broker=2;for=15s;})"
PERF_TEST = "tests/lab/perf-test"
UNIFORM_KEYS = "--set producers.keys=uniform --set producers.key_size=16"

# Each is timed on both sizes, and "none" is what to hold it against.
SIZES = {"small": f"{ORDERS} --set require=[]", "large": f"{MID} --set duration=1m"}
FEATURES = {
    "none": "",
    "compression": "producers.compression.type=zstd",
    "recompression": "producers.compression.type=lz4 topics.compression.type=zstd",
    "mixed-sizes": 'record_size={distribution="lognormal";median=500;p99=8000;}',
    "bursts": 'arrivals={shape="bursts";every="10s";for="5s";}',
    "daily-curve": 'rate={shape="daily";low=2000;high=20000;period="1m";}',
    "hot-keys": 'keys={distribution="hot";count=1;share=0.1;}',
    "timeouts": "brokers.disks.stall=1s brokers.disks.stall_every=10s flush.messages=1000"
    " producers.request.timeout.ms=500",
    "transactions": "transactional.id=x isolation.level=read_committed",
    "librdkafka": "producers.client=librdkafka",
    "quotas": "brokers.producer_byte_rate=1MB/s",
    "tls": "brokers.tls=true",
    "retention": "segment.bytes=16MiB retention.ms=20000",
    "compaction": 'keys={distribution="zipf";count=100000;} cleanup.policy=compact'
    " segment.bytes=16MiB",
    "flush": "flush.messages=1000",
    "backlog": "backlog=20GB",
    "jvm": "gc_pause=10ms jit_warmup=20s",
    "os": "cpu_governor=ondemand swap=8GiB",
    "cooperative": "partition.assignment.strategy=cooperative-sticky",
    "kip-848": "group.protocol=consumer",
    "workers": "workers=8",
    "slow-records": "slow_record_every=10000 slow_record_time=50ms",
    "librdkafka-consumer": "consumers.client=librdkafka",
    "broker-crash": CRASH,
    "broker-roll": "events=({at=31s;action=rolling_restart;broker=all;down=1s;gap=1s;})",
    "reassign": "events=({at=31s;action=scale;broker=all;count=6;},{at=40s;action=reassign;})",
    "followers": "brokers.zones=[a,b,c] consumers.zones=[a,b,c] consumers.client.rack=own"
    " replica.selector.class=RackAwareReplicaSelector",
}
PROTOCOLS = {
    "eager": "partition.assignment.strategy=range",
    "sticky": "partition.assignment.strategy=sticky",
    "cooperative": "partition.assignment.strategy=cooperative-sticky",
    "static": "static_membership=true",
    "kip-848": "group.protocol=consumer",
}

CASES: dict[str, Case] = {
    "hold-100": Hold(100, min_ratio=2),
    "hold-1k": Hold(1_000, min_ratio=2),
    "hold-10k": Hold(10_000, min_ratio=2),
    # The two that it skips take minutes.
    "hold-1m": Hold(1_000_000, min_ratio=2, skip=("Calendar", "List"), repeats=1),
    "mid": Simulation(MID, min_speed=50, max_memory_mb=100),
    "mid-keyed": Simulation(f"{MID} {UNIFORM_KEYS}", min_speed=20),
    "kafka": RealKafka(records_per_s=1000, min_ratio=100),
    "tenfold-records": Slowdown(MID, "rate=1000000 record_size=100", at_most=1.5),
    "tenfold-partitions": Slowdown(MID, "partitions=480", at_most=2),
    "tenfold-duration": Slowdown(MID, "duration=100m", at_most=11, memory_at_most=1.5),
    "large": Simulation(LARGE, min_speed=2, max_memory_mb=2000),
    "large-crash": Slowdown(LARGE, CRASH, at_most=2),
    "wide": Simulation(WIDE, max_memory_mb=4000),
    "wide-start": Simulation(f"{WIDE} --set duration=1s --set warmup=0s", at_most_s=5),
    "day": Simulation(DAY, min_speed=5000),
    **{
        f"storing-{name}": Profile(scenario, "/analysis/store/", max_percent=10)
        for name, scenario in {"mid": MID, "large": LARGE, "wide": WIDE, "day": DAY}.items()
    },
    "report-large": Report(LARGE),
    "report-day": Report(DAY),
    "pipeline": Simulation("scenarios/pipeline.cfg"),
    **{
        f"roll-{name}": Profile(f"{ROLL} --set {setting}", "/coordinator/|assignor", max_percent=20)
        for name, setting in PROTOCOLS.items()
    },
    "help": Command("--help", at_most_ms=50),
    "check": Command(f"check {ORDERS}", at_most_ms=50),
    "check-compacted": Command(
        f"check {MID} --set brokers.count=60 --set topics.count=100 --set cleanup.policy=compact"
        " --set keys={distribution=zipf;count=1000000000;}"),
    "runs": Command("runs --db {db}", prepare=f"run {ORDERS} --db {{db}}", at_most_ms=50),
    "explain": Command(f"explain {ORDERS} --db {{db}}", repeats=1),
    "compare": Command(f"compare {ORDERS} scenarios/orders-static.cfg --db {{db}}", repeats=1),
    "export-large": Readings(LARGE),
    "export-day": Readings(DAY),
    "import": Import(200_000, at_most_s=2),
    "refusals": Refusals(REFUSALS, at_most_s=1),
    "refusals-crowded": Refusals(CROWDED_REFUSALS, at_most_s=1),
    "refusals-scenario": Refusals(SCENARIO_REFUSALS, at_most_s=1),
    "refusals-split": Refusals(SPLIT_REFUSALS, at_most_s=1),
    "refusals-mixed": Refusals(MIXED_REFUSALS, at_most_s=1),
    "questions": Questions("docs/questions.md", at_most_s=60),
    "tune": Command(f"tune {ORDERS} --minimize cpu_busy --db {{db}}", repeats=1),
    "search-jobs": TwoJobs(f"sweep {ORDERS} --vary linger.ms=2..9 --vary acks=1,all", at_least=1.8),
    "search-cpu": AgainstGrid(
        "scenarios/tuning/steady.cfg --set duration=80s --set rate=300 --vary linger.ms"
        " --vary fetch.min.bytes --vary fetch.max.wait.ms --require e2e_latency_p99_ms<80",
        "minimize", "cpu_busy"),
    "search-cost": AgainstGrid(
        "tests/bench/scenarios/bench-bill.cfg --vary brokers.count=3..8 --vary brokers.machine"
        " --vary disks.throughput=125MB/s,250MB/s,500MB/s",
        "minimize", "cost_total_usd_per_month"),
    "search-rate": AgainstGrid(
        "scenarios/tuning/far.cfg --set duration=60s --set record_size=4000 --vary batch.size"
        " --vary max.in.flight.requests.per.connection --vary topics.partitions=1..6"
        " --require request_latency_avg_ms<120",
        "maximize", "produced_records_per_s"),
    "search-claims": Claims(trials=100),
    "long-runs": LongRuns(range(200, 260)),
    "calibrate": Command(
        f"calibrate {PERF_TEST}/cluster.cfg "
        + " ".join(f"{PERF_TEST}/calibrate-{number}.txt" for number in range(1, 6)),
        repeats=1,
    ),
    **{
        f"feature-{size}-{name}": Simulation(" --set ".join([scenario, *settings.split()]))
        for size, scenario in SIZES.items()
        for name, settings in FEATURES.items()
    },
}


def describe(figure: Figure) -> str:
    number = f"{figure.value:.3g}" if figure.value < 100 else f"{figure.value:,.0f}"
    text = f"{number:>10} {figure.unit:24} "
    if figure.at_least is not None:
        text += f"at least {figure.at_least:g}: "
    elif figure.at_most is not None:
        text += f"at most {figure.at_most:g}: "
    else:
        return text.rstrip()
    return text + ("MISSED" if figure.missed else "met")


def report(name: str, case: Case, build: Path) -> bool:
    """Prints the case's figures, and says whether all is well."""
    print(name, flush=True)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            figures = case.measure(Bench(build, Path(scratch)))
    except CaseFailed as failure:
        print(f"  FAILED: {failure}")
        return False
    print("\n".join(map(describe, figures)))
    return not any(figure.missed for figure in figures)


def main() -> int:
    parser = argparse.ArgumentParser(prog="dev bench", description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, which dev supplies")
    parser.add_argument("names", nargs="*", help="each a case, or a prefix such as 'hold'")
    options = parser.parse_args()

    chosen: list[str] = []
    for wanted in options.names or CASES:
        matches = [wanted] if wanted in CASES else [n for n in CASES if n.startswith(wanted)]
        if not matches:
            parser.error(f"no case is named '{wanted}'; there are: {', '.join(CASES)}")
        chosen += matches

    bad = [name for name in chosen if not report(name, CASES[name], options.build.resolve())]
    print(f"\nMissed or failed: {', '.join(bad)}" if bad else "\nNo target was missed.")
    return 1 if bad else 0


if __name__ == "__main__":
    sys.exit(main())
