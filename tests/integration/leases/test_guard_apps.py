"""The guard in whole apps, with a person at work in them, and where only the tree can tell."""

import pytest

from harness import Person, actions, apps, assert_completed, assert_refused, pb, thunar, wait_until
from harness.elements import centre, find, find_all, observe_tree
from harness.paths import FIXTURES

CHANGED = pb.REASON_CONTENT_CHANGED


def rest(client, window):
    client.wait_for(window, window_quiet=actions.duration(0.6))


@pytest.fixture
def person(desktop):
    with Person(desktop, (1500, 800, 420, 280)) as person:
        yield person


class Customers(apps.Probe):
    def _url(self):
        return super()._url().replace("probe.html", "customers.html")


class TestPage:
    @pytest.fixture(
        scope="class", params=["chromium", pytest.param("firefox", marks=pytest.mark.long)]
    )
    def browser(self, request, desktop, server):
        with Customers(desktop, request.param) as page:
            yield page

    @pytest.fixture
    def page(self, client, browser):
        browser.command("reset")
        browser.clear()
        client.wait_for(browser, text_disappears="someone else")
        client.wait_for(browser, text_disappears="customer-30")
        rest(client, browser)
        return browser

    @staticmethod
    def look(client, page, row):
        """The tree, and the button Delete of a row."""
        seen = observe_tree(client, page, "button", "Pay")
        return seen, find_all(seen, "button", "Delete")[row]

    @pytest.mark.parametrize("change", ["shift", "scroll"])
    @pytest.mark.parametrize("by_element", [False, True])
    def test_a_row_that_shows_another_record_refuses(self, client, page, change, by_element):
        seen, button = self.look(client, page, 2)
        page.command(change)
        rest(client, page)
        click = actions.click(button) if by_element else actions.click(*centre(button))
        assert_refused(client.act(seen, click), CHANGED)

    def test_a_change_in_the_next_row_is_only_reported(self, client, page):
        seen, button = self.look(client, page, 2)
        page.command("rename_next")
        rest(client, page)
        assert assert_completed(client.act(seen, actions.click(button))).changed_areas
        page.wait_for("press", name="customer-2")

    def test_a_row_out_of_view_is_judged_by_the_tree(self, client, page):
        seen, button = self.look(client, page, 20)
        page.command("rename_far")
        client.wait_for(page, text_appears="someone else")
        fresh = assert_refused(client.act(seen, actions.click(button)), CHANGED).observation
        assert_completed(client.act(fresh, actions.click(button)))
        assert [press.name for press in page.wait_for("press")] == ["someone else"]

    def test_an_amount_out_of_view_in_the_same_form_refuses(self, client, page):
        seen, _ = self.look(client, page, 0)
        page.command("raise")
        client.wait_for(page, text_appears="9,910")
        assert_refused(client.act(seen, actions.click(find(seen, "button", "Pay"))), CHANGED)

    def test_after_its_own_scroll_a_batch_keeps_its_element_but_not_its_point(self, client, page):
        seen, button = self.look(client, page, 3)
        lead = actions.scroll(*centre(button), dy=1), actions.wait(1)
        result = client.act(seen, *lead, actions.click(*centre(button)))
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, CHANGED)
        page.command("reset")
        rest(client, page)
        seen, button = self.look(client, page, 3)
        assert_completed(client.act(seen, *lead, actions.click(button)))
        assert [press.name for press in page.wait_for("press")] == ["customer-3"]

    @pytest.mark.parametrize("mode", [pb.OBSERVE_MODE_PIXELS, pb.OBSERVE_MODE_ACCESSIBILITY])
    def test_a_list_that_races_is_no_spinner(self, client, page, mode):
        _, button = self.look(client, page, 2)
        page.command("race")
        page.wait_for("raced")
        seen = client.observe(page, mode)
        page.clear()
        wait_until(lambda: len(page.events("raced")) > 1)
        assert_refused(client.act(seen, actions.click(*centre(button))), CHANGED)

    @pytest.mark.parametrize("changes_too", [False, True])
    def test_what_a_hover_reveals_passes_but_hides_no_change(
        self, client, page, person, changes_too
    ):
        person.pick(page.id)
        person.move(1900, 1060)
        rest(client, page)
        tree, _ = self.look(client, page, 0)
        seen = client.observe(page)
        if changes_too:
            page.command("raise_due")
            rest(client, page)
        x, y = centre(find(tree, "link", "Invoice"))
        person.move(int(seen.window.bounds.x + x + 200), int(seen.window.bounds.y + y))
        client.wait_for(page, text_appears="Archive")
        rest(client, page)
        result = client.act(seen, actions.click(*centre(find(tree, "button", "Pay"))))
        person.move(1900, 1060)
        if changes_too:
            assert_refused(result, CHANGED)
        else:
            assert assert_completed(result).changed_areas
            page.wait_for("press")

    @pytest.mark.parametrize("fades", [True, False])
    def test_a_note_on_the_action_before_may_fade_but_not_vanish(self, client, page, fades):
        seen, _ = self.look(client, page, 0)
        pay = actions.click(*centre(find(seen, "button", "Pay")))
        save = actions.click(*centre(find(seen, "button", "Save")))
        noted = assert_completed(client.act(seen, save)).observation
        rest(client, page)
        page.command("fade" if fades else "hide")
        if fades:
            page.wait_for("faded")
        rest(client, page)
        if fades:
            assert_completed(client.act(noted, pay))
        else:
            assert_refused(client.act(noted, pay), CHANGED)


