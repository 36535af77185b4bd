"""Calls that are repeated while that is safe, and whose receipts are verified."""

import secrets
import time
from collections.abc import Generator, Iterable

from google.protobuf.message import Message

from backseat import interrupt, pb
from backseat.errors import ReceiptError, RpcError, UnknownOutcomeError
from backseat.receipts import Verifier, key_id
from backseat.settings import Settings
from backseat.transport import Response, Transport

_CANCEL_SECONDS = 5
_CANCEL_TRIES = 10
_ASK_SECONDS = 2
# A repeat could undo a newer stop or newer work, or be refused the window that it has claimed.
_NEVER_REPEATED = (pb.ResumeRequest, pb.ResetDesktopRequest, pb.OpenSessionRequest)
# The codes with which the server turns a request down before it acts.
_NOTHING_SENT = {
    "FAILED_PRECONDITION",
    "INVALID_ARGUMENT",
    "NOT_FOUND",
    "PERMISSION_DENIED",
    "RESOURCE_EXHAUSTED",
    "UNAUTHENTICATED",
    "UNIMPLEMENTED",
}


def new_request_id() -> str:
    return f"py-{secrets.token_hex(12)}"


class Connection:
    """Thread-safe."""

    def __init__(self, settings: Settings, retry_seconds: float) -> None:
        self._pinned = settings.receipt_keys
        self._retry_seconds = retry_seconds
        self._transport = Transport(settings)
        try:
            self.verifier = self._trust(
                self._transport.greet(pb.GetDesktopRequest(), pb.GetDesktopResponse)
            )
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._transport.close()

    def call(self, request: Message, kind: type[Response]) -> Response:
        return self._call_until_answered(request, kind, failures=[])

    def stream(self, request: Message, kind: type[Response]) -> Generator[Response, None, None]:
        return self._transport.stream(request, kind)

    def upload(self, pieces: Iterable[Message], kind: type[Response]) -> Response:
        return self._transport.upload(pieces, kind)

    def observe(self, request: pb.ObserveRequest) -> pb.Observation:
        seen = self.call(request, pb.ObserveResponse).observation
        self.verifier_for(seen.receipt).observation(seen)
        return seen

    def act(self, request: pb.ActRequest) -> pb.ActionResult:
        """Returns a result of any outcome. An RpcError means that nothing was sent."""
        request.request_id = request.request_id or new_request_id()
        if request.HasField("ask_first"):
            # A server that has no approvals would skip the field, and act.
            self.call(pb.ListAsksRequest(), pb.ListAsksResponse)
        failures: list[RpcError] = []
        try:
            result = self._act_while_asking(request, failures)
        except RpcError as error:
            if all(failure.code in _NOTHING_SENT for failure in failures):
                raise
            raise UnknownOutcomeError(_unanswered(request, error)) from error
        except (KeyboardInterrupt, interrupt.Interrupted):
            # With its request id the action would outlive its caller.
            self._cancel(request.request_id)
            raise
        stated = self.verifier_for(result.receipt).result(result)
        # For a window that was named, the receipt has the server's own first look.
        is_on_lease = request.HasField("window") or stated.observation_id == request.observation_id
        if stated.request_id != request.request_id or not is_on_lease:
            raise ReceiptError("the receipt is that of another request")
        return result

    def verifier_for(self, receipt: pb.Receipt) -> Verifier:
        """Reads the desktop's keys again if they may have been rotated."""
        if not self.verifier.knows_signer(receipt):
            try:
                desktop = self.call(pb.GetDesktopRequest(), pb.GetDesktopResponse)
            except RpcError as error:
                raise ReceiptError(f"the receipt's key cannot be looked up ({error})") from error
            self.verifier = self._trust(desktop)
        return self.verifier

    def _cancel(self, request_id: str) -> None:
        """The request may still be on its way, and is then not found."""
        cancel = pb.CancelActionRequest(request_id=request_id)
        for _ in range(_CANCEL_TRIES):
            try:
                self._transport.call(cancel, pb.CancelActionResponse, _CANCEL_SECONDS)
                return
            except RpcError as error:
                if error.code != "NOT_FOUND":
                    return
            time.sleep(0.05)

    def _trust(self, desktop: pb.GetDesktopResponse) -> Verifier:
        keys = [key.pem for key in desktop.public_keys]
        trusted = [pem for pem in keys if not self._pinned or key_id(pem) in self._pinned]
        if not trusted:
            raise ReceiptError("this desktop has none of the keys in receipt_keys; is it another?")
        return Verifier(trusted)

    def _act_while_asking(
        self, request: pb.ActRequest, failures: list[RpcError]
    ) -> pb.ActionResult:
        """It gets its time again while it waits for a person, and once after that."""
        ended = 0
        while True:
            try:
                return self._call_until_answered(request, pb.ActResponse, failures).result
            except RpcError as error:
                if error.code != "DEADLINE_EXCEEDED":
                    raise
                states = self._states_of_asks(request.request_id)
                if pb.ASK_STATE_WAITING not in states:
                    if len(states) <= ended:
                        raise
                    ended = len(states)

    def _states_of_asks(self, request_id: str) -> list[int]:
        question = pb.ListAsksRequest(request_id=request_id)
        try:
            listed = self._transport.call(question, pb.ListAsksResponse, _ASK_SECONDS)
        except RpcError:
            return []
        return [ask.state for ask in listed.asks]

    def _call_until_answered(
        self, request: Message, kind: type[Response], failures: list[RpcError]
    ) -> Response:
        deadline = None
        while True:
            try:
                return self._transport.call(request, kind)
            except RpcError as error:
                failures.append(error)
                deadline = deadline or time.monotonic() + self._retry_seconds
                lost = error.code == "UNAVAILABLE" and not isinstance(request, _NEVER_REPEATED)
                if not (lost or error.reason == "RATE_LIMITED") or time.monotonic() >= deadline:
                    raise
            interrupt.sleep(min(1.0, 0.1 * len(failures)))


def _unanswered(request: pb.ActRequest, error: RpcError) -> pb.ActionResult:
    return pb.ActionResult(
        outcome=pb.OUTCOME_UNKNOWN,
        reason=pb.REASON_SERVICE_LOST,
        request_id=request.request_id,
        message=f"no answer came ({error}); ask later with result({request.request_id!r})",
    )
