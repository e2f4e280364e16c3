"""Scenarios whose parts are many, or refer to one another, and that pass a limit last of all."""

from refusals import CHECK, CLUSTER, Refusal, each

TOPIC = "topics = { name = t; };"
ROWS = "10000000 stored rows"  # nearly the last limit that is checked
TOO_FINE = "tick = 1ms; duration = 100s; brokers.count = 100;"
VALUES = "2000000 values, with"


def entries(section: str, settings: str, count: int = 20_000) -> str:
    return f"{section} = (" + each(f"{{name={section[0]}@;{settings}}},\n", count) + ");"


def events(settings: str, count: int = 20_000) -> str:
    return "events = (" + each(f"{{{settings}}},\n", count) + ");"


def plan(moves: int) -> str:
    return '{"partitions":[' + each('{"topic":"t","partition":@,"replicas":[1,2,3]}', moves,
                                    ",") + "]}"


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
    Refusal("values of many properties files", VALUES, CHECK,
            lambda: TOPIC + entries("producers", "properties=f@;", 1100),
            {f"f{i}": lambda: each("config.providers.a@=1\n", 1000) for i in range(1100)}),
    Refusal("values of two plans", VALUES, CHECK,
            lambda: CLUSTER + events("at=1s;action=reassign;plan=f@;", 2),
            {f"f{i}": lambda: plan(280_000) for i in range(2)}),
    Refusal("listeners", "limit of 32", CHECK, lambda: (
        CLUSTER + "brokers.listeners = [" + each('"L@://a:1",', 300_000) + "];"
        + "brokers.controller.listener.names = [" + each("C@,", 300_000) + "];")),
    Refusal("brokers, after a list of secrets", "at most 2000", CHECK,
            lambda: "brokers.count = 2001; a = [" + '"u:p@h",' * 1_900_000 + "];"),
    Refusal("brokers, after wide groups of unknown names", "at most 2000", CHECK, lambda: (
        "brokers.count = 2001; a = (" + ("{" + each("a@=1;", 1999) + "},") * 900 + ");")),
]
