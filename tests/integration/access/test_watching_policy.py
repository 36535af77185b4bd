"""What the policy keeps out of streams, events and recordings."""

import pytest

from harness import PlainApp, Server, actions, assert_completed, pb, rpc_error, wait_until
from harness.streams import Events, Frames, Stream, is_near, read_video

RED, BLUE = (255, 0, 0), (0, 0, 255)
POLICY = """version = 1
[callers.narrow]
scopes = ["observe"]
deny_apps = ["Vault"]
[callers.auditor]
scopes = ["observe", "admin"]
deny_apps = ["Vault"]
[callers.blind]
scopes = ["act"]
[callers.changing]
scopes = ["observe"]
"""


def set_policy(desktop, text):
    (desktop.folder / "draft").write_text(text)
    return (desktop.folder / "draft").replace(desktop.folder / "policy.toml")


@pytest.fixture(scope="module")
def server(desktop):
    with Server(desktop, "--policy", set_policy(desktop, POLICY)) as server:
        yield server


@pytest.fixture
def vault(desktop):
    place = (900, 100, 300, 300)
    with PlainApp(desktop, title="Secrets", app="Vault", rect=place, colour=0xFF0000) as vault:
        yield vault


def recordings(client):
    return {each.id: each for each in client.call("ListRecordings").recordings}


def fetch(client, name):
    with Stream(client, "FetchRecording", recording_id=name) as stream:
        return b"".join(chunk.data for chunk in stream.call)


def test_watching_needs_the_observe_scope(server, app):
    blind = server.client("blind")
    assert rpc_error(Frames, blind, app).reason == "POLICY_DENIED"
    assert rpc_error(Events, blind).reason == "POLICY_DENIED"
    assert rpc_error(blind.call, "StartRecording", display={}).reason == "POLICY_DENIED"


def test_a_denied_app_has_no_frames_and_no_events(server, client, app, vault):
    narrow = server.client("narrow")
    assert "Secrets" not in rpc_error(Frames, narrow, vault).details()
    with Events(narrow) as events:
        vault.open_window(title="More secrets", rect=(1300, 100, 300, 300))
        for window in (vault, app):
            assert_completed(client.act(client.observe(window), actions.click(5, 5)))
        last = app.open_window(title="Last")
        events.next("window_appeared", lambda window: window.id == last.id)
    kinds = [event.WhichOneof("kind") for event in events.seen]
    assert kinds == ["watching", "action_started", "action_ended", "window_appeared"]
    assert events.seen[1].action_started.window.id == app.id


def test_a_denied_app_is_not_on_a_streamed_or_recorded_display(
    server, client, app, vault, tmp_path
):
    narrow = server.client("narrow")
    on_app, on_vault = (100, 100), (500, 100)
    with (
        Frames(client, display={}, max_edge=960) as whole,
        Frames(narrow, display={}, max_edge=960) as masked,
    ):
        name = narrow.call("StartRecording", display={}, max_edge=960).recording.id
        app.paint((0, 0, 640, 480), 0x0000FF)
        whole.until_pixel(on_app, BLUE)
        masked.until_pixel(on_app, BLUE)
    assert whole.image.getpixel(on_vault) == RED
    assert RED not in [colour for _, colour in masked.image.getcolors(1 << 20)]
    narrow.call("StopRecording", recording_id=name)
    (tmp_path / "v.mp4").write_bytes(fetch(narrow, name))
    pictures = read_video(tmp_path / "v.mp4").pictures
    assert is_near(pictures[-1].getpixel(on_app), BLUE)
    assert not any(is_near(picture.getpixel(on_vault), RED, 60) for picture in pictures)


def test_recordings_are_their_callers_or_an_admins_who_may_see_the_app(server, client, app, vault):
    targets = {"window": {"id": app.id}}, {"window": {"id": vault.id}}, {"display": {}}
    names = [client.call("StartRecording", max_edge=64, **each).recording.id for each in targets]
    narrow, auditor = server.client("narrow"), server.client("auditor")
    narrow.call("DeleteRecording", recording_id=names[0])
    stop = rpc_error(narrow.call, "StopRecording", recording_id=names[0])
    assert stop.reason == "RECORDING_NOT_FOUND"
    assert {recordings(client)[name].state for name in names} == {pb.RECORDING_STATE_RUNNING}
    for caller, visible in ((narrow, []), (auditor, names[:1])):
        assert [name for name in names if name in recordings(caller)] == visible
        for name in set(names) - set(visible):
            assert rpc_error(fetch, caller, name).reason == "RECORDING_NOT_FOUND"
    for name in names:
        client.call("DeleteRecording", recording_id=name)


def test_a_change_of_policy_ends_all_that_a_caller_watches(desktop, server, client, vault):
    caller = server.client("changing")
    name = caller.call("StartRecording", window={"id": vault.id}).recording.id
    with Frames(caller, vault) as frames, Events(caller) as events:
        set_policy(desktop, POLICY + 'deny_apps = ["Vault"]\n')
        while not (response := next(frames.call)).HasField("end"):
            pass
        assert response.end.reason == pb.STREAM_END_REASON_POLICY_DENIED
        assert rpc_error(events.next, "resumed").reason == "POLICY_DENIED"
    wait_until(lambda: recordings(client)[name].state == pb.RECORDING_STATE_FINISHED, "its end")
    assert "policy" in recordings(client)[name].message
    assert name not in recordings(caller)
