"""Results as Kafka's tools would print them, of a cluster that is only simulated."""
import json
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
WINDOW_S = 5


@dataclass(frozen=True)
class PerfTest:
    record_size: int
    throughput: int  # -1 for no throttle
    properties: str
    seconds: float = 1


def producer_line(records: float, per_s: float, record_size: int, mean_ms: float) -> str:
    return (f"{records:.0f} records sent, {per_s:f} records/sec "
            f"({per_s * record_size / MIB:.2f} MB/sec), {mean_ms:.2f} ms avg latency, "
            "900.00 ms max latency")


def perf_test_log(program: str, cluster: Path, test: PerfTest) -> str:
    """The whole run is simulated, with another seed than calibration's."""
    settings = [f"duration={test.seconds}s", "warmup=0", f"tick={WINDOW_S}s", "seed=77",
                "application=perf-test", f"record_size={test.record_size}",
                f"rate={test.throughput if test.throughput > 0 else 'max'}",
                *(f"producers.{word}" for word in test.properties.split())]
    database = cluster.with_suffix(".db")
    done = subprocess.run([program, "run", cluster, "--json", "--db", database,
                           *(f"--set={setting}" for setting in settings)],
                          capture_output=True, text=True, check=True)
    run, = json.loads(done.stdout)["runs"]
    summary = run["summary"]
    lines = [f"$ kafka-producer-perf-test.sh --num-records {summary['records_acked']:.0f} "
             f"--record-size {test.record_size} --throughput {test.throughput} "
             f"--producer-props {test.properties}"]
    with closing(sqlite3.connect(database)) as connection:
        windows = connection.execute(
            "SELECT produced_records_per_s, send_latency_avg_ms FROM cluster_ticks "
            "WHERE run_id = ? AND time_s < ?", (run["run_id"], test.seconds)).fetchall()
    lines += [producer_line(per_s * WINDOW_S, per_s, test.record_size, mean_ms) + "."
              for per_s, mean_ms in windows]
    p50, p99 = (round(summary[f"send_latency_{name}_ms"]) for name in ("p50", "p99"))
    lines.append(producer_line(summary["records_acked"], summary["produced_records_per_s"],
                               test.record_size, summary["send_latency_avg_ms"])
                 + f", {p50} ms 50th, {p99} ms 95th, {p99} ms 99th, {p99} ms 99.9th.")
    return "\n".join(lines) + "\n"
