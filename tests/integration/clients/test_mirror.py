"""The mirror, with real windows and the real pointer."""

import signal

import pytest
from Xlib import X
from Xlib.protocol import event

from harness import (
    BIN,
    Desktop,
    Person,
    PlainApp,
    Server,
    assert_completed,
    assert_refused,
    pb,
    picture,
    rpc_error,
    wait_until,
)
from harness.actions import button_down, click, drag, move, quit_app, wait
from harness.apps import Probe, find_pad
from harness.mirror import Mirror, Tile, screenshot
from harness.waiting import read_line

BLUE, GREEN, PURPLE = (0x20, 0x60, 0xC0), (0x20, 0xA0, 0x40), (0x80, 0x40, 0xC0)
GHOST, RED = (0x6D, 0x5D, 0xFC), (0xE5, 0x38, 0x4C)
HOST = (100, 100, 800, 600)
# Where a tile of `app` rests on HOST.
TOP_LEFT, BOTTOM_RIGHT = Tile(124, 124, 200, 160), Tile(676, 516, 200, 160)


@pytest.fixture
def app(desktop):
    with PlainApp(desktop, rect=(380, 280, 500, 400), colour=0x2060C0) as app:
        yield app


@pytest.fixture
def person(desktop, app):
    with Person(desktop, HOST) as person:
        person.move(400, 400)
        yield person


@pytest.fixture
def mirror(server, app, person):
    with Mirror(server, "--window", app.id, "--owner", person.window.id) as mirror:
        mirror.expect(BOTTOM_RIGHT)
        mirror.expect_colour(BOTTOM_RIGHT.middle, BLUE)
        yield mirror


def act_until(client, window, condition):
    """A mirror that has only just started may miss an action."""
    wait_until(
        lambda: assert_completed(client.act(client.observe(window), move(9, 9))) and condition()
    )


def test_it_shows_a_covered_window_live_and_leaves_the_seat_alone(mirror, app, person):
    app.paint((250, 0, 250, 400), 0x20A040)
    mirror.expect_colour(BOTTOM_RIGHT.at(103, 80), GREEN)
    mirror.expect_colour(BOTTOM_RIGHT.at(97, 80), BLUE)
    assert mirror.colour(BOTTOM_RIGHT.at(0, 0)) == PURPLE, "a round corner"
    app.resize(400, 100)
    mirror.expect((676, 620, 200, 56))
    person.type("mine")
    person.assert_undisturbed()
    app.close()
    assert mirror.exit_code() == 0


def test_it_is_carried_covered_and_put_away_with_its_host(desktop, mirror, person):
    person.window.move(300, 200)
    tile = mirror.expect((876, 616, 200, 160))
    with PlainApp(desktop, rect=(800, 500, 500, 400), colour=0x20A040):
        mirror.expect_colour(tile.middle, GREEN)
        person.take_seat()
        mirror.expect_colour(tile.middle, BLUE)
    person.window.move(1500, 700)
    mirror.expect((1720, 920, 200, 160))
    person.window.minimize()
    mirror.expect()
    person.window.map()
    mirror.expect_colour((1820, 1000), BLUE)
    person.window.close()
    assert mirror.exit_code() == 0


def test_clicks_pass_through_until_the_pointer_is_over_it(mirror, person):
    stop = BOTTOM_RIGHT.at(-74, 10)
    assert (mirror.takes_input(), mirror.colour(stop)) == (False, BLUE)
    mirror.click(BOTTOM_RIGHT.middle)
    mirror.expect_colour(stop, RED, within=30)
    assert person.disturbances() == {"pointer"}
    person.move(BOTTOM_RIGHT.x - 5, 600)
    person.click()
    assert person.window.clicks() == [(571, 500, 1)], "its margin is not the tile"
    mirror.expect_colour(stop, BLUE)
    assert not mirror.takes_input()


