"""Whose folder a state directory is, and reading one without the right to write."""

import os
import shutil
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BIN, PlainApp, Server, assert_completed, wait_until
from harness.actions import click
from harness.journal import database

NOBODY = 65534


def put(folder, *names):
    """A name that ends in a slash is a folder's. All are old."""
    for name in names:
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.mkdir() if name.endswith("/") else path.write_text("mine")
        os.utime(path, (1e9, 1e9))


def snapshot(folder):
    return {path: (path.stat().st_mode, path.stat().st_mtime_ns) for path in folder.glob("**/*")}


@pytest.mark.parametrize(
    "name",
    ["content/about.md", "keys/signing.key", "run/job.sh", "format", "journal.sqlite", ".profile"],
)
def test_no_program_changes_a_folder_of_someone_elses(desktop, tmp_path, name):
    site = tmp_path / "site"
    put(site, name)
    site.chmod(0o755)
    before = snapshot(tmp_path)
    socket = ["--socket", tmp_path / "api.sock"]
    for command in (
        ["backseat", "serve", *socket],
        ["backseat", "purge"],
        ["backseat", "purge", "--journal-before", "0s"],
        ["backseat", "authorize", "ada", "--credentials", tmp_path / "c", "--address", "a.test:1"],
        ["backseat-coordinator", *socket],
        ["backseat-capture"],
        ["backseat-input"],
    ):
        words = [BIN / command[0], *command[1:], "--state-dir", site]
        ended = subprocess.run(words, env=desktop.env, capture_output=True, text=True, timeout=30)
        assert (ended.returncode != 0, "is no state directory" in ended.stderr) == (True, True)
        assert snapshot(tmp_path) == before, command


@pytest.mark.parametrize(
    "names",
    [
        ["lost+found/"],
        ["run/backseat.sock.serve.lock"],
        ["run/keys.lock", "content/", "keys/signing.key.draft-a1b2c3"],
        [".backseat-state", "run/anything", "format.draft-a1b2c3"],
    ],
)
def test_an_empty_volume_or_a_set_up_that_was_cut_short_is_taken(desktop, names):
    with Server(desktop, start=False) as server:
        put(server.state_dir, *names)
        server.start()
        assert stat.S_IMODE(server.state_dir.stat().st_mode) == 0o700
        desktop_id = server.client().call("GetDesktop").desktop_id
        server.kill()
        # All but the last step, as a release that made no mark would have left it.
        for name in ("format", ".backseat-state"):
            (server.state_dir / name).unlink()
        server.start()
        assert server.client().call("GetDesktop").desktop_id == desktop_id


def test_retention_and_purge_remove_only_what_the_server_wrote(desktop):
    theirs = [
        "content/about.md",
        f"content/{'a' * 64}.png",
        f"content/{'b' * 64}/",
        "recordings/holiday.mp4",
        "recordings/holiday.info",
        f"recordings/{'c' * 32}.mp4",
        f"recordings/{'c' * 32}.info",
    ]
    ours = [f"content/{'d' * 64}", f"content/{'d' * 64}.draft-a1b2c3"]
    with Server(desktop) as server:
        state = server.state_dir
        server.stop()
        put(state, *theirs, *ours)
        server.start()
        wait_until(lambda: not any((state / name).exists() for name in ours), "retention")
        server.stop()
        put(state, *ours)
        assert server.cli("purge").stdout == "removed 2 images and trees, and 0 recordings\n"
        assert {*state.glob("content/*"), *state.glob("recordings/*")} == {
            state / name for name in theirs
        }


@pytest.fixture(scope="module")
def crashed(desktop):
    """Its two actions are in the write-ahead log alone."""
    with Server(desktop) as server, PlainApp(desktop) as app:
        client = server.client()
        for _ in range(2):
            assert_completed(client.act(client.observe(app), click(1, 1)))
        server.kill()
    return server.state_dir


@pytest.mark.parametrize("kept", ["-wal -shm", "-wal", ""])
def test_a_read_only_copy_is_verified_logged_and_traced(crashed, kept):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        program = shutil.copy(BIN / "backseat", folder)
        left_out = shutil.ignore_patterns("run", "secret", "*.key")
        copy = shutil.copytree(crashed, folder / "a ?#%41 copy", ignore=left_out)
        if kept == "-wal":
            (copy / "journal.sqlite-shm").unlink()
        elif not kept:
            with database(copy) as journal:
                journal.execute("PRAGMA wal_checkpoint")
        assert {file.name.removeprefix("journal.sqlite") for file in copy.glob("*-*")} - {
            ".backseat-state"
        } == set(kept.split())
        subprocess.run(["chmod", "-R", "a+rX,a-w", copy], check=True)
        before = snapshot(copy)

        def run(*words):
            user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
            command = [program, *words, "--state-dir", copy]
            done = subprocess.run(command, capture_output=True, text=True, env={}, **user)
            assert done.returncode == 0, done.stderr
            return done.stdout

        assert "a chain of 2 actions" in run("verify", "--journal")
        assert run("log").count("completed") == 2
        assert "2 actions; every receipt verifies" in run("trace", "--out", folder / "trace.html")
        assert snapshot(copy) == before
