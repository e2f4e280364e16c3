import os
import shutil
import subprocess
import unittest

from harness import LIGHT, CommandTest, sets


@unittest.skipUnless(shutil.which("promtool") or os.environ.get("CI"),
                     "promtool is not on PATH; `./dev setup` unpacks it for `./dev test`")
class PromtoolTest(CommandTest):
    def assert_every_sample_is_backfilled(self, *words):
        self.brokersim("export", *words, "-o", "runs.om")
        listing = subprocess.run(
            ["promtool", "tsdb", "create-blocks-from", "openmetrics", "runs.om", "blocks"],
            cwd=self.folder, check=True, stdout=subprocess.PIPE, text=True).stdout
        samples = [int(line.split()[4]) for line in listing.splitlines() if line[0].isdigit()]
        lines = (self.folder / "runs.om").read_bytes().splitlines()
        self.assertEqual(sum(samples), sum(not line.startswith(b"#") for line in lines))
        return len(samples)

    def test_two_runs_with_odd_names_across_the_border_of_a_block(self):
        self.write("odd.cfg", LIGHT.replace('"light"', r'"=\"a\"} 1\n# EOF \\ \x1b[2J ü"'))
        self.brokersim("run", "odd.cfg", *sets("tick=3300ms"))
        self.brokersim("run", "crash.cfg", *sets("tick=10s"))
        blocks = self.assert_every_sample_is_backfilled(
            "1-2", "--start", "2026-03-01T13:59:50Z", "--label", 'env="{instance}\\')
        self.assertEqual(blocks, 2)

    def test_the_shortest_ticks(self):
        self.brokersim("run", "light.cfg", *sets("tick=1ms", "duration=30500us", "warmup=0s"))
        self.assert_every_sample_is_backfilled()
