"""An action's new observation waits for the window to answer, and no longer."""

from harness import actions, assert_completed, pb, picture

PATCH = (300, 200, 60, 40)
IN_PATCH = (310, 210)


def click(client, observation):
    return assert_completed(client.act(observation, actions.click(50, 50)))


def test_the_new_image_shows_each_clicks_effect_however_often_it_is_repeated(client, app):
    observation = client.observe(app)
    for level in range(10, 130, 10):
        app.on_click("paint", window=app.id, rect=PATCH, colour=level)
        observation = click(client, observation).observation
        assert picture(observation).getpixel(IN_PATCH) == (0, 0, level)


def test_a_menu_that_a_click_opens_is_in_the_new_image(client, app):
    x, y, _, _ = app.bounds()
    menu = {"kind": "popup_menu", "owner": app.id, "override_redirect": True, "colour": 0xFFFF00}
    app.on_click("open_window", rect=(x + PATCH[0], y + PATCH[1], *PATCH[2:]), **menu)
    observation = click(client, client.observe(app)).observation
    assert picture(observation).getpixel(IN_PATCH) == (255, 255, 0)


def test_a_window_that_never_stands_still_still_gives_a_new_image(client, app):
    app.on_click("animate", window=app.id, rect=PATCH, colours=list(range(200)), period=0.005)
    observation = click(client, client.observe(app)).observation
    assert picture(observation).getpixel(IN_PATCH)[:2] == (0, 0)


def test_a_blinking_caret_and_repaints_of_the_same_pixels_are_quiet(client, app):
    app.blink_caret(100, 100, period=0.05)
    app.ask("animate", window=app.id, rect=PATCH, colours=[0x0000FF], period=0.01)
    app.await_frames(2)
    assert client.wait_for(app, window_quiet=actions.duration(0.4)).answer == pb.WAIT_ANSWER_MET
    assert client.wait_for(app, 0.4, window_changes={}).answer == pb.WAIT_ANSWER_NOT_MET


def test_an_animation_is_not_quiet(client, app):
    app.animate(PATCH)
    app.await_frames(10)
    answer = client.wait_for(app, 1.5, window_quiet=actions.duration(1)).answer
    assert answer == pb.WAIT_ANSWER_NOT_MET
