"""On a private desktop every gesture reaches every toolkit, with no delivery named."""

import itertools

import pytest

from harness import apps, assert_completed
from harness.gestures import Gestures
from harness.private_desktop import PrivateDesktop

pytestmark = pytest.mark.unguarded


@pytest.fixture(scope="module")
def desktop():
    with PrivateDesktop() as desktop:
        yield desktop


@pytest.fixture(scope="module")
def server(desktop):
    return desktop.server


@pytest.mark.parametrize("toolkit", apps.ALL_PROBES)
def test_one_batch_of_every_gesture_arrives(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as app:
        gestures = Gestures(client, app)
        steps = itertools.chain(*gestures.steps.values())
        app.clear()
        assert_completed(client.act(client.observe(app), *steps, allow_content_change=True))
        gestures.assert_recorded(list(gestures.steps))
