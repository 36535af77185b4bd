"""An agent types a password that it never sees."""

import pytest

from harness import actions, apps, assert_completed, assert_refused, pb, picture, rpc_error
from harness.supplier import Supplier

VALUE = "tr0ub4dör&3"
PASSWORD = {"name": "Password", "states": ["editable"]}


def store(server, *names, value=VALUE):
    flags = [word for name in names for word in ("--app", name)]
    ended = server.cli("store-secret", "shop", *flags, "--file", "-", input=value)
    assert ended.returncode == 0, ended.stderr


def first_frame(client, window):
    frames = client.stub.StreamFrames(pb.StreamFramesRequest(window={"id": window.id}))
    try:
        return next(frames).frame
    finally:
        frames.cancel()


def assert_nowhere(server, *messages):
    files = [
        file for file in server.folder.rglob("*") if file.is_file() and file.name != "passwords"
    ]
    for content in [
        *(file.read_bytes() for file in files),
        *(each.SerializeToString() for each in messages),
    ]:
        assert b"tr0ub4d" not in content


@pytest.mark.parametrize("toolkit", apps.WITH_ELEMENTS)
def test_it_goes_into_a_password_field_and_no_other(desktop, server, client, toolkit):
    with apps.Probe(desktop, toolkit) as app:
        window = client.windows(app)[0]
        store(server, window.app or window.executable)
        client.wait_for(app, element_appears={"name": "Notes"})
        plain = client.act_in(app, actions.type_secret("shop"))
        assert_refused(plain, pb.REASON_ACTION_UNAVAILABLE)
        result = client.act_in(app, actions.click(PASSWORD), actions.type_secret("shop"))
        assert_completed(result)
        app.wait_for("change", name="Password", value=VALUE)
        assert not app.value("Name")
        assert result.steps[1].sent_count == 0
        assert_nowhere(server, plain, result, client.observe(app, pb.OBSERVE_MODE_ACCESSIBILITY))


@pytest.mark.parametrize("browser", apps.BROWSERS)
def test_a_page_that_shows_the_password_shows_the_agent_nothing(desktop, server, client, browser):
    with Supplier(desktop, client, browser) as page:
        store(server, client.windows(page)[0].app, value=f"\ufeff{VALUE}\r\n")
        steps = (
            actions.click(PASSWORD),
            actions.type_secret("shop"),
            actions.click({"name": "Show it", "role": "checkbox"}),
        )
        result = assert_completed(client.act_in(page, *steps))
        copy = actions.click({"states": ["password"]}), actions.key("ctrl+a")
        assert "in the clear" in client.act_in(page, *copy).message
        assert_nowhere(server, client.observe(page, pb.OBSERVE_MODE_ACCESSIBILITY))
        server.restart()
        seen = client.observe(page, pb.OBSERVE_MODE_ACCESSIBILITY, tree={"read": {}})
        [box] = [each.bounds for each in seen.elements if "password" in each.states]
        inside = picture(seen).crop(
            (box.x + 1, box.y + 1, box.x + box.width - 1, box.y + box.height - 1)
        )
        assert len(inside.getcolors()) == 1
        assert client.wait_for(page, 1, text_appears="tr0ub").answer != pb.WAIT_ANSWER_MET
        assert_nowhere(server, result, seen)
        assert "in the clear" in rpc_error(first_frame, client, page).details()
        page.log_in()
        assert first_frame(client, page).patches
        assert page.posted("/login") == [f":{VALUE}"]


def test_it_is_tied_to_its_apps_outlasts_a_restart_and_can_be_removed(server, client, app):
    store(server, "chromium")
    server.restart()
    assert server.cli("secrets").stdout == 'secret: shop for "chromium"\n'
    assert (server.state_dir / "keys/passwords").stat().st_mode & 0o777 == 0o600
    assert_refused(
        client.act(client.observe(app), actions.type_secret("shop")), pb.REASON_POLICY_DENIED
    )
    assert server.cli("delete-secret", "shop").returncode == 0
    gone = client.act(client.observe(app), actions.type_secret("shop"))
    assert "store-secret" in assert_refused(gone, pb.REASON_ACTION_UNAVAILABLE).message
    assert app.events() == []
    two_lines = rpc_error(
        client.call, "StoreSecret", secret={"name": "a", "apps": ["b"]}, value="c\nd"
    )
    assert "one line" in two_lines.details()
