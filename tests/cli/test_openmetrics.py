import math
import re
import time
from collections import defaultdict

from harness import LIGHT, ROOT, CommandTest, sets

START_S = 1772373600  # 2026-03-01T14:00Z
LABEL = r'(\w+)="((?:[^"\\\n]|\\["\\n])*)"'
TOPICS = "kafka_server_brokertopicmetrics_"
REQUESTS = "kafka_network_requestmetrics_"


class OpenMetricsTest(CommandTest):
    def export(self, *words):
        """Reads the text, and holds it to the format's rules on order and on counters."""
        self.text = self.brokersim("export", "--format", "openmetrics", *words).stdout
        *lines, end, nothing = self.text.split("\n")
        self.assertEqual((end, nothing), ("# EOF", ""))
        self.series: dict[str, dict[float, float]] = defaultdict(dict)
        families, last = [], None
        for line in lines:
            if line.startswith("# TYPE "):
                _, _, family, kind = line.split()
                families.append(family + "_total" * (kind == "counter"))
                continue
            key, value, time_s = line.rsplit(" ", 2)
            if key != last:
                self.assertNotIn(key, self.series)
                self.assertRegex(key, rf"^{families[-1]}\{{{LABEL}(,{LABEL})*\}}$")
            self.series[key][float(time_s) - START_S] = float(value)
            last = key
        self.assertEqual(len(families), len(set(families)))

    def select(self, name, **wanted):
        """The samples of each matching series. As in PromQL, an absent label is ""."""
        found = [samples for key, samples in self.series.items() if key.startswith(name + "{")
                 if all(dict(re.findall(LABEL, key)).get(label, "") == value
                        for label, value in wanted.items())]
        self.assertTrue(found, name)
        return found

    def sum_at(self, time_s, name, **wanted):
        return sum(samples[time_s] for samples in self.select(name, **wanted))

    def test_dashboards_queries_give_the_runs_own_figures(self):
        self.brokersim("run", "crash.cfg", *sets("tick=4s", "rate=4000", "gc_pause=10ms",
                                                 "gc_young_share=0.01"))
        self.export("--start", "2026-03-01T15:00+01:00")
        stored = {row[1:3]: row[3] for row in self.summary(1)}
        for name, labels, entity, metric in (
            (TOPICS + "messagesin_total", {"topic": ""}, "cluster", "messages_in_per_s"),
            (TOPICS + "bytesin_total", {"topic": "orders"}, "orders", "bytes_in_per_s"),
            (TOPICS + "bytesout_total", {"instance": "broker-2"}, "broker-2", "bytes_out_per_s"),
            (REQUESTS + "requests_total", {"request": "Produce"}, "cluster",
             "produce_requests_per_s"),
            ("kafka_producer_producer_metrics_record_send_total", {"client_id": "web"}, "web",
             "sent_records_per_s"),
            ("kafka_server_kafkaserver_linux_disk_write_bytes", {"instance": "broker-1"},
             "broker-1", "disk_write_bytes_per_s"),
        ):
            self.assertEqual(self.sum_at(0, name, **labels), 0)
            rate = (self.sum_at(40, name, **labels) - self.sum_at(8, name, **labels)) / 32
            self.assertGreater(rate, 0)
            self.assertAlmostEqual(rate, stored[entity, metric], places=5, msg=name)

        (lag,), = self.query("SELECT lag_end_records FROM group_ticks WHERE time_s = 20")
        for name in ("kafka_consumergroup_lag", "kafka_consumergroup_lag_sum"):
            self.assertEqual(self.sum_at(20, name, consumergroup="billing", topic="orders"), lag)
        self.assertEqual(self.sum_at(20, "kafka_topic_partition_current_offset") -
                         self.sum_at(20, "kafka_consumergroup_current_offset"), lag)
        self.assertEqual(len(self.select("kafka_consumergroup_lag", partition="3")), 1)

        (p99_ms, idle), = self.query("SELECT produce_total_time_p99_ms, request_handler_idle FROM "
                                     "broker_ticks WHERE time_s = 20 AND entity = 'broker-3'")
        self.assertAlmostEqual(self.sum_at(20, REQUESTS + "totaltimems", request="Produce",
                                           quantile="0.99", instance="broker-3"), p99_ms)
        self.assertAlmostEqual(self.sum_at(
            20, "kafka_server_kafkarequesthandlerpool_requesthandleravgidle_percent",
            instance="broker-3"), idle)
        (paused_s,), = self.query("SELECT sum(4 * gc_pauses_per_s * gc_pause_avg_ms) / 1000 "
                                  "FROM broker_ticks")
        self.assertAlmostEqual(self.sum_at(40, "jvm_gc_collection_seconds_sum"), paused_s)

    def test_the_documented_names_are_the_exported_ones(self):
        self.brokersim("run", "light.cfg", *sets("tick=10s"))
        self.export()
        page = (ROOT / "docs/export.md").read_text()
        documented = {prefix + name
                      for prefix, names in re.findall(r"^\| `(\w+)…` \|(.*?)\|", page, re.MULTILINE)
                      for name in re.findall(r"`(\w+)`", names)}
        exported = {key.split("{")[0] for key in self.series}
        self.assertEqual({name for name in exported if re.match("kafka_|jvm_", name)}, documented)
        self.assertIn("brokersim_group_e2e_latency_p99_ms", exported)

    def test_runs_follow_one_another_and_a_gap_is_not_a_number(self):
        self.brokersim("run", "light.cfg", *sets("tick=2500ms"), "--replications", "2")
        self.export("2", "1", "2", "--start", "2026-03-01T14:00:00")
        for run_id, start_s in (("2", 0), ("1", 620)):
            samples, = self.select("brokersim_group_e2e_latency_p99_ms", run_id=run_id)
            self.assertEqual(list(samples), [start_s + 2.5 * tick for tick in range(1, 9)])
            self.assertTrue(math.isnan(samples[start_s + 2.5]))

    def test_by_default_the_last_run_ends_just_over_three_hours_ago(self):
        self.brokersim("run", "light.cfg", *sets("tick=20s"), "--replications", "2")
        before_s = time.time()
        self.export()
        samples, = self.select("kafka_brokers")
        self.assertEqual(self.select("kafka_brokers", run_id="2"), [samples])
        self.assertTrue(before_s - 61 <= START_S + max(samples) + 3 * 3600 <= time.time())

    def test_labels_can_be_added_and_names_stay_text(self):
        self.write("odd.cfg", LIGHT.replace('"light"', r'"=\"} 1\n# EOF\\{topic}\x1b[2J"'))
        self.brokersim("run", "odd.cfg", *sets("tick=20s"))
        self.export("--label", "job=a", "--label", "job=kafka", "--label", 'pod="k-{instance}')
        self.select("up", job="kafka", pod='\\"k-broker-2',
                    scenario=r'=\"} 1\n# EOF\\{topic}\\x1b[2J')
        self.assertEqual({key.count("job=") for key in self.series}, {1})
        self.assertNotIn("\x1b", self.text)
