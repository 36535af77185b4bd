"""Work goes on behind a lock screen, and no key goes into it."""

import contextlib
import subprocess
import sys

import pytest
from Xlib import X, Xatom

from harness import (
    Desktop,
    Server,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    picture,
    wait_until,
)
from harness.paths import FIXTURES
from harness.raw_windows import RawWindows
from harness.waiting import read_line

pytestmark = pytest.mark.unguarded

# Each is asked to stop before it is killed, since XSecureLock's helpers leave its process group.
LOCKERS = {
    "i3lock": (["i3lock", "--nofork"], None),
    "xsecurelock": (["xsecurelock"], {"XSECURELOCK_SAVER": "saver_blank"}),
}


def await_locked(client, locked):
    wait_until(lambda: client.call("GetDesktop").screen_locked == locked, f"locked to be {locked}")


@contextlib.contextmanager
def locked_by(desktop, client, name):
    locker = desktop.spawn(*LOCKERS[name], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        await_locked(client, True)
        yield
    finally:
        locker.terminate()
        locker.wait()
        desktop.end(locker)
    await_locked(client, False)


def assert_real_input_is_refused(client, app):
    """Refused means that nothing was sent."""
    for target, fields in ((app, {}), (None, {"display": {}})):
        for step in (actions.type_text("guess\n"), actions.click(5, 5)):
            seen = client.observe(target, pb.OBSERVE_MODE_FOCUS, **fields)
            result = client.act(
                seen, step, delivery=pb.DELIVERY_FOREGROUND, allow_content_change=True
            )
            assert "locked" in assert_refused(result, pb.REASON_ACTION_UNAVAILABLE).message


@pytest.mark.parametrize("locker", LOCKERS)
def test_background_work_goes_on_behind_a_real_locker(desktop, client, app, locker):
    with apps.Probe(desktop, "gtk4") as gtk4, apps.Probe(desktop, "xterm") as xterm:
        await_locked(client, False)
        with locked_by(desktop, client, locker):
            app.paint((10, 20, 30, 40), 0x0000FF)
            seen = client.observe(app)
            assert picture(seen).getpixel((15, 25)) == (0, 0, 255)
            assert_completed(client.act(seen, actions.click(4, 4), actions.type_text("on")))
            assert (app.clicks(), app.text()) == ([(4, 4, 1)], "on")
            for probe in (gtk4, xterm):
                assert_completed(client.act(client.observe(probe), actions.type_text("on")))
                probe.wait_for("change", value="on")
            assert_real_input_is_refused(client, app)
            shortcut = actions.key("alt+F4")
            result = client.act(client.observe(xterm), shortcut, delivery=pb.DELIVERY_AUTO)
            assert "locked" in assert_refused(result, pb.REASON_ACTION_UNAVAILABLE).message


def test_a_lock_in_the_middle_of_a_batch_on_a_display_ends_it(desktop, client, app):
    desktop.ask_window_manager(app.id, "_NET_ACTIVE_WINDOW", 2)
    seen = client.observe(None, pb.OBSERVE_MODE_FOCUS, display={})
    steps = [actions.type_text("a"), actions.wait(0.5)] * 40
    call = client.start_act(seen, *steps, delivery=pb.DELIVERY_FOREGROUND)
    wait_until(app.text)
    with locked_by(desktop, client, "i3lock"):
        result = call.result().result
        assert result.outcome == pb.OUTCOME_PARTIAL
        assert "locked" in result.message
        assert sum(step.sent_count for step in result.steps[::2]) == len(app.text())


def test_an_unknown_locker_counts_while_it_has_the_keyboard(desktop, client):
    with RawWindows(desktop) as raw:
        cover = raw.open((0, 0, *desktop.size), background_pixel=0, override_redirect=True)
        assert not client.call("GetDesktop").screen_locked
        cover.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        assert client.call("GetDesktop").screen_locked
        raw.x.ungrab_keyboard(X.CurrentTime)
        raw.x.sync()
        assert not client.call("GetDesktop").screen_locked


def test_virtual_keys_are_refused_while_xscreensaver_says_that_it_has_locked(desktop, client):
    root, status = desktop.x.screen().root, desktop.x.get_atom("_SCREENSAVER_STATUS")
    with apps.Probe(desktop, "xterm") as xterm:
        root.change_property(status, Xatom.INTEGER, 32, [desktop.x.get_atom("LOCK"), 0, 0])
        desktop.x.sync()
        result = client.act(client.observe(xterm), actions.type_text("guess"))
        root.delete_property(status)
        desktop.x.sync()
        assert_refused(result, pb.REASON_ACTION_UNAVAILABLE)


@pytest.mark.parametrize("name", ["org.gnome.ScreenSaver", "org.freedesktop.ScreenSaver"])
def test_a_desktops_own_screen_saver_is_believed(name):
    with Desktop() as desktop:

        def start():
            command = [sys.executable, FIXTURES / "saver_service.py", name]
            saver = desktop.spawn(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
            read_line(saver.stdout, "the screen saver")
            return saver

        saver = start()
        with Server(desktop) as server, apps.xterm(desktop) as app:
            client = server.client()
            assert client.call("GetDesktop").screen_locked
            assert_real_input_is_refused(client, app)
            for locked in (False, True):
                saver.stdin.write(b"\n")
                await_locked(client, locked)
            desktop.end(saver)
            await_locked(client, False)
            start()
            await_locked(client, True)
