"""Leaves one of everything that is stored. Its keys and its token guard nothing."""

import os
import shutil
import signal
import sys
import tarfile
from pathlib import Path

from google.protobuf import json_format

from harness import (
    Desktop,
    PlainApp,
    RemoteServer,
    Server,
    actions,
    assert_completed,
    pb,
    wait_until,
)
from harness.approving import Approver, policy_flags
from harness.apps import Probe
from harness.elements import find, observe_tree


def act(client, files, name, seen, *batch):
    """Returns the call's future."""
    refresh = {"mode": seen.mode, "image": {"max_edge": 200}}
    request = pb.ActRequest(observation_id=seen.id, request_id=name, actions=batch, refresh=refresh)
    (files / f"{name}.request").write_bytes(request.SerializeToString())
    return client.stub.Act.future(request)


def work(desktop, server, files):
    client, app = server.client(), PlainApp(desktop, rect=(0, 0, 200, 100))
    act(client, files, "purged", client.observe(app), actions.click(1, 1)).result()
    assert server.cli("purge", "--journal-before", "0s").returncode == 0

    video = client.call("StartRecording", window={"id": app.id}).recording
    seen = client.observe(app)
    first = act(client, files, "completed", seen, actions.click(5, 5), actions.type_text("é"))
    assert_completed(first.result().result)
    act(client, files, "refused", seen, actions.click(5, 5)).result()
    client.call("StopRecording", recording_id=video.id)
    (files / "receipt.json").write_text(json_format.MessageToJson(seen.receipt))
    (files / "image.png").write_bytes(seen.image.data)

    assert server.cli("rotate-key").returncode == 0
    with Probe(desktop, "gtk3") as probe:
        seen = observe_tree(client, probe, "button", "OK")
        act(client, files, "element", seen, actions.click(find(seen, "button", "OK"))).result()
    for name in ("completed", "refused", "element"):
        answer = pb.ActResponse(result=client.call("GetAction", request_id=name).result)
        (files / f"{name}.json").write_text(json_format.MessageToJson(answer))

    # A crash leaves an intent without a result, and a stop that is still in force.
    app.clear()
    call = act(client, files, "cut", client.observe(app), actions.click(5, 5), actions.wait(60))
    wait_until(app.clicks)
    os.kill(server.pids()["input"], signal.SIGSTOP)
    stop = client.start("Stop", note="A note")
    wait_until((server.state_dir / "stop").exists)
    server.kill()
    call.cancel(), stop.cancel()


def work_with_a_person(desktop, folder):
    """A second server's: a policy with approvals, a secret, a file, and a run that has them."""
    files = desktop.folder / "person"
    files.mkdir()
    rules = '[approvals.all]\ncallers = ["agent"]\nactions = ["click"]\ntimeout_seconds = 60'
    with (
        Server(desktop, *policy_flags(files, rules)) as server,
        PlainApp(desktop, rect=(0, 0, 200, 100)) as app,
    ):
        agent = server.client("agent")
        call = agent.start_act(agent.observe(app), actions.click(5, 5), request_id="approved")
        Approver(server).answer()
        assert_completed(call.result().result)
        server.client().call("StoreSecret", secret={"name": "shop", "apps": ["*"]}, value="é1")
        assert server.cli("put-file", files / "policy.toml").returncode == 0
        assert server.cli("export", "-o", files / "run.jsonl").returncode == 0
    shutil.rmtree(server.state_dir / "run")
    server.state_dir.rename(files / "state")
    with tarfile.open(folder / "person.tar.xz", "w:xz") as archive:
        archive.add(files, ".")


def main(folder):
    with Desktop() as desktop, RemoteServer(desktop) as server:
        files = desktop.folder / "files"
        files.mkdir()
        server.authorize("agent").rename(files / "agent.json")
        server.authorize("revoked").rename(files / "revoked.json")
        server.manage("revoke", "revoked")
        work(desktop, server, files)
        shutil.rmtree(server.state_dir / "run")
        server.state_dir.rename(files / "state")
        server.credentials.rename(files / "credentials")
        with tarfile.open(folder / "files.tar.xz", "w:xz") as archive:
            archive.add(files, ".")
    with Desktop() as desktop:
        work_with_a_person(desktop, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
