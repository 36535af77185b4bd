"""Receipts verify without the product's code, chain up, and hold no typed text."""

import base64
import hmac
import json
import re
import shutil
import struct

import grpc
import pytest
from cryptography.exceptions import InvalidSignature
from google.protobuf.json_format import MessageToDict, MessageToJson, Parse

from harness import ROOT, PlainApp, Server, assert_completed, pb, rpc_error
from harness.actions import click, drag, key, type_text
from harness.journal import database, unpack, unpack_rows
from harness.receipts import open_receipt, sha256


@pytest.fixture
def pem(client):
    return client.call("GetDesktop").public_keys[0].pem


def test_an_observations_receipt_binds_what_was_seen(server, app, pem):
    client = server.client("ada")
    seen = client.observe(app)
    stated, shown = open_receipt(seen.receipt, pem), MessageToDict(seen)
    assert seen.receipt.payload_type == "application/vnd.backseat.observation.v1+json"
    assert stated["imageSha256"] == sha256(seen.image.data)
    assert stated["treeSha256"] == sha256(b"")
    assert (stated["observationId"], stated["caller"]) == (seen.id, "ada")
    assert stated["desktopId"] == client.call("GetDesktop").desktop_id
    assert stated["window"] == {
        name: shown["window"][name] for name in ("id", "pid", "processGeneration", "bounds")
    }
    for name in ("mode", "frame", "captureTime", "expireTime"):
        assert stated[name] == shown[name]
    bare = client.observe(app, image={"omit_data": True})
    assert bare.image.data == b""
    assert open_receipt(bare.receipt, pem)["imageSha256"] == stated["imageSha256"]


def test_an_actions_receipt_links_both_observations_and_the_action_before(client, app, pem):
    seen = client.observe(app)
    refusal = client.act(seen, click(9999, 1))
    result = client.act(seen, drag((1, 2), (3.5, 4)), request_id="linked")
    stated = open_receipt(result.receipt, pem)
    assert stated["observationReceiptSha256"] == sha256(seen.receipt.payload)
    assert stated["nextObservationReceiptSha256"] == sha256(result.observation.receipt.payload)
    assert stated["previousReceiptSha256"] == sha256(refusal.receipt.payload)
    assert int(stated["sequence"]) == int(open_receipt(refusal.receipt, pem)["sequence"]) + 1
    assert (stated["requestId"], stated["outcome"]) == ("linked", "OUTCOME_COMPLETED")
    assert stated["steps"] == MessageToDict(result)["steps"]
    assert stated["actions"][0]["pathSha256"] == sha256(struct.pack(">4d", 1, 2, 3.5, 4))


def test_a_tampered_receipt_fails_both_checks(server, client, app, pem):
    receipt = client.act(client.observe(app), click(9999, 1)).receipt
    file = server.folder / "receipt.json"
    file.write_text(MessageToJson(receipt))
    assert server.cli("verify", file).returncode == 0
    receipt.payload = receipt.payload.replace(b"OUTCOME_REFUSED", b"OUTCOME_COMPLETED")
    with pytest.raises(InvalidSignature):
        open_receipt(receipt, pem)
    file.write_text(MessageToJson(receipt))
    assert server.cli("verify", file).returncode != 0


def test_typed_text_is_in_no_receipt_file_or_log(server, client, app, pem):
    result = client.act(client.observe(app), type_text("hunter2é"))
    assert app.text() == "hunter2é"
    (recorded,) = open_receipt(result.receipt, pem)["actions"]
    assert recorded["textLength"] == 8
    assert recorded["textHmac"] != sha256("hunter2é".encode())
    files = [path for path in server.folder.rglob("*") if path.is_file()]
    assert len(files) > 5
    assert [path for path in files if b"hunter2" in path.read_bytes()] == []
    with database(server.state_dir) as journal:
        for (packed,) in journal.execute("SELECT result FROM actions"):
            assert b"hunter2" not in b"".join(unpack(packed))


def keyed(secret, *parts):
    return hmac.new(secret, b"".join(b"%d:%b" % (len(p), p) for p in parts), "sha256").hexdigest()


