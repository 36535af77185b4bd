"""An agent neither gets nor harms what the person has copied or selected."""

import contextlib
import http.server
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading

import pytest
from Xlib import Xatom

from harness import (
    FIXTURES,
    Person,
    apps,
    assert_completed,
    assert_refused,
    pb,
    rpc_error,
    wait_until,
)
from harness import actions as do
from harness.clipboard import all_formats, copied, owner, xclip
from harness.elements import centre, find, observe_tree
from harness.remote import RemoteServer
from harness.waiting import PATIENCE

pytestmark = pytest.mark.unguarded

PERSONS = {"text/plain": b"person's", "text/html": b"<b>person's</b>", "image/png": b"\x89PNG"}
SECRET = {"text/plain": b"hunter2", "x-kde-passwordManagerHint": b"secret"}
COPY_ALL = (do.key("ctrl+a"), do.key("ctrl+c"))
NO_SCOPE = ["observe", "act"]
long = pytest.mark.long


@pytest.fixture(scope="module")
def server(desktop):
    with RemoteServer(desktop) as server:
        yield server


@pytest.fixture
def grant(server, request):
    """Returns a client of a caller that no other test has used."""
    name = re.sub(r"\W", "_", request.node.name)[-50:] + os.urandom(4).hex()

    def set_table(*lines, scopes=(*NO_SCOPE, "clipboard", "foreground")):
        head = ["version = 1", f"[callers.{name}]", f"scopes = {list(scopes)}"]
        server.set_policy("\n".join([*head, *lines]))
        return server.remote_client(name)

    return set_table


def act(client, app, *steps, **fields):
    return client.act(client.observe(app), *steps, allow_content_change=True, **fields)


def run(client, app, *steps, **fields):
    return assert_completed(act(client, app, *steps, **fields))


def reads_of(desktop, copier):
    desktop.end(copier)
    return copier.stdout.read().splitlines()


def last_claim(desktop, service):
    """The owner's id does not tell of a claim in the name of the app that copied."""
    window = desktop.x.create_resource_object("window", service)
    return window.get_full_property(desktop.x.get_atom("_BACKSEAT_CLAIMED"), Xatom.INTEGER).value


@contextlib.contextmanager
def shielded(desktop, *copy):
    """A copy while the service is the owner, once that has claimed the clipboard again."""
    ours = owner(desktop)
    before = last_claim(desktop, ours)
    with copied(desktop, *copy) as copier:
        wait_until(lambda: last_claim(desktop, ours) != before, "the copy to be shielded")
        yield copier


def press(person, letter):
    person.press("Control_L")
    person.tap(letter)
    person.release("Control_L")


def pick_from_edit_menu(client, person, editor, letter):
    person.press("Alt_L")
    person.tap("e")
    person.release("Alt_L")
    wait_until(lambda: client.observe(editor).popups, "the menu")
    person.tap(letter)


def select_all(toolkit):
    return do.key("ctrl+slash" if toolkit == "tk" else "ctrl+a")


@contextlib.contextmanager
def stalling_page(desktop, browser, when):
    """Gives the app, what its page has recorded, and the events `stalled` and `go`."""
    events, stalled, go = [], threading.Event(), threading.Event()

    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=FIXTURES)

        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.path == "/gate":
                stalled.set()
                go.wait(1)
            else:
                events.append(json.loads(body))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"go" if go.is_set() else b"")

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        url = f"http://127.0.0.1:{site.server_port}/stalling_paste.html?when={when}"
        try:
            with apps.browser(desktop, browser, url, "Stalling paste") as app:
                wait_until(lambda: events, "the page")
                yield app, events, stalled, go
        finally:
            site.shutdown()


