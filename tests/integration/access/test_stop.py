"""A person stops the agent, and nothing moves until they resume."""

import os
import resource
import signal

import grpc
import pytest

from harness import PlainApp, Server, assert_completed, assert_refused, pb, rpc_error, wait_until
from harness.actions import button_down, click, drag, key, key_down, type_text, wait

each_delivery = pytest.mark.parametrize(
    "delivery", [pb.DELIVERY_BACKGROUND, pb.DELIVERY_FOREGROUND]
)
LONG_TEXT = "abcdefghij" * 10_000


@pytest.fixture
def client(server):
    client = server.client()
    yield client
    client.call("Resume")


def assert_cut(call):
    result = call.result().result
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_STOPPED), (
        result.message
    )
    return result


@each_delivery
def test_a_text_ends_midway_and_its_count_is_what_arrived(client, app, delivery):
    call = client.start_act(client.observe(app), type_text(LONG_TEXT), delivery=delivery)
    wait_until(app.text)
    client.call("Stop")
    at_the_answer = app.text()
    sent = assert_cut(call).steps[0].sent_count
    assert 0 < sent < len(LONG_TEXT)
    assert app.text() == at_the_answer == LONG_TEXT[:sent]


@each_delivery
def test_a_drag_ends_midway_and_its_button_comes_up(desktop, client, app, delivery):
    path = [(10 + i % 500, 10 + i // 50) for i in range(10_000)]
    call = client.start_act(client.observe(app), drag(*path), delivery=delivery)
    wait_until(app.clicks)
    client.call("Stop")
    at_the_answer = app.events()
    assert assert_cut(call).steps[0].sent_count < len(path)
    assert app.events() == at_the_answer
    assert at_the_answer[-1].kind == "button_release"
    assert desktop.x.screen().root.query_pointer().mask == 0


@pytest.mark.parametrize("pause", [wait(60), key("a", hold=60)], ids=["wait", "held key"])
def test_a_pause_ends_and_nothing_follows_it(client, app, pause):
    call = client.start_act(client.observe(app), key_down("shift"), pause, click(5, 5))
    wait_until(lambda: app.events("key_press"))
    client.call("Stop")
    assert len(app.events("key_release")) == len(app.events("key_press"))
    assert_cut(call)
    assert app.clicks() == []


@each_delivery
def test_what_an_earlier_action_left_down_comes_up(desktop, client, app, delivery):
    held = key_down("shift"), button_down(40, 50)
    assert_completed(client.act(client.observe(app), *held, delivery=delivery))
    client.call("Stop")
    wait_until(lambda: len(app.events("button_release", "key_release")) == 2, "the releases")
    assert desktop.x.screen().root.query_pointer().mask == 0


def test_all_callers_end_and_a_quick_resume_revives_no_queued_action(desktop, server, client, app):
    other = server.client("other")
    with PlainApp(desktop) as second:
        sibling = app.open_window(title="Sibling")
        behind = client.observe(sibling)
        running = [
            each.start_act(each.observe(target), click(1, 1), wait(60), click(2, 2))
            for each, target in [(client, app), (other, second)]
        ]
        wait_until(lambda: app.clicks() and second.clicks())
        queued = client.start_act(behind, click(3, 3), request_id="queued")

        def has_arrived():
            """The server waits for a request that it has, and knows no other."""
            ask = pb.GetActionRequest(request_id="queued")
            code = rpc_error(client.stub.GetAction, ask, timeout=1).code()
            return code == grpc.StatusCode.DEADLINE_EXCEEDED

        wait_until(has_arrived)
        other.call("Stop")
        client.call("Resume")
        for call in running:
            assert_cut(call)
        assert_refused(queued.result().result, pb.REASON_STOPPED)
        assert app.clicks() == second.clicks() == [(1, 1, 1)]


def test_leases_end_and_actions_are_refused_while_observing_works(client, app):
    done = client.observe(app)
    first = assert_completed(client.act(done, click(1, 1), request_id="before"))
    app.clear()
    client.call("Stop")
    during = client.observe(app)
    assert during.image.data
    for seen in (first.observation, during, done):
        assert_refused(client.act(seen, click(2, 2)), pb.REASON_STOPPED)
    assert client.act(done, click(1, 1), request_id="before") == first
    client.call("Resume")
    ended = assert_refused(client.act(first.observation, click(2, 2)), pb.REASON_LEASE_UNKNOWN)
    assert "stop" in ended.message
    assert app.events() == []
    assert_completed(client.act(during, click(3, 3)))
    assert app.clicks() == [(3, 3, 1)]


def test_the_first_stop_stands_and_outlives_a_restart_as_does_a_resume(server, client, app):
    assert not client.call("GetDesktop").HasField("stop")
    stop = server.client("ada").call("Stop", note="wrong\ncustomer ✋").stop
    assert (stop.caller, stop.note) == ("ada", "wrong\ncustomer ✋")
    assert client.call("Stop", note="me too").stop == stop
    server.restart()
    assert client.call("GetDesktop").stop == stop
    assert_refused(client.act(client.observe(app), click(1, 1)), pb.REASON_STOPPED)
    client.call("Resume")
    server.restart()
    assert_completed(client.act(client.observe(app), click(2, 2)))
    assert app.clicks() == [(2, 2, 1)]
    assert server.cli("verify", "--journal").returncode == 0


def test_a_stop_works_and_lasts_when_nothing_can_be_written(desktop, app):
    with Server(desktop) as server:
        client = server.client()
        call = client.start_act(client.observe(app), button_down(1, 1), wait(60), click(2, 2))
        wait_until(app.clicks)
        resource.prlimit(server.pids()["coordinator"], resource.RLIMIT_FSIZE, (0, 0))
        client.call("Stop")
        assert [event.kind for event in app.events("button_release")] == ["button_release"]
        call.exception()
        server.restart()
        assert_refused(client.act(client.observe(app), click(3, 3)), pb.REASON_STOPPED)
        assert app.clicks() == [(1, 1, 1)]


def test_any_caller_may_stop_and_only_an_admin_resume(desktop, app):
    policy = desktop.folder / "policy.toml"
    policy.write_text(
        'version = 1\n[callers.onlooker]\nscopes = ["observe"]\n'
        '[callers.agent]\nscopes = ["observe", "act", "foreground", "clipboard", "launch"]\n'
    )
    with Server(desktop, "--policy", policy) as server:
        onlooker, agent = server.client("onlooker"), server.client("agent")
        onlooker.call("Stop")
        for caller in (onlooker, agent):
            assert rpc_error(caller.call, "Resume").reason == "POLICY_DENIED"
            assert_refused(caller.act(caller.observe(app), click(1, 1)), pb.REASON_STOPPED)
        server.client().call("Resume")
        assert_completed(agent.act(agent.observe(app), click(2, 2)))
        assert app.clicks() == [(2, 2, 1)]


def test_a_frozen_input_service_is_named_and_the_stop_holds(server, client, app):
    seen = client.observe(app)
    frozen = server.pids()["input"]
    os.kill(frozen, signal.SIGSTOP)
    try:
        assert rpc_error(client.call, "Stop").reason == "SERVICE_LOST"
    finally:
        os.kill(frozen, signal.SIGCONT)
    assert_refused(client.act(seen, click(1, 1)), pb.REASON_STOPPED)
    assert app.events() == []


def test_the_commands(server, client, app):
    too_long = server.cli("stop", "--note", "x" * 1025)
    assert (too_long.returncode, "1024" in too_long.stderr) == (2, True)
    assert '"lunch\\u001b[2J"' in server.cli("stop", "--note", "lunch\x1b[2J").stdout
    assert 'stopped: by "local"' in server.cli("desktop").stdout
    refused = server.cli("click", "1,1", "--window", app.id)
    assert (refused.returncode, "reason: stopped" in refused.stdout) == (3, True)
    assert server.cli("resume").returncode == 0
    assert not client.call("GetDesktop").HasField("stop")
    assert app.events() == []