def test_a_drag_a_throw_and_a_resize_of_the_host(mirror, person):
    x, y = BOTTOM_RIGHT.middle
    mirror.hover((x, y))
    mirror.hand("press", (x - 60, y - 45))
    mirror.expect((616, 471, 200, 160))
    mirror.hand(200, "release")
    mirror.expect(BOTTOM_RIGHT)
    mirror.hover((x, y))
    mirror.hand("press", (x - 30, y - 22), (x - 60, y - 45), "release")
    mirror.expect(TOP_LEFT)

    mirror.hover(TOP_LEFT.middle)
    mirror.hand("press", (700, 200), 200, "release")
    mirror.expect((676, 124, 200, 160))
    person.window.resize(1000, 400)
    mirror.expect((876, 124, 200, 160))
    assert person.disturbances() == {"pointer"}


def test_only_a_throw_takes_it_to_another_host(server, app, person):
    other = person.window.open_window(title="Other", rect=(1000, 100, 800, 600))
    with Mirror(server, "-w", app.id, "--owner", person.window.id, "--owner", other.id) as mirror:
        mirror.hover(mirror.expect(BOTTOM_RIGHT).middle)
        mirror.hand("press", (1200, 596))
        mirror.expect_colour((1200, 596), BLUE)
        mirror.hand(200, "release")
        mirror.hover(mirror.expect(BOTTOM_RIGHT).middle)
        mirror.hand("press", (1500, 596), 200, (1520, 596), (1560, 596), "release")
        mirror.expect((1576, 516, 200, 160))
        other.move(1010, 120)
        mirror.expect_colour(mirror.expect((1586, 536, 200, 160)).middle, BLUE)
        other.close()
        mirror.expect(BOTTOM_RIGHT)


def test_the_grip_resizes_it_on_its_corner(mirror):
    x, y = BOTTOM_RIGHT.at(10, 10)
    mirror.hover((x, y))
    mirror.hand("press", (x + 300, y - 90), "release")
    mirror.expect_colour(mirror.expect((586, 444, 290, 232)).at(20, 100), BLUE)


def test_the_stop_control_stops_the_agent_also_after_a_restart(server, client, mirror, app):
    server.kill()
    wait_until(lambda: mirror.colour(BOTTOM_RIGHT.middle) != BLUE, "the picture to dim")
    server.start()
    mirror.expect_colour(BOTTOM_RIGHT.middle, BLUE)
    running = client.start_act(client.observe(app), click(5, 5), wait(100), click(6, 6))
    wait_until(app.clicks)
    try:
        mirror.click(BOTTOM_RIGHT.control("stop"))
        assert running.result().result.reason == pb.REASON_STOPPED
        assert_refused(client.act(client.observe(app), click(7, 7)), pb.REASON_STOPPED)
        mirror.expect_colour(BOTTOM_RIGHT.at(0, 80), RED)
    finally:
        client.call("Resume")
    wait_until(lambda: mirror.colour(BOTTOM_RIGHT.at(0, 80)) != RED, "the alarm to end")
    assert app.clicks() == [(5, 5, 1)]


def test_tiles_follow_the_agent_on_the_work_area_and_close_or_hide(server, client, app, person):
    second = app.open_window(title="Second", rect=(100, 100, 400, 200), colour=0x20A040)
    third = app.open_window(title="Third", rect=(100, 100, 200, 200))
    alone = Tile(1696, 896, 200, 160)
    with Mirror(server) as mirror:
        act_until(client, app, mirror.tiles)
        mirror.expect(alone)
        assert_completed(client.act(client.observe(second), move(9, 9)))
        lead = mirror.expect((1696, 786, 200, 160), (1696, 956, 200, 100))
        mirror.expect_colour(lead.middle, GREEN)
        mirror.click(lead.control("close"))
        assert_completed(client.act(client.observe(second), move(9, 9)))
        mirror.click(mirror.expect(alone).control("hide"))
        mirror.expect()
        assert_completed(client.act(client.observe(third), move(9, 9)))
        mirror.expect((1696, 686, 200, 160), (1696, 856, 200, 200))
        third.close()
        mirror.expect(alone)
        mirror.process.send_signal(signal.SIGINT)
        assert mirror.exit_code() == 0


