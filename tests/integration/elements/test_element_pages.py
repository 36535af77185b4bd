"""Covered and awkward controls in both browsers, judged by the page's own record."""

import json

import pytest

from harness import Person, apps, assert_completed, assert_refused, pb, wait_until
from harness import actions as do
from harness.elements import find_all, observe_tree
from harness.pages import PageServer

pytestmark = pytest.mark.unguarded


class Page:
    def __init__(self, window, record, client):
        self.window, self.client = window, client
        self._record, self._cleared = record, 0

    def observe(self):
        return observe_tree(self.client, self.window, "button", "Framed")

    def attempt(self, name, action, *arguments, then=(), **fields):
        seen = self.observe()
        element = find_all(seen, name=name)[0]
        return self.client.act(seen, action(element, *arguments, **fields), *then)

    def do(self, *arguments, **fields):
        """Returns the step."""
        return assert_completed(self.attempt(*arguments, **fields)).steps[0]

    def _events(self):
        return [json.loads(line) for line in self._record.read_bytes().split(b"\n")[:-1]]

    def take(self, kind):
        """The names and values of what was recorded since the last call. A click is the barrier."""
        self.do("Framed", do.click)
        barrier = ["click", "Framed", None]
        wait_until(lambda: barrier in self._events()[self._cleared :], "the barrier")
        events = self._events()[self._cleared :]
        self._cleared += len(events)
        return [tuple(event[1:]) for event in events if event[0] == kind and event != barrier]


@pytest.fixture(scope="module", params=apps.BROWSERS)
def shared(request, desktop, server):
    record = desktop.folder / f"record-{request.param}"
    record.touch()
    pages = PageServer(record)
    url = f"{pages.url}/fields.html"
    with apps.browser(desktop, request.param, url, "Fields") as window, Person(desktop) as person:
        yield Page(window, record, server.client()), person
    pages.close()


@pytest.fixture
def page(shared):
    page, person = shared
    person.take_seat()
    page.take("click")
    return page


def test_a_covered_element_is_refused_and_its_cover_named(page):
    for name, cover, action, arguments in [
        ("Under", "Cookies", do.click, []),
        ("Search", "Subscribe", do.set_value, ["x"]),
    ]:
        result = page.attempt(name, action, *arguments)
        assert cover in assert_refused(result, pb.REASON_ACTION_UNAVAILABLE).message
    assert page.take("click") == []


@pytest.mark.long
def test_a_cover_that_is_hidden_from_the_tree_fails_a_click_on_a_field(page):
    assert page.attempt("Veiled", do.click).outcome in (pb.OUTCOME_REFUSED, pb.OUTCOME_PARTIAL)


def test_what_lets_a_click_through_is_no_cover(page):
    page.do("Through", do.click, modifiers=["shift"])
    page.do("Half shown", do.click, modifiers=["shift"])
    page.do("Styled", do.click)
    # Firefox clicks what is drawn, and its label passes that on.
    assert [name for name, _ in page.take("click") if name] == ["Through", "Half shown", "Styled"]


@pytest.mark.parametrize(
    ("name", "action", "arguments", "value"),
    [
        ("Amount", do.set_value, ["-4.5"], "-4.5"),
        ("Amount", do.increment, [], None),
        ("Seats", do.increment, [], "1"),
        ("Seats", do.set_value, ["12"], "12"),
        ("Rooms", do.set_value, ["5"], "5"),
        ("Heat", do.decrement, [], "1"),
        ("Due", do.set_value, ["2027-03-15"], "2027-03-15"),
        ("Alarm", do.set_value, ["00:05"], "00:05"),
        ("Start", do.set_value, ["2031-12-31T14:30"], "2031-12-31T14:30"),
    ],
)
def test_numbers_dates_and_times_reach_the_page(page, shared, name, action, arguments, value):
    step = page.do(name, action, *arguments)
    assert step.evidence == pb.EVIDENCE_VERIFIED
    assert page.take("value")[-1] == (name, value or step.element.value)
    shared[1].assert_undisturbed()


@pytest.mark.long
def test_a_date_is_set_part_by_part(page):
    seen = page.observe()
    steps = [
        do.set_value(next(e for e in find_all(seen, "spinbutton") if e.name.startswith(part)), to)
        for part, to in [("Month", "1"), ("Day", "2"), ("Year", "2029"), ("Year", "2028")]
    ]
    assert_completed(page.client.act(seen, *steps))
    assert page.take("value")[-1] == ("Due", "2028-01-02")


def test_a_date_that_does_not_exist_is_refused(page):
    assert_refused(page.attempt("Due", do.set_value, "2027-02-30"), pb.REASON_ACTION_UNAVAILABLE)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("Stubborn", "new"),
        pytest.param("Short", "too long", marks=pytest.mark.long),
        pytest.param("Frozen", "true", marks=pytest.mark.long),
        pytest.param("Stuck", "3", marks=pytest.mark.long),
    ],
)
def test_a_value_that_does_not_stick_ends_the_batch(page, name, value):
    result = page.attempt(name, do.set_value, value, then=[do.wait(0.01)])
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_NOT_APPLIED)
    assert len(result.steps) == 1


@pytest.mark.long
def test_a_value_that_the_page_reformats_or_has_already_is_no_failure(page):
    for value in ("loud", "Loud", "LOUD"):
        assert page.do("Shout", do.set_value, value).element.value == "LOUD"


@pytest.mark.parametrize("name", ["Chat", "Rich"])
def test_a_line_break_sends_no_message(page, name):
    step = page.do(name, do.set_value, "one\ntwo")
    assert (step.evidence, step.sent_count) == (pb.EVIDENCE_VERIFIED, 7)
    assert page.take("send") == []


@pytest.mark.long
def test_lines_are_not_typed_where_any_enter_sends(page):
    assert page.attempt("Hasty", do.set_value, "one\ntwo").reason == pb.REASON_NOT_APPLIED
    assert page.take("send") == []


def test_read_only_is_not_disabled(page):
    seen = page.observe()
    disabled = {e.name for e in seen.elements if "disabled" in e.states}
    assert disabled & {"Pick", "Off", "Barred"} == {"Off", "Barred"}
    assert_refused(page.attempt("Pick", do.set_value, "x"), pb.REASON_ACTION_UNAVAILABLE)
    page.do("Pick", do.click)
    assert page.take("click") == [("Pick", None)]


def test_the_browsers_own_bubble_is_a_cover(page):
    page.do("Pick", do.click)
    assert_completed(page.client.act(page.client.observe(page.window), do.key("ctrl+d")))

    def bubble():
        seen = page.client.observe(page.window, pb.OBSERVE_MODE_ACCESSIBILITY)
        done = find_all(seen, "button", "Done") + find_all(seen, "button", "Save")
        return done and (seen, done[0])

    seen, done = wait_until(bubble, "the bubble")
    result = page.client.act(seen, do.click(find_all(seen, name="Corner")[0]))
    assert "covers" in assert_refused(result, pb.REASON_ACTION_UNAVAILABLE).message
    seen, done = bubble()
    assert_completed(page.client.act(seen, do.click(done)))
    wait_until(lambda: not bubble(), "the bubble to close")
    page.do("Corner", do.click)
    assert [name for name, _ in page.take("click")] == ["Pick", "Corner"]
