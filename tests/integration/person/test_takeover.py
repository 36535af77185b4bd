"""A person has the desktop for a while, and agents can ask for that."""

import pytest

from harness import (
    PlainApp,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    picture,
    rpc_error,
    wait_until,
)
from harness.approving import APPROVER, PASSPHRASE
from harness.private_desktop import PrivateDesktop


class Turn:
    def __init__(self, approver):
        self._client = approver.client
        self.id = self._client.call("TakeOver", passphrase=PASSPHRASE).takeover_id
        self.over = False

    def send(self, window, *steps):
        seen = self._client.observe(window, lease_ttl={})
        target = {"window": seen.window, "frame": seen.frame}
        return self._client.call("SendInput", takeover_id=self.id, actions=steps, **target)

    def hand_back(self, **fields):
        self._client.call("HandBack", takeover_id=self.id, **fields)


@pytest.fixture
def take_over(approver):
    yield lambda: Turn(approver)
    if approver.client.call("GetDesktop").HasField("takeover"):
        Turn(approver).hand_back()


def test_agents_are_cut_off_and_refused_until_the_person_hands_back(server, client, app, take_over):
    running = client.start_act(client.observe(app), actions.button_down(5, 5), actions.wait(60))
    wait_until(app.clicks)
    turn = take_over()
    cut = running.result().result
    assert (cut.outcome, cut.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_TAKEN_OVER)
    assert len(app.events("button_release")) == 1
    assert client.call("GetDesktop").takeover.caller == APPROVER
    assert_refused(client.act(client.observe(app), actions.click(1, 1)), pb.REASON_TAKEN_OVER)

    assert_completed(turn.send(app, actions.type_text("private words"), actions.button_down(7, 8)))
    half_done = client.observe(app)
    turn.hand_back()
    assert (app.text(), len(app.events("button_release"))) == ("private words", 2)
    assert rpc_error(turn.send, app, actions.key("a")).reason == "TAKEOVER_ENDED"
    assert client.act(half_done, actions.click(1, 1)).outcome == pb.OUTCOME_REFUSED
    assert_completed(client.act(client.observe(app), actions.click(1, 1)))

    log = server.cli("log").stdout
    assert "take_over" in log
    assert "hand_back" in log
    assert "type_text" not in log
    stored = [file.read_bytes() for file in server.folder.rglob("*") if file.is_file()]
    assert not any(b"private words" in each for each in stored)
    assert server.cli("verify", "--journal").returncode == 0


@pytest.mark.parametrize("toolkit", apps.TOOLKITS)
def test_a_mouse_and_keys_that_come_event_by_event_reach_each_toolkit(
    desktop, client, take_over, toolkit
):
    with apps.Probe(desktop, toolkit) as app:
        x, y, *_ = wait_until(lambda: apps.find_pad(picture(client.observe(app))))
        turn = take_over()
        for step in [
            *map(actions.type_text, "Zoë!"),
            actions.key("Backspace"),
            actions.paste(" too"),
        ]:
            assert_completed(turn.send(app, step))
        app.wait_for("change", name="Name", value="Zoë too")
        for step in [
            actions.move(x + 20, y + 20),
            actions.button_down(x + 20, y + 20),
            actions.move(x + 50, y + 30),
            actions.move(x + 90, y + 40),
            actions.button_up(x + 90, y + 40),
        ]:
            assert_completed(turn.send(app, step))
        app.wait_for("drag", x=20, y=20, to_x=90, to_y=40)


def test_an_agent_asks_for_help_and_hears_the_answer(server, client, app, approver, take_over):
    question = {"message": "Please log in", "request_id": "help", "window": {"id": app.id}}
    assert client.call("AskForHelp", wait={}, **question).ask.state == pb.ASK_STATE_WAITING
    waiting = client.start("AskForHelp", **question)
    assert approver.await_ask().window.id == app.id
    assert not server.client("stranger").call("ListAsks", request_id="help").asks
    take_over().hand_back(note="All yours")
    ask = waiting.result().ask
    assert (ask.state, ask.answered_by, ask.note) == (pb.ASK_STATE_YES, APPROVER, "All yours")

    command = server.start_cli("ask-for-help", "Solve the puzzle")
    approver.await_ask()
    assert "Solve the puzzle" in server.cli("asks").stdout
    assert server.cli("approve", "--no", "--note", "Not today").returncode == 0
    assert (command.wait(), b"Not today" in command.stdout.read()) == (3, True)


def test_a_person_gets_no_shared_display_and_no_secret(app, approver, take_over):
    turn = take_over()
    frame = approver.client.observe(app).frame
    display = {"display": {}, "frame": frame, "actions": [actions.click(1, 1)]}
    assert (
        "sit at"
        in rpc_error(approver.client.call, "SendInput", takeover_id=turn.id, **display).details()
    )
    assert "only points" in rpc_error(turn.send, app, actions.type_secret("shop")).details()


def test_a_page_that_borrows_the_consoles_title_keeps_only_agents_from_the_screen():
    with PrivateDesktop() as desktop, PlainApp(desktop, title="[Backseat console] a fake") as app:
        client = desktop.server.client()
        screen = client.call("Observe", display={}).observation
        assert_refused(client.act(screen, actions.key("a")), pb.REASON_POLICY_DENIED)
        turn = {"takeover_id": client.call("TakeOver").takeover_id, "frame": screen.frame}
        steps = [actions.click(200, 200)]
        assert_completed(client.call("SendInput", display={}, actions=steps, **turn))
        assert len(app.clicks()) == 1
