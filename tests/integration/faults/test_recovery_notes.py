"""The input service's notes undo what a killed run left, and tell nothing of what it typed."""

import time

import pytest
from Xlib import X

from harness import Server, actions, assert_completed, pb, wait_until

WORD = "пароль"
UNICODE = 0x1000000
KEYSYMS = [UNICODE + ord(letter) for letter in WORD]
FOREIGN = UNICODE + ord("☃")


@pytest.fixture
def server(desktop):
    with Server(desktop) as server:
        yield server


def keymap(desktop):
    rows = desktop.x.get_keyboard_mapping(9, 247)
    return {keycode: row[0] for keycode, row in enumerate(rows, start=9)}


def bind(desktop, keycode, keysym):
    desktop.x.change_keyboard_mapping(keycode, [(keysym,)])
    desktop.x.sync()


def notes_of(server):
    return server.state_dir / "run/input-notes"


def numbers_in(server):
    return {int(word) for word in notes_of(server).read_text().split()[2:] if word.isdigit()}


def test_bindings_are_sealed_and_only_ours_are_undone_after_a_kill(desktop, server, client, app):
    before = keymap(desktop)
    call = client.start_act(client.observe(app), actions.type_text(WORD), actions.wait(60))
    wait_until(lambda: app.text() == WORD)
    server.kill()
    call.exception()
    bound = {keysym: keycode for keycode, keysym in keymap(desktop).items() if keysym in KEYSYMS}
    assert len(bound) == len(WORD)
    assert not numbers_in(server) & {*KEYSYMS, *bound.values()}
    taken = bound[KEYSYMS[0]]
    bind(desktop, taken, FOREIGN)
    server.start()
    wait_until(lambda: keymap(desktop) == before | {taken: FOREIGN}, "our bindings to go")
    bind(desktop, taken, 0)


def test_the_bindings_do_not_spell_the_text(desktop, client, app):
    text = "абвгдежзиклм"
    assert_completed(client.act(client.observe(app), actions.type_text(text)))
    keycodes = [event.keycode for event in app.events("key_press")]
    assert len(keycodes) == len(text)
    assert keycodes != sorted(keycodes)


@pytest.mark.parametrize("delivery", [pb.DELIVERY_BACKGROUND, pb.DELIVERY_FOREGROUND])
def test_a_key_that_is_down_is_sealed_and_comes_up(desktop, server, client, app, delivery):
    call = client.start_act(client.observe(app), actions.key("m", hold=60), delivery=delivery)
    wait_until(lambda: app.events("key_press"))
    server.kill()
    call.exception()
    presses = [line.split() for line in notes_of(server).read_text().splitlines()]
    assert [words[6] for words in presses if words[:1] == ["press"]] == ["0"]
    server.start()
    wait_until(lambda: [e for e in app.events("key_release") if e.keysym == "m"], "the release")
    assert not any(desktop.x.query_keymap())


def test_notes_of_version_0_1_0_are_obeyed_and_removed(desktop, server):
    server.stop()
    before = keymap(desktop)
    ours, taken = [keycode for keycode, keysym in before.items() if keysym == X.NoSymbol][:2]
    bind(desktop, ours, KEYSYMS[0])
    bind(desktop, taken, FOREIGN)
    run = time.time_ns()
    desktop.x.intern_atom(f"_BACKSEAT_INPUT_RUN_{run}")
    notes_of(server).write_text(
        f"backseat-input-notes 1\nrun {run}\nspare {ours} {KEYSYMS[0]}\n"
        f"spare {taken} {KEYSYMS[1]}\nend\n"
    )
    server.start()
    wait_until(lambda: not numbers_in(server) & set(KEYSYMS), "the letters to go")
    wait_until(lambda: keymap(desktop) == before | {taken: FOREIGN}, "our binding to go")
    bind(desktop, taken, 0)