@pytest.mark.parametrize("browser", ["chromium", pytest.param("firefox", marks=long)])
@pytest.mark.parametrize("when", ["key", "paste"])
def test_a_page_that_stalls_past_the_paste_and_a_new_copy_gets_only_its_text(
    desktop, grant, browser, when
):
    agent = grant()
    with (
        stalling_page(desktop, browser, when) as (app, events, stalled, go),
        Person(desktop),
        copied(desktop, PERSONS),
    ):
        act(agent, app, do.paste("agent's"))
        wait_until(stalled.is_set, "the page to stall")
        assert xclip(desktop) == b"person's"
        ours = owner(desktop)
        with copied(desktop, {"text/plain": b"newer"}):
            wait_until(lambda: owner(desktop) == ours, "the new copy to be shielded")
            go.set()
            wait_until(lambda: len(events) == 3, "the paste")
            assert xclip(desktop) == b"newer"
        told = {event["kind"]: event for event in events}
        assert told["read"]["texts"][0] == "agent's"
        # Chromium drops a paste if the clipboard changes while the page handles it.
        assert {told["read"]["texts"][1], told["done"]["value"]} <= {"agent's", ""}


@pytest.mark.parametrize(
    "toolkit", ["gtk3", "gtk4", "qt", "tk", "chromium", pytest.param("firefox", marks=long)]
)
def test_the_agent_and_the_person_each_paste_their_own_copy_in_one_app(desktop, grant, toolkit):
    agent = grant()
    with apps.Probe(desktop, toolkit) as probe, Person(desktop) as person, copied(desktop, PERSONS):
        before = all_formats(desktop)
        run(agent, probe, do.type_text("mine"), select_all(toolkit), do.key("ctrl+c"))
        assert agent.call("ReadClipboard").text == "mine"
        assert all_formats(desktop) == before
        run(agent, probe, do.key("End"), do.key("ctrl+v"))
        probe.wait_for("change", name="Name", value="minemine")
        person.assert_undisturbed()

        person.pick(probe.id)
        # A browser may be yet to act on the agent's key.
        run(agent, probe, do.wait(0.2))
        claim = last_claim(desktop, ours := owner(desktop))
        person.tap("End")
        if toolkit == "chromium":
            wait_until(lambda: last_claim(desktop, ours) != claim, "a claim before the paste key")
        press(person, "v")
        probe.wait_for("change", name="Name", value="minemineperson's")
        press(person, "slash" if toolkit == "tk" else "a")
        press(person, "c")
        wait_until(lambda: xclip(desktop) == b"minemineperson's", "the person's copy")
        person.take_seat()
        run(agent, probe, do.key("End"), do.key("ctrl+v"))
        probe.wait_for("change", name="Name", value="minemineperson'smine")
        assert xclip(desktop) == b"minemineperson's"


@pytest.mark.parametrize("browser", ["chromium", pytest.param("firefox", marks=long)])
def test_a_stalled_page_gets_nothing_of_the_persons_when_they_paste_in_that_browser(
    desktop, grant, browser
):
    agent = grant()
    with (
        stalling_page(desktop, browser, "key") as (app, events, stalled, go),
        Person(desktop) as person,
        copied(desktop, PERSONS),
    ):
        act(agent, app, do.paste("agent's"))
        wait_until(stalled.is_set, "the page to stall")
        person.pick(app.id)
        press(person, "v")
        go.set()
        wait_until(lambda: len(events) >= 3, "the paste")
        # A later one is the person's own.
        first = next(event for event in events if event["kind"] == "read")
        assert "person's" not in str(first)


@pytest.mark.parametrize("why", ["marked", "denied"])
def test_a_secret_that_is_copied_while_a_paste_is_owed_is_hidden_unread(desktop, grant, app, why):
    agent = grant("deny_apps = ['vault']")
    formats, name = (SECRET, "Copier") if why == "marked" else ({"text/plain": b"hunter2"}, "Vault")
    with apps.Probe(desktop, "gtk3") as probe, Person(desktop):
        seen = agent.observe(probe)
        call = agent.start_act(seen, do.paste("a"), do.key("F5", hold=5), allow_content_change=True)
        probe.wait_for("change", name="Name", value="a")
        with shielded(desktop, formats, name) as copier:
            call.cancel()
            assert xclip(desktop) == b"hunter2"
            assert_refused(act(agent, app, do.key("ctrl+v")), pb.REASON_ACTION_UNAVAILABLE)
            assert rpc_error(agent.call, "ReadClipboard").reason == "POLICY_DENIED"
            assert xclip(desktop) == b"hunter2"
            desktop.end(copier)
        wait_until(lambda: not owner(desktop), "the secret to end with its app")


