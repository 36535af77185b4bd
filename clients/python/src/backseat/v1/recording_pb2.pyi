from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
RECORDING_STATE_FINISHED: RecordingState
RECORDING_STATE_INTERRUPTED: RecordingState
RECORDING_STATE_RUNNING: RecordingState
RECORDING_STATE_UNSPECIFIED: RecordingState

class DeleteRecordingRequest(_message.Message):
    __slots__ = ["recording_id"]
    RECORDING_ID_FIELD_NUMBER: _ClassVar[int]
    recording_id: str
    def __init__(self, recording_id: _Optional[str] = ...) -> None: ...

class DeleteRecordingResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class FetchRecordingRequest(_message.Message):
    __slots__ = ["follow", "offset", "recording_id", "stop_on_hangup"]
    FOLLOW_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    RECORDING_ID_FIELD_NUMBER: _ClassVar[int]
    STOP_ON_HANGUP_FIELD_NUMBER: _ClassVar[int]
    follow: bool
    offset: int
    recording_id: str
    stop_on_hangup: bool
    def __init__(self, recording_id: _Optional[str] = ..., offset: _Optional[int] = ..., follow: bool = ..., stop_on_hangup: bool = ...) -> None: ...

class FetchRecordingResponse(_message.Message):
    __slots__ = ["data"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class ListRecordingsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListRecordingsResponse(_message.Message):
    __slots__ = ["recordings"]
    RECORDINGS_FIELD_NUMBER: _ClassVar[int]
    recordings: _containers.RepeatedCompositeFieldContainer[Recording]
    def __init__(self, recordings: _Optional[_Iterable[_Union[Recording, _Mapping]]] = ...) -> None: ...

class Recording(_message.Message):
    __slots__ = ["caller", "end_time", "id", "message", "size_bytes", "start_time", "state", "window"]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    caller: str
    end_time: _timestamp_pb2.Timestamp
    id: str
    message: str
    size_bytes: int
    start_time: _timestamp_pb2.Timestamp
    state: RecordingState
    window: _window_pb2.Window
    def __init__(self, id: _Optional[str] = ..., state: _Optional[_Union[RecordingState, str]] = ..., message: _Optional[str] = ..., caller: _Optional[str] = ..., window: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., start_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., end_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., size_bytes: _Optional[int] = ...) -> None: ...

class StartRecordingRequest(_message.Message):
    __slots__ = ["display", "fps", "max_duration", "max_edge", "request_id", "window"]
    DISPLAY_FIELD_NUMBER: _ClassVar[int]
    FPS_FIELD_NUMBER: _ClassVar[int]
    MAX_DURATION_FIELD_NUMBER: _ClassVar[int]
    MAX_EDGE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    display: _window_pb2.DisplaySelector
    fps: int
    max_duration: _duration_pb2.Duration
    max_edge: int
    request_id: str
    window: _window_pb2.WindowSelector
    def __init__(self, window: _Optional[_Union[_window_pb2.WindowSelector, _Mapping]] = ..., display: _Optional[_Union[_window_pb2.DisplaySelector, _Mapping]] = ..., request_id: _Optional[str] = ..., fps: _Optional[int] = ..., max_edge: _Optional[int] = ..., max_duration: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class StartRecordingResponse(_message.Message):
    __slots__ = ["recording"]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    recording: Recording
    def __init__(self, recording: _Optional[_Union[Recording, _Mapping]] = ...) -> None: ...

class StopRecordingRequest(_message.Message):
    __slots__ = ["recording_id"]
    RECORDING_ID_FIELD_NUMBER: _ClassVar[int]
    recording_id: str
    def __init__(self, recording_id: _Optional[str] = ...) -> None: ...

class StopRecordingResponse(_message.Message):
    __slots__ = ["recording"]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    recording: Recording
    def __init__(self, recording: _Optional[_Union[Recording, _Mapping]] = ...) -> None: ...

class RecordingState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
