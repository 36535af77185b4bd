"""The table of toolkits in docs/guide/apps.md, which must show what the tests have seen."""

import os

from harness.paths import ROOT

NAMES = {
    "chromium": "Chromium",
    "firefox": "Firefox",
    "gtk2": "GTK 2",
    "gtk3": "GTK 3",
    "gtk4": "GTK 4",
    "qt5": "Qt 5",
    "qt": "Qt 6",
    "tk": "Tk",
    "wx": "wxWidgets",
    "fltk": "FLTK",
    "swing": "Swing",
    "sdl": "SDL 2",
    "glfw": "GLFW",
    "wine": "Wine",
    "emacs": "Emacs",
    "calc": "LibreOffice",
    "xterm": "xterm",
    "vte": "VTE",
    "kitty": "kitty",
    "alacritty": "Alacritty",
}
# In the background; and by any delivery.
REFUSED, NEVER = "refused", "never"
_PAGE = ROOT / "docs/guide/apps.md"


def cell_of(result):
    """How the table names the route of a completed batch."""
    return "/".join(dict.fromkeys(step.route.split("_")[0] for step in result.steps))


def _row(lines, first_cell):
    line = next(line for line in lines if line.startswith(f"| {first_cell} |"))
    return line, [cell.strip() for cell in line.strip("|").split("|")]


def assert_shown(toolkit, seen):
    """`seen` has cells by their column's heading. BACKSEAT_WRITE_DOCS=1 writes them instead."""
    text = _PAGE.read_text()
    lines = text.partition("## Toolkits")[2].splitlines()
    _, headings = _row(lines, "App")
    line, cells = _row(lines, NAMES[toolkit])
    shown = dict(zip(headings, cells, strict=True))
    if os.environ.get("BACKSEAT_WRITE_DOCS"):
        shown |= {heading: seen.get(heading, cell) for heading, cell in shown.items()}
        _PAGE.write_text(text.replace(line, f"| {' | '.join(shown.values())} |"))
    documented = {heading: shown[heading] for heading in seen}
    assert documented == seen, f"the table has {documented}, but the routes were {seen}"
