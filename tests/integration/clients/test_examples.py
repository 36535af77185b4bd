"""The skill's commands and code, and the worker that pays once."""

import contextlib
import os
import subprocess

import pytest

from harness import BIN, Person, apps, wait_until
from harness.clients import TYPESCRIPT_CLIENT, examples
from harness.pages import PageServer
from harness.paths import BUILD
from harness.waiting import PATIENCE


def test_the_skills_commands_and_code_work(desktop, server):
    env = desktop.env | {
        "BACKSEAT_SOCKET": str(server.socket),
        "PATH": f"{BIN}{os.pathsep}{desktop.env['PATH']}",
        "PYTHONPATH": str(BUILD / "python"),
    }

    def run(*command):
        return subprocess.check_output(
            command, env=env, cwd=desktop.home, text=True, timeout=PATIENCE
        )

    with apps.mousepad(desktop) as editor, Person(desktop):
        server.client().wait_for(editor, text_appears="File")
        assert run("sh", "-ec", *examples("../SKILL.md", "sh")).endswith('text: "Hello"\n')
        assert (desktop.home / "hello.txt").read_text() == "Hello"
        assert run("/usr/bin/python3", "-c", *examples("../SKILL.md", "python")) == "Hello\n"


@pytest.mark.conda
def test_a_worker_that_is_killed_in_mid_step_replays_it_and_pays_once(desktop, server):
    def start():
        command = [
            "node",
            TYPESCRIPT_CLIENT / "dist/examples/pay_once.js",
            "order-7",
            "checkpoints",
        ]
        return desktop.spawn(
            command, {"BACKSEAT_SOCKET": str(server.socket)}, stdout=subprocess.PIPE, text=True
        )

    with (
        contextlib.closing(PageServer(desktop.folder / "record")) as pages,
        apps.browser(desktop, "chromium", f"{pages.url}/checkout.html", "Checkout"),
        Person(desktop),
    ):
        first = start()
        wait_until(lambda: pages.posts, "the payment")
        desktop.end(first)
        second = start()
        assert second.stdout.readline() == "running pay\n"
        pages.send("thanks")
        assert second.communicate(timeout=PATIENCE)[0].startswith("paid, with receipt")
        assert pages.posts == [("/pay", b"order-7")]
    assert len(server.cli("log", "--request-id", "order-7/pay", "--json").stdout.splitlines()) == 1
