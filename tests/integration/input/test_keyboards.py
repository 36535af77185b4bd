"""Text arrives exactly, whatever the keyboard's state, and leaves that state as it was."""

import string

import pytest
from Xlib import XK, X

from harness import (
    Desktop,
    Person,
    PlainApp,
    Server,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    wait_until,
)

pytestmark = pytest.mark.unguarded

XK.load_keysym_group("xkb")

BACKGROUND, FOREGROUND = pb.DELIVERY_BACKGROUND, pb.DELIVERY_FOREGROUND
ASCII = "".join(map(chr, range(32, 127)))
CJK = "".join(chr(0x4E00 + 7 * i) for i in range(300))
ALPHABETS = string.ascii_lowercase * 40
# Each route, and each way in which toolkits follow the keymap.
READERS = {
    "gtk3": ("gtk3", BACKGROUND),
    "gtk4": ("gtk4", BACKGROUND),
    "qt": ("qt", BACKGROUND),
    "tk": ("tk", BACKGROUND),
    "xterm": ("xterm", BACKGROUND),
    "chromium": ("chromium", BACKGROUND),
    "firefox": ("firefox", BACKGROUND),
    "gtk3-foreground": ("gtk3", FOREGROUND),
    "xterm-foreground": ("xterm", FOREGROUND),
}


@pytest.fixture(scope="module")
def server(desktop):
    with Server(desktop, env={"LC_ALL": "C"}) as server:
        yield server


class Typist:
    def __init__(self, client, app, delivery, person):
        self.client, self.app, self.delivery, self.person = client, app, delivery, person

    def start(self, *steps, **fields):
        observation = self.client.observe(self.app)
        # Nothing waits for the app to draw the last text.
        fields |= {"refresh": {"skip": True}, "allow_content_change": True}
        return self.client.start_act(observation, *steps, delivery=self.delivery, **fields)

    def do(self, *steps):
        assert_completed(self.start(*steps).result().result)

    def text(self):
        return self.app.value("Name") or ""

    def settled_text(self):
        """Types a mark, so that all before it has arrived once it has."""
        self.do(actions.type_text("§"))
        return wait_until(lambda: (text := self.text()).endswith("§") and text, "the mark")[:-1]

    def assert_types(self, text):
        before, state = self.text(), self.person.modifiers()
        self.do(actions.type_text(text))
        assert self.settled_text().removeprefix(before) == text
        assert self.person.modifiers() == state


@pytest.fixture(scope="module", params=READERS)
def typist(request, desktop, server):
    toolkit, delivery = READERS[request.param]
    with apps.Probe(desktop, toolkit) as app, Person(desktop) as person:
        yield Typist(server.client(), app, delivery, person)


@pytest.fixture
def set_layout(desktop):
    yield lambda *words: desktop.run("setxkbmap", "-option", "", *words)
    desktop.run("setxkbmap", "-option", "", "us")


@pytest.mark.parametrize("delivery", [BACKGROUND, FOREGROUND])
def test_all_of_ascii_is_exact_as_a_fresh_desktops_first_input(delivery):
    with Desktop() as desktop, Server(desktop) as server, PlainApp(desktop) as app:
        client = server.client()
        text = actions.type_text(ASCII + "\n\t\r\n.")
        assert_completed(client.act(client.observe(app), text, delivery=delivery))
        assert app.text() == ASCII + "\n\t\n."


@pytest.mark.parametrize("delivery", [BACKGROUND, FOREGROUND])
def test_a_german_layout_from_before_our_start_changes_nothing(delivery):
    with Desktop() as desktop:
        desktop.run("setxkbmap", "de")
        with Server(desktop) as server, PlainApp(desktop) as app, Person(desktop):
            client = server.client()
            steps = actions.type_text("yzYZ@/ß€"), actions.key("ctrl+z")
            assert_completed(client.act(client.observe(app), *steps, delivery=delivery))
            assert app.text() == "yzYZ@/ß€"
            chord = app.events("key_press")[-1]
            assert (chord.keysym, chord.state) == ("z", X.ControlMask)


def test_a_german_layout_that_is_set_while_we_run_changes_nothing(typist, set_layout):
    set_layout("de")
    typist.assert_types("yzYZ@/ß€^`")
    chords = len(typist.app.events("chord"))
    typist.do(actions.key("ctrl+z"))
    wait_until(lambda: typist.app.events("chord")[chords:], "the chord")
    assert typist.app.events("chord")[chords].chord == "ctrl+z"
    # That was Undo, which may have taken the last mark away.
    typist.do(actions.type_text("."))
    wait_until(lambda: typist.text().endswith("."), "the field to settle")


