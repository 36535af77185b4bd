"""The person and the agent work in one app, and their keys never cross."""

import pytest

from harness import actions, assert_completed, assert_refused, pb, wait_until
from harness.editors import Editors

pytestmark = pytest.mark.unguarded

TEXT = "AGENT" * 60


@pytest.fixture(params=["qt", "tk", "firefox", "chromium"])
def editors(request, desktop, client):
    with Editors(desktop, client, request.param) as editors:
        yield editors


def go_to(person, client, window):
    person.pick(window)
    bounds = client.observe(window).window.bounds
    person.move(int(bounds.x + bounds.width / 2), int(bounds.y + bounds.height * 0.8))
    person.click()


def begin_typing(person, client, editors):
    go_to(person, client, editors.person)
    wait_until(lambda: person.type("x") or editors.text("person"), "the person's first key")
    person.type("y")
    wait_until(lambda: editors.text("person").endswith("y"), "the person's keys so far")


def test_each_keeps_their_own_text_in_two_windows(request, client, editors, person):
    losses = []
    begin_typing(person, client, editors)
    before, person.typed = editors.text("person"), ""

    def act(*steps):
        def attempt():
            result = client.act(client.observe(editors.agent), *steps, allow_content_change=True)
            # A slow app may not name its control between two keys of the person's.
            if (result.outcome, result.reason) == (pb.OUTCOME_REFUSED, pb.REASON_PERSON_ACTIVE):
                return None
            return result

        result = wait_until(attempt, "a turn for the agent")
        # A starved Firefox drops keys that its page gets after a switch of focus, and we say so.
        if (
            request.node.callspec.params["editors"] == "firefox"
            and result.reason == pb.REASON_NOT_APPLIED
        ):
            losses.append(result)
        else:
            assert_completed(result)

    bounds = client.observe(editors.agent).window.bounds
    with person.working(interval=0.05):
        act(actions.click(bounds.width / 2, bounds.height * 0.8))
        act(actions.type_text(TEXT))
    # They leave and come back, and the agent goes on in between.
    person.pick(person.window.id)
    act(actions.type_text("!"))
    go_to(person, client, editors.person)
    act(actions.type_text("?"))
    person.type("end")

    wait_until(lambda: editors.text("person").endswith("end"), "the person's last keys")
    assert editors.text("person") == before + person.typed
    assert set(editors.text("agent")) <= set(TEXT + "!?")
    if not losses:
        wait_until(lambda: editors.text("agent").endswith("?"), "the agent's last key")
        assert editors.text("agent") == TEXT + "!?"


def test_text_that_a_key_of_the_persons_undoes_is_not_complete(desktop, client, person):
    with Editors(desktop, client, "firefox") as editors:
        begin_typing(person, client, editors)
        steps = actions.click(300, 400), actions.type_text("selected" + "text" * 4000)
        running = client.start_act(client.observe(editors.agent), *steps, allow_content_change=True)
        wait_until(lambda: len(editors.text("agent")) > 8, "the text to begin")
        person.type("z")
        result = running.result().result
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_NOT_APPLIED)


def open_menu(client, window):
    seen = client.observe(window)
    click = actions.click(30, seen.window.bounds.height * 0.8, button=pb.BUTTON_RIGHT)
    assert_completed(client.act(seen, click, allow_content_change=True))
    wait_until(lambda: client.observe(window).popups, "the menu")


@pytest.mark.parametrize("toolkit", ["qt", "gtk3", "gtk4", "firefox", "chromium"])
def test_a_menu_takes_no_keys_of_the_other_window(desktop, client, person, toolkit):
    with Editors(desktop, client, toolkit) as editors:

        def act(*steps):
            return client.act(client.observe(editors.agent), *steps, allow_content_change=True)

        # It covers the place of the agent's menu.
        desktop.x.create_resource_object("window", editors.person).configure(x=60)
        desktop.x.sync()
        wait_until(lambda: client.observe(editors.person).window.bounds.x < 100, "the move")
        begin_typing(person, client, editors)
        before = editors.text("person")

        open_menu(client, editors.agent)
        assert_completed(act(actions.key("Escape")))
        wait_until(lambda: not client.observe(editors.agent).popups, "the menu to close")
        assert_completed(act(actions.type_text("agent")))
        wait_until(lambda: editors.text("agent") == "agent", "the agent's text")

        open_menu(client, editors.agent)
        person.type("2345")
        wait_until(lambda: editors.text("person").endswith("5"), "the person's keys")
        assert (editors.text("agent"), editors.text("person")) == ("agent", before + "2345")
        assert not client.observe(editors.agent).popups


def test_no_input_goes_to_an_app_while_the_persons_menu_is_open(desktop, client, person):
    with Editors(desktop, client, "qt") as editors:
        go_to(person, client, editors.person)
        person.right_click()
        wait_until(lambda: client.observe(editors.person).popups, "the person's menu")
        result = client.act(client.observe(editors.agent), actions.type_text("a"))
        assert_refused(result, pb.REASON_PERSON_ACTIVE)
        assert client.observe(editors.person).popups


def test_text_does_not_follow_the_person_into_their_window(desktop, client, person):
    with Editors(desktop, client, "qt") as editors:
        person.take_seat()
        long_text = "AGENT\n" * 100
        running = client.start_act(client.observe(editors.agent), actions.type_text(long_text))
        wait_until(lambda: editors.text("agent"), "the text to begin", longest_pause=0.005)
        go_to(person, client, editors.person)
        person.type("mine")
        assert_completed(running.result().result)
        wait_until(
            lambda: len(editors.text("agent") + editors.text("person")) == len(long_text + "mine"),
            "all keys",
        )
        assert (editors.text("person"), editors.text("agent")) == ("mine", long_text)


def test_text_stops_when_the_person_types_in_the_same_window(desktop, client, person):
    with Editors(desktop, client, "tk") as editors:
        person.pick(editors.agent)
        running = client.start_act(client.observe(editors.agent), actions.type_text("A\n" * 20_000))
        wait_until(lambda: editors.text("agent"), "the text to begin")
        person.type("x")
        result = running.result().result
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_PERSON_ACTIVE)
        sent = result.steps[0].sent_count
        wait_until(lambda: len(editors.text("agent")) == sent + 1, "what was counted")
