"""fixtures/supplier.html in a browser: a login, an upload and a button that pays."""

from harness import actions, apps
from harness.client import assert_completed
from harness.pages import PageServer
from harness.protos import pb
from harness.waiting import wait_until

PAY = {"role": "button", "name": "Pay"}


class Supplier(apps.App):
    def __init__(self, desktop, client, browser="chromium"):
        self._client = client
        self._pages = PageServer(desktop.folder / "record")
        command = apps.browser_command(desktop, browser, f"{self._pages.url}/supplier.html")
        super().__init__(desktop, command, "Supplier portal")
        self.await_text("Log in")

    def quit(self):
        super().quit()
        self._pages.close()

    def await_text(self, text):
        for condition in ({"text_appears": text}, {"window_quiet": actions.duration(0.5)}):
            assert self._client.wait_for(self, **condition).answer == pb.WAIT_ANSWER_MET

    def log_in(self):
        assert_completed(self._client.act_in(self, actions.click({"name": "Log in"})))
        self.await_text("Northern Paper")

    def ask_for(self, amount):
        self._pages.send(amount)

    def posted(self, path):
        return [body.decode() for where, body in self._pages.posts if where == path]

    def await_post(self, path):
        return wait_until(lambda: self.posted(path), f"a post to {path}")
