"""Sessions: their defaults, their claims, and what ends with them."""

import json

import grpc
import pytest

from harness import (
    PlainApp,
    RemoteServer,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    rpc_error,
    wait_until,
)
from harness.elements import centre, find, observe_tree

pytestmark = pytest.mark.unguarded

Code = grpc.StatusCode


@pytest.fixture(scope="module")
def server(desktop):
    with RemoteServer(desktop) as server:
        yield server


@pytest.fixture
def other(server):
    return server.client("other")


def open_session(client, **fields):
    return client.call("OpenSession", **fields).session


def hold_button(client, app, **fields):
    """Returns the observation whose lease holds it."""
    held = assert_completed(client.act(client.observe(app, **fields), actions.button_down(5, 5)))
    assert app.events("button_press")
    return held.observation


def test_defaults_fill_in_where_a_request_is_silent(client, app):
    defaults = {
        "mode": pb.OBSERVE_MODE_PIXELS,
        "image": {"format": pb.IMAGE_FORMAT_JPEG, "max_edge": 100},
        "delivery": pb.DELIVERY_FOREGROUND,
    }
    session = open_session(client, defaults=defaults)
    assert session.idle_timeout.seconds == 900
    seen = client.observe(app, mode=None, session_id=session.id)
    done = assert_completed(client.act(seen, actions.click(10, 10), refresh=None))
    for one in (seen, done.observation):
        assert (one.mode, one.image.width) == (pb.OBSERVE_MODE_PIXELS, 100)
        assert one.image.format == pb.IMAGE_FORMAT_JPEG
    assert json.loads(done.receipt.payload)["delivery"] == "DELIVERY_FOREGROUND"

    own = client.observe(app, image={}, session_id=session.id)
    assert (own.mode, own.image.format) == (pb.OBSERVE_MODE_FOCUS, pb.IMAGE_FORMAT_PNG)
    quiet = client.act(own, actions.click(10, 10), delivery=pb.DELIVERY_BACKGROUND)
    assert assert_completed(quiet).steps[0].route != done.steps[0].route


def test_a_default_gives_no_scope(server, app):
    remote = server.remote_client("agent")
    session = open_session(remote, defaults={"delivery": pb.DELIVERY_FOREGROUND})
    result = remote.act(remote.observe(app, session_id=session.id), actions.click(1, 2))
    assert_refused(result, pb.REASON_POLICY_DENIED)
    assert app.events() == []


def test_accessibility_only_sends_no_event(desktop, client):
    session = open_session(client, defaults={"accessibility_only": True})
    with apps.Probe(desktop, "gtk3") as probe:
        seen = observe_tree(client, probe, "button", "OK", session_id=session.id)
        button, pad = find(seen, "button", "OK"), find(seen, name="Pad")
        probe.clear()
        for batch in (
            [actions.click(button), actions.click(*centre(pad))],
            [actions.type_text("x")],
            [actions.key("Enter")],
            [actions.click(pad)],
        ):
            result = assert_refused(client.act(seen, *batch), pb.REASON_ACTION_UNAVAILABLE)
            assert "accessibility_only" in result.message
        result = assert_completed(client.act(seen, actions.click(button)))
        assert result.steps[0].route == "accessibility"
        probe.wait_for("press")
        assert [event.kind for event in probe.events()] == ["press"]


def test_a_claim_keeps_everyone_elses_input_away(desktop, client, other, app):
    before = other.observe(app)
    session = open_session(client, claim={"id": app.id})
    assert session.claim.id == app.id
    dialog = app.open_dialog(modal=False)
    display = other.call("Observe", display={}, mode=pb.OBSERVE_MODE_PIXELS).observation
    app.clear()
    for caller, seen in (
        (other, before),
        (other, other.observe(dialog)),
        (other, display),
        (client, client.observe(app)),
    ):
        result = caller.act(seen, actions.click(1, 2), allow_content_change=True)
        assert_refused(result, pb.REASON_WINDOW_CLAIMED)
    kill = {"pid": app.pid, "process_generation": session.claim.process_generation, "force": True}
    result = other.call("Act", request_id="quit", actions=[{"quit_app": kill}]).result
    assert_refused(result, pb.REASON_WINDOW_CLAIMED)
    for window in (app, dialog):
        error = rpc_error(open_session, other, claim={"id": window.id})
        assert (error.code(), error.reason) == (Code.FAILED_PRECONDITION, "WINDOW_CLAIMED")
    assert app.events() == []

    with PlainApp(desktop, "Free") as free:
        assert_completed(other.act(other.observe(free), actions.click(1, 2)))
    first = client.act(client.observe(app, session_id=session.id), actions.click(3, 4))
    assert_completed(client.act(assert_completed(first).observation, actions.click(5, 6)))
    client.call("CloseSession", session_id=session.id)
    assert_completed(other.act(other.observe(app), actions.click(7, 8)))
    assert app.clicks() == [(3, 4, 1), (5, 6, 1), (7, 8, 1)]


