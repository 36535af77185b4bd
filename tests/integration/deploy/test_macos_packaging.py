"""The scripts in deploy/macos, against stand-ins for codesign and launchctl that keep a log."""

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
}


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
        subprocess.run(command, env=env, cwd=self.home, check=True)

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
