"""`backseat purge --journal-before`."""

import json
import subprocess

import grpc
import pytest
from google.protobuf.json_format import ParseDict

import backseat
from harness import BIN, Server, assert_completed, assert_refused, pb, rpc_error, wait_until
from harness.actions import click, write_clipboard
from harness.journal import database, journal_bytes
from harness.receipts import open_receipt, sha256

NO_LEASE = pb.Observation(id="none")


@pytest.fixture
def server(desktop):
    with Server(desktop) as server:
        yield server


def refuse(client, count):
    return [client.act(NO_LEASE, click(1, 1)) for _ in range(count)]


def cut(server, before="0s"):
    done = server.cli("purge", "--journal-before", before)
    assert done.returncode == 0, done.stderr
    return done.stdout


def end_of(result):
    return json.loads(result.receipt.payload)["endTime"]


def verified(server):
    done = server.cli("verify", "--journal", "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def read(client, **fields):
    return list(client.stub.ReadJournal(pb.ReadJournalRequest(**fields)))


@pytest.mark.parametrize("running", [True, False])
def test_a_request_that_was_cut_never_runs_again_and_is_told_how_it_ended(
    server, client, app, running
):
    seen = client.observe(app)
    assert_completed(client.act(seen, click(1, 1), request_id="click"))
    assert_completed(client.act_without_lease(write_clipboard("old"), request_id="copy"))
    kept = assert_completed(client.act_without_lease(write_clipboard("new"), request_id="kept"))
    if not running:
        server.kill()
    assert cut(server, end_of(kept)).startswith("removed 2 actions")
    if not running:
        server.start()

    for error in (
        rpc_error(client.act, seen, click(1, 1), request_id="click"),
        rpc_error(client.act_without_lease, write_clipboard("old"), request_id="copy"),
        rpc_error(client.call, "GetAction", request_id="click"),
        rpc_error(client.call, "GetAction", observation_id=seen.id),
    ):
        assert (error.code(), error.reason) == (grpc.StatusCode.DATA_LOSS, "ACTION_PURGED")
        assert "ended as OUTCOME_COMPLETED" in error.details()
    again = assert_refused(client.act(seen, click(1, 1)), pb.REASON_LEASE_CONSUMED)
    assert again.spent_by == pb.EarlierAction(request_id="click", outcome=pb.OUTCOME_COMPLETED)
    assert client.call("GetAction", request_id="kept").result == kept
    assert app.clicks() == [(1, 1, 1)]
    assert client.call("ReadClipboard").text == "new"
    assert server.client("ada").act(NO_LEASE, click(1, 1), request_id="click").receipt.payload
    report = verified(server)
    assert (report["purgedActions"], report["actions"]) == (2, 3)


def test_every_reader_goes_on_from_the_signed_checkpoint(server, client, tmp_path):
    results = refuse(client, 3)
    assert cut(server, "1d") == "removed 0 actions from the journal\n"
    cut(server, end_of(results[2]))
    assert [one.entry.statement.sequence for one in read(client)] == [3]
    assert len(read(client, include_checkpoint=True, after_sequence=2)) == 1
    first, _ = read(client, include_checkpoint=True)
    pem = client.call("GetDesktop").public_keys[0].pem
    stated = open_receipt(first.checkpoint, pem)
    assert (stated["sequence"], stated["receiptSha256"]) == (
        "2",
        sha256(results[1].receipt.payload),
    )
    assert backseat.Verifier([pem]).checkpoint(first.checkpoint).sequence == 2
    envelope = verified(server)["checkpoint"]
    assert ParseDict(envelope, pb.Receipt()) == first.checkpoint
    (tmp_path / "checkpoint.json").write_text(json.dumps(envelope))
    assert "up to number 2" in server.cli("verify", tmp_path / "checkpoint.json").stdout
    log = server.cli("log")
    assert (len(log.stdout.splitlines()), "purged" in log.stderr) == (2, True)

    # A second cut takes all, under another key.
    assert server.cli("rotate-key").returncode == 0
    cut(server)
    assert verified(server)["head"] == sha256(results[2].receipt.payload)
    assert read(client) == []
    refuse(client, 1)
    for source in ((), ("--state-dir", server.state_dir)):
        trace = server.cli("trace", "--out", tmp_path / "trace.html", *source)
        assert trace.stdout.endswith("1 action; every receipt verifies; the chain holds\n")
        assert "purged actions up to number 3" in (tmp_path / "trace.html").read_text()
    assert verified(server)["actions"] == 1


def test_a_cut_without_a_valid_checkpoint_is_found_and_never_signed(server, client, tmp_path):
    results = refuse(client, 4)
    cut(server, end_of(results[2]))
    server.stop()
    file = server.state_dir / "journal.sqlite"
    sound = file.read_bytes()
    with database(server.state_dir) as journal:
        (receipt,) = journal.execute("SELECT receipt FROM checkpoint").fetchone()
    forged = receipt.replace(b'"sequence":"2"', b'"sequence":"3"').hex()
    third = "DELETE FROM actions WHERE sequence = 3"
    for damage, complaint in {
        "DELETE FROM checkpoint": "action 1: the chain is broken",
        third: "action 3: the chain is broken",
        f"{third}; UPDATE checkpoint SET receipt = x'{forged}'": "checkpoint is not valid",
        "UPDATE desktop SET id = 'other'": "another desktop's",
        "DELETE FROM marks WHERE sequence = 1": "could run again",
        "UPDATE marks SET outcome = 1": "could run again",
    }.items():
        with database(server.state_dir) as journal:
            journal.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        file.write_bytes(sound)
        with database(server.state_dir) as journal:
            journal.executescript(damage)
        if "marks" not in damage:
            offline = "--state-dir", server.state_dir
            assert server.cli("log", *offline).returncode == 1
            assert server.cli("trace", "--out", tmp_path / "t.html", *offline).returncode == 1
            assert complaint in server.cli("purge", "--journal-before", "0s").stderr
        assert complaint in server.cli("verify", "--journal").stderr


def test_a_purge_that_is_killed_loses_nothing_and_the_next_frees_the_space(desktop, server, client):
    results = refuse(client, 1100)
    with database(server.state_dir) as journal:
        journal.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        before = journal_bytes(server.state_dir)
        command = [BIN / "backseat", "purge", "--journal-before", end_of(results[-1])]
        command += ["--state-dir", server.state_dir]
        purge = desktop.spawn(command, stdout=subprocess.DEVNULL)
        wait_until(lambda: journal.execute("SELECT * FROM checkpoint").fetchall(), "a first step")
        desktop.end(purge)
    report = verified(server)
    assert report["purgedActions"] + report["actions"] == 1100

    purge, meanwhile = desktop.spawn(command, stdout=subprocess.DEVNULL), 0
    while purge.poll() is None and meanwhile < 50:
        meanwhile += len(refuse(client, 1))
    assert purge.wait() == 0
    assert verified(server)["actions"] == 1 + meanwhile
    cut(server)
    assert journal_bytes(server.state_dir) < before / 6
    stored = b"".join(file.read_bytes() for file in server.state_dir.glob("journal.*"))
    for result in results[::50]:
        assert result.request_id.encode() not in stored
        assert rpc_error(client.call, "GetAction", request_id=result.request_id).reason == (
            "ACTION_PURGED"
        )
