import re

from harness import LIGHT, CommandTest, sets

BLOCKS = "▁▂▃▄▅▆▇"


def sparklines(screen):
    """Each one's heights from 0 to 6, with -1 for a gap, and what stands after it."""
    return [([BLOCKS.find(block) for block in line], peak.strip())
            for line, peak in re.findall(rf"([{BLOCKS}·]{{9,}})(.*)", screen)]


class SparklineTest(CommandTest):
    def test_the_run_screen_shows_the_lag_spike_in_no_more_lines(self):
        screen = self.screen("run", "crash.cfg")
        self.assertEqual([line.split()[0] for line in screen.splitlines() if "│" in line],
                         ["Throughput", "offered", "produced", "consumed"])
        (produced, _), _, (lag, peak) = sparklines(screen)
        self.assertGreaterEqual(min(produced), 4)
        self.assert_printed(peak, self.cluster(1)["lag_max_records"], 2)
        (peak_s,), = self.query("SELECT time_s FROM cluster_ticks ORDER BY lag_max_records DESC "
                                "LIMIT 1")
        self.assertEqual(lag[int((peak_s - 8.001) / 32 * len(lag))], 6)
        self.assertLessEqual(max(lag[-4:]), 3)

    def test_they_shrink_beside_long_numbers(self):
        screen = self.screen("run", "light.cfg", *sets("rate=0.7", "record_size=1", "key_size=1"))
        self.assertRegex(screen, r"peak\n  offered.*0\.00000.*\n  produced.*\n  consumed")

    def test_a_dip_of_one_tick_survives_and_a_gap_is_marked(self):
        self.write("dip.cfg", 'extends = "light.cfg"; duration = "200s"; '
                              'events = ({ at = "100s"; action = "stop"; producer = "web"; '
                              'for = "2s"; },'
                              '{ at = "180s"; action = "stop"; producer = "web"; });')
        (produced, _), (latency, _), _ = sparklines(self.screen("run", "dip.cfg"))
        self.assertEqual([i for i, height in enumerate(produced) if height < 2], [11, 21, 22, 23])
        self.assertEqual([i for i, height in enumerate(latency) if height < 0], [22, 23])

    def test_the_sides_of_a_comparison_share_their_scale_and_their_time(self):
        self.write("half.cfg", LIGHT.replace("rate = 200", 'rate = 100').replace("20s", "14s"))
        screen = self.screen("compare", "light.cfg", "half.cfg", "--replications", "1",
                             *sets("arrivals=even"))
        (whole, _), (half, _), *_ = sparklines(screen)
        self.assertEqual((whole, half), ([6] * 48, [3] * 24 + [-1] * 24))


