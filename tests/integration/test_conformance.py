"""Runs the suite that every platform's seams must pass, each time on a desktop of its own."""

import subprocess

import pytest

from harness import Desktop
from harness.paths import BUILD


@pytest.mark.parametrize("window_manager", ["openbox", "xfwm4"])
def test_the_seams_conform(window_manager):
    with Desktop(window_manager=window_manager) as desktop:
        suite = desktop.spawn(
            [BUILD / "tests/bin/conformance-suite", "--gtest_brief=1"],
            env={"TMPDIR": str(desktop.folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        output, _ = suite.communicate(timeout=240)
    assert suite.returncode == 0, output
    assert "[  PASSED  ] 0 tests" not in output
