"""What a field hides leaves by no route, and such a field can still be filled in."""

import json
import shutil
import sys

import pytest

from harness import actions, apps, assert_completed, pb, wait_until
from harness.elements import find_all, observe_tree
from harness.pages import PageServer
from harness.paths import FIXTURES

pytestmark = pytest.mark.unguarded

SECRET, PLAIN, MASK = "Kept-zq7", "●●●", "•" * 8


def assert_tells_nothing(server, *answers):
    stored = [file.read_bytes() for file in server.state_dir.rglob("*") if file.is_file()]
    for data in (*(answer.SerializeToString() for answer in answers), *stored):
        assert b"-zq7" not in data


@pytest.fixture(params=["gtk4", "gtk3", "qt", "wx", *apps.BROWSERS])
def form(request, desktop, server, tmp_path):
    """Its first three fields are Plain, Hidden and Empty."""
    record = tmp_path / "record"
    record.touch()
    pages = PageServer(record)
    if request.param in apps.BROWSERS:
        url = f"{pages.url}/hidden_fields.html"
        app = apps.browser(desktop, request.param, url, "Hidden fields")
    else:
        script = FIXTURES / "hidden_fields.py"
        command = [sys.executable, script, "Hidden fields", tmp_path, request.param]
        app = apps.App(desktop, command, "Hidden fields", {"GSK_RENDERER": "cairo"})

    def value(name):
        changes = [json.loads(line) for line in record.read_text().split("\n")[:-1]]
        return {change["name"]: change["value"] for change in changes}.get(name)

    app.value = value
    with app:
        yield app
    pages.close()


def fields_of(seen):
    fields = find_all(seen, "textbox")
    values = [field.value for field in fields]
    return fields[values.index(PLAIN) :] if PLAIN in values else []


def test_a_hidden_field_takes_text_and_gives_none_away(server, client, form):
    seen = wait_until(lambda: fields_of(seen := observe_tree(client, form)) and seen, "the form")
    plain, hidden, empty = fields_of(seen)[:3]
    assert "password" not in plain.states
    assert "password" in hidden.states
    assert (hidden.value, empty.value) == (MASK, "")
    raw = client.observe(form, pb.OBSERVE_MODE_ACCESSIBILITY, tree={"raw": True})
    assert_tells_nothing(server, seen, raw)
    for guess, is_met in ((PLAIN, True), (SECRET[:4], False)):
        for condition in ({"text_appears": guess}, {"element_appears": {"value": guess}}):
            answer = client.wait_for(form, 30 if is_met else 0.3, **condition).answer
            assert (answer == pb.WAIT_ANSWER_MET) == is_met

    def run(index, steps, value):
        seen = observe_tree(client, form)
        result = assert_completed(client.act(seen, *steps(fields_of(seen)[index])))
        name = ["Plain", "Hidden", "Empty"][index]
        wait_until(lambda: form.value(name) == value, f"{name} to hold {value}")
        assert_tells_nothing(server, result, client.observe(form, pb.OBSERVE_MODE_FOCUS))
        # Evidence would tell a right guess from a wrong one.
        assert (result.steps[-1].evidence == pb.EVIDENCE_VERIFIED) == (index == 0)

    run(2, lambda field: [actions.click(field), actions.type_text("typed-zq7")], "typed-zq7")
    run(2, lambda field: [actions.set_value(field, "")], "")
    run(2, lambda e: [actions.set_value(e, "a-zq7"), actions.set_value(e, "set-zq7")], "set-zq7")
    run(1, lambda field: [actions.insert_text(field, "x", offset=1)], "Kxept-zq7")
    run(0, lambda field: [actions.set_value(field, "shown")], "shown")


def test_a_password_in_a_libreoffice_form_is_masked(desktop, server, client, tmp_path):
    with apps.calc(desktop, shutil.copy(FIXTURES / "hidden_fields.fods", tmp_path)) as calc:

        def passwords(seen):
            return [each for each in seen.elements if "password" in each.states]

        def look():
            return client.observe(calc, pb.OBSERVE_MODE_ACCESSIBILITY)

        wait_until(lambda: passwords(look()), "the field")
        client.wait_for(calc, window_quiet=actions.duration(2))
        seen = look()
        steps = actions.click(passwords(seen)[0]), actions.type_text(SECRET)
        result = assert_completed(client.act(seen, *steps))
        seen = wait_until(lambda: passwords(seen := look())[0].value and seen, "the text")
        assert passwords(seen)[0].value == MASK
        assert_tells_nothing(server, result, seen)
