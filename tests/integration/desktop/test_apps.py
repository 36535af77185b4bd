"""Listing, launching and quitting apps."""

import json
import os
import signal
import sys
from pathlib import Path

import grpc
import pytest
from Xlib import Xatom

from harness import (
    FIXTURES,
    Desktop,
    PlainApp,
    Server,
    assert_completed,
    assert_refused,
    pb,
    picture,
    rpc_error,
    wait_until,
)
from harness.actions import click, duration, key, launch_app, quit_app, type_text

COMMANDS = {
    "editor": ["mousepad", "--disable-server"],
    "shared_editor": ["mousepad"],
    "terminal": ["xterm", "-T", "Launched"],
    "qt": [sys.executable, str(FIXTURES / "probe_qt.py")],
    "wrapper": ["sh", "-c", "xterm -T Wrapped &"],
    "script": [sys.executable, "-c"],
    "sleeper": ["sleep", "90"],
    "missing": ["/no/such/program"],
}
# Adds a line to a file, and stays without a window.
NOTE_START = "import os, sys, time; print(os.getpid(), file=open(sys.argv[1], 'a')); time.sleep(90)"
# Shows its window only once that has been marked.
UNHURRIED = """
import time, Xlib.display
x = Xlib.display.Display()
window = x.screen().root.create_window(50, 50, 300, 200, 0, 0)
window.set_wm_name("Unhurried")
while not window.get_full_property(x.get_atom("_NET_WM_USER_TIME"), 0):
    time.sleep(0.01)
time.sleep(0.2)
window.map()
x.sync()
time.sleep(90)
"""


@pytest.fixture(scope="module", params=["openbox", "xfwm4"])
def desktop(request):
    with Desktop(request.param) as desktop:
        yield desktop


# For what does not depend on the window manager.
once = pytest.mark.parametrize("desktop", ["openbox"], indirect=True)


@pytest.fixture(scope="module")
def server(desktop):
    policy = desktop.folder / "policy.toml"
    tables = [
        f"[launch.{name}]\ncommand = {json.dumps(command)}\nallow_arguments = true\n"
        for name, command in COMMANDS.items()
    ]
    tables += ['[callers.wary]\nscopes = ["observe", "act", "launch"]\n']
    tables += ['deny_apps = ["XTerm"]\nlaunch = ["terminal"]\n']
    policy.write_text("version = 1\n" + "".join(tables))
    with Server(desktop, "--policy", policy, env={"BACKSEAT_CALLER": "unseen"}) as server:
        yield server


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.fixture
def launched():
    """The pids in here are killed after the test."""
    pids = []
    yield pids
    for pid in filter(is_running, pids):
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda pid=pid: not is_running(pid))


@pytest.fixture
def launch(client, launched):
    def launch(*words, caller=client, **fields):
        fields.setdefault("refresh", {"mode": pb.OBSERVE_MODE_FOCUS, "max_wait": duration(60)})
        result = caller.act_without_lease(launch_app(*words), **fields)
        launched.extend(step.app.pid for step in result.steps)
        return result

    return launch


def test_an_editor_is_launched_used_and_quit(desktop, client, launch):
    file = desktop.home / "$(touch pwned); a b.txt"
    file.touch()
    result = assert_completed(launch("editor", file))
    [step] = result.steps
    assert step.evidence == pb.EVIDENCE_VERIFIED
    assert [window.id for window in step.app.windows] == desktop.find_windows(file.name)
    assert result.observation.window.id == result.opened_windows[0].id == step.app.windows[0].id
    assert len(picture(result.observation).getcolors(1 << 16)) > 10
    assert step.app.pid in [app.pid for app in client.call("ListApps").running]
    assert b"pwned" not in result.receipt.payload
    assert b"ousepad" not in result.receipt.payload

    assert_completed(client.act(result.observation, type_text("hello"), key("ctrl+s")))
    wait_until(lambda: file.read_text().strip() == "hello", "the file to be saved")
    quit_ = assert_completed(client.act_without_lease(quit_app(step.app)))
    assert quit_.steps[0].evidence == pb.EVIDENCE_VERIFIED
    assert not is_running(step.app.pid)
    assert not (desktop.home / "pwned").exists()
    assert_refused(client.act_without_lease(quit_app(step.app)), pb.REASON_WINDOW_GONE)


