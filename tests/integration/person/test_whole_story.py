"""An agent and a person pay one invoice, on a private desktop that nobody sits at."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import backseat
from backseat import actions
from harness import pb, wait_until
from harness.approving import APPROVER, policy_flags
from harness.console import Console, ConsolePage
from harness.elements import centre
from harness.private_desktop import PrivateDesktop
from harness.supplier import Supplier

RULES = '[approvals.payments]\nelements = ["Pay"]'


@pytest.fixture
def desktop(tmp_path):
    with PrivateDesktop("--screen", "1280x800", *policy_flags(tmp_path, RULES)) as desktop:
        yield desktop


def look_at(page, name):
    """At both widths. CONSOLE_PICTURES may name a folder, for the docs and for a person."""
    for width, height in [(390, 844), (1280, 800)]:
        page.resize(width, height)
        assert page.ask("scrollTo(0, 0), document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("CONSOLE_PICTURES"):
            page.screenshot(whole=False).save(Path(folder) / f"{name}-{width}.png")


def test_the_whole_story(desktop, tmp_path):
    server = desktop.server
    (tmp_path / "invoice.txt").write_text("40 reams")
    with (
        Supplier(desktop, server.client()) as site,
        Console.of(server) as console,
        ConsolePage(desktop) as page,
        backseat.connect(backseat.Settings(socket=str(server.socket), caller="agent")) as sdk,
        ThreadPoolExecutor() as agent,
    ):
        page.visit(console.link)
        view = sdk.window(site.id)
        user = centre(view.find("textbox", "User"))
        helped = agent.submit(
            view.ask_for_help, "Please log in to the supplier portal.", timeout=120
        )
        page.await_text(".ask", "Please log in")
        look_at(page, "help")
        page.take_over("Take over to help")
        with pytest.raises(backseat.RefusedError, match="TAKEN_OVER"):
            sdk.window(site.id).press("a")
        page.click_at(*page.in_picture(*user))
        page.type("ada\thunter2!")
        look_at(page, "takeover")
        page.type("\n")
        assert site.await_post("/login") == ["ada:hunter2!"]
        page.click("#hand-back")
        helped.result()

        view.wait_for_text("Northern Paper")
        invoice = sdk.put_file(tmp_path / "invoice.txt")
        view.act(actions.choose_file(invoice.path, actions.locator("button", text="Invoice")))
        assert site.await_post("/invoice") == ["40 reams"]

        def pay():
            site.await_text("invoice.txt")
            view.observe()
            return view.act(
                actions.click(actions.locator("button", "Pay")),
                ask_first="The invoice matches the order.",
            )

        paying = agent.submit(pay)
        page.await_text(".ask .steps", 'button "Pay"')
        site.ask_for("$920.00")
        assert paying.exception().reason == "APPROVAL_VOID"
        wait_until(lambda: not page.shown(".ask"), "the void ask to go")

        paying = agent.submit(pay)
        page.await_text(".ask .steps", 'button "Pay"')
        look_at(page, "approval")
        assert site.posted("/pay") == []
        page.give_passphrase(".ask")
        [approval] = paying.result().approvals
        assert (approval.state, approval.approver) == (pb.ASK_STATE_YES, APPROVER)
        view.wait_for_text("Payments: 1")
        assert site.posted("/pay") == ["$920.00"]
        page.await_text(".entry:first-child", "Approval: yes")
        page.click(".entry summary")
        page.await_text(".entry figcaption", "after")
        look_at(page, "history")
        sdk.export_run(tmp_path / "run.jsonl")

    server.stop()
    verified = server.cli("verify", tmp_path / "run.jsonl")
    assert "entries: 7\nrefusals: 2\napprovals: 1\n" in verified.stdout, verified.stderr
    assert "the whole journal" in verified.stdout
    lines = (tmp_path / "run.jsonl").read_text().splitlines(keepends=True)
    without_the_void = "".join(line for line in lines if "REASON_APPROVAL_VOID" not in line)
    assert (
        "sealed with 7 entries, and has 6"
        in server.cli("verify", "-", input=without_the_void).stderr
    )
    remarked = "".join(lines[:-1]) + '{"note":"audited",' + lines[-1][1:]
    assert "added to the seal" in server.cli("verify", "-", input=remarked).stderr
    assert not any(
        b"hunter2" in file.read_bytes() for file in server.folder.rglob("*") if file.is_file()
    )
