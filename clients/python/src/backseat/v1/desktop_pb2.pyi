from backseat.v1 import action_pb2 as _action_pb2
from backseat.v1 import app_pb2 as _app_pb2
from backseat.v1 import ask_pb2 as _ask_pb2
from backseat.v1 import element_pb2 as _element_pb2
from backseat.v1 import event_pb2 as _event_pb2
from backseat.v1 import file_pb2 as _file_pb2
from backseat.v1 import journal_pb2 as _journal_pb2
from backseat.v1 import observation_pb2 as _observation_pb2
from backseat.v1 import receipt_pb2 as _receipt_pb2
from backseat.v1 import recording_pb2 as _recording_pb2
from backseat.v1 import result_pb2 as _result_pb2
from backseat.v1 import secret_pb2 as _secret_pb2
from backseat.v1 import session_pb2 as _session_pb2
from backseat.v1 import stop_pb2 as _stop_pb2
from backseat.v1 import stream_pb2 as _stream_pb2
from backseat.v1 import takeover_pb2 as _takeover_pb2
from backseat.v1 import wait_pb2 as _wait_pb2
from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

CAPABILITY_APPS: Capability
CAPABILITY_BACKGROUND_INPUT: Capability
CAPABILITY_BORROWED_INPUT: Capability
CAPABILITY_CLIPBOARD: Capability
CAPABILITY_COVERED_WINDOWS: Capability
CAPABILITY_DESKTOP_CLIPBOARD: Capability
CAPABILITY_DISPLAYS: Capability
CAPABILITY_ELEMENTS: Capability
CAPABILITY_FILE_CHOOSERS: Capability
CAPABILITY_FOREGROUND_INPUT: Capability
CAPABILITY_UNSPECIFIED: Capability
CAPABILITY_WINDOW_COMMANDS: Capability
CAPABILITY_WINDOW_PLACES: Capability
DESCRIPTOR: _descriptor.FileDescriptor

class ActRequest(_message.Message):
    __slots__ = ["actions", "allow_content_change", "ask_first", "delivery", "end_with_call", "follow", "guard_whole_window", "observation_id", "refresh", "request_id", "session_id", "step_timeout", "unproven_route", "window"]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    ALLOW_CONTENT_CHANGE_FIELD_NUMBER: _ClassVar[int]
    ASK_FIRST_FIELD_NUMBER: _ClassVar[int]
    DELIVERY_FIELD_NUMBER: _ClassVar[int]
    END_WITH_CALL_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_FIELD_NUMBER: _ClassVar[int]
    GUARD_WHOLE_WINDOW_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    REFRESH_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    STEP_TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    UNPROVEN_ROUTE_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedCompositeFieldContainer[_action_pb2.Action]
    allow_content_change: bool
    ask_first: _ask_pb2.AskFirst
    delivery: _action_pb2.Delivery
    end_with_call: bool
    follow: bool
    guard_whole_window: bool
    observation_id: str
    refresh: Refresh
    request_id: str
    session_id: str
    step_timeout: _duration_pb2.Duration
    unproven_route: str
    window: _window_pb2.WindowSelector
    def __init__(self, observation_id: _Optional[str] = ..., request_id: _Optional[str] = ..., actions: _Optional[_Iterable[_Union[_action_pb2.Action, _Mapping]]] = ..., delivery: _Optional[_Union[_action_pb2.Delivery, str]] = ..., allow_content_change: bool = ..., refresh: _Optional[_Union[Refresh, _Mapping]] = ..., session_id: _Optional[str] = ..., unproven_route: _Optional[str] = ..., guard_whole_window: bool = ..., window: _Optional[_Union[_window_pb2.WindowSelector, _Mapping]] = ..., follow: bool = ..., step_timeout: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., end_with_call: bool = ..., ask_first: _Optional[_Union[_ask_pb2.AskFirst, _Mapping]] = ...) -> None: ...

class ActResponse(_message.Message):
    __slots__ = ["replayed", "result"]
    REPLAYED_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    replayed: bool
    result: _result_pb2.ActionResult
    def __init__(self, result: _Optional[_Union[_result_pb2.ActionResult, _Mapping]] = ..., replayed: bool = ...) -> None: ...

