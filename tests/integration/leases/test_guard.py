"""A batch goes through only if what gives its first press a meaning is as it was observed."""

import grpc
import pytest

from harness import (
    PlainApp,
    actions,
    assert_completed,
    assert_refused,
    pb,
    picture,
    rpc_error,
    wait_until,
)
from harness.streams import Events

POINT = (200, 150)
CORNER = (560, 440)
AROUND_POINT = (180, 135, 40, 30)


def assert_click_arrives(client, app, observation):
    assert_completed(client.act(observation, actions.click(*POINT)))
    assert app.clicks() == [(*POINT, 1)]


def assert_click_is_refused(client, app, observation):
    assert_refused(client.act(observation, actions.click(*POINT)), pb.REASON_CONTENT_CHANGED)
    assert app.events() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [("Pay 100", "Pay 900"), ("Pay 8", "Pay 3"), ("1.5", "1,5"), ("file", "fi1e"), ("ok", "ok.")],
)
def test_a_label_that_changed_by_one_character_refuses(client, app, before, after):
    app.label(180, 143, before)
    observation = client.observe(app)
    app.label(180, 143, after)
    assert_click_is_refused(client, app, observation)


def test_a_replaced_control_refuses(client, app):
    app.paint(AROUND_POINT, 0x00AA00)
    observation = client.observe(app)
    app.paint(AROUND_POINT, 0xAA0000)
    assert_click_is_refused(client, app, observation)


def test_a_new_popup_at_the_point_refuses_even_if_it_looks_the_same(client, app):
    observation = client.observe(app)
    app.open_popup(AROUND_POINT, colour=0xFFFFFF)
    assert_click_is_refused(client, app, observation)


def test_a_popup_that_has_closed_refuses(client, app):
    popup = app.open_popup(AROUND_POINT, colour=0xFFFFFF)
    observation = client.observe(app)
    popup.close()
    assert_click_is_refused(client, app, observation)


def test_a_counter_in_a_far_corner_is_reported_and_a_repaint_is_nothing(client, app):
    app.label(180, 143, "Pay 100")
    observation = client.observe(app)
    app.label(180, 143, "Pay 100")
    app.label(*CORNER, "12:01")
    [area] = assert_completed(client.act(observation, actions.click(*POINT))).changed_areas
    assert app.clicks() == [(*POINT, 1)]
    assert CORNER[0] <= area.x < area.x + area.width < CORNER[0] + 60


def test_a_far_number_counts_where_no_tree_tells_what_it_is(desktop, client):
    with PlainApp(desktop, rect=(20, 20, 1400, 800)) as app:
        app.label(1200, 400, "Total 49.00")
        observation = client.observe(app)
        app.label(1200, 400, "Total 99.00")
        assert_click_is_refused(client, app, observation)


@pytest.mark.parametrize("pressed", [False, True])
def test_a_face_under_the_persons_pointer_is_a_hover_unless_they_pressed_it(
    client, app, person, pressed
):
    app.paint((300, 140, 80, 30), 0xDDDDDD)
    person.pick(app.id)
    observation = client.observe(app)
    bounds = observation.window.bounds
    person.move(int(bounds.x + 340), int(bounds.y + 155))
    if pressed:
        person.click()
        wait_until(app.clicks)
    app.paint((300, 140, 80, 30), 0x3080E0)
    app.clear()
    (assert_click_is_refused if pressed else assert_click_arrives)(client, app, observation)


def test_a_request_can_make_the_whole_window_count(client, app):
    observation = client.observe(app)
    app.label(*CORNER, "12:01")
    result = client.act(observation, actions.click(*POINT), guard_whole_window=True)
    assert_refused(result, pb.REASON_CONTENT_CHANGED)
    assert b'"guardWholeWindow":true' in result.receipt.payload
    both = {"guard_whole_window": True, "allow_content_change": True}
    error = rpc_error(client.act, observation, actions.click(*POINT), **both)
    assert error.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert app.events() == []


