"""A malformed request gets a status that names the field, sends nothing and spends nothing."""

import math

import grpc
import pytest

from harness import PlainApp, actions, assert_completed, pb, rpc_error
from harness.actions import click, drag, key, scroll, type_text

BAD_ACTIONS = {
    "actions[1].click.point.x is nan": click(math.nan, 1),
    "actions[1].click.point.y is inf": click(1, math.inf),
    "actions[1].click.point.x is -1": click(-1, 1),
    "actions[1].move.point.x is 1e+300": actions.move(1e300, 1),
    "actions[1].click has no target": pb.Action(click={"count": 1}),
    "actions[1].click.count": click(1, 1, count=2**32 - 1),
    "actions[1].click.button": click(1, 1, button=99),
    "actions[1].click.modifiers[1]": click(1, 1, modifiers=["ctrl", "hyperdrive"]),
    "actions[1].click.element_id": click(""),
    "actions[1].scroll.dy": scroll(1, 1, dy=-(2**31)),
    "actions[1].scroll has dx and dy both 0": scroll(1, 1),
    "actions[1].drag.path is too short": drag((1, 1)),
    "actions[1].drag.path[1].y": drag((1, 1), (1, math.nan)),
    "actions[1].drag.path has 10001": drag(*[(1, 1)] * 10_001),
    "actions[1].type_text.text is empty": type_text(""),
    "actions[1].type_text.text has 100001": type_text("é" * 100_001),
    "actions[1].type_text.text has a control": type_text("secret\0"),
    "actions[1].press_key.chord": key("ctrl+secret"),
    "actions[1].press_key.hold": key("a", hold=-1),
    "actions[1].key_down.key": actions.key_down(""),
    "actions[1].wait.duration": actions.wait(10**15),
    "actions[1].select_text.end": actions.select_text("e1", start=5, end=2),
    "actions[1].select_menu.path": actions.select_menu(),
    "actions[1] has no kind": pb.Action(),
}
BAD_ACTS = {
    "actions is empty": {"actions": []},
    "actions has 257": {"actions": [click(1, 1)] * 257},
    "actions[1].wait takes": {"actions": [actions.wait(200)] * 2},
    "observation_id is empty": {"observation_id": ""},
    "observation_id has 100000": {"observation_id": "x" * 100_000},
    "request_id has a control": {"request_id": "a\nb"},
    "delivery": {"delivery": 7},
    "refresh.mode": {"refresh": {"mode": 9}},
    "refresh.max_wait": {"refresh": {"max_wait": {"seconds": 61}}},
    "refresh.min_wait": {"refresh": {"min_wait": {"seconds": 2}, "max_wait": {"seconds": 1}}},
} | {field: {"actions": [click(1, 1), action]} for field, action in BAD_ACTIONS.items()}

WINDOW = {"window": {"title": "Plain"}}
BAD_CALLS = [
    ("Observe", "target", {}),
    ("Observe", "window selects nothing", {"window": {"id": 0}}),
    ("Observe", "window.pid", {"window": {"pid": -1}}),
    ("Observe", "mode", WINDOW | {"mode": 9}),
    ("Observe", "image.format", WINDOW | {"image": {"format": 9}}),
    ("Observe", "image.max_reply_bytes", WINDOW | {"image": {"max_reply_bytes": 10}}),
    ("Observe", "lease_ttl", WINDOW | {"lease_ttl": {"seconds": 3601}}),
    ("Observe", "lease_ttl", WINDOW | {"lease_ttl": {"nanos": -1}}),
    ("Observe", "zoom.region", {"zoom": {"observation_id": "x", "region": {"x": math.nan}}}),
    ("ListWindows", "filter.title", {"filter": {"title": "x" * 5000}}),
    ("GetAction", "key", {}),
    ("CancelAction", "request_id", {}),
    ("Release", "observation_id", {}),
    ("WaitFor", "condition", WINDOW),
    ("WaitFor", "timeout", WINDOW | {"condition": {"text_appears": "x"}, "timeout": {"nanos": -1}}),
]


@pytest.fixture(scope="module")
def app(desktop):
    with PlainApp(desktop) as app:
        yield app


@pytest.mark.parametrize("field", BAD_ACTS)
def test_a_bad_act_names_its_field_and_leaves_the_lease_and_the_id_free(client, app, field):
    good = {
        "observation_id": client.observe(app).id,
        "request_id": field,
        "actions": [click(7, 7)],
        "refresh": {"skip": True},
    }
    app.clear()
    error = rpc_error(client.call, "Act", **good | BAD_ACTS[field])
    assert error.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert error.details().startswith(field)
    assert "secret" not in error.details()
    assert app.events() == []
    assert_completed(client.call("Act", **good).result)
    assert app.clicks() == [(7, 7, 1)]


@pytest.mark.parametrize(("method", "field", "fields"), BAD_CALLS)
def test_any_other_bad_call_names_its_field(client, method, field, fields):
    error = rpc_error(client.call, method, **fields)
    assert error.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert error.details().startswith(field)


def test_the_largest_batch_and_path_arrive_and_their_reply_keeps_to_its_limit(client, app):
    app.clear()
    path = drag(*[(1 + n % 200, 1 + n // 200) for n in range(10_000)])
    seen = client.observe(app, image={"max_reply_bytes": 100_000})
    result = assert_completed(client.act(seen, path, *[type_text("a")] * 255))
    assert (len(result.steps), result.steps[0].sent_count) == (256, 10_000)
    assert app.text() == "a" * 255
    assert result.ByteSize() < 100_000
