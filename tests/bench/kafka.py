"""The CPU that real Kafka takes for some traffic, against the simulator's for the same."""

import json
import os
import sys
from dataclasses import dataclass
from typing import Any

from cases import ROOT, Bench, Figure, output_of, usage_of

LAB = ROOT / "tests/lab"
sys.path.append(str(LAB))
from score import scenario_text  # noqa: E402

WARMUP_S, MEASURED_S = 90, 30


def like_bench_mid(records_per_s: int) -> dict[str, Any]:
    replicas = [[1 + (partition + i) % 3 for i in range(3)] for partition in range(48)]
    return {
        "kafka_version": "4.1",
        "duration": f"{WARMUP_S + MEASURED_S}s",
        "warmup": f"{WARMUP_S}s",
        "network": {"rtt": "0.02ms"},
        "brokers": {"count": 3},
        "topics": [{"name": "events", "partitions": 48, "replication_factor": 3,
                    "assignment": replicas, "min.insync.replicas": 2}],
        "producers": [{"name": "app", "count": 6, "topic": "events", "rate": records_per_s,
                       "record_size": 1000}],
        "consumers": [{"name": "etl", "count": 12, "topics": ["events"], "new_group": True}],
    }


@dataclass(frozen=True)
class RealKafka:
    """Counts only the threads that move records, once the JIT has warmed: not the collectors, the
    controller or the threads that call send."""

    records_per_s: int
    min_ratio: float

    def measure(self, bench: Bench) -> list[Figure]:
        if "KAFKA_CLASSPATH" not in os.environ:
            print("  left out: it needs KAFKA_CLASSPATH, as tests/lab/README.md says")
            return []
        scenario = like_bench_mid(self.records_per_s)
        case, file = bench.scratch / "case.jsonl", bench.scratch / "case.cfg"
        case.write_text(json.dumps({"id": "bench", "scenario": scenario, "score": []}))
        file.write_text(scenario_text(scenario))
        real = json.loads(output_of(LAB / "lab.py", "--full-jit", case))["measured"]
        real_cores = sum(value for name, value in real.items() if name.endswith("_cores"))
        cpu_s, _ = usage_of(bench, f"run {file} --db {{db}}")
        simulated_cores = cpu_s / (WARMUP_S + MEASURED_S)
        return [
            Figure(real["consumed_records_per_s"], "records/s consumed",
                   at_least=0.95 * self.records_per_s),
            Figure(real_cores, "cores for Kafka"),
            Figure(real_cores / simulated_cores, "times the simulator's", at_least=self.min_ratio),
        ]
