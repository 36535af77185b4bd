"""An approval holds for one picture and one batch, once. The app's record is the judge."""

import hashlib
import os
import signal

import grpc
import pytest

import backseat
from harness import (
    PlainApp,
    actions,
    assert_completed,
    assert_refused,
    pb,
    picture,
    rpc_error,
)
from harness.approving import APPROVER, PASSPHRASE
from harness.supplier import PAY, Supplier

RULES = """
[approvals.careful]
callers = ["careful"]
actions = ["click", "type_text", "write_clipboard"]

[approvals.hasty]
callers = ["hasty"]
timeout_seconds = 1

[approvals.vault]
apps = ["Vault"]

[approvals.payments]
callers = ["shopper"]
elements = ["Pay*"]

[approvals.uploads]
actions = ["choose_file"]
"""


@pytest.fixture
def careful(server):
    return server.client("careful")


def start_click(client, app, **fields):
    return client.start_act(client.observe(app), actions.click(30, 40), **fields)


def statement_of(server, result):
    with backseat.connect(socket=server.socket) as sdk:
        return sdk.verifier.result(result)


def test_a_yes_sends_the_batch_once_and_the_receipt_names_who_saw_what(
    server, careful, app, approver
):
    app.paint((0, 0, 20, 20), 0xFF0000)
    seen = careful.observe(app, image={"max_edge": 64})
    call = careful.start_act(seen, actions.click(3, 4), actions.type_text("to be typed"))
    ask = approver.await_ask()
    shown = ask.proposal.observation
    assert (ask.caller, ask.proposal.rule, ask.window.id) == ("careful", "careful", app.id)
    assert (picture(shown).size, picture(shown).getpixel((5, 5))) == ((640, 480), (255, 0, 0))
    click, typing = ask.proposal.steps
    assert (round(click.points[0].x), round(click.points[0].y)) == (30, 40)
    assert (typing.action.type_text.text, app.events()) == ("to be typed", [])

    assert approver.answer(ask) == pb.ASK_STATE_YES
    result = assert_completed(call.result().result)
    approver.answer(ask)
    assert (len(app.clicks()), app.text()) == (1, "to be typed")
    [approval] = statement_of(server, result).approvals
    assert (approval.state, approval.approver) == (pb.ASK_STATE_YES, APPROVER)
    assert approval.observation_receipt_sha256 == hashlib.sha256(shown.receipt.payload).hexdigest()
    assert_refused(careful.act(seen, actions.click(3, 4)), pb.REASON_LEASE_CONSUMED)
    assert not approver.client.call("ListAsks", id=ask.id).asks[0].proposal.steps
    stored = [file.read_bytes() for file in server.folder.rglob("*") if file.is_file()]
    assert not any(b"to be typed" in each or PASSPHRASE.encode() in each for each in stored)


def test_a_no_and_a_timeout_are_signed_refusals(server, careful, app, approver):
    call = start_click(careful, app)
    approver.answer(yes=False, passphrase="", note="wrong account")
    denied = assert_refused(call.result().result, pb.REASON_APPROVAL_DENIED)
    assert "wrong account" in denied.message
    assert statement_of(server, denied).approvals[0].approver == APPROVER
    late = start_click(server.client("hasty"), app).result().result
    [approval] = statement_of(server, assert_refused(late, pb.REASON_APPROVAL_TIMED_OUT)).approvals
    assert approver.answer(approval) == pb.ASK_STATE_TIMED_OUT
    assert app.events() == []


def test_a_forged_approver_fails_verification(server, careful, app, approver):
    call = start_click(careful, app)
    approver.answer()
    result = call.result().result
    result.approvals[0].approver = "another"
    with pytest.raises(backseat.ReceiptError):
        statement_of(server, result)


@pytest.mark.parametrize("answered", [True, False])
def test_a_change_anywhere_in_the_window_voids_it(careful, app, approver, answered):
    call = start_click(careful, app, allow_content_change=True)
    ask = approver.await_ask()
    app.label(500, 450, "$9,000")
    if answered:
        assert approver.answer(ask) == pb.ASK_STATE_VOID
    assert_refused(call.result().result, pb.REASON_APPROVAL_VOID)
    assert app.events() == []


