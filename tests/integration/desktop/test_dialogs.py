"""Windows that a background action opens: they are reported, and the person keeps their seat."""

import pytest

from harness import Desktop, Person, actions, apps, assert_completed, assert_refused, pb, wait_until
from harness.elements import centre, find, observe_tree

pytestmark = pytest.mark.unguarded


@pytest.fixture(scope="module", params=["openbox", "xfwm4"])
def desktop(request):
    with Desktop(request.param) as desktop:
        yield desktop


def await_seat(person):
    wait_until(
        lambda: person.focus() == person.window.id == person.stacking()[-1],
        "the person to have their seat",
    )


def click_and_linger(client, seen, *point, seconds):
    """Leaves a busy machine the time to show a window before the result is made."""
    refresh = {"min_wait": actions.duration(seconds)}
    click = actions.click(*point)
    return assert_completed(client.act(seen, click, refresh=refresh, allow_content_change=True))


def test_new_windows_give_back_the_focus_and_the_persons_text_is_whole(client, app, person):
    with person.working(interval=0.002):
        for number in range(10):
            app.on_click("open_window", title=f"New {number}", rect=(900, 100, 200, 200))
            result = click_and_linger(client, client.observe(app), 5, 5, seconds=0.1)
            assert all(each.repaired for each in result.disturbances)
            await_seat(person)
    assert app.text() == ""
    assert person.disturbances() <= {"focus"}


def test_a_taken_focus_is_reported_with_the_window_that_took_it(client, app, person):
    app.on_click("open_window", title="Thief", rect=(900, 100, 200, 200))
    result = click_and_linger(client, client.observe(app), 5, 5, seconds=1)
    assert [window.title for window in result.opened_windows] == ["Thief"]
    assert person.disturbances() == {"focus"}
    reported = {each.kind: each.repaired for each in result.disturbances}
    assert reported[pb.DISTURBANCE_KIND_FOCUS_TAKEN]
    assert not click_and_linger(client, result.observation, 5, 5, seconds=0).disturbances


def test_a_person_who_clicks_on_the_target_keeps_it(desktop, client, app):
    with Person(desktop, rect=(900, 100, 400, 400)) as person:
        click_and_linger(client, client.observe(app), 5, 5, seconds=0)
        x, y, _, _ = app.bounds()
        person.move(x + 50, y + 50)
        person.click()
        wait_until(lambda: person.focus() == app.id, "the target to get the focus")
        assert not click_and_linger(client, client.observe(app), 5, 5, seconds=0.2).disturbances
        person.type("mine")
        assert (person.focus(), app.text()) == (app.id, "mine")


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_a_modal_dialog_is_reported_blocks_its_window_and_can_be_answered(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as probe, Person(desktop) as person:
        seen = observe_tree(client, probe, "button", "Ask")
        ask, ok = (centre(find(seen, "button", name)) for name in ("Ask", "OK"))
        with person.working():
            result = click_and_linger(client, seen, *ask, seconds=1.5)
            [dialog] = result.opened_windows
            assert (dialog.title, dialog.modal, dialog.owner_id) == ("Question", True, probe.id)
            assert all(each.repaired for each in result.disturbances)
            await_seat(person)

            refusal = client.act(client.observe(probe), actions.click(*ok))
            assert_refused(refusal, pb.REASON_BLOCKED_BY_DIALOG)
            assert refusal.blocked_by.id == dialog.id
            assert "Question" in refusal.message

            seen = observe_tree(client, dialog, "button", "Close")
            click_and_linger(client, seen, *centre(find(seen, "button", "Close")), seconds=0)
            probe.wait_for("dialog", open=False)
            wait_until(lambda: not desktop.find_windows("Question"), "the dialog to go")
            click_and_linger(client, client.observe(probe), *ok, seconds=0)
            probe.wait_for("press", name="OK")
        await_seat(person)
        assert [event.name for event in probe.events("press")] == ["Ask", "OK"]
        assert person.disturbances() <= {"focus"}


def test_a_tk_dialog_blocks_its_window_although_it_does_not_say_so(desktop, client):
    with apps.Probe(desktop, "tk") as probe, Person(desktop):
        origin = client.observe(probe).frame.bounds
        ask, ok = (
            (x - origin.x, y - origin.y) for x, y in (probe.centres["Ask"], probe.centres["OK"])
        )
        click_and_linger(client, client.observe(probe), *ask, seconds=0)
        [dialog] = wait_until(lambda: desktop.find_windows("Question"), "the dialog")
        refusal = client.act(client.observe(probe), actions.click(*ok))
        assert assert_refused(refusal, pb.REASON_BLOCKED_BY_DIALOG).blocked_by.id == dialog


def test_an_app_that_takes_the_focus_by_itself_leaves_the_persons_window_active(
    desktop, client, app, person
):
    """As Java does. It is the decoy's focus that moves, which misleads the window manager."""
    app.on_click("take_focus", window=app.id)
    result = click_and_linger(client, client.observe(app), 5, 5, seconds=0.5)
    assert all(each.repaired for each in result.disturbances)
    assert desktop.root_property("_NET_ACTIVE_WINDOW")[0] == person.focus() == person.window.id


@pytest.mark.long
def test_a_dialog_that_opens_long_after_the_action_gets_none_of_the_persons_keys(
    client, app, person
):
    click_and_linger(client, client.observe(app), 5, 5, seconds=17)
    with person.working(interval=0.002):
        app.open_dialog()
        await_seat(person)
    wait_until(lambda: person.text() == person.typed, "the keys that were kept for the person")
    assert app.text() == ""
    chosen = app.open_window(title="Chosen").id
    wait_until(lambda: chosen in person.stacking(), "the window to show")
    await_seat(person)
    person.pick(chosen)
    person.type("mine")
    wait_until(lambda: app.text() == "mine", "the person's text in the window that they chose")
