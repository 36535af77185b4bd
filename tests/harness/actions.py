"""Short builders of actions. Keyword arguments are fields of the action.

A target is x, y in image pixels, an element, an element's id, or a dict that is a locator.
"""

from harness.protos import pb


def duration(seconds):
    return {"seconds": int(seconds), "nanos": round(seconds % 1 * 1e9)}


def _point(x, y):
    return {"x": x, "y": y}


def _element(element):
    if isinstance(element, dict):
        return {"locator": element}
    return {"element_id": getattr(element, "id", element)}


def _target(target):
    return {"point": _point(*target)} if len(target) == 2 else _element(*target)


def click(*target, **fields):
    return pb.Action(click=_target(target) | fields)


def move(*target):
    return pb.Action(move=_target(target))


def scroll(*target, **fields):
    return pb.Action(scroll=_target(target) | fields)


def drag(*path, **fields):
    return pb.Action(drag={"path": [_point(*point) for point in path]} | fields)


def type_text(text):
    return pb.Action(type_text={"text": text})


def type_secret(name):
    return pb.Action(type_text={"secret": name})


def key(chord, hold=None):
    return pb.Action(press_key={"chord": chord, "hold": None if hold is None else duration(hold)})


def button_down(x, y, **fields):
    return pb.Action(button_down={"point": _point(x, y)} | fields)


def button_up(*point, **fields):
    return pb.Action(button_up=pb.ButtonUp(point=_point(*point) if point else None, **fields))


def key_down(name):
    return pb.Action(key_down={"key": name})


def key_up(name):
    return pb.Action(key_up={"key": name})


def wait(seconds):
    return pb.Action(wait={"duration": duration(seconds)})


def wait_for(**condition):
    return pb.Action(wait_for=condition)


def choose_file(path, opener=None):
    return pb.Action(choose_file={"path": str(path)} | (_element(opener) if opener else {}))


def set_value(element, value):
    return pb.Action(set_value=_element(element) | {"value": value})


def select_text(element, **fields):
    return pb.Action(select_text=_element(element) | fields)


def insert_text(element, text, **fields):
    return pb.Action(insert_text=_element(element) | {"text": text} | fields)


def increment(element):
    return pb.Action(increment=_element(element))


def decrement(element):
    return pb.Action(decrement=_element(element))


def show_context_menu(element):
    return pb.Action(show_context_menu=_element(element))


def perform(element, name):
    return pb.Action(perform_action=_element(element) | {"name": name})


def select_menu(*path):
    return pb.Action(select_menu={"path": path})


def paste(text):
    return pb.Action(paste={"text": text})


def move_window(x, y):
    return pb.Action(move_window={"origin": _point(x, y)})


def resize_window(width, height):
    return pb.Action(resize_window={"width": width, "height": height})


def minimize_window():
    return pb.Action(minimize_window={})


def focus_window():
    return pb.Action(focus_window={})


def close_window():
    return pb.Action(close_window={})


def restore_window(window):
    return pb.Action(restore_window={"window": window})


def launch_app(name, *arguments):
    return pb.Action(launch_app={"name": name, "arguments": map(str, arguments)})


def quit_app(process, **fields):
    """Takes an App or a Window."""
    identity = {"pid": process.pid, "process_generation": process.process_generation}
    return pb.Action(quit_app=identity | fields)


def write_clipboard(text):
    return pb.Action(write_clipboard={"text": text})
