"""Scenarios whose parts are many, or refer to one another, and that pass a limit last of all."""

from functools import partial

from refusals import CHECK, CLUSTER, STEPS, Refusal, each, minutes

TOPIC = "topics = { name = t; };"
ROWS = "10000000 stored rows"  # nearly the last limit that is checked
TOO_FINE = "tick = 1ms; duration = 100s; brokers.count = 100;"
VALUES = "2000000 values, with"
NAMED = "with the files that were read before it"
# The shortest that are valid, so that the most fit into a file.
OWN_SETTINGS = """count=1; cores=1; start=0; stop=9s; tls=false; zones=a; client=java;
    cpu_speed=1; memory=1GB; cold_start=0; topics=t; client.id=a; client.rack=a;
    kafka_version=4.0; ssl.protocol=a; ssl.provider=a; retry.backoff.ms=1; request_percentage=1;
    send.buffer.bytes=9; sasl.mechanism=a; metadata.max.age.ms=1; request.timeout.ms=1;
    receive.buffer.bytes=9; reconnect.backoff.ms=1; bootstrap.servers=a; client.dns.lookup=a;
    """.split()


def entries(section: str, settings: str, count: int = 20_000) -> str:
    return f"{section} = (" + each(f"{{name={section[0]}@;{settings}}},\n", count) + ");"


def events(settings: str, count: int = 20_000) -> str:
    return "events = (" + each(f"{{{settings}}},\n", count) + ");"


def plan(moves: int) -> str:
    return '{"partitions":[' + each('{"topic":"t","partition":@,"replicas":[1,2,3]}', moves,
                                    ",") + "]}"


def dense(settings: list[str], count: int = 20_000) -> str:
    return (TOPIC + TOO_FINE + entries("producers", "".join(settings), count)
            + entries("consumers", "".join(settings), count))


def assigned(partitions: int, replicas: int, topics: int = 1) -> str:
    row = each("@", range(1, replicas + 1), ":") + ","
    return (entries("topics", "", topics) + f"topics.assignment = '{row * partitions}';"
            "producers = { topics = t0; };" + TOO_FINE)


def chain_of_relays() -> str:
    """Each group comes before the one upstream."""
    return entries("topics", "") + "producers = { topics = t0; }; consumers = (" + "".join(
        f"{{name=g{i};topics=t{i};forward_to=t{i + 1};}}," for i in range(19_998, -1, -1)) + ");"


