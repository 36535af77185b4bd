"""`backseat mcp`, through the official SDK's client."""

import contextlib
import json
import re

import pytest

from harness import ROOT, PlainApp, Server, apps, mcp, wait_until
from harness.clients import CoveredForm, examples
from harness.mcp import Host

pytestmark = pytest.mark.conda

ERAS = {"legacy": "2025-11-25", "2026-07-28": "2026-07-28"}


def click(x, y):
    return {"click": {"point": {"x": x, "y": y}}}


@pytest.fixture(scope="module")
def server(desktop):
    policy = desktop.folder / "policy.toml"
    policy.write_text('version = 1\n[launch.terminal]\ncommand = ["xterm", "-T", "Launched"]\n')
    with Server(desktop, "--policy", policy) as server:
        yield server


@pytest.fixture(scope="module")
def host(desktop, server):
    with contextlib.closing(Host(desktop, "--socket", server.socket)) as host:
        yield host


def test_both_eras_fill_in_a_form_in_covered_chromium(desktop, server, client):
    with contextlib.closing(CoveredForm(desktop, client)) as form:
        for era, version in ERAS.items():
            with contextlib.closing(Host(desktop, "--socket", server.socket, era=era)) as host:
                assert host.greeting["version"] == version
                assert "list_windows" in host.greeting["instructions"]
                window_id = re.search(r"(\d+) .*Guest form", host.call("list_windows").text)[1]
                seen = host.call("observe", window_id=window_id)
                assert seen.image.size == form.size
                name, box, send = (
                    re.search(rf"(e\d+) {control}", seen.text)[1]
                    for control in ('textbox "Name"', 'checkbox "Vegetarian"', 'button "Send"')
                )
                filled = host.act(
                    seen,
                    {"set_value": {"element_id": name, "value": form.NAME}},
                    {"click": {"element_id": box}},
                )
                assert f'"Name" = "{form.NAME}"' in filled.text
                host.act(filled, {"click": {"element_id": send}})
            form.assert_sent()


def test_a_window_is_named_by_number_string_app_or_title(host, app):
    names = [{"window_id": app.id}, {"window_id": str(app.id)}, {"window_id": hex(app.id)}]
    for name in [*names, {"app": "plainapp"}, {"title": "plain"}]:
        assert f"window: {app.id} " in host.call("observe", **name).text


def test_the_docs_name_every_tool_and_their_examples_work(desktop, server, app):
    config, steps = map(json.loads, examples("guide/mcp.md", "json"))
    _, *flags, _ = config["mcpServers"]["backseat"]["args"]
    with contextlib.closing(Host(desktop, *flags, server.socket)) as host:
        host.act(host.call("observe", window_id=app.id), *steps)
    assert app.clicks() == [(30, 40, 3)]
    assert app.text().startswith("Hello")
    docs = (ROOT / "docs/guide/mcp.md").read_text()
    assert all(f"`{tool['name']}`" in docs for tool in host.greeting["tools"])


def test_a_large_window_is_scaled_and_a_zoom_is_native(host, app):
    app.resize(1600, 900)
    seen = host.call("observe", window_id=app.id)
    assert seen.image.width * seen.image.height <= 1_140_000
    region = {"x": 0, "y": 0, "width": seen.image.width, "height": 100}
    assert host.call("zoom", observation_id=seen.id, region=region).image.width == 1568
    zoomed = host.call("zoom", observation_id=seen.id, region=region | {"width": 100})
    host.act(zoomed, click(30, 40))
    assert app.clicks() == [(30, 40, 1)]


def test_a_refusal_says_what_to_do_next_and_that_works(host, app):
    seen = host.call("observe", window_id=app.id)
    app.label(20, 35, "Delete all")
    refused = host.act(seen, click(30, 40))
    assert refused.text.startswith("outcome: refused")
    assert "next: Nothing was sent. Look at the new observation" in refused.text
    assert refused.image
    assert app.events() == []
    host.act(refused, click(30, 40))
    assert "An earlier act used this" in host.act(refused, click(30, 40), fails=True).text
    assert app.clicks() == [(30, 40, 1)]

    seen = host.call("observe", window_id=app.id)
    dialog = app.open_dialog()
    blocked = host.act(seen, click(1, 1))
    assert f"window: {dialog.id} " in blocked.text
    assert "Deal with the dialog above" in blocked.text