@pytest.mark.parametrize("name", ["editor", "qt", "terminal", "wrapper"])
def test_a_launch_leaves_the_person_their_keys_and_their_place(desktop, launch, person, name):
    with person.working():
        result = assert_completed(launch(name, *["Qt", desktop.home] * (name == "qt")))
    assert result.steps[0].app.windows[0].id in person.stacking()[:-1]
    assert person.disturbances() <= {"focus"}
    assert person.focus() == person.window.id
    assert all(each.repaired for each in result.disturbances)
    # An app can be quicker than the mark that keeps the focus from it. Then the result says so.
    assert result.disturbances or not person.disturbances()


def is_held_above(person):
    x = person.desktop.x
    window = x.create_resource_object("window", person.window.id)
    states = window.get_full_property(x.get_atom("_NET_WM_STATE"), Xatom.ATOM)
    return bool(states) and x.get_atom("_NET_WM_STATE_ABOVE") in states.value


def test_an_app_that_does_not_rush_its_window_never_has_the_focus_or_the_top(launch, person):
    result = assert_completed(launch("script", UNHURRIED))
    assert result.steps[0].app.windows
    assert list(result.disturbances) == []
    wait_until(lambda: not is_held_above(person), "the person's window to be an ordinary one")
    person.assert_undisturbed()


def test_a_crash_during_a_launch_leaves_no_window_above_the_others(server, launch, person):
    assert_completed(launch("sleeper", refresh={"skip": True}))
    wait_until(lambda: is_held_above(person))
    server.restart()
    wait_until(lambda: not is_held_above(person), "the person's window to be an ordinary one")


def test_a_launch_in_the_foreground_gets_the_focus(launch, person):
    result = assert_completed(launch("terminal", delivery=pb.DELIVERY_FOREGROUND))
    wait_until(lambda: person.focus() == result.steps[0].app.windows[0].id, "the focus")


@once
def test_a_launch_that_hands_over_names_the_process_with_the_window(desktop, launch):
    first = assert_completed(launch("shared_editor")).steps[0].app
    second = assert_completed(launch("shared_editor", "--opening-mode=window"))
    assert second.steps[0].app.pid == first.pid
    assert len(second.steps[0].app.windows) == 2
    assert second.observation.window.id != first.windows[0].id


@once
def test_a_launched_app_has_nothing_of_ours_and_outlives_the_server(
    desktop, server, client, launch
):
    [step] = assert_completed(launch("sleeper", refresh={"skip": True})).steps
    process = Path(f"/proc/{step.app.pid}")
    wait_until(lambda: "sleeping" in (process / "status").read_text())
    status = (process / "status").read_text().split()
    masks = [int(status[status.index(name) + 1], 16) for name in ("SigBlk:", "SigIgn:")]
    # The C library keeps the two signals after the 31st to itself.
    assert [mask & ~(3 << 31) for mask in masks] == [0, 0]
    assert [str(fd.readlink()) for fd in (process / "fd").iterdir()] == ["/dev/null"] * 3
    assert (process / "cwd").readlink() == desktop.home
    assert b"BACKSEAT" not in (process / "environ").read_bytes()

    terminal = assert_completed(launch("terminal")).steps[0].app
    server.stop()
    server.start()
    server.restart()
    assert is_running(step.app.pid)
    assert_completed(client.act(client.observe(terminal.windows[0]), click(5, 5)))


@once
@pytest.mark.parametrize("crash", [False, True])
def test_a_launch_runs_once_whatever_happens(desktop, server, client, launched, crash):
    note = desktop.home / f"starts-{crash}"
    request = {
        "request_id": note.name,
        "actions": [launch_app("script", NOTE_START, note)],
        "refresh": {"max_wait": duration(60 if crash else 0.1)},
    }
    calls = [client.start("Act", **request) for _ in range(3)]
    launched.append(int(wait_until(lambda: note.exists() and note.read_text())))
    if crash:
        server.restart()
    for call in calls:
        call.exception()
    replay = client.call("Act", **request)
    assert replay.replayed
    assert replay.result.outcome == (pb.OUTCOME_UNKNOWN if crash else pb.OUTCOME_COMPLETED)
    assert note.read_text().split() == [str(launched[0])]
    assert server.cli("verify", "--journal").returncode == 0


