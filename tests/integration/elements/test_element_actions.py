"""Actions on elements in each toolkit, covered, judged by the app's own record."""

import pytest

from harness import Person, apps, assert_completed, assert_refused, pb, picture, wait_until
from harness import actions as do
from harness.elements import find, find_all, observe_tree

pytestmark = pytest.mark.unguarded

DESKTOP_TOOLKITS = ("gtk3", "gtk4", "qt")


class Bench:
    """A probe under a person's window. The tests of one toolkit share it."""

    def __init__(self, probe, person, client):
        self.probe, self.person, self.client = probe, person, client

    def observe(self, role="button", name="Ask"):
        return observe_tree(self.client, self.probe, role, name)

    def attempt(self, role, name, action, *arguments, **fields):
        seen = self.observe(role, name)
        return self.client.act(seen, action(find(seen, role, name), *arguments, **fields))

    def do(self, *arguments, **fields):
        """Returns the step."""
        return assert_completed(self.attempt(*arguments, **fields)).steps[0]

    def dropdown(self):
        """Qt names it by its choice."""
        seen = self.observe()
        return seen, find_all(seen, "combobox")[-1]

    def pressed(self):
        """Presses OK as a barrier, and returns what was pressed or picked before."""
        self.do("button", "OK", do.click)
        self.probe.wait_for("press", name="OK")
        return [event.name for event in self.probe.events("press", "menu")][:-1]

    def answer_question(self):
        self.probe.wait_for("dialog", open=True)
        window = self.probe
        if self.probe.toolkit not in apps.BROWSERS:
            [window] = wait_until(lambda: self.probe.desktop.find_windows("Question"))
        seen = observe_tree(self.client, window, None, "Question")
        dialog = find(seen, None, "Question")
        [close] = [e for e in find_all(seen, "button", "Close") if inside(seen, e, dialog)]
        assert_completed(self.client.act(seen, do.click(close)))
        self.probe.wait_for("dialog", open=False)


def inside(observation, element, container):
    parents = {each.id: each.parent_id for each in observation.elements}
    current = element.id
    while current and current != container.id:
        current = parents[current]
    return bool(current)


@pytest.fixture(scope="module", params=apps.WITH_ELEMENTS)
def shared(request, desktop, server):
    with apps.Probe(desktop, request.param) as probe, Person(desktop) as person:
        bench = Bench(probe, person, server.client())
        # A busy Firefox may tell of actions later than of bounds.
        wait_until(lambda: find(bench.observe(), "button", "OK").actions, "the button's actions")
        yield bench


@pytest.fixture
def bench(shared):
    shared.person.take_seat()
    shared.probe.clear()
    return shared


def test_keys_are_refused_once_an_inactive_gtk_4_window_has_moved_its_focus(desktop, client):
    """GTK 4.18 names the focus of the active window only, so there its ring must tell."""
    with apps.Probe(desktop, "gtk4") as probe, Person(desktop) as person:
        Bench(probe, person, client).do("textbox", "Name", do.click)
        client.wait_for(probe, window_quiet=do.duration(0.4))
        seen = client.observe(probe)
        probe.command("refocus")
        wait_until(lambda: picture(client.observe(probe)) != picture(seen), "the new ring")
        client.wait_for(probe, window_quiet=do.duration(0.4))
        result = client.act(seen, do.type_text("x"), allow_content_change=False)
        assert_refused(result, pb.REASON_CONTENT_CHANGED)


def test_a_click_presses_a_button_once_and_names_it(bench):
    step = bench.do("button", "OK", do.click)
    assert (step.element.role, step.element.name) == ("button", "OK")
    assert (step.route == "accessibility") == (bench.probe.toolkit in apps.BROWSERS)
    bench.probe.wait_for("press", name="OK")
    bench.do("button", "Context", do.click)
    bench.probe.wait_for("press", name="Context")
    assert [event.name for event in bench.probe.events("press")] == ["OK", "Context"]
    bench.person.assert_undisturbed()


def test_a_named_action_runs_and_an_unknown_one_lists_those_there_are(bench):
    [name] = find(bench.observe(), "button", "Context").actions
    refusal = bench.attempt("button", "Context", do.perform, "explode")
    assert name in assert_refused(refusal, pb.REASON_ACTION_UNAVAILABLE).message
    bench.do("button", "Context", do.perform, name)
    bench.probe.wait_for("press", name="Context")


