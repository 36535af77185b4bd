"""Keys stop when their place changes, follow it where that is meant, and are read back."""

import itertools
import json
import signal
import sys

import pytest

from harness import FIXTURES, Person, apps, assert_completed, assert_refused, pb, wait_until
from harness import actions as do
from harness.elements import centre, find, find_all, observe_tree
from harness.pages import PageServer
from harness.processes import signal_group

pytestmark = pytest.mark.unguarded

# The page's scenes strike at the 24th character, in the middle of a word.
TEXT = "a sentence that is interrupted and goes on\n"


def assert_stopped(result, reason=pb.REASON_FOCUS_CHANGED):
    """Returns the count of the step that was cut short."""
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, reason), result
    return result.steps[-1].sent_count


class Page:
    """moving_focus.html in a browser."""

    def __init__(self, desktop, client, browser):
        self.client, self.browser = client, browser
        self._numbers = itertools.count()
        self._record = desktop.folder / f"{browser}-record"
        self._record.touch()
        self.server = PageServer(self._record)
        url = f"{self.server.url}/moving_focus.html"
        self.app = apps.browser(desktop, browser, url, "Moving focus")
        wait_until(lambda: self._events("ready"), "the page")

    def _events(self, kind):
        events = map(json.loads, self._record.read_bytes().split(b"\n")[:-1])
        return [event for event in events if event["kind"] == kind]

    def command(self, name):
        number = str(next(self._numbers))
        self.server.send(f"{name} {number}")
        return wait_until(lambda: [e for e in self._events("done") if e["number"] == number])[0]

    def show(self, scene):
        """Returns an observation, once the scene's first field has the focus."""
        self._record.write_bytes(b"")
        mark = f"Scene {self.command(scene)['number']}"
        seen = observe_tree(self.client, self.app, "button", mark)
        self.act(seen, do.click(*centre(find(seen, name="First"))))
        return wait_until(
            lambda: (now := self.observe()).focus.name == "First" and now, "the focus"
        )

    def observe(self):
        return self.client.observe(self.app, pb.OBSERVE_MODE_ACCESSIBILITY)

    def act(self, seen, *steps):
        return self.client.act(seen, *steps, allow_content_change=True)

    def type_into(self, name, text):
        seen = self.observe()
        return self.act(seen, do.click(*centre(find(seen, name=name))), do.type_text(text))

    def dismiss(self):
        seen = observe_tree(self.client, self.app, "button", "Cancel")

        def is_gone():
            now = self.observe()
            if cancel := find_all(now, "button", "Cancel"):
                self.act(now, do.click(*centre(cancel[0])))
            return not cancel

        assert find_all(seen, "button", "OK")
        wait_until(is_gone, "the question to go")

    def values(self):
        return self.command("report")["values"]

    def pressed(self):
        self.command("report")
        return [event["name"] for event in self._events("press")]


@pytest.fixture(
    scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.long)]
)
def page(request, desktop, server):
    client = server.client()
    page = Page(desktop, client, request.param)
    with page.app, Person(desktop) as page.person:
        yield page
    page.server.close()
    client.close()


@pytest.mark.parametrize("scene", ["button", "field"])
def test_text_stops_where_a_page_moves_the_focus(page, scene):
    count = assert_stopped(page.act(page.show(scene), do.type_text(TEXT)))
    assert page.values()["First"] == TEXT[:count] == TEXT[:24]
    assert " " not in page.values().get("Second", "")
    assert page.pressed() == []


def test_a_later_enter_does_not_press_the_button_that_took_the_focus(page):
    result = page.act(page.show("button"), do.type_text(TEXT[:24]), do.key("Enter"))
    assert (assert_stopped(result), len(result.steps)) == (24, 1)
    assert page.pressed() == []


def test_text_does_not_answer_a_question_that_it_raises(page):
    count = assert_stopped(page.act(page.show("confirm"), do.type_text(TEXT)))
    page.dismiss()
    assert page.pressed() == []
    # The rest of the word was sent, and the page may take it once it goes on.
    assert 24 <= count <= TEXT.index(" and")
    assert page.values()["First"] in (TEXT[:24], TEXT[:count])


def test_keys_are_refused_under_a_question_that_came_after_the_observation(page):
    seen = page.show("plain")
    page.server.send("ask 0")
    observe_tree(page.client, page.app, "button", "Cancel")
    result = page.act(seen, do.type_text("Ada\n"))
    page.dismiss()
    assert_refused(result, pb.REASON_FOCUS_CHANGED)
    assert (page.pressed(), page.values()["First"]) == ([], "")


