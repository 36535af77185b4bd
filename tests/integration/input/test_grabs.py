"""Apps that grab the pointer, each in one of the ways that toolkits have."""

import os
import signal

import pytest

from harness import Person, actions, assert_completed, pb, wait_until

# The X server's first master pointer.
PERSONS_POINTER = 2


@pytest.fixture
def menu(client, app, person):
    """Open, under the person's window, with the app taken for the agent's."""
    popup = app.open_popup((100, 100, 200, 100))
    assert_completed(client.act(client.observe(app), actions.move(5, 5)))
    return popup


def click(client, app):
    """Returns what the result says of the person's devices."""
    result = assert_completed(client.act(client.observe(app), actions.click(5, 5)))
    app.events()
    return [(each.kind, each.repaired) for each in result.disturbances]


def colour_at(person, popup):
    x, y, _, _ = popup.bounds()
    return person.sees(x + 5, y + 5)


def test_a_grab_of_the_apps_own_pointer_never_reaches_the_person(client, app, menu, person):
    menu.grab_pointer()
    assert click(client, app) == []
    assert person.has_devices()
    assert colour_at(person, menu) == Person.COLOUR
    person.assert_undisturbed()


def test_a_menus_grab_of_the_persons_pointer_is_ended_and_reported(client, app, menu, person):
    app.on_click("grab_pointer", window=menu.id, device=PERSONS_POINTER)
    assert click(client, app) == [(pb.DISTURBANCE_KIND_POINTER_GRABBED, True)]
    assert person.has_devices()
    assert client.observe(app).popups


def test_a_grab_that_cannot_be_ended_is_reported_as_such(client, app, menu, person):
    app.on_click("grab_pointer", window=app.id, device=PERSONS_POINTER)
    assert click(client, app) == [(pb.DISTURBANCE_KIND_POINTER_GRABBED, False)]
    assert not person.has_devices()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_an_app_has_its_menu_and_the_persons_pointer_back_after_the_input_service_ends(
    server, app, menu, person, how
):
    assert colour_at(person, menu) == Person.COLOUR
    ended = server.pids()["input"]
    os.kill(ended, how)
    wait_until(lambda: colour_at(person, menu) != Person.COLOUR, "the menu to be on top")
    wait_until(lambda: server.pids().get("input", ended) != ended, "a new input service")
    menu.grab_pointer()
    assert not person.has_devices()
    server.restart()
