from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
WAIT_ANSWER_CANNOT_TELL: WaitAnswer
WAIT_ANSWER_MET: WaitAnswer
WAIT_ANSWER_NOT_MET: WaitAnswer
WAIT_ANSWER_UNSPECIFIED: WaitAnswer

class Condition(_message.Message):
    __slots__ = ["element_appears", "element_disappears", "text_appears", "text_disappears", "window_appears", "window_changes", "window_quiet"]
    ELEMENT_APPEARS_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_DISAPPEARS_FIELD_NUMBER: _ClassVar[int]
    TEXT_APPEARS_FIELD_NUMBER: _ClassVar[int]
    TEXT_DISAPPEARS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_APPEARS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_CHANGES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_QUIET_FIELD_NUMBER: _ClassVar[int]
    element_appears: ElementQuery
    element_disappears: ElementQuery
    text_appears: str
    text_disappears: str
    window_appears: _window_pb2.WindowSelector
    window_changes: WindowChanges
    window_quiet: _duration_pb2.Duration
    def __init__(self, element_appears: _Optional[_Union[ElementQuery, _Mapping]] = ..., element_disappears: _Optional[_Union[ElementQuery, _Mapping]] = ..., text_appears: _Optional[str] = ..., text_disappears: _Optional[str] = ..., window_changes: _Optional[_Union[WindowChanges, _Mapping]] = ..., window_quiet: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., window_appears: _Optional[_Union[_window_pb2.WindowSelector, _Mapping]] = ...) -> None: ...

class ElementQuery(_message.Message):
    __slots__ = ["name", "role", "states", "value"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    role: str
    states: _containers.RepeatedScalarFieldContainer[str]
    value: str
    def __init__(self, role: _Optional[str] = ..., name: _Optional[str] = ..., value: _Optional[str] = ..., states: _Optional[_Iterable[str]] = ...) -> None: ...

class WindowChanges(_message.Message):
    __slots__ = ["since_observation_id"]
    SINCE_OBSERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    since_observation_id: str
    def __init__(self, since_observation_id: _Optional[str] = ...) -> None: ...

class WaitAnswer(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
