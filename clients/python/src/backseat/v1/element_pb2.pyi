from backseat.v1 import geometry_pb2 as _geometry_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
TREE_FAILURE_APP_NOT_ACCESSIBLE: TreeFailure
TREE_FAILURE_APP_UNRESPONSIVE: TreeFailure
TREE_FAILURE_NOT_A_WINDOW: TreeFailure
TREE_FAILURE_NO_SERVICE: TreeFailure
TREE_FAILURE_PERMISSION_MISSING: TreeFailure
TREE_FAILURE_UNSPECIFIED: TreeFailure
TREE_QUALITY_COMPLETE: TreeQuality
TREE_QUALITY_SPARSE: TreeQuality
TREE_QUALITY_TRUNCATED: TreeQuality
TREE_QUALITY_UNAVAILABLE: TreeQuality
TREE_QUALITY_UNSPECIFIED: TreeQuality

class Element(_message.Message):
    __slots__ = ["actions", "bounds", "description", "focused", "id", "name", "native_role", "parent_id", "range", "role", "states", "value"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    FOCUSED_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NATIVE_ROLE_FIELD_NUMBER: _ClassVar[int]
    PARENT_ID_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedScalarFieldContainer[str]
    bounds: _geometry_pb2.Rect
    description: str
    focused: bool
    id: str
    name: str
    native_role: str
    parent_id: str
    range: ValueRange
    role: str
    states: _containers.RepeatedScalarFieldContainer[str]
    value: str
    def __init__(self, id: _Optional[str] = ..., parent_id: _Optional[str] = ..., role: _Optional[str] = ..., name: _Optional[str] = ..., value: _Optional[str] = ..., bounds: _Optional[_Union[_geometry_pb2.Rect, _Mapping]] = ..., focused: bool = ..., states: _Optional[_Iterable[str]] = ..., actions: _Optional[_Iterable[str]] = ..., description: _Optional[str] = ..., range: _Optional[_Union[ValueRange, _Mapping]] = ..., native_role: _Optional[str] = ...) -> None: ...

class Locator(_message.Message):
    __slots__ = ["index", "name", "partial_name", "role", "states", "text", "within"]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    WITHIN_FIELD_NUMBER: _ClassVar[int]
    index: int
    name: str
    partial_name: bool
    role: str
    states: _containers.RepeatedScalarFieldContainer[str]
    text: str
    within: Locator
    def __init__(self, role: _Optional[str] = ..., name: _Optional[str] = ..., text: _Optional[str] = ..., states: _Optional[_Iterable[str]] = ..., within: _Optional[_Union[Locator, _Mapping]] = ..., index: _Optional[int] = ..., partial_name: bool = ...) -> None: ...

class TreeDiff(_message.Message):
    __slots__ = ["added", "changed", "previous_observation_id", "removed", "text"]
    ADDED_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_OBSERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    added: _containers.RepeatedCompositeFieldContainer[Element]
    changed: _containers.RepeatedCompositeFieldContainer[Element]
    previous_observation_id: str
    removed: _containers.RepeatedCompositeFieldContainer[Element]
    text: str
    def __init__(self, previous_observation_id: _Optional[str] = ..., added: _Optional[_Iterable[_Union[Element, _Mapping]]] = ..., changed: _Optional[_Iterable[_Union[Element, _Mapping]]] = ..., removed: _Optional[_Iterable[_Union[Element, _Mapping]]] = ..., text: _Optional[str] = ...) -> None: ...

class TreeOptions(_message.Message):
    __slots__ = ["brief", "diff", "find", "known_observation_ids", "max_characters", "omit_elements", "previous_observation_id", "raw", "read", "read_element_id", "text"]
    BRIEF_FIELD_NUMBER: _ClassVar[int]
    DIFF_FIELD_NUMBER: _ClassVar[int]
    FIND_FIELD_NUMBER: _ClassVar[int]
    KNOWN_OBSERVATION_IDS_FIELD_NUMBER: _ClassVar[int]
    MAX_CHARACTERS_FIELD_NUMBER: _ClassVar[int]
    OMIT_ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_OBSERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    RAW_FIELD_NUMBER: _ClassVar[int]
    READ_ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    READ_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    brief: bool
    diff: bool
    find: Locator
    known_observation_ids: _containers.RepeatedScalarFieldContainer[str]
    max_characters: int
    omit_elements: bool
    previous_observation_id: str
    raw: bool
    read: Locator
    read_element_id: str
    text: bool
    def __init__(self, raw: bool = ..., text: bool = ..., diff: bool = ..., omit_elements: bool = ..., previous_observation_id: _Optional[str] = ..., brief: bool = ..., max_characters: _Optional[int] = ..., known_observation_ids: _Optional[_Iterable[str]] = ..., find: _Optional[_Union[Locator, _Mapping]] = ..., read: _Optional[_Union[Locator, _Mapping]] = ..., read_element_id: _Optional[str] = ...) -> None: ...

class TreeProblem(_message.Message):
    __slots__ = ["failure", "message"]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    failure: TreeFailure
    message: str
    def __init__(self, failure: _Optional[_Union[TreeFailure, str]] = ..., message: _Optional[str] = ...) -> None: ...

class ValueRange(_message.Message):
    __slots__ = ["max", "min", "step"]
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    max: float
    min: float
    step: float
    def __init__(self, min: _Optional[float] = ..., max: _Optional[float] = ..., step: _Optional[float] = ...) -> None: ...

class TreeQuality(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class TreeFailure(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
