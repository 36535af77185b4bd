"""Random batches have the same effect under a cover as with the real devices, or are not COMPLETED.

A test's id ends in its seed. BACKSEAT_SEED=N adds N to every seed, for batches not yet tried.
"""

import os
import random

import pytest

from harness import Desktop, Person, Server, apps
from harness.compositors import COMPOSITORS
from harness.differential import Comparison, Side
from harness.random_batches import RandomBatches
from harness.wayland import QUICK_COMPOSITOR, WaylandDesktop

pytestmark = pytest.mark.unguarded

FIRST_SEED = int(os.environ.get("BACKSEAT_SEED", 0))
# One for each family of routes.
QUICK = [(toolkit, 15, FIRST_SEED) for toolkit in ("gtk3", "gtk4", "qt", "tk", "xterm", "sdl")]
# 19 probes, 6 seeds and 90 steps make more than 10,000.
LONG = [
    pytest.param(toolkit, 90, FIRST_SEED + seed, marks=pytest.mark.long)
    for seed in range(1, 7)
    for toolkit in apps.ALL_PROBES
]
CHANCES = {"working": 0.6, "busy": 0.3, "stuttering": 0.15}


@pytest.fixture(scope="module")
def second_server():
    with Desktop() as desktop, Server(desktop) as server:
        yield server


def compare(comparison, toolkit, steps, seed, sideways=True):
    chance = random.Random(f"{toolkit} {seed}")
    batches = RandomBatches(chance, toolkit, sideways)
    sent = 0
    while sent < steps:
        batch = batches.next()
        conditions = [name for name, odds in CHANCES.items() if chance.random() < odds]
        if fault := comparison.find_fault(batch, conditions):
            batch, conditions, fault = comparison.shrink(batch, conditions, fault)
            pytest.fail(
                f"{toolkit}, seed {seed}, after {sent} steps, with {list(conditions)}:\n"
                f"  {', '.join(map(str, batch))}\n{fault}",
                pytrace=False,
            )
        sent += sum(len(gesture.calls) for gesture in batch)
    assert comparison.drain() == ([], []), "input arrived after its batch was judged"
    print(toolkit, dict(comparison.tally))
    completed = comparison.tally["background"] + comparison.tally["auto"]
    assert completed >= sent / 3, f"too little was completed to tell: {comparison.tally}"


@pytest.mark.parametrize(("toolkit", "steps", "seed"), QUICK + LONG)
def test_no_answer_is_false(desktop, client, second_server, toolkit, steps, seed):
    with (
        apps.Probe(desktop, toolkit) as first,
        apps.Probe(second_server.desktop, toolkit) as second,
    ):
        covered, real = Side(client, first), Side(second_server.client(), second)
        with Person(desktop) as person:
            compare(Comparison(covered, person, real), toolkit, steps, seed)


ON_WAYLAND = [
    (QUICK_COMPOSITOR, "gtk4", 15),
    *(
        pytest.param(compositor, toolkit, 60, marks=pytest.mark.long)
        for compositor in COMPOSITORS
        for toolkit in apps.WITH_ELEMENTS
    ),
]


@pytest.mark.parametrize(("compositor", "toolkit", "steps"), ON_WAYLAND)
def test_no_answer_is_false_behind_a_proxy(second_server, compositor, toolkit, steps):
    """The real devices are those of X11 here too."""
    # On Wayland, Firefox goes three times as far for a sideways notch.
    sideways = toolkit != "firefox"
    with (
        WaylandDesktop(compositor) as desktop,
        Server(desktop) as server,
        apps.Probe(desktop, toolkit) as first,
        apps.Probe(second_server.desktop, toolkit) as second,
    ):
        covered, real = Side(server.client(), first), Side(second_server.client(), second)
        with desktop.person() as person:
            compare(Comparison(covered, person, real), toolkit, steps, FIRST_SEED, sideways)
