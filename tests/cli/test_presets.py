"""Presets, bursts, prices and assumed inputs, as the commands show them."""
import re

from harness import ROOT, CommandTest, IncidentCase, section, sets

PRICED = sets("brokers.machine=m5.large", "disks.type=gp3", "disks.capacity=100GiB")

# Credit of (10 - 2) MB/s for 100 s, and 94% of a line's rate is payload.
BURSTING = """
duration = "20s";
brokers = { count = 1; nic = "2MB/s"; nic_burst = "10MB/s"; nic_burst_time = "100s"; };
topics = { name = "t"; };
producers = { name = "web"; rate = "4MB/s"; record_size = 10000; batch.size = 100000;
              arrivals = "even"; };
"""


class MachinesTest(CommandTest):
    def test_the_list_has_every_preset_and_each_fits_the_screen(self):
        catalog = self.json("machines")
        screen = self.screen("machines")
        self.assertEqual((len(catalog["machines"]), len(catalog["volumes"])), (48, 4))
        for preset in catalog["machines"] + catalog["volumes"]:
            self.assertIn(f"\n  {preset['name']} ", screen)
            self.assertTrue(self.screen("machines", preset["name"]).startswith(preset["name"]))
        self.assertEqual(self.cells_after("m5.2xlarge", screen),
                         ["8", "32", "2.5", "(10)", "288", "(594)", "-", "0.384"])

    def test_every_value_has_a_source_or_is_marked_assumed(self):
        catalog = self.json("machines")
        for preset in catalog["machines"] + catalog["volumes"]:
            for name, value in preset["settings"].items():
                self.assertTrue(value["assumed"] or value["source"]["date"], name)

    def test_one_is_shown_with_its_sources_and_dates(self):
        screen = self.screen("machines", "I3EN.2XLARGE")
        self.assertEqual(self.cells_after("disks.count", screen), ["2", "1"])
        self.assertIn("assumed", self.cells_after("nic_burst_time", screen))
        self.assertIn("1  Amazon EC2 User Guide (May 2023)", screen)

    def test_a_part_of_a_name_narrows_the_list_and_a_wrong_one_gets_the_nearest(self):
        names = [machine["name"] for machine in self.json("machines", "C5N")["machines"]]
        self.assertEqual(names, ["c5n.2xlarge", "c5n.9xlarge"])
        self.assertIn("did you mean m7g.large?",
                      self.brokersim("machines", "m7g.lrage", status=2).stderr)


class PresetRunTest(CommandTest):
    def test_values_name_their_preset_and_the_stored_scenario_runs_again(self):
        self.assertIn("from preset m5.large", self.screen("check", "light.cfg", *PRICED))
        self.screen("run", "light.cfg", *PRICED, *sets("cores=3"))
        sources = dict(self.query("SELECT name, source FROM settings WHERE scope = 'broker'"))
        self.assertEqual([sources[name] for name in ("cores", "memory", "disks.iops")],
                         ["--set", "preset m5.large", "preset gp3"])
        self.write("again.cfg", self.query("SELECT scenario FROM runs")[0][0])
        self.screen("run", "again.cfg")
        self.assertEqual(self.summary(1), self.summary(2))

    def test_cost_is_shown_only_when_it_is_known(self):
        self.assertNotIn("Cost", self.screen("run", "light.cfg"))
        self.assertIsNone(self.cluster(1)["cost_total_usd_per_month"])
        self.assertEqual(section("Cost", self.screen("run", "light.cfg", *PRICED)),
                         "$234 a month: machines $210; storage $24")
        partial = self.screen("run", "light.cfg", *sets("brokers.machine=kafka.m5.large"))
        self.assertIn("A total needs disks.capacity.", partial)

    def test_cost_can_be_compared_and_required(self):
        self.write("small.cfg", 'extends = "light.cfg"; brokers = { machine = "i3en.large"; };')
        screen = self.screen("compare", "small.cfg", *sets("brokers.machine=i3en.xlarge"),
                             "--require", "cost_total_usd_per_month < 600", status=3)
        self.assertEqual(self.cells_after("cost_total_usd_per_month", screen),
                         ["495", "990", "+100%", "±0.0%", "worse"])
        self.assertNotIn("cost_", self.screen("compare", "light.cfg", *sets("linger.ms=5")))

    def test_a_cluster_that_falls_behind_is_not_called_cheaper(self):
        self.write("far.cfg", BURSTING + """brokers.zones = ["a"]; producers.zones = ["b"];
            brokers.price_per_hour = 0; brokers.disks.price_per_gib_month = 0;
            network.cross_zone_price_per_gib = 0.02;""")
        screen = self.screen("compare", "far.cfg", *sets("burst_credit=0"))
        self.assertEqual(self.cells_after("cost_total_usd_per_month", screen)[-1], "unreliable")
        bound = ("--require", "cost_total_usd_per_month < 1000")
        self.assertNotIn("Too low", self.screen("run", "far.cfg", *bound))
        behind = self.screen("run", "far.cfg", *bound, *sets("burst_credit=0"), status=3)
        self.assertIn("Too low", section("Cost", behind))


