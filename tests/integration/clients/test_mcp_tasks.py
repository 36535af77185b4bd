"""Everyday tasks through MCP, and what they cost. Run it with -s to see the replies."""

import statistics

import pytest

from harness import Desktop
from harness.mcp_tasks import TASKS, run

pytestmark = pytest.mark.conda


@pytest.fixture(scope="module")
def desktop():
    with Desktop(size=(1400, 1000)) as desktop:
        yield desktop


@pytest.fixture(scope="module")
def costs():
    return {}


@pytest.mark.parametrize("function", [function for function, _ in TASKS], ids=lambda f: f.__name__)
def test_the_tasks_get_done(function, desktop, server, costs):
    costs[function] = run(function, desktop, server)


def test_all_tasks_together_take_few_calls_and_little_text(desktop, server, costs):
    for function, _ in TASKS:
        if function not in costs:
            costs[function] = run(function, desktop, server)
    replies = [reply for each in costs.values() for reply in each]
    looks, steps = (
        [len(text) for tool, text in replies if tool == kind] for kind in ("observe", "act")
    )
    count, total = sum(count for _, count in TASKS), sum(len(text) for _, text in replies)
    print(f"{count} tasks, {len(replies)} calls, {total} characters")
    print(f"the longest look: {max(looks)}; the median step: {statistics.median(steps)}")
    assert count >= 14
    assert len(replies) <= 70
    assert total <= 80_000
    assert max(looks) <= 8000
    assert statistics.median(steps) <= 600
