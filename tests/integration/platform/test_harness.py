"""Other tests rest on the harness noticing things, so it must be seen to notice them."""

import pytest
from Xlib import X

from harness import Desktop, Person, PlainApp, wait_until


@pytest.fixture(
    scope="module",
    params=[{}, {"window_manager": "xfwm4"}, {"window_manager": None}, {"xorg": True}],
    ids=["openbox", "xfwm4", "bare", "xorg"],
)
def desktop(request):
    with Desktop(**request.param) as desktop:
        yield desktop


def test_the_person_types_into_their_own_window_alone(app, person):
    person.type("Hello, World!\n")
    with person.working():
        wait_until(lambda: "fox" in person.typed)
    assert person.text().startswith("Hello, World!\nthe quick brown fox")
    person.assert_undisturbed()
    assert app.events("key_press", "button_press") == []


def test_the_person_notices_a_moved_pointer_and_a_borrowed_focus(desktop, app, person):
    desktop.x.screen().root.warp_pointer(900, 900)
    for window in (app.id, person.window.id):
        window = desktop.x.create_resource_object("window", window)
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
    desktop.x.sync()
    assert person.disturbances() >= {"pointer", "focus"}


def test_the_plain_app_is_where_it_says_and_records_where_the_pointer_went(desktop):
    with Person(desktop, rect=(1000, 100, 300, 300)) as person, PlainApp(desktop) as app:
        assert app.bounds() == (100, 100, 640, 480)
        app.move(200, 150)
        app.resize(400, 300)
        popup = app.open_popup((10, 20, 50, 60))
        assert popup.bounds() == (210, 170, 50, 60)
        person.move(500, 400)
        last = app.events("motion")[-1]
        assert (last.window, last.x, last.y) == (app.id, 300, 250)
