"""The person's selections, as other apps set and see them."""

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.paths import FIXTURES
from harness.waiting import PATIENCE, read_line


def xclip(desktop, target="UTF8_STRING", selection="clipboard"):
    """None if the selection does not have that target."""
    command = ["xclip", "-selection", selection, "-out", "-target", target]
    done = subprocess.run(command, env=desktop.env, capture_output=True, timeout=PATIENCE)
    return done.stdout if done.returncode == 0 else None


def all_formats(desktop):
    targets = set((xclip(desktop, "TARGETS") or b"").decode().split())
    about = {"TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS"}
    formats = {target: xclip(desktop, target) for target in targets - about}
    return {target: data for target, data in formats.items() if data is not None}


def owner(desktop, selection="CLIPBOARD"):
    """Its window's id, or 0."""
    window = desktop.x.get_selection_owner(desktop.x.get_atom(selection))
    return getattr(window, "id", window)


@contextlib.contextmanager
def copied(desktop, formats, app="Copier", selection="clipboard"):
    """A Qt app of that name holds the selection meanwhile. Its output has a line for each read."""
    folder = Path(tempfile.mkdtemp(dir=desktop.folder))
    for name, data in formats.items():
        (folder / name.replace("/", "+")).write_bytes(data)
    command = [sys.executable, FIXTURES / "copier_qt.py", folder, app, selection]
    process = desktop.spawn(command, stdout=subprocess.PIPE)
    try:
        read_line(process.stdout, "the copier")
        yield process
    finally:
        desktop.end(process)
