from backseat.v1 import action_pb2 as _action_pb2
from backseat.v1 import geometry_pb2 as _geometry_pb2
from backseat.v1 import result_pb2 as _result_pb2
from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class HandBackRequest(_message.Message):
    __slots__ = ["note", "takeover_id"]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    TAKEOVER_ID_FIELD_NUMBER: _ClassVar[int]
    note: str
    takeover_id: str
    def __init__(self, takeover_id: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class HandBackResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class SendInputRequest(_message.Message):
    __slots__ = ["actions", "display", "frame", "takeover_id", "window"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    TAKEOVER_ID_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedCompositeFieldContainer[_action_pb2.Action]
    display: _window_pb2.DisplaySelector
    frame: _geometry_pb2.CaptureFrame
    takeover_id: str
    window: _window_pb2.Window
    def __init__(self, takeover_id: _Optional[str] = ..., window: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., display: _Optional[_Union[_window_pb2.DisplaySelector, _Mapping]] = ..., frame: _Optional[_Union[_geometry_pb2.CaptureFrame, _Mapping]] = ..., actions: _Optional[_Iterable[_Union[_action_pb2.Action, _Mapping]]] = ...) -> None: ...

class SendInputResponse(_message.Message):
    __slots__ = ["message", "outcome", "reason"]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    message: str
    outcome: _result_pb2.Outcome
    reason: _result_pb2.Reason
    def __init__(self, outcome: _Optional[_Union[_result_pb2.Outcome, str]] = ..., reason: _Optional[_Union[_result_pb2.Reason, str]] = ..., message: _Optional[str] = ...) -> None: ...

class TakeOverRequest(_message.Message):
    __slots__ = ["passphrase"]
    PASSPHRASE_FIELD_NUMBER: _ClassVar[int]
    passphrase: str
    def __init__(self, passphrase: _Optional[str] = ...) -> None: ...

class TakeOverResponse(_message.Message):
    __slots__ = ["takeover_id"]
    TAKEOVER_ID_FIELD_NUMBER: _ClassVar[int]
    takeover_id: str
    def __init__(self, takeover_id: _Optional[str] = ...) -> None: ...

class Takeover(_message.Message):
    __slots__ = ["caller", "time"]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    caller: str
    time: _timestamp_pb2.Timestamp
    def __init__(self, caller: _Optional[str] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
