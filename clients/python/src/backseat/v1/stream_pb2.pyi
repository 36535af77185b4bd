from backseat.v1 import geometry_pb2 as _geometry_pb2
from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
FRAME_FORMAT_JPEG: FrameFormat
FRAME_FORMAT_PNG: FrameFormat
FRAME_FORMAT_RAW: FrameFormat
FRAME_FORMAT_UNSPECIFIED: FrameFormat
STREAM_END_REASON_POLICY_DENIED: StreamEndReason
STREAM_END_REASON_SERVICE_LOST: StreamEndReason
STREAM_END_REASON_SHUTDOWN: StreamEndReason
STREAM_END_REASON_TARGET_GONE: StreamEndReason
STREAM_END_REASON_UNSPECIFIED: StreamEndReason

class Frame(_message.Message):
    __slots__ = ["capture_frame", "capture_time", "dropped", "format", "height", "patches", "sequence", "width", "window"]
    CAPTURE_FRAME_FIELD_NUMBER: _ClassVar[int]
    CAPTURE_TIME_FIELD_NUMBER: _ClassVar[int]
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    PATCHES_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    capture_frame: _geometry_pb2.CaptureFrame
    capture_time: _timestamp_pb2.Timestamp
    dropped: int
    format: FrameFormat
    height: int
    patches: _containers.RepeatedCompositeFieldContainer[Patch]
    sequence: int
    width: int
    window: _window_pb2.Window
    def __init__(self, sequence: _Optional[int] = ..., capture_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., capture_frame: _Optional[_Union[_geometry_pb2.CaptureFrame, _Mapping]] = ..., format: _Optional[_Union[FrameFormat, str]] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., patches: _Optional[_Iterable[_Union[Patch, _Mapping]]] = ..., dropped: _Optional[int] = ..., window: _Optional[_Union[_window_pb2.Window, _Mapping]] = ...) -> None: ...

class Patch(_message.Message):
    __slots__ = ["data", "height", "width", "x", "y"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    height: int
    width: int
    x: int
    y: int
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class StreamEnd(_message.Message):
    __slots__ = ["message", "reason"]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    message: str
    reason: StreamEndReason
    def __init__(self, reason: _Optional[_Union[StreamEndReason, str]] = ..., message: _Optional[str] = ...) -> None: ...

class StreamFramesRequest(_message.Message):
    __slots__ = ["changes_only", "display", "format", "max_edge", "max_fps", "max_reply_bytes", "window"]
    CHANGES_ONLY_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    MAX_EDGE_FIELD_NUMBER: _ClassVar[int]
    MAX_FPS_FIELD_NUMBER: _ClassVar[int]
    MAX_REPLY_BYTES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    changes_only: bool
    display: _window_pb2.DisplaySelector
    format: FrameFormat
    max_edge: int
    max_fps: float
    max_reply_bytes: int
    window: _window_pb2.WindowSelector
    def __init__(self, window: _Optional[_Union[_window_pb2.WindowSelector, _Mapping]] = ..., display: _Optional[_Union[_window_pb2.DisplaySelector, _Mapping]] = ..., max_fps: _Optional[float] = ..., format: _Optional[_Union[FrameFormat, str]] = ..., max_edge: _Optional[int] = ..., changes_only: bool = ..., max_reply_bytes: _Optional[int] = ...) -> None: ...

class StreamFramesResponse(_message.Message):
    __slots__ = ["end", "frame"]
    END_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    end: StreamEnd
    frame: Frame
    def __init__(self, frame: _Optional[_Union[Frame, _Mapping]] = ..., end: _Optional[_Union[StreamEnd, _Mapping]] = ...) -> None: ...

class FrameFormat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class StreamEndReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
