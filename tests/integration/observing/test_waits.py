"""WaitFor and its three answers. test_settle.py has what counts as a change of pixels."""

import signal

import pytest

from harness import Person, actions, apps, assert_completed, pb, rpc_error
from harness.elements import find, observe_tree
from harness.waiting import PATIENCE

pytestmark = pytest.mark.unguarded

MET, NOT_MET, CANNOT_TELL = pb.WAIT_ANSWER_MET, pb.WAIT_ANSWER_NOT_MET, pb.WAIT_ANSWER_CANNOT_TELL
OK = {"role": "button", "name": "OK"}


def start_wait(client, window, **condition):
    """The future of a wait, once its condition has been seen not to hold."""
    timeout = actions.duration(PATIENCE)
    waiting = client.start(
        "WaitFor", window={"id": window.id}, condition=condition, timeout=timeout
    )
    assert client.wait_for(window, 0.2, **condition).answer != MET
    assert not waiting.done()
    return waiting


@pytest.fixture
def probe(desktop, client):
    with apps.Probe(desktop, "gtk3") as probe, Person(desktop):
        observe_tree(client, probe, "button", "OK")
        yield probe


@pytest.mark.parametrize("toolkit", apps.WITH_ELEMENTS)
def test_a_wait_ends_when_an_element_or_a_text_comes_or_goes(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as probe, Person(desktop):
        observe_tree(client, probe, "button", "OK")
        for command, condition, found in [
            ("insert", {"element_appears": {"role": "button", "name": "dele"}}, "Delete"),
            ("rename", {"text_appears": "ERASE"}, "Erase"),
            ("remove", {"element_disappears": {"name": "Erase"}}, ""),
        ]:
            waiting = start_wait(client, probe, **condition)
            probe.command(command)
            assert (waiting.result().answer, waiting.result().element.name) == (MET, found)


def test_a_complete_tree_decides_each_condition_either_way(client, probe):
    for kind, there, absent in [
        ("text", "volume", "treble"),
        ("text", probe.title, "Probe 0"),
        ("element", OK, {"role": "checkbox", "name": "OK"}),
        ("element", {"role": "slider", "value": "50"}, {"role": "slider", "value": "55"}),
        ("element", {"name": "Locked", "states": ["disabled"]}, OK | {"states": ["disabled"]}),
    ]:
        answers = [
            client.wait_for(probe, 0, **{f"{kind}_{way}": what}).answer
            for what in (there, absent)
            for way in ("appears", "disappears")
        ]
        assert answers == [MET, NOT_MET, NOT_MET, MET], there


def test_a_state_that_no_element_can_have_is_an_error(client, app):
    error = rpc_error(client.wait_for, app, element_disappears={"states": ["enabled"]})
    assert "disabled" in error.details()


def test_a_password_cannot_be_guessed_by_waiting(client, probe):
    seen = observe_tree(client, probe)
    assert_completed(client.act(seen, actions.set_value(find(seen, name="Password"), "hunter2")))
    probe.wait_for("change", name="Password", value="hunter2")
    assert client.wait_for(probe, 0, text_appears="hunter").answer == NOT_MET


def test_without_a_tree_only_the_title_tells(client, app):
    for condition in ({"text_appears": "Done"}, {"element_disappears": OK}):
        reply = client.wait_for(app, 0.1, **condition)
        assert reply.answer == CANNOT_TELL
        assert reply.message
    waiting = start_wait(client, app, text_appears="Done")
    app.retitle("All done")
    assert waiting.result().answer == MET


def test_a_stopped_app_cannot_tell_until_it_wakes(client, probe):
    probe.process.send_signal(signal.SIGSTOP)
    assert client.wait_for(probe, 0, element_disappears=OK).answer == CANNOT_TELL
    waiting = start_wait(client, probe, element_appears=OK)
    probe.process.send_signal(signal.SIGCONT)
    assert waiting.result().answer == MET


def test_a_wait_ends_when_the_pixels_change_and_when_they_come_to_rest(client, app, person):
    seen = client.observe(app)
    waiting = start_wait(client, app, window_changes={"since_observation_id": seen.id})
    app.animate((10, 10, 80, 80))
    assert waiting.result().answer == MET

    waiting = start_wait(client, app, window_quiet=actions.duration(2))
    app.stop_animating()
    assert waiting.result().answer == MET


@pytest.mark.parametrize("how", ["close", "unmap"])
def test_a_dialog_that_closes_takes_its_text_with_it(client, app, how):
    dialog = app.open_dialog("Saving")
    waiting = start_wait(client, dialog, text_disappears="Saving")
    getattr(dialog, how)()
    assert waiting.result().answer == MET
    assert client.wait_for(dialog, text_disappears="Saving").answer == MET


def test_a_window_that_is_put_away_has_not_closed(client, app):
    app.retitle("Saving")
    gone = start_wait(client, app, text_disappears="Saving")
    saved = start_wait(client, app, text_appears="Saved")
    app.minimize()
    reply = client.wait_for(app, 0.2, text_disappears="Saving")
    assert (reply.answer, "restore it" in reply.message) == (CANNOT_TELL, True)
    assert not gone.done()

    app.map()
    app.retitle("Saved")
    assert saved.result().answer == MET
    never = start_wait(client, app, text_appears="Never")
    app.close()
    assert (gone.result().answer, never.result().answer) == (MET, NOT_MET)
