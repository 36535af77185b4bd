"""The adapters for computer-use models, judged by what the window received."""

import base64
import contextlib
import io
import itertools
import json
import runpy
import subprocess
import sys
import types

import PIL.Image
import PIL.ImageChops
import pytest
from Xlib import X

import backseat
from backseat.models import (
    AnthropicAdapter,
    DeclinedError,
    GeminiAdapter,
    OpenAIAdapter,
    UnknownOutputError,
)
from harness.clients import PYTHON_CLIENT, CoveredForm, examples
from harness.paths import BUILD
from harness.waiting import PATIENCE, read_line

MODIFIERS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask}


@pytest.fixture
def sdk(server):
    with backseat.connect(socket=server.socket) as sdk:
        yield sdk


@pytest.fixture
def adapt(sdk, app):
    return lambda kind, **options: kind(sdk, sdk.window(app.id), **options)


def use(name, **arguments):
    call = {"type": "tool_use", "id": f"id-{name}", "toolset_name": "computer"}
    return call | {"name": name, "input": arguments}


def batch(*actions, **fields):
    return [{"type": "computer_call", "call_id": "c", "actions": list(actions), **fields}]


def function(name, **arguments):
    return {"functionCall": {"name": name, "args": arguments}}


def step(name, **arguments):
    return {"type": "function_call", "id": f"id-{name}", "name": name, "arguments": arguments}


def decode(png):
    return PIL.Image.open(io.BytesIO(base64.b64decode(png.split(",")[-1]))).convert("RGB")


def image_of(result):
    return decode(result["content"][0]["source"]["data"])


def received(app):
    """What arrived since the last call: "ctrl+1@5,6" is a press of button 1, "ctrl+s" of a key."""
    words = []
    for event in app.events("button_press", "key_press"):
        held = [name for name, mask in MODIFIERS.items() if event.state & mask]
        if event.kind == "button_press":
            words.append("+".join([*held, f"{event.button}@{event.x},{event.y}"]))
        elif not event.keysym.endswith("_L"):
            words.append("+".join([*held, event.keysym]))
    app.clear()
    return words


def last(app, kind):
    event = app.events(kind)[-1]
    return event.x, event.y


def test_every_action_of_anthropics_toolset(adapt, app):
    computer = adapt(AnthropicAdapter)
    assert (computer.tool, computer.betas) == ({"type": "computer_toolset_20260801"}, [])

    def run(*calls):
        results = computer.run(calls)
        assert not any(result.get("is_error") for result in results), results
        return results

    at = {"coordinate": [30, 40]}
    scroll = {"scroll_direction": "left", "scroll_amount": 2}
    for call, expected in [
        (use("left_click", **at, text="ctrl+shift"), ["ctrl+shift+1@30,40"]),
        (use("right_click"), ["3@30,40"]),
        (use("middle_click", coordinate=[1, 2], key="alt"), ["alt+2@1,2"]),
        (use("double_click", **at), ["1@30,40"] * 2),
        (use("triple_click", **at), ["1@30,40"] * 3),
        (use("scroll", **scroll, text="shift"), ["shift+6@30,40"] * 2),
        (use("type", text="a\n"), ["a", "Return"]),
        (use("key", text="ctrl+s"), ["ctrl+s"]),
        (use("key", text="Page_Down Tab", repeat=2), ["Next", "Tab"] * 2),
        (use("hold_key", text="Down", duration=0.05), ["Down"]),
        (use("wait", duration=0), []),
    ]:
        [result] = run(call)
        assert (result["tool_use_id"], result["toolset_name"]) == (call["id"], "computer")
        assert received(app) == expected, call

    run(use("left_click_drag", start_coordinate=[5, 6], coordinate=[200, 100]))
    assert (last(app, "button_release"), received(app)) == ((200, 100), ["1@5,6"])
    run(use("left_mouse_down"))
    run(use("screenshot"))
    run(use("mouse_move", coordinate=[70, 80]))
    assert app.events("button_release") == []
    *_, position = run(use("left_mouse_up"), use("cursor_position"))
    assert (last(app, "button_release"), received(app)) == ((70, 80), ["1@200,100"])
    assert position["content"] == [{"type": "text", "text": "X=70,Y=80"}]


