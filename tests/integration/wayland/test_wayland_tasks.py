"""The everyday tasks, in apps behind the proxy that a person's window covers."""

import pytest

from harness import mcp_tasks

QUICK = ("writer", "chromium", "mousepad", "thunar", "text_editor")
# The others are apps of Xwayland here, whose dialogs have the person's focus for a moment.
NATIVE = (*QUICK, "calc", "terminal")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in QUICK else pytest.mark.long) for name in NATIVE]
)
def test_the_tasks_get_done(name, desktop, server):
    mcp_tasks.run(getattr(mcp_tasks, name), desktop, server)
