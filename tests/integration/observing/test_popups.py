"""Menus, dropdowns and tooltips of real toolkits, opened under a cover by pixels and keys alone."""

import pytest

from harness import (
    Desktop,
    Person,
    Server,
    actions,
    apps,
    assert_completed,
    pb,
    picture,
    wait_until,
)
from harness.elements import centre, find_all, observe_tree

pytestmark = pytest.mark.unguarded

CASES = [*(("openbox", toolkit) for toolkit in apps.TOOLKITS), ("xfwm4", "gtk3"), ("xfwm4", "qt")]
# These grab the person's pointer by its id, so they can only be made to let go.
GRAB_ALL_POINTERS = ("qt", "chromium")
# GTK looks for the pointer itself before it shows one, and Tk has none.
WITH_TOOLTIPS = ("qt", "chromium", "firefox")


class Bench:
    def __init__(self, probe, person, client):
        self.probe, self.person, self.client = probe, person, client
        self.disturbances = set()

    def locate(self, role, name):
        if self.probe.centres:
            (x, y), origin = self.probe.centres[name], self.client.observe(self.probe).frame.bounds
            return x - origin.x, y - origin.y
        # Qt names a dropdown by its choice.
        name = None if role == "combobox" else name
        seen = observe_tree(self.client, self.probe, "button", "Context")
        return centre(find_all(seen, role, name)[-1])

    def do(self, *steps):
        def attempt():
            seen = self.client.observe(self.probe)
            result = self.client.act(seen, *steps, allow_content_change=True)
            # A browser tells of its focus a moment after its menu has opened.
            stale = (result.outcome, result.reason) == (pb.OUTCOME_REFUSED, pb.REASON_FOCUS_CHANGED)
            return None if stale else result

        result = assert_completed(wait_until(attempt, "the focus to settle"))
        self.disturbances |= {(each.kind, each.repaired) for each in result.disturbances}

    def await_popups(self, count):
        def attempt():
            seen = self.client.observe(self.probe)
            image = picture(seen)
            boxes = [(p.x, p.y, p.x + p.width, p.y + p.height) for p in seen.popups]
            has_text = all(len(image.crop(box).getcolors(1 << 24)) > 10 for box in boxes)
            return seen if has_text and len(boxes) == count else None

        return wait_until(attempt, f"{count} popups in the image")

    def open_context_menu(self, aside=0):
        x, y = self.locate("button", "Context")
        x += aside
        self.do(actions.click(x, y, button=pb.BUTTON_RIGHT))
        seen = self.await_popups(1)
        [menu] = seen.popups
        assert menu.x - 50 < x < menu.x + menu.width + 50, "the menu is far from the click"
        return seen

    def assert_the_person_has_the_seat_beside(self, seen):
        person, [popup], origin = self.person, seen.popups, seen.frame.bounds
        x, y = origin.x + popup.x + 40, max(0, origin.y + popup.y) + 40
        wait_until(lambda: person.sees(x, y) == Person.COLOUR, "the popup to be out of sight")
        wait_until(person.has_devices, "the person to have their devices")
        person.move(int(x), int(y))
        person.click()
        person.type("mine")
        assert len(person.window.clicks()) == 1
        assert self.await_popups(1).popups == seen.popups

    def assert_left_alone(self):
        self.await_popups(0)
        assert self.person.disturbances() == {"clicks"}
        unavoidable = {(pb.DISTURBANCE_KIND_POINTER_GRABBED, True)}
        assert self.disturbances <= (
            unavoidable if self.probe.toolkit in GRAB_ALL_POINTERS else set()
        )


@pytest.fixture(params=CASES, ids="-".join)
def bench(request):
    manager, toolkit = request.param
    with (
        Desktop(manager) as desktop,
        Server(desktop) as server,
        apps.Probe(desktop, toolkit) as probe,
        Person(desktop) as person,
    ):
        yield Bench(probe, person, server.client())


def pick_from_the_dropdown(bench):
    bench.do(actions.click(*bench.locate("combobox", "Colour")))
    seen = bench.await_popups(1)
    bench.assert_the_person_has_the_seat_beside(seen)
    [popup] = seen.popups
    # GTK 3 leaves the top of a long list blank, and Tk's runs off the bottom of the screen.
    depth = 0.3 if bench.probe.toolkit == "tk" else 0.8
    bench.do(actions.click(popup.x + popup.width / 2, popup.y + popup.height * depth))
    bench.probe.wait_for("change", name="Colour")
    bench.await_popups(0)


def use_the_context_menu_by_keys(bench):
    bench.open_context_menu()
    bench.do(actions.key("Escape"))
    bench.await_popups(0)
    if bench.probe.toolkit not in apps.BROWSERS:
        # On the same spot so soon it would be a double click, at which Qt closes the menu.
        bench.open_context_menu(aside=15)
        bench.do(actions.key("Down"), actions.key("Enter"))
        bench.probe.wait_for("menu")
        bench.await_popups(0)


def use_the_context_menu_by_a_held_button(bench):
    """Tk closes a menu at a release that comes before the pointer has entered it."""
    client, right = bench.client, {"button": pb.BUTTON_RIGHT}
    press = actions.button_down(*bench.locate("button", "Context"), **right)
    seen = assert_completed(client.act(client.observe(bench.probe), press)).observation
    bench.await_popups(1)
    seen = assert_completed(client.act(seen, actions.wait(0))).observation
    [menu] = seen.popups
    item = menu.x + menu.width / 2, menu.y + menu.height * 0.75
    assert_completed(client.act(seen, actions.move(*item), actions.button_up(**right)))
    bench.probe.wait_for("menu", name="Copy")


def test_popups_are_in_the_image_take_input_and_leave_the_person_alone(bench):
    pick_from_the_dropdown(bench)
    with bench.person.working():
        if bench.probe.toolkit == "tk":
            use_the_context_menu_by_a_held_button(bench)
        else:
            use_the_context_menu_by_keys(bench)
        if bench.probe.toolkit in WITH_TOOLTIPS:
            bench.do(actions.move(*bench.locate("button", "Ask")))
            bench.await_popups(1)
            bench.do(actions.move(*bench.locate(None, "Pad")))
    bench.assert_left_alone()
