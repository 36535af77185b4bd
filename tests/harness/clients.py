"""What the tests of the SDKs, the MCP server and the model adapters share."""

import contextlib
import re
import urllib.parse

from harness import apps
from harness.agent import Agent
from harness.elements import centre
from harness.pages import PageServer
from harness.paths import ROOT
from harness.person import Person
from harness.waiting import wait_until

PYTHON_CLIENT = ROOT / "clients/python"
TYPESCRIPT_CLIENT = ROOT / "clients/typescript"


def examples(page, language):
    """The code blocks of one language in a page of the docs."""
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def node_program(name):
    """The command line of a program in clients/typescript/test."""
    program = TYPESCRIPT_CLIENT / f"dist/test/{name}.js"
    assert program.exists(), f"run `npm ci && npm run build` in {TYPESCRIPT_CLIENT}"
    return ["node", str(program)]


class CoveredForm:
    """fixtures/guest_form.html in Chromium, behind a person.

    `places` has the middle of each control by its name, and `size` is the window's.
    """

    TITLE = "Guest form"
    NAME = "Zoë Ångström"

    def __init__(self, desktop, client):
        with contextlib.ExitStack() as stack:
            pages = PageServer(desktop.folder / "record")
            self._pages = stack.enter_context(contextlib.closing(pages))
            url = f"{pages.url}/guest_form.html"
            self.window = stack.enter_context(apps.browser(desktop, "chromium", url, self.TITLE))
            self._agent = Agent(client, self.window)
            self._agent.look(text_appears="Vegetarian")
            self.person = stack.enter_context(Person(desktop))
            seen = self._agent.look()
            self.size = seen.image.width, seen.image.height
            roles = {"Name": "textbox", "Vegetarian": "checkbox", "Send": "button"}
            self.places = {
                name: centre(self._agent.find(role, name)) for name, role in roles.items()
            }
            self.close = stack.pop_all().close

    def assert_sent(self):
        """The page has posted NAME with the box checked, once, and has cleared itself."""
        wait_until(lambda: self._pages.posts, "the form to be sent")
        self._agent.look()
        posts, self._pages.posts[:] = list(self._pages.posts), []
        sent = [dict(urllib.parse.parse_qsl(body.decode())) for _, body in posts]
        assert sent == [{"name": self.NAME, "vegetarian": "on"}], sent
        self.person.assert_undisturbed()
