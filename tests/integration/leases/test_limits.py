"""Each limit on a request, at its edge and far beyond, with memory and time capped."""

import resource

import grpc
import pytest

from harness import actions as do
from harness import assert_completed, assert_refused, pb, rpc_error
from harness.actions import duration
from harness.paths import SANITIZER_OPTIONS

WINDOW = {"window": {"title": "Plain"}}


@pytest.fixture(scope="module", autouse=True)
def capped(server):
    """A service that passed its cap would die, and be replaced."""
    pids = server.pids()
    # A sanitizer maps terabytes.
    for pid in () if SANITIZER_OPTIONS else pids.values():
        resource.prlimit(pid, resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.prlimit(pid, resource.RLIMIT_CPU, (60, 60))
    yield
    assert server.pids() == pids


def act(*batch, **fields):
    """Under a lease that nobody has, so a request within the limits is refused at once."""
    return "Act", {"observation_id": "none", "actions": batch} | fields


def observe(**fields):
    return "Observe", WINDOW | {"mode": pb.OBSERVE_MODE_PIXELS} | fields


# The limit, a value far beyond it, and the call for a value.
LIMITS = {
    "batch": (256, 200_000, lambda n: act(*[do.click(1, 1)] * n)),
    "waits": (300, 10**11, lambda n: act(do.wait(n))),
    "text": (100_000, 3_000_000, lambda n: act(do.type_text("😀" * n))),
    "value": (100_000, 3_000_000, lambda n: act(do.set_value("e1", "😀" * n))),
    "paste": (1_000_000, 3_000_000, lambda n: act(do.paste("😀" * n))),
    "drag": (10_000, 200_000, lambda n: act(do.drag(*[(1, 1)] * n))),
    "clicks": (100, 2**32 - 1, lambda n: act(do.click(1, 1, count=n))),
    "notches": (1000, 2**31 - 1, lambda n: act(do.scroll(1, 1, dy=-n))),
    "coordinate": (1_000_000, 1e308, lambda n: act(do.click(n, 1))),
    "origin": (32_000, 1e308, lambda n: act(do.move_window(-n, n))),
    "size": (16_384, 2**31, lambda n: act(do.resize_window(n, n))),
    "menu path": (16, 200_000, lambda n: act(do.select_menu(*["a"] * n))),
    "menu name": (4096, 10**7, lambda n: act(do.select_menu("a" * n))),
    "request id": (256, 10**7, lambda n: act(do.click(1, 1), request_id="a" * n)),
    "settling": (60, 10**11, lambda n: act(do.click(1, 1), refresh={"max_wait": duration(n)})),
    "lease": (3600, 10**11, lambda n: observe(lease_ttl=duration(n))),
    "canvas": (8192, 2**32 - 1, lambda n: observe(image={"canvas": {"width": n, "height": 16}})),
    "selector": (4096, 10**7, lambda n: ("ListWindows", {"filter": {"title": "a" * n}})),
    "idle": (86_400, 10**11, lambda n: ("OpenSession", {"idle_timeout": duration(n)})),
    "waiting": (
        300,
        10**11,
        lambda n: (
            "WaitFor",
            WINDOW | {"condition": {"window_quiet": duration(0.01)}, "timeout": duration(n)},
        ),
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_the_limit_is_taken_and_more_is_refused(client, app, name):
    limit, far, make = LIMITS[name]
    method, fields = make(limit)
    reply = client.call(method, **fields)
    if method == "Act":
        assert_refused(reply.result, pb.REASON_LEASE_UNKNOWN)
    for beyond in (limit + 1, far):
        error = rpc_error(client.call, method, **make(beyond)[1])
        assert error.code() == grpc.StatusCode.INVALID_ARGUMENT
        assert len(error.details()) < 300
    assert app.events() == []


def test_a_request_over_16_mib_is_turned_away_and_the_next_is_served(client, app):
    seen = client.observe(app)
    error = rpc_error(client.act, seen, do.type_text("a" * (64 << 20)))
    assert error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert_completed(client.act(seen, do.type_text("a")))
    assert app.text() == "a"


@pytest.mark.parametrize("length", [10_000, pytest.param(100_000, marks=pytest.mark.long)])
def test_a_text_up_to_the_longest_arrives_whole(client, app, length):
    text = ("The quick brown fox, 0123456789. " * 3100)[:length]
    assert_completed(client.act(client.observe(app), do.type_text(text)))
    assert app.text() == text
