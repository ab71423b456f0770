"""The system's Firefox, over WebDriver BiDi. Playwright drives only its own build of it."""

import base64
import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

PATIENCE = 120
FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
# One process for all pages, and no pages of its own, make it start sooner.
PREFERENCES = {
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "general.smoothScroll": False,
}


class Firefox:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.count = socket, 0
        self.events: list[Any] = []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "browsingContext.downloadEnd"])
        self.tab = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def receive(self) -> Any:
        reply = json.loads(self.socket.recv(PATIENCE))
        assert reply["type"] != "error", reply
        if reply["type"] == "event":
            self.events.append(reply)
        return reply

    def send(self, method: str, **params: object) -> Any:
        self.count += 1
        self.socket.send(json.dumps({"id": self.count, "method": method, "params": params}))
        while (reply := self.receive()).get("id") != self.count:
            pass
        return reply["result"]

    def ask(self, method: str, **params: object) -> Any:
        return self.send(f"browsingContext.{method}", context=self.tab, **params)

    def open(self, page: Path, width: int, height: int) -> None:
        self.ask("setViewport", viewport={"width": width, "height": height})
        self.ask("navigate", url=page.as_uri(), wait="complete")

    def evaluate(self, expression: str) -> Any:
        """Once the page has settled."""
        script = f"{FRAMES}.then(() => JSON.stringify(({expression}) ?? null))"
        target = {"context": self.tab}
        reply = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def act(self, kind: str, actions: list[dict[str, object]]) -> None:
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[source])

    def point(self, x: float, y: float, clicks: int = 0) -> None:
        click: list[dict[str, object]] = [
            {"type": kind, "button": 0} for kind in ["pointerDown", "pointerUp"]
        ]
        self.act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *click * clicks])

    def type(self, keys: str) -> None:
        self.act("key", [{"type": way, "value": k} for k in keys for way in ["keyDown", "keyUp"]])

    def downloaded(self) -> Path:
        while not (ended := [e for e in self.events if e["method"].endswith("downloadEnd")]):
            self.receive()
        self.events.remove(ended[0])
        return Path(ended[0]["params"]["filepath"])

    def faults(self) -> list[str]:
        events, self.events = self.events, []
        return [event["params"]["text"] for event in events if event["method"] == "log.entryAdded"]

    def save(self, method: str, path: Path, **params: object) -> None:
        path.write_bytes(base64.b64decode(self.ask(method, **params)["data"]))


@contextmanager
def launch() -> Iterator[Firefox]:
    program = shutil.which("firefox-esr") or "firefox"
    with tempfile.TemporaryDirectory() as profile:
        preferences = {**PREFERENCES, "browser.download.dir": profile}
        lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items())
        Path(profile, "user.js").write_text("".join(lines), encoding="utf-8")
        command = [program, "--headless", "--no-remote", "--profile", profile]
        command += ["--remote-debugging-port", "0", "about:blank"]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                address = next(line.split()[-1] for line in process.stderr or [] if "ws://" in line)
                with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                    yield Firefox(socket)
            finally:
                process.kill()
