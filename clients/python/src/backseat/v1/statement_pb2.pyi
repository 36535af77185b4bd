from backseat.v1 import action_pb2 as _action_pb2
from backseat.v1 import ask_pb2 as _ask_pb2
from backseat.v1 import element_pb2 as _element_pb2
from backseat.v1 import geometry_pb2 as _geometry_pb2
from backseat.v1 import observation_pb2 as _observation_pb2
from backseat.v1 import result_pb2 as _result_pb2
from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
OPERATION_KIND_DELETE_FILE: OperationKind
OPERATION_KIND_FETCH_FILE: OperationKind
OPERATION_KIND_HAND_BACK: OperationKind
OPERATION_KIND_PUT_FILE: OperationKind
OPERATION_KIND_RESET_DESKTOP: OperationKind
OPERATION_KIND_TAKE_OVER: OperationKind
OPERATION_KIND_UNSPECIFIED: OperationKind

class ActionStatement(_message.Message):
    __slots__ = ["actions", "allow_content_change", "approvals", "caller", "delivery", "desktop_id", "disturbances", "end_time", "guard_whole_window", "next_observation_receipt_sha256", "no_visible_effect", "observation_id", "observation_receipt_sha256", "omitted_actions", "operation", "outcome", "previous_receipt_sha256", "reason", "request_hmac", "request_id", "sequence", "start_time", "steps", "unproven_route"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    ALLOW_CONTENT_CHANGE_FIELD_NUMBER: _ClassVar[int]
    APPROVALS_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    DELIVERY_FIELD_NUMBER: _ClassVar[int]
    DESKTOP_ID_FIELD_NUMBER: _ClassVar[int]
    DISTURBANCES_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    GUARD_WHOLE_WINDOW_FIELD_NUMBER: _ClassVar[int]
    NEXT_OBSERVATION_RECEIPT_SHA256_FIELD_NUMBER: _ClassVar[int]
    NO_VISIBLE_EFFECT_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_RECEIPT_SHA256_FIELD_NUMBER: _ClassVar[int]
    OMITTED_ACTIONS_FIELD_NUMBER: _ClassVar[int]
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_RECEIPT_SHA256_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_HMAC_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    UNPROVEN_ROUTE_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedCompositeFieldContainer[RecordedAction]
    allow_content_change: bool
    approvals: _containers.RepeatedCompositeFieldContainer[_ask_pb2.Approval]
    caller: str
    delivery: _action_pb2.Delivery
    desktop_id: str
    disturbances: _containers.RepeatedCompositeFieldContainer[_result_pb2.Disturbance]
    end_time: _timestamp_pb2.Timestamp
    guard_whole_window: bool
    next_observation_receipt_sha256: str
    no_visible_effect: bool
    observation_id: str
    observation_receipt_sha256: str
    omitted_actions: int
    operation: Operation
    outcome: _result_pb2.Outcome
    previous_receipt_sha256: str
    reason: _result_pb2.Reason
    request_hmac: str
    request_id: str
    sequence: int
    start_time: _timestamp_pb2.Timestamp
    steps: _containers.RepeatedCompositeFieldContainer[_result_pb2.StepResult]
    unproven_route: str
    def __init__(self, desktop_id: _Optional[str] = ..., sequence: _Optional[int] = ..., previous_receipt_sha256: _Optional[str] = ..., caller: _Optional[str] = ..., request_id: _Optional[str] = ..., observation_id: _Optional[str] = ..., observation_receipt_sha256: _Optional[str] = ..., actions: _Optional[_Iterable[_Union[RecordedAction, _Mapping]]] = ..., delivery: _Optional[_Union[_action_pb2.Delivery, str]] = ..., allow_content_change: bool = ..., outcome: _Optional[_Union[_result_pb2.Outcome, str]] = ..., reason: _Optional[_Union[_result_pb2.Reason, str]] = ..., steps: _Optional[_Iterable[_Union[_result_pb2.StepResult, _Mapping]]] = ..., next_observation_receipt_sha256: _Optional[str] = ..., start_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., end_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., disturbances: _Optional[_Iterable[_Union[_result_pb2.Disturbance, _Mapping]]] = ..., unproven_route: _Optional[str] = ..., no_visible_effect: bool = ..., guard_whole_window: bool = ..., request_hmac: _Optional[str] = ..., omitted_actions: _Optional[int] = ..., approvals: _Optional[_Iterable[_Union[_ask_pb2.Approval, _Mapping]]] = ..., operation: _Optional[_Union[Operation, _Mapping]] = ...) -> None: ...

class CheckpointStatement(_message.Message):
    __slots__ = ["cut_time", "desktop_id", "marks_sha256", "receipt_sha256", "sequence"]
    CUT_TIME_FIELD_NUMBER: _ClassVar[int]
    DESKTOP_ID_FIELD_NUMBER: _ClassVar[int]
    MARKS_SHA256_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_SHA256_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    cut_time: _timestamp_pb2.Timestamp
    desktop_id: str
    marks_sha256: str
    receipt_sha256: str
    sequence: int
    def __init__(self, desktop_id: _Optional[str] = ..., sequence: _Optional[int] = ..., receipt_sha256: _Optional[str] = ..., marks_sha256: _Optional[str] = ..., cut_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ObservationStatement(_message.Message):
    __slots__ = ["caller", "capture_time", "desktop_id", "display", "expire_time", "frame", "image", "image_sha256", "mode", "observation_id", "tree_quality", "tree_sha256", "window"]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    CAPTURE_TIME_FIELD_NUMBER: _ClassVar[int]
    DESKTOP_ID_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_FIELD_NUMBER: _ClassVar[int]
    EXPIRE_TIME_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    IMAGE_SHA256_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    TREE_QUALITY_FIELD_NUMBER: _ClassVar[int]
    TREE_SHA256_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    caller: str
    capture_time: _timestamp_pb2.Timestamp
    desktop_id: str
    display: _window_pb2.Display
    expire_time: _timestamp_pb2.Timestamp
    frame: _geometry_pb2.CaptureFrame
    image: _observation_pb2.Image
    image_sha256: str
    mode: _observation_pb2.ObserveMode
    observation_id: str
    tree_quality: _element_pb2.TreeQuality
    tree_sha256: str
    window: _window_pb2.Window
    def __init__(self, observation_id: _Optional[str] = ..., desktop_id: _Optional[str] = ..., caller: _Optional[str] = ..., mode: _Optional[_Union[_observation_pb2.ObserveMode, str]] = ..., window: _Optional[_Union[_window_pb2.Window, _Mapping]] = ..., display: _Optional[_Union[_window_pb2.Display, _Mapping]] = ..., frame: _Optional[_Union[_geometry_pb2.CaptureFrame, _Mapping]] = ..., image: _Optional[_Union[_observation_pb2.Image, _Mapping]] = ..., image_sha256: _Optional[str] = ..., tree_sha256: _Optional[str] = ..., tree_quality: _Optional[_Union[_element_pb2.TreeQuality, str]] = ..., capture_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., expire_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Operation(_message.Message):
    __slots__ = ["file_name", "kind", "sha256", "size_bytes"]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SHA256_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    file_name: str
    kind: OperationKind
    sha256: str
    size_bytes: int
    def __init__(self, kind: _Optional[_Union[OperationKind, str]] = ..., file_name: _Optional[str] = ..., size_bytes: _Optional[int] = ..., sha256: _Optional[str] = ...) -> None: ...

class RecordedAction(_message.Message):
    __slots__ = ["action", "path_length", "path_sha256", "text_hmac", "text_length"]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    PATH_LENGTH_FIELD_NUMBER: _ClassVar[int]
    PATH_SHA256_FIELD_NUMBER: _ClassVar[int]
    TEXT_HMAC_FIELD_NUMBER: _ClassVar[int]
    TEXT_LENGTH_FIELD_NUMBER: _ClassVar[int]
    action: _action_pb2.Action
    path_length: int
    path_sha256: str
    text_hmac: str
    text_length: int
    def __init__(self, action: _Optional[_Union[_action_pb2.Action, _Mapping]] = ..., text_length: _Optional[int] = ..., text_hmac: _Optional[str] = ..., path_length: _Optional[int] = ..., path_sha256: _Optional[str] = ...) -> None: ...

class OperationKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
