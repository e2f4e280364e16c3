"""Imports files that a test writes, and looks at the scenario as `check` reads it."""
import textwrap
from typing import Any

from harness import CommandTest, sets


class ImportCase(CommandTest):
    def put(self, *texts: str | bytes) -> list[str]:
        """Their names, which tell nothing of their kind."""
        names = [f"file{number}" for number in range(1, len(texts) + 1)]
        for name, text in zip(names, texts):
            raw = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
            (self.folder / name).write_bytes(raw)
        return names

    def take(self, *words: str) -> None:
        self.report = self.json("import", *words, "-o", "out.cfg", "--force")
        self.text = (self.folder / "out.cfg").read_text()
        self.settings = self.json("check", "out.cfg")["settings"]

    def load(self, *texts: str | bytes, given: tuple[str, ...] = ()) -> None:
        self.take(*self.put(*texts), *sets(*given))

    def refusal(self, *texts: str | bytes) -> str:
        done = self.brokersim("import", *self.put(*texts), "-o", "refused.cfg", status=2)
        self.assertFalse((self.folder / "refused.cfg").exists())
        return done.stderr

    def entities(self, scope: str) -> list[str]:
        return list({row["entity"]: 0 for row in self.settings if row["scope"] == scope})

    def values(self, scope: str, entity: str | None = None) -> dict[str, str]:
        """Those in effect, of the first entry unless one is named."""
        entity = entity or self.entities(scope)[0]
        return {row["name"]: row["value"] for row in self.settings
                if (row["scope"], row["entity"], row["status"]) == (scope, entity, "applied")}

    def assert_has(self, scope: str, expected: dict[str, Any], entity: str | None = None) -> None:
        values = self.values(scope, entity)
        self.assertEqual({name: values.get(name) for name in expected},
                         {name: str(value) for name, value in expected.items()})

    def outcome(self, name: str) -> dict[str, str]:
        """What the report says of a setting in the files."""
        (row,) = (row for row in self.report["settings"] if row["name"] == name)
        return dict(row)

    def assumed(self) -> set[str]:
        return {f"{row['scope']}.{row['name']}" for row in self.report["assumed"]}

    def assert_says(self, kind: str, pattern: str) -> None:
        self.assertRegex("\n".join(self.report[kind]), pattern)

    def assert_runs(self, *assignments: str) -> dict[str, Any]:
        self.database.unlink(missing_ok=True)
        self.brokersim("run", "out.cfg", *sets("duration=8s", "warmup=5s", *assignments))
        cluster = self.cluster(1)
        self.assertGreater(cluster["records_acked"], 0)
        return cluster