class CancelActionRequest(_message.Message):
    __slots__ = ["request_id"]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    request_id: str
    def __init__(self, request_id: _Optional[str] = ...) -> None: ...

class CancelActionResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class GetActionRequest(_message.Message):
    __slots__ = ["observation_id", "request_id"]
    OBSERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    observation_id: str
    request_id: str
    def __init__(self, request_id: _Optional[str] = ..., observation_id: _Optional[str] = ...) -> None: ...

class GetActionResponse(_message.Message):
    __slots__ = ["result"]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    result: _result_pb2.ActionResult
    def __init__(self, result: _Optional[_Union[_result_pb2.ActionResult, _Mapping]] = ...) -> None: ...

class GetDesktopRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class GetDesktopResponse(_message.Message):
    __slots__ = ["caller", "capabilities", "desktop_id", "displays", "has_approvers", "platform", "private_desktop", "public_keys", "scopes", "screen_locked", "stop", "takeover"]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    CAPABILITIES_FIELD_NUMBER: _ClassVar[int]
    DESKTOP_ID_FIELD_NUMBER: _ClassVar[int]
    DISPLAYS_FIELD_NUMBER: _ClassVar[int]
    HAS_APPROVERS_FIELD_NUMBER: _ClassVar[int]
    PLATFORM_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_DESKTOP_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEYS_FIELD_NUMBER: _ClassVar[int]
    SCOPES_FIELD_NUMBER: _ClassVar[int]
    SCREEN_LOCKED_FIELD_NUMBER: _ClassVar[int]
    STOP_FIELD_NUMBER: _ClassVar[int]
    TAKEOVER_FIELD_NUMBER: _ClassVar[int]
    caller: str
    capabilities: _containers.RepeatedScalarFieldContainer[Capability]
    desktop_id: str
    displays: _containers.RepeatedCompositeFieldContainer[_window_pb2.Display]
    has_approvers: bool
    platform: str
    private_desktop: bool
    public_keys: _containers.RepeatedCompositeFieldContainer[_receipt_pb2.PublicKey]
    scopes: _containers.RepeatedScalarFieldContainer[str]
    screen_locked: bool
    stop: _stop_pb2.StopState
    takeover: _takeover_pb2.Takeover
    def __init__(self, desktop_id: _Optional[str] = ..., platform: _Optional[str] = ..., displays: _Optional[_Iterable[_Union[_window_pb2.Display, _Mapping]]] = ..., public_keys: _Optional[_Iterable[_Union[_receipt_pb2.PublicKey, _Mapping]]] = ..., stop: _Optional[_Union[_stop_pb2.StopState, _Mapping]] = ..., caller: _Optional[str] = ..., scopes: _Optional[_Iterable[str]] = ..., private_desktop: bool = ..., screen_locked: bool = ..., capabilities: _Optional[_Iterable[_Union[Capability, str]]] = ..., takeover: _Optional[_Union[_takeover_pb2.Takeover, _Mapping]] = ..., has_approvers: bool = ...) -> None: ...

class ListDesktopsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListDesktopsResponse(_message.Message):
    __slots__ = ["names"]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, names: _Optional[_Iterable[str]] = ...) -> None: ...

class ListWindowsRequest(_message.Message):
    __slots__ = ["filter", "include_hidden"]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_HIDDEN_FIELD_NUMBER: _ClassVar[int]
    filter: _window_pb2.WindowSelector
    include_hidden: bool
    def __init__(self, filter: _Optional[_Union[_window_pb2.WindowSelector, _Mapping]] = ..., include_hidden: bool = ...) -> None: ...

class ListWindowsResponse(_message.Message):
    __slots__ = ["out_of_reach", "windows"]
    OUT_OF_REACH_FIELD_NUMBER: _ClassVar[int]
    WINDOWS_FIELD_NUMBER: _ClassVar[int]
    out_of_reach: _containers.RepeatedCompositeFieldContainer[_window_pb2.Window]
    windows: _containers.RepeatedCompositeFieldContainer[_window_pb2.Window]
    def __init__(self, windows: _Optional[_Iterable[_Union[_window_pb2.Window, _Mapping]]] = ..., out_of_reach: _Optional[_Iterable[_Union[_window_pb2.Window, _Mapping]]] = ...) -> None: ...

