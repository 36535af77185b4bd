"""What remote and MCP callers reach where the policy is silent, and what counts as one app."""

import io
import os
import shutil
import subprocess
import sys

import grpc
import PIL.Image
import pytest

from harness import (
    PlainApp,
    RemoteServer,
    actions,
    assert_completed,
    assert_refused,
    pb,
    picture,
    rpc_error,
    wait_until,
)
from harness.apps import find_colour
from harness.waiting import PATIENCE

RED, BLUE = (255, 0, 0), (0, 0, 255)
# A second start has the first process open a window.
EDITOR = ["mousepad", "--opening-mode=window"]
# Its second window has the class Toplevel.
TK_VAULT = """
import sys, tkinter
root = tkinter.Tk(className="Vault")
getattr(root, sys.argv[1])()
tkinter.Toplevel(root).title("Entry")
root.mainloop()
"""


@pytest.fixture(scope="module")
def server(desktop):
    with RemoteServer(desktop) as server:
        yield server


@pytest.fixture
def grant(server):
    """Sets a remote caller's table, and returns a client of it."""

    def set_table(*lines, name="agent"):
        head = ["version = 1", f"launch.editor.command = {EDITOR}", f"[callers.{name}]"]
        scopes = "scopes = ['observe', 'act', 'foreground', 'launch']"
        server.set_policy("\n".join([*head, scopes, *lines]))
        return server.remote_client(name)

    return set_table


@pytest.fixture
def start(desktop, client):
    """Starts a program, and returns its window as a local caller sees it."""
    processes = []

    def start_one(*command, says=b""):
        processes.append(desktop.spawn(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL))
        processes[-1].stdin.write(says)
        processes[-1].stdin.flush()
        pid = processes[-1].pid
        return wait_until(lambda: client.windows({"pid": pid}), "its window")[0]

    yield start_one
    for process in processes:
        desktop.end(process)


def observe_display(caller):
    return caller.call("Observe", display={}, mode=pb.OBSERVE_MODE_FOCUS).observation


@pytest.mark.parametrize(
    "command",
    ["keepassxc", "pinentry-gtk-2", "pinentry-qt", "/usr/libexec/ssh-askpass/x11-ssh-askpass"],
)
def test_a_real_password_app_is_out_of_reach_until_it_is_named(grant, start, command):
    window = start(command, says=b"GETPIN\n")
    agent = grant("allow_apps = ['*']")
    assert window.pid not in {one.pid for one in agent.windows(include_hidden=True)}
    error = rpc_error(agent.observe, {"id": window.id})
    assert error.code() == grpc.StatusCode.PERMISSION_DENIED
    assert "allow_apps" in error.details()
    refused = agent.act(observe_display(agent), actions.type_text("guess"))
    assert "allow_apps" in assert_refused(refused, pb.REASON_POLICY_DENIED).message

    file = os.path.basename(window.executable)
    for line in (f"allow_apps = ['*', '{window.app}']", f"allow_executables = ['{file}']"):
        assert grant(line).observe({"id": window.id}).window.app == window.app


def test_a_display_is_whole_and_takes_input_while_no_password_app_shows(desktop, grant, app):
    agent = grant()
    app.move(100, 100)
    with (
        PlainApp(desktop, kind="dock", rect=(0, 900, 900, 40), colour=0x0000FF) as panel,
        PlainApp(desktop, app="KeePassXC", rect=(900, 100, 400, 300), colour=0xFF0000) as keeper,
    ):
        request = pb.StreamFramesRequest(display={}, format=pb.FRAME_FORMAT_PNG)
        frames = agent.stub.StreamFrames(request, metadata=agent.metadata, timeout=PATIENCE)

        def shows_panel(image):
            assert find_colour(image, RED) is None
            return find_colour(image, BLUE) is not None

        def next_shows_panel():
            data = next(frames).frame.patches[0].data
            return shows_panel(PIL.Image.open(io.BytesIO(data)).convert("RGB"))

        for whole in (False, True, False, True):
            (keeper.minimize if whole else keeper.map)()
            wait_until(lambda whole=whole: next_shows_panel() == whole, "the stream to follow")
            seen = observe_display(agent)
            assert shows_panel(picture(seen)) == whole
            assert bool(agent.windows(panel, include_hidden=True)) == whole
            app.clear()
            result = agent.act(seen, actions.click(150, 150))
            assert result.outcome == (pb.OUTCOME_COMPLETED if whole else pb.OUTCOME_REFUSED)
            assert len(app.clicks()) == whole
        frames.cancel()
    assert agent.call("GetAction", request_id=result.request_id).result == result
    journal = agent.stub.ReadJournal(pb.ReadJournalRequest(), metadata=agent.metadata)
    assert result.receipt in [each.entry.result.receipt for each in journal]


