"""A private desktop that takes remote callers, run by an ordinary user with the default folders."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness.paths import BIN, SANITIZER_OPTIONS
from harness.processes import check
from harness.remote import RemoteClient, free_port, read_settings
from harness.server import SERVICES, Server
from harness.waiting import PATIENCE

NOBODY = 65534
# As in a restricted pod.
RESTRICTED = ["--clear-groups", "--no-new-privs", "--bounding-set=-all", "--pdeathsig=TERM"]
SWITCH = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", *RESTRICTED]
AS_USER = SWITCH if os.geteuid() == 0 else []


class ConfinedServer(Server):
    """`home` is the user's, and holds the state and the credentials. `agent` is a remote Client.

    `files` are written there first, by their paths. HOME in them stands for that folder.
    """

    def __init__(self, host, files):
        super().__init__(host, start=False)
        # Not under /tmp, which apps can add nothing to while a protected file is beneath it.
        self.root = Path(tempfile.mkdtemp(prefix="backseat-", dir="/var/tmp"))
        self.home, self.program = self.root / "home", self.root / "bin/backseat"
        self.state_dir = self.home / ".local/state/backseat"
        self.socket = self.state_dir / "run/backseat.sock"
        self.credentials = self.home / "credentials"
        self.address = f"127.0.0.1:{free_port()}"
        self.program.parent.mkdir()
        for name in ("backseat", *(f"backseat-{service}" for service in SERVICES)):
            shutil.copy(BIN / name, self.program.parent)
        self.home.mkdir()
        self._hand_over()
        flags = ["--credentials", self.credentials, "--address", self.address]
        self.outside(self.program, "authorize", "agent", *flags, "-o", self.root / "agent.json")
        for name, text in files.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text.replace("HOME", str(self.home)))
        self._hand_over()
        self.start()
        self.agent = RemoteClient(read_settings(self.root / "agent.json"))
        self._clients.append(self.agent)

    def close(self):
        super().close()
        shutil.rmtree(self.root)

    def _hand_over(self):
        if AS_USER:
            check("chown", "-R", f"{NOBODY}:{NOBODY}", self.root)

    def as_user(self, *command):
        variables = {"HOME": self.home, "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        settings = [f"{name}={value}" for name, value in (variables | SANITIZER_OPTIONS).items()]
        return [*AS_USER, "env", "-i", "-C", self.home, *settings, *command]

    def command(self):
        flags = ["--listen", self.address, "--credentials", self.credentials]
        return self.as_user(self.program, "serve", "--screen", "1280x800", *flags)

    def outside(self, *command, succeeds=True):
        """Runs a program as the same user, but not on the desktop."""
        ended = subprocess.run(
            self.as_user(*command), capture_output=True, text=True, timeout=PATIENCE
        )
        assert (ended.returncode == 0) == succeeds, ended.stdout + ended.stderr
        return ended

    def inside(self, *command, succeeds=True):
        return self.outside(self.program, "run", "--", *command, succeeds=succeeds)
