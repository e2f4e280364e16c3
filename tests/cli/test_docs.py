"""Runs the commands that the README and docs show, and follows their links.

With BROKERSIM_WRITE_DOCS=1, the figures of the output that a page shows are brought up to date.
With BROKERSIM_FULL_DOCS=1, nothing is made lighter, which takes several minutes.
"""
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import LIGHT, PROGRAM, ROOT, CommandTest
from made_up_results import producer_line
from reports import GRAFANA

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
HAS_ITS_OWN_TEST = {"tuning.md"}
RUN = {"brokersim", "sqlite3"}
# These build or install, need other software or a real cluster, or never end.
NOT_RUN = {"./dev", "cmake", "sudo", "cp", "docker", "parallel", "sbatch", "promtool",
           "prometheus", "kafka-topics.sh", "BOOTSTRAP=kafka-1:9092"}
MISSES_A_REQUIREMENT = "ends with exit status 3"
NO_SUCH_LINE = "(no such line follows)"

# Where no output is shown, scenarios and commands are made cheap to simulate.
LIGHTER = {
    r'\b(rate ?= ?)(\d000\b|max|"?\d+MB/s"?)': r"\g<1>20",
    r'duration = "[34]m"': 'duration = "2m"',
    r'disks = { capacity = "1TB";': 'memory = "256MiB"; disks = { throughput = "2MB/s";',  # replay
    r"backlog = 18000000": "backlog = 18000",
    r"^brokersim (explain|compare|calibrate|tune) .*?(?= [|>#]|$)": r"\g<0> --replications 2",
    r"^brokersim tune .*": r"\g<0> --budget 2",
    r"^brokersim capacity .*": r"\g<0> --set duration=12s --set processing_time=20ms "
                               "--set warmup=6s",
}

SMALL = LIGHT.replace("rate = 200", "rate = 2").replace('"20s"', '"2m"; tick = "10s"')
PERF_TEST = ("$ kafka-producer-perf-test.sh --num-records 20 --record-size 100 --throughput 20\n"
             f"{producer_line(20, 20, 100, 6)}, 6 ms 50th, 7 ms 95th, 8 ms 99th, 9 ms 99.9th.\n")
PERF_TESTS = "tests/lab/perf-test"
# The reader's own files, by the names that the pages give them.
OWN_FILES = {
    **dict.fromkeys(["S.cfg", "A.cfg", "B.cfg", "C.cfg", "orders.cfg", "kafka.cfg",
                     "base/kafka.cfg"], SMALL),
    **dict.fromkeys(["results.txt", "first.txt"], PERF_TEST),
    "omb.json": '{"messageSize": 100, "publishRate": [20], "aggregatedPublishLatency50pct": 6}',
    "F.csv": GRAFANA,
    "server.properties": "num.io.threads=4\n",
    "producer.properties": "linger.ms=10\n",
}


def lighter(text):
    if os.environ.get("BROKERSIM_FULL_DOCS"):
        return text
    for pattern, replacement in LIGHTER.items():
        text = re.sub(pattern, replacement, text)
    return text


def examples_of(text):
    """Each block of commands and each command in a table, with the prose that follows it."""
    for language, block, after in re.findall(r"^```(\w*)\n((?:.*\n)*?)```\n(?=\n?((?:\w.*\n)*))",
                                             text, re.MULTILINE):
        lines = [line for line in block.replace("\\\n", "").splitlines()
                 if line and not line.startswith("#")]
        if language == "sh" or any(line.startswith("brokersim ") for line in lines):
            yield lines, after
    for command, after in re.findall(r"\| `(brokersim [^`]*)`(.*)", text):
        yield [command], after


def without_figures(line):
    return " ".join(re.sub(r"[-+]?\b\d[\d,.]*", "0", line).split())


def as_printed(excerpt, output):
    """The excerpt, with each line replaced by the next of the output that has its words."""
    rest = iter(output.splitlines())
    return "".join(
        (line if line == "..." else
         next((real for real in rest if without_figures(real) == without_figures(line)),
              NO_SUCH_LINE)) + "\n"
        for line in excerpt.splitlines())


class DocsTest(CommandTest):
    maxDiff = None

    def shell(self, command, folder, status=0):
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, text=True,
                              capture_output=True, stdin=subprocess.DEVNULL,
                              env=os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.defpath}"})
        self.assertEqual(done.returncode, status, f"{command}\n{done.stderr}")
        return done.stdout

    def readers_folder(self):
        """With the checkout's files that commands name, the reader's own, and 12 stored runs."""
        folder = self.folder / "reader"
        shutil.copytree(ROOT / "analysis/queries", folder / "analysis/queries")
        shutil.copytree(ROOT / PERF_TESTS, folder / PERF_TESTS)
        shutil.copy(ROOT / "tests/cli/imports/kafka-4.4/topics.txt", folder)
        files = OWN_FILES | {path: PERF_TEST for path in folder.glob(f"{PERF_TESTS}/*.txt")}
        files |= {path.relative_to(ROOT): lighter(path.read_text())
                  for path in ROOT.glob("scenarios/*.cfg")}
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        self.shell("brokersim run S.cfg --replications 2 && brokersim run S.cfg --seed 3 "
                   "--replications 10 && cp brokersim.db part-1.db", folder)
        return folder

    def test_commands_end_as_the_pages_say(self):
        pristine, folder = self.readers_folder(), self.folder / "example"
        examples = [(tuple(commands), " ".join(after.split())) for page in PAGES
                    for commands, after in examples_of(page.read_text("utf-8"))
                    if page.name not in HAS_ITS_OWN_TEST]
        missing = {commands for commands, after in examples if MISSES_A_REQUIREMENT in after}
        self.assertGreater(len(examples), 50)
        for commands in dict(examples):
            shutil.copytree(pristine, folder)
            with self.subTest(commands):
                for command in commands:
                    self.assertIn(command.split()[0], RUN | NOT_RUN)
                    if command.split()[0] in RUN:
                        self.shell(lighter(command), folder, 3 if commands in missing else 0)
            shutil.rmtree(folder)

    def test_the_output_that_pages_show_is_real(self):
        """A block that begins with `$` is run in full. `...` stands for lines that are left out."""
        (self.folder / "scenarios").symlink_to(ROOT / "scenarios")
        shown = [(page, *found) for page in PAGES
                 for found in re.findall(r"```\n\$ (.*)\n([^`]*)```", page.read_text("utf-8"))]
        self.assertTrue(shown)
        for page, command, excerpt in shown:
            self.database.unlink(missing_ok=True)
            real = as_printed(excerpt, self.shell(command, self.folder))
            if os.environ.get("BROKERSIM_WRITE_DOCS") and NO_SUCH_LINE not in real:
                page.write_text(page.read_text("utf-8").replace(excerpt, real), "utf-8")
                continue
            with self.subTest(page.name):
                self.assertEqual(excerpt, real, "BROKERSIM_WRITE_DOCS=1 renews the figures")

    def test_links_lead_to_a_file_and_heading(self):
        for page in PAGES:
            links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
            for path, anchor in links:
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", heading).replace(" ", "-")
                                               for heading in map(str.lower, headings)])
