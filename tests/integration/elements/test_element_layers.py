"""Clicks on elements in desktop toolkits, judged by what the app prints."""

import sys

import pytest
from PIL import ImageColor

from harness import (
    FIXTURES,
    Desktop,
    Person,
    Server,
    apps,
    assert_completed,
    assert_refused,
    pb,
    picture,
    wait_until,
)
from harness import actions as do
from harness.elements import centre, find, find_all, observe_tree, rect_of

pytestmark = pytest.mark.unguarded

COMMANDS = {
    "gtk3": [sys.executable, FIXTURES / "layers_gtk.py", "3"],
    "gtk4": [sys.executable, FIXTURES / "layers_gtk.py", "4"],
    "qt": [sys.executable, FIXTURES / "layers_qt.py"],
    "swing": [
        *("java", "-cp", "/usr/share/java/java-atk-wrapper.jar"),
        "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
        FIXTURES / "layers_swing.java",
    ],
}


def layers(desktop, toolkit):
    return apps.App(desktop, COMMANDS[toolkit], "Layers", {"GSK_RENDERER": "cairo"})


def clicks(app):
    return [line[6:] for line in app.output().splitlines() if line.startswith("click ")]


def click(client, app, name, **fields):
    seen = observe_tree(client, app, None, "Clear")
    [element] = [e for e in seen.elements if e.name == name and e.role != "text"]
    return client.act(seen, do.click(element), **fields)


@pytest.mark.parametrize("toolkit", COMMANDS)
def test_a_covered_button_is_refused_until_its_cover_has_gone(desktop, client, toolkit):
    with layers(desktop, toolkit) as app, Person(desktop) as person:
        # Swing takes the focus once more by itself while it starts.
        observe_tree(client, app, None, "Clear")
        person.take_seat()
        refusal = assert_refused(click(client, app, "Under"), pb.REASON_ACTION_UNAVAILABLE)
        assert "Banner" in refusal.message
        names = ["Clear", "Banner", "Under"] + ["Eager"] * (toolkit != "swing")
        for name in names:
            assert_completed(click(client, app, name))
        wait_until(lambda: clicks(app) == names, "each click")
        person.assert_undisturbed()


@pytest.mark.parametrize("tabs", ["related", "named", "none"])
def test_a_click_never_goes_to_the_page_that_has_replaced_the_elements(desktop, client, tabs):
    command = [sys.executable, FIXTURES / "pages_gtk4.py", tabs]
    with apps.App(desktop, command, "Pages", {"GSK_RENDERER": "cairo"}) as app:

        def turn_to(title, button):
            seen = observe_tree(client, app, None, title)
            turner = next(e for e in seen.elements if e.name == title and e.role != "generic")
            assert_completed(client.act(seen, do.click(turner)))
            wait_until(lambda: app.output().endswith(f"page {title}\n"), "the page")
            return observe_tree(client, app, "button", button)

        turn_to("Two", "Erase")
        seen = turn_to("One", "Keep")
        kept = client.act(seen, do.click(find(seen, "button", "Keep")))
        if tabs != "none":
            assert_completed(kept)
        seen = observe_tree(client, app)
        left_over = find_all(seen, "button", "Erase")
        assert not left_over or tabs == "none"
        waited = client.wait_for(app, seconds=0.3, text_appears="Erase")
        assert waited.answer == (
            pb.WAIT_ANSWER_CANNOT_TELL if left_over else pb.WAIT_ANSWER_NOT_MET
        )
        for erase in left_over:
            assert_refused(client.act(seen, do.click(erase)), pb.REASON_ACTION_UNAVAILABLE)
        turn_to("Two", "Erase")
        assert clicks(app) == ["Keep"] * (kept.outcome == pb.OUTCOME_COMPLETED)


def test_bounds_in_gtk_4_allow_for_padding_and_margins(desktop, client):
    command = [sys.executable, FIXTURES / "padded_gtk4.py"]
    with apps.App(desktop, command, "Padded", {"GSK_RENDERER": "cairo"}) as app:
        for name in ("red", "blue"):

            def agree(name=name):
                seen = observe_tree(client, app, "button", name)
                x, y, width, height = map(int, rect_of(find(seen, "button", name)))
                drawn = picture(seen).convert("RGB").crop((x, y, x + width, y + height))
                return drawn.getcolors() == [(width * height, ImageColor.getrgb(name))] and seen

            seen = wait_until(agree, "the button's bounds to be those in the image")
            assert_completed(client.act(seen, do.click(find(seen, "button", name))))
        wait_until(lambda: clicks(app) == ["red", "blue"], "each click")


def test_without_events_a_click_is_an_action_only_if_that_tells_the_app(desktop, client):
    session = client.call("OpenSession", defaults={"accessibility_only": True}).session.id
    with layers(desktop, "qt") as app:

        def attempt(role, name, times):
            seen = observe_tree(client, app, role, name, session_id=session)
            return client.act(seen, *[do.click(find(seen, role, name))] * times)

        assert_refused(attempt("radio", "Eager", 1), pb.REASON_ACTION_UNAVAILABLE)
        assert assert_completed(attempt("button", "Clear", 2)).steps[0].route == "accessibility"
        wait_until(lambda: clicks(app) == ["Clear", "Clear"], "both clicks")


def test_bounds_in_swing_are_where_the_buttons_are(desktop, client):
    with layers(desktop, "swing") as app:
        seen = observe_tree(client, app, "button", "Between")
        assert rect_of(find(seen, "button", "Between")) == (0, 40, 300, 40)
        point = centre(find(seen, "button", "Between"))
        fields = {"delivery": pb.DELIVERY_FOREGROUND, "allow_content_change": True}
        assert_completed(client.act(seen, do.click(*point), **fields))
        wait_until(lambda: clicks(app) == ["Between"], "the click")


@pytest.mark.parametrize(
    ("window_manager", "toolkit"),
    [("i3-tiling", "gtk3")]
    + [pytest.param("i3", toolkit, marks=pytest.mark.long) for toolkit in apps.WITH_ELEMENTS],
)
def test_bounds_are_right_in_a_frame_of_unknown_size(window_manager, toolkit):
    with (
        Desktop(window_manager) as desktop,
        Server(desktop) as server,
        apps.Probe(desktop, toolkit) as probe,
    ):
        client = server.client()

        def agree():
            seen = observe_tree(client, probe, None, "Pad")
            return rect_of(find(seen, None, "Pad")) == apps.find_pad(picture(seen))

        wait_until(agree, "the pad's bounds to be those in the image")
