"""Recordings. Each test decodes the video and looks at its pictures."""

import itertools
import os
import resource
import shutil
import signal
import time

import grpc
import pytest

from harness import PlainApp, Server, actions, assert_completed, pb, rpc_error, wait_until
from harness.processes import group_members
from harness.streams import Stream, is_near, read_video
from harness.waiting import PATIENCE, read_line

WHITE, BLACK, RED, BLUE = (255, 255, 255), (0, 0, 0), (255, 0, 0), (0, 0, 255)
GHOST = (0x6D, 0x5D, 0xFC)
WHOLE = (0, 0, 320, 240)


@pytest.fixture
def app(desktop):
    with PlainApp(desktop, rect=(100, 100, 320, 240)) as app:
        yield app


class Recording:
    def __init__(self, server, client, app=None, **fields):
        self.client = client
        self.path = server.folder / "fetched.mp4"
        window = {"id": app.id} if app else None
        self.started = client.call("StartRecording", window=window, **fields).recording
        self.id = self.started.id

    def facts(self):
        [found] = [one for one in listed(self.client) if one.id == self.id]
        return found

    def stop(self):
        return self.client.call("StopRecording", recording_id=self.id).recording

    def await_end(self):
        wait_until(lambda: self.facts().state != pb.RECORDING_STATE_RUNNING, "the recording's end")
        return self.facts()

    def fetch(self, **fields):
        with Stream(self.client, "FetchRecording", recording_id=self.id, **fields) as stream:
            return b"".join(chunk.data for chunk in stream.call)

    def video(self):
        self.path.write_bytes(self.fetch())
        return read_video(self.path)

    def await_picture(self, condition):
        """Waits until the file, as far as it is written, holds such a picture."""
        looked_at = self.started.size_bytes

        def is_there():
            nonlocal looked_at
            before, looked_at = looked_at, len(self.fetch())
            return looked_at > before and any(map(condition, self.video().pictures))

        wait_until(is_there, "the picture to be in the video")


def listed(client):
    return list(client.call("ListRecordings").recordings)


def shows(colour, place=(160, 120)):
    return lambda picture: is_near(picture.getpixel(place), colour)


def colours_of(video):
    """The middle pixel's colours, in their order."""
    names = (
        next((colour for colour in (WHITE, RED, BLUE) if shows(colour)(picture)), None)
        for picture in video.pictures
    )
    return [colour for colour, _ in itertools.groupby(names)]


def encoders(server):
    return [pid for pid, name in group_members(server.process.pid).items() if name == "ffmpeg"]


def test_a_video_of_a_covered_window_has_its_pictures_at_their_times(server, client, app, person):
    before_start = time.monotonic()
    recording = Recording(server, client, app)
    after_start = time.monotonic()
    recording.await_picture(shows(WHITE))
    painted = time.monotonic()
    app.paint(WHOLE, 0xFF0000)
    recording.await_picture(shows(RED))
    app.paint(WHOLE, 0x0000FF)
    before_stop = time.monotonic()
    ended = recording.stop()
    after_stop = time.monotonic()

    video = recording.video()
    assert (video.codec, video.size) == ("h264", (320, 240))
    assert colours_of(video) == [WHITE, RED, BLUE]
    tick = 1 / 15
    assert before_stop - after_start <= video.duration <= after_stop - before_start + 2 * tick
    first_red = next(t for t, p in zip(video.times, video.pictures, strict=True) if shows(RED)(p))
    assert first_red >= painted - after_start - tick
    assert (ended.state, ended.size_bytes) == (pb.RECORDING_STATE_FINISHED, len(recording.fetch()))
    stated = (ended.end_time.ToMilliseconds() - ended.start_time.ToMilliseconds()) / 1000
    assert stated == pytest.approx(video.duration, abs=0.01)
    assert recording.stop() == ended
    assert not encoders(server)
    person.assert_undisturbed()


