"""Each refusal is signed, says why, and leaves no event at the app."""

import time

import pytest

from harness import actions, assert_completed, assert_refused, pb, wait_until
from harness.actions import click, duration, type_text
from harness.receipts import open_receipt


@pytest.fixture
def refused(client, app):
    pem = client.call("GetDesktop").public_keys[0].pem

    def check(reason, observation, *batch, **fields):
        app.clear()
        result = assert_refused(client.act(observation, *batch, **fields), reason)
        assert app.events() == []
        assert result.message
        assert open_receipt(result.receipt, pem)["reason"] == pb.Reason.Name(reason)
        return result

    return check


def test_a_made_up_lease(refused):
    refused(pb.REASON_LEASE_UNKNOWN, pb.Observation(id="0" * 32), click(5, 5))


def test_a_released_lease(client, app, refused):
    seen = client.observe(app)
    client.call("Release", observation_id=seen.id)
    refused(pb.REASON_LEASE_UNKNOWN, seen, click(5, 5))


def test_a_look_without_a_lease(client, app, refused):
    seen = client.observe(app, lease_ttl=duration(0))
    assert not seen.HasField("expire_time")
    refused(pb.REASON_LEASE_UNKNOWN, seen, click(5, 5))


def test_an_expired_lease(client, app, refused):
    seen = client.observe(app, lease_ttl=duration(0.05))
    wait_until(lambda: time.time_ns() > seen.expire_time.ToNanoseconds() + 50_000_000)
    assert refused(pb.REASON_LEASE_EXPIRED, seen, click(5, 5)).observation.id


def test_the_oldest_of_sixty_five_leases(client, app, refused):
    seen = [client.observe(app, pb.OBSERVE_MODE_PIXELS) for _ in range(65)]
    refused(pb.REASON_LEASE_EXPIRED, seen[0], click(5, 5), refresh={"skip": True})
    assert_completed(client.act(seen[1], click(5, 5)))


def test_a_superseded_lease_comes_back_with_a_fresh_one(server, client, app, refused):
    seen = client.observe(app)
    other = server.client("other")
    assert_completed(other.act(other.observe(app), click(5, 5)))
    fresh = refused(pb.REASON_LEASE_SUPERSEDED, seen, click(5, 5)).observation
    assert_completed(client.act(fresh, click(5, 5)))


@pytest.mark.parametrize("how", ["close", "unmap", "minimize"])
def test_a_window_that_has_gone(client, app, refused, how):
    window = app.open_window(title="Second")
    seen = client.observe(window)
    getattr(window, how)()
    refused(pb.REASON_WINDOW_GONE, seen, click(5, 5))


@pytest.mark.parametrize("how", ["move", "resize"])
def test_a_window_that_has_moved(client, app, refused, how):
    seen = client.observe(app)
    getattr(app, how)(333, 222)
    result = refused(pb.REASON_WINDOW_MOVED, seen, click(5, 5), allow_content_change=True)
    bounds = result.observation.window.bounds
    assert (bounds.x, bounds.y, bounds.width, bounds.height) == app.bounds()


def test_changed_content_unless_it_is_allowed(client, app, refused):
    app.label(50, 50, "Keep")
    seen = client.observe(app)
    app.label(50, 50, "Drop")
    refused(pb.REASON_CONTENT_CHANGED, seen, click(60, 55))
    assert_completed(client.act(seen, click(60, 55), allow_content_change=True))


def test_a_point_outside_late_in_the_batch_stops_all_of_it(client, app, refused):
    seen = client.observe(app)
    drag = actions.drag((5, 5), (seen.image.width, 5))
    assert "actions[1]" in refused(pb.REASON_POINT_OUTSIDE, seen, click(5, 5), drag).message


@pytest.mark.parametrize("mode", [pb.OBSERVE_MODE_PIXELS, pb.OBSERVE_MODE_ACCESSIBILITY])
def test_an_element_that_was_not_observed(client, app, refused, mode):
    seen = client.observe(app, mode)
    for action in click("e1"), actions.set_value("e1", "x"), actions.select_menu("File"):
        refused(pb.REASON_ELEMENT_NOT_OBSERVED, seen, action)


def test_keys_under_a_pixels_lease(client, app, refused):
    seen = client.observe(app, pb.OBSERVE_MODE_PIXELS)
    for action in type_text("x"), actions.key("Enter"), actions.key_down("shift"):
        refused(pb.REASON_NO_FOCUSED_CONTROL, seen, click(5, 5), action)


def test_background_delivery_to_a_display(client, refused):
    seen = client.observe(display={})
    refused(pb.REASON_BACKGROUND_UNAVAILABLE, seen, click(5, 5), delivery=pb.DELIVERY_BACKGROUND)


def test_a_window_behind_a_modal_dialog(client, app, refused):
    dialog = app.open_dialog()
    result = refused(pb.REASON_BLOCKED_BY_DIALOG, client.observe(app), click(5, 5))
    assert result.blocked_by.id == dialog.id


def test_of_several_reasons_the_lowest_number_is_given(client, app, refused):
    seen = client.observe(app, pb.OBSERVE_MODE_PIXELS)
    batch = [click(60, 55), type_text("x"), click("e1"), click(9999, 5)]
    refused(pb.REASON_POINT_OUTSIDE, seen, *batch)
    app.paint((40, 40, 60, 30), 0x123456)
    refused(pb.REASON_CONTENT_CHANGED, seen, *batch)
    app.move(333, 222)
    refused(pb.REASON_WINDOW_MOVED, seen, *batch)
