"""The desktop that `backseat serve --headless` starts for itself."""

import os
import shlex
from unittest import mock

import Xlib.display

from harness.desktop import Desktop
from harness.server import Server


class PrivateDesktop(Desktop):
    """Apps start on it as on any Desktop. `server` is the Server that it belongs to."""

    def _start(self, *_):
        self.server = Server(self, "--headless")
        for word in shlex.split((self.server.state_dir / "run/desktop.env").read_text()):
            name, assigned, value = word.partition("=")
            if assigned:
                self.env[name] = value
        self.display = self.env["DISPLAY"]
        with mock.patch.dict(os.environ, XAUTHORITY=self.env["XAUTHORITY"]):
            self.x = Xlib.display.Display(self.display)
