"""Each test here runs on each compositor."""

import pytest

from harness.wayland import EACH_COMPOSITOR, WaylandDesktop


@pytest.fixture(scope="module", params=EACH_COMPOSITOR)
def desktop(request):
    with WaylandDesktop(request.param) as desktop:
        yield desktop
