"""Sees and operates desktop windows in the background. Start with connect()."""

from backseat import actions, pb
from backseat.desktop import Desktop, Session, connect, list_desktops
from backseat.errors import (
    ActionError,
    BackseatError,
    NotMetError,
    PartialError,
    ReceiptError,
    RefusedError,
    RpcError,
    SettingsError,
    UnknownOutcomeError,
)
from backseat.receipts import Verifier
from backseat.settings import Settings
from backseat.view import View

__all__ = [
    "ActionError",
    "BackseatError",
    "Desktop",
    "NotMetError",
    "PartialError",
    "ReceiptError",
    "RefusedError",
    "RpcError",
    "Session",
    "Settings",
    "SettingsError",
    "UnknownOutcomeError",
    "Verifier",
    "View",
    "actions",
    "connect",
    "list_desktops",
    "pb",
]
