from harness import CommandTest, sets


def readings(comparison, variant="B"):
    return {row["metric"]: row["reading"] for row in comparison["comparisons"]
            if row["variant"] == variant}


def run_ids(comparison):
    return [[run["run_id"] for run in variant["runs"]] for variant in comparison["variants"]]


class CompareTest(CommandTest):
    def test_a_scenario_against_itself_claims_nothing(self):
        comparison = self.json("compare", "light.cfg", "light.cfg")
        self.assertEqual(set(readings(comparison).values()), {"same"})
        self.assertEqual(comparison["variants"][1]["differences"], [])
        self.assertEqual(self.query("SELECT run_id, variant, replication, seed FROM runs"),
                         [(i + 1, "AB"[i // 5], i % 5 + 1, i % 5 + 1) for i in range(10)])

    def test_set_makes_the_second_side(self):
        screen = self.screen("compare", "light.cfg", *sets("linger.ms=100"))
        self.assertEqual(self.cells_after("producer web: linger.ms", screen), ["20", "100"])
        rows = self.query("SELECT metric, baseline_mean, variant_mean, reading FROM comparisons")
        for metric, before, after, reading in rows:
            cells = self.cells_after(metric, screen)
            digits = {"produced": 3, "consumed": 3, "records": 0}.get(metric.split("_")[0], 2)
            self.assert_printed(cells[0], before, digits)
            self.assert_printed(cells[1], after, digits)
            self.assertTrue(" ".join(cells).endswith(reading))
        stored = {row[0]: row[1:] for row in rows}
        self.assertEqual(stored["produce_latency_p50_ms"][2], "worse")
        self.assertEqual(stored["produce_requests_per_s"][2], "lower")
        self.assertAlmostEqual(stored["e2e_latency_p99_ms"][1],
                               sum(self.cluster(i)["e2e_latency_p99_ms"] for i in range(6, 11)) / 5)

    def test_with_several_files_set_changes_them_all_and_seeds_are_shared(self):
        self.write("other.cfg", 'extends = "light.cfg"; seed = 40;')
        comparison = self.json("compare", "light.cfg", "other.cfg", "crash.cfg",
                               "--replications", "2", *sets("linger.ms=50"))
        self.assertEqual(self.query("SELECT DISTINCT value FROM settings WHERE name = 'linger.ms'"),
                         [("50",)])
        self.assertEqual(set(readings(comparison, "B").values()), {"same"})
        self.assertEqual([variant["verdict"] for variant in comparison["variants"]],
                         ["healthy", "healthy", "recovered"])

    def test_stored_runs_are_reused_and_the_missing_seeds_simulated(self):
        self.brokersim("run", "light.cfg")
        self.brokersim("run", "light.cfg", *sets("acks=1"))
        from_files = self.json("compare", "light.cfg", *sets("acks=1"), "--replications", "3",
                               "--db", "other.db")
        (self.folder / "light.cfg").unlink()
        for _ in range(2):
            stored = self.json("compare", "1", "2", "--replications", "3")
            self.assertEqual(run_ids(stored), [[1, 3, 4], [2, 5, 6]])
            self.assertEqual(stored["comparisons"], from_files["comparisons"])
        self.assertIn("acks", [each["name"] for each in stored["variants"][1]["differences"]])

    def test_runs_of_another_version_are_not_mixed_in(self):
        self.brokersim("run", "light.cfg")
        self.query("UPDATE runs SET version = '0.0.1'")
        done = self.brokersim("compare", "1", *sets("acks=1"), "--replications", "1")
        self.assertIn("0.0.1", done.stderr)
        self.assertEqual(self.query("SELECT run_id FROM experiment_runs WHERE experiment_id = 2"),
                         [(2,), (3,)])

    def test_one_seed_claims_nothing(self):
        comparison = self.json("compare", "light.cfg", *sets("linger.ms=100"),
                               "--replications", "1")
        self.assertEqual(set(readings(comparison).values()), {"same", "one seed"})

    def test_a_requirement_missed_by_one_side_exits_3(self):
        comparison = self.json("compare", "light.cfg", *sets("linger.ms=500"), "--replications",
                               "1", "--require", "produce_latency_p99_ms < 100", status=3)
        self.assertEqual([side["requirements"][0]["status"] for side in comparison["variants"]],
                         ["met", "missed"])
