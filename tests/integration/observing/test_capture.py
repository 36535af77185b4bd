"""A window's image holds its own pixels and no others, and maps truly onto the desktop."""

import io
import os
import random
import signal

import PIL.Image
import PIL.ImageChops
import pytest
from Xlib import X
from Xlib.ext import res, shape

from harness import Desktop, PlainApp, Server, actions, assert_completed, pb, picture, wait_until
from harness.raw_windows import RawWindows
from harness.streams import Frames

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
YELLOW, WHITE, BACKDROP = (255, 255, 0), (255, 255, 255), (128, 128, 128)


@pytest.fixture(scope="module", params=["openbox", "xfwm4", None])
def desktop(request):
    with Desktop(window_manager=request.param) as desktop:
        yield desktop


@pytest.fixture
def raw(desktop):
    with RawWindows(desktop) as raw:
        yield raw


@pytest.fixture
def cover(raw):
    """Puts another app's red window over everything."""
    return lambda: raw.open((0, 0, 1920, 1080), background_pixel=0xFF0000, override_redirect=True)


def look(client, window, **fields):
    return client.observe(window, mode=pb.OBSERVE_MODE_PIXELS, **fields)


def colours(image):
    return {colour: count for count, colour in image.getcolors(1 << 24)}


def box_of(image, colour):
    """The box around the pixels that are nearly this colour."""
    distance = PIL.ImageChops.difference(image, PIL.Image.new("RGB", image.size, colour))
    worst = PIL.ImageChops.lighter(
        PIL.ImageChops.lighter(*distance.split()[:2]), distance.split()[2]
    )
    return worst.point(lambda level: 255 * (level < 96)).getbbox()


def test_a_covered_window_gives_its_own_pixels(client, app, cover):
    cover()
    app.paint((10, 20, 30, 40), 0x0000FF)
    image = picture(look(client, app))
    assert colours(image) == {BLUE: 1200, WHITE: 640 * 480 - 1200}
    assert box_of(image, BLUE) == (10, 20, 40, 60)


def test_a_stopped_app_under_a_cover_gives_what_it_last_drew(client, app, cover):
    client.observe(mode=pb.OBSERVE_MODE_PIXELS, display={})
    app.paint((10, 20, 30, 40), 0x0000FF)
    os.kill(app.pid, signal.SIGSTOP)
    cover()
    assert colours(picture(look(client, app))) == {BLUE: 1200, WHITE: 640 * 480 - 1200}


def test_a_window_partly_off_the_screen_is_whole(client, app):
    app.move(1600, 800)
    app.paint((600, 440, 40, 40), 0x0000FF)
    image = picture(look(client, app))
    assert colours(image) == {BLUE: 1600, WHITE: 640 * 480 - 1600}


def test_a_window_that_never_paints_does_not_show_what_lay_beneath(client, raw):
    raw.open((50, 50, 900, 700), background_pixel=0xFF0000)
    blank = raw.open((100, 100, 300, 200))
    assert RED not in colours(picture(look(client, blank)))
    blank.configure(x=140, y=160)
    wait_until(lambda: raw.origin(blank) == (140, 160))
    assert RED not in colours(picture(look(client, blank)))
    blank.configure(width=400, height=300)
    wait_until(lambda: blank.get_geometry().width == 400)
    assert RED not in colours(picture(look(client, blank)))


class Sketch:
    """A window without a background that draws a green diagonal, and a square as red as what lies
    beneath."""

    def __init__(self, raw, **options):
        self.raw = raw
        self.window = raw.open((100, 100, 300, 200), event_mask=X.ExposureMask, **options)
        self.id = self.window.id
        self._pen = self.window.create_gc()

    def draw(self):
        size = self.window.get_geometry()
        self._pen.change(foreground=0xFF00FF00)
        self.window.line(self._pen, 0, 0, size.width - 1, size.height - 1)
        self._pen.change(foreground=0xFFFF0000)
        self.window.fill_rectangle(self._pen, 100, 0, 20, 20)
        self.raw.x.sync()

    def assert_shows_only_itself(self, take_picture, width, *others):
        def shows_its_drawing():
            self.draw()
            found = colours(take_picture())
            assert set(found) <= {GREEN, RED, BACKDROP, *others}
            assert found.get(RED, 0) <= 400
            return (found.get(GREEN), found.get(RED)) == (width, 400)

        wait_until(shows_its_drawing, "the drawing")


