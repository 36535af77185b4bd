"""The two services do nothing without a grant or their pass. The test plays the coordinator."""

import os
import queue
import time
from functools import partial

import grpc
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from harness import BIN, ipc, pb, rpc_error, wait_until
from harness.actions import click, wait
from harness.receipts import sha256
from harness.waiting import PATIENCE


def granted(grant):
    return [("backseat-grant-bin", grant)]


class Service:
    def __init__(self, desktop, name, stub):
        state_dir = desktop.folder / name
        (state_dir / "run").mkdir(parents=True)
        self.key = Ed25519PrivateKey.generate()
        pem = self.key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        (state_dir / "run/grant.pub").write_bytes(pem)
        desktop.spawn([BIN / f"backseat-{name}", "--state-dir", state_dir])
        self.socket = state_dir / f"run/{name}.sock"
        wait_until(self.socket.exists, f"backseat-{name}")
        channel = grpc.insecure_channel(f"unix:{self.socket}", [("grpc.enable_http_proxy", 0)])
        self.stub = stub(channel)
        self.nonce, self.fence = b"", 0
        hello = ipc.HelloRequest()
        greet = ipc.ControlServiceStub(channel).Hello
        greeting = greet(hello, metadata=granted(self.grant(hello)), wait_for_ready=True)
        self.nonce = greeting.boot_nonce
        self.passed = [("backseat-pass-bin", getattr(greeting, "pass"))]

    def grant(self, request, key=None, **changes):
        claims = {
            "id": os.urandom(16),
            "request_type": request.DESCRIPTOR.full_name,
            "request_sha256": sha256(request.SerializeToString()).encode(),
            "boot_nonce": self.nonce,
            "fence": self.fence,
            "deadline_nanos": time.monotonic_ns() + PATIENCE * 10**9,
        }
        encoded = ipc.GrantClaims(**claims | changes).SerializeToString()
        grant = ipc.Grant(claims=encoded, signature=(key or self.key).sign(encoded))
        return grant.SerializeToString()

    def raise_fence(self):
        self.fence += 1
        request = ipc.RaiseFenceRequest()
        self.stub.RaiseFence(request, metadata=granted(self.grant(request)))

    def start(self, batch, grant):
        """Sends a batch. Gives a function that waits for its report."""
        messages = queue.Queue()
        messages.put(ipc.DispatchRequest(batch=batch, grant=grant))
        call = self.stub.Dispatch(iter(messages.get, None), metadata=self.passed)

        def report():
            try:
                return next(message.report for message in call if message.HasField("report"))
            finally:
                messages.put(None)

        return report


@pytest.fixture(scope="module")
def capture(desktop):
    return Service(desktop, "capture", ipc.CaptureServiceStub)


@pytest.fixture(scope="module")
def sender(desktop):
    return Service(desktop, "input", ipc.InputServiceStub)


@pytest.fixture
def batch(capture, app):
    """Makes a Batch for the app."""
    read = capture.stub.Survey(ipc.SurveyRequest(), metadata=capture.passed).facts
    (window,) = [facts.window for facts in read.windows if facts.window.id == app.id]
    return lambda *actions: ipc.Batch(
        dispatch_id=os.urandom(8).hex(),
        hold_id="hold",
        target={"window": window},
        frame={"bounds": window.bounds, "scale": 1},
        actions=actions,
        delivery=pb.DELIVERY_BACKGROUND,
    )


BAD_GRANTS = {
    "is missing": lambda service, request: b"",
    "is not signed": lambda service, request: service.grant(request, Ed25519PrivateKey.generate()),
    "has expired": lambda service, request: service.grant(request, deadline_nanos=1),
    "another run": lambda service, request: service.grant(request, boot_nonce=b"earlier"),
    "another request": lambda service, request: service.grant(request, request_sha256=b"other"),
}


def assert_turned_away(call, why):
    error = rpc_error(call)
    assert error.code() == grpc.StatusCode.UNAUTHENTICATED
    assert why in error.details()


@pytest.mark.parametrize("why", BAD_GRANTS)
def test_a_bad_grant_gets_no_input(sender, batch, app, why):
    request = batch(click(1, 1))
    assert_turned_away(sender.start(request, BAD_GRANTS[why](sender, request)), why)
    assert app.events() == []


def test_only_the_services_own_pass_gets_pixels(capture, sender, batch):
    request = ipc.CaptureRequest(target=batch().target, max_bytes=10**6)
    assert capture.stub.Capture(request, metadata=capture.passed).image.data
    assert_turned_away(lambda: capture.stub.Capture(request, metadata=sender.passed), "wrong")


def test_a_replayed_grant_does_not_click_again(sender, batch, app):
    request = batch(click(1, 1))
    grant = sender.grant(request)
    assert sender.start(request, grant)().outcome == pb.OUTCOME_COMPLETED
    assert_turned_away(sender.start(request, grant), "already used")
    assert app.clicks() == [(1, 1, 1)]


def call_method(service, name, metadata):
    rpc, request = getattr(service.stub, name), getattr(ipc, f"{name}Request")()
    if name == "Dispatch":
        return list(rpc(iter([request]), metadata=metadata))
    return rpc(request, metadata=metadata)


def test_every_method_of_both_services_asks_for_a_grant_or_the_pass(capture, sender):
    for service in capture, sender:
        for name in vars(service.stub):
            assert_turned_away(partial(call_method, service, name, []), "is missing")
        assert service.socket.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["Dispatch", "ReleaseHold", "ReadClipboard", "RaiseFence"])
def test_the_pass_alone_changes_nothing_and_reads_no_clipboard(sender, name):
    assert_turned_away(partial(call_method, sender, name, sender.passed), "grant is missing")


def test_a_raised_fence_ends_a_running_batch_and_voids_an_unused_grant(sender, batch, app):
    running, unused = batch(click(1, 1), wait(30), click(2, 2)), batch(click(3, 3))
    grant = sender.grant(unused)
    report = sender.start(running, sender.grant(running))
    wait_until(app.clicks)
    sender.raise_fence()
    assert report().outcome == pb.OUTCOME_PARTIAL
    assert_turned_away(sender.start(unused, grant), "behind the fence")
    assert app.clicks() == [(1, 1, 1)]


def test_a_batch_ends_at_its_grants_deadline(sender, batch, app):
    request = batch(click(1, 1), wait(30), click(2, 2))
    grant = sender.grant(request, deadline_nanos=time.monotonic_ns() + 3 * 10**9)
    assert sender.start(request, grant)().outcome == pb.OUTCOME_PARTIAL
    assert app.clicks() == [(1, 1, 1)]


def test_the_input_service_itself_refuses_a_window_that_has_moved(sender, batch, app):
    request = batch(click(1, 1))
    app.move(333, 222)
    report = sender.start(request, sender.grant(request))()
    assert (report.outcome, report.reason) == (pb.OUTCOME_REFUSED, pb.REASON_WINDOW_MOVED)
    assert app.events() == []
