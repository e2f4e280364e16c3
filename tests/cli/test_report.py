"""What reports say, read as a browser without JavaScript has them."""
import math
import shlex

from harness import CommandTest, sets
from reports import COMMANDS, GRAFANA, HOSTILE, SHOP, STEADY, read_report


class ReportCase(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("shop.cfg", SHOP)

    def made_by(self, *words, status=0):
        option = "-o" if words[0] == "report" else "--report"
        self.brokersim(*words, option, "out.html", "--force", status=status)
        return read_report(self.folder / "out.html")

    def verdict(self, page):
        return page.all("verdict")[0].texts("h2")[0].removeprefix("Verdict ")

    def assert_repeats(self, page):
        """Its files and command give every result again."""
        repeat, = page.all("repeat")
        for fold in repeat.all("details"):
            self.write(fold.texts("summary")[0], fold.all("pre")[0].text)
        self.brokersim(*shlex.split(repeat.texts("command")[0])[1:], "--db", "again.db")
        first = self.query("SELECT * FROM summary")
        self.database = self.folder / "again.db"
        self.assertEqual(self.query("SELECT * FROM summary"), first)


class RunReportTest(ReportCase):
    def test_it_draws_what_was_stored(self):
        page = self.made_by(*COMMANDS["run"])
        self.assertEqual([each.attributes["id"] for each in page.all("section")],
                         ["verdict", "load", "time", "partitions", "latency", "settings", "repeat"])
        self.assertEqual(self.verdict(page).lower(), self.query("SELECT verdict FROM runs")[0][0])
        self.assertIn("Met records_lost == 0 (0)", page.texts("li"))
        for title, line, metric, factor in (
                ("Throughput", "consumed", "consumed_records_per_s", 1),
                ("End-to-end latency", "p99", "e2e_latency_p99_ms", 1),
                ("Brokers' threads and cores", "I/O threads", "1 - request_handler_idle", 100)):
            stored = self.query(f"SELECT time_s, {metric} v FROM cluster_ticks WHERE v NOTNULL")
            points = page.figure(title).lines()[line]
            for (time_s, value), drawn in zip(stored, points, strict=True):
                self.assertAlmostEqual(drawn[0], time_s, 3)
                self.assertAlmostEqual(drawn[1], factor * value, delta=factor * value / 100)
        self.assertEqual([mark.attributes["x1"] for mark in page.figure("Throughput").all("fault")],
                         ["40%"])
        self.assert_repeats(page)

    def test_owners_are_those_of_the_database(self):
        lanes = self.made_by(*COMMANDS["run"]).figure("Who held each partition in billing")
        drawn = set()
        for lane in lanes.all("lane"):
            for span in lane.all("rect"):
                start, length = (round(0.3 * float(span.attributes[key][:-1]))
                                 for key in ("x", "width"))
                drawn |= {(lane.texts("bdi")[0], start + second, span.texts("title")[0])
                          for second in range(length)}
        self.assertEqual(drawn, set(self.query(
            "SELECT topic || '-' || partition, time_s, 'held by ' || consumer_id "
            "FROM consumer_groups WHERE consumer_id NOTNULL AND time_s < 30")))
        self.assertEqual(len({(partition, owner) for partition, _, owner in drawn}), 6)

    def test_the_curve_passes_through_the_summary_and_tracing_changes_nothing(self):
        plain = self.json("run", "shop.cfg")["runs"][0]["summary"]
        self.assertIn("A batch's way, by stage", self.made_by("report").texts("h3"))
        page = self.made_by("run", "shop.cfg")
        self.assertEqual(self.summary(1), self.summary(2))
        self.assertIn("End to end, by stage", page.texts("h3"))
        self.assertEqual(page.row("in all")[1], f"{plain['produce_latency_avg_ms']:.2g} ms")
        for path in "produce", "e2e":
            curve = dict(self.query("SELECT percentile, latency_ms FROM percentiles "
                                    "WHERE run_id = 1 AND path = ? ORDER BY 1", path))
            self.assertEqual(list(curve.values()), sorted(curve.values()))
            self.assertAlmostEqual(curve[99], plain[f"{path}_latency_p99_ms"])
            self.assertEqual(max(curve), 99.8)  # of about 880 records

    def test_an_overload_names_its_bottleneck_and_marks_latencies_that_leave_records_out(self):
        page = self.made_by("run", *STEADY, *sets("processing_time=200ms", "max.poll.records=2"),
                            "--require", "e2e_latency_p99_ms < 1e9", status=3)
        self.assertEqual(self.verdict(page), "Overloaded, and misses a requirement")
        self.assertEqual(page.texts("flag"), ["▲ Bottleneck: billing"])
        self.assertRegex(page.all("tiles")[0].texts("div")[2], r"^End-to-end p99[\d.]+ s†")
        self.assertTrue(any(note.startswith("† Too low") for note in page.texts("note")))

    def test_thinning_keeps_a_spike_of_one_tick(self):
        self.brokersim("run", "shop.cfg", *sets("tick=5ms"))
        self.query("UPDATE cluster_ticks SET lag_end_records = 9000 WHERE time_s = 17.005")
        self.query("UPDATE partition_ticks SET lag_end_records = 7000 "
                   "WHERE time_s = 17.005 AND entity = 'orders-2'")
        page = self.made_by("report")
        line = page.figure("Consumer lag").lines()["uncommitted"]
        self.assertLessEqual(len(line), 2000)
        value, time_s = max((value, time_s) for time_s, value in line)
        self.assertEqual((round(time_s, 3), round(value)), (17.005, 9000))
        lane = page.figure("Lag of each partition").all("lane")[2]
        self.assertIn("7,000 records", lane.texts("title"))

    def test_many_entities_are_reduced_to_their_extremes(self):
        page = self.made_by("run", *STEADY, *sets(
            "brokers.count=8", "partitions=100", "consumers.count=40", "processing_time=0ms",
            'keys={distribution="hot";count=1;share=0.5;}'))
        line = page.figure("Network in").lines()["highest of 8 brokers"]
        highest = max(value for _, value in line)
        (stored,), = self.query("SELECT 100 * max(nic_in_busy) FROM broker_ticks")
        self.assertTrue(math.isclose(highest, stored, rel_tol=0.01))
        (hottest,), = self.query("SELECT entity FROM partition_ticks GROUP BY 1 "
                                 "ORDER BY sum(produced_records_per_s) DESC LIMIT 1")
        lanes = page.figure("Writes to each partition").texts("bdi")
        self.assertEqual((len(lanes), hottest in lanes), (25, True))

    def test_a_run_without_consumers_or_traffic_has_no_empty_charts(self):
        self.write("idle.cfg",
                   'topics = { name = "t"; }; producers = { rate = 1; start = "59.9s"; };')
        page = self.made_by("run", "idle.cfg")
        self.assertFalse({"Consumer lag", "Produce latency", "Events"} & set(page.texts("h3")))
        self.assertIn("No record was acknowledged or read after the warm-up.", page.texts("note"))
        self.assertNotRegex((self.folder / "out.html").read_text(), r"\b(nan|inf)\b")

    def test_names_stay_text_and_secrets_and_folders_stay_out(self):
        self.write("<b>.properties", "ssl.keystore.password=hunter2\nclient.id=<i>\n")
        page = self.made_by("run", str(self.folder / "shop.cfg"),
                            *sets("producers.properties=<b>.properties"))
        self.assertEqual(page.texts("h1"), [HOSTILE.replace("\x1b", "␛")])
        self.assertEqual((len(page.all("script")), page.all("img")), (1, []))
        self.assertIn(["producer web", "client.id", "<i>"],
                      [row.texts("td")[:3] for row in page.all("tr")])
        text = (self.folder / "out.html").read_text()
        for absent in "hunter2", "\x1b", str(self.folder):
            self.assertNotIn(absent, text)

    def test_a_name_cannot_turn_the_text_after_it_round(self):
        screen = self.screen("run", *STEADY, *sets('name="a\u202eb"'), "--report", "out.html")
        self.assertIn("a\\u202eb", screen)
        self.assertNotIn("\u202e", (self.folder / "out.html").read_text())

    def test_measurements_are_joined_and_drawn_from_time_0(self):
        self.brokersim("run", "shop.cfg")
        self.write("grafana.csv", GRAFANA)
        page = self.made_by("report", "--measured", "grafana.csv")
        lines = page.figure("Messages in").lines()
        self.assertEqual([(round(time_s), round(value)) for time_s, value in lines["measured"]],
                         [(second, 30 + second) for second in range(0, 31, 5)])
        self.assertEqual(len(lines["simulated"]), 30)
        notes = page.all("measured")[0].texts("note")
        self.assertIn("The measurements go on to 55 s, past the run's end.", notes)
        self.assertTrue(any("measured 50 records/s, simulated" in note for note in notes))
        self.assertIn("measured", page.figure("Under-replicated partitions, peak").lines())

        self.write("bad.csv", GRAFANA.replace(",30,0", ",many,0"))
        self.assertIn("bad.csv:2:",
                      self.brokersim("report", "--measured", "bad.csv", status=2).stderr)
        self.assertIn("is an input", self.brokersim(
            "report", "--measured", "grafana.csv", "-o", "grafana.csv", "--force", status=2).stderr)


class ExperimentReportTest(ReportCase):
    def test_a_comparison_has_the_stored_changes_and_intervals(self):
        page = self.made_by(*COMMANDS["comparison"])
        self.assertEqual(page.row("linger.ms"), ["linger.ms", "producer web", "20", "100"])
        (before, after, change, high), = self.query(
            "SELECT baseline_mean, variant_mean, change, change_high FROM comparisons "
            "WHERE metric = 'produce_latency_p50_ms'")
        _, reading, *sides, amount, _ = page.row("Produce latency p50")
        self.assertEqual(reading, "worse")
        self.assertEqual(sides, [f"{float(f'{ms:.2g}'):g} ms" for ms in (before, after)])
        percents = amount.replace("%", "").split(" ± ")
        for shown, stored in zip(percents, (change, high - change), strict=True):
            self.assertTrue(math.isclose(float(shown), 100 * stored / before, rel_tol=0.06))
        self.assertRegex(self.verdict(page),
                         r"^B is worse than A(, with [\d.]+% less broker CPU)?$")
        self.assertEqual(list(page.figure("Consumer lag").lines()), ["A", "B"])
        self.assert_repeats(page)

    def test_runs_that_are_named_bring_the_seeds_that_they_share(self):
        whole = self.made_by(*COMMANDS["comparison"])
        page = self.made_by("report", "2", "5")
        self.assertEqual(page.row("Produce latency p50"), whole.row("Produce latency p50"))
        self.assertEqual(page.all("repeat")[0].texts("pre"), whole.all("repeat")[0].texts("pre"))
        self.assertIn("in run 2 (A), run 5 (B)", page.all("time")[0].texts("note")[0])
        self.assertEqual(self.json("report", "2", "5")["file"], "comparison-2-5.html")
        self.brokersim("run", "shop.cfg", *sets("linger.ms=50"))
        for words, reason in (["1-2"], "differ in their seeds"), (["1", "7"], "only one seed"):
            page = self.made_by("report", *words)
            self.assertEqual(self.verdict(page), "One seed cannot tell B from A")
            self.assertIn(reason, page.all("verdict")[0].texts("p")[-1])

    def test_a_large_change_within_noise_is_drawn_and_told_as_unsettled(self):
        self.brokersim("compare", "light.cfg", "light.cfg", "--replications", "2")
        self.query("UPDATE summary SET value = 6 * value "
                   "WHERE run_id = 4 AND metric = 'produce_latency_p50_ms'")
        page = self.made_by("report")
        self.assertEqual(self.verdict(page), "B is not clearly better or worse than A")
        self.assertIn("Unsettled 1 metric moved by over 25%", page.all("verdict")[0].texts("li")[1])
        interval, = page.all("changes")[0].all("interval")[1].all("line")[1:]
        self.assertEqual((interval.attributes["x1"], interval.attributes["x2"]), ("0%", "100%"))

    def test_a_front_is_not_drawn_against_what_is_0_wherever_a_point_holds(self):
        page = self.made_by("sweep", *STEADY, "--vary", "max.request.size=20000,1MiB",
                            "--minimize", "records_refused", "--minimize", "cpu_busy",
                            "--minimize", "produce_latency_p99_ms")
        self.assertEqual(page.all("front")[0].texts("h3"), ["Broker CPU"])

    def test_a_comparison_that_was_cut_short_uses_the_seeds_that_both_sides_have(self):
        self.brokersim(*COMMANDS["comparison"])
        self.query("DELETE FROM experiment_runs WHERE run_id = 6")
        self.assertEqual(self.made_by("report").row("A")[2], "runs 1-2")
        self.query("DELETE FROM experiment_runs WHERE variant = 'B'")
        self.assertIn("Load", self.made_by("report").texts("h2"))

    def test_a_sweep_has_its_goals_its_front_and_a_map_in_order(self):
        page = self.made_by(*COMMANDS["sweep"], "--minimize", "produce_requests_per_s",
                            "--minimize", "web.produce_latency_p50_ms[10s:15s]")
        front = {row.texts("td")[0] + " " + row.texts("td")[1] for row in page.all("strong")}
        self.assertEqual(front, {text for text, in self.query(
            "SELECT value_1 || ' ' || value_2 FROM sweep_points JOIN conclusions USING (point)")})
        requests = page.all("heat")[1]
        self.assertEqual([row.texts("th")[0] for row in requests.all("tr")[2:]], ["5", "20", "50"])
        (stored,), = self.query("SELECT produce_requests_per_s FROM sweep_points "
                                "WHERE value_1 = 50 AND value_2 = 'all'")
        self.assertEqual(requests.texts("td")[-1], f"{stored:.2g} requests/s")
        self.assertIn("web.produce_latency_p50_ms[10s:15s]", page.all("curves")[0].texts("h3"))
        self.assertEqual(len(page.all("front")[0].all("dots")[1].all("circle")), len(front))
        self.assertIn("not a search", self.brokersim("report", "--measured", "x", status=2).stderr)
        self.assert_repeats(page)

    def test_capacity_gives_the_limit_of_the_screen(self):
        screen = self.screen(*COMMANDS["capacity"], "--report", "out.html")
        page = read_report(self.folder / "out.html")
        _, megabytes, _, records, _ = self.verdict(page).split()
        self.assertIn(f"{records[1:]} records/s ({megabytes} MB/s)", screen)
        self.assertIn(f": {page.all('verdict')[0].texts('li')[0].split()[1]} times the", screen)
        self.assertEqual(page.texts("flag"), ["▲ Bottleneck: broker-1"])
        self.assertIn("limit", page.figure("Latency").texts("mark-label"))
        self.assert_repeats(page)

    def test_a_tuning_sets_the_best_against_what_was_given(self):
        page = self.made_by(*COMMANDS["tuning"])
        self.assertEqual(self.verdict(page), "Better settings were found")
        self.assertEqual(page.row("linger.ms")[2:], ["20", "0"])
        self.assertEqual([row.texts("td")[:2] for row in page.all("points")[0].all("tr")[1:]],
                         [[ms, size] for ms in ("0", "20", "50") for size in ("32KiB", "1MiB")])
        self.assertLessEqual({"Curves", "Heat maps", "Pareto front"}, set(page.texts("h2")))
        self.assert_repeats(page)
        page = self.made_by(*COMMANDS["tuning"], "--require", "cpu_busy < 0", status=3)
        self.assertEqual(self.verdict(page), "No candidate was confirmed to hold")

    def test_what_an_older_release_did_not_store_is_said_to_be_missing(self):
        for kind in "run", "sweep", "tuning":
            self.brokersim(*COMMANDS[kind])
        for table in "percentiles", "searches", "goals":
            self.query(f"DROP TABLE {table}")
        curve, = self.made_by("report", "1").figure("End to end").all("dots")
        self.assertEqual(len(curve.all("circle")), 3)
        for number, verdict in ("2", "Every point holds"), ("3", "Better settings were found"):
            page = self.made_by("report", "experiment", number)
            self.assertEqual(self.verdict(page), verdict)
            self.assertIn("does not hold the command", page.all("repeat")[0].texts("p")[0])


class ReportUsageTest(ReportCase):
    def test_it_takes_the_last_thing_that_was_asked_for(self):
        self.assertIn("there are no runs", self.brokersim("report", status=2).stderr)
        self.brokersim(*COMMANDS["sweep"])
        self.brokersim("explain", *STEADY)
        self.query("UPDATE searches SET finished_at = '2001'")
        self.query("UPDATE experiments SET created_at = '2002'")
        self.assertEqual(self.json("report"), {"kind": "run", "file": "run-7.html"})
        self.brokersim(*COMMANDS["sweep"])
        self.assertEqual(self.json("report"), {"kind": "sweep", "file": "sweep-1.html"})
        self.assertIn("--force", self.brokersim("report", status=2).stderr)
        for words in ["99"], ["shop.cfg"], ["experiment", "99"], ["experiment"], ["3-1"]:
            self.assertIn("`brokersim runs", self.brokersim("report", *words, status=2).stderr)

    def test_a_file_that_cannot_be_written_is_refused_before_simulating(self):
        self.write("old.html", "kept")
        for words in COMMANDS.values():
            self.assertIn("give --report another name, or add --force",
                          self.brokersim(*words, "--report", "old.html", status=2).stderr)
        for path in ("no/new.html", "old.html/new.html", ".", "", "crash.cfg", "light.cfg",
                     "./brokersim.db"):
            self.brokersim("run", "crash.cfg", "--report", path, "--force", status=2)
        self.brokersim(*COMMANDS["tuning"], "--report", "new.cfg", "-o", "new.cfg", status=2)
        self.assertFalse(self.database.exists())
        self.assertEqual((self.folder / "old.html").read_text(), "kept")
