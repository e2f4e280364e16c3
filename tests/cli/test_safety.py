"""Whatever stops a command, earlier runs stay as they were and no run is stored in part."""
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from harness import PROGRAM
from stored import StoredCase

KILLS = int(os.environ.get("BROKERSIM_KILLS", 6))
WRITERS = (("run", "brief.cfg", "--replications", "3"),
           ("sweep", "brief.cfg", "--vary", "linger.ms=0,5,10"),
           ("merge", "other.db"))
FOR_EVER = "SELECT count(*) FROM summary a, summary b, summary c, summary d, summary e"


def capped(limit, most):
    return {"preexec_fn": lambda: resource.setrlimit(limit, (most, most))}


class SafetyTest(StoredCase):
    def setUp(self):
        super().setUp()
        self.brokersim("run", "brief.cfg", "--seed", "7")
        shutil.copy(self.database, self.folder / "earlier.db")
        self.earlier = self.sound_runs()

    def make_other(self):
        self.brokersim("run", "brief.cfg", "--replications", "3", "--seed", "11",
                       "--db", "other.db")

    def plant(self, statement):
        """It is run when most of a run's rows have been written."""
        self.query(f"CREATE TRIGGER planted BEFORE INSERT ON consumer_ticks BEGIN {statement}; END")

    def start_and_hold_in_a_write(self, **options):
        self.plant(FOR_EVER)
        process = self.start("run", "brief.cfg", **options)
        self.wait_until(lambda: self.ids("experiment") == [1, 2] and self.journal.exists(), process)
        return process

    def test_kills_at_random_moments_leave_whole_runs_and_the_work_can_go_on(self):
        self.make_other()
        draws = random.Random(1)
        in_a_write = 0
        for words in WRITERS:
            self.restore("earlier.db")
            began = time.monotonic()
            self.brokersim(*words)
            lasts_s = time.monotonic() - began
            whole = self.sound_runs()
            kills = 0
            while kills < KILLS / len(WRITERS):
                self.restore("earlier.db")
                process = self.start(*words)
                time.sleep(draws.uniform(0, lasts_s))
                process.kill()
                if process.wait() == 0:
                    lasts_s *= 0.9
                    continue
                self.assertEqual(process.returncode, -signal.SIGKILL)
                kills += 1
                in_a_write += self.journal.exists()
                count = len(self.json("runs")["runs"])
                self.assertIn(count, (1, 4) if words[0] == "merge" else (1, 2, 3, 4))
                self.assert_holds({number: whole[number] for number in range(1, count + 1)})
                if words[0] != "run":
                    self.brokersim(*words)
                    self.assert_holds(whole)
        print(f"{in_a_write} kills came during a write", file=sys.stderr)

    def test_a_kill_in_a_write_is_undone_by_the_next_command(self):
        process = self.start_and_hold_in_a_write()
        process.kill()
        process.wait()
        self.assertTrue(self.journal.exists())
        self.assertEqual(len(self.json("runs")["runs"]), 1)
        self.assert_holds(self.earlier)

    def test_a_request_to_end_in_a_write_leaves_one_file_that_is_safe_to_copy(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            self.restore("earlier.db")
            process = self.start_and_hold_in_a_write(
                preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
            process.send_signal(number)
            self.assertEqual(process.wait(), -number)
            self.assertFalse(self.journal.exists())
            self.assert_holds(self.earlier)

    def end_an_export_midway(self, name):
        """False if it was too quick to be caught."""
        before = set(self.folder.iterdir())
        process = self.start("export", "--format", "openmetrics", "-o", name, "--force")
        while process.poll() is None and not any(
                os.path.getsize(path) for path in set(self.folder.iterdir()) - before):
            time.sleep(0.001)
        process.terminate()
        return process.wait() == -signal.SIGTERM

    def test_a_request_to_end_leaves_no_half_written_file(self):
        self.brokersim("run", "light.cfg", "--set", "partitions=2000", "--set", "duration=200s")
        before = set(self.folder.iterdir())
        self.assertTrue(self.end_an_export_midway("export.om"))
        self.assertEqual(set(self.folder.iterdir()), before)
        self.write("export.om", "old")
        self.assertTrue(self.end_an_export_midway("export.om"))
        left, = set(self.folder.iterdir()) - before
        self.assertEqual(left.read_text(), "old")

    def test_a_signal_that_is_ignored_stays_so(self):
        process = self.start_and_hold_in_a_write(
            preexec_fn=lambda: signal.signal(signal.SIGTERM, signal.SIG_IGN))
        process.terminate()
        time.sleep(0.05)
        self.assertIsNone(process.poll())

    def test_a_full_disk_is_named_and_changes_no_run(self):
        self.make_other()
        room = self.database.stat().st_size + 50_000
        for words in WRITERS:
            process = self.start(*words, **capped(resource.RLIMIT_FSIZE, room))
            self.assertRegex(process.communicate()[1], "brokersim.db: .*free space")
            self.assertEqual(process.returncode, 1)
            self.assertFalse(self.journal.exists())
            self.assert_holds(self.earlier)

    def test_a_file_that_is_not_ours_to_write_is_refused_by_every_writer(self):
        self.make_other()
        ours = self.database.read_bytes()
        for hint, content in (("writable", ours[:18] + b"\3" + ours[19:]),  # its write version
                              ("newer", ours[:63] + b"\2" + ours[64:]),  # user_version
                              ("another program", ours[:68] + b"ELSE" + ours[72:]),
                              ("copy it again", ours[:len(ours) // 2]),
                              ("not a database", b"my notes\n")):
            self.database.write_bytes(content)
            for words in (*WRITERS, ("delete", "1")):
                self.assertIn(hint, self.brokersim(*words, status=1).stderr)
                self.assertTrue(self.database.read_bytes() == content, hint)

    def test_a_pipe_or_a_folder_is_no_database(self):
        os.mkfifo(self.folder / "pipe")
        for name in ("pipe", "."):
            for words in (*WRITERS[:2], ("runs",)):
                self.assertIn("name a file", self.brokersim(*words, "--db", name, status=1).stderr)

    def test_what_another_command_does_to_the_file_meanwhile_is_noticed(self):
        for hint, statement in (("newer", "PRAGMA user_version = 2"),
                                ("deleted", "DELETE FROM experiments WHERE experiment_id = 2")):
            self.restore("earlier.db")
            process = self.start("run", "brief.cfg", "--replications", "300", "--jobs", "1")
            with closing(sqlite3.connect(self.database, timeout=600)) as other, other:
                self.wait_until(lambda: other.execute("SELECT 1 FROM experiments").fetchall()[1:],
                                process)
                other.execute(statement)
            self.assertIn(hint, process.communicate()[1])
            self.assertEqual(process.returncode, 1)

    def test_waiting_for_a_lock_is_said_and_can_be_interrupted(self):
        with closing(sqlite3.connect(self.database)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            patient, impatient = (self.start("run", "brief.cfg", "--seed", "7") for _ in range(2))
            for process in (patient, impatient):
                self.assertIn("waiting for another program", process.stderr.readline())
            impatient.terminate()
            self.assertEqual(impatient.wait(), -signal.SIGTERM)
        self.assertEqual(patient.wait(), 0)
        self.assert_holds({1: self.earlier[1], 2: self.earlier[1]})

    def test_every_kind_of_writer_at_once_gives_what_they_give_in_turn(self):
        self.make_other()
        commands = (*WRITERS, WRITERS[1], WRITERS[2], ("delete", "1"))
        for words in commands:
            self.brokersim(*words)
        in_turn = list(self.sound_runs().values())
        self.restore("earlier.db")
        for process in [self.start(*words) for words in commands]:
            self.assertEqual(process.wait(), 0, process.stderr.read())
        at_once = list(self.sound_runs().values())
        self.assertEqual(len(at_once), 9)
        self.assertTrue(all(at_once.count(run) == in_turn.count(run) for run in in_turn))

    def test_an_output_that_cannot_be_finished_leaves_the_old_file_or_none(self):
        self.write("old", "yesterday")
        before = sorted(self.folder.iterdir())
        for words in (("report",), ("export", "summary"), ("export", "--format", "openmetrics")):
            for name in ("old", "new"):
                process = self.start(*words, "-o", name, "--force",
                                     **capped(resource.RLIMIT_FSIZE, 1000))
                self.assertIn(f"cannot write {name}", process.communicate()[1])
                self.assertEqual(process.returncode, 1)
                self.assertEqual((self.folder / "old").read_text(), "yesterday")
                self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_an_export_that_cannot_be_read_to_its_end_leaves_the_old_file(self):
        self.write("old", "yesterday")
        self.query("CREATE VIEW broken AS SELECT json(name) FROM runs")
        self.brokersim("export", "broken", "-o", "old", "--force", status=1)
        self.assertEqual((self.folder / "old").read_text(), "yesterday")

    def test_replacing_an_output_keeps_its_permissions_and_links_and_pipes(self):
        old, link, pipe = (self.folder / name for name in ("old", "link", "pipe"))
        old.touch()
        old.chmod(0o640)
        link.symlink_to(old)
        os.mkfifo(pipe)
        expected = self.brokersim("export", "runs").stdout
        self.brokersim("export", "runs", "-o", "link", "--force")
        self.assertEqual((old.read_text(), old.stat().st_mode & 0o777), (expected, 0o640))
        self.start("export", "runs", "-o", "pipe", "--force")
        self.assertEqual(pipe.read_text(), expected)
        self.assertTrue(link.is_symlink() and pipe.is_fifo())

    def test_replacing_an_output_keeps_its_owner_its_other_names_and_standard_output(self):
        old, twin = self.folder / "old", self.folder / "twin"
        expected = self.brokersim("export", "runs").stdout
        old.touch()
        owner = 1 if os.geteuid() == 0 else os.geteuid()
        os.chown(old, owner, -1)
        self.brokersim("export", "runs", "-o", "old", "--force")
        self.assertEqual(old.stat().st_uid, owner)
        os.link(old, twin)
        twin.write_text("yesterday")
        self.brokersim("export", "runs", "-o", "old", "--force")
        self.assertEqual(twin.read_text(), expected)
        with open(self.folder / "log", "w+") as log:
            subprocess.run([PROGRAM, "export", "runs", "-o", "/dev/stdout", "--force"],
                           cwd=self.folder, stdout=log, check=True)
            self.assertEqual(log.read(), expected)

    def test_a_merge_that_waits_for_its_source_does_not_hold_up_an_opposite_one(self):
        self.make_other()
        with closing(sqlite3.connect(self.folder / "other.db", timeout=30)) as opposite:
            opposite.execute("ATTACH ? AS source", (str(self.database),))
            opposite.execute("UPDATE main.runs SET name = name")
            merge = self.start("merge", "other.db")
            self.assertRegex(merge.stderr.readline(), "waiting for .*other.db")
            opposite.execute("UPDATE source.runs SET name = name")
            opposite.commit()
        self.assertEqual(merge.wait(), 0)
        self.assertEqual(len(self.sound_runs()), 4)

    def test_deleting_says_that_it_needs_free_space(self):
        for room in (1000, self.database.stat().st_size // 4):
            process = self.start("delete", "1", **capped(resource.RLIMIT_FSIZE, room))
            self.assertRegex(process.communicate()[1], "nothing was deleted.*needs free space")
            self.assertEqual(process.returncode, 1)
            self.assert_holds(self.earlier)

    def test_a_named_pipe_is_refused_by_a_command_that_would_read_it_twice(self):
        os.mkfifo(self.folder / "pipe")
        for words in ("sweep --vary acks=0,1", "capacity", "tune --minimize cpu_busy",
                      "compare --set acks=1"):
            process = self.start(*words.split(), "pipe")
            self.assertIn("pipe is a pipe", process.communicate(timeout=60)[1])
            self.assertEqual(process.returncode, 2)