class ObserveRequest(_message.Message):
    __slots__ = ["display", "image", "lease_ttl", "mode", "session_id", "tree", "window", "zoom"]
    DISPLAY_FIELD_NUMBER: _ClassVar[int]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    LEASE_TTL_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    ZOOM_FIELD_NUMBER: _ClassVar[int]
    display: _window_pb2.DisplaySelector
    image: _observation_pb2.ImageOptions
    lease_ttl: _duration_pb2.Duration
    mode: _observation_pb2.ObserveMode
    session_id: str
    tree: _element_pb2.TreeOptions
    window: _window_pb2.WindowSelector
    zoom: _observation_pb2.Zoom
    def __init__(self, window: _Optional[_Union[_window_pb2.WindowSelector, _Mapping]] = ..., display: _Optional[_Union[_window_pb2.DisplaySelector, _Mapping]] = ..., zoom: _Optional[_Union[_observation_pb2.Zoom, _Mapping]] = ..., mode: _Optional[_Union[_observation_pb2.ObserveMode, str]] = ..., image: _Optional[_Union[_observation_pb2.ImageOptions, _Mapping]] = ..., lease_ttl: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., tree: _Optional[_Union[_element_pb2.TreeOptions, _Mapping]] = ..., session_id: _Optional[str] = ...) -> None: ...

class ObserveResponse(_message.Message):
    __slots__ = ["observation"]
    OBSERVATION_FIELD_NUMBER: _ClassVar[int]
    observation: _observation_pb2.Observation
    def __init__(self, observation: _Optional[_Union[_observation_pb2.Observation, _Mapping]] = ...) -> None: ...

class Refresh(_message.Message):
    __slots__ = ["image", "max_wait", "min_wait", "mode", "skip", "tree"]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    MAX_WAIT_FIELD_NUMBER: _ClassVar[int]
    MIN_WAIT_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    SKIP_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    image: _observation_pb2.ImageOptions
    max_wait: _duration_pb2.Duration
    min_wait: _duration_pb2.Duration
    mode: _observation_pb2.ObserveMode
    skip: bool
    tree: _element_pb2.TreeOptions
    def __init__(self, skip: bool = ..., mode: _Optional[_Union[_observation_pb2.ObserveMode, str]] = ..., image: _Optional[_Union[_observation_pb2.ImageOptions, _Mapping]] = ..., min_wait: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., max_wait: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., tree: _Optional[_Union[_element_pb2.TreeOptions, _Mapping]] = ...) -> None: ...

class ReleaseRequest(_message.Message):
    __slots__ = ["observation_id"]
    OBSERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    observation_id: str
    def __init__(self, observation_id: _Optional[str] = ...) -> None: ...

class ReleaseResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ResetDesktopRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ResetDesktopResponse(_message.Message):
    __slots__ = ["receipt"]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    receipt: _receipt_pb2.Receipt
    def __init__(self, receipt: _Optional[_Union[_receipt_pb2.Receipt, _Mapping]] = ...) -> None: ...

class WaitForRequest(_message.Message):
    __slots__ = ["condition", "refresh", "session_id", "timeout", "window"]
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    REFRESH_FIELD_NUMBER: _ClassVar[int]
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    condition: _wait_pb2.Condition
    refresh: Refresh
    session_id: str
    timeout: _duration_pb2.Duration
    window: _window_pb2.WindowSelector
    def __init__(self, window: _Optional[_Union[_window_pb2.WindowSelector, _Mapping]] = ..., condition: _Optional[_Union[_wait_pb2.Condition, _Mapping]] = ..., timeout: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., refresh: _Optional[_Union[Refresh, _Mapping]] = ..., session_id: _Optional[str] = ...) -> None: ...

class WaitForResponse(_message.Message):
    __slots__ = ["answer", "element", "message", "observation"]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_FIELD_NUMBER: _ClassVar[int]
    answer: _wait_pb2.WaitAnswer
    element: _element_pb2.Element
    message: str
    observation: _observation_pb2.Observation
    def __init__(self, answer: _Optional[_Union[_wait_pb2.WaitAnswer, str]] = ..., message: _Optional[str] = ..., element: _Optional[_Union[_element_pb2.Element, _Mapping]] = ..., observation: _Optional[_Union[_observation_pb2.Observation, _Mapping]] = ...) -> None: ...

class Capability(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