def test_the_person_types_in_their_own_layout_in_an_app_that_we_typed_in(typist, set_layout):
    set_layout("de")
    typist.assert_types("Жy")
    before, person = typist.text(), typist.person
    person.pick(typist.app.id)
    person.type("yzß")
    wait_until(lambda: len(typist.text()) == len(before) + 3, "the person's text")
    person.take_seat()
    assert typist.text() == before + "yzß"


def test_caps_lock_and_a_second_group_neither_count_nor_change(typist, set_layout):
    set_layout("-option", "grp:sclk_toggle", "us,ru")
    person = typist.person
    person.tap("Caps_Lock")
    person.tap("ISO_Next_Group")
    try:
        assert person.modifiers() == X.LockMask | 1 << 13
        typist.assert_types("Test1 Тест")
    finally:
        person.tap("ISO_Next_Group")
        person.tap("Caps_Lock")


def test_a_long_text_keeps_its_order_while_the_person_holds_and_releases_ctrl(typist):
    person = typist.person
    person.press("Control_L")
    try:
        typist.assert_types("held")
        before = typist.text()
        call = typist.start(actions.type_text(ALPHABETS))
        wait_until(lambda: typist.text() != before, "the first letters")
    finally:
        person.release("Control_L")
    assert_completed(call.result().result)
    assert typist.settled_text().removeprefix(before) == ALPHABETS
    assert person.modifiers() == 0


def test_a_cancelled_text_stops_at_the_count_that_it_reports(typist, request):
    before, text = typist.text(), ALPHABETS * 90
    call = typist.start(actions.type_text(text), request_id=request.node.callspec.id)
    wait_until(lambda: typist.text() != before, "the first letters")
    typist.client.call("CancelAction", request_id=request.node.callspec.id)
    result = call.result().result
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_CANCELLED)
    assert typist.settled_text().removeprefix(before) == text[: result.steps[0].sent_count]


# Last, because fields are slow to edit with so many fonts in them.
def test_ascii_accents_emoji_and_300_distinct_characters_are_exact(typist):
    typist.assert_types(ASCII + "àÀéÉÑÜ a😀b Жж €")
    typist.assert_types(CJK)


def test_the_keymap_goes_back_to_what_it_was(desktop, client, app, set_layout):
    set_layout("fr")
    before = desktop.run("xkbcomp", desktop.display, "-")
    assert_completed(client.act(client.observe(app), actions.type_text(CJK[:40])))
    assert app.text() == CJK[:40]
    wait_until(lambda: desktop.run("xkbcomp", desktop.display, "-") == before, "the old keymap")


def test_two_apps_share_the_spare_keycodes_without_a_wrong_character(desktop, client, app):
    with PlainApp(desktop, ping=False) as other:
        texts = {app: CJK[:150], other: CJK[150:]}
        calls = [
            client.start_act(client.observe(a), actions.type_text(t)) for a, t in texts.items()
        ]
        for call in calls:
            assert_completed(call.result().result)
        assert {each: each.text() for each in texts} == texts


def test_named_keys_arrive_as_their_keysyms(client, app):
    keysyms = {
        "PageDown": "Next",
        "F5": "F5",
        "F24": "F24",
        "KP_7": "KP_7",
        "NumpadEnter": "KP_Enter",
        "ctrl++": "plus",
        "shift+Tab": "ISO_Left_Tab",
        "BrowserBack": "XF86Back",
        "super": "Super_L",
    }
    assert_completed(client.act(client.observe(app), *map(actions.key, keysyms)))
    assert [event.keysym for event in app.events("key_press")] == list(keysyms.values())


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "xterm"])
def test_no_background_chord_sets_off_a_shortcut_of_the_window_manager(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as app, Person(desktop) as person:
        for chord in ("alt+F4", "alt+Tab", "super+d"):
            result = client.act(client.observe(app), actions.key(chord))
            if toolkit == "xterm":
                assert_refused(result, pb.REASON_BACKGROUND_UNAVAILABLE)
            else:
                assert_completed(result)
        assert_completed(client.act(client.observe(app), actions.key("alt+b")))
        app.wait_for("chord", chord="alt+b")
        person.assert_undisturbed()
