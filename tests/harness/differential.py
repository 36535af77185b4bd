"""Gives the same batch to two probes, one covered and one with the real devices, and compares."""

import collections
import contextlib
import itertools
import signal
import time

from harness.client import assert_completed
from harness.gestures import LAG, await_pad
from harness.processes import signal_group
from harness.protos import pb
from harness.random_batches import click_at
from harness.waiting import repeating, wait_until

_PRESSES = ("click", "middle_click", "right_click", "drag")
# No random point is near either, and two marks in a row make no double click.
_MARKS = ((2, 2), (397, 157))


def _stuttering(process):
    """Gives a process a fifth of the time, as a machine that swaps would."""

    def stutter():
        signal_group(process, signal.SIGSTOP)
        time.sleep(0.08)
        signal_group(process, signal.SIGCONT)

    return repeating(stutter, 0.02)


class Side:
    """A probe, and a client of the server on its desktop."""

    def __init__(self, client, app):
        self.app, self._client = app, client
        self._origin = await_pad(client, app)[:2]
        self._text = ""
        self._marks = itertools.cycle(_MARKS)

    def act(self, batch, delivery):
        steps = [step for gesture in batch for step in gesture.steps(self._origin)]
        seen = self._client.observe(self.app)
        return self._client.act(seen, *steps, delivery=delivery, allow_content_change=True)

    def story(self):
        """The record since forget(), without what may differ between two runs of a real mouse."""
        story, text = [], self._text
        # Probes record a paste key or not, and the text tells of the paste.
        events = [e for e in self.app.events() if e.kind not in ("hover", "done")]
        events = [e for e in events if getattr(e, "chord", "") != "ctrl+v"]
        for kind, run in itertools.groupby(events, lambda event: event.kind):
            if kind == "change":
                value = list(run)[-1].value
                story.append(
                    ("text", value[len(text) :]) if value.startswith(text) else ("new text", value)
                )
                text = value
            elif kind == "wheel":
                for held, turns in itertools.groupby(run, lambda event: event.modifiers):
                    dx, dy = map(sum, zip(*((e.dx, e.dy) for e in turns), strict=True))
                    story.append(("wheel", round(dx, 1), round(dy, 1), held))
            else:
                story += [tuple(vars(event).values()) for event in run]
        return story

    def lacks(self, batch):
        """What any app would have recorded of the batch, and this one has not; or None."""
        story = self.story()
        kinds = collections.Counter(entry[0] for entry in story)
        hovered = {(event.x, event.y) for event in self.app.events("hover")}
        checks = {
            "the text": "".join(e[1] for e in story if e[0] == "text")
            == "".join(g.text for g in batch),
            "the presses": sum(kinds[kind] for kind in _PRESSES) == sum(g.presses for g in batch),
            "the chords": kinds["chord"] == sum(g.chords for g in batch),
            "the wheel": bool(kinds["wheel"]) == any(g.turns for g in batch),
            "the hover": all(self.app.snap(*g.hover) in hovered for g in batch if g.hover),
        }
        return next((what for what, holds in checks.items() if not holds), None)

    def forget(self):
        self._text = self.app.value("Name") or self._text
        self.app.clear()

    def drain(self, delivery):
        """Waits until all earlier input is recorded. Returns its story, and forgets it."""
        mark = next(self._marks)
        assert_completed(self.act([click_at(mark)], delivery))
        x, y = self.app.snap(*mark)
        self.app.wait_for("click", x=x, y=y)
        story = self.story()[:-1]
        self.forget()
        return story


class Comparison:
    """`covered` lies under `person`'s window, and `real` is alone on another desktop.

    `tally` counts steps by what became of them.
    """

    def __init__(self, covered, person, real):
        self._covered, self._person, self._real = covered, person, real
        self.tally = collections.Counter()
        self.drain()

    def drain(self):
        """Returns what either app has recorded since the last batch."""
        late = self._covered.drain(pb.DELIVERY_AUTO), self._real.drain(pb.DELIVERY_FOREGROUND)
        self._person.take_seat()
        return late

    def find_fault(self, batch, conditions):
        """Describes a false answer or a disturbance, if there is one.

        `conditions` may hold "working" for the person, and "busy" and "stuttering" for the app.
        What the background refuses goes by auto delivery, without them.
        """
        covered, person = self._covered, self._person
        with contextlib.ExitStack() as stack:
            if "working" in conditions:
                stack.enter_context(person.working())
            if "busy" in conditions:
                stack.enter_context(covered.app.busy())
            if "stuttering" in conditions:
                stack.enter_context(_stuttering(covered.app.process))
            result = covered.act(batch, pb.DELIVERY_BACKGROUND)
        if disturbed := person.disturbances():
            return f"the person was disturbed: {sorted(disturbed)}"
        way = "background"
        if (result.outcome, result.reason) == (
            pb.OUTCOME_REFUSED,
            pb.REASON_BACKGROUND_UNAVAILABLE,
        ):
            way, result = "auto", covered.act(batch, pb.DELIVERY_AUTO)
            person.assert_seat_given_back()

        count = sum(len(gesture.calls) for gesture in batch)
        if result.outcome != pb.OUTCOME_COMPLETED:
            self.tally[pb.Reason.Name(result.reason)] += count
            leaked, _ = self.drain()
            refused = result.outcome == pb.OUTCOME_REFUSED
            return f"refused, yet the app recorded {leaked}" if refused and leaked else None
        self.tally[way] += count
        if difference := self._compare(batch):
            routes = [step.route for step in result.steps]
            return f"COMPLETED by {way} delivery on {routes}, but {difference}"
        covered.forget()
        return None

    def _compare(self, batch):
        covered, real = self._covered, self._real
        if not _comes_true(lambda: not covered.lacks(batch)):
            return f"{covered.lacks(batch)} did not arrive as given:\n  {covered.story()}"
        # On a loaded machine the real devices too may be too slow for a double click.
        for _ in range(2):
            result = real.act(batch, pb.DELIVERY_FOREGROUND)
            if result.outcome != pb.OUTCOME_COMPLETED:
                # There is nothing to compare with, as when the real keys would be converted.
                self.tally["without a second record"] += 1
                self.drain()
                return None
            if _comes_true(lambda: covered.story() == real.story()):
                real.forget()
                return None
            theirs = real.drain(pb.DELIVERY_FOREGROUND)
        return f"the records differ:\n  covered: {covered.story()}\n  real:    {theirs}"

    def shrink(self, batch, conditions, fault):
        """The least of a failing batch and its conditions that still fails, and its fault."""

        def fails(batch, conditions):
            self.drain()
            return batch and self.find_fault(batch, conditions)

        if conditions and (found := fails(batch, ())):
            conditions, fault = (), found
        for gesture in list(batch):
            rest = [other for other in batch if other is not gesture]
            if found := fails(rest, conditions):
                batch, fault = rest, found
        return batch, conditions, fault


def _comes_true(condition):
    try:
        return wait_until(condition, timeout=LAG)
    except TimeoutError:
        return False
