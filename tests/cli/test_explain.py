import re

import planted
from harness import ROOT, CommandTest, section, sets

PAGE = (ROOT / "docs/explain.md").read_text()
SLOW = sets("processing_time=14ms")


class ExplainCase(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("shop.cfg", planted.BASE)

    def explain(self, *assignments):
        return self.json("explain", "shop.cfg", *sets(*assignments))


class PlantedTest(ExplainCase):
    def test_healthy_scenarios_raise_no_alarm(self):
        for name, assignments in planted.HEALTHY.items():
            with self.subTest(name):
                found = self.explain(*assignments)
                self.assertEqual((found["verdict"], found["findings"], found["advice"]),
                                 ("healthy", [], []))

    def test_each_fault_comes_first_and_its_advice_holds_with_a_new_seed(self):
        faults = planted.FAULTS | planted.LATER_FAULTS | planted.FLEET_FAULTS
        for name, (code, *assignments) in faults.items():
            with self.subTest(name):
                base = planted.FLEET if name in planted.FLEET_FAULTS else planted.BASE
                self.write("shop.cfg", base + planted.LINK * ("links" in assignments[0]))
                found = self.explain(*assignments)
                self.assertEqual(found["findings"][0]["code"], code, found["findings"])
                screen = self.screen("explain")
                self.assertLessEqual(screen.count("\n"), 24, screen)
                best = found["advice"][0]
                self.assertIn(" ".join(found["findings"][0]["message"].split()),
                              section("Verdict", screen))
                self.assertIn(best["summary"], section("Try", screen))
                run, = self.json("run", "shop.cfg", "--seed", "77",
                                 *sets(*assignments, *best["sets"]))["runs"]
                left = {(each["code"], each["severity"]) for each in run["findings"]}
                self.assertNotIn((code, found["findings"][0]["severity"]), left, best)


class ExplainTest(ExplainCase):
    def test_the_default_is_the_last_run_that_was_asked_for(self):
        self.assertIn("has no run to explain", self.brokersim("explain", status=2).stderr)
        self.assertFalse(self.database.exists())
        self.brokersim("run", "shop.cfg")
        self.brokersim("run", "shop.cfg", *SLOW)
        self.brokersim("sweep", "shop.cfg", "--vary", "linger.ms=40,60")
        first = self.json("explain")
        self.assertEqual((first["run_id"], first["verdict"]), (2, "overloaded"))
        runs = self.query("SELECT count(*) FROM runs")
        self.assertEqual(self.json("explain", "--jobs", "2"), first)
        self.assertEqual(self.query("SELECT count(*) FROM runs"), runs)
        self.assertEqual(self.json("explain", "1")["verdict"], "healthy")
        self.assertEqual(self.json("explain", "2", "--set", "workers=4")["verdict"], "healthy")

    def test_bad_input_is_refused(self):
        for words, cause in ((["9"], "no run 9"), (["none.cfg"], "none.cfg"),
                             (["shop.cfg", "--replications", "1"], "2 or more"),
                             (["shop.cfg", "--set", "lingr.ms=1"], "linger.ms")):
            self.assertIn(cause, self.brokersim("explain", *words, status=2).stderr)

    def test_the_screen_adds_up_and_its_advice_can_be_pasted(self):
        screen = self.screen("explain", "shop.cfg", *SLOW)
        rows = [[0 if cell == "-" else float(cell.strip("*").replace(",", ""))
                 for cell in line.split()[-4:]]
                for line in screen.splitlines() if re.match(r"  [a-z]", line)]
        for column, total in enumerate(rows[-1]):
            self.assertAlmostEqual(sum(row[column] for row in rows[:-1]), total)
        self.assert_printed(f"{rows[-1][0]:g}", self.query(
            "SELECT average_ms FROM breakdowns WHERE path = 'produce' AND scope = 'cluster'")[0][0])
        advice = re.findall(r"--set \S+", section("Try", screen))[0].split()
        self.assertIn("HEALTHY", self.screen("run", "shop.cfg", *SLOW, *advice))

    def test_the_database_holds_all_that_is_shown(self):
        found = self.explain("processing_time=14ms", "disks.capacity=1TB")
        for each in found["breakdowns"]:
            (stored,), = self.query("SELECT sum(slowest_ms) FROM stages WHERE path = ? "
                                    "AND entity = ?", each["path"], each["entity"])
            self.assertAlmostEqual(stored, each["slowest_ms"], delta=1e-6 * stored)
        best = found["advice"][0]
        self.assertEqual(self.query("SELECT sets, finding_rank FROM advice WHERE rank = 1"),
                         [("\n".join(best["sets"]), 1)])
        self.assertIn(("count", "6"), self.query(
            "SELECT name, value FROM settings WHERE run_id = ? AND scope = 'group'",
            best["rerun_id"]))
        forecasts = dict(self.query("SELECT kind, value FROM forecasts"))
        self.assertEqual(forecasts["downtime_s"], 7 * 86400)
        self.assertAlmostEqual(forecasts["disk_peak_share"], (7 * 86400 * 202e3 + 6.4e9) / 1e12,
                               delta=0.005)
        for query in re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL):
            self.assertTrue(self.query(query), query)
        names = [*found, *best, *found["breakdowns"][0], *found["forecasts"][0],
                 *(stage["stage"] for stage in found["breakdowns"][0]["stages"])]
        self.assertEqual([name for name in names if f"`{name}`" not in PAGE], [])

    def test_a_missed_requirement_gets_advice_from_its_longest_stage(self):
        found = self.json("explain", "shop.cfg", "--require", "web.produce_latency_p99_ms < 20",
                          status=3)
        best = found["advice"][0]
        self.assertEqual((best["code"], best["sets"]), ("requirement", ["producers.linger.ms=5"]))
        self.assertLess(best["value_after"], 20)
        self.assertIn("produce_requests_per_s", [price["metric"] for price in best["prices"]])

    def test_a_longer_timeout_only_delays_the_errors(self):
        found = self.explain("producers.nic=100kB/s", "producers.request.timeout.ms=4000",
                             "delivery.timeout.ms=6000")
        self.assertIn(("Use longer timeouts", "only delays the errors"),
                      [(each["summary"], each["status"]) for each in found["dropped"]])
        self.assertNotIn("Use longer timeouts", [each["summary"] for each in found["advice"]])
        self.assertIn("only delays the errors", section("Tried too", self.screen("explain")))

    def test_failed_sends_show_where_their_time_went_and_for_which_broker(self):
        found = self.explain(*planted.KEYED, "acks=1", "producers.request.timeout.ms=1000",
                             "delivery.timeout.ms=3000",
                             "events={ at = 6s; action = pause; broker = 2; }")
        (failed_ms, records), = self.query("SELECT average_ms, records FROM breakdowns "
                                           "WHERE path = 'failed' AND scope = 'cluster'")
        self.assertAlmostEqual(records, found["summary"]["records_failed"])
        # The timeout runs from a batch's first record, and 16 join it at 200/6 a second.
        self.assertAlmostEqual(failed_ms, 3000 - 15 / 2 * 30, delta=100)
        screen = self.screen("explain")
        self.assertEqual(self.cells_after("Time in ms", screen)[-1], "failed")
        self.assert_printed(self.cells_after("mean in all", screen)[-1], failed_ms, 3)
        self.assertIn("100% of them for broker-2", section("Sends", screen))

    def test_what_does_not_fit_the_screen_is_counted_and_all_shows_it(self):
        found = self.explain("producers.nic=100kB/s", "producers.request.timeout.ms=4000",
                             "delivery.timeout.ms=6000", "processing_time=30ms")
        short, whole = self.screen("explain"), self.screen("explain", "--all")
        messages = [each["message"] for each in found["findings"]]
        left_out = sum(each not in section("Verdict", short) for each in messages)
        self.assertIn(f"{left_out} findings", section("With --all", short))
        self.assertEqual([each for each in messages if each not in section("Verdict", whole)], [])
        self.assertNotIn("With --all", whole)

    def test_a_finding_rounds_as_the_tables_do(self):
        found = self.explain("backlog=12345", "rate=10", "processing_time=5ms")
        unread = found["summary"]["unread_end_records"]
        self.assert_printed(re.findall(r"backlog: (\S+)", found["findings"][0]["message"])[0],
                            unread, 2)

    def test_a_slow_leader_is_named_as_holding_the_buffer(self):
        screen = self.screen("explain", "shop.cfg", *sets(
            *planted.KEYED, "acks=1", "buffer.memory=512KiB",
            "events={ at = 6s; action = slow; broker = 2; resource = cpu; factor = 10000; }"))
        self.assertRegex(section("Buffer", screen), r"for broker-2 held [89]\d")

    def test_what_weakens_durability_says_so_and_comes_last(self):
        safe, *_, unsafe = self.explain("replica.fetch.min.bytes=1000000")["advice"]
        self.assertEqual((safe["weakens_durability"], unsafe["weakens_durability"]), (False, True))
        self.assertIn("WEAKER DURABILITY", section("Try", self.screen("explain", "--all")))

    def test_a_price_in_dollars(self):
        best = self.explain("disks.throughput=150kB/s", "disks.price_per_month=10",
                            "disks.price_per_gib_month=0", "disks.capacity=1TB")["advice"][0]
        self.assertEqual(best["sets"], ["brokers.disks.count=3"])
        self.assertEqual([(price["value_before"], price["value_after"])
                          for price in best["prices"] if "storage" in price["metric"]], [(30, 90)])

    def test_advice_names_its_entry_among_several(self):
        self.write("two.cfg", 'extends = "shop.cfg"; topics = { name = "log"; count = 2; '
                   'max_message_bytes = 500; }; producers = { name = "app"; topic = "log-1"; '
                   'rate = 20; record_size = 1000; };')
        self.assertEqual(self.json("explain", "two.cfg")["advice"][0]["sets"],
                         ["topics.log.max.message.bytes=16384"])

    def test_a_replay_says_how_long_it_takes_and_what_writers_feel(self):
        found = self.explain("history=1h", "memory=256MiB", "heap=128MiB", "processing_time=0",
                             "disks.throughput=3MB/s", "num.network.threads=1",
                             "events={ at = 8s; action = rewind; group = billing; by = 1h; }")
        messages = {each["code"]: each["message"] for each in found["findings"]}
        self.assertRegex(messages["cold_reads"], r"produce p99 is .*, against 5\d ms")
        self.assertRegex(messages["catching_up"], r"needs about .* more")