@pytest.mark.parametrize("mode", [pb.OBSERVE_MODE_FOCUS, pb.OBSERVE_MODE_ACCESSIBILITY])
def test_keys_are_refused_if_the_app_was_too_busy_to_name_its_focus(page, mode):
    client = page.client
    page.act(seen := page.show("code"), do.click(*centre(find(seen, name="1"))))
    client.wait_for(page.app, window_quiet=do.duration(0.3))
    signal_group(page.app.process, signal.SIGSTOP)
    try:
        seen = client.observe(page.app, mode)
    finally:
        signal_group(page.app.process, signal.SIGCONT)
    assert not seen.HasField("focus")
    page.command("advance")
    wait_until(lambda: page.observe().focus.name == "2", "the next box")
    result = client.act(seen, do.type_text("7"), allow_content_change=False)
    assert_refused(result, pb.REASON_FOCUS_CHANGED)
    assert "7" not in page.values().values()
    assert_completed(page.act(result.observation, do.type_text("7")))
    assert page.values()["2"] == "7"


def test_keys_are_refused_on_another_tab(desktop, page):
    seen = page.show("plain")
    page.person.pick(page.app.id)
    desktop.run("xdotool", "key", "ctrl+t")
    wait_until(lambda: not find_all(page.observe(), name="First"), "the new tab")
    result = page.act(seen, do.type_text("secret"))
    desktop.run("xdotool", "key", "ctrl+w")
    observe_tree(page.client, page.app, name="First")
    page.person.take_seat()
    assert_refused(result, pb.REASON_FOCUS_CHANGED)


def test_text_does_not_follow_enter_into_a_pages_dialog(page):
    assert assert_stopped(page.act(page.show("dialog"), do.type_text("one\ntwo"))) == 4
    assert page.values() == {"First": "one", "Reason": ""}


def test_text_follows_its_tabs_through_a_form(page):
    result = page.act(page.show("plain"), do.type_text("Ada L\tLondon\t \t\n"))
    assert not assert_completed(result).steps[0].focus_unchecked
    wait_until(lambda: page.pressed() == ["Agree", "Send"], "both presses")
    assert (page.values()["First"], page.values()["Second"]) == ("Ada L", "London")


def test_a_code_goes_through_boxes_that_advance_by_themselves(page):
    page.show("code")
    assert_completed(page.type_into("1", "402217"))
    assert "".join(page.values()[str(box)] for box in range(1, 7)) == "402217"


def test_text_goes_on_under_a_list_of_suggestions(page):
    assert_completed(
        page.act(page.show("suggestions"), do.type_text("New York City"), do.key("End"))
    )
    assert page.values()["First"] == "New York City"


def test_text_waits_for_the_field_that_a_click_brings_up(page):
    page.show("late")
    result = assert_completed(page.type_into("Search", "two words"))
    assert result.steps[1].evidence == pb.EVIDENCE_VERIFIED
    assert (page.values()["Query"], page.pressed()) == ("two words", ["Search"])


def test_text_that_reads_back_lost_or_converted_is_not_called_complete(page):
    page.show("odd")
    held = {"Deaf": "", "Short": "niha", "Converting": "你hao"}
    for name in held:
        assert assert_stopped(page.type_into(name, "nihao\n"), pb.REASON_NOT_APPLIED) == 5
    assert held.items() <= page.values().items()


def test_a_paste_that_the_field_rejects_is_not_called_complete(page):
    seen = page.show("odd")
    result = page.act(seen, do.click(*centre(find(seen, name="Deaf"))), do.paste("nihao"))
    assert_stopped(result, pb.REASON_NOT_APPLIED)
    assert page.values()["Deaf"] == ""


def test_a_field_that_may_not_show_what_was_typed_is_neither_failed_nor_verified(page):
    page.show("odd")
    for name in "Mask", "Password", "Chat", "Editor", "Rich":
        result = page.type_into(name, "ab12 cd" + "\n" * (name == "Chat"))
        assert assert_completed(result).steps[1].evidence != pb.EVIDENCE_VERIFIED, name
    assert (page.values()["Mask"], page.values()["Password"]) == ("AB-12 CD", "ab12 cd")


