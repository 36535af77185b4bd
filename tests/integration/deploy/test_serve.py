"""`backseat serve`: supervision, locks, defaults and the private desktop."""

import os
import resource
import shutil
import signal
import stat
import subprocess
import sys

import grpc
import pytest

from harness import BIN, FIXTURES, Client, Server, actions, assert_completed, wait_until
from harness.processes import group_members, signal_group
from harness.server import READY, SERVICES
from harness.waiting import PATIENCE


def run(desktop, command, **changes):
    return subprocess.run(
        command, env=desktop.env | changes, capture_output=True, text=True, timeout=PATIENCE
    )


def can_click(server, app):
    client = server.client()
    try:
        observation = client.observe(app)
    except grpc.RpcError:
        return False
    return assert_completed(client.act(observation, actions.click(10, 10)))


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_that_dies_is_replaced_and_the_others_stay(server, app, service):
    before = server.pids()
    assert set(before) == set(SERVICES)
    os.kill(before[service], signal.SIGKILL)
    wait_until(lambda: server.pids().get(service) not in (None, before[service]), "a new process")
    wait_until(lambda: can_click(server, app), "the server to act again")
    assert app.clicks() == [(10, 10, 1)]
    assert {name for name, pid in server.pids().items() if pid != before[name]} == {service}


def test_the_services_get_more_files_than_a_macs_shell_gives(desktop):
    with Server(desktop, start=False) as server:
        words = server.command()
        server.command = lambda: ["prlimit", "--nofile=256:", *words]
        server.start()
        for pid in server.pids().values():
            assert resource.prlimit(pid, resource.RLIMIT_NOFILE)[0] >= 1024


def test_the_same_command_starts_again_right_after_kill_9(server, client):
    before = client.call("GetDesktop")
    server.restart()
    assert client.call("GetDesktop") == before


@pytest.mark.parametrize(("shared", "other"), [("--socket", 5), ("--state-dir", 3)])
def test_a_second_server_refuses_and_leaves_the_first_alone(desktop, server, shared, other):
    command = server.command()
    command[other] = server.folder / f"other-{other}"
    second = run(desktop, command)
    assert second.returncode == 1
    assert "another server is using" in second.stderr
    assert shared in second.stderr
    assert server.cli("desktop").returncode == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "term"])
def test_a_stop_is_clean(desktop, number):
    with Server(desktop) as server:
        if number == signal.SIGINT:
            signal_group(server.process, number)
        else:
            server.process.send_signal(number)
        assert server.process.wait(PATIENCE) == 0
        assert group_members(server.process.pid) == {}
        assert not server.socket.exists()
        assert "restarting" not in server.log()


def test_everything_dies_with_the_supervisor(desktop):
    with Server(desktop, "--headless") as server:
        assert "Xvfb" in group_members(server.process.pid).values()
        server.process.kill()
        wait_until(lambda: not group_members(server.process.pid), "the children to end")


def test_it_gives_up_on_a_service_that_cannot_run(desktop):
    with Server(desktop) as server:
        server.stop()
        (server.state_dir / "journal.sqlite").write_text("not a database" * 100)
        ended = run(desktop, server.command())
        assert ended.returncode == 1
        assert "backseat-coordinator cannot run" in ended.stderr


def test_both_paths_default_to_the_xdg_folders_and_are_private(desktop):
    process = desktop.spawn([BIN / "backseat", "serve"])
    wait_until(lambda: run(desktop, [BIN / "backseat", "desktop"]).returncode == 0, "the server")
    socket = desktop.folder / "run/backseat/backseat.sock"
    assert stat.S_IMODE(socket.stat().st_mode) == 0o600
    assert stat.S_IMODE((desktop.home / ".local/state/backseat").stat().st_mode) == 0o700
    desktop.end(process)


def test_relative_paths_and_a_linked_executable_work(desktop):
    (desktop.home / "link").symlink_to(BIN / "backseat")
    process = desktop.spawn(["./link", "serve", "--socket", "a/b.sock", "--state-dir", "c/d"])
    ask = [BIN / "backseat", "desktop", "--socket", desktop.home / "a/b.sock"]
    wait_until(lambda: run(desktop, ask).returncode == 0, "the server")
    assert (desktop.home / "c/d/journal.sqlite").exists()
    desktop.end(process)


