"""What must be true after any faults. Each function yields a line for each violation."""

import collections

from Xlib.ext import shape

from faults.callers import FIRST_CHARACTER
from harness import pb


def deliveries(requests, apps):
    """Judges each answer by what the apps recorded."""
    presses, characters = collections.Counter(), collections.Counter()
    for app in apps:
        presses.update((app.id, (x, y)) for x, y, _ in app.clicks())
        characters.update((app.id, character) for character in app.text())
    leases = collections.Counter()
    for request in requests:
        result = request.answers[0]
        pressed = presses.pop((request.window, request.point), 0)
        typed = characters.pop((request.window, request.character), 0)
        leases[request.lease] += pressed > 0
        received = all(
            step.evidence >= pb.EVIDENCE_RECEIVED for step in result.steps if step.evidence
        )
        if pressed > 1 or typed > 1:
            yield f"{request.id} arrived twice"
        if result.outcome == pb.OUTCOME_REFUSED and pressed + typed:
            yield f"{request.id} was refused, but arrived"
        if result.outcome == pb.OUTCOME_COMPLETED and not pressed:
            yield f"{request.id} completed, but its click did not arrive"
        if (
            result.outcome == pb.OUTCOME_COMPLETED
            and received
            and typed != (request.kind == "text")
        ):
            yield f"{request.id} was received, but its text did not arrive"
    yield from (f"the lease {lease} was used twice" for lease, uses in leases.items() if uses > 1)
    yield from (f"window {window} got a stray click at {point}" for window, point in presses)
    for window, character in characters:
        yield f"window {window} got the text of r{ord(character) - FIRST_CHARACTER}"


def approvals(callers, apps):
    pressed = {(app.id, (x, y)) for app in apps for x, y, _ in app.clicks()}
    for request in (each for each in callers.requests if each.asks_first):
        named = {one.id for one in request.answers[0].approvals if one.state == pb.ASK_STATE_YES}
        if len(callers.asked[request.id]) > 1:
            yield f"{request.id} asked twice"
        if named - callers.agreed[request.id]:
            yield f"{request.id} names a yes that nobody gave"
        if (request.window, request.point) in pressed and not named:
            yield f"{request.id} arrived without a yes in its receipt"


def replays(requests, server):
    clients = {name: server.client(name) for name in {request.caller for request in requests}}
    for request in requests:
        stored = clients[request.caller].stub.GetAction(
            pb.GetActionRequest(request_id=request.id), metadata=clients[request.caller].metadata
        )
        if any(answer != stored.result for answer in request.answers):
            yield f"{request.id} has had two different answers"
    if (audit := server.cli("verify", "--journal")).returncode != 0:
        yield f"the journal does not verify: {audit.stdout}{audit.stderr}"


def holds(apps):
    for app in apps:
        last = {getattr(event, "keycode", "button"): event.kind for event in app.events(*PRESSING)}
        for what, kind in last.items():
            if kind.endswith("press"):
                yield f"window {app.id} still has {what} down"


PRESSING = ("button_press", "button_release", "key_press", "key_release")


def traces(desktop):
    """What the input service may change at the X server, and must put back."""
    root = desktop.x.screen().root
    frames = root.query_tree().children
    return {
        "keymap": desktop.run("xkbcomp", desktop.display, "-"),
        "devices": [device.name for device in desktop.x.xinput_query_device(0).devices],
        "input holes": sum(
            len(frame.shape_get_rectangles(shape.SK.Input).rectangles) > 1 for frame in frames
        ),
        "real buttons and modifiers": root.query_pointer().mask,
        "real keys": list(desktop.x.query_keymap()),
    }
