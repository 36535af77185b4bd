"""What a model is given of a window: the compact text, the diff, marks and zooms."""

import re

import PIL.ImageChops
import pytest

from harness import Person, actions, apps, assert_completed, assert_refused, pb, picture, rpc_error
from harness.elements import centre, find, find_all, observe_tree, rect_of

pytestmark = pytest.mark.unguarded

TREE = pb.OBSERVE_MODE_ACCESSIBILITY


@pytest.fixture
def probe(request, desktop, client):
    with apps.Probe(desktop, getattr(request, "param", "gtk3")) as probe, Person(desktop):
        observe_tree(client, probe, "button", "OK")
        client.wait_for(probe, window_quiet=actions.duration(0.5))
        yield probe


def zoom(client, observation, rect, mode=TREE, **fields):
    region = dict(zip(("x", "y", "width", "height"), rect, strict=True))
    return client.observe(
        mode=mode, zoom={"observation_id": observation.id, "region": region}, **fields
    )


def names(elements):
    return [element.name for element in elements]


def test_the_text_alone_is_enough_to_act_on(client, probe):
    listed = observe_tree(client, probe)
    seen = client.observe(probe, TREE, tree={"text": True, "omit_elements": True})
    assert not seen.elements
    lines = seen.tree_text.splitlines()
    assert [line.split()[0] for line in lines] == [element.id for element in listed.elements]
    assert lines[0].startswith(f'e1 window "{probe.title}" @0,0 ')
    slider = find(listed, "slider")
    place = "@{:.0f},{:.0f} {:.0f}x{:.0f}".format(*rect_of(slider))
    assert f' {slider.id} slider "Volume" = "50" (0..100) {place}' in lines

    ok = re.search(r'(e\d+) button "OK"', seen.tree_text)[1]
    assert_completed(client.act(seen, actions.click(ok)))
    probe.wait_for("press", name="OK")


def test_a_diff_has_what_came_changed_and_went_under_lasting_ids(client, probe):
    first = observe_tree(client, probe)
    assert client.observe(probe, TREE, tree={"diff": True}).tree_diff.text == ""

    probe.command("insert")
    probe.command("remove")
    seen = observe_tree(client, probe, tree={"diff": True, "previous_observation_id": first.id})
    diff = seen.tree_diff
    assert diff.previous_observation_id == first.id
    assert (names(diff.added), list(diff.removed)) == (["Delete"], [find(first, name="OK")])
    assert diff.added[0].id not in {element.id for element in first.elements}
    assert find(seen, name="Ask").id == find(first, name="Ask").id

    agree = find(seen, "checkbox")
    diff = assert_completed(
        client.act(seen, actions.set_value(agree, "true"))
    ).observation.tree_diff
    assert (diff.previous_observation_id, [*diff.added, *diff.removed]) == (seen.id, [])
    assert f'~ {agree.id} checkbox "Agree" [checked' in diff.text


def test_a_zoom_takes_points_in_its_own_pixels(client, app, person):
    app.paint((400, 300, 4, 4), 0xFF0000)
    small = client.observe(app, image={"max_edge": 160})
    close = zoom(client, small, (90, 70, 30, 20), pb.OBSERVE_MODE_PIXELS)
    assert picture(close).size == (120, 80)
    assert apps.find_colour(picture(close), (255, 0, 0)) == (40, 20, 44, 24)
    closer = zoom(client, close, (30, 10, 20, 20), pb.OBSERVE_MODE_PIXELS)

    assert_refused(client.act(closer, actions.click(25, 5)), pb.REASON_POINT_OUTSIDE)
    result = assert_completed(client.act(closer, actions.click(11, 12)))
    assert app.clicks() == [(401, 302, 1)]
    assert picture(result.observation).size == (640, 480)


def test_a_zoom_follows_a_window_that_moved_but_not_one_that_was_resized(client, app):
    seen = client.observe(app)
    app.move(200, 150)
    assert_completed(client.act(zoom(client, seen, (100, 50, 40, 40)), actions.click(1, 2)))
    assert app.clicks() == [(101, 52, 1)]
    assert "640x480" in rpc_error(zoom, client, seen, (640, 0, 10, 10)).details()
    app.resize(500, 400)
    assert rpc_error(zoom, client, seen, (100, 50, 40, 40)).reason == "WINDOW_MOVED"


def test_a_zoom_has_the_elements_of_its_region_and_forgets_no_others(client, probe):
    whole = observe_tree(client, probe)
    ok = find(whole, "button", "OK")
    close = zoom(client, whole, rect_of(ok), tree={"diff": True})
    assert names(close.elements) == [probe.title, "OK"]
    assert rect_of(find(close, "button")) == (0, 0, *picture(close).size)
    assert close.tree_diff.text == ""
    outside = actions.click(find(whole, "checkbox"))
    assert_refused(client.act(close, outside), pb.REASON_ELEMENT_NOT_OBSERVED)

    after = assert_completed(client.act(close, actions.click(*centre(find(close, "button")))))
    probe.wait_for("press", name="OK")
    assert [e.id for e in after.observation.elements] == [e.id for e in whole.elements]
    assert not after.observation.tree_diff.added


@pytest.mark.parametrize("probe", apps.WITH_ELEMENTS, indirect=True)
def test_marks_outline_the_controls_and_leave_the_lease_good(client, probe):
    bare = picture(observe_tree(client, probe))
    seen = observe_tree(client, probe, image={"mark_elements": True})
    drawn = PIL.ImageChops.difference(picture(seen), bare).convert("L")

    controls = [find(seen, "button", "OK"), find(seen, "textbox", "Name"), find(seen, "slider")]
    for control in (*controls, find(seen, "checkbox"), find_all(seen, "combobox")[-1]):
        x, y, _, height = map(round, rect_of(control))
        assert drawn.getpixel((x, y + height // 2)), control
    x, y, width, height = apps.find_pad(bare)
    assert drawn.crop((x + 30, y + 30, x + width - 30, y + height - 30)).getbbox() is None

    assert_completed(client.act(seen, actions.click(*centre(controls[0]))))
    probe.wait_for("press", name="OK")


def test_an_id_names_the_same_control_however_many_leases_end_meanwhile(client, probe, app):
    first = observe_tree(client, probe)
    probe.command("insert")
    seen = observe_tree(
        client, probe, "button", "Delete", tree={"previous_observation_id": first.id}
    )
    ids = {element.id: element.name for element in seen.elements}
    running = client.start_act(
        seen, actions.key("ctrl+k"), refresh={"min_wait": {"seconds": 3}}, allow_content_change=True
    )
    probe.wait_for("chord")
    for _ in range(40):
        client.observe(app, pb.OBSERVE_MODE_PIXELS, lease_ttl={})
    refreshed = assert_completed(running.result().result).observation
    assert {element.id: element.name for element in refreshed.elements} == ids
    # The table has forgotten that tree by now, but gives none of its ids to another control.
    later = client.observe(probe, TREE, tree={"previous_observation_id": seen.id})
    assert all(ids.get(element.id, element.name) == element.name for element in later.elements)
