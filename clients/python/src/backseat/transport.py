"""Calls over gRPC. The one module that imports it."""

import contextlib
from collections.abc import Generator, Iterable, Iterator
from typing import Any, TypeVar
from urllib.parse import quote

import grpc
from google.protobuf.message import Message

from backseat import interrupt, pb
from backseat.call_time import call_timeout, work_time
from backseat.errors import RpcError
from backseat.settings import Settings

Response = TypeVar("Response", bound=Message)

_GREETING_SECONDS = 20
_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # A stream has no deadline, so only pings can tell that the network has gone.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.use_local_subchannel_pool", 1),
]


class Transport:
    """Each call goes to the method that takes its type of request, and is made once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._call_timeout = call_timeout()
        self._channel = _open_channel(settings)
        metadata = {
            "authorization": settings.token and f"Bearer {settings.token}",
            "backseat-caller": settings.caller,
            "backseat-desktop": settings.desktop,
        }
        self._metadata = [(key, value) for key, value in metadata.items() if value]

    def close(self) -> None:
        self._channel.close()

    def call(self, request: Message, kind: type[Response], timeout: float = 0) -> Response:
        """Without a `timeout`, waits as long as the request may rightly take."""
        timeout = timeout or self._call_timeout + work_time(request)
        method = self._channel.unary_unary(_method_for(request))
        interrupt.current().check()
        with _running(method.future(request.SerializeToString(), timeout, self._metadata)) as call:
            return kind.FromString(call.result())

    def greet(self, request: Message, kind: type[Response]) -> Response:
        """A first call, whose failure is more likely the settings' than the server's."""
        try:
            return self.call(request, kind, _GREETING_SECONDS)
        except RpcError as error:
            if error.reason not in ("UNAVAILABLE", "DEADLINE_EXCEEDED"):
                raise
            address, socket = self._settings.address, self._settings.socket
            cure = "check the address and the certificates" if address else "start one"
            message = f"no server answers at {address or socket}; {cure} ({error.message})"
            raise RpcError(error.code, error.reason, message) from None

    def upload(self, pieces: Iterable[Message], kind: type[Response]) -> Response:
        method = self._channel.stream_unary(_method_for(pb.PutFileRequest()))
        data = (piece.SerializeToString() for piece in pieces)
        with _running(method.future(data, None, self._metadata)) as call:
            return kind.FromString(call.result())

    def stream(self, request: Message, kind: type[Response]) -> Generator[Response, None, None]:
        method = self._channel.unary_stream(_method_for(request))
        with _running(method(request.SerializeToString(), None, self._metadata)) as call:
            yield from map(kind.FromString, call)


@contextlib.contextmanager
def _running(call: Any) -> Iterator[Any]:
    try:
        with interrupt.current().cancelling(call.cancel):
            yield call
    except grpc.RpcError as error:
        raise _translate(error) from None


def _open_channel(settings: Settings) -> Any:
    if settings.socket:
        local = [("grpc.default_authority", "localhost"), ("grpc.enable_http_proxy", 0)]
        return grpc.insecure_channel(f"unix:{quote(settings.socket)}", _OPTIONS + local)
    credentials = grpc.ssl_channel_credentials(
        *(pem.encode() or None for pem in (settings.ca, settings.key, settings.certificate))
    )
    named = (
        [("grpc.ssl_target_name_override", settings.server_name)] if settings.server_name else []
    )
    return grpc.secure_channel(f"dns:///{settings.address}", credentials, [*_OPTIONS, *named])


def _method_for(request: Message) -> str:
    return f"/backseat.v1.DesktopService/{type(request).__name__.removesuffix('Request')}"


def _translate(error: Any) -> RpcError:
    code = error.code().name
    reason = dict(error.trailing_metadata() or ()).get("backseat-reason", code)
    return RpcError(code, reason, error.details() or "")