def test_pointer_actions_land_in_the_middle_of_an_element(bench):
    bench.do(None, "Pad", do.click, count=2)
    [event] = bench.probe.wait_for("double_click")
    assert (event.x, event.y) == pytest.approx((200, 80), abs=2)
    bench.do(None, "Pad", do.scroll, dy=2)
    assert bench.probe.wait_for("wheel")[0].dy > 0
    bench.person.assert_undisturbed()


def test_text_is_set_inserted_and_replaced_by_characters(bench):
    for action, arguments, fields, text in [
        (do.set_value, ["old"], {}, "old"),
        (do.set_value, ["a😀bé"], {}, "a😀bé"),
        (do.insert_text, ["Ü😀"], {"offset": 2}, "a😀Ü😀bé"),
        (do.select_text, [], {"start": 1, "end": 4}, "a😀Ü😀bé"),
        (do.insert_text, ["x"], {}, "axbé"),
        (do.set_value, [""], {}, ""),
    ]:
        step = bench.do("textbox", "Name", action, *arguments, **fields)
        wait_until(lambda text=text: bench.probe.value("Name") == text, f"the text {text}")
        assert (step.evidence, step.element.value) == (pb.EVIDENCE_VERIFIED, text), action
    bench.person.assert_undisturbed()


def test_lines_go_into_a_text_area(bench):
    step = bench.do("textbox", "Notes", do.set_value, "one\ntwo")
    bench.probe.wait_for("change", name="Notes", value="one\ntwo")
    assert step.evidence == pb.EVIDENCE_VERIFIED
    bench.person.assert_undisturbed()


def test_a_password_is_set_and_never_shown(bench):
    result = assert_completed(bench.attempt("textbox", "Password", do.set_value, "hunter2"))
    bench.probe.wait_for("change", name="Password", value="hunter2")
    raw = observe_tree(bench.client, bench.probe, tree={"raw": True})
    assert b"hunter2" not in result.SerializeToString() + raw.SerializeToString()
    field = find(raw, "textbox", "Password")
    assert (field.value, "password" in field.states) == ("••••••••", True)
    # Chromium would cover the page with an offer to save it.
    bench.do("textbox", "Password", do.set_value, "")


def test_a_checkbox_is_toggled_only_when_it_differs(bench):
    for value in ("true", "true", "false"):
        step = bench.do("checkbox", "Agree", do.set_value, value)
        assert step.evidence == pb.EVIDENCE_VERIFIED
    bench.probe.wait_for("change", name="Agree", value=False)
    assert [event.value for event in bench.probe.events("change")] == [True, False]
    bench.person.assert_undisturbed()


def test_a_slider_is_set_and_stepped(bench):
    step = find(bench.observe(), "slider", "Volume").range.step or 1
    bench.do("slider", "Volume", do.set_value, "70")
    bench.do("slider", "Volume", do.increment)
    assert bench.do("slider", "Volume", do.decrement).evidence == pb.EVIDENCE_VERIFIED
    wait_until(lambda: len(bench.probe.events("change")) == 3, "three changes")
    assert [event.value for event in bench.probe.events("change")] == [70, 70 + step, 70]
    bench.person.assert_undisturbed()


def test_a_dropdown_takes_an_option_by_its_name(bench):
    seen, dropdown = bench.dropdown()
    result = assert_completed(bench.client.act(seen, do.set_value(dropdown, "blue")))
    assert [event.value for event in bench.probe.wait_for("change", name="Colour")] == ["Blue"]
    assert result.steps[0].evidence == pb.EVIDENCE_VERIFIED
    assert not bench.person.disturbances() - {"focus"}


def test_an_option_far_down_a_long_dropdown_is_reached(bench):
    seen, dropdown = bench.dropdown()
    assert_completed(bench.client.act(seen, do.set_value(dropdown, "Grey 70")))
    assert [event.value for event in bench.probe.wait_for("change", name="Colour")] == ["Grey 70"]


