"""Every gesture in LibreOffice Calc, judged by the file that it saves."""

from pathlib import Path
from xml.etree import ElementTree

from harness import actions, toolkit_table
from harness.client import assert_completed, picture
from harness.gestures import await_pad
from harness.protos import pb
from harness.waiting import wait_until


def read_cells(path):
    """The text of each cell that has any, by its column and row from 0."""
    table = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
    cells, row_number = {}, 0
    for row in ElementTree.parse(path).iter(f"{table}table-row"):
        repeats, column = int(row.get(f"{table}number-rows-repeated", 1)), 0
        for cell in row:
            width = int(cell.get(f"{table}number-columns-repeated", 1))
            if text := "".join("".join(p.itertext()) for p in cell.findall("{*}p")):
                places = [
                    (column + x, row_number + y) for x in range(width) for y in range(repeats)
                ]
                cells |= dict.fromkeys(places, text)
            column += width
        row_number += repeats
    return cells


def await_sheet(client, app):
    """The bounds of the cells. Until they have their place, Calc may yet take the focus."""
    # The sheet is drawn before the toolbars push it down.
    return wait_until(lambda: (pad := await_pad(client, app))[1] > 150 and pad, "toolbars")


def try_each_gesture(client, app, path, person, has_menu):
    """`app` shows a copy of matrix.fods at `path`. Returns the cells of its row in the table."""
    left, top, width, height = await_sheet(client, app)
    cells = {}

    def do(column, *steps):
        result = client.act(client.observe(app), *steps, allow_content_change=True)
        assert_completed(result)
        if column:
            cells[column] = toolkit_table.cell_of(result)

    def cell(column, row):
        return left + (column + 0.5) * width / 4, top + (row + 0.5) * height / 4

    def count_pixels(colour):
        return {rgb: n for n, rgb in picture(client.observe(app)).getcolors(1 << 24)}.get(colour, 0)

    with person.working():
        do("Click", actions.click(*cell(1, 1)))
        do("Text", actions.type_text("Größe 你好\n"))
        # Editing keeps the cell's text, where typing after a click would replace it.
        do("Double click", actions.click(*cell(1, 1), count=2))
        do(None, actions.key("End"), actions.type_text(" 2"))
        do("Paste", actions.paste("ä"))
        do(None, actions.key("Enter"))
        do("Click", actions.click(*cell(0, 2)))
        do("With modifiers", actions.click(*cell(0, 3), modifiers=["shift"]))
        do(None, actions.type_text("5"), actions.key("alt+Enter"))
        do("Drag", actions.drag(cell(3, 0), cell(3, 3)))
        do(None, actions.type_text("7"), actions.key("alt+Enter"))
        comment_colour = (255, 255, 192)
        assert count_pixels(comment_colour) < 500
        do("Hover", actions.move(*cell(2, 2)))
        wait_until(lambda: count_pixels(comment_colour) > 500, "the comment to show")
        do("Wheel", actions.scroll(*cell(0, 0), dy=2))
        do(None, actions.click(*cell(0, 0)), actions.type_text("9\n"))
        do("Chord", actions.key("ctrl+s"))
        wait_until(lambda: "Größe" in Path(path).read_text(), "a save")
        assert not has_menu()
        do("Right click", actions.click(*cell(1, 1), button=pb.BUTTON_RIGHT))
        wait_until(has_menu, "the context menu")
    person.assert_undisturbed()

    dragged = {(3, row): "7" for row in range(4)}
    extended = {(0, 2): "5", (0, 3): "5"}
    assert read_cells(path) == {(1, 1): "Größe 你好 2ä", **extended, **dragged, (0, 6): "9"}
    return cells
