from backseat.v1 import app_pb2 as _app_pb2
from backseat.v1 import ask_pb2 as _ask_pb2
from backseat.v1 import element_pb2 as _element_pb2
from backseat.v1 import geometry_pb2 as _geometry_pb2
from backseat.v1 import observation_pb2 as _observation_pb2
from backseat.v1 import receipt_pb2 as _receipt_pb2
from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
DISTURBANCE_KIND_FOCUS_TAKEN: DisturbanceKind
DISTURBANCE_KIND_KEYBOARD_GRABBED: DisturbanceKind
DISTURBANCE_KIND_POINTER_GRABBED: DisturbanceKind
DISTURBANCE_KIND_SELECTION_TAKEN: DisturbanceKind
DISTURBANCE_KIND_UNSPECIFIED: DisturbanceKind
DISTURBANCE_KIND_WINDOW_RAISED: DisturbanceKind
EVIDENCE_DISPATCHED: Evidence
EVIDENCE_RECEIVED: Evidence
EVIDENCE_UNSPECIFIED: Evidence
EVIDENCE_VERIFIED: Evidence
EVIDENCE_WINDOW_CHANGED: Evidence
OUTCOME_COMPLETED: Outcome
OUTCOME_PARTIAL: Outcome
OUTCOME_REFUSED: Outcome
OUTCOME_UNKNOWN: Outcome
OUTCOME_UNSPECIFIED: Outcome
REASON_ACTION_UNAVAILABLE: Reason
REASON_APPROVAL_DENIED: Reason
REASON_APPROVAL_TIMED_OUT: Reason
REASON_APPROVAL_VOID: Reason
REASON_APP_UNRESPONSIVE: Reason
REASON_BACKGROUND_UNAVAILABLE: Reason
REASON_BLOCKED_BY_DIALOG: Reason
REASON_CANCELLED: Reason
REASON_CONTENT_CHANGED: Reason
REASON_ELEMENT_AMBIGUOUS: Reason
REASON_ELEMENT_NOT_FOUND: Reason
REASON_ELEMENT_NOT_OBSERVED: Reason
REASON_ELEMENT_STALE: Reason
REASON_FOCUS_CHANGED: Reason
REASON_LEASE_CONSUMED: Reason
REASON_LEASE_EXPIRED: Reason
REASON_LEASE_SUPERSEDED: Reason
REASON_LEASE_UNKNOWN: Reason
REASON_NOT_APPLIED: Reason
REASON_NOT_MET: Reason
REASON_NO_FOCUSED_CONTROL: Reason
REASON_PERMISSION_MISSING: Reason
REASON_PERSON_ACTIVE: Reason
REASON_POINT_OUTSIDE: Reason
REASON_POLICY_DENIED: Reason
REASON_SERVICE_LOST: Reason
REASON_STOPPED: Reason
REASON_STORAGE_FULL: Reason
REASON_TAKEN_OVER: Reason
REASON_UNSPECIFIED: Reason
REASON_WINDOW_CLAIMED: Reason
REASON_WINDOW_GONE: Reason
REASON_WINDOW_MOVED: Reason

