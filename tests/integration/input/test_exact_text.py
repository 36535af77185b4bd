"""Text is exact, or is not called complete."""

import subprocess

from harness import Person, actions, apps, assert_completed, pb, wait_until
from harness.editors import Editors
from harness.waiting import read_line

# More letters than a layout has spare keys.
RUSSIAN = "Съешь же ещё этих мягких французских булок, да выпей чаю"


def test_an_app_that_takes_no_pings_gets_no_text_while_it_is_busy(desktop, client):
    with Editors(desktop, client, "tk") as editors, Person(desktop):
        (editors.folder / "busy").touch()
        result = client.act(
            client.observe(editors.agent), actions.key("F5"), actions.type_text(RUSSIAN)
        )
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_APP_UNRESPONSIVE)
        (editors.folder / "busy").unlink()
        assert_completed(client.act(client.observe(editors.agent), actions.type_text(RUSSIAN)))
        wait_until(lambda: editors.text("agent") == RUSSIAN, "the text, once")


def test_swing_gets_a_character_above_16_bits_whole(desktop, client):
    with apps.Probe(desktop, "swing") as app:
        text = "a\U0001f469b"
        result = client.act(
            client.observe(app), actions.type_text(text), delivery=pb.DELIVERY_FOREGROUND
        )
        assert_completed(result)
        app.wait_for("change", name="Name", value=text)


def test_a_prompts_own_grab_lets_keys_reach_it_and_no_other_window(desktop, client, app, person):
    prompt = desktop.spawn(
        ["pinentry-gtk-2"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    )
    try:
        prompt.stdin.write(b"OPTION grab\nSETTITLE Prompt\nGETPIN\n")
        (window,) = wait_until(lambda: desktop.find_windows("Prompt"), "the prompt")
        wait_until(lambda: not person.has_devices(), "its grab")
        really = {"delivery": pb.DELIVERY_FOREGROUND}
        elsewhere = client.act(client.observe(app), actions.type_text("wrong"), **really)
        assert (elsewhere.outcome, elsewhere.reason) == (
            pb.OUTCOME_REFUSED,
            pb.REASON_FOCUS_CHANGED,
        )
        assert_completed(
            client.act(client.observe(window), actions.type_text("sample\n"), **really)
        )
        answers = iter(lambda: read_line(prompt.stdout, "pinentry"), None)
        assert next(line for line in answers if line.startswith("D ")) == "D sample"
    finally:
        desktop.end(prompt)
