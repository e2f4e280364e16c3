from harness import LIGHT, CommandTest, sets


class RunTest(CommandTest):
    def test_printed_numbers_are_those_in_the_database(self):
        screen = self.screen("run", "crash.cfg")
        stored = self.cluster(1)
        for stage in ("offered", "produced", "consumed"):
            records, megabytes = self.cells_after(stage, screen)[:2]
            self.assert_printed(records, stored[f"{stage}_records_per_s"], 3)
            self.assert_printed(megabytes, stored[f"{stage}_bytes_per_s"] / 1e6, 3)
        for label, prefix in (("produce ", "produce"), ("end to end", "e2e")):
            cells = self.cells_after(label, screen)
            for i, statistic in enumerate(("avg", "p50", "p99", "p999", "max")):
                self.assert_printed(cells[i], stored[f"{prefix}_latency_{statistic}_ms"], 2)
        for count in ("offered", "acked", "failed", "refused", "pending", "reprocessed"):
            self.assertIn(f"{stored[f'records_{count}']:,.0f} {count}", " ".join(screen.split()))
        self.assert_printed(self.cells_after("Lag", screen)[0], stored["lag_max_records"], 2)
        self.assertIn("billing-2", self.cells_after("Timeline", screen))

    def test_json_holds_the_stored_summary(self):
        run, = self.json("run", "light.cfg", "--seed", "7")["runs"]
        self.assertEqual((run["run_id"], run["seed"], run["verdict"]), (1, 7, "healthy"))
        self.assertEqual(run["summary"], {name: value and float(f"{value:.15g}")
                                          for name, value in self.cluster(1).items()})

    def test_results_do_not_depend_on_the_tick(self):
        for tick in ("1s", "130ms", "7s"):
            self.brokersim("run", "crash.cfg", *sets(f"tick={tick}"))
        self.assertEqual(self.summary(1), self.summary(2))
        self.assertEqual(self.summary(1), self.summary(3))

    def test_results_and_ids_do_not_depend_on_jobs(self):
        outputs = [self.json("run", "light.cfg", "--replications", "4", "--jobs", jobs,
                             "--db", f"{jobs}.db") for jobs in ("1", "3")]
        self.assertEqual(outputs[0], outputs[1])
        self.assertEqual([(run["run_id"], run["seed"]) for run in outputs[0]["runs"]],
                         [(1, 1), (2, 2), (3, 3), (4, 4)])

    def test_a_replication_runs_again_from_its_stored_text(self):
        self.assertIn("Over 2 seeds", self.screen("run", "crash.cfg", "--replications", "2"))
        self.assertEqual(self.query("SELECT value FROM settings WHERE name = 'seed'"),
                         [("1",), ("2",)])
        self.write("again.cfg", self.query("SELECT scenario FROM runs WHERE run_id = 2")[0][0])
        self.brokersim("run", "again.cfg")
        self.assertEqual(self.summary(3), self.summary(2))
        self.assertNotEqual(self.summary(3), self.summary(1))

    def test_a_missed_requirement_exits_3_and_keeps_the_run(self):
        self.assertIn("met:", self.screen("run", "light.cfg", "--require", "records_lost == 0"))
        missed = ("run", "light.cfg", "--require", "produce_latency_p99_ms < 1")
        self.assertIn("MISSED:", self.screen(*missed, status=3))
        quiet = self.brokersim(*missed, "--quiet", status=3)
        self.assertEqual(quiet.stdout, "")
        self.assertIn("produce_latency_p99_ms < 1", quiet.stderr)
        self.assertEqual(self.query("SELECT count(*) FROM runs WHERE status = 'done'"), [(3,)])

    def test_a_percentile_that_leaves_refused_records_out_meets_no_requirement(self):
        self.write("big.cfg", 'extends = "light.cfg"; producers = { name = "big"; '
                              'topic = "orders"; rate = 20; record_size = "2MiB"; };')
        words = ("run", "big.cfg", "--require", "produce_latency_p99_ms < 1000",
                 "--require", "produce_latency_p50_ms < 1000")
        self.assertEqual([each["status"] for each in self.json(*words, status=3)["requirements"]],
                         ["unreliable", "met"])
        _, p50, p99, *_ = self.cells_after("produce ", self.screen(*words, status=3))
        self.assertEqual((p50.endswith("*"), p99.endswith("*")), (False, True))

    def test_settings_without_effect_are_noted_on_standard_error(self):
        words = ("run", "light.cfg", *sets("log.cleaner.io.buffer.size=2"))
        self.assertIn("log.cleaner.io.buffer.size", self.brokersim(*words).stderr)
        self.assertEqual(self.brokersim(*words, "--quiet").stderr, "")
        self.assertEqual(self.query("SELECT DISTINCT source, status FROM settings "
                                    "WHERE name = 'log.cleaner.io.buffer.size'"),
                         [("--set", "not modelled")])

    def test_a_name_stays_text(self):
        name = "Zoë'); DROP TABLE runs; \x1b[2J\"%s" + "long" * 30
        escaped = name.replace('"', '\\"').replace("\x1b", "\\x1b")
        self.write("odd.cfg", LIGHT.replace('"light"', f'"{escaped}"'))
        for words in (("run", "odd.cfg"), ("check", "odd.cfg"), ("runs",),
                      ("compare", "odd.cfg", "1", "--replications", "1")):
            self.assertIn("\\x1b[2J", self.screen(*words))
        self.assertEqual(self.json("runs")["runs"][0]["name"], name)
        self.assertEqual(self.query("SELECT DISTINCT name FROM runs"), [(name,)])