SCENARIO_REFUSALS = [
    Refusal("rows, with as many entries as may be", ROWS, CHECK, lambda: (
        entries("topics", "") + entries("producers", "topics=t@;rate=1;")
        + entries("consumers", "topics=t@;") + events("at=1s;action=pause;for=1s;group=c@;")
        + TOO_FINE)),
    Refusal("rows, with a chain of relays", ROWS, CHECK, lambda: chain_of_relays() + TOO_FINE),
    Refusal("rows, with many steps of one rate", ROWS, CHECK, lambda: (
        CLUSTER + events("at=@ms;action=set;producer=producer;values={rate=2;};") + TOO_FINE)),
    Refusal("rows, with one properties file for all", ROWS, CHECK,
            lambda: TOPIC + entries("producers", "rate=1;properties=other;") + TOO_FINE,
            {"other": lambda: "acks=1\nlinger.ms=5\n" + each("my.own.setting@=1\n", 20)}),
    Refusal("rows, with one sample for all", ROWS, CHECK,
            lambda: TOPIC + entries("producers", "rate=1;sample=other;compression.type=lz4;")
            + TOO_FINE, {"other": lambda: each('{"order":@,"state":"paid"}\n', 20_000)}),
    Refusal("rows, with brokers' own long configurations", ROWS, CHECK, lambda: (
        CLUSTER + entries("brokers", "count=1;" + each("listener.name.a@.x=1;", 200), 2000)
        + "tick = 1ms; duration = 100s;")),
    Refusal("repeats of events that set rates", "1000000 repeats", CHECK, lambda: (
        TOPIC + entries("producers", "rate=1;")
        + events("at=1s;every=10ms;for=5ms;action=set;producer=p@;values={rate=2;};"))),
    Refusal("values of a shared list", VALUES, CHECK, lambda: (
        TOPIC + entries("producers", "") + f"producers.zones = [{'a,b,' * 400_000}];")),
    Refusal("values of shared keys", VALUES, CHECK, lambda: (
        TOPIC + entries("producers", "") + each("producers.config.providers.a@ = 1;", 1990))),
    Refusal("values of a shared rate", VALUES, CHECK,
            lambda: TOPIC + entries("producers", "rate={shape=csv;file=other;};"),
            {"other": lambda: each("@,5\n", 50_000)}),
    Refusal("values of many rates", VALUES, CHECK,
            lambda: TOPIC + entries("producers", "rate={shape=csv;file=f@;};", 20),
            {f"f{i}": lambda: each("@,5\n", 40_000) for i in range(20)}),
    Refusal("properties of many files", "500000 properties", CHECK,
            lambda: TOPIC + entries("producers", "properties=f@;", 1100),
            {f"f{i}": partial(each, f"a{i}.b@=1\n", 1000) for i in range(1100)}),
    Refusal("values of a plan that is followed twice", VALUES, CHECK,
            lambda: CLUSTER + events("at=1s;action=reassign;plan=other;", 2),
            {"other": lambda: plan(280_000)}),
    Refusal("requirements, after a plan", "1000 requirements", CHECK, lambda: (
        CLUSTER + "topics.partitions = 280000;" + events("at=1s;action=reassign;plan=other;", 1)
        + "require = [" + "'records_lost < 1'," * 1001 + "];"), {"other": lambda: plan(280_000)}),
    Refusal("rows, with requirements on many topics", ROWS, CHECK, lambda: (
        CLUSTER + "topics.count = 100000; topics.partitions = 1;" + TOO_FINE
        + "require = [" + each("'t-1@.messages_in_per_s < 1',", 1000) + "];")),
    Refusal("steps, with a full file of settings", STEPS, CHECK, lambda: dense(OWN_SETTINGS)),
    Refusal("rows, with as many settings as fit", ROWS, CHECK, lambda: dense(OWN_SETTINGS, 16_500)),
    Refusal("rows, with as many as fit beside shared ones", ROWS, CHECK,
            lambda: dense(OWN_SETTINGS, 14_700)
            + each("producers.config.providers.a@=1;consumers.config.providers.a@=1;", 20)),
    Refusal("rows, with shared settings of librdkafka's clients", ROWS, CHECK, lambda: (
        dense(["client=librdkafka;"])
        + each("producers.config.providers.a@=1;consumers.config.providers.a@=1;", 45))),
    Refusal("rows, with a codec level for each pair of producer and topic", ROWS, CHECK, lambda: (
        entries("topics", "partitions=1;compression.type=zstd;compression.zstd.level=-1@;", 99)
        + entries("producers", "", 19_000) + f"producers.topics = [{each('t@,', 99)}];"
        + TOO_FINE)),
    Refusal("rows, with one sample at many levels", ROWS, CHECK, lambda: TOPIC + TOO_FINE + entries(
        "producers", "sample=other;compression.type=zstd;compression.zstd.level=-1@;", 3000),
        {"other": lambda: each('{"order":@,"state":"paid"}\n', 150_000)}),
    Refusal("changes of a rate, with one sample at many levels", "25000 changes", CHECK, lambda: (
        TOPIC + entries("producers", "sample=other;compression.type=zstd;"
                        "compression.zstd.level=-1@;", 300)
        + events("at=1s;every=2ms;for=1ms;action=set;producer=p0;values={rate=2;};", 1)
        + "duration = 100s;"), {"other": lambda: each('{"order":@,"state":"paid"}\n', 150_000)}),
    Refusal("brokers, with events for their disks", "2000 brokers", CHECK, lambda: (
        CLUSTER + entries("brokers", "count=2000;", 2000)
        + events("at=1s;action=fail_disk;broker=all;"))),
    Refusal("steps, with a long path on every line", STEPS, CHECK,
            lambda: f"extends = '{'./' * 250}other';",
            {"other": lambda: CLUSTER + TOO_FINE + "a = [" + "1,\n" * 1_900_000 + "];"}),
    Refusal("rows, with rates that fill the limit of bytes", ROWS, CHECK,
            lambda: TOPIC + TOO_FINE + entries("producers", "rate={shape=csv;file=f@;};", 13),
            {f"f{i}": lambda: each("@,5\n", minutes(49_000, "%d/%m/%Y %H:%M")) for i in range(13)}),
    Refusal("bytes of samples", "256 MiB", CHECK,
            lambda: TOPIC + entries("producers", "sample=f@;", 65),
            {f"f{i}": lambda: "a\n" * 2 ** 21 for i in range(65)}),
    Refusal("bytes of one file under many spellings", NAMED, CHECK, lambda: TOPIC + "producers = ("
            + "".join(f"{{name=p{i};properties='{'./' * i}other';}}," for i in range(2000)) + ");",
            {"other": lambda: "# note\n" * 100_000 + "acks=1\n"}),
    Refusal("bytes of one file with many units", NAMED, CHECK,
            lambda: TOPIC + entries("producers", "rate={shape=csv;file=other;unit=u@;};", 2000),
            {"other": lambda: each("@,\n", 100_000) + "200000,5/s\n"}),
    Refusal("bytes of files that extend one another", NAMED, CHECK,
            lambda: "extends = other;" + dense(OWN_SETTINGS),
            {"other": lambda: dense(OWN_SETTINGS)}),
    Refusal("rows, with wide assignments in Kafka's notation", ROWS, CHECK,
            partial(assigned, 150_000, 32)),
    Refusal("rows, with narrow assignments in Kafka's notation", ROWS, CHECK,
            partial(assigned, 990_000, 5)),
    Refusal("replicas of one such assignment for many topics", "5000000 replicas", CHECK,
            partial(assigned, 45, 30, 17_000)),
    Refusal("disks, as a long list in one text", "256 disks", CHECK,
            lambda: CLUSTER + f"brokers.log.dirs = '{'a,' * 1_990_000}';"),
    Refusal("listeners", "limit of 32", CHECK, lambda: (
        CLUSTER + "brokers.listeners = [" + each('"L@://a:1",', 300_000) + "];"
        + "brokers.controller.listener.names = [" + each("C@,", 300_000) + "];")),
    Refusal("brokers, after a list of secrets", "at most 2000", CHECK,
            lambda: "brokers.count = 2001; a = [" + '"u:p@h",' * 1_900_000 + "];"),
    Refusal("brokers, after wide groups of unknown names", "at most 2000", CHECK, lambda: (
        "brokers.count = 2001; a = (" + ("{" + each("a@=1;", 1999) + "},") * 900 + ");")),
]