def test_a_resized_window_is_fitted_into_the_first_size(server, client, app):
    app.paint((0, 0, 2000, 2000), 0xFF0000)
    recording = Recording(server, client, app)
    app.resize(161, 121)
    recording.await_picture(lambda p: shows(RED)(p) and shows(BLACK, (40, 120))(p))
    app.resize(1280, 480)
    app.paint((640, 0, 640, 480), 0x0000FF)
    halves = shows(RED, (10, 120)), shows(BLUE, (310, 120)), shows(BLACK, (160, 30))
    recording.await_picture(lambda picture: all(check(picture) for check in halves))
    app.close()
    ended = recording.await_end()
    assert (ended.state, ended.message) == (
        pb.RECORDING_STATE_FINISHED,
        f"window {app.id} has closed",
    )
    assert recording.video().size == (320, 240)


def test_the_ghost_cursor_shows_in_the_video_of_its_own_window_only(server, client, app):
    def has_ghost(picture):
        return any(is_near(pixel, GHOST, 40) for pixel in picture.crop(around).getdata())

    around = (200, 60, 225, 90)
    other = app.open_window(title="Other", rect=(100, 100, 320, 240))
    recording, bystander = Recording(server, client, app), Recording(server, client, other)
    assert_completed(client.act(client.observe(app), actions.click(200, 60)))
    recording.await_picture(has_ghost)
    recording.stop()
    bystander.stop()
    assert not has_ghost(recording.video().pictures[0])
    assert not any(map(has_ghost, bystander.video().pictures))


def test_a_display_is_recorded_scaled_and_for_no_longer_than_asked(server, client, app):
    app.paint(WHOLE, 0x0000FF)
    recording = Recording(server, client, display={}, max_edge=479, max_duration={"seconds": 1})
    assert "max_duration" in recording.await_end().message
    video = recording.video()
    assert video.size == (480, 270)
    assert video.duration >= 1
    assert shows(BLUE, (65, 55))(video.pictures[-1])


def test_a_recording_is_its_callers_and_starts_once(server, app):
    owner = server.client("owner")
    recording = Recording(server, owner, app, request_id="once")
    assert Recording(server, owner, app, request_id="once").id == recording.id
    reused = rpc_error(Recording, server, owner, app, request_id="once", fps=5)
    assert reused.reason == "REQUEST_ID_REUSED"
    recording.stop()
    whole = recording.fetch()
    assert recording.fetch(offset=100) == whole[100:]
    assert rpc_error(recording.fetch, offset=len(whole) + 1).code() == grpc.StatusCode.OUT_OF_RANGE
    for _ in range(2):
        owner.call("DeleteRecording", recording_id=recording.id)
    assert rpc_error(recording.fetch).reason == "RECORDING_NOT_FOUND"
    assert not list(server.state_dir.glob(f"recordings/{recording.id}*"))
    stray = rpc_error(owner.call, "StopRecording", recording_id="../journal")
    assert stray.reason == "RECORDING_NOT_FOUND"


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"fps": 61}, "fps"),
        ({"max_duration": {"seconds": 86401}}, "max_duration"),
        ({"max_duration": {}}, "max_duration"),
        ({"request_id": "a\nb"}, "request_id"),
    ],
)
def test_a_bad_request_names_its_field(client, fields, named):
    error = rpc_error(client.call, "StartRecording", display={}, **fields)
    assert error.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert error.details().startswith(named)


def test_a_recording_outlives_the_capture_service_and_plays_after_kill_9(desktop, app):
    with Server(desktop) as server:
        recording = Recording(server, server.client(), app)
        os.kill(server.pids()["capture"], signal.SIGKILL)
        app.paint(WHOLE, 0xFF0000)
        recording.await_picture(shows(RED))
        server.kill()
        # As if the kill had come in the middle of a write.
        with (server.state_dir / f"recordings/{recording.id}.mp4").open("ab") as file:
            file.write(b"\0\0\0\x08moof\0\0\x10\0mdat torn")
        later = server.state_dir / "recordings/later.info"
        later.write_text("backseat-recording 2\n")
        server.start()
        ended = recording.facts()
        assert ended.state == pb.RECORDING_STATE_INTERRUPTED
        assert ended.size_bytes == len(recording.fetch())
        assert colours_of(recording.video())[-1] == RED
        assert later.exists()
        assert "later.info alone" in server.log()

        last = Recording(server, recording.client, app)
        assert server.stop() == 0
        server.start()
        assert last.facts().state == pb.RECORDING_STATE_FINISHED
        assert colours_of(last.video()) == [RED]


