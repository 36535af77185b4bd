"""The scripts in deploy/macos, against stand-ins for a Mac's tools that keep a log."""

import os
import plistlib
import subprocess
import sys

import pytest

from harness import ROOT

SERVICES = ("capture", "input", "coordinator")
REQUIREMENT = 'cdhash H"c0ffee"'
STAND_INS = {
    "codesign": f"[ \"$1\" != --display ] || echo '# designated => {REQUIREMENT}'",
    "launchctl": """case $1 in
        bootstrap) touch "$HOME/$(basename "$3" .plist)" ;;
        bootout) rm "$HOME/${2##*/}" ;;
        print) test -e "$HOME/${2##*/}" ;;
    esac""",
    # A stand-in for a program or a library is its own list of load commands.
    "otool": 'cat "$2"',
    "install_name_tool": "",
    "pkill": "",
    "tccutil": 'rm -f "$HOME/dead-$2"',
    # A grant is a file. The person gives it once its pane is open, unless a dead one is in the way.
    "open": """case $* in
        *Privacy_*) name=${1##*_}
          [ -e "$HOME/away" -o -e "$HOME/dead-$name" ] || touch "$HOME/$name" ;;
        *Input.app*) [ -e "$HOME/Accessibility" ] && echo granted >"$4" || echo missing >"$4" ;;
        *) [ -e "$HOME/ScreenCapture" ] && echo granted >"$4" || echo missing >"$4" ;;
    esac""",
}


def loads(*names, kind="LC_LOAD_DYLIB name"):
    command, field = kind.split()
    return "".join(f"\n cmd {command}\n cmdsize 56\n {field} {name} (offset 24)" for name in names)


class Mac:
    def __init__(self, home):
        self.home, self.built = home, home / "bin"
        self.built.mkdir()
        for name in (
            "backseat",
            "backseat-console",
            "backseat-mirror",
            "backseat-video",
            *(f"backseat-{service}" for service in SERVICES),
        ):
            (self.built / name).write_text(name)
        for name, body in STAND_INS.items():
            (home / name).write_text(f'#!/bin/sh\necho "$*" >>"$0.log"\n{body}\n')
            (home / name).chmod(0o755)

    def run(self, script, *words):
        env = {"HOME": str(self.home), "PATH": f"{self.home}:{os.defpath}"}
        command = [sys.executable, "-B", ROOT / "deploy/macos" / script, *words]
        return subprocess.check_output(command, env=env, cwd=self.home, text=True)

    def calls(self, tool, word):
        return [c for c in (self.home / f"{tool}.log").read_text().splitlines() if word in c]

    def info(self, service):
        path = self.built / f"Backseat {service.title()}.app/Contents/Info.plist"
        return plistlib.loads(path.read_bytes())


@pytest.fixture
def mac(tmp_path):
    mac = Mac(tmp_path)
    mac.run("bundles.py", mac.built)
    return mac


def test_each_service_is_signed_as_itself_and_knows_its_coordinator(mac):
    for service in SERVICES:
        assert mac.info(service)["CFBundleIdentifier"] == f"dev.backseat.{service}"
        assert mac.calls("codesign", f"--sign - --identifier dev.backseat.{service} --options")
    assert [s for s in SERVICES if "NSScreenCaptureUsageDescription" in mac.info(s)] == ["capture"]
    for service in ("capture", "input"):
        assert mac.info(service)["BackseatCoordinatorRequirement"] == REQUIREMENT


def test_only_what_has_changed_is_signed_again(mac):
    (mac.built / "backseat-input").write_text("rebuilt")
    mac.run("bundles.py", mac.built)
    assert [len(mac.calls("codesign", f"dev.backseat.{s}")) for s in SERVICES] == [1, 2, 1]
    mac.run("bundles.py", mac.built, "--identity", "Developer ID Application: Test")
    assert len(mac.calls("codesign", "--sign Developer ID Application: Test")) == 3


def test_agents_run_the_installed_bundles_and_can_be_removed(mac):
    agents = mac.home / "Library/LaunchAgents"
    mac.run("agents.py", "install", "--from", mac.built, "--socket", mac.home / "s")
    for service in SERVICES:
        agent = plistlib.loads((agents / f"dev.backseat.{service}.plist").read_bytes())
        with open(agent["ProgramArguments"][0]) as program:
            assert program.read() == f"backseat-{service}"
    assert (mac.home / "Applications/Backseat/backseat-mirror").exists()
    assert len(mac.calls("launchctl", f"bootstrap gui/{os.getuid()} ")) == 3
    mac.run("agents.py", "uninstall")
    assert mac.calls("launchctl", "bootout")[0].endswith("coordinator")
    assert not [*agents.iterdir(), *(mac.home / "Applications/Backseat").iterdir()]