@once
def test_a_launch_that_fails_says_why(client, launch):
    missing = assert_refused(launch("missing"), pb.REASON_ACTION_UNAVAILABLE)
    assert "/no/such/program" in missing.message
    assert_refused(launch("xterm"), pb.REASON_POLICY_DENIED)
    failed = launch("script", "raise SystemExit(7)")
    assert (failed.outcome, "status 7" in failed.message) == (pb.OUTCOME_PARTIAL, True)
    for problem, fields in {
        "request_id": {"actions": [launch_app("terminal")]},
        "zero byte": {"request_id": "z", "actions": [launch_app("terminal", "a\0b")]},
        "needs a lease": {"request_id": "c", "actions": [launch_app("terminal"), click(1, 1)]},
        "names no process": {"request_id": "q", "actions": [pb.Action(quit_app={"pid": -1})]},
    }.items():
        error = rpc_error(client.call, "Act", **fields)
        assert (error.code(), problem in error.details()) == (
            grpc.StatusCode.INVALID_ARGUMENT,
            True,
        )


@once
def test_a_stop_refuses_a_launch(desktop, client, launch):
    client.call("Stop")
    refused = launch("terminal")
    client.call("Resume")
    assert_refused(refused, pb.REASON_STOPPED)
    assert desktop.find_windows("Launched") == []


@once
def test_a_denied_app_is_not_listed_shown_or_quit(server, client, launch):
    wary = server.client("wary")
    result = assert_completed(launch("terminal", caller=wary))
    assert b"Launched" not in result.SerializeToString()
    assert not result.HasField("observation")
    listed = wary.call("ListApps")
    assert (list(listed.running), list(listed.launchable)) == ([], ["terminal"])
    [terminal] = client.call("ListApps").running
    assert_refused(wary.act_without_lease(quit_app(terminal, force=True)), pb.REASON_POLICY_DENIED)
    assert is_running(terminal.pid)


def test_the_list_has_open_windows_only_front_to_back(desktop, client, app):
    app.open_window(title="Hidden again").unmap()
    minimized = app.open_window(title="Minimized")
    minimized.minimize()
    with PlainApp(desktop, app="Front") as front:
        front.open_popup((0, 0, 200, 200))
        listed = client.call("ListApps")
    assert [(each.name, each.pid, {w.id for w in each.windows}) for each in listed.running] == [
        ("Front", front.pid, {front.id}),
        ("PlainApp", app.pid, {app.id, minimized.id}),
    ]
    assert set(COMMANDS) <= set(listed.launchable)


def test_unsaved_work_survives_a_quit_but_not_force(client, launch, person):
    editor = assert_completed(launch("editor"))
    process = editor.steps[0].app
    typed = assert_completed(client.act(editor.observation, type_text("unsaved")))
    asked = assert_completed(client.act_without_lease(quit_app(process)))
    assert [window.owner_id for window in asked.opened_windows] == [process.windows[0].id]
    assert is_running(process.pid)
    assert person.focus() == person.stacking()[-1] == person.window.id
    assert_refused(client.act(typed.observation, click(5, 5)), pb.REASON_LEASE_SUPERSEDED)
    forced = assert_completed(client.act_without_lease(quit_app(process, force=True)))
    assert forced.steps[0].evidence == pb.EVIDENCE_VERIFIED
    assert not is_running(process.pid)


@once
def test_only_an_app_as_listed_can_be_killed(desktop, client, app):
    [listed] = client.call("ListApps").running
    manager = desktop.window_manager.pid
    ticks = int(Path(f"/proc/{manager}/stat").read_text().rpartition(")")[2].split()[19])
    for pid, generation in [(app.pid, listed.process_generation + 1), (manager, ticks)]:
        process = pb.App(pid=pid, process_generation=generation)
        assert_refused(
            client.act_without_lease(quit_app(process, force=True)), pb.REASON_WINDOW_GONE
        )
        assert is_running(pid)


@once
def test_the_commands(desktop, server, launched):
    done = server.cli("launch", "terminal", "--json", "--max-wait", 60, "--", "-n", "icon")
    assert done.returncode == 0, done.stderr
    launched.append(json.loads(done.stdout)["result"]["steps"][0]["app"]["pid"])
    listing = server.cli("apps").stdout
    assert f'app: "XTerm" pid={launched[0]}' in listing
    assert 'launchable: "editor"' in listing
    quit_ = "quit", "--title", "launched", "--request-id", "bye"
    assert server.cli(*quit_).returncode == 0
    wait_until(lambda: not is_running(launched[0]))
    assert "replayed" in server.cli(*quit_).stdout
    assert server.cli("quit", "--title", "launched").returncode == 1
    assert server.cli("quit").returncode == 2
