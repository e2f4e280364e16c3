"""Headless Chromium, driven through its DevTools protocol over a pipe."""
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PATIENCE_S = 120
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--remote-debugging-pipe"]


class Browser:
    def __init__(self) -> None:
        program = shutil.which("chromium")
        if not program:
            raise RuntimeError("chromium is not on PATH; `./dev test` installs it")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *FLAGS,
             *as_root, f"--user-data-dir={self.profile.name}", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.last_id = 0
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        """Chromium exits when its pipe is closed."""
        self.process.communicate()
        self.profile.cleanup()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            is_ready = select.select([self.process.stdout], [], [], PATIENCE_S)[0]
            chunk = self.process.stdout.read(1 << 20) if is_ready else b""
            if not chunk:
                raise RuntimeError("chromium has exited, or does not answer")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdin
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.last_id:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def told(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def wait_for(self, method: str) -> Any:
        while not self.told(method):
            self.receive()
        return self.told(method)[0]

    def resize(self, width: int, scheme: str) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])

    def open(self, path: Path, scripts: bool = True) -> None:
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.events = []
        self.call("Page.navigate", url=path.as_uri())
        self.wait_for("Page.loadEventFired")

    def complaints(self) -> list[Any]:
        """Whatever reached the console since the page was opened."""
        return [*self.told("Runtime.exceptionThrown"), *self.told("Runtime.consoleAPICalled"),
                *self.told("Log.entryAdded")]

    def requests(self) -> list[str]:
        return [sent["request"]["url"] for sent in self.told("Network.requestWillBeSent")]

    def value(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"]["description"])
        return answer["result"].get("value")

    def each(self, selector: str, expression: str = "it.textContent.trim()") -> list[Any]:
        return list(self.value(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(it => {expression})"))

    def place(self, selector: str, across: float = 0.5) -> dict[str, float]:
        """A point on the first such element, which is scrolled into view."""
        box = self.value(f"{{ const it = document.querySelector({json.dumps(selector)});"
                         "it.scrollIntoView({block: 'center'});"
                         "it.getBoundingClientRect().toJSON() }")
        return {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}

    def hover(self, selector: str, across: float = 0.5) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **self.place(selector, across))

    def drag(self, selector: str, start: float, end: float) -> None:
        for kind, across in ("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      **self.place(selector, across))

    def click(self, selector: str) -> None:
        self.drag(selector, 0.5, 0.5)
