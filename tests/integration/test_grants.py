"""The two services do nothing without a valid grant. Here the test plays the coordinator."""

import os
import time

import grpc
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from harness import BIN, ipc, pb, rpc_error, wait_until
from harness.actions import click, wait
from harness.receipts import sha256
from harness.waiting import PATIENCE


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
        self.nonce = greet(hello, metadata=self.grant(hello), wait_for_ready=True).boot_nonce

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
        return [("backseat-grant-bin", grant.SerializeToString())]

    def raise_fence(self):
        self.fence += 1
        request = ipc.RaiseFenceRequest()
        self.stub.RaiseFence(request, metadata=self.grant(request))


@pytest.fixture(scope="module")
def capture(desktop):
    return Service(desktop, "capture", ipc.CaptureServiceStub)


@pytest.fixture(scope="module")
def sender(desktop):
    return Service(desktop, "input", ipc.InputServiceStub)


@pytest.fixture
def batch(capture, app):
    """Makes a DispatchRequest for the app."""
    request = ipc.ReadFactsRequest()
    survey = capture.stub.ReadFacts(request, metadata=capture.grant(request))
    (window,) = [facts.window for facts in survey.windows if facts.window.id == app.id]
    return lambda *actions: ipc.DispatchRequest(
        dispatch_id=os.urandom(8).hex(),
        hold_id="hold",
        target={"window": window},
        frame={"bounds": window.bounds, "scale": 1},
        actions=actions,
        delivery=pb.DELIVERY_BACKGROUND,
    )


BAD_GRANTS = {
    "is missing": lambda service, request: [],
    "is not signed": lambda service, request: service.grant(request, Ed25519PrivateKey.generate()),
    "has expired": lambda service, request: service.grant(request, deadline_nanos=1),
    "another run": lambda service, request: service.grant(request, boot_nonce=b"earlier"),
    "another request": lambda service, request: service.grant(request, request_sha256=b"other"),
}


def report_of(dispatch):
    [report] = dispatch
    return report


def assert_turned_away(rpc, request, grant, why):
    # Only a stream gets as far as being read.
    error = rpc_error(lambda: report_of(rpc(request, metadata=grant)))
    assert error.code() == grpc.StatusCode.UNAUTHENTICATED
    assert why in error.details()


@pytest.mark.parametrize("why", BAD_GRANTS)
def test_a_bad_grant_gets_neither_input_nor_pixels(capture, sender, batch, app, why):
    request = batch(click(1, 1))
    assert_turned_away(sender.stub.Dispatch, request, BAD_GRANTS[why](sender, request), why)
    assert app.events() == []
    request = ipc.CaptureRequest(target=request.target, max_bytes=10**6)
    assert_turned_away(capture.stub.Capture, request, BAD_GRANTS[why](capture, request), why)


def test_a_replayed_grant_does_not_click_again(sender, batch, app):
    request = batch(click(1, 1))
    grant = sender.grant(request)
    assert report_of(sender.stub.Dispatch(request, metadata=grant)).outcome == pb.OUTCOME_COMPLETED
    assert_turned_away(sender.stub.Dispatch, request, grant, "already used")
    assert app.clicks() == [(1, 1, 1)]


def test_every_method_of_both_services_asks_for_a_grant(capture, sender):
    for service in capture, sender:
        for name, rpc in vars(service.stub).items():
            assert_turned_away(rpc, getattr(ipc, f"{name}Request")(), [], "is missing")
        assert service.socket.stat().st_mode & 0o777 == 0o600


def test_a_raised_fence_ends_a_running_batch_and_voids_an_unused_grant(sender, batch, app):
    running, unused = batch(click(1, 1), wait(30), click(2, 2)), batch(click(3, 3))
    grant = sender.grant(unused)
    call = sender.stub.Dispatch(running, metadata=sender.grant(running))
    wait_until(app.clicks)
    sender.raise_fence()
    assert report_of(call).outcome == pb.OUTCOME_PARTIAL
    assert_turned_away(sender.stub.Dispatch, unused, grant, "behind the fence")
    assert app.clicks() == [(1, 1, 1)]


def test_a_batch_ends_at_its_grants_deadline(sender, batch, app):
    request = batch(click(1, 1), wait(30), click(2, 2))
    grant = sender.grant(request, deadline_nanos=time.monotonic_ns() + 3 * 10**9)
    assert report_of(sender.stub.Dispatch(request, metadata=grant)).outcome == pb.OUTCOME_PARTIAL
    assert app.clicks() == [(1, 1, 1)]


def test_the_input_service_itself_refuses_a_window_that_has_moved(sender, batch, app):
    request = batch(click(1, 1))
    app.move(333, 222)
    report = report_of(sender.stub.Dispatch(request, metadata=sender.grant(request)))
    assert (report.outcome, report.reason) == (pb.OUTCOME_REFUSED, pb.REASON_WINDOW_MOVED)
    assert app.events() == []