def test_the_keyed_digests_are_as_the_docs_say(server, client, app, pem):
    page = (ROOT / "docs/reference/receipts.md").read_text()
    assert keyed(bytes(32), b"text", b"local", b"example", b"0", b"hi") in page
    secret = bytes.fromhex((server.state_dir / "keys/secret").read_text().split()[1])
    request = pb.ActRequest(
        observation_id=client.observe(app).id,
        request_id="keyed",
        actions=[type_text("é"), type_text("é"), key("KP_4"), key("a")],
        guard_whole_window=True,
    )
    stated = open_receipt(assert_completed(client.stub.Act(request).result).receipt, pem)
    assert stated["requestHmac"] == keyed(secret, b"request", b"local", request.SerializeToString())
    assert [one["textHmac"] for one in stated["actions"][:2]] == [
        keyed(secret, b"text", b"local", b"keyed", place, "é".encode()) for place in (b"0", b"1")
    ]
    assert stated["actions"][2:] == [{"action": {"pressKey": {}}, "textLength": 1}] * 2
    assert stated["guardWholeWindow"]


def test_repeats_cannot_try_out_what_was_typed(server, client, app):
    seen = client.observe(app)
    result = assert_completed(client.act(seen, key("7"), request_id="pin"))

    def guess(digit):
        return rpc_error(client.act, seen, key(digit), request_id="pin")

    for digit in "012":
        assert client.act(seen, key("7"), request_id="pin") == result
        assert guess(digit).reason == "REQUEST_ID_REUSED"
    server.restart()
    answers = {(error.code(), error.reason, error.details()) for error in map(guess, "3456789")}
    assert [answer[:2] for answer in answers] == [(grpc.StatusCode.ABORTED, "REQUEST_ID_LOCKED")]
    assert client.call("GetAction", request_id="pin").result == result
    assert app.text() == "7"


def test_the_example_in_the_docs_verifies():
    page = (ROOT / "docs/reference/receipts.md").read_text()
    pem = re.search(r"-----BEGIN PUBLIC KEY-----.*?-----END PUBLIC KEY-----", page, re.S)[0]
    payload, envelope = re.findall(r"```json\n(.*?)\n```", page, re.S)[-2:]
    receipt = Parse(envelope, pb.Receipt())
    assert open_receipt(receipt, pem) == json.loads(payload)
    assert sha256(receipt.payload) in page
    assert sha256(base64.b64decode(pem.splitlines()[1])) == receipt.signatures[0].keyid


@pytest.fixture(scope="module")
def journal(desktop):
    """The state directory of a server that ran three actions."""
    with Server(desktop) as server, PlainApp(desktop) as app:
        client = server.client()
        for _ in range(3):
            client.act(client.observe(app), click(1, 1))
    return server.state_dir


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("SELECT 1", None),
        ("DELETE FROM actions WHERE sequence = 1", "action 1: the chain is broken"),
        ("DELETE FROM actions WHERE sequence = 2", "action 2: the chain is broken"),
        ("DELETE FROM actions WHERE sequence = 3", "after number 2 are missing"),
        ("UPDATE actions SET spent = 0 WHERE sequence = 2", "action 2: its row differs"),
        ("UPDATE actions SET result = x'ff' WHERE sequence = 2", "action 2: its record is damaged"),
        ("UPDATE actions SET observation = x'' WHERE sequence = 3", "not the one that it spent"),
        ("UPDATE actions SET result = x'000100ff'", "action 1: its record is damaged"),
        ("image", "was altered"),
    ],
)
def test_verify_finds_where_a_journal_was_damaged(server, journal, tmp_path, damage, complaint):
    copy = shutil.copytree(journal, tmp_path / "copy", ignore=shutil.ignore_patterns("run"))
    if damage == "image":
        next((copy / "content").iterdir()).write_bytes(b"other pixels")
    else:
        unpack_rows(copy)
        with database(copy) as file:
            file.execute(damage)
    verdict = server.cli("verify", "--journal", "--state-dir", copy)
    assert (verdict.returncode == 0) == (complaint is None), verdict
    assert (complaint or "") in verdict.stdout + verdict.stderr
