"""An ordinary user, for tests that may themselves run as root."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

AS_USER = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] * (os.geteuid() == 0)


@contextlib.contextmanager
def open_folder():
    """Unlike pytest's, which only its owner can enter."""
    with tempfile.TemporaryDirectory(prefix="backseat-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


def node_for_user(folder):
    node = Path(shutil.which("node")).resolve()
    if AS_USER and node.is_relative_to(Path.home()):
        # Root's home is closed to others, and a Node there needs the libraries beside it.
        return shutil.copytree(node.parents[1], folder / "node", symlinks=True) / "bin/node"
    return node
