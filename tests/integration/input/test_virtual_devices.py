"""The devices that Backseat adds to the X server cost the person nothing, and go when it stops."""

import pytest
from PIL import Image, ImageChops

from harness import (
    Desktop,
    Person,
    PlainApp,
    Server,
    actions,
    apps,
    assert_completed,
    pb,
    picture,
    wait_until,
)
from harness.elements import centre, find, observe_tree
from harness.gestures import await_pad
from harness.leftovers import our_devices, watchdog

pytestmark = pytest.mark.unguarded


def type_in(server, app, text, **fields):
    client = server.client()
    assert_completed(client.act(client.observe(app), actions.type_text(text), **fields))


def assert_person_types_once(person, probe, text):
    before = probe.value("Name") or ""
    person.pick(probe.id)
    person.type(text + ".")
    wait_until(lambda: (probe.value("Name") or "").startswith(before + text + "."), repr(text))
    assert probe.value("Name") == before + text + "."


def test_chromium_hears_each_of_the_persons_keys_once_while_servers_come_and_go(desktop, app):
    with (
        Server(desktop) as first,
        Server(desktop) as second,
        apps.Probe(desktop, "chromium") as browser,
        Person(desktop) as person,
    ):
        assert_person_types_once(person, browser, "Before")
        type_in(first, app, "x")
        assert our_devices(desktop)
        assert_person_types_once(person, browser, "Both")
        type_in(second, browser, "Жé.", delivery=pb.DELIVERY_FOREGROUND)
        wait_until(lambda: browser.value("Name").endswith("Both.Жé."), "the foreground text")

        first.stop()
        assert our_devices(desktop)
        assert_person_types_once(person, browser, "Second")
        with apps.Probe(desktop, "chromium") as newcomer:
            assert_person_types_once(person, newcomer, "New")

        second.stop()
        assert not our_devices(desktop)
        assert_person_types_once(person, browser, "After")


def test_apps_that_we_typed_in_outlive_our_devices_and_follow_a_new_layout(desktop):
    with (
        Server(desktop) as server,
        apps.Probe(desktop, "gtk3") as gtk3,
        apps.Probe(desktop, "gtk4") as gtk4,
        apps.Probe(desktop, "qt5") as qt,
        apps.Probe(desktop, "tk") as tk,
        apps.Probe(desktop, "xterm") as xterm,
        Person(desktop) as person,
    ):
        probes = gtk3, gtk4, qt, tk, xterm
        desktop.run("setxkbmap", "fr")
        for probe in probes:
            type_in(server, probe, "aЖ")
            probe.wait_for("change", value="aЖ")
        server.stop()
        assert not our_devices(desktop)

        desktop.run("setxkbmap", "de")
        for probe in probes:
            assert_person_types_once(person, probe, "yzß")


def test_a_qt_6_app_outlives_the_server_and_our_devices_go_with_it_at_the_latest(desktop):
    """Since 6.5, Qt crashes when a master device is removed."""
    with (
        Server(desktop) as server,
        apps.Probe(desktop, "chromium") as browser,
        Person(desktop) as person,
    ):
        with apps.Probe(desktop, "qt") as qt:
            desktop.run("setxkbmap", "fr")
            type_in(server, qt, "aЖ")
            qt.wait_for("change", value="aЖ")
            client = server.client()
            left, top, _, _ = await_pad(client, qt)
            assert_completed(client.act(client.observe(qt), actions.scroll(left, top, dy=1)))
            qt.wait_for("wheel")
            assert our_devices(desktop)
            assert server.stop() == 0

            desktop.run("setxkbmap", "de")
            assert_person_types_once(person, qt, "yzß")
            assert_person_types_once(person, browser, "Stopped")
            with Server(desktop) as later:
                type_in(later, qt, "é")
                qt.wait_for("change", value="aЖyzß.é")
            assert_person_types_once(person, qt, "Again")
        wait_until(lambda: not our_devices(desktop) and not watchdog(desktop), "all of ours to go")
        assert_person_types_once(person, browser, "Gone")


