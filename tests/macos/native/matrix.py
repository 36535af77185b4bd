"""Tries each background action on each framework, and prints what the apps recorded as a table.

It fails if an action is refused, does not arrive, presses what it did not aim at, or brings its app
to the front.
"""

# This runs on the Python 3.9 of Xcode's command line tools.
from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
PROBE = str(ROOT / "build/tests/bin/probe-macos")
PROBES = {
    "AppKit": [PROBE, "appkit"],
    "SwiftUI": [PROBE, "swiftui"],
    "WKWebView": [PROBE, str(ROOT / "tests/fixtures/probe.html")],
}
# SwiftUI has no gesture for these.
UNRECORDED = {("SwiftUI", "Right click"), ("SwiftUI", "Wheel")}
START_SECONDS = 60
TEXT = "Wörld😀"
ARRIVED = ("yes", "yes, as active")


@dataclass(frozen=True)
class Column:
    name: str
    # Commands of the CLI. {Name} is the middle of that element, and {Name_right} a little off it.
    commands: tuple[str, ...]
    # Fields of the event that the app must record.
    event: dict[str, object]
    # It is tried only in this row.
    row: str = ""
    # How many clicks and drags on the pad, and presses of a button, it makes at most.
    presses: int = 0


PRESS: dict[str, object] = {"kind": "press", "name": "OK"}
MARK: dict[str, object] = {"kind": "menu", "name": "Mark"}
PASTED: dict[str, object] = {"name": "Name", "value": "xP"}
POINTER_COLUMNS = (
    Column("Click", ("click {Pad}",), {"kind": "click"}, presses=1),
    Column("Double click", ("click {Pad} --count 2",), {"kind": "double_click"}, presses=2),
    Column("Drag", ("drag {Pad} {Pad_right}",), {"kind": "drag"}, presses=1),
    Column("Wheel", ("scroll {Pad} --dy 1",), {"kind": "wheel"}),
    Column("Right click", ("click {Pad} --button right",), {"kind": "right_click"}),
)
EDIT = Column(
    "Saved edit",
    ("click 200,200", f"type {TEXT}", "key mod+s --auto"),
    {},
    row="Editor",
)
COLUMNS = (
    *POINTER_COLUMNS,
    Column("Button", ("click {OK}",), PRESS, presses=1),
    Column("Text", ("click {Name}", f"type {TEXT}"), {"name": "Name", "value": TEXT}),
    Column("Chord", ("key ctrl+l",), {"kind": "chord", "chord": "ctrl+l"}),
    Column("Press element", ("click button:OK",), PRESS, presses=1),
    Column("Set value", ("set-value slider:Volume 75",), {"name": "Volume", "value": 75}),
    Column("Menu", ("menu Edit Mark",), MARK, row="AppKit"),
    Column("Shortcut", ("key cmd+k",), MARK, row="AppKit"),
    Column("Borrowed", ("key cmd+k --auto",), MARK, row="AppKit"),
    Column("Paste", ("set-value textbox:Name x", "click {Name}", "paste P"), PASTED, row="AppKit"),
    Column(
        "Save panel",
        ("click button:Export", "type Report --auto", "key Enter --auto"),
        {"kind": "saved", "value": "Report"},
        row="AppKit",
    ),
    EDIT,
)


def happens(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


@contextmanager
def running(command: Sequence[str | Path]) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdout=sys.stderr) as process:
        try:
            yield process
        finally:
            process.terminate()


def backseat(*words: str) -> dict[str, Any]:
    """The command's answer, or its complaint as `error`."""
    done = subprocess.run(
        ["backseat", *words, "--json"], capture_output=True, text=True, check=False
    )
    answer: dict[str, Any] = json.loads(done.stdout or "{}")
    return answer or {"error": done.stderr.strip()}


def places(name: str, x: float, y: float) -> dict[str, str]:
    return {name: f"{x:.0f},{y:.0f}", f"{name}_right": f"{x + 60:.0f},{y:.0f}"}


def act(column: Column, target: list[str], points: dict[str, str]) -> tuple[str | None, str]:
    """Why the column's commands did not complete, if they did not, and the last evidence."""
    evidence = ""
    for command in column.commands:
        answer = backseat(*command.format(**points).split(), *target, "--allow-content-change")
        result = answer.get("result", {})
        if result.get("outcome") != "OUTCOME_COMPLETED":
            print(f"{column.name}: {result.get('message') or answer}", file=sys.stderr)
            return result.get("reason", "error").removeprefix("REASON_").lower(), ""
        evidence = result["steps"][-1].get("evidence", "")
    return None, evidence


def locate_controls(target: list[str]) -> dict[str, str]:
    points: dict[str, str] = {}
    problem: object = None

    def has_all() -> bool:
        nonlocal problem
        answer = backseat("observe", *target, "--ttl", "0")
        seen = answer.get("observation", {})
        problem = answer.get("error") or seen.get("treeProblem") or "it lacks Pad, Name or OK"
        for element in seen.get("elements", []):
            if "name" in element and "bounds" in element:
                x, y, w, h = (element["bounds"].get(k, 0) for k in ("x", "y", "width", "height"))
                points.update(places(element["name"], x + w / 2, y + h / 2))
        return {"Pad", "Name", "OK"} <= points.keys()

    if not happens(has_all, START_SECONDS):
        sys.exit(f"cannot read the probe's window: {problem}")
    return points


