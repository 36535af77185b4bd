"""The desktop that `backseat serve --headless` starts for itself."""

import os
import shlex
from unittest import mock

import Xlib.display

from harness.desktop import Desktop
from harness.server import Server


class PrivateDesktop(Desktop):
    """Apps start on it as on any Desktop. `server` is the Server that it belongs to."""

    def __init__(self, *flags):
        self._flags = flags
        super().__init__()

    def _start(self, *_):
        self.server = Server(self, "--headless", *self._flags)
        self.join()

    def join(self):
        """Call it again after a reset."""
        for word in shlex.split(
            (self.server.state_dir / "run/desktop.env").read_text(), comments=True
        ):
            name, assigned, value = word.partition("=")
            if assigned:
                self.env[name] = value
        self.display = self.env["DISPLAY"]
        with mock.patch.dict(os.environ, XAUTHORITY=self.env["XAUTHORITY"]):
            self.x = Xlib.display.Display(self.display)
