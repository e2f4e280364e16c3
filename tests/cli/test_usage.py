import os
import pty
import re
import subprocess

from harness import PROGRAM, ROOT, CommandTest

BAD_INPUT = {
    ("run",): "SCENARIO.cfg",
    ("run", "absent.cfg"): "absent.cfg",
    ("run", "light.cfg", "crash.cfg"): "crash.cfg",
    ("run", "light.cfg", "--set", "lingr.ms=5"): "linger.ms",
    ("run", "light.cfg", "--require", "latency < 5"): "latency",
    ("run", "light.cfg", "--jobs", "0"): "--jobs",
    ("run", "light.cfg", "--seed", "-1"): "--seed",
    ("run", "light.cfg", "--replications", "many"): "--replications",
    ("run", "light.cfg", "--fast"): "--fast",
    ("compare", "light.cfg"): "second side",
    ("compare", "light.cfg", "absent.cfg"): "absent.cfg",
    ("compare", "light.cfg", "99"): "no run 99",
    ("check", "absent.cfg"): "absent.cfg",
    ("comapre",): '"compare"',
    ("light.cfg",): "brokersim run light.cfg",
    (): "Usage",
}


class UsageTest(CommandTest):
    def assert_bad_input_is_refused(self):
        for words, hint in BAD_INPUT.items():
            with self.subTest(words):
                done = self.brokersim(*words, status=2)
                self.assertIn(hint, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_bad_input_creates_no_database_and_changes_none(self):
        self.assert_bad_input_is_refused()
        self.assertFalse(self.database.exists())
        self.brokersim("run", "light.cfg")
        before = self.database.read_bytes()
        self.assert_bad_input_is_refused()
        self.assertEqual(self.database.read_bytes(), before)

    def test_every_command_and_option_in_the_help_is_documented(self):
        page = "".join(path.read_text() for path in ROOT.glob("docs/*.md"))
        commands = re.findall(r"^  (\w+)  ", self.screen("--help"), re.MULTILINE)
        self.assertEqual(commands, ["run", "compare", "check", "explain", "sweep", "capacity",
                                    "tune", "calibrate", "report", "plot", "export", "merge",
                                    "runs", "delete", "machines", "init", "import"])
        for command in commands:
            self.assertIn(f"[`brokersim {command}", page)
            for option in re.findall(r"--[a-z]+", self.screen(command, "--help")):
                self.assertIn(option, page)

    def test_version(self):
        self.assertRegex(self.screen("--version"), r"^brokersim \d+\.\d+\.\d+\n$")

    def test_output_that_cannot_be_written_is_an_error(self):
        for words in (["--version"], ["run", "--help"], ["run", "light.cfg", "--json"]):
            with open("/dev/full", "w") as full:
                done = subprocess.run([PROGRAM, *words], cwd=self.folder, stdout=full,
                                      stderr=subprocess.PIPE, text=True)
            self.assertEqual(done.returncode, 1)
            self.assertIn("standard output", done.stderr)

    def on_a_terminal(self, no_color):
        controller, terminal = pty.openpty()
        self.addCleanup(os.close, controller)
        self.addCleanup(os.close, terminal)
        subprocess.run([PROGRAM, "run", "light.cfg"], cwd=self.folder, stdout=terminal, check=True,
                       env=os.environ | {"TERM": "xterm", "NO_COLOR": no_color})
        shown = b""
        while b"Assumed" not in shown:
            shown += os.read(controller, 4096)
        return shown

    def test_a_terminal_gets_colour_unless_no_color_is_set(self):
        self.assertIn(b"\x1b[", self.on_a_terminal(no_color=""))
        self.assertNotIn(b"\x1b[", self.on_a_terminal(no_color="1"))
