"""Drives the system's Firefox over WebDriver BiDi. Playwright needs commands that its ESR release lacks."""

import json
import re
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support import program


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.faults = socket, count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def run(self, script):
        """A text, number or truth value."""
        target = {"context": self._tab}
        answer = self._send("script.evaluate", expression=script, target=target, awaitPromise=True)
        return answer.get("result", {}).get("value")

    def wait_for(self, selector, text=""):
        deadline = time.monotonic() + 60
        while not self.run(f"document.querySelector({selector!r})?.textContent.includes({text!r})"):
            assert time.monotonic() < deadline, f"{selector} does not show {text!r}"
            time.sleep(0.1)

    def type(self, selector, text):
        """Over what the field holds, key by key."""
        self.run(f"(field => (field.focus(), field.select()))(document.querySelector({selector!r}))")
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._act({"type": "key", "id": "keys", "actions": keys})

    def tap(self, selector):
        """With a finger, on the middle of the element."""
        box = json.loads(
            self.run(f"JSON.stringify(document.querySelector({selector!r}).getBoundingClientRect())")
        )
        place = {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}
        steps = [
            {"type": "pointerMove", **place},
            *({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")),
        ]
        self._act(
            {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}, "actions": steps}
        )

    def _act(self, source):
        self._send("input.performActions", context=self._tab, actions=[source])

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": (own := next(self._ids)), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(120))).get("id") != own:
            if message["params"].get("level") == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success" or method == "script.evaluate", message
        return message.get("result", {})


@contextmanager
def firefox(profile):
    options = "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"
    with subprocess.Popen([program("firefox-esr"), *options], stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