def test_a_paste_shows_the_clipboard_and_is_void_once_that_changes(client, app, approver):
    assert_completed(client.act_without_lease(actions.write_clipboard("ten")))
    call = client.start_act(client.observe(app), actions.key("ctrl+v"), ask_first={})
    ask = approver.await_ask()
    assert ask.proposal.clipboard_text == "ten"
    assert_completed(client.act_without_lease(actions.write_clipboard("nine thousand")))
    assert approver.answer(ask) == pb.ASK_STATE_VOID
    assert "clipboard" in assert_refused(call.result().result, pb.REASON_APPROVAL_VOID).message
    assert app.events() == []


def test_it_is_void_at_the_end_of_its_lease(careful, app):
    seen = careful.observe(app, lease_ttl={"seconds": 2})
    result = assert_refused(careful.act(seen, actions.click(1, 1)), pb.REASON_APPROVAL_VOID)
    assert result.observation.id


def test_what_one_picture_cannot_stand_for_is_refused(desktop, client, careful, app):
    late = careful.act(
        careful.observe(app), actions.click(1, 1), actions.wait(4), actions.click(9, 9)
    )
    assert "pause" in assert_refused(late, pb.REASON_POLICY_DENIED).message
    with PlainApp(desktop, app="Vault", rect=(800, 100, 300, 200)) as vault:
        path = [{"x": 5, "y": 5}, {"x": 9, "y": 9}]
        drag = {"drag": {"path": path, "drop_observation_id": client.observe(vault).id}}
        result = client.act(client.observe(app), drag, delivery=pb.DELIVERY_FOREGROUND)
        assert "another window" in assert_refused(result, pb.REASON_POLICY_DENIED).message
        assert app.clicks() + vault.clicks() == []


def test_an_ask_to_quit_names_the_app(desktop, client, approver):
    with PlainApp(desktop, app="Vault") as vault:
        [window] = client.windows(vault)
        process = {"pid": window.pid, "process_generation": window.process_generation}
        call = client.start("Act", request_id="quit", actions=[{"quit_app": process}])
        assert approver.await_ask().window.app == "Vault"
        approver.answer(yes=False)
        assert_refused(call.result().result, pb.REASON_APPROVAL_DENIED)


def test_a_blinking_caret_does_not_void_it(careful, app, approver):
    app.blink_caret(200, 200, period=0.05)
    for _ in range(4):
        call = start_click(careful, app)
        approver.answer()
        assert_completed(call.result().result)


def test_a_waiting_action_holds_up_nobody_and_a_retry_asks_once(
    desktop, client, careful, app, approver
):
    seen = careful.observe(app)
    calls = [careful.start_act(seen, actions.click(30, 40), request_id="again") for _ in range(3)]
    ask = approver.await_ask()
    calls.pop().cancel()
    other = app.open_window(rect=(800, 100, 300, 200))
    assert_completed(client.act(client.observe(other), actions.click(1, 2)))
    assert [each.id for each in approver.waiting()] == [ask.id]
    approver.answer(ask)
    for call in calls:
        assert_completed(call.result().result)
    assert app.clicks() == [(1, 2, 1), (30, 40, 1)]


def test_anothers_action_in_the_window_voids_it(client, careful, app, approver):
    call = start_click(careful, app)
    ask = approver.await_ask()
    assert_completed(client.act(client.observe(app), actions.click(1, 2)))
    assert approver.answer(ask) == pb.ASK_STATE_VOID
    assert_refused(call.result().result, pb.REASON_APPROVAL_VOID)
    assert app.clicks() == [(1, 2, 1)]


def test_a_stop_and_a_cancel_withdraw_it(client, careful, app, approver):
    call = start_click(careful, app, request_id="cancelled")
    ask = approver.await_ask()
    careful.call("CancelAction", request_id="cancelled")
    assert_refused(call.result().result, pb.REASON_CANCELLED)
    assert approver.answer(ask) == pb.ASK_STATE_WITHDRAWN
    call = start_click(careful, app)
    ask = approver.await_ask()
    client.call("Stop")
    client.call("Resume")
    assert approver.answer(ask) == pb.ASK_STATE_WITHDRAWN
    assert_refused(call.result().result, pb.REASON_STOPPED)
    assert app.events() == []


