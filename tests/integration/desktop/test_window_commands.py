"""Commands to whole windows, judged by the X server."""

import math

import grpc
import pytest
from Xlib import Xutil

from harness import (
    Desktop,
    PlainApp,
    Server,
    apps,
    assert_completed,
    assert_refused,
    pb,
    picture,
    rpc_error,
    wait_until,
)
from harness.actions import (
    click,
    close_window,
    focus_window,
    minimize_window,
    move_window,
    resize_window,
    restore_window,
    type_text,
)

pytestmark = pytest.mark.unguarded

FOREGROUND = pb.DELIVERY_FOREGROUND


@pytest.fixture(scope="module", params=["openbox", "xfwm4"])
def desktop(request):
    with Desktop(request.param) as desktop:
        yield desktop


def rect(window):
    return window.bounds.x, window.bounds.y, window.bounds.width, window.bounds.height


def is_viewable(app):
    return app.ask("is_viewable", window=app.id)


def test_a_covered_window_moves_and_resizes_in_one_batch(client, app, person):
    seen = client.observe(app, pb.OBSERVE_MODE_PIXELS)
    result = assert_completed(client.act(seen, move_window(300, 200), resize_window(500, 350)))
    assert app.bounds() == (300, 200, 500, 350)
    assert [rect(step.window) for step in result.steps] == [(300, 200, 640, 480), app.bounds()]
    assert {step.evidence for step in result.steps} == {pb.EVIDENCE_VERIFIED}
    assert picture(result.observation).size == (500, 350)
    assert_completed(client.act(result.observation, click(490, 340)))
    assert app.clicks() == [(490, 340, 1)]
    person.assert_undisturbed()


def test_a_size_that_the_app_limits_is_read_back_and_not_called_verified(desktop, client, app):
    window = desktop.x.create_resource_object("window", app.id)
    window.set_wm_normal_hints(flags=Xutil.PMaxSize, max_width=700, max_height=500)
    desktop.x.sync()
    [step] = assert_completed(client.act(client.observe(app), resize_window(900, 300))).steps
    assert rect(step.window) == app.bounds() == (100, 100, 700, 300)
    assert step.evidence == pb.EVIDENCE_WINDOW_CHANGED


def test_a_maximized_window_can_be_placed(desktop, client, app):
    desktop.ask_window_manager(
        app.id, "_NET_WM_STATE", 1, "_NET_WM_STATE_MAXIMIZED_VERT", "_NET_WM_STATE_MAXIMIZED_HORZ"
    )
    wait_until(lambda: app.bounds()[2] > 1800, "the window to be maximized")
    assert_completed(client.act(client.observe(app), resize_window(400, 300), move_window(50, 60)))
    assert app.bounds() == (50, 60, 400, 300)


def test_minimizing_and_restoring_leave_the_person_alone(client, app, person):
    app.retitle("A secret title")
    result = assert_completed(client.act(client.observe(app), minimize_window()))
    assert not is_viewable(app)
    assert result.steps[0].window.hidden_reason == pb.HIDDEN_REASON_OFF_SCREEN
    [listed] = [each for each in client.call("ListApps").running if each.pid == app.pid]

    with person.working():
        restored = assert_completed(client.act_without_lease(restore_window(listed.windows[0])))
    assert restored.refresh_error == ""
    assert is_viewable(app)
    assert restored.steps[0].evidence == pb.EVIDENCE_VERIFIED
    assert rect(restored.steps[0].window) == app.bounds() == (100, 100, 640, 480)
    assert restored.steps[0].window.title == "A secret title"
    assert client.call("GetAction", request_id=restored.request_id).result == restored
    assert b"secret" not in result.receipt.payload + restored.receipt.payload
    assert_completed(client.act(restored.observation, type_text("back")))
    assert app.text() == "back"
    person.assert_undisturbed()


def test_a_window_that_was_in_front_is_restored_behind_the_persons(desktop, client, person):
    with PlainApp(desktop) as app:
        seen = client.observe(app)
        assert_completed(client.act(seen, minimize_window()))
        person.take_seat()
        result = assert_completed(client.act_without_lease(restore_window(seen.window)))
        assert is_viewable(app)
        assert list(result.disturbances) == []
        person.assert_undisturbed()


