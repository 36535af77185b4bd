"""Thunar, whose icons are in no tree."""

from harness import elements
from harness.protos import pb


def icon(client, window, files, index):
    """The middle of an icon in the first row, once the window shows so many `files`."""
    wait_for_status(client, window, f"{files} file")
    view = elements.find(elements.observe_tree(client, window, name="Icon view"), name="Icon view")
    return view.bounds.x + 39 + 74 * index, view.bounds.y + 40


def wait_for_status(client, window, words):
    answer = client.call(
        "WaitFor", window={"id": window}, condition={"text_appears": words}, timeout={"seconds": 60}
    )
    assert answer.answer == pb.WAIT_ANSWER_MET, answer.message