def test_a_terminal_that_keeps_printing_takes_an_interrupt_and_no_other_key(desktop, client):
    stopped = desktop.folder / "stopped"
    script = f"trap 'touch {stopped}' INT; while :; do date +%N; sleep 0.1; done"
    with apps.xterm(desktop, "sh", "-c", script) as terminal:

        def act_later(step):
            seen = client.observe(terminal)
            client.wait_for(terminal, window_changes={"since_observation_id": seen.id})
            return client.act(seen, step, refresh={"skip": True})

        for _ in range(3):
            assert_refused(act_later(actions.key("Enter")), CHANGED)
        assert_completed(act_later(actions.key("ctrl+c")))
        wait_until(stopped.exists)


def test_a_terminal_takes_no_answer_to_a_question_that_has_changed(desktop, client, person):
    go, answer = desktop.folder / "go", desktop.folder / "answer"
    script = f"""mkfifo {go}; yes '' | head -40; printf 'Remove 1 file? '; read x < {go}
        printf '\\rRemove 7 files? '; read line; echo "$line" > {answer}; sleep 600"""
    with apps.xterm(desktop, "sh", "-c", script) as terminal:
        wait_until(go.exists)
        rest(client, terminal)
        seen = client.observe(terminal)
        go.write_text("\n")
        client.wait_for(terminal, window_changes={"since_observation_id": seen.id})
        rest(client, terminal)
        fresh = assert_refused(client.act(seen, actions.type_text("y\n")), CHANGED).observation
        # Its caret is hollow now, and was filled.
        person.take_seat()
        rest(client, terminal)
        assert_completed(client.act(fresh, actions.type_text("n\n")))
        assert wait_until(lambda: answer.exists() and answer.read_text()) == "n\n"


def test_an_editor_takes_no_key_after_the_person_has_selected_its_text(desktop, client, person):
    note = desktop.folder / "note.txt"
    note.write_text("Keep all of this\n")
    with apps.mousepad(desktop, note) as editor:
        person.pick(editor.id)
        observe_tree(client, editor, "textbox")
        rest(client, editor)
        seen = client.observe(editor)
        person.press("Control_L")
        person.tap("a")
        person.release("Control_L")
        client.wait_for(editor, window_changes={"since_observation_id": seen.id})
        rest(client, editor)
        assert_refused(client.act(seen, actions.type_text("x")), CHANGED)


def test_a_file_manager_takes_no_click_after_its_files_have_moved_up(desktop, client):
    folder = desktop.home / "Papers"
    folder.mkdir()
    for name in ("b.txt", "c.txt"):
        (folder / name).write_text("text")
    with apps.App(desktop, ["thunar", folder], "Papers") as window:
        point = thunar.icon(client, window.id, 2, 1)
        rest(client, window)
        seen = client.observe(window, pb.OBSERVE_MODE_PIXELS)
        (folder / "a.txt").write_text("text")
        thunar.wait_for_status(client, window.id, "3 files")
        rest(client, window)
        fresh = assert_refused(client.act(seen, actions.click(*point)), CHANGED).observation
        assert_completed(client.act(fresh, actions.click(*point)))
        thunar.wait_for_status(client, window.id, "b.txt")


def test_a_sheet_takes_no_key_after_the_person_has_gone_to_another_cell(desktop, client, person):
    sheet = desktop.folder / "prices.fods"
    sheet.write_bytes((FIXTURES / "prices.fods").read_bytes())
    with apps.calc(desktop, sheet) as calc:
        person.pick(calc.id)
        observe_tree(client, calc, name="A1")
        client.wait_for(calc, window_quiet=actions.duration(2))
        seen = client.observe(calc)
        person.tap("Down")
        client.wait_for(calc, window_changes={"since_observation_id": seen.id})
        rest(client, calc)
        result = client.act(seen, actions.key("Delete"))
        assert result.outcome == pb.OUTCOME_REFUSED
        assert result.reason in (CHANGED, pb.REASON_FOCUS_CHANGED)
        assert_completed(client.act(result.observation, actions.key("Down")))
