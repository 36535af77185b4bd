"""Batches that go on in the dialogs that they open, and results that show where they ended."""

import pytest

from harness import (
    FIXTURES,
    Person,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    picture,
    wait_until,
)
from harness.elements import centre, find, observe_tree

NAME = {"role": "textbox", "name": "Name"}
FOLLOWING = {"follow": True, "allow_content_change": True, "refresh": {}}


def press(name):
    return actions.click({"role": "button", "name": name})


@pytest.fixture
def slow(desktop, client):
    command = ["/usr/bin/python3", FIXTURES / "slow_dialogs.py"]
    with apps.App(desktop, command, "Slow dialogs") as app, Person(desktop):
        observe_tree(client, app, name="Erase")
        app.record = lambda: [
            line
            for line in app.output().splitlines()
            if line.startswith(("main", "dialog", "erased"))
        ]
        yield app


def test_a_late_dialog_is_filled_in_though_its_owner_has_the_same_controls(client, slow):
    steps = press("Edit"), actions.set_value(NAME, "Ada"), press("OK"), actions.set_value(NAME, "B")
    result = assert_completed(client.act_in(slow, *steps))
    assert slow.record() == ["dialog 2 Ada", "main B"]
    assert [look.window.id == slow.id for look in result.looks] == [True, False, False, True]


@pytest.mark.parametrize("answer", ["OK", "Think"])
def test_a_result_shows_the_dialog_that_opens_and_never_one_that_is_closing(client, slow, answer):
    seen = observe_tree(client, slow)
    opened = assert_completed(
        client.act(seen, actions.click(find(seen, "button", "Edit…")), **FOLLOWING)
    )
    assert opened.observation.window.title == "Edit"
    applied = client.act(
        opened.observation, actions.click(find(opened.observation, "button", "Apply")), **FOLLOWING
    )
    assert applied.observation.window.title == "Edit"
    point = centre(find(applied.observation, "button", answer))
    closed = assert_completed(client.act(applied.observation, actions.click(*point), **FOLLOWING))
    assert closed.observation.window.id == slow.id
    assert_completed(client.act(closed.observation, press("OK")))
    wait_until(lambda: "main OK" in slow.record())


def test_a_request_that_does_not_ask_to_follow_stays_with_its_window(client, slow):
    seen = observe_tree(client, slow)
    result = assert_completed(client.act(seen, actions.click(find(seen, "button", "Erase"))))
    assert result.observation.window.id == slow.id
    (box,) = result.opened_windows
    assert box.hidden_reason == pb.HIDDEN_REASON_TOO_SMALL
    assert client.observe({"title": "Slow dialogs"}).blocked_by.id == box.id


@pytest.mark.parametrize(
    "keys", [actions.key("Enter"), actions.type_text("a b\n")], ids=["enter", "text"]
)
def test_keys_never_answer_a_question_that_nobody_has_seen(client, slow, keys):
    result = client.act_in(slow, press("Erase"), keys)
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_FOCUS_CHANGED)
    assert result.observation.window.title == "Sure"

    blocked = assert_refused(client.act_in(slow, press("Yes")), pb.REASON_BLOCKED_BY_DIALOG)
    assert slow.record() == []
    assert_completed(client.act(blocked.observation, press("Yes")))
    assert slow.record() == ["erased"]


@pytest.mark.parametrize(
    ("between", "reason"),
    [
        (actions.wait_for(text_disappears="Fade"), pb.REASON_NOT_MET),
        (actions.wait_for(window_quiet={"nanos": 10**8}), pb.REASON_FOCUS_CHANGED),
    ],
    ids=["covered-text", "quiet"],
)
def test_a_wait_for_something_else_does_not_make_a_question_seen(client, slow, between, reason):
    steps = press("Erase"), between, actions.key("Enter")
    assert client.act_in(slow, *steps, step_timeout={"seconds": 2}).reason == reason
    assert slow.record() == []


def test_naming_an_app_does_not_make_its_dialog_seen(client, slow):
    assert_completed(client.act_in(slow, press("Edit")))
    by_app = {"pid": slow.process.pid}
    assert_refused(client.act_in(by_app, actions.key("Enter")), pb.REASON_FOCUS_CHANGED)
    assert slow.record() == []


