"""Small reports of each kind, and a reader for them that needs no browser."""
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

HOSTILE = "</script><img src=x onerror=alert(1)> \"a\" 'b' &amp; =1+1 {1} \x1b[31m"

SHOP = """
name = "%s";
duration = "30s";
warmup = "8s";
brokers = { count = 3; offsets_topic_num_partitions = 3; disks = { throughput = "2MB/s"; }; };
topics = { name = "orders"; partitions = 4; replication_factor = 3; };
producers = { name = "web"; rate = 40; record_size = 20000; keys = "uniform"; linger_ms = 20; };
consumers = { name = "billing"; count = 2; processing_time = "1ms"; };
events = ( { at = "12s"; action = "stop"; consumer = "billing-2"; for = "9s"; } );
require = ["records_lost == 0"];
""" % HOSTILE.replace('"', '\\"').replace("\x1b", "\\x1b")

GRAFANA = "Time,MessagesInPerSec b1,MessagesInPerSec b2,UnderReplicatedPartitions,Heap\r\n"
GRAFANA += "".join(f"2025-03-31 14:00:{s:02},{s},30,0,1\r\n" for s in range(0, 60, 5))

STEADY = ["shop.cfg", "--set", "events=()", "--set", "duration=18s"]
COMMANDS = {
    "run": ["run", "shop.cfg"],
    "comparison": ["compare", "shop.cfg", "--set", "linger.ms=100", "--replications", "3"],
    "sweep": ["sweep", *STEADY, "--vary", "linger.ms=50,5,20", "--vary", "acks=1,all"],
    "capacity": ["capacity", *STEADY, "--set", "brokers.count=1", "--set", "replication_factor=1"],
    "tuning": ["tune", *STEADY, "--minimize", "produce_latency_p99_ms",
               "--vary", "linger.ms=0,20,50", "--vary", "batch.size=32KiB,1MiB"],
}


class Element:
    def __init__(self, tag: str, attributes: dict[str, Any]) -> None:
        self.tag, self.attributes = tag, attributes
        self.inside: list[Element] = []
        self.text = ""

    def all(self, name: str) -> list["Element"]:
        """Those inside it with that tag, class or id."""
        return [each for each in self.inside if name in (
            each.tag, each.attributes.get("id"), *each.attributes.get("class", "").split())]

    def texts(self, name: str) -> list[str]:
        return [" ".join(each.text.split()) for each in self.all(name)]

    def figure(self, title: str) -> "Element":
        return next(each for each in self.all("figure") if each.texts("h3") == [title])

    def row(self, first: str) -> list[str]:
        return next(cells for each in self.all("tr") if (cells := each.texts("td"))[:1] == [first])

    def lines(self) -> dict[str, list[tuple[float, float]]]:
        """Of a chart over time: the points of each line, in seconds and the axis's unit."""
        axis = self.all("frame")[0].attributes
        low, high = float(axis["data-low"]), float(axis["data-high"])

        def point(step: str) -> tuple[float, float]:
            x, y = (abs(float(each)) / 1000 for each in step.removesuffix("h0").split())
            return (x * float(self.attributes["data-duration"]),
                    low * (high / low) ** y if axis["data-scale"] == "log" else y * high)

        paths = [each.attributes["d"].replace("M", "L").split("L")[1:] for each in self.all("path")]
        return {name: list(map(point, path)) for name, path in zip(self.texts("button"), paths)}


class Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("", {})]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, Any]]) -> None:
        element = Element(tag, dict(attrs))
        for each in self.open:
            each.inside.append(element)
        if tag != "meta":
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        assert self.open.pop().tag == tag

    def handle_data(self, data: str) -> None:
        for each in self.open[-4:]:
            each.text += data


def read_report(path: Path) -> Element:
    reader = Reader()
    reader.feed(path.read_text(encoding="utf-8"))
    root, = reader.open
    return root
