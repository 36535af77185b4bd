"""Builds the steps of a batch, for View.act. A point is (x, y) in the pixels of the image."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, Literal

from google.protobuf.duration_pb2 import Duration

from backseat import pb

Point = tuple[float, float]
Element = pb.Element | str
"""An element of the observation, or its id."""
Target = Point | Element
Button = Literal["left", "right", "middle", "back", "forward"]


def duration(seconds: float) -> Duration:
    made = Duration()
    made.FromTimedelta(timedelta(seconds=seconds))
    return made


def _point(point: Point) -> pb.Point:
    x, y = point
    return pb.Point(x=x, y=y)


def _id(element: Element) -> str:
    return element if isinstance(element, str) else element.id


def _target(target: Target) -> dict[str, Any]:
    if isinstance(target, pb.Element | str):
        return {"element_id": _id(target)}
    return {"point": _point(target)}


def _button(button: Button) -> str:
    return f"BUTTON_{button.upper()}"


def _names(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def click(
    target: Target, *, button: Button = "left", count: int = 1, modifiers: Sequence[str] = ()
) -> pb.Action:
    return pb.Action(
        click=pb.Click(
            **_target(target), button=_button(button), count=count, modifiers=_names(modifiers)
        )
    )


def move(target: Target) -> pb.Action:
    return pb.Action(move=pb.Move(**_target(target)))


def scroll(target: Target, *, dx: int = 0, dy: int = 0, modifiers: Sequence[str] = ()) -> pb.Action:
    """In wheel notches; positive is right and down."""
    return pb.Action(scroll=pb.Scroll(**_target(target), dx=dx, dy=dy, modifiers=_names(modifiers)))


def drag(
    path: Iterable[Point],
    *,
    button: Button = "left",
    modifiers: Sequence[str] = (),
    drop_observation_id: str = "",
) -> pb.Action:
    """With `drop_observation_id`, the last point is in that observation of another window."""
    return pb.Action(
        drag=pb.Drag(
            path=map(_point, path),
            button=_button(button),
            modifiers=_names(modifiers),
            drop_observation_id=drop_observation_id,
        )
    )


def button_down(point: Point, *, button: Button = "left") -> pb.Action:
    return pb.Action(button_down=pb.ButtonDown(point=_point(point), button=_button(button)))


def button_up(point: Point | None = None, *, button: Button = "left") -> pb.Action:
    at = None if point is None else _point(point)
    return pb.Action(button_up=pb.ButtonUp(point=at, button=_button(button)))


def type_text(text: str) -> pb.Action:
    return pb.Action(type_text=pb.TypeText(text=text))


def paste(text: str) -> pb.Action:
    return pb.Action(paste=pb.Paste(text=text))


def press_key(chord: str, *, hold: float = 0) -> pb.Action:
    """Such as "Enter" or "ctrl+s"."""
    return pb.Action(press_key=pb.PressKey(chord=chord, hold=duration(hold) if hold else None))


def key_down(key: str) -> pb.Action:
    return pb.Action(key_down=pb.KeyDown(key=key))


def key_up(key: str) -> pb.Action:
    return pb.Action(key_up=pb.KeyUp(key=key))


def wait(seconds: float) -> pb.Action:
    return pb.Action(wait=pb.Wait(duration=duration(seconds)))


def set_value(element: Element, value: str | float | bool) -> pb.Action:
    """A field's text, a number, whether a box is checked, or an option's name."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return pb.Action(set_value=pb.SetValue(element_id=_id(element), value=text))


def select_text(element: Element, start: int = 0, end: int | None = None) -> pb.Action:
    return pb.Action(select_text=pb.SelectText(element_id=_id(element), start=start, end=end))


def insert_text(element: Element, text: str, offset: int | None = None) -> pb.Action:
    return pb.Action(insert_text=pb.InsertText(element_id=_id(element), text=text, offset=offset))


def increment(element: Element) -> pb.Action:
    return pb.Action(increment=pb.Increment(element_id=_id(element)))


def decrement(element: Element) -> pb.Action:
    return pb.Action(decrement=pb.Decrement(element_id=_id(element)))


def show_context_menu(element: Element) -> pb.Action:
    return pb.Action(show_context_menu=pb.ShowContextMenu(element_id=_id(element)))


def perform_action(element: Element, name: str) -> pb.Action:
    return pb.Action(perform_action=pb.PerformAction(element_id=_id(element), name=name))


def select_menu(*path: str) -> pb.Action:
    return pb.Action(select_menu=pb.SelectMenu(path=path))


def move_window(x: float, y: float) -> pb.Action:
    """In desktop coordinates."""
    return pb.Action(move_window=pb.MoveWindow(origin=_point((x, y))))


def resize_window(width: float, height: float) -> pb.Action:
    return pb.Action(resize_window=pb.ResizeWindow(width=width, height=height))


def minimize_window() -> pb.Action:
    return pb.Action(minimize_window=pb.MinimizeWindow())


def focus_window() -> pb.Action:
    return pb.Action(focus_window=pb.FocusWindow())


def close_window() -> pb.Action:
    return pb.Action(close_window=pb.CloseWindow())