class ActionResult(_message.Message):
    __slots__ = ["approvals", "blocked_by", "changed_areas", "content_removed", "disturbances", "looks", "message", "no_visible_effect", "observation", "opened_windows", "outcome", "reason", "receipt", "refresh_error", "request_id", "settled", "spent_by", "steps"]
    APPROVALS_FIELD_NUMBER: _ClassVar[int]
    BLOCKED_BY_FIELD_NUMBER: _ClassVar[int]
    CHANGED_AREAS_FIELD_NUMBER: _ClassVar[int]
    CONTENT_REMOVED_FIELD_NUMBER: _ClassVar[int]
    DISTURBANCES_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    NO_VISIBLE_EFFECT_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_FIELD_NUMBER: _ClassVar[int]
    OPENED_WINDOWS_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    REFRESH_ERROR_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SETTLED_FIELD_NUMBER: _ClassVar[int]
    SPENT_BY_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    approvals: _containers.RepeatedCompositeFieldContainer[_ask_pb2.Approval]
    blocked_by: _window_pb2.Window
    changed_areas: _containers.RepeatedCompositeFieldContainer[_geometry_pb2.Rect]
    content_removed: bool
    disturbances: _containers.RepeatedCompositeFieldContainer[Disturbance]
    looks: _containers.RepeatedCompositeFieldContainer[_observation_pb2.Observation]
    message: str
    no_visible_effect: bool
    observation: _observation_pb2.Observation
    opened_windows: _containers.RepeatedCompositeFieldContainer[_window_pb2.Window]
    outcome: Outcome
    reason: Reason
    receipt: _receipt_pb2.Receipt
    refresh_error: str
    request_id: str
    settled: bool
    spent_by: EarlierAction
    steps: _containers.RepeatedCompositeFieldContainer[StepResult]
    def __init__(self, outcome: _Optional[_Union[Outcome, str]] = ..., reason: _Optional[_Union[Reason, str]] = ..., message: _Optional[str] = ..., steps: _Optional[_Iterable[_Union[StepResult, _Mapping]]] = ..., observation: _Optional[_Union[_observation_pb2.Observation, _Mapping]] = ..., refresh_error: _Optional[str] = ..., receipt: _Optional[_Union[_receipt_pb2.Receipt, _Mapping]] = ..., request_id: _Optional[str] = ..., settled: bool = ..., spent_by: _Optional[_Union[EarlierAction, _Mapping]] = ..., content_removed: bool = ..., opened_windows: _Optional[_Iterable[_Union[_window_pb2.Window, _Mapping]]] = ..., blocked_by: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., disturbances: _Optional[_Iterable[_Union[Disturbance, _Mapping]]] = ..., no_visible_effect: bool = ..., changed_areas: _Optional[_Iterable[_Union[_geometry_pb2.Rect, _Mapping]]] = ..., looks: _Optional[_Iterable[_Union[_observation_pb2.Observation, _Mapping]]] = ..., approvals: _Optional[_Iterable[_Union[_ask_pb2.Approval, _Mapping]]] = ...) -> None: ...

class Disturbance(_message.Message):
    __slots__ = ["kind", "message", "repaired"]
    KIND_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REPAIRED_FIELD_NUMBER: _ClassVar[int]
    kind: DisturbanceKind
    message: str
    repaired: bool
    def __init__(self, kind: _Optional[_Union[DisturbanceKind, str]] = ..., repaired: bool = ..., message: _Optional[str] = ...) -> None: ...

class EarlierAction(_message.Message):
    __slots__ = ["outcome", "request_id"]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    outcome: Outcome
    request_id: str
    def __init__(self, request_id: _Optional[str] = ..., outcome: _Optional[_Union[Outcome, str]] = ...) -> None: ...

class StepResult(_message.Message):
    __slots__ = ["app", "element", "evidence", "focus_unchecked", "look_receipt_sha256", "route", "sent_count", "window"]
    APP_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    FOCUS_UNCHECKED_FIELD_NUMBER: _ClassVar[int]
    LOOK_RECEIPT_SHA256_FIELD_NUMBER: _ClassVar[int]
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    SENT_COUNT_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    app: _app_pb2.App
    element: _element_pb2.Element
    evidence: Evidence
    focus_unchecked: bool
    look_receipt_sha256: str
    route: str
    sent_count: int
    window: _window_pb2.Window
    def __init__(self, route: _Optional[str] = ..., evidence: _Optional[_Union[Evidence, str]] = ..., element: _Optional[_Union[_element_pb2.Element, _Mapping]] = ..., sent_count: _Optional[int] = ..., window: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., app: _Optional[_Union[_app_pb2.App, _Mapping]] = ..., focus_unchecked: bool = ..., look_receipt_sha256: _Optional[str] = ...) -> None: ...

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Reason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Evidence(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class DisturbanceKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
