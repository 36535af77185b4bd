"""The person and the agent around one app: dialogs, menus, the devices and the clipboard."""

import contextlib
import sys

import pytest

from harness import FIXTURES, actions, apps, assert_completed, assert_refused, pb, wait_until
from harness.elements import find, observe_tree
from harness.wayland import WaylandPad, WaylandPerson

pytestmark = pytest.mark.unguarded

WIDGETS = ("gtk3", "gtk4", "qt")
SELECT_AND_COPY = actions.key("ctrl+a"), actions.key("ctrl+c")


def click_button(client, app, name, **fields):
    seen = observe_tree(client, app, "button", name)
    return assert_completed(client.act(seen, actions.click(find(seen, "button", name), **fields)))


def do(client, app, *steps):
    return assert_completed(client.act(client.observe(app), *steps))


def await_keyboard(desktop, app):
    """A window is listed before the compositor has given it the person's keyboard."""
    wait_until(lambda: desktop.press("a") or app.text(), "their keyboard")
    desktop.press("z")
    wait_until(lambda: app.text().endswith("z"), "their last key")
    app.clear()


def question(client):
    return wait_until(
        lambda: client.windows({"title": "Question"}, include_hidden=True), "the dialog"
    )[0]


@pytest.mark.parametrize("toolkit", WIDGETS)
def test_a_dialog_is_withheld_until_the_person_comes_to_its_app(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as app, WaylandPerson(desktop) as person:
        with person.working():
            click_button(client, app, "Ask")
            dialog = question(client)
            assert (dialog.withheld, dialog.modal, dialog.owner_id) == (True, True, app.id)
            refusal = client.act(client.observe(app), actions.click(50, 100))
            assert_refused(refusal, pb.REASON_BLOCKED_BY_DIALOG)
        person.assert_undisturbed()

        person.leave()
        wait_until(lambda: not question(client).withheld, "the dialog to be shown")
        wait_until(
            lambda: desktop.press(" ") or app.events("dialog")[-1].open is False, "their answer"
        )


@pytest.mark.parametrize("toolkit", WIDGETS)
def test_a_menu_that_the_agent_left_open_is_there_for_the_person(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as app, WaylandPerson(desktop) as person:
        with person.working():
            click_button(client, app, "Context", button=pb.BUTTON_RIGHT)
            wait_until(lambda: client.observe(app).popups, "the menu")
        person.assert_undisturbed()
        person.leave()
        wait_until(lambda: desktop.press("escape") or not client.observe(app).popups, "it to close")
        assert app.process.poll() is None, app.output()


@pytest.mark.parametrize("toolkit", [*apps.WITH_ELEMENTS])
def test_the_person_types_on_with_their_own_keys_after_the_agent(desktop, client, toolkit):
    many = "".join(map(chr, range(0x4E00, 0x4E00 + 120))) + "😀é"
    with apps.Probe(desktop, toolkit) as app:
        with WaylandPerson(desktop):
            observe_tree(client, app, "textbox", "Name")
            do(client, app, actions.type_text(many), actions.key_down("shift"))
            app.wait_for("change", name="Name", value=many)
        # Their keyboard comes to the app as their window closes.
        wait_until(lambda: desktop.press("end") or desktop.press("1") or app.value("Name") != many)
        desktop.type("23")
        wait_until(lambda: app.value("Name").removeprefix(many).lstrip("1") == "23", "their keys")


def test_a_key_of_the_persons_ends_the_batch_at_the_very_character(desktop, client):
    with WaylandPad(desktop) as app:
        await_keyboard(desktop, app)
        running = client.start_act(
            client.observe(app), actions.button_down(9, 9), actions.type_text("é" * 50_000)
        )
        wait_until(app.text, "the first of the text")
        desktop.press("x")
        result = running.result().result
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_PERSON_ACTIVE)
        wait_until(lambda: "x" in app.text(), "their key")
        assert app.text() == "é" * result.steps[-1].sent_count + "x"
        kinds = [event.kind for event in app.events()]
        assert kinds.index("button_release") < len(kinds) - 1 - kinds[::-1].index("key_press")


def test_a_button_that_the_person_has_let_up_between_two_batches_is_not_released_again(
    desktop, client
):
    with WaylandPad(desktop) as app:
        held = do(client, app, actions.button_down(9, 9)).observation
        wait_until(lambda: desktop.press("x") or app.events("button_release"), "their key")
        assert_refused(client.act(held, actions.button_up()), pb.REASON_PERSON_ACTIVE)
        do(client, app, actions.click(99, 9))
        assert len(app.events("button_release")) == 2


def test_a_batch_is_refused_while_the_person_is_at_work_in_its_app(desktop, client):
    with WaylandPad(desktop) as app:
        await_keyboard(desktop, app)
        desktop.devices.key(42, True)
        try:
            wait_until(lambda: app.events("key_press"), "their key")
            refusal = client.act(client.observe(app), actions.click(9, 9))
        finally:
            desktop.devices.key(42, False)
        assert_refused(refusal, pb.REASON_PERSON_ACTIVE)
        assert app.clicks() == []
        do(client, app, actions.click(9, 9))
        assert app.clicks() == [(9, 9, 1)]


def test_the_persons_pointer_passing_over_does_not_spoil_a_drag_and_drop(desktop, client):
    with WaylandPad(desktop) as app:
        running = client.start_act(client.observe(app), actions.drag((100, 150), (500, 150)))
        width, height = desktop.size
        for step in range(10_000):
            if running.done():
                break
            desktop.devices.move(width // 2 + step % 50, height // 2)
        assert_completed(running.result().result)
        app.wait_for("drag_end")
        assert [event.text for event in app.events("drop")] == ["cargo"]


def test_a_drag_that_ends_on_no_target_drops_nothing(desktop, client):
    with WaylandPad(desktop) as app, WaylandPerson(desktop):
        do(client, app, actions.drag((100, 150), (100, 50)))
        app.wait_for("drag_end")
        do(client, app, actions.click(7, 8))
        assert (app.events("drop"), app.clicks()) == ([], [(7, 8, 1)])


@pytest.mark.parametrize("toolkit", apps.WITH_ELEMENTS)
def test_the_agents_clipboard_is_its_own_and_reaches_its_other_apps(desktop, server, toolkit):
    client, rival = server.client(f"first in {toolkit}"), server.client(f"rival in {toolkit}")
    with (
        apps.Probe(desktop, toolkit) as app,
        apps.Probe(desktop, "gtk3") as other,
        WaylandPerson(desktop) as person,
    ):
        person.type("secret")
        person.copy()
        observe_tree(client, app, "textbox", "Name")
        do(client, app, actions.key("ctrl+v"), actions.type_text("öwn"), *SELECT_AND_COPY)
        wait_until(lambda: client.call("ReadClipboard").text == "öwn", "the copy")
        do(client, app, actions.key("End"), actions.key("ctrl+v"))
        app.wait_for("change", name="Name", value="öwnöwn")
        do(rival, app, actions.key("ctrl+v"), actions.type_text("!"))
        app.wait_for("change", name="Name", value="öwnöwn!")
        do(client, other, actions.key("ctrl+v"))
        assert_completed(client.act_without_lease(actions.write_clipboard("+written")))
        do(client, other, actions.key("ctrl+v"))
        other.wait_for("change", name="Name", value="öwn+written")
        assert not rival.call("ReadClipboard").text
        person.assert_pastes("secret")


@pytest.mark.parametrize("toolkit", apps.WITH_ELEMENTS)
def test_what_the_person_copied_in_the_same_app_is_neither_pasted_nor_lost(
    desktop, server, toolkit
):
    client = server.client(f"second in {toolkit}")
    with apps.Probe(desktop, toolkit) as app:
        observe_tree(client, app, "textbox", "Name")
        wait_until(lambda: desktop.press("1") or app.value("Name"), "their keyboard")
        desktop.press("ctrl+a")
        desktop.type("theirs")
        app.wait_for("change", name="Name", value="theirs")
        for chord in ("ctrl+a", "ctrl+c", "end", "2"):
            desktop.press(chord)
        app.wait_for("change", name="Name", value="theirs2")

        with WaylandPerson(desktop) as person:
            do(client, app, actions.key("ctrl+v"), actions.type_text("ours"), *SELECT_AND_COPY)
            app.wait_for("change", name="Name", value="theirs2ours")
            wait_until(lambda: client.call("ReadClipboard").text == "theirs2ours", "the copy")
            do(client, app, actions.key("End"))
            person.assert_pastes("theirs")
        wait_until(lambda: desktop.press("3") or app.value("Name").endswith("3"), "their keyboard")
        desktop.press("ctrl+v")
        with contextlib.suppress(TimeoutError):
            wait_until(lambda: app.value("Name").endswith("3theirs"), timeout=15)
        assert app.value("Name").endswith("3theirs")


def test_a_text_is_read_back_in_a_window_that_draws_before_it_takes_the_focus(desktop, client):
    command = [sys.executable, FIXTURES / "restless_gtk3.py"]
    with apps.App(desktop, command, "Restless two"), WaylandPerson(desktop):
        windows = wait_until(lambda: len(both := client.windows()) == 2 and list(both), "both")
        observe_tree(client, windows[0], "textbox", "")
        fields = {"allow_content_change": True, "refresh": {"skip": True}}
        typed = [
            client.act(client.observe(window), actions.type_text("a"), **fields)
            for window in windows * 20
        ]
        evidence = [assert_completed(result).steps[0].evidence for result in typed]
        assert evidence == [pb.EVIDENCE_VERIFIED] * len(typed)
