"""Builds the steps of a batch, for View.act. A point is (x, y) in the pixels of the image."""

import numbers
import os
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, Literal

from google.protobuf.duration_pb2 import Duration

from backseat import pb

Point = tuple[float, float]
Element = pb.Element | str | pb.Locator
"""An element of the observation, its id, or a locator."""
Target = Point | Element
Button = Literal["left", "right", "middle", "back", "forward"]


def duration(seconds: float) -> Duration:
    made = Duration()
    made.FromTimedelta(timedelta(seconds=seconds))
    return made


def _point(point: Point) -> pb.Point:
    x, y = point
    if not all(isinstance(each, numbers.Real) for each in point):
        raise TypeError(f"a point needs two numbers, as (x, y), and not {point!r}")
    return pb.Point(x=x, y=y)


def locator(
    role: str = "",
    name: str = "",
    *,
    text: str = "",
    states: Sequence[str] = (),
    within: pb.Locator | None = None,
    index: int | None = None,
) -> pb.Locator:
    """Is looked for when its step runs. `name` is the whole name, and `text` a part."""
    return pb.Locator(
        role=role, name=name, text=text, states=_names(states), within=within, index=index
    )


def _element(element: Element, prefix: str = "") -> dict[str, Any]:
    if isinstance(element, pb.Locator):
        return {f"{prefix}locator": element}
    return {f"{prefix}element_id": element if isinstance(element, str) else element.id}


def _target(target: Target) -> dict[str, Any]:
    if isinstance(target, pb.Element | str | pb.Locator):
        return _element(target)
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


def drag_to(
    element: Element, goal: Element, *, button: Button = "left", modifiers: Sequence[str] = ()
) -> pb.Action:
    """Give both by locator, or neither."""
    ends = _element(element) | _element(goal, "to_")
    return pb.Action(drag=pb.Drag(**ends, button=_button(button), modifiers=_names(modifiers)))


def button_down(point: Point, *, button: Button = "left") -> pb.Action:
    return pb.Action(button_down=pb.ButtonDown(point=_point(point), button=_button(button)))


def button_up(point: Point | None = None, *, button: Button = "left") -> pb.Action:
    at = None if point is None else _point(point)
    return pb.Action(button_up=pb.ButtonUp(point=at, button=_button(button)))


def type_text(text: str) -> pb.Action:
    return pb.Action(type_text=pb.TypeText(text=text))


def type_secret(name: str) -> pb.Action:
    """A stored secret, into a password field."""
    return pb.Action(type_text=pb.TypeText(secret=name))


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


def wait_for(**condition: Any) -> pb.Action:
    """Takes one field of a Condition, such as text_appears="Saved"."""
    return pb.Action(wait_for=pb.Condition(**condition))


def choose_file(path: str | os.PathLike[str], opener: Element | None = None) -> pb.Action:
    """The path is absolute, on the desktop's machine. `opener` is clicked to open the chooser."""
    named = {} if opener is None else _element(opener)
    return pb.Action(choose_file=pb.ChooseFile(path=os.fspath(path), **named))


def set_value(element: Element, value: str | float | bool) -> pb.Action:
    """A field's text, a number, whether a box is checked, or an option's name."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return pb.Action(set_value=pb.SetValue(**_element(element), value=text))


def select_text(element: Element, start: int = 0, end: int | None = None) -> pb.Action:
    return pb.Action(select_text=pb.SelectText(**_element(element), start=start, end=end))


def insert_text(element: Element, text: str, offset: int | None = None) -> pb.Action:
    return pb.Action(insert_text=pb.InsertText(**_element(element), text=text, offset=offset))


def increment(element: Element) -> pb.Action:
    return pb.Action(increment=pb.Increment(**_element(element)))


def decrement(element: Element) -> pb.Action:
    return pb.Action(decrement=pb.Decrement(**_element(element)))


def show_context_menu(element: Element) -> pb.Action:
    return pb.Action(show_context_menu=pb.ShowContextMenu(**_element(element)))


def perform_action(element: Element, name: str) -> pb.Action:
    return pb.Action(perform_action=pb.PerformAction(**_element(element), name=name))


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
