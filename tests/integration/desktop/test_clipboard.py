"""The clipboard, judged by xclip and by the apps that paste."""

import random
import signal

import grpc
import pytest

from harness import Desktop, apps, assert_completed, assert_refused, pb, rpc_error, wait_until
from harness.actions import key, paste, write_clipboard
from harness.clipboard import all_formats, copied, xclip
from harness.streams import Events

pytestmark = pytest.mark.unguarded

TEXT = "Grüße, 世界 🙂"
# The most that can be written. It travels in parts.
LARGE = "".join(random.Random(1).choices("aé世🙂\n", k=1_000_000))
COPIED = {
    "text/plain": b"the person's secret",
    "text/html": b"<b>the person's secret</b>",
    "image/png": random.Random(2).randbytes(20_000_000),
    "application/x-empty": b"",
}


@pytest.fixture(scope="module", params=["openbox", "xfwm4"])
def desktop(request):
    with Desktop(request.param) as desktop:
        yield desktop


# For what does not depend on the window manager.
once = pytest.mark.parametrize("desktop", ["openbox"], indirect=True)


@once
@pytest.mark.parametrize("text", [TEXT, "a\r\nb\n", "", LARGE], ids=len)
def test_text_goes_both_ways_exactly(desktop, server, client, text):
    result = assert_completed(client.act_without_lease(write_clipboard(text)))
    assert (result.steps[0].evidence, result.steps[0].sent_count) == (
        pb.EVIDENCE_VERIFIED,
        len(text),
    )
    assert xclip(desktop) == text.encode()
    with copied(desktop, {"text/plain": f"{text[:-1]}!".encode()}):
        assert client.call("ReadClipboard").text == f"{text[:-1]}!"


@once
def test_a_write_is_recorded_without_its_text_and_never_repeated(desktop, server, client):
    with Events(client) as events:
        first = assert_completed(
            client.act_without_lease(write_clipboard("hunter2"), request_id="w")
        )
        told = events.next("action_started"), events.next("action_ended")
    assert [event.request_id for event in told] == ["w", "w"]
    assert "hunter2" not in str(told)
    assert_completed(client.act_without_lease(write_clipboard("later")))
    assert client.act_without_lease(write_clipboard("hunter2"), request_id="w") == first
    assert xclip(desktop) == b"later"
    stored = [path.read_bytes() for path in server.state_dir.rglob("*") if path.is_file()]
    assert not any(b"hunter2" in data for data in [*stored, server.log().encode()])
    assert server.cli("verify", "--journal").returncode == 0


@once
def test_a_clipboard_that_has_no_text_too_much_or_a_hung_owner_says_so(desktop, client, app):
    with copied(desktop, {"image/png": b"\x89PNG"}):
        assert not client.call("ReadClipboard").HasField("text")
    assert not client.call("ReadClipboard").HasField("text")
    with copied(desktop, {"text/plain": b"x" * 4_000_001}) as owner:
        assert rpc_error(client.call, "ReadClipboard").reason == "CLIPBOARD_TOO_LARGE"
        owner.send_signal(signal.SIGSTOP)
        assert rpc_error(client.call, "ReadClipboard").reason == "APP_UNRESPONSIVE"
        assert_refused(client.act(client.observe(app), paste("x")), pb.REASON_ACTION_UNAVAILABLE)
    assert app.events() == []


@pytest.mark.parametrize(
    ("desktop", "toolkit"),
    [*(("openbox", each) for each in apps.TOOLKITS), ("xfwm4", "gtk3"), ("xfwm4", "qt")],
    indirect=["desktop"],
)
def test_a_paste_arrives_and_every_format_comes_back(desktop, client, request, toolkit):
    with apps.Probe(desktop, toolkit) as probe, copied(desktop, COPIED) as owner:
        person = request.getfixturevalue("person")
        before = all_formats(desktop)
        assert before["image/png"] == COPIED["image/png"]
        result = assert_completed(client.act(client.observe(probe), paste(TEXT)))
        assert result.steps[0].evidence >= pb.EVIDENCE_RECEIVED
        probe.wait_for("change", name="Name", value=TEXT)
        desktop.end(owner)
        assert all_formats(desktop) == before
        person.assert_undisturbed()
        # The app has not kept the text for the next paste.
        assert_completed(client.act(result.observation, key("ctrl+v")))
        probe.wait_for("change", name="Name", value=TEXT + COPIED["text/plain"].decode())


