"""Has a person give a service its permission. It reads no text of macOS's, so any language does."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from bundles import CAPTURE, INPUT, Service
from installed import INSTALLED
from libraries import run

PRIVACY = "x-apple.systempreferences:com.apple.preference.security?"
PROBE_SECONDS = 60


@dataclass(frozen=True)
class Permission:
    service: Service
    name: str
    pane: str
    # As tccutil knows them.
    records: tuple[str, ...]
    more: str = ""
    # The last probe may bring a dialog that no process can see the answer to.
    last_question: str = ""


PERMISSIONS = (
    Permission(INPUT, "Accessibility", "Privacy_Accessibility", ("Accessibility", "PostEvent")),
    Permission(
        CAPTURE,
        "Screen & System Audio Recording",
        "Privacy_ScreenCapture",
        ("ScreenCapture",),
        " If macOS offers to reopen it, either answer does.",
        "If macOS now asks whether it may bypass the window picker, allow that. Then press Return.",
    ),
)


def is_granted(permission: Permission, mode: str = "check") -> bool:
    """A new process each time, which answers for itself and not for this terminal."""
    bundle = INSTALLED / permission.service.bundle
    with tempfile.NamedTemporaryFile() as file:
        answer = Path(file.name)
        run(
            *("open", "-n", "-g", "--stdout", answer, "--stderr", answer, bundle),
            *("--args", "--permission", mode),
        )
        deadline = time.monotonic() + PROBE_SECONDS
        while not {"granted", "missing"} & set(lines := answer.read_text().splitlines()):
            if time.monotonic() > deadline:
                sys.exit("\n".join([f"{bundle} does not start; run deploy/build", *lines]))
            time.sleep(0.05)
    return "granted" in lines


def obtain(permission: Permission, patience: float) -> None:
    app = permission.service.bundle.stem
    if not is_granted(permission):
        # After a rebuild the switch may show on, for the old signature. Only this removes that.
        for record in permission.records:
            command = ["tccutil", "reset", record, permission.service.identifier]
            subprocess.run(command, capture_output=True, check=False)
        is_granted(permission, "ask")
        run("open", PRIVACY + permission.pane)
        print(
            f"System Settings is open at {permission.name}. Turn on {app}.{permission.more}",
            f"If it is not listed, add it with + from {INSTALLED}. Waiting...",
            sep="\n",
            flush=True,
        )
        deadline = time.monotonic() + patience
        while not is_granted(permission):
            if time.monotonic() > deadline:
                sys.exit(f"{app} still lacks {permission.name}; run this again when you are ready")
            time.sleep(1)
        if permission.last_question and sys.stdin.isatty():
            input(permission.last_question)
    print(f"{app} has {permission.name}.", flush=True)
