"""The policy: scopes, limits, and a denied app out of reach by every route."""

import io
import re

import grpc
import PIL.Image
import pytest
from google.protobuf import json_format
from Xlib import X

from harness import (
    ROOT,
    PlainApp,
    RemoteServer,
    Server,
    actions,
    assert_completed,
    assert_refused,
    pb,
    picture,
    rpc_error,
    wait_until,
)
from harness.apps import find_colour
from harness.waiting import PATIENCE

Code = grpc.StatusCode
SCOPES = ["observe", "act", "foreground", "clipboard", "launch", "admin"]
RED, GREEN, GREY = (255, 0, 0), (0, 255, 0), (128, 128, 128)
TITLE = "Hunter2 passwords"
REASONS = ["deny", "allow", "password_manager"]


@pytest.fixture(scope="module")
def server(desktop):
    with RemoteServer(desktop) as server:
        yield server


@pytest.fixture
def grant(server, request):
    """Sets this test's caller's table, and returns a client of it."""
    name = re.sub(r"\W", "_", request.node.name)[-60:]

    def set_table(*lines, scopes=SCOPES):
        head = ["version = 1", "launch.true.command = ['true']", f"[callers.{name}]"]
        server.set_policy("\n".join([*head, f"scopes = {scopes}", *lines]))
        return server.remote_client(name)

    return set_table


@pytest.fixture
def vault(desktop, app):
    """Red, and over a corner of the app."""
    app.move(100, 100)
    app.paint((0, 0, *app.bounds()[2:]), 0x00FF00)
    with PlainApp(desktop, TITLE, app="Vault", rect=(300, 200, 500, 400), colour=0xFF0000) as vault:
        vault.clear()
        yield vault


@pytest.fixture(params=["deny_apps = ['v*t']", "allow_apps = ['plainapp']", ""], ids=REASONS)
def agent(desktop, grant, vault, request):
    """Has every scope, and may not reach the vault."""
    if not request.param:
        # It is a password manager by the name of a hidden window alone.
        leader = vault.open_window(title=TITLE)
        leader.unmap()
        rename(desktop, leader, "KeePassXC")
    return grant(request.param)


def rename(desktop, window, app):
    desktop.x.create_resource_object("window", window.id).set_wm_class(app.lower(), app)
    desktop.x.sync()


def stream(client, method, **fields):
    request = getattr(pb, f"{method}Request")(**fields)
    return getattr(client.stub, method)(request, metadata=client.metadata, timeout=PATIENCE)


def observe_display(client, **fields):
    return client.call("Observe", display={}, mode=pb.OBSERVE_MODE_FOCUS, **fields).observation


def assert_untold(*things):
    text = "".join(map(str, things))
    assert "Hunter2" not in text
    assert "Vault" not in text


@pytest.mark.parametrize(
    ("scope", "method"),
    [
        *(("observe", name) for name in ("ListWindows", "Observe", "WaitFor", "ListApps")),
        *(("observe", name) for name in ("StreamFrames", "WatchEvents", "ReadJournal")),
        *(("observe", f"{verb}Recording") for verb in ("Start", "Stop", "Fetch", "Delete")),
        *(("observe", name) for name in ("ListRecordings", "OpenSession")),
        ("clipboard", "ReadClipboard"),
        ("admin", "Resume"),
    ],
)
def test_an_rpc_needs_its_scope(grant, scope, method):
    lacking = grant(scopes=[one for one in SCOPES if one != scope])
    error = rpc_error(lambda: list(stream(lacking, method)))
    assert (error.code(), error.reason) == (Code.PERMISSION_DENIED, "POLICY_DENIED")
    assert f'the scope "{scope}"' in error.details()


def test_without_the_scope_observe_no_result_shows_the_window(grant, app):
    caller = grant()
    first = caller.observe(app)
    seen = assert_completed(caller.act(first, actions.click(1, 2), request_id="one")).observation
    blind = grant(scopes=["act"])
    result = assert_completed(blind.act(seen, actions.wait(0.01)))
    assert not result.HasField("observation")
    assert 'the scope "observe"' in result.refresh_error
    assert not blind.act(first, actions.click(1, 2), request_id="one").observation.image.data
    assert not blind.call("GetAction", request_id="one").result.observation.image.data


