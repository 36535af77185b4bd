"""A file in a real, headless Chromium, asked through its DevTools protocol."""

import base64
import io
import itertools
import json
import os
import select
import subprocess

import PIL.Image

from harness.apps import headless_chromium
from harness.waiting import PATIENCE, wait_until


class HeadlessPage:
    """`events` holds what the browser has told of the present page, such as its requests."""

    def __init__(self, desktop):
        self._desktop = desktop
        # The protocol runs over the descriptors 3 and 4.
        plumbing = ["sh", "-c", 'exec "$@" --remote-debugging-pipe 3<&0 4>&1 >&2 </dev/null', "sh"]
        self._process = desktop.spawn(
            [*plumbing, *headless_chromium(desktop)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.pid = self._process.pid
        self._numbers = itertools.count(1)
        self._unread = b""
        self._session = {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Log", "Network", "Page"):
            self.call(f"{domain}.enable")
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=1200,
            height=900,
            deviceScaleFactor=1,
            mobile=False,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._desktop.end(self._process)

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        loaded = [path.as_uri(), "complete"]
        wait_until(lambda: self.ask("[location.href, document.readyState]") == loaded, "the page")

    def ask(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        return self.ask(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)"
        )

    def box(self, selector):
        """Of the first match, on the page, as (x, y, width, height)."""
        found = f"document.querySelector({json.dumps(selector)}).getBoundingClientRect()"
        return self.ask(f"(r => [r.x + scrollX, r.y + scrollY, r.width, r.height])({found})")

    def screenshot(self, whole=True):
        data = self.call("Page.captureScreenshot", captureBeyondViewport=whole)["data"]
        return PIL.Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")

    def call(self, method, **parameters):
        number = next(self._numbers)
        request = {"id": number, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._read()).get("id") != number:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def _read(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], PATIENCE)[0], "Chromium is silent"
            more = os.read(self._process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has exited"
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)
