"""Runs the suite that every platform's seams must pass, each time on a desktop of its own."""

import subprocess

import pytest

from harness import Desktop, pb
from harness.paths import BIN, BUILD
from harness.waiting import read_line
from harness.wayland import EACH_COMPOSITOR, WaylandDesktop

SUITE = BUILD / "tests/bin/conformance-suite"


def assert_conforms(desktop, *words, env=None):
    suite = desktop.spawn(
        [SUITE, *words, "--gtest_brief=1"],
        env={"TMPDIR": str(desktop.folder)} | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    output, _ = suite.communicate(timeout=240)
    assert suite.returncode == 0, output
    assert "[  PASSED  ] 0 tests" not in output


def test_every_back_end_has_a_desktop_here():
    assert subprocess.check_output([SUITE], text=True).split() == ["wayland", "x11"]


def test_x11_lists_every_capability_once(client):
    assert sorted(client.call("GetDesktop").capabilities) == pb.Capability.values()[1:]


@pytest.mark.parametrize("window_manager", ["openbox", "xfwm4"])
def test_the_seams_of_x11_conform(window_manager):
    with Desktop(window_manager=window_manager) as desktop:
        assert_conforms(desktop, "x11")


@pytest.mark.parametrize("compositor", EACH_COMPOSITOR)
def test_the_seams_of_wayland_conform(compositor):
    with WaylandDesktop(compositor) as desktop:
        # The proxy stays for as long as its input is open.
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        proxy = desktop.spawn([BIN / "backseat-proxy", f"--services={SUITE.name}"], **pipes)
        with proxy.stdin:
            display = read_line(proxy.stdout, "the proxy")
            only = "--gtest_filter=-KeyTrapTest.*"
            assert_conforms(desktop, "wayland", only, env={"WAYLAND_DISPLAY": display})