def test_a_rich_editor_that_takes_nothing_is_not_called_complete(page):
    page.show("locked")
    assert_stopped(page.type_into("Locked", "hello"), pb.REASON_NOT_APPLIED)


def test_enter_does_not_accept_a_selected_completion(page):
    assert_completed(page.act(page.show("completing"), do.type_text("second\n")))
    assert page.values()["First"] == "second"


# Only Firefox shows them as a menu.
@pytest.mark.long
@pytest.mark.parametrize("page", ["firefox"], indirect=True)
def test_a_fields_suggestions_do_not_stand_in_the_way_of_a_click(page):
    page.show("list")
    assert_completed(page.type_into("City", "New"))
    seen = wait_until(lambda: (now := page.observe()).popups and now, "the suggestions")
    assert_completed(page.act(seen, do.click(find(seen, name="Second")), do.type_text("next")))
    assert page.values()["Second"] == "next"


def test_text_goes_to_the_address_bar_though_the_pages_field_claims_the_focus(page):
    result = page.act(page.show("plain"), do.key("ctrl+l"), do.type_text("about:blank"))
    focus = page.observe().focus
    page.act(page.observe(), do.key("Escape"), do.key("Escape"))
    assert assert_completed(result).steps[1].evidence == pb.EVIDENCE_VERIFIED
    assert "address" in focus.name.lower()
    assert page.values()["First"] == ""


def start(desktop, toolkit, *arguments):
    command = [sys.executable, FIXTURES / f"interrupting_{toolkit}.py", "Interrupting", *arguments]
    return apps.App(desktop, command, "Interrupting")


def last(app, name):
    lines = [line for line in app.output().splitlines() if line.startswith(f"{name}=")]
    return lines[-1].removeprefix(f"{name}=") if lines else ""


@pytest.mark.parametrize("kind", ["grabbing", "plain"])
def test_text_stops_at_a_dialog_of_an_app_without_a_tree(desktop, client, kind):
    with start(desktop, "tk", 10, kind) as app:
        result = client.act(client.observe(app), do.click(20, 10), do.type_text(TEXT))
        count = assert_stopped(result)
        # A word may be on its way before the dialog shows.
        assert 10 <= count <= TEXT.index(" interrupted")
        assert last(app, "text") in (TEXT[:10], TEXT[:count])
        assert result.steps[1].focus_unchecked
        assert "pressed" not in app.output()


def test_text_stops_at_a_dialog_that_is_not_modal(desktop, client):
    with start(desktop, "gtk3", "editor") as app, Person(desktop):
        result = client.act(client.observe(app), do.click(20, 20), do.type_text("a dialog opens"))
        assert last(app, "text") == "a dialog opens"[: assert_stopped(result)] == "a dialog"


def test_text_waits_for_a_search_bar(desktop, client):
    with start(desktop, "gtk3", "editor") as app, Person(desktop):
        assert_completed(client.act(client.observe(app), do.key("ctrl+f"), do.type_text("needle")))
        assert (last(app, "entry"), last(app, "text")) == ("needle", "")


def test_a_path_waits_for_the_file_choosers_field(desktop, client):
    with start(desktop, "gtk3", "chooser") as app, Person(desktop):
        result = client.act(client.observe(app), do.key("ctrl+l"), do.type_text("/no/such/file"))
        assert assert_completed(result).steps[1].evidence == pb.EVIDENCE_VERIFIED
        assert last(app, "entry") == "/no/such/file"


def test_text_stops_when_the_person_clicks_into_another_field(desktop, client):
    text = "abcdefg " * 2000
    with apps.Probe(desktop, "gtk3") as probe:
        seen = observe_tree(client, probe, "textbox", "Notes")
        x, y = centre(find(seen, "textbox", "Name"))
        call = client.start_act(seen, do.click(find(seen, "textbox", "Notes")), do.type_text(text))
        wait_until(lambda: probe.value("Notes"), "the first letters")
        origin = seen.frame.bounds
        desktop.run("xdotool", "mousemove", int(origin.x + x), int(origin.y + y), "click", 1)
        result = call.result().result
        # The click itself may be noticed before the move of the focus.
        assert result.reason in (pb.REASON_FOCUS_CHANGED, pb.REASON_PERSON_ACTIVE)
        assert probe.value("Notes") == text[: assert_stopped(result, result.reason)]
        assert len(probe.value("Name") or "") <= len("abcdefg ")