def test_a_crash_is_no_yes(server, careful, app, approver):
    seen = careful.observe(app)
    call = careful.start_act(seen, actions.click(30, 40), request_id="crashed")
    ask = approver.await_ask()
    os.kill(server.pids()["coordinator"], signal.SIGKILL)
    assert call.exception().code() == grpc.StatusCode.UNAVAILABLE
    careful.waits = approver.client.waits = True
    assert rpc_error(approver.answer, ask).reason == "ASK_NOT_FOUND"
    again = careful.act(seen, actions.click(30, 40), request_id="crashed")
    assert_refused(again, pb.REASON_LEASE_UNKNOWN)
    assert app.events() == []


def test_rules_go_by_caller_app_and_kind_and_a_request_can_ask(
    desktop, client, careful, app, approver
):
    assert_completed(client.act(client.observe(app), actions.click(1, 1)))
    assert_completed(careful.act(careful.observe(app), actions.key("a")))
    with PlainApp(desktop, app="Vault") as vault:
        for start, rule, message in [
            (lambda: start_click(client, vault), "vault", ""),
            (lambda: start_click(client, app, ask_first={"message": "Sure?"}), "", "Sure?"),
            (
                lambda: careful.start(
                    "Act", request_id="c", actions=[actions.write_clipboard("x")]
                ),
                "careful",
                "",
            ),
        ]:
            call = start()
            ask = approver.await_ask()
            assert (ask.proposal.rule, ask.message) == (rule, message)
            approver.answer(ask)
            assert_completed(call.result().result)
        assert len(vault.clicks()) == 1


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_a_rule_on_a_name_holds_however_the_button_is_pressed(
    desktop, server, client, approver, browser
):
    shopper = server.client("shopper")
    with Supplier(desktop, client, browser) as page:
        user = {"role": "textbox", "name": "User"}
        assert_completed(shopper.act_in(page, actions.click(user), actions.type_text("pay")))
        page.log_in()
        seen = shopper.observe(page, pb.OBSERVE_MODE_ACCESSIBILITY)
        [box] = [
            each.bounds for each in seen.elements if (each.role, each.name) == ("button", "Pay")
        ]
        middle = box.x + box.width / 2, box.y + box.height / 2
        for steps in [
            [actions.click(PAY)],
            [actions.click(*middle)],
            [actions.button_down(*middle), actions.button_up()],
            [actions.key("Tab"), actions.key("Enter")],
            [actions.type_text("\t\t ")],
        ]:
            call = shopper.start_act(shopper.observe(page), *steps)
            approver.answer(yes=False)
            assert_refused(call.result().result, pb.REASON_APPROVAL_DENIED)
        call = shopper.start(
            "Act", window={"id": page.id}, request_id=browser, actions=[actions.click(PAY)]
        )
        ask = approver.await_ask()
        assert ask.proposal.steps[0].elements[0].name == "Pay"
        assert approver.answer(ask) == pb.ASK_STATE_YES
        assert_completed(call.result().result)
        assert page.await_post("/pay") == ["$120.00"]


def test_choosing_a_file_is_asked_about_once_and_by_its_path(
    desktop, server, client, approver, tmp_path
):
    (tmp_path / "invoice").write_text("40 reams")
    step = {"path": str(tmp_path / "invoice"), "locator": {"role": "button", "text": "Invoice"}}
    with Supplier(desktop, client) as page:
        page.log_in()
        call = server.client("shopper").start(
            "Act", window={"id": page.id}, request_id="upload", actions=[{"choose_file": step}]
        )
        ask = approver.await_ask()
        assert [each.action.choose_file.path for each in ask.proposal.steps] == [step["path"]]
        assert (ask.proposal.rule, page.posted("/invoice")) == ("uploads", [])
        assert approver.answer(ask) == pb.ASK_STATE_YES
        assert len(assert_completed(call.result().result).approvals) == 1
        assert page.await_post("/invoice") == ["40 reams"]


def test_check_policy_tells_of_the_rules_and_names_a_mistake(server, desktop):
    good = (desktop.folder / "policy.toml").read_text()
    assert 'elements: "Pay*"' in server.cli("check-policy", "-", input=good).stdout
    for text, cure in [
        (good.replace('"click"', '"clik"'), "no kind of action"),
        (good.replace('["Vault"]', "[]"), "leave it out for all"),
        ("version = 1\n[approvals.all]\n", "add-approver"),
        ('version = 1\n[callers.a]\nscopes = ["approve"]\npassphrase = "plain"\n', "add-approver"),
    ]:
        ended = server.cli("check-policy", "-", input=text)
        assert ended.returncode != 0
        assert cure in ended.stderr