def test_every_action_of_openai(adapt, app):
    computer = adapt(OpenAIAdapter)
    at = {"x": 30, "y": 40}
    buttons = {"left": 1, "right": 3, "wheel": 2, "back": 8, "forward": 9}
    for action, expected in [
        *(({"type": "click", "button": b, **at}, [f"{n}@30,40"]) for b, n in buttons.items()),
        ({"type": "double_click", **at, "keys": ["CTRL"]}, ["ctrl+1@30,40"] * 2),
        ({"type": "scroll", **at, "scroll_x": -10, "scroll_y": 0}, ["6@30,40"]),
        ({"type": "scroll", **at, "scroll_x": 0, "scroll_y": 600}, ["5@30,40"] * 6),
        ({"type": "keypress", "keys": ["CTRL", "A"]}, ["ctrl+a"]),
        ({"type": "keypress", "keys": ["ARROWUP", "OPTION"]}, ["alt+Up"]),
        ({"type": "keypress", "keys": ["a", "ENTER"]}, ["a", "Return"]),
        ({"type": "type", "text": "hi"}, ["h", "i"]),
        ({"type": "wait"}, []),
        ({"type": "screenshot"}, []),
    ]:
        [output] = computer.run([{"type": "reasoning"}, *batch(action)])
        assert received(app) == expected, action
    assert (output["type"], output["call_id"]) == ("computer_call_output", "c")
    assert decode(output["output"]["image_url"]).size == (640, 480)

    computer.run(batch({"type": "drag", "path": [at, {"x": 90, "y": 10}, {"x": 200, "y": 100}]}))
    assert (last(app, "button_release"), received(app)) == ((200, 100), ["1@30,40"])
    computer.run(batch({"type": "move", "x": 7, "y": 8, "keys": ["SHIFT"]}))
    assert (last(app, "motion"), app.events("motion")[-1].state) == ((7, 8), X.ShiftMask)

    preview = adapt(OpenAIAdapter, preview=True)
    assert (preview.tool["display_width"], preview.tool["environment"]) == (640, "linux")
    preview.run([{"type": "computer_call", "call_id": "d", "action": {"type": "click", **at}}])
    assert received(app) == ["1@30,40"]


def test_the_points_of_openais_drag_may_be_pairs(adapt, app):
    computer = adapt(OpenAIAdapter)
    computer.run(batch({"type": "drag", "path": [[30, 40], {"x": 90, "y": 10}, [200, 100]]}))
    assert (last(app, "button_release"), received(app)) == ((200, 100), ["1@30,40"])
    for bad in ([1], [1, 2, 3], ["1", 2]):
        _, message = computer.run(batch({"type": "drag", "path": [[30, 40], bad]}))
        assert "Give each point as" in message["content"][0]["text"]
    assert app.events() == []


