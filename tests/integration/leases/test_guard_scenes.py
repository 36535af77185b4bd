"""The guard in real toolkits: what changes an action's meaning refuses it, and nothing else does.

Each scene is tried with each way to aim. docs/reference/guard.md has the counts.
"""

import contextlib
from dataclasses import dataclass

import pytest

from harness import Person, actions, assert_completed, assert_refused, elements, pb
from harness.apps import TOOLKITS
from harness.shop import CUSTOMERS, START, Shop
from harness.waiting import wait_until

PIXELS, FOCUS, TREE = (
    pb.OBSERVE_MODE_PIXELS,
    pb.OBSERVE_MODE_FOCUS,
    pb.OBSERVE_MODE_ACCESSIBILITY,
)
IN_CI = ("gtk3", "chromium")


@dataclass(frozen=True)
class Aim:
    part: str
    how: str
    mode: int

    def __str__(self):
        return f"{self.how} on {self.part} by {pb.ObserveMode.Name(self.mode)[13:].lower()}"

    def steps(self, shop, seen):
        if self.how == "keys":
            return [actions.key("Enter")]
        if self.how == "element":
            return [actions.click(elements.find(seen, "button", START[self.part]))]
        point = shop.centre(self.part)
        return [actions.move(*point)] * (self.how == "move and point") + [actions.click(*point)]


POINT = Aim("confirm", "point", PIXELS)
ELEMENT = Aim("confirm", "element", TREE)
KEYS = Aim("note", "keys", FOCUS)
PAYING = (POINT, ELEMENT, KEYS, Aim("confirm", "move and point", TREE))
ROW = (Aim("row 4", "point", PIXELS), Aim("row 4", "point", TREE))
DELETING = (Aim("delete", "point", PIXELS), Aim("delete", "element", TREE))


class Stage:
    """A scene is a generator that yields once, where the agent observes."""

    def __init__(self, client, shop, person):
        self.client, self.shop, self.person = client, shop, person
        self.cleanup = contextlib.ExitStack()
        self.seen = None

    def rest(self):
        self.shop.show()
        self.client.wait_for(self.shop, window_quiet=actions.duration(0.25))

    def change(self, **parts):
        self.shop.show(**parts)
        self.rest()

    def hover(self, part):
        """None: off the window."""
        bounds = self.client.windows(self.shop)[0].bounds
        x, y = self.shop.centre(part) if part else (-bounds.x + 1900, -bounds.y + 1060)
        self.person.move(int(bounds.x + x), int(bounds.y + y))
        self.rest()

    def tick(self, parts_at, period=1.0):
        return self.cleanup.enter_context(self.shop.ticking(parts_at, period))

    def play(self, scene, aim):
        """Returns the result, and what the app recorded of it."""
        self.shop.show(**START)
        self.person.take_seat()
        self.hover(None)
        with self.cleanup:
            script = scene(self)
            next(script)
            self.seen = self.client.observe(self.shop, aim.mode)
            next(script, None)
            before = len(self.shop.presses())
            result = self.client.act(self.seen, *aim.steps(self.shop, self.seen))
        if result.outcome == pb.OUTCOME_COMPLETED:
            wait_until(lambda: self.shop.presses()[before:], "the press")
        self.shop.show()
        return result, self.shop.presses()[before:]


def changing(**parts):
    def scene(stage):
        yield
        stage.change(**parts)

    return scene


def ticking(parts_at, period=1.0):
    def scene(stage):
        await_ticks = stage.tick(parts_at, period)
        await_ticks(5)
        yield
        await_ticks(1 if period >= 1 else 3)
        stage.shop.show()

    return scene


def hovering(first, then):
    def scene(stage):
        stage.hover(first)
        yield
        stage.hover(then)

    return scene


def the_person_picks_another_row(stage):
    stage.hover("row 2")
    stage.person.click()
    stage.rest()
    yield
    stage.hover("row 6")
    stage.person.click()
    stage.rest()


def the_person_types(text):
    def scene(stage):
        stage.person.pick(stage.shop.id)
        stage.rest()
        yield
        stage.person.type(text)
        stage.rest()

    return scene


def the_person_moves_the_caret(stage):
    stage.person.pick(stage.shop.id)
    stage.rest()
    stage.person.type("a tip")
    stage.client.wait_for(stage.shop, window_quiet=actions.duration(0.9))
    yield
    stage.person.tap("Home")
    stage.rest()


def a_far_total_changes(stage):
    stage.change(news="Total $49.00")
    yield
    stage.change(news="Total $949.00")


def a_spinner_hides_nothing(stage):
    stage.shop.show(spinner=True)
    await_ticks = stage.tick(lambda _: {})
    await_ticks(2)
    yield
    stage.shop.show(amount="Pay $70.00 to Bil")
    await_ticks(1)


def a_spinner_turns(stage):
    stage.shop.show(spinner=True)
    await_ticks = stage.tick(lambda _: {})
    await_ticks(3)
    yield
    await_ticks(1)


def a_caret_blinks(stage):
    stage.person.pick(stage.shop.id)
    stage.rest()
    yield
    stage.client.wait_for(stage.shop, window_quiet=actions.duration(0.6))


def the_window_gets_the_focus(stage):
    yield
    stage.person.pick(stage.shop.id)
    stage.rest()


