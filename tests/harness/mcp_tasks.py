"""Everyday tasks through MCP, in covered apps, judged by what the apps saved.

Each begins as a model would, by listing the windows and observing one. It looks again wherever it
could not have known what a dialog holds.
"""

import contextlib
import re
import shutil
import urllib.parse
import zipfile

import PIL.Image

from harness import apps
from harness.mcp import Host, choose_file, click, fill, key, locator, menu, type_text, wait_for
from harness.pages import PageServer
from harness.paths import FIXTURES
from harness.waiting import PATIENCE, wait_until

TASKS = []


class Model:
    def __init__(self, host, client, desktop):
        self.host, self.client, self.desktop, self.home = host, client, desktop, desktop.home
        self.seen = None

    @contextlib.contextmanager
    def working_in(self, app, ready):
        """Once the app shows the text `ready`, and a person's window covers it."""
        with app:
            self.client.wait_for(app, text_appears=ready)
            with self.desktop.person() as person:
                self.app = app
                self.begin()
                yield
                person.assert_has_focus()

    def begin(self):
        assert str(self.app.id) in self.host.call("list_windows").text
        self.seen = self.host.call("observe", window_id=self.app.id)

    def do(self, *steps):
        window = re.search(r"^window: (\d+)", self.seen.text, re.MULTILINE)[1]
        self.seen = self.host.call("act", window_id=window, actions=steps, timeout=PATIENCE / 3)
        assert "outcome: completed" in self.seen.text, self.seen.text
        return self.seen.text

    def copy(self, fixture):
        return shutil.copy(FIXTURES / fixture, self.home / fixture)


def tasks(count):
    def register(function):
        TASKS.append((function, count))
        return function

    return register


def saved(path, *parts):
    def has_all():
        return path.exists() and all(part in path.read_text() for part in parts)

    wait_until(has_all, f"{parts} in {path.name}")
    return path.read_text()


@tasks(3)
def writer(model):
    path = model.copy("letter.fodt")
    with model.working_in(apps.writer(model.desktop, path), "Dear customer"):
        assert "Replace All" in model.do(menu("Edit", "Find and Replace"))
        model.do(
            fill("Monday", "textbox", "Find"),
            fill("Friday", "textbox", "Replace"),
            click("button", "Replace All"),
            # On Wayland the title bar has one too.
            click("button", "Close", index=-1),
            key("ctrl+s"),
        )
        assert "Monday" not in saved(path, "leaves on Friday")

        model.begin()
        assert "Columns" in model.do(
            key("ctrl+End"), type_text("\n"), menu("Table", "Insert Table")
        )
        model.do(
            fill(3, name="Columns"),
            click("button", "Insert"),
            type_text("Item\tCount\tPrice"),
            key("ctrl+s"),
        )
        assert re.search("Item.*</table:table-cell>.*Price", saved(path, "Price"), re.DOTALL)

        model.begin()
        copy = model.home / "copy of the letter.fodt"
        model.do(menu("File", "Save As"), choose_file(copy))
        saved(copy, "Dear customer")


@tasks(3)
def calc(model):
    path = model.copy("prices.fods")
    with model.working_in(apps.calc(model.desktop, path), "Crêpe"):
        assert '"B3" = "7.25"' in model.seen.text
        assert "14.75" in model.do(
            fill("Sum", name="A4"), fill("=SUM(B1:B3)", name="B4"), key("ctrl+s")
        )
        saved(path, "of:=SUM([.B1:.B3])")

        model.begin()
        assert "Percent" in model.do(click(name="B1"), menu("Format", "Cells"))
        model.do(click("cell", "Percent"), click("button", "OK"), key("ctrl+s"))
        saved(path, "300.00%")

        model.begin()
        packed = model.home / "prices.ods"
        model.do(
            menu("Sheet", "Rename Sheet"),
            fill("Menu", "textbox"),
            click("button", "OK"),
            menu("File", "Save As"),
            choose_file(packed),
        )
        wait_until(lambda: zipfile.is_zipfile(packed), "the saved sheet")
        assert b'table:name="Menu"' in zipfile.ZipFile(packed).read("content.xml")


