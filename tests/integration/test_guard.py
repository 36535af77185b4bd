"""A click goes through only if what lies around its point is as it was observed."""

import pytest

from harness import actions, assert_completed, assert_refused, pb, picture

POINT = (200, 150)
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


def test_a_change_elsewhere_and_a_repaint_of_the_same_pixels_pass(client, app):
    app.label(180, 143, "Pay 100")
    observation = client.observe(app)
    app.label(180, 143, "Pay 100")
    app.label(180, 200, "12:01")
    app.open_popup((400, 300, 100, 100))
    assert_click_arrives(client, app, observation)


@pytest.mark.parametrize("width", [1, 2, 3])
def test_a_caret_that_blinked_passes(client, app, width):
    observation = client.observe(app)
    app.paint((190, 120, width, 18), 0x000000)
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
