"""Whole tasks in real apps, each fully covered by the window that a person is working in."""

import contextlib
import shutil
from xml.etree import ElementTree

import pytest

from harness import FIXTURES, Desktop, Person, actions, apps, pb, picture, wait_until
from harness.agent import Agent
from harness.elements import find_all
from harness.order_form import fill_in_order
from harness.pages import PageServer

pytestmark = pytest.mark.unguarded

PAGE = "".join(
    f"{line}.\tÀ Noël, Zoë goûte la crème brûlée; Ñandú, Größe, Œuvre, Łódź: «{line * 7} €»\n"
    for line in range(1, 41)
)
ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}%s"
TERMINAL_RED = (205, 0, 0)


@pytest.fixture(scope="module")
def desktop():
    with Desktop(size=(1280, 900)) as desktop:
        yield desktop


@contextlib.contextmanager
def behind_a_person(client, app, **ready):
    """Gives an agent that has looked at the app, once the condition `ready` holds.

    The person must end with their text, pointer, focus and window order. They may have lost the
    focus for a moment only if a result said so, or told of a window that rose: the focus that
    goes with that is not always reported.
    """
    agent = Agent(client, app)
    agent.look(**ready)
    with Person(app.desktop) as person:
        agent.look()
        with person.working():
            yield agent
        wait_until(lambda: person.focus() == person.window.id, "the person to have the focus")
        reported = {disturbance.kind for disturbance in agent.disturbances}
        activations = {pb.DISTURBANCE_KIND_FOCUS_TAKEN, pb.DISTURBANCE_KIND_WINDOW_RAISED}
        allowed = {"focus"} if reported & activations else set()
        assert person.typed
        assert person.text() == person.typed
        assert person.disturbances() <= allowed, agent.disturbances


def wait_for_text(path, text):
    wait_until(lambda: path.exists() and text in path.read_text(), f"{text} in {path.name}")


def test_mousepad_saves_a_page_of_accented_text_under_a_new_name(desktop, client):
    path = desktop.home / "lettre d'été.txt"
    with (
        apps.mousepad(desktop) as app,
        behind_a_person(client, app, element_appears={"role": "textbox"}) as agent,
    ):
        agent.do(actions.click(agent.find("textbox")), actions.type_text(PAGE))
        dialog = agent.open_dialog(actions.select_menu("File", "Save As"))
        assert (dialog.title, dialog.owner_id) == ("Save As", app.id)

        agent.look(element_appears={"role": "button", "name": "Save"})
        agent.do(
            actions.set_value(agent.find("textbox"), str(path)),
            actions.click(agent.find("button", "Save")),
        )
        agent.turn_to(app)
        agent.wait_for(text_appears=f"{path.name} - Mousepad")

    assert path.read_bytes() == PAGE.encode()


def test_calc_saves_the_sum_of_a_column_made_from_cells_that_were_read(desktop, client):
    path = desktop.home / "prices.fods"
    shutil.copy(FIXTURES / path.name, path)
    with (
        apps.calc(desktop, path) as app,
        behind_a_person(client, app, text_appears="Crêpe") as agent,
    ):
        cells = {e.name: e.value for e in agent.seen.elements if e.role == "gridcell" and e.value}
        assert [cells[f"A{row}"] for row in (1, 2, 3)] == ["Tea", "Café", "Crêpe"]
        dozens = "".join(f"{12 * float(cells[f'B{row}']):g}\n" for row in (1, 2, 3))

        agent.do(actions.click(agent.find("gridcell", "C1")), actions.type_text(dozens))
        agent.do(actions.set_value(agent.find("gridcell", "C4"), "=SUM(C1:C3)"))
        agent.look(element_appears={"role": "gridcell", "name": "C4", "value": "177"})
        agent.do(actions.key("ctrl+s"))
        wait_for_text(path, "SUM")

    rows = ElementTree.parse(path).iter(ODF % ("table", "table-row"))
    column = [row[-1] for row in rows][:4]
    assert [cell.get(ODF % ("office", "value")) for cell in column] == ["36", "54", "87", "177"]
    assert column[3].get(ODF % ("table", "formula")) == "of:=SUM([.C1:.C3])"


