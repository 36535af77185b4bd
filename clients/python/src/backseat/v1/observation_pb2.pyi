from backseat.v1 import element_pb2 as _element_pb2
from backseat.v1 import geometry_pb2 as _geometry_pb2
from backseat.v1 import receipt_pb2 as _receipt_pb2
from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
IMAGE_FORMAT_AUTO: ImageFormat
IMAGE_FORMAT_JPEG: ImageFormat
IMAGE_FORMAT_PNG: ImageFormat
IMAGE_FORMAT_UNSPECIFIED: ImageFormat
OBSERVE_MODE_ACCESSIBILITY: ObserveMode
OBSERVE_MODE_FOCUS: ObserveMode
OBSERVE_MODE_PIXELS: ObserveMode
OBSERVE_MODE_UNSPECIFIED: ObserveMode

class Canvas(_message.Message):
    __slots__ = ["height", "width"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    height: int
    width: int
    def __init__(self, width: _Optional[int] = ..., height: _Optional[int] = ...) -> None: ...

class Image(_message.Message):
    __slots__ = ["data", "format", "height", "width"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    format: ImageFormat
    height: int
    width: int
    def __init__(self, format: _Optional[_Union[ImageFormat, str]] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class ImageOptions(_message.Message):
    __slots__ = ["canvas", "format", "mark_elements", "max_bytes", "max_edge", "max_pixels", "max_reply_bytes", "omit_data", "omit_unchanged"]
    CANVAS_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    MARK_ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    MAX_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_EDGE_FIELD_NUMBER: _ClassVar[int]
    MAX_PIXELS_FIELD_NUMBER: _ClassVar[int]
    MAX_REPLY_BYTES_FIELD_NUMBER: _ClassVar[int]
    OMIT_DATA_FIELD_NUMBER: _ClassVar[int]
    OMIT_UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    canvas: Canvas
    format: ImageFormat
    mark_elements: bool
    max_bytes: int
    max_edge: int
    max_pixels: int
    max_reply_bytes: int
    omit_data: bool
    omit_unchanged: bool
    def __init__(self, format: _Optional[_Union[ImageFormat, str]] = ..., max_edge: _Optional[int] = ..., max_pixels: _Optional[int] = ..., omit_data: bool = ..., max_reply_bytes: _Optional[int] = ..., mark_elements: bool = ..., canvas: _Optional[_Union[Canvas, _Mapping]] = ..., omit_unchanged: bool = ..., max_bytes: _Optional[int] = ...) -> None: ...

class Observation(_message.Message):
    __slots__ = ["blocked_by", "capture_time", "display", "element_text", "elements", "expire_time", "focus", "found", "frame", "id", "image", "image_unchanged", "mode", "popups", "receipt", "tree_diff", "tree_problem", "tree_quality", "tree_text", "window"]
    BLOCKED_BY_FIELD_NUMBER: _ClassVar[int]
    CAPTURE_TIME_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_FIELD_NUMBER: _ClassVar[int]
    ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_TEXT_FIELD_NUMBER: _ClassVar[int]
    EXPIRE_TIME_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    FOUND_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    IMAGE_UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    POPUPS_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    TREE_DIFF_FIELD_NUMBER: _ClassVar[int]
    TREE_PROBLEM_FIELD_NUMBER: _ClassVar[int]
    TREE_QUALITY_FIELD_NUMBER: _ClassVar[int]
    TREE_TEXT_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    blocked_by: _window_pb2.Window
    capture_time: _timestamp_pb2.Timestamp
    display: _window_pb2.Display
    element_text: str
    elements: _containers.RepeatedCompositeFieldContainer[_element_pb2.Element]
    expire_time: _timestamp_pb2.Timestamp
    focus: _element_pb2.Element
    found: _containers.RepeatedCompositeFieldContainer[_element_pb2.Element]
    frame: _geometry_pb2.CaptureFrame
    id: str
    image: Image
    image_unchanged: bool
    mode: ObserveMode
    popups: _containers.RepeatedCompositeFieldContainer[_geometry_pb2.Rect]
    receipt: _receipt_pb2.Receipt
    tree_diff: _element_pb2.TreeDiff
    tree_problem: _element_pb2.TreeProblem
    tree_quality: _element_pb2.TreeQuality
    tree_text: str
    window: _window_pb2.Window
    def __init__(self, id: _Optional[str] = ..., mode: _Optional[_Union[ObserveMode, str]] = ..., window: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., image: _Optional[_Union[Image, _Mapping]] = ..., frame: _Optional[_Union[_geometry_pb2.CaptureFrame, _Mapping]] = ..., elements: _Optional[_Iterable[_Union[_element_pb2.Element, _Mapping]]] = ..., tree_quality: _Optional[_Union[_element_pb2.TreeQuality, str]] = ..., expire_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., receipt: _Optional[_Union[_receipt_pb2.Receipt, _Mapping]] = ..., capture_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., display: _Optional[_Union[_window_pb2.Display, _Mapping]] = ..., focus: _Optional[_Union[_element_pb2.Element, _Mapping]] = ..., tree_problem: _Optional[_Union[_element_pb2.TreeProblem, _Mapping]] = ..., tree_text: _Optional[str] = ..., tree_diff: _Optional[_Union[_element_pb2.TreeDiff, _Mapping]] = ..., popups: _Optional[_Iterable[_Union[_geometry_pb2.Rect, _Mapping]]] = ..., blocked_by: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., image_unchanged: bool = ..., found: _Optional[_Iterable[_Union[_element_pb2.Element, _Mapping]]] = ..., element_text: _Optional[str] = ...) -> None: ...

class Zoom(_message.Message):
    __slots__ = ["observation_id", "region"]
    OBSERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    observation_id: str
    region: _geometry_pb2.Rect
    def __init__(self, observation_id: _Optional[str] = ..., region: _Optional[_Union[_geometry_pb2.Rect, _Mapping]] = ...) -> None: ...

class ObserveMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ImageFormat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