@pytest.mark.parametrize("press", [actions.click(*POINT), actions.type_text("y")])
@pytest.mark.parametrize(
    "lead", [[], [actions.move(*POINT)], [actions.wait(0.01)], [actions.key_down("shift")]]
)
def test_a_change_above_refuses_whatever_leads_up_to_the_press(client, app, lead, press):
    app.label(20, 40, "10 to Alice")
    observation = client.observe(app)
    app.label(20, 40, "90 to Alice")
    result = assert_refused(client.act(observation, *lead, press), pb.REASON_CONTENT_CHANGED)
    assert app.events("button_press", "key_press", "motion") == []
    assert [area.y // 20 for area in result.changed_areas] == [2]
    assert_completed(client.act(result.observation, *lead, press, refresh={"skip": True}))


def test_a_change_during_a_leading_wait_stops_the_press(client, app):
    steps = actions.move(*POINT), actions.wait(3), actions.click(*POINT)
    running = client.start_act(client.observe(app), *steps)
    wait_until(lambda: app.events("motion"))
    app.label(20, 40, "90 to Mallory")
    result = running.result().result
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_CONTENT_CHANGED)
    assert app.clicks() == []


def test_a_change_while_it_waits_for_the_person_refuses(desktop, client, person):
    with PlainApp(desktop, known=False) as app, Events(client) as events:
        person.take_seat()
        observation = client.observe(app)
        person.press("Shift_L")
        running = client.start_act(observation, actions.click(*POINT), delivery=pb.DELIVERY_AUTO)
        events.next("action_started")
        app.label(20, 40, "90 to Mallory")
        person.release("Shift_L")
        assert_refused(running.result().result, pb.REASON_CONTENT_CHANGED)
        assert app.clicks() == []
        person.assert_seat_given_back()


def test_keys_for_a_menu_that_has_closed_are_refused(client, app):
    popup = app.open_popup((400, 300, 100, 100), colour=0xFFFFFF)
    observation = client.observe(app)
    popup.close()
    assert_refused(client.act(observation, actions.key("Enter")), pb.REASON_CONTENT_CHANGED)
    assert app.events("key_press") == []


def test_a_change_where_a_drag_ends_in_another_window_refuses(desktop, client, app):
    with PlainApp(desktop, "Folders", rect=(900, 100, 400, 300)) as other:
        drop = client.observe(other)
        other.label(20, 90, "Trash")
        drag = actions.drag(POINT, (100, 100), drop_observation_id=drop.id)
        result = client.act(client.observe(app), drag, delivery=pb.DELIVERY_FOREGROUND)
        assert "drop_observation_id" in assert_refused(result, pb.REASON_CONTENT_CHANGED).message
        assert app.events("button_press") == []


@pytest.mark.parametrize("width", [1, 2, 3])
def test_a_caret_that_blinked_passes(client, app, width):
    observation = client.observe(app)
    app.paint((190, 120, width, 18), 0x000000)
    assert_click_arrives(client, app, observation)


def test_a_caret_that_has_moved_stops_keys_and_no_click(client, app):
    def show_caret(x, colour):
        app.paint((x, 120, 1, 18), colour)
        client.wait_for(app, window_quiet=actions.duration(0.15))

    show_caret(190, 0x000000)
    show_caret(190, 0xFFFFFF)
    observation = client.observe(app)
    show_caret(250, 0x000000)
    show_caret(250, 0xFFFFFF)
    assert_refused(client.act(observation, actions.type_text("y")), pb.REASON_CONTENT_CHANGED)
    assert app.events("key_press") == []
    observation = client.observe(app)
    show_caret(190, 0x000000)
    assert_click_arrives(client, app, observation)


def test_a_caret_does_not_hide_a_changed_label_beside_it(client, app):
    app.label(180, 143, "10")
    observation = client.observe(app)
    app.label(180, 143, "70")
    app.paint((193, 141, 1, 16), 0x000000)
    assert_click_is_refused(client, app, observation)


def test_an_area_that_was_animating_at_the_windows_first_observation_passes(client, app):
    app.animate(AROUND_POINT)
    app.await_frames(20)
    observation = client.observe(app)
    app.await_frames(5)
    assert picture(client.observe(app)).getpixel(POINT) != picture(observation).getpixel(POINT)
    assert_click_arrives(client, app, observation)


def test_an_animation_does_not_hide_a_changed_label_beside_it(client, app):
    app.animate((130, 135, 20, 30))
    app.label(200, 143, "10")
    app.await_frames(20)
    observation = client.observe(app)
    app.label(200, 143, "70")
    assert_click_is_refused(client, app, observation)


def test_an_area_that_began_to_animate_after_the_observation_refuses(client, app):
    observation = client.observe(app)
    app.animate(AROUND_POINT)
    app.await_frames(20)
    assert_click_is_refused(client, app, observation)
