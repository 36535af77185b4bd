from backseat.v1 import action_pb2 as _action_pb2
from backseat.v1 import observation_pb2 as _observation_pb2
from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CloseSessionRequest(_message.Message):
    __slots__ = ["session_id"]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    session_id: str
    def __init__(self, session_id: _Optional[str] = ...) -> None: ...

class CloseSessionResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class OpenSessionRequest(_message.Message):
    __slots__ = ["claim", "defaults", "idle_timeout"]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    DEFAULTS_FIELD_NUMBER: _ClassVar[int]
    IDLE_TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    claim: _window_pb2.WindowSelector
    defaults: SessionDefaults
    idle_timeout: _duration_pb2.Duration
    def __init__(self, defaults: _Optional[_Union[SessionDefaults, _Mapping]] = ..., claim: _Optional[_Union[_window_pb2.WindowSelector, _Mapping]] = ..., idle_timeout: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class OpenSessionResponse(_message.Message):
    __slots__ = ["session"]
    SESSION_FIELD_NUMBER: _ClassVar[int]
    session: Session
    def __init__(self, session: _Optional[_Union[Session, _Mapping]] = ...) -> None: ...

class Session(_message.Message):
    __slots__ = ["claim", "defaults", "id", "idle_timeout"]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    DEFAULTS_FIELD_NUMBER: _ClassVar[int]
    IDLE_TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    claim: _window_pb2.Window
    defaults: SessionDefaults
    id: str
    idle_timeout: _duration_pb2.Duration
    def __init__(self, id: _Optional[str] = ..., defaults: _Optional[_Union[SessionDefaults, _Mapping]] = ..., claim: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., idle_timeout: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class SessionDefaults(_message.Message):
    __slots__ = ["accessibility_only", "delivery", "image", "mode"]
    ACCESSIBILITY_ONLY_FIELD_NUMBER: _ClassVar[int]
    DELIVERY_FIELD_NUMBER: _ClassVar[int]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    accessibility_only: bool
    delivery: _action_pb2.Delivery
    image: _observation_pb2.ImageOptions
    mode: _observation_pb2.ObserveMode
    def __init__(self, mode: _Optional[_Union[_observation_pb2.ObserveMode, str]] = ..., image: _Optional[_Union[_observation_pb2.ImageOptions, _Mapping]] = ..., delivery: _Optional[_Union[_action_pb2.Delivery, str]] = ..., accessibility_only: bool = ...) -> None: ...
