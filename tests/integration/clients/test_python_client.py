"""The Python package on the local socket. test_remote_clients.py runs its docs over TLS."""

import concurrent.futures
import json
import os
import signal
import subprocess
import sys

import pytest

import backseat
from backseat import actions, pb
from harness import wait_until
from harness.clients import PYTHON_CLIENT
from harness.paths import BUILD
from harness.relay import Relay
from harness.waiting import PATIENCE


@pytest.fixture
def sdk(server):
    with backseat.connect(socket=server.socket) as sdk:
        yield sdk


def test_every_message_and_action_of_the_api_is_offered():
    sources = "".join(file.read_text() for file in PYTHON_CLIENT.glob("src/backseat/*.py"))
    for method in pb.ActRequest.DESCRIPTOR.file.services_by_name["DesktopService"].methods:
        assert hasattr(pb, method.input_type.name)
        # A takeover is the console's work.
        if method.name not in ("TakeOver", "SendInput", "HandBack"):
            assert f"pb.{method.input_type.name}(" in sources
    for kind in pb.Action.DESCRIPTOR.fields:
        assert f"pb.{kind.message_type.name}(" in sources


def test_the_packages_messages_are_those_of_the_api(tmp_path):
    subprocess.run([PYTHON_CLIENT / "generate", tmp_path], check=True)
    fresh, kept = (
        {file.name: file.read_text() for file in folder.glob("backseat/v1/*.py*")}
        for folder in (tmp_path, PYTHON_CLIENT / "src")
    )
    assert fresh == kept, "run clients/python/generate"


def test_a_point_that_lacks_a_coordinate_is_an_error():
    with pytest.raises(TypeError, match="two numbers"):
        actions.click((5, None))


def test_a_view_passes_the_lease_on_and_stays_with_its_window(sdk, app, person):
    view = sdk.window(title="plain")
    view.click((30, 40), button="right")
    app.retitle("Renamed")
    app.open_window(title="Plain", rect=(800, 100, 300, 200))
    view.observe()
    person.take_seat()
    view.type("héllo")
    assert app.clicks() == [(30, 40, 3)]
    assert {event.window for event in app.events("key_press")} == {app.id}
    assert app.text() == "héllo"
    person.assert_undisturbed()


def test_a_stale_view_is_refused_and_then_fresh(sdk, app):
    view = sdk.window(app.id)
    view.observe()
    app.label(20, 35, "Delete all")
    with pytest.raises(backseat.RefusedError) as refusal:
        view.click((30, 40))
    assert refusal.value.reason == "CONTENT_CHANGED"
    assert app.events() == []
    assert view.observation == refusal.value.result.observation
    view.click((30, 40))
    assert app.clicks() == [(30, 40, 1)]


def test_a_held_button_stays_down_across_an_observation_until_the_release(sdk, app):
    view = sdk.window(app.id)
    view.act(actions.button_down((10, 10)))
    view.observe()
    view.act(actions.move((50, 50)))
    assert app.events("button_release") == []
    view.release()
    wait_until(lambda: app.events("button_release"), "the button to come up")


def test_an_action_whose_connection_breaks_runs_once(server, app):
    with Relay(server) as relay, backseat.connect(socket=relay.socket) as sdk:
        steps = actions.click((30, 40)), actions.wait(PATIENCE)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            call = pool.submit(sdk.window(app.id).act, *steps, request_id="cut")
            wait_until(app.clicks, "the click")
            relay.cut()
            sdk.cancel("cut")
            with pytest.raises(backseat.PartialError, match="CANCELLED"):
                call.result()
    assert app.clicks() == [(30, 40, 1)]


def test_an_action_that_loses_its_server_for_good_is_unknown_and_can_be_asked_for(server, sdk, app):
    with (
        Relay(server) as relay,
        backseat.connect(socket=relay.socket, retry_seconds=0.2) as cut_off,
    ):
        steps = actions.click((30, 40)), actions.wait(PATIENCE)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            call = pool.submit(cut_off.window(app.id).act, *steps)
            wait_until(app.clicks, "the click")
            relay.close()
            with pytest.raises(backseat.UnknownOutcomeError) as lost:
                call.result()
    sdk.cancel(lost.value.result.request_id)
    assert sdk.result(lost.value.result.request_id).outcome == pb.OUTCOME_PARTIAL


def test_ctrl_c_cancels_the_action(desktop, server, sdk, app):
    script = f"""
import signal, backseat
from backseat.actions import click, wait
signal.signal(signal.SIGINT, signal.default_int_handler)
backseat.connect().window({app.id}).act(click((1, 1)), wait(100), click((2, 2)), request_id="c")
"""
    env = {"PYTHONPATH": str(BUILD / "python"), "BACKSEAT_SOCKET": str(server.socket)}
    process = desktop.spawn([sys.executable, "-c", script], env, stderr=subprocess.DEVNULL)
    wait_until(app.clicks, "the first click")
    process.send_signal(signal.SIGINT)
    assert sdk.result("c").reason == pb.REASON_CANCELLED
    assert app.clicks() == [(1, 1, 1)]


