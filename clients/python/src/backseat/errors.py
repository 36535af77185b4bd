"""What this package raises."""

from backseat import pb


class BackseatError(Exception):
    """The base of all the others."""


class SettingsError(BackseatError):
    """The settings do not say how to reach a server."""


class ReceiptError(BackseatError):
    """An answer is not what a trusted key has signed."""


class RpcError(BackseatError):
    """A call failed. `code` names its gRPC status, and `reason` is the server's stable word."""

    def __init__(self, code: str, reason: str, message: str) -> None:
        super().__init__(code, reason, message)
        self.code = code
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return f"{self.reason}: {self.message}"


class NotMetError(BackseatError):
    """What was waited for or looked for was not seen."""


class ActionError(BackseatError):
    """An action did not complete. `reason` is a word such as "CONTENT_CHANGED"."""

    def __init__(self, result: pb.ActionResult) -> None:
        super().__init__(result)
        self.result = result
        known = result.reason in pb.Reason.values()
        name = pb.Reason.Name(result.reason) if known else str(result.reason)
        self.reason = name.removeprefix("REASON_")

    def __str__(self) -> str:
        return f"{self.reason}: {self.result.message}"


class RefusedError(ActionError):
    """Nothing was sent."""


class PartialError(ActionError):
    """A part was sent, which `result.steps` count."""


class UnknownOutcomeError(ActionError):
    """Input may have been sent. If the server was out of reach, the result has no receipt."""


def completed(result: pb.ActionResult) -> pb.ActionResult:
    """Returns the result, or raises the error for its outcome."""
    if result.outcome == pb.OUTCOME_COMPLETED:
        return result
    if result.outcome == pb.OUTCOME_REFUSED:
        raise RefusedError(result)
    if result.outcome == pb.OUTCOME_PARTIAL:
        raise PartialError(result)
    raise UnknownOutcomeError(result)