def test_an_action_needs_its_scopes(grant, app):
    def refusal(scope, *batch, look=lambda caller: caller.observe(app), **fields):
        lacking = grant(scopes=[one for one in SCOPES if one != scope])
        result = lacking.act(look(lacking), *batch, **fields)
        assert f'the scope "{scope}"' in assert_refused(result, pb.REASON_POLICY_DENIED).message

    def no_lease(_):
        return pb.Observation()

    click = actions.click(1, 2)
    refusal("act", click)
    refusal("foreground", click, delivery=pb.DELIVERY_FOREGROUND)
    refusal("foreground", click, look=observe_display)
    refusal("foreground", click, {"focus_window": {}})
    refusal("clipboard", click, {"paste": {"text": "x"}})
    refusal("clipboard", {"write_clipboard": {"text": "x"}}, look=no_lease, request_id="1")
    refusal("launch", {"launch_app": {"name": "true"}}, look=no_lease, request_id="2")
    assert app.events() == []


def test_anyone_stops_and_only_admin_resumes(grant, app):
    grant(scopes=[]).call("Stop")
    caller = grant(scopes=["observe", "act"])
    assert rpc_error(caller.call, "Resume").code() == Code.PERMISSION_DENIED
    assert_refused(caller.act(caller.observe(app), actions.click(1, 2)), pb.REASON_STOPPED)
    assert app.events() == []
    grant(scopes=["admin"]).call("Resume")
    assert not caller.call("GetDesktop").HasField("stop")


def test_a_remote_caller_that_the_policy_lacks_may_do_nothing(server, grant):
    caller = grant()
    server.set_policy("version = 1")
    for method in ("GetDesktop", "Stop"):
        assert rpc_error(caller.call, method).code() == Code.PERMISSION_DENIED
    local = set(server.client().call("GetDesktop").scopes)
    assert local == {*SCOPES, "take_over", "files", "reset"} - {"launch"}


def test_lists_and_errors_leave_a_denied_app_out(desktop, agent, app, vault):
    dialog = vault.open_dialog(TITLE, modal=False)
    with PlainApp(desktop, TITLE, kind="dock", rect=(0, 1000, 900, 40)) as task_list:
        assert [one.id for one in agent.windows()] == [app.id]
        listed = agent.windows(include_hidden=True)
        assert not {one.pid for one in listed} & {vault.pid, task_list.pid}
        assert [one.pid for one in agent.call("ListApps").running] == [app.pid]
        selectors = [
            *(({"id": one.id}, Code.PERMISSION_DENIED) for one in (vault, dialog, task_list)),
            ({"pid": vault.pid}, Code.PERMISSION_DENIED),
            ({"title": "hunter"}, Code.NOT_FOUND),
            ({"app": "vau"}, Code.NOT_FOUND),
        ]
        for window, code in selectors:
            errors = [
                rpc_error(agent.observe, window),
                rpc_error(agent.wait_for, window, text_appears="passwords"),
                rpc_error(agent.wait_for, window, text_disappears="passwords"),
                rpc_error(next, stream(agent, "StreamFrames", window=window)),
                rpc_error(agent.call, "StartRecording", window=window),
                rpc_error(agent.call, "OpenSession", claim=window),
            ]
            assert {error.code() for error in errors} == {code}
            assert_untold(*(error.details() for error in errors))


