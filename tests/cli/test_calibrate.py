"""Calibration on results that the simulator made, so that the right answer is known."""
import os
import subprocess
from operator import itemgetter

from harness import PROGRAM, CommandTest, sets
from made_up_results import PerfTest, perf_test_log

CLUSTER = """
brokers = { name = "kafka"; count = 1; offsets_topic_num_partitions = 1; };
topics = { name = "orders"; partitions = 2; };
producers = { name = "web"; };
"""
SMALL = "batch.size=1024 buffer.memory=65536 linger.ms=0"
LARGE = "batch.size=65536 buffer.memory=1048576 linger.ms=5"
ONE_AT_A_TIME = "max.in.flight.requests.per.connection=1 " + SMALL
# With these known, only the round trip is left to fit.
KNOWN = sets("brokers.cpu_speed=1", "producers.cpu_speed=1", "brokers.nic=1GB/s",
             "producers.nic=1GB/s", "disks.throughput=1GB/s", "disks.latency=1ms", "cold_start=5s")
SLOW_RUN = ("400 records sent, 199.9 records/sec (0.02 MB/sec), 9.00 ms avg latency, "
            "300.00 ms max latency, 8 ms 50th, 9 ms 95th, 9 ms 99th, 20 ms 99.9th.\n")


class CalibrateTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("cluster.cfg", CLUSTER)
        self.write("slow.txt", "--throughput 200 --producer-props linger.ms=0\n" + SLOW_RUN)

    def measure(self, name, hardware, *tests):
        self.write("real.cfg", f'extends = "cluster.cfg"; {hardware}')
        self.write(name, "".join(perf_test_log(PROGRAM, self.folder / "real.cfg", test)
                                 for test in tests))

    def calibrate(self, *words):
        report = self.json("calibrate", "cluster.cfg", "--replications", "1", *words)
        return {number["name"]: number for number in report["hardware"]}, report

    def assert_found(self, number, truth):
        self.assertEqual(number["status"], "fitted", number)
        self.assertAlmostEqual(number["after"], truth, delta=0.15 * truth)
        self.assertTrue(number["low"] <= truth <= number["high"], number)

    def test_requirements_are_checked_on_the_fitted_hardware(self):
        gate = ("--require", "produce_latency_p50_ms < 4", *KNOWN, *sets("linger.ms=0", "rate=20"))
        self.brokersim("run", "cluster.cfg", *gate, "--db", "unfitted.db")
        report = self.json("calibrate", "cluster.cfg", "slow.txt", *gate, "-o", "found.cfg",
                           status=3)
        requirement, = report["prediction"]["requirements"]
        self.assertEqual(requirement["status"], "missed")
        self.assertAlmostEqual(requirement["value"], 8, delta=2)
        run = report["prediction"]["runs"][0]
        self.assertAlmostEqual(self.cluster(run["run_id"])["produce_latency_p50_ms"],
                               requirement["value"])
        self.assertEqual(self.json("run", "found.cfg")["runs"][0]["summary"], run["summary"])
        self.write("gated.cfg", 'extends = "cluster.cfg"; require = ["records_failed == 0"];')
        self.assertIn("met: records_failed",
                      self.screen("calibrate", "gated.cfg", "slow.txt", *KNOWN))

    def test_a_requirement_that_cannot_be_checked_is_refused(self):
        for words, cause in ((("--require", "cpu_busy < 1"), "no fit"),
                             (("slow.txt", "--require", "cpu_busy < baseline"), "no baseline")):
            self.assertIn(cause,
                          self.brokersim("calibrate", "cluster.cfg", *words, status=2).stderr)
        self.assertFalse(self.database.exists())

    def test_known_hardware_is_recovered_and_the_rest_is_named_and_left(self):
        truth = "brokers.cpu_speed = 0.3; producers.cpu_speed = 0.6; network.rtt = 0.6ms;"
        self.measure("fit.txt", truth, PerfTest(100, -1, SMALL), PerfTest(10, -1, LARGE),
                     PerfTest(100, -1, ONE_AT_A_TIME))
        self.measure("check.txt", truth, PerfTest(400, -1, SMALL))
        numbers, report = self.calibrate("fit.txt", "--hold-out", "check.txt", "-o", "found.cfg")
        self.assert_found(numbers["brokers.cpu_speed"], 0.3)
        self.assert_found(numbers["producers.cpu_speed"], 0.6)
        self.assert_found(numbers["network.rtt"], 0.6)
        text = (self.folder / "found.cfg").read_text()
        for name in ("brokers.disks.throughput", "brokers.disks.latency", "brokers.nic"):
            self.assertEqual(numbers[name]["status"], "not identified")
            self.assertEqual(numbers[name]["after"], numbers[name]["before"])
            self.assertIn(f"#   {name}: ", text)
        self.assertEqual([run["left_out"] for run in report["runs"]], [False] * 3 + [True])
        errors = report["median_errors"]["unthrottled_throughput"]
        self.assertGreater(errors["before"], 1)
        self.assertLess(errors["after"], 0.1)

        # The file gives `run` the same answer.
        again = perf_test_log(PROGRAM, self.folder / "found.cfg", PerfTest(400, -1, SMALL))
        measured = report["runs"][3]["figures"][0]["measured"]
        self.assertAlmostEqual(float(again.split("\n")[-2].split()[3]), measured,
                               delta=0.1 * measured)

    def test_a_limit_that_is_far_from_binding_is_found_with_its_double(self):
        narrow = 'brokers.nic = "200Mbit/s";'
        self.measure("one.txt", narrow, PerfTest(1000, -1, LARGE))
        alone, _ = self.calibrate("one.txt")
        self.assertIn("cannot be told",
                      alone["brokers.nic"]["remark"] + alone["producers.nic"]["remark"])
        self.measure("two.txt", narrow, PerfTest(50, -1, LARGE), PerfTest(100, 200, SMALL))
        runs = ("one.txt", "two.txt")
        numbers, _ = self.calibrate(*runs)
        found, other = sorted((numbers["brokers.nic"], numbers["producers.nic"]),
                              key=itemgetter("after"))
        self.assert_found(found, 25e6)
        self.assertEqual(other["remark"], f"cannot be told from {found['name']}")
        numbers, _ = self.calibrate(*runs, *sets("producers.nic=10Gbit/s"))
        self.assertEqual(numbers["producers.nic"]["status"], "given")
        self.assert_found(numbers["brokers.nic"], 25e6)

    def test_an_error_under_half_a_millisecond_is_not_rounded_away(self):
        _, report = self.calibrate("slow.txt", "slow.txt", "--hold-out", "2", *KNOWN)
        median, = (figure for figure in report["runs"][1]["figures"]
                   if figure["metric"] == "send_latency_p50_ms")
        self.assertTrue(0 < abs(median["after"] - 8) < 0.5, median)
        self.assertAlmostEqual(report["median_errors"]["median_latency"]["after"],
                               abs(median["after"] / 8 - 1))

    def test_a_run_that_is_held_out_changes_nothing_and_neither_do_jobs(self):
        self.write("wild.txt", "--throughput 200\n" + SLOW_RUN.replace("8 ms 50th", "80 ms 50th"))
        alone, _ = self.calibrate("slow.txt", "--jobs", "1")
        beside, report = self.calibrate("slow.txt", "wild.txt", "--hold-out", "2", "--jobs", "3")
        self.assertEqual(beside, alone)
        self.assertFalse(report["refitted"])
        self.assertGreater(alone["network.rtt"]["after"], 4)

    def test_by_default_a_run_is_checked_and_then_fitted_too(self):
        screen = self.screen("calibrate", "cluster.cfg", "slow.txt", "slow.txt")
        left_out = screen[screen.index("Left out of the fit"):]
        self.assertIn("2. slow.txt:2: 105 B at 200/s, linger.ms=0", left_out)
        measured, fitted = self.cells_after("send_latency_p50_ms", left_out)[::3]
        self.assertEqual((measured, round(float(fitted))), ("8", 8))
        self.assertIn("whole milliseconds", left_out)
        self.assertIn("then joined the fit", left_out)

    def test_secrets_reach_no_output(self):
        secrets = ("--producer-props bootstrap.servers=ann:hunter1@kafka:9092 linger.ms=0 "
                   "ssl.key.password=hunter2 'sasl.jaas.config=x required password=\"hunter3\";' "
                   "my.token=hunter4 hunter5 --topic hunter6")
        self.write("secret.txt", f"PASS=hunter7 kafka-producer-perf-test {secrets}\n{SLOW_RUN}")
        self.write("wrong.txt", f"kafka-producer-perf-test {secrets} --throughput x\n{SLOW_RUN}")
        words = ("calibrate", "cluster.cfg", *sets("producers.ssl.key.password=hunter8"), *KNOWN)
        for done in (self.brokersim(*words, "secret.txt", "-o", "out.cfg"),
                     self.brokersim(*words, "secret.txt", "--json"),
                     self.brokersim(*words, "wrong.txt", status=2)):
            self.assertNotIn("hunter", done.stdout + done.stderr)
        self.assertNotIn("hunter", (self.folder / "out.cfg").read_text())

    def test_the_file_extends_the_scenario_from_anywhere_and_replaces_nothing_unasked(self):
        (self.folder / "sub").mkdir()
        words = ("calibrate", "cluster.cfg", "slow.txt", *sets("partitions=5"), *KNOWN, "-o")
        self.brokersim(*words, "sub/out.cfg")
        settings = {setting["name"]: setting["value"]
                    for setting in self.json("check", "sub/out.cfg")["settings"]}
        self.assertEqual(settings["partitions"], "5")
        self.assertNotEqual(settings["rtt"], "0.2ms")
        self.write("mine.cfg", "mine")
        self.assertIn("--force", self.brokersim(*words, "mine.cfg", status=2).stderr)
        self.assertIn("input", self.brokersim(*words, "./cluster.cfg", "--force", status=2).stderr)
        self.assertEqual((self.folder / "mine.cfg").read_text(), "mine")
        self.brokersim(*words, "mine.cfg", "--force")
        self.brokersim("check", "mine.cfg")
        self.assertFalse(self.database.exists())

    def test_mistakes_on_the_command_line_are_named(self):
        for words, hint in {("rate=max", "slow.txt"): "before it",
                            ("slow.txt", "lingr.ms=5"): "slow.txt: there is no setting",
                            ("slow.txt", "--hold-out", "2"): "no run 2",
                            ("slow.txt", "--hold-out", "slow.txt"): "every run",
                            ("slow.txt", "-o", "absent/out.cfg"): "absent/out.cfg",
                            ("absent.txt",): "absent.txt"}.items():
            self.assertIn(hint, self.brokersim("calibrate", "cluster.cfg", *words, status=2).stderr)

    def test_the_log_of_the_suggested_commands_can_be_read(self):
        """Stand-ins for Kafka's tools print nothing, but for the first run."""
        script = self.screen("calibrate", "cluster.cfg")
        self.assertIn("--throughput -1", script)
        whole = SLOW_RUN.replace("400 records", "6000 records")
        for tool in ("topics", "producer-perf-test", "consumer-perf-test"):
            self.write(f"kafka-{tool}.sh",
                       f"#!/bin/sh\ncase $* in *'--throughput 200 '*) echo '{whole}';; esac\n")
            (self.folder / f"kafka-{tool}.sh").chmod(0o755)
        log = subprocess.run(["sh", "-c", script], text=True, check=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                             env={"PATH": f"{self.folder}:{os.defpath}", "BOOTSTRAP": "none"})
        self.write("results.txt", log.stdout)
        _, report = self.calibrate("results.txt", *KNOWN)
        self.assertEqual(report["notes"], [])
        self.assertEqual(report["runs"][0]["label"], "100 B at 200/s, acks=1, linger.ms=0")