def test_a_restart_goes_on_when_launchctl_says_that_a_stop_is_in_progress(mac):
    mac.run("agents.py", "install", "--from", mac.built, "--socket", mac.home / "s")
    with open(mac.home / "launchctl", "a") as script:
        script.write('status=$?\n[ "$1" != bootout ] || status=36\nexit $status\n')
    mac.run("agents.py", "restart")
    assert len(mac.calls("launchctl", "bootstrap")) == 6


def test_the_coordinators_agent_gets_the_policy_and_the_port(mac):
    install = ("agents.py", "install", "--from", mac.built, "--socket", mac.home / "s")
    for wrong in (["--policy", "none.toml"], ["--listen", ":7443"]):
        with pytest.raises(subprocess.CalledProcessError):
            mac.run(*install, *wrong)
    assert not (mac.home / "Library").exists()
    (mac.home / "policy.toml").touch()
    mac.run(*install, "--policy", "policy.toml", "--listen", ":7443", "--credentials", "bin")
    agent = mac.home / "Library/LaunchAgents/dev.backseat.coordinator.plist"
    assert plistlib.loads(agent.read_bytes())["ProgramArguments"][-3:] == [
        "--listen=[::]:7443",
        f"--policy={mac.home / 'policy.toml'}",
        f"--credentials={mac.built}",
    ]


def test_bundles_and_commands_carry_their_libraries_and_validate_them_where_a_team_signs(mac):
    brew = mac.home / "brew"
    brew.mkdir()
    (brew / "libgrpc.1.2.dylib").write_text(loads("@rpath/libgpr.dylib", "@loader_path/libz.dylib"))
    (brew / "libgrpc.1.dylib").symlink_to("libgrpc.1.2.dylib")
    (brew / "libgpr.dylib").write_text(loads("/usr/lib/libc++.1.dylib"))
    (brew / "libz.dylib").touch()
    for program in ("backseat", "backseat-input"):
        commands = loads(brew / "libgrpc.1.dylib") + loads(brew, kind="LC_RPATH path")
        (mac.built / program).write_text(commands)
    (mac.home / "codesign").write_text(
        (mac.home / "codesign").read_text()
        + 'for word; do case $word in *.plist) cat "$word" >"$HOME/entitled" ;; esac; done\n'
    )
    mac.run("bundles.py", mac.built)
    assert "disable-library-validation" in (mac.home / "entitled").read_text()
    mac.run("bundles.py", mac.built, "--identity", "Apple Development: Test")
    assert plistlib.loads((mac.home / "entitled").read_bytes()) == {}

    mac.run("first_run.py", "--from", mac.built)
    installed = mac.home / "Applications/Backseat"
    for folder in ("lib", "Backseat Input.app/Contents/Frameworks"):
        names = sorted(file.name for file in (installed / folder).iterdir())
        assert names == ["libgpr.dylib", "libgrpc.1.2.dylib", "libz.dylib"]
    for change in (
        f"{brew}/libgrpc.1.dylib @loader_path/../Frameworks/libgrpc.1.2.dylib",
        f"{brew}/libgrpc.1.dylib @loader_path/lib/libgrpc.1.2.dylib",
        "@rpath/libgpr.dylib @loader_path/libgpr.dylib",
    ):
        assert mac.calls("install_name_tool", f"-change {change}")
    assert mac.calls("codesign", "Frameworks/libgpr.dylib")


def test_the_first_run_opens_each_pane_cures_a_dead_grant_and_asks_only_once(mac):
    (mac.home / "dead-Accessibility").touch()
    for _ in range(2):
        assert "Ready" in mac.run("first_run.py", "--from", mac.built, "--wait", "0")
    panes = [call.rpartition("?")[2] for call in mac.calls("open", "Privacy_")]
    assert panes == ["Privacy_Accessibility", "Privacy_ScreenCapture"]
    assert len(mac.calls("open", "--permission ask")) == 2
    assert not mac.calls("open", str(mac.built))
    assert mac.calls("pkill", "backseat-capture")


def test_agents_run_again_even_if_nobody_gives_the_permission(mac):
    mac.run("agents.py", "install", "--from", mac.built, "--socket", mac.home / "s")
    (mac.home / "away").touch()
    with pytest.raises(subprocess.CalledProcessError):
        mac.run("first_run.py", "--from", mac.built, "--wait", "0")
    assert len(mac.calls("launchctl", "bootstrap")) == 6
