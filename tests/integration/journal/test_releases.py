"""What an earlier release offered still works, and what it stored still opens."""

import fcntl
import json
import shutil
import subprocess
import tarfile

import grpc
import pytest
from google.protobuf import json_format

import backseat
from harness import (
    BIN,
    ROOT,
    RemoteServer,
    Server,
    actions,
    assert_completed,
    assert_refused,
    pb,
    rpc_error,
)
from harness.approving import APPROVER, Approver
from harness.apps import Probe
from harness.clients import node_program
from harness.journal import database, journal_bytes
from harness.processes import check
from harness.remote import read_settings
from harness.streams import Stream, read_video

RELEASES = sorted(path.parent for path in (ROOT / "tests/releases").glob("*/api.binpb"))
# Retention would rightly remove content of this age.
FOREVER = "--keep-content-days=36500", "--keep-recordings-days=36500"


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def files(release, tmp_path):
    with tarfile.open(release / "files.tar.xz") as archive:
        archive.extractall(tmp_path)
    return tmp_path


@pytest.fixture
def server(desktop, files):
    with RemoteServer(desktop, *FOREVER, start=False) as server:
        shutil.rmtree(server.state_dir)
        shutil.copytree(files / "state", server.state_dir)
        # Its certificates expire, and so are left out.
        for name in ("policy.toml", "issued.toml"):
            shutil.copy(files / "credentials" / name, server.credentials)
        server.start()
        yield server