def test_every_function_of_gemini(adapt, app, monkeypatch):
    computer = adapt(GeminiAdapter, search_url="s", own_functions=["mine"])

    def run(*calls):
        parts = computer.run(calls)
        assert not any("error" in part["function_response"]["response"] for part in parts), parts
        return parts

    at = {"x": 500, "y": 250, "intent": "test"}
    there = "@320,120"
    for call, expected in [
        (function("click", x=999, y=0), ["1@639,0"]),
        (function("click_at", **at), [f"1{there}"]),
        (function("double_click", **at), [f"1{there}"] * 2),
        (function("triple_click", **at), [f"1{there}"] * 3),
        (function("middle_click", **at), [f"2{there}"]),
        (function("right_click", **at), [f"3{there}"]),
        (function("scroll", **at, direction="down"), [f"5{there}"] * 3),
        (function("scroll_at", **at, direction="right", magnitude=300), [f"7{there}"] * 2),
        (function("scroll_document", direction="up"), ["4@320,240"] * 4),
        (function("type", text="a", press_enter=True), ["a", "Return"]),
        (function("type_text_at", **at, text="b"), [f"1{there}", "ctrl+a", "BackSpace", "b"]),
        (function("press_key", key="Escape"), ["Escape"]),
        (function("hotkey", keys=["Control", "c"]), ["ctrl+c"]),
        (function("key_combination", keys="Control+Alt+X"), ["ctrl+alt+x"]),
        (function("key_down", key="Shift"), []),
        (function("click", **at), [f"shift+1{there}"]),
        (function("key_up", key="Shift"), []),
        (function("navigate", url="u"), ["ctrl+l", "u", "Delete", "Return"]),
        (function("search"), ["ctrl+l", "s", "Delete", "Return"]),
        (function("go_back"), ["alt+Left"]),
        (function("go_forward"), ["alt+Right"]),
        (function("take_screenshot"), []),
        (function("open_web_browser"), []),
    ]:
        [part] = run({"text": "I think"}, function("mine"), call)
        assert received(app) == expected, call
    assert part["function_response"]["response"] == {"url": "window:Plain"}
    assert decode(part["function_response"]["parts"][0]["inline_data"]["data"]).size == (640, 480)

    run(function("drag_and_drop", **at, destination_x=100, destination_y=500))
    assert (last(app, "button_release"), received(app)) == ((64, 240), [f"1{there}"])
    run(function("mouse_down", **at))
    run(function("mouse_up", x=100, y=100))
    assert (last(app, "button_release"), received(app)) == ((64, 48), [f"1{there}"])
    for name, x in (("move", 100), ("hover_at", 200)):
        run(function(name, x=x, y=0))
        assert last(app, "motion") == (x * 0.64, 0)

    monkeypatch.setattr("time.sleep", (slept := []).append)
    run(function("wait"), function("wait", seconds=3), function("wait_5_seconds"))
    assert slept == [1, 3, 5]


def test_geminis_drag_goes_from_start_to_end(adapt, app):
    drag = function("drag_and_drop", start_x=500, start_y=250, end_x=100, end_y=500)
    adapt(GeminiAdapter).run([drag])
    assert (last(app, "button_release"), received(app)) == ((64, 240), ["1@320,120"])


def test_geminis_scroll_is_in_pixels_and_its_earlier_forms_in_thousandths(adapt, app):
    computer = adapt(GeminiAdapter)
    for name, distance, turns in [
        ("scroll", {}, 3),
        ("scroll", {"magnitude_in_pixels": 600}, 6),
        ("scroll", {"magnitude_in_pixels": 0}, 0),
        ("scroll", {"magnitude": 999}, 5),
        ("scroll_at", {}, 4),
    ]:
        computer.run([function(name, x=500, y=250, direction="down", **distance)])
        assert received(app) == ["5@320,120"] * turns, (name, distance)


def test_a_step_of_geminis_interactions_is_answered_by_a_function_result(adapt, app):
    computer = adapt(GeminiAdapter, interactions=True, own_functions=["mine"], confirm=bool)
    assert computer.tool == {"type": "computer_use", "environment": "browser"}
    assert computer.screenshot().keys() == {"type", "mime_type", "data"}
    decision = {"decision": "require_confirmation", "explanation": "Sure?"}
    click = step("click", x=500, y=250, safety_decision=decision)
    results = computer.run([{"type": "thought"}, step("mine"), click, step("fly"), step("go_back")])
    assert received(app) == ["1@320,120"]
    assert [(result["type"], result["name"], result["call_id"]) for result in results] == [
        ("function_result", name, f"id-{name}") for name in ("click", "fly", "go_back")
    ]
    clicked, unknown, skipped = (json.loads(result["result"][0]["text"]) for result in results)
    assert clicked == {"url": "window:Plain", "safety_acknowledgement": True}
    assert unknown["error"] == "There is no such function."
    assert skipped["error"].startswith("Not executed")
    image = results[0]["result"][1]
    assert (image["type"], image["mime_type"]) == ("image", "image/png")
    assert decode(image["data"]).size == (640, 480)


