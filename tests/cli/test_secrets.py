"""Plants a marker in every kind of input, and looks for it in all that the program puts out."""
import subprocess

from harness import PROGRAM, sets
from importing import ImportCase

MARKER = "hunter2"
JAAS = f"a.Login required username='{MARKER}' password='{MARKER}';"
# Settings that hold a secret, and secrets within settings that do not.
SECRETS = {
    "sasl.jaas.config": JAAS,
    "ssl.key.password": MARKER,
    "ssl.keystore.key": f"-----BEGIN PRIVATE KEY----- {MARKER}",
    "config.providers.vault.param.token": MARKER,
    "bootstrap.servers": f"SASL_SSL://ann:{MARKER}@k:9092,bob:{MARKER}@k:9093",
    "client.id": f"web token={MARKER}",
    "interceptor.classes": f"a.B password: {MARKER}",
    "metric.reporters": f"https://m.example/push?auth={MARKER}",
    "metrics.recording.level": f"https://ann:{MARKER}@m.example/push?auth={MARKER}",
    "value.serializer": f"Authorization: Bearer {MARKER}",
    "metrics.num.samples": f"Authorization: Basic {MARKER}",
    "client.dns.lookup": f"https://ann:{'long' * 200}{MARKER}@k",
    "key.serializer": f"json {{'apiKey': '{MARKER}'}}",
}
UNKNOWN = {"basic.auth.user.info": f"ann:{MARKER}", "my.own.setting": MARKER}
ALL = SECRETS | UNKNOWN


def lines(form: str, settings: dict[str, str] = ALL) -> str:
    return "".join(form.format(name, value, variable=name.upper().replace(".", "_")) + "\n"
                   for name, value in settings.items())


PROPERTIES = "linger.ms=3\n" + lines("{}={}") + f"{MARKER}AAAAB3NzaC1yc2E\n{MARKER}+/b3Nz==\n"
IMPORTS = (
    PROPERTIES,
    "node.id=1\nnum.io.threads=2\nlog.dirs=/a\nnum.partitions=2\nbroker.rack=a\nlog.roll.ms=9999\n"
    f"listener.name.a.plain.sasl.jaas.config={JAAS}\nzookeeper.connect=ann:{MARKER}@zk\n",
    "kind: ConfigMap\ndata:\n  a.properties: |\n    group.id=a\n" + lines("    {}={}")
    + f"---\nkind: Secret\nstringData: {{a: {MARKER}}}\n",
    f"services:\n  k:\n    image: ann:{MARKER}@registry/kafka:3.9\n    environment:\n"
    "      KAFKA_NODE_ID: 2\n" + lines('      KAFKA_{variable}: "{1}"')
    + f"      KAFKA_OPTS: -Dpass={MARKER}\n      KAFKA_SSL_KEYSTORE_PASSWORD: ${{P:-{MARKER}}}\n",
    "kind: Kafka\nspec:\n  kafka:\n    config:\n" + lines('      {}: "{}"'),
    "spring.kafka.consumer.group-id=b\n" + lines("spring.kafka.properties.{}={}")
    + f"spring.datasource.password={MARKER}\nspring.kafka.ssl.key-password={MARKER}\n"
    f"spring.kafka.consumer.ssl.key-store-password={MARKER}\n"
    f"spring.kafka.jaas.options.password={MARKER}\n",
    "driverClass: kafka\ncommonConfig: |\n" + lines("  {}={}"),
    "ProducerConfig values:\n" + lines("\t{} = {}") + f"INFO logged in with {MARKER}\n",
    "All configs for broker 1 are:\n" + lines("  {0}={1} sensitive=false synonyms={{A:{0}={1}}}"),
    f"Topic: t PartitionCount: 1 ReplicationFactor: 1 Configs: my.key={MARKER}\n",
)
BAD_IMPORTS = (
    f"kind: Secret\ndata: {{password: '{MARKER}\n",
    f"linger.ms=${{file:/run/a:{MARKER}}}\nacks=1 password={MARKER}\n",
    f"Time,MessagesInPerSec\n0,password={MARKER}\n",
    f'{{"brokers": [{{"logDirs": {MARKER}',
    f"{MARKER}\n",
)
BAD_SCENARIOS = (
    f'producers = {{ sasl.jaas.config = "{JAAS}; }};',
    f"producers = {{ ssl.key.password {MARKER}; }};",
    f'producers = {{ ssl.key.pasword = "{MARKER}"; }};',
    f'producers = {{ linger.ms = "1 password={MARKER}"; }};',
    f'producers = {{ keys = {{ password = "{MARKER}"; }}; }};',
    f'producers = {{ linger.ms = {{ password = "{MARKER}"; }}; }};',
    f'producers = {{ properties = "https://ann:{MARKER}@host/p"; }};',
    'producers = { rate = { shape = "csv"; file = "p.properties"; }; };',
    f'events = {{ at = "1s"; action = "set"; producer = "web"; '
    f'values = {{ ssl.key.password = "{MARKER}"; }}; }};',
    'events = { at = "1s"; action = "reassign"; plan = "p.properties"; };',
)
BRIEF = sets("duration=14s", "warmup=9s")


