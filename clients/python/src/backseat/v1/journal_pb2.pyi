from backseat.v1 import observation_pb2 as _observation_pb2
from backseat.v1 import receipt_pb2 as _receipt_pb2
from backseat.v1 import result_pb2 as _result_pb2
from backseat.v1 import statement_pb2 as _statement_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ExportRunRequest(_message.Message):
    __slots__ = ["after_sequence", "filter", "last"]
    AFTER_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    after_sequence: int
    filter: JournalFilter
    last: int
    def __init__(self, filter: _Optional[_Union[JournalFilter, _Mapping]] = ..., after_sequence: _Optional[int] = ..., last: _Optional[int] = ...) -> None: ...

class ExportRunResponse(_message.Message):
    __slots__ = ["data"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class JournalEntry(_message.Message):
    __slots__ = ["result", "spent", "statement"]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    SPENT_FIELD_NUMBER: _ClassVar[int]
    STATEMENT_FIELD_NUMBER: _ClassVar[int]
    result: _result_pb2.ActionResult
    spent: _observation_pb2.Observation
    statement: _statement_pb2.ActionStatement
    def __init__(self, statement: _Optional[_Union[_statement_pb2.ActionStatement, _Mapping]] = ..., result: _Optional[_Union[_result_pb2.ActionResult, _Mapping]] = ..., spent: _Optional[_Union[_observation_pb2.Observation, _Mapping]] = ...) -> None: ...

class JournalFilter(_message.Message):
    __slots__ = ["caller", "outcomes", "request_id", "since", "until", "window_id"]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    WINDOW_ID_FIELD_NUMBER: _ClassVar[int]
    caller: str
    outcomes: _containers.RepeatedScalarFieldContainer[_result_pb2.Outcome]
    request_id: str
    since: _timestamp_pb2.Timestamp
    until: _timestamp_pb2.Timestamp
    window_id: int
    def __init__(self, caller: _Optional[str] = ..., window_id: _Optional[int] = ..., outcomes: _Optional[_Iterable[_Union[_result_pb2.Outcome, str]]] = ..., since: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., until: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class ReadJournalRequest(_message.Message):
    __slots__ = ["after_sequence", "filter", "include_checkpoint", "include_images", "last"]
    AFTER_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_IMAGES_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    after_sequence: int
    filter: JournalFilter
    include_checkpoint: bool
    include_images: bool
    last: int
    def __init__(self, filter: _Optional[_Union[JournalFilter, _Mapping]] = ..., after_sequence: _Optional[int] = ..., last: _Optional[int] = ..., include_images: bool = ..., include_checkpoint: bool = ...) -> None: ...

class ReadJournalResponse(_message.Message):
    __slots__ = ["checkpoint", "entry"]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    checkpoint: _receipt_pb2.Receipt
    entry: JournalEntry
    def __init__(self, entry: _Optional[_Union[JournalEntry, _Mapping]] = ..., checkpoint: _Optional[_Union[_receipt_pb2.Receipt, _Mapping]] = ...) -> None: ...

class RunLine(_message.Message):
    __slots__ = ["checkpoint", "entry", "format", "seal"]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    SEAL_FIELD_NUMBER: _ClassVar[int]
    checkpoint: _receipt_pb2.Receipt
    entry: JournalEntry
    format: str
    seal: _receipt_pb2.Receipt
    def __init__(self, format: _Optional[str] = ..., checkpoint: _Optional[_Union[_receipt_pb2.Receipt, _Mapping]] = ..., entry: _Optional[_Union[JournalEntry, _Mapping]] = ..., seal: _Optional[_Union[_receipt_pb2.Receipt, _Mapping]] = ...) -> None: ...

class RunStatement(_message.Message):
    __slots__ = ["caller", "desktop_id", "entry_count", "export_time", "lines_sha256", "selection"]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    DESKTOP_ID_FIELD_NUMBER: _ClassVar[int]
    ENTRY_COUNT_FIELD_NUMBER: _ClassVar[int]
    EXPORT_TIME_FIELD_NUMBER: _ClassVar[int]
    LINES_SHA256_FIELD_NUMBER: _ClassVar[int]
    SELECTION_FIELD_NUMBER: _ClassVar[int]
    caller: str
    desktop_id: str
    entry_count: int
    export_time: _timestamp_pb2.Timestamp
    lines_sha256: str
    selection: ExportRunRequest
    def __init__(self, desktop_id: _Optional[str] = ..., caller: _Optional[str] = ..., selection: _Optional[_Union[ExportRunRequest, _Mapping]] = ..., entry_count: _Optional[int] = ..., lines_sha256: _Optional[str] = ..., export_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
