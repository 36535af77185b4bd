"""Steps that describe their elements, in pages behind a person's window."""

import contextlib
import json
import shutil

import grpc
import pytest

from harness import (
    FIXTURES,
    Person,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    rpc_error,
    wait_until,
)
from harness.pages import PageServer

AT_ONCE = {"step_timeout": {}}


def press(name, **more):
    return actions.click({"role": "button", "name": name} | more)


@pytest.fixture(scope="module", params=apps.BROWSERS)
def browser(request, desktop, server):
    with (
        contextlib.closing(PageServer(desktop.folder / "record")) as pages,
        apps.browser(desktop, request.param, f"{pages.url}/desk.html", "Front desk") as app,
    ):
        server.client().wait_for(app, text_appears="Edsger")
        app.pages = pages
        with Person(desktop):
            yield app


@pytest.fixture
def page(browser):
    browser.pages.posts.clear()
    return browser


def posted(page, count):
    wait_until(lambda: len(page.pages.posts) >= count, "the page's record")
    return sorted(body.decode() for _, body in page.pages.posts)


def test_an_element_is_found_by_its_printed_name_tooltip_container_or_index(client, page):
    grace = {"role": "listitem", "text": "Grace"}
    steps = (
        press("don't save"),
        press("Settings"),
        press("Check in", within=grace),
        press("Check in", index=-1),
    )
    result = assert_completed(client.act_in(page, *steps))
    assert posted(page, 4) == ["Check in Edsger", "Check in Grace", "Don’t Save", "Settings"]
    assert len({step.look_receipt_sha256 for step in result.steps}) == len(result.looks) == 4


def test_a_step_waits_until_its_element_shows_is_enabled_uncovered_and_still(client, page):
    names = ["Add later", "Latecomer", "Locked", "Veil", "Run", "Runner"]
    assert_completed(client.act_in(page, *map(press, names)))
    assert posted(page, 6) == sorted(name.replace("Veil", "Veil (veiled)") for name in names)


def test_no_match_or_several_send_nothing_and_list_the_candidates(client, page):
    none = assert_refused(
        client.act_in(page, press("Save"), **AT_ONCE), pb.REASON_ELEMENT_NOT_FOUND
    )
    assert 'button "Don’t Save"' in none.message
    several = assert_refused(client.act_in(page, press("Check in")), pb.REASON_ELEMENT_AMBIGUOUS)
    candidate = several.message.split(": ")[1].split()[0]
    assert_completed(
        client.act(several.observation, actions.click(candidate), allow_content_change=True)
    )
    assert posted(page, 1) == ["Check in Ada"]


def test_a_file_is_uploaded_though_another_begins_with_its_name(desktop, client, page):
    path = desktop.home / "pass port é.txt"
    path.write_text("right")
    path.with_suffix(".txt.old").write_text("wrong")
    result = client.act_in(page, actions.choose_file(path, {"role": "button", "text": "Passport"}))
    assert assert_completed(result).observation.window.id == page.id
    assert len(result.steps) == 1
    assert posted(page, 1) == ["right"]
    assert "pass port" not in result.receipt.payload.decode()


def test_a_batch_that_names_its_window_runs_once_and_verifies(server, client, page):
    first = assert_completed(client.act_in(page, press("Settings"), request_id=f"once-{page.id}"))
    server.restart()
    again = client.act_in(page, press("Settings"), request_id=first.request_id)
    assert again.receipt == first.receipt
    assert_completed(client.act_in(page, press("Check in", index=0)))
    assert posted(page, 2) == ["Check in Ada", "Settings"]
    assert server.cli("verify", "--journal").returncode == 0
    stated = json.loads(first.receipt.payload)
    assert stated["observationId"] == first.looks[0].id


def test_a_condition_that_is_not_met_ends_the_batch(client, page):
    steps = press("Settings"), actions.wait_for(text_appears="Never"), press("Run")
    result = client.act_in(page, *steps, step_timeout={"seconds": 2})
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_NOT_MET)
    assert posted(page, 1) == ["Settings"]


def test_elements_are_found_and_read_without_acting(client, page):
    tree = {"find": {"name": "Check in"}, "read": {"role": "document"}}
    seen = client.observe(page, pb.OBSERVE_MODE_ACCESSIBILITY, tree=tree)
    assert [element.role for element in seen.found] == ["button"] * 3
    assert "Please read the terms first; it’s important." in seen.element_text


@pytest.mark.parametrize(
    ("step", "fields", "message"),
    [
        (actions.click(1, 1), {}, "observe first, or use a locator"),
        (actions.click({"index": 1}), {}, "describes nothing"),
        (actions.click({"states": ["shiny"]}), {}, "unknown state"),
        (actions.choose_file("notes.txt"), {}, "is not absolute"),
        (pb.Action(drag={"locator": {"name": "A"}}), {}, "locator and to_locator"),
        (press("OK"), {"request_id": ""}, "request_id is empty"),
    ],
)
def test_a_bad_request_names_its_cure(client, app, step, fields, message):
    error = rpc_error(client.act_in, app, step, **fields)
    assert error.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert message in error.details()


def test_the_result_of_a_click_on_a_tab_shows_its_late_page(client, page):
    result = assert_completed(client.act_in(page, actions.click({"name": "Rooms"})))
    assert any("Room 7" in element.name + element.value for element in result.observation.elements)


def test_a_click_inside_a_covered_sheets_selection_selects_that_cell(desktop, client):
    def cell(name, *modifiers):
        return actions.click({"name": name}, modifiers=modifiers)

    def selected(size):
        """By the status bar: LibreOffice 25.2 leaves the Name Box out of its tree."""
        return actions.wait_for(text_appears=f"Selected: {size}")

    path = shutil.copy(FIXTURES / "prices.fods", desktop.home)
    with apps.calc(desktop, path) as sheet, Person(desktop):
        client.wait_for(sheet, text_appears="Crêpe")
        steps = cell("A1"), cell("C6", "shift"), cell("A3"), cell("B3", "shift")
        assert_completed(client.act_in(sheet, *steps, selected("1 row, 2 columns")))
        assert_completed(client.act_in(sheet, actions.wait_for(text_appears="Sum: 7.25")))

        drag = pb.Action(drag={"locator": {"name": "A3"}, "to_locator": {"name": "C5"}})
        assert_refused(client.act_in(sheet, drag), pb.REASON_ACTION_UNAVAILABLE)
        assert_completed(client.act_in(sheet, cell("E9"), drag, selected("3 rows, 3 columns")))
        assert_completed(client.act_in(sheet, actions.wait_for(text_appears="Sum: 7.25")))
