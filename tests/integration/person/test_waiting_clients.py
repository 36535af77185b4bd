"""Each client waits for a person for longer than it would for a server."""

import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import backseat
from backseat.models import DeclinedError, GeminiAdapter, OpenAIAdapter
from harness import Server, actions, assert_refused, pb, wait_until
from harness.approving import APPROVER, PASSPHRASE
from harness.clients import node_program
from harness.mcp import Host
from harness.waiting import PATIENCE

RULES = '[approvals.all]\ncallers = ["model"]'
IMPATIENT = {"BACKSEAT_CALL_TIMEOUT": "1"}
# Of one click without following: that second, one to settle, and a step's own.
ALLOWED_SECONDS = 3.5


def answer_late(approver):
    ask = approver.await_ask()
    late = time.monotonic() + ALLOWED_SECONDS + 0.5
    wait_until(lambda: time.monotonic() > late)
    assert [each.id for each in approver.waiting()] == [ask.id]
    assert approver.answer(ask) == pb.ASK_STATE_YES


def test_the_command_line(server, app, approver):
    words = "click", "3,4", "--window", app.id, "--no-follow", "--ask-first", "Sure?"
    command = server.start_cli(*words, env=IMPATIENT)
    answer_late(approver)
    assert command.wait(PATIENCE) == 0
    assert f'approval: yes, answered by "{APPROVER}"' in command.stdout.read().decode()
    assert app.clicks() == [(3, 4, 1)]


def test_approve_shows_the_whole_text_and_the_marked_picture(
    server, client, app, approver, tmp_path
):
    text = "word " * 100 + "\u202eend"
    call = client.start_act(
        client.observe(app), actions.click(30, 40), actions.type_text(text), ask_first={}
    )
    approver.await_ask()
    words = "approve", "--caller", APPROVER, "-o", tmp_path / "ask.svg"
    ended = server.cli(*words, input=f"{PASSPHRASE}\n", start_new_session=True)
    assert ended.returncode == 0, ended.stderr
    assert "word " * 100 + "\\u202eend" in ended.stderr
    assert '<circle cx="30" cy="40"' in (tmp_path / "ask.svg").read_text()
    assert call.result().result.outcome == pb.OUTCOME_COMPLETED


def test_python(server, app, approver, monkeypatch):
    monkeypatch.setenv("BACKSEAT_CALL_TIMEOUT", "1")
    with backseat.connect(socket=server.socket) as sdk, ThreadPoolExecutor() as pool:
        view = sdk.window(app.id)
        acting = pool.submit(view.act, backseat.actions.click((3, 4)), ask_first="Sure?")
        answer_late(approver)
        assert acting.result().approvals[0].approver == APPROVER
        asking = pool.submit(view.ask_for_help, "Please log in")
        sdk.answer(wait_until(sdk.asks)[0].id, yes=True, note="done")
        assert asking.result() == "done"
        with pytest.raises(backseat.NotMetError, match="nobody helped"):
            sdk.ask_for_help("Anyone?", timeout=0.1)
    assert app.clicks() == [(3, 4, 1)]


@pytest.mark.conda
def test_typescript(desktop, server, app, approver):
    env = IMPATIENT | {"BACKSEAT_SOCKET": str(server.socket)}
    process = desktop.spawn(
        [*node_program("scenarios"), "person", app.id], env, stdin=subprocess.PIPE
    )
    answer_late(approver)
    approver.answer(note="done")
    assert process.wait(PATIENCE) == 0
    assert app.clicks() == [(3, 4, 1)]


@pytest.mark.conda
def test_mcp(desktop, server, app, approver):
    host = Host(desktop, "--socket", server.socket, "--caller", "model", "--max-wait", "1")

    seen = host.call("observe", window_id=app.id).id

    def click(x):
        steps = [{"click": {"point": {"x": x, "y": 4}}}]
        return host.call("act", observation_id=seen, actions=steps).text

    def wait_on():
        return wait_until(
            lambda: "outcome: waiting" not in (text := host.call("ask_person").text) and text
        )

    assert "outcome: waiting" in click(1)
    first = approver.await_ask()
    assert "outcome: waiting" in click(1)
    assert approver.await_ask().id == first.id
    assert "outcome: waiting" in click(2)
    assert approver.answer(first) == pb.ASK_STATE_WITHDRAWN
    approver.answer()
    assert re.search("outcome: completed\napproval: yes", wait_on())

    seen = host.call("observe", window_id=app.id).id
    assert "outcome: waiting" in click(3)
    approver.answer()
    wait_until(lambda: server.cli("log", "--by", "model").stdout.count("completed") == 2)
    assert "these steps were not sent" in click(4)

    assert "outcome: waiting" in host.call("ask_person", message="Please log in").text
    approver.answer(note="All yours")
    assert "All yours" in wait_on()
    turn = approver.client.call("TakeOver", passphrase=PASSPHRASE)
    assert "still has the desktop" in host.call("ask_person").text
    approver.client.call("HandBack", takeover_id=turn.takeover_id)
    assert "answer: done" in wait_on()
    assert "outcome: waiting" in host.call("write_clipboard", text="late").text
    host.close()
    wait_until(lambda: not approver.waiting(), "the ask to end with its host")
    assert app.clicks() == [(2, 4, 1), (3, 4, 1)]


@pytest.mark.parametrize("yes", [True, False])
@pytest.mark.parametrize("kind", [OpenAIAdapter, GeminiAdapter])
def test_a_vendors_safety_check_becomes_an_approval(server, app, approver, kind, yes):
    checks = [{"id": "1", "code": "irrelevant_domain", "message": "Sure?"}]
    decision = {"decision": "require_confirmation", "explanation": "Sure?"}
    turn = {
        OpenAIAdapter: {
            "type": "computer_call",
            "call_id": "c",
            "action": {"type": "type", "text": "a"},
            "pending_safety_checks": checks,
        },
        GeminiAdapter: {
            "functionCall": {"name": "type", "args": {"text": "a", "safety_decision": decision}}
        },
    }[kind]
    with backseat.connect(socket=server.socket) as sdk, ThreadPoolExecutor() as pool:
        running = pool.submit(kind(sdk, sdk.window(app.id)).run, [turn])
        assert approver.await_ask().message == "Sure?"
        approver.answer(yes=yes)
        assert isinstance(running.exception(), type(None) if yes else DeclinedError)
    assert app.text() == "a" * yes


def test_a_check_on_a_call_that_sends_nothing_holds_for_the_next_input(server, app, approver):
    checks = [{"id": "1", "code": "irrelevant_domain", "message": "Sure?"}]
    look = {"type": "computer_call", "call_id": "c", "action": {"type": "screenshot"}}
    typing = look | {"action": {"type": "type", "text": "a"}}
    with backseat.connect(socket=server.socket) as sdk, ThreadPoolExecutor() as pool:
        adapter = OpenAIAdapter(sdk, sdk.window(app.id))
        adapter.run([look | {"pending_safety_checks": checks}])
        running = pool.submit(adapter.run, [typing, typing])
        assert (approver.await_ask().message, app.text()) == ("Sure?", "")
        approver.answer()
        running.result()
    assert app.text() == "aa"


def test_without_an_approver_a_request_for_a_yes_is_refused(desktop, app):
    with Server(desktop) as plain:
        client = plain.client()
        result = client.act(client.observe(app), actions.click(1, 1), ask_first={})
        assert "add-approver" in assert_refused(result, pb.REASON_POLICY_DENIED).message
    assert app.events() == []
