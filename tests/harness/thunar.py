"""Thunar, whose icons are in no tree."""

import re

from harness import elements
from harness.client import picture
from harness.protos import pb
from harness.waiting import wait_until


def icon(client, window, files, index):
    """The middle of an icon, once the window shows so many `files`, all in one row."""
    wait_for_status(client, window, f"{files} file")
    view = elements.find(elements.observe_tree(client, window, name="Icon view"), name="Icon view")
    left, top, width, _ = map(int, elements.rect_of(view))
    y = top + 40

    # Their spacing differs between versions.
    def middles():
        image = picture(client.observe(window, pb.OBSERVE_MODE_PIXELS))
        blank = image.getpixel((left + width - 5, y))
        row = bytes(image.getpixel((left + x, y)) != blank for x in range(width))
        found = [left + sum(run.span()) // 2 for run in re.finditer(b"\1{20,}", row)]
        return len(found) == files and found

    return wait_until(middles, "the icons to be drawn")[index], y


def wait_for_status(client, window, words):
    answer = client.call(
        "WaitFor", window={"id": window}, condition={"text_appears": words}, timeout={"seconds": 60}
    )
    assert answer.answer == pb.WAIT_ANSWER_MET, answer.message