@pytest.mark.parametrize("depth", [24, 32])
def test_a_window_that_draws_a_part_of_itself_shows_that_part_alone(client, raw, depth):
    raw.open((50, 50, 900, 700), background_pixel=0xFF0000)
    sketch = Sketch(raw, depth=depth)
    window = sketch.window
    sketch.assert_shows_only_itself(lambda: picture(look(client, sketch)), 300)
    window.configure(width=500, height=400)
    wait_until(lambda: window.get_geometry().width == 500)
    sketch.assert_shows_only_itself(lambda: picture(look(client, sketch)), 500)
    for mask in ([(0, 0, 10, 10)], [(0, 0, 500, 410)]):
        window.shape_rectangles(shape.SO.Set, shape.SK.Bounding, 0, 0, 0, mask)
        # A resize gives it a new off-screen copy, of which the shape hides the most.
        window.configure(width=500, height=410)
        raw.x.sync()
        look(client, sketch)
    sketch.assert_shows_only_itself(lambda: picture(look(client, sketch)), 500)


def test_a_zoom_and_a_stream_show_that_part_alone_too(client, raw):
    raw.open((50, 50, 900, 700), background_pixel=0xFF0000)
    sketch = Sketch(raw)

    def zoomed():
        zoom = {"observation_id": look(client, sketch).id, "region": {"width": 300, "height": 200}}
        return picture(look(client, None, zoom=zoom))

    def streamed():
        with Frames(client, sketch) as frames:
            return frames.image

    sketch.assert_shows_only_itself(zoomed, 300)
    sketch.assert_shows_only_itself(streamed, 300)


def test_a_popup_that_draws_a_part_of_itself_shows_that_part_alone(client, raw):
    owner = raw.open((500, 100, 300, 200), background_pixel=0x0000FF)
    raw.open((50, 50, 400, 300), background_pixel=0xFF0000)
    popup = Sketch(raw, override_redirect=True, prepare=lambda it: it.set_wm_transient_for(owner))
    popup.assert_shows_only_itself(lambda: picture(look(client, owner)), 300, BLUE)


def test_a_partly_drawn_window_from_before_the_start_is_found_unnoticed(desktop, server, raw):
    server.stop()
    raw.open((50, 50, 900, 700), background_pixel=0xFF0000)
    sketch = Sketch(raw)
    # It has a background, and does not answer when it is asked to repaint.
    other = raw.open((1000, 100, 300, 200), background_pixel=0xFFFFFF)
    other.fill_rectangle(other.create_gc(foreground=0x0000FF), 0, 0, 30, 40)
    sketch.draw()

    def screen():
        # Without the frames, which the window manager redraws for the focus in its own time.
        data = desktop.x.screen().root.get_image(100, 100, 1200, 200, X.ZPixmap, 0xFFFFFF).data
        whole = PIL.Image.frombytes("RGB", (1200, 200), data, "raw", "BGRX")
        whole.paste(0, (300, 0, 900, 200))
        return whole

    def all_drawn():
        image = screen()
        return {GREEN, BLUE, WHITE} <= set(colours(image)) and image

    before = wait_until(all_drawn, "both windows")
    server.start()
    client = server.client()
    sketch.assert_shows_only_itself(lambda: picture(look(client, sketch)), 300)
    assert colours(picture(look(client, other))) == {BLUE: 1200, WHITE: 58800}
    assert max(most for _, most in PIL.ImageChops.difference(before, screen()).getextrema()) <= 3


def test_a_window_is_not_repainted_for_a_shape_that_changes_nothing(client, raw):
    sketch = Sketch(raw)

    def is_exposed_by_reshaping():
        sketch.assert_shows_only_itself(lambda: picture(look(client, sketch)), 300)
        while raw.x.pending_events():
            raw.x.next_event()
        # Openbox answers this by taking the frame's other shape away.
        sketch.window.shape_rectangles(shape.SO.Set, shape.SK.Input, 0, 0, 0, [(0, 0, 90, 90)])
        sketch.window.shape_mask(shape.SO.Set, shape.SK.Bounding, 0, 0, X.NONE)
        raw.x.sync()
        look(client, sketch)
        raw.x.sync()
        return raw.x.pending_events() > 0

    wait_until(lambda: not is_exposed_by_reshaping(), "a reshaping that costs no repaint")