def test_the_only_window_is_restored_after_the_active_one_has_closed(desktop, client, app):
    seen = client.observe(app)
    assert_completed(client.act(seen, minimize_window()))
    PlainApp(desktop).quit()
    wait_until(lambda: desktop.root_property("_NET_CLIENT_LIST") == [app.id])
    assert_completed(client.act_without_lease(restore_window(seen.window)))
    assert is_viewable(app)
    assert desktop.window_manager.poll() is None


def test_focusing_needs_foreground_delivery(client, app, person):
    seen = client.observe(app)
    assert_refused(client.act(seen, focus_window()), pb.REASON_BACKGROUND_UNAVAILABLE)
    person.assert_undisturbed()
    result = assert_completed(client.act(seen, focus_window(), delivery=FOREGROUND))
    assert result.steps[0].evidence == pb.EVIDENCE_VERIFIED
    assert person.focus() == person.stacking()[-1] == app.id


def test_closing_reaches_one_window_and_ends_the_batch(desktop, client, app, person):
    other = app.open_window(title="Other")
    person.take_seat()
    result = client.act(client.observe(other), close_window(), type_text("x"))
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_WINDOW_GONE)
    [step] = result.steps
    assert (step.evidence, step.HasField("window")) == (pb.EVIDENCE_VERIFIED, False)
    assert set(desktop.root_property("_NET_CLIENT_LIST")) == {app.id, person.window.id}
    assert app.text() == ""
    person.assert_undisturbed()


def test_closing_unsaved_work_reports_the_dialog(desktop, client):
    with apps.mousepad(desktop) as editor:
        typed = assert_completed(client.act(client.observe(editor), type_text("unsaved")))
        result = assert_completed(client.act(typed.observation, close_window()))
        assert result.steps[0].window.id == editor.id
        assert result.steps[0].evidence < pb.EVIDENCE_VERIFIED
        assert [window.owner_id for window in result.opened_windows] == [editor.id]


def test_what_cannot_be_done_is_refused_and_changes_nothing(desktop, client, app):
    seen, before = client.observe(app), app.bounds()
    assert_refused(client.act(seen, move_window(5000, 0)), pb.REASON_POINT_OUTSIDE)
    display = client.call("Observe", display={}, mode=pb.OBSERVE_MODE_PIXELS).observation
    assert_refused(client.act(display, close_window()), pb.REASON_ACTION_UNAVAILABLE)
    impostor = pb.Window(id=app.id, pid=app.pid, process_generation=1)
    assert_refused(client.act_without_lease(restore_window(impostor)), pb.REASON_WINDOW_GONE)
    window = desktop.x.create_resource_object("window", app.id)
    window.delete_property(desktop.x.get_atom("WM_PROTOCOLS"))
    desktop.x.sync()
    assert_refused(client.act(seen, close_window()), pb.REASON_ACTION_UNAVAILABLE)
    for field, batch in {
        "origin.x": [move_window(math.nan, 0)],
        "origin is missing": [pb.Action(move_window={})],
        "height": [resize_window(100, 0)],
        "width": [resize_window(1e6, 100)],
        "next batch": [move_window(10, 10), click(1, 1)],
        "takes no lease": [restore_window(seen.window)],
    }.items():
        error = rpc_error(client.act, seen, *batch)
        assert (error.code(), field in error.details()) == (grpc.StatusCode.INVALID_ARGUMENT, True)
    assert (app.bounds(), app.events()) == (before, [])


def test_the_commands(desktop, server, app, person):
    def run(*words):
        done = server.cli(*words, "--app", "plainapp")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert "+20+70" in run("move-window", "20,70")
    run("resize-window", "300x200")
    assert app.bounds() == (20, 70, 300, 200)
    run("minimize-window")
    assert not is_viewable(app)
    assert "hidden=off_screen" in server.cli("apps").stdout
    run("restore-window")
    assert is_viewable(app)
    person.assert_undisturbed()
    run("focus-window")
    assert person.focus() == app.id
    run("close-window")
    assert app.id not in desktop.root_property("_NET_CLIENT_LIST")


def test_without_a_window_manager_all_but_minimizing_works():
    with Desktop(None) as desktop, Server(desktop) as server, PlainApp(desktop) as app:
        client = server.client()
        assert_refused(
            client.act(client.observe(app), minimize_window()), pb.REASON_ACTION_UNAVAILABLE
        )
        batch = move_window(-20, 30), resize_window(200, 150), focus_window()
        assert_completed(client.act(client.observe(app), *batch, delivery=FOREGROUND))
        assert app.bounds() == (-20, 30, 200, 150)
        assert desktop.x.get_input_focus().focus.id == app.id