def try_column(
    column: Column, target: list[str], points: dict[str, str], record: Path, wait: float
) -> str:
    earlier = record.read_bytes().count(b"\n")

    def events() -> list[dict[str, Any]]:
        return [json.loads(line) for line in record.read_bytes().split(b"\n")[earlier:-1]]

    def matches() -> list[dict[str, Any]]:
        return [e for e in events() if all(e.get(k) == v for k, v in column.event.items())]

    if failure := act(column, target, points)[0]:
        return failure
    if not happens(matches, wait):
        return "lost"
    presses = sum(event.get("kind") in ("click", "drag", "press") for event in events())
    if presses > column.presses:
        return "stray press"
    if "--auto" not in column.commands[-1] and any(event.get("front") for event in events()):
        return "took the front"
    return ARRIVED[bool(matches()[0].get("active"))]


def try_probe(name: str, command: list[str], scratch: Path, wait: float) -> dict[str, str]:
    record = Path(tempfile.mkdtemp(dir=scratch)) / "record"
    record.touch()
    cells = {}
    with running([*command, f"Probe in {name}", record.parent]) as probe:
        target = ["--pid", str(probe.pid)]
        points = locate_controls(target)
        for column in COLUMNS:
            if (name, column.name) not in UNRECORDED and column.row in ("", name):
                cells[column.name] = try_column(column, target, points, record, wait)
    return cells


def try_app(name: str, point: str) -> dict[str, str]:
    """An app that keeps no record is judged by whether its window changed."""
    points = places("Pad", *map(float, point.split(",")))
    cells = {}
    for column in POINTER_COLUMNS:
        failure, evidence = act(column, ["--app", name], points)
        changed = evidence == "EVIDENCE_WINDOW_CHANGED"
        cells[column.name] = failure or ("window changed" if changed else "no change")
    return cells


def try_editor(command: list[str], app: str, scratch: Path, wait: float) -> dict[str, str]:
    """A real editor is judged by the file that it saves."""
    note = scratch / f"lane-{os.getpid()}.txt"
    note.touch()
    target = ["--app", app, "--title", note.stem]
    with running([*command, note]):
        if not happens(lambda: backseat("windows", *target).get("windows"), START_SECONDS):
            return {EDIT.name: "no window"}
        backseat("wait-for", *target, "--quiet", "0.5")
        failure = act(EDIT, target, {})[0]
        saved = not failure and happens(lambda: note.read_text("utf-8").strip() == TEXT, wait)
    return {EDIT.name: failure or ("yes" if saved else "lost")}


def find_faults(rows: dict[str, dict[str, str]]) -> list[str]:
    return [
        f"{row}, {column}: {cell}"
        for row, cells in rows.items()
        for column, cell in cells.items()
        if cell not in ARRIVED
    ]


def to_markdown(rows: dict[str, dict[str, str]]) -> str:
    lines = [["App", *(column.name for column in COLUMNS)], ["---"] * (len(COLUMNS) + 1)]
    lines += [[row, *(cells.get(c.name, "-") for c in COLUMNS)] for row, cells in rows.items()]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--app",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "X,Y"),
        help="also click, drag and scroll at this pixel of a running app, such as an Electron one",
    )
    parser.add_argument(
        "--probe",
        nargs=2,
        action="append",
        metavar=("NAME", "COMMAND"),
        help="a probe to use in place of the three of macOS",
    )
    parser.add_argument(
        "--editor",
        nargs=2,
        default=("com.apple.TextEdit", "open -g -b com.apple.TextEdit"),
        metavar=("APP", "COMMAND"),
        help="an editor to use in place of TextEdit",
    )
    parser.add_argument("--wait", type=float, default=5, help="seconds until an action is lost")
    options = parser.parse_args()
    for _, point in options.app:
        if not re.fullmatch(r"\d+,\d+", point):
            parser.error(f"{point!r} is no point; give image pixels, such as 200,120")
    return options


def main() -> None:
    options = parse_options()
    probes = {name: shlex.split(command) for name, command in options.probe or []} or PROBES
    # A Mac's own temporary folder has too long a path for the sockets.
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        # No setting of the user's may lead to another server.
        for name in [name for name in os.environ if name.startswith("BACKSEAT_")]:
            del os.environ[name]
        os.environ["BACKSEAT_SOCKET"] = f"{scratch}/api.sock"
        os.environ["BACKSEAT_STATE_DIR"] = f"{scratch}/state"
        with running(["backseat", "serve"]):
            if not happens(lambda: "error" not in backseat("desktop"), START_SECONDS):
                sys.exit(backseat("desktop").get("error"))
            rows = {n: try_probe(n, c, Path(scratch), options.wait) for n, c in probes.items()}
            app, editor = options.editor
            rows[EDIT.row] = try_editor(shlex.split(editor), app, Path(scratch), options.wait)
            faults = find_faults(rows)
            rows.update({name: try_app(name, point) for name, point in options.app})
    print(to_markdown(rows), end="", flush=True)
    if faults:
        sys.exit("These must arrive:\n" + "\n".join(faults))


if __name__ == "__main__":
    main()
