"""Starts real desktops, servers and apps for the tests. See docs/internals/contributing.md."""

from harness import actions
from harness.client import Client, assert_completed, assert_refused, picture, rpc_error
from harness.desktop import Desktop
from harness.network import Network
from harness.paths import BIN, FIXTURES, ROOT
from harness.person import Person
from harness.plain_app import PlainApp
from harness.protos import ipc, pb
from harness.remote import RemoteServer
from harness.server import Server
from harness.waiting import wait_until

__all__ = [
    "BIN",
    "FIXTURES",
    "ROOT",
    "Client",
    "Desktop",
    "Network",
    "Person",
    "PlainApp",
    "RemoteServer",
    "Server",
    "actions",
    "assert_completed",
    "assert_refused",
    "ipc",
    "pb",
    "picture",
    "rpc_error",
    "wait_until",
]