def test_what_a_shape_cuts_away_is_backdrop(client, raw):
    def keep_left_half(window):
        window.shape_rectangles(shape.SO.Set, shape.SK.Bounding, 0, 0, 0, [(0, 0, 150, 200)])

    raw.open((50, 50, 900, 700), background_pixel=0xFF0000)
    window = raw.open((100, 100, 300, 200), background_pixel=0x00FF00, prepare=keep_left_half)
    assert colours(picture(look(client, window))) == {GREEN: 30000, BACKDROP: 30000}


def test_a_translucent_window_shows_nothing_through_itself(client, raw):
    raw.open((50, 50, 900, 700), background_pixel=0xFF0000)
    window = raw.open((100, 100, 300, 200), depth=32, background_pixel=0x80008000)
    assert colours(picture(look(client, window))) == {(0, 128, 0): 60000}


def test_a_windows_own_popup_is_in_its_image_and_the_gaps_are_backdrop(client, app, raw):
    raw.open((0, 0, 1920, 1080), background_pixel=0xFF0000, override_redirect=True)
    app.open_popup((600, 400, 100, 150))
    observation = look(client, app)
    image = picture(observation)
    assert image.size == (700, 550)
    assert set(colours(image)) == {WHITE, YELLOW, BACKDROP}
    assert box_of(image, YELLOW) == (600, 400, 700, 550)
    assert list(observation.popups) == [pb.Rect(x=600, y=400, width=100, height=150)]


def test_another_apps_popup_is_left_out_even_if_it_names_the_window(client, app, raw):
    owner = raw.x.create_resource_object("window", app.id)
    raw.open(
        (150, 150, 100, 100),
        background_pixel=0xFF0000,
        override_redirect=True,
        prepare=lambda popup: popup.set_wm_transient_for(owner),
    )
    observation = look(client, app)
    assert set(colours(picture(observation))) == {WHITE}
    assert not observation.popups


def test_a_point_read_off_the_image_hits_its_target_at_any_scale(client, desktop, cover):
    with PlainApp(desktop, rect=(37, 61, 1303, 707)) as app:
        cover()
        app.paint((1281, 683, 14, 14), 0x0000FF)
        for options in ({}, {"max_edge": 1000}, {"max_edge": 333}, {"max_pixels": 200_000}):
            observation = look(client, app, image=options)
            left, top, right, bottom = box_of(picture(observation), BLUE)
            app.clear()
            centre = (left + right) / 2, (top + bottom) / 2
            assert_completed(client.act(observation, actions.click(*centre)))
            [(x, y, _)] = app.clicks()
            slack = 0.5 / observation.frame.scale + 1
            assert (x, y) == pytest.approx((1288, 690), abs=slack), options


def test_a_point_on_a_popup_left_of_the_window_hits_the_popup(client, app):
    popup = app.open_popup((-60, -30, 100, 100))
    popup.paint((10, 10, 20, 20), 0x0000FF)
    observation = look(client, app, image={"max_edge": 350})
    left, top, right, bottom = box_of(picture(observation), BLUE)
    assert_completed(client.act(observation, actions.click((left + right) / 2, (top + bottom) / 2)))
    [press] = app.events("button_press")
    assert (press.window, press.x, press.y) == (popup.id, 20, 20)


def test_an_x_border_is_not_part_of_the_image(client, raw):
    window = raw.open((90, 90, 300, 200), border=5, background_pixel=0xFF00, border_pixel=0xFF0000)
    observation = look(client, window)
    assert colours(picture(observation)) == {GREEN: 60000}
    assert (observation.frame.bounds.x, observation.frame.bounds.y) == raw.origin(window)