def test_bad_arguments_are_results_that_a_model_can_correct(host, app):
    seen = host.call("observe", window_id=app.id)
    for tool, arguments, message in [
        ("observe", {}, "give a window_id"),
        ("observe", {"window_id": "first"}, "window_id takes a whole number"),
        ("observe", {"title": "absent"}, "next: Call list_windows"),
        ("observe", {"title": "plain", "display_id": 1}, "exclude each other"),
        ("act", {"observation_id": seen.id, "actions": [{"type": "click"}]}, "it has: click, move"),
        ("act", {"observation_id": seen.id, "actions": [{"press_key": {"chord": "x y"}}]}, "Enter"),
    ]:
        assert message in host.call(tool, fails=True, **arguments).text
    assert app.events() == []


def test_the_persons_devices_need_the_flag(desktop, server, client, host, app):
    display = client.call("GetDesktop").displays[0].id
    seen = host.call("observe", display_id=display)
    assert "background_unavailable" in host.act(seen, click(1, 1), fails=True).text
    assert "no argument" in host.act(seen, click(1, 1), delivery="foreground", fails=True).text
    with contextlib.closing(Host(desktop, "--socket", server.socket, "--allow-foreground")) as bold:
        done = bold.act(bold.call("observe", window_id=app.id), click(3, 4), delivery="foreground")
    assert "route=foreground" in done.text
    assert app.clicks() == [(3, 4, 1)]


def test_a_cancelled_act_ends_between_two_events(host, client, app):
    seen = host.call("observe", window_id=app.id)
    steps = [click(1, 1), {"wait": {"duration": 100}}, click(2, 2)]
    host.start("act", observation_id=seen.id, actions=steps)
    wait_until(app.clicks, "the first click")
    host.send("cancel")
    assert "thrown" in host.read()
    assert "cancelled" in client.call("GetAction", observation_id=seen.id).result.message
    assert app.clicks() == [(1, 1, 1)]


def test_a_model_can_stop_but_not_resume(host, client, app):
    seen = host.call("observe", window_id=app.id)
    host.call("stop", note="it went wrong")
    try:
        assert "only a person" in host.act(seen, click(1, 1), fails=True).text
        assert "resume" not in json.dumps(host.greeting).lower()
        host.start("resume")
        assert "unknown tool" in host.read()["thrown"]
        assert "it went wrong" in host.call("describe_desktop").text
    finally:
        client.call("Resume")
    assert app.events() == []


def test_an_app_is_launched_minimized_restored_and_quit(host, client):
    assert "terminal" in host.call("list_apps").text
    launched = host.call("launch_app", name="terminal")
    [window] = client.windows({"title": "Launched"})
    assert f"window: {window.id} " in launched.text
    assert (
        "answer: met"
        in host.call("wait_for", title="Launched", condition={"window_quiet": 0.1}).text
    )
    host.act(launched, {"minimize_window": {}})
    assert client.windows(window) == []
    host.call("restore_window", window_id=window.id)
    assert client.windows(window)
    assert str(window.process_generation) in host.call("list_apps").text
    host.call("quit_app", pid=window.pid, process_generation=str(window.process_generation))
    wait_until(lambda: not client.windows(window), "the window to close")


