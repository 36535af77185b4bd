"""What X11 says of a window decides whether it is listed, and under what name."""

import os

import pytest
from Xlib import X, Xatom
from Xlib.protocol.event import ClientMessage

from harness import PlainApp, pb, wait_until
from harness.raw_windows import RawWindows
from harness.waiting import repeating


@pytest.fixture
def raw(desktop):
    with RawWindows(desktop) as raw:
        yield raw


def listed(client, window):
    [found] = [w for w in client.windows(include_hidden=True) if w.id == window.id]
    return found


def ask_window_manager(desktop, window, name, *data):
    message = ClientMessage(
        window=window.id, client_type=desktop.x.get_atom(name), data=(32, [*data, 0, 0, 0, 0][:5])
    )
    desktop.x.screen().root.send_event(message, event_mask=X.SubstructureRedirectMask)
    desktop.x.sync()


def test_the_list_has_the_apps_windows_front_to_back_and_no_frames(client, desktop, app):
    with PlainApp(desktop, title="Front") as front:
        windows = client.windows(include_hidden=True)
        assert [w.id for w in windows if w.pid in (app.pid, front.pid)] == [front.id, app.id]
        assert desktop.window_manager.pid not in [w.pid for w in windows]
    assert listed(client, app).bounds == pb.Rect(x=100, y=100, width=640, height=480)


def test_a_window_that_opens_behind_is_never_listed_in_front(client, app, raw):
    """Its frame starts at the top, and the window manager lowers that before it shows it."""
    state, below = map(raw.x.get_atom, ["_NET_WM_STATE", "_NET_WM_STATE_BELOW"])

    def keep_below(window):
        window.change_property(state, Xatom.ATOM, 32, [below])

    in_front = set()
    with repeating(lambda: in_front.add(client.windows()[0].id), 0):
        for _ in range(100):
            raw.open((0, 0, 200, 200), prepare=keep_below)
    assert in_front == {app.id}


def test_the_pid_is_the_servers_word_and_not_the_apps(client, app):
    app.claim_pid(1)
    window = listed(client, app)
    assert (window.pid, window.app) == (app.pid, "PlainApp")
    assert window.process_generation > 0


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda app: app.set_type("dock"), pb.HIDDEN_REASON_LAYER),
        (lambda app: app.set_opacity(0), pb.HIDDEN_REASON_TRANSPARENT),
        (lambda app: app.minimize(), pb.HIDDEN_REASON_OFF_SCREEN),
        (lambda app: app.unmap(), pb.HIDDEN_REASON_OFF_SCREEN),
    ],
    ids=["dock", "transparent", "minimized", "withdrawn"],
)
def test_a_window_is_hidden_for_what_it_has_become(client, app, change, reason):
    assert listed(client, app).hidden_reason == pb.HIDDEN_REASON_UNSPECIFIED
    change(app)
    assert listed(client, app).hidden_reason == reason


def test_a_window_on_another_workspace_is_off_screen(client, desktop, app):
    ask_window_manager(desktop, app, "_NET_WM_DESKTOP", 1, 2)
    wait_until(lambda: listed(client, app).hidden_reason == pb.HIDDEN_REASON_OFF_SCREEN)


def test_a_rolled_up_window_is_off_screen(client, desktop, app):
    shaded = desktop.x.get_atom("_NET_WM_STATE_SHADED")
    ask_window_manager(desktop, app, "_NET_WM_STATE", 1, shaded)
    wait_until(lambda: listed(client, app).hidden_reason == pb.HIDDEN_REASON_OFF_SCREEN)


def test_a_window_with_backseats_property_is_ours(client, raw):
    window = raw.open((100, 100, 300, 200), background_pixel=0)
    raw.set_text(window, "_BACKSEAT_OWN", "STRING", b"")
    assert listed(client, window).hidden_reason == pb.HIDDEN_REASON_OWN_WINDOW


def test_an_input_only_window_is_not_shareable(client, raw):
    window = raw.x.screen().root.create_window(0, 0, 300, 200, 0, 0, X.InputOnly)
    raw.x.sync()
    assert listed(client, window).hidden_reason == pb.HIDDEN_REASON_NOT_SHAREABLE


def test_titles_in_latin_1_and_in_bad_utf_8_arrive_as_text(client, raw):
    window = raw.open((100, 100, 300, 200), title="Café ÿ".encode("latin-1"))
    assert (listed(client, window).title, listed(client, window).pid) == ("Café ÿ", os.getpid())
    raw.set_text(window, "_NET_WM_NAME", "UTF8_STRING", b"a\xffb \xf0\x9f\x98\x80")
    assert listed(client, window).title == "a\ufffdb 😀"


def test_a_dialog_names_its_owner(client, app):
    window = listed(client, app.open_dialog())
    assert (window.owner_id, window.modal) == (app.id, True)
