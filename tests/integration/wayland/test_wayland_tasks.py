"""The everyday tasks, in apps behind the proxy that a person's window covers."""

import contextlib

import pytest

from harness import apps, mcp_tasks
from harness.agent import Agent
from harness.order_form import fill_in_order
from harness.pages import PageServer

QUICK = ("writer", "chromium", "mousepad", "thunar", "text_editor")
# The others are apps of Xwayland here, whose dialogs have the person's focus for a moment.
NATIVE = (*QUICK, "calc", "terminal")


@pytest.mark.conda
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in QUICK else pytest.mark.long) for name in NATIVE]
)
def test_the_tasks_get_done(name, desktop, server):
    mcp_tasks.run(getattr(mcp_tasks, name), desktop, server)


@pytest.mark.unguarded
@pytest.mark.parametrize("browser", ["chromium", pytest.param("firefox", marks=pytest.mark.long)])
def test_a_browser_submits_a_form_that_was_filled_in_scrolled_and_dragged(desktop, client, browser):
    with (
        contextlib.closing(PageServer(desktop.folder / "record")) as pages,
        apps.browser(desktop, browser, f"{pages.url}/order_form.html", "Order form") as app,
        desktop.person() as person,
    ):
        agent = Agent(client, app)
        agent.look(text_appears="Gift wrap")
        with person.working():
            fill_in_order(agent, pages)
        person.assert_undisturbed()
