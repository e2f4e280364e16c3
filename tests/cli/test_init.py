import shutil

from harness import ROOT, CommandTest


class InitTest(CommandTest):
    def test_the_starter_runs_and_meets_its_requirements(self):
        self.assertIn("brokersim run 'starter.cfg'", self.screen("init"))
        self.brokersim("run", "starter.cfg", "--set", "duration=20s")
        self.assertAlmostEqual(self.cluster(1)["consumed_records_per_s"], 5000, delta=150)

    def test_each_shipped_example_is_listed_and_comes_with_what_it_extends(self):
        shipped = {path.stem: path for path in (ROOT / "scenarios").rglob("*.cfg")}
        self.assertCountEqual([row["name"] for row in self.json("init", "--all")], shipped)
        self.assertIn("broker-crash", self.screen("init", "--all"))
        for name, path in shipped.items():
            with self.subTest(name):
                (self.folder / "new").mkdir()
                self.brokersim("init", name, "-o", "new/mine.cfg")
                self.assertEqual((self.folder / "new/mine.cfg").read_bytes(), path.read_bytes())
                self.brokersim("check", "new/mine.cfg")
                shutil.rmtree(self.folder / "new")

    def test_examples_share_the_file_that_they_extend(self):
        self.assertEqual(self.json("init", "backlog.cfg")["written"], ["backlog.cfg", "orders.cfg"])
        self.assertEqual(self.json("init", "Replay")["written"], ["replay.cfg"])

    def test_nothing_is_replaced_unasked(self):
        self.write("orders.cfg", "mine")
        self.assertIn("--force", self.brokersim("init", "orders", status=2).stderr)
        self.assertIn("extends orders.cfg", self.brokersim("init", "backlog", status=2).stderr)
        self.brokersim("init", "backlog", "-o", "orders.cfg", "--force", status=2)
        self.assertFalse((self.folder / "backlog.cfg").exists())
        self.assertEqual((self.folder / "orders.cfg").read_text(), "mine")
        self.brokersim("init", "orders", "--force")
        self.brokersim("check", "orders.cfg")

    def test_a_mistyped_example_gets_the_nearest(self):
        refusal = self.brokersim("init", "brokercrash", status=2).stderr
        self.assertIn("nearest is broker-crash", refusal)