def breaking(release, protos):
    command = ["buf", "breaking", protos, "--against", release / "api.binpb"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_there_is_a_release():
    assert RELEASES


@pytest.mark.conda
def test_the_api_has_no_breaking_change_and_one_would_show(release, tmp_path):
    ended = breaking(release, ROOT / "proto")
    assert ended.returncode == 0, ended.stdout + ended.stderr
    changed = shutil.copytree(ROOT / "proto", tmp_path / "proto") / "backseat/v1/desktop.proto"
    changed.write_text(changed.read_text().replace("bool replayed =", "bool repeated ="))
    assert "replayed" in breaking(release, tmp_path / "proto").stdout


def test_each_request_replays_its_answer_and_the_chain_goes_on(server, client, app, files):
    def repeat(name):
        reply = client.stub.Act(pb.ActRequest.FromString((files / f"{name}.request").read_bytes()))
        assert reply.replayed
        return reply.result

    for name in ("completed", "refused", "element"):
        answer = json_format.Parse((files / f"{name}.json").read_text(), pb.ActResponse())
        assert repeat(name) == answer.result
    assert repeat("cut").outcome == pb.OUTCOME_UNKNOWN
    assert client.call("GetDesktop").stop.note == "A note"
    assert_refused(client.act(client.observe(app), actions.click(1, 1)), pb.REASON_STOPPED)
    client.call("Resume")
    assert_completed(client.act(client.observe(app), actions.click(2, 2)))
    assert app.clicks() == [(2, 2, 1)]
    report = server.cli("verify", "--journal").stdout
    assert "a chain of 6 actions" in report
    assert "; 0 more were removed" in report
    if (files / "purged.request").exists():
        assert rpc_error(repeat, "purged").reason == "ACTION_PURGED"


def offline(files, *words):
    return check(BIN / "backseat", *words, "--state-dir", files / "state")


def test_its_journal_is_read_and_traced_before_any_server_has_opened_it(files):
    assert "a chain of 3 actions" in offline(files, "verify", "--journal")
    trace = offline(files, "trace", "--out", files / "trace.html")
    assert trace.endswith("3 actions; every receipt verifies; the chain holds\n")


def test_its_journal_can_be_cut(server, client, files):
    before = journal_bytes(server.state_dir)
    assert "removed 4 actions" in server.cli("purge", "--journal-before", "0s").stdout
    assert journal_bytes(server.state_dir) < before / 2
    request = pb.ActRequest.FromString((files / "completed.request").read_bytes())
    assert rpc_error(client.stub.Act, request).reason == "ACTION_PURGED"
    assert server.cli("verify", "--journal").returncode == 0


@pytest.mark.parametrize("release", [ROOT / "tests/releases/0.1.0"], ids=["0.1.0"])
def test_an_upgrade_is_all_or_nothing_and_waits_for_an_old_server_to_end(files):
    state = files / "state"
    purge = [BIN / "backseat", "purge", "--journal-before", "0s", "--state-dir", state]

    def complaint():
        return subprocess.run(purge, capture_output=True, text=True, check=False).stderr

    (state / "run").mkdir()
    with (state / "run/coordinator.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "an earlier release is running" in complaint()
    with database(state) as journal:
        # This fails the upgrade's last step.
        journal.execute("CREATE TABLE guesses (other)")
        assert "guesses already exists" in complaint()
        assert journal.execute("PRAGMA user_version").fetchone() == (1,)
        journal.execute("DROP TABLE guesses")
    assert "removed 3 actions" in check(*purge)
    assert json.loads(offline(files, "verify", "--journal", "--json"))["purgedActions"] == 3
    with database(state) as journal:
        assert journal.execute("PRAGMA freelist_count").fetchone() == (0,)


@pytest.mark.conda
def test_its_receipts_verify_in_both_packages(files):
    names, keys = ["completed", "refused", "element"], files / "state/keys"
    answers = [files / f"{name}.json" for name in names]
    verifier = backseat.Verifier(file.read_text() for file in keys.glob("*.pub"))
    results = (json_format.Parse(file.read_text(), pb.ActResponse()).result for file in answers)
    assert [verifier.result(result).request_id for result in results] == names
    assert check(*node_program("verify"), keys, *answers).split() == names


def test_its_receipts_verify_offline(server, files):
    verify = server.command()[0], "verify", "--state-dir", files / "state"
    assert "the image" in check(*verify, files / "receipt.json", "--image", files / "image.png")
    for name in ("completed", "refused", "element"):
        assert "verified" in check(*verify, files / f"{name}.json")


def test_its_recording_plays(client, tmp_path):
    [recording] = client.call("ListRecordings").recordings
    with Stream(client, "FetchRecording", recording_id=recording.id) as fetch:
        (tmp_path / "video.mp4").write_bytes(b"".join(piece.data for piece in fetch.call))
    assert read_video(tmp_path / "video.mp4").size == (200, 100)


def test_its_tokens_policy_and_settings_hold(server, files):
    here = {"address": server.address, "ca": (server.credentials / "ca.pem").read_text()}
    agent, revoked = (read_settings(files / f"{name}.json") | here for name in ("agent", "revoked"))
    assert server.connect(agent).call("GetDesktop").caller == "agent"
    error = rpc_error(server.connect(revoked).call, "GetDesktop")
    assert error.code() == grpc.StatusCode.UNAUTHENTICATED
    server.desktop.env |= {"BACKSEAT_CA": here["ca"]}
    ended = server.cli("windows", "--settings", files / "agent.json", "--address", server.address)
    del server.desktop.env["BACKSEAT_CA"]
    assert ended.returncode == 0, ended.stderr


@pytest.mark.parametrize(
    "release",
    [each for each in RELEASES if (each / "person.tar.xz").exists()],
    ids=lambda each: each.name,
)
def test_its_run_approver_secret_and_file_hold(desktop, release, tmp_path):
    with tarfile.open(release / "person.tar.xz") as archive:
        archive.extractall(tmp_path)
    assert "entries: 2\nrefusals: 0\napprovals: 1\n" in offline(
        tmp_path, "verify", tmp_path / "run.jsonl"
    )
    with Server(desktop, *FOREVER, "--policy", tmp_path / "policy.toml", start=False) as server:
        shutil.copytree(tmp_path / "state", server.state_dir)
        server.start()
        agent = server.client("agent")
        assert (
            agent.call("GetAction", request_id="approved").result.approvals[0].approver == APPROVER
        )
        assert [file.name for file in agent.call("ListFiles").files] == ["policy.toml"]
        with Probe(desktop, "gtk3") as app:
            steps = (
                actions.click({"name": "Password", "states": ["editable"]}),
                actions.type_secret("shop"),
            )
            call = agent.start("Act", window={"id": app.id}, request_id="new", actions=steps)
            Approver(server).answer()
            assert_completed(call.result().result)
            app.wait_for("change", name="Password", value="é1")