def test_a_claim_needs_the_scope_to_act(server, app):
    watcher = server.remote_client("watcher", "--scopes", "observe")
    assert rpc_error(open_session, watcher, claim={"id": app.id}).code() == Code.PERMISSION_DENIED


def test_closing_ends_the_leases_and_lets_go(client, other, app):
    session = open_session(client)
    held = hold_button(client, app, session_id=session.id)
    outside = client.observe(app)
    other.call("CloseSession", session_id=session.id)
    assert rpc_error(other.observe, app, session_id=session.id).reason == "SESSION_NOT_FOUND"
    assert app.events("button_release") == []

    client.call("CloseSession", session_id=session.id)
    wait_until(lambda: app.events("button_release"), "the release")
    app.clear()
    assert_refused(client.act(held, actions.click(1, 2)), pb.REASON_LEASE_UNKNOWN)
    assert rpc_error(client.observe, app, session_id=session.id).reason == "SESSION_NOT_FOUND"
    assert app.events() == []
    client.call("CloseSession", session_id=session.id)
    assert_completed(client.act(outside, actions.click(1, 2)))


def test_closing_cancels_an_action_whose_result_stays(client, app):
    session = open_session(client, defaults={"mode": pb.OBSERVE_MODE_PIXELS})
    seen = client.observe(app, session_id=session.id)
    batch = [actions.button_down(5, 5), actions.wait(200)]
    running = client.start_act(seen, *batch, request_id="long", refresh=None)
    wait_until(app.clicks, "the press")
    client.call("CloseSession", session_id=session.id)
    result = running.result().result
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_CANCELLED)
    assert app.events("button_release")
    again = client.start_act(seen, *batch, request_id="long", refresh=None).result()
    assert (again.replayed, again.result.receipt) == (True, result.receipt)
    assert_refused(client.act(result.observation, actions.click(1, 2)), pb.REASON_LEASE_UNKNOWN)


def test_going_idle_lets_go_and_frees_the_window(client, other, app):
    session = open_session(client, claim={"id": app.id}, idle_timeout={"seconds": 4})
    hold_button(client, app, session_id=session.id)
    wait_until(lambda: app.events("button_release"), "the release")
    assert_completed(other.act(other.observe(app), actions.click(1, 2)))


@pytest.mark.parametrize("in_session", [True, False])
def test_a_revocation_lets_go_and_frees_the_window(server, other, app, in_session):
    remote = server.remote_client("leaving")
    session_id = open_session(remote, claim={"id": app.id}).id if in_session else ""
    hold_button(remote, app, session_id=session_id)
    server.manage("revoke", "leaving")
    wait_until(lambda: app.events("button_release"), "the release")
    wait_until(
        lambda: other.act(other.observe(app), actions.click(1, 2)).outcome == pb.OUTCOME_COMPLETED,
        "the claim to end",
    )


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"idle_timeout": {}}, "idle_timeout"),
        ({"idle_timeout": {"seconds": 86401}}, "idle_timeout"),
        ({"claim": {}}, "claim"),
        ({"defaults": {"mode": 9}}, "defaults.mode"),
        ({"defaults": {"delivery": 9}}, "defaults.delivery"),
        ({"defaults": {"image": {"max_reply_bytes": 1}}}, "defaults.image.max_reply_bytes"),
    ],
)
def test_a_malformed_session_names_its_field(client, fields, named):
    error = rpc_error(open_session, client, **fields)
    assert (error.code(), error.details().split()[0]) == (Code.INVALID_ARGUMENT, named)


def test_the_command_line_works_in_a_session(server, app):
    session = server.cli("open-session", "-w", app.id, "--max-edge", 100).stdout.strip()
    assert server.cli("type", "no", "-w", app.id).returncode == 3
    typed = server.cli("type", "yes", "-w", app.id, "--session", session, "--json")
    assert json.loads(typed.stdout)["result"]["observation"]["image"]["width"] == 100
    seen = server.cli("observe", "-w", app.id, "--session", session, "--json")
    assert json.loads(seen.stdout)["observation"]["image"]["width"] == 100
    assert server.cli("close-session", "--session", session).returncode == 0
    assert server.cli("type", "!", "-w", app.id).returncode == 0
    assert app.text() == "yes!"
