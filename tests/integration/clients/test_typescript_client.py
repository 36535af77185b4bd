"""The TypeScript package on the local socket. Its side is clients/typescript/test/scenarios.ts."""

import contextlib
import json
import subprocess

import pytest
from google.protobuf.json_format import MessageToJson

from harness import actions, pb, wait_until
from harness.clients import node_program
from harness.relay import Relay
from harness.waiting import PATIENCE, read_line

pytestmark = pytest.mark.conda


@pytest.fixture
def scenario(desktop, server, app):
    """Runs one around the block. One that pauses waits there until the block ends."""

    @contextlib.contextmanager
    def run(name, pauses=True, socket=server.socket):
        command = [*node_program("scenarios"), name, app.id]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = desktop.spawn(command, {"BACKSEAT_SOCKET": str(socket)}, **pipes)
        if pauses:
            assert read_line(process.stdout, name) == "paused"
        yield
        process.communicate(b"\n", PATIENCE)
        assert process.returncode == 0

    return run


@pytest.mark.parametrize(
    ("name", "clicks"),
    [
        ("coverage", []),
        ("errors", []),
        ("receipts", [(1, 1, 1)]),
        ("settings", []),
        ("stop", [(2, 2, 1)]),
        ("halfPoints", []),
        ("turns", [(50, 1, 1), (100, 1, 1), (150, 1, 1), (200, 1, 1)]),
        ("wholeWindow", [(1, 1, 1)]),
    ],
)
def test_a_scenario_passes_its_own_checks(scenario, app, name, clicks):
    with scenario(name, pauses=False):
        pass
    assert app.clicks() == clicks


def test_a_stale_view_is_refused_and_then_fresh(scenario, app):
    with scenario("stale"):
        app.label(20, 35, "Delete all")
    assert (app.clicks(), app.text()) == ([(31, 41, 3)], "héllo")


def test_a_held_button_stays_down_across_an_observation_until_the_release(scenario, app):
    with scenario("hold"):
        assert (app.clicks(), app.events("button_release")) == ([(10, 10, 1)], [])
    wait_until(lambda: app.events("button_release"), "the button to come up")


def test_an_action_whose_connection_breaks_runs_once_and_can_be_aborted(scenario, server, app):
    with Relay(server) as relay, scenario("cutAndAborted", socket=relay.socket):
        wait_until(app.clicks, "the click")
        relay.cut()
    assert app.clicks() == [(30, 40, 1)]


def test_an_action_that_loses_its_server_for_good_is_unknown(scenario, server, client, app):
    with Relay(server) as relay, scenario("lost", pauses=False, socket=relay.socket):
        wait_until(app.clicks, "the click")
        relay.close()
    client.call("CancelAction", request_id="lost")
    assert client.call("GetAction", request_id="lost").result.outcome == pb.OUTCOME_PARTIAL


def test_streams_end_with_their_signal_their_error_or_their_window(scenario, app):
    with scenario("streams"):
        app.close()


def test_sigstore_verifies_both_kinds_of_receipt_and_no_altered_one(client, app, tmp_path):
    result = client.act(client.observe(app), actions.click(1, 1))
    (tmp_path / "key.pem").write_text(client.call("GetDesktop").public_keys[0].pem)

    def verify(receipt):
        (tmp_path / "receipt.json").write_text(MessageToJson(receipt))
        command = [*node_program("sigstore"), "key.pem", "receipt.json"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=PATIENCE)

    assert json.loads(verify(result.receipt).stdout)["requestId"] == result.request_id
    assert json.loads(verify(result.observation.receipt).stdout)["window"]["id"] == str(app.id)
    result.receipt.payload = result.receipt.payload.replace(b"COMPLETED", b"REFUSED")
    assert b"signature verification failed" in verify(result.receipt).stderr