def test_a_displays_pictures_have_only_allowed_windows(client, agent, app, vault):
    vault.open_popup((400, 300, 300, 300), colour=0xFF0000)
    app.open_popup((-50, -50, 80, 80), colour=0x0000FF)
    whole = stream(client, "StreamFrames", display={}, format=pb.FRAME_FORMAT_PNG)
    assert find_colour(
        PIL.Image.open(io.BytesIO(next(whole).frame.patches[0].data)).convert("RGB"), RED
    )

    seen = observe_display(agent)
    frames = stream(agent, "StreamFrames", display={}, format=pb.FRAME_FORMAT_PNG)
    streamed = PIL.Image.open(io.BytesIO(next(frames).frame.patches[0].data)).convert("RGB")
    for image in (picture(seen), streamed):
        assert {colour for _, colour in image.getcolors()} == {GREEN, GREY, (0, 0, 255)}
        assert [image.getpixel((at, at)) for at in (60, 150, 320)] == [(0, 0, 255), GREEN, GREY]
    region = {"x": 400, "y": 300, "width": 300, "height": 200}
    zoomed = agent.call("Observe", zoom={"observation_id": seen.id, "region": region}).observation
    assert picture(zoomed).getcolors() == [(300 * 200, GREY)]
    assert_untold(seen.focus, zoomed.focus, zoomed.elements)

    vault.paint((0, 0, 50, 50), 0xFFFFFF)
    app.paint((50, 50, 10, 10), 0)
    changed = PIL.Image.open(io.BytesIO(next(frames).frame.patches[0].data)).convert("RGB")
    assert changed.getpixel((155, 155)) == (0, 0, 0)
    frames.cancel()
    whole.cancel()


def test_no_input_reaches_a_denied_app(desktop, client, agent, app, vault):
    result = agent.act(observe_display(agent), actions.click(400, 300), actions.type_text("x"))
    assert_refused(result, pb.REASON_POLICY_DENIED)
    (window,) = client.windows(vault)
    kill = {"pid": window.pid, "process_generation": window.process_generation, "force": True}
    for name, action in (("quit_app", kill), ("restore_window", {"window": window})):
        result = agent.call("Act", request_id=name, actions=[{name: action}]).result
        assert_refused(result, pb.REASON_POLICY_DENIED)

    vault.open_popup((-190, -90, 100, 100))
    covered = agent.act(agent.observe(app), actions.click(50, 50), delivery=pb.DELIVERY_FOREGROUND)
    assert_untold(assert_refused(covered, pb.REASON_POINT_OUTSIDE).message)

    batch = [actions.type_text("a"), actions.wait(2), actions.type_text("b")]
    typing = agent.start_act(agent.observe(app), *batch, delivery=pb.DELIVERY_FOREGROUND)
    wait_until(app.text, "the first key")
    desktop.x.set_input_focus(vault.id, X.RevertToParent, X.CurrentTime)
    desktop.x.sync()
    typing.result()
    assert vault.events("key_press", "button_press") == []


def test_a_denied_apps_new_window_is_not_reported(desktop, client, agent, app, vault):
    events = stream(agent, "WatchEvents")
    assert next(events).event.HasField("watching")
    batch = [actions.click(1, 2), actions.wait(1)]
    acting = agent.start_act(agent.observe(app), *batch)
    wait_until(app.clicks, "the click")
    prompt = vault.open_window(title=TITLE, kind="dialog", owner=app.id)
    assert list(acting.result().result.opened_windows) == []
    assert_completed(client.act(client.observe(prompt), actions.click(1, 2)))
    last = app.open_window(title="Last")
    heard = []
    while not heard or heard[-1].window_appeared.id != last.id:
        heard.append(next(events).event)
    events.cancel()
    assert_untold(*heard)
    assert any(one.action_ended.window.id == app.id for one in heard)
    assert not any(one.action_ended.caller == "local" for one in heard)