class AssumedTest(CommandTest):
    def assumed(self, *assignments):
        return self.json("check", "light.cfg", *sets(*assignments))["assumed"]

    def test_one_line_names_what_was_not_given(self):
        line = self.screen("run", "light.cfg").splitlines()[-1]
        self.assertTrue(line.startswith("Assumed     disks, nic, cores, memory, rtt"), line)
        many = self.screen("run", "light.cfg", *sets("producers.compression.type=lz4", "swap=1GB"))
        (named, more), = re.findall(r"Assumed +(.*) and (\d+) more in `check`\n", many)
        self.assertEqual(len(named.split(", ")) + int(more),
                         len(self.assumed("producers.compression.type=lz4", "swap=1GB")))

    def test_an_input_is_assumed_until_the_user_or_a_source_gives_it(self):
        given = self.assumed("brokers.machine=i3en.2xlarge", "network.rtt=1ms")
        self.assertFalse({"disks", "nic", "cores", "memory", "rtt", "cross_zone_rtt"} & set(given))
        self.assertIn("nic_burst_time", given)
        self.assertIn("cross_zone_rtt", self.assumed("brokers.zones=[a, b]"))
        self.assertIn("compression_ratio", self.assumed("producers.compression.type=lz4"))

    def test_a_sample_gives_the_size_of_records(self):
        self.write("bare.cfg", 'topics = { name = "t"; }; producers = { name = "p"; };')
        self.write("records.jsonl", "".join(f'{{"order": {i}}}\n' for i in range(5000)))
        self.assertEqual(self.json("check", "bare.cfg")["assumed"][:2], ["rate", "record_size"])
        sampled = self.json("check", "bare.cfg", *sets("sample=records.jsonl"))
        self.assertNotIn("record_size", sampled["assumed"])

    def test_a_predicted_rate_has_two_digits_and_a_given_one_three(self):
        self.write("bursting.cfg", BURSTING)
        given = self.screen("run", "bursting.cfg", *sets("rate=125"))
        self.assertEqual(self.cells_after("produced", given)[:2], ["125", "1.25"])
        limited = self.screen("run", "bursting.cfg", *sets("burst_credit=0"))
        self.assertEqual(self.cells_after("produced", limited)[:2], ["190", "1.9"])
        self.assertNotEqual(self.cluster(2)["produced_records_per_s"], 190)


class BurstVerdictTest(IncidentCase):
    def test_an_overload_that_credit_hides_is_reported_with_its_time(self):
        summary, findings = self.play(BURSTING)
        self.assertAlmostEqual(summary["produced_bytes_per_s"], 4e6, delta=4e4)
        self.assertIn("network_saturated", findings)
        minutes = float(re.findall(r"about (\S+) min", findings["on_burst_credit"])[0])
        self.assertAlmostEqual(minutes * 60, 800 / (4 / 0.9415 - 2), delta=10)
        row, = [row for row in self.json("check", "incident.cfg")["arithmetic"] if row["burst_s"]]
        self.assertEqual((row["available"], row["burst_s"]), (2e6, 400))

    def test_an_overload_by_headers_alone_is_found_too(self):
        self.assertIn("network_saturated", self.play(BURSTING, "rate=1.96MB/s")[1])
        self.assertEqual(self.play(BURSTING, "rate=1.5MB/s")[1], {})

    def test_a_rate_reached_on_credit_is_not_called_sustainable(self):
        self.assertIn("rate_unsustainable", self.play(BURSTING, "rate=max")[1])
        self.assertNotIn("rate_unsustainable", self.play(BURSTING, "rate=max", "burst_credit=0")[1])

    def test_catching_up_on_credit_is_no_overload(self):
        summary, findings = self.play(BURSTING + 'consumers = { name = "g"; start = "8s"; };',
                                      "rate=1MB/s", "backlog=50MB")
        self.assertGreater(summary["nic_out_busy"], 1.5)
        self.assertFalse({"network_saturated", "on_burst_credit"} & set(findings))
        self.assertIn("no headroom", findings["little_headroom"])

    def test_the_timeline_says_when_credit_ran_out(self):
        self.write("bursting.cfg", BURSTING)
        screen = self.screen("run", "bursting.cfg", *sets("brokers.nic_burst_time=4s"))
        self.assertRegex(section("Timeline", screen),
                         r"14\.\d s broker-1 is out of credit: network in falls to 20%")

    def test_the_storage_link_is_named_when_it_is_the_limit(self):
        link = ("brokers.nic_burst=none", "brokers.nic=1GB/s", "storage_link.throughput=3MB/s")
        _, findings = self.play(BURSTING, *link)
        self.assertIn("storage_link_limit", findings)
        self.assertIn("The storage link of broker-1", findings["disk_saturated"])
        _, findings = self.play(BURSTING, *link, "disks.throughput=2MB/s")
        self.assertNotIn("storage_link_limit", findings)
        self.assertIn("A disk of broker-1", findings["disk_saturated"])

    def test_the_shipped_scenario_is_cured_by_a_larger_broker(self):
        text = f'extends = "{ROOT}/scenarios/msk-burst.cfg"; duration = "25s";'
        self.assertLessEqual({"network_saturated", "on_burst_credit"}, set(self.play(text)[1]))
        self.assertEqual(self.play(text, "brokers.machine=kafka.m7g.xlarge")[1], {})