@pytest.mark.parametrize("kind", [pb.IMAGE_FORMAT_PNG, pb.IMAGE_FORMAT_JPEG])
def test_a_flipbook_changes_only_with_an_action(server, client, app, person, kind):
    def act():
        image = {"format": kind, "canvas": {"width": 800, "height": 400}}
        assert_completed(client.act(client.observe(app, image=image), move(9, 9)))

    act()
    app.paint((0, 0, 500, 400), 0x20A040)
    with Mirror(server, "--flipbook", "-w", app.id, "--owner", person.window.id) as mirror:
        mirror.expect_colour(BOTTOM_RIGHT.at(-10, 80), BLUE)
        act()
        mirror.expect_colour(BOTTOM_RIGHT.at(-10, 80), GREEN)
        app.close()
        assert mirror.exit_code() == 0


def test_the_ghost_is_in_the_mirror_and_neither_is_in_an_observation(
    desktop, client, mirror, app, person
):
    def colours(image):
        return {colour for _, colour in image.getcolors(1 << 24)}

    def ghost_shows_where_it_clicked():
        result = assert_completed(client.act(client.observe(app), click(250, 200)))
        assert colours(picture(result.observation)) == {BLUE}
        return GHOST in colours(screenshot(desktop, *BOTTOM_RIGHT.at(101, 81), 12, 12))

    wait_until(ghost_shows_where_it_clicked, "the ghost")
    assert colours(picture(client.observe(person.window))) == {PURPLE}
    assert picture(client.observe(display={})).getpixel(BOTTOM_RIGHT.at(30, 120)) == BLUE
    (tile,) = mirror.windows()
    assert tile.id not in [window.id for window in client.windows()]
    (listed,) = client.windows(tile.id, include_hidden=True)
    assert listed.hidden_reason == pb.HIDDEN_REASON_OWN_WINDOW
    assert rpc_error(client.observe, tile.id).code().name == "NOT_FOUND"


def test_no_route_lets_an_agent_click_a_control(desktop, client, mirror, app, person):
    close = BOTTOM_RIGHT.control("close")
    in_host = (close[0] - HOST[0], close[1] - HOST[1])
    anyway = {"allow_content_change": True, "delivery": pb.DELIVERY_FOREGROUND}
    for hovered in (False, True):
        if hovered:
            assert_completed(client.act(client.observe(display={}), move(*close), **anyway))
            wait_until(mirror.takes_input)
        for batch in (
            [click(*close)],
            [move(*close), wait(0.2), button_down(*close)],
            [drag(BOTTOM_RIGHT.middle, (200, 200))],
        ):
            result = client.act(client.observe(display={}), *batch, **anyway)
            assert "mirror" in assert_refused(result, pb.REASON_POINT_OUTSIDE).message
        result = client.act(client.observe(person.window), click(*in_host), **anyway)
        assert_refused(result, pb.REASON_POINT_OUTSIDE)
    assert person.window.clicks() == []
    assert_completed(client.act(client.observe(person.window), click(*in_host)))
    assert person.window.clicks() == [(*in_host, 1)]

    (window,) = mirror.windows()
    (listed,) = client.windows(window.id, include_hidden=True)
    assert_refused(client.act_without_lease(quit_app(listed, force=True)), pb.REASON_WINDOW_GONE)
    place = {"root_x": close[0], "root_y": close[1], "event_x": 0, "event_y": 0, "same_screen": 1}
    for kind in (event.ButtonPress, event.ButtonRelease):
        sent = kind(time=0, root=mirror.parent, window=window, child=0, state=0, detail=1, **place)
        window.send_event(sent, event_mask=X.ButtonPressMask | X.ButtonReleaseMask)
    person.window.move(110, 100)
    mirror.expect((686, 516, 200, 160))
    assert_completed(client.act(client.observe(app), click(470, 254), **anyway))
    assert app.clicks() == [(470, 254, 1)], "a window that is raised covers the mirror"
    with PlainApp(desktop, rect=(700, 400, 300, 300)) as cover:
        assert_completed(client.act(client.observe(display={}), click(*close), **anyway))
        assert len(cover.clicks()) == 1, "a window over the mirror is not the mirror"


