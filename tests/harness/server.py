"""`backseat serve` on a test's desktop."""

import signal
import subprocess
import tempfile
from pathlib import Path

from harness.client import Client
from harness.paths import BIN
from harness.processes import group_members, signal_group
from harness.waiting import PATIENCE, wait_until

SERVICES = ("coordinator", "capture", "input")
READY = "ready on "


class Server:
    """Is ready when constructed, unless start=False. `flags` go to `backseat serve`."""

    # Those whose logs a failing test shows.
    in_use = []  # noqa: RUF012

    def __init__(self, desktop, *flags, env=None, start=True):
        self.desktop = desktop
        self.flags = flags
        self.env = env
        self.folder = Path(tempfile.mkdtemp(prefix="server-", dir=desktop.folder))
        self.socket = self.folder / "api.sock"
        self.state_dir = self.folder / "state"
        self.process = None
        self._log = self.folder / "log"
        self._log.touch()
        self._clients = []
        Server.in_use.append(self)
        desktop.server = desktop.server or self
        if start:
            self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for client in self._clients:
            client.close()
        if self.process:
            self.stop()

    def command(self):
        paths = ["--socket", self.socket, "--state-dir", self.state_dir]
        return [BIN / "backseat", "serve", *paths, *self.flags]

    def start(self):
        earlier = self.log().count(READY)
        with self._log.open("ab") as log:
            self.process = self.desktop.spawn(self.command(), self.env, stdout=log, stderr=log)

        def is_ready():
            assert self.process.poll() is None, f"the server has exited:\n{self.log()}"
            return self.log().count(READY) > earlier

        # A benchmark times this.
        wait_until(is_ready, "the server to be ready", longest_pause=0.002)
        for client in self._clients:
            client.reconnect()

    def stop(self):
        """Asks the server to stop, and returns its exit code."""
        try:
            self.process.terminate()
            signal_group(self.process, signal.SIGCONT)
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def kill(self):
        """kill -9 of the whole process group."""
        self.desktop.end(self.process)

    def restart(self):
        """kill -9, then the same command again. Clients go on working."""
        self.kill()
        self.start()

    def pids(self):
        """The running services, as {"coordinator": pid, "capture": pid, "input": pid}."""
        members = {name: pid for pid, name in group_members(self.process.pid).items()}
        return {s: members[f"backseat-{s}"] for s in SERVICES if f"backseat-{s}" in members}

    def log(self):
        return self._log.read_text(errors="replace") if self._log.exists() else ""

    def client(self, caller=None):
        self._clients.append(Client(self.socket, caller))
        return self._clients[-1]

    def start_cli(self, *words, env=None):
        """As cli(), but returns the running process, with unbuffered pipes of bytes."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
        command = [BIN / "backseat", *words, "--socket", self.socket]
        return self.desktop.spawn(command, env, **pipes)

    def cli(self, *words, **options):
        """Runs `backseat WORDS` against this server; returns the CompletedProcess."""
        paths = {"BACKSEAT_SOCKET": str(self.socket), "BACKSEAT_STATE_DIR": str(self.state_dir)}
        return subprocess.run(
            [BIN / "backseat", *map(str, words)],
            env=self.desktop.env | paths,
            capture_output=True,
            **{"timeout": PATIENCE, "text": True, "cwd": self.folder, **options},
        )
