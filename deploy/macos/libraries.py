"""Copies the libraries that a program loads to a folder near it, so that no upgrade breaks it."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from pathlib import Path

SYSTEM = ("/usr/lib/", "/System/")


def run(*command: str | Path) -> str:
    """Returns the command's output, or exits with its complaint."""
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{command[0]} {command[1]} failed: {result.stderr.strip()}")
    return result.stdout


def loaded_by(file: Path, outer_paths: list[Path]) -> tuple[dict[str, Path], list[Path]]:
    """Each name that is not the system's with its file, and where dyld looks for an @rpath."""
    commands = run("otool", "-l", file).replace("@loader_path", str(file.parent))
    found = re.findall(r"cmd (LC_\w+)\s+cmdsize \d+\s+(?:name|path) (.+) \(offset", commands)
    paths = [Path(path) for kind, path in found if kind == "LC_RPATH"] + outer_paths
    libraries = {}
    for kind, name in found:
        if not kind.endswith("_DYLIB") or kind == "LC_ID_DYLIB" or name.startswith(SYSTEM):
            continue
        places = [Path(name.replace("@rpath", str(path))) for path in paths] + [Path(name)]
        place = next((each for each in places if each.exists()), None)
        if place is None:
            sys.exit(f"{file} needs {name}, which is gone; delete build/, and run deploy/build")
        libraries[name] = place.resolve()
    return libraries, paths


def adopt(original: Path, copy: Path, folder: Path, way: str) -> list[Path]:
    """Makes `copy` load from `folder`, which `way` leads to from it. Returns what is new there."""
    added = []
    rest: list[tuple[Path, Path, str, list[Path]]] = [(original, copy, way, [])]
    folder.mkdir(parents=True, exist_ok=True)
    while rest:
        source, target, lead, outer_paths = rest.pop()
        libraries, paths = loaded_by(source, outer_paths)
        changes = []
        for name, library in libraries.items():
            near = folder / library.name
            # loaded_by has spelt this one out.
            for written in {name, name.replace(str(source.parent), "@loader_path")}:
                changes += ["-change", written, f"@loader_path/{lead}{near.name}"]
            if not near.exists():
                shutil.copyfile(library, near)
                added.append(near)
                rest.append((library, near, "", paths))
        if changes:
            run("install_name_tool", *changes, target)
    return added
