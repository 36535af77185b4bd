"""The script that makes a Mac's table of frameworks by actions, run here on a GTK probe."""

import os
import shlex
import subprocess
import sys

from harness import BIN, FIXTURES, ROOT, PlainApp

PROBE = [sys.executable, str(FIXTURES / "probe_gtk3.py")]


def run_matrix(desktop, probe, *flags):
    script = ROOT / "tests/macos/native/matrix.py"
    command = [sys.executable, script, "--probe", "GTK", shlex.join(probe), *flags]
    command = [
        "env",
        f"PATH={BIN}:{os.environ['PATH']}",
        *command,
        "--editor",
        "mousepad",
        "mousepad",
    ]
    process = desktop.spawn(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    table, errors = process.communicate(timeout=240)
    rows = [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]
    return process.returncode, {row[0]: row[1:] for row in rows}, errors


def test_the_table_shows_what_a_probe_recorded_and_what_another_app_did(desktop):
    with PlainApp(desktop) as other:
        name = desktop.x.create_resource_object("window", other.id).get_wm_class()[1]
        code, rows, errors = run_matrix(desktop, PROBE, "--wait", "60", "--app", name, "30,40")
        assert (30, 40, 1) in other.clicks()
    assert code == 0, errors
    assert rows == {
        "GTK": ["yes"] * 10 + ["-"] * 6,
        "Editor": ["-"] * 15 + ["yes"],
        name: ["no change"] * 5 + ["-"] * 11,
    }


def test_it_fails_when_actions_complete_and_the_app_records_nothing(desktop, tmp_path):
    records_elsewhere = ["sh", "-c", f'exec {shlex.join(PROBE)} "$0" {tmp_path}']
    code, rows, errors = run_matrix(desktop, records_elsewhere, "--wait", "0")
    assert (code, rows["GTK"][:10]) == (1, ["lost"] * 10), errors
    assert "GTK, Wheel: lost" in errors
