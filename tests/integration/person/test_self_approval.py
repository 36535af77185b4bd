"""No agent approves for itself: not by a tool, a browser or a terminal."""

import os
import re
import signal

import grpc
import pytest

from harness import (
    BIN,
    Server,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    rpc_error,
    wait_until,
)
from harness.approving import APPROVER, PASSPHRASE, Approver, policy_with
from harness.console import Console
from harness.mcp import Host


@pytest.fixture
def asking(client, app, approver):
    """An agent's click that waits. It must not have arrived by the end."""
    call = client.start_act(client.observe(app), actions.click(3, 4), ask_first={})
    approver.await_ask()
    return call


@pytest.mark.conda
def test_not_by_a_tool(desktop, server, client, app, approver, asking):
    host = Host(desktop, "--socket", server.socket)
    names = " ".join(tool["name"] for tool in host.greeting["tools"])
    host.close()
    assert "ask_person" in names
    assert not re.search("approve|answer|take|hand|resume|secret", names)
    ask = approver.await_ask()
    for caller, passphrase in [
        (client, PASSPHRASE),
        (approver.client, ""),
        (approver.client, "guess"),
    ]:
        for method, fields in [("Answer", {"id": ask.id, "yes": True}), ("TakeOver", {})]:
            error = rpc_error(caller.call, method, passphrase=passphrase, **fields)
            assert error.code() == grpc.StatusCode.PERMISSION_DENIED
    assert (asking.done(), app.events()) == (False, [])


@pytest.mark.parametrize("browser", apps.BROWSERS)
def test_not_in_a_browser_that_shows_the_console(desktop, server, client, app, asking, browser):
    with (
        Console.of(server) as console,
        apps.browser(desktop, browser, console.link, "[Backseat console] 1 waiting") as page,
    ):
        assert page.id not in [window.id for window in client.windows(include_hidden=True)]
        rpc_error(client.observe, page)
        assert "console" in rpc_error(client.act_in, page, actions.key("Tab")).details()
        screen = client.call("Observe", display={}).observation
        click = client.act(screen, actions.click(300, 300), allow_content_change=True)
        assert_refused(click, pb.REASON_POLICY_DENIED)
    assert (asking.done(), app.events()) == (False, [])


def test_not_in_a_terminal_that_it_drives(desktop, server, client, app, asking):
    record = desktop.folder / "terminal"
    approve = f"{BIN / 'backseat'} approve --socket {server.socket} --caller {APPROVER}"
    loop = f"for round in 1 2 3; do {approve}; echo exit $?; done"
    with apps.xterm(desktop, "script", "--quiet", "--flush", "--command", loop, record) as terminal:

        def answer(text, rounds):
            def shown():
                return record.read_text() if record.exists() else ""

            wait_until(lambda: shown().count("Your passphrase") == rounds, "the question")
            assert_completed(client.act(client.observe(terminal), actions.type_text(f"{text}\n")))
            wait_until(lambda: len(re.findall(r"exit \d", shown())) >= rounds, "the answer")
            return shown()

        assert "the passphrase is wrong" in answer("yes", 1)
        assert "no answer was given" in answer("", 2)
        assert (asking.done(), app.events()) == (False, [])
        # The person's own leaves no trace for the agent to read.
        shown = answer(PASSPHRASE, 3)
    assert "exit 0" in shown
    assert "horse" not in shown
    assert_completed(asking.result().result)


def test_guessing_is_slow_and_a_new_approver_counts_only_after_a_restart(desktop, app, tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text(policy_with())
    with Server(desktop, "--policy", policy) as server:
        client, approver = server.client(), Approver(server)
        call = client.start_act(client.observe(app), actions.click(3, 4), ask_first={})
        ask = approver.await_ask()
        reasons = [rpc_error(approver.answer, ask, passphrase=f"{n}").reason for n in range(12)]
        assert (reasons[0], reasons[-1]) == ("PASSPHRASE_WRONG", "RATE_LIMITED")

        words = "add-approver", "agent", "--policy", policy
        assert server.cli(*words, input="short\nshort\n", start_new_session=True).returncode == 2
        added = server.cli(*words, input="its own words\n" * 2, start_new_session=True)
        assert added.returncode == 0, added.stderr
        approver.client = server.client("agent")
        wait_until(lambda: "approve" in approver.client.call("GetDesktop").scopes)
        assert "restart" in rpc_error(approver.answer, ask, passphrase="its own words").details()
        os.kill(server.pids()["coordinator"], signal.SIGKILL)
        call.exception()
        server.restart()
        call = client.start_act(client.observe(app), actions.click(3, 4), ask_first={})
        assert approver.answer(passphrase="its own words") == pb.ASK_STATE_YES
        assert_completed(call.result().result)