def test_what_was_seen_before_a_denial_is_out_of_reach_after_it(server, grant, app, vault):
    caller = grant()
    click = [actions.click(400, 300)]
    shown = observe_display(caller)
    earlier = {
        "display": assert_completed(caller.act(shown, *click, request_id="display")),
        "window": assert_completed(caller.act(caller.observe(vault), *click, request_id="window")),
    }
    assert_completed(caller.act(caller.observe(app), actions.click(1, 2), request_id="allowed"))
    videos = [
        caller.call("StartRecording", max_edge=320, **target).recording
        for target in ({"display": {}}, {"window": {"id": vault.id}})
    ]
    frames = stream(caller, "StreamFrames", window={"id": vault.id})
    next(frames)
    lease, display_lease = caller.observe(vault), observe_display(caller)
    vault.clear()

    grant("deny_apps = ['Vault']")
    assert next(frames).end.reason == pb.STREAM_END_REASON_POLICY_DENIED
    for seen in (lease, display_lease):
        assert_untold(assert_refused(caller.act(seen, *click), pb.REASON_POLICY_DENIED))
    assert vault.events() == []
    region = {"width": 900, "height": 900}
    error = rpc_error(caller.call, "Observe", zoom={"observation_id": lease.id, "region": region})
    assert error.code() == Code.PERMISSION_DENIED
    zoomed = caller.call("Observe", zoom={"observation_id": display_lease.id, "region": region})
    assert find_colour(picture(zoomed.observation), RED) is None

    replay = caller.start_act(shown, *click, request_id="display").result()
    assert replay.result == caller.call("GetAction", request_id="display").result
    for request_id, result in earlier.items():
        stored = caller.call("GetAction", request_id=request_id).result
        assert (stored.receipt, stored.content_removed) == (result.receipt, True)
        assert stored.observation.image.data == b""
        assert_untold(stored)
    assert server.cli("verify", "-", input=json_format.MessageToJson(replay)).returncode == 0
    entries = [each.entry for each in stream(caller, "ReadJournal", include_images=True)]
    assert "allowed" in {entry.statement.request_id for entry in entries}
    for entry in entries:
        for seen in (entry.spent, entry.result.observation):
            assert (seen.window.app, seen.HasField("display")) in (("PlainApp", False), ("", False))

    masked = caller.call("StartRecording", display={}, max_edge=320).recording
    caller.call("StopRecording", recording_id=masked.id)
    assert [one.id for one in caller.call("ListRecordings").recordings] == [masked.id]
    for video in videos:
        error = rpc_error(next, stream(caller, "FetchRecording", recording_id=video.id))
        assert error.code() == Code.NOT_FOUND


def test_an_admin_reads_nothing_of_a_denied_app_from_others(client, agent, app, vault, request):
    # Only its owner tells that this dialog is the vault's.
    dialog = vault.open_dialog(TITLE, modal=False)
    window = vault.desktop.x.create_resource_object("window", dialog.id)
    window.set_wm_class("plainapp", "PlainApp")
    wait_until(lambda: vault.desktop.x.sync() or client.windows(dialog)[0].app == "PlainApp")
    events = stream(agent, "WatchEvents")
    next(events)
    videos = set()
    earlier = max(
        (one.entry.statement.sequence for one in stream(client, "ReadJournal")), default=0
    )
    for target in ({"display": {}}, *({"window": {"id": one.id}} for one in (vault, dialog, app))):
        seen = client.call("Observe", mode=pb.OBSERVE_MODE_PIXELS, **target).observation
        last = assert_completed(client.act(seen, actions.move(1, 2)))
        video = client.call("StartRecording", max_edge=160, **target).recording
        videos.add(client.call("StopRecording", recording_id=video.id).recording.id)

    started = (one.event for one in events if one.event.HasField("action_started"))
    heard = next(started)
    if "password_manager" in request.node.name:
        assert not heard.action_started.HasField("window")
        heard = next(started)
    events.cancel()
    assert heard.action_started.request_id == last.request_id
    assert {one.id for one in agent.call("ListRecordings").recordings} & videos == {video.id}
    entries = [one.entry for one in stream(agent, "ReadJournal", filter={"caller": "local"})]
    assert entries[-1].result.receipt == last.receipt
    assert not any(entry.spent.HasField("display") for entry in entries)
    assert_untold(*(one for one in entries if one.statement.sequence > earlier))


