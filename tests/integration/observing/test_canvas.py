"""An image of a fixed size, whatever the window does."""

import grpc
import pytest

from harness import actions, assert_completed, assert_refused, pb, picture, rpc_error

GREY = (128, 128, 128)


def on_canvas(width, height):
    return {"canvas": {"width": width, "height": height}}


def test_a_small_window_is_padded_and_the_padding_takes_no_input(client, app):
    app.paint((0, 0, 640, 480), 0xFF0000)
    seen = client.observe(app, image=on_canvas(800, 600))
    image = picture(seen)
    assert image.size == (seen.image.width, seen.image.height) == (800, 600)
    corner = [image.getpixel(point) for point in ((639, 479), (640, 479), (639, 480))]
    assert corner == [(255, 0, 0), GREY, GREY]
    assert_refused(client.act(seen, actions.click(640, 10)), pb.REASON_POINT_OUTSIDE)
    assert_completed(client.act(seen, actions.click(639, 479)))
    assert app.clicks() == [(639, 479, 1)]


def test_a_popup_that_sticks_out_shrinks_the_picture_and_not_the_image(client, app):
    seen = client.observe(app, image=on_canvas(640, 480))
    popup = app.open_popup((600, 100, 680, 100))
    after = assert_completed(client.act(seen, actions.move(5, 5))).observation
    assert (picture(after).size, after.frame.scale) == ((640, 480), 0.5)
    assert picture(after).getpixel((600, 75)) == (255, 255, 0)
    assert_completed(client.act(after, actions.click(600, 75)))
    [press] = app.events("button_press")
    assert (press.window, press.x, press.y) == (popup.id, 600, 50)


@pytest.mark.parametrize("size", [(0, 0), (15, 100), (100, 8193)])
def test_a_canvas_out_of_range_is_an_error(client, app, size):
    error = rpc_error(client.observe, app, image=on_canvas(*size))
    assert error.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert error.details().startswith("image.canvas")
