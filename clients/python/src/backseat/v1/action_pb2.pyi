from backseat.v1 import element_pb2 as _element_pb2
from backseat.v1 import geometry_pb2 as _geometry_pb2
from backseat.v1 import wait_pb2 as _wait_pb2
from backseat.v1 import window_pb2 as _window_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

BUTTON_BACK: Button
BUTTON_FORWARD: Button
BUTTON_LEFT: Button
BUTTON_MIDDLE: Button
BUTTON_RIGHT: Button
BUTTON_UNSPECIFIED: Button
DELIVERY_AUTO: Delivery
DELIVERY_BACKGROUND: Delivery
DELIVERY_FOREGROUND: Delivery
DELIVERY_UNSPECIFIED: Delivery
DESCRIPTOR: _descriptor.FileDescriptor

class Action(_message.Message):
    __slots__ = ["button_down", "button_up", "choose_file", "click", "close_window", "decrement", "drag", "focus_window", "increment", "insert_text", "key_down", "key_up", "launch_app", "minimize_window", "move", "move_window", "paste", "perform_action", "press_key", "quit_app", "resize_window", "restore_window", "scroll", "select_menu", "select_text", "set_value", "show_context_menu", "type_text", "wait", "wait_for", "write_clipboard"]
    BUTTON_DOWN_FIELD_NUMBER: _ClassVar[int]
    BUTTON_UP_FIELD_NUMBER: _ClassVar[int]
    CHOOSE_FILE_FIELD_NUMBER: _ClassVar[int]
    CLICK_FIELD_NUMBER: _ClassVar[int]
    CLOSE_WINDOW_FIELD_NUMBER: _ClassVar[int]
    DECREMENT_FIELD_NUMBER: _ClassVar[int]
    DRAG_FIELD_NUMBER: _ClassVar[int]
    FOCUS_WINDOW_FIELD_NUMBER: _ClassVar[int]
    INCREMENT_FIELD_NUMBER: _ClassVar[int]
    INSERT_TEXT_FIELD_NUMBER: _ClassVar[int]
    KEY_DOWN_FIELD_NUMBER: _ClassVar[int]
    KEY_UP_FIELD_NUMBER: _ClassVar[int]
    LAUNCH_APP_FIELD_NUMBER: _ClassVar[int]
    MINIMIZE_WINDOW_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    MOVE_WINDOW_FIELD_NUMBER: _ClassVar[int]
    PASTE_FIELD_NUMBER: _ClassVar[int]
    PERFORM_ACTION_FIELD_NUMBER: _ClassVar[int]
    PRESS_KEY_FIELD_NUMBER: _ClassVar[int]
    QUIT_APP_FIELD_NUMBER: _ClassVar[int]
    RESIZE_WINDOW_FIELD_NUMBER: _ClassVar[int]
    RESTORE_WINDOW_FIELD_NUMBER: _ClassVar[int]
    SCROLL_FIELD_NUMBER: _ClassVar[int]
    SELECT_MENU_FIELD_NUMBER: _ClassVar[int]
    SELECT_TEXT_FIELD_NUMBER: _ClassVar[int]
    SET_VALUE_FIELD_NUMBER: _ClassVar[int]
    SHOW_CONTEXT_MENU_FIELD_NUMBER: _ClassVar[int]
    TYPE_TEXT_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    WAIT_FOR_FIELD_NUMBER: _ClassVar[int]
    WRITE_CLIPBOARD_FIELD_NUMBER: _ClassVar[int]
    button_down: ButtonDown
    button_up: ButtonUp
    choose_file: ChooseFile
    click: Click
    close_window: CloseWindow
    decrement: Decrement
    drag: Drag
    focus_window: FocusWindow
    increment: Increment
    insert_text: InsertText
    key_down: KeyDown
    key_up: KeyUp
    launch_app: LaunchApp
    minimize_window: MinimizeWindow
    move: Move
    move_window: MoveWindow
    paste: Paste
    perform_action: PerformAction
    press_key: PressKey
    quit_app: QuitApp
    resize_window: ResizeWindow
    restore_window: RestoreWindow
    scroll: Scroll
    select_menu: SelectMenu
    select_text: SelectText
    set_value: SetValue
    show_context_menu: ShowContextMenu
    type_text: TypeText
    wait: Wait
    wait_for: _wait_pb2.Condition
    write_clipboard: WriteClipboard
    def __init__(self, click: _Optional[_Union[Click, _Mapping]] = ..., move: _Optional[_Union[Move, _Mapping]] = ..., scroll: _Optional[_Union[Scroll, _Mapping]] = ..., drag: _Optional[_Union[Drag, _Mapping]] = ..., type_text: _Optional[_Union[TypeText, _Mapping]] = ..., press_key: _Optional[_Union[PressKey, _Mapping]] = ..., set_value: _Optional[_Union[SetValue, _Mapping]] = ..., button_down: _Optional[_Union[ButtonDown, _Mapping]] = ..., button_up: _Optional[_Union[ButtonUp, _Mapping]] = ..., key_down: _Optional[_Union[KeyDown, _Mapping]] = ..., key_up: _Optional[_Union[KeyUp, _Mapping]] = ..., wait: _Optional[_Union[Wait, _Mapping]] = ..., select_text: _Optional[_Union[SelectText, _Mapping]] = ..., insert_text: _Optional[_Union[InsertText, _Mapping]] = ..., increment: _Optional[_Union[Increment, _Mapping]] = ..., decrement: _Optional[_Union[Decrement, _Mapping]] = ..., show_context_menu: _Optional[_Union[ShowContextMenu, _Mapping]] = ..., perform_action: _Optional[_Union[PerformAction, _Mapping]] = ..., select_menu: _Optional[_Union[SelectMenu, _Mapping]] = ..., paste: _Optional[_Union[Paste, _Mapping]] = ..., move_window: _Optional[_Union[MoveWindow, _Mapping]] = ..., resize_window: _Optional[_Union[ResizeWindow, _Mapping]] = ..., minimize_window: _Optional[_Union[MinimizeWindow, _Mapping]] = ..., focus_window: _Optional[_Union[FocusWindow, _Mapping]] = ..., close_window: _Optional[_Union[CloseWindow, _Mapping]] = ..., restore_window: _Optional[_Union[RestoreWindow, _Mapping]] = ..., launch_app: _Optional[_Union[LaunchApp, _Mapping]] = ..., quit_app: _Optional[_Union[QuitApp, _Mapping]] = ..., write_clipboard: _Optional[_Union[WriteClipboard, _Mapping]] = ..., wait_for: _Optional[_Union[_wait_pb2.Condition, _Mapping]] = ..., choose_file: _Optional[_Union[ChooseFile, _Mapping]] = ...) -> None: ...