def test_a_video_that_can_grow_no_more_is_interrupted_and_plays(server, client, app):
    app.paint(WHOLE, 0xFF0000)
    recording = Recording(server, client, app)
    recording.await_picture(shows(RED))
    [encoder] = encoders(server)
    room = recording.facts().size_bytes + 150
    resource.prlimit(encoder, resource.RLIMIT_FSIZE, (room, room))
    ended = recording.await_end()
    assert ended.state == pb.RECORDING_STATE_INTERRUPTED
    assert "File too large" in ended.message
    assert colours_of(recording.video()) == [RED]
    assert not encoders(server)


def test_a_video_whose_painter_dies_is_interrupted_and_plays(server, client, app):
    app.paint(WHOLE, 0xFF0000)
    recording = Recording(server, client, app)
    recording.await_picture(shows(RED))
    members = group_members(server.process.pid)
    [painter] = [pid for pid, name in members.items() if name == "backseat-video"]
    os.kill(painter, signal.SIGKILL)
    ended = recording.await_end()
    assert ended.state == pb.RECORDING_STATE_INTERRUPTED
    assert "backseat-video died" in ended.message
    assert colours_of(recording.video()) == [RED]


def test_without_ffmpeg_the_error_and_the_doctor_name_the_cure(desktop, app, tmp_path):
    (tmp_path / "setpriv").symlink_to(shutil.which("setpriv"))
    with Server(desktop, env={"PATH": str(tmp_path)}) as server:
        done = server.cli("record", "--window", app.id, "--out", "none.mp4")
        assert (done.returncode, "apt-get install ffmpeg" in done.stderr) == (1, True)
        assert not (server.folder / "none.mp4").exists()
        assert not list(server.state_dir.glob("recordings/*"))
        doctor = server.start_cli("doctor", env={"PATH": str(tmp_path)})
        assert b"apt-get install ffmpeg" in doctor.communicate(timeout=PATIENCE)[0]


def start_record(server, app, path):
    process = server.start_cli("record", "--window", app.id, "--out", path)
    assert "Ctrl-C" in read_line(process.stderr, "record")
    wait_until(lambda: path.exists() and b"mdat" in path.read_bytes(), "a first fragment")
    return process


def test_the_record_command_records_until_it_is_interrupted(server, client, app, tmp_path):
    before = listed(client)
    process = start_record(server, app, tmp_path / "out.mp4")
    app.paint(WHOLE, 0xFF0000)
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == 0
    assert colours_of(read_video(tmp_path / "out.mp4")) == [WHITE, RED]
    assert listed(client) == before


def test_a_killed_record_command_leaves_a_video_and_nothing_running(server, client, app, tmp_path):
    start_record(server, app, tmp_path / "out.mp4").kill()
    wait_until(lambda: listed(client)[-1].state == pb.RECORDING_STATE_FINISHED, "its end")
    assert colours_of(read_video(tmp_path / "out.mp4")) == [WHITE]


def test_the_recordings_command_lists_stops_fetches_and_deletes(server, app, tmp_path):
    name = server.cli("record", "--window", app.id, "--detach").stdout.split()[0]
    assert f"{name} running" in server.cli("recordings").stdout
    assert f"{name} finished" in server.cli("recordings", "--stop", name).stdout
    path = tmp_path / "out.mp4"
    assert server.cli("recordings", "--fetch", name, "--out", path).returncode == 0
    assert server.cli("recordings", "--delete", name).returncode == 0
    assert server.cli("recordings", "--fetch", name, "--out", path).returncode == 1
    assert colours_of(read_video(path)) == [WHITE]
