"""Logs, health, metrics and the graceful stop."""

import json
import os
import signal
import urllib.request

import grpc
from prometheus_client.parser import text_string_to_metric_families

from harness import Server, assert_completed, assert_refused, pb, rpc_error, wait_until
from harness.actions import click, type_text, wait
from harness.remote import free_port
from harness.waiting import PATIENCE

SERVING, NOT_SERVING = b"\x08\x01", b"\x08\x02"


def health(client, service=""):
    request = b"\x0a%c%b" % (len(service), service.encode())
    return client.channel.unary_unary("/grpc.health.v1.Health/Check")(request, timeout=PATIENCE)


def scrape(address):
    """Each sample's value, by its name and then its labels' values in the order of their names."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://{address}/metrics") as answer:
        families = text_string_to_metric_families(answer.read().decode())
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in families
        for sample in family.samples
    }


def test_json_logs_name_each_request_and_hold_no_typed_text(desktop, app):
    odd_id = 'a "quoted"\\ é\u202e id'
    with Server(desktop, "--log-format", "json", env={"SPDLOG_LEVEL": "debug"}) as server:
        client = server.client("agent")
        assert_completed(client.act(client.observe(app), type_text("hunter2"), request_id=odd_id))
    assert "hunter2" not in server.log()
    lines = [json.loads(line) for line in server.log().splitlines()]
    assert all({"time", "level", "process", "message"} <= set(line) for line in lines)
    assert {"serve", "coordinator"} <= {line["process"] for line in lines}
    ours = [line for line in lines if line.get("request_id") == odd_id]
    assert {line["caller"] for line in ours} == {"agent"}
    assert "OUTCOME_COMPLETED" in [line["message"] for line in ours]


def test_metrics_count_outcomes_by_reason_and_time_each_phase(desktop, app):
    address = f"127.0.0.1:{free_port()}"
    with Server(desktop, "--metrics", address) as server:
        client = server.client()
        seen = client.observe(app)
        for _ in range(2):
            assert_completed(client.act(seen, click(1, 1), wait(0.3), request_id="once"))
        assert_refused(client.act(seen, click(1, 1)), pb.REASON_LEASE_CONSUMED)
        rpc_error(client.observe, {"title": "no such window"})
        samples = scrape(address)
    assert samples["backseat_actions_total", "completed", "none"] == 1
    assert samples["backseat_actions_total", "refused", "lease_consumed"] == 1
    assert samples["backseat_rpcs_total", "OK", "Act"] == 3
    assert samples["backseat_rpcs_total", "NOT_FOUND", "Observe"] == 1
    for phase in ("spend", "dispatch", "settle", "refresh"):
        assert samples["backseat_action_phase_seconds_count", phase] == 1
    assert samples["backseat_action_phase_seconds_sum", "dispatch"] >= 0.3
    assert samples["backseat_service_call_seconds_count", "Capture"] == 2
    assert samples["backseat_service_up", "input"] == 1


def test_a_metrics_port_that_is_taken_stops_the_start(desktop):
    address = f"127.0.0.1:{free_port()}"
    with Server(desktop, "--metrics", address) as first:
        paths = ["--socket", first.folder / "2.sock", "--state-dir", first.folder / "2"]
        second = first.cli("serve", *paths, "--metrics", address)
    assert second.returncode == 1
    assert f"cannot serve metrics on {address}" in second.stderr


def test_health_follows_each_service_and_a_stop_still_gets_through(desktop):
    with Server(desktop) as server:
        client = server.client()
        for service, other in ("input", "capture"), ("capture", "input"):
            assert server.cli("health").returncode == 0
            os.kill(server.pids()[service], signal.SIGSTOP)
            wait_until(lambda: health(client) == NOT_SERVING, "bad health")
            assert (health(client, service), health(client, other)) == (NOT_SERVING, SERVING)
            sick = server.cli("health")
            assert sick.returncode == 1
            assert f"{service}: not serving" in sick.stdout
            if service == "capture":
                assert server.cli("stop").returncode == 0
            os.kill(server.pids()[service], signal.SIGCONT)
            wait_until(lambda: health(client) == SERVING, "good health")


def test_a_stopping_server_finishes_what_runs_and_takes_nothing_new(desktop, app):
    with Server(desktop, "--stop-grace", "600") as server:
        client = server.client()
        seen = client.observe(app)
        running = client.start_act(seen, click(1, 1), wait(300), click(2, 2), request_id="old")
        wait_until(app.clicks)
        server.process.terminate()
        wait_until(lambda: health(client) == NOT_SERVING, "word of the stop")
        turned_away = rpc_error(client.act, seen, click(3, 3), request_id="new")
        assert turned_away.code() == grpc.StatusCode.UNAVAILABLE
        assert turned_away.reason == "SHUTTING_DOWN"
        assert not running.done()
        client.call("CancelAction", request_id="old")
        assert running.result().result.outcome == pb.OUTCOME_PARTIAL
        assert server.process.wait(PATIENCE) == 0
        server.start()
        assert rpc_error(client.call, "GetAction", request_id="new").reason == "ACTION_NOT_FOUND"
    assert app.clicks() == [(1, 1, 1)]


def test_an_action_ends_whole_within_the_grace_and_is_cut_after_it(desktop, app):
    for grace, pause, outcome in (600, 1, pb.OUTCOME_COMPLETED), (0, 300, pb.OUTCOME_PARTIAL):
        app.clear()
        with Server(desktop, "--stop-grace", str(grace)) as server:
            client = server.client()
            running = client.start_act(client.observe(app), click(1, 1), wait(pause), click(2, 2))
            wait_until(app.clicks)
            assert server.stop() == 0
            assert running.result().result.outcome == outcome
        assert len(app.clicks()) == (2 if grace else 1)