def test_the_app_of_a_hidden_secret_still_pastes_it(desktop, grant):
    """A password manager reads the clipboard to know whether to clear it."""
    agent = grant("deny_apps = ['probe']")
    with (
        apps.Probe(desktop, "qt") as vault,
        apps.Probe(desktop, "gtk3") as probe,
        Person(desktop) as person,
    ):
        person.pick(vault.id)
        person.type("pw")
        press(person, "a")
        seen = agent.observe(probe)
        call = agent.start_act(seen, do.paste("a"), do.key("F5", hold=5), allow_content_change=True)
        probe.wait_for("change", name="Name", value="a")
        ours = owner(desktop)
        before = last_claim(desktop, ours)
        press(person, "c")
        wait_until(lambda: last_claim(desktop, ours) != before, "the copy to be shielded")
        call.cancel()
        assert owner(desktop) != ours
        person.tap("End")
        press(person, "v")
        vault.wait_for("change", name="Name", value="pwpw")


def test_a_stalled_page_does_not_get_a_secret_that_is_copied_later(desktop, grant):
    agent = grant()
    with stalling_page(desktop, "chromium", "key") as (app, events, stalled, go), Person(desktop):
        call = agent.start_act(agent.observe(app), do.paste("agent's"), allow_content_change=True)
        wait_until(stalled.is_set, "the page to stall")
        with shielded(desktop, SECRET) as copier:
            go.set()
            wait_until(lambda: len(events) == 3, "the paste")
            assert "hunter2" not in str(events)
            call.result()
            assert xclip(desktop) == b"hunter2"
            assert reads_of(desktop, copier) == [b"read text/plain"]


def test_a_secret_that_cannot_be_hidden_from_an_owed_paste_is_cleared(desktop, grant, app):
    agent = grant()
    # This app never asks for the text.
    call = agent.start_act(agent.observe(app), do.paste("agent's"))
    wait_until(lambda: app.events("key_press"))
    # It ends once it has lost the clipboard.
    command = ["xclip", "-quiet", "-selection", "clipboard", "-target", "x-kde-passwordManagerHint"]
    subprocess.run(command, input=b"secret", env=desktop.env, timeout=PATIENCE, check=True)
    assert all_formats(desktop) == {}
    result = call.result().result
    assert result.outcome == pb.OUTCOME_PARTIAL
    assert "cleared" in result.disturbances[0].message


def test_the_persons_paste_amid_the_agents_steps_never_gives_the_agents_text(desktop, grant):
    agent = grant()
    with apps.Probe(desktop, "gtk3") as probe, Person(desktop) as person, copied(desktop, PERSONS):
        person.pick(probe.id)
        run(agent, probe, do.paste("agent's "))
        probe.clear()
        call = agent.start_act(agent.observe(probe), *[do.key("ctrl+k")] * 30)
        wait_until(probe.events, "the first key")
        press(person, "v")
        call.result()
        person.type(".")
        wait_until(lambda: (probe.value("Name") or "").endswith("."), "the person's key")
        assert probe.value("Name") in ("agent's .", "agent's person's.")


