"""Each shipped scenario of a failure or an operation teaches its point on the screen."""
import re

from harness import ROOT, IncidentCase, section, sets

SESSION_S, HEARTBEAT_S = 9, 2


class ShippedScenarioTest(IncidentCase):
    def show(self, name, *assignments, change=("", ""), status=0):
        text = (ROOT / "scenarios" / f"{name}.cfg").read_text(encoding="utf-8")
        self.write("shipped.cfg", text.replace(*change))
        return self.screen("run", "shipped.cfg", *sets(*assignments), status=status)

    def waits_s(self, screen):
        return [float(wait) for wait in re.findall(r"writes resumed: .*? up to ([\d.]+) s",
                                                   section("Timeline", screen))]

    def test_a_crash_stalls_writes_for_a_session(self):
        screen = self.show("broker-crash")
        self.assertRegex(section("Timeline", screen),
                         "30.0 s broker-2 was killed .* fenced.* writes resumed.* in sync again")
        self.assert_between(max(self.waits_s(screen)), SESSION_S - HEARTBEAT_S, SESSION_S + 2)
        self.assertRegex(section("Verdict", screen), "^RECOVERED .*broker.session.timeout.ms")
        self.assertRegex(section("Replicas", screen), "^under-replicated .* elections$")
        self.assertIn("NETWORK_EXCEPTION", section("Errors", screen))

    def test_a_zone_outage_waits_for_a_controller_and_a_timeout(self):
        screen = self.show("zone-outage")
        self.assertRegex(section("Timeline", screen), "lost its power .* now active .* fenced")
        self.assertGreater(min(self.waits_s(screen)), SESSION_S + 2)
        self.assert_near(max(self.waits_s(screen)), 30, 0.05)
        self.assertNotIn("below min ISR", section("Replicas", screen))
        self.assertRegex(section("Verdict", screen), "^RECOVERED .*request.timeout.ms")
        sooner = self.show("zone-outage", "producers.request.timeout.ms=5000")
        self.assertLess(max(self.waits_s(sooner)), 20)

    def test_a_slow_follower_holds_writes_until_it_leaves_the_isr(self):
        longest_ms = []
        for lag_s in (30, 10):
            screen = self.show("slow-follower", f"replica.lag.time.max.ms={lag_s * 1000}")
            self.assertEqual(section("Timeline", screen).count("left the ISR of 4 partitions"), 1)
            self.assertRegex(section("Verdict", screen), "^RECOVERED .*replica.lag.time.max.ms")
            self.assertGreater(min(self.times_of("isr_shrink")), 20 + lag_s)
            longest_ms.append(self.by_entity("cluster", "produce_latency_max_ms")["cluster"])
        self.assertGreater(longest_ms[0], longest_ms[1] + 15000)

    def test_a_rolling_upgrade_is_safe_only_if_it_waits(self):
        screen = self.show("rolling-upgrade")
        self.assertRegex(section("Timeline", screen),
                         r"^20.0 s rolling restart [\w ]+ 20.0 s 3 brokers went down in turn, "
                         r"the last at [\d.]+ s [\d.]+ s rolling restart of brokers finished")
        self.assertRegex(section("Verdict", screen), "^RECOVERED .*never below")
        hasty = self.show("rolling-upgrade", change=("isr = true", "isr = false"), status=3)
        self.assertIn("below min ISR", section("Replicas", hasty))
        self.assertIn("wait_for_isr", section("Verdict", hasty))

    def test_a_new_broker_fills_at_the_throttle_less_what_is_written(self):
        screen = self.show("add-brokers")
        (moved_mb, taken_s), = re.findall(r"with (\d+) MB to copy .* finished after ([\d.]+) s",
                                          section("Timeline", screen))
        self.assert_near(float(taken_s), float(moved_mb) / (8 - 0.75), 0.15)
        self.assertRegex(section("Verdict", screen), "^HEALTHY The reassignment finished")
        stuck = self.show("add-brokers", change=('"8MB/s"', '"500kB/s"'))
        self.assertIn("never finishes", section("Timeline", stuck))
        self.assertRegex(section("Verdict", stuck), "^BEHIND .*Raise its throttle")