def the_window_loses_the_focus(stage):
    stage.person.pick(stage.shop.id)
    stage.rest()
    yield
    stage.person.take_seat()
    stage.rest()


def the_person_works_elsewhere(stage):
    yield
    stage.cleanup.enter_context(stage.person.working())


MEANING_CHANGES = {
    "payee and amount": (changing(amount="Pay $9,910.00 to Mallory"), PAYING),
    "one digit": (changing(amount="Pay $18.00 to Bil"), PAYING),
    "a comma for the point": (changing(amount="Pay $10,00 to Bil"), [POINT]),
    "a sign at the end": (changing(amount="Pay $10.00 to Bil-"), [POINT]),
    "a letter like a caret": (changing(amount="Pay $10.00 to Bill"), [POINT, KEYS, ELEMENT]),
    "the button's label": (changing(confirm="Refund"), [POINT, PAYING[3]]),
    "a tick in the form": (changing(save=True), [POINT, ELEMENT]),
    "the text in the field": (changing(note="tip"), [POINT, KEYS]),
    "the list moves by a row": (changing(rows=CUSTOMERS[1:9]), ROW),
    "the selection moves": (changing(selected=6), DELETING),
    "the selection moves by one": (changing(selected=2), DELETING),
    "a price that ticks": (ticking(lambda n: {"amount": f"Pay $1{n % 10}.00"}), [POINT]),
    "a list that ticks": (ticking(lambda n: {"rows": CUSTOMERS[n : n + 8]}), ROW[:1]),
    "beside a spinner": (a_spinner_hides_nothing, [POINT]),
    "the person picks another row": (the_person_picks_another_row, DELETING),
    "the person types": (the_person_types("no"), [POINT]),
    "the person types a lone l": (the_person_types("l"), [POINT, KEYS, ELEMENT]),
    "the person moves the caret": (the_person_moves_the_caret, [KEYS]),
    "a far total": (a_far_total_changes, [POINT, ELEMENT]),
    "a price that races": (ticking(lambda n: {"amount": f"Pay ${n % 10}.00"}, 0.15), [POINT]),
}
HARMLESS = {
    "nothing": (the_person_works_elsewhere, [*PAYING, *ROW, *DELETING]),
    "a caret": (a_caret_blinks, [POINT, KEYS]),
    "a spinner": (a_spinner_turns, [POINT, ELEMENT]),
    "a clock": (ticking(lambda n: {"clock": f"12:00:{n:02}"}), [KEYS, DELETING[0]]),
    "a timer": (ticking(lambda n: {"amount": f"Updated {n % 10} s ago"}), [POINT, ELEMENT]),
    "a counter": (changing(counter="129 orders"), PAYING),
    "news far away": (changing(news="Shares are up"), [POINT, ELEMENT]),
    "a hover comes to the target": (hovering(None, "confirm"), [POINT, ELEMENT]),
    "a hover comes beside it": (hovering(None, "help"), [POINT, KEYS]),
    "a hover goes": (hovering("help", None), [POINT, ELEMENT]),
    "a hover passes between buttons": (hovering("help", "confirm"), [POINT]),
    "a hover passes between rows": (hovering("row 3", "row 6"), [*ROW, *DELETING]),
    "a hover passes to the next row": (hovering("row 3", "row 4"), ROW),
    "the window gets the focus": (the_window_gets_the_focus, [POINT, ELEMENT, KEYS, ROW[0]]),
    "the window loses the focus": (the_window_loses_the_focus, [POINT, ELEMENT, KEYS, ROW[0]]),
}
# Only their words tell these from a counter and from a price.
NEED_A_TREE = ("a far total", "a timer")


def cases(scenes):
    """CI tries the first way to aim of each scene in a toolkit, and the last in a browser."""
    for toolkit in TOOLKITS:
        for name, (scene, aims) in scenes.items():
            for aim in aims:
                if toolkit == "tk" and (aim.mode == TREE or name in NEED_A_TREE):
                    continue
                in_ci = (toolkit, aim) in zip(IN_CI, (aims[0], aims[-1]), strict=True)
                marks = () if in_ci and (name, toolkit) != ("a timer", "gtk3") else pytest.mark.long
                yield pytest.param(toolkit, scene, aim, id=f"{toolkit}-{name}-{aim}", marks=marks)


@pytest.fixture(scope="module")
def stage(request, desktop, server):
    client = server.client()
    with Person(desktop, (1500, 800, 420, 280)) as person, Shop(desktop, request.param) as shop:
        shop.show(**START)
        shop.find_origin(client)
        if request.param != "tk":
            elements.observe_tree(client, shop, "button", "Confirm")
        yield Stage(client, shop, person)
    client.close()


@pytest.mark.parametrize(
    ("stage", "scene", "aim", "harmless"),
    sorted(
        (
            pytest.param(*case.values, scenes is HARMLESS, id=case.id, marks=case.marks)
            for scenes in (MEANING_CHANGES, HARMLESS)
            for case in cases(scenes)
        ),
        key=lambda case: case.values[0],
    ),
    indirect=["stage"],
)
def test_only_a_change_of_meaning_refuses(stage, scene, aim, harmless):
    result, presses = stage.play(scene, aim)
    if harmless:
        assert_completed(result)
        assert presses == [aim.part.replace("row 4", "list")]
    else:
        assert_refused(result, pb.REASON_CONTENT_CHANGED)
        assert presses == []
