"""Pictures and elements of windows behind the proxy."""

import pytest

from harness import Server, actions, apps, assert_completed, assert_refused, pb, picture, wait_until
from harness.elements import centre, find, observe_tree, rect_of
from harness.gestures import await_pad
from harness.streams import Frames, read_video
from harness.wayland import WaylandDesktop, WaylandPad, WaylandPerson

BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def assert_bounds_are_where_the_pixels_are(client, app, scale):
    def drawn():
        seen = observe_tree(client, app, None, "Pad", image={"max_edge": 4000})
        pad = apps.find_pad(picture(seen))
        is_placed = find(seen, None, "Pad").HasField("bounds") and seen.frame.scale >= scale
        return (
            is_placed
            and pad
            and pad[3] == pytest.approx(160 * seen.frame.scale, abs=2)
            and (seen, pad)
        )

    seen, pad = wait_until(drawn, "the pad to be drawn")
    assert rect_of(find(seen, None, "Pad")) == pytest.approx(pad, abs=2 * scale)
    at = pad[0] + 30 * seen.frame.scale, pad[1] + 20 * seen.frame.scale
    steps = actions.click(*at), actions.click(*centre(find(seen, "button", "OK")))
    assert_completed(client.act(seen, *steps))
    app.wait_for("press", name="OK")
    assert [(e.x, e.y) for e in app.events("click")] == [pytest.approx((30, 20), abs=1)]


@pytest.mark.unguarded
@pytest.mark.parametrize("toolkit", apps.WITH_ELEMENTS)
def test_elements_are_where_their_pixels_are_in_the_window_and_its_popups(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as app, WaylandPerson(desktop) as person, person.working():
        assert_bounds_are_where_the_pixels_are(client, app, 1)
        seen = observe_tree(client, app, "combobox")
        dropdown = next(
            e for e in seen.elements if e.role == "combobox" and e.name in ("Colour", "Red")
        )
        assert_completed(client.act(seen, actions.set_value(dropdown, "Blue")))
        app.wait_for("change", name="Colour", value="Blue")
        if toolkit not in apps.BROWSERS:
            seen = observe_tree(client, app, "button", "Context")
            assert_completed(
                client.act(seen, actions.show_context_menu(find(seen, "button", "Context")))
            )
            seen = observe_tree(client, app, "menuitem", "Copy")
            assert_completed(
                client.act(seen, actions.click(*centre(find(seen, "menuitem", "Copy"))))
            )
            app.wait_for("menu", name="Copy")


@pytest.mark.unguarded
@pytest.mark.parametrize(
    ("compositor", "scale", "toolkits"),
    [
        ("sway", 2, ("gtk3", "chromium")),
        pytest.param("sway", 2, ("gtk4", "qt", "firefox"), marks=pytest.mark.long),
        pytest.param("kwin", 1.5, apps.WITH_ELEMENTS, marks=pytest.mark.long),
        pytest.param("gnome", 2, apps.WITH_ELEMENTS, marks=pytest.mark.long),
    ],
)
def test_a_dense_display_gives_dense_pictures_and_the_same_points(compositor, scale, toolkits):
    with WaylandDesktop(compositor, scale=scale) as desktop, Server(desktop) as server:
        assert server.client().call("GetDesktop").displays[0].scale == scale
        for toolkit in toolkits:
            with apps.Probe(desktop, toolkit, scale=None) as app, WaylandPerson(desktop):
                assert_bounds_are_where_the_pixels_are(server.client(), app, scale)


@pytest.mark.unguarded
@pytest.mark.parametrize("toolkit", apps.WITH_ELEMENTS)
def test_a_covered_window_goes_on_drawing_though_no_agent_has_touched_it(desktop, client, toolkit):
    """The causes of a stale picture have a test each in wayland-proxy/, against a mock."""
    with apps.Probe(desktop, toolkit) as app, WaylandPerson(desktop):
        await_pad(client, app)
        for command in ("insert", "rename", "remove"):
            client.wait_for(app, window_quiet={"nanos": 300_000_000})
            before = picture(client.observe(app))
            app.command(command)
            wait_until(lambda before=before: picture(client.observe(app)) != before, command)


def test_a_lease_is_used_once_and_the_guard_sees_a_change(desktop, client):
    with apps.Probe(desktop, "gtk3") as app, WaylandPerson(desktop):
        client.wait_for(app, window_quiet={"nanos": 600_000_000})
        seen = observe_tree(client, app, "button", "OK")
        press = actions.click(*centre(find(seen, "button", "OK")))
        after = assert_completed(client.act(seen, press)).observation
        assert_refused(client.act(seen, press), pb.REASON_LEASE_CONSUMED)
        app.command("insert")
        wait_until(lambda: picture(client.observe(app)) != picture(after), "another button there")
        assert_refused(client.act(after, press), pb.REASON_CONTENT_CHANGED)
        assert [event.name for event in app.events("press")] == ["OK"]


@pytest.mark.unguarded
def test_a_stream_and_a_recording_follow_a_covered_window(desktop, server, client):
    with WaylandPad(desktop) as app, WaylandPerson(desktop), Frames(client, app) as frames:
        frames.until_pixel((50, 50), WHITE)
        recording = client.call("StartRecording", window={"id": app.id}).recording
        assert_completed(
            client.act(client.observe(app), actions.click(9, 9, button=pb.BUTTON_RIGHT))
        )
        frames.until_pixel((50, 50), BLACK)
        client.wait_for(app, window_quiet={"nanos": 500_000_000})
        client.call("StopRecording", recording_id=recording.id)
        (video,) = (server.state_dir / "recordings").glob("*.mp4")
        assert max(read_video(video).pictures[-1].getpixel((300, 150))) < 20
        app.quit()
        assert frames.end().reason == pb.STREAM_END_REASON_TARGET_GONE
