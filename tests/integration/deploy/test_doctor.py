"""`backseat doctor` names what is missing, and how to get it."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import grpc

from harness import BIN, Desktop, Server, apps, pb
from harness.paths import SANITIZER_OPTIONS
from harness.waiting import PATIENCE


def doctor(env, *flags):
    """The exit code, and "health: message" for all that concerns each subject."""
    command = [BIN / "backseat", "doctor", "--json", *flags]
    env = env | SANITIZER_OPTIONS
    ended = subprocess.run(command, env=env, capture_output=True, timeout=PATIENCE)
    findings = {}
    for each in json.loads(ended.stdout)["findings"]:
        said = findings.get(each["subject"], "")
        findings[each["subject"]] = f"{said}{each['health']}: {each['message']}\n"
    return ended.returncode, findings


def test_it_says_which_apps_have_a_tree(desktop, server, app):
    with apps.Probe(desktop, "gtk3") as probe:
        code, findings = doctor(desktop.env, "--socket", server.socket)
    assert code == 0
    about_apps = findings.pop("app").splitlines()
    assert all(said.startswith("ok") for said in findings.values()), findings
    assert any(s.startswith("ok") and f"pid {probe.process.pid})" in s for s in about_apps)
    assert any(f"pid {app.pid}): tree unavailable: " in said for said in about_apps)


def test_a_missing_extension_is_a_problem():
    with Desktop(None, x_flags=["-extension", "XTEST"]) as desktop:
        code, findings = doctor(desktop.env)
    assert code == 1
    assert findings["extensions"].startswith("problem: the X server lacks XTEST;")
    assert "openbox" in findings["window manager"]
    assert "backseat serve" in findings["socket"]


def test_a_missing_program_comes_with_its_package(tmp_path):
    code, findings = doctor({"HOME": str(tmp_path), "PATH": str(tmp_path)})
    assert code == 1
    assert (
        "problem: Xvfb is not on the PATH; on Debian: apt-get install xvfb" in findings["program"]
    )
    assert list(tmp_path.iterdir()) == []


def test_a_bad_display_bus_socket_and_state_directory_are_all_named(desktop, tmp_path):
    broken = {"DISPLAY": "not a display", "DBUS_SESSION_BUS_ADDRESS": f"unix:path={tmp_path}/none"}
    flags = ["--state-dir", "/dev/null/state", "--socket", tmp_path / ("x" * 200)]
    code, findings = doctor(desktop.env | broken, *flags)
    assert code == 1
    assert "DBUS_SESSION_BUS_ADDRESS" in findings["session bus"]
    for subject in ("display", "socket", "state directory"):
        assert findings[subject].startswith("problem")


def test_it_examines_the_private_desktop_that_the_services_are_on(desktop):
    with Server(desktop, "--headless") as server:
        private = server.cli("run", "--", "printenv", "DISPLAY").stdout
        code, findings = doctor(desktop.env, "--state-dir", server.state_dir)
    assert code == 0
    assert findings["display"] == f"ok: {private}"
    assert findings["accessibility"].startswith("ok")


def test_on_a_mac_it_looks_at_no_window_and_names_the_missing_permission(desktop, tmp_path):
    replies = {
        "Check": b"\x08\x01",  # SERVING
        "ListWindows": pb.ListWindowsResponse(windows=[{"id": 1, "pid": 2}]).SerializeToString(),
        "GetDesktop": pb.GetDesktopResponse(platform="macos").SerializeToString(),
    }
    called = []

    class Mac(grpc.GenericRpcHandler):
        def service(self, details):
            called.append(name := details.method.rpartition("/")[2])
            return grpc.unary_unary_rpc_method_handler(lambda *_: replies[name])

    mac = grpc.server(ThreadPoolExecutor(1), [Mac()])
    mac.add_insecure_port(f"unix:{tmp_path}/mac")
    mac.start()
    try:
        code, findings = doctor(desktop.env, "--socket", tmp_path / "mac")
    finally:
        mac.stop(None).wait()
    assert (code, set(called)) == (1, set(replies))
    assert "problem: run deploy/macos/setup" in findings["permission"]
