"""What observations say of real apps' elements."""

import os
import shutil
import signal

import pytest

from harness import (
    FIXTURES,
    Desktop,
    Person,
    Server,
    apps,
    assert_completed,
    assert_refused,
    pb,
    picture,
    wait_until,
)
from harness import actions as do
from harness.elements import centre, find, find_all, observe_tree, rect_of
from harness.processes import group_members

pytestmark = pytest.mark.unguarded

TREE = pb.OBSERVE_MODE_ACCESSIBILITY


@pytest.fixture(scope="module")
def desktop():
    """With a compositor, so that apps draw shadows, and room for 200%."""
    with Desktop("xfwm4", size=(1920, 1500)) as desktop:
        yield desktop


def failure(observation):
    return observation.tree_problem.failure


@pytest.mark.parametrize(
    ("toolkit", "scale", "own_title_bar"),
    [(toolkit, 2, False) for toolkit in apps.WITH_ELEMENTS]
    + [(toolkit, scale, True) for toolkit in ("gtk3", "gtk4") for scale in (1, 2)],
)
def test_bounds_are_where_the_pixels_are(desktop, client, toolkit, scale, own_title_bar):
    with apps.Probe(desktop, toolkit, scale, own_title_bar) as probe, Person(desktop):

        def drawn():
            seen = observe_tree(client, probe, None, "Pad")
            pad = apps.find_pad(picture(seen))
            placed = find(seen, None, "Pad").HasField("bounds")
            return placed and pad and pad[2:] == (400 * scale, 160 * scale) and (seen, pad)

        seen, pad = wait_until(drawn, "the pad to be drawn")
        assert rect_of(find(seen, None, "Pad")) == pytest.approx(pad, abs=scale)
        seen = observe_tree(client, probe, "button", "OK", image={"max_edge": 500})
        assert_completed(client.act(seen, do.click(*centre(find(seen, "button", "OK")))))
        probe.wait_for("press", name="OK")
        seen = observe_tree(client, probe, "button", "Context")
        assert_completed(client.act(seen, do.click(find(seen, "button", "Context"))))
        probe.wait_for("press", name="Context")


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4"])
def test_bounds_allow_for_the_border_that_an_app_draws_without_a_compositor(toolkit):
    with (
        Desktop() as desktop,
        Server(desktop) as server,
        apps.Probe(desktop, toolkit, own_title_bar=True) as probe,
    ):
        client = server.client()
        pad = wait_until(lambda: apps.find_pad(picture(client.observe(probe))), "the pad")
        assert rect_of(find(observe_tree(client, probe, None, "Pad"), name="Pad")) == pad