@pytest.mark.parametrize("browser", apps.BROWSERS)
def test_a_browser_submits_a_form_that_was_filled_in_scrolled_and_dragged(desktop, client, browser):
    with (
        contextlib.closing(PageServer(desktop.folder / "record")) as pages,
        apps.browser(desktop, browser, f"{pages.url}/order_form.html", "Order form") as app,
        behind_a_person(client, app, text_appears="Gift wrap") as agent,
    ):
        fill_in_order(agent, pages)


def test_a_gtk4_editor_stores_a_setting_that_was_reached_through_its_menu(desktop, client):
    settings = desktop.home / ".config/glib-2.0/settings/keyfile"
    env = {"GSETTINGS_BACKEND": "keyfile", "GSK_RENDERER": "cairo"}
    with (
        apps.App(desktop, ["gnome-text-editor", "--standalone"], "Text Editor", env) as app,
        behind_a_person(client, app, element_appears={"role": "textbox"}) as agent,
    ):
        # The button and the toggle inside it have one name.
        agent.do(actions.click(next(e for e in agent.seen.elements if e.name.endswith("Menu"))))
        agent.look(element_appears={"role": "menuitem", "name": "Preferences"})
        # A newer editor draws the dialog inside its window.
        for dialog in agent.do(actions.select_menu("Preferences")).opened_windows:
            assert dialog.title == "Preferences"
            agent.turn_to(dialog)

        agent.look(element_appears={"role": "checkbox", "name": "Highlight Current Line"})
        assert agent.window is not app or agent.find("dialog", "Preferences")
        assert "offscreen" in agent.find("button", "Clear History").states
        agent.do(
            actions.set_value(agent.find("checkbox", "Highlight Current Line"), "true"),
            actions.set_value(agent.find("spinbutton"), "72"),
            actions.click(find_all(agent.seen, "button", "Close")[-1]),
        )
        wait_for_text(settings, "highlight-current-line=true")
        wait_for_text(settings, "right-margin-position=72")


def test_a_qt_editor_stores_a_setting_that_was_reached_through_its_menu(desktop, client):
    settings = desktop.home / ".config/GottCode/FocusWriter.conf"
    with (
        apps.focuswriter(desktop) as app,
        behind_a_person(client, app, element_appears={"role": "textbox"}) as agent,
    ):
        dialog = agent.open_dialog(actions.select_menu("Settings", "Preferences"))
        assert dialog.title.startswith("Preferences")

        agent.look(element_appears={"role": "button", "name": "OK"})
        formats = next(e for e in agent.seen.elements if e.value.startswith("OpenDocument Text"))
        agent.do(
            actions.click(agent.find("checkbox", "Block insertion cursor")),
            actions.set_value(formats, "Plain Text (*.txt *.text)"),
            actions.click(agent.find("button", "OK")),
        )
        wait_for_text(settings, "BlockCursor=true")
        wait_for_text(settings, "DefaultFormat=txt")


def red_part(observation):
    """The pixels of what a terminal shows on a red background, or None."""
    image = picture(observation)
    box = apps.find_colour(image, TERMINAL_RED)
    return box and image.crop(box).tobytes()


def test_xterm_runs_a_command_and_shows_its_output(desktop, client):
    on_red = r"printf '\033[41m %s \033[0m\n'"
    with apps.xterm(desktop, "sh", "-c", f"{on_red} 'Answer: 42'; read line") as model:
        expected = wait_until(lambda: red_part(client.observe(model)), "the model's text")

    with apps.xterm(desktop) as app, behind_a_person(client, app) as agent:
        assert red_part(agent.seen) is None
        agent.do(actions.type_text(f'{on_red} "$(echo Answer: $((6 * 7)) | tee answer)"\n'))
        wait_until(lambda: red_part(agent.look()) == expected, "the output in the picture")

    assert (desktop.home / "answer").read_text() == "Answer: 42\n"