def test_steps_meant_for_a_dialog_that_has_closed_do_not_go_to_its_owner(client, slow):
    dialog = assert_completed(client.act_in(slow, press("Edit"))).observation
    desktop_window = slow.desktop.x.create_resource_object("window", dialog.window.id)
    desktop_window.unmap()
    wait_until(lambda: dialog.window.id not in slow.desktop.root_property("_NET_CLIENT_LIST"))
    assert_refused(client.act(dialog, press("OK")), pb.REASON_WINDOW_GONE)
    assert slow.record() == []


def test_a_wait_for_a_window_is_not_met_by_the_one_at_hand(client, slow):
    another = actions.wait_for(window_appears={})
    assert_completed(
        client.act_in(slow, press("Edit"), press("More"), another, actions.key("Enter"))
    )
    assert slow.record() == ["dialog 3 ", "erased"]


def test_text_after_a_pause_goes_to_the_dialog_that_came_during_it(client, slow):
    steps = (
        press("Search"),
        actions.wait_for(text_appears="Search"),
        actions.wait(2),
        actions.type_text("Ada\n"),
    )
    assert_completed(client.act_in(slow, *steps))
    assert slow.record() == ["dialog finds Ada"]


def test_enter_after_a_value_goes_to_its_field(client, slow):
    result = client.act_in(slow, actions.set_value(NAME, "B"), actions.key("Enter"), press("OK"))
    assert len(assert_completed(result).steps) == 3
    assert slow.record() == ["main B", "main entered", "main OK"]


def test_a_path_that_the_chooser_complains_of_is_not_applied(desktop, client):
    with apps.focuswriter(desktop) as editor, Person(desktop):
        observe_tree(client, editor)
        steps = actions.select_menu("File", "Open"), actions.choose_file(f"{desktop.home}/none.txt")
        result = client.act_in(editor, *steps)
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_NOT_APPLIED)


def test_keys_go_on_in_a_field_or_in_a_dialog_that_was_waited_for(client, slow):
    sure = actions.wait_for(window_appears={"title": "Sure"})
    steps = (
        press("Edit"),
        actions.type_text("Ada"),
        press("OK"),
        press("Erase"),
        sure,
        actions.key("Enter"),
    )
    assert assert_completed(client.act_in(slow, *steps)).observation.window.id == slow.id
    assert slow.record() == ["dialog 2 Ada", "erased"]


def test_nothing_is_typed_into_a_dialog_that_is_no_chooser(client, slow):
    result = client.act_in(
        slow, actions.choose_file("/etc/hosts", {"name": "Edit"}), step_timeout={"seconds": 2}
    )
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_NOT_MET)
    assert find(result.observation, "textbox").value == ""


def test_a_wait_for_a_window_gives_its_observation(client, slow):
    waiting = client.start(
        "WaitFor", condition={"window_appears": {"title": "Sure"}}, timeout={"seconds": 60}
    )
    assert_completed(client.act_in(slow, press("Erase")))
    box = waiting.result().observation
    assert find(box, "button", "Yes")
    assert not client.wait_for(slow, text_appears="Erase").HasField("observation")
    assert_completed(client.act(box, press("Yes")))
    never = client.call("WaitFor", condition={"window_appears": {"title": "Sure"}}, timeout={})
    assert never.answer == pb.WAIT_ANSWER_NOT_MET


def test_a_result_shows_the_end_of_a_fade(client, slow):
    def shade():
        image = picture(assert_completed(client.act_in(slow, press("Fade"))).observation)
        return image.getpixel((image.width // 2, image.height - 20))

    # A machine that starves the app makes a pause in the fade that looks like its end.
    assert (0, 0, 0) in (shade() for _ in range(5))


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_menu_dialog_and_owner_are_one_call(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as probe, Person(desktop):
        observe_tree(client, probe, name="OK")
        steps = (
            actions.select_menu("File", "Save As"),
            press("Close"),
            actions.set_value(NAME, "Ada"),
        )
        assert assert_completed(client.act_in(probe, *steps)).observation.window.id == probe.id
        assert [event.open for event in probe.events("dialog")] == [True, False]
        probe.wait_for("change", name="Name", value="Ada")


def test_a_modifier_stays_down_from_one_locator_to_the_next(desktop, client):
    with apps.Probe(desktop, "gtk3") as probe, Person(desktop):
        pad = actions.click({"name": "Pad"})
        assert_completed(
            client.act_in(probe, actions.key_down("ctrl"), pad, pad, actions.key_up("ctrl"), pad)
        )
        wait_until(lambda: len(probe.events("click")) == 3)
        assert [event.modifiers for event in probe.events("click")] == [["ctrl"], ["ctrl"], []]
