"""One app with two text windows: one for the agent, and one for the person."""

import json
import sys
import tempfile
from pathlib import Path

from harness import actions, apps
from harness.pages import PageServer
from harness.paths import FIXTURES
from harness.waiting import wait_until


class Editors:
    """In Qt, Tk, GTK or a browser. `agent` and `person` are the windows' ids, side by side."""

    def __init__(self, desktop, client, toolkit):
        self.folder = Path(tempfile.mkdtemp(dir=desktop.folder))
        self._record = self.folder / "record"
        self._record.touch()
        self._pages = PageServer(self._record) if toolkit in apps.BROWSERS else None
        if self._pages:
            url = f"{self._pages.url}/two_editors.html"
            self._app = apps.browser(desktop, toolkit, url, "Editors agent")

            def open_second():
                click = actions.click(300, 400)
                client.act(client.observe(self._app), click, allow_content_change=True)
                return desktop.find_windows("Editors person")

            wait_until(open_second, "the second window")
        else:
            command = [sys.executable, FIXTURES / "two_editors.py", "Editors", self.folder, toolkit]
            self._app = apps.App(desktop, command, "Editors agent")
        self.agent = self._app.id
        (self.person,) = wait_until(lambda: desktop.find_windows("Editors person"))
        for window, x in ((self.agent, 0), (self.person, 1000)):
            desktop.x.create_resource_object("window", window).configure(x=x, y=40)
        desktop.x.sync()
        wait_until(lambda: client.observe(self.person).window.bounds.x >= 1000, "the move")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._app.quit()
        if self._pages:
            self._pages.close()

    def text(self, name):
        """Of "agent" or "person"."""
        events = map(json.loads, self._record.read_bytes().split(b"\n")[:-1])
        return next((e["value"] for e in reversed(list(events)) if e["name"] == name), "")