def test_a_stop_refuses_until_it_is_resumed(sdk, app):
    view = sdk.window(app.id)
    view.observe()
    assert sdk.stop("lunch").note == "lunch"
    with pytest.raises(backseat.RefusedError, match="STOPPED"):
        view.click((1, 1))
    sdk.resume()
    view.click((2, 2))
    assert app.clicks() == [(2, 2, 1)]


def test_frames_end_when_the_window_closes(sdk, app):
    frames = sdk.window(app.id).frames(format="raw")
    assert len(next(frames).patches[0].data) == 640 * 480 * 4
    app.close()
    assert all(frame.window.id == app.id for frame in frames)


@pytest.mark.parametrize(
    "alter",
    [
        lambda result: setattr(result, "outcome", pb.OUTCOME_REFUSED),
        lambda result: setattr(result.steps[0], "sent_count", 7),
        lambda result: setattr(result.receipt, "payload", result.receipt.payload + b" "),
        lambda result: result.receipt.CopyFrom(result.observation.receipt),
        lambda result: result.receipt.ClearField("signatures"),
        lambda result: result.ClearField("observation"),
        lambda result: setattr(result.observation.image, "data", b"another"),
        lambda result: setattr(result.observation.frame, "scale", 2),
        lambda result: setattr(result.observation.window, "id", 1),
        lambda result: result.observation.elements.add(id="e1"),
    ],
)
def test_an_altered_result_does_not_verify(sdk, app, alter):
    result = sdk.window(app.id, mode="pixels").click((1, 1))
    offline = backseat.Verifier(key.pem for key in sdk.info().public_keys)
    assert offline.result(result).actions[0].action.click.point.x == 1
    alter(result)
    with pytest.raises(backseat.ReceiptError):
        offline.result(result)


def test_only_a_pinned_key_is_trusted(server, sdk):
    pinned = (sdk.info().public_keys[0].keyid,)
    backseat.connect(backseat.Settings(socket=str(server.socket), receipt_keys=pinned)).close()
    with pytest.raises(backseat.ReceiptError, match="receipt_keys"):
        backseat.connect(backseat.Settings(socket=str(server.socket), receipt_keys=("0" * 64,)))


def test_a_rotation_is_followed_unless_the_old_key_is_pinned(server, sdk, app):
    old = tuple(key.keyid for key in sdk.info().public_keys)
    with backseat.connect(backseat.Settings(socket=str(server.socket), receipt_keys=old)) as pinned:
        assert server.cli("rotate-key").returncode == 0
        view = sdk.window(app.id)
        wait_until(lambda: view.observe().receipt.signatures[0].keyid not in old, "the new key")
        with pytest.raises(backseat.ReceiptError, match="after a rotation"):
            pinned.window(app.id).observe()


def test_errors_name_the_cause(sdk, app, tmp_path):
    with pytest.raises(backseat.RpcError, match=r"no server answers at .*nothing; start one"):
        backseat.connect(socket=tmp_path / "nothing")
    with pytest.raises(backseat.RpcError) as missing:
        sdk.window(title="absent").observe()
    assert (missing.value.code, missing.value.reason) == ("NOT_FOUND", "WINDOW_NOT_FOUND")
    with pytest.raises(backseat.RpcError, match="names no key"):
        sdk.window(app.id).press("ctrl+nothing")
    with pytest.raises(backseat.NotMetError):
        sdk.window(app.id).find("button", timeout=0.1)


def test_a_socket_may_have_any_name(server):
    link = server.folder / "a b%20#?é.sock"
    os.symlink(server.socket, link)
    assert backseat.list_desktops(backseat.Settings(socket=str(link))) == []


def test_settings_are_read_as_people_save_them_and_the_environment_wins(tmp_path, monkeypatch):
    (tmp_path / "ca.pem").write_text("-----BEGIN CA")
    values = {"version": 1, "address": "old:1", "ca": "ca.pem", "token": "secret\n"}
    text = json.dumps(values, indent="\t").replace("\n", "\r\n")
    (tmp_path / "s.json").write_text(text, encoding="utf-8-sig")
    monkeypatch.setenv("BACKSEAT_SETTINGS", str(tmp_path / "s.json"))
    monkeypatch.setenv("BACKSEAT_ADDRESS", "new:2")
    settings = backseat.Settings.load()
    assert settings == backseat.Settings(address="new:2", ca="-----BEGIN CA", token="secret")
    assert "secret" not in repr(settings)
    assert backseat.Settings.load(socket="/here").socket == "/here"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"version": 1,\n"token": secret}', "s.json:2: not JSON"),
        ('{"version": 1}'.encode("utf-16"), "not UTF-8"),
        (b'{"version": 2}', '"version": 1'),
        (b'{"version": 1, "adress": "a:1"}', "unknown key 'adress'"),
        (b'{"version": 1, "address": 1}', "address must be a string"),
        (b'{"version": 1, "address": "a:1"}', "give a token"),
        (b'{"version": 1, "address": "a:1", "key": "secret"}', "the file that key names"),
    ],
)
def test_bad_settings_are_named_without_their_secrets(tmp_path, content, message):
    (tmp_path / "s.json").write_bytes(content)
    with pytest.raises(backseat.SettingsError, match=message) as error:
        backseat.Settings.load(tmp_path / "s.json")
    assert "secret" not in str(error.value)
