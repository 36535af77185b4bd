"""Menus and the dialogs that they open."""

import sys

import pytest

from harness import FIXTURES, Server, apps, assert_completed, wait_until
from harness import actions as do
from harness.elements import observe_tree

pytestmark = pytest.mark.unguarded


def test_a_dialog_that_runs_inside_an_action_takes_keys_after_we_are_killed(desktop):
    with Server(desktop) as server, apps.Probe(desktop, "gtk3") as probe:
        client = server.client()
        seen = observe_tree(client, probe, "button", "OK")
        result = assert_completed(client.act(seen, do.select_menu("File", "Save As")))
        assert result.steps[0].route == "accessibility"
        probe.wait_for("dialog", open=True)
        server.restart()
        [dialog] = wait_until(lambda: desktop.find_windows("Question"), "the dialog")
        seen = observe_tree(client, dialog, "button", "Close")
        assert_completed(client.act(seen, do.key("a"), do.key("Escape")))
        probe.wait_for("dialog", open=False)


@pytest.mark.parametrize("item", ["Late", "Added"])
def test_an_item_that_is_offered_only_once_its_menu_opens_is_run(desktop, item):
    command = [sys.executable, FIXTURES / "layers_qt.py"]
    with Server(desktop) as server, apps.App(desktop, command, "Layers") as app:
        client = server.client()
        seen = observe_tree(client, app, "menuitem", "Edit")
        assert_completed(client.act(seen, do.select_menu("Edit", item)))
        wait_until(lambda: f"click {item}" in app.output(), "the item to run")
