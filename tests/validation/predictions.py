"""What brokersim says of each measured figure."""
import json
import subprocess
import tempfile
from dataclasses import dataclass

from cases import Case, Figure

# By a part of a figure's name, the first that fits.
KINDS = {
    "produced": "Producers' throughput",
    "consumed": "Catch-up throughput",
    "p50": "Median latency",
    "avg": "Mean latency",
    "p999": "p99.9 latency",
    "p99": "p99 latency",
    "cores": "CPU of a kind of thread",
}


@dataclass(frozen=True)
class Prediction:
    case: Case
    figure: Figure
    value: float

    @property
    def kind(self) -> str:
        return next(kind for word, kind in KINDS.items() if word in self.figure.name)

    @property
    def is_tail(self) -> bool:
        return "p99" in self.figure.name

    @property
    def error(self) -> float:
        """For a tail, the factor between the two; else a share of the measured value."""
        ratio = self.value / self.figure.measured
        return max(ratio, 1 / ratio) if self.is_tail else abs(ratio - 1)

    def show(self, error: float) -> str:
        return f"{error:.1f}x" if self.is_tail else f"{error:.0%}"


def predict(program: str, case: Case) -> list[Prediction]:
    sets = [word for each in (*case.sets, "tick=1h") for word in ("--set", each)]
    with tempfile.TemporaryDirectory() as scratch:
        command = [program, "run", str(case.file), "--json", "--quiet", *sets]
        command += ["--db", f"{scratch}/results.db"]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    summary = json.loads(output)["runs"][0]["summary"]
    return [
        Prediction(case, figure, figure.offset + figure.scale * summary[figure.metric])
        for figure in case.figures
    ]