def test_a_revocation_ends_streams_and_recordings(server, grant, app):
    caller = grant()
    video = caller.call("StartRecording", window={"id": app.id}, max_edge=160).recording
    events = stream(caller, "WatchEvents")
    frames = stream(caller, "StreamFrames", window={"id": app.id})
    next(events), next(frames)
    server.manage("revoke", video.caller)
    for one in (events, frames):
        assert rpc_error(list, one).code() == Code.UNAUTHENTICATED
    local = server.client(video.caller)

    def has_ended():
        (found,) = (one for one in local.call("ListRecordings").recordings if one.id == video.id)
        return found.state != pb.RECORDING_STATE_RUNNING

    wait_until(has_ended, "the recording to end")


def test_rates_hold_and_never_block_a_release(grant, app):
    caller = grant("limits.actions_per_minute = 2")
    clicks = [actions.click(1, 2)] * 3
    assert rpc_error(caller.act, caller.observe(app), *clicks).reason == "REQUEST_TOO_LARGE"
    seen = assert_completed(caller.act(caller.observe(app), *clicks[:2])).observation
    error = rpc_error(caller.act, seen, *clicks[:2])
    assert (error.code(), error.reason) == (Code.RESOURCE_EXHAUSTED, "RATE_LIMITED")
    assert len(app.clicks()) == 2

    grant("limits.calls_per_minute = 1")
    caller.call("GetDesktop")
    assert rpc_error(caller.call, "GetDesktop").reason == "RATE_LIMITED"
    caller.call("Release", observation_id=seen.id)


@pytest.mark.parametrize("limit", ["actions_per_minute = 2", "concurrent_calls = 1"])
def test_a_retry_gets_its_answer_whatever_the_limits(grant, app, limit):
    caller = grant(f"limits.{limit}")
    seen, batch = caller.observe(app), [actions.click(1, 2), actions.wait(1)]
    first = caller.start_act(seen, *batch, request_id="once")
    wait_until(app.clicks, "the click")
    retries = [caller.start_act(seen, *batch, request_id="once").result()]
    grant("limits = {calls_per_minute = 1, actions_per_minute = 1}")
    caller.call("GetDesktop")
    retries.append(caller.start_act(seen, *batch, request_id="once").result())
    for retry in retries:
        assert (retry.replayed, retry.result) == (True, assert_completed(first.result().result))
    assert rpc_error(caller.act, seen, batch[0], request_id="new").reason == "RATE_LIMITED"
    assert len(app.clicks()) == 1


def test_a_retry_finds_its_recording_whatever_the_limits(grant, app):
    caller = grant("limits.calls_per_minute = 1")
    fields = {"window": {"id": app.id}, "max_edge": 160}
    video = caller.call("StartRecording", request_id="once", **fields).recording
    assert caller.call("StartRecording", request_id="once", **fields).recording.id == video.id
    error = rpc_error(caller.call, "StartRecording", request_id="new", **fields)
    assert error.reason == "RATE_LIMITED"
    caller.call("StopRecording", recording_id=video.id)


def test_a_caller_without_act_stores_refusals_at_a_low_rate_by_default(grant):
    caller = grant(scopes=["observe"])
    seen, batch = pb.Observation(id="none"), [actions.click(1, 2)] * 256
    assert_refused(caller.act(seen, *batch), pb.REASON_POLICY_DENIED)
    assert rpc_error(caller.act, seen, *batch).reason == "RATE_LIMITED"
    grant("limits.actions_per_minute = 'unlimited'", scopes=["observe"])
    assert_refused(caller.act(seen, *batch), pb.REASON_POLICY_DENIED)


def test_an_action_outlasts_unreadable_credentials_but_not_a_revocation(server, grant, app):
    caller = grant()
    issued = server.credentials / "issued.toml"
    batch = [actions.click(1, 2), actions.wait(1), actions.click(30, 40)]
    acting = caller.start_act(caller.observe(app), *batch, request_id="goes-on")
    wait_until(app.clicks, "the first click")
    aside = issued.rename(issued.with_suffix(".aside"))
    try:
        assert rpc_error(caller.windows).code() == Code.UNAVAILABLE
        assert_completed(acting.result().result)
    finally:
        aside.rename(issued)

    app.clear()
    name = caller.call("GetDesktop").caller
    batch[1] = actions.wait(PATIENCE)
    acting = caller.start_act(caller.observe(app), *batch, request_id="ends")
    wait_until(app.clicks, "the first click")
    server.manage("revoke", name)
    assert (acting.result().result.reason, len(app.clicks())) == (pb.REASON_CANCELLED, 1)


