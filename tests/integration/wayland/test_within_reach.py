"""Which apps are within reach on Wayland, how they get there, and what is refused."""

import socket
import sys

import grpc
import pytest

from harness import (
    Server,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    rpc_error,
    wait_until,
)
from harness.streams import Frames
from harness.wayland import WaylandPad, WaylandPerson

pytestmark = pytest.mark.unguarded


@pytest.fixture(scope="module")
def server(desktop):
    with Server(desktop, "--allow-launch", "mousepad") as server:
        yield server


def names_out_of_reach(client):
    return {app.app for app in client.call("ListWindows").out_of_reach}


def test_the_desktop_says_what_it_lacks_and_refuses_that(desktop, client):
    facts = client.call("GetDesktop")
    assert facts.platform == "wayland"
    assert [(d.bounds.width, d.bounds.height, d.main) for d in facts.displays] == [
        (*desktop.size, True)
    ]
    assert set(pb.Capability.values()[1:]) - set(facts.capabilities) == {
        pb.CAPABILITY_DISPLAYS,
        pb.CAPABILITY_FOREGROUND_INPUT,
        pb.CAPABILITY_BORROWED_INPUT,
        pb.CAPABILITY_WINDOW_PLACES,
        pb.CAPABILITY_DESKTOP_CLIPBOARD,
    }
    assert rpc_error(client.call, "Observe", display={}).reason == "DISPLAY_UNAVAILABLE"
    assert rpc_error(Frames, client, display={}).reason == "DISPLAY_UNAVAILABLE"
    with WaylandPad(desktop) as app:
        for step, delivery in (
            (actions.click(9, 9), pb.DELIVERY_FOREGROUND),
            (actions.move_window(50, 50), pb.DELIVERY_BACKGROUND),
            (actions.minimize_window(), pb.DELIVERY_BACKGROUND),
        ):
            refusal = client.act(client.observe(app), step, delivery=delivery)
            assert "Wayland" in assert_refused(refusal, pb.REASON_ACTION_UNAVAILABLE).message
        assert_completed(
            client.act(client.observe(app), actions.click(5, 6), delivery=pb.DELIVERY_AUTO)
        )
        assert app.clicks() == [(5, 6, 1)]


def test_xwayland_alone_is_enough_to_tell_the_session(desktop, server):
    env = {"WAYLAND_DISPLAY": ""}
    with Server(desktop, env=env, start=False) as other:
        if desktop.env["WAYLAND_DISPLAY"] == "wayland-0":
            other.start()
            assert other.client().call("GetDesktop").platform == "wayland"
        else:
            with pytest.raises(AssertionError, match="check WAYLAND_DISPLAY"):
                other.start()


def test_a_session_without_xwayland_has_its_native_windows(desktop, server):
    with WaylandPad(desktop) as app, Server(desktop, env={"DISPLAY": ""}) as other:
        client = other.client()
        assert_completed(client.act(client.observe(app), actions.type_text("é")))
        assert app.text() == "é"


def test_an_app_without_the_proxy_is_named_with_its_cure(desktop, server, client):
    stray = desktop.spawn(["mousepad"])
    wait_until(lambda: "mousepad" in names_out_of_reach(client), "the app to be noticed")
    assert client.windows() == []
    for command in ("windows", "doctor"):
        said = server.cli(command).stdout
        assert f'"mousepad" (pid {stray.pid})' in said
        assert "backseat run" in said
    error = rpc_error(client.observe, {"app": "mousepad"})
    assert (error.code(), "out of reach" in error.details()) == (grpc.StatusCode.NOT_FOUND, True)

    wait_until(lambda: "org.xfce.mousepad" in desktop.run("busctl", "--user", "list"), "its name")
    assert f"handed over to a copy that was already running (pid {stray.pid})" in (
        server.cli("run", "--", "mousepad").stderr
    )
    launch = client.act_without_lease(actions.launch_app("mousepad"))
    assert (launch.outcome, "handed over" in launch.message) == (pb.OUTCOME_PARTIAL, True)
    desktop.end(stray)
    wait_until(lambda: "mousepad" not in names_out_of_reach(client), "the app to go")


