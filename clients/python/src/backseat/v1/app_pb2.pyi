from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class App(_message.Message):
    __slots__ = ["name", "pid", "process_generation", "windows"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PID_FIELD_NUMBER: _ClassVar[int]
    PROCESS_GENERATION_FIELD_NUMBER: _ClassVar[int]
    WINDOWS_FIELD_NUMBER: _ClassVar[int]
    name: str
    pid: int
    process_generation: int
    windows: _containers.RepeatedCompositeFieldContainer[_window_pb2.Window]
    def __init__(self, name: _Optional[str] = ..., pid: _Optional[int] = ..., process_generation: _Optional[int] = ..., windows: _Optional[_Iterable[_Union[_window_pb2.Window, _Mapping]]] = ...) -> None: ...

class ListAppsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListAppsResponse(_message.Message):
    __slots__ = ["launchable", "running"]
    LAUNCHABLE_FIELD_NUMBER: _ClassVar[int]
    RUNNING_FIELD_NUMBER: _ClassVar[int]
    launchable: _containers.RepeatedScalarFieldContainer[str]
    running: _containers.RepeatedCompositeFieldContainer[App]
    def __init__(self, running: _Optional[_Iterable[_Union[App, _Mapping]]] = ..., launchable: _Optional[_Iterable[str]] = ...) -> None: ...

class ReadClipboardRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ReadClipboardResponse(_message.Message):
    __slots__ = ["text"]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...
