"""What it costs to export and plot a large stored run."""

from dataclasses import dataclass

from cases import Bench, Figure, output_of, usage_of

MOST_MEMORY_MB = 50  # whatever is written
# A command, and the CPU seconds that it may take.
COMMANDS = {
    "plot lag_end_records": 0.1,
    "plot lag_end_records --entity group_partition": 1,
    "export group_partition_ticks": 2,
    "export group_partition_ticks --json": 2,
    "export --format openmetrics": 10,
}


@dataclass(frozen=True)
class Readings:
    scenario: str

    def measure(self, bench: Bench) -> list[Figure]:
        output_of(*bench.brokersim(f"run {self.scenario} --db {{db}}"))
        figures = []
        for command, at_most_s in COMMANDS.items():
            file = f" --force -o {bench.scratch}/out" if command.startswith("export") else ""
            cpu_s, peak_mb = usage_of(bench, f"{command}{file} --db {{db}}")
            figures += [
                Figure(cpu_s, f"s of CPU, {command}", at_most=at_most_s),
                Figure(peak_mb, "MB at the peak", at_most=MOST_MEMORY_MB),
            ]
        return figures
