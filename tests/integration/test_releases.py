"""What an earlier release offered still works, and what it stored still opens."""

import shutil
import subprocess
import tarfile

import grpc
import pytest
from google.protobuf import json_format

from harness import ROOT, RemoteServer, actions, assert_completed, assert_refused, pb, rpc_error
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