def test_the_tree_has_roles_values_and_states_and_the_raw_one_has_more(desktop, client):
    with apps.Probe(desktop, "gtk3") as probe:
        seen = observe_tree(client, probe, "button", "OK")
        assert [(e.role, e.name, e.value, *e.states) for e in seen.elements] == [
            ("window", probe.title, ""),
            ("menubar", "", ""),
            ("menuitem", "File", ""),
            ("generic", "Pad", ""),
            ("textbox", "Name", "", "editable"),
            ("textbox", "Password", "", "editable", "password"),
            ("textbox", "Notes", "", "editable", "multiline"),
            ("checkbox", "Agree", ""),
            ("slider", "Volume", "50"),
            ("combobox", "Colour", "Red"),
            ("button", "OK", ""),
            ("button", "Locked", "", "disabled"),
            ("button", "Ask", ""),
            ("button", "Context", ""),
        ]
        assert find(seen, "slider").range == pb.ValueRange(min=0, max=100, step=5)
        raw = observe_tree(client, probe, tree={"raw": True})
        assert "hidden" in find(raw, "menuitem", "Open").states
        assert {e.native_role for e in find_all(raw, "generic", "")} == {"filler"}


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_two_windows_of_one_title_each_get_their_own_tree(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as probe:
        probe.command("twin")
        [twin] = wait_until(lambda: set(desktop.find_windows(probe.title)) - {probe.id})
        assert not find_all(observe_tree(client, twin, "button", "Twin"), name="OK")
        assert not find_all(observe_tree(client, probe, "button", "OK"), name="Twin")


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_huge_table_gives_the_cells_that_show(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as probe:
        probe.command("table")
        [window] = wait_until(lambda: desktop.find_windows("Table"))
        cells = find_all(observe_tree(client, window, "cell", "r10000c0"), "cell")
        rows = [int(cell.name[1:-2]) for cell in cells if cell.name.endswith("c0")]
        assert rows == list(range(10000, 10000 + len(rows)))
        assert 8 <= len(rows) <= 14
        assert all(cell.HasField("bounds") for cell in cells)


def test_a_spreadsheets_cells_are_read_clicked_and_set(desktop, client):
    path = desktop.home / "sheet.fods"
    shutil.copy(FIXTURES / path.name, path)
    with apps.calc(desktop, path) as calc:
        calc.resize(900, 600)
        with Person(desktop) as person:
            # The sheet is drawn before the toolbars push it down.
            wait_until(
                lambda: find(observe_tree(client, calc, name="A1"), name="A1").bounds.y > 150,
                "toolbars",
            )
            seen = observe_tree(client, calc, "gridcell", "B1")
            assert [find(seen, name=name).value for name in ("A1", "B1")] == ["Rent", "700"]
            # It may still be drawing itself at its new size.
            cell = centre(find(seen, name="C5"))
            assert_completed(client.act(seen, do.click(*cell), allow_content_change=True))
            wait_until(lambda: observe_tree(client, calc).focus.name == "C5", "the click's cell")
            # Calc presents itself once it has loaded.
            person.take_seat()

            seen = observe_tree(client, calc)
            entries = [("B2", "50"), ("B3", "=SUM(B1:B2)"), ("A2", "Re")]
            steps = [do.set_value(find(seen, name=name), text) for name, text in entries]
            assert_completed(client.act(seen, *steps, do.select_menu("File", "Save")))
            wait_until(lambda: 'office:value="750"' in path.read_text(), "the sum to be saved")
            assert find(observe_tree(client, calc), "gridcell", "A2").value == "Re"
            person.assert_undisturbed()


def test_chromiums_first_tree_has_its_page_or_admits_that_it_has_not(desktop, client):
    with apps.Probe(desktop, "chromium") as probe, Person(desktop):
        first = client.observe(probe, TREE)
        assert find_all(first, "button", "OK") or first.tree_quality != pb.TREE_QUALITY_COMPLETE
        observe_tree(client, probe, "button", "OK")
        probe.command("too_many")

        def truncated():
            seen = client.observe(probe, TREE)
            return seen.tree_quality == pb.TREE_QUALITY_TRUNCATED and find_all(seen, name="OK")

        wait_until(truncated, "a truncated tree that has what is on screen")


def test_firefoxs_first_complete_tree_has_the_pages_bounds(desktop, client):
    with apps.Probe(desktop, "firefox") as probe:
        seen = observe_tree(client, probe, "button", "OK")
        assert find(seen, "document").HasField("bounds")
        assert find(seen, "button", "OK").HasField("bounds")


@pytest.mark.parametrize("browser", apps.BROWSERS)
def test_a_background_tab_is_left_out_of_the_tree(desktop, client, browser):
    with apps.Probe(desktop, browser) as probe:
        seen = observe_tree(client, probe, "button", "OK")
        new_tab = next(e for e in find_all(seen, "button") if "new tab" in e.name.lower())
        assert_completed(client.act(seen, do.click(new_tab)))

        def shows_only_the_new_tab():
            seen = client.observe(probe, TREE)
            return len(find_all(seen, "tab")) == 2 and not find_all(seen, "button", "Locked")

        wait_until(shows_only_the_new_tab, "the first tab's page to leave the tree")


def test_an_app_without_a_tree_still_gives_its_image(client, app):
    seen = client.observe(app, TREE)
    assert seen.tree_quality == pb.TREE_QUALITY_UNAVAILABLE
    assert failure(seen) == pb.TREE_FAILURE_APP_NOT_ACCESSIBLE
    assert picture(seen).size == app.bounds()[2:]


def test_a_stopped_app_is_unresponsive_and_holds_up_no_other(desktop, client):
    with apps.Probe(desktop, "gtk3") as stopped, apps.Probe(desktop, "qt") as running:
        before = observe_tree(client, stopped, "button", "OK")
        seen = observe_tree(client, running, "button", "OK")
        stopped.process.send_signal(signal.SIGSTOP)
        pending = client.start_act(before, do.click(find(before, "button", "OK")))
        assert_completed(client.act(seen, do.click(find(seen, "button", "OK"))))
        running.wait_for("press", name="OK")
        assert_refused(pending.result().result, pb.REASON_APP_UNRESPONSIVE)
        assert failure(client.observe(stopped, TREE)) == pb.TREE_FAILURE_APP_UNRESPONSIVE

        stopped.process.send_signal(signal.SIGCONT)
        seen = observe_tree(client, stopped, "button", "Context")
        assert_completed(client.act(seen, do.click(find(seen, "button", "Context"))))
        assert [event.name for event in stopped.wait_for("press")] == ["Context"]


def test_a_session_bus_that_comes_late_or_a_launcher_that_restarts_is_picked_up():
    with Desktop() as desktop:
        late = desktop.folder / "late-bus"
        env = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={late}"}
        with Server(desktop, env=env) as server:
            client = server.client()
            with apps.Probe(desktop, "gtk3") as probe:
                assert failure(client.observe(probe, TREE)) == pb.TREE_FAILURE_NO_SERVICE
                late.symlink_to(desktop.folder / "run/bus")
                observe_tree(client, probe, "button", "OK")

            members = group_members(desktop.bus.pid)
            [launcher] = [pid for pid, name in members.items() if name == "at-spi-bus-launcher"]
            os.kill(launcher, signal.SIGTERM)
            wait_until(lambda: server.log().count("accessibility is on") == 2, "the new bus")
            # Qt offers a tree only if the new launcher has been switched on.
            with apps.Probe(desktop, "qt") as probe:
                observe_tree(client, probe, "button", "OK")


def test_a_tree_that_is_read_ahead_is_the_same_and_as_fresh(server, desktop, client):
    def facts():
        seen = observe_tree(client, app, "textbox")
        # Its progress bars keep moving.
        return [element for element in seen.elements if element.role != "progressbar"]

    with apps.App(desktop, ["gtk3-widget-factory"], "gtk3-widget-factory") as app:
        seen = observe_tree(client, app, "textbox")
        field = next(each for each in find_all(seen, "textbox") if "editable" in each.states)
        assert_completed(client.act(seen, do.set_value(field, "Fresh")))
        ahead = wait_until(lambda: (now := facts()) == facts() and now, "the app to come to rest")
        assert len(ahead) > 100
        assert "Fresh" in [element.value for element in ahead]
        # A service reads ahead only from its second tree of an app on.
        server.restart()
        assert facts() == ahead
