"""A server that also listens with TLS, and clients of that port."""

import itertools
import json
import socket

import grpc

from harness.client import Client
from harness.server import Server


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class RemoteServer(Server):
    """`policy` is the policy file's text. With a Network, only its client side reaches the port.

    `address` is the port's, and `credentials` the directory. client() and cli() stay local.
    """

    def __init__(self, desktop, *flags, policy=None, network=None, env=None, start=True):
        super().__init__(desktop, *flags, env=env, start=False)
        self.network = network
        self.address = f"{network.server_address if network else '127.0.0.1'}:{free_port()}"
        self.credentials = self.folder / "credentials"
        self._numbers = itertools.count(1)
        self.authorize("first")
        if policy is not None:
            self.set_policy(policy)
        if start:
            self.start()

    def command(self):
        command = [*super().command(), "--listen", self.address, "--credentials", self.credentials]
        return self.network.as_server(*command) if self.network else command

    def set_policy(self, text):
        draft = self.folder / "policy.draft"
        draft.write_text(text)
        draft.replace(self.credentials / "policy.toml")

    def authorize(self, name, *flags, certificate=False):
        """Returns the path of the new settings. A caller that the policy lacks is added to it."""
        settings = self.folder / f"{name}-{next(self._numbers)}.json"
        flags += ("--certificate",) if certificate else ()
        self.manage("authorize", name, "--address", self.address, "-o", settings, *flags)
        return settings

    def manage(self, *words):
        """Runs a command on the credentials, such as revoke, and returns what it printed."""
        ended = self.cli(*words, "--credentials", self.credentials)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    def remote_client(self, name, *flags, certificate=False):
        """A Client over TLS, with new credentials for that caller."""
        return self.connect(read_settings(self.authorize(name, *flags, certificate=certificate)))

    def connect(self, settings):
        self._clients.append(RemoteClient(settings))
        return self._clients[-1]


def read_settings(path):
    return json.loads(path.read_text())


class RemoteClient(Client):
    def __init__(self, settings):
        self.settings = settings
        super().__init__(None)
        if "token" in settings:
            self.metadata = [("authorization", f"Bearer {settings['token']}")]

    def _open_channel(self, options):
        pems = [
            self.settings.get(name, "").encode() or None for name in ("ca", "key", "certificate")
        ]
        if name := self.settings.get("server_name"):
            options = [*options, ("grpc.ssl_target_name_override", name)]
        tls = grpc.ssl_channel_credentials(*pems)
        return grpc.secure_channel(self.settings["address"], tls, options)
