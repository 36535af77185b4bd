"""In every client, half a remote's settings are an error, and no call waits for good."""

import contextlib
import json
import os
import select
import signal
import stat
import subprocess
import sys

import pytest

import backseat
from harness import BIN, pb, wait_until
from harness.clients import TYPESCRIPT_CLIENT
from harness.waiting import PATIENCE, read_line

PYTHON = """
import backseat, sys
from backseat import actions
view = backseat.connect().window(int(sys.argv[1]))
view.act(actions.click((30, 40)), actions.wait(float(sys.argv[2])), request_id=sys.argv[3])
"""
IN_NODE = pytest.param("typescript", marks=pytest.mark.conda)
TYPESCRIPT = f"""
import {{ actions, connect }} from "{TYPESCRIPT_CLIENT}/dist/src/index.js";
const [id, seconds, requestId] = process.argv.slice(1);
const desktop = await connect();
const steps = [actions.click({{ x: 30, y: 40 }}), actions.wait(Number(seconds))];
await desktop.window({{ id: BigInt(id) }}).act(steps, {{ requestId }});
await desktop.close();
"""
REMOTE_ONLY = ["DESKTOP", "TOKEN", "CA", "CERTIFICATE", "KEY", "SERVER_NAME"]


def mcp_call(tool, **arguments):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params = {"name": tool, "arguments": arguments, "_meta": meta}
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})


@pytest.fixture
def start_click(desktop, server, client, app, tmp_path):
    """Starts a client that clicks and then pauses, under its own name as the request id."""

    def start(name, seconds, **variables):
        steps = [{"click": {"point": {"x": 30, "y": 40}}}, {"wait": {"duration": f"{seconds}s"}}]
        words = [app.id, seconds, f"{name}-{tmp_path.name}"]
        if name == "mcp":
            given = mcp_call("act", observation_id=client.observe(app).id, actions=steps)
        else:
            given = json.dumps(steps)
        # With time for dialogs, a freeze would outlast the coordinator's own call for the input.
        batch = "batch", "-", "--no-follow", "--window", app.id, "--request-id", words[2]
        command = {
            "cli": [BIN / "backseat", *batch],
            "mcp": [BIN / "backseat", "mcp"],
            "mirror": [BIN / "backseat", "mirror"],
            "python": [sys.executable, "-c", PYTHON, *words],
            "typescript": ["node", "--input-type=module", "-e", TYPESCRIPT, *words],
        }[name]
        env = {f"BACKSEAT_{key}": str(value) for key, value in variables.items()}
        env |= {"BACKSEAT_SOCKET": str(server.socket), "PYTHONPATH": os.pathsep.join(sys.path)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        process = desktop.spawn(command, env, stdin=subprocess.PIPE, **pipes)
        with contextlib.suppress(BrokenPipeError):
            print(given, file=process.stdin, flush=True)
        process.is_server = name == "mcp"
        if name == "cli":
            process.stdin.close()
            process.stdin = None
        process.request_id = words[2]
        return process

    return start


def said_by(process):
    if process.is_server:
        # The end of its input would cancel the call.
        select.select([process.stdout], [], [], PATIENCE)
    return process.communicate(timeout=PATIENCE)[0]


@pytest.mark.parametrize("name", ["cli", "mcp", "mirror", "python", IN_NODE])
def test_a_remote_setting_without_an_address_is_not_the_local_desktop(
    start_click, app, tmp_path, name
):
    for variable in REMOTE_ONLY if name in ("cli", "python") else REMOTE_ONLY[:2]:
        said = said_by(start_click(name, 0, **{variable: "s3cret"}))
        assert f"BACKSEAT_{variable} is for a remote server" in said
        assert "set BACKSEAT_SETTINGS or BACKSEAT_ADDRESS" in said
        assert "s3cret" not in said
    (tmp_path / "half.json").write_text('{"version": 1, "desktop": "desk-7", "token": "t"}')
    assert "no address" in said_by(start_click(name, 0, SETTINGS=tmp_path / "half.json"))
    assert app.events() == []


def test_nor_is_one_that_is_given_as_an_argument(server, monkeypatch):
    assert server.cli("windows", "--desktop", "desk-7").returncode == 2
    with pytest.raises(backseat.SettingsError, match="desktop is for a remote server"):
        backseat.connect(socket=server.socket, desktop="desk-7")
    with pytest.raises(backseat.SettingsError, match="token is for a remote server"):
        backseat.Settings(socket=str(server.socket), token="t")
    with pytest.raises(backseat.SettingsError, match="either settings or a socket"):
        backseat.connect("agent.json", socket=server.socket)
    monkeypatch.setenv("BACKSEAT_DESKTOP", "desk-7")
    with pytest.raises(backseat.SettingsError, match="BACKSEAT_DESKTOP"):
        backseat.connect(socket=server.socket)


@pytest.mark.parametrize("way", ["file", "link", "redirection", "/dev/stdout"])
def test_a_token_goes_only_to_a_private_file(desktop, tmp_path, way):
    file = tmp_path / "agent.json"
    file.touch()
    file.chmod(0o644)
    (tmp_path / "link").symlink_to(file)
    command = [BIN / "backseat", "authorize", "agent", "--no-pin", "--address", "127.0.0.1:1"]
    command += ["--credentials", tmp_path / "credentials"]
    command += [] if way == "redirection" else ["-o", file if way == "file" else tmp_path / way]
    with file.open("r+") as opened_before:
        subprocess.run(command, env=desktop.env, stdout=opened_before, check=True)
        assert way == "redirection" or opened_before.read() == ""
    assert json.loads(file.read_text())["token"]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["cli", "mcp", "python", IN_NODE])