def test_our_devices_stay_for_a_qt_app_that_only_its_hidden_window_tells(desktop):
    with apps.Probe(desktop, "qt"):
        assert '"Qt Selection Owner for ' in desktop.run("xwininfo", "-root", "-children")
    with PlainApp(desktop, "Qt Selection Owner for chat"):
        with Server(desktop) as server, apps.Probe(desktop, "xterm") as xterm:
            type_in(server, xterm, "a")
        assert our_devices(desktop)
    wait_until(lambda: not our_devices(desktop) and not watchdog(desktop), "all of ours to go")


def test_new_devices_leave_the_name_of_the_persons_layout():
    with Desktop() as desktop, Server(desktop) as server, apps.Probe(desktop, "xterm") as xterm:
        desktop.run("setxkbmap", "de", "-option", "caps:escape")
        before = desktop.run("setxkbmap", "-query")
        type_in(server, xterm, "a")
        assert our_devices(desktop)
        assert desktop.run("setxkbmap", "-query") == before


@pytest.mark.parametrize("toolkit", ["tk", "gtk4", "xterm"])
def test_a_focus_that_follows_the_pointer_does_not_follow_ours(toolkit):
    with (
        Desktop("i3-tiling") as desktop,
        Server(desktop) as server,
        Person(desktop) as person,
        PlainApp(desktop, "In the middle"),
        apps.Probe(desktop, toolkit) as probe,
    ):
        person.move(100, 500)
        wait_until(lambda: person.focus() == person.window.id, "the focus to follow the person")
        person.window.clear()
        client = server.client()
        pad = apps.find_pad(picture(client.observe(probe)))
        point = pad[0] + 20, pad[1] + 20
        for step in (actions.type_text("a"), actions.click(*point), actions.move(*point)):
            result = assert_completed(client.act(client.observe(probe), step))
            assert not result.disturbances
        probe.wait_for("click")
        server.stop()
        person.type("mine")
        assert not person.window.events("focus_out")
        assert person.text() == "mine"


@pytest.mark.parametrize("toolkit", ["gtk4", "chromium"])
def test_an_apps_cursor_is_never_left_on_our_pointer(tmp_path, toolkit):
    """The X server would go on drawing it after the app has freed it, and crash."""
    size = 1280, 900
    with (
        Desktop(size=size, x_flags=["-fbdir", tmp_path]) as desktop,
        Server(desktop) as server,
        apps.Probe(desktop, toolkit) as probe,
        Person(desktop) as person,
    ):

        def shows_only_the_persons_cursor():
            """No X client gets to see cursors. The server lifts them while it draws."""
            x, y = person.pointer()
            pixels = (tmp_path / "Xvfb_screen0").read_bytes()[-4 * size[0] * size[1] :]
            screen = Image.frombytes("RGB", size, pixels, "raw", "BGRX")
            left, top, _, _ = person.window.bounds()
            inside = screen.crop((left, top, *size))
            plain = Image.new("RGB", inside.size, f"#{Person.COLOUR:06x}")
            marks = ImageChops.difference(inside, plain).getbbox()
            tip = (x - left, y - top) * 2
            return marks and all(abs(a - b) <= 32 for a, b in zip(marks, tip, strict=True))

        client = server.client()
        point = centre(find(observe_tree(client, probe, "textbox", "Name"), "textbox", "Name"))
        seen = client.observe(probe)
        right = actions.click(*point, button=pb.BUTTON_RIGHT)
        for step in (
            actions.button_down(*point),
            actions.move(point[0] + 5, point[1]),
            actions.button_up(),
            right,
            actions.key("Escape"),
        ):
            result = client.act(seen, step, allow_content_change=True)
            seen = assert_completed(result).observation
            wait_until(shows_only_the_persons_cursor, "a screen with no second cursor", timeout=10)
