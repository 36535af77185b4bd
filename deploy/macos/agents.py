#!/usr/bin/python3
"""Runs Backseat's services as launchd agents, from login on. No command touches the state."""

from __future__ import annotations

import argparse
import os
import plistlib
import subprocess
import sys
import time
from pathlib import Path

from bundles import COORDINATOR, SERVICES, Service
from installed import INSTALLED, check_build, copy_build, remove_copy
from libraries import run

# Agents belong to the desktop's session; a daemon could reach no window.
DOMAIN = f"gui/{os.getuid()}"
AGENTS = Path.home() / "Library/LaunchAgents"
LOGS = Path.home() / "Library/Logs/Backseat"
LONGEST_SOCKET_PATH = 103
# As under `backseat serve`.
STOP_GRACE = 3
STOP_PATIENCE = 30


def absolute_setting(name: str) -> Path | None:
    path = Path(os.environ.get(name, ""))
    return path if path.is_absolute() else None


def default_paths() -> tuple[Path, Path]:
    """The state directory and the socket that the `backseat` command uses."""
    state_dir = (absolute_setting("XDG_STATE_HOME") or Path.home() / ".local/state") / "backseat"
    runtime = absolute_setting("XDG_RUNTIME_DIR")
    socket = (runtime / "backseat" if runtime else state_dir / "run") / "backseat.sock"
    return (
        Path(os.environ.get("BACKSEAT_STATE_DIR") or state_dir),
        Path(os.environ.get("BACKSEAT_SOCKET") or socket),
    )


def agent_file(service: Service) -> Path:
    return AGENTS / f"{service.identifier}.plist"


def describe(service: Service, state_dir: Path, socket: Path, more: list[str]) -> dict[str, object]:
    words: list[str | Path] = [INSTALLED / service.executable, "--state-dir", state_dir]
    if service is COORDINATOR:
        words += ["--socket", socket, "--stop-grace", str(STOP_GRACE), *more]
    return {
        "Label": service.identifier,
        "AssociatedBundleIdentifiers": [service.identifier],
        "ProgramArguments": list(map(str, words)),
        # Recordings need ffmpeg, and launchd's own PATH leaves Homebrew out.
        "EnvironmentVariables": {"PATH": "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin"},
        "KeepAlive": True,
        "ThrottleInterval": 2,
        # Or launchd may kill it five seconds into its stop.
        "ExitTimeOut": STOP_PATIENCE - 10,
        "LimitLoadToSessionType": "Aqua",
        # Or launchd slows its timers, which pace input.
        "ProcessType": "Interactive",
        "StandardErrorPath": str(LOGS / f"{service.name}.log"),
    }


def is_loaded(service: Service) -> bool:
    command = ["launchctl", "print", f"{DOMAIN}/{service.identifier}"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def stop() -> None:
    """The coordinator first, so that no call finds a service gone."""
    for service in filter(is_loaded, reversed(SERVICES)):
        # It may fail with "Operation now in progress" for a service that does stop.
        command = ["launchctl", "bootout", f"{DOMAIN}/{service.identifier}"]
        complaint = subprocess.run(command, capture_output=True, text=True, check=False).stderr
        deadline = time.monotonic() + STOP_PATIENCE
        while is_loaded(service):
            if time.monotonic() > deadline:
                sys.exit(f"{service.identifier} does not stop; see its log in {LOGS}\n{complaint}")
            time.sleep(0.1)


def start() -> None:
    for service in SERVICES:
        if not agent_file(service).exists():
            sys.exit(f"{agent_file(service)} is missing; run `{sys.argv[0]} install`")
        run("launchctl", "bootstrap", DOMAIN, agent_file(service))


def uninstall() -> None:
    stop()
    for service in SERVICES:
        agent_file(service).unlink(missing_ok=True)
    remove_copy()


def access_flags(policy: Path | None, listen: str | None, credentials: Path | None) -> list[str]:
    """For the coordinator, which launchd starts in another folder."""
    if (listen is None) != (credentials is None):
        sys.exit("--listen and --credentials go together; `backseat authorize` makes that folder")
    flags = []
    if listen is not None:
        host, _, port = listen.rpartition(":")
        if not port.isdecimal():
            sys.exit("--listen takes HOST:PORT, or :PORT for every interface")
        flags.append(f"--listen={host or '[::]'}:{port}")
    for name, path in (("--policy", policy), ("--credentials", credentials)):
        if path is not None:
            if not path.exists():
                sys.exit(f"{path} is missing; correct {name}")
            flags.append(f"{name}={path.absolute()}")
    return flags


def install(built: Path, state_dir: Path, socket: Path, more: list[str]) -> None:
    if len(bytes(socket)) > LONGEST_SOCKET_PATH:
        sys.exit(f"{socket} is over {LONGEST_SOCKET_PATH} bytes; give a shorter --socket")
    check_build(built)
    stop()
    for folder in (AGENTS, LOGS, socket.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    copy_build(built)
    for service in SERVICES:
        agent_file(service).write_bytes(plistlib.dumps(describe(service, state_dir, socket, more)))
    start()
    print(f"Serving on {socket}. Put {INSTALLED} on the PATH, and run `backseat doctor`.")


def main() -> None:
    state_dir, socket = default_paths()
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    installing = commands.add_parser("install", help=f"copy a build to {INSTALLED} and start it")
    built = Path(__file__).resolve().parents[2] / "build/bin"
    installing.add_argument("--from", dest="built", type=Path, default=built, metavar="FOLDER")
    installing.add_argument("--state-dir", type=Path, default=state_dir)
    installing.add_argument("--socket", type=Path, default=socket)
    installing.add_argument("--policy", type=Path, metavar="FILE", help="as for `backseat serve`")
    installing.add_argument("--listen", metavar="HOST:PORT", help="also serve TCP, with TLS")
    installing.add_argument("--credentials", type=Path, metavar="DIR", help="for --listen")
    commands.add_parser("restart", help="stop the agents, and start them again")
    commands.add_parser("uninstall", help="stop the agents, and remove them and their bundles")
    options = parser.parse_args()
    if options.command == "install":
        more = access_flags(options.policy, options.listen, options.credentials)
        install(options.built, options.state_dir.absolute(), options.socket.absolute(), more)
    elif options.command == "restart":
        stop()
        start()
    else:
        uninstall()


if __name__ == "__main__":
    main()
