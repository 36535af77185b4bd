"""`backseat console`, and a person at its page in a real Chromium."""

import json
import subprocess
import urllib.parse

from harness.approving import APPROVER, PASSPHRASE
from harness.devtools import HeadlessPage
from harness.paths import BIN
from harness.waiting import read_line, wait_until

_KEY_CODES = {"Tab": 9, "Enter": 13, "Backspace": 8, "F8": 119}
CTRL, SHIFT = 2, 8


class Console:
    def __init__(self, desktop, *flags):
        self._desktop = desktop
        command = [BIN / "backseat", "console", *flags]
        self.process = desktop.spawn(command, stdout=subprocess.PIPE, bufsize=0)
        self.link = read_line(self.process.stdout, "the console")
        self.url, self.secret = urllib.parse.urldefrag(self.link)
        self.port = urllib.parse.urlparse(self.url).port

    @classmethod
    def of(cls, server, *flags, caller=APPROVER):
        return cls(server.desktop, "--socket", server.socket, "--caller", caller, *flags)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._desktop.end(self.process)


class ConsolePage(HeadlessPage):
    """All its input goes through the browser's own handling of a mouse and a keyboard."""

    def visit(self, link):
        self.call("Page.navigate", url="about:blank")
        self.events.clear()
        self.call("Page.navigate", url=link)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        return self

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.call("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1, mobile=False, **size)

    def shown(self, selector):
        """The texts of the matches that can be seen."""
        every = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.ask(f"{every}.filter(e => e.checkVisibility()).map(e => e.textContent)")

    def await_text(self, selector, text=""):
        wait_until(
            lambda: any(text in each for each in self.shown(selector)), f"{text!r} in {selector}"
        )

    def click(self, selector, text=""):
        self.await_text(selector, text)
        self.click_at(*self._place(selector, text, 0.5, 0.5))

    def in_picture(self, x, y):
        """Where a pixel of the live picture is on the page."""
        self.await_text("#screen canvas")
        width, height = self.ask(
            "(c => [c.width, c.height])(document.querySelector('#screen canvas'))"
        )
        return self._place("#screen canvas", "", (x + 0.5) / width, (y + 0.5) / height)

    def pixel(self, x, y, selector="#screen canvas"):
        context = f"document.querySelector({json.dumps(selector)})?.getContext('2d')"
        return tuple(self.ask(f"[...{context}?.getImageData({x}, {y}, 1, 1).data ?? []]")[:3])

    def mouse(self, kind, x, y, **fields):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **fields)

    def click_at(self, x, y, button="left", **fields):
        self.mouse("Moved", x, y)
        for kind in ("Pressed", "Released"):
            self.mouse(kind, x, y, button=button, clickCount=1, **fields)

    def press(self, key, modifiers=0, **fields):
        code = _KEY_CODES.get(key, ord(key.upper()[0]) if key.isascii() and key.isalnum() else 0)
        text = "" if modifiers & CTRL else "\r" if key == "Enter" else key * (len(key) == 1)
        common = {"key": key, "modifiers": modifiers, "windowsVirtualKeyCode": code}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **common, **fields)
        self.call("Input.dispatchKeyEvent", type="keyUp", **common)

    def type(self, text):
        for key in text:
            self.press({"\n": "Enter", "\t": "Tab"}.get(key, key))

    def give_passphrase(self, within, passphrase=PASSPHRASE):
        self.click(f"{within} input")
        self.type(f"{passphrase}\n")

    def take_over(self, button="Take over"):
        self.click("button", button)
        self.give_passphrase("dialog")
        wait_until(lambda: self.ask("document.activeElement.id") == "keys", "the keyboard")

    def faults(self):
        """Errors of the script, and whatever the content policy has blocked."""
        return [
            event
            for event in self.events
            if event.get("method") == "Runtime.exceptionThrown"
            or event.get("params", {}).get("entry", {}).get("source") == "security"
        ]

    def _place(self, selector, text, right, down):
        return self.ask(
            f"""(() => {{
              const found = [...document.querySelectorAll({json.dumps(selector)})].find(
                (e) => e.checkVisibility() && e.textContent.includes({json.dumps(text)}));
              found.scrollIntoView({{block: "center"}});
              const box = found.getBoundingClientRect();
              return [box.x + box.width * {right}, box.y + box.height * {down}];
            }})()"""
        )