@pytest.mark.parametrize("flags", [[], ["--caller", "any"]], ids=["unnamed", "named"])
def test_a_model_reaches_no_password_manager_and_kills_no_app_of_the_persons(
    desktop, server, client, app, flags
):
    with (
        PlainApp(desktop, "Passwords.kdbx", app="KeePassXC") as keeper,
        contextlib.closing(Host(desktop, "--socket", server.socket, *flags)) as host,
    ):
        assert client.windows(keeper)
        assert "kdbx" not in host.call("list_windows").text + host.call("list_apps").text
        assert "allow_apps" in host.call("observe", fails=True, window_id=keeper.id).text
        (window,) = client.windows(app)
        process = {"pid": window.pid, "process_generation": window.process_generation}
        assert "allow_force_quit" in host.call("quit_app", fails=True, force=True, **process).text
        assert app.process.poll() is None


def test_a_host_is_not_told_that_reading_the_clipboard_is_harmless(host):
    hints = {tool["name"]: tool["annotations"] for tool in host.greeting["tools"]}
    assert hints["read_clipboard"] == {"readOnlyHint": False, "destructiveHint": True}
    assert hints["observe"]["readOnlyHint"]


def test_the_clipboard_is_written_and_read(host, client):
    host.call("write_clipboard", text="naïve")
    assert client.call("ReadClipboard").text == "naïve"
    assert json.loads(host.call("read_clipboard").text) == {"text": "naïve"}


def test_the_server_may_start_after_the_host(desktop):
    with (
        Server(desktop, start=False) as late,
        contextlib.closing(Host(desktop, "--socket", late.socket, "--no-serve")) as host,
    ):
        assert "backseat serve" in host.call("describe_desktop", fails=True).text
        late.start()
        assert "platform: x11" in host.call("describe_desktop").text


def test_the_host_starts_a_server_that_ends_with_it(desktop):
    with Server(desktop, start=False) as own:
        flags = "--socket", own.socket, "--state-dir", own.state_dir
        with contextlib.closing(Host(desktop, *flags)) as host:
            assert "passes on no DISPLAY" in host.call("list_windows", fails=True).text
        session = "DISPLAY", "DBUS_SESSION_BUS_ADDRESS"
        with contextlib.closing(Host(desktop, *flags, passes=session)) as host:
            assert "--allow-launch APP" in host.call("launch_app", name="xterm", fails=True).text
        assert own.cli("windows").returncode == 1
        launchable = "--allow-launch", "shell=xterm -T Allowed", "--allow-launch", "brief=true"
        with contextlib.closing(Host(desktop, *flags, *launchable, passes=session)) as host:
            launched = host.call("launch_app", name="Shell")
            other = host.call(
                "act",
                observation_id=launched.id,
                title="Other",
                actions=[{"close_window": {}}],
                fails=True,
            )
            assert "another window" in other.text
            assert '"Allowed"' in launched.text
            host.call("launch_app", name="shell", arguments=["-e", "true"], fails=True)
            host.act(launched, {"close_window": {}})
            assert "Do not launch it again" in host.call("launch_app", name="brief").text


def test_no_server_is_started_in_the_place_of_one_that_had_a_policy(desktop, server):
    with Server(desktop, *server.flags) as strict:
        strict.stop()
        for socket, state_dir in [(strict.socket, "elsewhere"), ("other.sock", strict.state_dir)]:
            flags = "--socket", socket, "--state-dir", state_dir
            with contextlib.closing(Host(desktop, *flags)) as host:
                assert "had a policy" in host.call("list_windows", fails=True).text


def test_the_persons_desktop_is_not_served_in_the_place_of_a_private_one(desktop):
    with Server(desktop, "--headless") as private:
        private.stop()
        flags = "--socket", private.socket, "--state-dir", private.state_dir
        with contextlib.closing(Host(desktop, *flags, passes=["DISPLAY"])) as host:
            assert "a private desktop" in host.call("list_windows", fails=True).text


def test_a_program_that_is_not_there_cannot_be_allowed(server):
    refused = server.cli("serve", "--allow-launch", "org.example.none")
    assert (refused.returncode, "finds no program" in refused.stderr) == (2, True)