def test_a_copy_by_a_button_is_the_callers_while_the_person_types_in_that_app(desktop, grant):
    agent = grant()
    command = [sys.executable, FIXTURES / "copy_button_gtk3.py"]
    with (
        apps.App(desktop, command, "Copying") as app,
        Person(desktop) as person,
        copied(desktop, PERSONS),
    ):
        person.pick(wait_until(lambda: desktop.find_windows("Writing"))[0])
        with person.working():
            run(agent, app, do.click(50, 50))
            assert agent.call("ReadClipboard").text == "link"
        assert xclip(desktop) == b"person's"


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4"])
def test_a_window_that_the_person_enters_right_after_a_step_has_its_caret(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as probe, Person(desktop) as person:
        run(client, probe, do.key("End"))
        with person.expecting_no_gap_in_the_focus():
            person.pick(probe.id)
            person.type("a")
            probe.wait_for("change", name="Name", value="a")
            wait_until(
                lambda: find(observe_tree(client, probe), "textbox", "Name").focused, "the caret"
            )


def test_the_person_finds_paste_enabled_right_after_a_step(desktop, grant, client):
    agent = grant(scopes=NO_SCOPE)
    file = desktop.home / "enabled.txt"
    file.write_text("")
    with (
        apps.mousepad(desktop, file) as editor,
        Person(desktop) as person,
        copied(desktop, PERSONS),
    ):
        run(agent, editor, do.click(100, 200))
        person.pick(editor.id)
        pick_from_edit_menu(client, person, editor, "p")
        wait_until(lambda: press(person, "s") or file.read_text(), "the paste")
        assert file.read_text() == "person's"


@pytest.mark.parametrize("toolkit", ["tk", "qt"])
def test_a_copy_in_the_app_that_holds_the_persons_copy_is_undone(desktop, grant, toolkit):
    agent = grant()
    with apps.Probe(desktop, toolkit) as probe, Person(desktop) as person:
        person.pick(probe.id)
        person.type("theirs")
        press(person, "slash" if toolkit == "tk" else "a")
        press(person, "c")
        wait_until(lambda: xclip(desktop) == b"theirs", "the person's copy")
        person.take_seat()
        run(agent, probe, select_all(toolkit), do.type_text("mine"))
        run(agent, probe, select_all(toolkit), do.key("ctrl+c"))
        assert agent.call("ReadClipboard").text == "mine"
        assert xclip(desktop) == b"theirs"


@pytest.mark.parametrize("step", [do.key("ctrl+c"), do.click(50, 50)], ids=["key", "button"])
def test_an_unannounced_copy_waits_until_the_persons_is_saved(desktop, grant, step):
    agent = grant()
    command = [sys.executable, FIXTURES / "long_copy_tk.py"]
    with apps.App(desktop, command, "Long copy") as app, Person(desktop):
        run(agent, app, step)
        wait_until(lambda: agent.call("ReadClipboard").text == "mine", "the copy")
        assert xclip(desktop).count(b"theirs ") == 1_000_000


def test_a_copy_by_a_menu_is_the_callers_own_and_a_write_ends_it(desktop, grant, client):
    agent = grant()
    file = desktop.home / "menu.txt"
    file.write_text("agent's")
    with apps.mousepad(desktop, file) as editor, Person(desktop), copied(desktop, PERSONS):
        before = all_formats(desktop)
        run(agent, editor, do.key("ctrl+a"), do.key("alt+e"))
        run(agent, editor, do.key("c"))
        wait_until(lambda: agent.call("ReadClipboard").text == "agent's", "the copy")
        assert client.call("ReadClipboard").text == "person's"
        assert all_formats(desktop) == before
        assert_completed(agent.act_without_lease(do.write_clipboard("for the person")))
        assert xclip(desktop) == b"for the person"
        assert agent.call("ReadClipboard").text == "for the person"


def test_a_foreground_copy_goes_to_the_desktops_clipboard(desktop, grant):
    agent = grant(scopes=[*NO_SCOPE, "foreground"])
    with apps.Probe(desktop, "gtk3") as probe, copied(desktop, PERSONS):
        run(agent, probe, do.type_text("ab"), *COPY_ALL, delivery=pb.DELIVERY_FOREGROUND)
        wait_until(lambda: xclip(desktop) == b"ab", "the copy")
        run(agent, probe, do.key("End"), do.key("ctrl+v"), delivery=pb.DELIVERY_FOREGROUND)
        probe.wait_for("change", name="Name", value="abab")


def test_steps_that_need_no_view_of_their_own_leave_the_clipboard_with_its_app(desktop, grant):
    with apps.Probe(desktop, "gtk3") as app, copied(desktop, PERSONS):
        theirs = owner(desktop)
        run(grant(), app, do.click(10, 10), do.key("Enter"))
        assert owner(desktop) == theirs


@pytest.mark.parametrize("source", ["another app", "the same app", "an app left out"])
def test_no_step_pastes_what_the_caller_may_not_read(desktop, grant, client, source):
    left_out = source == "an app left out"
    agent = grant("allow_apps = ['mousepad']") if left_out else grant(scopes=NO_SCOPE)
    file = desktop.home / f"{source}.txt"
    file.write_text("person's")

    def paste_by_menu(caller, mark):
        """Nothing in these steps says that they paste."""
        run(caller, editor, do.key("ctrl+End"), do.key("alt+e"))
        run(caller, editor, do.key("p"))
        while caller.observe(editor).popups:
            run(caller, editor, do.key("Escape"))
        run(caller, editor, do.type_text(mark), do.key("ctrl+s"))
        wait_until(lambda: mark in file.read_text(), "the file to be saved")

    with apps.mousepad(desktop, file) as editor, Person(desktop) as person:
        with copied(desktop, PERSONS):
            if source == "the same app":
                person.pick(editor.id)
                press(person, "a")
                press(person, "c")
                wait_until(lambda: "image/png" not in all_formats(desktop), "the person's copy")
                person.take_seat()
            assert_refused(act(agent, editor, do.key("ctrl+v")), pb.REASON_ACTION_UNAVAILABLE)
            paste_by_menu(agent, "!")
            assert file.read_text() == "person's!"
            paste_by_menu(client, "?")
            assert file.read_text() == "person's!person's?"
        assert xclip(desktop) == b"person's"


@pytest.mark.parametrize("why", ["marked", "denied"])
def test_a_secret_is_not_told_pasted_or_lost(desktop, grant, why):
    agent = grant("deny_apps = ['vault']")
    formats, name = (SECRET, "Copier") if why == "marked" else (PERSONS, "Vault")
    with apps.Probe(desktop, "gtk3") as probe, Person(desktop):
        with copied(desktop, formats, name):
            theirs = owner(desktop)
            assert rpc_error(agent.call, "ReadClipboard").reason == "POLICY_DENIED"
            for step in (do.key("ctrl+v"), do.click(30, 30), do.paste("x"), do.key("ctrl+c")):
                assert_refused(act(agent, probe, step), pb.REASON_ACTION_UNAVAILABLE)
            run(
                agent,
                probe,
                do.type_text("tped"),
                do.key("Home"),
                do.key("Right"),
                do.type_text("y"),
            )
            run(agent, probe, do.key("End"))
            probe.wait_for("change", name="Name", value="typed")
            assert owner(desktop) == theirs
        run(agent, probe, do.paste("!"))
        probe.wait_for("change", name="Name", value="typed!")


def test_steps_go_ahead_once_keepassxc_has_cleared_its_password(desktop, grant, client):
    agent, vault, settings = grant(), desktop.home / "vault.kdbx", desktop.home / "keepassxc.ini"
    settings.write_text("[Security]\nClearClipboardTimeout=4\n")
    for words, typed in (
        (["db-create", "-p", "-t", "100", vault], b"pw\npw\n"),
        (["add", "-p", vault, "bank"], b"pw\nhunter2\n"),
    ):
        subprocess.run(["keepassxc-cli", *words], input=typed, env=desktop.env, check=True)
    with apps.Probe(desktop, "gtk3") as probe, Person(desktop) as person:
        # With --pw-stdin, KeePassXC 2.7.10 crashes as it shows its window.
        command = ["keepassxc", "--config", settings, vault]
        with apps.App(desktop, command, "[Locked]") as keepass:
            person.pick(keepass.id)
            person.type("pw")
            person.tap("Return")

            def unlocked():
                return [one for one in client.windows() if one.title == "vault.kdbx - KeePassXC"]

            def copy():
                person.tap("Down")
                press(person, "c")
                return xclip(desktop) == b"hunter2"

            wait_until(unlocked, "the vault to open")
            press(person, "f")
            person.type("bank")
            wait_until(copy, "the password")
            assert_refused(act(agent, probe, do.key("Enter")), pb.REASON_ACTION_UNAVAILABLE)
            person.take_seat()
            wait_until(lambda: not xclip(desktop), "the password to be cleared")
            # 2.7.4 leaves an empty text that is still marked; 2.7.10 gives the clipboard up.
            assert not owner(desktop) or "x-kde-passwordManagerHint" in all_formats(desktop)
            run(agent, probe, do.key("ctrl+v"), do.paste("!"), do.click(30, 30))
            probe.wait_for("change", name="Name", value="!")


@pytest.mark.parametrize("first", ["click", "paste", "read"])
def test_a_denied_apps_empty_text_is_an_empty_clipboard(desktop, grant, first):
    agent = grant("deny_apps = ['vault']")
    with apps.Probe(desktop, "gtk3") as probe, copied(desktop, {"text/plain": b""}, "Vault"):
        if first == "read":
            assert not agent.call("ReadClipboard").HasField("text")
        else:
            run(agent, probe, do.click(30, 30) if first == "click" else do.paste("x"))


def test_typed_text_works_no_menu_or_button_while_a_secret_is_copied(desktop, grant):
    agent = grant()
    file = desktop.home / "typed.txt"
    file.write_text("")
    with apps.mousepad(desktop, file) as editor, Person(desktop):
        with copied(desktop, PERSONS):
            run(agent, editor, do.key("alt+e"))
            wait_until(lambda: agent.observe(editor).popups, "the menu")
        with copied(desktop, SECRET):
            assert_refused(act(agent, editor, do.type_text("p")), pb.REASON_ACTION_UNAVAILABLE)
            while agent.observe(editor).popups:
                run(agent, editor, do.key("Escape"))
            run(agent, editor, do.type_text("p q\n"))
        run(agent, editor, do.key("ctrl+s"))
        assert wait_until(file.read_text, "the file to be saved") == "p q\n"
    with apps.Probe(desktop, "gtk3") as probe, Person(desktop), copied(desktop, SECRET):
        # The batch was observed with the focus in a field.
        result = act(agent, probe, do.key("shift+Tab"), do.type_text(" "))
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_ACTION_UNAVAILABLE)
    with apps.xterm(desktop, "sh", "-c", f"cat > {file}") as xterm, copied(desktop, SECRET):
        run(agent, xterm, do.type_text("a b\n"))
        wait_until(lambda: file.read_text() == "a b\n", "the line")


