"""Makes docs/images/demo.gif: an agent fills in a spreadsheet while a person types in front.

Both are scripts. It plays at the speed of the run, and only the captions are drawn in.
"""

import itertools
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont
import Xlib.display
from Xlib import X

from harness import ROOT, Desktop, PlainApp, Server, actions, apps, wait_until
from harness.agent import Agent
from harness.waiting import repeating

SCREEN = (840, 510)
SHEET = (0, 16, 680, 450)
NOTES = (400, 200, 415, 260)
COVERING = (4, 4, 830, 474)
CAPTION_HEIGHT = 52
FONT = PIL.ImageFont.truetype("DejaVuSans-Bold.ttf", 22)
COSTS = [("Train", 119), ("Hotel", 420), ("Meals", 180), ("Museums", 65), ("Boats", 40)]
LINES = [
    "Venice, in May\n\n",
    "Friday: Rialto market, early\nSaturday: Murano by boat\n",
    "Sunday: the Accademia\n",
]


class Film:
    """The screen, with the `caption` of the moment above it."""

    def __init__(self, desktop):
        self.caption = ""
        self._root = Xlib.display.Display(desktop.display).screen().root
        self._shots = []

    def shoot(self):
        data = self._root.get_image(0, 0, *SCREEN, X.ZPixmap, 0xFFFFFFFF).data
        self._shots.append((time.monotonic(), self.caption, data))

    def save(self, path):
        frames = [self._frame(caption, data) for _, caption, data in self._shots]
        durations = [round(1000 * (b[0] - a[0]), -1) for a, b in itertools.pairwise(self._shots)]
        # With one palette for all frames, each stores only what has changed.
        palette = frames[-1].quantize(255)
        first, *rest = (f.quantize(palette=palette, dither=PIL.Image.Dither.NONE) for f in frames)
        first.save(path, save_all=True, append_images=rest, duration=[*durations, 3500], loop=0)

    @staticmethod
    def _frame(caption, data):
        frame = PIL.Image.new("RGB", (SCREEN[0], SCREEN[1] + CAPTION_HEIGHT), "#16302b")
        frame.paste(PIL.Image.frombytes("RGB", SCREEN, data, "raw", "BGRX"), (0, CAPTION_HEIGHT))
        middle = SCREEN[0] / 2, CAPTION_HEIGHT / 2
        PIL.ImageDraw.Draw(frame).text(middle, caption, "white", FONT, anchor="mm")
        return frame


def place(desktop, app, rect):
    desktop.run("xdotool", "windowmove", app.id, *rect[:2])
    app.resize(*rect[2:])


def open_notes(desktop, path):
    look = ["-fa", "DejaVu Sans Mono", "-fs", 13, "-bg", "#fff7ec", "-fg", "#4a2c12", "-b", 14]
    command = ["xterm", "-T", "Your notes", *look, "-e", "sh", "-c", f"cat >{path}"]
    return apps.App(desktop, command, "Your notes")


def fill_in(agent, first_row, rows):
    for number, (item, cost) in enumerate(rows, first_row):
        cell = {"role": "gridcell", "name": f"A{number}"}
        agent.do(actions.click(cell), actions.type_text(f"{item}\t{cost}\n"))


def main():
    with Desktop("xfwm4", size=SCREEN) as desktop, Server(desktop) as server:
        PlainApp(desktop, kind="desktop", rect=(0, 0, *SCREEN), colour=0xD9DCEA)
        sheet = apps.calc(desktop, shutil.copy(ROOT / "tests/pictures/costs.fods", desktop.home))
        agent = Agent(server.client(), sheet)
        agent.look(text_appears="Euros")
        place(desktop, sheet, SHEET)
        typed = desktop.home / "notes.txt"
        notes = open_notes(desktop, typed)
        place(desktop, notes, NOTES)
        desktop.run("xdotool", "mousemove", 780, 400, "windowactivate", "--sync", notes.id)
        agent.look()

        def person_types(text):
            desktop.run("xdotool", "type", "--delay", 170, text)

        film = Film(desktop)
        film.caption = "You type in the front window."
        with repeating(film.shoot, 0.1), ThreadPoolExecutor() as threads:
            person_types(LINES[0])
            time.sleep(0.5)

            film.caption = "Meanwhile, an agent fills in the spreadsheet behind it."
            typing = threads.submit(person_types, LINES[1])
            fill_in(agent, 2, COSTS[:4])
            typing.result()

            film.caption = "Cover its window, and the agent carries on."
            place(desktop, notes, COVERING)
            typing = threads.submit(person_types, LINES[2])
            fill_in(agent, 6, [*COSTS[4:], ("Total", "=SUM(B2:B6)")])
            typing.result()
            time.sleep(0.5)

            place(desktop, notes, NOTES)
            film.caption = "It is done, and it never took your keyboard or mouse."
            time.sleep(1)

        total = str(sum(cost for _, cost in COSTS))
        agent.look(element_appears={"role": "gridcell", "name": "B7", "value": total})
        wait_until(lambda: typed.read_text() == "".join(LINES), "all of the person's text")
        assert desktop.run("xdotool", "getmouselocation").startswith("x:780 y:400 ")
        assert not agent.disturbances, agent.disturbances
    film.save(ROOT / "docs/images/demo.gif")


if __name__ == "__main__":
    main()
