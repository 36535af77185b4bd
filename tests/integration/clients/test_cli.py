"""The client commands of `backseat`, judged by what the apps record."""

import json
import os
import re
import signal
import subprocess

import PIL.Image
import pytest
from google.protobuf import json_format

from harness import BIN, PlainApp, apps, pb, wait_until
from harness.waiting import PATIENCE

pytestmark = pytest.mark.unguarded

DONE, FAILED, BAD_USAGE, REFUSED, PARTIAL, UNKNOWN = range(6)


@pytest.fixture
def cli(server):
    """Runs a command, checks its exit code, and returns all that it printed."""

    def run(*words, code=DONE, **options):
        ended = server.cli(*words, **options)
        assert ended.returncode == code, ended.stdout + ended.stderr
        return ended.stdout + ended.stderr

    return run


def field(output, name):
    return re.search(f"^{name}: (.*)$", output, re.MULTILINE)[1]


def start_long_action(server, app, request_id):
    """Returns once the batch has clicked and is waiting."""
    batch = [{"click": {"point": {"x": 5, "y": 5}}}, {"wait": {"duration": "200s"}}]
    file = server.folder / "long.json"
    file.write_text(json.dumps(batch + batch[:1]))
    flags = ["--socket", server.socket, "-w", app.id, "--request-id", request_id]
    process = server.desktop.spawn(
        [BIN / "backseat", "batch", file, *flags], stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    wait_until(lambda: app.events("button_release"), "the first click")
    return process


def test_a_command_looks_again_until_its_window_has_finished_drawing(server, app):
    file = server.folder / "late.json"
    steps = [{"wait": {"duration": "0.5s"}}, {"click": {"point": {"x": 50, "y": 50}}}]
    file.write_text(json.dumps(steps))
    app.animate((0, 0, 200, 200))
    flags = ["--socket", server.socket, "-w", app.id, "--timeout", PATIENCE]
    earlier = len(server.log())
    command = server.desktop.spawn([BIN / "backseat", "batch", file, *flags])
    wait_until(lambda: "CONTENT_CHANGED" in server.log()[earlier:], "a refusal")
    app.stop_animating()
    assert command.wait(PATIENCE) == DONE
    assert wait_until(app.clicks) == [(50, 50, 1)]


def test_json_is_the_apis_own_answer(cli, client, app):
    listed = json_format.Parse(cli("windows", "--json"), pb.ListWindowsResponse())
    assert list(listed.windows) == client.windows()
    assert field(cli("desktop"), "desktop") == client.call("GetDesktop").desktop_id


def test_an_apps_text_cannot_reach_the_terminal(desktop, cli):
    title = "a\x1b]0;owned\x07\nobservation: forged\x9b2J\u202e"
    with PlainApp(desktop, title, app="Evil\x1b[2J"), PlainApp(desktop, title, app="Evil") as app:
        outputs = [
            cli("windows"),
            cli("windows", "--json"),
            cli("observe", "-w", app.id),
            cli("observe", "--app", "Evil", code=BAD_USAGE),
            cli("doctor"),
        ]
    for output in outputs:
        assert output.replace("\n", "").isprintable()
        assert "\nobservation: forged" not in output


def test_observe_and_zoom_write_the_covered_window(cli, server, app, person):
    app.paint((100, 50, 40, 40), 0xFF0000)
    seen = cli("observe", "--app", "plain", "--max-edge", 320, "-o", "small.jpg")
    small = PIL.Image.open(server.folder / "small.jpg")
    assert (small.format, small.size) == ("JPEG", (320, 240))
    cli("zoom", "50,25,20,20", "--observation", field(seen, "observation"), "-o", "zoom.png")
    zoomed = PIL.Image.open(server.folder / "zoom.png").convert("RGB")
    assert zoomed.getcolors() == [(40 * 40, (255, 0, 0))]


def test_observe_all_takes_each_usable_window_of_the_app(cli, server, app, person):
    second = app.open_window(title="Second", rect=(800, 100, 300, 200))
    tiny = app.open_window(title="Tiny", rect=(800, 500, 40, 40))
    cli("observe", "--all", "--app", "PlainApp", "-o", "all")
    sizes = {file.name: PIL.Image.open(file).size for file in (server.folder / "all").iterdir()}
    assert sizes == {f"{app.id}.png": (640, 480), f"{second.id}.png": (300, 200)}
    assert re.search(f"^{tiny.id} .*hidden=too_small$", cli("windows", "--hidden"), re.MULTILINE)
    cli("observe", "--all", "--app", "absent", code=FAILED)


def test_pointer_commands_reach_a_covered_app(cli, app, person):
    cli("click", "10,20", "-w", app.id, "--button", "right", "--count", 2, "-m", "shift")
    cli("scroll", "30,40", "--dy", -1, "--pid", app.pid)
    cli("drag", "50,60", "70,80", "90,100", "--title", "plain")
    assert app.clicks() == [(10, 20, 3), (10, 20, 3), (30, 40, 4), (50, 60, 1)]
    assert app.events("button_press")[0].state == 1
    assert app.events("button_release")[-1].x == 90
    cli("move", "11,12", "-w", hex(app.id))
    assert app.events("motion")[-1].x == 11
    person.assert_undisturbed()


def test_text_arrives_from_a_word_or_a_stream(cli, app, person):
    cli("type", "-w", app.id, "--", "--é [a,b] ")
    cli("type", "[x,y]", "-w", app.id)
    cli("type", "++", "-w", app.id)
    cli("type", "--file", "-", "-w", app.id, input="日本\n")
    cli("key", "shift+a", "-w", app.id)
    assert app.text() == "--é [a,b] [x,y]++日本\nA"


def test_holds_pass_from_lease_to_lease_until_one_is_released(cli, app):
    output = cli("observe", "-w", app.id)
    for words in (
        ["button-down", "5,5"],
        ["wait", "0.01"],
        ["button-up", "9,9"],
        ["key-down", "a"],
        ["key-up", "a"],
        ["key-down", "b"],
    ):
        output = cli(*words, "--observation", field(output, "observation"))
    assert [event.x for event in app.events("button_press", "button_release")] == [5, 9]
    assert [event.keysym for event in app.events("key_release")] == ["a"]
    cli("release", "--observation", field(output, "observation"))
    wait_until(lambda: app.events("key_release")[-1].keysym == "b", "the key to come up")


def test_foreground_uses_the_real_pointer(cli, app, person):
    cli("click", "10,20", "-w", app.id, "--foreground")
    assert [event.sent for event in app.events("button_press")] == [False]
    app.clear()
    cli("click", "130,140", "--display", "main")
    assert app.clicks() == [(30, 40, 1)]


def test_a_spent_lease_is_refused_and_its_result_can_be_read(cli, app):
    lease = field(cli("observe", "-w", app.id), "observation")
    first = cli("click", "5,5", "--observation", lease)
    second = cli("click", "5,5", "--observation", lease, code=REFUSED)
    assert field(second, "reason") == "lease_consumed"
    assert field(cli("result", "--observation", lease), "request") == field(first, "request")
    cli("result", "--observation", lease, "--caller", "another", code=FAILED)
    assert len(app.clicks()) == 1


def test_the_same_command_under_one_request_id_acts_once(cli, app):
    words = ["-w", app.id, "--request-id", "once"]
    cli("click", "5,5", *words)
    assert field(cli("click", "5,5", *words), "outcome") == "completed (replayed)"
    cli("click", "6,6", *words, code=BAD_USAGE)
    assert app.clicks() == [(5, 5, 1)]


@pytest.mark.parametrize("how", ["command", "ctrl-c"])
def test_a_cancelled_batch_is_partial(cli, server, app, how):
    process = start_long_action(server, app, how)
    if how == "command":
        cli("cancel", "--request-id", how)
    else:
        process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == PARTIAL
    assert field(cli("result", "--request-id", how, code=PARTIAL), "reason") == "cancelled"
    assert len(app.clicks()) == 1


def test_ctrl_c_ends_a_command_whose_server_is_frozen(cli, server, app):
    process = start_long_action(server, app, "frozen")
    coordinator = server.pids()["coordinator"]
    os.kill(coordinator, signal.SIGSTOP)
    try:
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == UNKNOWN
    finally:
        os.kill(coordinator, signal.SIGCONT)
    cli("cancel", "--request-id", "frozen")


def test_a_lost_connection_is_unknown_but_no_server_is_a_failure(cli, server, app):
    process = start_long_action(server, app, "lost")
    server.kill()
    assert process.wait(PATIENCE) == UNKNOWN
    assert b"backseat result --request-id lost" in process.stdout.read()
    assert "backseat serve" in cli("click", "5,5", "-w", app.id, code=FAILED)
    server.start()
    cli("result", "--request-id", "lost", code=UNKNOWN)


def test_a_file_that_cannot_be_written_never_hides_the_outcome(cli, app):
    cli("click", "5,5", "-w", app.id, "-o", "absent/after.png", code=FAILED)
    assert app.events() == []
    assert "cannot write /dev/full" in cli("click", "5,5", "-w", app.id, "-o", "/dev/full")
    assert len(app.clicks()) == 1


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["click", "nan,1"], "X,Y"),
        (["click", "1,1", "--count", "101"], "count"),
        (["click", "1,1", "--button", "top"], "left, right"),
        (["click", "1,1", "--app", ""], "must not be empty"),
        (["click", "1,1", "--observation", "x"], "either --observation"),
        (["click", "1,1", "--colour"], "--colour"),
        (["--json", "click", "1,1"], "after the command"),
        (["click", "1,1", "--tree", "--mode", "pixels"], "--mode accessibility"),
        (["click", "1,1", "-o", "-"], "name a file"),
        (["click", "e3"], "ROLE:NAME"),
        (["drag", "1,1"], "path"),
        (["key", "ctrl+secret"], "chord"),
        (["type", "my", "secret"], "quotes"),
        (["type", os.fsdecode(b"secret\xff")], "UTF-8"),
        (["type", "--file", "absent"], "absent"),
        (["batch", "-"], "not a batch"),
        (["wait-for"], "one condition"),
    ],
)
def test_bad_usage_names_the_mistake_and_sends_nothing(cli, app, words, said):
    output = cli(*words, "-w", app.id, code=BAD_USAGE, input='[{"typeText": {"text": secret}}]')
    assert said in output
    assert "secret" not in output
    assert app.events() == []


