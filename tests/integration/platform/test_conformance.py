"""Runs the suite that every platform's seams must pass, each time on a desktop of its own."""

import subprocess

import pytest

from harness import Desktop, pb
from harness.paths import BUILD

SUITE = BUILD / "tests/bin/conformance-suite"
DESKTOPS = [("x11", "openbox"), ("x11", "xfwm4")]


def test_every_back_end_has_a_desktop_here():
    assert set(subprocess.check_output([SUITE], text=True).split()) == dict(DESKTOPS).keys()


def test_x11_lists_every_capability_once(client):
    assert sorted(client.call("GetDesktop").capabilities) == pb.Capability.values()[1:]


@pytest.mark.parametrize(("backend", "window_manager"), DESKTOPS)
def test_the_seams_conform(backend, window_manager):
    with Desktop(window_manager=window_manager) as desktop:
        suite = desktop.spawn(
            [SUITE, backend, "--gtest_brief=1"],
            env={"TMPDIR": str(desktop.folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        output, _ = suite.communicate(timeout=240)
    assert suite.returncode == 0, output
    assert "[  PASSED  ] 0 tests" not in output
