"""The copy of a build that runs. macOS would not let a service read a clone in Documents."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

from bundles import AD_HOC, SERVICES, sign
from libraries import adopt

INSTALLED = Path.home() / "Applications/Backseat"
LIBRARIES = INSTALLED / "lib"
# The first looks for the others beside it.
COMMANDS = tuple(map(Path, ("backseat", "backseat-console", "backseat-mirror", "backseat-video")))


def check_build(built: Path) -> None:
    if built.resolve() == INSTALLED.resolve():
        sys.exit(f"{built} is the installed copy; give the folder of a build")
    for name in [*COMMANDS, *(service.executable for service in SERVICES)]:
        if not (built / name).exists():
            sys.exit(f"{built / name} is missing; run deploy/build")


def remove_copy() -> None:
    for folder in [LIBRARIES, *(INSTALLED / service.bundle for service in SERVICES)]:
        shutil.rmtree(folder, ignore_errors=True)
    for command in COMMANDS:
        (INSTALLED / command).unlink(missing_ok=True)


def copy_build(built: Path) -> None:
    """A permission goes by the signature, so it holds for an equal copy."""
    remove_copy()
    INSTALLED.mkdir(mode=0o700, parents=True, exist_ok=True)
    for service in SERVICES:
        shutil.copytree(built / service.bundle, INSTALLED / service.bundle)
    for command in COMMANDS:
        copy = Path(shutil.copy(built / command, INSTALLED))
        sign(AD_HOC, [*adopt(built / command, copy, LIBRARIES, "lib/"), copy])