def test_wait_for_tells_its_three_answers_apart(cli, app):
    lease = field(cli("observe", "-w", app.id), "observation")
    cli("wait-for", "-w", app.id, "--change-since", lease, "--timeout", 0, code=REFUSED)
    app.paint((0, 0, 200, 200), 0)
    cli("wait-for", "-w", app.id, "--change-since", lease)
    cli("wait-for", "-w", app.id, "--quiet", 0.05)
    cli("wait-for", "-w", app.id, "--element", "button:", "--timeout", 0, code=UNKNOWN)


class TestElements:
    @pytest.fixture(scope="class")
    def probe(self, desktop, server):
        with apps.Probe(desktop, "gtk3") as probe:
            yield probe

    def test_an_id_from_the_tree_text_is_a_target_and_the_diff_shows_the_effect(self, cli, probe):
        seen = cli("observe", "-w", probe.id, "--tree")
        checkbox = re.search(r'(e\d+)\W+checkbox "Agree"', seen)[1]
        after = cli("click", checkbox, "--observation", field(seen, "observation"), "--diff")
        assert re.search(r"^~.*Agree.*checked", after, re.MULTILINE)
        cli("wait-for", "-w", probe.id, "--element", "checkbox:Agree", "--state", "checked")

    def test_marks_are_drawn_on_the_image(self, cli, server, probe):
        cli("observe", "-w", probe.id, "-o", "bare.png")
        cli("observe", "-w", probe.id, "-o", "marked.png", "--marks")
        bare, marked = (
            {colour for _, colour in PIL.Image.open(server.folder / name).getcolors(1 << 24)}
            for name in ("bare.png", "marked.png")
        )
        assert marked - bare

    def test_each_element_command_has_its_effect(self, cli, probe):
        def step(*words, kind="change", **details):
            probe.clear()
            cli(*words, "-w", probe.id)
            probe.wait_for(kind, **details)

        step("set-value", "slider:Volume", 20, name="Volume", value=20)
        step("increment", "slider:", name="Volume", value=25)
        step("decrement", "slider:", name="Volume", value=20)
        step("set-value", "textbox:Name", "abcd", name="Name", value="abcd")
        cli("select-text", "textbox:Name", "--start", 1, "--end", 3, "-w", probe.id)
        step("insert-text", "textbox:Name", "X", name="Name", value="aXd")
        step("perform", "button:OK", "click", kind="press", name="OK")
        step("menu", "File", "Open", kind="menu", name="Open")
        cli("context-menu", "button:Context", "-w", probe.id)
        step("click", "menuitem:Copy", kind="menu", name="Copy")

    def test_a_result_follows_a_dialog_in_and_out_unless_told_not_to(self, cli, probe):
        assert 'button "Close"' in cli("click", "button:Ask", "-w", probe.id, "--brief")
        back = cli("click", '{"name": "Close", "index": 0}', "--title", "Question")
        assert field(back, "window").startswith(str(probe.id))
        seen = cli("observe", "-w", probe.id, "--find", "button:Ask")
        ask, lease = field(seen, "found").split()[0], field(seen, "observation")
        stayed = cli("click", ask, "--observation", lease, "--no-follow")
        assert "blocked by: " in stayed
        assert "Question" in cli("wait-for", "--title", "Question", "--appears")
        cli("click", "button:Close", "--title", "Question")

    def test_a_name_that_fits_several_elements_lists_them(self, cli, probe):
        probe.clear()
        assert 'button "OK"' in cli("click", "button:", "-w", probe.id, code=REFUSED)
        assert probe.events("press") == []