def test_the_persons_keyboard_menu_pastes_and_copies_for_them(desktop, grant, client):
    agent = grant()
    file = desktop.home / "shared.txt"
    file.write_text("")
    with (
        apps.mousepad(desktop, file) as editor,
        Person(desktop) as person,
        copied(desktop, PERSONS),
    ):
        person.pick(editor.id)
        run(agent, editor, do.paste("agent's "), do.wait(0.2))
        pick_from_edit_menu(client, person, editor, "p")

        def saved():
            press(person, "s")
            return file.read_text().removeprefix("agent's ")

        assert wait_until(saved, "the paste") == "person's"
        run(agent, editor, do.key("ctrl+a"), do.wait(0.2))
        pick_from_edit_menu(client, person, editor, "c")
        wait_until(lambda: xclip(desktop) == b"agent's person's", "the person's copy")


def test_the_person_pastes_while_the_agent_moves_the_caret(desktop, grant):
    agent = grant(scopes=NO_SCOPE)
    with apps.Probe(desktop, "gtk3") as probe, Person(desktop) as person, copied(desktop, PERSONS):
        person.pick(probe.id)
        for count in range(1, 4):
            run(agent, probe, do.key("End"))
            press(person, "v")
            probe.wait_for("change", name="Name", value="person's" * count)


