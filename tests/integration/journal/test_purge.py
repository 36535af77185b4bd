"""`backseat purge`."""

from harness import assert_completed, pb
from harness.actions import click


def test_it_removes_content_and_ended_videos_while_receipts_stay(server, client, app):
    seen = client.observe(app)
    result = assert_completed(client.act(seen, click(1, 1), request_id="once"))
    ended, running = (client.call("StartRecording", window={"id": app.id}).recording for _ in "ab")
    client.call("StopRecording", recording_id=ended.id)

    purged = server.cli("purge")
    assert (purged.returncode, "still running: 1" in purged.stderr) == (1, True)
    assert [one.id for one in client.call("ListRecordings").recordings] == [running.id]
    stopped = client.call("StopRecording", recording_id=running.id).recording
    assert stopped.state == pb.RECORDING_STATE_FINISHED
    assert server.cli("purge").stdout == "removed 0 images and trees, and 1 recordings\n"
    assert [*server.state_dir.glob("content/*"), *server.state_dir.glob("recordings/*")] == []

    replay = client.act(seen, click(1, 1), request_id="once")
    assert (replay.content_removed, replay.receipt) == (True, result.receipt)
    assert_completed(client.act(result.observation, click(2, 2)))
    assert app.clicks() == [(1, 1, 1), (2, 2, 1)]
    assert server.cli("verify", "--journal").returncode == 0


def test_it_leaves_a_folder_of_another_kind_alone(server, tmp_path):
    (tmp_path / "content").mkdir()
    (tmp_path / "content/essay").touch()
    assert "is no state directory" in server.cli("purge", "--state-dir", tmp_path).stderr
    assert (tmp_path / "content/essay").exists()
