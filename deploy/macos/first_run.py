"""Copies a build to ~/Applications/Backseat, and walks through both permissions."""

from __future__ import annotations

import argparse
import subprocess
from pathlib import Path

import agents
from bundles import SERVICES
from installed import INSTALLED, check_build, copy_build
from permissions import PERMISSIONS, obtain


def main() -> None:
    parser = argparse.ArgumentParser(prog="deploy/macos/setup", description=__doc__)
    built = Path(__file__).resolve().parents[2] / "build/bin"
    parser.add_argument("--from", dest="built", type=Path, default=built, metavar="FOLDER")
    parser.add_argument("--wait", type=float, default=600, help="seconds for each permission")
    options = parser.parse_args()
    check_build(options.built)
    had_agents = any(map(agents.is_loaded, SERVICES))
    agents.stop()
    try:
        copy_build(options.built)
        for permission in PERMISSIONS:
            obtain(permission, options.wait)
    finally:
        if had_agents:
            agents.start()
    # A process never learns of a grant. `backseat serve` starts these anew.
    for permission in [] if had_agents else PERMISSIONS:
        subprocess.run(["pkill", "-x", permission.service.program], check=False)
    print(f"Ready. Put {INSTALLED} on the PATH.")


if __name__ == "__main__":
    main()