class SecretsTest(ImportCase):
    def setUp(self):
        super().setUp()
        self.write("p.properties", PROPERTIES)
        self.write("secret.cfg", 'extends = "light.cfg";\n'
                   f'description = "from https://ann:{MARKER}@wiki.example";\n'
                   'consumers = { name = "billing"; properties = "p.properties"; };\n'
                   'producers = { name = "web";\n' + lines('{} = "{}";', SECRETS) + "};\n")
        self.inputs = {"p.properties", "secret.cfg"}

    def assert_silent(self, *words: str, status: int = 0) -> None:
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True, text=True)
        with self.subTest(words[:3]):
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertNotRegex(done.stdout + done.stderr, f".*{MARKER}.*")

    def assert_no_file_has_it(self, *expected: str) -> None:
        written = {path.name for path in self.folder.iterdir()} - self.inputs
        self.assertLessEqual(set(expected), written)
        for name in written:
            self.assertNotIn(MARKER.encode(), (self.folder / name).read_bytes(), name)

    def test_no_import_passes_one_on(self):
        names = self.put(*IMPORTS)
        self.inputs |= set(names)
        for name in names:
            self.assert_silent("import", name, "-o", f"{name}.cfg", "--all")
            self.assert_silent("import", name, "-o", f"{name}.cfg", "--force", "--json")
        given = sets(*lines("producers.{}={}", SECRETS).splitlines())
        self.assert_silent("import", *names, "--all", *given)
        self.assert_silent("run", "imported.cfg", *BRIEF, "--json")
        self.assert_no_file_has_it("imported.cfg", "brokersim.db")

    def test_no_command_shows_or_stores_one(self):
        given = sets(*lines("consumers.{}={}", SECRETS).splitlines())
        scenario = ("secret.cfg", *BRIEF, *given)
        once = ("--replications", "1")
        for form in ((), ("--json",)):
            for words in (
                    ("check", *scenario, "--all"), ("run", *scenario),
                    ("explain", "--replications", "2"),
                    ("compare", "light.cfg", "secret.cfg", *BRIEF, *once),
                    ("compare", *scenario, *once), ("runs",),
                    ("sweep", *scenario, "--vary", "linger.ms=1,2",
                     "--vary", f"producers.web.ssl.keystore.key={MARKER},{MARKER}b"),
                    ("tune", *scenario, "--minimize", "produce_latency_p99_ms", "--vary",
                     "linger.ms=1,2", "-o", "tuned.cfg", "--force"),
                    ("report", "1", "-o", "report.html", "--force")):
                self.assert_silent(*words, *form)
        for table in ("runs", "settings", "experiments"):
            self.assert_silent("export", table)
        self.assert_silent("export", "--format", "openmetrics")
        self.assert_silent("compare", *scenario, *once, "--markdown", "--report", "compared.html")
        self.assert_no_file_has_it("brokersim.db", "report.html", "compared.html", "tuned.cfg")

    def test_no_mistake_quotes_one(self):
        for text in BAD_IMPORTS:
            self.assert_silent("import", *self.put(text), status=2)
        for text in BAD_SCENARIOS:
            self.write("bad.cfg", f'extends = "light.cfg";\n{text}\n')
            self.assert_silent("run", "bad.cfg", status=2)
        self.assert_silent("run", "p.properties", status=2)
        self.assert_silent("calibrate", "light.cfg", "p.properties", status=2)
        for words in (("--set", f"ssl.key.pasword={MARKER}"),
                      ("--set", f"ssl.key.password:{MARKER}"),
                      ("--set", f"sasl.jaas.config:{JAAS}"), (f"ssl.key.password={MARKER}",),
                      (f"--ssl.key.password={MARKER}",), ("--require", f"password={MARKER}"),
                      ("--set", f"producers.client.id=[a, password={MARKER}]")):
            self.assert_silent("run", "light.cfg", *words, status=2)
        self.assert_silent("import", f"https://ann:{MARKER}@host/server.properties", status=2)
