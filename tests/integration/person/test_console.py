"""The console's server, and its page in a real Chromium."""

import http.client
import ssl

import pytest

from harness import PlainApp, Server, actions, assert_completed, assert_refused, pb, wait_until
from harness.approving import policy_with
from harness.chart import RELEASE, pod_of
from harness.console import CTRL, SHIFT, Console, ConsolePage
from harness.fleet import Fleet
from harness.remote import free_port

MARKUP = "<img src=x onerror=alert(1)><b>"


@pytest.fixture(scope="module")
def console(server):
    with Console.of(server) as console:
        yield console


@pytest.fixture(scope="module")
def browser(desktop):
    with ConsolePage(desktop) as browser:
        browser.call("Runtime.enable")
        yield browser


@pytest.fixture
def page(browser, console, app):
    browser.resize(1200, 900)
    browser.visit(console.link).await_text("#screen canvas")
    yield browser
    assert browser.faults() == []


def send(
    console, method="POST", path="/api/resume", body='{"desktop": "", "request": {}}', **headers
):
    own = {"Origin": console.url.rstrip("/"), "Authorization": f"Bearer {console.secret}"}
    connection = http.client.HTTPConnection("127.0.0.1", console.port)
    given = {name: value for name, value in (own | headers).items() if value}
    connection.request(method, path, body if method == "POST" else None, given)
    return connection.getresponse()


def test_only_its_own_page_with_the_links_secret_is_answered(console):
    assert console.link.startswith("http://127.0.0.1:")
    assert send(console).status == 200
    for status, headers in [
        (401, {"Authorization": None}),
        (401, {"Authorization": f"Bearer {console.secret[:-1]}"}),
        (403, {"Origin": None}),
        (403, {"Origin": "http://127.0.0.1:1"}),
        (421, {"Host": "rebound.example", "Origin": "http://rebound.example"}),
    ]:
        for path in ("/api/resume", "/api/feed"):
            assert send(console, path=path, **headers).status == status
    assert send(console, path="/api/act").status == 409
    assert {send(console, body=body).status for body in ("", "[", "[]", '{"desktop": 1}')} == {400}
    assert {send(console, "GET", path).status for path in ("/../main.cc", "/api/feed")} == {404}
    index = send(console, "GET", "/", Authorization=None)
    assert index.getheader("Content-Security-Policy").startswith("default-src 'none'")
    assert console.secret.encode() not in index.read()


def test_beyond_loopback_it_needs_tls_and_a_taken_port_is_named(server, console):
    for flags, cure in [
        (["--listen", ":8443"], "needs TLS"),
        (["--listen", ":8443", "--certificate", "c", "--key", "k"], "--url"),
        (["--certificate", "c", "--key", "k"], "in PEM"),
        (["--listen", f"127.0.0.1:{console.port}"], "free port"),
    ]:
        assert cure in server.cli("console", *flags).stderr


def test_it_shows_windows_live_with_what_agents_do(desktop, server, app, page):
    app.paint((0, 0, 50, 50), 0xFF0000)
    wait_until(lambda: page.pixel(10, 10) == (255, 0, 0), "the change")
    assert "#" not in page.ask("location.href")
    with PlainApp(desktop, title=MARKUP, rect=(700, 100, 300, 200)) as other:
        other.paint((0, 0, 300, 200), 0x0000FF)
        wait_until(lambda: page.pixel(5, 5, f"[data-key='window:{other.id}'] canvas")[2:] > (250,))
        agent = server.client(MARKUP)
        assert_completed(agent.act(agent.observe(other), actions.click(150, 50)))
        page.await_text("#title", MARKUP)
        page.await_text("#doing", "click 150,50")
        page.await_text("#ghost", MARKUP)
        assert page.ask("[ghost.style.left, ghost.style.top]") == ["50%", "25%"]
        page.await_text(".entry:first-child summary", "✓ receipt verifies")
        page.click(".entry summary")
        wait_until(lambda: page.shown(".entry figcaption") == ["before", "after"])
        assert page.ask("document.querySelectorAll('img[src=x], bdi *').length") == 0
    page.await_text("#title", "Plain")
    requests = [
        each["params"]["request"]["url"]
        for each in page.events
        if each["method"] == "Network.requestWillBeSent"
    ]
    assert all(url.startswith(("http://127.0.0.1:", "data:", "about:")) for url in requests)


def test_stop_and_resume_by_keyboard_at_a_phones_width(client, app, page):
    page.resize(360, 740)
    assert page.ask("document.documentElement.scrollWidth") <= 360
    wait_until(lambda: page.press("Tab") or page.ask("document.activeElement.id") == "stop")
    page.press("Enter")
    page.await_text("#status", "Stopped by ada")
    assert_refused(client.act(client.observe(app), actions.click(1, 1)), pb.REASON_STOPPED)
    page.press("Enter")
    page.await_text("#status", "Live")
    assert_completed(client.act(client.observe(app), actions.click(1, 1)))


