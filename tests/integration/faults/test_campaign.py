"""The fault campaign."""

import pytest

from faults import campaign
from harness.wayland import EACH_COMPOSITOR


def test_every_fault_at_every_phase_breaks_no_promise():
    asks = "ASK_STATE_YES", "ASK_STATE_NO"
    report = campaign.run(seed=1, actions=300, plan=[None] * 60, asks=asks)
    assert report.violations == []
    assert {"OUTCOME_COMPLETED", "OUTCOME_REFUSED", "OUTCOME_UNKNOWN"} <= set(report.outcomes)
    assert set(asks) <= set(report.approvals)


@pytest.mark.parametrize("compositor", EACH_COMPOSITOR)
def test_no_promise_is_broken_behind_wayland_proxies(compositor):
    report = campaign.run(seed=3, actions=60, plan=[None] * 20, compositor=compositor)
    assert report.violations == []
    assert {"OUTCOME_COMPLETED", "OUTCOME_REFUSED"} <= set(report.outcomes)


def test_it_fails_when_a_spend_does_not_reach_the_disk():
    plan = [("kill", "coordinator", "settle")] * 2
    report = campaign.run(seed=1, actions=10, plan=plan, durable=False)
    assert any("was refused, but arrived" in violation for violation in report.violations)


@pytest.mark.long
def test_ten_thousand_actions_under_a_thousand_faults():
    assert campaign.run(seed=2, actions=10_000, plan=[None] * 1000).violations == []