def test_a_step_is_answered_as_one_whichever_tool_was_declared(adapt, app):
    [result] = adapt(GeminiAdapter).run([step("type", text="a")])
    assert (result["type"], received(app)) == ("function_result", ["a"])


def test_output_that_is_not_understood_raises_instead_of_looking_done(adapt, app):
    anthropic, openai, gemini = map(adapt, (AnthropicAdapter, OpenAIAdapter, GeminiAdapter))
    block, part = use("type", text="secret"), function("type", text="secret")
    [item] = batch({"type": "type", "text": "secret"})
    for computer, output in [
        (anthropic, [item]),
        (anthropic, [part]),
        (anthropic, [step("go_back")]),
        (anthropic, [{"type": "message", "content": [block]}]),
        (openai, [block]),
        (openai, [part]),
        (gemini, [block]),
        (gemini, [item]),
        (gemini, [{"content": {"parts": [part]}}]),
        (gemini, [{"type": "thought"}, {"type": "gesture_call"}]),
        (gemini, [{"thoughtSignature": "s", "gestureCall": {}}]),
        (gemini, [part, {"functionCall": {}}]),
        (gemini, [part, step("go_back") | {"id": None}]),
        (gemini, [part, step("type") | {"arguments": '{"text": "secret"}'}]),
    ]:
        with pytest.raises(UnknownOutputError) as raised:
            computer.run(output)
        assert "secret" not in str(raised.value)
    assert app.events() == []


def test_a_turn_that_asks_nothing_of_the_computer_has_no_answers(adapt):
    anthropic, openai = map(adapt, (AnthropicAdapter, OpenAIAdapter))
    gemini = adapt(GeminiAdapter, own_functions=["mine"])
    for computer, output in [
        (anthropic, [{"type": "thinking"}, {"type": "tool_use", "id": "a", "name": "bash"}]),
        (openai, [{"type": "message"}, {"type": "function_call", "name": "mine"}]),
        (gemini, [{"text": "Done", "function_call": None}, {"thoughtSignature": "s"}, {}]),
        (gemini, [{"type": "google_search_call"}, {"type": "model_output"}]),
        (gemini, [step("mine")]),
    ]:
        assert computer.run(output) == []


def test_the_image_keeps_its_declared_size_and_points_their_meaning_as_a_popup_opens(adapt, app):
    computer = adapt(AnthropicAdapter, version="computer_20251124")
    assert (computer.tool["display_width_px"], computer.tool["display_height_px"]) == (640, 480)
    assert computer.betas == ["computer-use-2025-11-24"]

    def call(action, **arguments):
        arguments["action"] = action
        return {"type": "tool_use", "id": "a", "name": "computer", "input": arguments}

    popup = app.open_popup((600, 100, 680, 100))
    # Both points are those of the picture without the popup.
    turn = [call("mouse_move", coordinate=[9, 9]), call("left_click", coordinate=[300, 400])]
    _, clicked = computer.run(turn)
    assert received(app) == ["1@300,400"]
    assert image_of(clicked).size == (640, 480)
    assert image_of(clicked).getpixel((600, 75)) == (255, 255, 0)
    computer.run([call("right_click")])
    assert received(app) == ["3@300,400"]
    computer.run([call("left_click", coordinate=[600, 75])])
    assert [(e.window, e.x, e.y) for e in app.events("button_press")] == [(popup.id, 600, 50)]