def test_what_an_element_cannot_do_is_refused_and_changes_nothing(bench):
    for role, name, action, *arguments in [
        ("button", "Locked", do.click),
        ("button", "OK", do.set_value, "1"),
        ("button", "OK", do.increment),
        ("slider", "Volume", do.set_value, "101"),
        ("checkbox", "Agree", do.set_value, "maybe"),
        ("textbox", "Name", do.set_value, "two\nlines"),
        ("textbox", "Name", lambda field: do.insert_text(field, "x", offset=999)),
    ]:
        result = bench.attempt(role, name, action, *arguments)
        assert result.reason == pb.REASON_ACTION_UNAVAILABLE, (name, arguments)
        assert result.outcome == pb.OUTCOME_REFUSED
    assert (bench.pressed(), bench.probe.events("change")) == ([], [])


def test_a_menu_path_is_followed_or_a_distant_button_is_scrolled_to(bench):
    if bench.probe.toolkit in apps.BROWSERS:
        assert "offscreen" in find(bench.observe(), "button", "Far").states
        bench.do("button", "Far", do.click, modifiers=["shift"])
        bench.probe.wait_for("press", name="Far")
        bench.probe.reload()
        bench.do(None, "Pad", do.move)
        return
    for path in (["File", "Quit"], ["File", "Print"]):
        result = bench.client.act(bench.observe(), do.select_menu(*path))
        assert result.reason == pb.REASON_ACTION_UNAVAILABLE
    result = bench.client.act(bench.observe(), do.select_menu("file", "Recent", "First"))
    assert assert_completed(result).steps[0].element.name == "First"
    assert [event.name for event in bench.probe.wait_for("menu")] == ["First"]


def test_an_open_context_menu_is_in_the_tree_and_takes_a_path(bench):
    item = "Select All" if bench.probe.toolkit in apps.BROWSERS else "Copy"
    if bench.probe.toolkit in apps.BROWSERS:
        bench.do("textbox", "Name", do.set_value, "some text")
        bench.do("textbox", "Name", do.show_context_menu)
    else:
        bench.do("button", "Context", do.show_context_menu)
    seen = bench.observe("menu", None)
    assert seen.popups
    assert_completed(bench.client.act(seen, do.select_menu(item)))
    wait_until(lambda: not bench.observe().popups, "the menu to close")
    if bench.probe.toolkit in apps.BROWSERS:
        bench.do("textbox", "Name", do.insert_text, "x")
        bench.probe.wait_for("change", name="Name", value="x")
    else:
        bench.probe.wait_for("menu", name="Copy")


def test_an_app_that_runs_a_dialog_inside_the_action_goes_on_answering(bench):
    bench.do("button", "Ask", do.click)
    bench.answer_question()
    if bench.probe.toolkit in DESKTOP_TOOLKITS:
        bench.probe.clear()
        assert_completed(bench.client.act(bench.observe(), do.select_menu("File", "Save As")))
        bench.answer_question()


def test_keys_are_refused_once_the_app_has_moved_its_focus(bench):
    probe, client = bench.probe, bench.client
    bench.do("textbox", "Name", do.click)
    if probe.toolkit == "gtk4":
        bench.person.pick(probe.id)
    seen = wait_until(lambda: (now := client.observe(probe)).focus.name == "Name" and now, "focus")
    probe.command("refocus")
    wait_until(lambda: client.observe(probe).focus.name == "Password", "the new focus")
    assert_refused(client.act(seen, do.type_text("x")), pb.REASON_FOCUS_CHANGED)


def test_an_action_follows_its_element_and_is_refused_when_that_is_another_or_gone(bench):
    probe, client = bench.probe, bench.client
    seen = bench.observe()
    probe.command("insert")
    bench.observe("button", "Delete")
    click = do.click(find(seen, "button", "OK"), modifiers=["shift"])
    assert_completed(client.act(seen, click, allow_content_change=True))
    probe.wait_for("press", name="OK")

    seen = bench.observe()
    probe.command("rename")
    renamed = bench.observe("button", "Erase")
    assert_refused(client.act(seen, do.click(find(seen, "button", "OK"))), pb.REASON_ELEMENT_STALE)

    probe.command("remove")
    wait_until(lambda: not find_all(bench.observe(), "button", "Erase"), "the button to go")
    result = client.act(renamed, do.click(find(renamed, "button", "Erase")))
    assert_refused(result, pb.REASON_ELEMENT_STALE)
    assert [event.name for event in probe.events("press")] == ["OK"]
