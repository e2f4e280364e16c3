"""Trouble with consumer groups that operators have reported, restated as small scenarios."""
import math
import re

from harness import IncidentCase

# A listener whose full poll takes 50 s. Both members join at 6 s, after two initial delays.
LOOP = """
duration = "5m"; warmup = "10s";
topics = { name = "t"; partitions = 2; backlog = 10000; };
producers = { rate = 2; };
consumers = { name = "g"; count = 2; processing_time = "100ms"; commit = "sync";
              max.poll.interval.ms = 30050; };
"""

# One member takes a long job at 19 s, and another is killed and restarted meanwhile.
LONG_JOB = """
duration = "13m"; warmup = "10s";
topics = { name = "t"; partitions = 3; };
producers = { rate = 1; arrivals = "even"; partitioner.class = "RoundRobinPartitioner"; };
consumers = { name = "g"; count = 3; commit = "sync"; max.poll.records = 1;
              max.poll.interval.ms = 700000; session.timeout.ms = 10000; };
events = ({ at = "18.5s"; action = "set"; group = "g"; for = "1s";
            values = { processing_time = "%ds"; }; },
          { at = "30s"; action = "crash"; consumer = "%s"; for = "5s"; });
"""
JOB_START_S = 19

# A REST proxy's member, whose client stops asking for records at 59 s. Then a second one joins.
IDLE_MEMBER = """
duration = "32m"; warmup = "10s"; tick = "1s";
topics = { name = "t"; partitions = 2; };
producers = { rate = 1; arrivals = "even"; partitioner.class = "RoundRobinPartitioner"; };
consumers = { name = "g"; max.poll.interval.ms = "30m"; };
events = ({ at = "58.5s"; action = "set"; group = "g"; for = "1s";
            values = { processing_time = "%s"; }; },
          { at = "59.01s"; action = "scale"; group = "g"; count = 2; });
"""

# Three members have ample capacity, but each takes long to give up its partitions.
SCALED = """
duration = "5m"; warmup = "20s";
topics = { name = "t"; partitions = 12; };
producers = { rate = 120; arrivals = "even"; partitioner.class = "RoundRobinPartitioner"; };
consumers = { name = "g"; count = 3; processing_time = "2ms"; revoke_time = "14s";
              commit = "sync"; };
"""
SPIRAL = SCALED + """
events = { at = "30s"; action = "autoscale"; group = "g"; lag = 100; min = 4; max = 12;
           cooldown = "30s"; };
"""
SCALE_OUT = SCALED + 'events = { at = "30s"; action = "scale"; group = "g"; count = 4; };'
REVOKE_S = 14

# 63 members that each process 100 records a second. Range gives the first both t-0 and t-1.
HOT = """
duration = "150s"; warmup = "10s"; tick = "10s";
topics = { name = "t"; partitions = 64; };
producers = { rate = %d; arrivals = "even"; keys = %s; linger.ms = 100; };
consumers = { name = "g"; count = 63; processing_time = "10ms"; max.poll.records = 50;
              commit = "sync"; };
"""

# librdkafka with a queue of 25 KiB, which one fetch fills.
SMALL_QUEUE = """
duration = "40s"; warmup = "20s";
brokers = { count = 1; };
topics = { name = "t"; };
producers = { rate = 200; arrivals = "even"; record_size = 1000; linger.ms = 0; };
consumers = { name = "g"; client = "librdkafka"; processing_time = "0.1ms";
              queued.max.messages.kbytes = 25; max.partition.fetch.bytes = 28000; };
"""
FETCH_RECORDS = 28000 // 1070  # each is a batch of its own, with 70 bytes of headers