@once
def test_a_large_paste_is_saved_whole_and_an_empty_clipboard_stays_empty(desktop, server, client):
    text = "".join(f"line {number} é世\n" for number in range(30_000))
    file = desktop.home / "large.txt"
    file.touch()
    with copied(desktop, {"text/plain": b"gone with its owner"}):
        pass
    with apps.mousepad(desktop, file) as editor:
        result = assert_completed(client.act(client.observe(editor), paste(text)))
        assert b"line 1" not in result.receipt.payload
        wait_until(lambda: desktop.find_windows("*"), "the editor to have the text")
        wait_until(lambda: client.act(client.observe(editor), key("ctrl+s")).steps)
        wait_until(lambda: file.read_text() == text, "the file to be saved")
    assert xclip(desktop) is None


@once
def test_during_a_paste_others_get_the_persons_text_and_a_new_copy_stands(desktop, client, app):
    with copied(desktop, {"text/plain": b"before"}):
        # This app never asks for the text, so the paste waits.
        call = client.start_act(client.observe(app), paste("agent's"))
        wait_until(lambda: app.events("key_press"))
        assert xclip(desktop) == b"before"
    with copied(desktop, {"text/plain": b"meanwhile"}):
        result = call.result().result
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_ACTION_UNAVAILABLE)
        assert result.steps[0].sent_count == 0
        assert xclip(desktop) == b"meanwhile"


@once
def test_a_paste_that_cannot_work_sends_nothing(desktop, client, app):
    pixels = client.observe(app, pb.OBSERVE_MODE_PIXELS)
    assert_refused(client.act(pixels, paste("x")), pb.REASON_NO_FOCUSED_CONTROL)
    for text in ("", "a\0b", LARGE + "x"):
        error = rpc_error(client.act, client.observe(app), paste(text))
        assert error.code() == grpc.StatusCode.INVALID_ARGUMENT
        assert "actions[0].paste.text" in error.details()
    assert app.events() == []
    with apps.xterm(desktop) as xterm:
        refused = client.act(client.observe(xterm), paste("x"))
        assert "type_text" in assert_refused(refused, pb.REASON_ACTION_UNAVAILABLE).message


@once
def test_a_paste_on_a_display_goes_to_the_focused_window(desktop, client):
    def paste_on_display():
        seen = client.call("Observe", display={}, mode=pb.OBSERVE_MODE_FOCUS).observation
        return client.act(seen, paste(TEXT))

    wait_until(lambda: not desktop.root_property("_NET_CLIENT_LIST"), "an empty desktop")
    assert_refused(paste_on_display(), pb.REASON_NO_FOCUSED_CONTROL)
    with apps.Probe(desktop, "gtk3") as probe:
        wait_until(lambda: desktop.root_property("_NET_ACTIVE_WINDOW")[:1] == [probe.id])
        assert_completed(paste_on_display())
        probe.wait_for("change", name="Name", value=TEXT)


@once
def test_the_commands(desktop, server):
    assert server.cli("write-clipboard", "--file", "-", input="one\ntwo").returncode == 0
    assert xclip(desktop) == b"one\ntwo"
    assert server.cli("write-clipboard").returncode == 2
    with apps.Probe(desktop, "gtk3") as probe:
        assert server.cli("paste", TEXT, "--window", probe.id).returncode == 0
        probe.wait_for("change", name="Name", value=TEXT)
    assert server.cli("read-clipboard").stdout == "one\ntwo"
