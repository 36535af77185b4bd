"""sway tells nobody that the screen is locked. GNOME and KDE say so on the session bus."""

import pytest

from harness import Server, actions, assert_completed, wait_until
from harness.wayland import WaylandDesktop, WaylandPad

pytestmark = pytest.mark.unguarded


def test_swaylock_counts_as_a_lock_and_background_work_goes_on():
    with WaylandDesktop("sway") as desktop, Server(desktop) as server, WaylandPad(desktop) as app:
        client = server.client()
        assert not client.call("GetDesktop").screen_locked
        locker = desktop.spawn(["swaylock"])
        wait_until(lambda: client.call("GetDesktop").screen_locked, "the lock")
        assert_completed(client.act(client.observe(app), actions.type_text("on")))
        assert app.text() == "on"
        desktop.end(locker)
        wait_until(lambda: not client.call("GetDesktop").screen_locked, "its end")