class PlotTest(CommandTest):
    def chart(self, *words):
        """The lines of the first chart, from the axis of values on; and the whole screen."""
        screen = self.screen("plot", *words)
        return [line[10:] for line in screen.splitlines() if line[10:11] in ("│", "┤")], screen

    def plant(self, values):
        """A run of 680 ticks, whose lag is 100 but for the values at some times."""
        self.brokersim("run", "light.cfg", *sets("duration=680s", "rate=1"))
        self.query("UPDATE cluster_ticks SET lag_end_records = 100")
        for time_s, value in values.items():
            self.query("UPDATE cluster_ticks SET lag_end_records = ? WHERE time_s = ?",
                       value, time_s)

    def test_a_spike_and_a_dip_of_one_tick_stand_at_their_time_and_height(self):
        self.plant({105: 400, 205: 0, **dict.fromkeys(range(301, 311))})
        lines, screen = self.chart("lag_end_records")
        columns = ["".join(line.ljust(69)[1 + i] for line in reversed(lines)).rstrip()
                   for i in range(68)]
        self.assertEqual(columns, [{10: "███" + "░" * 9, 20: "░░░", 30: "·"}.get(i, "███")
                                   for i in range(68)])
        self.assertEqual(re.findall(r"(\d+) [┤└]", screen), ["400", "300", "200", "100", "0"])
        self.assertIn("0 to 400 records, highest at 1 min 45 s", screen)
        lines, screen = self.chart("lag_end_records", "--from", "200s", "--to", "268s")
        self.assertEqual(set(lines), {"│████ " + "█" * 63, "┤████ " + "█" * 63})

    def test_faults_rebalances_and_times_stand_in_their_columns(self):
        self.brokersim("run", "crash.cfg", *sets("duration=68s"))
        _, screen = self.chart("bytes_in_per_s")
        axis, times, marks = (line[11:] for line in re.findall(
            r".*└.*\n.*\n.*", screen)[0].splitlines())
        self.assertEqual([i + 1 for i, stroke in enumerate(axis) if stroke == "┬"], [20, 40, 60])
        self.assertEqual((axis.count("┄"), times[37:41]), (8, "40 s"))
        self.assertEqual((marks.index("x"), marks.count("x")), (12, 1))
        (settled_s,), = self.query("SELECT max(time_s) FROM events WHERE kind = 'rebalance'")
        self.assertEqual(marks.rindex("r"), int(settled_s))
        self.assertIn("x: crash billing-2 at 12 s", screen)
        self.assertIn("kB/s", screen)

    def test_runs_entities_and_a_window_can_be_chosen(self):
        self.brokersim("run", "light.cfg", "--replications", "2")
        document = self.json("plot", "lag_end_records", "1-2", "--entity", "billing-2", "--entity",
                             "partitions", "--from", "10s", "--to", "12.5s")
        self.assertEqual(len(document["series"]), 10)
        for each in document["series"]:
            self.assertEqual(list(zip(each["times_s"], each["values"])), self.query(
                f"SELECT time_s, lag_end_records FROM {each['scope']}_ticks WHERE run_id = ? AND "
                "entity = ? AND time_s IN (11, 12, 13)", each["run_id"], each["entity"]))
        self.assertEqual([(each["run_id"], each["entity"])
                          for each in self.json("plot", "leader_count")["series"]],
                         [(2, f"broker-{number}") for number in (1, 2, 3)])

    def test_of_many_series_the_highest_get_a_line_each(self):
        self.write("long.cfg", LIGHT.replace("orders", "orders" * 9).replace(
            '"light"', r'"\x1b[2J"').replace("partitions = 4", "partitions = 30"))
        self.brokersim("run", "long.cfg")
        screen = self.screen("plot", "high_watermark")
        self.assertEqual([int(peak) for _, peak in sparklines(screen)], [
            peak for peak, in self.query("SELECT high_watermark FROM partition_ticks "
                                         "WHERE time_s = 20 ORDER BY 1 DESC LIMIT 24")])
        self.assertIn("24 highest of 30", screen)
        self.assertIn("\\x1b[2J", screen)

    def test_metrics_of_any_unit_and_size_fit_the_screen(self):
        self.brokersim("run", "crash.cfg")
        for scope in ("broker", "partition", "route"):
            for metric, in self.query("SELECT name FROM pragma_table_info(?) WHERE cid > 2 "
                                      "AND cid % 4 = 0", f"{scope}_ticks"):
                self.assertIn("└", self.screen("plot", metric, "--entity", scope))

    def test_bad_input_names_the_fix(self):
        self.brokersim("run", "light.cfg")
        for words, hint in {
            "cpu_bsy": "try cpu_busy", "lag": "lag_end_records", "catch_up_s": "export summary",
            "cpu_busy 2": "no run 2", "cpu_busy --entity brokr-2": '"broker-2"',
            "cpu_busy --entity orders": "cluster, broker", "cpu_busy --from 5": '"30s"',
            "cpu_busy --from 20s": "run's 20 s", "cpu_busy --from 9s --to 8s": "before --to",
        }.items():
            self.assertIn(hint, self.brokersim("plot", *words.split(), status=2).stderr)


class MarkdownTest(CommandTest):
    def test_what_changed_comes_first_with_the_screens_figures(self):
        words = ("compare", "light.cfg", *sets("linger.ms=100"), "--replications", "3",
                 "--require", "produce_latency_p50_ms < 30")
        screen = self.screen(*words, status=3)
        text = self.brokersim(*words, "--markdown", status=3).stdout
        shown, folded = text.split("<details>")
        for metric, reading in self.query("SELECT metric, reading FROM comparisons"):
            part = shown if reading in ("better", "worse", "higher", "lower") else folded
            row, = re.findall(rf"^\| `?{metric}`? (.*)", part, re.MULTILINE)
            self.assertEqual(re.sub("[|*]", "", row).split(), self.cells_after(metric, screen))
        self.assertRegex(shown, r"- \*\*B: healthy\*\*.*misses a requirement")
        self.assertIn("| `producer web: linger.ms` | 20 | 100 |", shown)
        self.assertIn("MISSED: `produce_latency_p50_ms < 30`", folded)
        self.assertEqual([line for line, _ in sparklines(text)],
                         [line for line, _ in sparklines(screen)])

    def test_a_name_stays_text(self):
        for name, cell in {r"=a|b `c` </script>\n\x1b[2J": r"`` =a\|b `c` </script>\x0a\x1b[2J ``",
                           "@team": "`@team`", "#12": "`#12`", "*a*": "`*a*`",
                           "www.example.org": "`www.example.org`",
                           ":+1:": "`:+1:`", "1.5 times": "1.5 times"}.items():
            self.write("odd.cfg", LIGHT.replace('"light"', f'"{name}"'))
            text = self.brokersim("compare", "odd.cfg", "odd.cfg", "--replications", "1",
                                  "--markdown").stdout
            self.assertIn(f"| A | {cell} | `odd.cfg` |", text)