class ButtonDown(_message.Message):
    __slots__ = ["button", "point"]
    BUTTON_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    button: Button
    point: _geometry_pb2.Point
    def __init__(self, point: _Optional[_Union[_geometry_pb2.Point, _Mapping]] = ..., button: _Optional[_Union[Button, str]] = ...) -> None: ...

class ButtonUp(_message.Message):
    __slots__ = ["button", "point"]
    BUTTON_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    button: Button
    point: _geometry_pb2.Point
    def __init__(self, point: _Optional[_Union[_geometry_pb2.Point, _Mapping]] = ..., button: _Optional[_Union[Button, str]] = ...) -> None: ...

class ChooseFile(_message.Message):
    __slots__ = ["element_id", "locator", "path"]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    element_id: str
    locator: _element_pb2.Locator
    path: str
    def __init__(self, path: _Optional[str] = ..., element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ...) -> None: ...

class Click(_message.Message):
    __slots__ = ["button", "count", "element_id", "locator", "modifiers", "point"]
    BUTTON_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    MODIFIERS_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    button: Button
    count: int
    element_id: str
    locator: _element_pb2.Locator
    modifiers: _containers.RepeatedScalarFieldContainer[str]
    point: _geometry_pb2.Point
    def __init__(self, point: _Optional[_Union[_geometry_pb2.Point, _Mapping]] = ..., element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ..., button: _Optional[_Union[Button, str]] = ..., count: _Optional[int] = ..., modifiers: _Optional[_Iterable[str]] = ...) -> None: ...