def test_closed_windows_leave_nothing_behind_at_the_x_server(client, server, desktop, app):
    def held():
        everyone = [{"client": 0, "mask": res.LocalClientPIDMask}]
        ids = desktop.x.res_query_client_ids(everyone).ids
        ours = [each.spec.client for each in ids if each.value[0] == server.pids()["capture"]]
        assert ours
        held_by = desktop.x.res_query_client_resources
        return sum(kind.count for one in ours for kind in held_by(one).types)

    look(client, app)
    before = held()
    for _ in range(12):
        window = app.open_window(rect=(50, 50, 200, 150))
        look(client, window)
        window.close()
    # The pool of shared memory may have grown by its four segments.
    wait_until(lambda: held() <= before + 4, "the closed windows to be let go")


def test_a_window_covered_before_the_server_started_gives_its_own_pixels_at_once(desktop, server):
    server.stop()
    with PlainApp(desktop) as app, RawWindows(desktop) as raw, PlainApp(desktop) as other:
        app.paint((10, 20, 30, 40), 0x0000FF)
        hung = raw.open((800, 100, 300, 200))
        other.open_window(rect=(0, 0, 1920, 1080), colour=0xFF0000, override_redirect=True)
        server.start()
        client = server.client()
        assert colours(picture(look(client, app))) == {BLUE: 1200, WHITE: 640 * 480 - 1200}
        assert RED not in colours(picture(look(client, hung)))


def test_a_4k_window_of_noise_is_scaled_to_fit_a_reply():
    size = (3840, 2160)
    with Desktop(None, size) as desktop, Server(desktop) as server, RawWindows(desktop) as raw:
        # The pattern repeats further apart than a compressor looks back.
        tile = raw.x.screen().root.create_pixmap(size[0], 27, 24)
        pen, noise = tile.create_gc(), random.Random(1)
        for y in range(27):
            tile.put_image(pen, 0, y, size[0], 1, X.ZPixmap, 24, 0, noise.randbytes(size[0] * 4))
        window = raw.open((0, 0, *size), background_pixmap=tile)
        for image_format, name in ((pb.IMAGE_FORMAT_PNG, "PNG"), (pb.IMAGE_FORMAT_JPEG, "JPEG")):
            observation = look(server.client(), window, image={"format": image_format})
            image = PIL.Image.open(io.BytesIO(observation.image.data))
            image.load()
            assert image.format == name
            assert 1000 < image.width < size[0]
            assert observation.frame.scale == image.width / size[0]


def test_each_output_of_a_real_x_server_is_a_display_with_its_own_image():
    with Desktop(size=(1280, 720), xorg=True) as desktop, Server(desktop) as server:
        client = server.client()
        app = PlainApp(desktop, rect=(1400, 100, 300, 200), colour=0x00FF00)
        displays = {d.bounds.x: d for d in client.call("GetDesktop").displays}
        assert sorted(displays) == [0, 1280]
        assert look(client, app).frame.display_id == displays[1280].id
        images = {x: picture(look(client, None, display={"id": d.id})) for x, d in displays.items()}
        assert box_of(images[1280], GREEN) == (120, 100, 420, 300)
        assert GREEN not in colours(images[0])


def test_an_image_is_never_stale_whatever_changed_since_the_last(client, app):
    dice = random.Random(1)
    for colour in range(1, 200):
        look(client, app)
        x, y = dice.randrange(640), dice.randrange(480)
        app.paint((x, y, 1, 1), colour)
        assert picture(look(client, app)).getpixel((x, y)) == (0, 0, colour)
    popup = app.open_popup((0, 0, 50, 50))
    assert picture(look(client, app)).getpixel((5, 5)) == (255, 255, 0)
    popup.paint((5, 5, 1, 1), 7)
    assert picture(look(client, app)).getpixel((5, 5)) == (0, 0, 7)
    popup.close()
    whole = picture(look(client, app))
    assert whole.getpixel((5, 5)) == (255, 255, 255)
    window = app.desktop.x.create_resource_object("window", app.id)
    window.shape_rectangles(shape.SO.Subtract, shape.SK.Bounding, 0, 0, 0, [(0, 0, 20, 20)])
    app.desktop.x.sync()
    assert picture(look(client, app)).getpixel((5, 5)) != (255, 255, 255)