@tasks(2)
def gimp(model):
    path, small = model.home / "flag.png", model.home / "small.png"
    flag = PIL.Image.new("RGB", (400, 300), "red")
    flag.paste("blue", (0, 0, 200, 300))
    flag.save(path)
    with model.working_in(apps.gimp(model.desktop, path), "Paintbrush"):
        model.do(
            menu("Image", "Transform", "Flip Horizontally"),
            menu("File", "Overwrite flag.png"),
            wait_for(text_appears="(overwritten)"),
        )
        assert PIL.Image.open(path).convert("RGB").getpixel((0, 0)) == (255, 0, 0)

        model.begin()
        assert "Width" in model.do(menu("Image", "Scale Image"))
        model.do(
            fill(200, "spinbutton", "Width"),
            click("button", "Scale"),
            menu("File", "Export As"),
            choose_file(small),
            wait_for(window_appears={"title": "as PNG"}),
            click("button", "Export"),
            wait_for(text_appears="(exported)"),
        )
        assert PIL.Image.open(small).size == (200, 150)


@tasks(2)
def thunar(model):
    folder = model.home / "inbox"
    folder.mkdir()
    (folder / "draft.txt").write_text("draft")
    with model.working_in(apps.App(model.desktop, ["thunar", folder], "inbox"), "1 file"):
        model.do(
            menu("Edit", "Select all Files"),
            menu("Edit", "Rename"),
            fill("final.txt", "textbox"),
            click("button", "Rename"),
        )
        wait_until((folder / "final.txt").exists, "the new name")

        model.begin()
        model.do(menu("File", "Create Folder"), type_text("Invoices\n"))
        wait_until((folder / "Invoices").is_dir, "the new folder")


@tasks(2)
def chromium(model):
    passport = model.home / "passport.txt"
    passport.write_text("number 123")
    (model.home / "passport.txt.old").write_text("number 0")
    with contextlib.closing(PageServer(model.desktop.folder / "record")) as pages:
        form = apps.browser(model.desktop, "chromium", f"{pages.url}/order_form.html", "Order form")
        with model.working_in(form, "Gift wrap"):
            model.do(
                fill("Zoë", "textbox", "Name"),
                fill("Côte d’Ivoire", name="Country"),
                click(name="Gift wrap"),
                {"drag": {"locator": locator(name="Parcel"), "to_locator": locator(name="Van")}},
                wait_for(text_appears="Parcel loaded"),
                click("button", "Send order"),
            )
            ((_, body),) = wait_until(lambda: pages.posts, "the order")
            order = dict(urllib.parse.parse_qsl(body.decode()))
            wanted = {"name": "Zoë", "country": "Côte d'Ivoire", "gift": "on", "loaded": "parcel"}
            assert wanted.items() <= order.items()

            model.begin()
            model.do(
                key("ctrl+l"),
                type_text(f"{pages.url}/desk.html\n"),
                wait_for(text_appears="Passport"),
            )
            model.do(choose_file(passport, role="button", text="Passport"))
            wait_until(lambda: ("/upload", b"number 123") in pages.posts, "the upload")


@tasks(1)
def mousepad(model):
    notes = model.home / "notes.txt"
    notes.write_text("milk\n")
    with model.working_in(apps.mousepad(model.desktop), "File"):
        model.do(
            menu("File", "Open"),
            choose_file(notes),
            key("ctrl+End"),
            type_text("eggs\n"),
            key("ctrl+s"),
        )
        saved(notes, "milk\neggs\n")


@tasks(1)
def focuswriter(model):
    poem = model.home / "poem.txt"
    poem.write_text("Roses are red")
    with model.working_in(apps.focuswriter(model.desktop), "File"):
        assert "Roses" in model.do(menu("File", "Open"), choose_file(poem))
        model.do(key("ctrl+End"), type_text(", and so on"), key("ctrl+s"))
        saved(poem, "Roses are red, and so on")


@tasks(1)
def text_editor(model):
    memo = model.home / "memo.txt"
    command, env = ["gnome-text-editor", "--standalone"], {"GSK_RENDERER": "cairo"}
    with model.working_in(apps.App(model.desktop, command, "Text Editor", env), "Open"):
        model.do(click("textbox"), type_text("Call Ada"), key("ctrl+s"), choose_file(memo))
        saved(memo, "Call Ada")


@tasks(1)
def terminal(model):
    command = ["xfce4-terminal", "--disable-server", "-T", "Shell", "-x", "sh"]
    with model.working_in(apps.App(model.desktop, command, "Shell"), "File"):
        steps = (
            type_text("seq 500; echo $((6 * 7))nd | tee answer\n"),
            wait_for(text_appears="42nd"),
        )
        assert "42nd" in model.do(*steps)
        saved(model.home / "answer", "42nd")


def run(function, desktop, server):
    """Returns the tool and the text of each reply."""
    with contextlib.closing(Host(desktop, "--socket", server.socket)) as host:
        try:
            function(Model(host, server.client(), desktop))
        finally:
            print(*(text for tool, text in host.replies if tool == "act"), sep="\n")
    return host.replies