class GroupIncidentTest(IncidentCase):
    def shown(self):
        """On one line, the screen of the last scenario as it was written."""
        return " ".join(self.screen("run", "incident.cfg").split())

    def events(self, kind):
        """Those after the warm-up."""
        return self.query("SELECT time_s, entity, detail FROM events JOIN runs USING (run_id) "
                          "WHERE run_id = (SELECT max(run_id) FROM runs) AND kind = ? "
                          "AND time_s > warmup_s ORDER BY time_s", kind)

    def over_time(self, metric, table="group_ticks", entity="g"):
        return dict(self.latest(f"time_s, {metric}", table, f"AND entity = '{entity}'"))

    def first_read_s(self, member, after_s):
        """The end of the tick in which it next reads."""
        rates = self.over_time("consumed_records_per_s", "consumer_ticks", member)
        return min(time_s for time_s, rate in rates.items() if rate and time_s > after_s)

    def test_members_that_outlast_the_poll_interval_are_busy_and_commit_nothing(self):
        summary, found = self.play(LOOP)
        # G4, G11: each round is a poll of 50 s, and then 6 s in which the empty group forms again.
        self.assertEqual(summary["rebalances"], 5)
        self.assert_near(summary["poll_loop_busy"], (290 - 5 * 6) / 290, 0.001)
        self.assertEqual(self.latest("DISTINCT current_offset", "consumer_groups"), [(0,)])
        self.assertEqual(summary["failed_commits"], 2 * 5)
        self.assertLessEqual({"rebalance_loop", "not_committing"}, set(found))
        self.assertIn("Verdict FAILING g keeps rebalancing: 5 times.", self.shown())

    def test_repeats_are_counted_apart_from_useful_work(self):
        summary, _ = self.play(LOOP)
        self.assertEqual(summary["records_processed"], 2 * 500)
        self.assertEqual(summary["records_reprocessed"], 2 * 500 * 5)
        self.assertIn("5,000 reprocessed", self.shown())

    def test_the_advised_poll_size_is_the_largest_that_ends_the_loop(self):
        _, found = self.play(LOOP)
        self.assertIn(f"At most {30050 // 100} records fit", found["rebalance_loop"])
        _, found = self.play(LOOP, "max.poll.records=301")
        self.assertLessEqual({"rebalance_loop", "not_committing"}, set(found))
        summary, found = self.play(LOOP, "max.poll.records=300")
        self.assertEqual((summary["rebalances"], summary["records_reprocessed"]), (0, 0))
        self.assertEqual(set(found), {"catching_up"})
        # Nine polls of 30 s are over by the end.
        self.assertEqual(self.latest("current_offset", "consumer_groups", "AND time_s = 300"),
                         [(9 * 300,)] * 2)

    def play_long_job(self, job_s, *assignments):
        """Returns the summary, and the member with the job, the killed one and the third."""
        self.play(LONG_JOB % (job_s, "g-1"), *assignments, "duration=25s")
        busy, killed, third = (name for name, in self.latest(
            "entity", "consumer_ticks", "AND time_s = 25 ORDER BY poll_loop_busy DESC"))
        summary, _ = self.play(LONG_JOB % (job_s, killed), *assignments)
        return summary, busy, killed, third

    def test_a_rebalance_lasts_until_the_slowest_member_polls(self):
        for job_s in (100, 600):
            _, busy, _, third = self.play_long_job(job_s)
            (time_s, _, detail), = self.events("rebalance")
            self.assertAlmostEqual(time_s, JOB_START_S + job_s, delta=0.1)
            self.assertIn(f"waited longest for {busy}", detail)
            # G5, G6: the third member stops at its first heartbeat after the restart.
            self.assertEqual(self.first_read_s(third, 35 + 3), JOB_START_S + job_s + 1)

    def test_a_longer_poll_interval_lengthens_the_stall(self):
        for interval_s in (300, 700):
            _, busy, _, third = self.play_long_job(3600, f"max.poll.interval.ms={interval_s}s")
            (time_s, member, _), = self.events("poll_timeout")
            self.assertEqual(member, busy)
            self.assertAlmostEqual(time_s, JOB_START_S + interval_s, delta=0.2)
            self.assertEqual(self.first_read_s(third, 35 + 3), JOB_START_S + interval_s + 1)
            # G7: the restarted member waits in its join from 35 s until the busy one leaves.
            self.assertAlmostEqual(self.by_entity("group", "join_time_max_ms")["g"] / 1000,
                                   JOB_START_S + interval_s - 35, delta=0.2)

    def test_a_static_member_that_is_back_within_its_session_stops_nobody(self):
        summary, _, killed, third = self.play_long_job(600, "static_membership=true")
        self.assertEqual(summary["rebalances"], 0)
        self.assertEqual(self.first_read_s(killed, 30), 35 + 1)
        self.assertAlmostEqual(summary["paused_partition_s"], 5, delta=0.1)
        rates = self.over_time("consumed_records_per_s", "consumer_ticks", third)
        self.assertEqual(sum(rates[time_s] for time_s in range(31, 601)), (600 - 30) / 3)

    def test_a_static_member_that_is_back_too_late_halts_the_group_as_well(self):
        _, _, _, third = self.play_long_job(600, "static_membership=true",
                                            "events.event-2.for=15s")
        self.assertEqual(self.first_read_s(third, 30 + 10 + 3), JOB_START_S + 600 + 1)

    def test_a_member_that_does_not_poll_holds_the_join_for_the_whole_poll_interval(self):
        for interval_s in (300, 1800):
            self.play(IDLE_MEMBER % "1h", f"max.poll.interval.ms={interval_s}s")
            self.assertAlmostEqual(self.by_entity("group", "join_time_max_ms")["g"] / 1000,
                                   interval_s, delta=0.1)
            self.assertEqual(self.first_read_s("g-2", 0), 59 + interval_s + 1)

    def test_the_screen_names_the_member_that_held_the_join(self):
        self.play(IDLE_MEMBER % "1h")
        screen = self.shown()
        self.assertIn("g-1 poll_timeout", screen)
        self.assertRegex(screen, r"settled 1800\.0 s after g-2 joined; [^;]*; "
                                 r"waited longest for g-1")

    def test_a_member_that_keeps_polling_lets_the_newcomer_in_at_its_next_heartbeat(self):
        self.play(IDLE_MEMBER % "1ms", "duration=2m")
        (time_s, _, _), = self.events("rebalance")
        self.assert_between(time_s, 59.01, 59.01 + 3 + 0.1)
        # It owns one of two partitions, so a record comes for it within 2 s.
        self.assertLessEqual(self.first_read_s("g-2", 0), math.ceil(time_s + 2))

    def scalings(self):
        """The time, and the sizes before and after."""
        return [(time_s, *map(int, re.findall(r"from (\d+) to (\d+)", detail)[0]))
                for time_s, _, detail in self.events("scale")]

    def test_an_autoscaler_that_feeds_on_its_own_rebalances_never_settles(self):
        self.play(SPIRAL)
        steps = self.scalings()
        live = self.over_time("live_consumers")
        for time_s, before, after in steps:
            self.assertLess(time_s % 15, 0.1)
            self.assertEqual(live[math.floor(time_s)], before)
            if time_s + REVOKE_S + 1 < 300:
                self.assertEqual(live[math.ceil(time_s) + REVOKE_S], after)
        # A cycle is at most two steps up, a rebalance after the last, the cooldown and a step down.
        for since_s in (30, 165):
            grew = {after > before for time_s, before, after in steps
                    if since_s < time_s < since_s + 135}
            self.assertEqual(grew, {True, False})

    def test_an_autoscaler_that_is_pinned_rebalances_only_to_reach_its_size(self):
        summary, _ = self.play(SPIRAL, "events.event-1.max=4")
        self.assertEqual([sizes for _, *sizes in self.scalings()], [[3, 4]])
        self.assertEqual(summary["rebalances"], 1)
        self.assertLessEqual(summary["lag_end_records"], 2)

    def test_lag_gets_worse_just_after_a_scale_out(self):
        self.play(SCALE_OUT, "duration=1m")
        lag = self.over_time("lag_end_records")
        self.assertLessEqual(max(lag[time_s] for time_s in range(20, 31)), 2)
        # G9: all have stopped a heartbeat later, and none reads until it has revoked.
        self.assertAlmostEqual(lag[30 + REVOKE_S] - lag[30 + 3], 120 * (REVOKE_S - 3), delta=2)
        self.assertLessEqual(lag[60], 2)

    def test_only_eager_assignors_pause_the_partitions_that_stay(self):
        # G9, A7, K5: a pause is the callback, and at most one heartbeat more.
        for setting, paused, heartbeat_s in (
                ("partition.assignment.strategy=range", 12, 3),
                ("partition.assignment.strategy=roundrobin", 12, 3),
                ("partition.assignment.strategy=sticky", 12, 3),
                ("partition.assignment.strategy=cooperative-sticky", 3, 3),
                ("group.protocol=consumer", 3, 5)):
            summary, _ = self.play(SCALE_OUT, "duration=100s", "warmup=45s",
                                   "events.event-1.at=60s", setting)
            self.assert_between(summary["paused_partition_s"], paused * REVOKE_S,
                                paused * (REVOKE_S + heartbeat_s))

    def play_hot(self, rates, members):
        """Partitions without a rate get one record a second. Returns lag slopes and findings."""
        shares = [rates.get(partition, 1) for partition in range(64)]
        _, found = self.play(HOT % (sum(shares), shares), f"consumers.count={members}")
        # A member that can keep up has worked off the first join's backlog by 50 s.
        first, last = (dict(self.latest("partition, lag", "consumer_groups",
                                        f"AND time_s = {time_s}")) for time_s in (50, 150))
        return [(last[partition] - first[partition]) / 100 for partition in range(64)], found

    def assert_slope(self, slope, expected):
        # Each record's partition is drawn at random, with two in three on the lagging ones.
        # Allow three deviations over 100 s, and one uncommitted poll.
        deviation = math.sqrt(188 * 100 * 2 / 3 * 1 / 3)
        self.assertAlmostEqual(slope, expected, delta=(3 * deviation + 50) / 100)

    def owners(self):
        return dict(self.latest("partition, consumer_id", "consumer_groups", "AND time_s = 150"))

    def test_another_member_does_not_help_a_partition_that_has_its_owner_to_itself(self):
        for members in (63, 64):
            slopes, found = self.play_hot({10: 125}, members)
            owners = self.owners()
            self.assertEqual(list(owners.values()).count(owners[10]), 1)
            self.assert_slope(slopes.pop(10), 125 - 100)
            self.assertLess(max(abs(slope) for slope in slopes), 0.05)
            self.assertRegex(found["hot_partition"],
                             r"t-10 gets 1[23]0 records/s, and a member of g can process 100\.")

    def test_another_member_helps_a_partition_that_shared_its_owner(self):
        slopes, found = self.play_hot({0: 80, 1: 45}, 63)
        owners = self.owners()
        self.assertEqual(owners[0], owners[1])
        self.assert_slope(slopes[0] + slopes[1], 80 + 45 - 100)
        self.assertIn("slow_consumers", found)
        self.assertNotIn("hot_partition", found)
        slopes, found = self.play_hot({0: 80, 1: 45}, 64)
        self.assertLess(max(abs(slope) for slope in slopes), 50 / 100)  # one poll in 100 s
        self.assertNotIn("slow_consumers", found)

    def test_a_small_prefetch_queue_allows_one_fetch_in_each_back_off(self):
        for backoff_ms in (1000, 250):
            summary, found = self.play(SMALL_QUEUE, f"fetch.queue.backoff.ms={backoff_ms}")
            fetches = 1000 / backoff_ms
            self.assert_near(summary["fetch_requests_per_s"], fetches, 0.02)
            self.assert_near(summary["consumed_records_per_s"], fetches * FETCH_RECORDS, 0.02)
            self.assertIn("lag_growing", found)

    def test_a_queue_for_a_second_of_records_or_a_short_back_off_lifts_the_cap(self):
        for cure in (f"queued.max.messages.kbytes={math.ceil(200 * 1000 / 1024)}",
                     "fetch.queue.backoff.ms=10"):
            summary, found = self.play(SMALL_QUEUE, cure)
            self.assert_near(summary["consumed_records_per_s"], 200, 0.01)
            self.assertEqual(found, {})