def test_a_hung_owner_is_waited_for_once_and_named_as_the_cause(desktop, grant, app):
    agent = grant(scopes=NO_SCOPE)
    with copied(desktop, PERSONS) as copier:
        copier.send_signal(signal.SIGSTOP)
        try:
            for _ in range(2):
                result = act(agent, app, do.click(10, 10))
                assert_refused(result, pb.REASON_ACTION_UNAVAILABLE)
                assert "holds the clipboard does not answer" in result.message
        finally:
            copier.send_signal(signal.SIGCONT)
        wait_until(lambda: act(agent, app, do.click(10, 10)).outcome == pb.OUTCOME_COMPLETED)
        assert xclip(desktop) == b"person's"


@pytest.mark.parametrize("why", ["scope", "marked", "denied"])
def test_the_persons_selection_is_not_pasted(desktop, grant, why):
    agent = grant(scopes=NO_SCOPE) if why == "scope" else grant("deny_apps = ['vault']")
    formats, name = SECRET if why == "marked" else PERSONS, "Vault" if why == "denied" else "Copier"
    with apps.xterm(desktop) as xterm, copied(desktop, formats, name, "primary") as copier:
        for step in (do.click(30, 30, button=pb.BUTTON_MIDDLE), do.key("shift+Insert")):
            assert_refused(act(agent, xterm, step), pb.REASON_ACTION_UNAVAILABLE)
        run(agent, xterm, do.click(30, 30))
        assert reads_of(desktop, copier) == []


