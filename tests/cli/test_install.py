"""Installs the build that holds $BROKERSIM, and uses what was installed."""
import os
import re
import subprocess
from pathlib import Path

from harness import PROGRAM, ROOT, CommandTest

BUILD = Path(PROGRAM).parent

# What is typed before Tab, and the words that then follow the program's name. A "+" is typed after
# Tab, to show whether it added a space.
COMPLETIONS = {
    "capa": "capacity +",
    "--vers": "--version +",
    "run --req": "run --require +",
    "sweep light.cfg --sha": "sweep light.cfg --shard +",
    "run light.cfg --sha": "run light.cfg --sha+",
    "run lig": "run light.cfg +",
    "report -o cra": "report -o crash.cfg +",
    "runs --db=cra": "runs --db=crash.cfg +",
    "run --set linger.m": "run --set linger.ms=+",
    "run --set=linger.m": "run --set=linger.ms=+",
    "run --set consumers": "run --set consumers.+",
    "run --set consumers.cou": "run --set consumers.count=+",
    "run --set acks=a": "run --set acks=all +",
    "run --set static_membership=t": "run --set static_membership=true +",
    "run --set brokers.machine=m7g.l": "run --set brokers.machine=m7g.large +",
    "run --set acks=1 lig": "run --set acks=1 light.cfg +",
    "run --require 'records_los": "run --require records_lost +",
    "tune --minimize cpu_b": "tune --minimize cpu_busy +",
    "plot --from 5s lag_end": "plot --from 5s lag_end_records +",
    "plot cpu_busy lag_end": "plot cpu_busy lag_end+",
    "init broker-c": "init broker-crash +",
    "init hot-": "init hot-key +",
    "machines gp3": "machines gp3 +",
}


class InstallTest(CommandTest):
    maxDiff = None

    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "a prefix"
        self.output_of("cmake", "--install", BUILD, "--prefix", self.prefix)

    def output_of(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True,
                              env={**os.environ, "LC_ALL": "C.UTF-8"})
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_it_runs_compares_and_reports_an_installed_example(self):
        program, manual = self.prefix / "bin/brokersim", self.prefix / "share/doc/brokersim"
        for pattern in ("scenarios/**/*.cfg", "docs/*", "analysis/queries/*", "README.md"):
            self.assertCountEqual([path.relative_to(manual) for path in manual.glob(pattern)],
                                  [path.relative_to(ROOT) for path in ROOT.glob(pattern)])
        example = manual / "scenarios/tuning/slow-app.cfg"
        self.assertIn("Verdict", self.output_of(program, "run", example))
        self.output_of(program, "compare", "1", "--set", "linger.ms=50", "--replications", "2")
        self.output_of(program, "report", "-o", "change.html")
        self.assertIn("linger.ms", (self.folder / "change.html").read_text(encoding="utf-8"))

    def test_the_man_page_and_completion_have_the_commands_and_options_of_the_help(self):
        page = self.output_of("man", "--warnings=w", "-E", "ascii", "-M",
                              self.prefix / "share/man", "brokersim")
        common, *parts = re.split(r"^   brokersim (\w+)", page.partition("\nOPTIONS")[2],
                                  flags=re.MULTILINE)
        self.assertEqual(parts[::2], re.findall(r"^  (\w+)  ", self.screen("--help"), re.MULTILINE))
        self.assertEqual(parts[::2], self.offered(""))
        for command, part in zip(parts[::2], parts[1::2]):
            usage = self.screen(command, "--help")
            options = re.findall(r"^  (?:-\w, )?(--[a-z-]+)", usage, re.MULTILINE)
            self.assertCountEqual(options, re.findall(r"^ {7}(?:-\w, )?(--[a-z-]+)(?= [A-Z ]|$)",
                                                      common + part, re.MULTILINE))
            self.assertCountEqual(options, self.offered(command, "-"))
            self.assertIn(usage.splitlines()[-1], part)

    def offered(self, *words):
        return re.findall(r"^\S+", self.brokersim("--complete", *words).stdout, re.MULTILINE)

    def assert_completes(self, shell, setup):
        """Types at the shell's terminal, and has it echo each line once that is completed."""
        lines = [f"brokersim {typed}\t+\x01echo >>completed " for typed in COMPLETIONS]
        subprocess.run(
            ["script", "--quiet", "--command", shell, os.devnull], cwd=self.folder, timeout=60,
            input="\n".join([setup, *lines, "exit\n"]).encode(), stdout=subprocess.DEVNULL,
            env={"PATH": f"{self.prefix}/bin:{os.defpath}", "TERM": "dumb", "INPUTRC": os.devnull,
                 "XDG_DATA_DIRS": f"{self.prefix}/share", "HOME": str(self.folder)})
        completed = (self.folder / "completed").read_text().replace("brokersim ", "").splitlines()
        self.assertEqual(dict(zip(COMPLETIONS, completed)), COMPLETIONS)

    def test_bash_completes(self):
        self.assert_completes("bash --norc", ". /usr/share/bash-completion/bash_completion")

    def test_zsh_completes(self):
        self.assert_completes("zsh --no-rcs", "fpath+=$XDG_DATA_DIRS/zsh/site-functions; "
                              "bindkey -e; autoload compinit; compinit -u -D")

    def test_the_package_has_its_dependencies_and_debians_layout(self):
        subprocess.run(["cpack", "--config", BUILD / "CPackConfig.cmake"], cwd=self.folder,
                       capture_output=True, check=True)
        package, = self.folder.glob("brokersim_*.deb")
        self.assertIn("libgsl", self.output_of("dpkg-deb", "--field", package, "Depends"))
        contents = self.output_of("dpkg-deb", "--contents", package).split()
        for path in ("bin/brokersim", "share/man/man1/brokersim.1.gz",
                     "share/zsh/vendor-completions/_brokersim", "share/doc/brokersim/copyright"):
            self.assertIn(f"./usr/{path}", contents)