class TestVerify:
    def test_a_receipt_vouches_for_its_own_image_only(self, cli, app):
        cli("observe", "-w", app.id, "-o", "before.png", "--receipt", "before.json")
        app.paint((0, 0, 9, 9), 0)
        acted = cli("click", "99,99", "-w", app.id, "-o", "after.png", "--json")
        cli("verify", "before.json", "--image", "before.png")
        cli("verify", "before.json", "--image", "after.png", code=FAILED)
        cli("verify", "-", "--image", "after.png", input=acted)
        cli("verify", "-", "--image", "before.png", input=acted, code=FAILED)

    def test_an_altered_answer_fails(self, cli, app):
        acted = cli("click", "5,5", "-w", app.id, "--json")
        stated = json.loads(cli("verify", "-", "--json", input=acted))
        assert stated["actions"][0]["action"]["click"]["point"] == {"x": 5, "y": 5}
        altered = acted.replace("OUTCOME_COMPLETED", "OUTCOME_REFUSED")
        assert "outcome" in cli("verify", "-", input=altered, code=FAILED)
        genuine = json.loads(acted)["result"]["observation"]
        both = json.dumps(json.loads(altered) | {"observation": genuine})
        for bad in ("", "{}", acted[:-20], both):
            assert "one receipt" in cli("verify", "-", input=bad, code=FAILED)

    def test_a_public_key_is_all_that_is_needed(self, cli, desktop, server, client, app):
        cli("click", "5,5", "-w", app.id, "--receipt", "click.json")
        (server.folder / "ours.pem").write_text(client.call("GetDesktop").public_keys[0].pem)
        private = server.folder / "private.pem"
        desktop.run("openssl", "genpkey", "-algorithm", "ed25519", "-out", private)
        (server.folder / "other.pem").write_text(
            desktop.run("openssl", "pkey", "-pubout", "-in", private)
        )
        verify = ["verify", "click.json", "--state-dir", "absent"]
        assert "completed" in cli(*verify, "--key", "ours.pem")
        assert "unknown key" in cli(*verify, "--key", "other.pem", code=FAILED)
        assert "--key" in cli(*verify, code=FAILED)

    def test_the_journal_passes_until_an_image_in_it_is_altered(self, cli, server, app):
        before = json.loads(cli("verify", "--journal", "--json"))["actions"]
        cli("click", "5,5", "-w", app.id)
        assert json.loads(cli("verify", "--journal", "--json"))["actions"] == before + 1
        file = next(path for path in (server.state_dir / "content").rglob("*") if path.is_file())
        content = file.read_bytes()
        file.write_bytes(content + b"!")
        cli("verify", "--journal", code=FAILED)
        file.write_bytes(content)