def test_an_action_on_a_frozen_server_ends_as_unknown(start_click, server, client, app, name):
    coordinator = server.pids()["coordinator"]
    process = start_click(name, 2, CALL_TIMEOUT=2)
    wait_until(app.clicks, "the click")
    os.kill(coordinator, signal.SIGSTOP)
    try:
        said = said_by(process)
    finally:
        os.kill(coordinator, signal.SIGCONT)
    unknown = {"cli": "the outcome is unknown", "mcp": "outcome: unknown"}
    assert unknown.get(name, "UnknownOutcomeError") in said
    if name != "mcp":
        result = client.call("GetAction", request_id=process.request_id).result
        assert result.outcome == pb.OUTCOME_COMPLETED
    assert app.clicks() == [(30, 40, 1)]


def test_a_silent_stream_goes_on_until_its_server_freezes(server, app):
    events = server.start_cli("events", env={"BACKSEAT_CALL_TIMEOUT": "0.1"})
    assert "watching" in read_line(events.stdout, "events")
    assert server.cli("wait-for", "--window", app.id, "--quiet", 1).returncode == 0
    assert events.poll() is None
    coordinator = server.pids()["coordinator"]
    os.kill(coordinator, signal.SIGSTOP)
    try:
        assert b"may be frozen" in events.communicate(timeout=PATIENCE)[1]
    finally:
        os.kill(coordinator, signal.SIGCONT)


@pytest.mark.parametrize("name", ["cli", "python", IN_NODE])
def test_a_batch_gets_the_time_that_it_asks_for(start_click, name):
    process = start_click(name, 7, CALL_TIMEOUT=2)
    said = said_by(process)
    assert process.returncode == 0, said


@pytest.mark.parametrize("name", ["cli", "python", IN_NODE])
def test_a_bad_timeout_is_named(start_click, name):
    assert "BACKSEAT_CALL_TIMEOUT takes" in said_by(start_click(name, 0, CALL_TIMEOUT="soon"))


def test_the_whole_window_can_be_asked_to_count(server, app):
    """Only the very same request is replayed."""
    with backseat.connect(socket=server.socket) as sdk:
        view, steps = sdk.window(app.id), [backseat.actions.click((1, 1))]
        fields = {"request_id": "python", "guard_whole_window": True}
        again = backseat.pb.ActRequest(
            observation_id=view.observation.id, actions=steps, refresh={"skip": True}, **fields
        )
        view.act(*steps, refresh=again.refresh, **fields)
        assert sdk.call(again, backseat.pb.ActResponse).replayed
    click = ["click", "1,1", "--window", app.id, "--request-id", "cli"]
    assert server.cli(*click, "--guard-whole-window").returncode == 0
    assert "already used for another request" in server.cli(*click).stderr
