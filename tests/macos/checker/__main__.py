"""The command line, which tests/macos/check completes with what it has installed."""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .audit import audit
from .compiler import ROOT, Compiler, find_lacking, in_groups, target_flags
from .metadata import Metadata
from .self_test import PLANTED, self_test

SDK = ROOT / "tests/macos/sdk"


def mac_files(paths: list[Path]) -> list[Path]:
    """The sources and headers among `paths` that a Mac would compile."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]
    command += map(str, paths)
    names = map(Path, subprocess.check_output(command, cwd=ROOT, text=True).split("\0"))
    return [
        ROOT / name
        for name in names
        if name.suffix in (".cc", ".mm", ".h")
        and not {"atspi", "fuzz", "linux", "wayland", "wayland-proxy", "x11"} & set(name.parts)
        and (ROOT / name).exists()
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/macos/check")
    for name in ("--zig", "--libraries", "--openssl", "--metadata", "--cache"):
        parser.add_argument(name, type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("paths", type=Path, nargs="*", help="default: everything")
    parser.add_argument("--self-test", action="store_true", help="always on without paths")
    options = parser.parse_args()

    files = mac_files([path.resolve() for path in options.paths])
    if not files:
        parser.error("a Mac compiles none of these; name a .cc or .mm file that is not for Linux")
    table = Metadata(options.metadata.read_bytes())
    agreed, faults = audit(SDK, target_flags(options.zig), table)
    faults += [fault for file in files for fault in find_lacking(file)]

    compiler = Compiler(options.zig, options.libraries, options.openssl, options.cache)
    sources = [file for file in files if file.suffix != ".h"]
    with ThreadPoolExecutor(int(os.environ.get("CHECK_JOBS", os.cpu_count() or 1))) as pool:
        for complaints in pool.map(
            lambda group: compiler.check_together(group, SDK), in_groups(sources)
        ):
            faults += complaints

    if options.self_test or not options.paths:
        missed = list(self_test(SDK, compiler, target_flags(options.zig), table))
        print(f"Self-test: {PLANTED} mistakes planted, {len(missed)} faults")
        faults += missed

    for fault in faults:
        print(fault.replace(f"{ROOT}/", ""), file=sys.stderr)
    print(f"{len(sources)} sources, {agreed} declarations as in the metadata, {len(faults)} faults")
    return 1 if faults else 0


sys.exit(main())
