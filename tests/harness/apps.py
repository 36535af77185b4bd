"""Starts real apps, and probes that keep their own record of what reached them.

Start the Server first: Chromium, Firefox and Qt look for the accessibility switch only as
they start.
"""

import contextlib
import itertools
import json
import os
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import PIL.Image
import PIL.ImageChops
from Xlib import X
from Xlib.protocol.event import ClientMessage

from harness.pages import PageServer
from harness.paths import FIXTURES
from harness.probe_commands import TERMINALS, X11_TERMINALS, probe_command  # noqa: F401
from harness.waiting import wait_until

BROWSERS = ("chromium", "firefox")
WITH_ELEMENTS = ("gtk3", "gtk4", "qt", *BROWSERS)
TOOLKITS = (*WITH_ELEMENTS, "tk")
ALL_PROBES = (
    *TOOLKITS,
    *X11_TERMINALS,
    "gtk2",
    "qt5",
    "swing",
    "wx",
    "fltk",
    "sdl",
    "glfw",
    "emacs",
    "wine",
)
PAD_COLOUR = (0, 200, 200)

_numbers = itertools.count(1)


class App:
    """A running program. `id` is that of its first new window whose title holds `title`."""

    def __init__(self, desktop, command, title, env=None):
        self.desktop = desktop
        earlier = set(desktop.find_windows(title))
        with tempfile.NamedTemporaryFile(dir=desktop.folder, delete=False) as output:
            self._output = Path(output.name)
            self.process = desktop.spawn(
                desktop.app_command(command), env, stdout=output, stderr=subprocess.STDOUT
            )

        def new_windows():
            assert self.process.poll() is None, f"{command[0]} has exited:\n{self.output()}"
            return set(desktop.find_windows(title)) - earlier

        self.id = min(wait_until(new_windows, f"a window of {command[0]}"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.quit()

    def quit(self):
        self.desktop.end(self.process)
        wait_until(lambda: not self.desktop.has_window(self.id), "the window to go")

    def resize(self, width, height):
        """Also one that is maximized."""
        x = self.desktop.x
        window = x.create_resource_object("window", self.id)
        states = [x.get_atom(f"_NET_WM_STATE_MAXIMIZED_{way}") for way in ("VERT", "HORZ")]
        restore = ClientMessage(
            window=window, client_type=x.get_atom("_NET_WM_STATE"), data=(32, [0, *states, 2, 0])
        )

        def is_resized():
            x.screen().root.send_event(restore, event_mask=X.SubstructureRedirectMask)
            window.configure(width=width, height=height)
            geometry = window.get_geometry()
            return (geometry.width, geometry.height) == (width, height)

        wait_until(is_resized, "the window to be resized")

    def output(self):
        return self._output.read_text(errors="replace")


def _new_folder(desktop):
    return Path(tempfile.mkdtemp(dir=desktop.folder))


def browser_command(desktop, browser, url, scale=1):
    profile = _new_folder(desktop)
    if browser == "firefox":
        prefs = (FIXTURES / "firefox_prefs.js").read_text()
        prefs += f'user_pref("layout.css.devPixelsPerPx", "{scale or -1}");\n'
        (profile / "user.js").write_text(prefs)
        size = ["--width", 900 * (scale or 1), "--height", 700 * (scale or 1)]
        return ["firefox-esr", "--no-remote", "--profile", profile, *size, url]
    return [
        "chromium",
        *(["--no-sandbox", "--test-type"] if os.geteuid() == 0 else []),
        *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        *("--password-store=basic", "--disable-dev-shm-usage", "--window-size=900,700"),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        *([f"--force-device-scale-factor={scale}"] if scale else []),
        f"--user-data-dir={profile}",
        url,
    ]


def browser(desktop, name, url, title):
    """Chromium or Firefox on a page with that title. pages.PageServer serves pages."""
    return App(desktop, browser_command(desktop, name, url), title)


def headless_chromium(desktop):
    """The command alone; devtools.HeadlessPage runs it."""
    return [*browser_command(desktop, "chromium", "about:blank"), "--headless"]


def _office(desktop, kind, path, own_chooser=False):
    profile = _new_folder(desktop)
    (profile / "user").mkdir()
    settings = (FIXTURES / "libreoffice_settings.xcu").read_text()
    if own_chooser:
        settings = settings.replace(
            '"FirstRun"',
            '"UseSystemFileDialog"><value>false</value></prop><prop oor:name="FirstRun"',
        )
    (profile / "user/registrymodifications.xcu").write_text(settings)
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--norestore", "--nologo"]
    env = {"SAL_USE_VCLPLUGIN": "gtk3", "SAL_DISABLE_OPENCL": "1"}
    # The dash that follows the name differs between versions.
    return App(desktop, [*command, f"--{kind.lower()}", path], f"{Path(path).name} ", env)


def calc(desktop, path):
    """LibreOffice Calc on an existing file, such as a .fods."""
    return _office(desktop, "Calc", path)


def writer(desktop, path):
    """The same for Writer, which has LibreOffice's own file chooser in place of GTK's."""
    return _office(desktop, "Writer", path, own_chooser=True)


def gimp(desktop, path):
    """With its elements, as a desktop session would start it."""
    command = ["gimp", "--no-splash", "--no-fonts", "--no-data", path]
    return App(desktop, command, "(imported)", {"GTK_MODULES": "gail:atk-bridge"})


def focuswriter(desktop):
    """It would hand over to any copy that has the same folder for temporary files."""
    return App(desktop, ["focuswriter"], "FocusWriter", {"TMPDIR": str(desktop.folder)})


def mousepad(desktop, *paths):
    return App(desktop, ["mousepad", "--disable-server", *paths], "Mousepad")


def xterm(desktop, *command):
    """Runs the command, or else a shell."""
    title = f"Terminal {next(_numbers)}"
    return App(desktop, ["xterm", "-u8", "-T", title, "-e", *(command or ["sh"])], title)


class Probe(App):
    """The same window in each of TOOLKITS, at a whole `scale` or the display's, and its record.

    From the top: a menu bar (File: Open, Save As…, a disabled Print, Recent: First; not in
    browsers), a Pad, the fields Name (focused), Password and Notes, a checkbox Agree, a slider
    Volume (0 to 100 by 5, at 50), a dropdown Colour (Red, Green, Blue, Grey 0 to 79), and the
    buttons OK, Locked (disabled), Ask (with a tooltip) and Context (its context menu has Cut and
    Copy). Ask and Save As… open the modal dialog Question, with a button Close.

    The pad records click, double_click (after two clicks began), middle_click, right_click and
    hover with x and y, drag with to_x and to_y too, and wheel with dx and dy (notches; pixels in
    browsers). Each has modifiers, a part of ["ctrl", "alt", "shift"]. The rest are chord (chord,
    such as "ctrl+k"), change (name, value), press (name), menu (name) and dialog (open).

    "qt5" is the same as "qt". The others of ALL_PROBES have only the pad, Name and chords, and
    take no commands. Terminals, SDL, GLFW and Emacs are all pad, and record all that is typed as
    Name. Terminals and GLFW know no double click.
    """

    def __init__(self, desktop, toolkit, scale=1, own_title_bar=False):
        self.toolkit = toolkit
        self.title = f"Probe {next(_numbers)} in {toolkit}"
        self._folder = _new_folder(desktop)
        self._record = self._folder / "record"
        self._record.touch()
        self._cleared = 0
        self._pages = PageServer(self._record) if toolkit in BROWSERS else None
        if self._pages:
            command, env = browser_command(desktop, toolkit, self._url(), scale), None
        else:
            command, env = self._command(desktop)
            command += ["own-title-bar"] * own_title_bar
            env = env | {"GSK_RENDERER": "cairo"}
            if scale:
                env |= {"GDK_SCALE": str(scale), "QT_SCALE_FACTOR": str(scale)}
        super().__init__(desktop, command, self.title, env)
        ready = self.wait_for("ready")[0]
        # Only Tk's: the centre of each control on the desktop, by its name.
        self.centres = getattr(ready, "centres", None)
        self._grain = getattr(ready, "grain", (1, 1))

    def _url(self):
        return f"{self._pages.url}/probe.html?title={self.title.replace(' ', '+')}"

    def _command(self, desktop):
        return probe_command(desktop, self.toolkit, self.title, self._folder)

    def quit(self):
        super().quit()
        if self._pages:
            self._pages.close()

    def events(self, *kinds):
        """What it has recorded since clear(), of these kinds or of all. This is no barrier."""
        lines = self._record.read_bytes().split(b"\n")[self._cleared : -1]
        events = [SimpleNamespace(**json.loads(line)) for line in lines]
        return [event for event in events if not kinds or event.kind in kinds]

    def clear(self):
        self._cleared += len(self.events())

    def wait_for(self, kind, **details):
        """Returns the events of a kind that have these details, once there is one."""
        try:
            return wait_until(
                lambda: [e for e in self.events(kind) if details.items() <= vars(e).items()],
                f"{self.toolkit} to record a {kind} with {details}",
            )
        except TimeoutError as error:
            raise TimeoutError(f"{error}; it ends with {self.events()[-8:]}") from None

    def value(self, name):
        """What a control was last changed to, or None."""
        values = [event.value for event in self.events("change") if event.name == name]
        return values[-1] if values else None

    def command(self, name):
        """Has the app change by itself; not Tk.

        insert puts a button Delete before OK, rename calls OK Erase, remove takes it away, and
        refocus moves the focus to Password. Outside browsers, twin opens a window of the same
        title, and in GTK 3 and Qt, table opens a huge Table, scrolled to its row 10000. In
        browsers, many and too_many add 2,000 and 8,000 buttons. In GTK 3, trap makes OK hang the
        app in a busy loop, until free().
        """
        done = len(self.events("done"))
        if self._pages:
            self._pages.send(name)
        else:
            (self._folder / "next").write_text(name)
            (self._folder / "next").rename(self._folder / "command")
        wait_until(lambda: len(self.events("done")) > done, f"{self.toolkit} to {name}")

    def snap(self, x, y):
        """What it records for a point of the pad: some terminals tell only of the cell."""
        return tuple(
            n // size * size + size // 2 for n, size in zip((x, y), self._grain, strict=True)
        )

    @contextlib.contextmanager
    def busy(self):
        """Meanwhile the app takes 40 ms over each thing that it records."""
        if self._pages:
            self.command("slow_down")
        (self._folder / "busy").touch()
        try:
            yield
        finally:
            (self._folder / "busy").unlink()
            if self._pages:
                self.command("speed_up")

    def free(self):
        (self._folder / "trap").unlink()

    def reload(self):
        """Gives a browser a fresh page."""
        self.clear()
        self._pages.send("reload")
        self.wait_for("ready")


def find_colour(image, colour):
    """The box (left, top, right, bottom) of all pixels of a colour in an RGB picture, or None."""
    difference = PIL.ImageChops.difference(image, PIL.Image.new("RGB", image.size, colour))
    red, green, blue = difference.split()
    largest = PIL.ImageChops.lighter(PIL.ImageChops.lighter(red, green), blue)
    return largest.point(lambda level: 255 * (level == 0)).getbbox()


def find_pad(image):
    """A probe's pad in an RGB picture, as (x, y, width, height); None until it is drawn."""
    box = find_colour(image, PAD_COLOUR)
    return box and (box[0], box[1], box[2] - box[0], box[3] - box[1])
