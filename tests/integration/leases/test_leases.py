"""A lease authorizes one action, once, for the caller that took it."""

import grpc
import pytest

from harness import PlainApp, assert_completed, assert_refused, pb, rpc_error, wait_until
from harness.actions import click, duration, type_text, wait


def test_a_second_use_is_refused_and_names_the_first(client, app):
    seen = client.observe(app)
    assert_completed(client.act(seen, click(10, 20), request_id="first-use"))
    again = assert_refused(client.act(seen, click(10, 20)), pb.REASON_LEASE_CONSUMED)
    assert again.spent_by == pb.EarlierAction(request_id="first-use", outcome=pb.OUTCOME_COMPLETED)
    assert app.clicks() == [(10, 20, 1)]


def test_of_sixteen_callers_racing_for_a_lease_one_clicks(server, client, app):
    racers = [server.client() for _ in range(16)]
    for racer in racers:
        racer.windows()
    seen = client.observe(app)
    calls = [racer.start_act(seen, click(10 + n, 20)) for n, racer in enumerate(racers)]
    results = [call.result().result for call in calls]
    (winner,) = [n for n, result in enumerate(results) if result.outcome != pb.OUTCOME_REFUSED]
    won = assert_completed(results.pop(winner))
    assert {(r.reason, r.spent_by.request_id) for r in results} == {
        (pb.REASON_LEASE_CONSUMED, won.request_id)
    }
    assert app.clicks() == [(10 + winner, 20, 1)]


def test_sixteen_copies_of_one_request_click_once_and_get_one_answer(client, app):
    seen = client.observe(app)
    calls = [client.start_act(seen, click(10, 20), request_id="copied") for _ in range(16)]
    responses = [call.result() for call in calls]
    assert [response.replayed for response in responses].count(False) == 1
    assert all(response.result == responses[0].result for response in responses)
    assert app.clicks() == [(10, 20, 1)]


def test_a_request_id_cannot_be_used_for_another_request(client, app):
    result = client.act(client.observe(app), type_text("a"), request_id="reused")
    error = rpc_error(client.act, result.observation, type_text("b"), request_id="reused")
    assert (error.code(), error.reason) == (grpc.StatusCode.INVALID_ARGUMENT, "REQUEST_ID_REUSED")
    assert app.text() == "a"


def test_leases_and_request_ids_belong_to_their_caller_on_any_connection(server, app):
    ada, bob = server.client("ada"), server.client("bob")
    seen = ada.observe(app)
    assert_refused(bob.act(seen, click(1, 1), request_id="same"), pb.REASON_LEASE_UNKNOWN)
    bob.call("Release", observation_id=seen.id)
    assert_completed(server.client("ada").act(seen, click(2, 2), request_id="same"))
    assert rpc_error(bob.call, "GetAction", observation_id=seen.id).reason == "ACTION_NOT_FOUND"
    assert app.clicks() == [(2, 2, 1)]


def test_a_stored_refusal_stays_one_while_the_lease_stays_unspent(client, app):
    seen = client.observe(app)
    x, y, _, _ = app.bounds()
    app.move(x + 30, y)
    assert_refused(client.act(seen, click(5, 5), request_id="late"), pb.REASON_WINDOW_MOVED)
    app.move(x, y)
    assert_refused(client.act(seen, click(5, 5), request_id="late"), pb.REASON_WINDOW_MOVED)
    assert app.events() == []
    assert_completed(client.act(seen, click(5, 5)))


def test_the_refreshed_lease_carries_on_and_the_refresh_defaults_to_accessibility(client, app):
    first = client.act(client.observe(app, image={"max_edge": 100}), click(1, 1), refresh=None)
    fresh = first.observation
    assert (fresh.mode, fresh.image.width) == (pb.OBSERVE_MODE_ACCESSIBILITY, 100)
    assert fresh.tree_quality == pb.TREE_QUALITY_UNAVAILABLE
    last = assert_completed(client.act(fresh, type_text("x"), refresh={"skip": True}))
    assert not last.HasField("observation")
    assert app.text() == "x"


def test_a_result_is_found_by_either_key(client, app):
    seen = client.observe(app)
    result = client.act(seen, click(1, 1))
    assert client.call("GetAction", request_id=result.request_id).result == result
    assert client.call("GetAction", observation_id=seen.id).result == result
    for method in ("GetAction", "CancelAction"):
        assert rpc_error(client.call, method, request_id="no").code() == grpc.StatusCode.NOT_FOUND


def start_slow_batch(client, app, **fields):
    seen = client.observe(app)
    call = client.start_act(seen, click(1, 1), wait(60), click(2, 2), **fields)
    wait_until(app.clicks)
    return seen, call


def test_cancelling_ends_a_batch_between_its_steps(client, app):
    _, call = start_slow_batch(client, app, request_id="cancelled")
    client.call("CancelAction", request_id="cancelled")
    result = call.result().result
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_CANCELLED)
    assert app.clicks() == [(1, 1, 1)]


def test_hanging_up_cancels_an_action_without_a_request_id(client, app):
    seen, call = start_slow_batch(client, app)
    call.cancel()
    assert client.call("GetAction", observation_id=seen.id).result.reason == pb.REASON_CANCELLED


def test_an_action_with_a_request_id_outlives_its_call(client, app):
    batch = click(1, 1), wait(0.5), click(2, 2)
    call = client.start_act(client.observe(app), *batch, request_id="outlives")
    wait_until(app.clicks)
    call.cancel()
    assert_completed(client.call("GetAction", request_id="outlives").result)
    assert app.clicks() == [(1, 1, 1), (2, 2, 1)]


def test_a_busy_process_holds_up_no_other(desktop, client, app):
    _, call = start_slow_batch(client, app, request_id="busy")
    with PlainApp(desktop, title="Other") as other:
        assert_completed(client.act(client.observe(other), click(3, 3)))
        assert other.clicks() == [(3, 3, 1)]
    assert not call.done()
    client.call("CancelAction", request_id="busy")
    call.result()


def test_an_observation_taken_during_a_dispatch_is_superseded(client, app):
    _, call = start_slow_batch(client, app, request_id="during")
    meanwhile = client.observe(app)
    client.call("CancelAction", request_id="during")
    call.result()
    assert_refused(client.act(meanwhile, click(3, 3)), pb.REASON_LEASE_SUPERSEDED)


@pytest.mark.parametrize(("ttl", "seconds"), [(None, 300), (duration(3600), 3600)])
def test_a_lease_lasts_five_minutes_unless_told_otherwise(client, app, ttl, seconds):
    seen = client.observe(app, lease_ttl=ttl)
    assert seen.expire_time.seconds - seen.capture_time.seconds == pytest.approx(seconds, abs=30)