def test_a_large_window_fits_the_model_and_a_zoom_has_its_native_pixels(adapt, app):
    app.resize(1800, 960)
    app.paint((0, 0, 1800, 960), 0xFFFFFF)
    app.paint((901, 481, 1, 1), 0xFF0000)
    width, height = image_of(adapt(AnthropicAdapter).run([use("screenshot")])[0]).size
    assert width <= 1568
    assert 1400 < -(-width // 28) * -(-height // 28) <= 1568
    large = adapt(AnthropicAdapter, large_images=True)
    assert image_of(large.run([use("screenshot")])[0]).size == (1800, 960)
    with pytest.raises(ValueError, match="1568"):
        adapt(AnthropicAdapter, size=(1500, 1500))

    computer = adapt(AnthropicAdapter, size=(900, 480))
    turn = [use("zoom", region=[450, 240, 500, 260]), use("left_click", coordinate=[450, 240])]
    zoomed = image_of(computer.run(turn)[0])
    # The middle of the red pixel, of which the screenshot has only a quarter.
    middle = int(1.5 * zoomed.width / 100)
    assert zoomed.getpixel((middle, middle)) == pytest.approx((255, 0, 0), abs=16)
    assert received(app) == ["1@900,480"]


@pytest.mark.parametrize(("large", "edge", "patches"), [(False, 1568, 1568), (True, 2000, 4784)])
def test_a_zoom_is_scaled_up_to_fill_the_models_limit(adapt, app, large, edge, patches):
    app.paint((0, 0, 60, 20), 0xFF8000)
    app.label(20, 35, "Small print")
    computer = adapt(AnthropicAdapter, large_images=large)
    screen = image_of(computer.run([use("screenshot")])[0])
    for region in ([0, 0, 120, 40], [15, 5, 55, 205], [0, 0, 400, 400], [3, 3, 4, 4]):
        zoomed = image_of(computer.run([use("zoom", region=region)])[0])
        (width, height), crop = zoomed.size, screen.crop(region)
        used = -(-width // 28) * -(-height // 28)
        assert max(width, height) <= edge
        assert used <= patches
        assert max(width, height) >= edge - 1 or used > 0.9 * patches
        assert width / height == pytest.approx(crop.width / crop.height, rel=0.01)
        errors = PIL.ImageChops.difference(zoomed, crop.resize(zoomed.size, PIL.Image.BILINEAR))
        assert max(most for _, most in errors.getextrema()) <= 3, region


def test_a_zoom_stays_at_native_size_if_it_would_take_too_many_bytes(adapt, app, monkeypatch):
    computer = adapt(AnthropicAdapter)
    monkeypatch.setattr("backseat.models.computer.enlarged", lambda *_: bytes(4_000_000))
    assert image_of(computer.run([use("zoom", region=[0, 0, 120, 40])])[0]).size == (120, 40)


def test_a_modal_dialog_takes_the_windows_place_until_it_closes(adapt, app):
    computer = adapt(AnthropicAdapter)
    dialog = app.open_dialog(colour=0x0000FF)
    click = use("left_click", coordinate=[10, 10])
    assert "A dialog has opened" in computer.run([click])[0]["content"][0]["text"]
    shown = image_of(computer.run([use("screenshot")])[0])
    assert (shown.size, shown.getpixel((10, 10))) == ((640, 480), (0, 0, 255))
    computer.run([click])
    dialog.close()
    computer.run([use("screenshot")])
    computer.run([click])
    assert [event.window for event in app.events("button_press")] == [dialog.id, app.id]


def test_after_a_change_nothing_runs_until_the_model_has_looked(adapt, app):
    computer = adapt(AnthropicAdapter)
    app.label(20, 35, "Delete all")
    click = use("left_click", coordinate=[30, 40])
    for _ in range(2):
        first, second = computer.run([click, use("type", text="x")])
        assert first["is_error"]
        assert "take a screenshot" in first["content"][0]["text"]
        assert second["content"][0]["text"].startswith("Not executed")
    assert app.events() == []
    computer.run([use("screenshot")])
    computer.run([click])
    assert received(app) == ["1@30,40"]


def test_a_malformed_call_is_an_error_for_the_model(adapt, app):
    anthropic, openai, gemini = map(adapt, (AnthropicAdapter, OpenAIAdapter, GeminiAdapter))
    for call in [
        use("resume"),
        use("left_click", coordinate=[640, 0]),
        use("left_click", coordinate="30,40"),
        use("left_click", coordinate=[float("nan"), 1]),
        use("mouse_move"),
        use("key", text="hello"),
        use("key", text=""),
        use("key", text="a", repeat=101),
        use("type", text="\ud800"),
        use("scroll", scroll_direction="in", scroll_amount=1),
        use("wait", duration=1e9),
        use("zoom", region=[9, 9, 1, 1]),
    ]:
        assert anthropic.run([call])[0]["is_error"], call
    for action in [{"type": "resume"}, {"type": "drag", "path": [[1, 2]]}, 7]:
        output, message = openai.run(batch(action, {"type": "type", "text": "x"}))
        assert (output["call_id"], message["role"]) == ("c", "user")
    for call in [function("click", x=1001, y=0), function("navigate", url="a\nb"), function("x")]:
        parts = gemini.run([call, function("type", text="x")])
        assert all("error" in part["function_response"]["response"] for part in parts)
    assert app.events() == []


def test_a_safety_check_needs_consent_before_any_of_the_turn_runs(adapt, app):
    checks = [{"id": "1", "code": "malicious_instructions", "message": "Sure?"}]
    decision = {"decision": "require_confirmation", "explanation": "Sure?"}
    turns = {
        OpenAIAdapter: batch({"type": "type", "text": "ab"}, pending_safety_checks=checks),
        GeminiAdapter: [
            function("type", text="a"),
            function("type", text="b", safety_decision=decision),
        ],
    }
    answers = {}
    for kind, turn in turns.items():
        for confirm in (None, lambda _: False):
            with pytest.raises(DeclinedError):
                adapt(kind, confirm=confirm).run(turn)
        assert app.events() == []
        answers[kind] = adapt(kind, confirm=lambda warning: warning == "Sure?").run(turn)[-1]
        assert received(app) == ["a", "b"]
    assert answers[OpenAIAdapter]["acknowledged_safety_checks"] == checks
    assert (
        answers[GeminiAdapter]["function_response"]["response"]["safety_acknowledgement"] == "true"
    )


@pytest.mark.parametrize("call", [function, step])
def test_a_blocked_or_unknown_safety_decision_halts_without_asking(adapt, app, call):
    asked = []
    computer = adapt(
        GeminiAdapter, confirm=lambda warning: not asked.append(warning), own_functions=["mine"]
    )
    first = call("type", text="a", safety_decision={"decision": "require_confirmation"})
    for decision in ({"decision": "blocked"}, {"decision": "later"}, {}, "blocked"):
        for name in ("go_back", "mine"):
            with pytest.raises(DeclinedError, match="forbids"):
                computer.run([first, call(name, safety_decision=decision)])
    assert (asked, app.events()) == ([], [])
    computer.run([call("type", text="a", safety_decision={"decision": "regular"})])
    assert (asked, received(app)) == ([], ["a"])
    computer.run([first])
    assert (asked, received(app)) == ([""], ["a"])


def test_anthropics_input_runs_up_to_the_first_call_that_a_person_declines(adapt, app):
    asked = []

    def confirm(call):
        assert app.events() == []
        asked.append(call)
        return not call.startswith("type ")

    looks = [use("screenshot"), use("cursor_position"), use("wait", duration=0)]
    turn = [use("left_click", coordinate=[30, 40]), use("type", text="a\n"), use("key", text="b")]
    *done, declined, skipped = adapt(AnthropicAdapter, confirm=confirm).run(looks + turn)
    assert asked == ['left_click {"coordinate": [30, 40]}', 'type {"text": "a\\n"}']
    assert received(app) == ["1@30,40"]
    assert not any(result.get("is_error") for result in done)
    assert declined["is_error"]
    assert "The user said no" in declined["content"][0]["text"]
    assert skipped["content"][0]["text"].startswith("Not executed")


def test_a_change_while_a_person_decides_stops_the_call_that_they_allow(adapt, app):
    def confirm(_):
        app.label(20, 35, "Delete all")
        return True

    [result] = adapt(AnthropicAdapter, confirm=confirm).run(
        [use("left_click", coordinate=[30, 40])]
    )
    assert "take a screenshot" in result["content"][0]["text"]
    assert app.events() == []


def test_an_error_for_anthropic_holds_no_image(adapt, app):
    # The tool that answers every action with a screenshot.
    computer = adapt(
        AnthropicAdapter,
        version="computer_20251124",
        confirm=lambda call: call != 'key {"text": "a"}',
    )
    app.label(20, 35, "Delete all")
    for given, why in [
        ({"action": "key", "text": "a"}, "said no"),
        ({"action": "left_click", "coordinate": [30, 40]}, "has changed"),
        ({"action": "zoom", "region": [1]}, "Give region"),
    ]:
        call = {"type": "tool_use", "id": "a", "name": "computer"}
        results = computer.run(
            [call | {"input": given}, call | {"input": {"action": "screenshot"}}]
        )
        assert why in results[0]["content"][0]["text"]
        for result in results:
            assert result["is_error"]
            assert [block["type"] for block in result["content"]] == ["text"]
    assert app.events() == []


def test_a_stop_is_told_to_the_model_and_the_loop(adapt, sdk, app):
    computer = adapt(OpenAIAdapter)
    sdk.stop()
    try:
        _, message = computer.run(batch({"type": "click", "x": 1, "y": 1}))
    finally:
        sdk.resume()
    assert "A person has stopped" in message["content"][0]["text"]
    assert computer.stopped
    assert app.events() == []


def run_python(desktop, server, *words, env=None):
    env = {
        "PYTHONPATH": str(BUILD / "python"),
        "BACKSEAT_SOCKET": str(server.socket),
        **(env or {}),
    }
    process = desktop.spawn([sys.executable, *words], env, stdout=subprocess.PIPE, text=True)
    output = process.communicate(timeout=2 * PATIENCE)[0]
    assert process.returncode == 0
    return output


def test_the_example_in_the_docs(desktop, server, app):
    app.retitle("Order form")
    [example] = examples("guide/models.md", "python")
    assert run_python(desktop, server, "-c", example) == "['text', 'image']\n"
    assert received(app) == ["1@30,40"]


def load_example(name):
    return runpy.run_path(str(PYTHON_CLIENT / "examples" / name))


@pytest.fixture
def converse(sdk, app):
    """Runs the example's loop against `answer`, and gives the headers and body of each request."""

    def run(vendor, answer):
        requests = []

        def post(_, headers, body):
            requests.append((headers, json.loads(json.dumps(body))))
            return answer(body)

        api = types.SimpleNamespace(model="m", key="none", post=post)
        list(load_example("agent.py")[vendor](api, sdk, sdk.window(app.id), "Look"))
        return requests

    return run


def test_the_agent_loop_drops_geminis_old_screenshots_many_at_a_time(converse):
    model = load_example("mock_model.py")["Model"]([[{"name": "take_screenshot"}]] * 23)
    histories = [body["contents"] for _, body in converse("gemini", model.gemini)]
    screens = [json.dumps(history).count("inline_data") for history in histories]
    assert screens == [*range(1, 13), *range(3, 13), 3, 4]
    # Only a request that starts as the one before it can come from the cache.
    assert sum(new[: len(old)] != old for old, new in itertools.pairwise(histories)) == 2
    assert histories[-1][0]["parts"] == [{"text": "Look"}]
    assert json.dumps(histories[-1]).count("function_response") == 23
    assert all("inline_data" in json.dumps(turn) for turn in histories[-1][-7::2])


def test_the_agent_loop_has_anthropic_cache_and_clear_a_history_that_it_never_edits(converse):
    model = load_example("mock_model.py")["Model"]([[{"name": "screenshot"}]] * 14)
    requests = converse("anthropic", model.anthropic)
    for (_, old), (headers, new) in itertools.pairwise(requests):
        assert new["messages"][:-2] == old["messages"]
        assert new["cache_control"] == new["tools"][0]["cache_control"] == {"type": "ephemeral"}
        assert new["context_management"]["edits"][0]["type"] == "clear_tool_uses_20250919"
        assert headers["anthropic-beta"] == "context-management-2025-06-27"
    assert len(requests) == 15


def test_the_agent_loop_fails_on_a_reply_that_was_cut_short_or_refused(converse, app):
    for vendor, reply, why in [
        ("anthropic", {"content": [use("type", text="a")], "stop_reason": "max_tokens"}, "max_"),
        ("openai", {"output": [], "status": "incomplete"}, "incomplete"),
        ("gemini", {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}, "MALFORMED"),
        ("gemini", {"promptFeedback": {"blockReason": "SAFETY"}}, "SAFETY"),
    ]:
        with pytest.raises(SystemExit, match=why):
            converse(vendor, lambda _, reply=reply: reply)
    assert app.events() == []


@pytest.fixture(scope="module")
def form(desktop, server):
    with contextlib.closing(CoveredForm(desktop, server.client())) as form:
        yield form


def script_for(vendor, form):
    """The turns of a model that fills in the form."""
    name, box, send = ([round(value) for value in place] for place in form.places.values())
    if vendor == "anthropic":
        look = {"name": "screenshot"}
        click = lambda at: {"name": "left_click", "input": {"coordinate": at}}  # noqa: E731
        keys = [("key", "ctrl+a"), ("type", form.NAME)]
        typing = [{"name": action, "input": {"text": text}} for action, text in keys]
        return [[look], [click(name), *typing, click(box), look], [click(send)]]
    if vendor == "openai":
        click = lambda at: {"type": "click", "button": "left", "x": at[0], "y": at[1]}  # noqa: E731
        typing = [{"type": "keypress", "keys": ["CTRL", "A"]}, {"type": "type", "text": form.NAME}]
        return [[{"type": "screenshot"}], [click(name), *typing, click(box)], [click(send)]]
    name, box, send = (
        {"x": x * 1000 // form.size[0], "y": y * 1000 // form.size[1]} for x, y in (name, box, send)
    )
    typing = {"name": "type_text_at", "args": name | {"text": form.NAME}}
    return [[typing, {"name": "click", "args": box}], [{"name": "click", "args": send}]]


@pytest.mark.parametrize("vendor", ["anthropic", "openai", "gemini"])
def test_the_agent_loop_fills_in_a_form_in_covered_chromium(desktop, server, form, vendor):
    script = desktop.folder / f"{vendor}.json"
    script.write_text(json.dumps(script_for(vendor, form)))
    folder = PYTHON_CLIENT / "examples"
    mock = desktop.spawn([sys.executable, folder / "mock_model.py", script], stdout=subprocess.PIPE)
    flags = ["--model", "m", "--title", form.TITLE, "--url", read_line(mock.stdout, "the mock")]
    key = {f"{vendor.upper()}_API_KEY": "none"}
    said = run_python(desktop, server, folder / "agent.py", vendor, "Sign up", *flags, env=key)
    mock.terminate()
    answers = set(mock.communicate()[0].decode().splitlines())
    assert answers - {"OK"} == {"image {}x{}".format(*form.size)}
    assert said == "The script has ended.\n"
    form.assert_sent()