def test_a_terminals_menu_works_but_for_the_item_that_pastes_the_selection(desktop, grant):
    agent = grant(scopes=NO_SCOPE)
    command = ["xfce4-terminal", "--disable-server", "--title", "Shell", "--execute", "cat"]
    with (
        apps.App(desktop, command, "Shell") as terminal,
        Person(desktop),
        copied(desktop, PERSONS, selection="primary") as copier,
    ):
        run(agent, terminal, do.click(*centre(find(observe_tree(agent, terminal), name="Edit"))))
        menu = observe_tree(agent, terminal, name="Paste Selection")
        item, other = (centre(find(menu, name=name)) for name in ("Paste Selection", "Select All"))
        run(agent, terminal, do.move(*item))
        for step in (do.click(*item), do.key("Enter"), do.key("s"), do.type_text(" ")):
            assert_refused(act(agent, terminal, step), pb.REASON_ACTION_UNAVAILABLE)
        run(agent, terminal, do.key("Down"), do.key("Enter"))
        assert reads_of(desktop, copier) == []
        with copied(desktop, PERSONS, selection="primary") as copier:
            run(agent, terminal, do.key("alt+e"))
            run(agent, terminal, do.click(*other))
            assert reads_of(desktop, copier) == []


def test_xterm_does_not_paste_a_selection_that_has_ended(desktop, grant, client):
    root, file = desktop.x.screen().root, desktop.home / "cut.txt"
    root.change_property(Xatom.CUT_BUFFER0, Xatom.STRING, 8, b"person's\n")
    desktop.x.sync()
    middle = do.click(30, 30, button=pb.BUTTON_MIDDLE)
    with apps.xterm(desktop, "sh", "-c", f"cat > {file}") as xterm:
        assert_refused(act(grant(scopes=NO_SCOPE), xterm, middle), pb.REASON_ACTION_UNAVAILABLE)
        run(client, xterm, middle)
        wait_until(lambda: file.exists() and file.read_text() == "person's\n", "one paste")
    root.delete_property(Xatom.CUT_BUFFER0)
    desktop.x.sync()


def test_taking_the_selection_is_reported_and_the_agent_may_paste_its_own(desktop, grant):
    agent = grant(scopes=NO_SCOPE)
    with apps.Probe(desktop, "gtk3") as probe, Person(desktop):
        with copied(desktop, PERSONS, selection="primary"):
            assert not run(agent, probe, do.type_text("mine")).disturbances
            (told,) = run(agent, probe, do.key("ctrl+a")).disturbances
            assert (told.kind, told.repaired) == (pb.DISTURBANCE_KIND_SELECTION_TAKEN, False)
        notes = centre(find(observe_tree(agent, probe, "button", "OK"), name="Notes"))
        assert not run(agent, probe, do.click(*notes, button=pb.BUTTON_MIDDLE)).disturbances
        probe.wait_for("change", name="Notes", value="mine")