def test_the_tool_list_is_short_and_plain_enough_for_every_host(host):
    tools = host.greeting["tools"]
    assert len(json.dumps(tools)) <= 8000
    assert all(len(json.dumps(tool["inputSchema"])) < 4000 for tool in tools)
    assert '"type": [' not in json.dumps(tools)
    host.call("list_windows", wait_for_previous=True)


def test_a_photo_goes_as_a_jpeg_of_under_a_megabyte(desktop, host, app):
    assert host.call("observe", window_id=app.id).image.format == "PNG"
    page = desktop.home / "noise.html"
    page.write_text(
        "<canvas id=c width=1900 height=1000></canvas><script>x = c.getContext('2d');"
        "d = x.createImageData(1900, 1000);"
        "d.data.forEach((_, i) => d.data[i] = i % 4 == 3 ? 255 : Math.random() * 256);"
        "x.putImageData(d, 0, 0); document.title = 'Noise'</script>"
    )
    with apps.browser(desktop, "chromium", page.as_uri(), "Noise") as browser:
        browser.resize(1500, 900)

        def photo():
            seen = host.call("observe", window_id=browser.id)
            assert seen.size < 1_000_000
            return seen.image.format == "JPEG"

        wait_until(photo, "the noise")


def test_a_step_gives_what_changed_and_what_was_asked_for_is_remembered(desktop, server):
    with (
        apps.Probe(desktop, "gtk3") as probe,
        contextlib.closing(Host(desktop, "--socket", server.socket)) as host,
    ):

        def step(action, **arguments):
            return host.call("act", window_id=probe.id, actions=[action], **arguments)

        host.call("wait_for", window_id=probe.id, condition={"text_appears": "Agree"})
        changed = step(mcp.fill("true", name="Agree"))
        assert '"Agree" [checked' in changed.text
        assert "Password" not in changed.text
        assert changed.image
        idle = {"wait": {"duration": 0}}
        still = wait_until(lambda: (reply := step(idle)) and not reply.image and reply)
        assert "image: unchanged\nchanges: none" in still.text

        assert not step(mcp.fill("Ada", name="Name"), show="tree").image
        step(mcp.fill("Grace", name="Name"), show="none")
        unseen = step(mcp.fill("30", name="Volume"))
        assert not unseen.image
        assert "Volume" not in unseen.text
        caught_up = step(idle, show="both")
        assert caught_up.image
        assert '"Grace"' in caught_up.text
        assert '"30"' in caught_up.text


def test_an_element_is_found_acted_on_and_read_in_parts(desktop, host):
    text = "".join(f"Line {number}\n" for number in range(3000))
    (desktop.home / "long.txt").write_text(text)
    with apps.mousepad(desktop, desktop.home / "long.txt") as editor:
        host.call("wait_for", window_id=editor.id, condition={"text_appears": "Line 2999"})
        assert "characters cut)" in host.call("observe", window_id=editor.id).text
        found = host.call("find", window_id=editor.id, role="textbox")
        element = re.search(r"^(e\d+) textbox", found.text, re.MULTILINE)[1]
        host.act(found, {"insert_text": {"element_id": element, "text": "Top ", "offset": 0}})
        first = host.call("read", window_id=editor.id, element_id=element).text
        offset = re.search(r"offset (\d+)", first)[1]
        rest = host.call("read", title="long.txt", locator={"role": "textbox"}, offset=offset).text
        parts = [json.loads(part.splitlines()[0].removeprefix("text: ")) for part in (first, rest)]
        assert "".join(parts) == "Top " + text.rstrip()


def test_no_call_outlasts_a_hosts_patience(desktop, server, app):
    with contextlib.closing(Host(desktop, "--socket", server.socket, "--max-wait", 2)) as host:
        never = {"window_appears": {"title": "Never"}}
        assert "Call again" in host.call("wait_for", condition=never, timeout=300).text
        steps = [click(1, 1), {"wait": {"duration": 100}}, click(2, 2)]
        cut = host.act(host.call("observe", window_id=app.id), *steps, fails=True)
        assert "outcome: partial" in cut.text
        assert app.clicks() == [(1, 1, 1)]
