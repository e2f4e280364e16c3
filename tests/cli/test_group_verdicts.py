"""What a troubled group is told: the cause, and nothing that would send its owner elsewhere."""
import re

from harness import ROOT, IncidentCase, sets
from test_group_incidents import HOT, IDLE_MEMBER, LOOP, SCALED, SMALL_QUEUE, SPIRAL

PLAIN = """
duration = "2m";
topics = { name = t; partitions = 6; replication_factor = 3; };
producers = { name = p; rate = 600; keys = uniform; linger.ms = 20; };
consumers = { name = g; count = 3; processing_time = "1ms"; };
"""
PIPELINE = """
duration = "2m";
topics = ({ name = t; partitions = 6; }, { name = b; partitions = 6; });
producers = ({ name = p; topic = t; rate = 600; keys = uniform; linger.ms = 20; },
             { name = g; linger.ms = 100; });
consumers = ({ name = g; topics = [t]; count = 3; processing_time = "1ms"; forward_to = b; },
             { name = h; topics = [b]; isolation.level = read_committed; });
"""
CRASH = "events = { at = 30s; action = crash; consumer = g-1; for = 5s; };"
SET_PROCESSING = "events = { at = 30s; action = set; group = g; values.processing_time = %s; };"


class GroupVerdictTest(IncidentCase):
    def found(self, text, *assignments):
        return self.play(text, *assignments)[1]

    def shown(self, *assignments):
        return " ".join(self.screen("run", "incident.cfg", *sets(*assignments)).split())

    def needed(self, text, group, *assignments):
        self.write("checked.cfg", text)
        return sum(row["needed"] for row
                   in self.json("check", "checked.cfg", *sets(*assignments))["arithmetic"]
                   if (row["entity"], row["resource"]) == (group, "processing"))

    def test_an_open_rebalance_is_the_one_finding(self):
        for text, duration, age in ((IDLE_MEMBER % "1h", "20m", "19 min"),
                                    (PLAIN + CRASH, "70s", "35 s")):
            found = self.found(text, f"duration={duration}")
            self.assertEqual(list(found), ["rebalance_unfinished"])
            self.assertRegex(found["rebalance_unfinished"], f"for {age}, .* waits for g-1")
        shown = self.shown("duration=70s")
        self.assertIn("0 rebalances, and one under way", shown)
        self.assertIn("g's rebalance still waits for g-1", shown)

    def test_a_rebalance_that_has_just_begun_is_no_trouble(self):
        scale = "events = { at = 119s; action = scale; group = g; count = 4; };"
        self.assertEqual(self.found(PLAIN + scale), {})

    def test_an_autoscaler_is_unsettled_only_if_it_reverses_of_itself(self):
        code = "autoscaler_unsettled"
        self.assertIn("between 4 and 12 members", self.found(SPIRAL)[code])
        self.assertNotIn(code, self.found(SPIRAL, "events.event-1.max=4"))
        surges = SCALED + """events = (
            { at = 30s; action = autoscale; group = g; lag = 100; min = 3; max = 6;
              cooldown = 5s; },
            { at = 40s; action = set; producer = producer; for = 20s; every = 90s;
              values.rate = 3000; });"""
        self.assertNotIn(code, self.found(surges, "revoke_time=0s", "duration=6m"))
        self.assertGreater(len(self.latest("detail", "events", "AND kind = 'scale'")), 6)

    def test_a_prefetch_cap_is_named_beside_the_measured_load(self):
        for setting, more in (("queued.max.messages.kbytes = 25", ()),
                              ("queued.min.messages = 20",
                               ("queued.min.messages=20", "queued.max.messages.kbytes=9999"))):
            summary, found = self.play(SMALL_QUEUE, "rate=2000", *more)
            self.assertRegex(found["lag_growing"], f"{summary['poll_loop_busy']:.1%} busy: .*"
                                                   f"{setting}, .*fetch.queue.backoff.ms of 1 s")

    def test_workers_go_by_their_name(self):
        busy = ("workers=10", "processing_time=45ms")
        self.assertIn("workers at", self.found(PLAIN, *busy)["little_headroom"])
        self.assertIn("Busiest g workers", self.shown(*busy))

    def test_a_group_is_judged_on_what_is_forwarded_to_it(self):
        slow = "consumers.h.processing_time=2.5ms"
        stop = "events = { at = 30s; action = stop; group = g; };"
        for text, more, overloaded in (
                (PIPELINE, (), ["h"]), (PIPELINE + stop, (), []),
                (PIPELINE, ("consumers.g.processing_time=10ms",), ["g"]),
                (PIPELINE, ("consumers.g.commit=sync", "consumers.g.max.poll.records=1",
                            "rtt=10ms"), [])):
            self.play(text, slow, *more)
            self.assertEqual([entity for entity, code in self.latest("entity, code", "findings")
                              if code == "slow_consumers" and (entity == "h" or overloaded)],
                             overloaded)
        self.assertAlmostEqual(self.needed(PIPELINE, "h", slow, "consumers.g.processing_time=10ms"),
                               300 * 0.0025)

    def test_check_counts_a_processing_time_that_is_set_and_lasts(self):
        self.assertAlmostEqual(self.needed(PLAIN + SET_PROCESSING % "10ms", "g"), 6)
        self.assertAlmostEqual(self.needed(PLAIN + SET_PROCESSING % "10ms; for = 30s", "g"), 6)
        self.assertAlmostEqual(self.needed(PLAIN + SET_PROCESSING % "1h; for = 1s", "g"), 0.6)

    def test_work_that_outlasts_the_interval_does_not_ask_for_members(self):
        for cause, *settings in (("slow record", "slow_record_every=1000", "slow_record_time=20s",
                                  "max.poll.interval.ms=10000"), ("poll_time", "poll_time=6m")):
            code, message = next(iter(self.found(PLAIN, *settings).items()))
            self.assertEqual(code, "rebalance_loop")
            self.assertIn(f"{cause}, so neither more members nor smaller polls", message)

    def test_a_loop_is_found_early_and_its_advice_ends_it(self):
        for settings in (["duration=2m"], ["max.poll.interval.ms=29901"], ["poll_time=5s"],
                         ["max.poll.interval.ms=29901", "max.poll.records=299"]):
            found = self.found(LOOP, *settings)
            self.assertLessEqual(set(found),
                                 {"rebalance_loop", "not_committing", "records_reprocessed"})
            fitting, = re.findall(r"more than max.poll.interval.ms allows. At most (\d+)",
                                  found["rebalance_loop"])
            self.assertEqual(list(self.found(LOOP, *settings, f"max.poll.records={fitting}")),
                             ["catching_up"])

    def test_a_stuck_member_is_a_stall_and_not_a_lack_of_headroom(self):
        self.assertEqual(next(iter(self.found(IDLE_MEMBER % "1h"))), "consume_stall")

    def test_a_slow_start_is_blamed_on_the_startup_time(self):
        self.assertIn("startup_time holds it", self.found(PLAIN,
                      "consumers.startup_time=1h")["first_join"])

    def test_the_first_join_excuses_no_later_stall(self):
        self.assertEqual(self.found(PLAIN, "group.protocol=consumer"), {})
        deploy = "events = { at = 20s; action = rolling_restart; group = g; };"
        self.assertIn("consume_stall", self.found(PLAIN + deploy, "group.protocol=consumer"))

    def test_failed_sends_are_a_failure_only_if_their_input_is_not_replayed(self):
        kills = "events = { at = 30s; action = rolling_restart; group = g; kill = true; };"
        outage = "events = { at = 50s; action = slow; broker = 1; resource = network; " \
                 "factor = 100000; for = 10s; };"
        impatient = ("producers.g.delivery.timeout.ms=2000", "producers.g.request.timeout.ms=1000")
        for events, settings, is_lost in (
                (CRASH, (), False), (CRASH, ("duration=60s",), False), (kills, (), False),
                (CRASH, ("consumers.g.commit=sync", "consumers.g.commit_after=poll"), True),
                (outage, impatient, True),
                (outage, (*impatient, "consumers.g.commit=sync"), False)):
            with self.subTest(events=events, settings=settings):
                summary, found = self.play(PIPELINE + events, *settings)
                self.assertGreater(summary["records_failed"], 0)
                self.assertEqual("records_failed" in found, is_lost)

    def test_the_documented_slope_singles_out_the_lagging_partition(self):
        shares = [125 if partition == 10 else 1 for partition in range(64)]
        self.play(HOT % (sum(shares), shares))
        query = (ROOT / "analysis/queries/lag_growth.sql").read_text().replace(":run", "NULL")
        (*_, partition, slope), (*_, next_slope), *_ = self.query(query)
        self.assertEqual(partition, 10)
        self.assert_near(slope, 125 - 100, 0.15)
        self.assertLess(next_slope, 0.1)
