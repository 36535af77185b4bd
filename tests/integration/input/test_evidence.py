"""Each step reports its route and the strongest evidence seen, also when the app hangs."""

import pytest

from harness import Person, actions, apps, assert_completed, assert_refused, pb, picture
from harness.elements import centre, find, observe_tree
from harness.waiting import PATIENCE

pytestmark = pytest.mark.unguarded

TREE = pb.OBSERVE_MODE_ACCESSIBILITY


@pytest.fixture
def probe(desktop, client):
    with apps.Probe(desktop, "gtk3") as probe, Person(desktop):
        observe_tree(client, probe, "button", "OK")
        yield probe


def test_a_change_is_credited_to_the_last_input_and_only_if_there_was_one(client, app, person):
    steps = actions.key("a"), actions.click(9, 9), actions.wait(0)
    received, changed = pb.EVIDENCE_RECEIVED, pb.EVIDENCE_WINDOW_CHANGED
    result = assert_completed(client.act(client.observe(app), *steps))
    assert [step.evidence for step in result.steps[:2]] == [received, received]
    app.on_click("paint", window=app.id, rect=(100, 100, 50, 50), colour=0xFF0000)
    result = assert_completed(client.act(result.observation, *steps))
    assert [step.evidence for step in result.steps] == [received, changed, pb.EVIDENCE_UNSPECIFIED]


@pytest.mark.parametrize("toolkit", ["gtk3", "qt", "tk", "chromium"])
def test_a_hover_or_a_focus_is_no_effect_but_a_tick_and_a_letter_are(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as probe, Person(desktop):
        if probe.centres:
            origin = client.observe(probe).frame.bounds
            places = {n: (x - origin.x, y - origin.y) for n, (x, y) in probe.centres.items()}
        else:
            seen = observe_tree(client, probe, "button", "OK")
            roles = {"OK": "button", "Agree": "checkbox", "Password": "textbox", "Name": "textbox"}
            places = {name: centre(find(seen, role, name)) for name, role in roles.items()}

        def has_effect(step):
            # Long enough for a busy machine to paint, and for a pressed button to fade.
            refresh = {"min_wait": actions.duration(0.6), "mode": pb.OBSERVE_MODE_PIXELS}
            result = client.act(
                client.observe(probe), step, refresh=refresh, allow_content_change=True
            )
            credited = assert_completed(result).steps[0].evidence >= pb.EVIDENCE_WINDOW_CHANGED
            assert result.no_visible_effect != credited
            return credited

        assert not has_effect(actions.click(*places["OK"]))
        probe.wait_for("press", name="OK")
        assert has_effect(actions.click(*places["Agree"]))
        assert not has_effect(actions.click(*places["Name"]))
        assert has_effect(actions.type_text("a"))


def test_a_new_title_proves_nothing_but_is_not_called_nothing(client, app, person):
    app.on_click("retitle", window=app.id, title="Saved")
    result = assert_completed(client.act(client.observe(app), actions.click(9, 9)))
    assert (result.steps[0].evidence, result.no_visible_effect) == (pb.EVIDENCE_RECEIVED, False)


def test_an_animation_is_no_effect_but_a_change_beside_it_is(client, app, person):
    app.animate((300, 200, 60, 40), period=0.2)
    app.await_frames(6)
    assert assert_completed(client.act(client.observe(app), actions.click(9, 9))).no_visible_effect
    app.on_click("label", window=app.id, x=100, y=100, text="Saved")
    result = assert_completed(client.act(client.observe(app), actions.click(9, 9)))
    assert result.steps[0].evidence == pb.EVIDENCE_WINDOW_CHANGED


def test_a_terminals_block_caret_is_no_effect_and_the_text_says_so(desktop, server):
    with apps.xterm(desktop, "sh", "-c", "stty -echo; cat") as terminal, Person(desktop):
        said = server.cli("type", "--window", terminal.id, "unseen").stdout
    assert "effect: nothing seems to have happened" in said


def test_each_step_of_a_batch_has_its_own_route_evidence_and_element(client, probe):
    seen = observe_tree(client, probe, image={"max_edge": 200})
    pad, volume = find(seen, name="Pad"), find(seen, "slider")
    result = client.act(seen, actions.click(pad), actions.set_value(volume, "20"))
    assert [(s.route, s.evidence, s.element.id) for s in assert_completed(result).steps] == [
        ("sent_event", pb.EVIDENCE_RECEIVED, pad.id),
        ("accessibility", pb.EVIDENCE_VERIFIED, volume.id),
    ]
    assert (result.steps[0].element.bounds, result.steps[1].element.value) == (pad.bounds, "20")


@pytest.mark.parametrize("by", ["element", "point"])
def test_an_app_that_hangs_on_a_click_is_still_seen_and_gets_no_more(client, probe, by):
    probe.command("trap")
    seen = observe_tree(client, probe)
    ok, pad = find(seen, "button", "OK"), centre(find(seen, name="Pad"))
    first = actions.click(ok) if by == "element" else actions.click(*centre(ok))
    result = client.act(seen, first, actions.click(*pad))
    probe.wait_for("press", name="OK")
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_APP_UNRESPONSIVE)
    assert [(s.route, s.evidence) for s in result.steps] == [("sent_event", pb.EVIDENCE_DISPATCHED)]

    hung = result.observation
    assert hung.tree_problem.failure == pb.TREE_FAILURE_APP_UNRESPONSIVE
    assert apps.find_pad(picture(hung)) == apps.find_pad(picture(seen))
    assert_refused(client.act(hung, actions.click(*pad)), pb.REASON_APP_UNRESPONSIVE)

    probe.free()
    seen = observe_tree(client, probe)
    assert_completed(client.act(seen, actions.click(find(seen, "button", "Context"))))
    probe.wait_for("press", name="Context")
    assert [event.name for event in probe.events("press")] == ["OK", "Context"]
    assert not probe.events("click")


def test_a_window_that_stands_still_has_not_settled_while_its_app_is_at_work(client, probe):
    probe.command("trap")
    seen = observe_tree(client, probe)
    refresh = {"max_wait": actions.duration(PATIENCE)}
    pending = client.start_act(seen, actions.click(find(seen, "button", "OK")), refresh=refresh)
    probe.wait_for("press", name="OK")
    assert client.wait_for(probe, window_quiet=actions.duration(3)).answer == pb.WAIT_ANSWER_MET
    assert not pending.done()
    probe.free()
    result = assert_completed(pending.result().result)
    assert result.settled
    assert find(result.observation, "button", "OK")
