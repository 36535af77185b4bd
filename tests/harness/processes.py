"""Running, finding and ending a test's processes. Each that is ended leads its own group."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

from harness.waiting import PATIENCE


def check(*command, timeout=4 * PATIENCE, **options):
    """Runs a program to a successful end, and returns its output."""
    ended = subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)
    assert ended.returncode == 0, ended.stdout[-4000:] + ended.stderr[-4000:]
    return ended.stdout


def memory_mb(pid, kind="Pss"):
    words = Path(f"/proc/{pid}/smaps_rollup").read_text().split()
    return int(words[words.index(f"{kind}:") + 1]) * 1024 / 1e6


def cpu_seconds(pids):
    fields = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def group_members(group):
    """The live processes of a group, as {pid: program name}."""
    members = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, _, its_group = (folder / "stat").read_bytes().rpartition(b")")[2].split()[:3]
            if int(its_group) == group and state != b"Z":
                program = (folder / "cmdline").read_bytes().partition(b"\0")[0]
                members[int(folder.name)] = Path(os.fsdecode(program)).name
    return members


def signal_group(process, number):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, number)


def end_group(process, grace=0):
    """Gives the leader `grace` seconds to stop by itself, then kills what is left."""
    if grace:
        process.terminate()
        signal_group(process, signal.SIGCONT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(grace)
    signal_group(process, signal.SIGKILL)
    process.wait()