def test_a_second_pointer_reaches_the_window_under_a_hovered_control(desktop, server, client):
    with Probe(desktop, "gtk4") as probe:
        pad = wait_until(lambda: find_pad(picture(client.observe(probe))))
        bounds = client.observe(probe).window.bounds
        with Mirror(server, "-w", probe.id, "--owner", probe.id, "--corner", "top-left") as mirror:
            close = wait_until(mirror.tiles)[0].at(74, 26)
            point = (close[0] - bounds.x, close[1] - bounds.y)
            assert point[1] > pad[1]
            mirror.hover(close)
            result = assert_completed(client.act(client.observe(probe), click(*point)))
            assert result.steps[0].route == "virtual_pointer"
            probe.wait_for("click")
            assert mirror.tiles()


def test_a_host_app_makes_it_a_true_child(desktop, server, client, app):
    with Mirror(server, command=[BIN.parent / "tests/bin/mirror-host", server.socket, app.id]) as m:
        host = int(read_line(m.process.stdout, "the host app"))
        m.parent = desktop.x.create_resource_object("window", host)

        def listed():
            return client.windows(host, include_hidden=True)[0]

        left, top = int(listed().bounds.x), int(listed().bounds.y)
        tile = m.expect((left + 476, top + 316, 200, 160))
        m.expect_colour(tile.middle, BLUE)
        m.hover(tile.middle)
        m.hand("press", (left + 100, top + 100), 200, "release")
        tile = m.expect((left + 24, top + 24, 200, 160))
        assert listed().hidden_reason == pb.HIDDEN_REASON_OWN_WINDOW
        result = client.act(
            client.observe(display={}), click(*tile.at(18, 18)), allow_content_change=True
        )
        assert_refused(result, pb.REASON_POINT_OUTSIDE)
        app.on_click("open_window", title="Thief", owner=app.id, kind="dialog")
        result = assert_completed(client.act(client.observe(app), click(5, 5), wait(0.3)))
        assert result.opened_windows
        wait_until(lambda: desktop.x.get_input_focus().focus == m.parent, "the host's focus")
        m.process.stdin.write(b"\n")
        m.process.stdin.flush()
        m.expect()
        wait_until(lambda: listed().hidden_reason == pb.HIDDEN_REASON_UNSPECIFIED)


@pytest.mark.parametrize("manager", ["xfwm4", None])
def test_it_casts_a_shadow_only_under_a_compositor(manager):
    with (
        Desktop(manager, size=(1000, 800)) as desktop,
        Server(desktop) as server,
        PlainApp(desktop, rect=(380, 280, 500, 400), colour=0x2060C0) as app,
        Person(desktop, HOST) as person,
        Mirror(server, "-w", app.id, "--owner", person.window.id) as mirror,
    ):
        mirror.expect_colour(mirror.expect(BOTTOM_RIGHT).middle, BLUE)
        assert (mirror.colour((776, 678)) != PURPLE) == (manager == "xfwm4")
        assert mirror.colour((657, 497)) == PURPLE
        mirror.click(BOTTOM_RIGHT.control("close"))
        assert mirror.exit_code() == 0
        assert person.disturbances() == {"pointer"}


def test_mistakes_are_named_at_once(server, app):
    cases = {
        ("--window", 5): (1, "no window 5 to show"),
        ("--owner", 2**40): (1, f"no window {2**40} to rest on"),
        ("--size", 99): (2, "from 100 to 400"),
        ("--corner", "middle"): (2, "top-left"),
        ("--socket", server.folder / "none"): (1, "no server at"),
        tuple(f"--window={app.id + n}" for n in range(13)): (2, "12 windows at most"),
    }
    for flags, (code, words) in cases.items():
        done = server.cli("mirror", *flags)
        assert (done.returncode, words in done.stderr) == (code, True), done.stderr