class CloseWindow(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Decrement(_message.Message):
    __slots__ = ["element_id", "locator"]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    element_id: str
    locator: _element_pb2.Locator
    def __init__(self, element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ...) -> None: ...

class Drag(_message.Message):
    __slots__ = ["button", "drop_observation_id", "element_id", "locator", "modifiers", "path", "to_element_id", "to_locator"]
    BUTTON_FIELD_NUMBER: _ClassVar[int]
    DROP_OBSERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    MODIFIERS_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    TO_ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    TO_LOCATOR_FIELD_NUMBER: _ClassVar[int]
    button: Button
    drop_observation_id: str
    element_id: str
    locator: _element_pb2.Locator
    modifiers: _containers.RepeatedScalarFieldContainer[str]
    path: _containers.RepeatedCompositeFieldContainer[_geometry_pb2.Point]
    to_element_id: str
    to_locator: _element_pb2.Locator
    def __init__(self, path: _Optional[_Iterable[_Union[_geometry_pb2.Point, _Mapping]]] = ..., button: _Optional[_Union[Button, str]] = ..., modifiers: _Optional[_Iterable[str]] = ..., drop_observation_id: _Optional[str] = ..., element_id: _Optional[str] = ..., to_element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ..., to_locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ...) -> None: ...

class FocusWindow(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Increment(_message.Message):
    __slots__ = ["element_id", "locator"]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    element_id: str
    locator: _element_pb2.Locator
    def __init__(self, element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ...) -> None: ...

class InsertText(_message.Message):
    __slots__ = ["element_id", "locator", "offset", "text"]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    element_id: str
    locator: _element_pb2.Locator
    offset: int
    text: str
    def __init__(self, element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ..., text: _Optional[str] = ..., offset: _Optional[int] = ...) -> None: ...

class KeyDown(_message.Message):
    __slots__ = ["key"]
    KEY_FIELD_NUMBER: _ClassVar[int]
    key: str
    def __init__(self, key: _Optional[str] = ...) -> None: ...

class KeyUp(_message.Message):
    __slots__ = ["key"]
    KEY_FIELD_NUMBER: _ClassVar[int]
    key: str
    def __init__(self, key: _Optional[str] = ...) -> None: ...

class LaunchApp(_message.Message):
    __slots__ = ["arguments", "name"]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    arguments: _containers.RepeatedScalarFieldContainer[str]
    name: str
    def __init__(self, name: _Optional[str] = ..., arguments: _Optional[_Iterable[str]] = ...) -> None: ...

class MinimizeWindow(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Move(_message.Message):
    __slots__ = ["element_id", "locator", "point"]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    element_id: str
    locator: _element_pb2.Locator
    point: _geometry_pb2.Point
    def __init__(self, point: _Optional[_Union[_geometry_pb2.Point, _Mapping]] = ..., element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ...) -> None: ...

class MoveWindow(_message.Message):
    __slots__ = ["origin"]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    origin: _geometry_pb2.Point
    def __init__(self, origin: _Optional[_Union[_geometry_pb2.Point, _Mapping]] = ...) -> None: ...

class Paste(_message.Message):
    __slots__ = ["text"]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...

class PerformAction(_message.Message):
    __slots__ = ["element_id", "locator", "name"]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    element_id: str
    locator: _element_pb2.Locator
    name: str
    def __init__(self, element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ..., name: _Optional[str] = ...) -> None: ...

class PressKey(_message.Message):
    __slots__ = ["chord", "hold"]
    CHORD_FIELD_NUMBER: _ClassVar[int]
    HOLD_FIELD_NUMBER: _ClassVar[int]
    chord: str
    hold: _duration_pb2.Duration
    def __init__(self, chord: _Optional[str] = ..., hold: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class QuitApp(_message.Message):
    __slots__ = ["force", "pid", "process_generation"]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    PID_FIELD_NUMBER: _ClassVar[int]
    PROCESS_GENERATION_FIELD_NUMBER: _ClassVar[int]
    force: bool
    pid: int
    process_generation: int
    def __init__(self, pid: _Optional[int] = ..., process_generation: _Optional[int] = ..., force: bool = ...) -> None: ...

class ResizeWindow(_message.Message):
    __slots__ = ["height", "width"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    height: float
    width: float
    def __init__(self, width: _Optional[float] = ..., height: _Optional[float] = ...) -> None: ...

class RestoreWindow(_message.Message):
    __slots__ = ["window"]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    window: _window_pb2.Window
    def __init__(self, window: _Optional[_Union[_window_pb2.Window, _Mapping]] = ...) -> None: ...

class Scroll(_message.Message):
    __slots__ = ["dx", "dy", "element_id", "locator", "modifiers", "point"]
    DX_FIELD_NUMBER: _ClassVar[int]
    DY_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    MODIFIERS_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    dx: int
    dy: int
    element_id: str
    locator: _element_pb2.Locator
    modifiers: _containers.RepeatedScalarFieldContainer[str]
    point: _geometry_pb2.Point
    def __init__(self, point: _Optional[_Union[_geometry_pb2.Point, _Mapping]] = ..., element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ..., dx: _Optional[int] = ..., dy: _Optional[int] = ..., modifiers: _Optional[_Iterable[str]] = ...) -> None: ...

class SelectMenu(_message.Message):
    __slots__ = ["path"]
    PATH_FIELD_NUMBER: _ClassVar[int]
    path: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, path: _Optional[_Iterable[str]] = ...) -> None: ...

class SelectText(_message.Message):
    __slots__ = ["element_id", "end", "locator", "start"]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    element_id: str
    end: int
    locator: _element_pb2.Locator
    start: int
    def __init__(self, element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ..., start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class SetValue(_message.Message):
    __slots__ = ["element_id", "locator", "value"]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    element_id: str
    locator: _element_pb2.Locator
    value: str
    def __init__(self, element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ..., value: _Optional[str] = ...) -> None: ...

class ShowContextMenu(_message.Message):
    __slots__ = ["element_id", "locator"]
    ELEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    LOCATOR_FIELD_NUMBER: _ClassVar[int]
    element_id: str
    locator: _element_pb2.Locator
    def __init__(self, element_id: _Optional[str] = ..., locator: _Optional[_Union[_element_pb2.Locator, _Mapping]] = ...) -> None: ...

class TypeText(_message.Message):
    __slots__ = ["secret", "text"]
    SECRET_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    secret: str
    text: str
    def __init__(self, text: _Optional[str] = ..., secret: _Optional[str] = ...) -> None: ...

class Wait(_message.Message):
    __slots__ = ["duration"]
    DURATION_FIELD_NUMBER: _ClassVar[int]
    duration: _duration_pb2.Duration
    def __init__(self, duration: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class WriteClipboard(_message.Message):
    __slots__ = ["text"]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...

class Delivery(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Button(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
