#!/usr/bin/python3
"""Usage: .ci/clang_commands.py BUILD OUT

Rewrites gcc's compile commands for clang-tidy. clang cannot read gcc's precompiled headers, so it
gets its own, which halve its time.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

HEADER = "cmake_pch.hxx"
DROPPED = ("-Winvalid-pch", "-Werror")


def system_flags() -> list[str]:
    """Makes a clang from elsewhere read this system's headers."""
    target = subprocess.check_output(["g++", "-dumpmachine"], text=True).strip()
    return [f"--target={target}", "--gcc-toolchain=/usr", "--sysroot=/"]


def precompile(flags: list[str], header: str, out: Path) -> None:
    options = ["--no-default-config", "-w", "-fpch-instantiate-templates", "-x", "c++-header"]
    subprocess.run(["clang++-22", *flags, *options, header, "-o", out], check=True)


def sources_of(file: str) -> list[str]:
    """A folder is built as one unit, but each of its files must also stand alone."""
    if "/Unity/" not in file:
        return [file]
    return re.findall(r'#include "(.*)"', Path(file).read_text())


def main(build: Path, out: Path) -> None:
    out.mkdir(exist_ok=True)
    system = system_flags()
    commands = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = [word for word in shlex.split(entry["command"]) if word not in DROPPED]
        words[1:1] = system
        at = next((i for i, word in enumerate(words) if word.endswith(HEADER)), None)
        if at is not None:
            precompiled = out / f"{Path(words[at]).parent.stem}.pch"
            if entry["file"].endswith(f"{HEADER}.cxx"):
                precompile(words[1 : words.index("-x")], words[at], precompiled)
                continue
            words[at - 1 : at + 1] = ["-include-pch", str(precompiled)]
        for file in sources_of(entry["file"]):
            arguments = [file if word == entry["file"] else word for word in words]
            commands.append({"directory": entry["directory"], "file": file, "arguments": arguments})
    (out / "compile_commands.json").write_text(json.dumps(commands))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
