"""Spin checks every interleaving of the protocol's model, and finds each safeguard needed."""

import re
import shutil
import subprocess

import pytest

from harness import ROOT

SAFEGUARDS = {
    "act.pml": "VOLATILE_SPEND NO_FENCE NO_NONCE UNSTORED_REFUSAL NO_RECOVERY",
    "approval.pml": (
        "HOLDS_TURN ASKS_AGAIN NO_SECOND_LOOK ANSWER_BY_PLACE RESUMES_ASK VOLATILE_SPEND"
    ),
}


def violations(folder, model, *switches):
    shutil.copy(ROOT / "tests/faults" / model, folder)
    for command in (
        ["spin", *(f"-D{switch}" for switch in switches), "-a", model],
        ["cc", "-w", "-DSAFETY", "-o", "pan", "pan.c"],
    ):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    report = subprocess.run(["./pan", "-n"], cwd=folder, capture_output=True, text=True).stdout
    found = re.findall(r"^pan:\d+: (.*)", report, re.MULTILINE)
    assert found or ("errors: 0" in report and "max search depth too small" not in report), report
    return found


@pytest.mark.parametrize("model", SAFEGUARDS)
def test_the_protocol_keeps_its_promises_under_any_faults(tmp_path, model):
    assert violations(tmp_path, model) == []


@pytest.mark.parametrize(
    ("model", "removed"),
    [(model, one) for model, each in SAFEGUARDS.items() for one in each.split()],
)
def test_each_safeguard_is_needed(tmp_path, model, removed):
    [violation] = violations(tmp_path, model, removed)
    assert violation.startswith("assertion violated")
