"""What the verdict, the screens and the arithmetic say of broker failures."""
from harness import IncidentCase, section, sets

CLUSTER = """
duration = "80s"; warmup = "10s";
brokers = { name = "kafka"; count = 3; zones = ["a", "b", "c"]; offsets.topic.num.partitions = 3; };
topics = { name = "t"; partitions = 6; replication_factor = 3; min.insync.replicas = 2; };
producers = { name = "p"; rate = 200; record_size = 500; keys = "uniform"; linger.ms = 20; };
consumers = { name = "g"; count = 2; };
"""
ONE_COPY = ("topics.replication_factor=1", "topics.min.insync.replicas=1")


def event(at_s, action, rest):
    return f'{{ at = "{at_s}s"; action = "{action}"; {rest} }}'


def cluster_with(*events):
    return CLUSTER + f"events = ({', '.join(events)});"


HEALED_CRASH = event(20, "crash", 'broker = 2; for = "20s";')
GROWTH = event(20, "scale", 'broker = "kafka"; count = 6;')


class FailureVerdictTest(IncidentCase):
    def judge(self, verdict, first_code, *events, settings=()):
        _, findings = self.play(cluster_with(*events), *settings)
        self.assertEqual((self.verdict(), next(iter(findings), None)), (verdict, first_code),
                         findings)
        return findings

    def test_a_drain_that_waits_for_a_dead_broker_says_so(self):
        findings = self.judge("behind", "reassignment_stuck", event(15, "crash", "broker = 2;"),
                              event(30, "scale", 'broker = "kafka"; count = 3;'),
                              settings=["brokers.count=5"])
        self.assertIn("one of its brokers is down", findings["reassignment_stuck"])

    def test_a_healed_crash_is_a_recovery_and_no_shrink(self):
        findings = self.judge("recovered", "recovered", HEALED_CRASH)
        self.assertIn("the crash of broker-2 at 20 s", findings["produce_stall"])
        self.assertIn("broker-2", findings["leaders_not_returned"])
        findings = self.judge("recovered", "recovered", HEALED_CRASH,
                              settings=["leader.imbalance.check.interval.seconds=30"])
        self.assertNotIn("leaders_not_returned", findings)

    def test_what_a_fault_does_to_clients_is_no_lasting_risk(self):
        findings = self.judge(
            "recovered", "recovered", event(20, "power_loss", 'broker = 2; for = "20s";'),
            settings=["producers.request.timeout.ms=5000", "buffer.memory=200000"])
        self.assertLessEqual({"timeout_by_fault", "blocked_by_fault"}, set(findings))

    def test_each_broker_that_stays_down_is_graver(self):
        crashes = [event(20 + 10 * i, "crash", f"broker = {i + 1};") for i in range(3)]
        self.judge("at risk", "under_replicated", *crashes[:1])
        self.judge("failing", "below_min_isr", *crashes[:2])
        self.judge("failing", "partitions_offline", *crashes)

    def test_a_crash_that_the_controller_has_yet_to_notice(self):
        self.judge("at risk", "broker_down", event(79, "crash", "broker = 2;"))

    def test_a_single_copy_is_offline_while_its_broker_is_down(self):
        findings = self.judge("recovered", "was_offline", HEALED_CRASH, settings=ONE_COPY)
        self.assertIn("replication factor of 1", findings["was_offline"])
        findings = self.judge("failing", "partitions_offline", event(20, "crash", "broker = 2;"),
                              settings=ONE_COPY)
        self.assertIn("2 partitions offline", findings["partitions_offline"])

    def test_rebalances_that_an_outage_causes_are_no_loop(self):
        findings = self.judge("recovered", "recovered",
                              event(15, "isolate", 'zone = "a"; for = "15s";'),
                              settings=["session.timeout.ms=6000", "duration=120s"])
        self.assertIn("the isolation of zone a", findings["rebalances"])

    def test_a_producer_that_is_cut_off_is_not_overloaded(self):
        findings = self.judge("behind", "producer_behind", event(20, "isolate", 'zone = "a";'))
        self.assertIn("zone that is cut off", findings["producer_behind"])

    def test_an_overload_outlasts_a_healed_crash(self):
        self.judge("overloaded", "producer_backlog", HEALED_CRASH,
                   settings=["send=sync", "linger.ms=20"])

    def test_an_overload_names_the_slow_broker_behind_it(self):
        findings = self.judge("overloaded", "slow_broker",
                              event(20, "slow", 'broker = 2; resource = "cpu"; factor = 3000;'),
                              settings=["rate=500"])
        self.assertIn("the slowing of broker-2", findings["producer_backlog"])

    def test_controllers_need_a_majority(self):
        crashes = [event(at_s, "crash", "controller = true;") for at_s in (20, 30)]
        self.judge("recovered", "controller_outage", crashes[0])
        self.assertIn("majority", self.judge("failing", "no_controller", *crashes)["no_controller"])

    def test_a_loss_names_its_cause_and_no_other(self):
        stale_survivor = (event(20, "stop", 'broker = 2; for = "15s";'),
                          event(30, "crash", "broker = 1;"), event(30, "crash", "broker = 3;"))
        cases = {
            "acks=0": ([HEALED_CRASH.replace("crash", "power_loss")], ["acks=0"]),
            "unclean election": (stale_survivor, ["topics.unclean.leader.election.enable=true",
                                                  "topics.min.insync.replicas=1"]),
            "A loss of power": ([event(20, "power_loss", 'broker = "all"; for = "5s";')], []),
            "failed disk": ([event(20, "fail_disk", 'broker = 2; for = "5s";')], ONE_COPY),
        }
        for cause, (events, settings) in cases.items():
            with self.subTest(cause):
                findings = self.judge("failing", "records_lost", *events, settings=settings)
                self.assertEqual([each for each in cases if each in findings["records_lost"]],
                                 [cause])
                if cause == "unclean election":
                    self.assertIn("unclean_elections", findings)

    def test_retries_duplicate_only_without_idempotence(self):
        freeze = event(20, "pause", 'broker = 1; for = "20s";')
        impatient = ["producers.request.timeout.ms=3000"]
        self.judge("recovered", "recovered", freeze, settings=impatient)
        findings = self.judge("at risk", "records_duplicated", freeze,
                              settings=[*impatient, "enable.idempotence=false"])
        self.assertIn("enable.idempotence=true", findings["records_duplicated"])

    def test_operations_that_the_run_cuts_short(self):
        self.judge("behind", "rolling_restart_unfinished",
                   event(60, "rolling_restart", 'broker = "all";'))
        findings = self.judge("behind", "reassignment_unfinished", GROWTH,
                              event(30, "reassign", 'topic = "t"; throttle = "200kB/s";'),
                              settings=["history=1h"])
        self.assertRegex(findings["reassignment_unfinished"],
                         r"has \d\d0 MB left, .* needs \d\d min more")

    def test_new_brokers_stay_empty_until_a_reassignment(self):
        self.judge("healthy", "empty_brokers", GROWTH)
        findings = self.judge("healthy", "reassignment_finished", GROWTH,
                              event(30, "reassign", 'topic = "t";'))
        self.assertNotIn("empty_brokers", findings)

    def test_a_drained_broker_is_not_missed(self):
        self.judge("healthy", "reassignment_finished",
                   event(20, "scale", 'broker = "kafka"; count = 3;'), settings=["brokers.count=4"])

    def test_new_brokers_relieve_a_disk_only_once_partitions_move(self):
        slow = ["disks.throughput=95kB/s"]  # each of three is written 100 kB/s
        self.judge("overloaded", "disk_saturated", GROWTH, settings=slow)
        self.write("late.cfg", cluster_with(GROWTH, event(30, "reassign", 'topic = "t";'),
                                            event(40, "set", 'producer = "p"; '
                                                             'values = { rate = 600; };')))
        self.assert_near(self.needed("late.cfg", "disk writes"), 3 * 100e3 / 2, 0.05)

    def needed(self, scenario, resource):
        return max(each["needed"] for each in self.json("check", scenario)["arithmetic"]
                   if (each["entity"], each["resource"]) == ("kafka", resource))

    def test_survivors_take_over_what_a_dead_broker_led(self):
        readers = ", ".join(f'{{ name = "r{i}"; }}' for i in range(3))
        self.write("base.cfg", cluster_with(event(20, "crash", "broker = 2;")))
        self.write("dead.cfg", f'extends = "base.cfg"; consumers = ({readers});')
        # Half of 100 kB/s, to one follower and four groups; before, a third to two and four.
        self.assert_near(self.needed("dead.cfg", "network out"), 100e3 / 2 * (1 + 4), 0.05)

    def test_slowing_a_zone_or_every_broker_counts_as_slowing_each(self):
        for target in ('zone = "b";', 'broker = "all";'):
            self.write("slow.cfg", cluster_with(
                event(20, "slow", f'{target} resource = "disk"; factor = 10;')))
            demands = self.json("check", "slow.cfg",
                                *sets("disks.throughput=250MB/s"))["arithmetic"]
            disk, = (each for each in demands if each["resource"] == "disk writes")
            self.assert_near(disk["available"], 250e6 / 10, 0.01)


class FailureScreenTest(IncidentCase):
    def test_a_quiet_run_has_no_word_on_failures(self):
        screen = self.screen("run", "light.cfg")
        self.assertEqual((section("Replicas", screen), section("Errors", screen)), ("", ""))

    def test_a_long_story_keeps_its_end(self):
        self.write("again.cfg", cluster_with(
            event(12, "crash", 'broker = 2; for = "8s"; every = "20s";')))
        story = section("Timeline", self.screen("run", "again.cfg", *sets("duration=130s")))
        self.assertIn(f"{max(self.times_of('recovered')):.1f} s every replica is in sync", story)
        self.assertIn("more in the table", story)

    def test_compare_shows_failure_metrics_if_either_side_has_them(self):
        self.write("calm.cfg", CLUSTER)
        self.write("rough.cfg", cluster_with(HEALED_CRASH))
        screen = self.screen("compare", "calm.cfg", "rough.cfg", "--replications", "2")
        self.assertEqual(self.cells_after("under_replicated_s", screen)[0], "0")
        self.assertNotIn("offline_s", screen)
        screen = self.screen("compare", "calm.cfg", "calm.cfg", "--replications", "1")
        self.assertNotIn("under_replicated_s", screen)
