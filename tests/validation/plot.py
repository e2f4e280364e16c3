"""Predicted against measured, on logarithmic axes, as SVG."""
from dataclasses import dataclass
from math import log10

from predictions import Prediction

SIDE, LEFT, TOP, GAP, BOTTOM = 240, 70, 34, 56, 78
INK = "#333"
# Each part's label and how its points are drawn. The last lie on top.
MARKS = {
    "aws": ("AWS, setup assumed", 'r="2.5" fill="#999"'),
    "kip-794": ("KIP-794", 'r="2.5" fill="#009e73"'),
    "fitted": ("Fitted", 'r="3.5" fill="none" stroke="#0072b2" stroke-width="1.3"'),
    "held_out": ("Held out", 'r="3.5" fill="#d55e00" fill-opacity="0.85"'),
}
TIMES = {1: "1 ms", 10: "10", 100: "100", 1000: "1 s", 10_000: "10", 100_000: "100"}
RATES = {100_000: "100k", 300_000: "300k", 1_000_000: "1M"}


@dataclass(frozen=True)
class Panel:
    title: str
    kinds: tuple[str, ...]
    band: tuple[float, float]
    limits: tuple[float, float]
    ticks: dict[int, str]

    def place(self, value: float) -> float:
        low, high = map(log10, self.limits)
        return round(SIDE * min(max((log10(value) - low) / (high - low), 0), 1), 1)


PANELS = (
    Panel(
        "Records/s, within 15%",
        ("Producers' throughput", "Catch-up throughput"),
        (0.85, 1.15),
        (5e4, 3e6),
        RATES,
    ),
    Panel("Median latency, within 30%", ("Median latency",), (0.7, 1.3), (0.8, 3e5), TIMES),
    Panel("p99 latency, within a factor of 2", ("p99 latency",), (0.5, 2), (0.8, 3e5), TIMES),
)


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def band(panel: Panel) -> str:
    (low, high), (below, above) = panel.limits, panel.band
    corners = [(low, low), (low / below, low), (high, high * below), (high, high)]
    corners += [(high / above, high), (low, low * above)]
    points = " ".join(f"{panel.place(x)},{SIDE - panel.place(y):.1f}" for x, y in corners)
    return f'<polygon points="{points}" fill="#e6e6e6"/>'


def draw_panel(panel: Panel, predictions: list[Prediction]) -> list[str]:
    shapes = [
        band(panel),
        f'<path d="M0 {SIDE}L{SIDE} 0" stroke="#aaa"/>',
        f'<rect width="{SIDE}" height="{SIDE}" fill="none" stroke="{INK}"/>',
        text(SIDE / 2, -12, panel.title),
        text(SIDE / 2, SIDE + 38, "Measured"),
    ]
    for value, label in panel.ticks.items():
        x = panel.place(value)
        y = round(SIDE - x, 1)
        shapes.append(f'<path d="M{x} {SIDE}v4M0 {y}h-4" stroke="{INK}"/>')
        shapes += [text(x, SIDE + 18, label), text(-7, y + 4, label, "end")]
    for part, (_, style) in MARKS.items():
        shapes += [
            f'<circle cx="{panel.place(each.figure.measured)}" '
            f'cy="{SIDE - panel.place(each.value):.1f}" {style}/>'
            for each in predictions
            if each.case.part == part and each.kind in panel.kinds
            and panel.limits[0] <= each.figure.measured
        ]
    return shapes


def draw(predictions: list[Prediction]) -> str:
    width, height = LEFT + len(PANELS) * (SIDE + GAP) - GAP + 20, TOP + SIDE + BOTTOM
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="12" fill="{INK}">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<g transform="rotate(-90)">{text(-TOP - SIDE / 2, 18, "Predicted")}</g>',
    ]
    for number, panel in enumerate(PANELS):
        shapes.append(f'<g transform="translate({LEFT + number * (SIDE + GAP)} {TOP})">')
        shapes += [*draw_panel(panel, predictions), "</g>"]
    for number, (label, style) in enumerate(reversed(MARKS.values())):
        x, y = width / 2 - 220 + 105 * number, height - 16
        shapes += [f'<circle cx="{x}" cy="{y}" {style}/>', text(x + 9, y + 4, label, "start")]
    return "\n".join([*shapes, "</svg>\n"])