def test_the_persons_mouse_keys_and_paste_reach_the_window_only_in_a_takeover(client, app, page):
    page.resize(500, 900)
    page.click_at(*page.in_picture(10, 10))
    page.take_over()
    page.click_at(*page.in_picture(100, 200), button="right", modifiers=SHIFT)
    page.mouse("Wheel", *page.in_picture(100, 200), deltaX=0, deltaY=100)
    page.type("Zoë")
    page.call("Input.imeSetComposition", text="に", selectionStart=1, selectionEnd=1)
    page.call("Input.insertText", text="日本")
    page.ask(
        "(t => (t.value = ' pasted', t.select()))(keys), "
        "document.execCommand('copy'), keys.value = ''"
    )
    page.press("v", CTRL, commands=["paste"])
    wait_until(lambda: app.text() == "Zoë日本 pasted", "their text")
    right, wheel = app.events("button_press")
    assert (right.button, right.state & 1, wheel.button) == (3, 1, 5)
    assert abs(right.x - 100) <= 1
    assert abs(right.y - 200) <= 1

    page.call("Page.reload")
    page.await_text("#hand-back")
    page.click_at(*page.in_picture(5, 5))
    page.press("F8")
    page.press("Enter")
    page.await_text("#status", "Live")
    assert_completed(client.act(client.observe(app), actions.click(1, 1)))


def test_a_wrong_or_filled_in_passphrase_approves_nothing(client, app, page):
    call = client.start_act(
        client.observe(app), actions.type_text(MARKUP), ask_first={"message": MARKUP}
    )
    page.await_text(".ask .steps", MARKUP)
    page.give_passphrase(".ask", "wrong")
    page.await_text(".ask .problem", "The passphrase is wrong.")
    # As a browser fills in what it has saved.
    filled = "(f => (f.value = 'saved', f.dispatchEvent(new Event('input')), f.value))"
    assert page.ask(f"{filled}(document.querySelector('.ask input'))") == ""
    page.click(".ask button", "Deny")
    assert_refused(call.result().result, pb.REASON_APPROVAL_DENIED)
    wait_until(lambda: not page.shown(".ask"))
    assert app.events() == []


def test_it_says_when_it_is_empty_cut_off_or_without_its_secret(desktop, browser, tmp_path):
    (tmp_path / "secret").write_text("\ufeff" + "s" * 30 + "\r\n")
    flags = "--listen", f"127.0.0.1:{free_port()}", "--secret-file", tmp_path / "secret"
    with Server(desktop, start=False) as server:
        with Console.of(server, *flags) as console:
            assert console.secret == "SECRET"
            browser.visit(console.link).await_text("#trouble", "This link is old")
            browser.visit(f"{console.url}#{'s' * 30}").await_text("#trouble", "backseat serve")
            server.start()
            browser.await_text("#blank", "No window is open")
            browser.await_text("#no-entries", "No agent has acted yet")
            server.kill()
            browser.await_text("#status", "Reconnecting")
            server.start()
            browser.await_text("#status", "Live")
            console.process.terminate()
            assert console.process.wait(10) == 0
        browser.await_text("#trouble", "does not answer")
        with Console.of(server, *flags):
            browser.await_text("#status", "Live")
            browser.click("#take")
            browser.await_text("#status", "Taken over")


@pytest.mark.conda
def test_the_charts_console_shows_a_fleet_over_tls(desktop, browser):
    port = free_port()
    url = f"https://127.0.0.1:{port}"
    with Fleet(desktop, 2, f"console.url={url}", f"console.port={port}") as fleet:
        folder = fleet.settings_file.parent / "console"
        folder.mkdir()
        (folder.parent / "credentials/policy.toml").write_text(
            policy_with('[callers.orchestrator]\nscopes = ["act"]')
        )
        fleet.authorize("ada", "--no-pin").rename(folder / "settings.json")
        (folder / "link-secret").write_text("s" * 30)
        for name, source in [("tls.crt", "server.pem"), ("tls.key", "server.key")]:
            (folder / name).symlink_to(folder.parent / "credentials" / source)
        [container] = pod_of(fleet.objects["Deployment", f"{RELEASE}-console"])["containers"]
        flags = [fleet.mounted(word).replace("=:", "=127.0.0.1:") for word in container["args"][1:]]
        with Console(desktop, *flags) as console:
            roots = ssl.create_default_context(cafile=folder.parent / "credentials/ca.pem")
            secure = http.client.HTTPSConnection("127.0.0.1", port, context=roots)
            secure.request("GET", "/")
            assert secure.getresponse().status == 200
            browser.call("Security.setIgnoreCertificateErrors", ignore=True)
            browser.visit(f"{console.url}#{'s' * 30}")
            first, second = (pod.name for pod in fleet.pods)
            fleet.client(second).call(
                "AskForHelp", message="Please log in", request_id="r", wait={}
            )
            wait_until(lambda: browser.shown("#fleet .pill") == ["Live", "1 waiting for you"])
            browser.click("#fleet button", "Stop")
            browser.await_text("#fleet .pill", "Stopped")
            assert fleet.client(first).call("GetDesktop").HasField("stop")
            browser.click("#fleet a", second)
            browser.await_text(".ask", "Please log in")
            browser.await_text("#title", "Whole screen")