def test_input_to_a_display_ends_when_a_prompt_comes_up(desktop, grant, app):
    agent = grant()
    app.move(100, 100)
    with PlainApp(desktop, app="Pinentry", rect=(900, 100, 400, 300)) as prompt:
        prompt.unmap()
        batch = [actions.click(150, 150), actions.wait(2), actions.click(1000, 200)]
        acting = agent.start_act(observe_display(agent), *batch)
        wait_until(app.clicks, "the first click")
        prompt.map()
        result = acting.result().result
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_POLICY_DENIED)
        assert prompt.clicks() == []


def test_typing_on_a_display_ends_at_a_prompt_that_leaves_the_focus_alone(desktop, grant, app):
    agent = grant()
    app.move(100, 100)
    with PlainApp(desktop, app="SshAskpass", override_redirect=True, rect=(900, 9, 99, 99)) as ask:
        ask.unmap()
        batch = [actions.click(150, 150), actions.type_text("word " * 4000)]
        acting = agent.start_act(observe_display(agent), *batch)
        wait_until(app.text, "the first key")
        ask.map()
        result = acting.result().result
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_POLICY_DENIED)


@pytest.mark.parametrize("state", ["deiconify", "iconify", "withdraw"])
def test_a_denied_apps_other_window_is_denied(client, grant, start, state):
    pid = start(sys.executable, "-c", TK_VAULT, state).pid
    (entry,) = wait_until(lambda: client.windows({"pid": pid, "title": "Entry"}), "the entry")
    assert grant().observe({"id": entry.id}).window.app == "Toplevel"
    agent = grant("deny_apps = ['Vault']")
    assert pid not in {one.pid for one in agent.windows(include_hidden=True)}
    assert rpc_error(agent.observe, {"id": entry.id}).reason == "POLICY_DENIED"


def test_an_executable_is_listed_and_stays_denied_through_an_upgrade(desktop, server, grant, start):
    program = shutil.copy(shutil.which("xterm"), desktop.folder / "teller")
    window = start(program)
    assert window.executable == str(program)
    assert str(program) in server.cli("windows", "--json").stdout
    program.unlink()
    with PlainApp(desktop) as other:
        assert [one.id for one in grant("deny_executables = ['teller']").windows()] == [other.id]
        only = grant(f"allow_executables = ['{program}']")
        assert [one.id for one in only.windows()] == [window.id]


def test_a_caller_force_quits_only_what_it_launched(grant, client, start):
    def kill(caller, process):
        return caller.act_without_lease(actions.quit_app(process, force=True))

    def launch(caller):
        return assert_completed(caller.act_without_lease(actions.launch_app("editor"))).steps[0].app

    own = launch(grant())
    assert_refused(kill(grant(name="other"), own), pb.REASON_POLICY_DENIED)
    assert_completed(kill(grant(), own))

    persons = start(*EDITOR)
    agent = grant()
    assert launch(agent).pid == persons.pid
    refused = assert_refused(kill(agent, persons), pb.REASON_POLICY_DENIED)
    assert "allow_force_quit" in refused.message
    assert client.windows({"pid": persons.pid})
    assert_completed(kill(grant("allow_force_quit = true"), persons))


def test_check_policy_tells_of_the_defaults_and_of_each_key(server):
    table = "version = 1\n[callers.a]\nscopes = ['act']\n"
    silent = server.cli("check-policy", "-", input=table).stdout.split("other local")[0]
    assert "if remote or MCP: no password manager" in silent
    assert "if remote: at most 3000 actions a minute" in silent
    table += "allow_password_apps = true\nallow_while_locked = false\ndeny_executables = ['x']"
    told = server.cli("check-policy", "-", input=table).stdout.split("other local")[0]
    assert "password" not in told
    assert 'not the executables: "x"' in told
    assert "nothing behind a lock screen" in told
