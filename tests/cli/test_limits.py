"""Input past a limit is refused before it can use much memory, and a long wait is announced."""
import resource
import subprocess

from harness import PROGRAM, ROOT, sets
from stored import StoredCase

CAP_BYTES = 10 ** 9
FULL = 16 * 2 ** 20 - 1000  # nearly as large as a file may be
TOPIC = "topics = { name = t; };"
PRODUCER = "producers = { rate = 1; record_size = 1; };"
CSV = TOPIC + "producers = { record_size = 1; rate = { shape = csv; file = other; }; };"


def entries(section: str, count: int, settings: str) -> str:
    return f"{section} = ({', '.join(f'{{ name = e{n}; {settings} }}' for n in range(count))});"


def events(count: int, settings: str) -> str:
    return f"{TOPIC}{PRODUCER} events = ({f'{{ at = 0s; {settings} }},' * count});"


class LimitsTest(StoredCase):
    def assert_refused(self, limit, *words, **options):
        """The limit is named as the manual names it."""
        process = self.start(*words, **options, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES)))
        errors = process.communicate()[1]
        self.assertEqual(process.returncode, 2, errors)
        self.assertRegex(errors, f"limit of [^;]*{limit}")
        self.assertLess(len(errors), 20_000)
        self.assertIn(f"{int(limit.split()[0]):,}",
                      (ROOT / "docs/scenarios.md").read_text().partition("## Limits")[2])
        self.assertFalse(self.database.exists())

    def assert_scenarios_refused(self, cases):
        for limit, scenario, other in cases:
            with self.subTest(limit):
                self.write("huge.cfg", scenario)
                self.write("other", other)
                self.assert_refused(limit, "run", "huge.cfg")

    def test_files(self):
        self.assert_scenarios_refused((
            ("16 MiB", "#" * (FULL + 1001), ""),
            ("16 MiB", 'extends = "/dev/zero";', ""),
            ("16 MiB", TOPIC + entries("producers", 500, 'properties = "/dev/zero";'), ""),
            ("2000000 lines", CSV, "\n" * FULL),
            ("16 MiB or 2000000 lines, with", "extends = other;" + "#" * 2000, "#" * FULL),
            ("16 MiB or 2000000 lines, with", TOPIC + entries("producers", 2, "") +
             "producers.e0.properties = other; producers.e1.properties = './other';",
             "\n" * 1_000_001),
            ("16", "a = " + "(" * FULL, ""),
            ("2000000 values", "a = [" + "1," * (FULL // 2) + "];", ""),
            ("2000000 values", f"require = '{'a,' * (FULL // 2)}';", ""),
            ("2000000 values", events(1, "action = reassign; plan = other;"),
             '{"partitions": [' + "{}," * (FULL // 3) + "{}]}"),
            ("2000 settings", "".join(f"a{n} = 1;" for n in range(100_000)), ""),
            ("1000 properties", TOPIC + "producers = { properties = other; };", "a=1\n" * 10 ** 6),
            ("100 lines", CSV, "a,b\n" * 1000),
            ("20000 entries", "extends = other; topics = { name = t; };",
             entries("topics", 20_000, "")),
            ("1000 requirements", TOPIC + "require = [" + "'a < 1'," * 1001 + "];", ""),
            ("2000000 values", f"extends = other; a = [{'1,' * 1000}];",
             f"a = [{'1,' * 1_999_500}];"),
        ))

    def test_a_list_far_past_its_limit_is_refused_and_later_mistakes_keep_their_lines(self):
        self.write("huge.cfg", TOPIC + "events = (" + "{ at = 1s; },\n" * 60_000 + ");\n"
                   "producers = { rate = { shape = steps; steps = (" + "[1s, 1],\n" * 60_000 +
                   "); }; };\nseed = x;")
        self.assertRegex(self.brokersim("check", "huge.cfg", status=2).stderr,
                         r"(?s)cfg:1: .*20000 entries.*cfg:60002: .*50000 points.*cfg:120003: seed")

    def test_values_that_entries_share(self):
        many = TOPIC + entries("producers", 2500, "record_size = 1;")
        moves = ",".join(f'{{"topic": "t", "partition": {n}, "replicas": [1]}}' for n in range(999))
        self.assert_scenarios_refused(("2000000 values, with", *case) for case in (
            (many + f"producers.zones = [{'a,' * 1000}];", ""),
            (many + f"producers.zones = '{'a,' * 1000}';", ""),
            (many + "producers.properties = other;", "acks=1\n" * 1000),
            (many + "producers.rate = { shape = csv; file = other; };",
             "".join(f"{second},5\n" for second in range(1000))),
            (events(1000, "action = reassign; plan = other;") + "topics.partitions = 999;",
             f'{{"partitions": [{moves}]}}'),
        ))

    def test_check_refuses_what_is_too_large_to_store(self):
        self.write("other", "".join(f"{second},5\n" for second in range(10_000)))
        self.write("huge.cfg", TOPIC + entries("producers", 67, "") +
                   "\nproducers.rate = { shape = csv; file = other; };")
        self.assertIn("huge.cfg:2: over the limit of 2000000 values",
                      self.brokersim("check", "huge.cfg", status=2).stderr)

    def test_a_mistake_that_every_entry_shares_is_named_once(self):
        self.write("huge.cfg", TOPIC + entries("producers", 6000, "") + "producers.acks = 7;")
        self.assertRegex(self.brokersim("check", "huge.cfg", status=2).stderr,
                         r'^.*acks = "7".*\n.*there may be more.*\n$')

    def test_samples_have_a_limit_in_all(self):
        self.write("other", "x" * 999 + "\n" * 2 ** 22)
        listed = [f"{{ name = p{n}; sample = '{'./' * n}other'; }}" for n in range(65)]
        self.write("huge.cfg", f"{TOPIC} producers = ({', '.join(listed)});")
        self.assert_refused("256 MiB of samples", "run", "huge.cfg")

    def test_the_figures_of_samples_are_counted_before_they_are_measured(self):
        """Measuring these would take an hour."""
        self.write("other", "".join(f"{n ** 3}\n" for n in range(200_000)))
        topics = ", ".join(f"{{ name = t{n}; compression.type = zstd; "
                           f"compression.zstd.level = -{n}; }}" for n in range(1, 20_000))
        self.write("huge.cfg", f"topics = ({topics}); topics.partitions = 1;"
                   + entries("producers", 6, "sample = other;")
                   + f"producers.topics = [{', '.join(f't{n}' for n in range(1, 20_000))}];")
        self.assert_refused("2000000 values, with", "run", "huge.cfg")

    def test_files_that_extend_one_another(self):
        for number in range(16):
            self.write(f"{number}.cfg", f'extends = "{number - 1}.cfg";' if number else
                       TOPIC + PRODUCER)
        self.write("16.cfg", 'extends = "15.cfg";')
        self.brokersim("check", "15.cfg")
        self.assert_refused("16 files", "run", "16.cfg")

    def test_counts_and_their_products(self):
        wide = "topics = { name = t; partitions = 1000000; };"
        many = "topics = { name = t; count = 1000; };"
        self.assert_scenarios_refused((limit, text, "") for limit, text in (
            ("2000 entries", entries("brokers", 20_000, "count = 2000;")),
            ("2000 brokers", entries("brokers", 3, "count = 1000;")),
            ("20000 entries", entries("topics", 20_001, "")),
            ("1000000 partitions", "topics = { count = 100000; partitions = 100000; };"),
            ("100000 clients", TOPIC + entries("producers", 100, "count = 100000;")),
            ("2000000 pairs", many + entries("consumers", 2001, "")),
            ("5000000 replicas", PRODUCER + wide + "brokers = { count = 6; };"
             "topics.replication_factor = 6;"),
            ("10000000 pairs", PRODUCER + wide + entries("consumers", 1000, "")),
            ("50000000 pairs", PRODUCER + many + "producers.count = 100000;"),
            ("1000000 repeats", events(1000, "every = 1ms; action = stop; broker = 1;")),
            ("10000000 stored rows", TOPIC + PRODUCER + "tick = 1ms; brokers.count = 2000;"),
        ))

    def test_the_tick_that_it_advises_is_within_the_limit(self):
        words = ("check", "light.cfg", *sets("brokers.count=2000", "duration=100s"), "--set")
        tick = self.brokersim(*words, "tick=1ms", status=2).stderr.split()[-1]
        self.brokersim(*words, f"tick={tick}")
        self.brokersim(*words, f"tick={int(tick.removesuffix('ms')) - 1}ms", status=2)

    def test_results_to_calibrate_on(self):
        self.write("other", '{"publishRate": [' + "{}," * (FULL // 3) + "{}]}")
        self.assert_refused("2000000 values", "calibrate", "light.cfg", "other")
        self.write("other", "Time,MessagesInPerSec\n" + "1," * (FULL // 2))
        self.assert_refused("2000", "calibrate", "light.cfg", "other")
        self.write("other", f"kafka-producer-perf-test {'--a ' * 999}\n" * 101)
        self.assert_refused("100000 options", "calibrate", "light.cfg", "other")
        self.assert_refused("16 MiB", "calibrate", "light.cfg", "/dev/zero")

    def test_a_pipe_is_read_up_to_the_limit(self):
        with subprocess.Popen(["yes", "# more"], stdout=subprocess.PIPE) as endless:
            self.assert_refused("16 MiB", "run", "/dev/stdin", stdin=endless.stdout)

    def test_a_pipe_serves_a_command_that_reads_it_once_and_the_others_say_why_not(self):
        for words, status in ((["run"], 0), (["sweep", "--vary", "linger.ms=1,2"], 2)):
            done = subprocess.run([PROGRAM, *words, "/dev/stdin", *sets("duration=1s")], text=True,
                                  input=TOPIC + PRODUCER, cwd=self.folder, capture_output=True)
            self.assertEqual((done.returncode, "pipe" in done.stderr), (status, status == 2))

    def test_a_run_that_outgrows_its_memory_ends_with_a_message_and_stores_nothing(self):
        self.brokersim("run", "brief.cfg")
        earlier = self.sound_runs()
        for cap in range(CAP_BYTES // 32, CAP_BYTES // 4, CAP_BYTES // 50):
            process = self.start("run", "light.cfg", *sets("partitions=200000"), preexec_fn=lambda:
                                 resource.setrlimit(resource.RLIMIT_AS, (cap, cap)))
            self.assertIn("brokersim: out of memory", process.communicate()[1])
            self.assertEqual(process.returncode, 1)
            self.assert_holds(earlier)

    def test_a_message_does_not_repeat_a_whole_file(self):
        self.write("huge.cfg", TOPIC + PRODUCER + "a" * 100_000 + " = 1;")
        message = self.brokersim("check", "huge.cfg", status=2).stderr
        self.assertRegex(message, r'^.{0,300}a\.\.\.a+" is not a setting')

    def test_hours_of_simulating_are_announced_at_the_start(self):
        year = sets("duration=365d", "rate=10000")
        self.assertRegex(self.brokersim("check", "light.cfg", *year).stderr, r"around \d.* h")
        process = self.start("run", "light.cfg", *year, "--replications", "3")
        self.assertIn("simulating 3 runs may take around", process.stderr.readline())
        self.assertEqual(self.brokersim("check", "light.cfg").stderr, "")
