from backseat.v1 import action_pb2 as _action_pb2
from backseat.v1 import element_pb2 as _element_pb2
from backseat.v1 import geometry_pb2 as _geometry_pb2
from backseat.v1 import observation_pb2 as _observation_pb2
from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

ASK_STATE_NO: AskState
ASK_STATE_TIMED_OUT: AskState
ASK_STATE_UNSPECIFIED: AskState
ASK_STATE_VOID: AskState
ASK_STATE_WAITING: AskState
ASK_STATE_WITHDRAWN: AskState
ASK_STATE_YES: AskState
DESCRIPTOR: _descriptor.FileDescriptor

class AnswerRequest(_message.Message):
    __slots__ = ["id", "note", "passphrase", "yes"]
    ID_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    PASSPHRASE_FIELD_NUMBER: _ClassVar[int]
    YES_FIELD_NUMBER: _ClassVar[int]
    id: str
    note: str
    passphrase: str
    yes: bool
    def __init__(self, id: _Optional[str] = ..., yes: bool = ..., passphrase: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class AnswerResponse(_message.Message):
    __slots__ = ["ask"]
    ASK_FIELD_NUMBER: _ClassVar[int]
    ask: Ask
    def __init__(self, ask: _Optional[_Union[Ask, _Mapping]] = ...) -> None: ...

class Approval(_message.Message):
    __slots__ = ["approver", "ask_time", "end_time", "first_action", "id", "observation", "observation_receipt_sha256", "rule", "state"]
    APPROVER_FIELD_NUMBER: _ClassVar[int]
    ASK_TIME_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    FIRST_ACTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_RECEIPT_SHA256_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    approver: str
    ask_time: _timestamp_pb2.Timestamp
    end_time: _timestamp_pb2.Timestamp
    first_action: int
    id: str
    observation: _observation_pb2.Observation
    observation_receipt_sha256: str
    rule: str
    state: AskState
    def __init__(self, id: _Optional[str] = ..., state: _Optional[_Union[AskState, str]] = ..., approver: _Optional[str] = ..., rule: _Optional[str] = ..., first_action: _Optional[int] = ..., observation_receipt_sha256: _Optional[str] = ..., observation: _Optional[_Union[_observation_pb2.Observation, _Mapping]] = ..., ask_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., end_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Ask(_message.Message):
    __slots__ = ["answered_by", "ask_time", "caller", "expire_time", "id", "message", "note", "proposal", "request_id", "state", "window"]
    ANSWERED_BY_FIELD_NUMBER: _ClassVar[int]
    ASK_TIME_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    EXPIRE_TIME_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    PROPOSAL_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    answered_by: str
    ask_time: _timestamp_pb2.Timestamp
    caller: str
    expire_time: _timestamp_pb2.Timestamp
    id: str
    message: str
    note: str
    proposal: Proposal
    request_id: str
    state: AskState
    window: _window_pb2.Window
    def __init__(self, id: _Optional[str] = ..., state: _Optional[_Union[AskState, str]] = ..., caller: _Optional[str] = ..., request_id: _Optional[str] = ..., message: _Optional[str] = ..., window: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., ask_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., expire_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., answered_by: _Optional[str] = ..., note: _Optional[str] = ..., proposal: _Optional[_Union[Proposal, _Mapping]] = ...) -> None: ...

class AskFirst(_message.Message):
    __slots__ = ["message", "timeout"]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    message: str
    timeout: _duration_pb2.Duration
    def __init__(self, message: _Optional[str] = ..., timeout: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class AskForHelpRequest(_message.Message):
    __slots__ = ["message", "request_id", "timeout", "wait", "window"]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    message: str
    request_id: str
    timeout: _duration_pb2.Duration
    wait: _duration_pb2.Duration
    window: _window_pb2.WindowSelector
    def __init__(self, message: _Optional[str] = ..., window: _Optional[_Union[_window_pb2.WindowSelector, _Mapping]] = ..., request_id: _Optional[str] = ..., timeout: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., wait: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class AskForHelpResponse(_message.Message):
    __slots__ = ["ask"]
    ASK_FIELD_NUMBER: _ClassVar[int]
    ask: Ask
    def __init__(self, ask: _Optional[_Union[Ask, _Mapping]] = ...) -> None: ...

class ListAsksRequest(_message.Message):
    __slots__ = ["id", "request_id"]
    ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    request_id: str
    def __init__(self, id: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class ListAsksResponse(_message.Message):
    __slots__ = ["asks"]
    ASKS_FIELD_NUMBER: _ClassVar[int]
    asks: _containers.RepeatedCompositeFieldContainer[Ask]
    def __init__(self, asks: _Optional[_Iterable[_Union[Ask, _Mapping]]] = ...) -> None: ...

class Proposal(_message.Message):
    __slots__ = ["clipboard_text", "observation", "rule", "steps"]
    CLIPBOARD_TEXT_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    clipboard_text: str
    observation: _observation_pb2.Observation
    rule: str
    steps: _containers.RepeatedCompositeFieldContainer[ProposedStep]
    def __init__(self, observation: _Optional[_Union[_observation_pb2.Observation, _Mapping]] = ..., steps: _Optional[_Iterable[_Union[ProposedStep, _Mapping]]] = ..., rule: _Optional[str] = ..., clipboard_text: _Optional[str] = ...) -> None: ...

class ProposedStep(_message.Message):
    __slots__ = ["action", "elements", "points"]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    action: _action_pb2.Action
    elements: _containers.RepeatedCompositeFieldContainer[_element_pb2.Element]
    points: _containers.RepeatedCompositeFieldContainer[_geometry_pb2.Point]
    def __init__(self, action: _Optional[_Union[_action_pb2.Action, _Mapping]] = ..., points: _Optional[_Iterable[_Union[_geometry_pb2.Point, _Mapping]]] = ..., elements: _Optional[_Iterable[_Union[_element_pb2.Element, _Mapping]]] = ...) -> None: ...

class AskState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
