#!/usr/bin/python3
"""Wraps each service in FOLDER in an app bundle of its own, and signs it."""

# This runs on the Python 3.9 of Xcode's command line tools.
from __future__ import annotations

import argparse
import hashlib
import os
import plistlib
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from libraries import adopt, run

AD_HOC = "-"
# macOS takes two signatures without a team for different ones, and would load no library at all.
WITHOUT_A_TEAM = {"com.apple.security.cs.disable-library-validation": True}
# Apple's own certificates have a team.
WITH_A_TEAM = ("Apple Development", "Apple Distribution", "Developer ID")


@dataclass(frozen=True)
class Service:
    name: str
    info: dict[str, str] = field(default_factory=dict)

    @property
    def program(self) -> str:
        return f"backseat-{self.name}"

    @property
    def identifier(self) -> str:
        return f"dev.backseat.{self.name}"

    @property
    def bundle(self) -> Path:
        return Path(f"Backseat {self.name.title()}.app")

    @property
    def executable(self) -> Path:
        return self.bundle / "Contents/MacOS" / self.program


COORDINATOR = Service("coordinator")
CAPTURE = Service(
    "capture",
    {"NSScreenCaptureUsageDescription": "Backseat shows your agent the windows that it asks for."},
)
INPUT = Service("input")
SERVICES = (CAPTURE, INPUT, COORDINATOR)


def project_version() -> str:
    text = (Path(__file__).resolve().parents[2] / "CMakeLists.txt").read_text()
    return str(re.findall(r"project\(backseat VERSION (\S+)", text)[0])


def describe(service: Service, more: dict[str, str]) -> dict[str, object]:
    return {
        "CFBundleExecutable": service.program,
        "CFBundleIdentifier": service.identifier,
        "CFBundleName": service.bundle.stem,
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": project_version(),
        "CFBundleVersion": project_version(),
        "LSMinimumSystemVersion": "14.2",
        "LSUIElement": True,
        **service.info,
        **more,
    }


def sign(identity: str, files: list[Path], *flags: str | Path) -> None:
    stamp = "--timestamp" if identity.startswith("Developer ID") else "--timestamp=none"
    if files:
        run("codesign", "--force", "--sign", identity, *flags, stamp, *files)


def make_bundle(service: Service, folder: Path, identity: str, more: dict[str, str]) -> None:
    """Leaves a bundle alone if nothing in it would change, as its service may be running."""
    program, bundle = folder / service.program, folder / service.bundle
    info = plistlib.dumps(describe(service, more))
    entitlements = plistlib.dumps({} if identity.startswith(WITH_A_TEAM) else WITHOUT_A_TEAM)
    inputs = hashlib.sha256(program.read_bytes() + info + entitlements + identity.encode())
    stamp = folder / f".{service.program}.signed"
    if bundle.exists() and stamp.exists() and stamp.read_text() == inputs.hexdigest():
        return
    # Elsewhere, since codesign refuses the marks that iCloud puts on a bundle in Documents.
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / service.executable).parent.mkdir(parents=True)
        shutil.copy(program, scratch / service.executable)
        (scratch / service.bundle / "Contents/Info.plist").write_bytes(info)
        (scratch / "entitlements.plist").write_bytes(entitlements)
        frameworks = scratch / service.bundle / "Contents/Frameworks"
        sign(identity, adopt(program, scratch / service.executable, frameworks, "../Frameworks/"))
        sign(
            identity,
            [scratch / service.bundle],
            *("--identifier", service.identifier, "--options", "runtime"),
            *("--entitlements", scratch / "entitlements.plist"),
        )
        shutil.rmtree(bundle, ignore_errors=True)
        shutil.move(scratch / service.bundle, bundle)
    stamp.write_text(inputs.hexdigest())


def requirement_of(bundle: Path) -> str:
    """The identifier with its certificate, or for an ad hoc signature the hash of the code."""
    shown = run("codesign", "--display", "--requirements", "-", bundle)
    found = re.search(r"designated => (.+)", shown)
    if not found:
        sys.exit(f"codesign shows no designated requirement for {bundle}; delete it and retry")
    return found[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--identity",
        default=os.environ.get("BACKSEAT_SIGNING_IDENTITY") or AD_HOC,
        help="a code signing certificate's name; default: $BACKSEAT_SIGNING_IDENTITY, or ad hoc",
    )
    options = parser.parse_args()
    for service in SERVICES:
        if not (options.folder / service.program).exists():
            sys.exit(f"{options.folder / service.program} is missing; run deploy/build")
    make_bundle(COORDINATOR, options.folder, options.identity, {})
    peer = {"BackseatCoordinatorRequirement": requirement_of(options.folder / COORDINATOR.bundle)}
    for service in (CAPTURE, INPUT):
        make_bundle(service, options.folder, options.identity, peer)


if __name__ == "__main__":
    main()
