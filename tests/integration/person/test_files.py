"""The exchange folder, a reset, and an exported run."""

import hashlib
import json
import os
import random

import grpc
import pytest

import backseat
from harness import PlainApp, actions, assert_completed, pb, rpc_error, wait_until
from harness.private_desktop import PrivateDesktop

RULES = """
[callers.small]
scopes = ["files"]
limits = { file_bytes = 10 }

[callers.without]
scopes = ["observe", "act"]
"""
CONTENT = random.Random(1).randbytes(9_000_000)


def put(client, name, data=b"x", **fields):
    request = pb.PutFileRequest(**{"name": name, "data": data, "size_bytes": len(data)} | fields)
    return client.stub.PutFile(iter([request]), metadata=client.metadata)


def fetch(client, name):
    stream = client.stub.FetchFile(pb.FetchFileRequest(name=name), metadata=client.metadata)
    return b"".join(piece.data for piece in stream)


@pytest.mark.parametrize("content", [CONTENT, b""], ids=["large", "empty"])
def test_a_file_goes_in_and_out_and_the_journal_has_its_digest(server, tmp_path, content):
    name = "Rechnung für <März>.pdf"
    (tmp_path / name).write_bytes(content)
    there = json.loads(server.cli("put-file", tmp_path / name, "--json").stdout)["file"]["path"]
    assert (server.state_dir / "home/Downloads" / name).samefile(there)
    assert "give another name" in server.cli("put-file", tmp_path / name).stderr
    assert name in server.cli("files").stdout
    assert server.cli("fetch-file", name, "-o", tmp_path / "back").returncode == 0
    with backseat.connect(socket=server.socket) as sdk:
        sdk.put_file(tmp_path / "back", name=name, replace=True)
        sdk.fetch_file(name, tmp_path / "again")
        sdk.delete_file(name)
        with pytest.raises(backseat.RpcError):
            sdk.fetch_file(name, tmp_path / "again")
    assert server.cli("fetch-file", name, "-o", tmp_path / "back").returncode == 1
    assert {file.read_bytes() == content for file in tmp_path.iterdir()} == {True}
    assert server.cli("log", "--last", 5).stdout.count(hashlib.sha256(content).hexdigest()) == 4


def test_no_name_or_link_leads_outside(server, client, tmp_path):
    outside = tmp_path / "outside"
    outside.write_text("private")
    folder = server.state_dir / "home/Downloads"
    client.call("ListFiles")
    for name in ("", ".", "..", "../x", str(outside), "a/b", "a\0b", "a\nb", ".hidden", "n" * 256):
        for call in (put, fetch):
            assert rpc_error(call, client, name).code() == grpc.StatusCode.INVALID_ARGUMENT
    (folder / "soft").symlink_to(outside)
    (folder / "hard").hardlink_to(server.state_dir / "keys/secret")
    os.mkfifo(folder / "pipe")
    for name in ("soft", "hard", "pipe"):
        assert rpc_error(fetch, client, name).reason == "FILE_NOT_FOUND"
    assert not client.call("ListFiles").files
    for name in ("soft", "hard", "pipe"):
        put(client, name, replace=True)
        client.call("DeleteFile", name=name)
    folder.rmdir()
    folder.symlink_to(tmp_path)
    assert "is a link" in rpc_error(fetch, client, "outside").details()
    folder.unlink()
    assert outside.read_text() == "private"


def test_the_scope_and_the_sizes_hold_and_half_a_file_is_not_kept(server, client):
    assert rpc_error(put, server.client("without"), "a").code() == grpc.StatusCode.PERMISSION_DENIED
    assert "file_bytes" in rpc_error(put, server.client("small"), "a", b"x" * 11).details()
    for size in (1, 3):
        assert "nothing was kept" in rpc_error(put, client, "a", b"xx", size_bytes=size).details()
    assert not list((server.state_dir / "home/Downloads").iterdir())


def test_a_reset_leaves_a_clean_home_and_the_journal(tmp_path):
    with PrivateDesktop("--own-home") as desktop:
        server, home = desktop.server, desktop.server.state_dir / "home"
        client = server.client()
        app = PlainApp(desktop)
        script = 'mkdir ~/.app; ln -s "$0" ~/link; echo x > ~/.app/cookie; exec sleep 600'
        (tmp_path / "kept").touch()
        hidden = desktop.spawn(
            [
                server.command()[0],
                "run",
                "--state-dir",
                server.state_dir,
                "--",
                "sh",
                "-c",
                script,
                tmp_path,
            ]
        )
        wait_until((home / ".app/cookie").exists)
        put(client, "upload")
        seen = assert_completed(client.act(client.observe(app), actions.click(1, 1))).observation

        ask = client.call("AskForHelp", message="Help", request_id="h", wait={}).ask
        ended = server.cli("reset")
        assert client.call("ListAsks", id=ask.id).asks[0].state == pb.ASK_STATE_WITHDRAWN
        assert ended.returncode == 0, ended.stderr
        wait_until(lambda: hidden.poll() is not None, "the app without a window to end")
        assert not client.windows()
        assert not [file for file in home.rglob("*") if file.name in ("cookie", "link", "upload")]
        assert (tmp_path / "kept").exists()
        assert client.act(seen, actions.click(1, 1)).outcome == pb.OUTCOME_REFUSED
        desktop.join()
        with PlainApp(desktop) as fresh:
            assert_completed(client.act(client.observe(fresh), actions.click(2, 2)))
            assert fresh.clicks() == [(2, 2, 1)]
        assert "reset_desktop" in server.cli("log").stdout
        assert "a chain of 5 actions" in server.cli("verify", "--journal").stdout


def test_a_persons_own_home_is_never_reset(server):
    assert "--own-home" in server.cli("reset").stderr


def test_an_exported_run_verifies_until_anything_is_changed(
    server, client, app, approver, tmp_path
):
    for yes in (True, False, True):
        agent = server.client("exported")
        call = agent.start_act(agent.observe(app), actions.click(1, 1), ask_first={})
        approver.answer(yes=yes)
        call.result()
        client.act(client.observe(app), actions.key("a"))
    run = tmp_path / "run.jsonl"
    assert server.cli("export", "--by", "exported", "-o", run).returncode == 0
    lines = run.read_text().splitlines(keepends=True)

    def verify(*parts):
        return server.cli("verify", "-", input="".join(parts))

    assert "entries: 3\nrefusals: 1\napprovals: 2\npictures: 7\n" in verify(*lines).stdout
    assert verify("\ufeff", *(line.replace("\n", "\r\n") for line in lines)).returncode == 0
    for index in range(len(lines)):
        assert verify(*lines[:index], *lines[index + 1 :]).returncode == 1, index
    without_picture = json.loads(lines[1])
    del without_picture["entry"]["spent"]["image"]["data"]
    for altered in [
        [lines[0], lines[2], lines[1], *lines[3:]],
        [*lines, lines[1]],
        [lines[0], json.dumps(without_picture), "\n", *lines[2:]],
        [line.replace('"approver":"ada"', '"approver":"eve"') for line in lines],
        [*lines[:-1], lines[-1][:50]],
    ]:
        assert verify(*altered).returncode == 1
    assert (
        server.cli("export", "--caller", "without", "--by", "exported", "-o", run).returncode == 1
    )
    assert run.read_text() == "".join(lines)
