"""Two network namespaces joined by a veth pair. The machine's own network is not touched."""

import os
import subprocess

from harness.paths import SANITIZER_OPTIONS
from harness.waiting import PATIENCE, read_line

# Without root, a user namespace gives the right to make the others.
_IS_ROOT = os.geteuid() == 0


class Network:
    """A server's side and a client's side, which reach only each other. It ends with the desktop.

    Give it to a RemoteServer, and run() the client.
    """

    server_address = "192.0.2.1"
    client_address = "192.0.2.2"

    def __init__(self, desktop):
        self.desktop = desktop
        self._server = self._hold("unshare", *([] if _IS_ROOT else ["--map-root-user"]), "--net")
        self._client = self._hold(*self.on_server("unshare", "--net"))
        pair = f"link add name wire type veth peer name wire netns {self._client}"
        desktop.run(*self.on_server(*_ip(pair)))
        for side, address in (
            (self.on_server, self.server_address),
            (self.on_client, self.client_address),
        ):
            for step in (
                f"address add {address}/24 dev wire",
                "link set wire up",
                "link set lo up",
            ):
                desktop.run(*side(*_ip(step)))

    def on_server(self, *command):
        """The command line that runs `command` on that side."""
        return _enter(self._server, command)

    def as_server(self, *command):
        """The same under the user's own id, which is the one that the desktop's buses know."""
        own = ["unshare", f"--map-user={os.geteuid()}", f"--map-group={os.getegid()}"]
        return self.on_server(*([] if _IS_ROOT else own), *command)

    def on_client(self, *command):
        return _enter(self._client, command)

    def run(self, command, env=None, **options):
        """Runs a program on the client's side, with no display; returns the CompletedProcess."""
        names = ("PATH", "HOME", "LANG", *SANITIZER_OPTIONS)
        basics = {name: self.desktop.env[name] for name in names}
        return subprocess.run(
            self.on_client(*command),
            env=basics | {name: str(value) for name, value in (env or {}).items()},
            capture_output=True,
            **{"text": True, "timeout": 2 * PATIENCE, "cwd": self.desktop.home, **options},
        )

    def _hold(self, *unshare):
        command = [*unshare, "sh", "-c", "echo ready && exec sleep infinity"]
        holder = self.desktop.spawn(command, stdout=subprocess.PIPE)
        read_line(holder.stdout, "a network namespace")
        return holder.pid


def _ip(words):
    return ["/bin/ip", *words.split()]


def _enter(pid, command):
    user = [] if _IS_ROOT else ["--user", "--preserve-credentials"]
    return ["nsenter", f"--target={pid}", *user, "--net", *map(str, command)]
