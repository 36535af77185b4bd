from backseat.v1 import ask_pb2 as _ask_pb2
from backseat.v1 import geometry_pb2 as _geometry_pb2
from backseat.v1 import result_pb2 as _result_pb2
from backseat.v1 import statement_pb2 as _statement_pb2
from backseat.v1 import stop_pb2 as _stop_pb2
from backseat.v1 import takeover_pb2 as _takeover_pb2
from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ActionEvent(_message.Message):
    __slots__ = ["actions", "caller", "frame", "operation", "outcome", "pointer", "reason", "request_id", "window"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    POINTER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedCompositeFieldContainer[_statement_pb2.RecordedAction]
    caller: str
    frame: _geometry_pb2.CaptureFrame
    operation: _statement_pb2.OperationKind
    outcome: _result_pb2.Outcome
    pointer: _containers.RepeatedCompositeFieldContainer[PointerStep]
    reason: _result_pb2.Reason
    request_id: str
    window: _window_pb2.Window
    def __init__(self, caller: _Optional[str] = ..., request_id: _Optional[str] = ..., window: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., frame: _Optional[_Union[_geometry_pb2.CaptureFrame, _Mapping]] = ..., actions: _Optional[_Iterable[_Union[_statement_pb2.RecordedAction, _Mapping]]] = ..., pointer: _Optional[_Iterable[_Union[PointerStep, _Mapping]]] = ..., outcome: _Optional[_Union[_result_pb2.Outcome, str]] = ..., reason: _Optional[_Union[_result_pb2.Reason, str]] = ..., operation: _Optional[_Union[_statement_pb2.OperationKind, str]] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ["action_ended", "action_started", "ask_changed", "handed_back", "resumed", "stopped", "taken_over", "time", "watching", "window_appeared", "window_disappeared"]
    ACTION_ENDED_FIELD_NUMBER: _ClassVar[int]
    ACTION_STARTED_FIELD_NUMBER: _ClassVar[int]
    ASK_CHANGED_FIELD_NUMBER: _ClassVar[int]
    HANDED_BACK_FIELD_NUMBER: _ClassVar[int]
    RESUMED_FIELD_NUMBER: _ClassVar[int]
    STOPPED_FIELD_NUMBER: _ClassVar[int]
    TAKEN_OVER_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    WATCHING_FIELD_NUMBER: _ClassVar[int]
    WINDOW_APPEARED_FIELD_NUMBER: _ClassVar[int]
    WINDOW_DISAPPEARED_FIELD_NUMBER: _ClassVar[int]
    action_ended: ActionEvent
    action_started: ActionEvent
    ask_changed: _ask_pb2.Ask
    handed_back: _takeover_pb2.Takeover
    resumed: Resumed
    stopped: _stop_pb2.StopState
    taken_over: _takeover_pb2.Takeover
    time: _timestamp_pb2.Timestamp
    watching: Watching
    window_appeared: _window_pb2.Window
    window_disappeared: _window_pb2.Window
    def __init__(self, time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., watching: _Optional[_Union[Watching, _Mapping]] = ..., window_appeared: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., window_disappeared: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., action_started: _Optional[_Union[ActionEvent, _Mapping]] = ..., action_ended: _Optional[_Union[ActionEvent, _Mapping]] = ..., stopped: _Optional[_Union[_stop_pb2.StopState, _Mapping]] = ..., resumed: _Optional[_Union[Resumed, _Mapping]] = ..., ask_changed: _Optional[_Union[_ask_pb2.Ask, _Mapping]] = ..., taken_over: _Optional[_Union[_takeover_pb2.Takeover, _Mapping]] = ..., handed_back: _Optional[_Union[_takeover_pb2.Takeover, _Mapping]] = ...) -> None: ...

class PointerStep(_message.Message):
    __slots__ = ["point", "pressed"]
    POINT_FIELD_NUMBER: _ClassVar[int]
    PRESSED_FIELD_NUMBER: _ClassVar[int]
    point: _geometry_pb2.Point
    pressed: bool
    def __init__(self, point: _Optional[_Union[_geometry_pb2.Point, _Mapping]] = ..., pressed: bool = ...) -> None: ...

class Resumed(_message.Message):
    __slots__ = ["caller"]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    caller: str
    def __init__(self, caller: _Optional[str] = ...) -> None: ...

class WatchEventsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class WatchEventsResponse(_message.Message):
    __slots__ = ["dropped", "event"]
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    dropped: int
    event: Event
    def __init__(self, event: _Optional[_Union[Event, _Mapping]] = ..., dropped: _Optional[int] = ...) -> None: ...

class Watching(_message.Message):
    __slots__ = ["stop"]
    STOP_FIELD_NUMBER: _ClassVar[int]
    stop: _stop_pb2.StopState
    def __init__(self, stop: _Optional[_Union[_stop_pb2.StopState, _Mapping]] = ...) -> None: ...