def test_a_launch_in_the_background_stays_hidden_until_it_is_asked_for(desktop, client):
    with WaylandPerson(desktop) as person:
        with person.working():
            first = assert_completed(client.act_without_lease(actions.launch_app("mousepad")))
            window = first.steps[0].app.windows[0]
            assert window.withheld
            # The app may show its window before it can tell of its text field.
            client.wait_for(window, element_appears={"role": "textbox"})
            typed = assert_completed(
                client.act(client.observe(window), actions.type_text("unseen"))
            )
            assert typed.steps[0].evidence == pb.EVIDENCE_VERIFIED
        person.assert_undisturbed()

        shown = client.act(
            client.observe(window), actions.focus_window(), delivery=pb.DELIVERY_FOREGROUND
        )
        assert assert_completed(shown).steps[0].evidence == pb.EVIDENCE_VERIFIED
        assert not shown.steps[0].window.withheld
        desktop.type(" and seen")
        assert client.wait_for(window, text_appears="unseen and seen").answer == pb.WAIT_ANSWER_MET
        assert_completed(client.act_without_lease(actions.quit_app(window, force=True)))


def test_a_window_can_be_resized_and_closed_and_its_proxy_then_ends(desktop, client):
    wait_until(lambda: not desktop.proxies(), "earlier proxies to end")
    with WaylandPad(desktop) as app, WaylandPerson(desktop) as person:
        (proxy,) = desktop.proxies()
        resized = assert_completed(client.act(client.observe(app), actions.resize_window(500, 300)))
        assert resized.steps[0].evidence == pb.EVIDENCE_VERIFIED
        after = assert_completed(client.act(client.observe(app), actions.click(490, 9))).observation
        assert (after.image.width, after.image.height) == (500, 300)
        assert_completed(client.act(after, actions.close_window()))
        wait_until(lambda: not desktop.proxies(), "the proxy to end")
        assert not list(desktop.socket.parent.glob(f"*-{proxy}"))
        person.assert_undisturbed()


def test_a_proxy_speaks_to_no_other_program_than_its_two_services(desktop, server):
    with WaylandPad(desktop) as app:
        for role in ("pixels", "events"):
            with socket.socket(socket.AF_UNIX) as other:
                other.settimeout(20)
                other.connect(f"{desktop.socket}-backseat/{app.proxy}.{role}")
                assert other.recv(1) == b""


def test_a_denied_app_is_denied_by_its_x11_name_too(desktop, server):
    policy = desktop.folder / "policy.toml"
    policy.write_text(
        'version = 1\n[callers.agent]\nscopes = ["observe", "act"]\ndeny_apps = ["Characters"]\n'
    )
    command = [sys.executable, "-c", NAMED_APP]
    with (
        apps.App(desktop, command, "Denied") as app,
        Server(desktop, "--policy", policy) as limited,
    ):
        assert limited.client("agent").windows() == []
        assert rpc_error(limited.client("agent").observe, app).reason == "POLICY_DENIED"


NAMED_APP = """
from gi.repository import GLib
GLib.set_prgname("org.gnome.Characters")
import gi; gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
Gtk.Window(title="Denied").show_all(); Gtk.main()
"""


def test_always_makes_an_icon_start_its_app_within_reach_and_is_undone(desktop, server, client):
    own = desktop.home / ".local/share/applications/org.xfce.mousepad.desktop"
    assert server.cli("always", "Mousepad").returncode == 0
    assert server.cli("always").stdout == "org.xfce.mousepad\n"
    note = desktop.home / "two words.txt"
    note.write_text("text")
    starter = desktop.spawn(["gio", "launch", own, note])
    wait_until(lambda: client.windows({"title": note.name}), "the app to be within reach")
    desktop.end(starter)

    assert server.cli("always", "--undo", "mousepad").returncode == 0
    assert not own.exists()
    refused = server.cli("always", "no such app")
    assert (refused.returncode, "no app is called" in refused.stderr) == (2, True)
