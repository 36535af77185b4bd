"""Pointer steps do what a real mouse's would."""

import PIL.Image
import pytest

from harness import (
    Person,
    actions,
    apps,
    assert_completed,
    assert_refused,
    elements,
    pb,
    picture,
    thunar,
    wait_until,
)
from harness.gestures import await_pad

pytestmark = pytest.mark.unguarded

ANYWAY = {"allow_content_change": True}


@pytest.mark.parametrize("toolkit", ["gtk3", "qt", "tk", "sdl"])
def test_two_clicks_on_one_spot_stay_two_and_each_lasts_a_frame(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as app, Person(desktop):
        left, top, _, _ = await_pad(client, app)
        click = actions.click(left + 50, top + 50)
        first = client.act(client.observe(app), click, refresh={"skip": True}, **ANYWAY)
        assert_completed(first)
        assert_completed(client.act(client.observe(app), click, click, **ANYWAY))
        wait_until(lambda: len(app.events("click")) == 3, "three clicks")
        assert app.events("double_click") == []


def test_a_real_button_and_wheel_are_ours_whatever_the_persons_mapping(
    desktop, client, app, person
):
    desktop.run("xmodmap", "-e", "pointer = 3 2 1 5 4")
    try:
        steps = actions.click(30, 40), actions.scroll(30, 40, dy=1)
        assert_completed(client.act(client.observe(app), *steps, delivery=pb.DELIVERY_FOREGROUND))
    finally:
        desktop.run("xmodmap", "-e", "pointer = default")
    assert app.clicks() == [(30, 40, 1), (30, 40, 5)]


@pytest.mark.parametrize("in_front", [False, True])
def test_a_rubber_band_selects_the_files_that_it_spans(desktop, client, person, in_front):
    folder = desktop.home / f"files-{in_front}"
    folder.mkdir()
    for name in "abc":
        (folder / name).touch()
    with apps.App(desktop, ["thunar", folder], folder.name) as app:
        (x, y), (last_x, _) = (thunar.icon(client, app.id, 3, index) for index in (1, 2))
        person.pick(app.id if in_front else person.window.id)
        drag = actions.drag((last_x + 30, y + 150), (x, y))
        assert_completed(client.act(client.observe(app), drag, **ANYWAY))
        thunar.wait_for_status(client, app.id, "Selection: 2 files")


@pytest.mark.long
def test_a_toolbox_click_follows_a_stroke_on_gimps_canvas(desktop, client):
    PIL.Image.new("RGB", (400, 300), apps.PAD_COLOUR).save(desktop.home / "pad.png")
    with apps.App(desktop, ["gimp", "-s", "-f", "pad.png"], "(imported)") as app, Person(desktop):

        def shows_image(*size):
            # Thumbnails beside the canvas have the same colour.
            pad = apps.find_pad(picture(client.observe(app)).crop((210, 92, 798, 718)))
            return pad and pad[2:] == pytest.approx(size, abs=3)

        wait_until(lambda: shows_image(400, 300), "the image")
        stroke = actions.drag((400, 350), (500, 400))
        # GIMP starts with the crop tool, which crops once another tool is picked.
        move_tool = actions.click(15, 66)
        assert_completed(client.act(client.observe(app), stroke, move_tool, **ANYWAY))
        wait_until(lambda: shows_image(100, 50), "the cropped image")


def test_a_refusal_lets_up_no_button_of_another_lease(desktop, client):
    with apps.Probe(desktop, "gtk3") as app, Person(desktop):
        left, top, _, _ = await_pad(client, app)
        held = client.act(client.observe(app), actions.button_down(left + 20, top + 20), **ANYWAY)
        seen = elements.observe_tree(client, app, "button", "OK")
        app.command("remove")
        gone = actions.click(elements.find(seen, "button", "OK"))
        assert_refused(client.act(seen, gone), pb.REASON_ELEMENT_STALE)
        assert_completed(client.act(held.observation, actions.button_up(left + 200, top + 90)))
        app.wait_for("drag", x=20, y=20, to_x=200, to_y=90)
        assert app.events("click") == []
