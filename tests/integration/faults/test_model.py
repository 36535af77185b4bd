"""Spin checks every interleaving of the protocol's model, and finds each safeguard needed."""

import re
import shutil
import subprocess

import pytest

from harness import ROOT


def violations(folder, *switches):
    shutil.copy(ROOT / "tests/faults/act.pml", folder)
    for command in (
        ["spin", *(f"-D{switch}" for switch in switches), "-a", "act.pml"],
        ["cc", "-w", "-DSAFETY", "-o", "pan", "pan.c"],
    ):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    report = subprocess.run(["./pan", "-n"], cwd=folder, capture_output=True, text=True).stdout
    found = re.findall(r"^pan:\d+: (.*)", report, re.MULTILINE)
    assert found or ("errors: 0" in report and "max search depth too small" not in report), report
    return found


def test_the_protocol_keeps_its_promises_under_any_three_faults(tmp_path):
    assert violations(tmp_path) == []


@pytest.mark.parametrize(
    "removed", ["VOLATILE_SPEND", "NO_FENCE", "NO_NONCE", "UNSTORED_REFUSAL", "NO_RECOVERY"]
)
def test_each_safeguard_is_needed(tmp_path, removed):
    [violation] = violations(tmp_path, removed)
    assert violation.startswith("assertion violated")
