"""Deleting runs, and what refers to them."""
import shutil

from harness import sets
from stored import StoredCase

COMPARE = ("compare", "1", "--set", "linger.ms=5", "--replications", "2")


class DeleteTest(StoredCase):
    def setUp(self):
        super().setUp()
        self.write("small.cfg", 'extends = "brief.cfg"; tick = "1s";')

    def count(self, table):
        return self.query(f"SELECT count(*) FROM {table}")[0][0]

    def test_only_the_named_runs_go_and_their_space_comes_back(self):
        self.brokersim("run", "brief.cfg", "--replications", "5")
        before, size = self.sound_runs(), self.database.stat().st_size
        freed = self.json("delete", "2-3", "5")["freed_bytes"]
        self.assert_holds({number: before[number] for number in (1, 4)})
        self.assertAlmostEqual(size - self.database.stat().st_size, freed, delta=0.03 * freed)
        self.assertGreater(freed, size / 3)
        self.brokersim("run", "small.cfg")
        self.assertEqual(self.ids(), [1, 4, 6])
        self.assertIn("Deleted runs 1, 4, 6, and experiments 1-2.", self.screen("delete", "1-6"))

    def test_a_mistake_deletes_nothing_and_creates_no_file(self):
        self.assertIn("no runs", self.brokersim("delete", "1", status=2).stderr)
        self.assertFalse(self.database.exists())
        self.brokersim("run", "small.cfg", "--replications", "2")
        for words, hint in {"": "RUN", "1 3": "no run 3", "1-20": "no run 20", "all": "not a run",
                            "experiment": "number", "experiment 1 2": "one experiment",
                            "experiment 2": "no experiment 2"}.items():
            self.assertIn(hint, self.brokersim("delete", *words.split(), status=2).stderr)
        self.assertEqual(self.ids(), [1, 2])

    def test_a_comparison_goes_only_as_a_whole(self):
        self.brokersim("run", "small.cfg")
        self.brokersim(*COMPARE)
        shutil.copy(self.database, self.folder / "both.db")
        for words in ("1", "3", "2-4"):
            refusal = self.brokersim("delete", words, status=2).stderr
            self.assertIn("experiment 2 (compare)", refusal)
        for words, left in {"experiment 2": [1], "3 --force": [1], "1 --force": [],
                            "1-4": []}.items():
            self.restore("both.db")
            self.brokersim("delete", *words.split())
            self.assertEqual((sorted(self.sound_runs()), self.ids("experiment")), (left, left))
            self.assertEqual(self.count("comparisons"), 0)

    def test_a_run_that_another_experiment_uses_passes_to_it(self):
        self.brokersim("run", "small.cfg")
        self.brokersim(*COMPARE)
        before = self.sound_runs()
        self.assertEqual(self.json("delete", "experiment", "1")["kept_runs"], 1)
        self.assert_holds(before)
        self.brokersim("report", "experiment", "2")
        self.assertEqual(self.json("delete", "experiment", "2")["run_ids"], [1, 2, 3, 4])

    def test_a_sweep_loses_its_conclusions_and_makes_only_that_run_again(self):
        sweep = ("sweep", "light.cfg", "--vary", "linger.ms=0,5,20")
        self.brokersim(*sweep)
        before, conclusions = self.sound_runs(), self.count("conclusions")
        self.brokersim("delete", "2")
        self.assertEqual([self.count(table) for table in ("points", "point_values", "conclusions")],
                         [2, 2, 0])
        self.brokersim("report")
        self.assertEqual(self.json(*sweep)["reused_runs"], 2)
        self.assert_holds({1: before[1], 3: before[3], 4: before[2]})
        self.assertEqual(self.count("conclusions"), conclusions)
        self.assertGreater(conclusions, 0)

    def test_advice_keeps_to_its_runs_through_a_merge_and_goes_with_them(self):
        self.brokersim("explain", "small.cfg", *sets("rate=200"), "--replications", "2", "--db",
                       "other.db", "--require", "produce_latency_p99_ms < 15", status=3)
        self.brokersim("run", "small.cfg", "--replications", "4")
        self.brokersim("merge", "other.db")
        (rerun, command), *_ = self.query(
            "SELECT rerun_id, command FROM advice JOIN runs ON rerun_id = runs.run_id "
            "JOIN experiments e ON e.experiment_id = runs.experiment_id")
        self.assertEqual(command, "advice")
        advice = self.count("advice")
        self.brokersim("delete", str(rerun))
        self.assertNotIn(rerun, self.sound_runs())
        self.assertEqual(self.count("advice"), advice)
        self.brokersim("delete", "5")
        self.assertNotIn(5, self.sound_runs())
        self.assertEqual((self.count("advice"), self.count("advice_prices")), (0, 0))

    def test_a_merge_brings_back_only_what_was_deleted(self):
        self.brokersim("run", "small.cfg", "--replications", "3", "--db", "other.db")
        self.brokersim("merge", "other.db")
        before = self.sound_runs()
        self.brokersim("delete", "2")
        self.brokersim("merge", "other.db")
        self.assert_holds({1: before[1], 3: before[3], 4: before[2]})
        self.assertEqual(self.ids("experiment"), [1])

    def test_a_users_own_table_is_left_alone(self):
        self.brokersim("run", "small.cfg")
        self.query("CREATE TABLE mine AS SELECT run_id, verdict FROM runs")
        self.brokersim("delete", "1")
        self.assertEqual((self.count("runs"), self.count("mine")), (0, 1))