def test_the_clipboard_and_whose_it_is_outlive_the_input_service(
    desktop, server, grant, client, app
):
    with copied(desktop, PERSONS, "Vault"):
        before = all_formats(desktop)
        run(grant(scopes=NO_SCOPE), app, do.click(10, 10))
    ours = owner(desktop)
    os.kill(server.pids()["input"], signal.SIGKILL)
    wait_until(lambda: owner(desktop) not in (0, ours), "the heir")
    assert all_formats(desktop) == before
    assert client.call("ReadClipboard").text == "person's"
    assert rpc_error(grant("deny_apps = ['vault']").call, "ReadClipboard").reason == "POLICY_DENIED"


def test_the_person_pastes_while_the_input_service_is_suspended(desktop, server, grant, app):
    agent = grant(scopes=NO_SCOPE)
    with copied(desktop, PERSONS):
        before = all_formats(desktop)
        run(agent, app, do.click(10, 10))
    ours, service = owner(desktop), server.pids()["input"]
    for _ in range(2):
        os.kill(service, signal.SIGSTOP)
        try:
            wait_until(lambda: owner(desktop) != ours, "the heir")
            assert all_formats(desktop) == before
        finally:
            os.kill(service, signal.SIGCONT)
        wait_until(lambda: owner(desktop) == ours, "the service to take the clipboard back")
    assert all_formats(desktop) == before
    assert_refused(act(agent, app, do.key("ctrl+v")), pb.REASON_ACTION_UNAVAILABLE)


@contextlib.contextmanager
def manager(desktop, program):
    process = desktop.spawn([program])
    try:
        wait_until(lambda: owner(desktop, "CLIPBOARD_MANAGER"), "the clipboard manager")
        yield
    finally:
        desktop.end(process)


def test_a_clipboard_manager_changes_nothing(desktop, grant):
    agent = grant()
    with (
        manager(desktop, "xfce4-clipman"),
        apps.Probe(desktop, "gtk3") as probe,
        Person(desktop),
        copied(desktop, PERSONS),
    ):
        run(agent, probe, do.paste("ab"), *COPY_ALL, do.key("End"), do.key("ctrl+v"))
        probe.wait_for("change", name="Name", value="abab")
        assert agent.call("ReadClipboard").text == "ab"
        assert xclip(desktop) == b"person's"


def test_a_manager_that_takes_the_clipboard_back_makes_a_paste_a_refusal(desktop, grant):
    with manager(desktop, "xclipboard"), apps.Probe(desktop, "gtk3") as probe:
        with copied(desktop, PERSONS) as copier:
            assert copier.stdout.readline().startswith(b"read")
            managers = owner(desktop, "CLIPBOARD_MANAGER")
            wait_until(lambda: owner(desktop) == managers, "the manager to take over")
        assert_refused(act(grant(), probe, do.paste("x")), pb.REASON_ACTION_UNAVAILABLE)
        assert xclip(desktop, "STRING") == b"person's"
        assert probe.value("Name") is None


@long
def test_calc_pastes_the_agents_formula_and_leaves_the_persons_copy(desktop, grant):
    agent = grant()
    with (
        apps.calc(desktop, shutil.copy(FIXTURES / "sheet.fods", desktop.home)) as calc,
        Person(desktop),
        copied(desktop, PERSONS),
    ):
        before = all_formats(desktop)
        observe_tree(agent, calc, "table", None)
        run(agent, calc, do.key("ctrl+End"), do.key("Down"), do.type_text("=ROW()*0+COLUMN()\n"))
        run(agent, calc, do.key("Up"), do.key("ctrl+c"))
        column = int(agent.call("ReadClipboard").text)
        run(agent, calc, do.key("Right"), do.key("ctrl+v"))
        run(agent, calc, do.key("ctrl+c"))
        assert int(agent.call("ReadClipboard").text) == column + 1
        assert all_formats(desktop) == before