def test_sizes_and_open_streams_are_limited(grant, app):
    caller = grant("limits = {request_bytes = 1024, reply_bytes = 9000, concurrent_calls = 2}")
    error = rpc_error(caller.act, caller.observe(app), actions.type_text("x" * 2000))
    assert (error.reason, app.events()) == ("REQUEST_TOO_LARGE", [])
    wish = {"format": pb.IMAGE_FORMAT_JPEG, "max_reply_bytes": 10**7}
    assert observe_display(caller, image=wish).ByteSize() <= 9000
    streams = [stream(caller, "StreamFrames", display={}, max_reply_bytes=10**7) for _ in range(2)]
    assert all(next(one).ByteSize() <= 9000 for one in streams)
    assert rpc_error(caller.windows).reason == "RATE_LIMITED"
    for one in streams:
        one.cancel()


def test_a_mistake_leaves_the_last_good_policy_in_force(server, grant, vault):
    caller = grant("deny_apps = ['Vault']")
    caller.windows()
    server.set_policy("version = 1\ndeny_apps = [")
    assert vault.id not in {one.id for one in caller.windows()}
    assert "policy.toml:2: " in server.log()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[callers.a]", ":1: the file must start with `version = 1`"),
        ("\nversion = 2", ":2: this release reads only"),
        ("version = 1\n[caller.a]", ':2: unknown key "caller"'),
        ("version = 1\n[callers.a]\nscopes = []\ndeny_app = []", ':4: unknown key "deny_app"'),
        ("version = 1\n[callers.a]\nscopes = [\n'act',\n'see']", ':5: "see" is no scope'),
        (
            "version = 1\n[callers.a]\nscopes = []\ndeny_apps = 'x'",
            ":4: `deny_apps` must be a list",
        ),
        ("version = 1\n[callers.a]\nscopes = []\ndeny_apps = ['x ']", ':4: "x " is empty or has'),
        ("version = 1\n\n[callers.a]\nlaunch = []", ":3: this table has no `scopes`"),
        ("version = 1\n[callers.a]\nscopes = []\nlaunch = ['x']", ':4: "x" has no [launch.NAME]'),
        ("version = 1\n[callers.a]\nscopes = []\nlimits.reply_bytes = 1", ":4: `reply_bytes` must"),
        ("version = 1\n[launch.x]\ncommand = []", ":3: `command` names no program"),
        ("version = 1\n[launch.x]\ncommand = ['a']\n[launch.x]", ":4: "),
    ],
)
def test_a_mistake_is_named_with_its_line(server, text, words):
    ended = server.cli("check-policy", "-", input=text)
    assert (ended.returncode, words in ended.stderr) == (2, True), ended.stderr


def test_serve_does_not_start_with_a_mistake(desktop):
    file = desktop.home / "policy.toml"
    file.write_text("version = 1\nscopes = []")
    with pytest.raises(AssertionError, match=r"policy\.toml:2: unknown key"):
        Server(desktop, "--policy", file)


def test_the_documented_policy_reads_the_same_as_windows_saves_it(server):
    text = re.search(
        "```toml\n(.*?)```", (ROOT / "docs/reference/policy.md").read_text(), re.DOTALL
    )[1]
    plain = server.cli("check-policy", "-", input=text).stdout
    assert 'apps: "*" but not "Thunderbird" "*term*"' in plain
    odd = "\ufeff" + text.replace(" = ", "\t=\t").replace("\n", "\r\n").rstrip()
    assert server.cli("check-policy", "-", input=odd).stdout == plain
    wide = server.cli("check-policy", "-", input=text.encode("utf-16"), text=False)
    assert b"save it as UTF-8" in wide.stderr