def test_the_lease_lifetime_reaches_the_coordinator(desktop, app):
    with Server(desktop, "--lease-ttl", 42, "--keep-content-days", 1, "--keep-content-mb", 9) as s:
        seen = s.client().observe(app)
        assert 41 <= seen.expire_time.seconds - seen.capture_time.seconds <= 60


@pytest.mark.parametrize(
    ("flags", "changes", "code", "said"),
    [
        (["--socket", "/tmp/" + "x" * 200], {}, 2, "socket"),
        (["--lease-ttl", "-1"], {}, 2, "--lease-ttl takes"),
        (["--screen", "wide"], {}, 2, "WIDTHxHEIGHT"),
        ([], {"DISPLAY": "not a display"}, 1, "--headless"),
        (["--headless"], {"PATH": "/nonexistent"}, 1, "apt-get install xvfb"),
    ],
)
def test_a_bad_start_names_its_cause(desktop, flags, changes, code, said):
    ended = run(desktop, [BIN / "backseat", "serve", *flags], **changes)
    assert ended.returncode == code
    assert said in ended.stderr


def test_a_missing_service_is_named(desktop, tmp_path):
    ended = run(desktop, [shutil.copy(BIN / "backseat", tmp_path), "serve"])
    assert ended.returncode == 1
    assert f"{tmp_path}/backseat-capture is missing" in ended.stderr


class TestPrivateDesktop:
    @pytest.fixture(scope="class")
    def server(self, desktop):
        with Server(desktop, "--screen", "800x600", env={"DISPLAY": ""}, start=False) as server:
            server.state_dir = server.folder / "it's $a state"
            server.start()
            yield server

    @staticmethod
    def assert_shows_an_app(server, launcher=None):
        launcher = launcher or [BIN / "backseat", "run", "--state-dir", server.state_dir, "--"]
        command = [*launcher, sys.executable, FIXTURES / "plain_app.py", "Private"]
        app = server.desktop.spawn(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
        app.stdin.write(b'{"command": "open_window"}\n')
        app.stdin.flush()
        client = Client(server.socket)
        wait_until(lambda: client.windows({"pid": app.pid}), "the app's window")
        assert server.desktop.root_property("_NET_CLIENT_LIST") == []
        server.desktop.end(app)

    def test_with_no_display_it_starts_and_says_how_to_run_an_app(self, server, client):
        (display,) = client.call("GetDesktop").displays
        assert (display.bounds.width, display.bounds.height) == (800, 600)
        assert "backseat run --state-dir" in server.log()
        self.assert_shows_an_app(server)

    def test_its_env_file_moves_a_shell_there(self, server):
        source = server.log().partition("move a shell there with: ")[2].splitlines()[0]
        self.assert_shows_an_app(server, ["sh", "-c", f'{source} && exec "$@"', "sh"])

    @pytest.mark.parametrize("separator", [["--"], []])
    def test_run_passes_on_every_word_and_the_exit_code(self, server, separator):
        words = ["[a,b]", "[]", "{}", "", "--help", "--", "++", "a b", "%%", "serve", "-x"]
        script = 'printf "%s|" "$@"; exit 9'
        ended = server.cli("run", *separator, "sh", "-c", script, "sh", *words)
        assert (ended.returncode, ended.stdout) == (9, "|".join(words) + "|")

    def test_it_admits_only_those_with_the_cookie(self, server):
        assert server.cli("run", "--", "xrandr").returncode == 0
        refused = server.cli("run", "--", "env", "XAUTHORITY=/dev/null", "xrandr")
        assert "Authorization required" in refused.stderr

    def test_it_comes_back_after_its_x_server_dies(self, server):
        members = group_members(server.process.pid)
        starts = server.log().count(READY)
        os.kill(next(pid for pid, name in members.items() if name == "Xvfb"), signal.SIGKILL)
        wait_until(lambda: server.log().count(READY) > starts, "a new desktop")
        self.assert_shows_an_app(server)

    def test_it_comes_back_after_kill_9_and_runs_nothing_meanwhile(self, server):
        server.kill()
        assert "no private desktop is running" in server.cli("run", "--", "true").stderr
        server.start()
        self.assert_shows_an_app(server)
