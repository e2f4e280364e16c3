"""A seeded sample of JSON events, for the cases whose producers name it as their `sample`."""
import json
import random
from pathlib import Path

SAMPLE_NAME = "events.sample"
RECORDS = 12000
STAMP_DIGITS = 16  # Lab.java writes over these, with others that look as random
ACTIONS = ("page_view", "page_view", "page_view", "search", "add_to_cart", "checkout", "login")
COUNTRIES = ("US", "US", "DE", "GB", "IN", "BR", "JP", "FR")
SECTIONS = ("books", "garden", "kitchen", "music", "shoes", "sports", "tools", "toys")
AGENTS = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/{}.0",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4) Safari/{}.1",
    "Mozilla/5.0 (X11; Linux x86_64) Firefox/{}.0",
)


def event_line(chance: random.Random, number: int) -> str:
    event = {
        "time_ms": 1_700_000_000_000 + number * 7 + chance.randrange(7),
        "action": chance.choice(ACTIONS),
        "user_id": chance.randrange(1_000_000),
        "session": f"{chance.getrandbits(48):012x}",
        "ip": ".".join(str(chance.randrange(256)) for _ in range(4)),
        "country": chance.choice(COUNTRIES),
        "path": f"/shop/{chance.choice(SECTIONS)}/item/{chance.randrange(5000)}",
        "agent": chance.choice(AGENTS).format(chance.randrange(118, 126)),
        "status": chance.choices((200, 304, 404), (90, 8, 2))[0],
        "duration_ms": round(chance.lognormvariate(4, 1), 1),
    }
    stamp = f"{chance.getrandbits(4 * STAMP_DIGITS):0{STAMP_DIGITS}x}"
    return stamp + json.dumps(event, separators=(",", ":")) + "\n"


def write_sample(folder: Path) -> None:
    chance = random.Random(1)
    (folder / SAMPLE_NAME).write_text("".join(event_line(chance, i) for i in range(RECORDS)))
