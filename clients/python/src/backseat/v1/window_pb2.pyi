from backseat.v1 import geometry_pb2 as _geometry_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
HIDDEN_REASON_LAYER: HiddenReason
HIDDEN_REASON_NOT_SHAREABLE: HiddenReason
HIDDEN_REASON_OFF_SCREEN: HiddenReason
HIDDEN_REASON_OUT_OF_REACH: HiddenReason
HIDDEN_REASON_OWN_WINDOW: HiddenReason
HIDDEN_REASON_TOO_SMALL: HiddenReason
HIDDEN_REASON_TRANSPARENT: HiddenReason
HIDDEN_REASON_UNSPECIFIED: HiddenReason
HIDDEN_REASON_UNTITLED: HiddenReason

class Display(_message.Message):
    __slots__ = ["bounds", "id", "main", "scale"]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    MAIN_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    bounds: _geometry_pb2.Rect
    id: int
    main: bool
    scale: float
    def __init__(self, id: _Optional[int] = ..., bounds: _Optional[_Union[_geometry_pb2.Rect, _Mapping]] = ..., scale: _Optional[float] = ..., main: bool = ...) -> None: ...

class DisplaySelector(_message.Message):
    __slots__ = ["id"]
    ID_FIELD_NUMBER: _ClassVar[int]
    id: int
    def __init__(self, id: _Optional[int] = ...) -> None: ...

class Window(_message.Message):
    __slots__ = ["app", "bounds", "bundle_id", "bundle_name", "executable", "hidden_reason", "id", "modal", "other_names", "owner_id", "pid", "process_generation", "title", "withheld"]
    APP_FIELD_NUMBER: _ClassVar[int]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_ID_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_NAME_FIELD_NUMBER: _ClassVar[int]
    EXECUTABLE_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_REASON_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    MODAL_FIELD_NUMBER: _ClassVar[int]
    OTHER_NAMES_FIELD_NUMBER: _ClassVar[int]
    OWNER_ID_FIELD_NUMBER: _ClassVar[int]
    PID_FIELD_NUMBER: _ClassVar[int]
    PROCESS_GENERATION_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_FIELD_NUMBER: _ClassVar[int]
    app: str
    bounds: _geometry_pb2.Rect
    bundle_id: str
    bundle_name: str
    executable: str
    hidden_reason: HiddenReason
    id: int
    modal: bool
    other_names: _containers.RepeatedScalarFieldContainer[str]
    owner_id: int
    pid: int
    process_generation: int
    title: str
    withheld: bool
    def __init__(self, id: _Optional[int] = ..., pid: _Optional[int] = ..., process_generation: _Optional[int] = ..., app: _Optional[str] = ..., title: _Optional[str] = ..., bounds: _Optional[_Union[_geometry_pb2.Rect, _Mapping]] = ..., hidden_reason: _Optional[_Union[HiddenReason, str]] = ..., owner_id: _Optional[int] = ..., modal: bool = ..., executable: _Optional[str] = ..., other_names: _Optional[_Iterable[str]] = ..., withheld: bool = ..., bundle_id: _Optional[str] = ..., bundle_name: _Optional[str] = ...) -> None: ...

class WindowSelector(_message.Message):
    __slots__ = ["app", "id", "pid", "title"]
    APP_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    app: str
    id: int
    pid: int
    title: str
    def __init__(self, id: _Optional[int] = ..., pid: _Optional[int] = ..., app: _Optional[str] = ..., title: _Optional[str] = ...) -> None: ...

class HiddenReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
